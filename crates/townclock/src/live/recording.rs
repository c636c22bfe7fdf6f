//! Logging a play-through as a script.

use std::fmt::Write;

use super::Town;
use crate::text::Json;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(super) struct Recording {
    lines: String,
    /// The clock as of the last line. Frames are not logged one by one, since the result is the same.
    clock: Moment,
    /// Where `advance` has taken the clock since.
    advanced_to: Moment,
}

impl Town {
    /// Begins logging every input as a script, in place of any log so far. The script opens with a save
    /// of the present state, so it replays on its own.
    pub fn start_recording(&mut self) {
        self.recording = Some(Recording { lines: String::new(), clock: self.now(), advanced_to: self.now() });
        self.log_state();
        for (id, view) in self.watch.views.clone() {
            self.log("observe", |town| town.observer_fields(&id, view));
        }
        for npc in self.followed.clone() {
            self.log("follow", |_| vec![("npc", npc.into())]);
        }
    }

    /// Ends the log and returns it, if there is one. Its last line expects the present hash, so a replay
    /// that goes astray fails.
    pub fn stop_recording(&mut self) -> Option<String> {
        self.log("hash", |town| {
            vec![("expect", Json::object([("hash", format!("{:016x}", town.hash()).into())]))]
        });
        self.recording.take().map(|recording| recording.lines)
    }

    /// Logs an input that has been made. Fields that are null are left out.
    pub(super) fn log<'a>(&mut self, op: &str, fields: impl FnOnce(&Self) -> Vec<(&'a str, Json)>) {
        let Some(mut recording) = self.recording.take() else { return };
        let mut write = |op: &str, fields: Vec<(&str, Json)>| {
            let given = fields.into_iter().filter(|(_, value)| !value.is_null());
            // Writing to a `String` cannot fail.
            _ = writeln!(recording.lines, "{}", Json::object([("op", op.into())].into_iter().chain(given)));
        };
        if recording.advanced_to > recording.clock {
            write("advance", vec![("to", self.calendar().format_moment(recording.advanced_to).into())]);
        }
        write(op, fields(self));
        (recording.clock, recording.advanced_to) = (self.now(), self.now());
        self.recording = Some(recording);
    }

    pub(super) fn log_advance(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.advanced_to = self.state.now;
        }
    }

    pub(super) fn log_state(&mut self) {
        self.log("load", |town| vec![("data", crate::text::to_hex(&town.save()).into())]);
    }
}
