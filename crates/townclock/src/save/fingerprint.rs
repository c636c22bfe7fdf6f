//! Fingerprints: short hashes by which a load recognises a schedule, a block or a route in changed content.
//!
//! Released saves hold them, in the `likeness` and `route` fields, so their values must never change.

use crate::content::{Block, Content, Location, Schedule};
use crate::digest::{mix, of_bytes};
use crate::space::Route;

/// Hashes a block's places, activity and calls, but not its times.
pub(super) fn of_block(block: &Block) -> u32 {
    let places = block.at.iter().map(|location| match location {
        Location::Place(place) => &*place.label,
        Location::Binding(name) => name,
        Location::Nowhere => "",
        Location::With(escort) => &escort.leader,
    });
    of_block_at(block, places)
}

/// Returns the fingerprint that the block would have at these places.
pub(super) fn of_block_at<'a>(block: &'a Block, places: impl Iterator<Item = &'a str>) -> u32 {
    let mut sum = places.chain(block.activity.as_deref()).map(of_word).fold(0, join);
    for hook in block.hooks() {
        sum = hook
            .calls
            .iter()
            .fold(sum, |sum, call| join(join(sum, of_word(&call.group)), of_word(&call.method)));
    }
    sum
}

pub(super) fn of_schedule(schedule: &Schedule) -> u32 {
    schedule.blocks.iter().map(of_block).fold(0, join)
}

pub(super) fn of_route(content: &Content, route: &Route) -> u32 {
    let parts = route.legs().flat_map(|(world, points)| {
        let numbers = points.iter().flat_map(|point| [point.x, point.y, point.z]);
        numbers.map(|number| mix(number.cast_unsigned()) as u32).chain([of_word(&content.world(world).id)])
    });
    parts.fold(0, join)
}

fn of_word(word: &str) -> u32 {
    of_bytes(word.as_bytes()) as u32
}

fn join(earlier: u32, next: u32) -> u32 {
    mix(u64::from(earlier) << 32 | u64::from(next)) as u32
}
