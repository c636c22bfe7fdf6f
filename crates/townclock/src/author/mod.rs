//! Users' text to validated content.
//!
//! No reader stops at an error. It tells the `Report`, and goes on with a placeholder that causes no further
//! issue. Each module imports only from those above it in this list:
//!
//! - `limits` and `schema` declare what a town may hold.
//! - `report` collects findings. `values` and `ids` read single JSON values into it.
//! - `files` finds, loads and decodes files.
//! - `worlds` builds grids, networks and places.
//! - `maps` imports worlds from Tiled and LDtk, and `formats` converts schedules that other tools wrote.
//! - `inheritance` merges templates, and `patch` applies the edits of mods and patches.
//! - `mods` puts mods in order. `sections` follows includes, and sorts what the files hold.
//! - `native` reads those sections into a `Content`.
//! - `culprits` finds the mod that causes an error in the town's own files.
//! - `reading` runs all that, for a town's files or again from their text. `rebuild` does so for a patch in play.
//! - `rereading` is the tools' reading, which keeps what it needs to be quick after an edit.
//! - `stand_ins` makes a town with errors in its blocks playable, for the tools.
//! - `input`, `show`, `disk` and `build` serve a running town, the command line, the file system and Rust code.
//! - `block_times` goes the other way: it finds the edits that give blocks new times. `written` serves other edits.
//! - `outline` tells the language server which texts are names, even in a file that cannot be read.
//! - `art` reads the maps again for the viewer, to say what their editors draw.

#[cfg(all(feature = "fs", feature = "ldtk", feature = "tiled"))]
mod art;
mod block_times;
pub mod build;
mod culprits;
#[cfg(feature = "fs")]
mod disk;
mod files;
mod formats;
mod ids;
mod inheritance;
mod input;
mod limits;
mod maps;
mod mods;
mod native;
pub(crate) mod outline;
mod patch;
mod reading;
mod rebuild;
mod report;
mod rereading;
mod schema;
mod sections;
mod show;
mod stand_ins;
#[cfg(test)]
mod tests;
mod values;
mod worlds;
#[cfg(all(feature = "fs", not(all(target_family = "wasm", target_os = "unknown"))))]
mod written;

pub(crate) use block_times::TimeWriter;
pub(crate) use worlds::tiling_fields;

#[cfg(feature = "fs")]
pub(crate) use disk::open_with_errors;
pub use files::Files;
pub(crate) use files::join;
pub(crate) use input::{read_entity, read_override};
pub(crate) use native::is_npc;
pub(crate) use rebuild::read_patch;
pub(crate) use rereading::{read_changed, read_with_errors, unchanged_npcs};
pub use show::{Shown, show};
#[cfg(all(feature = "fs", feature = "ldtk", feature = "tiled"))]
pub use {
    art::{editor_grids, map_art},
    disk::guess_maps,
    maps::art::{EditorGrid, MapArt, OpenImage, Picture},
    maps::guess::{Guess, GuessedMaps},
};
#[cfg(all(feature = "fs", not(all(target_family = "wasm", target_os = "unknown"))))]
pub(crate) use {
    disk::Disk,
    written::{PatchEdit, Written, WrittenTown},
};

use crate::{Content, Issues};
use files::NoFiles;
use reading::read_town;

impl Content {
    /// A JSON Schema of town files and the files that they include, for completion in editors.
    pub const SCHEMA: &str = include_str!("../../schema.json");

    /// Reads a town that is all in one text. Issues call it `town.json`.
    ///
    /// ```
    /// use townclock::Content;
    ///
    /// let town = r#"{"format": 1, "name": "Ferry", "worlds": [{"id": "hut", "places": ["cot"]}]}"#;
    /// assert_eq!(Content::from_json(town)?.name(), "Ferry");
    ///
    /// let issues = Content::from_json(r#"{"format": 1, "speed": "fast"}"#).unwrap_err();
    /// assert_eq!((issues[0].code, &*issues[0].field), ("bad-value", "speed"));
    /// # Ok::<(), townclock::Issues>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Every error that reading finds, with any warnings.
    pub fn from_json(text: &str) -> Result<Self, Issues> {
        // It is text already, and the mark keeps an `encoding` from changing it.
        let marked = ["\u{feff}", text.trim_start_matches('\u{feff}')].concat();
        read_town(&NoFiles, "town.json", Ok(marked.into()), &[])
    }

    /// Reads the town file at `path`, and the files that it names, through `files`.
    ///
    /// ```
    /// use std::collections::BTreeMap;
    /// use townclock::Content;
    ///
    /// let files = BTreeMap::from([
    ///     ("ferry/town.json", r#"{"format": 1, "include": ["worlds/*.json"]}"#),
    ///     ("ferry/worlds/hut.json", r#"{"id": "hut", "places": ["cot"]}"#),
    /// ]);
    /// let content = Content::read(&files, "ferry/town.json")?;
    /// assert!(content.warnings().is_empty());
    /// # Ok::<(), townclock::Issues>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Every error that reading finds, with any warnings.
    pub fn read(files: &dyn Files, path: &str) -> Result<Self, Issues> {
        read_town(files, path, files.read(path), &[])
    }

    /// As [`read`](Self::read), with mods. Each is named by its folder, which holds a `mod.json`. They apply in the order
    /// given, but for what their `needs` and `after` require.
    ///
    /// ```
    /// use std::collections::BTreeMap;
    /// use townclock::Content;
    ///
    /// let files = BTreeMap::from([
    ///     ("ferry/town.json", r#"{"format": 1, "worlds": [{"id": "hut", "places": ["cot"]}]}"#),
    ///     ("mods/stove/mod.json", r#"{"id": "stove", "patch": [{"target": "worlds/hut/places", "add": "stove"}]}"#),
    /// ]);
    /// let content = Content::read_with_mods(&files, "ferry/town.json", ["mods/stove"])?;
    /// assert!(content.mods().eq(["stove"]));
    /// # Ok::<(), townclock::Issues>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Every error that reading finds, with any warnings.
    pub fn read_with_mods(
        files: &dyn Files,
        path: &str,
        mods: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self, Issues> {
        read_town(
            files,
            path,
            files.read(path),
            &Vec::from_iter(mods.into_iter().map(|folder| folder.as_ref().to_owned())),
        )
    }
}
