//! Logging a play-through as a script.

use super::output::ToJson;
use super::{Command, Op, Query};
use crate::live::listener::Change;
use crate::live::{Town, to_floats};
use crate::space::UNIT;
use crate::text::Json;

pub(super) fn start_recording(town: &mut Town) {
    town.recorder.start(town.content.byte_order_mark());
    town.record_state();
    let (content, observers, followed) =
        (town.content.clone(), town.presence.observers.clone(), town.presence.followed.clone());
    for (id, area) in &observers {
        let circle = area.circle.map(|circle| (to_floats(circle.centre), circle.radius as f64 / UNIT as f64));
        let (position, radius) = circle.unzip();
        town.record(&Command::Observe { id, world: &content.world(area.world).id, position, radius });
    }
    followed.iter().for_each(|npc| town.record(&Command::Follow { npc }));
    if town.presence.spacing.is_on() {
        town.record(&Command::SpacePuppets { is_spaced: true });
    }
}

impl Town {
    /// Ends the [log](Self::start_recording) and returns it, if there is one. Its last line expects the present
    /// hash, so a replay that goes astray fails.
    pub fn stop_recording(&mut self) -> Option<String> {
        if self.recorder.is_on() {
            let mut line = Op::Query(Query::Hash).json(self.calendar());
            line.push("expect", Json::object([("hash", self.hash().json(self.calendar()))]));
            write(self, line);
        }
        self.recorder.stop()
    }

    /// Logs a command that has been applied.
    pub(super) fn record(&mut self, command: &Command) {
        if let Command::Advance { to } = *command {
            self.recorder.note_advance(to);
        } else if matches!(command, Command::Load { .. }) {
            // The file may be gone by the time of the replay.
            self.record_state();
        } else if !matches!(command, Command::Place { id, .. } if self.is_scheduled(id)) {
            // A scheduled NPC's puppet may write back each frame, which changes nothing that a replay needs.
            write(self, Op::from(command.clone()).json(self.calendar()));
        }
    }

    /// Tells the listener of a command that has been applied.
    pub(super) fn announce(&mut self, command: &Command) {
        use Command::{Advance, Follow, Jump, Load, Observe, Place, SpacePuppets, Unfollow, Unobserve};
        match *command {
            Advance { .. } | Jump { .. } => self.tell_listener(Change::Clock),
            Load { .. } => self.tell_listener(Change::State),
            Place { id, .. } if self.is_scheduled(id) => self.tell_listener(Change::Drift(id)),
            Observe { .. } | Unobserve { .. } | Follow { .. } | Unfollow { .. } | SpacePuppets { .. } => {
                self.tell_listener(Change::Presence)
            }
            _ => self.tell_listener(Change::Call(&Op::from(command.clone()).json(self.calendar()))),
        }
    }

    fn is_scheduled(&self, id: &str) -> bool {
        self.holds(id).is_ok_and(|mut holds| holds.next().is_none())
    }

    /// Logs a load of the present state.
    pub(crate) fn record_state(&mut self) {
        if self.recorder.is_on() {
            write(
                self,
                Op::from(Command::Load { path: None, data: Some(self.save().into()) }).json(self.calendar()),
            );
        }
    }
}

fn write(town: &mut Town, line: Json) {
    if let Some(to) = town.recorder.take_advance() {
        town.recorder.write(Op::from(Command::Advance { to }).json(town.calendar()));
    }
    town.recorder.write(line);
}
