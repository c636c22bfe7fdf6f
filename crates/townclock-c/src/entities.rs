//! Listing, creating and moving entities.

use std::ffi::c_char;

use crate::input::{TownclockAt, text};
use crate::output::{List, Slot};
use crate::result::{TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask, change};

/// The id of every entity, NPCs included: the authored ones, then those created since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_entities(
    town: *const TownclockTown,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| texts.fill(List::new(ids, capacity, count)?, town.entities()))
}

/// The id of every NPC, in the same order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_npcs(
    town: *const TownclockTown,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| texts.fill(List::new(ids, capacity, count)?, town.npcs()))
}

/// The ids of the entities that this one holds, in the order given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_inventory(
    town: *const TownclockTown,
    id: *const c_char,
    ids: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        texts.fill(List::new(ids, capacity, count)?, town.inventory(text(id, "id")?)?)
    })
}

/// Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or a
/// `routine`. An NPC starts `at` a location if it names one, and else where her day has her. One with no id gets a
/// UUID made from the seed. `id` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_create(
    town: *mut TownclockTown,
    json: *const c_char,
    id: *mut *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, texts| {
        let created = town.create_from_json(text(json, "json")?)?;
        Slot::optional(id).inspect(|id| id.put(texts.lock().lend(&created)));
        Ok(())
    })
}

/// Removes an entity or an NPC. What it held is left where it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_remove(
    town: *mut TownclockTown,
    id: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.remove(text(id, "id")?)?))
}

/// Moves a free entity or an interrupted NPC. A scheduled NPC is not moved: this only sets her drift.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_place(
    town: *mut TownclockTown,
    id: *const c_char,
    at: TownclockAt,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.place(text(id, "id")?, at.read("at")?)?))
}

/// Puts an entity in another's inventory, taking it from wherever it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_give(
    town: *mut TownclockTown,
    id: *const c_char,
    to: *const c_char,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.give(text(id, "id")?, text(to, "to")?)?))
}
