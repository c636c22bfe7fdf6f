//! Days whose end depends on tomorrow, since she may have to set off for an `arrive` block before the rollover.
//!
//! Each day is first compiled with no schedule for tomorrow. Only if it ends too far from some such block is it
//! compiled again, for each of tomorrow's schedules and the dice that they begin with.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::simulator::Simulator;
use crate::content::{Block, Reserve, Roaming, Speed, Timing};
use crate::inspect::proof::cases::locks::Gate;
use crate::inspect::proof::explore::selections::Selections;
use crate::inspect::scenario::{RelativeDay, Roll, Rolls};
use crate::plan::{Action, Picked};
use crate::space::{Position, RouteScope, RoutingState};
use crate::state::{BlockInstance, EntityIx};
use crate::time::DAY_MINUTES;

/// No budget pays for more outcomes than this, so the NPC is `unproved` whether or not the rest are listed.
const MOST_OUTCOMES: usize = 1 << 20;

/// Everywhere that one NPC's `arrive` blocks may send her.
pub(crate) struct ArrivalTargets {
    targets: Vec<ArrivalTarget>,
    /// Whether she is in time for all of them from a position, whichever doors are shut.
    is_near: FxHashMap<Position, bool>,
}

/// A position to which such a block may send her.
struct ArrivalTarget {
    at: Position,
    /// The earliest and the latest minute of the day at which its block is due.
    due: [u32; 2],
    speed: Speed,
}

/// How the day last compiled depends on tomorrow's first walk.
#[derive(Default)]
pub(crate) struct Lookahead {
    /// The last minute at which a block is due that she may have to leave for today.
    pub horizon: Option<u32>,
    /// The doors and walls that have a say in that. Shutting any other would not change it.
    pub gates: Vec<Gate>,
}

