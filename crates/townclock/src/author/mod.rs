//! Users' text to validated content.
//!
//! `files` gathers a town's files, `native` reads them section by section, and `maps` and `formats` read
//! what other tools wrote. No reader stops at a fault: it tells the `Report`, and goes on with a stand-in
//! that causes no further issue.

pub mod build;
#[cfg(feature = "fs")]
mod disk;
mod files;
mod formats;
mod input;
mod limits;
mod maps;
mod native;
mod report;
#[cfg(test)]
mod tests;
mod values;

pub use files::Files;
pub(crate) use input::{read_entity, read_override};

use crate::{Content, Issues};
use files::{Library, NoFiles};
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
        read_town(&NoFiles, "town.json", Ok(text.into()))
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
    let (mut library, mut report) = (Library::new(files), Report::default());
    let town = library.gather(path, bytes, &mut report);
    let content = town.map(|town| native::read(town, &mut library, &mut report));
    let (sources, is_valid) = (library.into_sources(), !report.has_errors());
    let (mut locator, allowances) = (sources.locator(), report.allowances.clone());
    let mut issues: Vec<_> = report.finish().into_iter().map(|finding| locator.issue(finding)).collect();
    for issue in issues.iter_mut().filter(|issue| issue.file.is_empty()) {
        issue.file = path.into();
    }
    match content {
        Some(content) if is_valid => Ok(Content { sources, warnings: issues, allowances, ..content }),
        _ => Err(Issues(issues)),
    }
}
