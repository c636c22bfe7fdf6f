//! What a town reports.

use std::sync::Arc;

use super::State;
use crate::content::{Facing, Source};
use crate::time::Moment;

/// Something that happened. Poll events with [`Town::take_events`](super::Town::take_events).
///
/// An NPC with no puppet yields only group calls and trouble, unless the host
/// [follows](super::Town::follow) her.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When it happened, which may be earlier than the clock.
    pub time: Moment,
    /// The entity, or the story beat, that it is about.
    pub id: Arc<str>,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`]. Any of them may gain fields, so match even `Despawn { .. }` with braces.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// An observer now covers the entity: give it a puppet.
    Spawn(Box<Spawn>),
    /// The entity's puppet is no longer needed.
    #[non_exhaustive]
    Despawn,
    /// A block's or a beat's hook fired.
    Hook(HookEvent),
    /// She set off for a block, arrived at it, or it ended.
    #[non_exhaustive]
    Block {
        /// Which of the three.
        on: Phase,
        /// The block's id.
        block: Arc<str>,
        /// The block's source.
        source: Source,
    },
    /// She has no way to her block's place, and stays put until one opens.
    #[non_exhaustive]
    Blocked {
        /// The block's id.
        block: Arc<str>,
    },
    /// She got no spot, and goes to the block's `else` or idles where she is.
    #[non_exhaustive]
    LostSeat {
        /// The block's id.
        block: Arc<str>,
    },
    /// A story beat fired.
    #[non_exhaustive]
    Story {
        /// The line of the beat's hook.
        say: Option<Arc<str>>,
    },
    /// A story beat stopped being active.
    #[non_exhaustive]
    StoryEnded,
    /// The clock brought story beats into a cycle, which is a fault in the content. Each of them
    /// fired once, and the town went on.
    #[non_exhaustive]
    StoryCycle {
        /// Names the beats.
        message: String,
    },
    /// An override that had time left was pushed out of its slot by another.
    #[non_exhaustive]
    OverrideReplaced {
        /// The slot.
        source: Source,
        /// When the old one would have ended, if ever.
        until: Option<Moment>,
    },
    /// An override's time ran out, or she gave it up after an interruption.
    #[non_exhaustive]
    OverrideExpired {
        /// The slot.
        source: Source,
    },
}

impl EventKind {
    /// The word for it in scripts, where it is an event's `type`: `spawn`, `lost-seat` and so on.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Spawn(_) => "spawn",
            Self::Despawn => "despawn",
            Self::Hook(_) => "hook",
            Self::Block { .. } => "block",
            Self::Blocked { .. } => "blocked",
            Self::LostSeat { .. } => "lost-seat",
            Self::Story { .. } => "story",
            Self::StoryEnded => "story-ended",
            Self::StoryCycle { .. } => "story-cycle",
            Self::OverrideReplaced { .. } => "override-replaced",
            Self::OverrideExpired { .. } => "override-expired",
        }
    }
}

/// The three points of a block at which hooks fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// She sets off.
    Start,
    /// She arrives.
    Arrive,
    /// The block stops being in force.
    End,
}

impl Phase {
    /// The word for it in scripts: `start`, `arrive` or `end`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Arrive => "arrive",
            Self::End => "end",
        }
    }
}

/// What a hook asks of the host. A hook with several calls gives an event for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct HookEvent {
    /// Which of a block's hooks it is; none for a beat's, and in catch-up.
    pub on: Option<Phase>,
    /// The block's id; none for a beat's hook, and in catch-up.
    pub block: Option<Arc<str>>,
    /// The animation to play from now on. An empty name means none.
    pub animation: Option<Arc<str>>,
    /// Whether she is to be visible from now on.
    pub visible: Option<bool>,
    /// A line for her to say.
    pub say: Option<Arc<str>>,
    /// The group to call `method` on.
    pub group: Option<Arc<str>>,
    /// The method to call on `group`.
    pub method: Option<Arc<str>>,
    /// The call was made earlier, and is repeated so that a fresh scene can catch up.
    pub catch_up: bool,
}

/// All that a host needs to draw an entity at once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// The world that it is in.
    pub world: Arc<str>,
    /// Where in that world, at the event's time.
    pub position: [f64; 3],
    /// As [`Coordinates::dimensions`](super::Coordinates::dimensions).
    pub dimensions: u8,
    /// What it is doing.
    pub state: State,
    /// The way that it looks.
    pub facing: Option<Facing>,
    /// The animation that hooks have set.
    pub animation: Option<Arc<str>>,
    /// Whether hooks have left it visible.
    pub visible: bool,
    /// Its block's activity.
    pub activity: Option<Arc<str>>,
    /// Its name, or else its id.
    pub name: Arc<str>,
    /// The host's own data, as JSON: which scene to make, for one.
    pub meta: Option<Arc<str>>,
}
