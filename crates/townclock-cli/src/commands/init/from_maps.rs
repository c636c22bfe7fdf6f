//! Writes a town for a folder of maps, with comments on what was guessed.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use serde_json::json;
use townclock::tools::{GuessedMaps, guess_maps};

use crate::failure::{Failure, Outcome};
use crate::words::count;

/// So many of the errors of maps that cannot be read are quoted.
const MOST_ERRORS: usize = 5;

/// Returns the text of a `town.json` that is to lie in `dir`.
pub fn town(maps: &Path, dir: &Path) -> Outcome<String> {
    let whole = std::fs::canonicalize(maps).map_err(|error| Failure::unreadable(maps, &error))?;
    if !whole.is_dir() {
        return Err(Failure::WrongCall(format!(
            "{} is a file; --from takes the folder that it is in",
            maps.display()
        )));
    }
    let items = guess_maps(maps);
    if items.iter().all(|item| item.count == 0) {
        let cause = match items.iter().flat_map(|item| &item.errors).next() {
            Some(error) => format!("no map that can be read ({error})"),
            None => "no .tmx, .tmj, .world or .ldtk file".into(),
        };
        return Err(Failure::Failed(format!("{} has {cause}, so nothing was written", maps.display())));
    }
    let path = pathdiff::diff_paths(&whole, as_it_will_be(dir)).unwrap_or(whole);
    let folder = String::from_iter(path.iter().map(|part| format!("{}/", part.to_string_lossy())));
    let items = Vec::from_iter(items.iter().map(|guessed| item(guessed, &folder)));
    Ok(format!(include_str!("from_maps.txt"), maps = items.join(",\n")))
}

/// The real path of a folder that need not be there yet.
fn as_it_will_be(dir: &Path) -> PathBuf {
    let whole = std::path::absolute(dir).unwrap_or_else(|_| dir.into());
    whole.components().fold(PathBuf::new(), |mut path, part| {
        if part == Component::ParentDir {
            path.pop();
            return path;
        }
        path.push(part);
        path.canonicalize().unwrap_or(path)
    })
}

fn item(
    GuessedMaps { editor, patterns, count: read, errors, guesses }: &GuessedMaps,
    folder: &str,
) -> String {
    let mut text = String::from("    {\n");
    let comment = |text: &mut String, words: &str| {
        _ = writeln!(text, "      // {}", words.replace(char::is_control, " "))
    };
    comment(&mut text, &format!("Guessed from {}.", count(*read, "map")));
    errors.iter().take(MOST_ERRORS).for_each(|error| comment(&mut text, &format!("Not read: {error}")));
    let files = json!(Vec::from_iter(patterns.iter().map(|pattern| format!("{folder}{pattern}"))));
    _ = writeln!(text, "      \"{editor}\": {files},");
    for guess in guesses {
        guess.reasons.iter().for_each(|reason| comment(&mut text, reason));
        guess.json.iter().for_each(|json| _ = writeln!(text, "      \"{}\": {json},", guess.key));
    }
    comment(&mut text, "Write 8 if your walkers may step diagonally.");
    text + "      \"moves\": 4\n    }"
}
