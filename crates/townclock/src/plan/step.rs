//! A step of a compiled day.

use std::sync::Arc;

use super::Walk;
use crate::content::{Hook, Place};
use crate::space::Position;
use crate::state::Duty;
use crate::text::Name;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub start: Moment,
    pub action: Action,
    /// None in a gap.
    pub duty: Option<Duty>,
    pub stage: Stage,
    /// Where the duty sends her.
    pub place: Option<Arc<Place>>,
    /// Her spot there, if the block reserves one.
    pub spot: Option<u32>,
    /// She got no spot, so `place` is the block's `else`, or none.
    pub turned_away: bool,
    pub round: Option<Round>,
    /// With this step's hooks applied.
    pub look: Look,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Steps share a walk that goes on while her duty changes.
    Walk(Arc<Walk>),
    Stay(Position, Pose),
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pose {
    Performing,
    Idle,
    Blocked,
    Held,
}

/// How far she has got with her duty. Each stage's hook fires as she reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Waiting,
    Begun,
    Arrived,
}

/// How far she has got with wandering or patrolling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Round {
    /// The stop that she is at or going to. Stop 0 is where she first arrived.
    pub stop: u32,
    pub lap_start: Moment,
    /// When she moves on from the stop, once she is at it.
    pub leaves: Option<Moment>,
}

/// What hooks set, and what lasts until one sets it again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Look {
    pub animation: Option<Name>,
    pub visible: bool,
}

impl Look {
    pub const PLAIN: Self = Self { animation: None, visible: true };

    pub fn apply(&mut self, hook: &Hook) {
        if let Some(animation) = &hook.animation {
            self.animation = (!animation.is_empty()).then(|| animation.clone());
        }
        self.visible = hook.visible.unwrap_or(self.visible);
    }
}

impl Step {
    /// A step with no duty, before any hook.
    pub fn first(start: Moment, action: Action) -> Self {
        Self {
            start,
            action,
            duty: None,
            stage: Stage::Waiting,
            place: None,
            spot: None,
            turned_away: false,
            round: None,
            look: Look::PLAIN,
        }
    }

    pub fn walk(&self) -> Option<&Arc<Walk>> {
        if let Action::Walk(walk) = &self.action { Some(walk) } else { None }
    }

    pub fn pose(&self) -> Option<Pose> {
        if let Action::Stay(_, pose) = self.action { Some(pose) } else { None }
    }

    /// When it ends by itself, with no new duty.
    pub fn runs_out(&self) -> Option<Moment> {
        match &self.action {
            Action::Walk(walk) => Some(walk.arrival()),
            Action::Stay(_, Pose::Performing) => self.round?.leaves,
            _ => None,
        }
    }

    /// Whether the two differ in nothing but their start.
    pub fn continues(&self, other: &Self) -> bool {
        let same_action = match (&self.action, &other.action) {
            (Action::Walk(a), Action::Walk(b)) => {
                (&a.from, &a.to, a.depart, a.arrival()) == (&b.from, &b.to, b.depart, b.arrival())
            }
            (Action::Stay(a, a_pose), Action::Stay(b, b_pose)) => (a, a_pose) == (b, b_pose),
            (Action::Absent, Action::Absent) => true,
            _ => false,
        };
        same_action
            && (&self.duty, self.stage, &self.place) == (&other.duty, other.stage, &other.place)
            && (self.spot, self.turned_away, self.round) == (other.spot, other.turned_away, other.round)
    }
}

/// The index of the step in force at `moment`: the last that has started, or else the first.
pub(super) fn index_at(steps: &[Step], moment: Moment) -> usize {
    steps.partition_point(|step| step.start <= moment).saturating_sub(1)
}
