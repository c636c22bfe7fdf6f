//! Guesses the walls, and the ledges.

use std::collections::BTreeSet;

use super::Found;
use super::names::{
    all_properties, has_any, has_word, is_a_seat, is_like_a_seat, layer_names, layers, listed, objects,
    texts, tile_classes, tile_layer_names,
};
use crate::author::maps::editor::level::{Level, MapLayer};
use crate::author::maps::editor::properties::{Properties, is_on};
use crate::text::{Json, folded};

const WALL_WORDS: [&str; 7] = ["collision", "collide", "wall", "block", "obstacle", "solid", "impassable"];
const OPEN_WORDS: [&str; 2] = ["passable", "bridge"];
const SCENERY_WORDS: [&str; 10] =
    ["building", "house", "structure", "furniture", "fence", "hedge", "tree", "rock", "cliff", "water"];
/// What is drawn over a walker, or under her feet.
const NOT_IN_THE_WAY: [&str; 11] =
    ["top", "roof", "front", "above", "over", "overlay", "fringe", "shadow", "floor", "ground", "shallow"];

/// A property that is switched on, and the text that says so.
type Switch<'a> = (&'a str, &'a str);

pub(super) fn rules(levels: &[&Level]) -> Vec<Found> {
    let values = tile_classes(levels, is_like_a_wall);
    let types =
        BTreeSet::from_iter(objects(levels).map(|object| &*object.kind).filter(|kind| is_like_a_wall(kind)));
    let names = wall_layers(levels, &values);
    let has_shapes = names.is_empty()
        && layers(levels)
            .flat_map(|layer| layer.footprints.values())
            .any(|footprint| !footprint.shapes.is_empty());
    // The look of a layer is a last resort, for maps that do not say what collides.
    let is_told = has_shapes
        || names.iter().any(|name| is_for_collisions(name))
        || !(values.is_empty()
            && types.is_empty()
            && switches(other_than_seats(levels), is_like_a_wall).is_empty());
    let scenery = tile_layer_names(levels, |name| {
        !is_told
            && !names.contains(name)
            && has_word(&SCENERY_WORDS, name)
            && !has_word(&NOT_IN_THE_WAY, name)
    });

    let mut found = Vec::new();
    let is_open = |name: &str| has_any(&OPEN_WORDS, name) && !is_like_a_wall(name);
    let open = switches(all_properties(levels), is_open).pop_first();
    for (key, names, what) in
        [("layers", &names, "walls"), ("tile_layers", &scenery, "things that are in the way")]
    {
        let mut rule = Json::object([(key, texts(names))]);
        let mut reason = format!("The layers {} are named like {what}.", listed(names));
        if let Some(open) = open {
            rule.push("except", by_property(open));
            reason += &format!(" What has the property `{}` is taken to be a way across.", open.0);
        }
        found.extend((!names.is_empty()).then_some((rule, reason)));
    }
    for (key, names, what) in [("values", &values, "tiles"), ("objects", &types, "objects")] {
        let reason = format!("The {what} {} are named like walls.", listed(names));
        found.extend((!names.is_empty()).then(|| (Json::object([(key, texts(names))]), reason)));
    }
    for switch in switches(all_properties(levels), is_like_a_wall) {
        found.push((by_property(switch), format!("The property `{}` seems to mark walls.", switch.0)));
    }
    if has_shapes {
        found.push((Json::object([("shapes", true.into())]), "Some tiles have collision shapes.".into()));
    }
    found
}

pub(super) fn ledges(levels: &[&Level]) -> Vec<Found> {
    let named = |word: &str| {
        let mut names = all_properties(levels).flat_map(|properties| properties.0.keys());
        names.find(|name| folded(name).starts_with(word) && has_any(&["from", "side"], name))
    };
    let Some((enter, exit)) = named("enter").zip(named("exit")) else { return Vec::new() };
    let rule = Json::object([("enter", enter.into()), ("exit", exit.into())]);
    vec![(rule, format!("The properties `{enter}` and `{exit}` seem to list a cell's open sides."))]
}

/// `values` are the tiles that are named like walls.
fn wall_layers<'a>(levels: &[&'a Level], values: &BTreeSet<&str>) -> BTreeSet<&'a str> {
    // An integer grid whose values have names holds water and ladders too.
    let has_such_values = |layer: &MapLayer| {
        let mut tiles = layer.tilesets.0.iter().flat_map(|(_, set)| set.tiles.values());
        tiles.any(|tile| tile.names.len() > 1 && tile.names.iter().any(|name| values.contains(&**name)))
    };
    // Loose tiles are only the art of an integer grid's walls, if it has any.
    let is_filled = |layer: &MapLayer| {
        !layer.tiles.is_empty()
            || !layer.objects.is_empty()
            || values.is_empty() && !layer.loose_tiles.is_empty()
    };
    let mut names = layer_names(levels, |layer| {
        is_like_a_wall(layer.name()) && is_filled(layer) && !has_such_values(layer)
    });
    // Where a layer is drawn just for collisions, a layer of walls is only their art.
    if names.iter().any(|name| is_for_collisions(name)) {
        names.retain(|name| is_for_collisions(name));
    }
    names
}

fn is_like_a_wall(name: &str) -> bool {
    has_any(&WALL_WORDS, name) && !has_any(&["wallpaper", "unblock", "wall_top", "wall top"], name)
}

fn is_for_collisions(name: &str) -> bool {
    has_any(&["colli"], name)
}

/// A seat's property `solid` says nothing of how walls are marked.
fn other_than_seats<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a Properties> {
    let tiles = Level::tiles_of(levels).filter(|tile| !is_a_seat(tile)).map(|tile| &tile.properties);
    let objects =
        objects(levels).filter(|object| !is_like_a_seat(&object.kind)).map(|object| &object.properties);
    tiles.chain(objects).chain(layers(levels).map(|layer| &layer.properties))
}

fn switches<'a>(
    properties: impl Iterator<Item = &'a Properties>,
    is_wanted: impl Fn(&str) -> bool,
) -> BTreeSet<Switch<'a>> {
    let all = properties.flat_map(|properties| &properties.0);
    let texts = all.flat_map(|(name, value)| value.items().map(move |text| (&**name, text)));
    texts.filter(|&(name, text)| is_wanted(name) && is_on(text)).collect()
}

fn by_property((name, text): Switch) -> Json {
    Json::object([("properties", Json::object([(name, Json::from(text))]))])
}
