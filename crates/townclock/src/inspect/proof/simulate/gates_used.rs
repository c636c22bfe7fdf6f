//! The gates that had a say in the day last compiled. Shutting any other would change nothing.

use super::outcome::DayFaultKind;
use super::simulator::Simulator;
use crate::content::Speed;
use crate::inspect::proof::cases::locks::{Gate, Lock};
use crate::plan::{Crossing, Traveller};
use crate::space::{Position, RouteScope, RoutingState};
use crate::state::EntityIx;
use crate::time::Moment;

impl Simulator<'_> {
    /// Returns the locks of those gates, and of `more`.
    pub fn locks_used(&self, npc: EntityIx, more: Vec<Gate>) -> Vec<Lock> {
        if self.content.doors.is_empty() && self.content.walls.is_empty() {
            return Vec::new();
        }
        let mut gates = self.gates_used(npc);
        gates.extend(more);
        gates.extend(self.superseded.iter().filter(|old| old.npc == npc).flat_map(|old| &old.gates));
        if self.router.has_timed_links() {
            // Working out when she should have left reads hours too.
            for fault in self.faults(npc) {
                if let (DayFaultKind::Missed(trip), Some(instance)) = (&fault.kind, &fault.instance) {
                    // With the way to the timed portal shut, she would set off by another.
                    let leaves = self.dawn().plus_millis(trip.leaves);
                    let speed = self.context().speed(&self.state.entities[npc], Some(instance.block()));
                    let traveller = self.traveller(npc, self.routing_at(npc, leaves), speed);
                    self.note_journey_gates(&traveller, [&trip.from, &trip.to.at], leaves, &mut gates);
                }
            }
            let (id, asked) = (self.state.entities[npc].id(), self.fixed.asked_hours());
            gates.extend(asked.iter().filter(|(own, _)| own == id).map(|&(_, hours)| Gate::Hours(hours)));
        }
        gates.into_iter().flat_map(|gate| gate.locks(self.content, &self.clock_facts)).collect()
    }

    /// The doors and walls that her day went through, or counted on.
    pub fn gates_used(&self, npc: EntityIx) -> Vec<Gate> {
        let (plan, mut used) = (&self.plans[npc], Vec::new());
        // A new game's steps begin with the night before, under the same doors.
        let (is_new_game, context) = (self.dawn() == Moment::START, self.context());
        let night = plan.steps.iter().take_while(|step| is_new_game && step.start < Moment::START);
        for step in night.chain(self.todays_steps(npc).map(|(step, _)| step)) {
            if let Some(walk) = step.walk() {
                self.note_gates([&walk.from, &walk.to], &walk.routing, walk.roam, &mut used);
            }
            let leaves = if is_new_game { step.start } else { step.start.max(self.dawn()) };
            if let Some((part, from)) =
                step.journey().and_then(|part| Some((part, context.position(step, leaves)?)))
            {
                used.extend(part.portal.map(Gate::Door));
                let traveller = self.traveller(npc, self.routing_at(npc, leaves), part.speed);
                self.note_journey_gates(&traveller, [&from, &part.to], leaves, &mut used);
            }
        }
        for claim in &plan.claims {
            let origins = [context.position(&plan.steps[0], self.dawn()), context.setting_off(plan, claim)];
            let spots =
                claim.fallback.iter().chain([&claim.first_choice]).flat_map(|request| &request.place.spots);
            for (from, spot) in spots.flat_map(|spot| origins.iter().flatten().map(move |from| (from, spot)))
            {
                self.note_gates([from, spot], &plan.routing, RouteScope::Anywhere, &mut used);
            }
        }
        used
    }

    /// Adds the doors that the best route goes through, and the walls that would close it.
    pub fn note_gates(
        &self,
        [from, to]: [&Position; 2],
        routing: &RoutingState,
        roam: RouteScope,
        gates: &mut Vec<Gate>,
    ) {
        gates.extend(self.router.portals_within(from, to, routing, roam).map(Gate::Door));
        if !self.content.walls.is_empty()
            && let Some(route) = self.router.route(from, to, routing, roam)
        {
            gates.extend(self.content.walls_on(&route).into_iter().map(Gate::Wall));
        }
    }

    /// Adds the gates of the best route, and of the itinerary that arrives earliest.
    pub fn note_journey_gates(
        &self,
        traveller: &Traveller,
        ends: [&Position; 2],
        leaves: Moment,
        gates: &mut Vec<Gate>,
    ) {
        self.note_gates(ends, traveller.routing, RouteScope::Anywhere, gates);
        let Some(itinerary) = traveller.earliest(ends, leaves, Moment::NEVER) else { return };
        gates.extend(itinerary.crossings.iter().map(|crossing| Gate::Door(crossing.link.passage.portal)));
        for [from, to] in Crossing::legs(&itinerary.crossings, ends) {
            self.note_gates([&from, &to], traveller.routing, RouteScope::Untimed, gates);
        }
    }

    pub fn traveller<'s>(&'s self, npc: EntityIx, routing: &'s RoutingState, speed: Speed) -> Traveller<'s> {
        self.context().traveller(&self.state.entities[npc], routing, speed, self.state.now.day())
    }
}
