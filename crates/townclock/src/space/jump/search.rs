//! The search of JPS+: A* over jump points.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::straighten::{StepRun, straighten};
use super::table::{JumpTable, rays_and_sweeps, spread};
use crate::space::local::grid_graph::{DIRECTIONS, GridGraph, turn};
use crate::space::{Length, Measure, Moves};

/// A goal within so many steps is first sought among the routes that are as short as on open ground, and then among those
/// that are at most [`SLACK`] steps longer. A sweep would otherwise cross the whole map to find a goal that is next door.
const NEAR: u64 = 16;
const SLACK: u64 = 6;

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(in crate::space) struct JumpSearch {
    labels: Vec<JumpLabel>,
    /// Only labels with this stamp belong to the latest search.
    stamp: u16,
    /// Each key packs the estimated whole length in its high half, then the steps left, then the cell.
    queue: BinaryHeap<Reverse<u128>>,
    /// Cells whose estimate equals that of the cell being visited, so that they need no sorting.
    ties: Vec<u32>,
    runs: Vec<StepRun>,
    visited: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct JumpLabel {
    length: Length,
    parent: u32,
    stamp: u16,
    /// The ray that ends here.
    ray: u8,
    is_open: bool,
}

/// A cell on the way out from a jump point.
#[derive(Clone, Copy)]
struct Probe {
    cell: u32,
    /// What is left to the goal along each axis.
    left: [i32; 2],
    length: Length,
}

/// One search in progress. `EIGHT` is the number of moves, fixed at compile time for speed.
struct ActiveSearch<'a, const EIGHT: bool> {
    scratch: &'a mut JumpSearch,
    grid: &'a GridGraph,
    table: &'a JumpTable,
    /// The cell being visited, and the estimated whole length through it.
    parent: u32,
    estimate: Length,
    /// Cells with a greater estimate are left out. If the goal is still found, none of them would have been visited.
    limit: Option<Length>,
}

impl JumpSearch {
    pub(in crate::space) fn find(
        &mut self,
        grid: &GridGraph,
        table: &JumpTable,
        from: u32,
        to: u32,
    ) -> Option<Measure> {
        let [across, down] = grid.offset_between(from, to).map(|steps| u64::from(steps.unsigned_abs()));
        let (steps, least) = (across + down, open_length(grid, grid.moves, across, down));
        let limits = [least, least + SLACK * grid.lengths[0]].into_iter().filter(|_| steps <= NEAR);
        limits.map(Some).chain([None]).find_map(|limit| self.find_within(grid, table, [from, to], limit))
    }

    fn find_within(
        &mut self,
        grid: &GridGraph,
        table: &JumpTable,
        [from, to]: [u32; 2],
        limit: Option<Length>,
    ) -> Option<Measure> {
        if self.stamp == u16::MAX {
            self.labels.clear();
            self.stamp = 0;
        }
        self.stamp += 1;
        if self.labels.len() < grid.exits.len() {
            self.labels.resize(grid.exits.len(), JumpLabel::default());
        }
        self.queue.clear();
        self.ties.clear();
        self.visited = 1;
        let length = match grid.moves {
            Moves::Four => {
                ActiveSearch::<false> { scratch: self, grid, table, parent: from, estimate: 0, limit }
                    .reach(to)
            }
            Moves::Eight => {
                ActiveSearch::<true> { scratch: self, grid, table, parent: from, estimate: 0, limit }
                    .reach(to)
            }
        };
        length.map(Measure::plain)
    }

    /// How many jump points the latest search visited.
    pub(in crate::space) fn visited(&self) -> u64 {
        self.visited
    }

    /// The corners after `from` of the route that `find` has just found, straightened.
    pub(in crate::space) fn corners(
        &mut self,
        grid: &GridGraph,
        table: &JumpTable,
        from: u32,
        to: u32,
    ) -> Vec<u32> {
        self.runs.clear();
        let mut cell = to;
        while cell != from {
            let parent = self.labels[cell as usize].parent;
            let runs = StepRun::sweep_and_ray(grid.moves, grid.offset_between(parent, cell));
            self.runs.extend(runs.into_iter().rev().flatten());
            cell = parent;
        }
        straighten(grid, table, from, self.runs.iter().rev().copied())
    }
}

