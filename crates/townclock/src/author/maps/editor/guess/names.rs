//! What the names of layers, types and properties suggest, and where to look for them.

use std::collections::BTreeSet;

use crate::author::maps::editor::level::{Level, MapLayer, Object, Tile};
use crate::author::maps::editor::properties::Properties;
use crate::text::{Json, folded};

const SEAT_WORDS: [&str; 9] =
    ["chair", "armchair", "stool", "bench", "seat", "sofa", "couch", "throne", "bed"];
const OTHER_BEDS: [&str; 4] = ["flower", "garden", "river", "sea"];

/// Whether any of the words is anywhere in a name.
pub(super) fn has_any(words: &[&str], name: &str) -> bool {
    let name = folded(name);
    words.iter().any(|word| name.contains(word))
}

/// Whether a name has one of the words whole, or its plural. So `Trees2` and `bigTree` have `tree`, and `street` has not.
pub(super) fn has_word(words: &[&str], name: &str) -> bool {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.push(letter);
    }
    let is_wanted =
        |own: &str| words.iter().any(|word| matches!(own.strip_prefix(word), Some("" | "s" | "es")));
    folded(&spaced).split(|letter: char| !letter.is_alphabetic()).any(is_wanted)
}

pub(super) fn is_like_a_seat(name: &str) -> bool {
    has_word(&SEAT_WORDS, name) && !has_word(&OTHER_BEDS, name)
}

pub(super) fn is_a_seat(tile: &Tile) -> bool {
    tile.names.iter().any(|name| is_like_a_seat(name))
}

pub(super) fn listed(names: &BTreeSet<&str>) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(", ")
}

pub(super) fn texts(names: &BTreeSet<&str>) -> Json {
    names.iter().copied().collect()
}

pub(super) fn layers<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a MapLayer> {
    levels.iter().flat_map(|level| &level.layers)
}

pub(super) fn objects<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a Object> {
    levels.iter().flat_map(|level| level.objects())
}

/// Those that their tilesets describe, each once for each layer that it is painted on.
pub(super) fn painted_tiles<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a Tile> {
    layers(levels).flat_map(|layer| {
        let numbers = layer.tiles.iter().chain(layer.loose_tiles.iter().map(|(tile, _)| tile));
        let numbers = BTreeSet::from_iter(numbers.copied().filter(|&tile| tile != 0));
        numbers.into_iter().filter_map(|tile| layer.tilesets.tile(tile))
    })
}

pub(super) fn tile_classes<'a>(levels: &[&'a Level], is_wanted: impl Fn(&str) -> bool) -> BTreeSet<&'a str> {
    painted_tiles(levels)
        .flat_map(|tile| &tile.names)
        .map(|name| &**name)
        .filter(|name| is_wanted(name))
        .collect()
}

pub(super) fn layer_names<'a>(
    levels: &[&'a Level],
    is_wanted: impl Fn(&MapLayer) -> bool,
) -> BTreeSet<&'a str> {
    layers(levels)
        .filter(|layer| is_wanted(layer))
        .map(MapLayer::name)
        .filter(|name| !name.is_empty())
        .collect()
}

/// The layers on which something is painted, among those whose names are wanted.
pub(super) fn tile_layer_names<'a>(
    levels: &[&'a Level],
    is_wanted: impl Fn(&str) -> bool,
) -> BTreeSet<&'a str> {
    layer_names(levels, |layer| {
        is_wanted(layer.name())
            && (!layer.loose_tiles.is_empty() || layer.tiles.iter().any(|&tile| tile != 0))
    })
}

pub(super) fn all_properties<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a Properties> {
    let of_things = Level::tiles_of(levels)
        .map(|tile| &tile.properties)
        .chain(objects(levels).map(|object| &object.properties));
    of_things.chain(layers(levels).map(|layer| &layer.properties))
}
