// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The enums and structs that the protocol declares.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use townclock::tools::protocol::*;
use townclock::{Event, Moment, Step};

use crate::arguments::{Growing, enum_name};
use crate::texts::Texts;
use crate::values::{TownclockCoordinates, TownclockMoment};

/// Who decides what an NPC does. For each minute, the first source here that covers it wins.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TownclockSource {
    #[default]
    None = 0,
    /// Story beats.
    Story = 1,
    /// The game's quests.
    Quest = 2,
    /// Festivals and market days.
    Calendar = 3,
    /// Her job.
    Work = 4,
    /// Her ordinary life.
    Routine = 5,
}

impl TownclockSource {
    pub fn new(from: &Source) -> Self {
        match from {
            Source::Story => Self::Story,
            Source::Quest => Self::Quest,
            Source::Calendar => Self::Calendar,
            Source::Work => Self::Work,
            Source::Routine => Self::Routine,
        }
    }
}

/// The word for it in scripts, such as "story". It lasts for ever, and is "" for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_source_name(value: MaybeUninit<TownclockSource>) -> *const c_char {
    enum_name(value, &[c"story", c"quest", c"calendar", c"work", c"routine"])
}

/// What an entity is doing.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TownclockState {
    #[default]
    None = 0,
    /// On her way, or between two stops of a stroll or a patrol.
    Walking = 1,
    /// At her block's place.
    Performing = 2,
    /// Standing with nothing to do: in a gap, or with no spot.
    Idle = 3,
    /// Handed to the game.
    Interrupted = 4,
    /// With no way to her block's place.
    Blocked = 5,
    /// In no world.
    Absent = 6,
    /// On her way, but standing until a portal opens or departs.
    Waiting = 7,
}

impl TownclockState {
    pub fn new(from: &State) -> Self {
        match from {
            State::Walking => Self::Walking,
            State::Performing => Self::Performing,
            State::Idle => Self::Idle,
            State::Interrupted => Self::Interrupted,
            State::Blocked => Self::Blocked,
            State::Absent => Self::Absent,
            State::Waiting => Self::Waiting,
        }
    }
}

/// The word for it in scripts, such as "walking". It lasts for ever, and is "" for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_state_name(value: MaybeUninit<TownclockState>) -> *const c_char {
    enum_name(value, &[c"walking", c"performing", c"idle", c"interrupted", c"blocked", c"absent", c"waiting"])
}

/// Where an entity is, as far as the game should show.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TownclockPresence {
    #[default]
    None = 0,
    /// An observer covers it.
    Puppet = 1,
    /// In an overworld with no puppet: a dot on the map.
    Distant = 2,
    /// In an interior with no puppet: a place and an activity, but no dot.
    Inside = 3,
    /// In no world: absent, or in an inventory.
    Absent = 4,
}

impl TownclockPresence {
    pub fn new(from: &Presence) -> Self {
        match from {
            Presence::Puppet(_) => Self::Puppet,
            Presence::Distant(_) => Self::Distant,
            Presence::Inside(_) => Self::Inside,
            Presence::Absent => Self::Absent,
        }
    }
}

/// The word for it in scripts, such as "puppet". It lasts for ever, and is "" for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_presence_name(value: MaybeUninit<TownclockPresence>) -> *const c_char {
    enum_name(value, &[c"puppet", c"distant", c"inside", c"absent"])
}

/// The way that an NPC looks, as seen from above.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TownclockFacing {
    #[default]
    None = 0,
    /// Towards lower y, or lower z in three dimensions.
    Up = 1,
    /// Towards higher y, or higher z in three dimensions.
    Down = 2,
    /// Towards lower x.
    Left = 3,
    /// Towards higher x.
    Right = 4,
}

impl TownclockFacing {
    pub fn new(from: &Facing) -> Self {
        match from {
            Facing::Up => Self::Up,
            Facing::Down => Self::Down,
            Facing::Left => Self::Left,
            Facing::Right => Self::Right,
        }
    }
}

/// The word for it in scripts, such as "up". It lasts for ever, and is "" for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_facing_name(value: MaybeUninit<TownclockFacing>) -> *const c_char {
    enum_name(value, &[c"up", c"down", c"left", c"right"])
}

