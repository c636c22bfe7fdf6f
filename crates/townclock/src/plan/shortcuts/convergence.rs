//! Whether a day that was compiled from a guessed start has become the true one.
//!
//! A day depends on the one before only through where she stands at dawn, her look and her last walk. Once she
//! has had one aim for longer than any walk can take, she is there wherever she set off from. What follows is
//! then exact, and so are her look and her last walk as soon as they are next set.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::content::{Block, Door, Reserve, Timing};
use crate::plan::day_inputs::DoorTraits;
use crate::plan::{
    Action, BlockProgress, Claim, Context, DayRef, Job, Look, Plan, Plans, Pose, Step, Trigger,
    candidate_blocks,
};
use crate::space::{Length, Offsite, PortalId, Position, RoutingState};
use crate::state::{BlockInstance, Entity, EntityIx, GameState};
use crate::text::Name;
use crate::time::{DAY, Moment};

/// Tracks which parts of one NPC's state may still differ from the true ones.
#[derive(Clone)]
pub(crate) struct ConvergenceCheck {
    /// The groups that she may call. Each must be called again once her steps are exact.
    pub groups: Vec<Name>,
    /// An upper bound on the length of her walks.
    longest: Length,
    /// From when her steps are exact, once that is known.
    exact_from: Option<Moment>,
    guess: Guess,
    /// Each of these three is true while that part may still be wrong.
    steps: bool,
    animation: bool,
    visibility: bool,
}

/// What she is taken to be doing as the first compiled day dawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guess {
    /// She stands where she last was.
    Idle,
    /// She never leaves the spot, so her last walk is the one that she has.
    Stationary,
    /// She never leaves her one block either, so no hook of hers fires.
    Unchanged,
}

/// By the routing state that an NPC has now, what holds on all days to come. It is `None` if nothing is sure.
#[derive(Default)]
pub(crate) struct RouteBounds(BTreeMap<Arc<RoutingState>, Option<RouteBound>>);

struct RouteBound {
    /// It also has shut every door that the calendar or the clock may shut.
    strictest: RoutingState,
    has_unsteady_doors: bool,
    /// No route is longer.
    longest: Length,
}

impl Plans {
    /// Adds everyone who may compete for a spot with one of `npcs`, or with someone who is so added.
    pub fn add_rivals(&self, context: Context, npcs: &mut BTreeSet<EntityIx>) {
        let venues_of = |npc: EntityIx| {
            let entity = &context.state.entities[npc];
            let overridden = entity.slots.iter().flat_map(|active| active.what.blocks.iter());
            let blocks = candidate_blocks(context.content, entity).chain(overridden);
            let wanted = blocks.filter(|block| block.reserve != Reserve::None).flat_map(Block::locations);
            wanted.filter_map(|location| entity.place(location)).map(|place| self.seating.venue_of(place))
        };
        let mut contested = Vec::from_iter(npcs.iter().flat_map(|&npc| venues_of(npc)));
        let mut claimants = BTreeMap::<_, Vec<_>>::new();
        for npc in self.npcs().filter(|_| !contested.is_empty()) {
            venues_of(npc).for_each(|venue| claimants.entry(venue).or_default().push(npc));
        }
        while let Some(venue) = contested.pop() {
            let added = claimants.remove(&venue).into_iter().flatten().filter(|&npc| npcs.insert(npc));
            contested.extend(added.flat_map(venues_of));
        }
    }
}

