//! Where Tiled draws things. *Screen* coordinates are the pixels of its picture of a map.

use crate::author::maps::editor::level::{MapFootprint, TilesetArt};
use crate::author::maps::editor::outline::{Figure, Outline, bounds};
use crate::author::maps::editor::transform::{Transform, Vector};

/// The top bits of a tile's number, in the order in which they apply.
const FLIPS: [(u32, Transform); 3] = [
    (FLIPPED_DIAGONALLY, Transform::linear([0.0, 1.0], [1.0, 0.0])),
    (1 << 31, Transform::linear([-1.0, 0.0], [0.0, 1.0])),
    (1 << 30, Transform::linear([1.0, 0.0], [0.0, -1.0])),
];
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
/// The part of a cell, or of a tile, by which art may miss it and still be meant to fit.
const SLACK: f64 = 0.25;

/// The grid of a map, or that on which a tileset's collision shapes are drawn.
#[derive(Clone, Copy)]
pub(super) struct TiledGrid {
    pub is_isometric: bool,
    /// On the screen.
    pub cell_size: Vector,
}

/// One tile, as a cell or an object shows it.
pub(super) struct Sprite<'a> {
    pub art: &'a TilesetArt,
    /// Within its tileset.
    pub number: u32,
    /// Its number in the map, with the bits that flip it.
    pub flips: u32,
}

impl TiledGrid {
    /// Converts the coordinates of objects to the screen. An isometric grid measures both axes in cell
    /// heights.
    pub fn objects_to_screen(self) -> Transform {
        let slant = self.cell_size[0] / self.cell_size[1] / 2.0;
        if self.is_isometric { Transform::linear([slant, 0.5], [-slant, 0.5]) } else { Transform::IDENTITY }
    }

    pub fn screen_to_cells(self) -> Transform {
        let [width, height] = self.cell_size;
        let across = if self.is_isometric { height } else { width };
        self.objects_to_screen().inverse().scaled([1.0 / across, 1.0 / height])
    }

    /// Rotates an object and moves it to its position. Tiled rotates on the screen, not on the ground.
    pub fn placing(self, position: Vector, degrees: f64) -> Transform {
        Transform::IDENTITY.rotated(degrees).shifted(self.objects_to_screen().point(position))
    }

    /// A tile that is painted on cell 0,0 has its bottom left corner at that of the box around the cell.
    pub fn painted_tile(self, sprite: &Sprite, screen_to_cells: Transform) -> MapFootprint {
        let (image, [width, height]) = (sprite.image_size(self), self.cell_size);
        let size = if sprite.art.fits_grid { self.cell_size } else { image };
        let corner = [if self.is_isometric { -width / 2.0 } else { 0.0 }, height - size[1]];
        let mut footprint = self.footprint(sprite, corner, size, screen_to_cells);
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
        let anchor = sprite.art.anchor.unwrap_or([if self.is_isometric { 0.5 } else { 0.0 }, 1.0]);
        self.footprint(sprite, [0, 1].map(|axis| -size[axis] * anchor[axis]), size, to_cells)
    }

    /// Returns the footprint of a tile that is drawn into the box with this top left corner and size.
    fn footprint(self, sprite: &Sprite, corner: Vector, size: Vector, to_cells: Transform) -> MapFootprint {
        let image = sprite.image_size(self);
        let mut scale = [0, 1].map(|axis| size[axis] / image[axis]);
        if sprite.art.keeps_aspect {
            scale = [scale[0].min(scale[1]); 2];
        }
        // A tile that is turned on its side keeps its bottom left corner.
        let swap = if sprite.flips & FLIPPED_DIAGONALLY == 0 { 0.0 } else { (size[1] - size[0]) / 2.0 };
        let middle =
            [0, 1].map(|axis| corner[axis] + size[axis] / 2.0 + sprite.art.offset[axis] * scale[axis] + swap);
        let flips = FLIPS.iter().filter(|(bit, _)| sprite.flips & bit != 0);
        let flip = flips.fold(Transform::IDENTITY, |flipped, &(_, flip)| flipped.then(flip));
        let drawn = Transform::IDENTITY
            .shifted(image.map(|side| -side / 2.0))
            .scaled(scale)
            .then(flip)
            .shifted(middle);
        let outline = if self.is_isometric {
            let picture = bounds(&[[0.0; 2], image].map(|corner| drawn.point(corner)));
            Outline { figure: self.base(picture, corner[1] + size[1]), transform: to_cells }
        } else {
            Outline { figure: Figure::rectangle(image), transform: drawn.then(to_cells) }
        };
        let place = |shape: &Outline| Outline {
            transform: shape.transform.then(drawn).then(to_cells),
            ..shape.clone()
        };
        let turn = self.screen_to_cells().inverse().then(flip).then(to_cells);
        MapFootprint { outline, shapes: sprite.shapes().iter().map(place).collect(), turn }
    }

    /// An isometric picture stands upright, on a diamond of ground as many whole cells wide as itself. An offset
    /// often just lines tall art up with its cell, so the diamond's front stays as near to `front` as the picture allows.
    fn base(self, [[left, top], [right, bottom]]: [Vector; 2], front: f64) -> Figure {
        let cells = (right - left) / self.cell_size[0];
        let cells = if cells < 1.0 { cells } else { (cells + SLACK).floor() };
        let (half_width, depth) =
            (cells * self.cell_size[0] / 2.0, (cells * self.cell_size[1]).min(bottom - top));
        let (x, front) = (left.midpoint(right), front.max(top + depth).min(bottom));
        let y = front - depth / 2.0;
        Figure::Polygon([[x, front], [x - half_width, y], [x, front - depth], [x + half_width, y]].into())
    }
}

impl Sprite<'_> {
    fn image_size(&self, grid: TiledGrid) -> Vector {
        self.art.sizes.get(&self.number).copied().or(self.art.size).unwrap_or(grid.cell_size)
    }

    pub fn shapes(&self) -> &[Outline] {
        self.art.shapes.get(&self.number).map_or(&[], Vec::as_slice)
    }
}
