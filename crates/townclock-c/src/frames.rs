//! What a game calls each frame.

use std::ffi::c_char;
use std::time::Duration;

use townclock::tools::protocol::Dot;
use townclock::tools::take_events_up_to;

use crate::arguments::{self, Growing, text};
use crate::output::{List, Out};
use crate::result::{TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask, change};
use crate::types::{TownclockDot, TownclockEvent, TownclockPuppet};

/// A scheduled NPC's puppet, as last given to `townclock_place`, less her true position.
#[repr(C)]
pub struct TownclockDrift {
    pub offset: [f64; 3],
    /// False if the puppet has not written back, or was in another world.
    pub is_known: bool,
    pub reserved: [u8; 7],
}

impl Growing for TownclockDrift {}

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
        list.fill(take_events_up_to(town, capacity).map(|one| TownclockEvent::new(&one, texts)))
    })
}

/// Every puppet as it is now: the one question that a frame needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_puppets(
    town: *const TownclockTown,
    puppets: *mut TownclockPuppet,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |_, texts| {
        let list = List::sized(puppets, item_size, capacity, count)?;
        let (troupe, texts) = (arguments::handle(town, "town")?.troupe(), &mut texts.lock());
        list.fill(troupe.puppets().map(|puppet| TownclockPuppet::new(&puppet, texts)))
    })
}

/// The dots for a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_dots(
    town: *const TownclockTown,
    dots: *mut TownclockDot,
    item_size: usize,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let texts = &mut texts.lock();
        let dot = |(id, at)| TownclockDot::new(&Dot { id, at }, texts);
        List::sized(dots, item_size, capacity, count)?.fill(town.dots().map(dot))
    })
}

/// How far an NPC's puppet has strayed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_drift(
    town: *const TownclockTown,
    npc: *const c_char,
    drift: *mut TownclockDrift,
    drift_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let (out, drift) = (Out::sized(drift, drift_size, "drift")?, town.drift(text(npc, "npc")?)?);
        out.put(TownclockDrift {
            offset: drift.unwrap_or_default(),
            is_known: drift.is_some(),
            reserved: [0; _],
        });
        Ok(())
    })
}

/// Spends about so many microseconds of real time on work that would otherwise fall in one later frame: tomorrow's
/// days, the ways round a door that has shut, and the routes that puppets are about to walk. Call it once a frame.
/// It changes no position and no hash. `is_work_left` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_prepare(
    town: *mut TownclockTown,
    budget_micros: u32,
    is_work_left: *mut bool,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        let is_left = town.prepare(Duration::from_micros(budget_micros.into()));
        Out::optional(is_work_left).inspect(|out| out.put(is_left));
        Ok(())
    })
}
