//! Guesses the rules for a folder of maps, from the names that their makers gave to things.

mod costs;
mod names;
mod places;
mod walls;
mod warps;

use super::context::ImportContext;
use super::level::NamedLevel;
use super::rules::ImportRules;
use crate::author::files::{FileLoader, Files};
use crate::author::report::Report;
use crate::text::{Json, Severity, Span};
use names::{layer_names, listed};

const EDITORS: [(&str, &[&str]); 2] =
    [("tiled", &["**/*.tmx", "**/*.tmj", "**/*.world"]), ("ldtk", &["**/*.ldtk"])];
/// Rules that want everything on a map.
const SURVEY: &str = r#"{"blocked": {"shapes": true, "objects": "*"}, "costs": {"property": "cost"},
    "portals": {"map_property": "*", "pattern": "{from_x} {from_y} {world} {x} {y}"}}"#;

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
        guess("blocked", walls::rules(&levels), &no_walls),
        guess("costs", costs::rules(&levels), ""),
        guess("ledges", walls::ledges(&levels), ""),
        guess("portals", warps::rules(&named, &levels), "Nothing names another map, so there are no doors."),
        guess(
            "places",
            places::rules(&levels),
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
