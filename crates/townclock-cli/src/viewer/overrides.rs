//! Tracks the what-ifs' overrides, to report those that end early and why.

use serde::Serialize;
use townclock::tools::protocol::Command;
use townclock::{Event, EventKind, Moment, Source, Town};

#[derive(Clone, Default)]
pub struct OverrideTracker {
    in_force: Vec<TrackedOverride>,
    pub cut_short: Vec<EarlyEnd>,
}

#[derive(Clone)]
struct TrackedOverride {
    change: usize,
    npc: String,
    source: Source,
    until: Option<Moment>,
}

#[derive(Clone, Serialize)]
pub struct EarlyEnd {
    /// Its index among the scenario's changes.
    change: usize,
    time: i64,
    /// The cause, such as `replaced`.
    how: &'static str,
}

impl OverrideTracker {
    pub fn has_any_in_force(&self) -> bool {
        !self.in_force.is_empty()
    }

    pub fn note_event(&mut self, event: &Event) {
        let mut end =
            |source, how| self.end(event.time, how, |one| *one.npc == *event.id && one.source == source);
        if let EventKind::OverrideReplaced { source, .. } = event.kind {
            end(source, "replaced");
        } else if let EventKind::OverrideExpired { source } = event.kind {
            end(source, "given up");
        }
    }

    /// Notes a command that the town has just accepted, and takes the events that it caused.
    pub fn note_command(&mut self, town: &mut Town, command: &Command, change: Option<usize>) {
        let (now, events) = (town.now(), town.take_events());
        let mut started = None;
        if let Command::Override { npc, source, from, until, .. } = *command {
            // An override that is booked for later can replace only another that is booked.
            if from.is_some_and(|from| from > now) {
                return events.for_each(drop);
            }
            started = change.map(|change| TrackedOverride { change, npc: npc.into(), source, until });
        } else if let Command::Clear { npc, source } = *command {
            self.end(now, "cleared", |one| one.npc == npc && one.source == source);
        } else if let Command::Remove { id } = *command {
            self.end(now, "removed with her", |one| one.npc == id);
        } else if matches!(command, Command::Load { .. }) {
            self.end(now, "undone by a load", |_| true);
        }
        events.for_each(|event| self.note_event(&event));
        self.in_force.extend(started);
    }

    fn end(&mut self, now: Moment, how: &'static str, is_ended: impl Fn(&TrackedOverride) -> bool) {
        let ended = self.in_force.extract_if(.., |one| is_ended(one));
        let early = ended.filter(|one| one.until.is_none_or(|until| now < until));
        self.cut_short.extend(early.map(|one| EarlyEnd { change: one.change, time: now.millis(), how }));
    }
}
