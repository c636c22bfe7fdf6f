//! A map as an editor holds it, whichever editor that is.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::lattice::Lattice;
use super::outline::{MapCell, Outline, Window};
use super::patterns::Patterns;
use super::properties::Properties;
use super::transform::Transform;
#[cfg(feature = "tiled")]
use super::transform::Vector;
use crate::space::cells_beside;
use crate::text::{Code, Finding, Name, Span};

/// The most pixels of any position or size.
pub(super) const MAX_PIXELS: i64 = 1_000_000_000;
/// The most pixels along the side of a cell.
pub(super) const MAX_CELL_PIXELS: u32 = 65_536;

/// The bits that hold a tile's number. The rest say how it is flipped.
pub(super) const TILE_BITS: u32 = u32::MAX >> 4;

pub(super) struct Level {
    /// The coordinates of the top left cell. Cells and outlines are relative to it.
    pub origin: [i32; 2],
    /// Columns and rows.
    pub size: [u32; 2],
    pub lattice: Lattice,
    /// From the bottom up.
    pub layers: Vec<MapLayer>,
    /// Its own, and not those of its layers.
    pub properties: Properties,
    pub properties_span: Span,
    /// The file within which its objects' ids are unique.
    pub project: u32,
    pub position: Option<LevelPosition>,
}

/// A level, with the name that its world will have.
pub(super) struct NamedLevel {
    pub name: Name,
    pub span: Span,
    /// `None` if it could not be read.
    pub level: Option<Level>,
}

/// Where a level lies among others.
pub(super) struct LevelPosition {
    /// Levels touch only if this is equal: the file that lays them out, a world of that, and a depth.
    pub group: (u32, usize, i64),
    /// In millionths of a pixel.
    pub corner: [i64; 2],
    /// From its cells to pixels, which count from `corner`.
    pub to_pixels: Transform,
}

#[derive(Default)]
pub(super) struct MapLayer {
    /// Its own name, and those of the groups that it is in.
    pub names: Vec<Name>,
    pub span: Span,
    pub properties: Properties,
    /// Each cell's tile or 0, row by row. It is empty unless the import rules need it.
    pub tiles: Vec<u32>,
    /// Where each of `tiles` lies if it is painted on the top left cell. One that has none fills its cell.
    pub footprints: BTreeMap<u32, MapFootprint>,
    /// Tiles that keep to no grid, and may lie on each other.
    pub loose_tiles: Vec<(u32, MapFootprint)>,
    /// Whether its tiles only decorate another layer. They then count by their own tags, not by the layer's
    /// name.
    pub is_decoration: bool,
    pub tilesets: Tilesets,
    /// Whether it is of the kind that holds objects, and not tiles.
    pub is_for_objects: bool,
    pub objects: Vec<Object>,
    /// Warnings that matter only if the layer gives walls, floor or ledges.
    pub warnings: Vec<Finding>,
}

/// The area that a tile or an object takes up.
pub(super) struct MapFootprint {
    pub outline: Outline,
    /// A tile's collision shapes.
    pub shapes: Vec<Outline>,
    /// What flipping and rotating a tile makes of directions on the grid.
    pub turn: Transform,
}

/// Tilesets, each with the number of its first tile, and sorted by that.
#[derive(Clone, Default)]
pub(super) struct Tilesets(pub Rc<[(u32, Rc<Tileset>)]>);

#[derive(Default)]
pub(super) struct Tileset {
    /// Only the tiles that have a class or properties.
    pub tiles: BTreeMap<u32, Tile>,
    #[cfg(feature = "tiled")]
    pub art: TilesetArt,
}

/// How a tileset's tiles are drawn.
#[cfg(feature = "tiled")]
#[derive(Default)]
pub(super) struct TilesetArt {
    /// The size of a tile that has no image of its own.
    pub size: Option<Vector>,
    pub sizes: BTreeMap<u32, Vector>,
    /// Collision shapes, whose transforms lead to the pixels of their tile's image.
    pub shapes: BTreeMap<u32, Vec<Outline>>,
    pub offset: Vector,
    /// Where a tile object's position is within it, in parts of its size.
    pub anchor: Option<Vector>,
    /// Painted tiles are drawn at the size of a cell.
    pub fits_grid: bool,
    pub keeps_aspect: bool,
}

#[derive(Default)]
pub(super) struct Tile {
    /// Its class; or an integer grid's value and that value's name; or its tags.
    pub names: Vec<Name>,
    pub properties: Properties,
    /// Where its properties are written.
    pub span: Span,
}

