//! Grid worlds: their cells, and which are neighbours.

use std::sync::Arc;

use super::{Point, Tiling, UNIT};
use crate::digest::stable_hash;

/// The most cells that one grid may have.
pub(crate) const MAX_GRID_CELLS: u64 = 1 << 24;

/// Bits for [`Grid::with_closed_sides`]. Up is towards smaller y.
pub(crate) const NO_EXIT_UP: u8 = 1;
pub(crate) const NO_EXIT_DOWN: u8 = 1 << 1;
pub(crate) const NO_EXIT_LEFT: u8 = 1 << 2;
pub(crate) const NO_EXIT_RIGHT: u8 = 1 << 3;
pub(crate) const NO_ENTRY_UP: u8 = 1 << 4;
pub(crate) const NO_ENTRY_DOWN: u8 = 1 << 5;
pub(crate) const NO_ENTRY_LEFT: u8 = 1 << 6;
pub(crate) const NO_ENTRY_RIGHT: u8 = 1 << 7;

/// The steps across a square's sides, clockwise from the right, each with the bits that forbid it on the cell left and on the
/// cell entered.
pub(super) const SIDES: [([i64; 2], [u8; 2]); 4] = [
    ([1, 0], [NO_EXIT_RIGHT, NO_ENTRY_LEFT]),
    ([0, 1], [NO_EXIT_DOWN, NO_ENTRY_UP]),
    ([-1, 0], [NO_EXIT_LEFT, NO_ENTRY_RIGHT]),
    ([0, -1], [NO_EXIT_UP, NO_ENTRY_DOWN]),
];

/// Whether a grid allows diagonal steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Moves {
    Four,
    Eight,
}
stable_hash!(enum Moves { 0 Four, 1 Eight });

/// A rectangle of cells, each with a terrain cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    origin: [i32; 2],
    width: u32,
    height: u32,
    moves: Moves,
    costs: Arc<[u32]>,
    /// Empty where no side is closed.
    sides: Vec<u8>,
    /// `None` for squares.
    tiling: Option<Tiling>,
    /// The walls on which a walk may begin or end, sorted.
    solids: Vec<u32>,
}
stable_hash!(Grid { origin, width, height, moves, costs, sides, tiling, solids });

impl Grid {
    /// `costs` run row by row, in thousandths, with 0 for a wall. Missing cells are walls.
    pub(crate) fn new(origin: [i32; 2], width: u32, height: u32, moves: Moves, mut costs: Vec<u32>) -> Grid {
        costs.resize(width as usize * height as usize, 0);
        Grid {
            origin,
            width,
            height,
            moves,
            costs: costs.into(),
            sides: Vec::new(),
            tiling: None,
            solids: Vec::new(),
        }
    }

    pub(crate) fn with_tiling(self, tiling: Option<Tiling>) -> Grid {
        Grid { tiling, ..self }
    }

    /// Makes these cells walls on which a walk may begin or end. It must come after any change of size.
    pub(crate) fn set_solids(&mut self, points: &[Point]) {
        self.solids = points.iter().filter_map(|&point| self.node_of(self.cell_at(point))).collect();
        self.solids.sort_unstable();
        self.solids.dedup();
        self.solids.clone().into_iter().for_each(|node| self.set_cost(self.cell(node), 0));
    }

    /// Adds one-way ledges: for each cell, the `NO_EXIT_*` and `NO_ENTRY_*` bits of its closed sides.
    /// A diagonal step needs both of its two-step detours to be allowed.
    #[cfg(any(test, feature = "ldtk", feature = "tiled"))]
    pub(crate) fn with_closed_sides(self, mut sides: Vec<u8>) -> Grid {
        let any = sides.iter().any(|&closed| closed != 0);
        sides.resize(if any { self.costs.len() } else { 0 }, 0);
        Grid { sides, ..self }
    }

    /// The same cells in another rectangle, which must hold them all. New cells are walls.
    pub(crate) fn resized(&self, origin: [i32; 2], [width, height]: [u32; 2]) -> Grid {
        let grown = Grid::new(origin, width, height, self.moves, Vec::new());
        let (mut costs, mut sides) =
            (grown.costs.to_vec(), vec![0; if self.has_closed_sides() { grown.costs.len() } else { 0 }]);
        for node in 0..self.costs.len() as u32 {
            let Some(moved) = grown.node_at(self.cell(node)) else { continue };
            costs[moved as usize] = self.costs[node as usize];
            sides.get_mut(moved as usize).into_iter().for_each(|closed| *closed = self.closed_sides(node));
        }
        Grid { costs: costs.into(), sides, tiling: self.tiling, ..grown }
    }

