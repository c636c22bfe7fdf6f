//! Runs the game's compile for a few NPCs on one day.
//!
//! Once conditions are evaluated and dice are fixed, a day's number no longer matters. So every day but a new game's
//! first is compiled as [`TODAY`].

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::carryover::Carryover;
use super::retiming::Retiming;
use crate::content::{BeatId, Content, Schedule, Source};
use crate::inspect::proof::cases::locks::{Gate, Lock};
use crate::inspect::scenario::{ClockFacts, FixedDay, Rolls};
use crate::plan::{Assignment, Claim, Context, Job, Picked, Picks, Plans, Start};
use crate::space::{Router, RoutingState};
use crate::state::{ActiveOverride, EntityIx, GameState};
use crate::time::{DAY_MINUTES, Moment};

pub(crate) const TODAY: u32 = 3;
const CACHE_BYTES: usize = 256 << 20;

/// All that decides one NPC's day, apart from doors and how she ended the day before.
#[derive(Clone, Debug, Default)]
pub(crate) struct DayConfig {
    pub picks: Picks,
    /// How clock facts change those in the course of the day.
    pub switches: Vec<Switch>,
    /// The beats that give her an override today, in authored order.
    pub firing: Vec<BeatId>,
    /// A bit for each carried-over override whose beat has ended.
    pub released: u8,
    pub rolls: Rolls,
}

/// The schedules that apply from a minute on.
#[derive(Clone, Debug)]
pub(crate) struct Switch {
    pub minute: u32,
    pub today: Picked,
    /// It is `None` if they stay as they were.
    pub yesterday: Option<Picked>,
    /// A beat that fires then, whatever its own `time` says.
    pub fires: Option<BeatId>,
}

impl DayConfig {
    pub fn picks_at(&self, minute: u32) -> Picks {
        let mut picks = self.picks.clone();
        for switch in self.switches.iter().take_while(|switch| switch.minute <= minute) {
            picks.today.clone_from(&switch.today);
            switch.yesterday.iter().for_each(|list| picks.yesterday.clone_from(list));
        }
        picks
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let has_same_picks = self
            .picks
            .lists()
            .into_iter()
            .zip(other.picks.lists())
            .all(|(a, b)| are_alike(a, b, |_, _| false));
        has_same_picks
            && self.switches.is_empty()
            && other.switches.is_empty()
            && (&self.firing, self.released, &self.rolls) == (&other.firing, other.released, &other.rolls)
    }
}

/// What the simulator needs to compile one NPC's day.
pub(crate) struct CompileInput<'a> {
    pub npc: EntityIx,
    /// How she ended the day before, or `None` in a new game.
    pub after: Option<&'a Carryover>,
    pub config: &'a DayConfig,
    /// The locks that are shut to her, in order.
    pub closed: &'a [Lock],
}

impl CompileInput<'_> {
    fn shut_at(&self, minute: u32) -> impl Iterator<Item = Gate> {
        self.closed.iter().filter(move |lock| (lock.from..lock.to).contains(&minute)).map(|lock| lock.gate)
    }

    /// The minutes after dawn at which a clock fact changes her schedules or her locks.
    fn turns(&self) -> impl Iterator<Item = u32> {
        let of_locks = self
            .closed
            .iter()
            .flat_map(|lock| [lock.from, lock.to])
            .filter(|minute| (1..DAY_MINUTES).contains(minute));
        let is_change = |&minute: &u32| !self.shut_at(minute).eq(self.shut_at(minute - 1));
        of_locks.filter(is_change).chain(self.config.switches.iter().map(|switch| switch.minute))
    }
}

