//! Knowing a schedule or a block again by what it says, when a patch has changed its id.

use crate::content::{Block, Location, Schedule};
use crate::digest::of_bytes;

/// Where she goes and what she does there, but not when.
pub(super) fn of_block(block: &Block) -> u32 {
    let places = block.at.iter().map(|location| match location {
        Location::Place(place) => &*place.label,
        Location::Binding(name) => name,
        Location::Nowhere => "",
    });
    let calls = block.calls();
    let words =
        places.chain(block.activity.as_deref()).chain(calls.flat_map(|call| [&*call.group, &*call.method]));
    words.fold(0, |likeness, word| join(likeness, of_bytes(word.as_bytes()) as u32))
}

pub(super) fn of_schedule(schedule: &Schedule) -> u32 {
    schedule.blocks.iter().map(of_block).fold(0, join)
}

fn join(earlier: u32, next: u32) -> u32 {
    crate::digest::mix(u64::from(earlier) << 32 | u64::from(next)) as u32
}