    /// Changes a cell's cost. One outside the grid stays a wall.
    pub(crate) fn set_cost(&mut self, cell: [i32; 2], cost: u32) {
        if let Some(node) = self.node_at(cell).filter(|&node| self.costs[node as usize] != cost) {
            Arc::make_mut(&mut self.costs)[node as usize] = cost;
        }
    }

    /// A cell's cost, which is 0 for a wall and outside the grid.
    pub(crate) fn cost_at(&self, cell: [i32; 2]) -> u32 {
        self.node_at(cell).map_or(0, |node| self.costs[node as usize])
    }

    /// The node at these coordinates, walkable or not.
    pub(crate) fn node_at(&self, cell: [i32; 2]) -> Option<u32> {
        self.node_of(cell.map(i64::from))
    }

    /// As [`Grid::node_at`], for coordinates of any size.
    pub(crate) fn node_of(&self, cell: [i64; 2]) -> Option<u32> {
        let [column, row] = [0, 1].map(|axis| u32::try_from(cell[axis] - i64::from(self.origin[axis])).ok());
        Some(
            row.filter(|&row| row < self.height)? * self.width
                + column.filter(|&column| column < self.width)?,
        )
    }

    /// The node at these coordinates, unless it is a wall.
    pub(crate) fn walkable(&self, cell: [i64; 2]) -> Option<u32> {
        self.node_of(cell).filter(|&node| self.costs[node as usize] != 0)
    }

    /// The coordinates of the cell that holds a point, on the grid or not.
    pub(crate) fn cell_at(&self, point: Point) -> [i64; 2] {
        cell_at(self.tiling, point)
    }

    /// A node's coordinates.
    pub(crate) fn cell(&self, node: u32) -> [i32; 2] {
        let ([left, top], width) = (self.origin, self.width.max(1));
        [left.saturating_add_unsigned(node % width), top.saturating_add_unsigned(node / width)]
    }

    /// The walkable cells that share a side with this one.
    pub(crate) fn beside(&self, node: u32) -> impl Iterator<Item = u32> {
        cells_beside(self.tiling, self.cell(node).map(i64::from)).filter_map(|cell| self.walkable(cell))
    }

    /// Whether no ledge forbids a step across one of the [`SIDES`].
    #[inline]
    pub(super) fn may_cross(&self, from: u32, to: u32, side: usize) -> bool {
        let [leaving, entering] = SIDES[side].1;
        (self.closed_sides(from) & leaving) | (self.closed_sides(to) & entering) == 0
    }

    pub(crate) fn tiling(&self) -> Option<Tiling> {
        self.tiling
    }

    pub(crate) fn solids(&self) -> &[u32] {
        &self.solids
    }

    pub(crate) fn origin(&self) -> [i32; 2] {
        self.origin
    }

    pub(crate) fn width(&self) -> u32 {
        self.width
    }

    pub(crate) fn height(&self) -> u32 {
        self.height
    }

    pub(crate) fn moves(&self) -> Moves {
        self.moves
    }

    /// Every cell's cost, row by row.
    pub(crate) fn costs(&self) -> &[u32] {
        &self.costs
    }

    pub(super) fn shared_costs(&self) -> Arc<[u32]> {
        Arc::clone(&self.costs)
    }

    pub(super) fn has_closed_sides(&self) -> bool {
        !self.sides.is_empty()
    }

    pub(super) fn closed_sides(&self, node: u32) -> u8 {
        self.sides.get(node as usize).copied().unwrap_or(0)
    }

    pub(super) fn point(&self, node: u32) -> Point {
        let [x, y] = self.cell(node);
        Point::cell(x, y)
    }

    /// The cell that holds the point, if one can stand there.
    pub(super) fn locate(&self, point: Point) -> Option<u32> {
        self.node_of(self.cell_at(point))
            .filter(|node| self.costs[*node as usize] != 0 || self.solids.binary_search(node).is_ok())
    }

