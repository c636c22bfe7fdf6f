//! The state that all pages share. Each page keeps its own view, and sends it with every question.

use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use serde_json::{Value, json};
use townclock::{Content, Options, tools};

use super::cache::{Cache, lock};
use super::editor::Editor;
use super::findings;
use super::game::Game;
use super::loaded_town::LoadedTown;
use super::playthrough::Playthrough;
use super::scenario::Scenario;
use crate::failure::Failure;

/// The viewer keeps this many opened saves and scripts.
const OPENED_FILES: usize = 4;
/// This allows for the game in view, the same without its what-ifs, one to compare with, and the previous one.
const PLAYTHROUGHS: usize = 4;

pub struct Viewer {
    last_load: Mutex<LastLoad>,
    /// Without one, nothing is written.
    pub editor: OnceLock<Editor>,
    /// The bytes of each opened save or script, by their hash.
    pub(super) opened: Cache<String, Arc<[u8]>>,
    game: OnceLock<Game>,
}

#[derive(Default)]
struct LastLoad {
    /// The last town that could be read.
    revision: Option<Arc<Revision>>,
    /// The errors in the files as they are now.
    errors: Vec<Value>,
}

/// One version of the town's files, and the games that have been played in it.
pub(super) struct Revision {
    /// It differs from every earlier id, even one from an earlier run on the same port.
    pub id: String,
    pub loaded: LoadedTown,
    pub playthroughs: Cache<Scenario, Arc<Playthrough>>,
}

impl Default for Viewer {
    fn default() -> Self {
        Self {
            last_load: Mutex::default(),
            editor: OnceLock::new(),
            opened: Cache::new(OPENED_FILES),
            game: OnceLock::new(),
        }
    }
}

impl Viewer {
    /// Replaces the town that is shown, unless no game can start in the new one.
    pub fn show(&self, content: Arc<Content>, options: Options) -> Result<(), townclock::Error> {
        self.next_revision(content, options).map(|revision| self.publish(revision))
    }

    /// As [`show`](Self::show), for files that the watcher has read. It sees the page's own edits too, which are shown already.
    pub fn show_if_changed(&self, content: Arc<Content>, options: Options) -> Result<(), townclock::Error> {
        let is_shown =
            self.revision().is_some_and(|shown| tools::have_same_files(&shown.loaded.content, &content));
        if is_shown && !self.has_errors() { Ok(()) } else { self.show(content, options) }
    }

    pub(super) fn next_revision(
        &self,
        content: Arc<Content>,
        options: Options,
    ) -> Result<Revision, townclock::Error> {
        Ok(Revision {
            id: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string(),
            loaded: match self.revision() {
                Some(old) => LoadedTown::after(&old.loaded, content, options)?,
                None => LoadedTown::new(content, options)?,
            },
            playthroughs: Cache::new(PLAYTHROUGHS),
        })
    }

    pub(super) fn publish(&self, revision: Revision) {
        *lock(&self.last_load) = LastLoad { revision: Some(revision.into()), errors: Vec::new() };
    }

    pub fn has_town(&self) -> bool {
        self.revision().is_some()
    }

    pub(super) fn has_errors(&self) -> bool {
        !lock(&self.last_load).errors.is_empty()
    }

    /// Shows why the town cannot be read, over the last one that could.
    pub fn show_failure(&self, failure: &Failure) {
        lock(&self.last_load).errors = match failure {
            Failure::BadTown(issues) | Failure::BadNpc(_, issues) => findings::errors(issues),
            Failure::WrongCall(message) | Failure::Failed(message) => {
                vec![json!({"severity": "error", "message": message})]
            }
            Failure::Reported | Failure::Output(_) => return,
        };
    }

    /// Has the page show the game that serves on a port.
    pub fn attach_to(&self, port: u16) -> &Game {
        self.game.get_or_init(|| Game::new(port))
    }

    pub(super) fn game(&self) -> Option<&Game> {
        self.game.get()
    }

    pub(super) fn revision(&self) -> Option<Arc<Revision>> {
        lock(&self.last_load).revision.clone()
    }

    pub(super) fn status(&self) -> Value {
        // A game takes its own lock before this one.
        let game = self.game().map(Game::status);
        let last = lock(&self.last_load);
        let (id, left_out) = last.revision.as_ref().map(|one| (&one.id, &one.loaded.left_out)).unzip();
        let editing = self.editor.get().map(|editor| editor.status(last.revision.as_deref()));
        json!({"revision": id, "errors": last.errors, "leftOut": left_out, "game": game, "editing": editing})
    }

    /// Keeps a save or a script in memory, and returns the key by which questions name it.
    pub(super) fn keep(&self, bytes: &[u8]) -> String {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let key = format!("{:016x}", hasher.finish());
        self.opened.put(key.clone(), bytes.into());
        key
    }
}
