//! What Tiled or LDtk draws of a world.

use std::sync::Arc;

use serde_json::{Value, json};
use townclock::Content;
use townclock::tools::{self, Picture};

use crate::viewer::error::{Refusal, ViewResult};
use crate::viewer::images::Images;

/// Each world that is an editor's map, with the shape of its cells unless they are square.
pub fn grids(content: &Arc<Content>) -> Value {
    let grids = tools::editor_grids(content).into_iter();
    grids
        .map(|(id, grid)| (id, json!(grid.map(|grid| json!({"axes": grid.axes, "corners": grid.corners})))))
        .collect()
}

/// Packs the length of a JSON header, that header, the stamps and the sprites as floats, and then the image files.
/// Numbers are little-endian. The images come along, so that no request need name one.
pub fn of_world(content: &Arc<Content>, world: &str) -> ViewResult<Vec<u8>> {
    let mut images = Images::default();
    let art = tools::map_art(content, world, &mut |path| images.open(path))
        .ok_or_else(|| Refusal(format!("`{world}` is not a map of Tiled or LDtk")))?;
    let picture = |&Picture { image, transparent, tint }| json!({"image": image, "transparent": transparent, "tint": tint});
    let files = images.files.iter().map(|(path, bytes)| json!({"path": path, "bytes": bytes.len()}));
    let header = serde_json::to_vec(&json!({
        "origin": art.origin,
        "unit": art.unit,
        "background": art.background,
        "notes": art.notes,
        "pictures": Vec::from_iter(art.pictures.iter().map(picture)),
        "stamps": art.stamps.len(),
        "sprites": art.sprites.len(),
        "images": Vec::from_iter(files),
    }))?;
    let mut packed = [&(header.len() as u32).to_le_bytes()[..], &header].concat();
    let numbers = art.stamps.as_flattened().iter().chain(art.sprites.as_flattened());
    packed.extend(numbers.flat_map(|number| number.to_le_bytes()));
    packed.extend(images.files.into_iter().flat_map(|(_, bytes)| bytes));
    Ok(packed)
}
