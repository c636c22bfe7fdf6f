//! Saves as files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::LoadReport;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
use super::replace::keep_and_replace;
use crate::live::Town;
use crate::{Error, ErrorKind};

impl Town {
    /// Writes a save to a file, and keeps the file that it replaces beside it, with `.bak` added.
    ///
    /// Whenever the process dies, the path holds a whole save: the old one or the new.
    ///
    /// # Errors
    /// If the file cannot be written. The old save and its `.bak` are then as they were.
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
        load_file(path.as_ref(), |bytes| self.load(bytes))
    }
}

/// Gives a file's bytes to `load`, and names the file in any error.
pub(crate) fn load_file(
    path: &Path,
    load: impl FnOnce(&[u8]) -> Result<LoadReport, Error>,
) -> Result<LoadReport, Error> {
    let bytes = read_file(path)
        .map_err(|error| Error::new(ErrorKind::File, format!("cannot read {}: {error}", path.display())))?;
    load(&bytes).map_err(|error| {
        let backup = with_suffix(path, ".bak");
        let hint = if backup.is_file() {
            format!("; the save before it is {}", backup.display())
        } else {
            String::new()
        };
        Error::new(error.kind(), format!("{}: {error}{hint}", path.display()))
    })
}

/// Reads a regular file. It refuses a device or a pipe, which might never end.
pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if fs::metadata(path)?.is_file() { fs::read(path) } else { Err(io::Error::other("it is not a file")) }
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn keep_and_replace(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
