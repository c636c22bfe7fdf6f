//! Replaces several files together: all of them, or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;

use crate::{Error, ErrorKind};

pub(super) struct Replacement {
    /// As messages name it.
    pub path: String,
    /// With its links followed, so that a link stays a link.
    pub real: PathBuf,
    /// These are `None` where there is no such file.
    pub old: Option<Arc<[u8]>>,
    pub new: Option<Arc<[u8]>>,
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

    /// Whether its files are as it left them.
    pub fn is_possible(&self) -> bool {
        self.0.iter().all(|file| file.reversed().check_unchanged().is_ok())
    }

    /// How many bytes it holds.
    pub fn size(&self) -> usize {
        self.0.iter().flat_map(|file| [&file.old, &file.new]).flatten().map(|bytes| bytes.len()).sum()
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
        file.new
            .as_ref()
            .map(|new| stage(&file.real, new))
            .transpose()
            .map_err(|error| file.unwritable(&error))
    });
    let staged = staged.collect::<Result<Vec<_>, _>>()?;
    for (done, (file, new)) in files.iter().zip(staged).enumerate() {
        let put_in_place = |()| {
            new.map_or_else(|| fs::remove_file(&file.real), &mut rename)
                .map_err(|error| file.unwritable(&error))
        };
        let renamed = file.check_unchanged().and_then(put_in_place);
        // A rename may have been done though the folder then failed to sync, so this file is restored too.
        renamed.map_err(|error| restore(&files[..=done], error))?;
    }
    Ok(Undo(files))
}

/// Puts back the files that hold what was written, and adds to `error` any that it cannot.
fn restore(files: &[Replacement], error: Error) -> Error {
    let written = files.iter().filter(|file| fs::read(&file.real).ok().as_deref() == file.new.as_deref());
    let put_back = |file: &Replacement| {
        file.old.as_ref().map_or_else(|| fs::remove_file(&file.real), |old| replace_file(&file.real, old))
    };
    let failed = written.filter(|file| put_back(file).is_err());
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
        let bytes = match fs::read(&self.real) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.old.is_none() => None,
            read => Some(read.map_err(|error| unreadable(&self.path, &error))?),
        };
        // A link may have been put on the way to it since.
        let is_same = bytes.as_deref() == self.old.as_deref() && real_path(&self.real)? == self.real;
        if is_same { Ok(()) } else { Err(changed_meanwhile(&self.path)) }
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        Error::new(ErrorKind::File, format!("cannot write {}: {error}", self.path))
    }
}

/// A path with its links followed. The file need not be there, but its folder must.
pub(super) fn real_path(path: impl AsRef<Path>) -> Result<PathBuf, Error> {
    let whole = Path::new(".").join(&path);
    let of_new_file = |error| match (whole.parent(), whole.file_name()) {
        (Some(folder), Some(name)) if whole.symlink_metadata().is_err() => {
            Ok(folder.canonicalize()?.join(name))
        }
        _ => Err(error),
    };
    whole
        .canonicalize()
        .or_else(of_new_file)
        .map_err(|error| unreadable(&path.as_ref().to_string_lossy(), &error))
}

pub(super) fn unreadable(path: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::File, format!("cannot read {path}: {error}"))
}

pub(super) fn changed_meanwhile(path: &str) -> Error {
    Error::new(ErrorKind::File, format!("{path} has changed since it was read"))
}
