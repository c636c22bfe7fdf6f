//! A step of a compiled day.

use std::sync::Arc;

use crate::content::{Block, Escort, Meeting, PatrolStop, Place, Speed};
use crate::plan::{JourneyPart, Look, Walk};
use crate::space::{PortalId, Position, RouteScope};
use crate::state::BlockInstance;
use crate::text::Name;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub start: Moment,
    pub action: Action,
    /// None in a gap.
    pub instance: Option<BlockInstance>,
    pub stage: BlockProgress,
    /// Where the block instance sends her.
    pub place: Option<Arc<Place>>,
    /// Her spot there, if the block reserves one.
    pub spot: Option<u32>,
    /// She got no spot, so `place` is the block's `else`, or none.
    pub turned_away: bool,
    /// She has been beside her leader, and is now far from her.
    pub is_behind: bool,
    pub round: Option<RoamProgress>,
    /// Her look with this step's hooks applied, unless she is held.
    pub look: Look,
    /// While she is held, on a ride or at a stop: the look that she would have had, if that is another.
    pub look_unless_held: Option<Box<Look>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Steps share a walk that goes on while her block instance changes.
    Walk(Arc<Walk>),
    Stay(Position, Pose),
    /// She stands still in the course of a journey.
    Wait(Position, Arc<JourneyPart>),
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pose {
    Performing,
    Idle,
    Blocked,
    Held,
}

/// How far she has got with her block instance. Each stage's hook fires as she reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BlockProgress {
    Waiting,
    Begun,
    Arrived,
}

/// How far she has got with wandering or patrolling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RoamProgress {
    /// The stop that she is at or going to. Stop 0 is where she first arrived.
    pub stop: u32,
    pub lap_start: Moment,
    /// When she moves on from the stop, once she is at it.
    pub leaves: Option<Moment>,
}

impl RoamProgress {
    /// Sets when she moves on. A lap lasts at least a minute, which bounds the steps of a day.
    pub(in crate::plan) fn reached(self, arrival: Moment, wait: i64, ends_lap: bool) -> Self {
        let earliest = if ends_lap { self.lap_start.plus_minutes(1) } else { arrival };
        Self { leaves: Some(arrival.plus_millis(wait).max(earliest)), ..self }
    }
}

impl Action {
    pub fn journey(&self) -> Option<&JourneyPart> {
        match self {
            Self::Walk(walk) => walk.journey.as_deref(),
            Self::Wait(_, part) => Some(part),
            Self::Stay(..) | Self::Absent => None,
        }
    }
}

impl Step {
    /// A step with no block instance, before any hook.
    pub fn first(start: Moment, action: Action) -> Self {
        Self {
            start,
            action,
            instance: None,
            stage: BlockProgress::Waiting,
            place: None,
            spot: None,
            turned_away: false,
            is_behind: false,
            round: None,
            look: Look::PLAIN,
            look_unless_held: None,
        }
    }

    /// A first step that has her idle there, or absent.
    pub fn standing(start: Moment, at: Option<Position>) -> Self {
        Self::first(start, at.map_or(Action::Absent, |at| Action::Stay(at, Pose::Idle)))
    }

    pub fn walk(&self) -> Option<&Arc<Walk>> {
        if let Action::Walk(walk) = &self.action { Some(walk) } else { None }
    }

    pub fn journey(&self) -> Option<&JourneyPart> {
        self.action.journey()
    }

    /// Whether she is on her way somewhere, though she may be waiting for a portal.
    pub fn is_travelling(&self) -> bool {
        matches!(self.action, Action::Walk(_) | Action::Wait(..))
    }

    pub fn is_riding(&self) -> bool {
        self.walk().is_some_and(|walk| walk.is_ride())
    }

    /// The portal that she waits for or rides.
    pub fn portal(&self) -> Option<PortalId> {
        self.journey().filter(|part| part.is_ride || self.walk().is_none())?.portal
    }

    /// If she is travelling: where to in the end, at what pace, and by which portals.
    pub fn heading_for(&self) -> Option<(&Position, Speed, RouteScope)> {
        match self.journey() {
            Some(part) => Some((&part.to, part.speed, RouteScope::Anywhere)),
            None => self.walk().map(|walk| (&walk.to, walk.speed, walk.roam)),
        }
    }

    /// If she is travelling: when she gets there in the end.
    pub fn arrival(&self) -> Option<Moment> {
        self.journey().map(|part| part.arrives).or_else(|| Some(self.walk()?.arrival()))
    }

    pub fn pose(&self) -> Option<Pose> {
        if let Action::Stay(_, pose) = self.action { Some(pose) } else { None }
    }

    pub fn block(&self) -> Option<&Block> {
        self.instance.as_ref().map(BlockInstance::block)
    }

