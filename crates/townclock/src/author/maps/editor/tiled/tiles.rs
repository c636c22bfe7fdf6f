//! The tiles of a layer.

use super::unsupported;
use super::xml::Element;
use crate::author::report::Report;
use crate::text::{Code, Finding};

/// The top four bits of a tile's number say how it is flipped.
const TILE_BITS: u32 = u32::MAX >> 4;

/// Whether each of a map's `cells` has a tile, row by row.
pub(super) fn filled(layer: &Element, cells: usize, report: &mut Report) -> Option<Vec<bool>> {
    let syntax = |message: String| Finding::new(Code::Syntax, layer.span, message);
    let data = layer.child("data").or_else(|| report.fail(syntax("this layer has no `<data>`".into())))?;
    let is_filled = |text: &str| match text.trim().parse::<u32>() {
        Ok(tile) => Ok(tile & TILE_BITS != 0),
        Err(_) => Err(syntax(format!("`{:.20}` in this layer is not a tile's number", text.trim()))),
    };
    let tiles: Result<Vec<bool>, Finding> = match data.attribute("encoding") {
        Some("csv") => data.content.trim().trim_end_matches(',').split(',').map(is_filled).collect(),
        None => data.all("tile").map(|tile| is_filled(tile.attribute("gid").unwrap_or("0"))).collect(),
        Some(other) => {
            let help = "set Tile Layer Format to CSV in Map Properties";
            return unsupported(data.span, &format!("layers in {other}"), help, report);
        }
    };
    match tiles {
        Ok(tiles) if tiles.len() == cells => Some(tiles),
        Ok(tiles) => {
            report.fail(syntax(format!("the map has {cells} cells, but this layer has {}", tiles.len())))
        }
        Err(finding) => report.fail(finding),
    }
}
