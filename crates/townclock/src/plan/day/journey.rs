//! A journey: the walks, waits and rides that take her to one place through portals that keep a timetable.

use crate::content::Speed;
use crate::space::{PortalId, Position};
use crate::time::Moment;

/// What one step knows of its journey. The next part is planned as this one ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct JourneyPart {
    /// Where the whole journey leads, when it gets there, and her pace on foot.
    pub to: Position,
    pub arrives: Moment,
    pub speed: Speed,
    /// The timed portal that she waits for, rides, or begins this walk by crossing. A wait has none if she is
    /// only too early for her spot.
    pub portal: Option<PortalId>,
    pub is_ride: bool,
    /// When this part is over.
    pub ends: Moment,
}

impl JourneyPart {
    /// The same part, so many milliseconds later.
    pub fn shifted(&self, millis: i64) -> Self {
        Self {
            arrives: self.arrives.plus_millis(millis),
            ends: self.ends.plus_millis(millis),
            ..self.clone()
        }
    }
}
