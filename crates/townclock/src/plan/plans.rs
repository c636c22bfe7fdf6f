//! Where everyone's compiled day is kept.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::day::{DayRef, StoredDay};
use super::doors::WallCache;
use super::escorts::EscortIndex;
use super::reserve::seating::Seating;
use super::shortcuts::detour::Backlog;
use super::{Context, Doors, Plan};
use crate::chunks::Chunks;
use crate::content::{Content, Schedule};
use crate::space::{Obstacles, PortalId};
use crate::state::EntityIx;
use crate::time::Moment;

/// Every NPC's compiled day. Clones share the days that neither has changed.
#[derive(Clone, Debug)]
pub(crate) struct Plans {
    /// By entity row; none for what is not an NPC.
    pub(super) days: Chunks<StoredDay>,
    /// A detour that some of `days` have yet to apply. Reading a day applies it.
    pub(super) backlog: Option<Backlog>,
    pub(super) seating: Seating,
    pub(super) escorts: EscortIndex,
    /// The schedules of the town's events, which packed days refer to.
    pub(super) events: Arc<[Arc<Schedule>]>,
    /// The portals that have a condition.
    locked: Arc<[PortalId]>,
    walls: Arc<WallCache>,
    /// If this is false, every day is compiled in full when it is due, and is stored unpacked.
    pub takes_shortcuts: bool,
    /// If this is true, no step is dropped before the rollover. Saves and hashes are the same either way.
    pub keeps_whole_days: bool,
}

/// Days that are no longer needed, to be freed a few at a time.
#[derive(Clone, Debug, Default)]
pub(crate) struct DropQueue(pub(super) Chunks<StoredDay>);

impl Plans {
    pub fn new(content: &Content, takes_shortcuts: bool) -> Self {
        let locked = (0..)
            .zip(&content.doors)
            .filter(|(_, door)| door.when.is_some())
            .map(|(index, _)| PortalId(index));
        Self {
            days: Chunks::default(),
            backlog: None,
            seating: Seating::new(content),
            escorts: EscortIndex::default(),
            events: content.events.iter().map(|event| event.schedule.clone()).collect(),
            locked: locked.collect(),
            walls: Arc::default(),
            takes_shortcuts,
            keeps_whole_days: false,
        }
    }

    pub fn keeping_whole_days(self) -> Self {
        Self { keeps_whole_days: true, ..self }
    }

    pub fn emptied(&self) -> Self {
        let mut plans = Self { days: Chunks::default(), backlog: None, ..self.clone() };
        plans.forget_claims();
        plans
    }

