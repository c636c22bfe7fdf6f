//! Spares a second reading the disk, for all but the files that have changed.

use std::cell::RefCell;
use std::io;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::author::files::Files;

/// What the files have answered.
#[derive(Clone, Default)]
pub(super) struct SeenFiles {
    bytes: FxHashMap<Arc<str>, Arc<[u8]>>,
    folders: FxHashMap<Arc<str>, Arc<[String]>>,
    real_paths: FxHashMap<Arc<str>, Option<Arc<str>>>,
}

/// Answers from `seen` if it can, and otherwise adds to it.
pub(super) struct CachedFiles<'a> {
    files: &'a dyn Files,
    seen: RefCell<SeenFiles>,
}

impl<'a> CachedFiles<'a> {
    pub fn new(files: &'a dyn Files, mut seen: SeenFiles, changed: &[&str]) -> Self {
        for &path in changed {
            seen.bytes.remove(path);
            seen.real_paths.remove(path);
        }
        Self { files, seen: seen.into() }
    }

    pub fn add(&self, path: &str, bytes: &[u8]) {
        self.seen.borrow_mut().bytes.insert(path.into(), bytes.into());
    }

    /// Only the bytes of `watched` files are kept, since nobody will say that another has changed.
    pub fn into_seen<'p>(self, watched: impl Iterator<Item = &'p str>) -> SeenFiles {
        let (mut seen, watched) = (self.seen.into_inner(), FxHashSet::from_iter(watched));
        seen.bytes.retain(|path, _| watched.contains(&**path));
        seen
    }
}

impl Files for CachedFiles<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.seen.borrow().bytes.get(path) {
            return Ok(bytes.to_vec());
        }
        self.files.read(path).inspect(|bytes| self.add(path, bytes))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let folders = &mut self.seen.borrow_mut().folders;
        if let Some(names) = folders.get(folder) {
            return Ok(names.to_vec());
        }
        self.files.list(folder).inspect(|names| _ = folders.insert(folder.into(), names[..].into()))
    }

    fn join(&self, folder: &str, name: &str) -> String {
        self.files.join(folder, name)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        let real_paths = &mut self.seen.borrow_mut().real_paths;
        let real = real_paths.entry(path.into()).or_insert_with(|| self.files.real_path(path).map(Arc::from));
        real.as_deref().map(String::from)
    }
}
