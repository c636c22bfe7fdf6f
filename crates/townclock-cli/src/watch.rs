//! Doing something again whenever a town's files change.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::failure::{Failure, Outcome};
use crate::output::Output;

const PAUSE: Duration = Duration::from_millis(200);
/// The kinds of file that a pattern in `include` or `maps` may come to match.
const EXTENSIONS: [&str; 8] = ["json", "jsonc", "csv", "tsv", "tmx", "tmj", "ldtk", "map"];
/// How many folders deep new files are noticed.
const DEPTH: u32 = 6;

type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// `work` lists the files that it read. A wrong call ends the first round, and a closed output any.
pub fn forever(
    town: &Path,
    out: &mut Output,
    mut work: impl FnMut(&mut Vec<PathBuf>, &mut Output) -> Outcome,
) -> Outcome {
    let parent = town.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (folder, mut files, mut is_first) = (if town.is_dir() { town } else { parent }, Vec::new(), true);
    loop {
        // Taken before the work, so that a save during it is not missed.
        let before = stamps(folder, &files);
        match work(&mut files, out) {
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Err(failure @ Failure::WrongCall(_)) if is_first => return Err(failure),
            Err(failure) => drop(failure.report(out)),
            Ok(()) => {}
        }
        is_first = false;
        let mut seen = stamps(folder, &files);
        out.note("Watching for changes; Ctrl-C stops.\n");
        let mut has_changed =
            before.iter().any(|(path, stamp)| seen.get(path).is_some_and(|now| now != stamp));
        // An editor may save in several steps, so the files must also have come to rest.
        loop {
            std::thread::sleep(PAUSE);
            let is_at_rest = std::mem::replace(&mut seen, stamps(folder, &files)) == seen;
            if has_changed && is_at_rest {
                break;
            }
            has_changed |= !is_at_rest;
        }
    }
}

fn stamps(folder: &Path, files: &[PathBuf]) -> Stamps {
    let mut paths = files.to_vec();
    gather(folder, DEPTH, &mut paths);
    let stamp =
        |path: PathBuf| fs::metadata(&path).ok().map(|file| (path, (file.modified().ok(), file.len())));
    paths.into_iter().filter_map(stamp).collect()
}

fn gather(folder: &Path, depth: u32, paths: &mut Vec<PathBuf>) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.path();
        if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            gather(&path, depth - 1, paths);
        } else if path
            .extension()
            .is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
        {
            paths.push(path);
        }
    }
}
