//! The third pass: assignments become steps.
//!
//! One question is asked over and over: given the step that she is in, what should she be doing now?
//! While that step is still right nothing is added, so a compile with no change behind it changes nothing.

mod after;
mod beside;
mod escort;
mod journey;
pub(super) mod leave_early;
pub(super) mod look;
pub(super) mod roam;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::day::memory::first_remembered;
use super::reserve::claim::Assignment;
use super::{ANY_TIME, Action, BlockProgress, Context, Look, Plans, Pose, RoamProgress, Step, Walk};
use crate::content::{Block, Location, Speed, Timing};
use crate::space::{Length, Offsite, Position, RouteScope, RoutingState};
use crate::state::{BlockInstance, Entity};
use crate::time::Moment;

/// Lays one NPC's steps.
pub(crate) struct StepBuilder<'a> {
    pub context: Context<'a>,
    pub npc: &'a Entity,
    pub routing: &'a Arc<RoutingState>,
    /// From when steps are laid: now, but for the night before a new game.
    pub from: Moment,
    /// It begins as the steps that have been played.
    pub steps: Vec<Step>,
    /// How many of them can no longer be taken back.
    pub played: usize,
    /// Where the host says that she now is. The first step laid begins there.
    pub moved_to: Option<Position>,
    /// She is new to the town, or to a day that resets it, and already stands where her first assignment sends her.
    pub is_new: bool,
    /// Until when the next assignment will wait for her to finish this one's walk.
    pub grace: Option<Moment>,
    /// Whether to leave out strolls, and laps that repeat, for [`Rounds::fold`](super::day::rounds::Rounds::fold) to count.
    pub skips_stops: bool,
    /// Everyone else's days, among which are her leaders'. Without them she is absent while she follows anyone.
    pub plans: Option<&'a Plans>,
    /// When she must decide again, if the step just laid does not say.
    pub decides_again: Option<Moment>,
}

/// Where she is heading, and how.
struct Goal<'a> {
    pub to: &'a Position,
    pub speed: Speed,
    pub roam: RouteScope,
    /// When a way through timed portals may get her there.
    pub arrival: Range<Moment>,
}

impl<'a> Goal<'a> {
    pub fn at_any_time(to: &'a Position, speed: Speed, roam: RouteScope) -> Self {
        Self { to, speed, roam, arrival: ANY_TIME }
    }
}

impl<'a> StepBuilder<'a> {
    /// Makes a builder that goes on from these steps, which have all been played.
    pub fn new(
        context: Context<'a>,
        npc: &'a Entity,
        routing: &'a Arc<RoutingState>,
        steps: Vec<Step>,
    ) -> Self {
        let (from, played) = (context.state.now, steps.len());
        Self {
            context,
            npc,
            routing,
            from,
            steps,
            played,
            moved_to: None,
            is_new: false,
            grace: None,
            skips_stops: false,
            plans: None,
            decides_again: None,
        }
    }

    /// Lays steps up to the rollover. The last assignment may be tomorrow's, and counts only if she sets off before then.
    pub fn lay(mut self, assignments: &[Assignment]) -> Vec<Step> {
        let placed = self.with_meeting_positions(assignments);
        let assignments = placed.as_deref().unwrap_or(assignments);
        self.steps.reserve(2 * assignments.len());
        let (rollover, mut began) = (self.from.next_rollover(), SmallVec::<[Moment; 16]>::new());
        for (index, assignment) in assignments.iter().enumerate() {
            // Her round is followed into tomorrow, to find the last stop from which she is on time.
            let next = assignments.get(index + 1);
            let until = next.map_or(rollover, |next| next.from);
            let mut moment = match assignment.timing() {
                Some(Timing::Arrive) => self.leave_early(assignment, &assignments[..index], &began),
                Some(Timing::After) => self.finish_walk_before(assignment, until),
                _ => None,
            }
            .unwrap_or(assignment.from);
            began.push(moment);
            self.grace = next.filter(|next| next.timing() == Some(Timing::After)).map(Assignment::deadline);
            // One who leaves early looks back through her laps for the last stop from which she is on time.
            let skips_stops = self.skips_stops
                && assignments[index + 1..].iter().find_map(Assignment::timing) != Some(Timing::Arrive);
            while moment < until {
                self.decide(assignment, moment);
                if self.moved_to.take().is_some() && moment == self.from {
                    self.played = self.steps.len();
                }
                self.is_new = false;
                if skips_stops {
                    self.skip_stops(until.min(rollover));
                }
                let end = self.decides_again.take().or_else(|| self.last().runs_out());
                moment = end.map_or(until, |end| end.max(moment));
            }
        }
        self.steps.truncate(self.steps.partition_point(|step| step.start < rollover));
        self.steps
    }

    /// How far she has got with this assignment's block already.
    pub fn stage_of(&self, assignment: &Assignment) -> BlockProgress {
        let goes_on = self.last().goes_on_as(assignment.instance.as_ref(), assignment.place.as_ref());
        if goes_on { self.last().stage } else { BlockProgress::Waiting }
    }

