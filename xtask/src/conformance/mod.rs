//! Checks against other people's data, through the library's public API.

mod editor_maps;
mod game_maps;
mod mana_maps;
mod mana_week;
mod mesh_lengths;
mod published_lengths;
mod tiled_drawing;
mod tiled_examples;
mod tiled_formats;
mod tiled_pictures;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

/// Each check is given the data folder, and reports one verdict for each thing that it tries.
type Check = fn(&Path, &mut Tally) -> anyhow::Result<()>;

const CHECKS: &[(&str, Check)] = &[
    ("movingai", published_lengths::check),
    ("meshes", mesh_lengths::check),
    ("tmw", mana_week::check),
    ("tiled-formats", tiled_formats::check),
    ("tiled-drawing", tiled_drawing::check),
    ("tiled-examples", tiled_examples::check),
    ("games", game_maps::check),
];

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    /// A pass says what was seen.
    fn record(&mut self, name: &str, verdict: anyhow::Result<String>) {
        match verdict {
            Ok(seen) => {
                self.passed += 1;
                println!("ok    {name}: {seen}");
            }
            Err(cause) => {
                self.failed += 1;
                println!("FAIL  {name}: {cause:#}");
            }
        }
    }
}

pub fn run(shared: &Path) -> anyhow::Result<()> {
    let mut tally = Tally::default();
    for (name, check) in CHECKS {
        if let Err(cause) = check(shared, &mut tally) {
            tally.record(name, Err(cause));
        }
    }
    println!("{} passed, {} failed", tally.passed, tally.failed);
    if tally.failed > 0 {
        std::process::exit(1);
    }
    Ok(())
}

/// The files under a folder with this extension, sorted. Finding none is an error.
fn files(folder: &Path, extension: &str) -> anyhow::Result<Vec<PathBuf>> {
    let (mut found, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
            let path = entry?.path();
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|found| found == extension) {
                found.push(path);
            }
        }
    }
    ensure!(!found.is_empty(), "there is no .{extension} file under {}", folder.display());
    found.sort();
    Ok(found)
}

/// A path below the data folder, with `/` between its parts.
fn label(shared: &Path, path: &Path) -> String {
    path.strip_prefix(shared).unwrap_or(path).to_string_lossy().replace('\\', "/")
}
