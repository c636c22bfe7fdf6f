//! Game time: instants in whole milliseconds, and the calendar that names them.

mod calendar;
mod clock;
mod moment;

pub(crate) use calendar::Season;
pub use calendar::{Calendar, Date};
pub(crate) use clock::ClockTime;
pub use moment::Moment;

/// The milliseconds in a game minute.
pub(crate) const MINUTE: i64 = 60_000;
pub(crate) const DAY_MINUTES: u32 = 1_440;
/// The milliseconds in a game day.
pub(crate) const DAY: i64 = MINUTE * DAY_MINUTES as i64;
/// The last game day. A jump may compile every day on its way, so a typo must not ask for billions.
pub(crate) const LAST_DAY: u32 = 1_000_000;
