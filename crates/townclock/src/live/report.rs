//! Turning the steps that begin at this instant into events.

use super::{Event, EventKind, HookEvent, Phase, Town};
use crate::content::Call;
use crate::plan::{Action, Cue, CueKind, Start, Step};
use crate::state::{EntityIx, State};
use crate::text::Name;

/// Lists that are kept between instants, so that a frame allocates nothing. They are empty then.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub to_watch: Vec<EntityIx>,
    /// Those whom a moving observer may have reached or left.
    pub passed: Vec<EntityIx>,
    /// Each NPC with something to report, and her first step that is not yet played.
    unplayed: Vec<(EntityIx, usize)>,
    /// Each with the step that brings it.
    cues: Vec<(CueKind, EntityIx, usize)>,
}

/// A list longer than this is from a rollover, and is not worth its room.
const MOST_KEPT: usize = 4096;

impl Town {
    /// Reports the present instant: puppets come, steps begin, puppets go. `compiled` lists those just
    /// compiled, each with her first step that is not yet played. Of two entries for one, the lower counts.
    pub(super) fn play_instant(&mut self, compiled: Vec<(EntityIx, usize)>, start: Start) {
        let (now, mut scratch) = (self.now(), std::mem::take(&mut self.scratch));
        let Scratch { to_watch, unplayed, cues, .. } = &mut scratch;
        to_watch.extend(self.watch.by_time.take_due(now));
        // Her step is found later, and only if need be, since that opens her day.
        unplayed
            .extend(self.agenda.take_due(now).chain(to_watch.iter().copied()).map(|npc| (npc, usize::MAX)));
        if self.watch.has_observers() && !self.is_jumping {
            to_watch.extend(compiled.iter().map(|&(npc, _)| npc));
            let puppets = compiled.iter().filter(|(npc, _)| self.watch.has_puppet(*npc));
            puppets.for_each(|&(npc, _)| self.spare_time.route_later(npc));
        }
        unplayed.extend(compiled);
        unplayed.sort_unstable();
        unplayed.dedup_by_key(|(npc, _)| *npc);
        self.spawn_covered(to_watch);
        unplayed.retain_mut(|(npc, first)| {
            let Some(day) = self.plans.day(*npc).filter(|day| !day.is_silent() || self.is_watched(*npc))
            else {
                self.agenda.set(*npc, None);
                return false;
            };
            if *first == usize::MAX {
                *first = start.played(day.open(), now);
            }
            true
        });
        self.report_steps(unplayed, cues);
        self.despawn(to_watch.drain(..));
        unplayed.drain(..).for_each(|(npc, _)| self.put_on_agenda(npc));
        to_watch.shrink_to(MOST_KEPT);
        unplayed.shrink_to(MOST_KEPT);
        self.scratch = scratch;
    }

    /// One NPC may have several steps in an instant, so this goes round by round.
    fn report_steps(
        &mut self,
        unplayed: &mut [(EntityIx, usize)],
        cues: &mut Vec<(CueKind, EntityIx, usize)>,
    ) {
        let (now, mut is_over) = (self.now(), false);
        while !std::mem::replace(&mut is_over, true) {
            for (npc, index) in unplayed.iter_mut() {
                if let [before, step, ..] = &self.plans[*npc].steps[*index - 1..]
                    && step.start <= now
                {
                    cues.extend(Cue::between(before, step).map(|cue| (cue.kind, *npc, *index)));
                    (*index, is_over) = (*index + 1, false);
                }
            }
            cues.sort_unstable();
            for (kind, npc, index) in cues.drain(..) {
                let is_watched = (!self.is_jumping).then(|| self.is_watched(npc));
                let (id, steps) = (self.state.entities[npc].id().clone(), &self.plans[npc].steps);
                for cue in Cue::between(&steps[index - 1], &steps[index]).filter(|cue| cue.kind == kind) {
                    report_cue(&mut self.state, &mut self.events, &id, &cue, is_watched);
                }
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
        // What is due at this very instant has yet to be played.
        let is_due = self.agenda.get(npc) == Some(self.now());
        let Some(day) = self.plans.day(npc).filter(|_| !is_due) else { return };
        self.agenda.set(npc, day.next_heard(self.now(), self.is_watched(npc)));
    }

    pub(super) fn is_watched(&self, npc: EntityIx) -> bool {
        self.watch.has_puppet(npc)
            || !self.followed.is_empty() && self.followed.contains(self.state.entities[npc].id())
    }

    /// Whatever has a puppet or is followed. One may come twice.
    pub(super) fn watched(&self) -> impl Iterator<Item = EntityIx> {
        let followed = self.followed.iter().filter_map(|id| self.state.entities.find(id));
        self.watch.puppets.keys().copied().chain(followed)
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
            Event { time: self.state.now, id: call.caller.clone(), kind: EventKind::Hook(hook) }
        }));
    }
}

/// `is_watched` is none in a jump, which only notes calls for catch-up.
fn report_cue(state: &mut State, events: &mut Vec<Event>, id: &Name, cue: &Cue, is_watched: Option<bool>) {
    cue.hook().iter().flat_map(|hook| &hook.calls).for_each(|call| state.note_call(id, call));
    if let Some(is_watched) = is_watched {
        events_of(cue, is_watched, |kind| events.push(Event { time: state.now, id: id.clone(), kind }));
    }
}

fn events_of(cue: &Cue, is_watched: bool, mut emit: impl FnMut(EventKind)) {
    let block = || cue.duty.block().id.clone();
    let on = match cue.kind {
        CueKind::Blocked => return emit(EventKind::Blocked { block: block() }),
        CueKind::LostSeat => return emit(EventKind::LostSeat { block: block() }),
        CueKind::Start => Phase::Start,
        CueKind::Arrive => Phase::Arrive,
        CueKind::End => Phase::End,
    };
    let Some(hook) = cue.hook() else { return };
    if is_watched {
        emit(EventKind::Block { on, block: block(), source: cue.duty.source() });
    }
    // What it does to her body goes with the first call, or alone if there is none.
    let has_body = hook.animation.is_some() || hook.visible.is_some() || hook.say.is_some();
    let mut body = Some(hook).filter(|_| is_watched && has_body);
    let alone = (body.is_some() && hook.calls.is_empty()).then_some(None::<&Call>);
    for call in hook.calls.iter().map(Some).chain(alone) {
        let body = body.take();
        emit(EventKind::Hook(HookEvent {
            on: Some(on),
            block: Some(block()),
            animation: body.and_then(|hook| hook.animation.clone()),
            visible: body.and_then(|hook| hook.visible),
            say: body.and_then(|hook| hook.say.clone()),
            group: call.map(|call| call.group.clone()),
            method: call.map(|call| call.method.clone()),
            catch_up: false,
        }));
    }
}
