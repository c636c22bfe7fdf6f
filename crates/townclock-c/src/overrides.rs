//! Giving an override. One struct holds what Rust takes as a builder and a range.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ops::Bound;

use townclock::build::{Block, Override};

use crate::arguments::{self, Growing, optional_text, text};
use crate::values::{TownclockMoment, unless_zero};

use crate::result::{Failure, Outcome, TownclockError, TownclockResult};
use crate::town::{TownclockTown, change};
use crate::types::TownclockSource;

/// What an NPC does in place of her schedule, and when. It has either `at` or `json`.
#[repr(C)]
pub struct TownclockOverride {
    pub size: u32,
    pub reserved: u32,
    /// By default, now.
    pub from: TownclockMoment,
    /// By default, until it is cleared.
    pub until: TownclockMoment,
    /// The location where she goes and stays.
    pub at: *const c_char,
    /// What she does `at` that location, or NULL.
    pub activity: *const c_char,
    /// An object with any of a block's fields, or with `blocks` that repeat each day.
    pub json: *const c_char,
}

impl Growing for TownclockOverride {}

impl TownclockOverride {
    unsafe fn read(&self) -> Outcome<Override> {
        let (at, json) = (optional_text(self.at, "what.at")?, optional_text(self.json, "what.json")?);
        match (at, optional_text(self.activity, "what.activity")?, json) {
            (Some(at), None, None) => Ok(Override::at(at)),
            (Some(at), Some(activity), None) => Ok(Override::of(Block::at(at).activity(activity))),
            (None, None, Some(json)) => Ok(Override::from_json(json)?),
            (None, _, None) => Err(Failure::null("what.at")),
            _ => Err(Failure::bad_value("an override with `json` has its `at` and `activity` in that")),
        }
    }
}

/// Puts an override in one of an NPC's five slots, ahead of that source's own schedule. When it begins, it replaces
/// the one that is in force.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_set_override(
    town: *mut TownclockTown,
    npc: *const c_char,
    source: MaybeUninit<TownclockSource>,
    what: *const TownclockOverride,
    error: *mut TownclockError,
) -> TownclockResult {
    change(town, error, |town, _| {
        let what = arguments::sized(what, "what")?;
        let from = unless_zero(what.from).map_or(Bound::Unbounded, Bound::Included);
        let until = unless_zero(what.until).map_or(Bound::Unbounded, Bound::Excluded);
        Ok(town.set_override(
            text(npc, "npc")?,
            TownclockSource::read(source)?,
            &what.read()?,
            (from, until),
        )?)
    })
}