impl<const EIGHT: bool> ActiveSearch<'_, EIGHT> {
    const MOVES: Moves = if EIGHT { Moves::Eight } else { Moves::Four };

    fn reach(mut self, goal: u32) -> Option<Length> {
        let start = self.parent;
        self.scratch.labels[start as usize] = JumpLabel { stamp: self.scratch.stamp, ..JumpLabel::default() };
        let probe = Probe { cell: start, left: self.grid.offset_between(start, goal), length: 0 };
        let (rays, sweeps) = rays_and_sweeps(Self::MOVES);
        rays.iter().for_each(|&ray| self.cast(probe, ray));
        sweeps.iter().for_each(|&sweep| self.sweep(probe, sweep));
        loop {
            let cell = match self.scratch.ties.pop() {
                Some(cell) => cell,
                None => {
                    let Reverse(key) = self.scratch.queue.pop()?;
                    self.estimate = (key >> 64) as u64;
                    key as u32
                }
            };
            let label = &mut self.scratch.labels[cell as usize];
            if cell == goal {
                return Some(label.length);
            }
            if std::mem::take(&mut label.is_open) {
                let probe = Probe { cell, left: self.grid.offset_between(cell, goal), length: label.length };
                let ray = label.ray;
                self.parent = cell;
                self.scratch.visited += 1;
                // Constant directions let each arm compile to straight code.
                match ray {
                    0 => self.visit(probe, 0),
                    2 => self.visit(probe, 2),
                    4 => self.visit(probe, 4),
                    _ => self.visit(probe, 6),
                }
            }
        }
    }

    /// Goes on along the ray, and round the end of the wall on either side.
    #[inline(always)]
    fn visit(&mut self, probe: Probe, ray: usize) {
        let behind = self.grid.beside(probe.cell, turn(ray, 4));
        let opened = self.grid.exits[probe.cell as usize] & !self.grid.exits[behind as usize];
        self.cast(probe, ray);
        self.round_wall(probe, opened, turn(ray, 2), turn(ray, 1));
        self.round_wall(probe, opened, turn(ray, 6), turn(ray, 7));
    }

    #[inline(always)]
    fn round_wall(&mut self, probe: Probe, opened: u8, side: usize, diagonal: usize) {
        if opened >> side & 1 == 0 {
            return;
        }
        if EIGHT {
            self.cast(probe, side);
            self.sweep(probe, diagonal);
        } else {
            self.sweep(probe, side);
        }
    }

    /// Follows a sweep, and casts rays from each cell at which it stops. Those cells are never queued.
    #[inline(always)]
    fn sweep(&mut self, mut probe: Probe, sweep: usize) {
        let [dx, dy] = DIRECTIONS[sweep];
        loop {
            let jump = i32::from(self.table.from(probe.cell)[sweep]);
            let across = probe.left[0] * dx;
            let to_goal_line = if EIGHT { across.min(probe.left[1] * dy) } else { across };
            let steps = if 0 < to_goal_line && to_goal_line <= jump.abs() { to_goal_line } else { jump };
            if steps <= 0 {
                return;
            }
            probe = self.advanced(probe, sweep, steps);
            if probe.left == [0, 0] {
                return self.offer(probe, sweep);
            } else if self.limit.is_some_and(|limit| self.estimate_at(probe) > limit) {
                return;
            }
            self.cast(probe, turn(sweep, spread(Self::MOVES)));
            self.cast(probe, turn(sweep, 8 - spread(Self::MOVES)));
        }
    }

    /// Offers the goal if it lies on the ray, and otherwise the ray's first stop.
    #[inline(always)]
    fn cast(&mut self, probe: Probe, ray: usize) {
        let [dx, dy] = DIRECTIONS[ray];
        let jump = i32::from(self.table.from(probe.cell)[ray]);
        let (along, aside) =
            if dx == 0 { (probe.left[1] * dy, probe.left[0]) } else { (probe.left[0] * dx, probe.left[1]) };
        let steps = if aside == 0 && 0 < along && along <= jump.abs() { along } else { jump };
        if steps > 0 {
            self.offer(self.advanced(probe, ray, steps), ray);
        }
    }

    #[inline(always)]
    fn advanced(&self, probe: Probe, direction: usize, steps: i32) -> Probe {
        let [dx, dy] = DIRECTIONS[direction];
        Probe {
            cell: self.grid.ahead(probe.cell, direction, steps),
            left: [probe.left[0] - dx * steps, probe.left[1] - dy * steps],
            length: probe.length + self.grid.lengths[direction % 2] * steps as u64,
        }
    }

    /// The length of a route through the probe, if nothing is in its way from there.
    #[inline(always)]
    fn estimate_at(&self, probe: Probe) -> Length {
        let [across, down] = probe.left.map(|steps| u64::from(steps.unsigned_abs()));
        probe.length + open_length(self.grid, Self::MOVES, across, down)
    }

    #[inline(always)]
    fn offer(&mut self, probe: Probe, ray: usize) {
        let estimate = self.estimate_at(probe);
        let JumpSearch { labels, stamp, queue, ties, .. } = &mut *self.scratch;
        let label = &mut labels[probe.cell as usize];
        if label.stamp == *stamp && label.length <= probe.length {
            return;
        }
        *label = JumpLabel {
            length: probe.length,
            parent: self.parent,
            stamp: *stamp,
            ray: ray as u8,
            is_open: true,
        };
        if estimate == self.estimate {
            ties.push(probe.cell);
        } else if self.limit.is_none_or(|limit| estimate <= limit) {
            let steps_left = u64::from(probe.left[0].unsigned_abs() + probe.left[1].unsigned_abs());
            queue.push(Reverse(
                u128::from(estimate) << 64 | u128::from(steps_left << 32 | u64::from(probe.cell)),
            ));
        }
    }
}

/// The length of a route over open ground.
#[inline(always)]
pub(super) fn open_length(grid: &GridGraph, moves: Moves, across: u64, down: u64) -> Length {
    let [straight, diagonal] = grid.lengths;
    match moves {
        Moves::Eight => across.abs_diff(down) * straight + across.min(down) * diagonal,
        Moves::Four => (across + down) * straight,
    }
}
