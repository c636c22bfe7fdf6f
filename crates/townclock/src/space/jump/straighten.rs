//! Path smoothing: a greedy pass that reorders steps to turn staircases into straight runs of the same length.

use super::table::JumpTable;
use crate::space::Moves;
use crate::space::local::grid_graph::{DIRECTIONS, GridGraph};

/// Some steps in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepRun {
    direction: usize,
    steps: i32,
}

impl StepRun {
    /// None for no movement.
    fn new([dx, dy]: [i32; 2]) -> Option<StepRun> {
        let direction = DIRECTIONS.iter().position(|&unit| unit == [dx.signum(), dy.signum()])?;
        Some(StepRun { direction, steps: dx.abs().max(dy.abs()) })
    }

    pub(super) fn sweep_and_ray(moves: Moves, [dx, dy]: [i32; 2]) -> [Option<StepRun>; 2] {
        let sweep = match moves {
            Moves::Four => [dx, 0],
            Moves::Eight => [dx.signum(), dy.signum()].map(|sign| sign * dx.abs().min(dy.abs())),
        };
        [sweep, [dx - sweep[0], dy - sweep[1]]].map(StepRun::new)
    }

    pub(super) fn end_if_free(self, grid: &GridGraph, table: &JumpTable, start: u32) -> Option<u32> {
        table
            .is_free(grid, start, self.direction, self.steps)
            .then(|| grid.ahead(start, self.direction, self.steps))
    }
}

/// Returns the corners after `from`. Wherever one run lies between two that share a direction, those two are
/// joined: before it if no wall is in the way, or else after it.
pub(super) fn straighten(
    grid: &GridGraph,
    table: &JumpTable,
    from: u32,
    unjoined: impl ExactSizeIterator<Item = StepRun>,
) -> Vec<u32> {
    let end = |start: u32, run: StepRun| grid.ahead(start, run.direction, run.steps);

    // Each run with the cell at which it starts.
    let mut runs: Vec<(u32, StepRun)> = Vec::with_capacity(unjoined.len());
    let push = |runs: &mut Vec<(u32, StepRun)>, run: StepRun| match runs.last_mut() {
        Some((_, last)) if last.direction == run.direction => last.steps += run.steps,
        Some(&mut (start, last)) => runs.push((end(start, last), run)),
        None => runs.push((from, run)),
    };
    for run in unjoined {
        push(&mut runs, run);
        while let [.., (start, first), (_, middle), (_, last)] = runs[..]
            && first.direction == last.direction
        {
            let joined = StepRun { steps: first.steps + last.steps, ..first };
            let fits = |&[one, other]: &[StepRun; 2]| {
                one.end_if_free(grid, table, start)
                    .and_then(|turn| other.end_if_free(grid, table, turn))
                    .is_some()
            };
            let Some(order) = [[joined, middle], [middle, joined]].into_iter().find(fits) else {
                break;
            };
            runs.truncate(runs.len() - 3);
            order.into_iter().for_each(|run| push(&mut runs, run));
        }
    }
    runs.iter().map(|&(start, run)| end(start, run)).collect()
}
