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
//! - `sections` follows includes, and sorts what the files hold.
//! - `native` reads those sections into a `Content`.
//! - `input`, `disk` and `build` serve a running town, the file system and Rust code.

pub mod build;
#[cfg(feature = "fs")]
mod disk;
mod files;
mod formats;
mod ids;
mod input;
mod limits;
mod maps;
mod native;
mod report;
mod schema;
mod sections;
#[cfg(test)]
mod tests;
mod values;
mod worlds;

pub use files::Files;
pub(crate) use input::{read_entity, read_override};

use crate::{Content, Issues};
use files::{FileLoader, NoFiles};
use report::Report;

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
        let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        read_town(&NoFiles, "town.json", Ok(marked.into()))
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
        read_town(files, path, files.read(path))
    }
}

fn read_town(files: &dyn Files, path: &str, bytes: std::io::Result<Vec<u8>>) -> Result<Content, Issues> {
    let (mut loader, mut report) = (FileLoader::new(files), Report::default());
    let town = loader.gather(path, bytes, &mut report);
    let content = town.map(|town| native::read(town, &mut loader, &mut report));
    let (encoding, is_valid) = (loader.encoding, !report.has_errors());
    let sources = loader.sources;
    let (mut locator, allowances) = (sources.locator(), report.allowances.clone());
    let mut issues: Vec<_> = report.finish().into_iter().map(|finding| locator.issue(finding)).collect();
    for issue in issues.iter_mut().filter(|issue| issue.file.is_empty()) {
        issue.file = path.into();
    }
    match content {
        Some(content) if is_valid => {
            Ok(Content { encoding, sources, warnings: issues, allowances, ..content })
        }
        _ => Err(Issues(issues)),
    }
}
