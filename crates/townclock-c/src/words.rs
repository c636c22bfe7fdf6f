//! The enums that several structs share, and their words.
//!
//! C may put any number in an enum, so one that comes in is a `MaybeUninit` until it has been checked.

use std::ffi::{CStr, c_char};
use std::mem::{MaybeUninit, transmute_copy};
use std::ops::RangeInclusive;

use townclock::{Facing, Phase, Presence, Source, State};

use crate::events::TownclockEventKind;
use crate::result::{Failure, Outcome};

/// What an entity is doing.
#[repr(u32)]
#[derive(Default)]
pub enum TownclockState {
    #[default]
    None = 0,
    /// On her way, or between two stops of a stroll or a patrol.
    Walking = 1,
    /// At her block's place.
    Performing = 2,
    /// Standing with nothing to do: in a gap, or with no spot.
    Idle = 3,
    /// Handed to you.
    Interrupted = 4,
    /// With no way to her block's place.
    Blocked = 5,
    /// In no world.
    Absent = 6,
}

/// How much of an entity the game should show.
#[repr(u32)]
pub enum TownclockPresence {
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

/// Who decides what an NPC does, highest first.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
pub enum TownclockSource {
    #[default]
    None = 0,
    Story = 1,
    Quest = 2,
    Calendar = 3,
    Work = 4,
    Routine = 5,
}

/// The way that an NPC looks, as seen from above. Up is towards lower y, or lower z in three dimensions.
#[repr(u32)]
#[derive(Default)]
pub enum TownclockFacing {
    #[default]
    None = 0,
    Up = 1,
    Down = 2,
    Left = 3,
    Right = 4,
}

/// The points of a block at which hooks fire.
#[repr(u32)]
#[derive(Default)]
pub enum TownclockPhase {
    #[default]
    None = 0,
    Start = 1,
    Arrive = 2,
    End = 3,
}

impl From<State> for TownclockState {
    fn from(state: State) -> Self {
        match state {
            State::Walking => Self::Walking,
            State::Performing => Self::Performing,
            State::Idle => Self::Idle,
            State::Interrupted => Self::Interrupted,
            State::Blocked => Self::Blocked,
            State::Absent => Self::Absent,
            _ => Self::None,
        }
    }
}

impl From<Presence<'_>> for TownclockPresence {
    fn from(presence: Presence) -> Self {
        match presence {
            Presence::Puppet(_) => Self::Puppet,
            Presence::Distant(_) => Self::Distant,
            Presence::Inside(_) => Self::Inside,
            Presence::Absent => Self::Absent,
            _ => Self::None,
        }
    }
}

impl From<Option<Source>> for TownclockSource {
    fn from(source: Option<Source>) -> Self {
        match source {
            Some(Source::Story) => Self::Story,
            Some(Source::Quest) => Self::Quest,
            Some(Source::Calendar) => Self::Calendar,
            Some(Source::Work) => Self::Work,
            Some(Source::Routine) => Self::Routine,
            _ => Self::None,
        }
    }
}

impl From<Option<Facing>> for TownclockFacing {
    fn from(facing: Option<Facing>) -> Self {
        match facing {
            Some(Facing::Up) => Self::Up,
            Some(Facing::Down) => Self::Down,
            Some(Facing::Left) => Self::Left,
            Some(Facing::Right) => Self::Right,
            _ => Self::None,
        }
    }
}

impl From<Option<Phase>> for TownclockPhase {
    fn from(phase: Option<Phase>) -> Self {
        match phase {
            Some(Phase::Start) => Self::Start,
            Some(Phase::Arrive) => Self::Arrive,
            Some(Phase::End) => Self::End,
            _ => Self::None,
        }
    }
}

impl TownclockSource {
    pub unsafe fn read(given: MaybeUninit<Self>) -> Outcome<Source> {
        let source = choice(given, 1..=5).map(|source| Source::ALL[source as usize - 1]);
        source.map_err(|number| Failure::bad_value(format!("{number} is not a source")))
    }
}

/// Checks a `repr(u32)` enum, of which each number in `valid` must be a variant.
pub unsafe fn choice<T>(given: MaybeUninit<T>, valid: RangeInclusive<u32>) -> Result<T, u32> {
    let number: u32 = transmute_copy(&given);
    if valid.contains(&number) { Ok(given.assume_init()) } else { Err(number) }
}

unsafe fn word<T>(given: MaybeUninit<T>, from_one: &[&'static CStr]) -> *const c_char {
    let index = transmute_copy::<_, u32>(&given).checked_sub(1);
    index.and_then(|index| from_one.get(index as usize)).unwrap_or(&c"").as_ptr()
}

/// The word for it in scripts, such as "walking". Here and below, it lasts for ever, and is "" for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_state_name(state: MaybeUninit<TownclockState>) -> *const c_char {
    word(state, &[c"walking", c"performing", c"idle", c"interrupted", c"blocked", c"absent"])
}

/// Such as "distant".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_presence_name(presence: MaybeUninit<TownclockPresence>) -> *const c_char {
    word(presence, &[c"puppet", c"distant", c"inside", c"absent"])
}

/// Such as "routine".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_source_name(source: MaybeUninit<TownclockSource>) -> *const c_char {
    word(source, &[c"story", c"quest", c"calendar", c"work", c"routine"])
}

/// Such as "left".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_facing_name(facing: MaybeUninit<TownclockFacing>) -> *const c_char {
    word(facing, &[c"up", c"down", c"left", c"right"])
}

/// Such as "arrive".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_phase_name(phase: MaybeUninit<TownclockPhase>) -> *const c_char {
    word(phase, &[c"start", c"arrive", c"end"])
}

/// Such as "lost-seat".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_event_kind_name(kind: MaybeUninit<TownclockEventKind>) -> *const c_char {
    let words = [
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
    ];
    word(kind, &words)
}
