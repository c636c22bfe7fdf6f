//! The starter town, and writing new files into a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use townclock::Content;

pub const SCHEMA: (&str, &str) = ("townclock.schema.json", Content::SCHEMA);
pub const TOWN: [(&str, &str); 5] = [
    ("town.json", include_str!("town.json")),
    ("worlds/green.json", include_str!("worlds/green.json")),
    ("worlds/bakery.json", include_str!("worlds/bakery.json")),
    ("npcs/ada.json", include_str!("npcs/ada.json")),
    SCHEMA,
];

/// Whether it is a folder with nothing in it but what a system or version control puts there.
pub fn is_empty(folder: &Path) -> bool {
    let is_clutter = |name: &str| name.starts_with('.') || ["desktop.ini", "Thumbs.db"].contains(&name);
    fs::read_dir(folder)
        .is_ok_and(|entries| entries.flatten().all(|entry| is_clutter(&entry.file_name().to_string_lossy())))
}

/// Writes all of the files or none, and returns their paths. It replaces nothing.
pub fn write(folder: &Path, files: &[(&str, &str)]) -> Result<Vec<PathBuf>, String> {
    let paths = Vec::from_iter(files.iter().map(|(name, _)| folder.join(name)));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(format!("{} is already there, so nothing was written", taken.display()));
    }
    for (index, (path, (_, text))) in paths.iter().zip(files).enumerate() {
        if let Err(error) = write_new(path, text) {
            // Half a town would stop the next try.
            paths[..index].iter().for_each(|written| drop(fs::remove_file(written)));
            return Err(format!("cannot write {}: {error}", path.display()));
        }
    }
    Ok(paths)
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
