//! Turning the steps that begin at this instant into events.

pub(super) mod calls;
mod meetings;

use std::collections::VecDeque;
use std::sync::Arc;

use super::{EventKind, HookEvent, Town};
use crate::content::Hook;
use crate::plan::{Action, Look, Start, Step, Trigger, TriggerKind};
use crate::state::{Calls, Entity, EntityIx};
use crate::time::Moment;
use calls::call_for_block;
use meetings::MeetingHook;

/// Something that happened. Poll events with [`Town::take_events`].
///
/// An NPC with no puppet yields only group calls and trouble, unless the game [follows](Town::follow) her.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When it happened, which may be earlier than the clock.
    pub time: Moment,
    /// The entity, or the story beat, that it is about.
    pub id: Arc<str>,
    /// What happened.
    pub kind: EventKind,
}

impl Event {
    /// Whether the host needs it to keep its puppets in step, whatever has become of the time in which it happened.
    pub(crate) fn is_about_puppets(&self) -> bool {
        use EventKind::{Despawn, Met, Parted, Spawn};
        matches!(self.kind, Spawn(_) | Despawn | Met { .. } | Parted { .. })
    }

    /// Whether it is a call that will never be made again.
    pub(crate) fn is_effect(&self) -> bool {
        matches!(&self.kind, EventKind::Hook(hook) if hook.once)
    }
}

/// Lists that are kept between instants, so that a frame allocates nothing. They are empty then.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub to_watch: Vec<EntityIx>,
    /// Those whom a moving observer may have reached or left.
    pub passed: Vec<EntityIx>,
    /// Each NPC with something to report, and her first step that is not yet played.
    unplayed: Vec<(EntityIx, usize)>,

    triggers: Vec<Due>,
}

/// A trigger, with the index of the step that brings it. One of no kind is a change of look that no hook tells.
type Due = (Option<TriggerKind>, EntityIx, usize);

/// How much the host hears of an NPC.
#[derive(Clone, Copy, PartialEq)]
enum Verbosity {
    /// In a jump. State calls are only noted, for catch-up.
    Effects,
    CallsAndTrouble,
    Everything,
}

/// Where one NPC's triggers go.
struct Reporter<'a> {
    npc: &'a mut Entity,
    calls: &'a mut Calls,
    events: &'a mut VecDeque<Event>,
    now: Moment,
    verbosity: Verbosity,
}

/// A list longer than this is from a rollover, and is not worth its room.
const MOST_KEPT: usize = 4096;

impl Town {
    /// Reports the present instant: puppets come, steps begin, puppets go. `compiled` lists those just
    /// compiled, each with her first step that is not yet played. Of two entries for one, the lower counts.
    pub(super) fn play_instant(&mut self, compiled: Vec<(EntityIx, usize)>, start: Start) {
        let (now, mut scratch) = (self.now(), std::mem::take(&mut self.scratch));
        let Scratch { to_watch, unplayed, triggers, .. } = &mut scratch;
        // Room for every puppet to end one block and begin the next at once, so that no later frame has to grow it.
        triggers.reserve(MOST_KEPT.min(4 * self.presence.puppets.len()));
        to_watch.extend(self.presence.by_time.take_due(now));
        // Her step is found later, and only if need be, since that opens her day.
        unplayed.extend(
            self.clock.agenda.take_due(now).chain(to_watch.iter().copied()).map(|npc| (npc, usize::MAX)),
        );
        if self.presence.has_observers() && !self.clock.is_jumping {
            to_watch.extend(compiled.iter().map(|&(npc, _)| npc));
            let puppets = compiled.iter().filter(|(npc, _)| self.presence.has_puppet(*npc));
            puppets.for_each(|&(npc, _)| self.shortcuts.spare_time.route_later(npc));
        }
        unplayed.extend(compiled);
        unplayed.sort_unstable();
        unplayed.dedup_by_key(|(npc, _)| *npc);
        self.spawn_covered(to_watch);
        unplayed.retain_mut(|(npc, first)| {
            let Some(day) = self.plans.day(*npc).filter(|day| !day.is_silent() || self.is_watched(*npc))
            else {
                self.clock.agenda.set(*npc, None);
                return false;
            };
            if *first == usize::MAX {
                *first = start.played(day.open(), now);
            }
            true
        });
        let meetings = if self.content.has_meeting_hooks { self.meeting_hooks(unplayed) } else { Vec::new() };
        meetings
            .iter()
            .filter(|(kind, ..)| *kind == TriggerKind::Part)
            .for_each(|hook| self.report_meeting(hook));
        report_steps(self, unplayed, triggers);
        meetings
            .iter()
            .filter(|(kind, ..)| *kind == TriggerKind::Meet)
            .for_each(|hook| self.report_meeting(hook));
        self.despawn(to_watch.drain(..));
        self.report_encounters();
        unplayed.drain(..).for_each(|(npc, _)| self.put_on_agenda(npc));
        to_watch.shrink_to(MOST_KEPT);
        unplayed.shrink_to(MOST_KEPT);
        self.scratch = scratch;
    }