    /// The walkable cell whose centre is nearest, ties going to the lower index.
    pub(super) fn nearest(&self, point: Point) -> Option<u32> {
        let [column, row] = [0, 1].map(|axis| cell_at(None, point)[axis] - i64::from(self.origin[axis]));
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let (column, row) = (column.min(width - 1).max(0), row.min(height - 1).max(0));
        let point = Point { z: 0, ..point };
        let mut best: Option<(u128, u32)> = None;
        for ring in 0..width.max(height) {
            let least = ((ring - 1).max(0) as u128 * UNIT as u128).pow(2);
            if best.is_some_and(|(found, _)| found < least) {
                break;
            }
            for y in (row - ring).max(0)..=(row + ring).min(height - 1) {
                let stride = if (y - row).abs() == ring { 1 } else { 2 * ring as usize };
                let cells =
                    (column - ring..=column + ring).step_by(stride).filter_map(|x| self.walkable_at(x, y));
                best = cells.map(|node| (self.point(node).distance_squared(point), node)).chain(best).min();
            }
        }
        best.map(|(_, node)| node)
    }

    /// As [`nearest`](Self::nearest), by the distances that a tiling is drawn with.
    pub(crate) fn nearest_as_drawn(&self, point: Point) -> Option<u32> {
        let guess = self.nearest(point)?;
        let Some(tiling) = self.tiling() else { return Some(guess) };
        let away = |node| tiling.drawn(self.point(node)).distance(tiling.drawn(point));
        let [min, max] = tiling.box_around(point, away(guess) as i64).map(|corner| cell_at(None, corner));
        let within = |axis: usize, size: u32| {
            let first = i64::from(self.origin[axis]);
            min[axis].max(first)..=max[axis].min(first + i64::from(size) - 1)
        };
        let cells = within(1, self.height).flat_map(|y| within(0, self.width).map(move |x| [x, y]));
        cells.filter_map(|cell| self.walkable(cell)).chain([guess]).min_by_key(|&node| (away(node), node))
    }

    /// Picks a cell whose centre lies in the box. Returns `None` if it is a wall.
    pub(super) fn pick(&self, min: Point, max: Point, roll: u64) -> Option<u32> {
        let span = |low: i64, high: i64, origin: i32, size: u32| {
            let first = (low.saturating_add(UNIT - 1).div_euclid(UNIT) - i64::from(origin)).max(0);
            let last = (high.div_euclid(UNIT) - i64::from(origin)).min(i64::from(size) - 1);
            (first <= last).then(|| (first, (last - first + 1) as u64))
        };
        let (left, columns) = span(min.x, max.x, self.origin[0], self.width)?;
        let (top, rows) = span(min.y, max.y, self.origin[1], self.height)?;
        let index = roll % (columns * rows);
        self.walkable_at(left + (index % columns) as i64, top + (index / columns) as i64)
    }

    fn walkable_at(&self, column: i64, row: i64) -> Option<u32> {
        self.walkable([column + i64::from(self.origin[0]), row + i64::from(self.origin[1])])
    }
}

/// The coordinates of the cell that holds a point.
pub(crate) fn cell_at(tiling: Option<Tiling>, point: Point) -> [i64; 2] {
    let square = || [point.x, point.y].map(|axis| axis.saturating_add(UNIT / 2).div_euclid(UNIT));
    tiling.map_or_else(square, |tiling| tiling.cell_at(point.clamped()))
}

/// The cells that share a side with one. Those below come first, since that is in front of whatever stands on the cell as most
/// games are drawn.
pub(crate) fn cells_beside(tiling: Option<Tiling>, cell: [i64; 2]) -> impl Iterator<Item = [i64; 2]> {
    let [x, y] = cell.map(|axis| axis.clamp(i32::MIN.into(), i32::MAX.into()));
    [2, 3, 1, 4, 0, 5, 7, 6].into_iter().filter_map(move |direction: usize| match tiling {
        Some(tiling) => tiling.crosses_side(direction).then(|| tiling.step([x, y], direction)),
        None => direction.is_multiple_of(2).then(|| SIDES[direction / 2].0).map(|[dx, dy]| [x + dx, y + dy]),
    })
}
