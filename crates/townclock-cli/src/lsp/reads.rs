//! The files and folders that a town was read from, and a watch on them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::{Config, Event, EventKind, PollWatcher, RecursiveMode, Watcher};

use crate::watch::{EXTENSIONS, resolve};

/// They are polled, as for `check --watch`, since not every drive or editor reports changes.
const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// Its paths are [resolved](resolve).
#[derive(Default)]
pub struct Reads {
    /// Each with its path as the town has it. Those that were missing are here too.
    files: RefCell<BTreeMap<PathBuf, String>>,
    listed: RefCell<BTreeSet<PathBuf>>,
    watch: Option<RefCell<Watch>>,
}

struct Watch {
    watcher: PollWatcher,
    folders: BTreeSet<PathBuf>,
    /// The folder above the town's. The search for a missing file lists those above it too, and they are busy.
    top: PathBuf,
}

/// What a change on disk means to a town.
pub enum Change {
    Nothing,
    Text,
    /// Files have come or gone.
    Listing,
}

impl Reads {
    pub fn watched(town_file: &Path, mut notify: impl FnMut(Event) + Send + 'static) -> Self {
        let config = Config::default().with_poll_interval(POLL_INTERVAL);
        // An error is of a file that has just gone, which is reported as removed too.
        let watcher =
            PollWatcher::new(move |event: notify::Result<Event>| _ = event.map(&mut notify), config);
        let top = resolve(town_file).ancestors().nth(2).map(Path::to_owned).unwrap_or_default();
        let watch = watcher.ok().map(|watcher| Watch { watcher, folders: BTreeSet::new(), top }.into());
        Self { watch, ..Self::default() }
    }

    pub fn add_file(&self, file: &Path, path: &str) {
        self.files.borrow_mut().insert(file.into(), path.into());
        file.parent().inspect(|folder| self.watch(folder));
    }

    pub fn add_folder(&self, folder: &Path) {
        let is_far_above =
            |watch: &RefCell<Watch>| watch.borrow().top.ancestors().skip(1).any(|above| above == folder);
        if !self.watch.as_ref().is_some_and(is_far_above) {
            self.listed.borrow_mut().insert(folder.into());
            self.watch(folder);
        }
    }

    fn watch(&self, folder: &Path) {
        if let Some(mut watch) = self.watch.as_ref().map(RefCell::borrow_mut)
            && watch.folders.insert(folder.into())
        {
            // A folder that is missing is noticed from the one above it.
            _ = watch.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// A file's path as the town has it.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        self.files.borrow().get(file).cloned()
    }

    pub fn into_files(self) -> BTreeMap<PathBuf, String> {
        self.files.into_inner()
    }

    pub fn change(&self, kind: EventKind, path: &Path) -> Change {
        let is_hidden = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        let may_match =
            path.extension().is_none_or(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
        let is_listed = path.parent().is_some_and(|folder| self.listed.borrow().contains(folder));
        match (self.files.borrow().contains_key(path), kind.is_create() || kind.is_remove()) {
            (true, false) => Change::Text,
            (true, true) => Change::Listing,
            (false, true) if is_listed && !is_hidden && (may_match || path.is_dir()) => Change::Listing,
            (false, _) => Change::Nothing,
        }
    }
}
