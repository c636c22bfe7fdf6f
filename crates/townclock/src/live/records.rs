// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The answers of calls, and the kinds of event.

use std::sync::Arc;

use super::Coordinates;
use crate::content::Value;
use crate::time::Moment;
use crate::words::*;

/// Where an entity is, as far as the game should show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Presence<'a> {
    /// An observer covers it.
    Puppet(Coordinates<'a>),
    /// In an overworld with no puppet: a dot on the map.
    Distant(Coordinates<'a>),
    /// In an interior with no puppet: a place and an activity, but no dot.
    Inside(&'a str),
    /// In no world: absent, or in an inventory.
    Absent,
}

impl Presence<'_> {
    /// The word for it in files and scripts, such as `puppet`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Puppet(_) => "puppet",
            Self::Distant(_) => "distant",
            Self::Inside(_) => "inside",
            Self::Absent => "absent",
        }
    }
}

/// The kinds of event.
///
/// Any of them may gain fields, so match even `Despawn { .. }` with braces.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum EventKind {
    /// An observer now covers the entity: give it a puppet.
    Spawn(Box<Spawn>),
    /// The entity's puppet is no longer needed.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Despawn,
    /// A block's or a beat's hook fired.
    Hook(HookEvent),
    /// The NPC set off for a block, arrived at it, or it ended.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Block {
        /// Which of the three.
        on: Phase,
        /// The block's id.
        block: Arc<str>,
        /// The block's source.
        source: Source,
    },
    /// The NPC has no way to her block's place, and stays put until one opens.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Blocked {
        /// The block's id.
        block: Arc<str>,
    },
    /// The NPC got no spot, and goes to the block's `else` or idles where she is.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    LostSeat {
        /// The block's id.
        block: Arc<str>,
    },
    /// A story beat fired.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Story {
        /// The line of the beat's hook.
        say: Option<Arc<str>>,
    },
    /// A story beat stopped being active.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    StoryEnded,
    /// The clock brought story beats into a cycle, which is a fault in the content. Each of them
    /// fired once, and the town went on.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    StoryCycle {
        /// Names the beats.
        message: String,
    },
    /// An override that had time left was pushed out of its slot by another.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    OverrideReplaced {
        /// The slot.
        source: Source,
        /// When the old one would have ended, if ever.
        until: Option<Moment>,
    },
    /// An override's time ran out, or the NPC gave it up after an interruption.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    OverrideExpired {
        /// The slot.
        source: Source,
    },
    /// A load or a restore has brought back a hold on the NPC. Whatever was to release it may be gone.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Held {
        /// The hold's name.
        hold: Arc<str>,
    },
    /// A hold's minutes have run out, or [`end_transient_holds`](crate::Town::end_transient_holds) has ended it.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    HoldExpired {
        /// The hold's name.
        hold: Arc<str>,
    },
    /// After a load or a restore, no state call stands for a group that had one: put its nodes back as their
    /// scene has them. The event's id is that of whoever had made the call.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    GroupReset {
        /// The group.
        group: Arc<str>,
    },
    /// A game day has begun, in a town whose game has called [`report_days`](crate::Town::report_days), which a script cannot. It comes before the other
    /// events of its instant, and its id is the town's name.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    DayChanged,
    /// A patch has taken away the entity's world, and it is now outside that world's door. An NPC who has a puppet or is
    /// followed has it too when her own cell is built on, and she is put beside it.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Displaced {
        /// The world that it was in.
        world: Arc<str>,
    },
    /// An escort who was beside her leader is now far from her: she is too slow, or has had to take another way.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    FellBehind {
        /// The other entity.
        other: Arc<str>,
    },
    /// Two puppets have come within the town's `meet_distance` of each other. A pair has one event, whose id is the NPC's if
    /// only one is an NPC, and otherwise the id that sorts first.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Met {
        /// The other one's id.
        other: Arc<str>,
    },
    /// Two puppets that had met are now a quarter farther apart than `meet_distance`, or one is about to be despawned.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    Parted {
        /// The other one's id.
        other: Arc<str>,
    },
}

impl EventKind {
    /// The word for it in files and scripts, such as `spawn`.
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
            Self::Held { .. } => "held",
            Self::HoldExpired { .. } => "hold-expired",
            Self::GroupReset { .. } => "group-reset",
            Self::DayChanged => "day-changed",
            Self::Displaced { .. } => "displaced",
            Self::FellBehind { .. } => "fell-behind",
            Self::Met { .. } => "met",
            Self::Parted { .. } => "parted",
        }
    }
}

/// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Status<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its name, or else its id.
    pub name: &'a str,
    /// Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory.
    pub exact: Option<Coordinates<'a>>,
    /// What it is doing. An entity that no schedule moves is idle, or absent if it has no position.
    pub state: State,
    /// As much of where it is as a player could know.
    pub presence: Presence<'a>,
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
    /// Whether she is seen. Hooks may hide her, and so does a ride.
    pub visible: bool,
    /// The animation that hooks have set.
    pub animation: Option<&'a str>,
    /// The way she walks; at her place the block's or the place's facing; else the way she last walked.
    pub facing: Option<Facing>,
    /// The entity whose inventory holds it.
    pub in_inventory_of: Option<&'a str>,
    /// The game's own data about it. It is JSON.
    pub meta: Option<&'a str>,
    /// The id of the portal that she waits for, or rides for its `minutes`.
    pub portal: Option<&'a str>,
    /// The id of the NPC or the entity that her block has her follow.
    pub leader: Option<&'a str>,
}

/// What a game needs to draw one entity in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Puppet<'a> {
    /// The entity's id.
    pub id: &'a str,
    /// Where it is.
    pub at: Coordinates<'a>,
    /// What it is doing.
    pub state: State,
    /// The direction in which it walks, of length 1; all zero when it stands.
    pub heading: [f64; 3],
    /// The way that it looks.
    pub facing: Option<Facing>,
    /// The animation that hooks have set.
    pub animation: Option<&'a str>,
    /// Whether it is seen. Hooks may hide it, and so does a ride.
    pub visible: bool,
    /// What to add to its position when drawing it, so that it is not inside another. It is zero unless the game has
    /// called [`space_puppets`](crate::Town::space_puppets). A script leaves out one that is zero.
    pub offset: [f64; 3],
}

/// A visible NPC who is in an overworld with no puppet.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Dot<'a> {
    /// Her id.
    pub id: &'a str,
    /// Where she is.
    pub at: Coordinates<'a>,
}

/// An NPC who is about to turn up with no walk.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Appearance<'a> {
    /// Her id.
    pub id: &'a str,
    /// When she will.
    pub time: Moment,
    /// Where she will.
    pub at: Coordinates<'a>,
}

/// A way between two positions.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Route {
    /// Its length, weighted by terrain costs: what is least among all ways.
    pub cost: f64,
    /// Its length in distance units, which sets how long it takes on foot.
    pub length: f64,
    /// Its stays in each world. A portal lies between each and the next.
    pub legs: Vec<Leg>,
}

/// The part of a route between two portals.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Leg {
    /// The world's id.
    pub world: Arc<str>,
    /// Its ends and its corners.
    pub points: Vec<[f64; 3]>,
    /// How many numbers of a point mean something: 2 on a grid, 3 in a network, either on a mesh, 0 with no geometry.
    pub dimensions: u8,
}

/// An unbroken time that a search found, cut to the time that was searched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Spell {
    /// Its first instant.
    pub from: Moment,
    /// The instant after its last.
    pub to: Moment,
    /// The world or the location.
    pub at: String,
    /// The visitor, the two who meet, or all who take a turn as staff.
    pub npcs: Vec<Arc<str>>,
}

/// What came of loading a save.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct LoadReport {
    /// The save was made with other content, or in an earlier format, or under other routing or random rules.
    pub content_changed: bool,
    /// Each thing that is not as it was saved. It is empty if the content is unchanged.
    pub notes: Vec<LoadNote>,
}

/// One thing that is not as it was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct LoadNote {
    /// What was done.
    pub kind: LoadNoteKind,
    /// The entity, fact or beat that it is about.
    pub id: Arc<str>,
    /// A sentence for a log.
    pub message: String,
}

/// A named place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct PlaceInfo<'a> {
    /// Its name within its world: `oven`.
    pub id: &'a str,
    /// Its location, as calls take it: `bakery/oven`.
    pub at: &'a str,
    /// Where it is.
    pub coordinates: Coordinates<'a>,
    /// The way that an NPC looks there, unless her block says otherwise.
    pub facing: Option<Facing>,
    /// How many spots blocks can reserve there. It is at least 1.
    pub spots: u32,
}

/// A spot, a cell or a node.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct LocationInfo<'a> {
    /// Its location, as calls take it: `town/3,4`. In a world with no geometry, a spot has that of its place.
    pub at: String,
    /// Where it is.
    pub coordinates: Coordinates<'a>,
}

