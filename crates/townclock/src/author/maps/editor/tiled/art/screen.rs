//! Where Tiled draws each cell of a map, and in which order.

use crate::author::maps::editor::art::EditorGrid;
use crate::author::maps::editor::outline::bounds;
use crate::author::maps::editor::tiled::element::Element;
use crate::author::maps::editor::tiled::grid::{Orientation, TiledGrid};
use crate::author::maps::editor::tiled::tiles::TileArea;
use crate::author::maps::editor::transform::{Transform, Vector};
use crate::author::report::Report;

#[derive(Clone, Copy)]
pub(super) struct Screen {
    pub grid: TiledGrid,
    /// It leads from the grid's lattice.
    from_cells: Transform,
    /// For each axis, whether its tiles are drawn from its far end.
    is_reversed: [bool; 2],
}

impl Screen {
    pub fn read(map: &Element, report: &mut Report) -> Option<Self> {
        let (grid, order) = (TiledGrid::read(map, report)?, map.attribute("renderorder").unwrap_or_default());
        let is_reversed = [order.starts_with("left"), order.ends_with("up")];
        Some(Self { grid, from_cells: grid.screen_to_cells().inverse(), is_reversed })
    }

    /// How far a cell lies from cell 0,0.
    pub fn shift(self, cell: [i64; 2]) -> Vector {
        self.from_cells.direction(self.grid.lattice().cell(cell).map(|axis| axis as f64))
    }

    pub fn middle(self, cell: [i64; 2]) -> Vector {
        self.from_cells.shifted(self.shift(cell)).point([0.5; 2])
    }

    /// The top left and the bottom right of a box that holds these cells.
    pub fn bounds(self, TileArea { origin, size }: TileArea) -> [Vector; 2] {
        // The first two and the last two of each axis, since one of each pair may be shifted.
        let [columns, rows] = [0, 1].map(|axis| {
            let last = i64::from(size[axis]) - 1;
            [0, 1, last - 1, last].map(|index| i64::from(origin[axis]) + index.clamp(0, last))
        });
        let [first, last] = bounds(columns.map(|x| rows.map(|y| self.middle([x, y]))).as_flattened());
        [(first, -0.5), (last, 0.5)]
            .map(|(middle, way)| [0, 1].map(|axis| (middle[axis] + way * self.grid.cell_size[axis]).round()))
    }

    /// Tiles are drawn in the order of this key of their cells.
    pub fn order(self, cell: [i64; 2]) -> [i64; 2] {
        match self.grid.orientation {
            Orientation::Orthogonal | Orientation::Oblique { .. } => {
                [1, 0].map(|axis| if self.is_reversed[axis] { -cell[axis] } else { cell[axis] })
            }
            Orientation::Isometric | Orientation::Staggered { .. } => {
                let [right, left] = self.grid.lattice().cell(cell);
                [right + left, right - left]
            }
        }
    }

    /// The side of a square that is as large as a cell.
    pub fn unit(self) -> f64 {
        let [[a, b], [c, d]] = self.axes();
        (a * d - b * c).abs().sqrt()
    }

    /// Returns `None` if the cells are squares.
    pub fn editor_grid(self) -> Option<EditorGrid> {
        let [x, y] = self.grid.cell_size.map(|side| side / 2.0);
        let (axes, half) = match self.grid.orientation {
            Orientation::Orthogonal if x == y => return None,
            // A cell is its box with the corners cut off.
            Orientation::Staggered { step: [right, down], .. } => {
                let [across, along] = [right - x, down - y];
                ([[right, 0.0], [0.0, down]], vec![[-across, -y], [across, -y], [x, -along], [x, along]])
            }
            _ => (
                self.axes(),
                [[-0.5, -0.5], [0.5, -0.5]].map(|corner| self.from_cells.direction(corner)).into(),
            ),
        };
        let mut corners = Vec::from_iter(half.iter().copied().chain(half.iter().map(|[x, y]| [-x, -y])));
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        let in_units = |pixels: Vector| pixels.map(|axis| axis / self.unit());
        Some(EditorGrid { axes: axes.map(in_units), corners: corners.into_iter().map(in_units).collect() })
    }

    fn axes(self) -> [Vector; 2] {
        [[1.0, 0.0], [0.0, 1.0]].map(|axis| self.from_cells.direction(axis))
    }
}
