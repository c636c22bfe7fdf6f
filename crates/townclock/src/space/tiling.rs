//! Grids of hexagons or diamonds, whose cells keep the coordinates that their editor gives them.
//!
//! Each layout maps those onto one lattice, in which neighbours across a slanted side differ by 1 in both axes. These are
//! the *doubled* coordinates of the field.

use super::{Point, UNIT};
use crate::digest::stable_hash;

/// The steps on the lattice, clockwise from the right. Odd ones cross a slanted side.
pub(super) const LATTICE_STEPS: [[i64; 2]; 8] =
    [[2, 0], [1, 1], [0, 2], [-1, 1], [-2, 0], [-1, -1], [0, -2], [1, -1]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tiling {
    pub shape: CellShape,
    pub layout: Layout,
    /// Whether it is columns that are shifted by half a cell against their neighbours, and not rows.
    pub shifts_columns: bool,
}
stable_hash!(Tiling { shape, layout, shifts_columns });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellShape {
    Hexagon,
    /// An isometric square.
    Diamond,
}
stable_hash!(enum CellShape { 0 Hexagon, 1 Diamond });

/// How cells are numbered. The last four are named as in Godot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Odd rows are shifted right, or odd columns down.
    Odd,
    Even,
    StairsRight,
    StairsDown,
    DiamondRight,
    DiamondDown,
}
stable_hash!(enum Layout { 0 Odd, 1 Even, 2 StairsRight, 3 StairsDown, 4 DiamondRight, 5 DiamondDown });

impl Tiling {
    /// A cell's place on the lattice.
    pub(crate) fn doubled(self, cell: [i64; 2]) -> [i64; 2] {
        self.to_lattice(cell, 1)
    }

    /// The cell at a place on the lattice.
    pub(crate) fn cell(self, doubled: [i64; 2]) -> [i64; 2] {
        self.off_lattice(doubled, 1)
    }

    /// The cell that one of [`LATTICE_STEPS`] leads to.
    pub(super) fn step(self, cell: [i64; 2], direction: usize) -> [i64; 2] {
        let ([x, y], [dx, dy]) = (self.doubled(cell), LATTICE_STEPS[direction % 8]);
        self.cell([x + dx, y + dy])
    }

    /// Whether a direction crosses a side of a cell, and not a corner.
    pub(super) fn crosses_side(self, direction: usize) -> bool {
        direction % 2 == 1 || self.shape == CellShape::Hexagon && (direction % 4 == 2) == self.shifts_columns
    }

    /// Where a point would be drawn if every cell were regular, with neighbours 1 apart.
    pub(super) fn drawn(self, point: Point) -> Point {
        let ([x, y], [across, down]) = (self.to_lattice([point.x, point.y], UNIT), self.spacing());
        let scaled = |value: i64, by: i64| (i128::from(value) * i128::from(by) / i128::from(UNIT)) as i64;
        Point { x: scaled(x, across), y: scaled(y, down), z: 0 }
    }

    /// The inverse of [`drawn`](Self::drawn).
    pub(super) fn undrawn(self, point: Point) -> Point {
        let [across, down] = self.spacing();
        let unscaled = |value: i64, by: i64| value / by * UNIT + value % by * UNIT / by;
        let [x, y] = self.off_lattice([unscaled(point.x, across), unscaled(point.y, down)], UNIT);
        Point { x, y, z: 0 }
    }

    /// The cell whose centre is nearest to a point.
    pub(crate) fn cell_at(self, point: Point) -> [i64; 2] {
        let [x, y] = self.to_lattice([point.x, point.y], UNIT).map(|axis| axis.div_euclid(UNIT));
        let around = (y - 1..=y + 2).flat_map(|y| (x - 1..=x + 2).map(move |x| [x, y]));
        let away = |&[x, y]: &[i64; 2]| {
            self.drawn(Point { x: x * UNIT, y: y * UNIT, z: 0 }).distance_squared(self.drawn(point))
        };
        around
            .filter(|[x, y]| (x + y) % 2 == 0)
            .map(|doubled| self.cell(doubled))
            .min_by_key(away)
            .unwrap_or_default()
    }

