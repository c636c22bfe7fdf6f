//! Grid worlds, and the rules of a single step.

use std::sync::Arc;

use super::units::scaled;
use super::{Length, Point, UNIT};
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
}
stable_hash!(Grid { origin, width, height, moves, costs, sides });

impl Grid {
    /// `costs` run row by row, in thousandths, with 0 for a wall. Missing cells are walls.
    pub(crate) fn new(origin: [i32; 2], width: u32, height: u32, moves: Moves, mut costs: Vec<u32>) -> Grid {
        costs.resize(width as usize * height as usize, 0);
        Grid { origin, width, height, moves, costs: costs.into(), sides: Vec::new() }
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
        Grid { costs: costs.into(), sides, ..grown }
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
    pub(crate) fn node_at(&self, [x, y]: [i32; 2]) -> Option<u32> {
        let [column, row] = [(x, 0), (y, 1)]
            .map(|(value, axis)| u32::try_from(i64::from(value) - i64::from(self.origin[axis])).ok());
        Some(
            row.filter(|&row| row < self.height)? * self.width
                + column.filter(|&column| column < self.width)?,
        )
    }

    /// A node's coordinates.
    pub(crate) fn cell(&self, node: u32) -> [i32; 2] {
        let ([left, top], width) = (self.origin, self.width.max(1));
        [left.saturating_add_unsigned(node % width), top.saturating_add_unsigned(node / width)]
    }

    /// The walkable cells that share a side with this one. The one below comes first, since that is in front of whatever
    /// stands on the cell as most games are drawn.
    pub(crate) fn beside(&self, node: u32) -> impl Iterator<Item = u32> {
        let (column, row) = (i64::from(node % self.width), i64::from(node / self.width));
        [(0, 1), (-1, 0), (1, 0), (0, -1)]
            .into_iter()
            .filter_map(move |(x, y)| self.walkable(column + x, row + y))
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

    /// The straight run between two cells of one row, column or diagonal.
    pub(super) fn run(&self, from: u32, to: u32) -> StraightRun {
        StraightRun::new(self.width, from, to)
    }

    /// The walkable cell that holds the point.
    pub(super) fn locate(&self, point: Point) -> Option<u32> {
        let [column, row] = self.column_and_row(point);
        self.walkable(column, row)
    }

    /// The walkable cell whose centre is nearest, ties going to the lower index.
    pub(super) fn nearest(&self, point: Point) -> Option<u32> {
        let [column, row] = self.column_and_row(point);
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
                    (column - ring..=column + ring).step_by(stride).filter_map(|x| self.walkable(x, y));
                best = cells.map(|node| (self.point(node).distance_squared(point), node)).chain(best).min();
            }
        }
        best.map(|(_, node)| node)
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
        self.walkable(left + (index % columns) as i64, top + (index / columns) as i64)
    }

    fn column_and_row(&self, point: Point) -> [i64; 2] {
        let axis =
            |value: i64, origin: i32| value.saturating_add(UNIT / 2).div_euclid(UNIT) - i64::from(origin);
        [axis(point.x, self.origin[0]), axis(point.y, self.origin[1])]
    }

    fn walkable(&self, column: i64, row: i64) -> Option<u32> {
        let inside = (0..self.width.into()).contains(&column) && (0..self.height.into()).contains(&row);
        let node = inside.then(|| row as u32 * self.width + column as u32)?;
        (self.costs[node as usize] != 0).then_some(node)
    }
}

/// The length of one step in a world of this scale.
pub(super) fn step_length(diagonal: bool, scale: u64) -> Length {
    scaled(if diagonal { 1_414_214 } else { 1_000_000 }, scale)
}

/// Consecutive steps in one direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct StraightRun {
    from: u32,
    /// What one step adds to a cell's index, along each axis.
    across: i64,
    down: i64,
    pub steps: u32,
}

impl StraightRun {
    fn new(width: u32, from: u32, to: u32) -> StraightRun {
        let dx = i64::from(to % width) - i64::from(from % width);
        let dy = i64::from(to / width) - i64::from(from / width);
        StraightRun {
            from,
            across: dx.signum(),
            down: dy.signum() * i64::from(width),
            steps: dx.abs().max(dy.abs()) as u32,
        }
    }

    pub(super) fn step_length(self, scale: u64) -> Length {
        step_length(self.across != 0 && self.down != 0, scale)
    }

    pub(super) fn cell_after(self, steps: u32) -> u32 {
        (i64::from(self.from) + (self.across + self.down) * i64::from(steps)) as u32
    }

    /// Returns the cells that must be free after the first `taken` steps: each cell entered, and the two
    /// corners that a diagonal step passes.
    pub(super) fn needs(self, taken: u32) -> impl Iterator<Item = u32> {
        let count = if self.across != 0 && self.down != 0 { 3 } else { 1 };
        (taken..self.steps).flat_map(move |step| {
            let here = i64::from(self.cell_after(step));
            let offsets = [self.across + self.down, self.across, self.down];
            offsets.into_iter().take(count).map(move |offset| (here + offset) as u32)
        })
    }
}

/// The cells that must not be blocked for a walk along these corners, in a grid this wide.
pub(super) fn cells_needed(width: u32, from: u32, corners: &[u32]) -> impl Iterator<Item = u32> {
    let starts = [from].into_iter().chain(corners.iter().copied());
    starts.zip(corners).flat_map(move |(start, &end)| StraightRun::new(width, start, end).needs(0))
}
