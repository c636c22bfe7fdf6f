//! Taking events a few at a time.

use super::{Event, Town};

impl Town {
    /// As [`take_events`](Self::take_events), for a buffer of a fixed size. The rest stay for the next call.
    pub fn take_events_up_to(&mut self, most: usize) -> impl ExactSizeIterator<Item = Event> {
        self.events.drain(..most.min(self.events.len()))
    }
}