/// A door or another link between two positions.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct PortalInfo<'a> {
    /// Its id. One that was given none has an id made from its ends.
    pub id: &'a str,
    /// The location of one end.
    pub from: String,
    /// The location of the other end.
    pub to: String,
    /// Where `from` is.
    pub entry: Coordinates<'a>,
    /// Where `to` is.
    pub exit: Coordinates<'a>,
    /// Whether it can be crossed only from `from` to `to`.
    pub one_way: bool,
    /// Whether the walker may start through it now, from `from` to `to`.
    pub open: bool,
}

/// Whether a portal lets a walker start from its `from` to its `to`, and when that next changes. The future is judged
/// by the facts as they are now, and for a year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct PortalTimes {
    /// Whether she may start through it now.
    pub open: bool,
    /// When it next opens or departs. If it is open, that is after it has shut.
    pub opens: Option<Moment>,
    /// When it next shuts. If it is shut, that is after it has opened. A departure shuts in the instant that it opens.
    pub shuts: Option<Moment>,
}

/// An entity's status, with what it holds and what holds it.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Whereabouts<'a> {
    /// Where it is, and doing what.
    pub status: Status<'a>,
    /// The ids of the entities that it holds.
    pub inventory: Vec<&'a str>,
    /// The names of the holds on it, oldest first.
    pub holds: Vec<&'a str>,
    /// How far its puppet was from it when that last wrote back.
    pub drift: Option<[f64; 3]>,
    /// How many numbers of `drift` mean something.
    pub dimensions: u8,
}

/// A route, and how long it takes. The three numbers are none if there is no way.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct RouteAnswer {
    /// Its length, weighted by terrain costs.
    pub cost: Option<f64>,
    /// Its length in distance units.
    pub length: Option<f64>,
    /// The game minutes that it takes, with any waits.
    pub minutes: Option<f64>,
    /// Its stays in each world.
    pub legs: Vec<Leg>,
}

/// An entity's fields, or the town's facts.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Variables<'a> {
    /// With the facts: the present moment.
    pub time: Option<Moment>,
    /// Each by its name.
    pub values: Vec<(&'a str, &'a Value)>,
    /// With the facts: the ids of the story beats that are active.
    pub story: Option<Vec<&'a str>>,
}

/// All that a game would draw.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Frame<'a> {
    /// The entities that an observer covers.
    pub puppets: Vec<Puppet<'a>>,
    /// The dots for a map.
    pub dots: Vec<Dot<'a>>,
}

/// What came of saving.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Saved {
    /// The save, unless it was written to a file.
    pub data: Option<Vec<u8>>,
}

/// All that a game needs to draw an entity at once.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct Spawn {
    /// The entity's name, or else its id.
    pub name: Arc<str>,
    /// The world that it is in.
    pub world: Arc<str>,
    /// Where it is in that world, at the event's time.
    pub position: [f64; 3],
    /// How many numbers of `position` mean something: 2 on a grid, 3 in a network, either on a mesh, 0 with no geometry.
    pub dimensions: u8,
    /// What it is doing.
    pub state: State,
    /// Its block's activity.
    pub activity: Option<Arc<str>>,
    /// The way that it looks.
    pub facing: Option<Facing>,
    /// The animation that hooks have set.
    pub animation: Option<Arc<str>>,
    /// Whether hooks have left it visible.
    pub visible: bool,
    /// The game's own data about it, such as which scene to make. It is JSON.
    pub meta: Option<Arc<str>>,
}

/// What a hook asks of the game. A hook with several calls gives an event for each. A look that changes with no
/// hook, as when another source takes the NPC over, comes as one of these too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub struct HookEvent {
    /// Which of a block's hooks it is; none for a beat's, in catch-up, and for a look with no hook.
    pub on: Option<Phase>,
    /// The block's id, where there is an `on`.
    pub block: Option<Arc<str>>,
    /// The animation to play from now on. None leaves it as it is, and an empty name ends it.
    pub animation: Option<Arc<str>>,
    /// Whether the NPC is to be visible from now on.
    pub visible: Option<bool>,
    /// A line for the NPC to say.
    pub say: Option<Arc<str>>,
    /// The group to call `method` on.
    pub group: Option<Arc<str>>,
    /// The method to call on `group`.
    pub method: Option<Arc<str>>,
    /// The call was made earlier, and is repeated so that a fresh scene can catch up.
    pub catch_up: bool,
    /// The call is an effect, which is delivered exactly once. Any other is state, and may be repeated.
    pub once: bool,
}
