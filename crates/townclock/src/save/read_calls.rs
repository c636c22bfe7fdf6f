//! Reads saved calls: the state calls that catch-up repeats, the effects already delivered, and the effects
//! that the host had not taken.

use std::sync::Arc;

use super::read::SaveReader;
use super::records::{SavedCall, SavedEffect};
use super::report::LoadNoteKind::Dropped;
use crate::content::{Call, Once, Phase};
use crate::live::{Event, EventKind, HookEvent};
use crate::plan::candidate_blocks;
use crate::state::{Calls, Entities, Entity, StandingCall};
use crate::text::Name;
use crate::time::Moment;

impl SaveReader<'_> {
    /// Returns the calls, and separately the state calls that no hook of this content makes any more.
    pub(super) fn calls(&mut self, entities: &Entities) -> (Calls, Vec<StandingCall>) {
        let (mut calls, mut dropped) = (Calls::default(), Vec::new());
        let ever = self.saved.delivered_ever.iter().flatten();
        // Format 1 has no such list, so the effects of the saved day stand in for it.
        let played = entities.iter().filter(|_| self.version == 1).flat_map(|(_, npc)| {
            npc.delivered.iter().map(|done| [npc.id(), &done.group, &done.method].map(Name::clone))
        });
        calls.delivered_ever = Arc::new(ever.map(names).chain(played).collect());
        for saved in &self.saved.calls {
            let ([caller, group, method], is_from_host) = (names(saved), saved.is_from_host == Some(true));
            let call = StandingCall { group, method, caller, is_from_host, rank: 0 };
            if is_from_host || !self.report.content_changed {
                calls.push(call);
                continue;
            }
            let authored = self.authored_calls(saved, entities);
            if authored.contains(&Once::No) {
                calls.push(call);
            } else if !authored.is_empty() {
                // It is an effect now, and has been delivered.
                Arc::make_mut(&mut calls.delivered_ever).insert(names(saved));
            } else if self.may_be_from_host(saved) {
                calls.push(StandingCall { is_from_host: true, ..call });
            } else {
                let SavedCall { group, method, caller, .. } = saved;
                let message =
                    format!("no hook of `{caller}` calls `{group}.{method}` now, so catch-up no longer does");
                self.report.note(Dropped, caller, message);
                dropped.push(call);
            }
        }
        (calls, dropped)
    }

    /// Returns the `once` of every authored call that matches this one's caller, group and method.
    fn authored_calls(&self, saved: &SavedCall, entities: &Entities) -> Vec<Once> {
        let (content, caller) = (self.content, &*saved.caller);
        let removed = || {
            self.saved.removed.contains(&saved.caller).then_some(())?;
            content.entities.iter().find(|def| *def.id == *caller).map(|def| Entity::new(def.clone(), None))
        };
        let npc =
            entities.find(caller).map(|ix| entities[ix].clone()).or_else(removed).filter(Entity::is_npc);
        let own = npc.iter().flat_map(|npc| {
            let given =
                content.story.iter().flat_map(|beat| &beat.overrides).filter(|given| *given.npc == *caller);
            let overrides = given.map(|given| &given.what).chain(npc.slots.iter().map(|active| &active.what));
            candidate_blocks(content, npc).chain(overrides.flat_map(|what| what.blocks.iter()))
        });
        let of_beat = content
            .beat_ids
            .get(caller)
            .into_iter()
            .flat_map(|beat| &content.story[beat.0 as usize].hook.calls);
        let is_it = |call: &&Call| (&*call.group, &*call.method) == (&saved.group, &saved.method);
        own.flat_map(|block| block.calls()).chain(of_beat).filter(is_it).map(|call| call.once).collect()
    }

    /// Guesses whether the host wrote a call's hook, which format 1 does not record. It may have if it has
    /// given any override, or has created and removed the caller.
    fn may_be_from_host(&self, SavedCall { caller, .. }: &SavedCall) -> bool {
        let is_beat = self.all(|saved| &saved.beats).any(|(beat, _)| beat.id == *caller);
        let is_carried = self.carried.entities.iter().any(|entity| entity.id == *caller);
        let is_known = self.saved.removed.contains(caller)
            || self.all(|saved| &saved.entities).any(|(one, _)| one.id == *caller);
        self.version == 1 && !is_beat && !is_carried && (self.saved.overrides_given > 0 || !is_known)
    }
}

pub(super) fn effect(saved: &SavedEffect) -> Event {
    let [id, group, method] = names(&saved.call);
    let hook = HookEvent {
        on: saved.on.map(|on| Phase::ALL[on as usize]),
        block: saved.block.as_deref().map(Name::from),
        group: Some(group),
        method: Some(method),
        once: true,
        ..HookEvent::default()
    };
    Event { time: Moment(saved.time), id, kind: EventKind::Hook(hook) }
}

fn names(call: &SavedCall) -> [Name; 3] {
    [&call.caller, &call.group, &call.method].map(|name| name.as_str().into())
}
