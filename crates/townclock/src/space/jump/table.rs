//! For each cell and direction, how far one can go before anything of interest happens.

use crate::space::Moves;
use crate::space::local::grid_graph::{GridGraph, turn};

#[derive(Debug)]
pub(in crate::space) struct JumpTable {
    /// Above zero, the steps to the next stop: on a ray the end of a wall, on a sweep a cell whose
    /// rays meet one. Otherwise the steps that are free before a wall, negated.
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

impl JumpTable {
    /// None unless the grid is plain and its jumps fit the table.
    pub(in crate::space) fn new(grid: &GridGraph) -> Option<JumpTable> {
        let height = grid.exits.len().checked_div(grid.width as usize)?;
        if !grid.is_plain || height.max(grid.width as usize) > i16::MAX as usize {
            return None;
        }
        let mut table = JumpTable { jumps: vec![[0; 8]; grid.exits.len()] };
        let (rays, sweeps) = rays_and_sweeps(grid.moves);
        for &ray in rays {
            let sides = 1 << turn(ray, 2) | 1 << turn(ray, 6);
            table.fill(grid, ray, |cell, next, _| grid.exits[next] & !grid.exits[cell] & sides != 0);
        }
        for &sweep in sweeps {
            let [left, right] = [8 - spread(grid.moves), spread(grid.moves)].map(|by| turn(sweep, by));
            table.fill(grid, sweep, |_, _, onward| onward[left] > 0 || onward[right] > 0);
        }
        Some(table)
    }

    /// `is_stop` is given a cell, the next one in this direction, and the jumps from that.
    fn fill(
        &mut self,
        grid: &GridGraph,
        direction: usize,
        is_stop: impl Fn(usize, usize, &[i16; 8]) -> bool,
    ) {
        let fill_cell = |cell: u32| {
            if grid.can_step(cell, direction) {
                let next = grid.beside(cell, direction) as usize;
                let onward = &self.jumps[next];
                self.jumps[cell as usize][direction] = match onward[direction] {
                    _ if is_stop(cell as usize, next, onward) => 1,
                    steps @ 1.. => steps + 1,
                    steps => steps - 1,
                };
            }
        };
        // The first four directions lead to higher indices, which must be filled first.
        let cells = 0..grid.exits.len() as u32;
        if direction < 4 { cells.rev().for_each(fill_cell) } else { cells.for_each(fill_cell) }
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
