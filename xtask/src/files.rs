//! Listing, copying and zipping files.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use anyhow::Context;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cargo;

const LICENCES: [&str; 2] = ["LICENSE", "LICENSE-APACHE"];

/// The paths of the files under a folder, from there, in order.
pub fn files_in(folder: &Path) -> anyhow::Result<Vec<String>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/"));
        }
    }
    Ok(files)
}

/// It replaces the file and does not write over it, since a running editor may have it loaded.
pub fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    let draft = to.with_added_extension("new");
    let copied = || {
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(from, &draft)?;
        fs::rename(&draft, to)
    };
    copied().with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

pub fn copy_folder(from: &Path, to: &Path) -> anyhow::Result<()> {
    files_in(from)?.into_iter().try_for_each(|file| copy(&from.join(&file), &to.join(file)))
}

pub fn copy_licences(to: &Path) -> anyhow::Result<()> {
    LICENCES.into_iter().try_for_each(|file| copy(&cargo::workspace().join(file), &to.join(file)))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// A file of the workspace, as text.
pub fn source(path: &str) -> anyhow::Result<String> {
    fs::read_to_string(cargo::workspace().join(path)).with_context(|| format!("cannot read {path}"))
}

pub fn empty_folder(folder: PathBuf) -> anyhow::Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// An empty folder outside the workspace, in which a package is tried as its users would. Each checkout has its own.
pub fn outside(name: &str) -> anyhow::Result<PathBuf> {
    let checkout = BuildHasherDefault::<DefaultHasher>::default().hash_one(cargo::workspace());
    empty_folder(std::env::temp_dir().join(format!("townclock-{name}-{checkout:x}")))
}

/// Zips files, each with its name under `top`.
pub fn zip_with_licences(
    path: &Path,
    top: &str,
    files: impl Iterator<Item = (PathBuf, String)>,
) -> anyhow::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut zip =
        ZipWriter::new(File::create(path).with_context(|| format!("cannot write {}", path.display()))?);
    let licences = LICENCES.map(|file| (cargo::workspace().join(file), file.to_owned()));
    for (source, name) in files.chain(licences) {
        let mode = if name.starts_with("bin/") { 0o755 } else { 0o644 };
        zip.start_file(format!("{top}/{name}"), SimpleFileOptions::default().unix_permissions(mode))?;
        std::io::copy(&mut File::open(source)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}
