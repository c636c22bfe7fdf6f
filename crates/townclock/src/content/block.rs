//! A block: one interval of an NPC's day, with where to be and what to do there.

use std::sync::Arc;

use super::hook::BoxedHook;
use super::{BlockError, Call, Escort, Facing, FacingTarget, Hook, Location, Meeting, Phase};
use crate::digest::stable_hash;
use crate::space::Point;
use crate::text::{Name, Span};
use crate::time::DAY_MINUTES;

/// A walking speed, in millionths of a distance unit per game minute. It is above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Speed(pub u64);
stable_hash!(Speed(value));

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub id: Name,
    /// Minutes after the game day begins. From 1,440 on, the block starts after the next rollover.
    pub start: u32,
    /// The duration, from 1 to 1,440.
    pub minutes: u32,
    /// It was written with no `to`, and so runs to the next block.
    pub is_open: bool,
    /// The destinations. There is at least one, and each day picks one.
    pub at: Vec<Location>,
    /// Set for a walk from a command list: the NPC first appears here, and does not leave this world.
    pub walk_from: Option<Location>,
    pub timing: Timing,
    pub speed: Option<Speed>,
    pub priority: u32,
    pub interrupt: Interrupt,
    pub reserve: Reserve,
    /// She takes the free spot with the shortest way, and not the first.
    pub picks_nearest: bool,
    /// Where the NPC goes when no spot is free.
    pub otherwise: Option<Location>,
    /// The most minutes by which the start moves, either way.
    pub jitter: u32,
    pub roaming: Option<Roaming>,
    pub facing: Option<Box<FacingTarget>>,
    pub meeting: Option<Arc<Meeting>>,
    pub activity: Option<Name>,
    pub tag: Option<Name>,
    pub behavior: Option<Name>,
    pub interaction: Option<Name>,
    pub dialogue: Option<Name>,
    pub tags: Vec<Name>,
    pub on_start: BoxedHook,
    pub on_arrive: BoxedHook,
    pub on_end: BoxedHook,
    /// Empty in any town that a game has.
    pub errors: Box<[BlockError]>,
    pub span: Span,
}
stable_hash!(Block {
    id, start, minutes, at, walk_from, timing, speed, priority, interrupt, reserve, otherwise, jitter,
    picks_nearest, roaming, facing, meeting, activity, tag, behavior, interaction, dialogue, tags, on_start, on_arrive, on_end,
} except { is_open, errors, span });

impl Block {
    /// Its id as it was written. The parts that another block cuts it into have one each, such as `work/2`.
    pub fn written_id(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    pub fn escort(&self) -> Option<&Escort> {
        if let [Location::With(escort)] = &self.at[..] { Some(escort) } else { None }
    }

    /// Its patrol's stops, if it has any.
    pub fn stops(&self) -> &[PatrolStop] {
        if let Some(Roaming::Patrol(stops)) = &self.roaming { stops } else { &[] }
    }

    /// The stop of this number, counted from 1 and on through the laps.
    pub fn stop(&self, number: u32) -> Option<&PatrolStop> {
        self.stops().get((number.checked_sub(1)? as usize).checked_rem(self.stops().len())?)
    }

    /// The group calls of all its hooks, its stops' and its meeting's.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        Phase::ALL.into_iter().flat_map(|phase| self.calls_on(phase))
    }

    /// Whether it has any [`calls`](Self::calls). It is many times quicker to ask.
    pub fn has_calls(&self) -> bool {
        let of_stops = self.stops().iter().map(|stop| &*stop.on_arrive);
        let of_meeting = self.meeting.iter().flat_map(|meeting| [&meeting.on_meet, &meeting.on_part]);
        self.hooks().into_iter().chain(of_stops).chain(of_meeting).any(|hook| !hook.calls.is_empty())
    }

    /// Those of its calls that are delivered as calls of one phase.
    pub fn calls_on(&self, phase: Phase) -> impl Iterator<Item = &Call> {
        let stops = self.stops().iter().filter(move |_| phase == Phase::Arrive).map(|stop| &*stop.on_arrive);
        let meeting = self.meeting.as_ref().and_then(|meeting| match phase {
            Phase::Start => None,
            Phase::Arrive => Some(&meeting.on_meet),
            Phase::End => Some(&meeting.on_part),
        });
        [self.hook(phase)].into_iter().chain(stops).chain(meeting).flat_map(|hook| &hook.calls)
    }

