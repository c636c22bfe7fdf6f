//! Scripts played through another language's calls get, field for field, the answers that the library gives.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::Value;
use townclock::tools::RandomPlay;
use townclock::{Content, Town, script};

use crate::recorded_game::{MILLBROOK, RecordedGame};
use crate::{cargo, files};

const RANDOM_LINES: usize = 600;
/// `TownclockError` cuts a message to this length.
const C_MESSAGE_BYTES: usize = 1019;

fn new_game(town: &str) -> anyhow::Result<Town> {
    Ok(Town::new(Content::open(cargo::workspace().join(town))?)?)
}

/// Those of [`cases`], and the recorded game, which is too long for valgrind.
pub fn cases_with_game(scratch: &Path) -> anyhow::Result<Vec<[String; 2]>> {
    let game = RecordedGame::new()?.write(scratch)?.display().to_string();
    Ok([cases(scratch)?, vec![[absolute(MILLBROOK), game]]].concat())
}

fn absolute(path: &str) -> String {
    std::path::absolute(cargo::workspace().join(path)).unwrap_or_default().display().to_string()
}

/// Each script's town and path.
pub fn cases(scratch: &Path) -> anyhow::Result<Vec<[String; 2]>> {
    let mut cases = Vec::new();
    for folder in ["conformance", MILLBROOK] {
        let scripts = files::files_in(&cargo::workspace().join(folder))?;
        for script in scripts.iter().filter(|file| file.ends_with(".jsonl")) {
            let path = format!("{folder}/{script}");
            let town = path.rsplit_once('/').map_or(folder, |(town, _)| town.trim_end_matches("/scripts"));
            cases.push([town.to_owned(), path.clone()]);
        }
    }
    ensure!(cases.len() >= 10, "only {} scripts were found", cases.len());
    let random = scratch.join("random.jsonl");
    let lines = RandomPlay::new(&new_game(MILLBROOK)?, 1).take(RANDOM_LINES);
    files::write(&random, lines.map(|line| line + "\n").collect::<String>())?;
    for path in ["godot/tests/data/every_call.jsonl".into(), random.display().to_string()] {
        cases.push([MILLBROOK.into(), path]);
    }
    let own = String::from("crates/townclock-c/tests/rare");
    let rewind = scratch.join("rewind.jsonl");
    files::write(&rewind, rewinding(new_game(&own)?)?)?;
    cases.push([own.clone(), rewind.display().to_string()]);
    cases.push([own.clone(), own + "/play.jsonl"]);
    let crowd = String::from("crates/townclock-c/tests/crowd");
    cases.push([crowd.clone(), crowd + "/play.jsonl"]);
    // Answers name files, so both sides must open a town by the same path.
    Ok(cases.into_iter().map(|case| case.map(|path| absolute(&path))).collect())
}

/// A script that loads a save from before a group's first call.
fn rewinding(mut town: Town) -> anyhow::Result<String> {
    let save = town.save();
    town.start_recording();
    town.set_fact("feast", true)?;
    town.load(&save)?;
    town.stop_recording().context("nothing was recorded")
}

/// `printed` has a player's answers, one a line.
pub fn compare(cases: &[[String; 2]], printed: &str) -> anyhow::Result<()> {
    let (mut answers, mut count, mut kinds) = (printed.lines(), 0, BTreeSet::new());
    for [town, path] in cases {
        let mut town = new_game(town)?;
        for (number, line) in (1..).zip(files::source(path)?.lines()) {
            let Some(right) = script::run_line(&mut town, line) else { continue };
            ensure!(right.failure.is_none(), "{path}:{number}: {:?}", right.failure);
            let mut right: Value = serde_json::from_str(&right.json)?;
            for event in right.get_mut("events").and_then(Value::as_array_mut).into_iter().flatten() {
                kinds.insert(event["type"].to_string());
            }
            // An error's message has the same issues, and in C it is all that there is.
            right.as_object_mut().and_then(|answer| answer.remove("issues"));
            let given = answers.next().with_context(|| format!("{path}:{number} got no answer"))?;
            let answer: Value = serde_json::from_str(given)?;
            if let (Some(Value::String(whole)), Some(told)) =
                (right.get_mut("error"), answer["error"].as_str())
                && told.len() < whole.len()
            {
                whole.truncate(whole.floor_char_boundary(C_MESSAGE_BYTES));
            }
            let is_right = is_same(&right, &answer);
            ensure!(is_right, "{path}:{number}: {line}\n  Rust:   {right}\n  player: {given}");
            count += 1;
        }
    }
    ensure!(answers.next().is_none(), "the player gave more answers than there are lines");
    ensure!(kinds.len() == 18, "the scripts no longer bring every kind of event, only {kinds:?}");
    println!("{count} answers in {} scripts are the same", cases.len());
    Ok(())
}

/// Null is the same as left out, and numbers are exact to a millionth.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(a), Value::Object(b)) => {
            a.keys().chain(b.keys()).all(|key| is_same(&left[key], &right[key]))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        _ => left.as_f64().zip(right.as_f64()).map_or(left == right, |(a, b)| (a - b).abs() < 1e-6),
    }
}
