//! Guesses the rules for a folder of maps, from the names that their makers gave to things.

mod warps;

use std::collections::BTreeSet;

use super::context::ImportContext;
use super::level::{Level, MapLayer, NamedLevel, Object};
use super::properties::Properties;
use super::rules::ImportRules;
use crate::author::files::{FileLoader, Files};
use crate::author::report::Report;
use crate::text::{Json, Severity, Span, folded};

const EDITORS: [(&str, &[&str]); 2] =
    [("tiled", &["**/*.tmx", "**/*.tmj", "**/*.world"]), ("ldtk", &["**/*.ldtk"])];
/// Rules that want everything on a map.
const SURVEY: &str = r#"{"blocked": {"shapes": true, "objects": "*"}, "costs": {"property": "cost"},
    "portals": {"map_property": "*", "pattern": "{from_x} {from_y} {world} {x} {y}"}}"#;

const WALL_WORDS: [&str; 7] = ["collision", "collide", "wall", "block", "obstacle", "solid", "impassable"];
const OPEN_WORDS: [&str; 2] = ["passable", "bridge"];
const PLACE_WORDS: [&str; 6] = ["place", "spot", "location", "landmark", "marker", "waypoint"];

/// A likely item of `maps`.
pub struct GuessedMaps {
    /// `tiled` or `ldtk`.
    pub editor: &'static str,
    /// The patterns that find its files, within the folder.
    pub patterns: Vec<&'static str>,
    /// How many maps were read.
    pub count: usize,
    /// Why others could not be, each with its file.
    pub errors: Vec<String>,
    /// Its rules, and those that nothing pointed to.
    pub guesses: Vec<Guess>,
}

/// One field of an item of `maps`.
pub struct Guess {
    /// The field's name.
    pub key: &'static str,
    /// Its value as JSON, or `None` if nothing pointed to one.
    pub json: Option<String>,
    /// What it is guessed from, or what to write. Each is a sentence.
    pub reasons: Vec<String>,
}

/// A rule, and why it is guessed.
type Found = (Json, String);

/// `folder` ends with `/`.
pub(in crate::author) fn guess_maps(files: &dyn Files, folder: &str) -> Vec<GuessedMaps> {
    EDITORS.iter().filter_map(|&(editor, patterns)| survey(files, folder, editor, patterns)).collect()
}

