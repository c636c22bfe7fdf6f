//! Replaces several files together: all of them, or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;

use super::{changed_meanwhile, unreadable};
use crate::{Error, ErrorKind};

pub(super) struct Replacement {
    /// As messages name it.
    pub path: String,
    /// With its links followed, so that a link stays a link.
    pub real: PathBuf,
    pub old: Arc<[u8]>,
    pub new: Arc<[u8]>,
}

/// Takes back what was written.
pub struct Undo(Vec<Replacement>);

impl Undo {
    /// Restores every byte, and returns what takes that back in turn.
    ///
    /// # Errors
    /// If any of the files has changed since, or cannot be written. No file is then changed.
    pub fn apply(&self) -> Result<Self, Error> {
        replace_all(self.0.iter().map(Replacement::reversed).collect())
    }
}

/// Writes a file atomically, whatever it held. A link stays a link.
///
/// # Errors
/// If it is read-only, or cannot be written. It is then as it was.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(&fs::canonicalize(path).unwrap_or_else(|_| path.into()), bytes)?.commit()
}

pub(super) fn replace_all(files: Vec<Replacement>) -> Result<Undo, Error> {
    replace_all_by(files, AtomicWriteFile::commit)
}

/// Every new file is written in full before `rename` puts the first in place, so little can fail after that.
pub(super) fn replace_all_by(
    files: Vec<Replacement>,
    mut rename: impl FnMut(AtomicWriteFile) -> io::Result<()>,
) -> Result<Undo, Error> {
    let staged = files.iter().map(|file| {
        file.check_unchanged()?;
        stage(&file.real, &file.new).map_err(|error| file.unwritable(&error))
    });
    let staged = staged.collect::<Result<Vec<_>, _>>()?;
    for (done, (file, new)) in files.iter().zip(staged).enumerate() {
        let renamed =
            file.check_unchanged().and_then(|()| rename(new).map_err(|error| file.unwritable(&error)));
        // A rename may have been done though the folder then failed to sync, so this file is restored too.
        renamed.map_err(|error| restore(&files[..=done], error))?;
    }
    Ok(Undo(files))
}

/// Puts back the files that hold what was written, and adds to `error` any that it cannot.
fn restore(files: &[Replacement], error: Error) -> Error {
    let written = files.iter().filter(|file| fs::read(&file.real).is_ok_and(|bytes| *bytes == *file.new));
    let failed = written.filter(|file| replace_file(&file.real, &file.old).is_err());
    failed.fold(error, |error, file| {
        Error::new(ErrorKind::File, format!("{error}; {} is changed, and could not be restored", file.path))
    })
}

/// Writes a temporary file, with the permissions of the one that it is to replace.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<AtomicWriteFile> {
    // A rename would replace either of these. Version control may use the second as a lock.
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        _ => {}
    }
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(file)
}

impl Replacement {
    fn reversed(&self) -> Self {
        Self {
            path: self.path.clone(),
            real: self.real.clone(),
            old: self.new.clone(),
            new: self.old.clone(),
        }
    }

    fn check_unchanged(&self) -> Result<(), Error> {
        let bytes = fs::read(&self.real).map_err(|error| unreadable(&self.path, &error))?;
        if *bytes == *self.old { Ok(()) } else { Err(changed_meanwhile(&self.path)) }
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        Error::new(ErrorKind::File, format!("cannot write {}: {error}", self.path))
    }
}
