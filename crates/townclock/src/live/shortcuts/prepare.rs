//! Work that can be done before it is due, in whatever time a frame has to spare.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::guessed_days::GuessedDays;
use crate::live::Town;
use crate::plan::DropQueue;
use crate::space::Router;
use crate::state::EntityIx;

/// After so many advances with no time granted, the host is taken to have stopped granting it.
const PATIENCE: u8 = 3;

/// The work that waits for the host to call `prepare`.
#[derive(Clone, Default)]
pub(crate) struct SpareTime {
    /// How many more advances may pass before work is no longer left for later.
    patience: u8,
    /// Whether the host grants time by the clock, which not every platform has.
    has_clock: bool,
    /// The time that doors and rollovers have taken at once since the last grant.
    spent: Duration,
    pub drop_queue: Vec<DropQueue>,
    /// Routers that have been replaced. Freeing their caches takes a while.
    old_routers: Vec<Arc<Router>>,
    /// Puppets whose walks to come may have no routes yet.
    unrouted: Vec<EntityIx>,
    pub tomorrow: Option<Box<GuessedDays>>,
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

    pub fn drop_later(&mut self, router: Arc<Router>) {
        self.old_routers.extend(self.is_granted().then_some(router));
    }

    /// Drops all waiting work. It is called after the state has been replaced, or its rows renumbered.
    pub fn forget(&mut self) {
        *self = Self {
            patience: self.patience,
            has_clock: self.has_clock,
            old_routers: std::mem::take(&mut self.old_routers),
            ..Self::default()
        };
    }
}

impl Town {
    /// Spends about this much time on work that would otherwise fall in one later frame: tomorrow's days,
    /// the ways round a door that has shut, the routes that puppets are about to walk, and the tables that
    /// speed up routes in a large world. Call it once a frame; with nothing to do it returns at once. Returns
    /// whether work is left.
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
            (Instant::now(), budget.saturating_sub(std::mem::take(&mut self.shortcuts.spare_time.spent)));
        self.shortcuts.spare_time.has_clock = true;
        self.prepare_while(|| start.elapsed() < budget)
    }

    /// Does work that cannot wait, and takes its time out of the next grant.
    pub(in crate::live) fn on_budget<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (before, is_timed) = (
            self.shortcuts.spare_time.spent,
            self.shortcuts.spare_time.has_clock && self.shortcuts.spare_time.is_granted(),
        );
        let start = is_timed.then(Instant::now);
        let result = work(self);
        self.shortcuts.spare_time.spent = before + start.map_or(Duration::ZERO, |start| start.elapsed());
        result
    }

    /// As [`prepare`](Self::prepare), for as long as `has_time` says. It is asked before each small piece
    /// of work.
    pub fn prepare_while(&mut self, mut has_time: impl FnMut() -> bool) -> bool {
        if !self.shortcuts.spare_time.is_granted() {
            self.shortcuts.spare_time.unrouted = self.presence.puppets.keys().copied().collect();
        }
        self.shortcuts.spare_time.patience = PATIENCE;
        let router = self.router.clone();
        router.note_spare_time();
        router.without_table_builds(|| {
            while has_time() {
                let has_worked =
                    self.go_on_with_detour() || route_a_walk(self) || drop_some(self) || self.plan_ahead();
                // Tables come last, since nothing is due that cannot be done without them.
                if !(has_worked || router.build_slice()) {
                    return false;
                }
            }
            true
        })
    }
}

fn route_a_walk(town: &mut Town) -> bool {
    let Some(&npc) = town.shortcuts.spare_time.unrouted.last() else { return false };
    let plan = town.plans.day(npc).filter(|_| town.presence.has_puppet(npc)).map(|day| day.open());
    let to_come = plan.iter().flat_map(|plan| &plan.steps[plan.index_at(town.state.now)..]);
    match to_come.filter_map(|step| step.walk()).find(|walk| walk.route.get().is_none()) {
        Some(walk) => _ = walk.route(&town.router),
        None => _ = town.shortcuts.spare_time.unrouted.pop(),
    }
    true
}

fn drop_some(town: &mut Town) -> bool {
    let drop_queue = &mut town.shortcuts.spare_time.drop_queue;
    drop_queue.last_mut().is_some_and(DropQueue::free_some)
        || drop_queue.pop().is_some()
        || town.shortcuts.spare_time.old_routers.pop().is_some()
}
