//! Software prefetching, by reading a little of each part of a day and using none of it.
//!
//! A crowd's days do not fit in the CPU's caches. When many are touched in a row, their waits for memory overlap.

use std::hint::black_box;
use std::sync::Arc;

use crate::plan::day::StoredDay;
use crate::plan::{Context, Plans};
use crate::state::EntityIx;

impl StoredDay {
    #[inline]
    pub fn prefetch(&self) {
        match self {
            StoredDay::Open(plan) => {
                let steps = plan.steps.iter().take(4).map(|step| (step.start, step.stage, step.look.visible));
                steps.for_each(|step| _ = black_box(step));
                plan.claims
                    .iter()
                    .for_each(|claim| _ = black_box((claim.to, claim.spare, claim.instance.day)));
                black_box(plan.picks.today.len());
            }
            StoredDay::Folded(_) => {}
            StoredDay::Packed { packed, .. } => {
                let packed_steps = &packed.packed_steps;
                let start = |index: usize| packed_steps[index.min(packed_steps.len() - 1)].start;
                black_box((
                    [0, 2, 4, 6, 8, 10].map(start),
                    packed.opened.get().is_some(),
                    packed.settings.1,
                    packed.day,
                ));
            }
        }
    }
}

impl Plans {
    /// For a pass over all NPCs in order: prefetches the next few, at every so many rows.
    pub fn prefetch_after(&self, context: Context, npc: EntityIx) {
        const ROWS: usize = 32;
        for row in (npc.row()..npc.row() + ROWS).take_while(|_| npc.row().is_multiple_of(ROWS)) {
            self.days.get(row).into_iter().for_each(|day| context.prefetch(EntityIx::at(row), Some(day)));
        }
    }
}

impl Context<'_> {
    /// Prefetches her day, and the parts of her definition that a compile reads.
    pub(in crate::plan) fn prefetch(&self, npc: EntityIx, day: Option<&StoredDay>) {
        day.into_iter().for_each(StoredDay::prefetch);
        let entity = &self.state.entities[npc];
        let schedule = entity.def.npc.as_ref().and_then(|npc| npc.schedules.first());
        black_box((entity.id().bytes().next(), schedule.map(Arc::as_ptr)));
        if let Some(StoredDay::Packed { packed, .. }) = day {
            black_box(packed.seats.first().map(|seat| seat.from));
        }
        entity.bindings().for_each(|(_, place)| _ = black_box(place.at.site));
    }
}