/// The three points of a block at which hooks fire.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TownclockPhase {
    #[default]
    None = 0,
    /// She sets off.
    Start = 1,
    /// She arrives.
    Arrive = 2,
    /// The block stops being in force.
    End = 3,
}

impl TownclockPhase {
    pub fn new(from: &Phase) -> Self {
        match from {
            Phase::Start => Self::Start,
            Phase::Arrive => Self::Arrive,
            Phase::End => Self::End,
        }
    }
}

/// The word for it in scripts, such as "start". It lasts for ever, and is "" for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_phase_name(value: MaybeUninit<TownclockPhase>) -> *const c_char {
    enum_name(value, &[c"start", c"arrive", c"end"])
}

/// The kinds of event.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TownclockEventKind {
    #[default]
    None = 0,
    /// An observer now covers the entity: give it a puppet. It sets `name`, `world`, `position`, `dimensions`,
    /// `state`, `activity`, `facing`, `animation`, `visible` and `meta`.
    Spawn = 1,
    /// The entity's puppet is no longer needed.
    Despawn = 2,
    /// A block's or a beat's hook fired. It sets `on`, `block`, `animation`, `visible`, `say`, `group`,
    /// `method`, `catch_up` and `once`.
    Hook = 3,
    /// The NPC set off for a block, arrived at it, or it ended. It sets `on`, `block` and `source`.
    Block = 4,
    /// The NPC has no way to her block's place, and stays put until one opens. It sets `block`.
    Blocked = 5,
    /// The NPC got no spot, and goes to the block's `else` or idles where she is. It sets `block`.
    LostSeat = 6,
    /// A story beat fired. It sets `say`.
    Story = 7,
    /// A story beat stopped being active.
    StoryEnded = 8,
    /// The clock brought story beats into a cycle, which is a fault in the content. Each of them fired once,
    /// and the town went on. It sets `message`.
    StoryCycle = 9,
    /// An override that had time left was pushed out of its slot by another. It sets `source` and `until`.
    OverrideReplaced = 10,
    /// An override's time ran out, or the NPC gave it up after an interruption. It sets `source`.
    OverrideExpired = 11,
    /// A load or a restore has brought back a hold on the NPC. Whatever was to release it may be gone. It sets
    /// `hold`.
    Held = 12,
    /// A hold's minutes have run out, or `townclock_end_transient_holds` has ended it. It sets `hold`.
    HoldExpired = 13,
    /// After a load or a restore, no state call stands for a group that had one: put its nodes back as their
    /// scene has them. The event's id is that of whoever had made the call. It sets `group`.
    GroupReset = 14,
    /// A game day has begun, in a town whose game has called `townclock_report_days`, which a script cannot. It
    /// comes before the other events of its instant, and its id is the town's name.
    DayChanged = 15,
    /// A patch has taken away the entity's world, and it is now outside that world's door. An NPC who has a
    /// puppet or is followed has it too when her own cell is built on, and she is put beside it. It sets
    /// `world`.
    Displaced = 16,
    /// An escort who was beside her leader is now far from her: she is too slow, or has had to take another
    /// way. It sets `other`.
    FellBehind = 17,
    /// Two puppets have come within the town's `meet_distance` of each other. A pair has one event, whose id is
    /// the NPC's if only one is an NPC, and otherwise the id that sorts first. It sets `other`.
    Met = 18,
    /// Two puppets that had met are now a quarter farther apart than `meet_distance`, or one is about to be
    /// despawned. It sets `other`.
    Parted = 19,
}

impl TownclockEventKind {
    pub fn new(from: &EventKind) -> Self {
        match from {
            EventKind::Spawn(_) => Self::Spawn,
            EventKind::Despawn => Self::Despawn,
            EventKind::Hook(_) => Self::Hook,
            EventKind::Block { .. } => Self::Block,
            EventKind::Blocked { .. } => Self::Blocked,
            EventKind::LostSeat { .. } => Self::LostSeat,
            EventKind::Story { .. } => Self::Story,
            EventKind::StoryEnded => Self::StoryEnded,
            EventKind::StoryCycle { .. } => Self::StoryCycle,
            EventKind::OverrideReplaced { .. } => Self::OverrideReplaced,
            EventKind::OverrideExpired { .. } => Self::OverrideExpired,
            EventKind::Held { .. } => Self::Held,
            EventKind::HoldExpired { .. } => Self::HoldExpired,
            EventKind::GroupReset { .. } => Self::GroupReset,
            EventKind::DayChanged => Self::DayChanged,
            EventKind::Displaced { .. } => Self::Displaced,
            EventKind::FellBehind { .. } => Self::FellBehind,
            EventKind::Met { .. } => Self::Met,
            EventKind::Parted { .. } => Self::Parted,
        }
    }
}

