//! Escorts, whose days are compiled together with their leaders'.
//!
//! Compiled alone, an escort is absent while she follows an NPC. So each day of hers is compiled again with every day
//! that her leaders can have in the same case.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::content::Block;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::locks::Lock;
use crate::inspect::proof::cases::sets::{Set, Values};
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::{DayGraph, WORK_A_STEP};
use crate::inspect::proof::report::causes::CauseKey;
use crate::inspect::proof::simulate::outcome::DayFault;
use crate::inspect::proof::simulate::simulator::CompileInput;
use crate::state::EntityIx;

/// An edge of each graph, and the cases in which they are taken together.
type JointDay = (Vec<usize>, Set);

impl Prover<'_> {
    /// Returns her, and then every NPC whom she may follow, directly or not.
    pub fn with_leaders(&self, npc: EntityIx) -> Vec<EntityIx> {
        let (entities, mut all, mut index) = (&self.logic.entities, vec![npc], 0);
        while let Some(entity) = all.get(index).map(|&ix| &entities[ix]) {
            let beats = self.overriding_beats.get(entity.id()).into_iter().flatten();
            let given = beats.flat_map(|beat| &self.content.story[beat.0 as usize].overrides);
            let given =
                given.filter(|given| given.npc == *entity.id()).flat_map(|given| given.what.blocks.iter());
            let of_story = given.filter_map(Block::escort).map(|escort| escort.leader.clone());
            let own =
                self.content.reliances(&entity.def).into_iter().filter(|one| one.follows).map(|one| one.on);
            for leader in own.chain(of_story).filter_map(|id| entities.carrier(&id)) {
                if entities[leader].is_npc() && !all.contains(&leader) {
                    all.push(leader);
                }
            }
            index += 1;
        }
        all
    }

    /// Reports the faults that the first of these NPCs has in the company of the rest. Returns whether the budget sufficed.
    pub fn prove_escort(&mut self, npcs: &[EntityIx]) -> bool {
        let graphs = Vec::from_iter(npcs.iter().map(|&npc| self.graph_of(npc)));
        self.logic.sets.grant(self.budget);
        let mut found = BTreeMap::<CauseKey, Vec<(DayFault, JointDay)>>::new();
        for (days, set) in self.joint_days(&graphs) {
            for (fault, set) in self.joint_faults(&graphs, &days, set) {
                if let Some(key) = self.key_of(npcs[0], &fault) {
                    found.entry(key).or_default().push((fault, (days.clone(), set)));
                }
            }
        }
        let is_complete = !self.logic.sets.is_spent();
        for (key, mut cases) in found {
            cases.sort_by_key(|(fault, _)| std::cmp::Reverse(fault.kind.badness()));
            let alike = cases.iter().filter(|(other, _)| other.kind.is_like(&cases[0].0.kind));
            let all = self.logic.sets.union(alike.map(|(_, (_, set))| *set));
            let (fault, (days, set)) = &cases[0];
            let participants = Vec::from_iter(
                graphs.iter().zip(days).map(|(graph, &day)| Participant { graph, days: vec![day] }),
            );
            let counterexample = self.simplest_counterexample(&participants, *set);
            self.tell_confirmed(key, &participants, fault, all, counterexample);
        }
        is_complete
    }

    /// Every way in which they can have a day together.
    fn joint_days(&mut self, graphs: &[Rc<DayGraph>]) -> Vec<JointDay> {
        let (sets, mut all) = (&mut self.logic.sets, vec![(Vec::<usize>::new(), Set::ALL)]);
        for graph in graphs {
            for (chosen, set) in std::mem::take(&mut all) {
                let is_new_game = chosen.first().map(|&day| graphs[0].days[day].from == 0);
                for (index, day) in graph.days.iter().enumerate() {
                    if is_new_game.is_some_and(|is_new| is_new != (day.from == 0)) || !sets.spend(1) {
                        continue;
                    }
                    let both = day.occurs.within(sets, set).joined(sets);
                    all.extend((!both.is_empty()).then(|| ([&chosen[..], &[index]].concat(), both)));
                }
            }
        }
        all
    }

    /// Compiles one such day, again for each door that the escort turns out to use. Returns her faults and their cases.
    fn joint_faults(&mut self, graphs: &[Rc<DayGraph>], days: &[usize], set: Set) -> Vec<(DayFault, Set)> {
        let (escort, mut faults) = (graphs[0].npc, Vec::new());
        let mut branches = vec![(set, Vec::<Lock>::new())];
        while let Some((mut set, shut_to_her)) = branches.pop() {
            // Each leader's day is the same in every case of her edge, so any one will do.
            let sets = &mut self.logic.sets;
            let Some(day_class) = (0..sets.timeline.day_classes()).find(|&class| sets.is_on(set, class))
            else {
                continue;
            };
            let Some((_, values)) = sets.nearest(set, day_class, &Values::new()) else { continue };
            let of_leaders = graphs[1..].iter().map(|graph| self.closed_locks(graph.npc, &values, day_class));
            let closed = Vec::from_iter([shut_to_her.clone()].into_iter().chain(of_leaders));
            let inputs = graphs.iter().zip(days).zip(&closed).map(|((graph, &day), closed)| CompileInput {
                npc: graph.npc,
                after: graph.dawns[graph.days[day].from].carryover.as_ref(),
                config: &graph.days[day].config,
                closed,
            });
            let steps = self.simulator.compile(&Vec::from_iter(inputs));
            for lock in self.simulator.locks_used(escort, Vec::new()) {
                let Err(index) = shut_to_her.binary_search(&lock) else { continue };
                let (open, mut more) = (self.logic.is_open(lock, escort), shut_to_her.clone());
                more.insert(index, lock);
                branches.push((self.logic.sets.minus(set, open), more));
                set = self.logic.sets.and(set, open);
            }
            if !self.logic.sets.spend(steps * WORK_A_STEP) {
                break;
            }
            if graphs[1..].iter().any(|leader| self.simulator.has_stand_in(leader.npc)) {
                continue;
            }
            // What she does wrong alone has been reported.
            let is_new =
                |fault: &DayFault| graphs[0].days[days[0]].faults.iter().all(|own| own.kind != fault.kind);
            let own = self.simulator.faults(escort).into_iter().filter(|_| !set.is_empty());
            faults.extend(own.filter(is_new).map(|fault| (fault, set)));
        }
        faults
    }
}