fn survey(
    files: &dyn Files,
    folder: &str,
    editor: &'static str,
    patterns: &[&'static str],
) -> Option<GuessedMaps> {
    let (mut loader, mut report) = (FileLoader::new(files), Report::default());
    // Patterns are relative to the file that holds them.
    let town = loader.load_town(&format!("{folder}town.json"), Ok("{}".into()), &mut report)?;
    let as_json = |pattern: &&str| Json::from(*pattern).at(town.span(0..0));
    let finds_any =
        |pattern: &&str| loader.find_all(&[as_json(pattern)], &mut report).iter().any(Option::is_some);
    let patterns =
        Some(Vec::from_iter(patterns.iter().copied().filter(finds_any))).filter(|found| !found.is_empty())?;
    let mut json = Json::parse(SURVEY).ok()?;
    json.push(editor, Json::from_iter(patterns.iter().map(as_json)));
    let rules = ImportRules::read(&json, &mut report)?;
    let named = ImportContext {
        rules: &rules,
        loader: &mut loader,
        budget: &mut Default::default(),
        report: &mut report,
    }
    .levels();
    let levels = Vec::from_iter(named.iter().filter_map(|named: &NamedLevel| named.level.as_ref()));

    let file = |span: Span| loader.sources.path(span).trim_start_matches(folder).to_owned();
    let errors = report.findings().filter(|finding| finding.severity == Severity::Error);
    let no_walls = format!(
        "Nothing is named like a wall, so every cell can be walked. To mend that, name one of these layers: {}.",
        listed(&layer_names(&levels, |_| true))
    );
    let guesses = [
        guess("blocked", walls(&levels), &no_walls),
        guess("ledges", ledges(&levels), ""),
        guess("portals", warps::rules(&named, &levels), "Nothing names another map, so there are no doors."),
        guess(
            "places",
            places(&levels),
            "No type of object is named like a place. Use coordinates, or name a type.",
        ),
    ];
    Some(GuessedMaps {
        editor,
        patterns,
        count: levels.len(),
        errors: errors.map(|finding| format!("{}: {}", file(finding.span), finding.message)).collect(),
        guesses: guesses.into_iter().filter(|guess| !guess.reasons.concat().is_empty()).collect(),
    })
}

fn guess(key: &'static str, found: Vec<Found>, otherwise: &str) -> Guess {
    let (mut rules, reasons): (Vec<Json>, Vec<String>) = found.into_iter().unzip();
    let json = if rules.len() > 1 { Some(Json::from_iter(rules)) } else { rules.pop() };
    let reasons = if json.is_some() { reasons } else { vec![otherwise.into()] };
    Guess { key, json: json.map(|json| json.one_line()), reasons }
}

fn has_any(words: &[&str], name: &str) -> bool {
    let name = folded(name);
    words.iter().any(|word| name.contains(word))
}

fn is_like_a_wall(name: &str) -> bool {
    has_any(&WALL_WORDS, name) && !has_any(&["wallpaper", "unblock", "wall_top", "wall top"], name)
}

fn listed(names: &BTreeSet<&str>) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{name}`"))).join(", ")
}

fn texts(names: &BTreeSet<&str>) -> Json {
    names.iter().copied().collect()
}

fn layers<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a MapLayer> {
    levels.iter().flat_map(|level| &level.layers)
}

fn objects<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a Object> {
    levels.iter().flat_map(|level| level.objects())
}

fn layer_names<'a>(levels: &[&'a Level], is_wanted: impl Fn(&MapLayer) -> bool) -> BTreeSet<&'a str> {
    layers(levels).filter(|layer| is_wanted(layer)).filter_map(|layer| Some(&**layer.names.last()?)).collect()
}

fn all_properties<'a>(levels: &[&'a Level]) -> impl Iterator<Item = &'a Properties> {
    let of_things = Level::tiles_of(levels)
        .map(|tile| &tile.properties)
        .chain(objects(levels).map(|object| &object.properties));
    of_things.chain(layers(levels).map(|layer| &layer.properties))
}

/// The properties that are switched on somewhere, each with the text that says so.
fn switches<'a>(levels: &[&'a Level], is_wanted: impl Fn(&str) -> bool) -> BTreeSet<(&'a str, &'a str)> {
    let all = all_properties(levels).flat_map(|properties| &properties.0);
    let texts = all.flat_map(|(name, value)| value.items().map(move |text| (&**name, text)));
    texts
        .filter(|&(name, text)| is_wanted(name) && ["true", "t", "yes", "1"].contains(&&*folded(text)))
        .collect()
}

fn walls(levels: &[&Level]) -> Vec<Found> {
    let mut found = Vec::new();
    let by_property =
        |(name, text): (&str, &str)| Json::object([("properties", Json::object([(name, Json::from(text))]))]);
    let painted =
        layers(levels).flat_map(|layer| layer.tiles.iter().filter_map(|&tile| layer.tilesets.tile(tile)));
    let values = BTreeSet::from_iter(
        painted.flat_map(|tile| &tile.names).map(|name| &**name).filter(|name| is_like_a_wall(name)),
    );
    // An integer grid whose values have names holds water and ladders too.
    let has_such_values = |layer: &MapLayer| {
        layer
            .tilesets
            .0
            .iter()
            .flat_map(|(_, set)| set.tiles.values())
            .any(|tile| tile.names.len() > 1 && tile.names.iter().any(|name| values.contains(&**name)))
    };
    let is_filled = |layer: &MapLayer| !layer.tiles.is_empty() || !layer.objects.is_empty();
    let mut names = layer_names(levels, |layer| is_filled(layer) && !has_such_values(layer));
    names.retain(|name| is_like_a_wall(name));
    // Where a layer is drawn just for collisions, a layer of walls is only their art.
    if names.iter().any(|name| has_any(&["colli"], name)) {
        names.retain(|name| has_any(&["colli"], name));
    }
    if !names.is_empty() {
        let (mut rule, mut reason) = (
            Json::object([("layers", texts(&names))]),
            format!("The layers {} are named like walls.", listed(&names)),
        );
        if let Some(open) =
            switches(levels, |name| has_any(&OPEN_WORDS, name) && !is_like_a_wall(name)).pop_first()
        {
            rule.push("except", by_property(open));
            reason += &format!(" What has the property `{}` is taken to be a way across.", open.0);
        }
        found.push((rule, reason));
    }
    if !values.is_empty() {
        found.push((
            Json::object([("values", texts(&values))]),
            format!("The tiles {} are named like walls.", listed(&values)),
        ));
    }
    let types =
        BTreeSet::from_iter(objects(levels).map(|object| &*object.kind).filter(|kind| is_like_a_wall(kind)));
    if !types.is_empty() {
        found.push((
            Json::object([("objects", texts(&types))]),
            format!("The objects {} are named like walls.", listed(&types)),
        ));
    }
    let solid = switches(levels, is_like_a_wall).into_iter();
    found
        .extend(solid.map(|switch| {
            (by_property(switch), format!("The property `{}` seems to mark walls.", switch.0))
        }));
    let has_shapes = layers(levels)
        .flat_map(|layer| layer.footprints.values())
        .any(|footprint| !footprint.shapes.is_empty());
    if has_shapes && names.is_empty() {
        found.push((Json::object([("shapes", true.into())]), "Some tiles have collision shapes.".into()));
    }
    found
}

fn ledges(levels: &[&Level]) -> Vec<Found> {
    let named = |word: &str| {
        let mut names = all_properties(levels).flat_map(|properties| properties.0.keys());
        names.find(|name| folded(name).starts_with(word) && has_any(&["from", "side"], name))
    };
    let Some((enter, exit)) = named("enter").zip(named("exit")) else { return Vec::new() };
    let rule = Json::object([("enter", enter.into()), ("exit", exit.into())]);
    vec![(rule, format!("The properties `{enter}` and `{exit}` seem to list a cell's open sides."))]
}

fn places(levels: &[&Level]) -> Vec<Found> {
    let mut types = BTreeSet::from_iter(
        objects(levels).map(|object| &*object.kind).filter(|kind| has_any(&PLACE_WORDS, kind)),
    );
    let has_own_names = |kind: &&str, level: &Level| {
        let mut names = BTreeSet::new();
        level
            .objects()
            .filter(|object| *object.kind == **kind)
            .all(|object| !object.name.is_empty() && names.insert(&object.name))
    };
    types.retain(|kind| levels.iter().all(|level| has_own_names(kind, level)));
    let found = (
        Json::object([("type", texts(&types))]),
        format!("The objects {} are named like places.", listed(&types)),
    );
    Vec::from_iter((!types.is_empty()).then_some(found))
}
