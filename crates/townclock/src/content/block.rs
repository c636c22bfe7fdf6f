//! A block: one stretch of a day, with where to be and what to do there.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use super::Location;
use crate::space::Point;
use crate::text::{Name, Span};

/// Millionths of a distance unit a game minute. Above 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Speed(pub u64);

#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Block {
    pub id: Name,
    /// Minutes after the game day begins. From 1,440 on, the block starts after the next rollover.
    pub start: u32,
    /// 1 to 1,440.
    pub minutes: u32,
    /// Never empty. With several, each day picks one.
    pub at: Vec<Location>,
    /// A command's walk: she appears here first, and keeps to this map.
    pub walk_from: Option<Location>,
    pub timing: Timing,
    pub speed: Option<Speed>,
    pub priority: u32,
    pub interrupt: Interrupt,
    pub reserve: Reserve,
    /// Where she goes when she gets no spot.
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

impl Block {
    /// The group calls of all its hooks.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.hooks().into_iter().flat_map(|hook| &hook.calls)
    }

    pub fn hooks(&self) -> [&Hook; 3] {
        [&self.on_start, &self.on_arrive, &self.on_end]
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
}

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

/// The way that an NPC looks, as seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Facing {
    /// Towards lower y, or lower z in three dimensions.
    Up,
    /// Towards higher y, or higher z in three dimensions.
    Down,
    /// Towards lower x.
    Left,
    /// Towards higher x.
    Right,
}

impl Facing {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The word for it in town files: `up`, `down`, `left` or `right`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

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

/// How she moves about once she has arrived. Waits are in milliseconds.
#[derive(Clone, Debug, Hash)]
pub(crate) enum Roaming {
    /// Within `radius` (millionths of a coordinate unit) of where she arrived.
    Radius { radius: i64, wait: i64 },
    /// Within a box of the place's world.
    Box { min: Point, max: Point, wait: i64 },
    /// Round these stops, over and over. Never empty.
    Patrol(Vec<Stop>),
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Stop {
    /// Never `Nowhere`.
    pub at: Location,
    /// Milliseconds.
    pub wait: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Hook {
    /// An empty name clears the animation.
    pub animation: Option<Name>,
    pub visible: Option<bool>,
    pub say: Option<Name>,
    pub calls: Vec<Call>,
}

/// A hook that takes no room when it is empty, as most of a large town's are.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxedHook(Option<Box<Hook>>);

static NO_HOOK: Hook = Hook { animation: None, visible: None, say: None, calls: Vec::new() };

impl From<Hook> for BoxedHook {
    fn from(hook: Hook) -> Self {
        Self((hook != NO_HOOK).then(|| hook.into()))
    }
}

impl Deref for BoxedHook {
    type Target = Hook;

    fn deref(&self) -> &Hook {
        self.0.as_deref().unwrap_or(&NO_HOOK)
    }
}

impl Hash for BoxedHook {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Hook::hash(self, state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Call {
    pub group: Name,
    pub method: Name,
    /// Keeps it out of catch-up.
    pub once: bool,
}