impl Simulator<'_> {
    pub fn arrival_targets(&self, npc: EntityIx, selections: &Selections) -> ArrivalTargets {
        let entity = &self.state.entities[npc];
        let own = selections
            .candidates
            .iter()
            .filter(|one| !one.holds.is_empty())
            .flat_map(|one| one.schedule.blocks.iter());
        let given = self.content.story.iter().flat_map(|beat| &beat.overrides);
        let given = given.filter(|given| given.what.daily && given.npc == *entity.id());
        let mut targets = Vec::new();
        for block in own
            .chain(given.flat_map(|given| given.what.blocks.iter()))
            .filter(|block| block.timing == Timing::Arrive)
        {
            let speed =
                block.speed.or(entity.def.npc.as_ref().map(|npc| npc.speed)).unwrap_or(self.content.speed);
            let start = block.start % DAY_MINUTES;
            for place in block.at.iter().chain(&block.otherwise).filter_map(|at| entity.place(at)) {
                let spots = if block.reserve == Reserve::None {
                    std::slice::from_ref(&place.at)
                } else {
                    &place.spots
                };
                let due = [start.saturating_sub(block.jitter), start + block.jitter];
                targets.extend(spots.iter().map(|at| ArrivalTarget { at: at.clone(), due, speed }));
            }
        }
        ArrivalTargets { targets, is_near: FxHashMap::default() }
    }

    /// Works out whether she may have to leave today for a block of tomorrow. `all_shut` has every door shut that can
    /// be.
    pub fn lookahead(
        &self,
        npc: EntityIx,
        arrival_targets: &mut ArrivalTargets,
        all_shut: &RoutingState,
    ) -> Lookahead {
        let (ArrivalTargets { targets, is_near }, plan) = (arrival_targets, &self.plans[npc]);
        let is_todays = |instance: &BlockInstance| instance.start < self.state.now.next_rollover();
        let last = plan.steps.iter().rfind(|step| step.instance.as_ref().is_none_or(is_todays));
        let Some(last) = last.filter(|_| !targets.is_empty()) else { return Lookahead::default() };
        let rollover = self.state.now.next_rollover();
        let latest = |from, target: &ArrivalTarget, routing| {
            let due = rollover.plus_minutes(target.due[0].into());
            self.traveller(npc, routing, target.speed).latest_departure([from, &target.at], due)
        };
        let from = match (
            &last.action,
            last.instance.as_ref().and_then(|instance| instance.block().roaming.as_ref()),
        ) {
            (_, Some(Roaming::Patrol(stops))) if last.round.is_some() => {
                let stops = stops
                    .iter()
                    .filter_map(|stop| self.state.entities[npc].place(&stop.at))
                    .map(|place| &place.at);
                stops
                    .chain(last.place.iter().flat_map(|place| place.spots.iter().chain([&place.at])))
                    .collect()
            }
            (Action::Walk(stroll), _) if last.round.is_some() => vec![&stroll.to],
            (Action::Stay(at, _), _) => {
                // Where cost is length, opening a door makes no route longer.
                let is_always_near = || {
                    self.router.costs_are_lengths()
                        && !self.router.has_timed_links()
                        && targets.iter().all(|target| latest(at, target, all_shut) >= Some(rollover))
                };
                if *is_near.entry(at.clone()).or_insert_with(is_always_near) { Vec::new() } else { vec![at] }
            }
            _ => Vec::new(),
        };
        let mut lookahead = Lookahead::default();
        for (from, target) in
            from.into_iter().flat_map(|from| targets.iter().map(move |target| (from, target)))
        {
            let (ends, leaves) = ([from, &target.at], latest(from, target, &plan.routing));
            match leaves.filter(|_| self.router.has_timed_links()) {
                Some(leaves) => {
                    let traveller = self.traveller(npc, &plan.routing, target.speed);
                    self.note_journey_gates(&traveller, ends, leaves, &mut lookahead.gates);
                }
                None => self.note_gates(ends, &plan.routing, RouteScope::Anywhere, &mut lookahead.gates),
            }
            let has_a_way = leaves.is_some() || self.router.reaches(from, &target.at, &plan.routing);
            // A patrol may take her farther off before its next stop.
            if has_a_way && (last.round.is_some() || leaves < Some(rollover)) {
                lookahead.horizon = lookahead.horizon.max(Some(target.due[1]));
            }
        }
        lookahead
    }

    /// Lists the outcomes of the dice for tomorrow's blocks up to the `horizon`. Each names every such roll.
    pub fn tomorrows_rolls(&self, npc: EntityIx, tomorrow: &Picked, horizon: u32) -> BTreeSet<Rolls> {
        let (id, day) = (self.state.entities[npc].id(), RelativeDay::Tomorrow);
        let is_early = |block: &Block| (block.start % DAY_MINUTES).saturating_sub(block.jitter) <= horizon;
        let early = self
            .starting_blocks(npc, [tomorrow, &self.plans[npc].picks.today])
            .filter(|(_, block)| is_early(block));
        let unmoved = early.clone().filter(|(_, block)| block.jitter > 0);
        let unmoved =
            unmoved.map(|(_, block)| (Roll::Jitter { npc: id.clone(), block: block.id.clone(), day }, 0));
        let patterns = self.patterns(npc, early.clone(), day).into_iter().chain([Vec::new()]);
        let mut all =
            BTreeSet::from_iter(patterns.map(|pattern| Rolls(unmoved.clone().chain(pattern).collect())));
        // Only the places of the first two blocks can matter, and the second's only if it is an `arrive` block.
        let may_matter =
            |block: &Block| block.timing == Timing::Arrive || block.start % DAY_MINUTES <= block.jitter;
        for (_, block) in early.filter(|(_, block)| block.at.len() > 1 && may_matter(block)) {
            let (of, before) = (block.at.len() as u32, std::mem::take(&mut all));
            let roll = Roll::Choice { npc: id.clone(), block: block.id.clone(), of, day };
            for (mut rolls, choice) in before
                .iter()
                .flat_map(|rolls| (0..of).map(|choice| (rolls.clone(), choice)))
                .take(MOST_OUTCOMES)
            {
                rolls.0.insert(roll.clone(), choice);
                all.insert(rolls);
            }
        }
        all
    }
}
