//! A block: one interval of an NPC's day, with where to be and what to do there.

use super::hook::BoxedHook;
use super::{Call, Facing, Hook, Location, Phase};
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
    /// Where the NPC goes when no spot is free.
    pub otherwise: Option<Location>,
    /// The most minutes by which the start moves, either way.
    pub jitter: u32,
    pub roaming: Option<Roaming>,
    pub facing: Option<Facing>,
    pub activity: Option<Name>,
    pub tag: Option<Name>,
    pub behavior: Option<Name>,
    pub interaction: Option<Name>,
    pub dialogue: Option<Name>,
    pub tags: Vec<Name>,
    pub on_start: BoxedHook,
    pub on_arrive: BoxedHook,
    pub on_end: BoxedHook,
    pub span: Span,
}
stable_hash!(Block {
    id, start, minutes, at, walk_from, timing, speed, priority, interrupt, reserve, otherwise, jitter,
    roaming, facing, activity, tag, behavior, interaction, dialogue, tags, on_start, on_arrive, on_end,
} except { is_open, span });

impl Block {
    /// Its id as it was written. The parts that another block cuts it into have one each, such as `work/2`.
    pub fn written_id(&self) -> &str {
        self.id.split('/').next().unwrap_or_default()
    }

    /// The group calls of all its hooks.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.hooks().into_iter().flat_map(|hook| &hook.calls)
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

    /// Every location that it names.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        let stops = if let Some(Roaming::Patrol(stops)) = &self.roaming { &stops[..] } else { &[] };
        self.at.iter().chain(&self.walk_from).chain(&self.otherwise).chain(stops.iter().map(|stop| &stop.at))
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
}
stable_hash!(PatrolStop { at, wait });
