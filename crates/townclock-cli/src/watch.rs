//! Runs a job again whenever a town's files change.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, ErrorKind, Event, EventKind, PollWatcher, RecursiveMode, Watcher};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::style::{WARNING, plain};
use crate::town::TownFiles;

/// The files are polled, since the system reports no changes on a network drive, or under WSL on a Windows drive.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// An editor may save in several steps, so the job waits until nothing has changed for this long.
const QUIET_TIME: Duration = Duration::from_millis(300);
/// The kinds of file that a pattern in `include` or `maps` may come to match.
pub const EXTENSIONS: [&str; 9] = ["json", "jsonc", "csv", "tsv", "tmx", "tmj", "world", "ldtk", "map"];

/// `work` lists the files that it read. The loop ends if the first run is a wrong call, or if the output is closed.
pub fn forever(
    TownFiles { path: town, mods }: &TownFiles,
    out: &mut Output,
    mut work: impl FnMut(&mut Vec<PathBuf>, &mut Output) -> Outcome,
) -> Outcome {
    let folder_of =
        |path: &PathBuf| resolve(if path.is_dir() { path } else { path.parent().unwrap_or(path) });
    let folders = mods.iter().chain([town]).map(folder_of).collect();
    let (mut watched, mut files) = (WatchedPaths { folders, files: BTreeSet::new() }, vec![town.clone()]);
    let mut is_first = true;
    loop {
        // Watching starts before the work, so that a save during it is not missed. A watch ends when its folder is
        // deleted, so each run has a new watcher.
        let (sender, events) = mpsc::channel();
        let config = Config::default().with_follow_symlinks(false).with_poll_interval(POLL_INTERVAL);
        let mut watcher = PollWatcher::new(sender, config)
            .map_err(|error| Failure::Failed(format!("cannot watch {}: {error}", town.display())))?;
        for folder in watched.folders.iter().filter(|folder| folder.exists()) {
            watcher.watch(folder, RecursiveMode::Recursive).unwrap_or_else(|error| warn(&error, out));
        }
        let mut parents = BTreeSet::new();
        let mut watch_parents = |watched: &WatchedPaths, out: &Output| {
            for parent in watched.outside_parents().filter(|&parent| parents.insert(parent.to_owned())) {
                watcher.watch(parent, RecursiveMode::NonRecursive).unwrap_or_else(|error| warn(&error, out));
            }
        };
        watched.add(&files);
        watch_parents(&watched, out);
        match work(&mut files, out) {
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Err(failure @ Failure::WrongCall(_)) if is_first => return Err(failure),
            Err(failure) => drop(failure.report(out)),
            Ok(()) => {}
        }
        is_first = false;
        watched.add(&files);
        watch_parents(&watched, out);
        out.note("Watching for changes; Ctrl-C stops.\n");
        out.spinner.hidden_for(|| wait_for_change(&events, &watched, out))?;
    }
}

/// Waits for a change, and then for a quiet time. Notify's debouncers time each path by itself, so they would split a
/// burst of writes to several files.
fn wait_for_change(
    events: &Receiver<notify::Result<Event>>,
    watched: &WatchedPaths,
    out: &Output,
) -> Outcome {
    let mut deadline = None::<Instant>;
    loop {
        let event = match deadline {
            None => events.recv().map_err(|_| Failure::Failed("the file watcher has stopped".into()))?,
            Some(deadline) => {
                let left = deadline.checked_duration_since(Instant::now());
                let Some(Ok(event)) = left.map(|left| events.recv_timeout(left)) else { return Ok(()) };
                event
            }
        };
        match event {
            Ok(event) if watched.is_changed_by(&event) => deadline = Some(Instant::now() + QUIET_TIME),
            Ok(_) => {}
            // A file that goes while it is being looked at is reported as removed too.
            Err(notify::Error { kind: ErrorKind::Io(error), .. })
                if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => warn(&error, out),
        }
    }
}

fn warn(error: &notify::Error, out: &Output) {
    out.note(format_args!(
        "{WARNING}note{WARNING:#}: some changes may be missed: {}",
        plain(&error.to_string())
    ));
}

/// The paths whose changes matter. They are absolute, as the watcher reports them.
struct WatchedPaths {
    /// The town's, and each mod's.
    folders: Vec<PathBuf>,
    /// Every file that the town has read, so that one which is deleted is noticed when it comes back.
    files: BTreeSet<PathBuf>,
}

impl WatchedPaths {
    fn add(&mut self, files: &[PathBuf]) {
        for file in files {
            // If the file is a symbolic link, either the link or its target may change.
            let link = file.parent().zip(file.file_name()).map(|(parent, name)| resolve(parent).join(name));
            self.files.extend(link.into_iter().chain([resolve(file)]));
        }
    }

    /// Lists the nearest existing folder above each path that `folders` do not cover. A watch on a file
    /// itself would end when an editor replaces the file.
    fn outside_parents(&self) -> impl Iterator<Item = &Path> {
        let outside = self
            .files
            .iter()
            .filter(|file| !self.folders.iter().any(|folder| file.starts_with(folder)))
            .chain(&self.folders);
        outside.filter_map(|path| path.ancestors().skip(1).find(|parent| parent.exists()))
    }

    fn is_changed_by(&self, event: &Event) -> bool {
        let adds_or_removes = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let matters = |path: &PathBuf| {
            let is_visible = self
                .folders
                .iter()
                .filter_map(|folder| path.strip_prefix(folder).ok())
                .any(|inner| inner.iter().all(|name| !name.to_string_lossy().starts_with('.')));
            let has_extension = path
                .extension()
                .is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
            let holds_files =
                || is_visible && path.is_dir() || self.files.iter().any(|file| file.starts_with(path));
            is_visible && has_extension
                || self.files.contains(path) && !path.is_dir()
                || adds_or_removes && holds_files()
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters)
    }
}

/// Makes a path absolute and follows its symbolic links, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let resolved = path.ancestors().find_map(|existing| {
        let rest = path.strip_prefix(existing).ok()?;
        Some(existing.canonicalize().ok()?.components().chain(rest.components()).collect())
    });
    resolved.unwrap_or(path)
}