    pub fn escort(&self) -> Option<&Escort> {
        self.block()?.escort()
    }

    /// The stop of her patrol that she stands at.
    pub fn patrol_stop(&self) -> Option<&PatrolStop> {
        let round =
            self.round.filter(|round| round.leaves.is_some() && self.pose() == Some(Pose::Performing))?;
        self.block()?.stop(round.stop)
    }

    pub fn activity(&self) -> Option<&Name> {
        self.patrol_stop().and_then(|stop| stop.activity.as_ref()).or(self.block()?.activity.as_ref())
    }

    /// The meeting that she has come to.
    pub fn meeting(&self) -> Option<&Arc<Meeting>> {
        self.block()?.meeting.as_ref().filter(|_| self.stage == BlockProgress::Arrived && !self.turned_away)
    }

    pub fn is_held(&self) -> bool {
        self.pose() == Some(Pose::Held)
    }

    /// Whether she is still in the block of the step before.
    pub fn carries_on(&self, before: &Self) -> bool {
        before.goes_on_as(self.instance.as_ref(), self.place.as_ref())
    }

    /// Whether `instance` continues this step's block: it is the same instance, or the next day's instance of a block
    /// that fills the whole day and leaves her where she is.
    pub fn goes_on_as(&self, instance: Option<&BlockInstance>, place: Option<&Arc<Place>>) -> bool {
        match (&self.instance, instance) {
            (Some(own), Some(next)) => {
                own == next
                    || next.succeeds(own) && (own.block().at.len() == 1 || self.place.as_ref() == place)
            }
            (own, next) => own.is_none() && next.is_none(),
        }
    }

    /// Returns when it ends if no other block begins: with her walk or her wait, or when she leaves a stop.
    pub fn runs_out(&self) -> Option<Moment> {
        match &self.action {
            Action::Walk(walk) => Some(walk.arrival()),
            Action::Wait(_, part) => Some(part.ends),
            Action::Stay(_, Pose::Performing | Pose::Idle) => self.round?.leaves,
            _ => None,
        }
    }

    /// Whether it is just the stay that a plain walk ends in, so that it follows from that step and its own look.
    pub fn is_arrival_of(&self, before: &Self) -> bool {
        let Self {
            start,
            action,
            stage,
            round,
            look_unless_held,
            instance: _,
            place: _,
            spot: _,
            turned_away: _,
            is_behind: _,
            look: _,
        } = self;
        let Some(walk) = before.walk().filter(|walk| walk.journey.is_none()) else { return false };
        matches!(action, Action::Stay(at, Pose::Performing) if *at == walk.to)
            && (*start, *stage) == (walk.arrival(), BlockProgress::Arrived)
            && (round, look_unless_held, before.round, &before.look_unless_held)
                == (&None, &None, None, &None)
            && self.has_aim_of(before)
            && !self.is_behind
            && !before.is_behind
    }

    /// Whether the two are of the very same block instance, and send her to the same spot.
    pub fn has_aim_of(&self, other: &Self) -> bool {
        self.instance
            .as_ref()
            .zip(other.instance.as_ref())
            .is_some_and(|(own, other)| own.is_identical(other))
            && (&self.place, self.spot, self.turned_away) == (&other.place, other.spot, other.turned_away)
    }

    /// Whether the two differ in nothing but their start.
    pub fn continues(&self, other: &Self) -> bool {
        let same_action = match (&self.action, &other.action) {
            (Action::Walk(a), Action::Walk(b)) => {
                (&a.from, &a.to, a.depart, a.arrival()) == (&b.from, &b.to, b.depart, b.arrival())
                    && a.journey == b.journey
            }
            (Action::Stay(a, a_pose), Action::Stay(b, b_pose)) => (a, a_pose) == (b, b_pose),
            (Action::Wait(a, a_part), Action::Wait(b, b_part)) => (a, a_part) == (b, b_part),
            (Action::Absent, Action::Absent) => true,
            _ => false,
        };
        same_action
            && (&self.instance, self.stage, &self.place) == (&other.instance, other.stage, &other.place)
            && (self.spot, self.turned_away, self.round) == (other.spot, other.turned_away, other.round)
            && self.is_behind == other.is_behind
    }
}

/// The index of the step in force at `moment`: the last that has started, or else the first.
pub(in crate::plan) fn index_at(steps: &[Step], moment: Moment) -> usize {
    // Each probe of a binary search waits for the one before, which a usual day is too short to repay.
    let started = match steps.len() {
        ..=24 => steps.iter().take_while(|step| step.start <= moment).count(),
        _ => steps.partition_point(|step| step.start <= moment),
    };
    started.saturating_sub(1)
}
