//! The third pass: errands become steps.
//!
//! One question is asked over and over: given the step that she is in, what should she be doing now?
//! While that step is still right nothing is added, so a compile with no change behind it changes nothing.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::claim::Errand;
use super::{Action, Context, Cue, Pose, Round, Stage, Step, Walk};
use crate::content::{Block, Location, Speed, Timing};
use crate::space::{Offsite, Position, Roam, Ways};
use crate::state::{Duty, Entity};
use crate::time::Moment;

/// Lays one NPC's steps.
pub(super) struct Layer<'a> {
    pub context: Context<'a>,
    pub npc: &'a Entity,
    pub ways: &'a Arc<Ways>,
    /// Begins as the steps already played.
    pub steps: Vec<Step>,
    /// How many of them can no longer be taken back.
    pub played: usize,
    /// Where the host says that she now is. The first step laid begins there.
    pub moved_to: Option<Position>,
    /// She is new to the town, and already stands where her first errand sends her.
    pub is_new: bool,
}

impl Layer<'_> {
    pub fn lay(mut self, errands: &[Errand]) -> Vec<Step> {
        self.steps.reserve(2 * errands.len());
        let mut began = SmallVec::<[Moment; 16]>::new();
        for (index, errand) in errands.iter().enumerate() {
            let mut moment = self.leave_early(errand, &errands[..index], &began).unwrap_or(errand.from);
            began.push(moment);
            loop {
                self.decide(errand, moment);
                if self.moved_to.take().is_some() && moment == self.context.state.now {
                    self.played = self.steps.len();
                }
                self.is_new = false;
                match self.last().runs_out().filter(|&end| end < errand.to) {
                    Some(end) => moment = end.max(moment),
                    None => break,
                }
            }
        }
        self.steps
    }

    pub fn decide(&mut self, errand: &Errand, moment: Moment) {
        let stage = if self.last().duty == errand.duty { self.last().stage } else { Stage::Waiting };
        if self.npc.holds.is_some() {
            return self.hold(errand, moment, stage);
        }
        let Some(duty) = &errand.duty else {
            let action = self.finish_walk(moment).unwrap_or_else(|| self.halt(moment, None, Pose::Idle));
            return self.push(errand, moment, action, stage, None);
        };
        let leaves_town = !errand.turned_away || matches!(duty.block().otherwise, Some(Location::Nowhere));
        match errand.destination() {
            Some(destination) => self.go(errand, duty, destination, moment, stage),
            None if errand.cut_off => {
                self.push(errand, moment, self.halt(moment, Some(duty), Pose::Blocked), stage, None)
            }
            None if errand.turned_away && leaves_town => {
                self.push(errand, moment, Action::Absent, stage, None)
            }
            None if leaves_town => self.push(errand, moment, Action::Absent, Stage::Arrived, None),
            None => self.push(errand, moment, self.halt(moment, Some(duty), Pose::Idle), stage, None),
        }
    }

    /// She stays where she is, part-way along an edge if need be, while her duties come and go.
    fn hold(&mut self, errand: &Errand, moment: Moment, stage: Stage) {
        let action = self.here(moment).map_or(Action::Absent, |here| Action::Stay(here, Pose::Held));
        let round = self.round_under_way(errand);
        self.push(errand, moment, action, stage, round);
    }

    fn go(&mut self, errand: &Errand, duty: &Duty, destination: &Position, moment: Moment, mut stage: Stage) {
        let block = duty.block();
        let is_absent = matches!(self.last().action, Action::Absent) && self.moved_to.is_none();
        let command_start = block.walk_from.as_ref().and_then(|location| self.npc.place(location));
        let began_before_her = self.is_new && duty.start < moment;
        let starts_afresh =
            || stage == Stage::Waiting && !began_before_her && !self.can_walk_back(duty, destination, moment);
        if let Some(start) = command_start.filter(|_| starts_afresh()) {
            (self.moved_to, stage) = (Some(start.at.clone()), Stage::Begun);
        } else if is_absent || self.is_new || stage == Stage::Waiting && block.timing == Timing::Appear {
            self.moved_to = Some(destination.clone());
        }
        if let Some(round) = self.round_under_way(errand) {
            return self.roam(errand, duty, destination, moment, round);
        }
        let roam = if block.walk_from.is_some() { Roam::OwnWorld } else { Roam::Anywhere };
        match self.head_for(destination, moment, self.speed(Some(block)), roam) {
            Some(Action::Stay(at, _)) => {
                let round = self.first_round(duty, moment);
                self.push(errand, moment, Action::Stay(at, Pose::Performing), Stage::Arrived, round);
            }
            Some(walk) => self.push(errand, moment, walk, stage.max(Stage::Begun), None),
            None => self.push(errand, moment, self.halt(moment, Some(duty), Pose::Blocked), stage, None),
        }
    }

    /// Whether she was called away from this command after its start, and has a way to its end.
    fn can_walk_back(&self, duty: &Duty, destination: &Position, moment: Moment) -> bool {
        let was_in_it = |step: &Step| step.stage >= Stage::Begun && step.duty.as_ref() == Some(duty);
        let began_earlier =
            duty.start < Moment::start_of_day(moment.day()) || self.steps.iter().any(was_in_it);
        began_earlier
            && self.head_for(destination, moment, self.speed(Some(duty.block())), Roam::OwnWorld).is_some()
    }

    /// The walk that she is on, or a new way to the same end if that one has closed.
    fn finish_walk(&self, moment: Moment) -> Option<Action> {
        let walk = self.last().walk()?;
        self.head_for(&walk.to, moment, walk.speed, walk.roam)
    }

    /// A walk to `to`, or an idle stay if she is there; none if there is no way. She keeps the route
    /// that she left with for as long as it leads there and is open.
    pub fn head_for(&self, to: &Position, moment: Moment, speed: Speed, roam: Roam) -> Option<Action> {
        let Context { content, router, .. } = self.context;
        if let Some(walk) = self.last().walk().filter(|_| self.moved_to.is_none())
            && (&walk.to, walk.speed) == (to, speed)
            && moment < walk.arrival()
            && walk.is_open(&content.atlas, router, moment, self.ways)
        {
            return Some(Action::Walk(walk.clone()));
        }
        let from = self.here(moment)?;
        // An interruption or an override can leave her off the map that a walk should keep to.
        let roam = if from.site.world == to.site.world { roam } else { Roam::Anywhere };
        let length = if from == *to { 0 } else { router.length(&from, to, self.ways, roam)? };
        if length == 0 {
            return Some(Action::Stay(to.clone(), Pose::Idle));
        }
        let (to, ways) = (to.clone(), self.ways.clone());
        Some(Action::Walk(Arc::new(Walk {
            from,
            to,
            depart: moment,
            speed,
            ways,
            roam,
            length,
            route: OnceLock::new(),
        })))
    }

    /// She stops as soon as she may: a step or a crossing that has begun completes.
    pub fn halt(&self, moment: Moment, duty: Option<&Duty>, pose: Pose) -> Action {
        let Some(here) = self.here(moment) else { return Action::Absent };
        if !matches!(here.off.as_deref(), Some(Offsite::Edge { .. } | Offsite::Crossing { .. })) {
            return Action::Stay(here, pose);
        }
        let speed = self.last().walk().map_or_else(|| self.speed(duty.map(Duty::block)), |walk| walk.speed);
        match self.head_for(&here.site.into(), moment, speed, Roam::Anywhere) {
            Some(walk @ Action::Walk(_)) => walk,
            _ => Action::Stay(here.site.into(), pose),
        }
    }

    /// Adds a step, unless she is in that very step already.
    pub fn push(
        &mut self,
        errand: &Errand,
        start: Moment,
        action: Action,
        stage: Stage,
        round: Option<Round>,
    ) {
        let last = self.last();
        let mut step = Step {
            start,
            action,
            duty: errand.duty.clone(),
            stage,
            place: errand.place.clone(),
            spot: errand.spot,
            turned_away: errand.turned_away,
            round,
            look: last.look.clone(),
        };
        if step.continues(last) {
            return;
        }
        let mut look = last.look.clone();
        Cue::between(last, &step).filter_map(|cue| cue.hook()).for_each(|hook| look.apply(hook));
        step.look = look;
        self.steps.push(step);
    }

    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Where she is at `moment`, unless she is absent.
    pub fn here(&self, moment: Moment) -> Option<Position> {
        self.moved_to.clone().or_else(|| self.context.position(self.last(), moment))
    }

    pub fn speed(&self, block: Option<&Block>) -> Speed {
        let own = self.npc.def.npc.as_ref().map(|npc| npc.speed);
        block.and_then(|block| block.speed).or(own).unwrap_or(self.context.content.speed)
    }
}
