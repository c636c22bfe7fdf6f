//! Towns on the file system.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use super::{Files, files, limits};
use crate::{Content, Issues};

impl Content {
    /// Reads a town from the file system: a folder with a `town.json`, or that file.
    ///
    /// # Errors
    ///
    /// Every error that reading finds, with any warnings.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Issues> {
        Self::open_with_mods(path, [""; 0])
    }

    /// As [`open`](Self::open), with the [mods](Self::read_with_mods) in these folders.
    ///
    /// # Errors
    ///
    /// Every error that reading finds, with any warnings.
    pub fn open_with_mods(
        path: impl AsRef<Path>,
        mods: impl IntoIterator<Item: AsRef<Path>>,
    ) -> Result<Self, Issues> {
        let file = town_file(path.as_ref());
        let mods = Vec::from_iter(mods.into_iter().map(|folder| as_text(folder.as_ref())));
        super::read_town(&Disk, &as_text(&file), read_file(&file), &mods)
    }
}

/// As [`read_with_errors`](super::read_with_errors), from the file system.
pub(crate) fn open_with_errors(path: &Path, mods: &[PathBuf]) -> Result<Content, Issues> {
    let (file, mods) = (town_file(path), Vec::from_iter(mods.iter().map(|folder| as_text(folder))));
    super::read_with_errors(&Disk, &as_text(&file), read_file(&file), &mods)
}

fn town_file(path: &Path) -> PathBuf {
    if path.is_dir() { path.join("town.json") } else { path.into() }
}

/// Guesses the rules for the maps in a folder and those below it, for each editor whose files are there.
#[cfg(all(feature = "fs", feature = "ldtk", feature = "tiled"))]
pub fn guess_maps(folder: &Path) -> Vec<super::GuessedMaps> {
    super::maps::guess::guess_maps(&Disk, &format!("{}/", as_text(folder).trim_end_matches('/')))
}

fn as_text(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

fn canonical(path: &str) -> Option<PathBuf> {
    fs::canonicalize(if path.is_empty() { "." } else { path }).ok()
}

pub(crate) struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        read_file(Path::new(path))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let name = |entry: fs::DirEntry| {
            format!("{}{}", entry.file_name().to_string_lossy(), if entry.path().is_dir() { "/" } else { "" })
        };
        fs::read_dir(if folder.is_empty() { "." } else { folder })?.map(|entry| entry.map(name)).collect()
    }

    /// In a folder that is a symbolic link, `..` may mean the parent of the link or of its target. The
    /// target's parent is tried first, as the system would.
    fn join(&self, folder: &str, name: &str) -> String {
        let by_text = files::join(folder, name);
        let by_system = format!("{folder}{}", name.replace('\\', "/"));
        let leaves_link = name.contains("..")
            && canonical(&by_system).is_some_and(|found| Some(found) != canonical(&by_text));
        if leaves_link { by_system } else { by_text }
    }

    fn real_path(&self, path: &str) -> Option<String> {
        canonical(path).as_deref().map(as_text)
    }
}

/// Checks the file's type and size first, since a pipe would block and a device may never end.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > limits::FILE_BYTES as u64 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    fs::read(path)
}
