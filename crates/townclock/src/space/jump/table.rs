//! The table of JPS+: for each cell and direction, the distance to the next jump point or wall.

use crate::space::local::grid_graph::{GridGraph, turn};
use crate::space::{Moves, slices};

#[derive(Debug)]
pub(in crate::space) struct JumpTable {
    /// A positive entry is the steps to the next stop. A ray stops at the end of a wall, and a sweep at a cell
    /// whose rays have a stop. Any other entry is the free steps before a wall, negated.
    jumps: Vec<[i16; 8]>,
}

/// How many eighths of a turn lie between a sweep and its rays.
pub(super) const fn spread(moves: Moves) -> usize {
    match moves {
        Moves::Four => 2,
        Moves::Eight => 1,
    }
}

/// The directions of rays, and of sweeps.
pub(super) const fn rays_and_sweeps(moves: Moves) -> (&'static [usize], &'static [usize]) {
    match moves {
        Moves::Four => (&[2, 6], &[0, 4]),
        Moves::Eight => (&[0, 2, 4, 6], &[1, 3, 5, 7]),
    }
}

/// What makes a jump in one direction stop.
#[derive(Clone, Copy)]
struct JumpRule {
    direction: usize,
    is_on_ray: bool,
    /// Where a ray looks for an opening, or a sweep casts its rays.
    sides: [usize; 2],
}

impl JumpRule {
    fn new(moves: Moves, direction: usize) -> JumpRule {
        let is_on_ray = rays_and_sweeps(moves).0.contains(&direction);
        let angle = if is_on_ray { 2 } else { spread(moves) };
        JumpRule { direction, is_on_ray, sides: [turn(direction, angle), turn(direction, 8 - angle)] }
    }

    /// A cell's jump is computed from the next cell's, so cells are filled against the direction.
    fn leads_to_higher_cells(self) -> bool {
        self.direction < 4
    }
}

impl JumpTable {
    /// Returns `None` unless the grid is plain and its jumps fit an `i16`.
    pub(in crate::space) async fn new(grid: &GridGraph) -> Option<JumpTable> {
        let height = grid.exits.len().checked_div(grid.width as usize)?;
        if !grid.is_plain || height.max(grid.width as usize) > i16::MAX as usize {
            return None;
        }
        let mut table = JumpTable { jumps: vec![[0; 8]; grid.exits.len()] };
        let (rays, sweeps) = rays_and_sweeps(grid.moves);
        for &direction in rays.iter().chain(sweeps) {
            let rule = JumpRule::new(grid.moves, direction);
            let cells = grid.exits.len();
            slices::for_each(cells, |index| {
                let cell = if rule.leads_to_higher_cells() { cells as u32 - 1 - index } else { index };
                table.jumps[cell as usize][direction] = table.compute_jump(grid, cell, rule);
            })
            .await;
        }
        Some(table)
    }

    /// Returns the table for `grid`, which is this table's grid with some steps removed from the `changed`
    /// cells. Each change is propagated back along its line only as far as it makes a difference.
    pub(in crate::space) fn updated(&self, grid: &GridGraph, mut changed: Vec<u32>) -> JumpTable {
        let mut table = JumpTable { jumps: self.jumps.clone() };
        let (rays, sweeps) = rays_and_sweeps(grid.moves);
        let mut rays_changed = Vec::new();
        for &direction in rays.iter().chain(sweeps) {
            let rule = JumpRule::new(grid.moves, direction);
            if !rule.is_on_ray {
                changed.append(&mut rays_changed);
            }
            changed.sort_unstable_by_key(|&cell| if rule.leads_to_higher_cells() { !cell } else { cell });
            for &first in &changed {
                let behind = |&cell: &u32| {
                    let before = grid.beside(cell, turn(direction, 4));
                    ((before as usize) < grid.exits.len() && grid.can_step(before, direction))
                        .then_some(before)
                };
                for cell in std::iter::successors(Some(first), behind) {
                    let jump = table.compute_jump(grid, cell, rule);
                    let old = std::mem::replace(&mut table.jumps[cell as usize][direction], jump);
                    if rule.is_on_ray && (old > 0) != (jump > 0) {
                        rays_changed.push(cell);
                    }
                    if old == jump && cell != first {
                        break;
                    }
                }
            }
        }
        table
    }

    /// Computes one jump from the jumps of the next cell.
    #[inline(always)]
    fn compute_jump(
        &self,
        grid: &GridGraph,
        cell: u32,
        JumpRule { direction, is_on_ray, sides }: JumpRule,
    ) -> i16 {
        if !grid.can_step(cell, direction) {
            return 0;
        }
        let next = grid.beside(cell, direction);
        let onward = self.from(next);
        let is_stop = match is_on_ray {
            true => {
                grid.exits[next as usize] & !grid.exits[cell as usize] & (1 << sides[0] | 1 << sides[1]) != 0
            }
            false => onward[sides[0]] > 0 || onward[sides[1]] > 0,
        };
        match onward[direction] {
            _ if is_stop => 1,
            steps @ 1.. => steps + 1,
            steps => steps - 1,
        }
    }

    pub(in crate::space) fn bytes(&self) -> usize {
        size_of_val(self.jumps.as_slice())
    }

    #[inline]
    pub(super) fn from(&self, cell: u32) -> &[i16; 8] {
        &self.jumps[cell as usize]
    }

    /// Whether so many steps in one direction meet no wall.
    pub(super) fn is_free(&self, grid: &GridGraph, mut cell: u32, direction: usize, mut steps: i32) -> bool {
        loop {
            let jump = i32::from(self.from(cell)[direction]);
            if jump <= 0 || jump >= steps {
                return jump.abs() >= steps;
            }
            cell = grid.ahead(cell, direction, jump);
            steps -= jump;
        }
    }
}