    fn report_meeting(&mut self, (kind, npc, instance): &MeetingHook) {
        let (verbosity, now, mut entity) =
            (self.verbosity(*npc), self.now(), self.state.entities[*npc].clone());
        let (calls, events) = (&mut self.state.calls, &mut self.events);
        Reporter { npc: &mut entity, calls, events, now, verbosity }
            .trigger(&Trigger { kind: *kind, instance, is_day_boundary: false }, false);
        self.state.entities[*npc] = entity;
    }

    fn verbosity(&self, npc: EntityIx) -> Verbosity {
        match self.is_watched(npc) {
            _ if self.clock.is_jumping => Verbosity::Effects,
            true => Verbosity::Everything,
            false => Verbosity::CallsAndTrouble,
        }
    }

    /// Ends the block of an NPC who has just been removed, so that her shop does not stay open for good.
    pub(super) fn report_removal(&mut self, ix: EntityIx, mut npc: Entity) {
        let now = self.now();
        let Some(last) = self.plans.get(ix).map(|plan| plan.step_at(now).clone()) else { return };
        let parting = self.parting_by_removal(&last).zip(last.instance.as_ref());
        if let Some((Some(first), instance)) = parting {
            self.report_meeting(&(TriggerKind::Part, first, instance.clone()));
        }
        let own_parting = parting.filter(|(first, _)| first.is_none());
        let own_parting = own_parting.map(|(_, instance)| Trigger {
            kind: TriggerKind::Part,
            instance,
            is_day_boundary: false,
        });
        let is_watched = self.presence.has_puppet(ix) || self.presence.followed.contains(npc.id());
        let verbosity = if is_watched { Verbosity::Everything } else { Verbosity::CallsAndTrouble };
        let (calls, events) = (&mut self.state.calls, &mut self.events);
        let mut reporter = Reporter { npc: &mut npc, calls, events, now, verbosity };
        own_parting
            .into_iter()
            .chain(Trigger::between(&last, &Step::first(now, Action::Absent)))
            .for_each(|trigger| reporter.trigger(&trigger, last.is_held()));
        if npc.created.is_some() {
            self.state.calls.disown(npc.id());
        }
    }

    /// Books her next step that the host would hear of. Until then she costs nothing.
    pub(super) fn put_on_agenda(&mut self, npc: EntityIx) {
        // What is due at this very instant has yet to be played.
        let is_due = self.clock.agenda.get(npc) == Some(self.now());
        let Some(day) = self.plans.day(npc).filter(|_| !is_due) else { return };
        self.clock.agenda.set(npc, day.next_heard(self.now(), self.is_watched(npc)));
    }

    pub(crate) fn is_watched(&self, npc: EntityIx) -> bool {
        self.presence.has_puppet(npc)
            || !self.presence.followed.is_empty()
                && self.presence.followed.contains(self.state.entities[npc].id())
    }

    /// Whatever has a puppet or is followed. One may come twice.
    pub(super) fn watched(&self) -> impl Iterator<Item = EntityIx> {
        let followed = self.presence.followed.iter().filter_map(|id| self.state.entities.find(id));
        self.presence.puppets.keys().copied().chain(followed)
    }
}

