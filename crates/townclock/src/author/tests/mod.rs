//! What text is read as. The issues that it raises are tested through the public API.

mod builder;
mod input;
mod meaning;
mod mutation;
#[cfg(all(feature = "csv", feature = "tiled"))]
mod rereading;
#[cfg(feature = "tiled")]
mod schema;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Content;
use crate::content::{Block, Location, Schedule};

macro_rules! files {
    ($($path:literal),+) => {
        BTreeMap::from([$(($path, include_bytes!(concat!("../../../tests/reading/town/", $path)).to_vec())),+])
    };
}

fn sample_files() -> BTreeMap<&'static str, Vec<u8>> {
    files!("town.json", "tiled.json", "npcs/odo.json", "maps/field.map", "maps/yard.tmx")
}

fn sample() -> Content {
    Content::read(&sample_files(), "town.json").unwrap()
}

fn schedules<'a>(content: &'a Content, npc: &str) -> &'a [Arc<Schedule>] {
    let entity = content.entities.iter().find(|entity| &*entity.id == npc).unwrap();
    &entity.npc.as_ref().unwrap().schedules
}

/// Each block's id, start, length and first location.
fn outline(blocks: &[Block]) -> Vec<String> {
    blocks
        .iter()
        .map(|block| format!("{} {}+{} {}", block.id, block.start, block.minutes, block.at[0]))
        .collect()
}
