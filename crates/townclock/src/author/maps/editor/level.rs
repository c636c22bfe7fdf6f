//! A map as an editor holds it, whichever editor that is.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::outline::Outline;
use crate::text::{Name, Span};

/// The most pixels of any position or size.
pub(super) const MAX_PIXELS: i64 = 1_000_000_000;
/// The most pixels along the side of a cell.
pub(super) const MAX_CELL_PIXELS: u32 = 65_536;

/// The top bits of a tile's number say how it is drawn. It is flipped along its diagonal first.
pub(super) const FLIPPED_ACROSS: u32 = 1 << 31;
pub(super) const FLIPPED_DOWN: u32 = 1 << 30;
pub(super) const FLIPPED_DIAGONALLY: u32 = 1 << 29;
pub(super) const TILE_BITS: u32 = u32::MAX >> 4;

pub(super) struct Level {
    /// The top left cell. Outlines are relative to its corner.
    pub origin: [i32; 2],
    /// Columns and rows.
    pub size: [u32; 2],
    /// Millionths of a pixel, above 0.
    pub cell_size: [i64; 2],
    /// From the bottom up.
    pub layers: Vec<Layer>,
    /// The file within which its objects' ids are unique.
    pub project: u32,
    pub plot: Option<Plot>,
}

/// Where a level lies among others, in millionths of a pixel.
pub(super) struct Plot {
    /// Levels of one project touch only if this is equal.
    pub plane: (usize, i64),
    pub corner: [i64; 2],
    pub size: [i64; 2],
}

#[derive(Default)]
pub(super) struct Layer {
    /// Its own name, and those of the groups that it is in.
    pub names: Vec<Name>,
    pub properties: Properties,
    /// Each cell's tile or 0, row by row. It is empty unless the conventions need it.
    pub tiles: Vec<u32>,
    pub tilesets: Tilesets,
    pub objects: Vec<Object>,
}

/// Each with the number of its first tile, sorted by that.
#[derive(Clone, Default)]
pub(super) struct Tilesets(pub Rc<[(u32, Rc<Tileset>)]>);

#[derive(Default)]
pub(super) struct Tileset {
    /// Only those of which something is said.
    pub tiles: BTreeMap<u32, Tile>,
    /// Where a tile object's position is within it, in halves of its size, if not at the bottom left.
    #[cfg(feature = "tiled")]
    pub anchor: Option<[i64; 2]>,
}

#[derive(Default)]
pub(super) struct Tile {
    /// Its class; or an integer grid's value and that value's name; or its tags.
    pub names: Vec<Name>,
    pub properties: Properties,
    pub has_collision_shape: bool,
}

pub(super) struct Object {
    pub id: Name,
    pub name: Name,
    /// Its type, or class.
    pub kind: Name,
    pub outline: Outline,
    pub properties: Properties,
    pub span: Span,
}

#[derive(Clone, Default)]
pub(super) struct Properties(pub BTreeMap<Name, Name>);

impl Level {
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The coordinates of a cell, given its column and its row.
    pub fn coordinates(&self, cell: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| cell[axis] + i64::from(self.origin[axis]))
    }

    /// The index of a column and a row, if they are on the map.
    pub fn node(&self, cell: [i64; 2]) -> Option<u32> {
        let is_inside = (0..2).all(|axis| (0..self.size[axis].into()).contains(&cell[axis]));
        is_inside.then(|| cell[1] as u32 * self.size[0] + cell[0] as u32)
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

impl Properties {
    /// Finds one in any letter case.
    pub fn get(&self, name: &str) -> Option<&str> {
        let any_case =
            || self.0.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        self.0.get(name).or_else(any_case).map(|value| value.trim())
    }

    /// In cells. What is inherited is paid for, since very many objects can share one large template.
    #[cfg(feature = "tiled")]
    pub fn weight(&self) -> u64 {
        let bytes: usize = self.0.iter().map(|(name, value)| name.len() + value.len()).sum();
        bytes as u64 + self.0.len() as u64 * crate::author::limits::CELLS_A_RECORD
    }

    /// A blank one counts as missing.
    pub fn filled(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| !value.is_empty())
    }
}
