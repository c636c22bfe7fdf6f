//! Maps from the Tiled editor.

mod cache;
mod classes;
mod document;
mod drawing;
mod element;
mod figures;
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
use super::level::{Level, MAX_CELL_PIXELS, MapLayer};
use super::properties::Properties;
use super::warps::WarpRule;
use crate::author::files::File;
use crate::author::report::Report;
use crate::text::{Code, Finding};
use drawing::TiledGrid;
use element::Element;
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
    let is_isometric = is_isometric(map, report)?;
    let (is_infinite, mut chunks) = (matches!(map.attribute("infinite"), Some("1" | "true")), None);
    if is_infinite {
        TileArea::take_in_chunks(&mut chunks, map, report)?;
    }
    let area = chunks.or_else(|| {
        Some(TileArea { origin: [0, 0], size: map.size(["width", "height"], u32::MAX, report)? })
    });
    let cell_size = map.size(["tilewidth", "tileheight"], MAX_CELL_PIXELS, report)?.map(f64::from);
    let (area @ TileArea { origin, size }, grid) = (area?, TiledGrid { is_isometric, cell_size });
    context.budget.grid(origin, size, map.span, report)?;
    let project = projects.of_map(map.span, named_at, context)?;
    let properties = match context.rules.warps.iter().any(WarpRule::reads_the_map) {
        true => project.classes.properties(map.attribute("class"), Properties::default(), &[map], context)?,
        false => Properties::default(),
    };
    let bounds = placement.and_then(|placement| placement.bounds(area, grid, context.report));
    let mut reader =
        LayerReader { context, project, map, area, is_infinite, grid, tilesets: None, layers: Vec::new() };
    reader.group(map, &MapLayer::default(), grid.screen_to_cells())?;
    Some(Level { origin, size, layers: reader.layers, properties, project: map.span.file, bounds })
}

fn is_isometric(map: &Element, report: &mut Report) -> Option<bool> {
    match map.attribute("orientation") {
        None | Some("orthogonal") => Some(false),
        Some("isometric") => Some(true),
        Some(other) => {
            let finding =
                Finding::new(Code::BadValue, map.span, format!("Townclock does not read {other:.20} maps"));
            report.fail(finding.help("it reads orthogonal and isometric ones".to_owned()))
        }
    }
}
