//! Where Tiled draws a tile, and what ground that covers.

use super::grid::{Orientation, TiledGrid};
use crate::author::maps::editor::level::{MapFootprint, TilesetArt};
use crate::author::maps::editor::outline::{Figure, Outline, bounds};
use crate::author::maps::editor::transform::{Transform, Vector};
use crate::space::CellShape;

/// The top bits of a tile's number, in the order in which they apply.
const FLIPS: [(u32, Transform); 3] = [
    (FLIPPED_DIAGONALLY, Transform::linear([0.0, 1.0], [1.0, 0.0])),
    (1 << 31, Transform::linear([-1.0, 0.0], [0.0, 1.0])),
    (1 << 30, Transform::linear([1.0, 0.0], [0.0, -1.0])),
];
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// A hexagon is not flipped diagonally. It is turned by so many degrees, after its other flips.
const HEXAGON_TURNS: [(u32, f64); 2] = [(FLIPPED_DIAGONALLY, 60.0), (1 << 28, 120.0)];
/// The part of a cell, or of a tile, by which art may miss it and still be meant to fit.
const SLACK: f64 = 0.25;

/// One tile, as a cell or an object shows it.
pub(super) struct Sprite<'a> {
    pub art: &'a TilesetArt,
    /// Within its tileset.
    pub number: u32,
    /// Its number in the map, with the bits that flip it.
    pub flips: u32,
}

impl TiledGrid {
    /// The footprint of a tile that is painted on cell 0,0.
    pub fn painted_tile(self, sprite: &Sprite, screen_to_cells: Transform) -> MapFootprint {
        let (image, [width, height]) = (sprite.image_size(self), self.cell_size);
        let size = if sprite.art.fits_grid { self.cell_size } else { image };
        let [left, bottom] = self.foot_of_first_cell();
        let mut footprint = self.footprint(sprite, [left, bottom - size[1]], size, screen_to_cells);
        let is_inside = |shape: &Outline| {
            let corners = shape.figure.corners().into_iter().map(|corner| shape.transform.point(corner));
            corners
                .flat_map(|[x, y]| [x / image[0], y / image[1]])
                .all(|part| (-SLACK..=1.0 + SLACK).contains(&part))
        };
        // Any shape on a tile of one cell stands for that cell.
        if !footprint.shapes.is_empty()
            && size[0] <= width
            && size[1] <= height
            && sprite.shapes().iter().all(is_inside)
        {
            footprint.shapes = vec![footprint.outline.clone()];
        }
        footprint
    }

    /// `size` is 0 where the object gives none. `to_cells` leads from the screen about its position.
    pub fn tile_object(self, sprite: &Sprite, size: Vector, to_cells: Transform) -> MapFootprint {
        let size =
            [0, 1].map(|axis| if size[axis] == 0.0 { sprite.image_size(self)[axis] } else { size[axis] });
        let anchor = sprite.art.anchor.unwrap_or([if self.is_isometric() { 0.5 } else { 0.0 }, 1.0]);
        self.footprint(sprite, [0, 1].map(|axis| -size[axis] * anchor[axis]), size, to_cells)
    }

    /// Leads from the pixels of a tile's image, which has the size `image`, into the box with this top left corner and size.
    /// The first transform leaves out the flips, and the second has them.
    pub fn drawn(self, sprite: &Sprite, image: Vector, corner: Vector, size: Vector) -> [Transform; 2] {
        let mut scale = [0, 1].map(|axis| size[axis] / image[axis]);
        if sprite.art.keeps_aspect {
            scale = [scale[0].min(scale[1]); 2];
        }
        let is_hexagon = self.lattice().has(CellShape::Hexagon);
        let is_on_its_side = sprite.flips & FLIPPED_DIAGONALLY != 0 && !is_hexagon;
        // A tile that is turned on its side keeps its bottom left corner.
        let swap = if is_on_its_side { (size[1] - size[0]) / 2.0 } else { 0.0 };
        let middle =
            [0, 1].map(|axis| corner[axis] + size[axis] / 2.0 + sprite.art.offset[axis] * scale[axis] + swap);
        let centred = Transform::IDENTITY.shifted(image.map(|side| -side / 2.0)).scaled(scale);
        [centred, centred.then(sprite.flip(is_hexagon))].map(|transform| transform.shifted(middle))
    }

