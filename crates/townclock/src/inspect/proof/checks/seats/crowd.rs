//! Compiles a claim together with its rivals, and reports the faults that she does not have alone.

use super::{Demand, DemandOnDay, MOST_RIVALS};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::locks::Lock;
use crate::inspect::proof::cases::sets::{Set, Values};
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::{DayGraph, WORK_A_STEP};
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, Time};
use crate::inspect::proof::simulate::simulator::CompileInput;

/// What came of compiling a claim with its rivals.
pub(super) struct Compiled<'b> {
    /// The cases in which those same rivals come.
    pub cases: Set,
    /// Those of [`TriedCrowds`](super::TriedCrowds).
    pub suspects: Vec<&'b Demand<'b>>,
}

impl Prover<'_> {
    /// Compiles the last demand's day with its rivals in one case of `set`, and again for each door on her route that
    /// may be shut. `full` is all the cases in which the claims ahead of it are known to take every spot.
    pub(super) fn compile_crowd<'b>(
        &mut self,
        demands: &[&'b Demand<'b>],
        day: usize,
        time: Time,
        set: Set,
        full: Option<Set>,
    ) -> Compiled<'b> {
        let mut compiled = Compiled { cases: Set::NONE, suspects: Vec::new() };
        let Some((&demand, ahead)) = demands.split_last() else { return compiled };
        let (npc, mut attempts) = (demand.graph.npc, vec![set]);
        while let Some(mut set) = attempts.pop().filter(|_| !self.logic.sets.is_spent()) {
            let sets = &self.logic.sets;
            let Some((values, day_class)) = sets.first_case(set) else { continue };
            let is_in = |set| sets.has_case(set, (&values, day_class));
            let crowd = choose_crowd(demand, day, ahead, time, is_in);
            let members = Vec::from_iter(crowd.iter().map(|&(demand, day)| (demand.graph, day)));
            let closed = self.compile_together(&members, &values, day_class);
            self.logic.sets.spend(ahead.len());
            for lock in self
                .simulator
                .locks_used(npc, Vec::new())
                .into_iter()
                .filter(|lock| !closed[0].contains(lock))
            {
                let open = self.logic.is_open(lock, npc);
                attempts.push(self.logic.sets.minus(set, open));
                set = self.logic.sets.and(set, open);
            }
            let these = crowd.iter().fold(set, |all, (rival, _)| self.logic.sets.and(all, rival.set));
            compiled.cases = self.logic.sets.or(compiled.cases, these);
            if demand.is_tried_widely && full.is_none() {
                self.note_stands(demand.venue, &members, these, None);
            }
            if !self.report_crowd(&crowd, set, full, &values, day_class) {
                compiled.suspects.extend(crowd[1..].iter().map(|&(rival, _)| rival));
            }
        }
        compiled
    }

    /// Compiles an edge of each graph in one case. Returns the locks that are shut to each NPC.
    pub(super) fn compile_together(
        &mut self,
        members: &[(&DayGraph, usize)],
        values: &Values,
        day_class: u32,
    ) -> Vec<Vec<Lock>> {
        let closed =
            Vec::from_iter(members.iter().map(|(graph, _)| self.closed_locks(graph.npc, values, day_class)));
        let inputs = members.iter().zip(&closed).map(|(&(graph, day), closed)| {
            let day = &graph.days[day];
            CompileInput {
                npc: graph.npc,
                after: graph.dawns[day.from].carryover.as_ref(),
                config: &day.config,
                closed,
            }
        });
        let steps = self.simulator.compile(&Vec::from_iter(inputs));
        self.logic.sets.spend(steps * WORK_A_STEP);
        closed
    }

    /// Returns the faults that the crowd's first NPC has in the day last compiled, and does not have alone.
    ///
    /// Whoever sits through the night keeps her spot, so a rival who is served first may lose instead. Such a rival's
    /// fault is returned too, with the crowd reordered to put her first.
    fn crowd_faults<'b>(&self, crowd: &[DemandOnDay<'b>]) -> Vec<(Vec<DemandOnDay<'b>>, DayFault)> {
        let mut crowd_faults = Vec::new();
        let rivals = if crowd[0].0.claim.due <= 0 { crowd.len() } else { 1 };
        for (index, &(demand, day)) in crowd.iter().enumerate().take(rivals) {
            for fault in self.simulator.faults(demand.graph.npc) {
                let is_her_own = demand.graph.days[day].faults.iter().any(|own| own.kind == fault.kind);
                let counts = match &fault.kind {
                    DayFaultKind::CutShort { .. } => false,
                    kind => index == 0 || demand.is_lost_by(kind),
                };
                if counts && !is_her_own {
                    let mut crowd = crowd.to_vec();
                    crowd.swap(0, index);
                    crowd_faults.push((crowd, fault));
                }
            }
        }
        crowd_faults
    }

    /// Reports the faults of the crowd last compiled. Returns whether each had a counterexample.
    fn report_crowd<'b>(
        &mut self,
        crowd: &[DemandOnDay<'b>],
        set: Set,
        full: Option<Set>,
        values: &Values,
        day_class: u32,
    ) -> bool {
        let mut has_counterexample = true;
        for (crowd, fault) in self.crowd_faults(crowd) {
            let graph = crowd[0].0.graph;
            let Some(key) = self.key_of(graph.npc, &fault) else { continue };
            let badness = fault.kind.badness();
            if !self.causes.is_worst(&key, self.logic.entities[graph.npc].id(), badness) {
                self.note_stopped(&key, graph.npc, &fault);
            } else {
                let work_left = self.logic.sets.work_left();
                // Claims that fill the place turn her away on whichever edges they are made. With fewer claims the
                // result depends on which spots they took, so it needs these very edges, as a late walk does.
                let is_by_claims = full.is_some() && crowd[0].0.is_lost_by(&fault.kind);
                let participant = |&(demand, day): &(&'b Demand, usize)| Participant {
                    graph: demand.graph,
                    days: if is_by_claims { demand.days.clone() } else { vec![day] },
                };
                let played = if is_by_claims { set } else { self.logic.just(values, day_class) };
                let participants: Vec<_> = crowd.iter().map(participant).collect();
                let counterexample = self.simplest_counterexample(&participants, played);
                if counterexample.is_some() || self.logic.sets.is_spent() {
                    self.note_stopped(&key, graph.npc, &fault);
                    let set = full.filter(|_| is_by_claims).unwrap_or(set);
                    self.tell_confirmed(key, &participants, &fault, set, counterexample);
                } else {
                    has_counterexample = false;
                }
                self.logic.sets.grant(work_left);
            }
        }
        has_counterexample
    }
}

