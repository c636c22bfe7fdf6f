//! Explanations.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use townclock::{Moment, Why};

use crate::arguments::{self, choice};
use crate::output::List;
use crate::result::{Failure, Outcome, TownclockError, TownclockResult};
use crate::town::{TownclockTown, ask};
use crate::values::TownclockMoment;

/// The form of an explanation.
#[repr(u32)]
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "only C makes these")]
pub enum TownclockFormat {
    /// A page for people, as `townclock why` prints it.
    Text = 0,
    /// One object, as `townclock why --json` prints it.
    Json = 1,
}

unsafe fn explain(why: &Why, format: MaybeUninit<TownclockFormat>) -> Outcome<String> {
    match choice(format, 0..=1) {
        Ok(TownclockFormat::Text) => Ok(why.to_string()),
        Ok(TownclockFormat::Json) => Ok(why.to_json()),
        Err(number) => Err(Failure::bad_value(format!("{number} is not a format"))),
    }
}

/// Why an NPC is doing what she is now: what each of her five slots holds, which won, and why the rest lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_why(
    town: *const TownclockTown,
    npc: *const c_char,
    format: MaybeUninit<TownclockFormat>,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        List::for_text(text, capacity, length)?
            .put_text(explain(&town.why(arguments::text(npc, "npc")?)?, format)?)
    })
}

/// The same, at a moment to come if you do nothing until then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn townclock_why_at(
    town: *const TownclockTown,
    npc: *const c_char,
    moment: TownclockMoment,
    format: MaybeUninit<TownclockFormat>,
    text: *mut c_char,
    capacity: usize,
    length: *mut usize,
    error: *mut TownclockError,
) -> TownclockResult {
    ask(town, error, |town, _| {
        let buffer = List::for_text(text, capacity, length)?;
        buffer.put_text(explain(
            &town.why_at(arguments::text(npc, "npc")?, Moment::from_millis(moment))?,
            format,
        )?)
    })
}