/// The word for it in scripts, such as "spawn". It lasts for ever, and is "" for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_event_kind_name(value: MaybeUninit<TownclockEventKind>) -> *const c_char {
    enum_name(
        value,
        &[
            c"spawn",
            c"despawn",
            c"hook",
            c"block",
            c"blocked",
            c"lost-seat",
            c"story",
            c"story-ended",
            c"story-cycle",
            c"override-replaced",
            c"override-expired",
            c"held",
            c"hold-expired",
            c"group-reset",
            c"day-changed",
            c"displaced",
            c"fell-behind",
            c"met",
            c"parted",
        ],
    )
}

/// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
#[repr(C)]
#[derive(Default)]
pub struct TownclockStatus {
    /// Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory.
    pub exact: TownclockCoordinates,
    /// Its id.
    pub id: *const c_char,
    /// Its name, or else its id.
    pub name: *const c_char,
    /// The entity whose inventory holds it. It may be NULL.
    pub in_inventory_of: *const c_char,
    /// The id of the schedule or event that the block is from; none for an override's. It may be NULL.
    pub schedule: *const c_char,
    /// The block's id. It may be NULL.
    pub block: *const c_char,
    /// Where the block sends her, as a location: `bakery/oven`. It may be NULL.
    pub place: *const c_char,
    /// The block's `activity`. It may be NULL.
    pub activity: *const c_char,
    /// The block's `tag`. It may be NULL.
    pub tag: *const c_char,
    /// The block's `behavior`. It may be NULL.
    pub behavior: *const c_char,
    /// The block's `interaction`. It may be NULL.
    pub interaction: *const c_char,
    /// The block's pool of dialogue. It may be NULL.
    pub dialogue: *const c_char,
    /// The animation that hooks have set. It may be NULL.
    pub animation: *const c_char,
    /// The game's own data about it. It is JSON. It may be NULL.
    pub meta: *const c_char,
    /// The block's `tags`. The array lasts as long as its texts.
    pub tags: *const *const c_char,
    /// How many `tags` there are.
    pub tag_count: u32,
    /// The index of the spot that she has at that place, if the block reserves one. It is -1 for none.
    pub spot: i32,
    /// What it is doing. An entity that no schedule moves is idle, or absent if it has no position.
    pub state: TownclockState,
    /// As much of where it is as a player could know.
    pub presence: TownclockPresence,
    /// The source of the block in force; none in a gap.
    pub source: TownclockSource,
    /// The way she walks; at her place the block's or the place's facing; else the way she last walked.
    pub facing: TownclockFacing,
    /// Whether she is seen. Hooks may hide her, and so does a ride.
    pub visible: bool,
    pub reserved: [u8; 7],
    /// The id of the portal that she waits for, or rides for its `minutes`. It may be NULL.
    pub portal: *const c_char,
    /// The id of the NPC or the entity that her block has her follow. It may be NULL.
    pub leader: *const c_char,
}

impl Growing for TownclockStatus {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, portal);
}

impl TownclockStatus {
    pub fn new(from: &Status<'_>, texts: &mut Texts) -> Self {
        Self {
            id: texts.lend(from.id),
            name: texts.lend(from.name),
            exact: TownclockCoordinates::new(from.exact, texts),
            state: TownclockState::new(&from.state),
            presence: TownclockPresence::new(&from.presence),
            source: from.source.as_ref().map(TownclockSource::new).unwrap_or_default(),
            schedule: texts.optional(from.schedule),
            block: texts.optional(from.block),
            place: texts.optional(from.place),
            spot: from.spot.map_or(-1, u32::cast_signed),
            activity: texts.optional(from.activity),
            tag: texts.optional(from.tag),
            tags: texts.list(from.tags),
            tag_count: from.tags.len() as u32,
            behavior: texts.optional(from.behavior),
            interaction: texts.optional(from.interaction),
            dialogue: texts.optional(from.dialogue),
            visible: from.visible,
            animation: texts.optional(from.animation),
            facing: from.facing.as_ref().map(TownclockFacing::new).unwrap_or_default(),
            in_inventory_of: texts.optional(from.in_inventory_of),
            meta: texts.optional(from.meta),
            portal: texts.optional(from.portal),
            leader: texts.optional(from.leader),
            ..Self::default()
        }
    }
}

