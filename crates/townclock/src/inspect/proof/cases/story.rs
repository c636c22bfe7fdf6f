//! What can be true of story beats on one day, and from one day to the next.

use std::collections::BTreeSet;

use super::logic::{ConditionScope, Logic};
use super::sets::{Set, Transition};
use crate::content::{Beat, BeatId, Condition, Content, Subject};
use crate::inspect::scenario::BeatStatus::{self, Active, Ended, Ends, Fires, Unfired};
use crate::inspect::scenario::turning_minutes;

/// Returns the statuses that may follow each of a beat's statuses on the next day.
pub(crate) fn moves(beat: &Beat) -> Transition {
    let bit = |status: BeatStatus, may: bool| u8::from(may) << status as u8;
    let again = bit(Fires, beat.repeat);
    let once_fired =
        again | bit(Active, beat.days != Some(1)) | bit(Ends, beat.until.is_some() || beat.days.is_some());
    let once_over = again | bit(Ended, true);
    Transition::Moves([bit(Unfired, true) | bit(Fires, true), once_fired, once_fired, once_over, once_over])
}

/// Adds the beats that a condition reads.
pub(crate) fn note_beats(condition: &Condition, beats: &mut BTreeSet<BeatId>) {
    condition.for_each_leaf(&mut |leaf| {
        if let Condition::Test(Subject::BeatActive(beat) | Subject::BeatFired(beat), ..) = leaf {
            beats.insert(*beat);
        }
    });
}

/// Returns these beats, with every beat that their conditions read, directly or not.
pub(crate) fn with_prerequisites(content: &Content, mut beats: BTreeSet<BeatId>) -> BTreeSet<BeatId> {
    let mut unread: Vec<BeatId> = beats.iter().copied().collect();
    while let Some(id) = unread.pop() {
        let (beat, mut read) = (&content.story[id.0 as usize], BTreeSet::new());
        beat.until.iter().chain([&beat.when]).for_each(|condition| note_beats(condition, &mut read));
        unread.extend(read.into_iter().filter(|&other| beats.insert(other)));
    }
    beats
}

impl Logic<'_> {
    /// Returns the cases in which a beat's status agrees with its conditions and its writes.
    pub fn invariant(&mut self, id: BeatId) -> Set {
        let beat = &self.content.story[id.0 as usize];
        let [unfired, fires, active, ends, ended] =
            BeatStatus::ALL.map(|own| self.beat_is(id, |other| other == own));
        let comes_true = self.at_some_minute(&beat.when);
        let mut may_fire = self.may_hold(&beat.when);
        for assignment in &beat.set {
            // Where beats disagree about a fact, either may have the last word.
            let Some((var_ref, value)) =
                self.target(assignment).filter(|(var_ref, _)| self.written[var_ref].len() == 1)
            else {
                continue;
            };
            let is_set = self.variable_is(var_ref, |other| other == value);
            may_fire = self.sets.and(may_fire, is_set);
        }
        let is_over = beat.until.as_ref().map_or(Set::NONE, |until| self.at_some_minute(until));
        let mut may_end = beat.until.as_ref().map_or(Set::NONE, |until| self.may_hold(until));
        let mut has_days_left = Set::ALL;
        if let Some(days) = beat.days {
            let runs_out = self.days_after(may_fire, days);
            (may_end, has_days_left) = (self.sets.or(may_end, runs_out), self.within_days_of(may_fire, days));
        }
        let active = self.sets.and(active, has_days_left);
        let allowed = [
            self.sets.minus(unfired, comes_true),
            self.sets.and(fires, may_fire),
            self.sets.minus(active, is_over),
            self.sets.and(ends, may_end),
            ended,
        ];
        self.sets.union(allowed)
    }

    pub fn at_some_minute(&mut self, condition: &Condition) -> Set {
        turning_minutes(condition).into_iter().fold(Set::NONE, |any, minute| {
            let then = self.holds(condition, ConditionScope { minute, ..ConditionScope::default() });
            self.sets.or(any, then)
        })
    }

    /// Over-approximates the cases in which a condition held for an instant, before the day's beats changed what it
    /// reads.
    fn may_hold(&mut self, condition: &Condition) -> Set {
        self.fold(condition, true, &mut |logic, leaf, is_even| {
            let unsure = match leaf {
                Condition::Time(..) => Set::ALL,
                Condition::Test(Subject::BeatActive(beat) | Subject::BeatFired(beat), ..) => {
                    logic.beat_is(*beat, |status| matches!(status, Fires | Ends))
                }
                Condition::Test(subject, ..) => {
                    let written = logic
                        .var_ref(subject, None)
                        .and_then(|var_ref| Some((var_ref, logic.written.get(&var_ref)?.clone())));
                    written.map_or(Set::NONE, |(var_ref, values)| {
                        logic.variable_is(var_ref, |value| values.contains(value))
                    })
                }
                _ => Set::NONE,
            };
            let at_rest = logic.leaf(leaf, ConditionScope::default());
            if is_even { logic.sets.or(at_rest, unsure) } else { logic.sets.minus(at_rest, unsure) }
        })
    }

    fn days_after(&mut self, set: Set, days: u32) -> Set {
        let timeline = self.sets.timeline;
        self.sets.spend(timeline.day_classes() as usize / 16);
        let day_classes: Vec<u32> =
            self.sets.classes_of(set).map(|day_class| timeline.class_of(day_class + 1 + days)).collect();
        self.sets.days(day_classes)
    }

    /// The days that follow one of `set`'s by fewer than `days`.
    fn within_days_of(&mut self, set: Set, days: u32) -> Set {
        let mut within = Set::NONE;
        for later in 1..days {
            let then = self.days_after(set, later);
            let wider = self.sets.or(within, then);
            if std::mem::replace(&mut within, wider) == wider || self.sets.is_spent() {
                break;
            }
        }
        within
    }
}
