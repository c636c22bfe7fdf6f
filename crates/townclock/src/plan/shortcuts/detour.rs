//! A change of doors or cells that cuts nobody off and frees nobody, such as one gate of several locking, or a barn going
//! up in a field.
//!
//! No claim changes by it, so each day can take it in alone and at any later time, with the same result.
//! A day does so when it is first read or written, or when the host grants time.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::chunks::Chunks;
use crate::content::{Content, Schedule};
use crate::plan::day::{DayRef, StoredDay};
use crate::plan::{Context, Doors, DropQueue, Plans, Start, Step};
use crate::space::{PortalId, Position, Router, RoutingState, Site};
use crate::state::{EntityIx, GameState};
use crate::time::Moment;

/// Beyond so many doors at once, it is cheaper to compile anew than to look for a way round each.
const MOST_DOORS: usize = 16;
/// The same, for the cells round what has been built.
const MOST_BORDER_CELLS: usize = 256;

#[derive(Clone, Debug)]
pub(crate) struct Detour {
    /// What is now closed to everyone.
    common: Arc<RoutingState>,
    /// The doors that have opened or closed, in order.
    changed: Vec<PortalId>,
    /// The cells that patches have closed or reopened, in order.
    cells: Vec<Site>,
}

/// A detour, and the days that were there before it.
#[derive(Clone, Debug)]
pub(in crate::plan) struct Backlog {
    shared: Arc<DetourSnapshot>,
    /// The rows before this one have applied it.
    done: usize,
}

#[derive(Debug)]
struct DetourSnapshot {
    detour: Detour,
    content: Arc<Content>,
    router: Arc<Router>,
    /// The state when the doors changed.
    state: GameState,
    start: Start,
    before: Chunks<StoredDay>,
    after: Box<[OnceLock<StoredDay>]>,
}

impl Detour {
    /// Returns `None` unless every walker can get round each door that differs. `before` is what was closed to
    /// everyone.
    pub fn find(context: Context, before: &[PortalId], doors: &Doors) -> Option<Self> {
        let common = doors.common().clone();
        let only_in = |one: &[PortalId], other: &[PortalId]| {
            Vec::from_iter(one.iter().copied().filter(|door| other.binary_search(door).is_err()))
        };
        let mut changed = [only_in(before, &common.closed), only_in(&common.closed, before)].concat();
        changed.sort_unstable();
        let mut closed = [&common.closed, &changed[..], doors.personal()].concat();
        closed.sort_unstable();
        closed.dedup();
        let strictest = RoutingState { closed: closed.into(), blocked: common.blocked.clone() };
        let has_way_round = |&door: &PortalId| context.router.has_way_round(door, &strictest);
        (changed.len() <= MOST_DOORS && changed.iter().all(has_way_round)).then_some(Self {
            common,
            changed,
            cells: Vec::new(),
        })
    }

    /// Returns `None` unless every walker can get round these cells, which are sorted and hold no place.
    pub fn round_cells(
        Context { content, router, .. }: Context,
        cells: &[Site],
        doors: &Doors,
    ) -> Option<Self> {
        let (common, is_changed) = (doors.common().clone(), |site: &Site| cells.binary_search(site).is_ok());
        content
            .atlas
            .portals()
            .iter()
            .all(|portal| ![portal.from, portal.to].iter().any(is_changed))
            .then_some(())?;
        let mut closed = [&common.closed, doors.personal()].concat();
        closed.sort_unstable();
        let blocked = common.blocked.iter().chain(cells.iter().copied()).collect();
        let strictest = RoutingState { closed: closed.into(), blocked };
        for cells in cells.chunk_by(|one, other| one.world == other.world) {
            let grid = content.atlas.terrain(cells[0].world).grid()?;
            // A seat has no way round.
            let is_by_a_solid = |site: &Site| grid.is_beside_a_solid(site.node);
            (!cells.iter().any(is_by_a_solid)).then_some(())?;
            // Whoever is built on may be put anywhere on this border.
            let around = content.closed.spread_from(grid, cells.iter().copied());
            let border = around.filter(|site| !is_changed(site) && !content.closed.contains(*site));
            let border = Vec::from_iter(border.map(Position::from).take(MOST_BORDER_CELLS + 1));
            let mut in_a_ring = border.iter().zip(border.iter().cycle().skip(1));
            let is_joined = (1..=MOST_BORDER_CELLS).contains(&border.len())
                && in_a_ring.all(|(from, to)| router.reaches(from, to, &strictest));
            is_joined.then_some(())?;
        }
        Some(Self { common, changed: Vec::new(), cells: cells.to_vec() })
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.cells.is_empty()
    }

    fn applied_to(&self, routing: &RoutingState) -> Arc<RoutingState> {
        let kept = routing.closed.iter().filter(|door| self.changed.binary_search(door).is_err());
        let mut closed: Vec<PortalId> = kept.chain(&*self.common.closed).copied().collect();
        closed.sort_unstable();
        closed.dedup();
        match closed[..] == *self.common.closed {
            true => self.common.clone(),
            false => Arc::new(RoutingState { closed: closed.into(), blocked: self.common.blocked.clone() }),
        }
    }
}

impl Backlog {
    pub fn up_to_date<'a>(
        &'a self,
        npc: EntityIx,
        day: &'a StoredDay,
        events: &[Arc<Schedule>],
    ) -> &'a StoredDay {
        if !self.shared.before.get(npc.row()).is_some_and(|old| old.is_clone_of(day)) {
            return day;
        }
        self.shared.after[npc.row()].get_or_init(|| self.shared.rerouted(npc, day, events))
    }
}

