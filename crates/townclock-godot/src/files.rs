//! A town's files, read through Godot so that they are found in an exported pack too.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::time::SystemTime;

use godot::classes::{Engine, FileAccess};
use godot::prelude::*;
use townclock::Files;

use crate::convert::call_static;

/// Remembers what it has read, so that it can tell when that has changed.
#[derive(Default)]
pub struct ProjectFiles {
    files: RefCell<BTreeMap<String, Seen>>,
    folders: RefCell<BTreeMap<String, Vec<String>>>,
}

#[derive(Clone, Copy)]
struct Seen {
    /// None if the file could not be read.
    digest: Option<u32>,
    /// None while it is so recent that another write could leave it the same: it counts whole seconds.
    modified: Option<u64>,
}

impl ProjectFiles {
    pub fn paths(&self) -> PackedStringArray {
        let files = self.files.borrow();
        files.iter().filter(|(_, seen)| seen.digest.is_some()).map(|(path, _)| GString::from(path)).collect()
    }

    pub fn have_changed(&self) -> bool {
        let is_changed = |(path, seen): (&String, &mut Seen)| {
            if seen.modified.is_some() && seen.modified == modified(path) {
                return false;
            }
            let (now, _) = look_at(path);
            if now.digest == seen.digest {
                *seen = now;
            }
            now.digest != seen.digest
        };
        self.files.borrow_mut().iter_mut().any(is_changed)
            || self.folders.borrow().iter().any(|(folder, names)| names_in(folder) != *names)
    }
}

impl Files for ProjectFiles {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (seen, bytes) = look_at(path);
        self.files.borrow_mut().insert(path.into(), seen);
        Ok(bytes?.to_vec())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let names = names_in(folder);
        self.folders.borrow_mut().insert(folder.into(), names.clone());
        Ok(names)
    }

    /// A file in a pack has none, and cannot be a link.
    fn real_path(&self, path: &str) -> Option<String> {
        let mut settings = Engine::singleton().get_singleton("ProjectSettings")?;
        let real = std::fs::canonicalize(settings.call("globalize_path", &[path.to_variant()]).to_string());
        Some(real.ok()?.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

fn look_at(path: &str) -> (Seen, io::Result<PackedByteArray>) {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let modified = modified(path).filter(|&modified| modified + 1 < seconds);
    let bytes = bytes_of(path);
    (Seen { digest: bytes.as_ref().ok().map(|bytes| bytes.to_variant().hash_u32()), modified }, bytes)
}

fn modified(path: &str) -> Option<u64> {
    FileAccess::file_exists(path).then(|| FileAccess::get_modified_time(path))
}

fn bytes_of(path: &str) -> io::Result<PackedByteArray> {
    if !FileAccess::file_exists(path) {
        return Err(io::ErrorKind::NotFound.into());
    }
    let bytes = FileAccess::get_file_as_bytes(path);
    match FileAccess::get_open_error() {
        error if bytes.is_empty() && error != godot::global::Error::OK => {
            Err(io::Error::other(godot::global::error_string(error.ord().into()).to_string()))
        }
        _ => Ok(bytes),
    }
}

fn names_in(folder: &str) -> Vec<String> {
    let folder = if folder.is_empty() { "res://" } else { folder };
    let opened = call_static("DirAccess", "open", folder).try_to::<Gd<RefCounted>>();
    let Ok(mut opened) = opened else { return Vec::new() };
    let mut names = Vec::new();
    for (method, ending) in [("get_files", ""), ("get_directories", "/")] {
        let listed: PackedStringArray = opened.call(method, &[]).to();
        names.extend(listed.as_slice().iter().map(|name| format!("{name}{ending}")));
    }
    names
}