    /// Returns the footprint of a tile that is drawn into the box with this top left corner and size.
    fn footprint(self, sprite: &Sprite, corner: Vector, size: Vector, to_cells: Transform) -> MapFootprint {
        let (image, is_hexagon) = (sprite.image_size(self), self.lattice().has(CellShape::Hexagon));
        let ([unflipped, drawn], flip) = (self.drawn(sprite, image, corner, size), sprite.flip(is_hexagon));
        // A hexagon that is turned stays on its ground, though the box round its picture grows.
        let upright = if is_hexagon { unflipped } else { drawn };
        let picture = bounds(&[[0.0; 2], image].map(|corner| upright.point(corner)));
        let ground = match self.orientation {
            Orientation::Orthogonal => Outline { figure: Figure::rectangle(image), transform: drawn },
            Orientation::Oblique { skew } => self.without_slant(picture, skew),
            Orientation::Isometric | Orientation::Staggered { .. } => self.base(picture, corner[1] + size[1]),
        };
        let outline = Outline { transform: ground.transform.then(to_cells), ..ground };
        let place = |shape: &Outline| Outline {
            transform: shape.transform.then(drawn).then(to_cells),
            ..shape.clone()
        };
        let turn = self.screen_to_cells().inverse().then(flip).then(to_cells);
        MapFootprint { outline, shapes: sprite.shapes().iter().map(place).collect(), turn }
    }

    /// The picture of a slanted cell is larger than the cell by the skew, and its empty corners cover nothing.
    fn without_slant(self, [low, high]: [Vector; 2], skew: Vector) -> Outline {
        let size = [0, 1].map(|axis| {
            let side = high[axis] - low[axis];
            (side - skew[axis].abs()).max(side.min(self.cell_size[axis]))
        });
        let corner = [0, 1].map(|axis| low[axis].midpoint(high[axis]) - size[axis] / 2.0);
        Outline { figure: Figure::rectangle(size), transform: Transform::IDENTITY.shifted(corner) }
    }

    /// Among diamonds and hexagons a picture stands upright, on ground as many whole cells wide and deep as itself is wide. An
    /// offset often just lines tall art up with its cell, so the ground's front stays as near to `front` as the picture allows.
    fn base(self, [[left, top], [right, bottom]]: [Vector; 2], front: f64) -> Outline {
        let (size, is_hexagon) = (self.cell_size, self.lattice().has(CellShape::Hexagon));
        // What each cell after the first adds. Hexagons interlock along one axis.
        let mut pitch = size;
        if let (Orientation::Staggered { tiling, step }, true) = (self.orientation, is_hexagon) {
            let axis = usize::from(!tiling.shifts_columns);
            pitch[axis] = step[axis];
        }
        let more = ((right - left - size[0]) / pitch[0] + SLACK).floor();
        let [width, depth] = [0, 1].map(|axis| match right - left < size[0] {
            true => size[axis] * (right - left) / size[0],
            false => size[axis] + more * pitch[axis],
        });
        let depth = depth.min(bottom - top);
        let (x, y) = (width / 2.0, depth / 2.0);
        let figure = match is_hexagon {
            true => Figure::Rectangle { size: [width, depth], radii: [x, y] },
            false => Figure::Polygon([[x, depth], [0.0, y], [x, 0.0], [width, y]].into()),
        };
        let corner = [left.midpoint(right) - x, front.max(top + depth).min(bottom) - depth];
        Outline { figure, transform: Transform::IDENTITY.shifted(corner) }
    }
}

impl Sprite<'_> {
    fn flip(&self, is_hexagon: bool) -> Transform {
        let flips = FLIPS[usize::from(is_hexagon)..].iter().filter(|(bit, _)| self.flips & bit != 0);
        let flipped = flips.fold(Transform::IDENTITY, |flipped, &(_, flip)| flipped.then(flip));
        let turns = HEXAGON_TURNS.iter().filter(|(bit, _)| is_hexagon && self.flips & bit != 0);
        turns.fold(flipped, |turned, &(_, degrees)| turned.rotated(degrees))
    }

    fn image_size(&self, grid: TiledGrid) -> Vector {
        self.art.sizes.get(&self.number).copied().or(self.art.size).unwrap_or(grid.cell_size)
    }

    pub fn shapes(&self) -> &[Outline] {
        self.art.shapes.get(&self.number).map_or(&[], Vec::as_slice)
    }
}
