//! The tools' reading of a town, which keeps what it needs to read the town again quickly after an edit.
//!
//! A second reading runs the same code as the first. Only its slow steps are replaced: the disk, parsing, the import of
//! maps, the worlds, and the reading of each NPC. A step's result is taken over if all that the step read is as it was.
//! In any doubt the town is read afresh.

mod ground;
mod outline;
mod reuse;
mod seen_files;
mod trees;

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use super::files::{FileLoader, Files};
use super::native::Afresh;
use super::reading::{FirstReading, Inputs, Reading};
use crate::content::ReaderInputs;
use crate::text::{Sources, parse_town_file};
use crate::{Content, Issues};
use reuse::{Kept, read_after};
use seen_files::{CachedFiles, SeenFiles};

struct Memory {
    files: SeenFiles,
    kept: Kept,
    /// Of the latest reading without mods, which tells whether they bring an error. All versions of a town share it.
    without_mods: Arc<Mutex<Option<Kept>>>,
}

impl ReaderInputs for Memory {}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").finish_non_exhaustive()
    }
}

impl Memory {
    fn of(content: &Content) -> Option<&Self> {
        (&**content.inputs().memory.get()? as &dyn Any).downcast_ref()
    }
}

/// Errors that concern only certain blocks come among the content's warnings, and those blocks are marked.
pub(crate) fn read_with_errors(
    files: &dyn Files,
    path: &str,
    bytes: io::Result<Vec<u8>>,
    mods: &[String],
) -> Result<Content, Issues> {
    let files = CachedFiles::new(files, SeenFiles::default(), &[]);
    bytes.iter().for_each(|bytes| files.add(path, bytes));
    read(files, path, bytes.err(), mods, None)
}

/// As [`read_with_errors`], for the town of `old`, of whose files only those that are `changed` may differ.
pub(crate) fn read_changed(old: &Content, files: &dyn Files, changed: &[&str]) -> Result<Content, Issues> {
    let ((path, mods), seen) = (old.read_from(), Memory::of(old).map(|memory| memory.files.clone()));
    read(CachedFiles::new(files, seen.unwrap_or_default(), changed), path, None, &mods, Some(old))
}

/// `failure` is why the town file could not be read, if that has been tried.
fn read(
    files: CachedFiles,
    path: &str,
    mut failure: Option<io::Error>,
    mods: &[String],
    old: Option<&Content>,
) -> Result<Content, Issues> {
    let memory = old.and_then(Memory::of);
    let (mut first, kept) = read_after(memory.map(|memory| &memory.kept), |parse, steps| {
        let mut loader = FileLoader::new(&files);
        loader.parse = parse;
        FirstReading::new(loader, path, failure.take().map_or_else(|| files.read(path), Err), mods, steps)
    });
    let without_mods = memory.map(|memory| memory.without_mods.clone()).unwrap_or_default();
    first.name_culprits(|inputs, sources, mods| {
        if !mods.is_empty() {
            return Reading::again(inputs, sources, Some(mods), &[], &parse_town_file)
                .finish_with_errors(&mut Afresh);
        }
        let mut latest = without_mods.lock().unwrap_or_else(PoisonError::into_inner);
        // A town that cannot be used leaves nothing to keep, and the next keystroke would find nothing either.
        if let (None, Some(old)) = (&*latest, old) {
            *latest = read_without_mods(None, old.inputs(), &old.sources).1;
        }
        let (result, kept) = read_without_mods(latest.as_ref(), inputs, sources);
        *latest = kept.or(latest.take());
        result
    });
    if let Some(kept) = kept {
        let files = files.into_seen(first.sources.paths());
        _ = first.inputs.memory.set(Arc::new(Memory { files, kept, without_mods }));
    }
    first.result
}

fn read_without_mods(
    earlier: Option<&Kept>,
    inputs: &Inputs,
    sources: &Sources,
) -> (Result<Content, Issues>, Option<Kept>) {
    read_after(earlier, |parse, steps| {
        Reading::again(inputs, sources, Some(&[]), &[], parse).finish_with_errors(steps)
    })
}

/// For each entity of `new`: whether it is an NPC who surely means just what the entity in her row of `old` does. The
/// worlds, the settings, the facts, the events and the story then have the same text too.
pub(crate) fn unchanged_npcs(old: &Content, new: &Content) -> Vec<bool> {
    let kept = Memory::of(old).zip(Memory::of(new)).map(|(old, new)| (&old.kept.npcs, &new.kept.npcs));
    let is_unchanged = |row: usize| {
        let (before, after) = kept?;
        Some(before.is_same_npc(old.entities.get(row)?.span, after, new.entities[row].span))
    };
    (0..new.entities.len()).map(|row| is_unchanged(row).unwrap_or(false)).collect()
}
