//! What the command line, the viewer and the engine adapters need, and games do not.
//!
//! None of this is part of the API: any version may change it. The crates that use it ask for this
//! exact version of the library.

pub mod describe;
mod lines;
mod random;
mod verify;

pub use lines::{Lines, lines};
pub use random::RandomPlay;
pub use verify::{Mismatch, Verifier};

pub use crate::save::show_save;
use crate::{Calendar, Error, Event, Moment, Search, Town};

/// A script's line as strict JSON, to look at before playing it. It is none where the line has no answer.
pub fn strict_line(line: &str) -> Option<Result<String, Error>> {
    Some(crate::script::parse(line)?.map(|json| json.to_string()))
}

/// As [`Town::take_events`], for a buffer of a fixed size. The rest stay for the next call.
pub fn take_events_up_to(town: &mut Town, most: usize) -> impl ExactSizeIterator<Item = Event> {
    town.events.drain(..most.min(town.events.len()))
}

/// Where [`Town::find`] ends a search that is given no end.
pub fn end_of_search(search: Search, calendar: &Calendar, from: Moment) -> Moment {
    search.usual_end(calendar, from)
}
