//! The cells of a map, whatever their shape, as the points of one regular lattice.
//!
//! A staggered map's own coordinates zigzag, so no one transform leads to them. Its lattice has the axes of an isometric
//! map: down to the right, and down to the left. On that a tile covers the same steps wherever it is painted.

use super::outline::{Figure, MapCell, Outline, TIE_BREAK, Window, cell_at};
use super::transform::{Transform, Vector};
use crate::space::{CellShape, Tiling};

/// Far off any map, and far from overflowing.
const FAR: i64 = 1 << 40;

#[derive(Clone, Copy, Default)]
pub(super) struct Lattice {
    /// `None` for squares, whose coordinates are their lattice.
    pub tiling: Option<Tiling>,
    /// How far a hexagon's tip reaches from its centre towards the next row, in rows. A regular one has 2/3.
    pub tip: f64,
}

impl Lattice {
    /// The cell that has these coordinates in the editor.
    pub fn cell(self, coordinates: [i64; 2]) -> MapCell {
        let coordinates = coordinates.map(|axis| axis.clamp(-FAR, FAR));
        self.tiling.map_or(coordinates, |tiling| from_doubled(tiling.doubled(coordinates)))
    }

    pub fn coordinates(self, cell: MapCell) -> [i64; 2] {
        let [u, v] = cell.map(|axis| axis.clamp(-FAR, FAR));
        self.tiling.map_or([u, v], |tiling| tiling.cell([u - v, u + v]))
    }

    pub fn has(self, shape: CellShape) -> bool {
        self.tiling.is_some_and(|tiling| tiling.shape == shape)
    }

    fn hexagons(self) -> Option<Tiling> {
        self.tiling.filter(|_| self.has(CellShape::Hexagon))
    }

    /// The cell that is drawn round a point.
    pub fn cell_holding(self, point: Vector) -> MapCell {
        let Some(Tiling { shifts_columns, .. }) = self.hexagons() else { return cell_at(point) };
        let [u, v] = [0, 1].map(|axis| (point[axis] - 0.5 + TIE_BREAK[axis]).clamp(-FAR as f64, FAR as f64));
        let as_rows = |[x, y]: Vector| if shifts_columns { [y, x] } else { [x, y] };
        let [x, y] = as_rows([u - v, u + v]);
        let nearest_in = |row: f64| [2.0 * ((x - row) / 2.0 + 0.5).floor() + row, row];
        let above = nearest_in(y.floor());
        let is_in_it = y - above[1] + (x - above[0]).abs() * (2.0 * self.tip - 1.0) < self.tip;
        from_doubled(
            as_rows(if is_in_it { above } else { nearest_in(above[1] + 1.0) }).map(|axis| axis as i64),
        )
    }

    /// The cell at the middle of the box around an outline, on the map or not.
    pub fn middle_cell(self, outline: &Outline) -> MapCell {
        self.cell_holding(outline.middle())
    }

    /// The cells whose centres an outline holds. A point covers the cell that it is in.
    pub fn cells(self, outline: &Outline, window: &Window) -> Vec<MapCell> {
        match outline.figure {
            Figure::Point => {
                Vec::from_iter(Some(self.middle_cell(outline)).filter(|&cell| is_within(cell, window)))
            }
            _ => outline.cells(window),
        }
    }

    /// As [`Outline::cells_crossed`]. Hexagons have neighbours along a third axis too, which a shear lays flat.
    pub fn cells_crossed(self, outline: &Outline, window: &Window) -> Vec<MapCell> {
        let mut cells = outline.cells_crossed(window);
        let Some(tiling) = self.hexagons() else { return cells };
        let slope: i64 = if tiling.shifts_columns { 1 } else { -1 };
        let shear = Transform::linear([1.0, -slope as f64], [0.0, 1.0]).shifted([0.0, slope as f64 / 2.0]);
        let sheared = Outline { transform: outline.transform.then(shear), ..outline.clone() };
        let [columns, rows] = window.clone();
        let lift = columns.start.abs().max(columns.end.abs());
        let crossed = sheared.cells_crossed_along(0, &[columns, rows.start - lift..rows.end + lift]);
        let crossed = crossed.into_iter().map(|[u, v]| [u, v + slope * u]);
        cells.extend(crossed.filter(|&cell| is_within(cell, window)));
        cells
    }
}

fn from_doubled([x, y]: [i64; 2]) -> MapCell {
    [(x + y) / 2, (y - x) / 2]
}

pub(super) fn is_within(cell: MapCell, window: &Window) -> bool {
    (0..2).all(|axis| window[axis].contains(&cell[axis]))
}
