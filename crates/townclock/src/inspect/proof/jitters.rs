//! The outcomes of jitter that are worth trying on a day.

use std::collections::BTreeSet;

use super::stage::Stage;
use crate::content::{Block, Schedule, Source};
use crate::state::{EARLIEST, EntityIx, LATEST, Roll};
use crate::text::Name;
use crate::time::DAY_MINUTES;

/// Up to this many blocks with jitter in one day, every combination of their extremes is tried.
const FEW_JITTERS: usize = 4;

/// Blocks, each with how its jitter comes out.
type Pattern<'a> = Vec<(&'a Name, u32)>;

impl Stage<'_> {
    pub fn jitters(&self, npc: EntityIx) -> Vec<Vec<(Roll, u32)>> {
        let (picks, entity) = (&self.plans[npc].picks, &self.state.entities[npc]);
        let today = picks.today.iter().flatten().flat_map(|schedule| with_source(schedule));
        let last_night = picks.yesterday.iter().flatten().flat_map(|schedule| with_source(schedule));
        let orders =
            entity.slots.iter().flat_map(|order| order.what.blocks.iter().map(|block| (order.source, block)));
        let blocks = today.chain(orders).chain(last_night.filter(|(_, block)| block.start >= DAY_MINUTES));
        let roll = |(block, outcome): (&Name, u32)| {
            (Roll::Jitter { npc: entity.id().clone(), block: block.clone() }, outcome)
        };
        let patterns = extremes(blocks.clone().map(|(_, block)| block)).into_iter().chain(crossings(blocks));
        patterns.map(|pattern| pattern.into_iter().map(roll).collect()).collect()
    }
}

fn with_source(schedule: &Schedule) -> impl Iterator<Item = (Source, &Block)> + Clone {
    schedule.blocks.iter().map(|block| (schedule.source, block))
}

fn extremes<'a>(blocks: impl Iterator<Item = &'a Block>) -> Vec<Pattern<'a>> {
    let moving: BTreeSet<_> =
        blocks.filter(|block| block.jitter > 0).map(|block| (block.start % DAY_MINUTES, &block.id)).collect();
    let pattern = |is_late: &dyn Fn(usize) -> bool| {
        let outcome = |index| if is_late(index) { LATEST } else { EARLIEST };
        moving.iter().enumerate().map(|(index, &(_, id))| (id, outcome(index))).collect()
    };
    match moving.len() {
        0 => Vec::new(),
        count @ ..=FEW_JITTERS => {
            (0..1 << count).map(|mask| pattern(&|index| mask >> index & 1 == 1)).collect()
        }
        // A walk has least time when all before it start late and all after it early. The reverse lets blocks swap places.
        count => (0..count)
            .flat_map(|gap| [pattern(&|index| index < gap), pattern(&|index| index >= gap)])
            .collect(),
    }
}

/// One start at a time, on and beside each start or end of another source's block that it can pass. The day
/// takes another course there, so its worst may lie there and at neither extreme.
fn crossings<'a>(
    blocks: impl Iterator<Item = (Source, &'a Block)> + Clone,
) -> impl Iterator<Item = Pattern<'a>> {
    let minute = |minute: u32| i64::from(minute % DAY_MINUTES);
    let mut shifts = BTreeSet::new();
    for (source, block) in blocks.clone().filter(|(_, block)| block.jitter > 1) {
        let others = blocks.clone().filter(|(other, _)| *other != source);
        let edges = others.flat_map(|(_, other)| [other.start, other.start + other.minutes]);
        let near = edges.flat_map(|edge| [-1, 0, 1].map(|step| minute(edge) + step - minute(block.start)));
        let between = near.filter(|shift| (1..block.jitter.into()).contains(&shift.abs()));
        shifts.extend(between.map(|shift| (&block.id, Roll::shift(shift))));
    }
    shifts.into_iter().map(|shift| vec![shift])
}
