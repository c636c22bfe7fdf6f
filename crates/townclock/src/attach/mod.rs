//! Serving a running town to the viewer.

#[cfg(all(any(debug_assertions, feature = "attach"), not(target_family = "wasm")))]
mod serving;
pub(crate) mod wire;

#[cfg(not(all(any(debug_assertions, feature = "attach"), not(target_family = "wasm"))))]
mod serving {
    use crate::{Error, Town};

    pub(super) fn start(_: &mut Town, _: u16) -> Result<u16, Error> {
        Err(Error::refused(match cfg!(target_family = "wasm") {
            true => "WebAssembly cannot listen for the viewer; open a recording in it instead",
            false => "this is a release build of Townclock, and only a debug build can serve the viewer",
        }))
    }
}

use crate::{Error, Town};

impl Town {
    /// Lets `townclock view --attach` watch this town from now on, and returns the port.
    ///
    /// It listens on 127.0.0.1, at `port` or else 7413, until the town is dropped. Port 0 takes any. A thread of its own
    /// does the work, and the viewer can only watch. A clone is not served. Call it again for each new town, which
    /// takes the port over from the last.
    ///
    /// # Errors
    /// If another program has the port, or this build cannot serve. One can that has debug assertions or the feature
    /// `attach`, and is not WebAssembly.
    pub fn serve_viewer(&mut self, port: Option<u16>) -> Result<u16, Error> {
        serving::start(self, port.unwrap_or(wire::USUAL_PORT))
    }
}
