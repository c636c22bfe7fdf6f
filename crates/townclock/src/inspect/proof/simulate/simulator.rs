//! Runs the game's compile for a few NPCs on one day.
//!
//! Once conditions are evaluated and dice are fixed, a day's number no longer matters. So every day but a new game's
//! first is compiled as [`TODAY`].

use std::collections::BTreeMap;
use std::sync::Arc;

use super::carryover::Carryover;
use super::retiming::Retiming;
use crate::content::{BeatId, Content, Schedule, Source};

use crate::inspect::scenario::{FixedDay, Rolls};
use crate::plan::{Assignment, Context, Job, Picked, Picks, Plans, Start};
use crate::space::{PortalId, Router, RoutingState};
use crate::state::{ActiveOverride, EntityIx, GameState};
use crate::time::Moment;

pub(crate) const TODAY: u32 = 3;
const CACHE_BYTES: usize = 256 << 20;

/// All that decides one NPC's day, apart from doors and how she ended the day before.
#[derive(Clone, Debug, Default)]
pub(crate) struct DayConfig {
    pub picks: Picks,
    /// The beats that give her an override today, in authored order.
    pub firing: Vec<BeatId>,
    /// A bit for each carried-over override whose beat has ended.
    pub released: u8,
    pub rolls: Rolls,
}

impl DayConfig {
    pub fn is_same_as(&self, other: &Self) -> bool {
        let has_same_picks = self
            .picks
            .lists()
            .into_iter()
            .zip(other.picks.lists())
            .all(|(a, b)| are_alike(a, b, |_, _| false));
        has_same_picks
            && (&self.firing, self.released, &self.rolls) == (&other.firing, other.released, &other.rolls)
    }
}

/// What the simulator needs to compile one NPC's day.
pub(crate) struct CompileInput<'a> {
    pub npc: EntityIx,
    /// How she ended the day before, or `None` in a new game.
    pub after: Option<&'a Carryover>,
    pub config: &'a DayConfig,
    /// The doors that are shut to her, in order.
    pub closed: &'a [PortalId],
}

/// A beat's override has taken the place of another that had time left.
pub(crate) struct Displacement {
    pub npc: EntityIx,
    pub displaced: Arc<ActiveOverride>,
    pub by: BeatId,
    pub at: Moment,
}

/// A game state with no clock and no host. It holds the day last compiled, which its other methods read.
pub(crate) struct Simulator<'a> {
    pub content: &'a Content,
    pub router: Router,
    pub state: GameState,
    pub plans: Plans,
    pub displacements: Vec<Displacement>,
    /// It is empty except while a remedy is tested.
    pub retiming: Retiming,
    all_open: Arc<RoutingState>,
    /// The scenario of the day last compiled, which `state` holds too.
    pub fixed: Arc<FixedDay>,
    /// That day's assignments and its count of played steps, once it has been laid again under other doors.
    pub resolved: Option<(Vec<Assignment>, usize)>,
}

impl<'a> Simulator<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            content,
            router: Router::new(content.atlas.clone(), CACHE_BYTES),
            state: GameState::new(content, content.seed),
            // The proof reads every step of a day and keeps none, so packing would only cost time.
            plans: Plans::new(content, false),
            displacements: Vec::new(),
            retiming: Retiming::default(),
            all_open: Arc::default(),
            fixed: Arc::default(),
            resolved: None,
        }
    }

    pub fn context(&self) -> Context<'_> {
        Context { content: self.content, router: &self.router, state: &self.state }
    }

    pub fn dawn(&self) -> Moment {
        Moment::start_of_day(self.state.now.day())
    }

    /// Compiles one day for these NPCs alone, who are all new or all not. Returns how many steps that laid.
    pub fn compile(&mut self, inputs: &[CompileInput]) -> usize {
        self.fixed.npcs.keys().for_each(|&npc| self.plans.remove(npc));
        self.displacements.clear();
        self.resolved = None;
        let dawn =
            Moment::start_of_day(if inputs.iter().any(|input| input.after.is_some()) { TODAY } else { 1 });
        let rolls = inputs.iter().flat_map(|input| input.config.rolls.0.clone());
        let npcs =
            inputs.iter().map(|input| (input.npc, (input.config.picks.clone(), self.routing(input.closed))));
        let mut fixed = FixedDay { rolls: Rolls(rolls.collect()), npcs: BTreeMap::new() };
        fixed.npcs.extend(npcs);
        self.fixed = Arc::new(fixed);
        self.state.scenario = Some(self.fixed.clone());
        let (mut jobs, mut firings) = (BTreeMap::new(), BTreeMap::<u32, Vec<_>>::new());
        for &CompileInput { npc, after, config, .. } in inputs {
            let overrides = after.iter().flat_map(|after| (0..).zip(&after.overrides));
            let overrides = Vec::from_iter(
                overrides
                    .filter(|(index, _)| config.released >> index & 1 == 0)
                    .map(|(_, active)| active.clone()),
            );
            if !overrides.is_empty() || !self.state.entities[npc].slots.is_empty() {
                self.state.entities[npc].slots = overrides;
            }
            after.inspect(|after| self.plans.insert(npc, after.plan.clone()));
            jobs.insert(npc, if after.is_some() { Job::Rollover } else { Job::NewGame });
            for &beat in &config.firing {
                firings
                    .entry(self.content.story[beat.0 as usize].firing_minute())
                    .or_default()
                    .push((npc, beat));
            }
        }
        if inputs.len() > 1 {
            self.give_separate_spots(inputs);
        }
        self.plans.forget_claims();
        self.compile_at(dawn, firings.remove(&0).unwrap_or_default(), jobs);
        for (minute, firing) in firings {
            self.compile_at(dawn.plus_minutes(minute.into()), firing, BTreeMap::new());
        }
        inputs.iter().map(|input| self.plans[input.npc].steps.len()).sum()
    }

    pub fn routing(&self, closed: &[PortalId]) -> Arc<RoutingState> {
        match closed {
            [] => self.all_open.clone(),
            _ => Arc::new(RoutingState { closed: closed.into(), blocked: self.all_open.blocked.clone() }),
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
            self.state.overrides_given += 1;
            let (serial, what, until) =
                (self.state.overrides_given, given.what.clone(), beat.override_time(given, now).end);
            let active = ActiveOverride {
                serial,
                source: Source::Story,
                what,
                from: now,
                until,
                beat: Some(beat.id.clone()),
            };
            entity.slots.retain(|old| old.until > now);
            let displaced =
                entity.add_override(Arc::new(active), now).filter(|old| old.beat.as_ref() != Some(&beat.id));
            self.displacements.extend(displaced.map(|displaced| Displacement {
                npc,
                displaced,
                by,
                at: now,
            }));
            jobs.entry(npc).or_default();
        }
        let context = Context { content: self.content, router: &self.router, state: &self.state };
        self.plans.compile(context, jobs, Start::BeforeSteps, 1);
    }
}

/// Whether two lists have, pair by pair, the same schedule or two that are `alike`.
pub(crate) fn are_alike(one: &Picked, other: &Picked, alike: impl Fn(&Schedule, &Schedule) -> bool) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| Arc::ptr_eq(a, b) || alike(a, b))
}
