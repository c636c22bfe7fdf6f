//! The viewer's server. Its page is in the crate's `viewer/page` folder.

mod answers;
mod assets;
mod day;
mod edition;
mod http;
mod play;
mod recent;
mod recording;
mod stretch;

use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use townclock::{Content, Options};

pub use http::serve;

use crate::failure::Failure;
use edition::Edition;
use recent::Recent;

/// How many opened saves and scripts are kept.
const OPENED_FILES: usize = 4;

/// All that the pages share. Each page keeps its own view, and sends it with every question.
pub struct Viewer {
    shown: Mutex<Shown>,
    opened: Recent<String, Arc<[u8]>>,
}

#[derive(Default)]
struct Shown {
    /// The last town that could be read.
    edition: Option<Arc<Edition>>,
    /// Why the files as they now stand cannot.
    errors: Vec<Value>,
}

/// Why a question has no answer, in words for the page to show.
#[derive(Debug)]
struct Refusal(String);

type Answer<T> = Result<T, Refusal>;

/// Set once nobody waits for an answer, so that a long skip stops.
#[derive(Clone, Default)]
struct Abandoned(Arc<AtomicBool>);

impl Default for Viewer {
    fn default() -> Self {
        Self { shown: Mutex::default(), opened: Recent::new(OPENED_FILES) }
    }
}

impl Viewer {
    /// Puts a town in place of the one that is shown, unless no game can start in it.
    pub fn show(&self, content: Arc<Content>, options: Options) -> Result<(), townclock::Error> {
        let edition = Arc::new(Edition::new(content, options)?);
        *lock(&self.shown) = Shown { edition: Some(edition), errors: Vec::new() };
        Ok(())
    }

    /// Shows why the town cannot be read, over the last one that could.
    pub fn show_failure(&self, failure: &Failure) {
        lock(&self.shown).errors = match failure {
            Failure::BadTown(issues) => answers::errors(issues),
            Failure::WrongCall(message) | Failure::Failed(message) => {
                vec![json!({"severity": "error", "message": message})]
            }
            Failure::Reported | Failure::Output(_) => return,
        };
    }

    fn edition(&self) -> Option<Arc<Edition>> {
        lock(&self.shown).edition.clone()
    }

    fn status(&self) -> Value {
        let shown = lock(&self.shown);
        json!({"revision": shown.edition.as_ref().map(|edition| &edition.revision), "errors": shown.errors})
    }

    /// Keeps a save or a script in memory, and returns the key by which questions name it.
    fn keep(&self, bytes: &[u8]) -> String {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        let key = format!("{:016x}", hasher.finish());
        self.opened.put(key.clone(), bytes.into());
        key
    }
}

impl From<townclock::Error> for Refusal {
    fn from(error: townclock::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

impl Abandoned {
    fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn check(&self) -> Answer<()> {
        if self.0.load(Ordering::Relaxed) {
            Err(Refusal("nobody waits for this answer".into()))
        } else {
            Ok(())
        }
    }
}

/// What the locks guard is whole at every moment, so one failed question need not spoil the rest.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
