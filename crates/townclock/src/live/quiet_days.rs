//! Passing over the middle of a long jump.
//!
//! Only the last few days of a quiet stretch are compiled, from a guess at how the first of them dawns. They are
//! kept only if the guess provably made no difference; otherwise every day is played.

use std::sync::Arc;

use super::Town;
use crate::content::{Condition, Subject};
use crate::plan::{Start, Survey};
use crate::state::State;
use crate::time::Moment;

/// How many last days are compiled: two, or failing that more than a week, for those who stay in at weekends.
const WINDOWS: [u32; 2] = [2, 9];
/// A shorter stretch is not worth the attempt.
const LEAST_DAYS: u32 = 8;

impl Town {
    /// In a jump: plays on to `target`'s eve, passing over whatever days it can.
    pub(super) fn pass_quiet_days(&mut self, target: Moment) {
        let (eve, mut wait) = (target.day().saturating_sub(1), 2);
        let reads_the_day = |leaf: &Condition| match leaf {
            Condition::Test(subject, ..) => {
                matches!(subject, Subject::Season | Subject::Weekday | Subject::DayOfSeason | Subject::Year)
            }
            _ => !matches!(leaf, Condition::Tag(..)),
        };
        let mut locks = self.content.doors.iter().flat_map(|door| &door.when);
        if eve < LEAST_DAYS || self.state.staging.is_some() || locks.any(|when| when.has_leaf(reads_the_day))
        {
            return;
        }
        let mut today = self.now().day();
        while today + LEAST_DAYS <= eve {
            self.run_to(end_of(today));
            let last = self.story_ahead(end_of(eve)).err().map_or(eve, |day| day - 1);
            let mut windows = WINDOWS.into_iter().filter(|days| today + LEAST_DAYS.max(2 * days) <= last);
            today = match windows.find_map(|days| self.after_window(last + 1 - days, last)) {
                Some(town) => {
                    (*self, wait) = (town, 2);
                    last + 1
                }
                // An attempt costs some days' compiles, so they come ever more seldom.
                None => {
                    wait *= 2;
                    today + wait
                }
            };
        }
    }

    /// The state at `until`, or else the first day on which a beat fires or ends.
    fn story_ahead(&self, until: Moment) -> Result<State, u32> {
        let mut state = self.state.clone();
        while !self.content.story.is_empty() && self.readers.next_story_time(state.now) <= until {
            state.now = self.readers.next_story_time(state.now);
            if !state.settle(&self.content, Vec::new()).is_ok_and(|settled| settled.happenings.is_empty()) {
                return Err(state.now.day());
            }
        }
        state.now = until;
        Ok(state)
    }

    /// The town at the end of day `last`, if compiling from day `first` on is enough to tell.
    fn after_window(&self, first: u32, last: u32) -> Option<Town> {
        let (mut survey, entities) = (Survey::default(), &self.state.entities);
        let doubt = |(npc, day)| Some((npc, self.context().doubt(&entities[npc], day, &mut survey)?));
        let mut doubts: Vec<_> = self.plans.iter().map(doubt).collect::<Option<_>>()?;
        let (eve, dawn) = (Arc::new(self.story_ahead(end_of(first - 1)).ok()?), Moment::start_of_day(first));
        let mut town = self.clone();
        town.spare_time.forget();
        town.state = self.story_ahead(dawn).ok()?;
        town.plans.forget_claims();
        town.compile(doubts.iter().map(|(npc, doubt)| (*npc, doubt.job(&eve))).collect(), Start::BeforeSteps);
        let mut is_anchored = true;
        doubts.retain_mut(|(npc, doubt)| {
            let Some(plan) = town.plans.day(*npc).map(|day| day.plan()) else { return false };
            is_anchored = is_anchored && doubt.find_anchor(&entities[*npc], &plan, dawn);
            !doubt.is_cleared_by(&plan, dawn)
        });
        // The calls of the first day may be wrong, so none is noted.
        town.agenda = Default::default();
        for day in is_anchored.then_some(first + 1..=last)? {
            town.run_to(end_of(day));
            let dawn = Moment::start_of_day(day);
            doubts.retain_mut(|(npc, doubt)| {
                town.plans.day(*npc).is_some_and(|day| !doubt.is_cleared_by(&day.plan(), dawn))
            });
        }
        let was_called =
            |group| town.state.calls.get(group).is_some_and(|call| call.rank > self.state.calls_noted);
        (doubts.is_empty() && survey.groups.iter().all(was_called)).then_some(town)
    }
}

fn end_of(day: u32) -> Moment {
    Moment::start_of_day(day + 1).plus_millis(-1)
}
