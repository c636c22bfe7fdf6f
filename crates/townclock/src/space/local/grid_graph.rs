//! A grid as a graph: for each cell, the steps that may leave it and enter it.

use std::sync::Arc;

use super::graph::SearchDirection;
use crate::space::straight_run::step_length;
use crate::space::*;

/// The eight directions, clockwise from the right. Even ones are straight.
pub(in crate::space) const DIRECTIONS: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// The direction so many eighths of a turn clockwise.
pub(in crate::space) const fn turn(direction: usize, eighths: usize) -> usize {
    (direction + eighths) % 8
}

#[derive(Clone, Debug)]
pub(in crate::space) struct GridGraph {
    pub width: u32,
    pub moves: Moves,
    /// For each cell, a bit for each direction in which a step may leave it.
    pub exits: Vec<u8>,
    /// For each cell, a bit for each direction from which a step may enter it.
    entries: Vec<u8>,
    /// What each direction adds to a cell's index, wrapping.
    offsets: [u32; 8],
    costs: Arc<[u32]>,
    /// The lengths of a straight step and of a diagonal one.
    pub lengths: [Length; 2],
    /// What those cost for each thousandth of terrain cost, in 1,024ths and rounded down.
    rates: [u64; 2],
    /// The least cost of a straight step, and of reaching a diagonal neighbour.
    cheapest: [u64; 2],
    /// Whether every step costs its length and is two-way.
    pub is_plain: bool,
}

impl GridGraph {
    pub(super) async fn new(grid: &Grid, scale: u64) -> GridGraph {
        let lengths = [false, true].map(|diagonal| step_length(diagonal, scale));
        let [least, most] = cost_range(grid).await;
        let [straight, diagonal] = lengths.map(|length| Measure::step(length, least).cost);
        let detour = straight.saturating_mul(2);
        let mut graph = GridGraph {
            width: grid.width(),
            moves: grid.moves(),
            exits: straight_exits(grid).await,
            entries: vec![0; grid.costs().len()],
            offsets: DIRECTIONS
                .map(|[dx, dy]| (dy as u32).wrapping_mul(grid.width()).wrapping_add(dx as u32)),
            costs: grid.shared_costs(),
            lengths,
            rates: lengths.map(|length| length.saturating_mul(1024) / u64::from(PLAIN_COST)),
            cheapest: [straight, if grid.moves() == Moves::Eight { diagonal.min(detour) } else { detour }],
            is_plain: !grid.has_closed_sides() && least == PLAIN_COST && most <= PLAIN_COST,
        };
        let cells = graph.exits.len();
        if grid.moves() == Moves::Eight {
            slices::for_each(cells, |cell| graph.add_diagonals(cell)).await;
        }
        if grid.has_closed_sides() {
            slices::for_each(cells, |cell| graph.mirror_exits(cell)).await;
        } else {
            slices::for_ranges(cells, |range| {
                graph.entries[range.clone()].copy_from_slice(&graph.exits[range])
            })
            .await;
        }
        graph
    }

    fn add_diagonals(&mut self, cell: u32) {
        for diagonal in [1, 3, 5, 7] {
            let detour =
                |first, second| self.can_step(cell, first) && self.can_step(self.beside(cell, first), second);
            let (left, right) = (turn(diagonal, 7), turn(diagonal, 1));
            let allowed = detour(left, right) && detour(right, left);
            self.exits[cell as usize] |= u8::from(allowed) << diagonal;
        }
    }

    fn mirror_exits(&mut self, cell: u32) {
        for direction in set_bits(self.exits[cell as usize]) {
            let entered = self.beside(cell, direction);
            self.entries[entered as usize] |= 1 << turn(direction, 4);
        }
    }

    /// Removes the steps that enter these cells or pass their corners.
    pub(super) fn without(&self, blocked: &[u32]) -> GridGraph {
        let mut graph = GridGraph { is_plain: false, ..self.clone() };
        for &cell in blocked {
            for direction in set_bits(self.entries[cell as usize]) {
                let (neighbour, inwards) = (self.beside(cell, direction), turn(direction, 4));
                graph.forbid(neighbour, inwards);
                if direction % 2 == 0 {
                    graph.forbid(neighbour, turn(inwards, 1));
                    graph.forbid(neighbour, turn(inwards, 7));
                }
            }
        }
        graph
    }

    /// The cells from which one can step into any of these.
    pub(super) fn cells_before(&self, cells: &[u32]) -> Vec<u32> {
        let around =
            |&cell: &u32| set_bits(self.entries[cell as usize]).map(move |side| self.beside(cell, side));
        cells.iter().flat_map(around).collect()
    }

    fn forbid(&mut self, cell: u32, direction: usize) {
        if self.can_step(cell, direction) {
            let entered = self.beside(cell, direction);
            self.exits[cell as usize] &= !(1 << direction);
            self.entries[entered as usize] &= !(1 << turn(direction, 4));
        }
    }

    pub(in crate::space) fn can_step(&self, cell: u32, direction: usize) -> bool {
        self.exits[cell as usize] >> direction & 1 == 1
    }

    pub(in crate::space) fn beside(&self, cell: u32, direction: usize) -> u32 {
        cell.wrapping_add(self.offsets[direction])
    }

