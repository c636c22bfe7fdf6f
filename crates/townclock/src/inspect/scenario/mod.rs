//! The two implementations of [`Scenario`](crate::state::Scenario): a [`FixedDay`] for the proof, and a playback
//! for its examples and for fixed facts.

mod beats;
mod clock_facts;
mod example;
mod fixed_day;
mod playback;
mod rolls;

pub(super) use beats::{BeatStatus, by_the_clock, turning_minutes};
pub(super) use clock_facts::{ClockFact, ClockFacts};
pub(super) use fixed_day::FixedDay;
pub(super) use rolls::{EARLIEST, LATEST, RelativeDay, Roll, Rolls};
