//! Snapshots.

use townclock::Snapshot;

use crate::arguments::{self, handle};
use crate::output::NewHandle;
use crate::result::{TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask, change};

/// A town's state at one instant, in memory, for rewind and rollback.
pub struct TownclockSnapshot(Snapshot);

/// Takes a snapshot of all that a save would hold, and of unsaved fields too. It may outlive the town.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_snapshot(
    town: *const TownclockTown,
    snapshot: *mut *mut TownclockSnapshot,
    error: *mut TownclockError,
) -> TownclockResult {
    let snapshot = NewHandle::new(snapshot, "snapshot");
    ask(town, error, |town, _| snapshot.map(|snapshot| snapshot.put(TownclockSnapshot(town.snapshot()))))
}

/// Goes back, or forward, to a snapshot of a town that was made from the same content handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_restore(
    town: *mut TownclockTown,
    snapshot: *const TownclockSnapshot,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.restore(&handle(snapshot, "snapshot")?.0)?))
}

/// NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_snapshot_free(snapshot: *mut TownclockSnapshot) {
    arguments::free(snapshot);
}
