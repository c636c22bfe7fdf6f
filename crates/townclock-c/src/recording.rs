//! Recording a play-through as a script.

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
        *town = stopped;
        Ok(())
    })
}