pub(super) struct Object {
    pub id: Name,
    pub name: Name,
    /// Its type, or class.
    pub kind: Name,
    pub footprint: MapFootprint,
    /// If it shows a tile, that tile's [`Tile::names`].
    pub tile_names: Option<Vec<Name>>,
    pub properties: Properties,
    pub span: Span,
}

impl From<Outline> for MapFootprint {
    fn from(outline: Outline) -> Self {
        Self { outline, shapes: Vec::new(), turn: Transform::IDENTITY }
    }
}

impl Tile {
    /// One with no class is of the class that has no name, as an object is.
    pub fn is_of(&self, classes: &Patterns) -> bool {
        classes.matches_any(&self.names) || classes.matches("")
    }
}

impl MapLayer {
    pub fn name(&self) -> &str {
        self.names.last().map_or("", |name| name)
    }

    /// Adds a warning, which is reported only if the layer is used.
    pub fn warn(&mut self, span: Span, key: &str, cause: &str) {
        let message = format!("the layer `{}` {cause}", self.name());
        self.warnings.push(Finding::new(Code::LeftOut, span, message).within(key));
    }

    pub fn warn_of_parallax(&mut self, span: Span, key: &str) {
        self.warn(span, key, "scrolls at its own rate, and is read as though it did not");
    }
}

impl Level {
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The tiles that the tilesets of these levels describe, painted or not.
    pub fn tiles_of<'a>(levels: &[&'a Self]) -> impl Iterator<Item = &'a Tile> {
        let mut seen = BTreeSet::new();
        let tilesets = levels.iter().flat_map(|level| &level.layers).flat_map(|layer| &*layer.tilesets.0);
        tilesets.filter(move |(_, set)| seen.insert(Rc::as_ptr(set))).flat_map(|(_, set)| set.tiles.values())
    }

    /// The cell of an index.
    pub fn cell(&self, node: u32) -> MapCell {
        let from_origin = [node % self.size[0], node / self.size[0]];
        self.cell_at([0, 1].map(|axis| i64::from(self.origin[axis]) + i64::from(from_origin[axis])))
    }

    /// A box that holds all its cells.
    pub fn window(&self) -> Window {
        self.window_with_border(0)
    }

    pub fn window_with_border(&self, border: i64) -> Window {
        let [width, height] = self.size;
        let corners = [0, width - 1, width * (height - 1), width * height - 1].map(|node| self.cell(node));
        [0, 1].map(|axis| {
            let [least, most] =
                [i64::min, i64::max].map(|pick| corners.iter().map(|cell| cell[axis]).fold(0, pick));
            least - border..most + 1 + border
        })
    }

    /// The cell that has these coordinates in the editor.
    pub fn cell_at(&self, coordinates: [i64; 2]) -> MapCell {
        let [cell, origin] = [coordinates, self.origin.map(i64::from)].map(|at| self.lattice.cell(at));
        [0, 1].map(|axis| cell[axis] - origin[axis])
    }

    pub fn coordinates(&self, cell: MapCell) -> [i64; 2] {
        let origin = self.lattice.cell(self.origin.map(i64::from));
        self.lattice.coordinates([0, 1].map(|axis| cell[axis].saturating_add(origin[axis])))
    }

    /// The index of a cell, if it is on the map.
    pub fn node(&self, cell: MapCell) -> Option<u32> {
        let at = self.coordinates(cell);
        let [column, row] = [0, 1].map(|axis| {
            u32::try_from(at[axis] - i64::from(self.origin[axis]))
                .ok()
                .filter(|&index| index < self.size[axis])
        });
        Some(row? * self.size[0] + column?)
    }

    /// The cells that share a side with one, on the map or not.
    pub fn beside(&self, cell: MapCell) -> impl Iterator<Item = MapCell> {
        cells_beside(self.lattice.tiling, self.coordinates(cell)).map(|beside| self.cell_at(beside))
    }
}

impl Tilesets {
    /// A tile's set, and its number there.
    pub fn locate(&self, tile: u32) -> Option<(&Tileset, u32)> {
        let tile = tile & TILE_BITS;
        let (first, tileset) = self.0[..self.0.partition_point(|&(first, _)| first <= tile)].last()?;
        Some((tileset, tile - first))
    }

    pub fn tile(&self, tile: u32) -> Option<&Tile> {
        self.locate(tile).and_then(|(tileset, number)| tileset.tiles.get(&number))
    }
}