/// What a game needs to draw one entity in one frame.
#[repr(C)]
#[derive(Default)]
pub struct TownclockPuppet {
    /// The entity's id.
    pub id: *const c_char,
    /// The animation that hooks have set. It may be NULL.
    pub animation: *const c_char,
    /// Where it is.
    pub at: TownclockCoordinates,
    /// The direction in which it walks, of length 1; all zero when it stands.
    pub heading: [f64; 3],
    /// What it is doing.
    pub state: TownclockState,
    /// The way that it looks.
    pub facing: TownclockFacing,
    /// Whether it is seen. Hooks may hide it, and so does a ride.
    pub visible: bool,
    pub reserved: [u8; 7],
    /// What to add to its position when drawing it, so that it is not inside another. It is zero unless the
    /// game has called `townclock_space_puppets`. A script leaves out one that is zero.
    pub offset: [f64; 3],
}

impl Growing for TownclockPuppet {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, offset);
}

impl TownclockPuppet {
    pub fn new(from: &Puppet<'_>, texts: &mut Texts) -> Self {
        Self {
            id: texts.lend(from.id),
            at: TownclockCoordinates::new(from.at, texts),
            state: TownclockState::new(&from.state),
            heading: from.heading,
            facing: from.facing.as_ref().map(TownclockFacing::new).unwrap_or_default(),
            animation: texts.optional(from.animation),
            visible: from.visible,
            offset: from.offset,
            ..Self::default()
        }
    }
}

/// A visible NPC who is in an overworld with no puppet.
#[repr(C)]
#[derive(Default)]
pub struct TownclockDot {
    /// Her id.
    pub id: *const c_char,
    /// Where she is.
    pub at: TownclockCoordinates,
}

impl Growing for TownclockDot {}

impl TownclockDot {
    pub fn new(from: &Dot<'_>, texts: &mut Texts) -> Self {
        Self { id: texts.lend(from.id), at: TownclockCoordinates::new(from.at, texts) }
    }
}

/// An NPC who is about to turn up with no walk.
#[repr(C)]
#[derive(Default)]
pub struct TownclockAppearance {
    /// Her id.
    pub id: *const c_char,
    /// When she will.
    pub time: TownclockMoment,
    /// Where she will.
    pub at: TownclockCoordinates,
}

impl Growing for TownclockAppearance {}

impl TownclockAppearance {
    pub fn new(from: &Appearance<'_>, texts: &mut Texts) -> Self {
        Self {
            id: texts.lend(from.id),
            time: from.time.millis(),
            at: TownclockCoordinates::new(from.at, texts),
        }
    }
}

/// One step of an NPC's compiled day: a walk, a wait, a stay or an absence.
#[repr(C)]
#[derive(Default)]
pub struct TownclockStep {
    /// When it begins, or when the day does if it began the night before.
    pub start: TownclockMoment,
    /// When the next step begins, or the rollover.
    pub end: TownclockMoment,
    /// When its block is due to start, after jitter. It means nothing where there is no block. It is 0 for
    /// none.
    pub due: TownclockMoment,
    /// Where she is as it begins; none if she is absent.
    pub from: TownclockCoordinates,
    /// Where she is as it ends; none if she is absent.
    pub to: TownclockCoordinates,
    /// The id of the schedule or event that its block is from; none for an override's. It may be NULL.
    pub schedule: *const c_char,
    /// Its block's id. It may be NULL.
    pub block: *const c_char,
    /// Its block's activity. It may be NULL.
    pub activity: *const c_char,
    /// Where its block sends her, as a location. It may be NULL.
    pub place: *const c_char,
    /// The index of the spot that she has at that place, if the block reserves one. It is -1 for none.
    pub spot: i32,
    /// What she is doing during it.
    pub state: TownclockState,
    /// The source of its block; none in a gap.
    pub source: TownclockSource,
    /// Whether she got no spot, so that the place is the block's `else`, or none.
    pub lost_seat: bool,
    /// Whether she has already arrived, and this is part of wandering or patrolling.
    pub roaming: bool,
    pub reserved: [u8; 2],
    /// The id of the portal that she waits for, or rides for its `minutes`. It may be NULL.
    pub portal: *const c_char,
    /// The id of the NPC or the entity that her block has her follow. It may be NULL.
    pub leader: *const c_char,
}

