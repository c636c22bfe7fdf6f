//! Handing out events. They stay in the town until the game takes them, so that a save holds the effects
//! and the days that the game has yet to hear of.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use godot::prelude::*;
use townclock::tools::{take_events_up_to, waiting_events};
use townclock::{Event, EventKind, Moment, Town};

use super::TownclockTown;
use super::holds::holds_of;
use crate::{convert, records};

/// What the adapter adds to a town's events.
#[derive(Default)]
pub(super) struct Outbox {
    /// These come before any that the town has.
    ready: VecDeque<VarDictionary>,
    /// Each follows the town's events up to its moment.
    cuts: VecDeque<(Moment, VarDictionary)>,
    cut_count: i64,
    /// The groups that the game has made a state call to, and has not been told to reset since.
    called_groups: BTreeSet<Arc<str>>,
}

impl Outbox {
    /// Keeps what the game must still hear of a town that is being replaced, and has all its puppets go.
    pub fn close(&mut self, old: &Town) {
        let is_kept = |event: &&Event| {
            matches!(
                event.kind,
                EventKind::Spawn(_) | EventKind::Despawn | EventKind::Met { .. } | EventKind::Parted { .. }
            )
        };
        self.ready.extend(waiting_events(old).filter(is_kept).map(full_event));
        self.ready.extend(townclock::tools::partings(old).map(|event| full_event(&event)));
        self.ready.extend(old.puppets().map(|puppet| plain_event("despawn", old.now(), puppet.id)));
    }

    /// Reports the end of those holds of the game before which `town` neither has nor reports itself.
    pub fn end_holds(&mut self, mut holds: BTreeSet<(String, String)>, town: Option<&Town>) {
        let Some(town) = town else { return };
        holds_of(town).for_each(|hold| _ = holds.remove(&hold));
        for event in waiting_events(town) {
            if let EventKind::HoldExpired { hold, .. } = &event.kind {
                holds.remove(&(event.id.to_string(), hold.to_string()));
            }
        }
        for (npc, hold) in holds {
            let mut event = plain_event("hold-expired", town.now(), &npc);
            event.set("hold", &*hold);
            self.ready.push_back(event);
        }
    }

    /// Reports a break in the flow of time.
    pub fn cut(&mut self, town: &Town, cause: &str) {
        let mut event = plain_event("cut", town.now(), "");
        event.set("cause", cause);
        self.cuts.push_back((town.now(), event));
        self.cut_count += 1;
    }

    /// As `cut`, where the town's state has been replaced. A new town cannot know which groups the
    /// game has called, and a second load drops the resets of the first, so the rest are added here.
    pub fn cut_to_other_state(&mut self, town: &Town, cause: &str) {
        self.ready.extend(self.cuts.drain(..).map(|(_, event)| event));
        let mut stale = self.called_groups.clone();
        for (group, _) in waiting_events(town).filter_map(group_state) {
            stale.remove(group);
        }
        for group in stale {
            let mut event = plain_event("group-reset", town.now(), "");
            event.set("group", &*group);
            self.ready.push_back(event);
            self.called_groups.remove(&group);
        }
        self.cut(town, cause);
    }

    fn take(&mut self, town: &mut Town) -> Option<VarDictionary> {
        if let Some(event) = self.ready.pop_front() {
            return Some(event);
        }
        let next = waiting_events(town).next().map(|event| event.time);
        if let Some((_, cut)) = self.cuts.pop_front_if(|(time, _)| next.is_none_or(|next| next > *time)) {
            return Some(cut);
        }
        let event = take_events_up_to(town, 1).next()?;
        match group_state(&event) {
            Some((group, true)) => _ = self.called_groups.insert(group.clone()),
            Some((group, false)) => _ = self.called_groups.remove(group),
            None => {}
        }
        Some(full_event(&event))
    }
}

/// The group whose state an event sets, and whether that is by a call rather than a reset.
fn group_state(event: &Event) -> Option<(&Arc<str>, bool)> {
    if let EventKind::Hook(hook) = &event.kind {
        return Some((hook.group.as_ref().filter(|_| !hook.once)?, true));
    }
    if let EventKind::GroupReset { group } = &event.kind { Some((group, false)) } else { None }
}

/// An event with no fields of its own.
fn plain_event(kind: &str, time: Moment, id: &str) -> VarDictionary {
    convert::record([
        ("type", kind.to_variant()),
        ("time", time.millis().to_variant()),
        ("id", id.to_variant()),
    ])
}

fn full_event(event: &Event) -> VarDictionary {
    let mut fields = plain_event(event.kind.name(), event.time, &event.id);
    fields.extend_dictionary(&records::event_fields(&event.kind), true);
    fields
}

impl TownclockTown {
    pub(super) fn note_jump(&mut self) {
        self.town.iter().for_each(|town| self.outbox.cut(town, "jump"));
    }
}

#[godot_api(secondary)]
impl TownclockTown {
    /// Takes the events since the last call, oldest first. Each has `type`, `time` and `id`, and the fields
    /// that scripts give it. There are two more types. `day-changed` comes once for each day that passes.
    /// `cut` follows whatever breaks the flow of time, and its `cause` is that call: `jump`, `load_save`,
    /// `restore`, `new_game`, `open` or `reload`. The autoload takes events itself, and emits them as signals.
    #[func]
    fn take_events(&mut self) -> Array<VarDictionary> {
        std::iter::from_fn(|| self.outbox.take(self.town.as_mut()?)).collect()
    }

    /// Takes the oldest of those events, or gives an empty dictionary. If handling it saves the town, the
    /// effects and days that come after it are in the save.
    #[func]
    fn take_event(&mut self) -> VarDictionary {
        self.town.as_mut().and_then(|town| self.outbox.take(town)).unwrap_or_default()
    }

    /// How many `cut` events there have been, taken or not. What was noted under a lower count belongs to
    /// another flow of time.
    #[func]
    fn cut_count(&self) -> i64 {
        self.outbox.cut_count
    }
}
