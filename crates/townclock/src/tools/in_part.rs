//! Reading a town past the errors in its schedules.

use crate::inspect::Unsound;
use crate::{Content, Files, Issues, author};

/// As [`Content::read_with_mods`], but an error in a schedule leaves out only that schedule. Such errors are among the
/// content's [warnings](Content::warnings), and so in the report of its check. No game may be given this content.
///
/// # Errors
/// Every issue, if an error lies in something that the whole town rests on, such as a world or a portal.
pub fn read_in_part(files: &dyn Files, path: &str, mods: &[String]) -> Result<Content, Issues> {
    author::read_with_errors(files, path, files.read(path), mods).map(playable)
}

/// As [`read_in_part`], from the file system.
///
/// # Errors
/// As that has.
#[cfg(feature = "fs")]
pub fn open_in_part(path: &std::path::Path, mods: &[std::path::PathBuf]) -> Result<Content, Issues> {
    author::open_with_errors(path, mods).map(playable)
}

/// What [`read_in_part`] would now give for the town and the mods that `old` was read from. `changed` has each of
/// [its files](Content::files) whose bytes may differ. No file may have been added or removed since.
///
/// # Errors
/// As that has.
pub fn read_changed(old: &Content, files: &dyn Files, changed: &[&str]) -> Result<Content, Issues> {
    author::read_changed(old, files, changed).map(playable)
}

fn playable(content: Content) -> Content {
    let content = content.with_stand_ins();
    let unsound = Unsound::of(&content).npcs().map(Into::into).collect();
    Content { unsound, ..content }
}
