//! Where one entity is, and doing what.

use std::ffi::c_char;

use crate::input::{Growing, text};
use crate::output::Slot;
use crate::presence::TownclockCoordinates;
use crate::result::{TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask};
use crate::words::{TownclockFacing, TownclockPresence, TownclockSource, TownclockState};

/// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
#[repr(C)]
pub struct TownclockStatus {
    /// Exactly where it is, even indoors and unobserved; nowhere if it is absent or in an inventory.
    pub exact: TownclockCoordinates,
    pub id: *const c_char,
    /// Its name, or else its id. The texts from here on may be NULL.
    pub name: *const c_char,
    /// The entity whose inventory holds it.
    pub in_inventory_of: *const c_char,
    pub schedule: *const c_char,
    pub block: *const c_char,
    /// Where the block sends her, as a location: "bakery/oven".
    pub place: *const c_char,
    pub activity: *const c_char,
    pub tag: *const c_char,
    pub behavior: *const c_char,
    pub interaction: *const c_char,
    pub dialogue: *const c_char,
    pub animation: *const c_char,
    /// Your own data about it, as JSON.
    pub meta: *const c_char,
    /// The block's tags. The array lasts as long as its texts.
    pub tags: *const *const c_char,
    pub tag_count: u32,
    /// The index of the spot that she has at her place, or -1.
    pub spot: i32,
    pub state: TownclockState,
    pub presence: TownclockPresence,
    pub source: TownclockSource,
    pub facing: TownclockFacing,
    pub visible: bool,
    pub reserved: [u8; 7],
}

impl Growing for TownclockStatus {}

pub fn spot(spot: Option<u32>) -> i32 {
    spot.map_or(-1, u32::cast_signed)
}

/// Where an NPC or another entity is now, and doing what.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_status(
    town: *const TownclockTown,
    id: *const c_char,
    status: *mut TownclockStatus,
    status_size: usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, texts| {
        let (slot, status) = (Slot::sized(status, status_size, "status")?, town.status(text(id, "id")?)?);
        let texts = &mut texts.lock();
        slot.put(TownclockStatus {
            exact: TownclockCoordinates::new(status.exact, texts),
            id: texts.lend(status.id),
            name: texts.lend(status.name),
            in_inventory_of: texts.optional(status.in_inventory_of),
            schedule: texts.optional(status.schedule),
            block: texts.optional(status.block),
            place: texts.optional(status.place),
            activity: texts.optional(status.activity),
            tag: texts.optional(status.tag),
            behavior: texts.optional(status.behavior),
            interaction: texts.optional(status.interaction),
            dialogue: texts.optional(status.dialogue),
            animation: texts.optional(status.animation),
            meta: texts.optional(status.meta),
            tags: texts.list(status.tags),
            tag_count: status.tags.len() as u32,
            spot: spot(status.spot),
            state: status.state.into(),
            presence: status.presence.into(),
            source: status.source.into(),
            facing: status.facing.into(),
            visible: status.visible,
            reserved: [0; _],
        });
        Ok(())
    })
}
