//! The scenario under which the proof compiles one day.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Rolls;
use crate::space::RoutingState;
use crate::state::{EntityIx, FixedDice, Picks, Scenario};
use crate::time::Moment;

/// What the dice and the conditions have decided. The proof evaluates conditions itself, for many cases at once.
#[derive(Debug, Default)]
pub(crate) struct FixedDay {
    pub rolls: Rolls,
    /// Each NPC's schedules and shut doors.
    pub npcs: BTreeMap<EntityIx, (Picks, Arc<RoutingState>)>,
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
}
