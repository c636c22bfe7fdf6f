//! What is wrong with a town, as its designers see it.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{Deref, Range};

use super::{Example, Fix, Json, Severity};

/// One thing that is wrong with a town, and where.
///
/// It displays as `town.json:12:30: error[unknown-name]: npcs[0].bindings.home: unknown world ...`,
/// with any help on a second line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Issue {
    /// The kind of issue, such as `unknown-name`. Codes do not change between versions.
    pub code: &'static str,
    /// Whether it must be mended.
    pub severity: Severity,
    /// The cause, in a sentence.
    pub message: String,
    /// The file's path, as it was read.
    pub file: String,
    /// Counts from 1. It is 0 if the file could not be read at all.
    pub line: u32,
    /// Counts characters from 1. It is 0 where `line` is.
    pub column: u32,
    /// The path to the value within its file, such as `npcs[0].schedules[1].blocks[2].at`. It is empty
    /// for a whole file and in XML. In a spreadsheet it is such as `row 5, column C (from)`.
    pub field: String,
    /// The NPC whom it concerns.
    pub npc: Option<String>,
    /// Her block or schedule, such as `monday/lunch`, for what the proof finds in one.
    pub block: Option<String>,
    /// All the other NPCs and blocks that the same cause affects, in order. The message may name only some.
    pub also: Vec<Affected>,
    /// Where it is about NPCs who meet: the ids of each such pair, unless there are too many for the message to name.
    pub pairs: Vec<[String; 2]>,
    /// How to mend it.
    pub help: Option<String>,
    /// The changes that have been tried, any one of which mends it.
    pub fixes: Vec<Fix>,
    /// A case in which it happens, for what the proof finds.
    pub example: Option<Example>,
    /// The time of day at which it begins in the example, such as `09:40`.
    pub time: Option<String>,
    /// The line at fault.
    pub excerpt: Option<Excerpt>,
    /// The id of the mod whose file it is in. If a town cannot be read, it is also that of the mod which causes an issue in
    /// the town's own files.
    pub mod_id: Option<String>,
    /// Whether the town would not have it without its mods, though it may be in the town's own files.
    pub is_brought_by_mods: bool,
}

/// Someone else whom an [`Issue`] concerns.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Affected {
    /// The NPC's id.
    pub npc: String,
    /// The block or the schedule, such as `monday/lunch`, where the issue is about one.
    pub block: Option<String>,
}

impl Affected {
    pub(crate) fn new(npc: &str, block: Option<String>) -> Self {
        Self { npc: npc.into(), block }
    }

    fn json(&self) -> Json {
        let block = self.block.iter().map(|block| ("block", block.as_str().into()));
        Json::object([("npc", self.npc.as_str().into())].into_iter().chain(block))
    }
}

/// A line of a source file, for showing an [`Issue`] in place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The line without its ending. Of a very long line, just the part around the error.
    pub text: String,
    /// The bytes of `text` to underline. It is empty where something is missing.
    pub underline: Range<usize>,
}

/// Why a town could not be read: at least one error, and any warnings, in the order of the files.
///
/// It derefs to a slice of [`Issue`], and displays them one after another.
#[derive(Clone, PartialEq, Eq)]
pub struct Issues(pub(crate) Vec<Issue>);

impl Issue {
    /// One compact JSON object, with every field but `excerpt`. Those that do not apply are left out.
    pub fn to_json(&self) -> String {
        self.json().to_string()
    }

    /// Two readings have the same issue if this is the same.
    pub(crate) fn cause(&self) -> (&str, &str, [u32; 2], Option<&str>) {
        (self.code, &self.file, [self.line, self.column], self.npc.as_deref())
    }

    pub(crate) fn json(&self) -> Json {
        let mut json = Json::object([
            ("code", self.code.into()),
            ("severity", self.severity.name().into()),
            ("message", self.message.as_str().into()),
            ("file", self.file.as_str().into()),
            ("line", self.line.into()),
            ("column", self.column.into()),
            ("field", self.field.as_str().into()),
        ]);
        for (key, text) in [
            ("npc", &self.npc),
            ("block", &self.block),
            ("time", &self.time),
            ("help", &self.help),
            ("mod", &self.mod_id),
        ] {
            if let Some(text) = text {
                json.push(key, text.as_str());
            }
        }
        if !self.also.is_empty() {
            json.push("also", self.also.iter().map(Affected::json).collect::<Json>());
        }
        if !self.pairs.is_empty() {
            let pairs = self.pairs.iter().map(|pair| Json::from_iter(pair.iter().map(String::as_str)));
            json.push("pairs", Json::from_iter(pairs));
        }
        if self.is_brought_by_mods {
            json.push("brought_by_mods", true);
        }
        if let Some(example) = &self.example {
            json.push("example", example.json.clone());
        }
        if !self.fixes.is_empty() {
            json.push("fixes", Json::from_iter(self.fixes.iter().map(Fix::json)));
        }
        json
    }
}

/// Marks which of a modded town's issues are not among those that it has without its mods.
pub(crate) fn mark_brought_by_mods(issues: &mut [Issue], without_mods: &[Issue]) {
    let known = BTreeSet::from_iter(without_mods.iter().map(Issue::cause));
    issues.iter_mut().for_each(|issue| issue.is_brought_by_mods = !known.contains(&issue.cause()));
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "{}:{}:{}: ", self.file, self.line, self.column)?;
        } else if !self.file.is_empty() {
            write!(f, "{}: ", self.file)?;
        }
        write!(f, "{}[{}]: ", self.severity.name(), self.code)?;
        if !self.field.is_empty() {
            write!(f, "{}: ", self.field)?;
        }
        f.write_str(&self.message)?;
        match &self.mod_id {
            Some(id) => write!(f, " (mod `{id}`)")?,
            None if self.is_brought_by_mods => f.write_str(" (only with these mods)")?,
            None => {}
        }
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl Deref for Issues {
    type Target = [Issue];

    fn deref(&self) -> &[Issue] {
        &self.0
    }
}

impl IntoIterator for Issues {
    type Item = Issue;
    type IntoIter = std::vec::IntoIter<Issue>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Issues {
    type Item = &'a Issue;
    type IntoIter = std::slice::Iter<'a, Issue>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl fmt::Display for Issues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, issue) in self.iter().enumerate() {
            write!(f, "{}{issue}", if index > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}

/// It is the same as `Display`, because `unwrap`, and `?` in `main`, show this to a designer.
impl fmt::Debug for Issues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Issues {}