impl Growing for TownclockStep {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, portal);
}

impl TownclockStep {
    pub fn new(from: &Step<'_>, texts: &mut Texts) -> Self {
        Self {
            start: from.start().millis(),
            end: from.end().millis(),
            due: from.due().map_or(0, Moment::millis),
            state: TownclockState::new(&from.state()),
            source: from.source().as_ref().map(TownclockSource::new).unwrap_or_default(),
            schedule: texts.optional(from.schedule()),
            block: texts.optional(from.block()),
            activity: texts.optional(from.activity()),
            place: texts.optional(from.place()),
            spot: from.spot().map_or(-1, u32::cast_signed),
            lost_seat: from.lost_seat(),
            roaming: from.roaming(),
            from: TownclockCoordinates::new(from.from(), texts),
            to: TownclockCoordinates::new(from.to(), texts),
            portal: texts.optional(from.portal()),
            leader: texts.optional(from.leader()),
            ..Self::default()
        }
    }
}

/// An unbroken time that a search found, cut to the time that was searched.
#[repr(C)]
#[derive(Default)]
pub struct TownclockSpell {
    /// Its first instant.
    pub from: TownclockMoment,
    /// The instant after its last.
    pub to: TownclockMoment,
    /// The world or the location.
    pub at: *const c_char,
    /// The visitor, the two who meet, or all who take a turn as staff. The array lasts as long as its texts.
    pub npcs: *const *const c_char,
    /// How many `npcs` there are.
    pub npc_count: u32,
    pub reserved: [u8; 4],
}

impl Growing for TownclockSpell {}

impl TownclockSpell {
    pub fn new(from: &Spell, texts: &mut Texts) -> Self {
        Self {
            from: from.from.millis(),
            to: from.to.millis(),
            at: texts.lend(&from.at),
            npcs: texts.list(&from.npcs),
            npc_count: from.npcs.len() as u32,
            ..Self::default()
        }
    }
}

/// One thing that is not as it was saved.
#[repr(C)]
#[derive(Default)]
pub struct TownclockLoadNote {
    /// What was done. It is one of `added`, `carried`, `dropped`, `moved` and `replanned`.
    pub kind: *const c_char,
    /// The entity, fact or beat that it is about.
    pub id: *const c_char,
    /// A sentence for a log.
    pub message: *const c_char,
}

impl Growing for TownclockLoadNote {}

impl TownclockLoadNote {
    pub fn new(from: &LoadNote, texts: &mut Texts) -> Self {
        Self {
            kind: texts.lend(from.kind.name()),
            id: texts.lend(&from.id),
            message: texts.lend(&from.message),
        }
    }
}

/// A named place.
#[repr(C)]
#[derive(Default)]
pub struct TownclockPlaceInfo {
    /// Its name within its world: `oven`.
    pub id: *const c_char,
    /// Its location, as calls take it: `bakery/oven`.
    pub at: *const c_char,
    /// Where it is.
    pub coordinates: TownclockCoordinates,
    /// The way that an NPC looks there, unless her block says otherwise.
    pub facing: TownclockFacing,
    /// How many spots blocks can reserve there. It is at least 1.
    pub spots: u32,
}

impl Growing for TownclockPlaceInfo {}

impl TownclockPlaceInfo {
    pub fn new(from: &PlaceInfo<'_>, texts: &mut Texts) -> Self {
        Self {
            id: texts.lend(from.id),
            at: texts.lend(from.at),
            coordinates: TownclockCoordinates::new(from.coordinates, texts),
            facing: from.facing.as_ref().map(TownclockFacing::new).unwrap_or_default(),
            spots: from.spots,
        }
    }
}

/// A spot, a cell or a node.
#[repr(C)]
#[derive(Default)]
pub struct TownclockLocationInfo {
    /// Its location, as calls take it: `town/3,4`. In a world with no geometry, a spot has that of its place.
    pub at: *const c_char,
    /// Where it is.
    pub coordinates: TownclockCoordinates,
}