    #[inline]
    pub fn day(&self, npc: EntityIx) -> Option<DayRef<'_>> {
        Some(self.stored(npc)?.read(&self.events))
    }

    pub fn iter(&self) -> impl Iterator<Item = (EntityIx, DayRef<'_>)> {
        self.days.iter_prefetched(StoredDay::prefetch).map(|(row, day)| {
            let npc = EntityIx::at(row);
            (npc, self.up_to_date(npc, day).read(&self.events))
        })
    }

    /// Those who have a day.
    pub fn npcs(&self) -> impl Iterator<Item = EntityIx> {
        self.days.iter().map(|(row, _)| EntityIx::at(row))
    }

    /// Returns her day, and leaves it unpacked: see [`DayRef::open`].
    pub fn get(&self, npc: EntityIx) -> Option<&Plan> {
        self.day(npc).map(DayRef::open)
    }

    #[inline]
    pub(super) fn stored(&self, npc: EntityIx) -> Option<&StoredDay> {
        Some(self.up_to_date(npc, self.days.get(npc.row())?))
    }

    #[inline]
    fn up_to_date<'a>(&'a self, npc: EntityIx, day: &'a StoredDay) -> &'a StoredDay {
        self.backlog.as_ref().map_or(day, |backlog| backlog.up_to_date(npc, day, &self.events))
    }

    pub(super) fn take(&mut self, npc: EntityIx) -> Option<StoredDay> {
        self.take_in_detour(npc);
        self.days.slot(npc.row()).take()
    }

    pub(super) fn put(&mut self, npc: EntityIx, day: StoredDay) {
        *self.days.slot(npc.row()) = Some(day);
    }

    pub fn doors(&self, context: Context) -> Doors {
        Doors::new(context, &self.locked, &self.walls)
    }

    /// It must be called when the content has gained places.
    pub fn note_new_places(&mut self, content: &Content) {
        self.seating.find_venues(content);
    }

    /// It must be called when the content has other walls.
    pub fn forget_walls(&mut self) {
        self.walls = Arc::default();
    }

    /// The blocked cells, with those of the walls that stand.
    pub fn obstacles(&self, context: Context) -> Obstacles {
        self.walls.obstacles(context)
    }

    /// Stores a day, and lists its claims.
    pub fn insert(&mut self, context: Context, npc: EntityIx, plan: Plan) {
        self.seating.list(npc, &plan.claims);
        self.escorts.note(npc, &plan);
        self.put(npc, self.stored_form(context, npc, plan, None));
    }

    /// As [`insert`](Self::insert), for a day that others hold too.
    pub fn insert_shared(&mut self, npc: EntityIx, plan: Arc<Plan>) {
        self.seating.list(npc, &plan.claims);
        self.escorts.note(npc, &plan);
        self.put(npc, StoredDay::Open(plan));
    }

    /// For `laid_from`, see [`FoldedPlan::new`](super::FoldedPlan::new).
    pub(super) fn stored_form(
        &self,
        context: Context,
        npc: EntityIx,
        plan: Plan,
        laid_from: Option<usize>,
    ) -> StoredDay {
        match self.takes_shortcuts {
            true => StoredDay::packed_if_plain(context, npc, plan, &self.events, laid_from),
            false => StoredDay::Open(Arc::new(plan)),
        }
    }

    pub fn packed_days(&self) -> usize {
        self.days.iter().filter(|(_, day)| !matches!(day, StoredDay::Open(_))).count()
    }

    /// Drops her day. The next compile hands her spots on.
    pub fn remove(&mut self, npc: EntityIx, now: Moment) {
        if let Some(day) = self.take(npc) {
            let mut claims = day.read(&self.events).claims().into_owned();
            self.seating.unlist(npc, &claims);
            // A save holds no claim that is over, so such a claim must have no say.
            claims.retain(|claim| claim.to > now);
            self.seating.unsettle(&claims);
        }
    }

    /// Has the next compile settle every seat again, keeping what it can.
    pub fn unsettle_all(&mut self) {
        self.seating.unsettle_all();
    }

    pub fn has_claims(&self) -> bool {
        self.seating.has_claimants()
    }

    /// Whether the length of a route may decide who gets a spot.
    pub fn seats_go_by_routes(&self) -> bool {
        self.seating.goes_by_routes
    }

    /// Forgets who has claims where, and who follows whom. It comes before a rollover, since both end with the day.
    pub fn forget_claims(&mut self) {
        self.escorts = EscortIndex::default();
        self.seating.unlist_all();
    }

    /// Drops the other NPCs' days, and forgets everyone's claims. It comes before a rollover.
    pub fn retain(&mut self, is_kept: impl Fn(EntityIx) -> bool) {
        self.forget_claims();
        Vec::from_iter(self.npcs().filter(|&npc| !is_kept(npc)))
            .into_iter()
            .for_each(|npc| drop(self.take(npc)));
    }

    /// Adds the days that `other` has, without their claims. It comes before a rollover.
    pub fn add_days(&mut self, other: &Self) {
        other.days.iter().for_each(|(row, day)| self.put(EntityIx::at(row), day.clone()));
    }

    /// Replaces her day with the one that she has in `other`, if any, without its claims.
    pub fn copy_for_rollover(&mut self, npc: EntityIx, other: &Self) {
        self.remove(npc, Moment::START);
        *self.days.slot(npc.row()) = other.stored(npc).cloned();
    }

    /// The NPCs whose days were written to in either since one was cloned from the other.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = EntityIx> + 'a {
        self.days.differences(&other.days, StoredDay::is_clone_of).map(EntityIx::at)
    }

    /// Moves each day to a new row: `rows` lists the old rows in their new order.
    pub fn renumber(&mut self, rows: impl Iterator<Item = EntityIx>) {
        let old = self.clone();
        (self.days, self.backlog, self.escorts) = Default::default();
        self.seating.unlist_all();
        for (new, row) in (0..).map(EntityIx).zip(rows) {
            if let Some(day) = old.stored(row) {
                self.put_and_list(new, day.clone());
            }
        }
    }

    /// Stores a day as it is, and lists its claims and its leaders.
    pub(super) fn put_and_list(&mut self, npc: EntityIx, day: StoredDay) {
        self.seating.list(npc, &day.read(&self.events).claims());
        if let StoredDay::Open(plan) = &day {
            self.escorts.note(npc, plan);
        }
        self.put(npc, day);
    }

    pub fn into_drop_queue(self) -> DropQueue {
        DropQueue(self.days)
    }
}

impl DropQueue {
    /// Frees a few days. Returns whether there were any.
    pub fn free_some(&mut self) -> bool {
        self.0.drop_last_chunk()
    }
}

const HAS_A_DAY: &str = "every NPC has a compiled day";

impl Index<EntityIx> for Plans {
    type Output = Plan;

    #[inline]
    fn index(&self, npc: EntityIx) -> &Plan {
        self.get(npc).expect(HAS_A_DAY)
    }
}

impl IndexMut<EntityIx> for Plans {
    fn index_mut(&mut self, npc: EntityIx) -> &mut Plan {
        self.take_in_detour(npc);
        let day = self.days.slot(npc.row()).as_mut().expect(HAS_A_DAY);
        if !matches!(day, StoredDay::Open(_)) {
            *day = StoredDay::Open(Arc::new(day.clone().into_plan(&self.events)));
        }
        let StoredDay::Open(plan) = day else { unreachable!("it has just been opened") };
        Arc::make_mut(plan)
    }
}