impl Context<'_> {
    /// A door that opens and shuts by itself may only lead to a room, or have a way round it. It then traps nobody who has no
    /// place behind it.
    fn route_bound(&self, routing: &RoutingState) -> Option<RouteBound> {
        let doors = (0..).map(PortalId).zip(self.content.doors.iter().map(Door::traits));
        let unsteady = Vec::from_iter(doors.filter(|(_, door)| !door.is_steady()));
        let closed =
            BTreeSet::from_iter(unsteady.iter().map(|&(id, _)| id).chain(routing.closed.iter().copied()));
        let strictest =
            RoutingState { closed: closed.into_iter().collect(), blocked: routing.blocked.clone() };
        // A ferry beside a way round may keep two guesses at her day a whole departure apart for ever.
        let is_harmless = |(id, door): &(PortalId, DoorTraits)| {
            self.router.leads_to_a_room(*id)
                || !door.keeps_timetable && self.router.has_way_round(*id, &strictest)
        };
        unsteady.iter().all(is_harmless).then_some(())?;
        Some(RouteBound {
            longest: self.router.longest_way(&strictest)?,
            strictest,
            has_unsteady_doors: !unsteady.is_empty(),
        })
    }

    /// Starts the check for one NPC. Returns `None` if her days cannot be skipped.
    pub fn convergence_check(
        &self,
        npc: &Entity,
        day: DayRef,
        RouteBounds(bounds): &mut RouteBounds,
    ) -> Option<ConvergenceCheck> {
        let blocks = || candidate_blocks(self.content, npc);
        let routine = self.routine_traits(npc)?;
        let bound = bounds.entry(day.routing().clone()).or_insert_with(|| self.route_bound(day.routing()));
        let RouteBound { strictest, has_unsteady_doors, longest } = bound.as_ref()?;
        // A journey may have her wait for days.
        let step = Some(day.step_at(self.state.now)).filter(|step| step.journey().is_none())?;
        let own = match &step.action {
            Action::Walk(walk) => [Some(&walk.from), Some(&walk.to)],
            Action::Stay(at, _) | Action::Wait(at, _) => [Some(at), None],
            Action::Absent => [None, None],
        };
        let places = || blocks().flat_map(Block::locations).filter_map(|location| npc.place(location));
        let positions = || {
            own.into_iter().flatten().chain(places().flat_map(|place| place.spots.iter().chain([&place.at])))
        };

        // By walking she stays among the places that she can reach now. A teleport or a door might take her elsewhere.
        let first = positions().next();
        let is_joined =
            |other: &Position| first.is_none_or(|first| self.router.reaches(first, other, strictest));
        let may_stray = own[0].is_none() || routine.may_teleport || *has_unsteady_doors;
        if may_stray && !positions().all(is_joined)
            || positions().any(|at| strictest.blocked.contains(at.site))
        {
            return None;
        }

        let lead = positions().filter_map(|at| at.off.as_deref()).map(Offsite::length).max().unwrap_or(0);
        let longest = longest.saturating_add(lead.saturating_mul(2));

        let is_idle = blocks().next().is_none() && step.walk().is_none() && step.instance.is_none();
        let is_stationary =
            step.walk().is_none() && positions().all(|at| Some(at) == first) && routine.stands_still;
        let has_one_block = blocks().count() == 1 && blocks().all(Block::is_round_the_clock);
        let guess = match is_stationary {
            true if has_one_block && routine.repeats_exactly && step.stage == BlockProgress::Arrived => {
                Guess::Unchanged
            }
            true => Guess::Stationary,
            false => Guess::Idle,
        };
        let fires_hooks = guess != Guess::Unchanged;
        let calls = blocks().flat_map(Block::calls).filter(|call| fires_hooks && !call.is_effect());

        // An override that is over may have left her a look that none of her blocks sets.
        let is_plain = guess == Guess::Unchanged || is_idle || step.look == Look::PLAIN;
        Some(ConvergenceCheck {
            groups: calls.map(|call| call.group.clone()).collect(),
            longest,
            exact_from: (is_idle || guess == Guess::Unchanged).then_some(self.state.now),
            guess,
            steps: !is_idle && guess == Guess::Idle,
            animation: !is_plain || fires_hooks && routine.sets_animation,
            visibility: !is_plain || fires_hooks && routine.sets_visibility,
        })
    }

    /// Makes the last of her steps the one in which the day of `eve` is guessed to end.
    pub(in crate::plan) fn guess_last_step(&self, plan: &mut Plan, eve: Moment, guess: Guess) {
        let last = plan.step_at(eve).clone();
        match (guess, &last.instance) {
            (Guess::Idle, _) => {
                let standing = Step::standing(eve, self.position(&last, eve));
                plan.steps = vec![Step { look: last.look, ..standing }];
            }
            (Guess::Unchanged, Some(instance)) => {
                let days = eve.day() - instance.start.day();
                let start = instance.start.plus_millis(i64::from(days) * DAY);
                let instance = BlockInstance { day: instance.day + days, start, ..instance.clone() };
                plan.steps.push(Step { start, instance: Some(instance), ..last });
                *plan = plan.clone().rolled_over();
            }
            _ => {}
        }
    }
}

