//! Townclock's C library. `include/townclock.h` is generated from this source, comments and all.
//! `types.rs` and `calls.rs` are generated too, from the protocol.
//!
//! Every function has the one safety contract that opens that header: a pointer is null, or valid for what
//! its type and its stated size say, and a handle that is not `const` is not in use elsewhere.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "see above")]

// Each module imports only from those above it. The header lists functions in this order.
mod result;

mod arguments;

mod output;

mod texts;

mod values;

mod types;

mod files;
mod options;
mod report;

mod content;

mod town;

mod calendar;
mod calls;
mod find;
mod frames;
mod overrides;
mod puppet_updates;
mod recording;
mod routes;
mod saves;
mod snapshots;
mod why;

use std::ffi::c_char;

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn townclock_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
