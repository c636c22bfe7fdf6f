//! *Clock facts*: those that beats switch back and forth by the clock and the calendar alone, such as a shop's `open`.
//!
//! The proof takes it that the game leaves these to the story, and so knows their value at every instant.

use std::collections::{BTreeMap, BTreeSet};

use super::turning_minutes;
use crate::content::{Beat, BeatWrite, Condition, Content, FactId, Subject, Value};
use crate::plan::ConditionInput;
use crate::state::GameState;
use crate::time::Moment;

#[derive(Clone, Debug, Default)]
pub(crate) struct ClockFacts(pub BTreeMap<FactId, ClockFact>);

#[derive(Clone, Debug, Default)]
pub(crate) struct ClockFact {
    /// The minutes of the day at which it may change. They include 0.
    pub minutes: BTreeSet<u32>,
    /// Each value that it takes, and from when. The first is from the start of day 1.
    changes: Vec<(Moment, Value)>,
}

impl ClockFacts {
    /// Finds them, and plays the story to the end of `last_day`.
    pub fn new(content: &Content, last_day: u32) -> Self {
        let mut writers = BTreeMap::<FactId, Vec<(&Beat, &Value)>>::new();
        for (beat, write) in
            content.story.iter().flat_map(|beat| beat.set.iter().map(move |write| (beat, write)))
        {
            if let BeatWrite::Fact(fact, value) = write {
                writers.entry(*fact).or_default().push((beat, value));
            }
        }
        // Where beats only ever set one value, it must be the game that sets another.
        writers.retain(|_, all| {
            all.iter().all(|(beat, _)| is_on_the_clock(beat))
                && all.iter().any(|(_, value)| *value != all[0].1)
        });
        let fact = |(id, writers): (FactId, Vec<(&Beat, &Value)>)| {
            let conditions = writers.iter().flat_map(|(beat, _)| beat.until.iter().chain([&beat.when]));
            (id, ClockFact { minutes: conditions.flat_map(turning_minutes).collect(), changes: Vec::new() })
        };
        let mut facts = Self(writers.into_iter().map(fact).collect());
        facts.play(content, last_day);
        facts
    }

    fn play(&mut self, content: &Content, last_day: u32) {
        let minutes = BTreeSet::from_iter(self.0.values().flat_map(|fact| &fact.minutes).copied());
        if minutes.is_empty() {
            return;
        }
        let mut state = GameState::new(content, content.seed);
        for (day, &minute) in (1..=last_day).flat_map(|day| minutes.iter().map(move |minute| (day, minute))) {
            state.now = Moment::start_of_day(day).plus_minutes(minute.into());
            if state.settle(content, Vec::new()).is_err() {
                state.settle_once(content);
            }
            for (id, fact) in &mut self.0 {
                let value = &state.facts[id.0 as usize];
                if fact.changes.last().is_none_or(|(_, last)| last != value) {
                    fact.changes.push((state.now, value.clone()));
                }
            }
        }
    }

    /// Returns 0, and the minutes at which a clock fact that a condition reads may change.
    pub fn turning_minutes(&self, condition: &Condition) -> BTreeSet<u32> {
        let mut minutes = BTreeSet::from([0]);
        condition.for_each_leaf(&mut |leaf| {
            if let Condition::Test(Subject::Fact(id), ..) = leaf {
                minutes.extend(self.0.get(id).into_iter().flat_map(|fact| &fact.minutes));
            }
        });
        minutes
    }
}

impl ClockFact {
    pub fn value(&self, day: u32, minute: u32) -> &Value {
        let moment = Moment::start_of_day(day).plus_minutes(minute.into());
        &self.changes[self.changes.partition_point(|(from, _)| *from <= moment).saturating_sub(1)].1
    }

    /// Whether each of so many days after `day` goes as the one that many days later.
    pub fn repeats(&self, day: u32, days: u32) -> bool {
        (day + 1..=day + days).all(|day| {
            self.minutes.iter().all(|&minute| self.value(day, minute) == self.value(day + days, minute))
        })
    }
}

fn is_on_the_clock(beat: &Beat) -> bool {
    let reads_more = |leaf: &Condition| {
        let mut is_time = true;
        leaf.for_each_input(&mut |input| is_time &= input == ConditionInput::Time);
        !is_time || matches!(leaf, Condition::Chance { .. })
    };
    !beat.until.iter().chain([&beat.when]).any(|condition| condition.has_leaf(reads_more))
}