/// Returns a demand on one of its edges, and then each rival who can affect its spot, on the edge with fewest rolls
/// that `is_in` allows.
fn choose_crowd<'a>(
    demand: &'a Demand<'a>,
    day: usize,
    ahead: &[&'a Demand<'a>],
    time: Time,
    is_in: impl Fn(Set) -> bool,
) -> Vec<DemandOnDay<'a>> {
    let plainest = |rival: &Demand| {
        let possible = rival.days.iter().filter(|&&day| rival.graph.days[day].occurs.has(&is_in));
        possible
            .map(|&day| {
                (rival.graph.days[day].config.rolls.0.values().filter(|&&outcome| outcome > 0).count(), day)
            })
            .min()
    };
    let mut rivals: Vec<_> = ahead
        .iter()
        .copied()
        .filter(|rival| is_in(rival.set))
        .filter_map(|rival| Some((rival, plainest(rival)?)))
        .collect();
    rivals.sort_by_key(|(rival, (rolls, _))| (!rival.claim.during.contains(&time), *rolls));
    let (mut crowd, mut during) = (vec![(demand, day)], demand.claim.during.clone());
    for (rival @ Demand { graph, claim, .. }, (_, day)) in rivals {
        let overlaps = claim.during.start < during.end && during.start < claim.during.end;
        if overlaps
            && crowd.len() <= MOST_RIVALS.max(demand.most_rivals)
            && crowd.iter().all(|(other, _)| other.graph.npc != graph.npc)
        {
            during = during.start.min(claim.during.start)..during.end.max(claim.during.end);
            crowd.push((rival, day));
        }
    }
    crowd
}
