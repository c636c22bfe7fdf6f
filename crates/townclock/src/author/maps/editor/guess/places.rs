//! Guesses which objects and tiles are places, and which of those are solid.

use std::collections::BTreeSet;

use super::Found;
use super::names::{
    has_any, has_word, is_a_seat, is_like_a_seat, listed, objects, painted_tiles, texts, tile_classes,
};
use crate::author::maps::editor::level::{Level, Tile};
use crate::author::maps::editor::properties::is_on;
use crate::text::{Decimal, Json, folded};

const PLACE_WORDS: [&str; 6] = ["place", "spot", "location", "landmark", "marker", "waypoint"];

/// The first rule that picks a thing decides, so the more telling ones come first.
pub(super) fn rules(levels: &[&Level]) -> Vec<Found> {
    let mut found = Vec::from_iter(by_property(levels));
    let seats = [object_types(levels, is_like_a_seat), tile_classes(levels, is_like_a_seat)];
    let others = [
        object_types(levels, |kind| has_any(&PLACE_WORDS, kind) && !is_like_a_seat(kind)),
        tile_classes(levels, |class| has_word(&PLACE_WORDS, class) && !is_like_a_seat(class)),
    ];
    for (names, are_seats) in [(seats, true), (others, false)] {
        for (names, (key, what)) in names.iter().zip([("type", "objects"), ("tiles", "tiles")]) {
            let mut rule = Json::object([(key, texts(names))]);
            let like =
                if are_seats { "seats or beds, which a walk may end on but not cross" } else { "places" };
            if are_seats {
                rule.push("solid", true);
            }
            let reason = format!("The {what} {} are named like {like}.", listed(names));
            found.extend((!names.is_empty()).then_some((rule, reason)));
        }
    }
    found
}

/// A type is passed over unless its objects have names that tell them apart.
fn object_types<'a>(levels: &[&'a Level], is_wanted: impl Fn(&str) -> bool) -> BTreeSet<&'a str> {
    let mut types =
        BTreeSet::from_iter(objects(levels).map(|object| &*object.kind).filter(|kind| is_wanted(kind)));
    let has_own_names = |kind: &str, level: &Level| {
        let mut names = BTreeSet::new();
        let mut of_kind = level.objects().filter(|object| *object.kind == *kind);
        of_kind.all(|object| !object.name.is_empty() && names.insert(&object.name))
    };
    types.retain(|kind| levels.iter().all(|level| has_own_names(kind, level)));
    types
}

/// Tiles that hold the name of their place.
fn by_property(levels: &[&Level]) -> Option<Found> {
    let is_a_name = |text: &str| {
        !(text.is_empty() || is_on(text) || folded(text) == "false" || Decimal::parse(text).is_some())
    };
    let mut properties = painted_tiles(levels).flat_map(|tile| &tile.properties.0);
    let (name, _) =
        properties.find(|(name, value)| has_word(&PLACE_WORDS, name) && value.texts().all(is_a_name))?;
    let mut rule = Json::object([("tiles", "*".into()), ("name", name.into())]);
    if painted_tiles(levels).filter(|tile: &&Tile| tile.properties.filled(name).is_some()).all(is_a_seat) {
        rule.push("solid", true);
    }
    Some((rule, format!("The property `{name}` of some tiles seems to name a place.")))
}
