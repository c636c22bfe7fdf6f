//! How each of Tiled's orientations lays cells on the *screen*, which is its picture of a map, in pixels.

use super::element::Element;
use crate::author::maps::editor::lattice::Lattice;
use crate::author::maps::editor::level::{MAX_CELL_PIXELS, MAX_PIXELS};
use crate::author::maps::editor::transform::{Transform, Vector};
use crate::author::report::Report;
use crate::space::{CellShape, Layout, Tiling};

/// The grid of a map, or that on which a tileset's collision shapes are drawn.
#[derive(Clone, Copy)]
pub(super) struct TiledGrid {
    pub orientation: Orientation,
    /// On the screen, before any skew.
    pub cell_size: Vector,
}

#[derive(Clone, Copy)]
pub(super) enum Orientation {
    Orthogonal,
    Isometric,
    /// Each row lies `skew[0]` to the right of the one above, and each column `skew[1]` below the one before.
    Oblique {
        skew: Vector,
    },
    /// Diamonds or hexagons. `step` leads from a cell to its neighbour down to the right.
    Staggered {
        tiling: Tiling,
        step: Vector,
    },
}

impl TiledGrid {
    pub fn read(map: &Element, report: &mut Report) -> Option<Self> {
        let size = map.size(["tilewidth", "tileheight"], MAX_CELL_PIXELS, report)?;
        let cell_size = size.map(f64::from);
        let orientation = match map.attribute("orientation") {
            None | Some("orthogonal") => Orientation::Orthogonal,
            Some("isometric") => Orientation::Isometric,
            Some("oblique") => {
                let skew = map.pair(["skewx", "skewy"], report)?;
                if skew[0] * skew[1] == cell_size[0] * cell_size[1] {
                    return map.expected("skewx", "a skew that does not flatten the cells to a line", report);
                }
                Orientation::Oblique { skew }
            }
            Some("staggered") => return Self::staggered(map, CellShape::Diamond, size, report),
            Some("hexagonal") => return Self::staggered(map, CellShape::Hexagon, size, report),
            Some(_) => {
                let known = "`orthogonal`, `isometric`, `oblique`, `staggered` or `hexagonal`";
                return map.expected("orientation", known, report);
            }
        };
        Some(Self { orientation, cell_size })
    }

    fn staggered(map: &Element, shape: CellShape, size: [u32; 2], report: &mut Report) -> Option<Self> {
        let mut is_second = |name, [usual, other]: [&str; 2]| match map.attribute(name) {
            Some(word) if word != usual && word != other => {
                map.expected(name, &format!("`{usual}` or `{other}`"), report)
            }
            word => Some(word == Some(other)),
        };
        let shifts_columns = is_second("staggeraxis", ["y", "x"])?;
        let layout = if is_second("staggerindex", ["odd", "even"])? { Layout::Even } else { Layout::Odd };
        let mut sides = [0; 2];
        if shape == CellShape::Hexagon && map.attribute("hexsidelength").is_some() {
            sides[usize::from(!shifts_columns)] =
                map.whole("hexsidelength", 0..=MAX_CELL_PIXELS.into(), report)?;
        }
        // Tiled rounds each slanted side down to whole pixels, so a cell may be one smaller than the map says.
        let slants = [0, 1].map(|axis| (i64::from(size[axis]) - sides[axis]) / 2);
        let step = [0, 1].map(|axis| (slants[axis] + sides[axis]) as f64);
        if let Some(axis) = step.iter().position(|&pixels| pixels == 0.0) {
            return map.expected(["tilewidth", "tileheight"][axis], "at least 2 pixels", report);
        }
        Some(Self {
            orientation: Orientation::Staggered { tiling: Tiling { shape, layout, shifts_columns }, step },
            cell_size: [0, 1].map(|axis| step[axis] + slants[axis] as f64),
        })
    }

    pub fn lattice(self) -> Lattice {
        let Orientation::Staggered { tiling, step } = self.orientation else { return Lattice::default() };
        let axis = usize::from(!tiling.shifts_columns);
        Lattice { tiling: Some(tiling), tip: self.cell_size[axis] / 2.0 / step[axis] }
    }

    pub fn is_isometric(self) -> bool {
        matches!(self.orientation, Orientation::Isometric)
    }

    /// Converts the coordinates of objects to the screen. An isometric grid measures both axes in cell heights.
    pub fn objects_to_screen(self) -> Transform {
        let [width, height] = self.cell_size;
        let slant = width / height / 2.0;
        match self.orientation {
            Orientation::Orthogonal | Orientation::Staggered { .. } => Transform::IDENTITY,
            Orientation::Isometric => Transform::linear([slant, 0.5], [-slant, 0.5]),
            Orientation::Oblique { skew } => {
                Transform::linear([1.0, skew[1] / width], [skew[0] / height, 1.0])
            }
        }
    }

    /// Leads to the lattice, with 0,0 at the corner of cell 0,0.
    pub fn screen_to_cells(self) -> Transform {
        let [width, height] = self.cell_size;
        if let Orientation::Staggered { step: [x, y], .. } = self.orientation {
            let [left, bottom] = self.foot_of_first_cell();
            let top_corner = [left + width / 2.0, bottom - height / 2.0 - y];
            return Transform::linear([x, y], [-x, y]).shifted(top_corner).inverse();
        }
        let across = if self.is_isometric() { height } else { width };
        self.objects_to_screen().inverse().scaled([1.0 / across, 1.0 / height])
    }

    /// Where a tile that is painted on cell 0,0 has its bottom left corner.
    pub fn foot_of_first_cell(self) -> Vector {
        let [width, height] = self.cell_size;
        match self.orientation {
            Orientation::Isometric => [-width / 2.0, height],
            Orientation::Oblique { skew } => [skew[0], height],
            Orientation::Staggered { tiling, step } if tiling.layout == Layout::Even => {
                if tiling.shifts_columns { [0.0, height + step[1]] } else { [step[0], height] }
            }
            Orientation::Orthogonal | Orientation::Staggered { .. } => [0.0, height],
        }
    }

    /// Where the screen's 0,0 lies from the point at which a `.world` file puts the map. An isometric map's top corner is
    /// as far to the right as its rows reach to the left.
    pub fn origin_in_world(self, map: &Element, report: &mut Report) -> Option<Vector> {
        if !self.is_isometric() {
            return Some([0.0; 2]);
        }
        let rows = map.whole("height", 0..=MAX_PIXELS, report)?;
        Some([(rows as f64 * self.cell_size[0] / 2.0).floor(), 0.0])
    }

    /// Rotates an object and moves it to its position. Tiled rotates on the screen, not on the ground.
    pub fn placing(self, position: Vector, degrees: f64) -> Transform {
        Transform::IDENTITY.rotated(degrees).shifted(self.objects_to_screen().point(position))
    }
}
