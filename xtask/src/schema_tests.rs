//! The schema accepts the project's own towns and the manual's examples, and rejects slips.

use std::fs;
use std::path::{Path, PathBuf};

use jsonschema::Validator;
use serde_json::Value;
use townclock::Content;

fn validator() -> Validator {
    jsonschema::validator_for(&parse(Content::SCHEMA)).unwrap()
}

fn parse(text: &str) -> Value {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).unwrap()
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn json_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| json_files(&entry.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(path.extension().filter(|&extension| extension == "json").map(|_| path.into()))
        }
    }
}

fn assert_valid(texts: impl Iterator<Item = String>, at_least: usize) {
    let (validator, texts) = (validator(), Vec::from_iter(texts));
    assert!(texts.len() >= at_least, "only {} were found", texts.len());
    for text in texts {
        let faults: Vec<_> = validator.iter_errors(&parse(&text)).map(|error| error.to_string()).collect();
        assert!(faults.is_empty(), "{faults:#?} in {text}");
    }
}

#[test]
fn the_projects_towns_are_valid() {
    let folders = [
        "examples/millbrook",
        "conformance",
        "crates/townclock-cli/src/starter",
        "crates/townclock/tests/reading/editors",
    ];
    let paths = folders.iter().flat_map(|folder| json_files(&root().join(folder)));
    assert_valid(paths.map(|path| fs::read_to_string(path).unwrap()), 40);
}

#[test]
fn the_manuals_examples_are_valid() {
    let pages = ["format.md", "maps.md", "schedule-formats.md"];
    let pages = pages.map(|page| fs::read_to_string(root().join("docs").join(page)).unwrap());
    let blocks = pages.iter().flat_map(|page| page.split("```").skip(1).step_by(2));
    let examples = blocks.filter_map(|block| block.strip_prefix("jsonc").or(block.strip_prefix("json")));
    assert_valid(examples.map(String::from), 12);
}

#[test]
fn slips_are_rejected() {
    let (validator, town) =
        (validator(), fs::read_to_string(root().join("conformance/baker/town.json")).unwrap());
    for (old, new) in [
        (r#""format": 1"#, r#""format": 2"#),
        (r#""worlds""#, r#""wrlds""#),
        (r#""rows""#, r#""moves": 5, "rows""#),
        (r#""activity""#, r#""activty""#),
        (r#""activity""#, r#""timing": "early", "activity""#),
        (r#""activity""#, r#""allow": "overlap", "activity""#),
        (r#""activity""#, r#""else": "inn", "activity""#),
        (r#""from": "0"#, r#""from": "7"#),
        (r#""blocks""#, r#""use": "other", "shift": "late", "blocks""#),
    ] {
        assert!(town.contains(old), "the town lacks {old}");
        assert!(!validator.is_valid(&parse(&town.replacen(old, new, 1))), "{new}");
    }
}
