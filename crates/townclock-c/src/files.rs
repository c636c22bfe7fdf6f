//! Reading a town through the host's own file system.

use std::ffi::{CStr, CString, c_char, c_void};
use std::io;

use townclock::Files;

use crate::arguments::{self, Growing};
use crate::result::{Failure, TownclockResult, guard};

/// Where a callback of `TownclockFiles` puts its answer. It lasts until the callback returns.
#[derive(Default)]
pub struct TownclockSink {
    pieces: Vec<Vec<u8>>,
    failure: Option<String>,
}

/// Where a town's files come from: an engine's pack, an archive, or memory.
///
/// Paths have `/` between their parts. They are the town file's path with its last part replaced, so a prefix
/// such as "pak://" is kept. Callbacks run on the calling thread, and must not throw or `longjmp`.
#[repr(C)]
pub struct TownclockFiles {
    pub size: u32,
    pub reserved: u32,
    /// Passed to the callbacks.
    pub context: *mut c_void,
    /// Writes the whole of a file to `sink`, in any number of pieces. Returns false if there is no such file.
    pub read: Option<
        unsafe extern "C" fn(context: *mut c_void, path: *const c_char, sink: *mut TownclockSink) -> bool,
    >,
    /// Writes each name in a folder to `sink`, one piece a name. The names of folders end with `/`, and so does
    /// `folder` unless it is empty. Returns false if there is no such folder. Only patterns need it: it may be NULL.
    pub list: Option<
        unsafe extern "C" fn(context: *mut c_void, folder: *const c_char, sink: *mut TownclockSink) -> bool,
    >,
}

impl Growing for TownclockFiles {}

/// Copies a piece of a file, or one name without its NUL. If it fails, so does the reading of that file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_sink_write(
    sink: *mut TownclockSink,
    bytes: *const c_void,
    length: usize,
) -> TownclockResult {
    guard(std::ptr::null_mut(), || {
        let sink = sink.as_mut().ok_or_else(|| Failure::null("sink"))?;
        let piece = arguments::items(bytes.cast::<u8>(), length, "bytes");
        sink.pieces.push(piece.inspect_err(|failure| sink.failure = Some(failure.1.clone()))?.to_vec());
        Ok(())
    })
}

/// Says why a file or a folder that exists cannot be read. That becomes an issue, at the place that names it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_sink_fail(
    sink: *mut TownclockSink,
    cause: *const c_char,
) -> TownclockResult {
    guard(std::ptr::null_mut(), || {
        let sink = sink.as_mut().ok_or_else(|| Failure::null("sink"))?;
        // The system's own messages may be in any encoding, and the failure must not be lost for that.
        let cause = if cause.is_null() { c"no cause was given" } else { CStr::from_ptr(cause) };
        sink.failure = Some(cause.to_string_lossy().into());
        Ok(())
    })
}

impl TownclockFiles {
    fn ask(
        &self,
        callback: Option<unsafe extern "C" fn(*mut c_void, *const c_char, *mut TownclockSink) -> bool>,
        name: &str,
        path: &str,
    ) -> io::Result<Vec<Vec<u8>>> {
        let callback =
            callback.ok_or_else(|| io::Error::other(format!("the game's files have no `{name}`")))?;
        let (path, mut sink) = (CString::new(path)?, TownclockSink::default());
        // SAFETY: this struct only ever comes from a caller, who vouches for its callbacks.
        let exists = unsafe { callback(self.context, path.as_ptr(), &raw mut sink) };
        match sink.failure {
            Some(cause) => Err(io::Error::other(cause)),
            None if exists => Ok(sink.pieces),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Files for TownclockFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.ask(self.read, "read", path)?.concat())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.ask(self.list, "list", folder)?.iter().map(|piece| listed_name(piece)).collect()
    }
}

/// What is not a name would match no pattern, and the town would load with files missing.
fn listed_name(piece: &[u8]) -> io::Result<String> {
    let name = String::from_utf8_lossy(piece);
    let fault = if name.contains('\0') {
        "has a NUL: leave that out of its length"
    } else if name.trim_end_matches('/').contains('/') {
        "is a path: give only its last part"
    } else {
        return Ok(name.into());
    };
    Err(io::Error::other(format!("the game's `list` gave {name:?}, which {fault}")))
}
