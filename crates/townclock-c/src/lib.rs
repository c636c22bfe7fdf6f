//! Townclock's C library. `include/townclock.h` is generated from this source, comments and all.
//!
//! Every function has the one safety contract that opens that header: a pointer is null, or valid for what
//! its type and its stated size say, and a handle that is not `const` is not in use elsewhere.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "see above")]

// The header lists functions in the order of these modules.
mod result;

mod content;

mod files;
mod report;

mod town;

mod clock;
mod events;
mod presence;
mod status;

mod entities;
mod holds;
mod overrides;
mod values;

mod day;
mod find;
mod routes;
mod why;

mod saves;
mod snapshots;

mod recording;
mod words;

// These export nothing.
mod input;
mod output;
mod texts;

use std::ffi::c_char;

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn townclock_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