/// One NPC may have several steps in an instant, so this goes round by round.
fn report_steps(town: &mut Town, unplayed: &mut [(EntityIx, usize)], triggers: &mut Vec<Due>) {
    let (now, mut is_over) = (town.now(), false);
    while !std::mem::replace(&mut is_over, true) {
        for (npc, index) in unplayed.iter_mut() {
            if let [before, step, ..] = &town.plans[*npc].steps[*index - 1..]
                && step.start <= now
            {
                triggers
                    .extend(Trigger::between(before, step).map(|trigger| (Some(trigger.kind), *npc, *index)));
                triggers.extend(untold_look(before, step).map(|_| (None, *npc, *index)));
                (*index, is_over) = (*index + 1, false);
            }
        }
        // A look is put right after the hook that ends the old block, and before those of the new.
        triggers
            .sort_unstable_by_key(|&(kind, npc, _)| (kind.unwrap_or(TriggerKind::End), kind.is_none(), npc));
        for (kind, npc, index) in triggers.drain(..) {
            let verbosity = town.verbosity(npc);
            let (before, step) = (&town.plans[npc].steps[index - 1], &town.plans[npc].steps[index]);
            let mut entity = town.state.entities[npc].clone();
            let (calls, events) = (&mut town.state.calls, &mut town.events);
            let mut reporter = Reporter { npc: &mut entity, calls, events, now, verbosity };
            match Trigger::between(before, step).find(|trigger| Some(trigger.kind) == kind) {
                Some(trigger) => reporter.trigger(&trigger, step.is_held()),
                None => untold_look(before, step).into_iter().for_each(|look| reporter.look(look)),
            }
            // Writing to an entity marks it as changed, which most triggers have no need to.
            if !entity.is_clone_of(&town.state.entities[npc]) {
                town.state.entities[npc] = entity;
            }
        }
    }
}

impl Reporter<'_> {
    fn trigger(&mut self, trigger: &Trigger, is_held: bool) {
        let (id, time, block) = (self.npc.id().clone(), self.now, &trigger.instance.block().id);
        let mut emit = |kind| self.events.push_back(Event { time, id: id.clone(), kind });
        let Some((on, hook)) = trigger.phase().zip(trigger.hook()) else {
            return match trigger.kind {
                _ if self.verbosity == Verbosity::Effects => {}
                TriggerKind::Blocked => emit(EventKind::Blocked { block: block.clone() }),
                TriggerKind::FallBehind => {
                    let leader = trigger.instance.block().escort().map(|escort| escort.leader.clone());
                    emit(EventKind::FellBehind { other: leader.unwrap_or_default() })
                }
                _ => emit(EventKind::LostSeat { block: block.clone() }),
            };
        };
        let is_seen = self.verbosity == Verbosity::Everything && !trigger.is_day_boundary;
        if is_seen && trigger.is_of_block() {
            emit(EventKind::Block { on, block: block.clone(), source: trigger.instance.source() });
        }
        // What it does to her body goes with the first call, or alone if there is none.
        let has_body = hook.animation.is_some() || hook.visible.is_some() || hook.say.is_some();
        let mut body = Some(hook).filter(|_| is_seen && has_body && !is_held);
        let event = |call: HookEvent, body: Option<&Hook>| {
            EventKind::Hook(HookEvent {
                on: Some(on),
                block: Some(block.clone()),
                animation: body.and_then(|hook| hook.animation.clone()),
                visible: body.and_then(|hook| hook.visible),
                say: body.and_then(|hook| hook.say.clone()),
                ..call
            })
        };
        call_for_block(self.calls, self.npc, trigger, time, |call| {
            if call.is_effect() || self.verbosity != Verbosity::Effects {
                emit(event(HookEvent::of_call(call), body.take()));
            }
        });
        if body.is_some() {
            emit(event(HookEvent::default(), body));
        }
    }

    fn look(&mut self, look: HookEvent) {
        if self.verbosity == Verbosity::Everything {
            self.events.push_back(Event {
                time: self.now,
                id: self.npc.id().clone(),
                kind: EventKind::Hook(look),
            });
        }
    }
}

/// What a host that follows only the hooks would get wrong about her look in this step.
fn untold_look(before: &Step, step: &Step) -> Option<HookEvent> {
    let mut told = before.look.clone();
    let heard = Trigger::between(before, step).filter(|trigger| !trigger.is_day_boundary && !step.is_held());
    heard.filter_map(|trigger| trigger.hook()).for_each(|hook| told.apply(hook));
    let Look { animation, visible } = &step.look;
    (told != step.look).then(|| HookEvent {
        animation: (told.animation != *animation).then(|| animation.clone().unwrap_or_default()),
        visible: (told.visible != *visible).then_some(*visible),
        ..HookEvent::default()
    })
}