impl DetourSnapshot {
    fn rerouted(&self, npc: EntityIx, day: &StoredDay, events: &[Arc<Schedule>]) -> StoredDay {
        let Self { detour, content, router, state, start, .. } = self;
        let (context, old) = (Context { content, router, state }, day.read(events));
        let routing = detour.applied_to(old.routing());
        let job = context.job_on_changed_cell(old, &detour.cells);
        if routing == *old.routing() && job.is_none() {
            return day.clone();
        }
        let mut plan = old.plan().into_owned();
        let is_affected =
            job.is_some() || context.would_walk_otherwise(&state.entities[npc], &plan, &routing);
        if is_affected {
            plan.routing = routing;
            let played = start.played(&plan, state.now);
            context.lay(&state.entities[npc], &mut plan, &job.unwrap_or_default(), None, played, None);
        } else {
            plan.take_routing(context, routing);
        }
        // Somebody is looking at an open day, and would only have to find its routes again.
        match old {
            DayRef::Open(_) => StoredDay::Open(Arc::new(plan)),
            DayRef::Packed(..) | DayRef::Folded(_) => {
                StoredDay::packed_if_plain(context, npc, plan, events, None)
            }
        }
    }

    /// Returns a time before which the detour brings her no trigger, or `None` if it would take a route to tell.
    fn quiet_until(&self, npc: EntityIx, day: &StoredDay, events: &[Arc<Schedule>]) -> Option<Moment> {
        let (plan, now) = (day.read(events).plan(), self.state.now);
        let left = &plan.steps[plan.index_at(self.start.played_until(now))..];
        let hangs_on_routes = |step: &Step| step.starts_by_route() || step.depends_on_every_door();
        let routing = self.detour.applied_to(&plan.routing);
        let is_within = |few: &RoutingState, many: &RoutingState| {
            few.closed.iter().all(|&door| many.is_closed(door)) && few.blocked.is_subset(&many.blocked)
        };
        // A walker keeps a route that is still open, and a way round a shut door is no shorter.
        let arrives_no_sooner = left[0].walk().is_none_or(|walk| {
            is_within(&routing, &plan.routing)
                || is_within(&walk.routing, &routing) && self.router.costs_are_lengths()
        });
        let may_set_off = plan.arrivals_ahead(&self.state.entities[npc]).next().is_some();
        let context = Context { content: &self.content, router: &self.router, state: &self.state };
        let is_moved = || context.job_on_changed_cell(day.read(events), &self.detour.cells).is_some();
        (arrives_no_sooner
            && !may_set_off
            && !plan.waits_for_walks(&self.state.entities[npc])
            && !left.iter().any(hangs_on_routes)
            && !is_moved())
        .then(|| left.get(1).map_or(now.next_rollover(), |next| next.start))
    }
}

impl Plans {
    /// Starts a detour. The one before must be finished.
    pub fn begin_detour(
        &mut self,
        detour: Detour,
        (content, router): (Arc<Content>, Arc<Router>),
        state: GameState,
        start: Start,
    ) {
        let after = std::iter::repeat_with(OnceLock::new).take(state.entities.row_count()).collect();
        let shared =
            DetourSnapshot { detour, content, router, state, start, before: self.days.clone(), after };
        self.backlog = Some(Backlog { shared: Arc::new(shared), done: 0 });
    }

    pub fn has_backlog(&self) -> bool {
        self.backlog.is_some()
    }

    /// Applies the detour to the next row, and returns that row. After the last it ends the backlog, and puts the old
    /// days in `drop_queue`.
    pub fn next_in_backlog(&mut self, drop_queue: &mut Vec<DropQueue>) -> Option<EntityIx> {
        let backlog = self.backlog.as_mut()?;
        if backlog.done == backlog.shared.after.len() {
            drop_queue.push(DropQueue(backlog.shared.before.clone()));
            self.backlog = None;
            return None;
        }
        let npc = EntityIx::at(backlog.done);
        backlog.done += 1;
        self.take_in_detour(npc);
        Some(npc)
    }

    pub fn finish_detour(&mut self) {
        while self.next_in_backlog(&mut Vec::new()).is_some() {}
    }

    pub fn with_detour_finished(&self) -> Cow<'_, Self> {
        let mut plans = Cow::Borrowed(self);
        if self.has_backlog() {
            plans.to_mut().finish_detour();
        }
        plans
    }

    /// The NPCs of whom the host may hear at other times when their routes change, even unwatched.
    pub fn timed_by_routes(&self, state: &GameState) -> impl Iterator<Item = EntityIx> {
        let days = self.days.iter().map(|(row, day)| (EntityIx::at(row), day));
        days.filter(|&(npc, day)| day.is_timed_by_routes(|| &state.entities[npc])).map(|(npc, _)| npc)
    }

    /// Returns a time before which the host would hear nothing of her under the detour, if it does not watch her.
    /// Returns `None` if she must be rerouted to tell.
    pub fn quiet_under_detour(&self, npc: EntityIx) -> Option<Moment> {
        let shared = &self.backlog.as_ref()?.shared;
        let (day, played) = (shared.before.get(npc.row())?, shared.start.played_until(shared.state.now));
        let until = shared.quiet_until(npc, day, &self.events)?;
        let next_trigger =
            || shared.rerouted(npc, day, &self.events).read(&self.events).next_heard(played, true);
        debug_assert!(next_trigger().is_none_or(|trigger| trigger >= until));
        Some(until)
    }

    pub fn take_in_detour(&mut self, npc: EntityIx) {
        if let Some(day) = self.backlog.as_ref().and_then(|_| self.stored(npc)).cloned() {
            self.put(npc, day);
        }
    }
}
