//! Every example map that Tiled ships loads with all its layers, and a tile layer makes walls if Tiled draws anything of it.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;
use serde_json::{Value, json};
use townclock::Town;

use super::tiled_formats::tile_layers;
use super::tiled_pictures::rasterize;
use super::{Tally, editor_maps, label};
use crate::{cargo, files, tools};

/// Where Debian's package puts them, with the larger files compressed.
const EXAMPLES: &str = "/usr/share/doc/tiled/examples";
/// What the examples have that covers no cell, or not the same cells wherever the camera is.
const EXPECTED_WARNINGS: [&str; 4] =
    ["scrolls at its own rate", "a line covers no cell", "holds the centre of no cell", "and so has gaps"];
/// No example has more cells along a side.
const SIDE: usize = 100;

pub fn check(_: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    tools::require(&[("tiled", "tmxrasterizer")])?;
    let folder = files::empty_folder(cargo::target().join("tiled-examples"))?;
    files::copy_folder(Path::new(EXAMPLES), &folder)?;
    tools::succeed(Command::new("gzip").arg("-dr").arg(&folder))?;
    for map in [super::files(&folder, "tmx")?, super::files(&folder, "json")?].concat() {
        tally.record(&format!("Tiled's {}", label(&folder, &map)), loads(&map, &folder));
    }
    Ok(())
}

fn loads(map: &Path, folder: &Path) -> anyhow::Result<String> {
    let project = folder.join("examples.tiled-project");
    let read = |blocked: Value| {
        editor_maps::read("tiled", &[map], json!({"project": project, "blocked": blocked}), json!({}))
    };
    let whole = read(json!({"layers": "*", "shapes": true}))?;
    for warning in whole.warnings() {
        ensure!(EXPECTED_WARNINGS.iter().any(|words| warning.message.contains(words)), "{warning}");
    }
    let (layers, world) = (tile_layers(map)?, map.file_stem().unwrap_or_default().to_string_lossy());
    let floor = |blocked| {
        let town = Town::new(read(blocked)?)?;
        let cells = (0..SIDE * SIDE).map(|cell| format!("{world}/{},{}", cell % SIDE, cell / SIDE));
        anyhow::Ok(cells.filter(|at| town.route(&**at, &**at).is_ok()).count())
    };
    let cells = floor(json!([]))?;
    ensure!(floor(json!({"layers": "*"}))? < cells, "its layers make no wall");
    let blank = rasterize(map, "no such layer", "png")?;
    for layer in &layers {
        let walls = cells - floor(json!({"tile_layers": layer}))?;
        let is_drawn = rasterize(map, layer, "png")? != blank;
        ensure!(is_drawn == (walls > 0), "`{layer}` makes {walls} walls, and Tiled draws it: {is_drawn}");
    }
    Ok(format!("{cells} cells, {} tile layers and {} warnings", layers.len(), whole.warnings().len()))
}
