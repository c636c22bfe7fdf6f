//! For each seat, the time of its latest booking and of any that lead up to that with no gap.
//!
//! Most seats that are taken can be passed over by this alone, and so can whole groups of them.

use crate::time::Moment;

pub(super) const GROUP: usize = 32;

/// A run that rules nothing out.
const UNKNOWN: Run = Run { from: Moment::NEVER, to: Moment::NEVER };

#[derive(Clone, Copy)]
struct Run {
    from: Moment,
    to: Moment,
}

#[derive(Default)]
pub(super) struct LatestRuns {
    by_seat: Vec<Run>,
    /// The latest start and the earliest end among each [`GROUP`] seats.
    by_group: Vec<Run>,
}

impl Run {
    fn covers(self, starts_before: Moment, ends_after: Moment) -> bool {
        self.from < starts_before && self.to > ends_after
    }
}

impl LatestRuns {
    pub fn new(seats: usize) -> Self {
        Self { by_seat: vec![UNKNOWN; seats], by_group: vec![UNKNOWN; seats.div_ceil(GROUP)] }
    }

    pub fn book(&mut self, seat: usize, from: Moment, to: Moment) {
        let earlier = self.by_seat[seat];
        self.set(seat, Run { from: if earlier.to == from { earlier.from } else { from }, to });
    }

    /// A run may be wrong once a booking has been taken off its seat.
    pub fn forget(&mut self, seat: usize) {
        self.set(seat, UNKNOWN);
    }

    fn set(&mut self, seat: usize, run: Run) {
        self.by_seat[seat] = run;
        let group = self.by_seat[seat - seat % GROUP..].iter().take(GROUP);
        self.by_group[seat / GROUP] =
            group.fold(run, |all, one| Run { from: all.from.max(one.from), to: all.to.min(one.to) });
    }

    pub fn is_taken(&self, seat: usize, starts_before: Moment, ends_after: Moment) -> bool {
        self.by_seat[seat].covers(starts_before, ends_after)
    }

    pub fn is_group_taken(&self, group: usize, starts_before: Moment, ends_after: Moment) -> bool {
        self.by_group[group].covers(starts_before, ends_after)
    }
}
