//! Passing over the middle of a long jump.
//!
//! Only the last few days of a quiet stretch are compiled, from a guess at how the first of them dawns. They are
//! kept only for NPCs to whom the guess provably made no difference. The rest play every day.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::live::Town;
use crate::plan::{ConvergenceCheck, Plans, RouteBounds, Start};
use crate::state::{EntityIx, GameState};
use crate::time::Moment;

/// How many of the last days are compiled. Two are tried first, and then more than a week, for NPCs who stay in at
/// weekends.
const WINDOWS: [u32; 2] = [2, 9];
/// A shorter stretch is not worth the attempt.
const LEAST_DAYS: u32 = 8;

type Npcs = BTreeSet<EntityIx>;

/// The last days of a stretch, for those who skip the rest.
struct Window {
    /// Their days on the first.
    first_days: Plans,
    /// A town of them alone, at the end of the last.
    town: Town,
}

impl Town {
    /// Plays a jump towards the day before `target`, and skips whatever days it can.
    pub(in crate::live) fn pass_quiet_days(&mut self, target: Moment) {
        let (eve, mut wait) = (target.day().saturating_sub(1), 2);
        if eve < LEAST_DAYS || !self.plans.takes_shortcuts || !self.context().may_skip_days() {
            return;
        }
        if self.dependencies.joined_by_where_tests().is_none() {
            return;
        }
        // Whoever has an override that ends soon may skip days after it.
        let soon = end_of(self.now().day() + LEAST_DAYS);
        let mut today = self.clock.deadlines.last_until(soon).unwrap_or(self.now()).day();
        while today + LEAST_DAYS <= eve {
            self.run_to(end_of(today));
            let last = story_ahead(self, end_of(eve)).err().map_or(eve, |day| day - 1);
            today = if skip_to(self, last).is_some() {
                wait = 2;
                last + 1
            } else {
                // An attempt costs some days' compiles, so failures back off exponentially.
                wait *= 2;
                today + wait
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
        if town.dependencies.is_story_due(&town.content, &state)
            && !state.settle(&town.content, Vec::new()).is_ok_and(|settled| settled.beat_changes.is_empty())
        {
            return Err(state.now.day());
        }
    }
    state.now = until;
    Ok(state)
}

/// Takes the town from the end of today to the end of day `last`, unless most NPCs would have to play every day.
fn skip_to(town: &mut Town, last: u32) -> Option<()> {
    let today = town.now().day();
    let mut windows = WINDOWS.into_iter().filter(|days| today + LEAST_DAYS.max(2 * days) <= last).peekable();
    let (mut days, mut bounds) = (windows.next()?, RouteBounds::default());
    town.plans.finish_detour();
    let check =
        |(npc, day)| (npc, town.context().convergence_check(&town.state.entities[npc], day, &mut bounds));
    let checks = Vec::from_iter(town.plans.iter().map(check));
    let mut playing =
        Npcs::from_iter(checks.iter().filter(|(_, check)| check.is_none()).map(|&(npc, _)| npc));
    let joined =
        town.dependencies.joined_by_where_tests()?.into_iter().filter_map(|id| town.state.entities.find(id));
    playing = town.context().with_leaders(playing.into_iter().chain(joined));
    let window = loop {
        town.plans.add_rivals(town.context(), &mut playing);
        (2 * playing.len() <= checks.len()).then_some(())?;
        let skipping = checks.iter().filter(|(npc, _)| !playing.contains(npc));
        let skipping = skipping.filter_map(|(npc, check)| Some((*npc, check.clone()?))).collect();
        match play_window(town, skipping, last + 1 - days, last) {
            Ok(window) => break window,
            // It may be cheaper for a few to play every day than for everyone to play a longer window.
            Err(unsure) => match windows
                .next_if(|&longer| unsure.len() * (last - today) as usize > checks.len() * longer as usize)
            {
                Some(longer) => days = longer,
                None if unsure.is_empty() => return None,
                None => playing.extend(unsure),
            },
        }
    };
    let (first, skipped) = (last + 1 - days, u64::from(last - days - today));
    if playing.is_empty() {
        *town = window.town;
    } else {
        keep_only(town, |npc| playing.contains(&npc));
        town.run_to(end_of(first));
        town.plans.add_days(&window.first_days);
        town.run_to(end_of(last));
    }
    town.shortcuts.taken.skipped_days += skipped;
    Some(())
}

/// Plays the days from `first` to `last` from a guess, for these NPCs alone. The error lists those who may then not be as
/// they would have been.
fn play_window(
    town: &Town,
    mut checks: Vec<(EntityIx, ConvergenceCheck)>,
    first: u32,
    last: u32,
) -> Result<Window, Npcs> {
    let (entities, dawn, mut copy) = (&town.state.entities, Moment::start_of_day(first), town.clone());
    let eve = Arc::new(story_ahead(town, end_of(first - 1)).map_err(|_| Npcs::new())?);
    keep_only(&mut copy, |npc| checks.binary_search_by_key(&npc, |&(npc, _)| npc).is_ok());
    copy.state = story_ahead(town, dawn).map_err(|_| Npcs::new())?;
    (copy.clock.deadlines, copy.clock.where_checks) = Default::default();
    copy.forget_old_instances();
    // The calls of the first day may be wrong, so it is not played.
    copy.compile(checks.iter().map(|(npc, check)| (*npc, check.job(&eve))).collect(), Start::BeforeSteps);
    let (first_days, mut unsure) = (copy.plans.clone(), Npcs::new());
    for day in first..=last {
        copy.run_to(end_of(day));
        for (npc, check) in checks.iter_mut().filter(|(_, check)| day == first || !check.has_converged()) {
            let Some(plan) = copy.plans.day(*npc).map(|day| day.plan()) else { continue };
            if day == first && !check.find_anchor(&entities[*npc], &plan, dawn) {
                unsure.insert(*npc);
            }
            check.read(&plan, Moment::start_of_day(day));
        }
        if !unsure.is_empty() {
            return Err(unsure);
        }
    }
    let is_exact = |check: &ConvergenceCheck| {
        check.has_converged()
            && check.groups.iter().all(|group| copy.state.calls.has_newer(group, &town.state.calls))
    };
    unsure.extend(checks.iter().filter(|(_, check)| !is_exact(check)).map(|&(npc, _)| npc));
    if unsure.is_empty() { Ok(Window { first_days, town: copy }) } else { Err(unsure) }
}

/// Drops the days of all other NPCs, at the end of a day. Until those are put back, the clock passes them by.
fn keep_only(town: &mut Town, is_kept: impl Fn(EntityIx) -> bool) {
    town.shortcuts.spare_time.forget();
    town.clock.agenda = Default::default();
    town.plans.retain(is_kept);
}

fn end_of(day: u32) -> Moment {
    Moment::start_of_day(day + 1).plus_millis(-1)
}
