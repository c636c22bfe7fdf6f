//! The schedules that apply to an NPC. `plan` works them out, and keeps them with her day.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::content::Schedule;

/// The schedules that apply on one day. For each source they are in the order in which they were tried: the
/// partial ones that hold, and then at most one that is not partial.
pub(crate) type Picked = SmallVec<[Arc<Schedule>; 3]>;

/// The schedules of today and the days either side. Each day is judged by its own date and dice, and by the facts
/// as they are now.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picks {
    pub today: Picked,
    /// Their night blocks run on into today.
    pub yesterday: Picked,
    /// She may have to set off for one of their blocks today. It is empty if she has no `arrive` block.
    pub tomorrow: Picked,
    /// The schedules that were picked at today's dawn, among those that are judged only then.
    pub at_dawn: Picked,
    /// The same for yesterday's dawn.
    pub at_last_dawn: Picked,
}

impl Picks {
    pub fn lists(&self) -> [&Picked; 5] {
        let Self { today, yesterday, tomorrow, at_dawn, at_last_dawn } = self;
        [today, yesterday, tomorrow, at_dawn, at_last_dawn]
    }

    pub fn from_lists([today, yesterday, tomorrow, at_dawn, at_last_dawn]: [Picked; 5]) -> Self {
        Self { today, yesterday, tomorrow, at_dawn, at_last_dawn }
    }
}
