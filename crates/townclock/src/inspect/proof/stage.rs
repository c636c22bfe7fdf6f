//! Runs the compile for a few NPCs on one day.
//!
//! With conditions judged and dice loaded, a day's number no longer matters. So every day but a new
//! game's first is played as [`TODAY`].

use std::collections::BTreeMap;
use std::sync::Arc;

use super::handover::Handover;
use super::retiming::Retiming;
use crate::content::{BeatId, Content, Source};
use crate::plan::{Context, Draft, Job, PerSource, Plans, Start, Verdict};
use crate::space::{PortalId, Router, Ways};
use crate::state::{EntityIx, Order, Rolls, State};
use crate::time::Moment;

pub(super) const TODAY: u32 = 3;
const CACHE_BYTES: usize = 256 << 20;

/// All that decides one NPC's day, but for doors and where she begins.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    pub schedules: PerSource,
    /// The beats that give her an override today, in authored order.
    pub firing: Vec<BeatId>,
    /// The beat whose override she has is over.
    pub is_released: bool,
    pub rolls: Rolls,
}

pub(super) struct Part<'a> {
    pub npc: EntityIx,
    /// None in a new game.
    pub after: Option<&'a Handover>,
    pub terms: &'a Terms,
    /// Sorted.
    pub closed: &'a [PortalId],
}

/// A beat's override has put out another that had time left.
pub(super) struct Ousting {
    pub npc: EntityIx,
    pub ousted: Arc<Order>,
    pub by: BeatId,
    pub at: Moment,
}

pub(super) struct Stage<'a> {
    pub content: &'a Content,
    pub router: Router,
    pub state: State,
    pub plans: Plans,
    pub oustings: Vec<Ousting>,
    /// Empty but while advice is tried.
    pub retiming: Retiming,
    all_open: Arc<Ways>,
    /// Of the day last played, once it has been played with other doors.
    draft: Option<Draft>,
}

impl<'a> Stage<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            content,
            router: Router::new(content.atlas.clone(), CACHE_BYTES),
            state: State::new(content, content.seed),
            plans: Plans::with_no_locks(content),
            oustings: Vec::new(),
            retiming: Retiming::default(),
            all_open: Arc::default(),
            draft: None,
        }
    }

    pub fn context(&self) -> Context<'_> {
        Context { content: self.content, router: &self.router, state: &self.state }
    }

    pub fn dawn(&self) -> Moment {
        Moment::start_of_day(self.state.now.day())
    }

    /// Compiles one day for these NPCs alone, who are all new or all not. Returns how many steps that laid.
    pub fn play(&mut self, parts: &[Part]) -> usize {
        std::mem::take(&mut self.plans.dictated).into_keys().for_each(|npc| self.plans.remove(npc));
        self.oustings.clear();
        self.draft = None;
        let dawn =
            Moment::start_of_day(if parts.iter().any(|part| part.after.is_some()) { TODAY } else { 1 });
        let rolls = parts.iter().flat_map(|part| part.terms.rolls.0.clone());
        self.state.rolls = Some(Arc::new(Rolls(rolls.collect())));
        let (mut jobs, mut firings) = (BTreeMap::new(), BTreeMap::<u32, Vec<_>>::new());
        for &Part { npc, after, terms, closed } in parts {
            let ways = self.ways(closed);
            self.plans.dictated.insert(npc, Verdict { schedules: terms.schedules.clone(), ways });
            let order = after.and_then(|after| after.order.clone()).filter(|_| !terms.is_released);
            if order.is_some() || !self.state.entities[npc].slots.is_empty() {
                self.state.entities[npc].slots = Vec::from_iter(order);
            }
            after.inspect(|after| self.plans.insert(npc, after.plan.clone()));
            jobs.insert(npc, if after.is_some() { Job::Rollover } else { Job::New(None) });
            for &beat in &terms.firing {
                firings
                    .entry(self.content.story[beat.0 as usize].firing_minute())
                    .or_default()
                    .push((npc, beat));
            }
        }
        if parts.len() > 1 {
            self.spread_sitters(parts);
        }
        self.plans.forget_claims();
        self.compile_at(dawn, firings.remove(&0).unwrap_or_default(), jobs);
        for (minute, firing) in firings {
            self.compile_at(dawn.plus_minutes(minute.into()), firing, BTreeMap::new());
        }
        parts.iter().map(|part| self.plans[part.npc].steps.len()).sum()
    }

    /// As [`play`](Self::play), for a part that differs from the last one in nothing but its doors.
    pub fn play_with_other_doors(&mut self, part: Part) -> usize {
        // Doors have a say in claims, and an override is compiled on top of the steps before it.
        if !self.plans[part.npc].claims.is_empty() || !part.terms.firing.is_empty() {
            return self.play(&[part]);
        }
        let context = Context { content: self.content, router: &self.router, state: &self.state };
        let ways = self.ways(part.closed);
        let draft =
            self.draft.get_or_insert_with(|| self.plans.draft(context, part.npc, part.after.is_none()));
        self.plans.lay_again(context, draft, ways);
        self.plans[part.npc].steps.len()
    }

    fn ways(&self, closed: &[PortalId]) -> Arc<Ways> {
        match closed {
            [] => self.all_open.clone(),
            _ => Arc::new(Ways { closed: closed.into(), blocked: self.all_open.blocked.clone() }),
        }
    }

    fn compile_at(
        &mut self,
        now: Moment,
        firing: Vec<(EntityIx, BeatId)>,
        mut jobs: BTreeMap<EntityIx, Job>,
    ) {
        self.state.now = now;
        for (npc, by) in firing {
            let (beat, entity) = (&self.content.story[by.0 as usize], &mut self.state.entities[npc]);
            let Some(given) = beat.overrides.iter().find(|given| given.npc == *entity.id()) else { continue };
            let retimed = self.retiming.beat_override(given);
            let given = retimed.as_ref().unwrap_or(given);
            self.state.orders_given += 1;
            let (serial, what, until) =
                (self.state.orders_given, given.what.clone(), beat.override_time(given, now).end);
            let order =
                Order { serial, source: Source::Story, what, from: now, until, beat: Some(beat.id.clone()) };
            let ousted = entity.fill_slot(Arc::new(order));
            let ousted = ousted.filter(|old| old.until > now && old.beat.as_ref() != Some(&beat.id));
            self.oustings.extend(ousted.map(|ousted| Ousting { npc, ousted, by, at: now }));
            jobs.entry(npc).or_default();
        }
        let context = Context { content: self.content, router: &self.router, state: &self.state };
        self.plans.compile(context, jobs, Start::BeforeSteps, 1);
    }
}
