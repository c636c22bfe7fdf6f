//! The answers to "where is she, and doing what?"

use std::sync::Arc;

use crate::content::{Facing, Source};
use crate::plan::{Action, Pose, Step};

/// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its name, or else its id.
    pub name: &'a str,
    /// What it is doing. An entity that no schedule moves is idle, or absent if it has no position.
    pub state: State,
    /// As much of where it is as a player could know.
    pub presence: Presence<'a>,
    /// Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory.
    pub exact: Option<Coordinates<'a>>,
    /// The entity whose inventory holds it.
    pub in_inventory_of: Option<&'a str>,
    /// The source of the block in force; none in a gap.
    pub source: Option<Source>,
    /// The id of the schedule or event that the block is from; none for an override's.
    pub schedule: Option<&'a str>,
    /// The block's id.
    pub block: Option<&'a str>,
    /// Where the block sends her, as a location: `bakery/oven`.
    pub place: Option<&'a str>,
    /// The index of the spot that she has at that place, if the block reserves one.
    pub spot: Option<u32>,
    /// The block's `activity`.
    pub activity: Option<&'a str>,
    /// The block's `tag`.
    pub tag: Option<&'a str>,
    /// The block's `tags`.
    pub tags: &'a [Arc<str>],
    /// The block's `behavior`.
    pub behavior: Option<&'a str>,
    /// The block's `interaction`.
    pub interaction: Option<&'a str>,
    /// The block's pool of dialogue.
    pub dialogue: Option<&'a str>,
    /// Whether hooks have left her visible.
    pub visible: bool,
    /// The animation that hooks have set.
    pub animation: Option<&'a str>,
    /// The way she walks; at her place the block's or the place's facing; else the way she last walked.
    pub facing: Option<Facing>,
    /// The host's own data about it, as JSON.
    pub meta: Option<&'a str>,
}

/// What an entity is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// On her way, or between two stops of a stroll or a patrol.
    Walking,
    /// At her block's place.
    Performing,
    /// Standing with nothing to do: in a gap, or with no spot.
    Idle,
    /// Handed to the host.
    Interrupted,
    /// With no way to her block's place.
    Blocked,
    /// In no world.
    Absent,
}

/// Where an entity is, as far as the game should show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Presence<'a> {
    /// An observer covers it.
    Puppet(Coordinates<'a>),
    /// In an overworld with no puppet: a dot on the map.
    Distant(Coordinates<'a>),
    /// In this interior with no puppet: a place and an activity, but no dot.
    Inside(&'a str),
    /// In no world: absent, or in an inventory.
    Absent,
}

/// A point in a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coordinates<'a> {
    /// The world's id.
    pub world: &'a str,
    /// On a grid, cell (3, 4) is `[3, 4, 0]`. In a world with no geometry, all is at the origin.
    pub position: [f64; 3],
    /// How many of the three numbers mean something: 2 on a grid, 3 in a network, 0 with no geometry.
    pub dimensions: u8,
}

/// What a host needs to draw one entity in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puppet<'a> {
    /// The entity's id.
    pub id: &'a str,
    /// Where it is.
    pub at: Coordinates<'a>,
    /// What it is doing.
    pub state: State,
    /// The direction in which it walks, of length 1; all zero when it stands.
    pub heading: [f64; 3],
    /// As [`Status::facing`].
    pub facing: Option<Facing>,
    /// The animation that hooks have set.
    pub animation: Option<&'a str>,
    /// Whether hooks have left it visible.
    pub visible: bool,
}

impl State {
    /// The word for it in scripts, such as `walking`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walking => "walking",
            Self::Performing => "performing",
            Self::Idle => "idle",
            Self::Interrupted => "interrupted",
            Self::Blocked => "blocked",
            Self::Absent => "absent",
        }
    }

    pub(crate) fn of(step: &Step) -> Self {
        match step.action {
            Action::Walk(_) => Self::Walking,
            Action::Stay(_, Pose::Performing) => Self::Performing,
            Action::Stay(_, Pose::Idle) => Self::Idle,
            Action::Stay(_, Pose::Held) => Self::Interrupted,
            Action::Stay(_, Pose::Blocked) => Self::Blocked,
            Action::Absent => Self::Absent,
        }
    }
}

impl Presence<'_> {
    /// The word for it in scripts: `puppet`, `distant`, `inside` or `absent`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Puppet(_) => "puppet",
            Self::Distant(_) => "distant",
            Self::Inside(_) => "inside",
            Self::Absent => "absent",
        }
    }
}
