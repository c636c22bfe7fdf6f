//! Turning the steps that begin at this instant into events.

use std::collections::BTreeMap;

use super::{Event, EventKind, HookEvent, Phase, Town};
use crate::plan::{Action, Cue, CueKind, Start, Step};
use crate::state::{EntityIx, State};
use crate::text::Name;

impl Town {
    /// Reports the present instant: puppets come, steps begin, puppets go. `compiled` lists those just
    /// compiled, each with her first step that is not yet played.
    pub(super) fn play_instant(&mut self, compiled: Vec<(EntityIx, usize)>, start: Start) {
        let now = self.now();
        let mut to_watch = self.watch.take_appointments(now);
        if self.watch.has_observers() && !self.is_jumping {
            to_watch.extend(compiled.iter().map(|&(npc, _)| npc));
        }
        let mut unplayed: BTreeMap<EntityIx, usize> = compiled.into_iter().collect();
        for npc in self.agenda.take_due(now).into_iter().chain(to_watch.iter().copied()) {
            if let Some(plan) = self.plans.get(npc) {
                unplayed.entry(npc).or_insert_with(|| start.played(plan, now));
            }
        }
        let leaving = self.spawn_covered(to_watch);
        self.report_steps(&unplayed);
        self.despawn(leaving);
        unplayed.into_keys().for_each(|npc| self.put_on_agenda(npc));
    }

    /// One NPC may have several steps in an instant, so this goes round by round.
    fn report_steps(&mut self, unplayed: &BTreeMap<EntityIx, usize>) {
        let now = self.now();
        let mut due: Vec<(EntityIx, usize)> = unplayed.iter().map(|(&npc, &index)| (npc, index)).collect();
        loop {
            due.retain(|&(npc, index)| {
                self.plans[npc].steps.get(index).is_some_and(|step| step.start <= now)
            });
            if due.is_empty() {
                return;
            }
            let mut cues: Vec<(EntityIx, Cue)> = Vec::new();
            for (npc, index) in &mut due {
                let steps = &self.plans[*npc].steps;
                cues.extend(Cue::between(&steps[*index - 1], &steps[*index]).map(|cue| (*npc, cue)));
                *index += 1;
            }
            cues.sort_by_key(|(_, cue)| cue.kind);
            for (npc, cue) in cues {
                let is_watched = (!self.is_jumping).then(|| self.is_watched(npc));
                let id = self.state.entities[npc].id().clone();
                report_cue(&mut self.state, &mut self.events, &id, &cue, is_watched);
            }
        }
    }

    /// Ends the block of an NPC who has just been removed, so that her shop does not stay open for good.
    pub(super) fn report_removal(&mut self, npc: EntityIx, id: &Name) {
        let Some(plan) = self.plans.get(npc) else { return };
        let is_watched = self.watch.has_puppet(npc) || self.followed.contains(id);
        for cue in Cue::between(plan.step_at(self.now()), &Step::first(self.now(), Action::Absent)) {
            report_cue(&mut self.state, &mut self.events, id, &cue, Some(is_watched));
        }
    }

    /// Books her next step that the host would hear of. Until then she costs nothing.
    pub(super) fn put_on_agenda(&mut self, npc: EntityIx) {
        let Some(plan) = self.plans.get(npc) else { return };
        let is_watched = self.is_watched(npc);
        let to_come = plan.steps[plan.index_at(self.now())..].windows(2);
        let mut heard = to_come
            .filter(|pair| Cue::between(&pair[0], &pair[1]).any(|cue| is_watched || cue.is_for_everyone()));
        self.agenda.set(npc, heard.next().map(|pair| pair[1].start));
    }

    fn is_watched(&self, npc: EntityIx) -> bool {
        self.watch.has_puppet(npc) || self.followed.contains(self.state.entities[npc].id())
    }

    /// Repeats the latest call to each group, so that a scene that has just loaded can catch up.
    pub(super) fn catch_up(&mut self) {
        let mut calls: Vec<_> = self.state.calls.iter().collect();
        calls.sort_by_key(|(_, call)| call.rank);
        self.events.extend(calls.into_iter().map(|(group, call)| {
            let hook = HookEvent {
                group: Some(group.clone()),
                method: Some(call.method.clone()),
                catch_up: true,
                ..HookEvent::default()
            };
            Event { time: self.state.now, id: call.caller.clone(), kind: EventKind::Hook(Box::new(hook)) }
        }));
    }
}

/// `is_watched` is none in a jump, which only notes calls for catch-up.
fn report_cue(state: &mut State, events: &mut Vec<Event>, id: &Name, cue: &Cue, is_watched: Option<bool>) {
    cue.hook().iter().flat_map(|hook| &hook.calls).for_each(|call| state.note_call(id, call));
    let kinds = is_watched.into_iter().flat_map(|is_watched| events_of(cue, is_watched));
    events.extend(kinds.map(|kind| Event { time: state.now, id: id.clone(), kind }));
}

fn events_of(cue: &Cue, is_watched: bool) -> Vec<EventKind> {
    let block = cue.duty.block().id.clone();
    let on = match cue.kind {
        CueKind::Blocked => return vec![EventKind::Blocked { block }],
        CueKind::LostSeat => return vec![EventKind::LostSeat { block }],
        CueKind::Start => Phase::Start,
        CueKind::Arrive => Phase::Arrive,
        CueKind::End => Phase::End,
    };
    let Some(hook) = cue.hook() else { return Vec::new() };
    let bare = HookEvent { on: Some(on), block: Some(block.clone()), ..HookEvent::default() };
    let mut hooks: Vec<HookEvent> = hook
        .calls
        .iter()
        .map(|call| HookEvent {
            group: Some(call.group.clone()),
            method: Some(call.method.clone()),
            ..bare.clone()
        })
        .collect();
    if is_watched && (hook.animation.is_some() || hook.visible.is_some() || hook.say.is_some()) {
        if hooks.is_empty() {
            hooks.push(bare);
        }
        (hooks[0].animation, hooks[0].visible, hooks[0].say) =
            (hook.animation.clone(), hook.visible, hook.say.clone());
    }
    let change = is_watched.then(|| EventKind::Block { on, block, source: cue.duty.source() });
    change.into_iter().chain(hooks.into_iter().map(|hook| EventKind::Hook(Box::new(hook)))).collect()
}
