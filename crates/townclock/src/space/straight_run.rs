//! Runs of steps over a grid: their lengths, and the cells that they need.

use super::units::scaled;
use super::{Grid, Length};

/// The length of one step in a world of this scale.
pub(super) fn step_length(diagonal: bool, scale: u64) -> Length {
    scaled(if diagonal { 1_414_214 } else { 1_000_000 }, scale)
}

/// Consecutive steps in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct StraightRun {
    from: u32,
    /// What one step adds to a cell's index.
    step: i64,
    /// What leads to each of the two cells whose corners a diagonal step passes.
    corners: Option<[i64; 2]>,
    pub steps: u32,
}

impl StraightRun {
    fn new(width: u32, from: u32, to: u32) -> StraightRun {
        let dx = i64::from(to % width) - i64::from(from % width);
        let dy = i64::from(to / width) - i64::from(from / width);
        let (across, down) = (dx.signum(), dy.signum() * i64::from(width));
        let corners = (across != 0 && down != 0).then_some([across, down]);
        StraightRun { from, step: across + down, corners, steps: dx.abs().max(dy.abs()) as u32 }
    }

    pub(super) fn step_length(self, scale: u64) -> Length {
        step_length(self.corners.is_some(), scale)
    }

    pub(super) fn cell_after(self, steps: u32) -> u32 {
        (i64::from(self.from) + self.step * i64::from(steps)) as u32
    }

    /// Returns the cells that must be free after the first `taken` steps: each cell entered, and the two
    /// corners that a diagonal step passes.
    pub(super) fn needs(self, taken: u32) -> impl Iterator<Item = u32> {
        let (count, [one, other]) = self.corners.map_or((1, [0; 2]), |corners| (3, corners));
        (taken..self.steps).flat_map(move |step| {
            let here = i64::from(self.cell_after(step));
            let offsets = [self.step, one, other];
            offsets.into_iter().take(count).map(move |offset| (here + offset) as u32)
        })
    }
}

/// As [`Grid::cells_needed`], among squares in rows of this width.
pub(super) fn cells_needed(width: u32, from: u32, corners: &[u32]) -> impl Iterator<Item = u32> {
    let starts = [from].into_iter().chain(corners.iter().copied());
    starts.zip(corners).flat_map(move |(start, &end)| StraightRun::new(width, start, end).needs(0))
}

impl Grid {
    /// The straight run between two squares of one row, column or diagonal, or the step between two other cells.
    pub(super) fn run(&self, from: u32, to: u32) -> StraightRun {
        let Some(tiling) = self.tiling() else { return StraightRun::new(self.width(), from, to) };
        let [start, end] = [from, to].map(|node| self.cell(node).map(i64::from));
        let offset = |[x, y]: [i64; 2]| (y - start[1]) * i64::from(self.width()) + x - start[0];
        let diagonal =
            (0..8).find(|&direction| !tiling.crosses_side(direction) && tiling.step(start, direction) == end);
        let corners =
            diagonal.map(|direction| [1, 7].map(|eighths| offset(tiling.step(start, direction + eighths))));
        StraightRun { from, step: offset(end), corners, steps: 1 }
    }

    /// The cells that must not be blocked for a walk along these corners.
    pub(super) fn cells_needed<'a>(&'a self, from: u32, corners: &'a [u32]) -> impl Iterator<Item = u32> {
        let starts = [from].into_iter().chain(corners.iter().copied());
        starts.zip(corners).flat_map(|(start, &end)| self.run(start, end).needs(0))
    }
}