    pub(in crate::space) fn ahead(&self, cell: u32, direction: usize, steps: i32) -> u32 {
        cell.wrapping_add(self.offsets[direction].wrapping_mul(steps as u32))
    }

    /// Returns how many columns to the right and rows down `to` lies.
    pub(in crate::space) fn offset_between(&self, from: u32, to: u32) -> [i32; 2] {
        let width = self.width;
        [(to % width) as i32 - (from % width) as i32, (to / width) as i32 - (from / width) as i32]
    }

    #[inline]
    pub(super) fn each_step(&self, cell: u32, search: SearchDirection, visit: impl FnMut(u32, Measure)) {
        self.visit_steps(cell, search, self.allowed(cell, search), visit);
    }

    #[inline(always)]
    pub(super) fn each_step_if(
        &self,
        cell: u32,
        search: SearchDirection,
        is_wanted: impl Fn(u32, u64) -> bool,
        visit: impl FnMut(u32, Measure),
    ) {
        let (mut steps, width) = (self.allowed(cell, search), self.width as usize);
        // In the first and last rows, some neighbours have no index.
        if cell as usize > width && cell as usize + width + 1 < self.costs.len() {
            let bit = |direction: usize| {
                let other = self.beside(cell, direction);
                let entered = if search == SearchDirection::Forwards { other } else { cell };
                let least = self.rates[direction % 2].wrapping_mul(self.costs[entered as usize].into()) >> 10;
                u8::from(is_wanted(other, least)) << direction
            };
            let straight = bit(0) | bit(2) | bit(4) | bit(6);
            steps &= if self.moves == Moves::Four {
                straight
            } else {
                straight | bit(1) | bit(3) | bit(5) | bit(7)
            };
        }
        self.visit_steps(cell, search, steps, visit);
    }

    #[inline]
    fn allowed(&self, cell: u32, search: SearchDirection) -> u8 {
        (if search == SearchDirection::Forwards { &self.exits } else { &self.entries })[cell as usize]
    }

    #[inline(always)]
    fn visit_steps(
        &self,
        cell: u32,
        search: SearchDirection,
        steps: u8,
        mut visit: impl FnMut(u32, Measure),
    ) {
        for direction in set_bits(steps) {
            let other = self.beside(cell, direction);
            let entered = if search == SearchDirection::Forwards { other } else { cell };
            visit(other, Measure::step(self.lengths[direction % 2], self.costs[entered as usize]));
        }
    }

    /// Only straight steps are visited, since a diagonal step is allowed only where its detours are.
    pub(super) fn each_join(&self, cell: u32, mut visit: impl FnMut(u32, u32, bool)) {
        let (exits, entries) = (self.exits[cell as usize], self.entries[cell as usize]);
        for direction in set_bits((exits | entries) & 0b101) {
            visit(cell, self.beside(cell, direction), (exits & entries) >> direction & 1 == 1);
        }
    }

    #[inline]
    pub(super) fn least_cost(&self, from: u32, to: u32) -> u64 {
        let [across, down] = self.offset_between(from, to).map(i32::unsigned_abs);
        let straight = self.cheapest[0].saturating_mul(across.abs_diff(down).into());
        straight.saturating_add(self.cheapest[1].saturating_mul(across.min(down).into()))
    }

    pub(super) async fn usual_cost(&self) -> u64 {
        usual_cost(&self.costs, self.lengths[0]).await
    }
}

/// The least and the greatest cost of a walkable cell.
pub(super) async fn cost_range(grid: &Grid) -> [u32; 2] {
    let (mut least, mut most) = (u32::MAX, 0);
    let note = |&cost: &u32| (least, most) = (least.min(cost.wrapping_sub(1)), most.max(cost));
    slices::for_items(grid.costs(), note).await;
    // A wall's cost has wrapped round, and so is not the least.
    [least.checked_add(1).unwrap_or(PLAIN_COST), most]
}

/// Returns the median cost of a step in a sample of cells, so that a few outliers do not count.
pub(super) async fn usual_cost(costs: &[u32], step: Length) -> u64 {
    let stride = (costs.len() / 512) | 1;
    let (mut sample, mut to_skip) = (Vec::new(), 0);
    slices::for_items(costs, |&cost| match (cost, to_skip) {
        (0, _) => {}
        (_, 0) => {
            sample.push(cost);
            to_skip = stride - 1;
        }
        _ => to_skip -= 1,
    })
    .await;
    sample.sort_unstable();
    Measure::step(step, sample.get(sample.len() / 2).copied().unwrap_or(PLAIN_COST)).cost
}

async fn straight_exits(grid: &Grid) -> Vec<u8> {
    let (width, costs) = (grid.width(), grid.costs());
    let mut exits = vec![0; costs.len()];
    let mut join = |from: u32, to: u32, direction: usize| {
        exits[from as usize] |= u8::from(grid.may_cross(from, to, direction / 2)) << direction;
    };
    slices::for_each(costs.len(), |cell| {
        let has_row_below = (cell as usize + width as usize) < costs.len();
        for (inside, other, direction) in
            [((cell + 1) % width != 0, cell + 1, 0), (has_row_below, cell + width, 2)]
        {
            if inside && costs[cell as usize] != 0 && costs[other as usize] != 0 {
                join(cell, other, direction);
                join(other, cell, turn(direction, 4));
            }
        }
    })
    .await;
    exits
}

pub(super) fn set_bits(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