    pub fn decide(&mut self, assignment: &Assignment, moment: Moment) {
        let stage = self.stage_of(assignment);
        if self.npc.holds.is_some() {
            return self.hold(assignment, moment, stage);
        }
        let Some(instance) = &assignment.instance else {
            let action = self.finish_walk(moment).unwrap_or_else(|| self.halt(moment, None, Pose::Idle));
            return self.push(assignment, moment, action, stage, None);
        };
        if let Some(escort) = instance.block().escort() {
            return self.escort(assignment, (instance, escort), moment, stage);
        }
        let leaves_town =
            !assignment.turned_away || matches!(instance.block().otherwise, Some(Location::Nowhere));
        match assignment.destination() {
            Some(destination) => self.go(assignment, instance, destination, moment, stage),
            None if assignment.cut_off => {
                self.push(assignment, moment, self.halt(moment, Some(instance), Pose::Blocked), stage, None)
            }
            None if assignment.turned_away && leaves_town => {
                self.push(assignment, moment, Action::Absent, stage, None)
            }
            None if leaves_town => {
                self.push(assignment, moment, Action::Absent, BlockProgress::Arrived, None)
            }
            None => self.push(assignment, moment, self.halt(moment, Some(instance), Pose::Idle), stage, None),
        }
    }

    /// Keeps her where she is, part-way along an edge if need be, while blocks begin and end. A ride is finished first.
    fn hold(&mut self, assignment: &Assignment, moment: Moment, stage: BlockProgress) {
        let action = match self.ride_under_way(moment) {
            Some(ride) => Action::Walk(ride.clone()),
            None => self.here(moment).map_or(Action::Absent, |here| Action::Stay(here, Pose::Held)),
        };
        let round = self.round_under_way(assignment);
        self.push(assignment, moment, action, stage, round);
    }

    fn go(
        &mut self,
        assignment: &Assignment,
        instance: &BlockInstance,
        destination: &Position,
        moment: Moment,
        mut stage: BlockProgress,
    ) {
        let block = instance.block();
        let is_absent = matches!(self.last().action, Action::Absent) && self.moved_to.is_none();
        let command_start = block.walk_from.as_ref().and_then(|location| self.npc.place(location));
        let began_before_her = self.is_new && instance.start < moment;
        let starts_afresh = || {
            stage == BlockProgress::Waiting
                && !began_before_her
                && !self.can_walk_back(instance, destination, moment)
        };
        if let Some(start) = command_start.filter(|_| starts_afresh()) {
            (self.moved_to, stage) = (Some(start.at.clone()), BlockProgress::Begun);
        } else if is_absent
            || self.is_new
            || stage == BlockProgress::Waiting && block.timing == Timing::Appear
        {
            self.moved_to = Some(destination.clone());
        }
        if let Some(round) = self.round_under_way(assignment) {
            return self.roam(assignment, instance, destination, moment, round);
        }
        let roam = if block.walk_from.is_some() { RouteScope::OwnWorld } else { RouteScope::Anywhere };
        // Until her block begins, her spot may be somebody else's.
        let is_booked = assignment.spot.is_some() && block.timing == Timing::Arrive;
        let soonest = if is_booked { instance.start } else { ANY_TIME.start };
        let arrival = match self.context.router.has_timed_links() {
            true => soonest..assignment.deadline().max(self.grace.unwrap_or(soonest)),
            false => ANY_TIME,
        };
        match self.head_for(&Goal { to: destination, speed: self.speed(Some(block)), roam, arrival }, moment)
        {
            Some(Action::Stay(at, _)) => {
                let round = self.first_round(instance, moment);
                self.push(
                    assignment,
                    moment,
                    Action::Stay(at, Pose::Performing),
                    BlockProgress::Arrived,
                    round,
                );
            }
            Some(walk) => self.push(assignment, moment, walk, stage.max(BlockProgress::Begun), None),
            None => {
                self.push(assignment, moment, self.halt(moment, Some(instance), Pose::Blocked), stage, None)
            }
        }
    }

    /// Whether she was called away from this command after its start, and has a way to its end.
    fn can_walk_back(&self, instance: &BlockInstance, destination: &Position, moment: Moment) -> bool {
        let was_in_it =
            |step: &Step| step.stage >= BlockProgress::Begun && step.instance.as_ref() == Some(instance);
        // She is taken to have begun a command that was due before all that her day remembers.
        let first = first_remembered(&self.steps[..self.played]);
        let remembered_from =
            if first > 0 { self.steps[first].start } else { Moment::start_of_day(moment.day()) };
        let began_earlier = instance.start < remembered_from || self.steps[first..].iter().any(was_in_it);
        let goal = Goal::at_any_time(destination, self.speed(Some(instance.block())), RouteScope::OwnWorld);
        began_earlier && self.head_for(&goal, moment).is_some()
    }

