//! What runs on the game's thread. It takes no lock, and writes no save.

use std::sync::Arc;

use super::log::{Cause, Note, SECTION_BYTES};
use super::server::Server;
use crate::attach::wire::Body;
use crate::live::listener::{Change, Listener};
use crate::live::{Town, to_floats};
use crate::space::Point;
use crate::text::Name;

/// About what one sample of one body takes in the log.
const BODY_BYTES: usize = 8;

pub(super) struct Feed {
    server: Arc<Server>,
    /// Which of the server's towns this is. Only the latest is heard.
    number: u64,
    /// About how much has been logged since the last state.
    bytes: usize,
    /// How many drifts the server knows of.
    drifts: usize,
}

impl Feed {
    pub fn begin(server: Arc<Server>, town: &Town) -> Self {
        let mut feed = Self { number: server.take_over(), server, bytes: 0, drifts: 0 };
        feed.send_state(town, Cause::Start);
        feed.send_drifts(town);
        feed
    }

    fn send(&self, town: &Town, note: Note) {
        self.server.send(town.now(), note);
    }

    fn send_state(&mut self, town: &Town, cause: Cause) {
        // It shares all its rows with the town, so it costs as little as a snapshot.
        let mut copy =
            Town::of_parts(town.content.clone(), town.router.clone(), town.state.clone(), town.plans.clone());
        copy.content_digest = town.content_digest.clone();
        self.bytes = 0;
        self.send(town, Note::State(cause, copy.into()));
    }

    fn send_drifts(&mut self, town: &Town) {
        let drifts = town.presence.drifts();
        self.drifts = drifts.len();
        let named = drifts.map(|(npc, drift)| (town.state.entities[npc].id().clone(), to_floats(drift)));
        self.send(town, Note::Drifts(named.collect()));
    }
}

impl Listener for Feed {
    fn hear(&mut self, town: &Town, change: Change) -> bool {
        if !self.server.is_latest(self.number) {
            return false;
        }
        match change {
            Change::Clock => self.send(town, Note::Clock),
            Change::Call(line) => {
                let line = line.to_string();
                self.bytes += line.len();
                self.send(town, Note::Call(line));
            }
            Change::State => self.send_state(town, Cause::Load),
            Change::Content => self.send_state(town, Cause::Start),
            Change::Drift(id) => {
                if let Some((npc, drift)) =
                    town.state.entities.find(id).and_then(|npc| Some((npc, town.presence.drift(npc)?)))
                {
                    self.bytes += BODY_BYTES;
                    self.send(town, Note::Drift(town.state.entities[npc].id().clone(), to_floats(drift)));
                }
            }
            Change::Bodies(bodies) => {
                self.bytes += bodies.len() * 6 * BODY_BYTES;
                self.send(town, Note::Bodies(bodies.iter().filter_map(|body| judge(town, body)).collect()));
            }
            Change::Presence => {}
        }
        if town.presence.drifts().len() != self.drifts {
            self.send_drifts(town);
        }
        if self.bytes > SECTION_BYTES {
            self.send_state(town, Cause::Checkpoint);
        }
        true
    }
}

/// An NPC who has left her body's world has no drift.
fn judge(town: &Town, (id, world, point): &(Name, Name, Point)) -> Option<(Name, Body)> {
    let Ok(npc) = town.state.entities.npc_named(id) else {
        return Some((id.clone(), Body::At(world.to_string(), to_floats(*point))));
    };
    let (_, own) = town.whereabouts(npc).filter(|&(own, _)| town.content.world(own).id == *world)?;
    Some((id.clone(), Body::Drift(to_floats(point.minus(own)))))
}
