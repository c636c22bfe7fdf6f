//! Maps from the Tiled editor.

#[cfg(all(feature = "fs", feature = "ldtk"))]
pub(super) mod art;
mod cache;
mod classes;
mod document;
mod drawing;
mod element;
mod figures;
mod grid;
mod json;
mod layers;
mod objects;
mod tiles;
mod tilesets;
mod world_file;
mod xml;

pub(super) use cache::TiledProjects;
pub(super) use world_file::{MapFile, with_worlds_opened};

use super::context::ImportContext;
use super::level::{Level, MapLayer};
use super::properties::Properties;
use super::warps::WarpRule;
use crate::author::files::File;
use grid::TiledGrid;
use layers::LayerReader;
use tiles::TileArea;

pub(super) fn read(
    file: &File,
    &MapFile { named_at, placement, .. }: &MapFile,
    projects: &mut TiledProjects,
    context: &mut ImportContext,
) -> Option<Level> {
    let report = &mut *context.report;
    let map = &document::root(file, "map", report)?;
    let grid = TiledGrid::read(map, report);
    let (is_infinite, mut chunks) = (matches!(map.attribute("infinite"), Some("1" | "true")), None);
    if is_infinite {
        TileArea::take_in_chunks(&mut chunks, map, report)?;
    }
    let area = chunks.or_else(|| {
        Some(TileArea { origin: [0, 0], size: map.size(["width", "height"], u32::MAX, report)? })
    });
    let (area @ TileArea { origin, size }, grid) = (area?, grid?);
    context.budget.grid(origin, size, map.span, report)?;
    let project = projects.of_map(map.span, named_at, context)?;
    let properties = match context.rules.warps.iter().any(WarpRule::reads_the_map) {
        true => project.classes.properties(map.attribute("class"), Properties::default(), &[map], context)?,
        false => Properties::default(),
    };
    let position = match placement {
        Some(placement) => Some(placement.position(area, grid, grid.origin_in_world(map, context.report)?)),
        None => None,
    };
    let mut reader =
        LayerReader { context, project, map, area, is_infinite, grid, tilesets: None, layers: Vec::new() };
    reader.group(map, &MapLayer::default(), grid.screen_to_cells())?;
    Some(Level {
        origin,
        size,
        lattice: grid.lattice(),
        layers: reader.layers,
        properties,
        properties_span: map.child("properties").unwrap_or(map).span,
        project: map.span.file,
        position,
    })
}
