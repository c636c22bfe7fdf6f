//! Passing over the middle of a long jump.
//!
//! Only the last few days of a quiet stretch are compiled, from a guess at how the first of them dawns. They are
//! kept only if the guess provably made no difference; otherwise every day is played.

use std::sync::Arc;

use crate::live::Town;
use crate::plan::{SkipFindings, Start};
use crate::state::GameState;
use crate::text::Name;
use crate::time::Moment;

/// How many of the last days are compiled. Two are tried first, and then more than a week, for NPCs who stay in at
/// weekends.
const WINDOWS: [u32; 2] = [2, 9];
/// A shorter stretch is not worth the attempt.
const LEAST_DAYS: u32 = 8;

impl Town {
    /// Plays a jump towards the day before `target`, and skips whatever days it can.
    pub(in crate::live) fn pass_quiet_days(&mut self, target: Moment) {
        let (eve, mut wait) = (target.day().saturating_sub(1), 2);
        if eve < LEAST_DAYS || !self.plans.takes_shortcuts || !self.context().may_skip_days() {
            return;
        }
        let mut today = self.now().day();
        while today + LEAST_DAYS <= eve {
            self.run_to(end_of(today));
            let last = story_ahead(self, end_of(eve)).err().map_or(eve, |day| day - 1);
            let mut windows = WINDOWS.into_iter().filter(|days| today + LEAST_DAYS.max(2 * days) <= last);
            today = match windows.find_map(|days| after_window(self, last + 1 - days, last)) {
                Some(town) => {
                    (*self, wait) = (town, 2);
                    last + 1
                }
                // An attempt costs some days' compiles, so failures back off exponentially.
                None => {
                    wait *= 2;
                    today + wait
                }
            };
        }
    }
}

/// Runs the story ahead on a copy. Returns the state at `until`, or else the first day on which a beat fires or
/// ends.
fn story_ahead(town: &Town, until: Moment) -> Result<GameState, u32> {
    let mut state = town.state.clone();
    while !town.content.story.is_empty() && town.dependencies.next_story_time(state.now) <= until {
        state.now = town.dependencies.next_story_time(state.now);
        if !state.settle(&town.content, Vec::new()).is_ok_and(|settled| settled.beat_changes.is_empty()) {
            return Err(state.now.day());
        }
    }
    state.now = until;
    Ok(state)
}

/// Returns the town at the end of day `last`, if compiling from day `first` on gives it exactly.
fn after_window(town: &Town, first: u32, last: u32) -> Option<Town> {
    let (mut findings, entities) = (SkipFindings::default(), &town.state.entities);
    let check =
        |(npc, day)| Some((npc, town.context().convergence_check(&entities[npc], day, &mut findings)?));
    let mut checks: Vec<_> = town.plans.iter().map(check).collect::<Option<_>>()?;
    let (eve, dawn) = (Arc::new(story_ahead(town, end_of(first - 1)).ok()?), Moment::start_of_day(first));
    let mut copy = town.clone();
    copy.shortcuts.spare_time.forget();
    copy.shortcuts.taken.skipped_days += u64::from(first - 1 - town.now().day());
    copy.state = story_ahead(town, dawn).ok()?;
    copy.forget_old_instances();
    copy.plans.forget_claims();
    copy.compile(checks.iter().map(|(npc, check)| (*npc, check.job(&eve))).collect(), Start::BeforeSteps);
    let mut is_anchored = true;
    checks.retain_mut(|(npc, check)| {
        let Some(plan) = copy.plans.day(*npc).map(|day| day.plan()) else { return false };
        is_anchored = is_anchored && check.find_anchor(&entities[*npc], &plan, dawn);
        !check.has_converged_in(&plan, dawn)
    });
    // The calls of the first day may be wrong, so none is noted.
    copy.clock.agenda = Default::default();
    for day in is_anchored.then_some(first + 1..=last)? {
        copy.run_to(end_of(day));
        let dawn = Moment::start_of_day(day);
        checks.retain_mut(|(npc, check)| {
            copy.plans.day(*npc).is_some_and(|day| !check.has_converged_in(&day.plan(), dawn))
        });
    }
    let was_called = |group: &Name| copy.state.calls.has_newer(group, &town.state.calls);
    (checks.is_empty() && findings.groups.iter().all(was_called)).then_some(copy)
}

fn end_of(day: u32) -> Moment {
    Moment::start_of_day(day + 1).plus_millis(-1)
}
