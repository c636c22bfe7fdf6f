//! Comparing the tiles of layers. In GDScript that would take several frames on a large map.

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// A layer's `tile_map_data` is a version, and then each cell as six 16-bit numbers: x, y, its source, its
/// atlas x and y, and its alternative.
const HEADER_BYTES: usize = 2;
const CELL_BYTES: usize = 12;
const NO_TILE: Tile = [-1; 4];

type Record = [u8; CELL_BYTES];
type Tile = [i16; 4];

/// Reads the `tile_map_data` of a [TileMapLayer], for [method TownclockLevel.update_world].
#[derive(GodotClass)]
#[class(no_init, tool)]
pub struct TownclockTiles;

#[godot_api]
impl TownclockTiles {
    /// Each cell whose tile in `after` is not the one in `before`, row by row. It maps the cell to a
    /// [Vector4i] of the source, atlas x, atlas y and alternative in `after`, which are -1 for no tile.
    #[func]
    fn difference(before: PackedByteArray, after: PackedByteArray) -> VarDictionary {
        let (before, after) = without_common_ends(records(&before), records(&after));
        let mut old = FxHashMap::from_iter(cells(before));
        let mut changed = Vec::from_iter(cells(after).filter(|(at, tile)| old.remove(at) != Some(*tile)));
        changed.extend(old.into_keys().map(|at| (at, NO_TILE)));
        as_dictionary(changed)
    }

    /// As [method difference] gives cells, one for each kind of tile in `data`.
    #[func]
    fn kinds(data: PackedByteArray) -> VarDictionary {
        let by_tile = FxHashMap::from_iter(cells(records(&data)).map(|(at, tile)| (tile, at)));
        as_dictionary(by_tile.into_iter().map(|(tile, at)| (at, tile)).collect())
    }
}

fn records(data: &PackedByteArray) -> &[Record] {
    data.as_slice().get(HEADER_BYTES..).unwrap_or_default().as_chunks().0
}

/// A layer keeps its cells in the order in which they were painted, so few edits leave little between.
fn without_common_ends<'a>(one: &'a [Record], other: &'a [Record]) -> (&'a [Record], &'a [Record]) {
    let start = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    let (one, other) = (&one[start..], &other[start..]);
    let end = one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count();
    (&one[..one.len() - end], &other[..other.len() - end])
}

/// A cell that was erased in this frame is still in the data.
fn cells(records: &[Record]) -> impl Iterator<Item = ([i16; 2], Tile)> {
    let read = |cell: &Record| {
        let number = |index: usize| i16::from_le_bytes([cell[index * 2], cell[index * 2 + 1]]);
        ([0, 1].map(number), [2, 3, 4, 5].map(number))
    };
    records.iter().map(read).filter(|(_, tile)| tile[0] != -1)
}

fn as_dictionary(mut cells: Vec<([i16; 2], Tile)>) -> VarDictionary {
    cells.sort_unstable_by_key(|&([x, y], _)| (y, x));
    let mut all = VarDictionary::new();
    for (at, tile) in cells {
        all.set(Vector2i::from_array(at.map(i32::from)), Vector4i::from_array(tile.map(i32::from)));
    }
    all
}
