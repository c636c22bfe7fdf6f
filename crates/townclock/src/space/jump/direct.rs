//! Routes of at most one turn, which need no search.

use super::search::open_length;
use super::straighten::StepRun;
use super::table::JumpTable;
use crate::space::Length;
use crate::space::local::grid_graph::GridGraph;

impl JumpTable {
    /// The length between two cells, if a sweep and a ray join them in either order.
    pub(in crate::space) fn direct_length(&self, grid: &GridGraph, from: u32, to: u32) -> Option<Length> {
        let offset = grid.offset_between(from, to);
        let [sweep, ray] = StepRun::sweep_and_ray(grid.moves, offset);
        let is_free = |runs: [Option<StepRun>; 2]| {
            runs.into_iter()
                .flatten()
                .try_fold(from, |start, run| run.end_if_free(grid, self, start))
                .is_some()
        };
        let [across, down] = offset.map(|steps| u64::from(steps.unsigned_abs()));
        (is_free([sweep, ray]) || is_free([ray, sweep])).then(|| open_length(grid, grid.moves, across, down))
    }
}
