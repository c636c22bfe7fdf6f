//! Recording a play-through as a script, and serving it to the viewer.

use std::ffi::c_char;

use crate::output::List;
use crate::result::{Failure, TownclockError, TownclockResult};
use crate::town::{TownclockTown, change};

/// Ends the log, and writes it. If it does not fit, the recording goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_stop_recording(
    town: *mut TownclockTown,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        let (buffer, mut stopped) = (List::for_text(text, capacity, length)?, town.clone());
        let script = stopped.stop_recording();
        buffer.put_text(
            script.ok_or_else(|| Failure(TownclockResult::Refused, "nothing is being recorded".into()))?,
        )?;
        townclock::tools::attach::replace_with_clone(town, stopped);
        Ok(())
    })
}

/// Lets `townclock view --attach` watch this town until it is freed. It listens on 127.0.0.1, at `port` or with 0 at
/// 7413. Call it again for each new town. The release library has no server, and answers TOWNCLOCK_REFUSED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_serve_viewer(
    town: *mut TownclockTown,
    port: u16,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| Ok(town.serve_viewer((port != 0).then_some(port)).map(drop)?))
}