    /// The walk or the journey that she is on, or a new way to the same end if that one has closed.
    fn finish_walk(&self, moment: Moment) -> Option<Action> {
        let (to, speed, roam) =
            self.last().heading_for().filter(|_| !self.is_new && self.last().escort().is_none())?;
        self.head_for(&Goal::at_any_time(to, speed, roam), moment)
    }

    /// Returns her next walk or wait, an idle stay if she is there, or `None` if there is no way. She keeps the route
    /// that she left with for as long as it leads there and is open.
    fn head_for(&self, goal: &Goal, moment: Moment) -> Option<Action> {
        let Context { content, router, .. } = self.context;
        if let Some(walk) =
            self.last().walk().filter(|walk| self.moved_to.is_none() && walk.journey.is_none())
            && (&walk.to, walk.speed) == (goal.to, goal.speed)
            && moment < walk.arrival()
            && walk.is_open(&content.atlas, router, moment, self.routing)
            && self.is_on_time(walk, moment)
        {
            return Some(Action::Walk(walk.clone()));
        }
        let from = self.here(moment)?;
        // An interruption or an override can leave her off the map that a walk should keep to.
        let roam = if from.site.world == goal.to.site.world { goal.roam } else { RouteScope::Anywhere };
        let is_riding = self.ride_under_way(moment).is_some();
        if from == *goal.to && !is_riding {
            return Some(Action::Stay(from, Pose::Idle));
        } else if is_riding || router.has_timed_links() && roam == RouteScope::Anywhere {
            return self.travel(from, goal, moment);
        }
        let length = router.length(&from, goal.to, self.routing, roam)?;

        Some(self.walk(from, goal, roam, length, moment))
    }

    /// Returns a direct walk that leaves now, or an idle stay if it has no length.
    fn walk(&self, from: Position, goal: &Goal, roam: RouteScope, length: Length, depart: Moment) -> Action {
        let (to, speed) = (goal.to.clone(), goal.speed);
        if length == 0 {
            return Action::Stay(to, Pose::Idle);
        }
        let (routing, route) = (self.routing.clone(), OnceLock::new());
        Action::Walk(Arc::new(Walk { from, to, depart, speed, routing, roam, length, journey: None, route }))
    }

    /// Stops her as soon as she may. She first completes an edge or a crossing that she has begun.
    pub fn halt(&self, moment: Moment, instance: Option<&BlockInstance>, pose: Pose) -> Action {
        if let Some(ride) = self.ride_under_way(moment) {
            return Action::Walk(ride.clone());
        }
        let Some(here) = self.here(moment) else { return Action::Absent };
        if !matches!(here.off.as_deref(), Some(Offsite::Edge { .. } | Offsite::Crossing { .. })) {
            return Action::Stay(here, pose);
        }
        let own_speed = || self.speed(instance.map(BlockInstance::block));
        let speed = self.last().heading_for().map_or_else(own_speed, |(_, speed, _)| speed);
        match self.head_for(&Goal::at_any_time(&here.site.into(), speed, RouteScope::Anywhere), moment) {
            Some(walk @ Action::Walk(_)) => walk,
            _ => Action::Stay(here.site.into(), pose),
        }
    }

    /// Adds a step, unless she is in that very step already.
    pub fn push(
        &mut self,
        assignment: &Assignment,
        start: Moment,
        action: Action,
        stage: BlockProgress,
        round: Option<RoamProgress>,
    ) {
        self.add(self.step(assignment, start, action, stage, round));
    }

    fn step(
        &self,
        assignment: &Assignment,
        start: Moment,
        action: Action,
        stage: BlockProgress,
        round: Option<RoamProgress>,
    ) -> Step {
        Step {
            start,
            action,
            instance: assignment.instance.clone(),
            stage,
            place: assignment.place.clone(),
            spot: assignment.spot,
            turned_away: assignment.turned_away,
            is_behind: false,
            round,
            look: Look::PLAIN,
            look_unless_held: None,
        }
    }

    fn add(&mut self, mut step: Step) {
        if !step.continues(self.last()) {
            step.set_look(self.last());
            self.steps.push(step);
        }
    }

    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Where she is at `moment`, unless she is absent.
    pub fn here(&self, moment: Moment) -> Option<Position> {
        self.moved_to.clone().or_else(|| self.context.position(self.last(), moment))
    }

    pub fn speed(&self, block: Option<&Block>) -> Speed {
        self.context.speed(self.npc, block)
    }
}

impl Context<'_> {
    pub fn speed(&self, npc: &Entity, block: Option<&Block>) -> Speed {
        block.and_then(|block| block.speed).unwrap_or_else(|| self.own_speed(Some(npc)))
    }

    /// Her pace in a block that sets none. With no walker it is the town's.
    pub fn own_speed(&self, walker: Option<&Entity>) -> Speed {
        walker.and_then(|walker| walker.def.npc.as_ref()).map_or(self.content.speed, |npc| npc.speed)
    }
}
