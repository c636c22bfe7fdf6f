//! `townclock init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::json;
use townclock::Content;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::shell;

const FILES: [(&str, &str); 5] = [
    ("town.json", include_str!("starter/town.json")),
    ("worlds/green.json", include_str!("starter/worlds/green.json")),
    ("worlds/bakery.json", include_str!("starter/worlds/bakery.json")),
    ("npcs/ada.json", include_str!("starter/npcs/ada.json")),
    ("townclock.schema.json", Content::SCHEMA),
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is made if need be
    dir: PathBuf,
}

pub fn run(Args { dir }: &Args, out: &mut Output) -> Outcome {
    let paths = FILES.map(|(name, _)| dir.join(name));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::Failed(format!("{} is already there, so nothing was written", taken.display())));
    }
    for (index, (path, (_, text))) in paths.iter().zip(FILES).enumerate() {
        if let Err(error) = write_new(path, text) {
            // Half a town would stop the next try.
            paths[..index].iter().for_each(|written| drop(fs::remove_file(written)));
            return Err(Failure::Failed(format!("cannot write {}: {error}", path.display())));
        }
    }
    if out.is_json() {
        return out.json(&json!({"ok": true, "files": paths.map(|path| path.display().to_string())}));
    }
    let (check, day) = (shell::call("check", dir, &[]), shell::call("day", dir, &["ada"]));
    out.line(format_args!("Wrote a starter town. Try:\n  {check}\n  {day}"))
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
