//! A grid of hexagons or diamonds as a graph.

use std::sync::Arc;

use super::graph::SearchDirection;
use super::grid_graph::{cost_range, set_bits, usual_cost};
use crate::space::straight_run::step_length;
use crate::space::{CellShape, Grid, Length, Measure, Moves, PLAIN_COST, Tiling, slices};

#[derive(Clone, Debug)]
pub(in crate::space) struct LatticeGraph {
    pub grid: Arc<Grid>,
    tiling: Tiling,
    /// For each cell, a bit for each direction in which a step may leave it.
    exits: Arc<[u8]>,
    /// What each direction adds to a cell's index, wrapping, in an even row or column and in an odd one.
    offsets: [[u32; 8]; 2],
    /// The lengths of a step across a side and of one across a corner.
    lengths: [Length; 2],
    /// The least cost of each.
    cheapest: [u64; 2],
    has_costs: bool,
    /// Empty where nothing is blocked.
    blocked: Vec<bool>,
}

impl LatticeGraph {
    pub(super) async fn new(grid: &Grid, tiling: Tiling, scale: u64) -> LatticeGraph {
        let has_diagonals = tiling.shape == CellShape::Diamond && grid.moves() == Moves::Eight;
        let exits = slices::collect(grid.costs().len(), |node| {
            let is_open = |direction| {
                grid.walkable(tiling.step(grid.cell(node as u32).map(i64::from), direction)).is_some()
            };
            let is_allowed = |direction: usize| match tiling.crosses_side(direction) {
                true => is_open(direction),
                false => has_diagonals && (7..=9).all(|eighths| is_open(direction + eighths)),
            };
            (0..8)
                .map(|direction| u8::from(grid.costs()[node] != 0 && is_allowed(direction)) << direction)
                .sum()
        });
        let offsets = [0, 1].map(|parity| {
            std::array::from_fn(|direction| {
                let [x, y] = tiling.step([parity; 2], direction);
                ((y - parity) * i64::from(grid.width()) + x - parity) as u32
            })
        });
        let ([least, most], lengths) =
            (cost_range(grid).await, [false, true].map(|diagonal| step_length(diagonal, scale)));
        let [side, corner] = lengths.map(|length| Measure::step(length, least).cost);
        LatticeGraph {
            grid: Arc::new(grid.clone()),
            tiling,
            exits: exits.await.into(),
            offsets,
            lengths,
            cheapest: [side, if has_diagonals { corner.min(2 * side) } else { 2 * side }],
            has_costs: least != PLAIN_COST || most > PLAIN_COST,
            blocked: Vec::new(),
        }
    }

    pub(super) fn without(&self, cells: &[u32]) -> LatticeGraph {
        let mut blocked = vec![false; self.exits.len()];
        cells.iter().for_each(|&cell| blocked[cell as usize] = true);
        LatticeGraph { blocked, ..self.clone() }
    }

    pub(super) fn is_symmetric(&self) -> bool {
        !self.has_costs && self.blocked.is_empty()
    }

    fn is_blocked(&self, cell: u32) -> bool {
        self.blocked.get(cell as usize) == Some(&true)
    }

    pub(super) fn each_step(&self, cell: u32, search: SearchDirection, mut visit: impl FnMut(u32, Measure)) {
        let parity = self.grid.cell(cell)[usize::from(!self.tiling.shifts_columns)] & 1;
        let beside = |direction: usize| cell.wrapping_add(self.offsets[parity as usize][direction % 8]);
        for direction in set_bits(self.exits[cell as usize]) {
            let (other, is_diagonal) = (beside(direction), !self.tiling.crosses_side(direction));
            let entered = if search == SearchDirection::Forwards { other } else { cell };
            let cuts_corner = is_diagonal
                && (self.is_blocked(beside(direction + 1)) || self.is_blocked(beside(direction + 7)));
            if !self.is_blocked(entered) && !cuts_corner {
                visit(
                    other,
                    Measure::step(
                        self.lengths[usize::from(is_diagonal)],
                        self.grid.costs()[entered as usize],
                    ),
                );
            }
        }
    }

    pub(super) fn each_join(&self, cell: u32, mut visit: impl FnMut(u32, u32, bool)) {
        self.each_step(cell, SearchDirection::Forwards, |other, _| {
            visit(cell, other, !self.is_blocked(cell))
        });
    }

    pub(super) fn least_cost(&self, from: u32, to: u32) -> u64 {
        let [across, down] = self.offset_between(from, to).map(i64::unsigned_abs);
        let (slanted, straight) = (across.min(down), across.abs_diff(down) / 2);
        let each_straight = match self.tiling.shape {
            CellShape::Hexagon if (down > across) == self.tiling.shifts_columns => self.cheapest[0],
            _ => self.cheapest[1],
        };
        self.cheapest[0].saturating_mul(slanted).saturating_add(each_straight.saturating_mul(straight))
    }

    pub(super) async fn usual_cost(&self) -> u64 {
        usual_cost(self.grid.costs(), self.lengths[0]).await
    }

    pub(super) fn is_in_line(&self, [a, b, c]: [u32; 3]) -> bool {
        self.offset_between(a, b) == self.offset_between(b, c)
    }

    /// On the lattice.
    fn offset_between(&self, from: u32, to: u32) -> [i64; 2] {
        let [from, to] = [from, to].map(|cell| self.tiling.doubled(self.grid.cell(cell).map(i64::from)));
        [to[0] - from[0], to[1] - from[1]]
    }
}
