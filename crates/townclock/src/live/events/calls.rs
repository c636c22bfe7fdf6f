//! Making group calls: state, which catch-up repeats, and effects, which are delivered exactly once.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use crate::Error;
use crate::content::{Beat, Block, Call, Once};
use crate::live::{Event, EventKind, HookEvent, Town};
use crate::plan::{PastHook, Trigger, candidate_blocks};
use crate::state::{Calls, Delivery, Entity, EntityIx, Origin, StandingCall};
use crate::time::Moment;

impl HookEvent {
    pub(crate) fn of_call(call: &Call) -> Self {
        let (group, method) = (Some(call.group.clone()), Some(call.method.clone()));
        Self { group, method, once: call.is_effect(), ..Self::default() }
    }
}

/// Notes the calls of a block's hook, and gives `make` each that is to be made.
pub(crate) fn call_for_block(
    calls: &mut Calls,
    npc: &mut Entity,
    trigger: &Trigger,
    now: Moment,
    mut make: impl FnMut(&Call),
) {
    let Some((phase, hook)) = trigger.phase().zip(trigger.hook()) else { return };
    let (id, instance) = (npc.id().clone(), trigger.instance);
    if !trigger.is_day_boundary {
        calls.note(&id, hook, matches!(&instance.origin, Origin::Override(active) if active.beat.is_none()));
    }
    // A hook may make one call twice, so what is delivered is decided before any is noted.
    let is_due = |call: &&Call| match call.is_effect() {
        true => {
            !npc.delivered.iter().any(|done| done.is_of(instance, phase, call))
                && !calls.is_used_up(&id, call)
        }
        false => !trigger.is_day_boundary,
    };
    let is_before_the_game = instance.start < Moment::START && now == Moment::START;
    for call in SmallVec::<[&Call; 4]>::from_iter(hook.calls.iter().filter(is_due)) {
        if call.is_effect() {
            npc.delivered.push(Delivery::new(instance, phase, call));
            if is_before_the_game {
                continue;
            }
            calls.note_delivery(&id, call);
        }
        make(call);
    }
}

impl Town {
    /// See [`tools::begin_at`](crate::tools::begin_at).
    pub(crate) fn begin_at(&mut self, start: Moment) -> Result<(), Error> {
        self.jump(start)?;
        let (content, entities) = (&self.content, &self.state.entities);
        let is_daily = |id: &str, hook: &HookEvent| {
            let Ok(npc) = entities.npc_named(id) else { return false };
            let mut calls = candidate_blocks(content, &entities[npc]).flat_map(Block::calls);
            let is_same = |call: &Call| {
                (hook.group.as_ref(), hook.method.as_ref()) == (Some(&call.group), Some(&call.method))
            };
            hook.once
                && hook.block.is_some()
                && calls.any(|call| call.once == Once::EachTime && is_same(call))
        };
        self.events.retain(|event| !matches!(&event.kind, EventKind::Hook(hook) if event.time < start && is_daily(&event.id, hook)));
        Ok(())
    }

    pub(crate) fn call_for_beat(&mut self, beat: &Beat) {
        self.state.calls.note(&beat.id, &beat.hook, false);
        let is_due = |call: &&Call| match call.is_effect() {
            true => !self.state.calls.is_used_up(&beat.id, call),
            // Catch-up follows a jump.
            false => !self.clock.is_jumping,
        };
        for call in Vec::from_iter(beat.hook.calls.iter().filter(is_due)) {
            self.state.calls.note_delivery(&beat.id, call);
            self.emit(&beat.id, EventKind::Hook(HookEvent::of_call(call)));
        }
    }

    /// For NPCs who are new to the town, or whose hooks may have changed: the state calls that they would have made stand, where no others do.
    /// The effects that they would have delivered never are.
    pub(crate) fn note_past_calls(&mut self, compiled: &[(EntityIx, usize)]) {
        self.note_calls_of(compiled, &Self::past_hooks);
    }

    /// Returns `None` if she makes no calls at all.
    pub(in crate::live) fn past_hooks(&self, npc: EntityIx) -> Option<Vec<PastHook>> {
        let (entity, day) = (&self.state.entities[npc], self.plans.day(npc)?);
        self.context().may_call(entity).then(|| self.context().past_hooks(entity, &day.plan()))
    }

    /// As [`note_past_calls`](Self::note_past_calls), for a caller who knows their [`past_hooks`](Self::past_hooks).
    pub(in crate::live) fn note_calls_of(
        &mut self,
        compiled: &[(EntityIx, usize)],
        past_hooks: &dyn Fn(&Self, EntityIx) -> Option<Vec<PastHook>>,
    ) {
        let mut past = Vec::<(PastHook, EntityIx)>::new();
        for &(npc, played) in compiled {
            let Some((hooks, day)) = past_hooks(self, npc).zip(self.plans.day(npc)) else { continue };
            past.extend(hooks.into_iter().map(|hook| (hook, npc)));
            let plan = day.plan();
            let triggers =
                plan.steps[..played].windows(2).flat_map(|pair| Trigger::between(&pair[0], &pair[1]));
            let missed = Vec::from_iter(triggers.flat_map(|trigger| trigger.effects()));
            if !missed.is_empty() {
                self.state.entities[npc].delivered.extend(missed);
            }
        }
        past.sort_by_key(|((order, _), npc)| (*order, *npc));
        let mut calls = Calls::default();
        past.iter().for_each(|((_, hook), npc)| calls.note(self.state.entities[*npc].id(), hook, false));
        self.state.calls.fill_from(&calls);
    }

    /// Repeats the state calls that stand, so that a scene that has just loaded can catch up. An earlier catch-up
    /// that the host has not taken is out of date, and goes.
    pub(crate) fn catch_up(&mut self) {
        self.events.retain(|event| !matches!(&event.kind, EventKind::Hook(hook) if hook.catch_up));
        let repeat = |StandingCall { group, method, caller, .. }: &StandingCall| {
            let (group, method) = (Some(group.clone()), Some(method.clone()));
            let hook = HookEvent { group, method, catch_up: true, ..HookEvent::default() };
            Event { time: self.state.now, id: caller.clone(), kind: EventKind::Hook(hook) }
        };
        self.events.extend(self.state.calls.in_order().into_iter().map(repeat));
    }

    /// Reports each group of `earlier` for which no call stands now.
    pub(crate) fn reset_groups<'a>(&mut self, earlier: impl Iterator<Item = &'a StandingCall>) {
        let mut told = BTreeSet::new();
        for StandingCall { group, caller, .. } in earlier {
            if !self.state.calls.has(group) && told.insert(group) {
                self.emit(caller, EventKind::GroupReset { group: group.clone() });
            }
        }
    }

    /// The effects that the host has yet to take.
    pub(crate) fn waiting_effects(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|event| event.is_effect())
    }
}
