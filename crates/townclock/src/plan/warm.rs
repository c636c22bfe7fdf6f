//! Reading a little of each part of a day, and using none of it.
//!
//! A crowd's days do not fit in the CPU's caches. Warmed many in a row, their waits for memory overlap.

use std::hint::black_box;
use std::sync::Arc;

use super::Context;
use super::day::Day;
use crate::state::EntityIx;

impl Day {
    #[inline]
    pub fn warm(&self) {
        match self {
            Day::Open(plan) => {
                let steps = plan.steps.iter().take(4).map(|step| (step.start, step.stage, step.look.visible));
                steps.for_each(|step| _ = black_box(step));
                plan.claims.iter().for_each(|claim| _ = black_box((claim.to, claim.spare, claim.duty.day)));
                black_box(plan.picks.today[0].is_some());
            }
            Day::Packed { packed, .. } => {
                let visits = &packed.visits;
                let start = |index: usize| visits[index.min(visits.len() - 1)].start;
                black_box((
                    [0, 2, 4, 6, 8, 10].map(start),
                    packed.opened.get().is_some(),
                    packed.gait.1,
                    packed.day,
                ));
            }
        }
    }
}

impl Context<'_> {
    /// With the parts of her definition that a compile reads.
    pub(super) fn warm(&self, npc: EntityIx, day: Option<&Day>) {
        day.into_iter().for_each(Day::warm);
        let entity = &self.state.entities[npc];
        let schedule = entity.def.npc.as_ref().and_then(|npc| npc.schedules.first());
        black_box((entity.id().bytes().next(), schedule.map(Arc::as_ptr)));
        if let Some(Day::Packed { packed, .. }) = day {
            black_box(packed.seats.first().map(|seat| seat.from));
        }
        entity.bindings().for_each(|(_, place)| _ = black_box(place.at.site));
    }
}
