//! Whether a day that was compiled from a guessed start has become the true one.
//!
//! A day depends on the one before only through where she stands at dawn, her look and her last walk. Once she
//! has had one aim for longer than any walk can take, she is there wherever she set off from. What follows is
//! then exact, and so are her look and her last walk as soon as they are next set.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Action, Context, Cue, DayRef, Job, Plan, Pose, Stage, Step, candidates};
use crate::content::{Block, Location, Reserve, Timing};
use crate::space::{Length, Offsite, Position, Ways};
use crate::state::{Entity, State};
use crate::text::Name;
use crate::time::Moment;

/// What may still be wrong about one NPC.
pub(crate) struct Doubt {
    /// No walk of hers is longer.
    longest: Length,
    /// From when her steps are exact, once that is known.
    exact_from: Option<Moment>,
    /// She never leaves the spot, so her last walk is the one that she has.
    is_rooted: bool,
    steps: bool,
    animation: bool,
    visibility: bool,
}

/// What is learnt of the whole town on the way.
#[derive(Default)]
pub(crate) struct Survey {
    /// The groups that anyone may call.
    pub groups: BTreeSet<Name>,
    longest_ways: BTreeMap<Arc<Ways>, Option<Length>>,
}

impl Context<'_> {
    /// None if no later day can show that a guess was harmless.
    pub fn doubt(&self, npc: &Entity, day: DayRef, survey: &mut Survey) -> Option<Doubt> {
        let blocks = || candidates(self.content, npc).flat_map(|candidate| candidate.schedule.blocks.iter());
        let has_commands = candidates(self.content, npc).any(|candidate| candidate.schedule.open_ended);
        if has_commands || !npc.slots.is_empty() || npc.holds.is_some() || !npc.skipped.is_empty() {
            return None;
        }
        let step = day.step_at(self.state.now);
        let own = match &step.action {
            Action::Walk(walk) => [Some(&walk.from), Some(&walk.to)],
            Action::Stay(at, _) => [Some(at), None],
            Action::Absent => [None, None],
        };
        let places = || blocks().flat_map(Block::locations).filter_map(|location| npc.place(location));
        let positions = || {
            own.into_iter().flatten().chain(places().flat_map(|place| place.spots.iter().chain([&place.at])))
        };
        let leaps = |block: &Block| {
            block.timing == Timing::Appear
                || block.locations().any(|location| matches!(location, Location::Nowhere))
        };
        // By walking she stays among the places that she can reach now. By a leap she might not.
        let first = positions().next();
        let is_joined =
            |other: &Position| first.is_none_or(|first| self.router.reaches(first, other, day.ways()));
        let ever_leaps = own[0].is_none() || blocks().any(leaps);
        if blocks().any(|block| block.walk_from.is_some()) || ever_leaps && !positions().all(is_joined) {
            return None;
        }
        for call in blocks().flat_map(Block::calls).filter(|call| !call.once) {
            survey.groups.insert(call.group.clone());
        }
        let lead = positions().filter_map(|at| at.off.as_deref()).map(Offsite::length).max().unwrap_or(0);
        let longest = survey
            .longest_ways
            .entry(day.ways().clone())
            .or_insert_with(|| self.router.longest_way(day.ways()));
        let longest = (*longest)?.saturating_add(lead.saturating_mul(2));
        let is_still = |block: &Block| block.roaming.is_none() && block.reserve == Reserve::None;
        let is_idle = blocks().next().is_none() && step.walk().is_none() && step.duty.is_none();
        let hooks = || blocks().flat_map(Block::hooks);
        Some(Doubt {
            longest,
            exact_from: is_idle.then_some(self.state.now),
            is_rooted: step.walk().is_none()
                && positions().all(|at| Some(at) == first)
                && blocks().all(is_still),
            steps: !is_idle,
            animation: hooks().any(|hook| hook.animation.is_some()),
            visibility: hooks().any(|hook| hook.visible.is_some()),
        })
    }
}

impl Doubt {
    /// `eve` is the state on the day before the one to compile.
    pub fn job(&self, eve: &Arc<State>) -> Job {
        Job::Resume { eve: eve.clone(), keeps_steps: self.is_rooted }
    }

    /// Reads the day compiled from the guess. Says whether it ends as the true one does.
    pub fn find_anchor(&mut self, npc: &Entity, plan: &Plan, dawn: Moment) -> bool {
        // Who sits where at dawn has a say in everyone's seats.
        if plan.claims.iter().any(|claim| claim.duty.day < dawn.day()) {
            return false;
        }
        let anchor = |(index, step): (usize, &Step)| {
            let is_settled = step.stage == Stage::Arrived && step.round.is_none();
            let is_still = matches!(step.action, Action::Stay(_, Pose::Performing) | Action::Absent);
            let duty = step.duty.as_ref().filter(|_| is_settled && is_still && step.start >= dawn)?;
            let has_same_aim = |other: &&Step| {
                (&other.duty, &other.place, other.spot) == (&step.duty, &step.place, step.spot)
            };
            let set_off =
                plan.steps[..=index].iter().rev().take_while(has_same_aim).last()?.start.max(duty.start);
            let speed = duty.block().speed.or(npc.def.npc.as_ref().map(|npc| npc.speed))?;
            let end = plan.steps.get(index + 1).map_or(dawn.next_rollover(), |next| next.start);
            (set_off.plus_millis(speed.time_for(self.longest)) < end).then_some(end)
        };
        self.exact_from = self.exact_from.or_else(|| plan.steps.iter().enumerate().find_map(anchor));
        self.exact_from.is_some()
    }

    /// Reads that day or a later one. Says whether no doubt is left.
    pub fn is_cleared_by(&mut self, plan: &Plan, dawn: Moment) -> bool {
        let from = self.exact_from.map_or(Moment::NEVER, |from| from.max(dawn));
        for pair in plan.steps.windows(2).filter(|pair| pair[1].start >= from) {
            self.steps &= !self.is_rooted && pair[1].walk().is_none();
            for hook in Cue::between(&pair[0], &pair[1]).filter_map(|cue| cue.hook()) {
                self.animation &= hook.animation.is_none();
                self.visibility &= hook.visible.is_none();
            }
        }
        !(self.steps || self.animation || self.visibility)
    }
}
