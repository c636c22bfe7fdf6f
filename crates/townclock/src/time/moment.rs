//! An instant of game time.

use std::ops::{Bound, RangeBounds};

use super::{DAY, LAST_DAY, MINUTE};

/// An instant of game time, in whole milliseconds since day 1 began.
///
/// A [`Calendar`](super::Calendar) reads and writes moments as text, such as `3 09:40`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment(pub(crate) i64);

impl Moment {
    /// The start of day 1.
    pub const START: Self = Self(0);
    /// The last instant that a town can reach.
    pub(crate) const LAST: Self = Self(LAST_DAY as i64 * DAY - 1);
    /// A moment later than all others, used as the end of something that never ends.
    pub(crate) const NEVER: Self = Self(i64::MAX);

    /// The moment that many milliseconds after [`Moment::START`].
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Milliseconds since [`Moment::START`].
    pub const fn millis(self) -> i64 {
        self.0
    }

    /// The moment at which a game day begins. Days count from 1.
    pub const fn start_of_day(day: u32) -> Self {
        Self((day as i64 - 1) * DAY)
    }

    /// The game day that holds this moment. Days count from 1.
    pub fn day(self) -> u32 {
        (self.0.div_euclid(DAY) + 1).clamp(0, u32::MAX.into()) as u32
    }

    /// This moment moved by some milliseconds.
    #[must_use]
    pub const fn plus_millis(self, millis: i64) -> Self {
        Self(self.0.saturating_add(millis))
    }

    /// This moment moved by some game minutes.
    #[must_use]
    pub const fn plus_minutes(self, minutes: i64) -> Self {
        self.plus_millis(minutes.saturating_mul(MINUTE))
    }

    /// Returns a range as a half-open pair. An unbounded end is `None`.
    pub(crate) fn ends_of(range: impl RangeBounds<Self>) -> (Option<Self>, Option<Self>) {
        let from = match range.start_bound() {
            Bound::Included(from) => Some(*from),
            Bound::Excluded(from) => Some(from.plus_millis(1)),
            Bound::Unbounded => None,
        };
        let until = match range.end_bound() {
            Bound::Included(until) => Some(until.plus_millis(1)),
            Bound::Excluded(until) => Some(*until),
            Bound::Unbounded => None,
        };
        (from, until)
    }

    /// Whole minutes since this moment's game day began.
    pub(crate) fn minute_of_day(self) -> u32 {
        (self.0.rem_euclid(DAY) / MINUTE) as u32
    }

    /// The rollover that ends this moment's game day.
    pub(crate) fn next_rollover(self) -> Self {
        Self::start_of_day(self.day() + 1)
    }
}