/// One NPC's day as it stood until a clock fact changed it.
pub(crate) struct Superseded {
    pub npc: EntityIx,
    pub at: Moment,
    pub routing: Arc<RoutingState>,
    pub claims: Vec<Claim>,
    pub gates: Vec<Gate>,
    /// Other schedules applied from then on.
    pub is_switch: bool,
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
    pub router: Arc<Router>,
    pub state: GameState,
    pub plans: Plans,
    pub displacements: Vec<Displacement>,
    pub superseded: Vec<Superseded>,
    pub clock_facts: Arc<ClockFacts>,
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
            router: Router::new(content.atlas.clone(), CACHE_BYTES).into(),
            state: GameState::new(content, content.seed),
            // The proof reads every step of a day and keeps none, so packing would only cost time.
            plans: Plans::new(content, false).keeping_whole_days(),
            displacements: Vec::new(),
            superseded: Vec::new(),
            clock_facts: Arc::default(),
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
        self.fixed.npcs.keys().for_each(|&npc| self.plans.remove(npc, Moment::START));
        self.displacements.clear();
        self.superseded.clear();
        self.resolved = None;
        let dawn =
            Moment::start_of_day(if inputs.iter().any(|input| input.after.is_some()) { TODAY } else { 1 });
        self.fix_day(inputs, 0);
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
            after.inspect(|after| self.plans.insert_shared(npc, after.plan.clone()));
            jobs.insert(npc, if after.is_some() { Job::Rollover } else { Job::NewGame });
            for &beat in &config.firing {
                firings
                    .entry(self.content.story[beat.0 as usize].firing_minute(&self.content.story))
                    .or_default()
                    .push((npc, beat));
            }
            for switch in &config.switches {
                switch.fires.inspect(|&beat| firings.entry(switch.minute).or_default().push((npc, beat)));
            }
        }
        if inputs.len() > 1 {
            self.give_separate_spots(inputs);
        }
        self.plans.forget_claims();
        self.compile_at(dawn, firings.remove(&0).unwrap_or_default(), jobs);
        let turns = BTreeSet::from_iter(
            inputs.iter().flat_map(|input| input.turns().map(|minute| (minute, input.npc))),
        );
        for minute in
            BTreeSet::from_iter(firings.keys().copied().chain(turns.iter().map(|(minute, _)| *minute)))
        {
            let (at, mut jobs) = (dawn.plus_minutes(minute.into()), BTreeMap::new());
            for input in inputs.iter().filter(|input| turns.contains(&(minute, input.npc))) {
                let (npc, plan) = (input.npc, &self.plans[input.npc]);
                let (routing, claims, gates) =
                    (plan.routing.clone(), plan.claims.clone(), self.gates_used(npc));
                let is_switch = input.config.switches.iter().any(|switch| switch.minute == minute);
                self.superseded.push(Superseded { npc, at, routing, claims, gates, is_switch });
                jobs.insert(npc, Job::Changed);
            }
            if !jobs.is_empty() {
                let asked = std::mem::take(&mut *self.fixed.asked_hours());
                self.fix_day(inputs, minute);
                *self.fixed.asked_hours() = asked;
            }
            self.compile_at(at, firings.remove(&minute).unwrap_or_default(), jobs);
        }
        inputs.iter().map(|input| self.plans[input.npc].steps.len()).sum::<usize>() * (1 + turns.len())
    }

    /// Sets the scenario for the part of the day that begins at a minute.
    fn fix_day(&mut self, inputs: &[CompileInput], minute: u32) {
        let mut fixed =
            FixedDay::new(Rolls(inputs.iter().flat_map(|input| input.config.rolls.0.clone()).collect()));
        for input in inputs {
            fixed.npcs.insert(input.npc, (input.config.picks_at(minute), self.routing(input, minute)));
            for gate in input.shut_at(minute) {
                if let Gate::Hours(hours) = gate {
                    fixed.off_hours.insert((self.state.entities[input.npc].id().clone(), hours));
                }
            }
        }
        self.fixed = Arc::new(fixed);
        self.state.scenario = Some(self.fixed.clone());
    }

    pub fn routing(&self, input: &CompileInput, minute: u32) -> Arc<RoutingState> {
        match input.closed {
            [] => self.all_open.clone(),
            _ => Arc::new(Gate::routing(self.content, input.shut_at(minute))),
        }
    }

    /// Her routing state at a moment of the day last compiled.
    pub fn routing_at(&self, npc: EntityIx, moment: Moment) -> &Arc<RoutingState> {
        let earlier = self.superseded.iter().find(|old| old.npc == npc && moment < old.at);
        earlier.map_or(&self.plans[npc].routing, |old| &old.routing)
    }

    /// Her claims, with those that a clock fact's change has since replaced, each cut to the time that it stood.
    pub fn all_claims(&self, npc: EntityIx) -> impl Iterator<Item = (&Claim, Range<Moment>)> {
        let old = self.superseded.iter().filter(move |old| old.npc == npc);
        let old =
            old.flat_map(|old| old.claims.iter().map(|claim| (claim, claim.from..claim.to.min(old.at))));
        let own = self.plans[npc].claims.iter().map(|claim| (claim, claim.from..claim.to));
        old.filter(|(_, during)| !during.is_empty()).chain(own)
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
