//! The outcomes of jitter that are worth trying on a day.

use std::collections::BTreeSet;

use super::simulator::Simulator;
use crate::content::{Block, Rank, Schedule, Source};
use crate::inspect::scenario::{EARLIEST, LATEST, RelativeDay, Roll};
use crate::plan::Picked;
use crate::state::EntityIx;
use crate::text::Name;
use crate::time::DAY_MINUTES;

/// Up to this many blocks with jitter in one day, every combination of their extremes is tried.
const FEW_JITTERS: usize = 4;

/// A source, and the rank of a partial schedule within it. Blocks of different levels may overlap in time.
pub(crate) type PriorityLevel = (Source, Option<Rank>);

/// Blocks, each with how its jitter comes out.
type JitterPattern<'a> = Vec<(&'a Name, u32)>;

impl Simulator<'_> {
    pub fn jitters(&self, npc: EntityIx) -> Vec<Vec<(Roll, u32)>> {
        let picks = &self.plans[npc].picks;
        self.patterns(npc, self.starting_blocks(npc, [&picks.today, &picks.yesterday]), RelativeDay::Today)
    }

    /// Returns the blocks that start on a day, given its schedules and those of the day before.
    pub fn starting_blocks<'s>(
        &'s self,
        npc: EntityIx,
        [own, before]: [&'s Picked; 2],
    ) -> impl Iterator<Item = (PriorityLevel, &'s Block)> + Clone {
        let own = own.iter().flat_map(|schedule| with_level(schedule));
        let late = before
            .iter()
            .flat_map(|schedule| with_level(schedule))
            .filter(|(_, block)| block.start >= DAY_MINUTES);
        let slots = self.state.entities[npc].slots.iter();
        own.chain(
            slots.flat_map(|active| active.what.blocks.iter().map(|block| ((active.source, None), block))),
        )
        .chain(late)
    }

    pub fn patterns<'s>(
        &self,
        npc: EntityIx,
        blocks: impl Iterator<Item = (PriorityLevel, &'s Block)> + Clone,
        day: RelativeDay,
    ) -> Vec<Vec<(Roll, u32)>> {
        let npc = self.state.entities[npc].id();
        let roll = |(block, outcome): (&Name, u32)| {
            (Roll::Jitter { npc: npc.clone(), block: block.clone(), day }, outcome)
        };
        let patterns = extremes(blocks.clone().map(|(_, block)| block)).into_iter().chain(crossings(blocks));
        patterns.map(|pattern| pattern.into_iter().map(roll).collect()).collect()
    }
}

fn with_level(schedule: &Schedule) -> impl Iterator<Item = (PriorityLevel, &Block)> + Clone {
    schedule.blocks.iter().map(|block| ((schedule.source, schedule.partial.then_some(schedule.rank)), block))
}

/// Returns patterns in which each start is at its earliest or its latest.
fn extremes<'a>(blocks: impl Iterator<Item = &'a Block>) -> Vec<JitterPattern<'a>> {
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

/// Returns patterns that move one start onto, or a minute from, a start or an end of another level's block. The order
/// of blocks changes there, so the worst case may lie there and at neither extreme.
fn crossings<'a>(
    blocks: impl Iterator<Item = (PriorityLevel, &'a Block)> + Clone,
) -> impl Iterator<Item = JitterPattern<'a>> {
    let minute = |minute: u32| i64::from(minute % DAY_MINUTES);
    let mut shifts = BTreeSet::new();
    for (level, block) in blocks.clone().filter(|(_, block)| block.jitter > 1) {
        let others = blocks.clone().filter(|(other, _)| *other != level);
        let edges = others.flat_map(|(_, other)| [other.start, other.start + other.minutes]);
        let near = edges.flat_map(|edge| [-1, 0, 1].map(|step| minute(edge) + step - minute(block.start)));
        let between = near.filter(|shift| (1..block.jitter.into()).contains(&shift.abs()));
        shifts.extend(between.map(|shift| (&block.id, Roll::shift(shift))));
    }
    shifts.into_iter().map(|shift| vec![shift])
}