impl ConvergenceCheck {
    /// Returns the job that compiles her first day from the guess. `eve` is the state on the day before.
    pub fn job(&self, eve: &Arc<GameState>) -> Job {
        Job::Resume { eve: eve.clone(), guess: self.guess }
    }

    /// Looks in the first compiled day for a stay that she must have reached wherever she began. Returns whether
    /// there is one, after which her steps are exact.
    pub fn find_anchor(&mut self, npc: &Entity, plan: &Plan, dawn: Moment) -> bool {
        // Who sits where at dawn has a say in everyone's seats.
        let speed =
            |instance: &BlockInstance| instance.block().speed.or(npc.def.npc.as_ref().map(|npc| npc.speed));
        let may_be_kept = |Claim { instance, from, .. }: &Claim| {
            let walk = speed(instance)
                .filter(|_| instance.block().timing == Timing::Arrive)
                .map(|speed| speed.time_for(self.longest));
            *from <= dawn.plus_millis(walk.unwrap_or(0)) || instance.block().is_round_the_clock()
        };
        if plan.claims.iter().any(may_be_kept) {
            return false;
        }
        let anchor = |(index, step): (usize, &Step)| {
            let is_settled = step.stage == BlockProgress::Arrived && step.round.is_none();
            let is_still = matches!(step.action, Action::Stay(_, Pose::Performing) | Action::Absent);
            let instance = step.instance.as_ref().filter(|_| is_settled && is_still && step.start >= dawn)?;
            let has_same_aim = |other: &&Step| {
                (&other.instance, &other.place, other.spot) == (&step.instance, &step.place, step.spot)
            };
            let set_off =
                plan.steps[..=index].iter().rev().take_while(has_same_aim).last()?.start.max(instance.start);
            let speed = speed(instance)?;
            let end = plan.steps.get(index + 1).map_or(dawn.next_rollover(), |next| next.start);
            (set_off.plus_millis(speed.time_for(self.longest)) < end).then_some(end)
        };
        self.exact_from = self.exact_from.or_else(|| plan.steps.iter().enumerate().find_map(anchor));
        self.exact_from.is_some()
    }

    /// Whether her steps, her last walk and her look are all exact, at the end of the last day that was read.
    pub fn has_converged(&self) -> bool {
        !(self.steps || self.animation || self.visibility)
    }

    /// Reads that day or a later one.
    pub fn read(&mut self, plan: &Plan, dawn: Moment) {
        let from = self.exact_from.map_or(Moment::NEVER, |from| from.max(dawn));
        for pair in plan.steps.windows(2).filter(|pair| pair[1].start >= from) {
            self.steps &= pair[1].walk().is_none();
            if pair[1].begins_a_look(&pair[0]) {
                (self.animation, self.visibility) = (false, false);
            }
            for hook in Trigger::between(&pair[0], &pair[1])
                .filter(|trigger| !trigger.is_day_boundary)
                .filter_map(|trigger| trigger.hook())
            {
                self.animation &= hook.animation.is_none();
                self.visibility &= hook.visible.is_none();
            }
        }
    }
}