impl Growing for TownclockLocationInfo {}

impl TownclockLocationInfo {
    pub fn new(from: &LocationInfo<'_>, texts: &mut Texts) -> Self {
        Self { at: texts.lend(&from.at), coordinates: TownclockCoordinates::new(from.coordinates, texts) }
    }
}

/// A door or another link between two positions.
#[repr(C)]
#[derive(Default)]
pub struct TownclockPortalInfo {
    /// Its id. One that was given none has an id made from its ends.
    pub id: *const c_char,
    /// The location of one end.
    pub from: *const c_char,
    /// The location of the other end.
    pub to: *const c_char,
    /// Where `from` is.
    pub entry: TownclockCoordinates,
    /// Where `to` is.
    pub exit: TownclockCoordinates,
    /// Whether it can be crossed only from `from` to `to`.
    pub one_way: bool,
    /// Whether the walker may start through it now, from `from` to `to`.
    pub open: bool,
    pub reserved: [u8; 6],
}

impl Growing for TownclockPortalInfo {}

impl TownclockPortalInfo {
    pub fn new(from: &PortalInfo<'_>, texts: &mut Texts) -> Self {
        Self {
            id: texts.lend(from.id),
            from: texts.lend(&from.from),
            to: texts.lend(&from.to),
            entry: TownclockCoordinates::new(from.entry, texts),
            exit: TownclockCoordinates::new(from.exit, texts),
            one_way: from.one_way,
            open: from.open,
            ..Self::default()
        }
    }
}

/// Whether a portal lets a walker start from its `from` to its `to`, and when that next changes. The future
/// is judged by the facts as they are now, and for a year.
#[repr(C)]
#[derive(Default)]
pub struct TownclockPortalTimes {
    /// Whether she may start through it now.
    pub open: bool,
    pub reserved: [u8; 7],
    /// When it next opens or departs. If it is open, that is after it has shut. It is 0 for none.
    pub opens: TownclockMoment,
    /// When it next shuts. If it is shut, that is after it has opened. A departure shuts in the instant that it
    /// opens. It is 0 for none.
    pub shuts: TownclockMoment,
}

impl Growing for TownclockPortalTimes {}

impl TownclockPortalTimes {
    pub fn new(from: &PortalTimes, _: &mut Texts) -> Self {
        Self {
            open: from.open,
            opens: from.opens.map_or(0, Moment::millis),
            shuts: from.shuts.map_or(0, Moment::millis),
            ..Self::default()
        }
    }
}

/// Something that happened. Fields that its kind does not set are zero.
#[repr(C)]
#[derive(Default)]
pub struct TownclockEvent {
    /// When it happened, which may be earlier than the clock.
    pub time: TownclockMoment,
    /// In `override-replaced`: When the old one would have ended, if ever. It is 0 for none.
    pub until: TownclockMoment,
    /// In `spawn`: Where it is in that world, at the event's time.
    pub position: [f64; 3],
    /// The entity, or the story beat, that it is about.
    pub id: *const c_char,
    /// In `spawn`: The entity's name, or else its id.
    pub name: *const c_char,
    /// In `spawn`: The world that it is in. In `displaced`: The world that it was in.
    pub world: *const c_char,
    /// The block's id.
    pub block: *const c_char,
    /// In `spawn`: Its block's activity. It may be NULL.
    pub activity: *const c_char,
    /// In `spawn`: The animation that hooks have set. It may be NULL. In `hook`: The animation to play from now
    /// on. None leaves it as it is, and an empty name ends it. It may be NULL.
    pub animation: *const c_char,
    /// In `spawn`: The game's own data about it, such as which scene to make. It is JSON. It may be NULL.
    pub meta: *const c_char,
    /// In `hook`: A line for the NPC to say. It may be NULL. In `story`: The line of the beat's hook. It may be
    /// NULL.
    pub say: *const c_char,
    /// In `hook`: The group to call `method` on. It may be NULL. In `group-reset`: The group.
    pub group: *const c_char,
    /// In `hook`: The method to call on `group`. It may be NULL.
    pub method: *const c_char,
    /// In `story-cycle`: Names the beats.
    pub message: *const c_char,
    /// Its comment says which other fields are set.
    pub kind: TownclockEventKind,
    /// In `hook`: Which of a block's hooks it is; none for a beat's, in catch-up, and for a look with no hook.
    /// In `block`: Which of the three.
    pub on: TownclockPhase,
    /// The slot.
    pub source: TownclockSource,
    /// In `spawn`: What it is doing.
    pub state: TownclockState,
    /// In `spawn`: The way that it looks.
    pub facing: TownclockFacing,
    /// In `hook`: Whether it sets `visible`.
    pub has_visible: bool,
    /// In `spawn`: Whether hooks have left it visible. In `hook`: Whether the NPC is to be visible from now on.
    pub visible: bool,
    /// In `hook`: The call was made earlier, and is repeated so that a fresh scene can catch up.
    pub catch_up: bool,
    /// In `spawn`: How many numbers of `position` mean something: 2 on a grid, 3 in a network, either on a
    /// mesh, 0 with no geometry.
    pub dimensions: u8,
    /// The hold's name.
    pub hold: *const c_char,
    /// In `hook`: The call is an effect, which is delivered exactly once. Any other is state, and may be
    /// repeated.
    pub once: bool,
    pub reserved: [u8; 7],
    /// The other one's id.
    pub other: *const c_char,
}

