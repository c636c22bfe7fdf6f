//! Taking an NPC over, and giving her back.

use std::ffi::c_char;

use townclock::Hold;

use crate::input::{self, Growing, TownclockAt, optional_text, text};
use crate::output::List;
use crate::result::{Outcome, TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask, change};

/// A request to interrupt an NPC.
#[repr(C)]
pub struct TownclockHold {
    pub size: u32,
    pub priority: u32,
    /// What `townclock_release` takes to end it; by default "default".
    pub name: *const c_char,
    /// Whether a block of a higher priority than `priority` may refuse.
    pub has_priority: bool,
    /// Interrupts her whatever her block's policy and priority.
    pub force: bool,
    pub reserved: [u8; 6],
}

impl Growing for TownclockHold {}

unsafe fn name<'a>(name: *const c_char) -> Outcome<&'a str> {
    Ok(optional_text(name, "hold")?.unwrap_or(Hold::DEFAULT_NAME))
}

/// Hands an NPC to you, for a talk or a fight, until every hold on her is released. `hold` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_interrupt(
    town: *mut TownclockTown,
    npc: *const c_char,
    hold: *const TownclockHold,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        let given = input::sized_or_default(hold, "hold")?;
        let is_ignored = !given.has_priority && given.priority != 0;
        input::check_unset(is_ignored, "hold.priority", "`has_priority` is not")?;
        let mut hold = Hold::named(name(given.name)?);
        if given.has_priority {
            hold = hold.priority(given.priority);
        }
        if given.force {
            hold = hold.force();
        }
        Ok(town.interrupt(text(npc, "npc")?, &hold)?)
    })
}

/// Ends a hold. When it was the last, she walks on from where she is. `hold` may be NULL, for "default".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_release(
    town: *mut TownclockTown,
    npc: *const c_char,
    hold: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.release(text(npc, "npc")?, name(hold)?)?))
}

/// Ends a hold, and says where you have left her. `hold` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_release_at(
    town: *mut TownclockTown,
    npc: *const c_char,
    hold: *const c_char,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.release_at(text(npc, "npc")?, name(hold)?, at.read("at")?)?))
}

/// The names of the holds on an NPC, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_holds(
    town: *const TownclockTown,
    npc: *const c_char,
    names: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        texts.fill(List::new(names, capacity, count)?, town.holds(text(npc, "npc")?)?)
    })
}

/// Replans her walk from where her puppet really stands, when it has been held up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_resync(
    town: *mut TownclockTown,
    npc: *const c_char,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.resync(text(npc, "npc")?, at.read("at")?)?))
}
