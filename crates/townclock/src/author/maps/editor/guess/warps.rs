//! Guesses how warps are written, from the properties that name another map.

use std::collections::{BTreeMap, BTreeSet};

use super::Found;
use super::names::has_any;
use crate::author::maps::editor::level::{Level, NamedLevel, Object};
use crate::author::maps::editor::properties::Properties;
use crate::text::{Json, Name, folded};

const WARP_WORDS: [&str; 7] = ["warp", "door", "teleport", "portal", "exit", "stair", "transition"];

/// The names of the maps.
struct MapNames<'a>(BTreeSet<&'a str>);

/// A rule's fields, which are all texts.
type Rule = Vec<(&'static str, String)>;

/// For each type of object, the rule that fits the most of them. The same for painted tiles, and for maps.
pub(super) fn rules(named: &[NamedLevel], levels: &[&Level]) -> Vec<Found> {
    let maps = MapNames(named.iter().map(|named| &*named.name).collect());
    let ids = BTreeSet::from_iter(
        levels.iter().flat_map(|level| level.objects().map(|object| (level.project, &*object.id))),
    );
    let mut counts = BTreeMap::<Rule, usize>::new();
    let mut count = |picks: (&'static str, &str), rule: Option<Rule>| {
        rule.into_iter().for_each(|rule| {
            *counts.entry([vec![(picks.0, picks.1.into())], rule].concat()).or_default() += 1
        });
    };
    for level in levels {
        for object in level.objects() {
            let rule = maps
                .rule_of(&object.properties)
                .or_else(|| by_reference(object, |id| ids.contains(&(level.project, id))));
            count(("type", if object.kind.is_empty() { "*" } else { &object.kind }), rule);
        }
        for (name, value) in &level.properties.0 {
            count(("map_property", name), value.items().find_map(|text| maps.listing(text)));
        }
    }
    Level::tiles_of(levels).for_each(|tile| count(("tiles", "*"), maps.rule_of(&tile.properties)));

    let is_best = |(rule, count): &(&Rule, &usize)| {
        counts.iter().all(|(other, most)| other[0] != rule[0] || (most, other) <= (*count, *rule))
    };
    let found = |(rule, count): (&Rule, &usize)| {
        let what = match &rule[0] {
            ("type", kind) => format!("objects of type `{kind}`"),
            ("map_property", name) => format!("maps, in the property `{name}`"),
            _ => "kinds of tile".into(),
        };
        (
            Json::object(rule.iter().map(|(key, text)| (*key, Json::from(&**text)))),
            format!("A destination is written so in {count} of the {what}."),
        )
    };
    counts.iter().filter(is_best).map(found).collect()
}

fn by_reference(object: &Object, is_an_id: impl Fn(&str) -> bool) -> Option<Rule> {
    // Tiled's ids are small numbers, which any property may hold.
    let refers = |name: &str, text: &str| {
        is_an_id(text) && (text.parse::<u32>().is_err() || has_any(&["target", "dest", "link"], name))
    };
    let (name, _) =
        object.properties.0.iter().find(|(name, value)| value.items().any(|text| refers(name, text)))?;
    has_any(&WARP_WORDS, &object.kind).then(|| vec![("target", name.to_string())])
}

impl MapNames<'_> {
    fn has(&self, text: &str) -> bool {
        self.0.contains(text) || text.rsplit_once('.').is_some_and(|(stem, _)| self.0.contains(stem))
    }

    fn rule_of(&self, properties: &Properties) -> Option<Rule> {
        let texts =
            || properties.0.iter().flat_map(|(name, value)| value.items().map(move |text| (name, text)));
        let axis =
            |letter: char| texts().find(|(name, text)| folded(name).ends_with(letter) && is_number(text));
        let separate = || {
            let (world, x, y) = (texts().find(|(_, text)| self.has(text))?, axis('x')?, axis('y')?);
            Some(vec![("world", world.0.to_string()), ("x", x.0.to_string()), ("y", y.0.to_string())])
        };
        let in_one = |(name, text): (&Name, &str)| {
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let property = if stem == &**name { stem.into() } else { format!("{stem}*") };
            Some(vec![("property", property), ("pattern", self.pattern(text, &["{x}", "{y}"])?.0 + "*")])
        };
        separate().or_else(|| texts().find_map(in_one))
    }

    fn listing(&self, text: &str) -> Option<Rule> {
        let (pattern, _) =
            self.pattern(text, &["{from_x}", "{from_y}", "{x}", "{y}"]).filter(|(_, is_bare)| *is_bare)?;
        Some(vec![("pattern", pattern)])
    }

    /// The start of a text, with a slot for the first map that it names and for each of its first numbers. It also
    /// returns whether there is nothing else in that.
    fn pattern(&self, text: &str, numbers: &[&str]) -> Option<(String, bool)> {
        let (mut pattern, mut numbers, mut has_world, mut is_bare) =
            (String::new(), numbers.iter().peekable(), false, true);
        for piece in text.split_inclusive([' ', ',', ';', ':', '(', ')']) {
            let word = piece.trim_end_matches([' ', ',', ';', ':', '(', ')']);
            if !has_world && self.has(word) {
                (pattern, has_world) = (pattern + "{world}", true);
            } else if let Some(slot) = numbers.next_if(|_| is_number(word)) {
                pattern += slot;
            } else {
                (pattern, is_bare) = (pattern + word, is_bare && word.is_empty());
            }
            if has_world && numbers.peek().is_none() {
                return Some((pattern, is_bare));
            }
            pattern += &piece[word.len()..];
        }
        None
    }
}

fn is_number(text: &str) -> bool {
    text.parse::<i32>().is_ok()
}
