//! The scenario under which the proof compiles one day.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Rolls;
use crate::space::RoutingState;
use crate::state::{EntityIx, FixedDice, HoursId, Picks, Scenario};
use crate::text::Name;
use crate::time::Moment;

/// What the dice and the conditions have decided. The proof evaluates conditions itself, for many cases at once.
#[derive(Debug, Default)]
pub(crate) struct FixedDay {
    pub rolls: Rolls,
    /// Each NPC's schedules and shut doors.
    pub npcs: BTreeMap<EntityIx, (Picks, Arc<RoutingState>)>,
    /// The entries of portals' hours that do not apply, each with its NPC.
    pub off_hours: BTreeSet<(Name, HoursId)>,
    asked_hours: Mutex<BTreeSet<(Name, HoursId)>>,
}

impl FixedDay {
    pub fn new(rolls: Rolls) -> Self {
        Self { rolls, ..Self::default() }
    }

    /// The entries that the compile has asked about. No other has had a say in the day.
    pub fn asked_hours(&self) -> MutexGuard<'_, BTreeSet<(Name, HoursId)>> {
        self.asked_hours.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Scenario for FixedDay {
    fn dice(&self, _now: Moment) -> Option<&dyn FixedDice> {
        Some(&self.rolls)
    }

    fn picks(&self, npc: EntityIx) -> Option<&Picks> {
        self.npcs.get(&npc).map(|(picks, _)| picks)
    }

    fn routing(&self, npc: EntityIx) -> Option<&Arc<RoutingState>> {
        self.npcs.get(&npc).map(|(_, routing)| routing)
    }

    fn hours_hold(&self, npc: &Name, hours: HoursId) -> Option<bool> {
        let asked = (npc.clone(), HoursId { days_later: hours.days_later.clamp(-1, 1), ..hours });
        let holds = !self.off_hours.contains(&asked);
        self.asked_hours().insert(asked);
        Some(holds)
    }
}
