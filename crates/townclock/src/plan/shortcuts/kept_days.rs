//! Copies a compiled day into a game of another version of the town, in which it would be compiled just the same.

use std::sync::{Arc, OnceLock};

use super::packed::Packed;
use crate::content::{EntityDef, Schedule};
use crate::plan::day::StoredDay;
use crate::plan::{Picks, Plan, Plans};
use crate::state::{EntityIx, Origin};

impl Plans {
    /// Her two definitions must have matching schedules, and so must the events. She must have no override.
    pub fn copy_day(&mut self, npc: EntityIx, old: &Self, [old_def, def]: [&Arc<EntityDef>; 2]) {
        let Some(day) = old.stored(npc) else { return };
        let matching = |schedule: &Arc<Schedule>| {
            let found =
                schedules(old_def, old).zip(schedules(def, self)).find(|(old, _)| Arc::ptr_eq(old, schedule));
            found.expect("a day has only her own schedules and the events").1.clone()
        };
        let day = match day {
            StoredDay::Open(plan) => StoredDay::Open(Arc::new(with_schedules(plan, matching))),
            StoredDay::Folded(day) => {
                StoredDay::Folded(Arc::new(day.with_outline(with_schedules(&day.outline, matching))))
            }
            &StoredDay::Packed { ref packed, has_trouble, is_timed_by_routes } => {
                let packed = Arc::new(Packed {
                    def: def.clone(),
                    settings: packed.settings.clone(),
                    packed_steps: packed.packed_steps.clone(),
                    seats: packed.seats.clone(),
                    extras: packed.extras.clone(),
                    opened: OnceLock::new(),
                    ..**packed
                });
                StoredDay::Packed { packed, has_trouble, is_timed_by_routes }
            }
        };
        self.put_and_list(npc, day);
    }
}

fn schedules<'a>(def: &'a EntityDef, plans: &'a Plans) -> impl Iterator<Item = &'a Arc<Schedule>> {
    def.npc.iter().flat_map(|npc| npc.schedules.iter()).chain(plans.events.iter())
}

fn with_schedules(plan: &Plan, matching: impl Fn(&Arc<Schedule>) -> Arc<Schedule>) -> Plan {
    let picks = Picks::from_lists(plan.picks.lists().map(|list| list.iter().map(&matching).collect()));
    let (mut steps, mut claims) = (plan.steps.clone(), plan.claims.clone());
    let of_steps = steps.iter_mut().flat_map(|step| &mut step.instance);
    for instance in of_steps.chain(claims.iter_mut().map(|claim| &mut claim.instance)) {
        if let Origin::Schedule(schedule) = &mut instance.origin {
            *schedule = matching(schedule);
        }
    }
    Plan { steps, claims, picks, routing: plan.routing.clone() }
}
