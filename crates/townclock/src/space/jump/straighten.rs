//! Turns staircases into straight runs, by reordering steps. The length stays the same.

use super::table::JumpTable;
use crate::space::local::grid_graph::{DIRECTIONS, GridGraph};

/// Some steps in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stride {
    direction: usize,
    steps: i32,
}

impl Stride {
    /// None for no movement.
    pub(super) fn new([dx, dy]: [i32; 2]) -> Option<Stride> {
        let direction = DIRECTIONS.iter().position(|&unit| unit == [dx.signum(), dy.signum()])?;
        Some(Stride { direction, steps: dx.abs().max(dy.abs()) })
    }
}

/// The corners after `from`. Wherever one run lies between two that share a direction, those two are joined:
/// before it if the ground is free, or else after it.
pub(super) fn straighten(
    grid: &GridGraph,
    table: &JumpTable,
    from: u32,
    strides: impl ExactSizeIterator<Item = Stride>,
) -> Vec<u32> {
    let end = |start: u32, stride: Stride| grid.ahead(start, stride.direction, stride.steps);
    let is_free = |start: u32, stride: Stride| table.is_free(grid, start, stride.direction, stride.steps);
    // Each run with the cell at which it starts.
    let mut runs: Vec<(u32, Stride)> = Vec::with_capacity(strides.len());
    let push = |runs: &mut Vec<(u32, Stride)>, stride: Stride| match runs.last_mut() {
        Some((_, last)) if last.direction == stride.direction => last.steps += stride.steps,
        Some(&mut (start, last)) => runs.push((end(start, last), stride)),
        None => runs.push((from, stride)),
    };
    for stride in strides {
        push(&mut runs, stride);
        while let [.., (start, first), (_, middle), (_, last)] = runs[..]
            && first.direction == last.direction
        {
            let joined = Stride { steps: first.steps + last.steps, ..first };
            let fits = |&[one, other]: &[Stride; 2]| is_free(start, one) && is_free(end(start, one), other);
            let Some(order) = [[joined, middle], [middle, joined]].into_iter().find(fits) else {
                break;
            };
            runs.truncate(runs.len() - 3);
            order.into_iter().for_each(|stride| push(&mut runs, stride));
        }
    }
    runs.iter().map(|&(start, stride)| end(start, stride)).collect()
}
