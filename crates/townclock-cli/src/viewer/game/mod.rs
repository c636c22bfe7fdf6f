//! The running game that the viewer is attached to.

mod bodies;
mod connection;
mod session;
#[cfg(all(test, debug_assertions))]
mod tests;

use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::{Value, json};
use townclock::Moment;
use townclock::tools::attach::Body;

use super::cache::{Cache, lock};
use super::scenario::{GameKey, Scenario};
pub use connection::watch;
pub use session::Played;
use session::Session;

/// This many sets of what-ifs keep the game as it was when they were made.
const PINNED_GAMES: usize = 4;

pub struct Game {
    port: u16,
    shown: Mutex<Shown>,
    pinned: Cache<Scenario, Arc<Played>>,
}

#[derive(Default)]
struct Shown {
    link: Link,
    /// It stays when the game has ended, until another begins.
    session: Option<Session>,
    /// How many games have been shown.
    games: u64,
    /// It goes up when the page's indexes of people and worlds may no longer hold.
    epoch: u64,
    /// It goes up with anything new but the time.
    version: u64,
}

/// How the connection stands.
#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(tag = "link", content = "cause", rename_all = "snake_case")]
pub enum Link {
    /// No game has answered yet.
    #[default]
    Waiting,
    Attached,
    Ended,
    /// Something answers, but cannot be shown for this cause.
    Refused(String),
}

impl Game {
    pub fn new(port: u16) -> Self {
        Self { port, shown: Mutex::default(), pinned: Cache::new(PINNED_GAMES) }
    }

    pub(super) fn status(&self) -> Value {
        let shown = lock(&self.shown);
        let mut status = json!(shown.link);
        status["port"] = self.port.into();
        if let Some(session) = &shown.session {
            status["play"] = json!({"number": shown.games, "epoch": shown.epoch, "version": shown.version, "now": session.now.millis()});
        }
        status
    }

    /// The game as it is now, or for what-ifs as it was when they were first asked about. It is `None` for an earlier epoch.
    pub(super) fn played(&self, key: GameKey, scenario: &Scenario) -> Option<Arc<Played>> {
        let latest = || {
            let mut shown = lock(&self.shown);
            let is_same_epoch = shown.epoch == key.epoch;
            shown.session.as_mut().filter(|_| is_same_epoch).map(Session::played).ok_or(())
        };
        if scenario.changes.is_empty() { latest() } else { self.pinned.get_or_build(scenario, latest) }.ok()
    }

    /// Where the game had its bodies at a moment that it has played.
    pub(super) fn bodies_at(&self, moment: Moment) -> Vec<(String, Body)> {
        let shown = lock(&self.shown);
        let session = shown.session.as_ref().filter(|session| moment <= session.now);
        session.map_or_else(Vec::new, |session| session.bodies.at(moment))
    }
}
