//! Guesses terrain costs.

use std::collections::BTreeSet;

use super::Found;
use super::names::{
    has_any, has_word, layers, listed, objects, painted_tiles, texts, tile_classes, tile_layer_names,
};
use crate::author::maps::editor::level::Level;
use crate::author::maps::editor::properties::Properties;
use crate::space::UNIT;
use crate::text::{Decimal, Json};

/// Roads come last, since a later rule wins where one crosses a swamp.
const TERRAINS: [(&[&str], i64, &str); 2] = [
    (&["mud", "swamp", "marsh", "bog", "shallow"], 3 * UNIT, "slow ground"),
    (&["road", "street", "pavement", "sidewalk"], UNIT / 2, "roads"),
];
const WALKING_WORDS: [&str; 5] = ["walk", "move", "path", "terrain", "travel"];

/// Costs that the maps state leave nothing to guess from names.
pub(super) fn rules(levels: &[&Level]) -> Vec<Found> {
    let stated = by_property(levels);
    if stated.is_empty() { by_name(levels) } else { stated }
}

fn by_property(levels: &[&Level]) -> Vec<Found> {
    let of_ground = painted_tiles(levels)
        .map(|tile| &tile.properties)
        .chain(layers(levels).map(|layer| &layer.properties));
    // An object's plain `cost` is more likely a price.
    let of_objects = objects(levels).flat_map(|object| cost_names(&object.properties));
    let names = of_ground.flat_map(cost_names).chain(of_objects.filter(|name| has_any(&WALKING_WORDS, name)));
    let found = |name: &str| {
        (
            Json::object([("property", name.into())]),
            format!("The property `{name}` seems to hold the cost of a step."),
        )
    };
    BTreeSet::from_iter(names).into_iter().map(found).collect()
}

fn cost_names(properties: &Properties) -> impl Iterator<Item = &str> {
    let is_positive = |text: &str| Decimal::parse(text).is_some_and(|number| number.0 > 0);
    let costs = properties
        .0
        .iter()
        .filter(move |(name, value)| has_any(&["cost"], name) && value.texts().all(is_positive));
    costs.map(|(name, _)| &**name)
}

fn by_name(levels: &[&Level]) -> Vec<Found> {
    let mut found = Vec::new();
    for (words, cost, terrain) in TERRAINS {
        let is_wanted = |name: &str| has_word(words, name) && !has_word(&["lamp", "light", "sign"], name);
        for (key, names, what) in [
            ("tile_layers", tile_layer_names(levels, is_wanted), "layers"),
            ("values", tile_classes(levels, is_wanted), "tiles"),
        ] {
            let rule = Json::object([(key, texts(&names)), ("cost", Decimal(cost).into())]);
            let reason =
                format!("The {what} {} are named like {terrain}. Other cells cost 1.", listed(&names));
            found.extend((!names.is_empty()).then_some((rule, reason)));
        }
    }
    found
}
