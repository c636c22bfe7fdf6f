//! The cases in which doors and walls leave no way from one position to another.

use super::locks::Gate;
use super::logic::ConditionScope;
use super::sets::Set;
use crate::inspect::proof::Prover;
use crate::space::{Position, RouteScope};
use crate::state::EntityIx;

impl Prover<'_> {
    /// It shuts each gate of the best route in turn, and looks for another.
    pub fn cut_off(&mut self, npc: EntityIx, ends: [&Position; 2]) -> Set {
        let (mut cut, mut branches) = (Set::NONE, vec![(Vec::<Gate>::new(), Set::ALL)]);
        while let Some((shut, mut set)) = branches.pop().filter(|_| self.logic.sets.spend(10)) {
            let (routing, mut gates) = (Gate::routing(self.content, shut.iter().copied()), Vec::new());
            if !self.simulator.router.reaches(ends[0], ends[1], &routing) {
                cut = self.logic.sets.or(cut, set);
                continue;
            }
            self.simulator.note_gates(ends, &routing, RouteScope::Anywhere, &mut gates);
            for gate in gates {
                let Err(index) = shut.binary_search(&gate) else { continue };
                let (open, mut more) = (self.passable(gate, npc), shut.clone());
                more.insert(index, gate);
                branches.extend(
                    Some((more, self.logic.sets.minus(set, open))).filter(|(_, set)| !set.is_empty()),
                );
                set = self.logic.sets.and(set, open);
            }
        }
        cut
    }

    /// The cases in which she can get past a door or a wall at some hour.
    pub fn passable(&mut self, gate: Gate, npc: EntityIx) -> Set {
        let (content, scope) = (self.content, ConditionScope { who: Some(npc), ..ConditionScope::default() });
        let holds = gate.condition(content).map_or(Set::ALL, |when| self.logic.holds(when, scope));
        let Gate::Door(portal) = gate else { return self.logic.sets.not(holds) };
        let entries = content.door(portal).timetable.iter().flat_map(|timetable| &timetable.hours);
        let applying =
            entries.map(|entry| entry.when.as_ref().map_or(Set::ALL, |when| self.logic.holds(when, scope)));
        let applying = Vec::from_iter(applying);
        let has_hours = if applying.is_empty() { Set::ALL } else { self.logic.sets.union(applying) };
        self.logic.sets.and(holds, has_hours)
    }
}