    /// A box that holds every point within a drawn distance of `centre`.
    pub(super) fn box_around(self, centre: Point, radius: i64) -> [Point; 2] {
        let [across, down] = self
            .spacing()
            .map(|spacing| (i128::from(radius) * i128::from(UNIT) / i128::from(spacing)) as i64 + 2);
        let [x, y] = match (self.layout, self.shifts_columns) {
            (Layout::Odd | Layout::Even, false) => [(across + UNIT) / 2, down],
            (Layout::Odd | Layout::Even, true) => [across, (down + UNIT) / 2],
            (Layout::StairsRight, _) => [(across + down) / 2, down],
            (Layout::StairsDown, _) => [across, (across + down) / 2],
            (Layout::DiamondRight | Layout::DiamondDown, _) => [(across + down) / 2; 2],
        };
        [1, -1].map(|sign| centre.minus(Point { x: sign * x, y: sign * y, z: 0 }))
    }

    /// A straight line of up to two rows bends in a staggered map's coordinates where it crosses the middle of a row. This gives
    /// that point, and how far along it lies, as a part and a whole.
    pub(super) fn bend(self, from: Point, to: Point) -> Option<(Point, [u64; 2])> {
        let ends = [from, to].map(|end| self.to_lattice([end.x, end.y], UNIT));
        let [start, end] = ends.map(|end| end[usize::from(!self.shifts_columns)]);
        let row = (start.min(end).div_euclid(UNIT) + 1) * UNIT;
        (matches!(self.layout, Layout::Odd | Layout::Even) && row < start.max(end)).then(|| {
            let ([first, last], [part, whole]) =
                (ends.map(|[x, y]| Point { x, y, z: 0 }), [start.abs_diff(row), start.abs_diff(end)]);
            let on_lattice = first.towards(last, part, whole);
            let [x, y] = self.off_lattice([on_lattice.x, on_lattice.y], UNIT);
            (Point { x, y, z: 0 }, [part, whole])
        })
    }

    /// The drawn size of a lattice unit along each axis, in millionths.
    fn spacing(self) -> [i64; 2] {
        match (self.shape, self.shifts_columns) {
            (CellShape::Diamond, _) => [707_106; 2],
            (CellShape::Hexagon, false) => [500_000, 866_025],
            (CellShape::Hexagon, true) => [866_025, 500_000],
        }
    }

    /// Coordinates count in parts of which `unit` make a cell.
    fn to_lattice(self, [x, y]: [i64; 2], unit: i64) -> [i64; 2] {
        match (self.layout, self.shifts_columns) {
            (Layout::Odd | Layout::Even, false) => [2 * x + self.shift(y, unit), y],
            (Layout::Odd | Layout::Even, true) => [x, 2 * y + self.shift(x, unit)],
            (Layout::StairsRight, _) => [2 * x + y, y],
            (Layout::StairsDown, _) => [x, 2 * y + x],
            (Layout::DiamondRight, _) => [x + y, y - x],
            (Layout::DiamondDown, _) => [x - y, x + y],
        }
    }

    fn off_lattice(self, [x, y]: [i64; 2], unit: i64) -> [i64; 2] {
        match (self.layout, self.shifts_columns) {
            (Layout::Odd | Layout::Even, false) => [(x - self.shift(y, unit)) / 2, y],
            (Layout::Odd | Layout::Even, true) => [x, (y - self.shift(x, unit)) / 2],
            (Layout::StairsRight, _) => [(x - y) / 2, y],
            (Layout::StairsDown, _) => [x, (y - x) / 2],
            (Layout::DiamondRight, _) => [(x - y) / 2, (x + y) / 2],
            (Layout::DiamondDown, _) => [(x + y) / 2, (y - x) / 2],
        }
    }

    /// How far a row lies to the right of row 0. Between rows it changes evenly.
    fn shift(self, row: i64, unit: i64) -> i64 {
        let oddness = ((row + unit).rem_euclid(2 * unit) - unit).abs();
        if self.layout == Layout::Odd { oddness } else { -oddness }
    }
}
