//! Every map of Tiled's own formats loads, and the encodings of one map agree.

use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use townclock::Town;

use super::{Tally, editor_maps, files, label};
use crate::moving_ai::read_text;

/// rs-tiled's maps whose first layer is the same.
const ONE_LAYER: [&str; 6] =
    ["csv", "base64", "base64_external", "base64_gzip", "base64_zlib", "base64_zstandard"];

pub fn check(shared: &Path, tally: &mut Tally) -> anyhow::Result<()> {
    let folder = shared.join("data/tiled-formats");
    for path in [files(&folder, "tmx")?, files(&folder, "tmj")?, files(&folder, "json")?].concat() {
        if !path.to_string_lossy().ends_with("tileset.json") {
            tally.record(&label(shared, &path), loads(&path));
        }
    }
    tally.record("data/tiled-formats, encodings", encodings_agree(&folder.join("rs-tiled")));
    Ok(())
}

/// The names of the tile layers, found without the library.
pub fn tile_layers(path: &Path) -> anyhow::Result<Vec<String>> {
    fn in_json(json: &Value) -> Vec<String> {
        let own = json["name"].as_str().filter(|_| json["type"] == "tilelayer").map(String::from);
        own.into_iter().chain(json["layers"].as_array().into_iter().flatten().flat_map(in_json)).collect()
    }
    let text = read_text(path)?;
    if text.starts_with('{') {
        return Ok(in_json(&serde_json::from_str(&text)?));
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options)?;
    let layers = document.descendants().filter(|node| node.has_tag_name("layer"));
    Ok(layers.filter_map(|layer| layer.attribute("name")).map(String::from).collect())
}

fn walled_by(path: &Path, layers: &[String]) -> anyhow::Result<Town> {
    Ok(Town::new(editor_maps::read("tiled", &[path], json!({"blocked": {"layers": layers}}), json!({}))?)?)
}

fn loads(path: &Path) -> anyhow::Result<String> {
    let layers = tile_layers(path)?;
    let town = walled_by(path, &layers)?;
    let mut seen = format!("{} tile layers", layers.len());
    let everything = json!({"blocked": {"layers": "*", "shapes": true}});
    if let Err(issues) = editor_maps::read("tiled", &[path], everything, json!({})) {
        // The data lacks a few of the files that its maps name.
        let mut errors = issues.iter().filter(|issue| issue.severity == townclock::Severity::Error);
        ensure!(errors.all(|issue| issue.message.starts_with("there is no file")), "{issues}");
        seen += "; its objects or tilesets need a file that is not here";
    }
    let twin = path.with_extension("tmx");
    // Only pytiled_parser's pairs are one map. Tileson's two infinite maps have different tiles.
    if twin != path && path.ends_with("map.json") {
        ensure!(walled_by(&twin, &layers)?.hash() == town.hash(), "it differs from its XML");
        seen += "; the same as its XML";
    }
    Ok(seen)
}

fn encodings_agree(folder: &Path) -> anyhow::Result<String> {
    let text = read_text(&folder.join("tiled_csv.tmx"))?;
    let document = roxmltree::Document::parse(&text)?;
    let rows = document.descendants().find(|node| node.has_tag_name("data")).and_then(|data| data.text());
    let rows: Vec<&str> = rows.context("the CSV map has no tiles")?.split_whitespace().collect();
    let mut walls = 0;
    for name in ONE_LAYER.map(|encoding| format!("tiled_{encoding}")) {
        let path = folder.join(format!("{name}.tmx"));
        let town = walled_by(&path, &tile_layers(&path)?[..1])?;
        walls = 0;
        for (y, row) in rows.iter().enumerate() {
            for (x, tile) in row.split_terminator(',').enumerate() {
                let at = format!("{name}/{x},{y}");
                ensure!(
                    town.route(&*at, &*at).is_ok() == (tile == "0"),
                    "{at} differs from the CSV's {tile}"
                );
                walls += usize::from(tile != "0");
            }
        }
    }
    ensure!(walls > 0, "the layer is empty");
    Ok(format!("{} maps have the same {walls} walls in {} rows", ONE_LAYER.len(), rows.len()))
}
