//! The tiles of a layer, in every encoding.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::Element;
use super::grid::TiledGrid;
use crate::author::maps::editor::transform::Transform;
use crate::author::report::Report;
use crate::author::worlds::CellBudget;
use crate::space::{MAX_COORDINATE, MAX_GRID_CELLS};
use crate::text::{Code, Finding};

const TILE_BYTES: usize = 4;

/// A rectangle of cells.
#[derive(Clone, Copy)]
pub(super) struct TileArea {
    pub origin: [i32; 2],
    pub size: [u32; 2],
}

impl TileArea {
    fn of_chunk(chunk: &Element, report: &mut Report) -> Option<Self> {
        let [x, y] = ["x", "y"].map(|name| chunk.whole(name, -MAX_COORDINATE..=MAX_COORDINATE, report));
        Some(Self {
            origin: [x? as i32, y? as i32],
            size: chunk.size(["width", "height"], MAX_COORDINATE as u32, report)?,
        })
    }

    /// Leads from the cells of a grid to those of this area, whose top left one is 0,0.
    pub fn within(self, grid: TiledGrid) -> Transform {
        Transform::IDENTITY.shifted(grid.lattice().cell(self.origin.map(i64::from)).map(|axis| -axis as f64))
    }

    /// Grows to hold every chunk within an element.
    pub fn take_in_chunks(area: &mut Option<Self>, element: &Element, report: &mut Report) -> Option<()> {
        for chunk in element.all("chunk") {
            let chunk = Self::of_chunk(chunk, report)?;
            let before = area.unwrap_or(chunk);
            let origin = [0, 1].map(|axis| before.origin[axis].min(chunk.origin[axis]));
            let reach = |area: Self, axis: usize| area.origin[axis].abs_diff(origin[axis]) + area.size[axis];
            *area =
                Some(Self { origin, size: [0, 1].map(|axis| reach(before, axis).max(reach(chunk, axis))) });
        }
        element.children.iter().try_for_each(|child| Self::take_in_chunks(area, child, report))
    }
}

/// Each cell's tile, row by row. `map` holds every chunk.
pub(super) fn read(
    layer: &Element,
    map: TileArea,
    is_infinite: bool,
    budget: &mut CellBudget,
    report: &mut Report,
) -> Option<Vec<u32>> {
    let count = budget.grid(map.origin, map.size, layer.span, report)?;
    let data = layer.child("data");
    if !is_infinite {
        let data =
            data.or_else(|| report.fail(Finding::new(Code::Syntax, layer.span, "this layer has no data")))?;
        return decode(data, data, count)
            .map_err(|(code, message)| report.add(Finding::new(code, layer.span, message)))
            .ok();
    }
    let mut cells = vec![0; count];
    for (data, chunk) in data.into_iter().flat_map(|data| data.all("chunk").map(move |chunk| (data, chunk))) {
        let TileArea { origin, size } = TileArea::of_chunk(chunk, report)?;
        let tiles = decode(data, chunk, budget.grid(origin, size, chunk.span, report)?);
        let tiles =
            tiles.map_err(|(code, message)| report.add(Finding::new(code, chunk.span, message))).ok()?;
        let [left, top] = [0, 1].map(|axis| origin[axis].abs_diff(map.origin[axis]) as usize);
        for (row, tiles) in
            cells.chunks_mut(map.size[0] as usize).skip(top).zip(tiles.chunks(size[0] as usize))
        {
            row[left..left + tiles.len()].copy_from_slice(tiles);
        }
    }
    Some(cells)
}

type TileDataError = (Code, String);

/// `data` says how the tiles in `holder` are written.
fn decode(data: &Element, holder: &Element, count: usize) -> Result<Vec<u32>, TileDataError> {
    let number = |text: &str| {
        let text = text.trim().trim_end_matches(".0");
        // Some exporters write a flipped tile as a signed number, or every number with a fraction.
        let number = text.parse().or_else(|_| text.parse().map(i32::cast_unsigned));
        number.map_err(|_| (Code::Syntax, format!("`{text:.20}` in this layer is not a tile's number")))
    };
    let tiles: Vec<u32> = match data.attribute("encoding") {
        Some("csv") => {
            holder.content.trim().trim_end_matches(',').split(',').map(number).collect::<Result<_, _>>()?
        }
        None => holder
            .all("tile")
            .map(|tile| number(tile.attribute("gid").unwrap_or("0")))
            .collect::<Result<_, _>>()?,
        Some("base64") => {
            let packed = STANDARD.decode(holder.content.split_whitespace().collect::<String>());
            let packed =
                packed.map_err(|error| (Code::Syntax, format!("this layer is not sound base64: {error}")))?;
            let bytes =
                unpack(packed, data.attribute("compression").unwrap_or_default(), count * TILE_BYTES)?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        Some(other) => {
            return Err((Code::BadValue, format!("`{other:.20}` is not an encoding that Tiled has")));
        }
    };
    if tiles.len() != count {
        let whole = if holder.name == "chunk" { "chunk" } else { "map" };
        return Err((
            Code::Syntax,
            format!("the {whole} has {count} cells, but this layer has {}", tiles.len()),
        ));
    }
    Ok(tiles)
}

/// Decompresses tile data. It stops just past `room` bytes, however much more there would be.
fn unpack(packed: Vec<u8>, compression: &str, room: usize) -> Result<Vec<u8>, TileDataError> {
    let damaged = |error: &dyn std::fmt::Display| {
        (Code::Syntax, format!("this layer is not sound {compression}: {error}"))
    };
    let reader: Box<dyn Read> = match compression {
        "" => return Ok(packed),
        "gzip" => Box::new(GzDecoder::new(&*packed)),
        "zlib" => Box::new(ZlibDecoder::new(&*packed)),
        "zstd" => {
            // The decoder works a window ahead of what it gives, so that is bounded too.
            let window = (2 * room as u64).clamp(8 << 20, MAX_GRID_CELLS * TILE_BYTES as u64);
            Box::new(
                StreamingDecoder::new_with_max_window_size(&*packed, window)
                    .map_err(|error| damaged(&error))?,
            )
        }
        other => return Err((Code::BadValue, format!("`{other:.20}` is not a compression that Tiled has"))),
    };
    let mut bytes = Vec::new();
    reader.take(room as u64 + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    if bytes.len() > room {
        return Err((
            Code::Limit,
            format!("this layer unpacks to more than the {room} bytes that its cells need"),
        ));
    }
    Ok(bytes)
}
