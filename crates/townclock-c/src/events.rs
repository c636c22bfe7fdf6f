//! Polling events.

use std::ffi::c_char;

use townclock::tools::take_events_up_to;
use townclock::{Event, EventKind, Moment};

use crate::clock::TownclockMoment;
use crate::input::Growing;
use crate::output::List;
use crate::result::{TownclockError, TownclockResult};
use crate::texts::Texts;
use crate::town::{TownclockTown, change};
use crate::words::{TownclockFacing, TownclockPhase, TownclockSource, TownclockState};

/// The kinds of event, each with the fields that it sets.
#[repr(u32)]
#[derive(Default)]
pub enum TownclockEventKind {
    #[default]
    None = 0,
    /// Give the entity a puppet: `name`, `world`, `position`, `state`, `activity`, `facing`, `animation`,
    /// `visible`, `meta`.
    Spawn = 1,
    /// Its puppet is no longer needed.
    Despawn = 2,
    /// A block's or a beat's hook fired: any of `on`, `block`, `animation`, `visible`, `say`, `group`, `method`,
    /// `catch_up`.
    Hook = 3,
    /// She set off for a block, arrived at it, or it ended: `on`, `block`, `source`.
    Block = 4,
    /// She has no way to her place: `block`.
    Blocked = 5,
    /// She got no spot: `block`.
    LostSeat = 6,
    /// A story beat fired: `say`.
    Story = 7,
    /// A story beat stopped being active.
    StoryEnded = 8,
    /// The clock brought story beats into a cycle, which is a fault in the content: `message`.
    StoryCycle = 9,
    /// An override that had time left was pushed out of its slot: `source`, `until`.
    OverrideReplaced = 10,
    /// An override's time ran out, or she gave it up: `source`.
    OverrideExpired = 11,
}

/// Something that happened. Fields that its kind does not set are zero.
#[repr(C)]
#[derive(Default)]
pub struct TownclockEvent {
    /// When it happened, which may be earlier than the clock.
    pub time: TownclockMoment,
    /// When a replaced override would have ended; 0 for never.
    pub until: TownclockMoment,
    pub position: [f64; 3],
    /// The entity, or the story beat, that it is about.
    pub id: *const c_char,
    pub name: *const c_char,
    pub world: *const c_char,
    pub block: *const c_char,
    pub activity: *const c_char,
    /// In a hook, NULL leaves the animation as it is, and "" ends it.
    pub animation: *const c_char,
    /// Your own data about the entity, as JSON.
    pub meta: *const c_char,
    pub say: *const c_char,
    /// The group to call `method` on.
    pub group: *const c_char,
    pub method: *const c_char,
    pub message: *const c_char,
    pub kind: TownclockEventKind,
    pub on: TownclockPhase,
    pub source: TownclockSource,
    pub state: TownclockState,
    pub facing: TownclockFacing,
    /// Whether it sets `visible`.
    pub has_visible: bool,
    pub visible: bool,
    /// The call was made earlier, and is repeated so that a fresh scene can catch up.
    pub catch_up: bool,
    /// How many numbers of `position` count, as in `TownclockCoordinates`.
    pub dimensions: u8,
}

impl Growing for TownclockEvent {}

fn event(event: &Event, texts: &mut Texts) -> TownclockEvent {
    use TownclockEventKind as Kind;
    let common =
        TownclockEvent { time: event.time.millis(), id: texts.lend(&event.id), ..Default::default() };
    match &event.kind {
        EventKind::Spawn(spawn) => TownclockEvent {
            kind: Kind::Spawn,
            name: texts.lend(&spawn.name),
            world: texts.lend(&spawn.world),
            position: spawn.position,
            dimensions: spawn.dimensions,
            state: spawn.state.into(),
            activity: texts.optional(spawn.activity.as_deref()),
            facing: spawn.facing.into(),
            animation: texts.optional(spawn.animation.as_deref()),
            has_visible: true,
            visible: spawn.visible,
            meta: texts.optional(spawn.meta.as_deref()),
            ..common
        },
        EventKind::Despawn { .. } => TownclockEvent { kind: Kind::Despawn, ..common },
        EventKind::Hook(hook) => TownclockEvent {
            kind: Kind::Hook,
            on: hook.on.into(),
            block: texts.optional(hook.block.as_deref()),
            animation: texts.optional(hook.animation.as_deref()),
            has_visible: hook.visible.is_some(),
            visible: hook.visible.unwrap_or_default(),
            say: texts.optional(hook.say.as_deref()),
            group: texts.optional(hook.group.as_deref()),
            method: texts.optional(hook.method.as_deref()),
            catch_up: hook.catch_up,
            ..common
        },
        EventKind::Block { on, block, source, .. } => {
            let (on, source) = (Some(*on).into(), Some(*source).into());
            TownclockEvent { kind: Kind::Block, on, block: texts.lend(block), source, ..common }
        }
        EventKind::Blocked { block, .. } => {
            TownclockEvent { kind: Kind::Blocked, block: texts.lend(block), ..common }
        }
        EventKind::LostSeat { block, .. } => {
            TownclockEvent { kind: Kind::LostSeat, block: texts.lend(block), ..common }
        }
        EventKind::Story { say, .. } => {
            TownclockEvent { kind: Kind::Story, say: texts.optional(say.as_deref()), ..common }
        }
        EventKind::StoryEnded { .. } => TownclockEvent { kind: Kind::StoryEnded, ..common },
        EventKind::StoryCycle { message, .. } => {
            TownclockEvent { kind: Kind::StoryCycle, message: texts.lend(message), ..common }
        }
        EventKind::OverrideReplaced { source, until, .. } => {
            let until = until.map_or(0, Moment::millis);
            TownclockEvent { kind: Kind::OverrideReplaced, source: Some(*source).into(), until, ..common }
        }
        EventKind::OverrideExpired { source, .. } => {
            TownclockEvent { kind: Kind::OverrideExpired, source: Some(*source).into(), ..common }
        }
        _ => common,
    }
}

/// Takes the oldest events, at most `capacity` of them. `count` is how many it took: call again until that is 0.
/// Events pile up until they are taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_take_events(
    town: *mut TownclockTown,
    events: *mut TownclockEvent,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, texts| {
        let (list, texts) = (List::sized(events, item_size, capacity, count)?, &mut texts.lock());
        list.fill(take_events_up_to(town, capacity).map(|one| event(&one, texts)))
    })
}