impl Growing for TownclockEvent {
    const FIRST_SIZE: usize = std::mem::offset_of!(Self, hold);
}

impl TownclockEvent {
    pub fn new(from: &Event, texts: &mut Texts) -> Self {
        let common = Self {
            time: from.time.millis(),
            id: texts.lend(&from.id),
            kind: TownclockEventKind::new(&from.kind),
            ..Self::default()
        };
        match &from.kind {
            EventKind::Spawn(payload) => Self {
                name: texts.lend(&payload.name),
                world: texts.lend(&payload.world),
                position: payload.position,
                dimensions: payload.dimensions,
                state: TownclockState::new(&payload.state),
                activity: texts.optional(payload.activity.as_deref()),
                facing: payload.facing.as_ref().map(TownclockFacing::new).unwrap_or_default(),
                animation: texts.optional(payload.animation.as_deref()),
                visible: payload.visible,
                meta: texts.optional(payload.meta.as_deref()),
                has_visible: true,
                ..common
            },
            EventKind::Despawn => common,
            EventKind::Hook(payload) => Self {
                on: payload.on.as_ref().map(TownclockPhase::new).unwrap_or_default(),
                block: texts.optional(payload.block.as_deref()),
                animation: texts.optional(payload.animation.as_deref()),
                has_visible: payload.visible.is_some(),
                visible: payload.visible.unwrap_or_default(),
                say: texts.optional(payload.say.as_deref()),
                group: texts.optional(payload.group.as_deref()),
                method: texts.optional(payload.method.as_deref()),
                catch_up: payload.catch_up,
                once: payload.once,
                ..common
            },
            EventKind::Block { on, block, source } => Self {
                on: TownclockPhase::new(on),
                block: texts.lend(block),
                source: TownclockSource::new(source),
                ..common
            },
            EventKind::Blocked { block } => Self { block: texts.lend(block), ..common },
            EventKind::LostSeat { block } => Self { block: texts.lend(block), ..common },
            EventKind::Story { say } => Self { say: texts.optional(say.as_deref()), ..common },
            EventKind::StoryEnded => common,
            EventKind::StoryCycle { message } => Self { message: texts.lend(message), ..common },
            EventKind::OverrideReplaced { source, until } => Self {
                source: TownclockSource::new(source),
                until: until.map_or(0, Moment::millis),
                ..common
            },
            EventKind::OverrideExpired { source } => Self { source: TownclockSource::new(source), ..common },
            EventKind::Held { hold } => Self { hold: texts.lend(hold), ..common },
            EventKind::HoldExpired { hold } => Self { hold: texts.lend(hold), ..common },
            EventKind::GroupReset { group } => Self { group: texts.lend(group), ..common },
            EventKind::DayChanged => common,
            EventKind::Displaced { world } => Self { world: texts.lend(world), ..common },
            EventKind::FellBehind { other } => Self { other: texts.lend(other), ..common },
            EventKind::Met { other } => Self { other: texts.lend(other), ..common },
            EventKind::Parted { other } => Self { other: texts.lend(other), ..common },
        }
    }
}
