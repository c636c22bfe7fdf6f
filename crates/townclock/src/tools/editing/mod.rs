//! Edits a town's files in place.
//!
//! A [`Draft`] holds edits in memory, where the town can be read and checked with them. [`Draft::write`] then changes all
//! of its files or none, and gives an [`Undo`]. Only the edited bytes change, so comments, layout, line ends and the
//! encoding stay as they were.

mod document;
#[cfg(test)]
mod tests;
mod writing;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8};

pub use writing::{Undo, replace_file};

use crate::author::Disk;
use crate::text::{Json, Span};
use crate::{Content, Error, ErrorKind, Files, Issues, TextEdit};
use document::Document;
use writing::Replacement;

/// A town's files with edits that are not yet written. A clone shares their text.
#[derive(Clone, Default)]
pub struct Draft {
    /// By their real paths, since a town may name one file in two ways.
    files: BTreeMap<PathBuf, DraftFile>,
}

#[derive(Clone)]
struct DraftFile {
    /// As the town names it.
    path: String,
    on_disk: Document,
    edited: Document,
}

/// A file's text before and after a draft's edits.
pub struct ChangedFile<'a> {
    /// As the town names it.
    pub path: &'a str,
    /// What is on disk.
    pub old_text: &'a str,
    /// What would be written.
    pub new_text: &'a str,
}

impl Draft {
    /// Returns the draft with more edits. Their positions are those in `content`, which must have been read with this draft.
    ///
    /// # Errors
    /// If edits overlap, or a file is not one of the town's own JSON files, is no longer as `content` has it, or has an
    /// encoding that lacks a letter of the new text.
    pub fn with_edits<'e>(
        &self,
        content: &Content,
        edits: impl IntoIterator<Item = &'e TextEdit>,
    ) -> Result<Self, Error> {
        let mut by_file = BTreeMap::<PathBuf, Vec<&TextEdit>>::new();
        for edit in edits {
            let real = std::fs::canonicalize(&edit.file).map_err(|error| unreadable(&edit.file, &error))?;
            by_file.entry(real).or_default().push(edit);
        }
        let mut draft = self.clone();
        for (real, edits) in by_file {
            let path = &edits[0].file;
            let number = (1..).zip(content.files()).find(|(_, own)| own == path).map(|(number, _)| number);
            let number = number.ok_or_else(|| Error::refused(format!("{path} is not a file of the town")))?;
            if let Some(program) = content.sources.edited_in(number) {
                return Err(Error::refused(format!("{path} is not rewritten; edit it in {program}")));
            }
            let mut file = match draft.files.remove(&real) {
                Some(file) => file,
                None => DraftFile::open(path, encoding_of(content, number))?,
            };
            if file.edited.text() != *content.sources.text(number) {
                return Err(changed_meanwhile(path));
            }
            file.edited =
                file.edited.with_edits(edits).map_err(|why| Error::refused(format!("{path}: {why}")))?;
            draft.files.insert(real, file);
        }
        Ok(draft)
    }

    /// Reads a town and its mods again, as they are with this draft's edits.
    ///
    /// # Errors
    /// As [`Content::read_with_mods`].
    pub fn read_again(&self, content: &Content) -> Result<Content, Issues> {
        let mods = manifests(content).map(|manifest| content.sources.path(manifest));
        Content::read_with_mods(self, content.files().next().unwrap_or_default(), mods)
    }

    /// The files that writing it would change.
    pub fn changes(&self) -> impl Iterator<Item = ChangedFile<'_>> {
        self.changed().map(|(_, DraftFile { path, on_disk, edited })| ChangedFile {
            path,
            old_text: on_disk.text(),
            new_text: edited.text(),
        })
    }

    /// Writes every changed file, each atomically.
    ///
    /// # Errors
    /// If any has changed on disk since the draft read it, or cannot be written. No file is then changed.
    pub fn write(&self) -> Result<Undo, Error> {
        let replacements = self.changed().map(|(real, file)| Replacement {
            path: file.path.clone(),
            real: real.clone(),
            old: file.on_disk.bytes().clone(),
            new: file.edited.bytes().clone(),
        });
        writing::replace_all(replacements.collect())
    }

    fn changed(&self) -> impl Iterator<Item = (&PathBuf, &DraftFile)> {
        self.files.iter().filter(|(_, file)| file.on_disk.bytes() != file.edited.bytes())
    }
}

/// The file system, with the draft's files in place of its own.
impl Files for Draft {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = std::fs::canonicalize(path).ok().and_then(|real| self.files.get(&real));
        file.map_or_else(|| Disk.read(path), |file| Ok(file.edited.bytes().to_vec()))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        Disk.list(folder)
    }

    fn join(&self, folder: &str, name: &str) -> String {
        Disk.join(folder, name)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        Disk.real_path(path)
    }
}

impl DraftFile {
    fn open(path: &str, encoding: &'static Encoding) -> Result<Self, Error> {
        let document = Document::new(Disk.read(path).map_err(|error| unreadable(path, &error))?, encoding);
        Ok(Self { path: path.into(), on_disk: document.clone(), edited: document })
    }
}

/// Each mod's `mod.json`, which is the first of its files.
fn manifests(content: &Content) -> impl Iterator<Item = Span> {
    let mut seen = Vec::new();
    (1..content.sources.next_number()).map(|number| Span::new(number, 0..0)).filter(move |&file| {
        let id = content.sources.mod_of(file).filter(|id| !seen.contains(id));
        seen.extend(id);
        id.is_some()
    })
}

/// The encoding that a file has unless it begins with a byte-order mark.
fn encoding_of(content: &Content, number: u32) -> &'static Encoding {
    let sources = &content.sources;
    let Some(id) = sources.mod_of(Span::new(number, 0..0)) else { return content.encoding };
    let manifest = manifests(content).find(|&manifest| sources.mod_of(manifest) == Some(id));
    let json = manifest.and_then(|manifest| Json::parse(&sources.text(manifest.file)).ok());
    json.and_then(|json| Encoding::for_label(json.get("encoding")?.as_str()?.as_bytes())).unwrap_or(UTF_8)
}

fn unreadable(path: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::File, format!("cannot read {path}: {error}"))
}

fn changed_meanwhile(path: &str) -> Error {
    Error::new(ErrorKind::File, format!("{path} has changed since it was read"))
}
