//! The art of a town's maps, for the viewer.
//!
//! It is read anew on each call, from the text that the content keeps anyway. So a game holds nothing for it, and links
//! none of this.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::disk::Disk;
use super::files::FileLoader;
use super::maps::art::{self, EditorGrid, MapArt, OpenImage};
use super::reading::Inputs;
use crate::Content;
use crate::space::Shape;
use crate::text::{Name, Span};

/// The worlds that are maps of Tiled or LDtk. Each has the shape of its cells, unless they are square.
pub fn editor_grids(content: &Arc<Content>) -> Vec<(String, Option<EditorGrid>)> {
    let loader = loader_of(content.base());
    maps_of(content).map(|(id, span, _)| (id.to_string(), art::grid(span, &loader))).collect()
}

/// The art of a world, or `None` if it is no editor's map.
///
/// `open` is called once for each image that the map shows, but never for one that its mod may not read.
pub fn map_art(content: &Arc<Content>, world: &str, open: OpenImage) -> Option<MapArt> {
    let (_, span, size) = maps_of(content).find(|(id, ..)| ***id == *world)?;
    Some(art::draw(span, size, &mut loader_of(content.base()), open))
}

/// Each map's id, where that is written, and its size in cells. A map that an edit has replaced is left out.
fn maps_of(content: &Arc<Content>) -> impl Iterator<Item = (&Name, Span, [u32; 2])> {
    let inputs = (&*content.base().inputs as &dyn Any).downcast_ref::<Inputs>();
    inputs.into_iter().flat_map(|inputs| &inputs.maps).filter_map(|map| {
        let (id, read) = (map.json.get("id")?.as_name()?, map.grid.as_ref()?);
        let Shape::Grid(grid) = &content.atlas.terrain(*content.world_ids.get(id)?).shape else {
            return None;
        };
        let size = [grid.width(), grid.height()];
        ((grid.origin(), size) == (read.origin(), [read.width(), read.height()])).then_some((
            id,
            map.json.span,
            size,
        ))
    })
}

/// A loader that confines each mod to its folder, as the one that read the town did.
fn loader_of(content: &Content) -> FileLoader<'static> {
    let (mut loader, mut seen) = (FileLoader::new(&Disk), BTreeSet::new());
    loader.sources = content.sources.clone();
    for span in (1..content.sources.next_number()).map(|file| Span::new(file, 0..0)) {
        // A mod's first file is its manifest.
        if let Some(id) = content.sources.mod_of(span).filter(|&id| seen.insert(id)) {
            loader.add_mod(id, span, encoding_rs::UTF_8);
        }
    }
    loader
}
