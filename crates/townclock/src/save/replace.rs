//! Replaces a save file atomically, so that no failure or crash loses it or the one before.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::disk::{read_file, with_suffix};
use super::envelope;

/// Writes the save, and keeps the old one as `.bak`. Both are written in full before either is renamed into
/// place.
pub(super) fn keep_and_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link: what it points to is replaced.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let backup = with_suffix(path, ".bak");
    let old = match read_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read?),
    };
    remove_abandoned_temp_files(path);
    let new = write_temp_file(path, bytes, None)?;
    // A damaged save must not push out the good one before it.
    if let Some(old) = old.filter(|old| envelope::check(old).is_ok() || !backup.exists()) {
        write_temp_file(&backup, &old, Some(fs::metadata(path)?.permissions()))?.commit()?;
    }
    new.commit()
}

/// Writes a temporary file that will replace `path`. Its permissions default to those of that file.
fn write_temp_file(
    path: &Path,
    bytes: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<AtomicWriteFile> {
    let mut file = AtomicWriteFile::open(path)?;
    // The lock tells other writers that it is not abandoned. Some file systems have neither locks nor modes.
    _ = file.try_lock();
    _ = permissions.map(|permissions| file.set_permissions(permissions));
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(file)
}

/// Removes the temporary files that killed processes have left beside a save. Errors here do not stop the save.
fn remove_abandoned_temp_files(path: &Path) {
    let Some(save) = path.file_name().and_then(|name| name.to_str()) else { return };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_temp_file = entry.file_name().to_str().is_some_and(|name| is_temp_file_of(save, name));
        if is_temp_file && entry.file_type().is_ok_and(|kind| kind.is_file()) && is_abandoned(&entry.path()) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// A temporary file for `NAME` or `NAME.bak` is named like `.NAME.x7Kq2Z`. Format 1 used `NAME.1234.tmp`.
fn is_temp_file_of(save: &str, name: &str) -> bool {
    let ending = |name: &str| {
        let ending = name.strip_prefix(save)?.strip_prefix('.')?;
        Some(ending.strip_prefix("bak.").unwrap_or(ending).to_owned())
    };
    // Requiring a capital letter spares a user's own `.NAME.backup`.
    let is_random = |end: String| {
        end.len() == 6 && end.bytes().all(|byte| byte.is_ascii_alphanumeric()) && end != end.to_lowercase()
    };
    let is_numbered = |end: String| end.strip_suffix(".tmp").is_some_and(|id| id.parse::<u32>().is_ok());
    name.strip_prefix('.').and_then(ending).is_some_and(is_random) || ending(name).is_some_and(is_numbered)
}

fn is_abandoned(path: &Path) -> bool {
    let (Ok(file), mut start) = (File::open(path), Vec::new()) else { return false };
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
        && file.take(16).read_to_end(&mut start).is_ok()
        && envelope::begins_as_a_save(&start)
}
