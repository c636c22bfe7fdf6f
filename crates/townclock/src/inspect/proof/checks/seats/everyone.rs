//! Compiles all the claimants of a busy venue together. One such day stands for an attempt at each of their claims, where
//! compiling each claim with its own rivals would take time in the square of their number.

use std::collections::{BTreeMap, BTreeSet};

use super::counting::claims_at;
use super::{Count, Demand, MOST_CROWDS, TriedCrowds};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::locks::Lock;
use crate::inspect::proof::cases::sets::{Set, Values};
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind};
use crate::space::Position;
use crate::state::EntityIx;

/// The most days that are compiled in this way. The attempts that they leave are made one by one.
const MOST_DAYS: usize = 64;

impl Prover<'_> {
    /// Notes the attempts that need not be made any more.
    pub(super) fn compile_everyone(&mut self, demands: &[Demand], counts: &[Count], tried: &mut TriedCrowds) {
        // Each claimant's edges that have a claim here, and how often each has been taken.
        let mut edges = BTreeMap::<EntityIx, (&DayGraph, BTreeMap<usize, usize>)>::new();
        for Demand { graph, days, .. } in demands {
            edges
                .entry(graph.npc)
                .or_insert((graph, BTreeMap::new()))
                .1
                .extend(days.iter().map(|&day| (day, 0)));
        }
        let all = Vec::from_iter(demands);
        for _ in 0..MOST_DAYS {
            let untaken = edges
                .values()
                .flat_map(|(graph, days)| days.iter().map(move |(&day, &taken)| (*graph, day, taken)));
            let first = untaken
                .filter(|&(.., taken)| taken == 0)
                .min_by_key(|&(graph, day, _)| graph.days[day].from == 0);
            let Some((graph, day, _)) = first else { break };
            let (occurs, is_new_game) =
                (graph.days[day].occurs.joined(&mut self.logic.sets), graph.days[day].from == 0);
            let sets = &self.logic.sets;
            let Some((values, day_class)) = sets.first_case(occurs) else { break };
            let members = Vec::from_iter(edges.values_mut().filter_map(|(graph, days)| {
                let fits = |day: usize| {
                    (graph.days[day].from == 0) == is_new_game
                        && graph.days[day].occurs.has(|set| sets.has_case(set, (&values, day_class)))
                };
                let (&day, taken) =
                    days.iter_mut().filter(|(day, _)| fits(**day)).min_by_key(|(_, taken)| **taken)?;
                *taken += 1;
                Some((*graph, day))
            }));
            let settled = self.prove_together(demands[0].venue, &members, &values, day_class);
            let chosen = BTreeMap::from_iter(members.iter().map(|(graph, day)| (graph.npc, *day)));
            let is_made = Vec::from_iter(demands.iter().map(|demand| {
                chosen.get(&demand.graph.npc).copied().filter(|day| demand.days.contains(day))
            }));
            for &(time, counts_shared) in counts {
                let mut rivals = 0;
                for (index, demand, has_grown) in claims_at(&all, time) {
                    let Some(day) = is_made[index] else { continue };
                    if has_grown && settled.contains(&demand.graph.npc) {
                        tried.fullest.insert(demand.fullest_attempt(index, rivals, counts_shared, day));
                        tried.wider.insert(
                            (index, rivals.min(demand.most_rivals), counts_shared, None),
                            MOST_CROWDS,
                        );
                    }
                    rivals += usize::from(counts_shared || demand.is_exclusive());
                }
            }
        }
    }

    /// Reports what goes wrong on one such day. Returns the NPCs whose edge needs no other attempt with these rivals.
    fn prove_together(
        &mut self,
        venue: &Position,
        members: &[(&DayGraph, usize)],
        values: &Values,
        day_class: u32,
    ) -> BTreeSet<EntityIx> {
        let closed = self.compile_together(members, values, day_class);
        let mut settled = BTreeSet::new();
        for (&(graph, day), closed) in members.iter().zip(&closed) {
            settled.extend(self.has_no_other_doors(graph, day, closed).then_some(graph.npc));
        }
        let has_faults = members.iter().any(|&(graph, day)| !self.new_faults(graph, day).is_empty());
        if !has_faults && self.stands(venue, members).is_empty() {
            return settled;
        }
        let participants =
            Vec::from_iter(members.iter().map(|&(graph, day)| Participant { graph, days: vec![day] }));
        let (case, work_left) = (self.logic.just(values, day_class), self.logic.sets.work_left());
        let counterexample = self.simplest_counterexample(&participants, case);
        self.logic.sets.grant(work_left);
        let Some(counterexample) = counterexample else { return BTreeSet::new() };
        self.play(&participants, &counterexample, |_, _| {});
        let set = members.iter().fold(Set::ALL, |all, &(graph, day)| {
            graph.days[day].occurs.within(&mut self.logic.sets, all).joined(&mut self.logic.sets)
        });
        self.note_stands(venue, members, set, Some(&counterexample));
        let mut faults = Vec::from_iter(members.iter().flat_map(|&(graph, day)| {
            self.new_faults(graph, day).into_iter().map(move |fault| (graph, fault))
        }));
        // Only the worst of a cause is put into words.
        faults.sort_by_key(|(_, fault)| std::cmp::Reverse(fault.kind.badness()));
        for (graph, fault) in faults {
            let Some(key) = self.key_of(graph.npc, &fault) else { continue };
            self.note_stopped(&key, graph.npc, &fault);
            let badness = fault.kind.badness();
            if self.causes.is_worst(&key, self.logic.entities[graph.npc].id(), badness) {
                self.with_own_budget(|prover| {
                    prover.tell_fault(key, graph, &fault, set, Some(&counterexample), badness)
                });
            }
        }
        settled
    }

    /// Whether each lock that she went through in the day last compiled is open in every case of her edge.
    fn has_no_other_doors(&mut self, graph: &DayGraph, day: usize, closed: &[Lock]) -> bool {
        let occurs = graph.days[day].occurs.joined(&mut self.logic.sets);
        self.simulator
            .locks_used(graph.npc, Vec::new())
            .into_iter()
            .filter(|lock| !closed.contains(lock))
            .all(|lock| {
                let open = self.logic.is_open(lock, graph.npc);
                self.logic.sets.minus(occurs, open).is_empty()
            })
    }

    /// Her faults in the day last compiled that her edge does not have, and that the town does not accept.
    fn new_faults(&self, graph: &DayGraph, day: usize) -> Vec<DayFault> {
        let mut faults = self.simulator.faults(graph.npc);
        faults.retain(|fault| {
            !matches!(fault.kind, DayFaultKind::CutShort { .. })
                && graph.days[day].faults.iter().all(|own| own.kind != fault.kind)
                && !self.is_fault_allowed(graph.npc, fault)
        });
        faults
    }
}
