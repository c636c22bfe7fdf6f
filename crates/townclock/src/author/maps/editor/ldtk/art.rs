//! Draws a level as LDtk does: its background, and the tiles of its visible layers.

use super::definitions::{Definition, Definitions};
use super::values::{integer, list, pair, text, two, vector};
use crate::author::files::File;
use crate::author::maps::editor::art::{Canvas, Paint, colour};
use crate::author::maps::editor::transform::Transform;
use crate::space::UNIT;
use crate::text::{Json, Span};

/// `name` is where the level's identifier is written, and `size` is that of its world's grid.
pub(in crate::author::maps::editor) fn draw(
    file: &File,
    name: Span,
    size: [u32; 2],
    canvas: &mut Canvas,
) -> Option<()> {
    let project = file.json(&mut canvas.report)?;
    let mut levels =
        list(&project, "worlds").iter().chain([&project]).flat_map(|world| list(world, "levels"));
    let listed = levels.find(|level| level.get("identifier").is_some_and(|own| own.span == name))?;
    let own_file = match listed.given("externalRelPath").filter(|_| listed.given("layerInstances").is_none())
    {
        Some(path) => {
            let path = canvas.loader.resolve(path.as_str()?, name);
            Some(canvas.loader.load_map(&path, name, &mut canvas.report)?.json(&mut canvas.report)?)
        }
        None => None,
    };
    let (level, definitions) = (own_file.as_ref().unwrap_or(listed), Definitions::read(project.get("defs")?));
    let layers = list(level, "layerInstances");

    // The town's rules chose the cells of one of the layers, or the project's.
    let pixels = [integer(listed, "pxWid")?, integer(listed, "pxHei")?];
    let sides =
        layers.iter().map(|layer| integer(layer, "__gridSize")).chain([integer(&project, "defaultGridSize")]);
    let side =
        sides.flatten().filter(|&side| side > 0 && pixels.map(|all| all.div_ceil(side)) == size).min()?;
    canvas.art.unit = side.into();
    canvas.art.origin = [f64::from(side) / 2.0; 2];
    canvas.art.background = colour(text(level, "__bgColor"));

    background(level, name, canvas);
    for layer in
        layers.iter().rev().filter(|layer| layer.get("visible").and_then(Json::as_bool) != Some(false))
    {
        tiles(layer, &definitions, canvas);
    }
    Some(())
}

/// Even in a level's own file, the image's path is relative to the `project`.
fn background(level: &Json, project: Span, canvas: &mut Canvas) -> Option<()> {
    let (path, placed) = (level.given("bgRelPath")?.as_str()?, level.given("__bgPos")?);
    let [x, y, width, height] = list(placed, "cropRect") else { return None };
    let source = [[number(x)?, number(y)?], [number(width)?, number(height)?]];
    let [scale, corner] = ["scale", "topLeftPx"].map(|key| two(placed, key, &mut canvas.report).map(vector));
    let image = canvas.image(path, project)?;
    let stamp = canvas.stamp(image, source, Transform::IDENTITY.scaled(scale?), Paint::PLAIN)?;
    canvas.put(stamp, corner?)
}

fn tiles(layer: &Json, definitions: &Definitions, canvas: &mut Canvas) -> Option<()> {
    let mut tiles = list(layer, "autoLayerTiles").iter().chain(list(layer, "gridTiles")).peekable();
    tiles.peek()?;
    let tileset = definitions.tileset(layer, "__tilesetDefUid");
    let Some(path) = tileset.and_then(|tileset| tileset.json.given("relPath")) else {
        let name = text(layer, "__identifier");
        return canvas
            .leave_out(layer.span, format!("the tiles of the layer `{name:.100}` have no image file"));
    };
    let (image, report) = (canvas.image(path.as_str()?, path.span)?, &mut canvas.report);
    let cell = f64::from(integer(layer, "__gridSize")?);
    let side = tileset.and_then(Definition::tile_size).map_or(cell, f64::from);
    let offset = vector(pair(layer, ["__pxTotalOffsetX", "__pxTotalOffsetY"], report)?);
    let pivot = |layer: &Definition| pair(layer.json, ["tilePivotX", "tilePivotY"], report);
    let pivot = vector(definitions.of_layer(layer).map_or(Some([0, 0]), pivot)?);
    let opacity = |json: &Json, key| json.get(key).and_then(number).unwrap_or(1.0);
    for tile in tiles {
        let [at, source] = ["px", "src"].map(|key| two(tile, key, &mut canvas.report).map(vector));
        let (at, flips) = (at?, integer(tile, "f").unwrap_or(0));
        // A tile that is larger than its cell meets it at the pivot, and is flipped about the cell's middle.
        let placing = Transform::IDENTITY
            .shifted(pivot.map(|pivot| pivot * (cell - side) - cell / 2.0))
            .scaled([0, 1].map(|axis| if flips & (1 << axis) == 0 { 1.0 } else { -1.0 }))
            .shifted(offset.map(|offset| offset + cell / 2.0));
        let paint = Paint::PLAIN.faded(opacity(layer, "__opacity")).faded(opacity(tile, "a"));
        let stamp = canvas.stamp(image, [source?, [side; 2]], placing, paint)?;
        canvas.put(stamp, at)?;
    }
    Some(())
}

fn number(json: &Json) -> Option<f64> {
    Some(json.as_millionths()? as f64 / UNIT as f64)
}
