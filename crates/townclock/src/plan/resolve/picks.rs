//! Which schedules apply, today and on the days either side.

use std::sync::Arc;

use crate::content::{Block, Condition, Content, Escort, Schedule, Source, Timing};
use crate::state::{ConditionContext, Entity, Picked, Picks};

/// A schedule that may apply to an NPC.
#[derive(Clone, Copy)]
pub(crate) struct ScheduleCandidate<'a> {
    pub schedule: &'a Arc<Schedule>,
    pub is_event: bool,
    pub who: Option<&'a Condition>,
}

/// Her own schedules, then the town's events: the order in which they are tried.
pub(crate) fn candidates<'a>(
    content: &'a Content,
    npc: &'a Entity,
) -> impl Iterator<Item = ScheduleCandidate<'a>> + Clone {
    let own = npc.def.npc.iter().flat_map(|npc| npc.schedules.iter());
    let events = content.events.iter();
    own.map(|schedule| ScheduleCandidate { schedule, is_event: false, who: None }).chain(events.map(
        |event| ScheduleCandidate { schedule: &event.schedule, is_event: true, who: event.who.as_ref() },
    ))
}

/// The blocks of every schedule that may apply to her.
pub(crate) fn candidate_blocks<'a>(
    content: &'a Content,
    npc: &'a Entity,
) -> impl Iterator<Item = &'a Block> + Clone {
    candidates(content, npc).flat_map(|candidate| candidate.schedule.blocks.iter())
}

impl ScheduleCandidate<'_> {
    /// What messages call it.
    pub fn kind(&self) -> &'static str {
        match self.is_event {
            true => "event",
            false if self.schedule.is_meeting() => "meeting",
            false => "schedule",
        }
    }

    /// Whether a `chance` in its `when` is rolled once for the whole town.
    pub fn shares_roll(&self) -> bool {
        self.is_event || self.schedule.is_meeting()
    }

    fn holds(&self, scope: ConditionContext) -> bool {
        let for_when = if self.shares_roll() { scope.with_shared_roll() } else { scope };
        self.schedule.when.as_ref().is_none_or(|when| when.holds(&for_when))
            && self.who.is_none_or(|who| who.holds(&scope))
    }
}

impl Picks {
    /// Moves on by a day, and judges the schedules that are decided at its dawn.
    pub(in crate::plan) fn judge_dawn(&mut self, scope: ConditionContext) {
        let applying = pick(scope, |candidate| candidate.schedule.at_dawn && candidate.holds(scope));
        self.at_last_dawn = std::mem::replace(&mut self.at_dawn, applying);
    }

    pub(in crate::plan) fn judge(&mut self, scope: ConditionContext) {
        [self.today, self.yesterday, self.tomorrow] = self.applying(scope);
    }

    /// Whom today's and yesterday's blocks follow.
    pub(in crate::plan) fn escorts(&self) -> impl Iterator<Item = &Escort> {
        self.today
            .iter()
            .chain(&self.yesterday)
            .flat_map(|schedule| schedule.blocks.iter())
            .filter_map(Block::escort)
    }

    /// Whether these are still the schedules that apply.
    pub fn still_apply(&self, scope: ConditionContext) -> bool {
        let is_same = |(now, before): (&Picked, &Picked)| {
            now.iter().map(Arc::as_ptr).eq(before.iter().map(Arc::as_ptr))
        };
        self.applying(scope).iter().zip(self.lists()).all(is_same)
    }

    fn applying(&self, scope: ConditionContext) -> [Picked; 3] {
        let after_dawn = |scope: ConditionContext, decided: &Picked| {
            pick(scope, |candidate| match candidate.schedule.at_dawn {
                true => decided.iter().any(|schedule| Arc::ptr_eq(schedule, candidate.schedule)),
                false => candidate.holds(scope),
            })
        };
        let tomorrow = if looks_ahead(scope) { picked_on(scope.days_later(1)) } else { Picked::new() };
        [after_dawn(scope, &self.at_dawn), after_dawn(scope.days_later(-1), &self.at_last_dawn), tomorrow]
    }
}

/// Picks the schedules of a day whose dawn is not played, by the facts as they are now.
pub(crate) fn picked_on(scope: ConditionContext) -> Picked {
    pick(scope, |candidate| candidate.holds(scope))
}

fn looks_ahead(ConditionContext { content, who, .. }: ConditionContext) -> bool {
    who.is_some_and(|npc| {
        let overridden = npc.slots.iter().flat_map(|active| active.what.blocks.iter());
        candidate_blocks(content, npc).chain(overridden).any(|block| block.timing == Timing::Arrive)
    })
}

fn pick(scope: ConditionContext, applies: impl Fn(&ScheduleCandidate) -> bool) -> Picked {
    let (mut picked, mut is_decided) = (Picked::new(), [false; Source::ALL.len()]);
    for candidate in scope.who.into_iter().flat_map(|npc| candidates(scope.content, npc)) {
        let is_decided = &mut is_decided[candidate.schedule.source as usize];
        if !*is_decided && applies(&candidate) {
            *is_decided = !candidate.schedule.partial;
            picked.push(candidate.schedule.clone());
        }
    }
    picked
}
