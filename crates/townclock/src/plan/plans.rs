//! Where everyone's compiled day is kept.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::day::{Day, DayRef};
use super::detour::Backlog;
use super::seating::Seating;
use super::{Context, Doors, PerSource, Plan};
use crate::chunks::Chunks;
use crate::content::{Content, Schedule};
use crate::space::{PortalId, Ways};
use crate::state::EntityIx;

/// Every NPC's compiled day. Clones share the days that neither has changed.
#[derive(Clone, Debug)]
pub(crate) struct Plans {
    /// By entity row; none for what is not an NPC.
    pub(super) days: Chunks<Day>,
    /// A change of doors that some of `days` have yet to take in. Whoever reads one gets it taken in.
    pub(super) backlog: Option<Backlog>,
    pub(super) seating: Seating,
    /// The schedules of the town's events, which packed days refer to.
    pub(super) events: Arc<[Arc<Schedule>]>,
    /// The portals that have a condition.
    locked: Arc<[PortalId]>,
    /// For these NPCs no condition is judged. The proof has judged them, for many cases at once.
    pub dictated: BTreeMap<EntityIx, Verdict>,
}

/// What conditions decide about an NPC's day.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub schedules: PerSource,
    pub ways: Arc<Ways>,
}

/// Days that are no longer needed, to be freed a few at a time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Litter(pub(super) Chunks<Day>);

impl Plans {
    pub fn new(content: &Content) -> Self {
        let locked = (0..)
            .zip(&content.doors)
            .filter(|(_, door)| door.when.is_some())
            .map(|(index, _)| PortalId(index));
        Self {
            days: Chunks::default(),
            backlog: None,
            seating: Seating::new(content),
            events: content.events.iter().map(|event| event.schedule.clone()).collect(),
            locked: locked.collect(),
            dictated: BTreeMap::new(),
        }
    }

    /// For days that are all [`dictated`](Self::dictated).
    pub fn with_no_locks(content: &Content) -> Self {
        Self { locked: Arc::default(), ..Self::new(content) }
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
        self.days.iter_warmed(Day::warm).map(|(row, day)| {
            let npc = EntityIx::at(row);
            (npc, self.up_to_date(npc, day).read(&self.events))
        })
    }

    /// Opens her day: see [`DayRef::open`].
    pub fn get(&self, npc: EntityIx) -> Option<&Plan> {
        self.day(npc).map(DayRef::open)
    }

    #[inline]
    pub(super) fn stored(&self, npc: EntityIx) -> Option<&Day> {
        Some(self.up_to_date(npc, self.days.get(npc.row())?))
    }

    #[inline]
    fn up_to_date<'a>(&'a self, npc: EntityIx, day: &'a Day) -> &'a Day {
        self.backlog.as_ref().map_or(day, |backlog| backlog.up_to_date(npc, day, &self.events))
    }

    pub(super) fn take(&mut self, npc: EntityIx) -> Option<Day> {
        self.take_in_detour(npc);
        self.days.slot(npc.row()).take()
    }

    pub(super) fn put(&mut self, npc: EntityIx, day: Day) {
        *self.days.slot(npc.row()) = Some(day);
    }

    pub fn doors(&self, context: Context) -> Doors {
        Doors::new(context, &self.locked)
    }

    /// Takes in a day as it is, seats and all.
    pub fn insert(&mut self, npc: EntityIx, plan: Arc<Plan>) {
        self.seating.list(npc, &plan.claims);
        self.put(npc, Day::Open(plan));
    }

    /// Lets her day take less room, if it is plain.
    pub fn pack(&mut self, context: Context, npc: EntityIx) {
        if let Some(day) = self.take(npc) {
            let day = context.packed(npc, day.into_plan(&self.events), &self.events);
            self.put(npc, day);
        }
    }

    /// Drops her day. The next compile hands her spots on.
    pub fn remove(&mut self, npc: EntityIx) {
        if let Some(day) = self.take(npc) {
            let claims = day.read(&self.events).claims();
            self.seating.unlist(npc, &claims);
            self.seating.unsettle(&claims);
        }
    }

    /// Every claim ends with its day, so this comes before a rollover.
    pub fn forget_claims(&mut self) {
        self.seating.unlist_all();
    }

    /// Replaces her day with the one that she has in `other`, if any, without its claims.
    pub fn copy_for_rollover(&mut self, npc: EntityIx, other: &Self) {
        self.remove(npc);
        *self.days.slot(npc.row()) = other.stored(npc).cloned();
    }

    /// The NPCs whose days were written to in either since one was cloned from the other.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = EntityIx> + 'a {
        self.days.differences(&other.days, Day::is_clone_of).map(EntityIx::at)
    }

    /// Moves each day to a new row: `rows` lists the old rows in their new order.
    pub fn renumber(&mut self, rows: impl Iterator<Item = EntityIx>) {
        let old = self.clone();
        (self.days, self.backlog) = Default::default();
        self.seating.unlist_all();
        for (new, row) in (0..).map(EntityIx).zip(rows) {
            if let Some(day) = old.stored(row) {
                self.seating.list(new, &day.read(&old.events).claims());
                self.put(new, day.clone());
            }
        }
    }

    pub fn into_litter(self) -> Litter {
        Litter(self.days)
    }
}

impl Context<'_> {
    pub(super) fn packed(&self, npc: EntityIx, plan: Plan, events: &[Arc<Schedule>]) -> Day {
        Day::packed_if_plain(plan, &self.state.entities[npc], events, self.state.now.day())
    }
}

impl Litter {
    /// Says whether there was any.
    pub fn free_some(&mut self) -> bool {
        self.0.shed()
    }
}

const HAS_A_DAY: &str = "every NPC has a compiled day";

impl Index<EntityIx> for Plans {
    type Output = Plan;

    fn index(&self, npc: EntityIx) -> &Plan {
        self.get(npc).expect(HAS_A_DAY)
    }
}

impl IndexMut<EntityIx> for Plans {
    fn index_mut(&mut self, npc: EntityIx) -> &mut Plan {
        self.take_in_detour(npc);
        let day = self.days.slot(npc.row()).as_mut().expect(HAS_A_DAY);
        if matches!(day, Day::Packed { .. }) {
            *day = Day::Open(Arc::new(day.clone().into_plan(&self.events)));
        }
        let Day::Open(plan) = day else { unreachable!("it has just been opened") };
        Arc::make_mut(plan)
    }
}
