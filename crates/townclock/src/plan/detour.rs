//! A change of doors that cuts nobody off and frees nobody, such as one gate of several locking.
//!
//! No claim changes by it, so each day can take it in alone and at any later time, with the same result.
//! A day does so when it is first read or written, or when the host grants time.

use std::sync::{Arc, OnceLock};

use super::day::{Day, DayRef};
use super::{Context, Doors, Job, Litter, Plans, Pose, Start, Step};
use crate::chunks::Chunks;
use crate::content::{Content, Schedule, Timing};
use crate::space::{PortalId, Router, Ways};
use crate::state::{EntityIx, State};
use crate::time::Moment;

/// Beyond so many doors at once, it is cheaper to compile anew than to look for a way round each.
const MOST_DOORS: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Detour {
    /// What is now closed to everyone.
    common: Arc<Ways>,
    /// Sorted: the doors that have opened or closed.
    changed: Vec<PortalId>,
}

/// A detour, and the days that were there before it.
#[derive(Clone, Debug)]
pub(super) struct Backlog {
    shared: Arc<Shared>,
    /// The rows before this one have taken it in.
    done: usize,
}

#[derive(Debug)]
struct Shared {
    detour: Detour,
    content: Arc<Content>,
    router: Arc<Router>,
    /// As it was when the doors changed.
    state: State,
    start: Start,
    before: Chunks<Day>,
    after: Box<[OnceLock<Day>]>,
}

impl Detour {
    /// `before` is what was closed to everyone. None unless every walker can get round each door that differs.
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
        let strictest = Ways { closed: closed.into(), blocked: common.blocked.clone() };
        let has_way_round = |door: &PortalId| {
            let portal = context.content.atlas.portals()[door.0 as usize];
            let (from, to) = (portal.from.into(), portal.to.into());
            context.router.reaches(&from, &to, &strictest) && context.router.reaches(&to, &from, &strictest)
        };
        (changed.len() <= MOST_DOORS && changed.iter().all(has_way_round)).then_some(Self { common, changed })
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty()
    }

    fn applied_to(&self, ways: &Ways) -> Arc<Ways> {
        let kept = ways.closed.iter().filter(|door| self.changed.binary_search(door).is_err());
        let mut closed: Vec<PortalId> = kept.chain(&*self.common.closed).copied().collect();
        closed.sort_unstable();
        closed.dedup();
        match closed[..] == *self.common.closed {
            true => self.common.clone(),
            false => Arc::new(Ways { closed: closed.into(), blocked: ways.blocked.clone() }),
        }
    }
}

impl Backlog {
    pub fn up_to_date<'a>(&'a self, npc: EntityIx, day: &'a Day, events: &[Arc<Schedule>]) -> &'a Day {
        if !self.shared.before.get(npc.row()).is_some_and(|old| old.is_clone_of(day)) {
            return day;
        }
        self.shared.after[npc.row()].get_or_init(|| self.shared.rerouted(npc, day, events))
    }
}

impl Shared {
    fn rerouted(&self, npc: EntityIx, day: &Day, events: &[Arc<Schedule>]) -> Day {
        let Self { detour, content, router, state, start, .. } = self;
        let (context, old) = (Context { content, router, state }, day.read(events));
        let ways = detour.applied_to(old.ways());
        if ways == *old.ways() {
            return day.clone();
        }
        let mut plan = old.plan().into_owned();
        let is_affected = context.would_walk_otherwise(&plan, &ways);
        plan.ways = ways;
        if is_affected {
            context.lay(&state.entities[npc], &mut plan, &Job::Changed, None, *start);
        }
        // Somebody is looking at an open day, and would only have to find its routes again.
        match old {
            DayRef::Open(_) => Day::Open(Arc::new(plan)),
            DayRef::Packed(..) => context.packed(npc, plan, events),
        }
    }

    /// The detour brings her no cue before this. It takes no routing to tell, and so cannot always be told.
    fn quiet_until(&self, day: &Day, events: &[Arc<Schedule>]) -> Option<Moment> {
        let (plan, now) = (day.read(events).plan(), self.state.now);
        let left = &plan.steps[plan.index_at(self.start.played_until(now))..];
        let hangs_on_routes = |step: &Step| {
            let leaves_early = step.duty.as_ref().is_some_and(|duty| duty.block().timing == Timing::Arrive);
            leaves_early || step.round.is_some() || step.pose() == Some(Pose::Blocked)
        };
        let ways = self.detour.applied_to(&plan.ways);
        let is_within = |few: &Ways, many: &Ways| few.closed.iter().all(|&door| many.is_closed(door));
        // A walker keeps a route that is still open, and a way round a shut door is no shorter.
        let arrives_no_sooner = left[0].walk().is_none_or(|walk| {
            is_within(&ways, &plan.ways)
                || walk.ways == plan.ways && is_within(&plan.ways, &ways) && self.router.costs_are_lengths()
        });
        (arrives_no_sooner && !left.iter().any(hangs_on_routes))
            .then(|| left.get(1).map_or(now.next_rollover(), |next| next.start))
    }
}

impl Plans {
    /// There must be no backlog.
    pub fn begin_detour(
        &mut self,
        detour: Detour,
        (content, router): (Arc<Content>, Arc<Router>),
        state: State,
        start: Start,
    ) {
        let after = std::iter::repeat_with(OnceLock::new).take(state.entities.row_count()).collect();
        let shared = Shared { detour, content, router, state, start, before: self.days.clone(), after };
        self.backlog = Some(Backlog { shared: Arc::new(shared), done: 0 });
    }

    pub fn has_backlog(&self) -> bool {
        self.backlog.is_some()
    }

    /// The next row that may not have taken the detour in. After the last, the backlog is gone, and
    /// `litter` holds the old days.
    pub fn next_in_backlog(&mut self, litter: &mut Vec<Litter>) -> Option<EntityIx> {
        let backlog = self.backlog.as_mut()?;
        if backlog.done == backlog.shared.after.len() {
            litter.push(Litter(backlog.shared.before.clone()));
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

    /// The NPCs of whom the host may hear at other times when their routes change, even unwatched.
    pub fn timed_by_routes(&self) -> impl Iterator<Item = EntityIx> {
        self.days.iter().filter(|(_, day)| day.is_timed_by_routes()).map(|(row, _)| EntityIx::at(row))
    }

    /// Until when the host would hear nothing of her, unwatched, once she had taken in the detour. None if
    /// she must take it in to tell.
    pub fn quiet_under_detour(&self, npc: EntityIx) -> Option<Moment> {
        let shared = &self.backlog.as_ref()?.shared;
        let (day, played) = (shared.before.get(npc.row())?, shared.start.played_until(shared.state.now));
        let until = shared.quiet_until(day, &self.events)?;
        let next_cue = || shared.rerouted(npc, day, &self.events).read(&self.events).next_heard(played, true);
        debug_assert!(next_cue().is_none_or(|cue| cue >= until));
        Some(until)
    }

    pub fn take_in_detour(&mut self, npc: EntityIx) {
        if let Some(day) = self.backlog.as_ref().and_then(|_| self.stored(npc)).cloned() {
            self.put(npc, day);
        }
    }
}
