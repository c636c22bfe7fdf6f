//! A frame for the C# package, which keeps its own list of puppets and so need hear only of what has changed.
//!
//! It is not in the header and promises nothing, since that package ships with its own copy of this library.

use townclock::Troupe;
use townclock::tools::renewed_puppets;

use crate::arguments::{handle, items_mut};
use crate::output::{List, Out};
use crate::result::{Failure, TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask};
use crate::types::TownclockPuppet;

/// A puppet of which more than the position and the offset may have changed.
#[repr(C)]
pub struct TownclockPuppetUpdate {
    pub index: usize,
    pub puppet: TownclockPuppet,
}

/// Gives a position and an offset for each puppet, and the updates since the last call. Each list has room for `capacity`
/// puppets. It must not be mixed with `townclock_puppets`, which would take those updates.
///
/// cbindgen:ignore
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_private_update_puppets(
    town: *const TownclockTown,
    positions: *mut f64,
    updates: *mut TownclockPuppetUpdate,
    capacity: usize,
    count: *mut usize,
    update_count: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |_, texts| {
        let (positions, count) =
            (items_mut(positions.cast::<[[f64; 3]; 2]>(), capacity, "positions")?, Out::new(count, "count")?);
        let updates = List::new(updates, capacity, update_count)?;
        let (mut troupe, texts) = (handle(town, "town")?.troupe(), &mut texts.lock());
        let mut total = 0;
        for puppet in troupe.puppets() {
            if let Some(position) = positions.get_mut(total) {
                position.write([puppet.at.position, puppet.offset]);
            }
            total += 1;
        }
        count.put(total);
        if total > capacity {
            // The next call then renews them all, so that none of these updates is lost.
            *troupe = Troupe::default();
            return Err(Failure(TownclockResult::ShortBuffer, "the puppets do not fit".into()));
        }
        let update =
            |(index, puppet)| TownclockPuppetUpdate { index, puppet: TownclockPuppet::new(&puppet, texts) };
        updates.fill(renewed_puppets(&troupe).map(update))
    })
}
