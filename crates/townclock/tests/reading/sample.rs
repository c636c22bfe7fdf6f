//! A town that uses every field, held in memory so that tests can spoil it.

use std::collections::BTreeMap;

macro_rules! files {
    ($($path:literal),+) => { BTreeMap::from([$(($path, include_str!(concat!("town/", $path)).to_owned())),+]) };
}

pub fn files() -> BTreeMap<&'static str, String> {
    files!("town.json", "tiled.json", "npcs/odo.json", "maps/field.map", "maps/yard.tmx")
}
