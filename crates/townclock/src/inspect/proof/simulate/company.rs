//! Reads a compiled day for the meetings that she is kept from, and the leaders whom she loses.

use super::outcome::{DayFault, DayFaultKind};
use super::simulator::Simulator;
use crate::plan::{Step, Trigger, TriggerKind};
use crate::space::{PortalId, RoutingState};
use crate::state::{BlockInstance, EntityIx, Origin};

impl Simulator<'_> {
    /// The meetings of today that another schedule keeps her from, of those that have none of the `known` faults.
    pub fn missed_meetings(&self, npc: EntityIx, known: &[DayFault]) -> Vec<DayFault> {
        let (plan, day) = (&self.plans[npc], self.state.now.day());
        let meetings = plan.picks.today.iter().filter(|schedule| schedule.is_meeting());
        let missed = meetings.filter_map(|schedule| {
            let start = self.dawn().plus_minutes(schedule.blocks[0].start.into());
            let instance =
                Some(BlockInstance { origin: Origin::Schedule(schedule.clone()), index: 0, day, start });
            // A clock fact may have called it only after its time, and a beat may take her from anything.
            let is_foreseen =
                !self.superseded.iter().any(|old| old.npc == npc && old.is_switch && old.at > start);
            let by =
                plan.step_at(start).instance.clone().filter(|by| matches!(by.origin, Origin::Schedule(_)))?;
            let is_new =
                Some(&by) != instance.as_ref() && known.iter().all(|fault| fault.instance != instance);
            (is_foreseen && is_new && start < self.dawn().next_rollover()).then_some(())?;
            let arrival =
                plan.steps.iter().find(|step| step.instance == instance && step.meeting().is_some());
            let kind = DayFaultKind::KeptAway { by, arrives: arrival.map(|step| self.time(step.start)) };
            Some(DayFault { instance, kind, at: self.time(start), is_excused: false })
        });
        missed.collect()
    }

    /// Each time today that she is shut off from a leader, or falls behind one.
    pub fn left_behind(&self, npc: EntityIx) -> Vec<DayFault> {
        let fault = |before: &Step, step: &Step| {
            step.escort().filter(|_| step.start >= self.dawn())?;
            let is_trouble =
                |kind: &TriggerKind| matches!(kind, TriggerKind::Blocked | TriggerKind::FallBehind);
            let trouble = Trigger::between(before, step).map(|trigger| trigger.kind).find(is_trouble)?;
            let (from, at) = (self.context().position(step, step.start)?, self.time(step.start));
            let goal = self.plans.goal_of(self.context(), &self.state.entities[npc], step, step.start);
            let stops_her = |&portal: &PortalId| {
                self.routing_at(npc, step.start).is_closed(portal)
                    || self.content.door(portal).timetable.is_some()
            };
            let portal =
                goal.and_then(|to| self.router.portals(&from, &to, &RoutingState::default()).find(stops_her));
            let kind =
                DayFaultKind::LeftBehind { from, at, is_blocked: trouble == TriggerKind::Blocked, portal };
            Some(DayFault { instance: step.instance.clone(), kind, at, is_excused: false })
        };
        self.plans[npc].steps.windows(2).filter_map(|pair| fault(&pair[0], &pair[1])).collect()
    }
}