    pub fn hooks(&self) -> [&Hook; 3] {
        [&self.on_start, &self.on_arrive, &self.on_end]
    }

    pub fn hook(&self, phase: Phase) -> &Hook {
        self.hooks()[phase as usize]
    }

    /// Whether it lasts a whole day, so that one day's instance ends as the next begins.
    pub fn is_round_the_clock(&self) -> bool {
        self.minutes == DAY_MINUTES
    }

    /// Whether it is still in force at the rollover, or begins after it.
    pub fn lasts_to_dawn(&self) -> bool {
        self.start + self.minutes >= DAY_MINUTES
    }

    /// The names of the bindings that it needs.
    pub fn bindings(&self) -> impl Iterator<Item = &Name> {
        let faced =
            if let Some(FacingTarget::Binding(name)) = self.facing.as_deref() { Some(name) } else { None };
        self.locations()
            .filter_map(|at| if let Location::Binding(name) = at { Some(name) } else { None })
            .chain(faced)
    }

    /// Every location that it names.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        let stops = self.stops().iter().map(|stop| &stop.at);
        self.at.iter().chain(&self.walk_from).chain(&self.otherwise).chain(stops)
    }

    pub fn wanders(&self) -> bool {
        matches!(self.roaming, Some(Roaming::Radius { .. } | Roaming::Box { .. }))
    }
}

/// When an NPC sets off for a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Timing {
    /// She leaves at its start.
    #[default]
    Depart,
    /// She leaves early enough to be there at its start.
    Arrive,
    /// She is there at its start, with no walk.
    Appear,
    /// She leaves at its start, or once she has finished the walk of the block before.
    After,
}
stable_hash!(enum Timing { 0 Depart, 1 Arrive, 2 Appear, 3 After });

/// What an interruption does to a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interrupt {
    /// Afterwards she goes back to whatever is due.
    #[default]
    Resume,
    /// Afterwards she gives up the block.
    Skip,
    /// The interruption is refused, unless forced.
    Never,
}
stable_hash!(enum Interrupt { 0 Resume, 1 Skip, 2 Never });

/// How a block uses its place's spots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reserve {
    /// She just goes to the place.
    #[default]
    None,
    /// She takes the least crowded spot that nobody has to herself.
    Shared,
    /// She takes a spot alone.
    Exclusive,
}
stable_hash!(enum Reserve { 0 None, 1 Shared, 2 Exclusive });

impl Facing {
    /// The nearest of the four to a direction. A diagonal counts as sideways, as sprites are drawn.
    pub(crate) fn along(direction: Point) -> Option<Self> {
        let depth = if direction.z.abs() > direction.y.abs() { direction.z } else { direction.y };
        match (direction.x, depth) {
            (0, 0) => None,
            (x, _) if x.abs() >= depth.abs() => Some(if x < 0 { Self::Left } else { Self::Right }),
            _ => Some(if depth < 0 { Self::Up } else { Self::Down }),
        }
    }
}

/// How an NPC moves about after arriving. Waits are in milliseconds.
#[derive(Clone, Debug)]
pub(crate) enum Roaming {
    /// Wanders within `radius` (millionths of a coordinate unit) of the point of arrival.
    Radius { radius: i64, wait: i64 },
    /// Wanders within a box of the place's world.
    Box { min: Point, max: Point, wait: i64 },
    /// Visits these stops in a loop. There is at least one.
    Patrol(Vec<PatrolStop>),
}
stable_hash!(enum Roaming { 0 Radius { radius, wait }, 1 Box { min, max, wait }, 2 Patrol(stops) });

/// One stop of a patrol.
#[derive(Clone, Debug)]
pub(crate) struct PatrolStop {
    /// Never `Nowhere`.
    pub at: Location,
    /// How long the NPC waits there, in milliseconds.
    pub wait: i64,
    /// It stands in for the block's while she is there.
    pub activity: Option<Name>,
    /// The look that it sets lasts until she moves on.
    pub on_arrive: BoxedHook,
}
stable_hash!(PatrolStop { at, wait, activity, on_arrive });

impl PatrolStop {
    /// Whether the host can tell that she is at it.
    pub fn is_marked(&self) -> bool {
        self.activity.is_some() || *self.on_arrive != Hook::default()
    }
}
