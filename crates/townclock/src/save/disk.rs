//! Saves as files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{LoadReport, envelope};
use crate::live::Town;
use crate::{Error, ErrorKind};

impl Town {
    /// Writes a save to a file, and keeps the file that it replaces beside it, with `.bak` added.
    ///
    /// Whenever the process dies, the path holds a whole save: the old one or the new.
    ///
    /// # Errors
    /// If the file cannot be written. The old save is then still there.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        keep_and_replace(path, &self.save())
            .map_err(|error| Error::new(ErrorKind::File, format!("cannot write {}: {error}", path.display())))
    }

    /// [Loads](Self::load) a save from a file.
    ///
    /// # Errors
    /// If the file cannot be read, or the save is damaged or from a newer version.
    pub fn load_from(&mut self, path: impl AsRef<Path>) -> Result<LoadReport, Error> {
        let path = path.as_ref();
        let bytes = read_file(path).map_err(|error| {
            Error::new(ErrorKind::File, format!("cannot read {}: {error}", path.display()))
        })?;
        self.load(&bytes).map_err(|error| {
            let backup = with_suffix(path, ".bak");
            let hint = if backup.is_file() {
                format!("; the save before it is {}", backup.display())
            } else {
                String::new()
            };
            Error::new(error.kind(), format!("{}: {error}{hint}", path.display()))
        })
    }
}

/// A device or a pipe could be read for ever.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("it is not a file")) }
}

fn keep_and_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link: what it points to is replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let backup = with_suffix(path, ".bak");
    match read_file(path) {
        // A damaged save must not push out the good one before it.
        Ok(old) if envelope::check(&old).is_ok() || !backup.exists() => replace(&backup, &old)?,
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    replace(path, bytes)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = with_suffix(path, &format!(".{}.tmp", std::process::id()));
    let written = File::create(&draft).and_then(|mut file| {
        file.write_all(bytes)?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))?;
    // Makes the rename last through a power cut. Not every system lets a folder be opened.
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
