//! Work that can be done before it is due, in whatever time a frame has to spare.

use std::time::{Duration, Instant};

use super::Town;
use super::tomorrow::Tomorrow;
use crate::plan::Litter;
use crate::state::EntityIx;

/// After so many advances with no time granted, the host is taken to have stopped granting it.
const PATIENCE: u8 = 3;

#[derive(Clone, Default)]
pub(super) struct SpareTime {
    /// How many more advances may pass before work is no longer left for later.
    patience: u8,
    /// Whether the host grants time by the clock, which not every platform has.
    has_clock: bool,
    /// What doors and rollovers have had to do at once since the last grant.
    spent: Duration,
    pub litter: Vec<Litter>,
    /// Puppets whose walks to come may have no routes yet.
    unrouted: Vec<EntityIx>,
    pub tomorrow: Option<Box<Tomorrow>>,
}

impl SpareTime {
    pub fn is_granted(&self) -> bool {
        self.patience > 0
    }

    pub fn note_advance(&mut self) {
        self.patience = self.patience.saturating_sub(1);
    }

    pub fn route_later(&mut self, puppet: EntityIx) {
        if self.is_granted() {
            self.unrouted.push(puppet);
        }
    }

    /// After the state has been replaced, or its rows renumbered.
    pub fn forget(&mut self) {
        *self = Self { patience: self.patience, has_clock: self.has_clock, ..Self::default() };
    }
}

impl Town {
    /// Spends about this much time on work that would otherwise fall in one later frame: tomorrow's days,
    /// the ways round a door that has shut, and the routes that puppets are about to walk. Call it once
    /// a frame; with nothing to do it returns at once. Returns whether work is left.
    ///
    /// What a rollover or a door has had to do at once since the last call counts against the budget.
    ///
    /// It changes no position and no [`hash`](Self::hash). Until a crowd has taken in a shut door, one of
    /// them who now walks into view sooner may get her puppet a few frames late.
    ///
    /// # Panics
    /// On `wasm32-unknown-unknown`, which has no clock. Use [`prepare_while`](Self::prepare_while) there.
    pub fn prepare(&mut self, budget: Duration) -> bool {
        let (start, budget) =
            (Instant::now(), budget.saturating_sub(std::mem::take(&mut self.spare_time.spent)));
        self.spare_time.has_clock = true;
        self.prepare_while(|| start.elapsed() < budget)
    }

    /// Does work that cannot wait, and takes its time out of the next grant.
    pub(super) fn on_budget<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (before, is_timed) =
            (self.spare_time.spent, self.spare_time.has_clock && self.spare_time.is_granted());
        let start = is_timed.then(Instant::now);
        let result = work(self);
        self.spare_time.spent = before + start.map_or(Duration::ZERO, |start| start.elapsed());
        result
    }

    /// As [`prepare`](Self::prepare), for as long as `has_time` says. It is asked before each small piece
    /// of work.
    pub fn prepare_while(&mut self, mut has_time: impl FnMut() -> bool) -> bool {
        if !self.spare_time.is_granted() {
            self.spare_time.unrouted = self.watch.puppets.keys().copied().collect();
        }
        self.spare_time.patience = PATIENCE;
        let router = self.router.clone();
        router.in_a_hurry(|| {
            while has_time() {
                if !(self.go_on_with_detour()
                    || self.route_a_walk()
                    || self.free_litter()
                    || self.plan_ahead())
                {
                    return false;
                }
            }
            true
        })
    }

    fn route_a_walk(&mut self) -> bool {
        let Some(&npc) = self.spare_time.unrouted.last() else { return false };
        let plan = self.plans.day(npc).filter(|_| self.watch.has_puppet(npc)).map(|day| day.open());
        let to_come = plan.iter().flat_map(|plan| &plan.steps[plan.index_at(self.state.now)..]);
        match to_come.filter_map(|step| step.walk()).find(|walk| walk.route.get().is_none()) {
            Some(walk) => _ = walk.route(&self.router),
            None => _ = self.spare_time.unrouted.pop(),
        }
        true
    }

    fn free_litter(&mut self) -> bool {
        let litter = &mut self.spare_time.litter;
        litter.last_mut().is_some_and(Litter::free_some) || litter.pop().is_some()
    }
}
