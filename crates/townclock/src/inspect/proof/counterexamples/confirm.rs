//! Simulates a counterexample with every NPC involved, before it is given as an example.
//!
//! A counterexample follows each NPC's past as if she were alone. Together, one may lose a seat to another, and begin
//! the next day somewhere else.

use super::trace::{Counterexample, Participant};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::report::causes::CauseKey;
use crate::inspect::proof::simulate::carryover::Carryover;
use crate::inspect::proof::simulate::outcome::{DayFault, Time};
use crate::inspect::proof::simulate::simulator::CompileInput;

impl Prover<'_> {
    /// Reports the first participant's fault, on a day on which the simulation shows it if there is one.
    pub fn tell_confirmed(
        &mut self,
        key: CauseKey,
        participants: &[Participant],
        fault: &DayFault,
        mut set: Set,
        mut counterexample: Option<Counterexample>,
    ) {
        let (graph, mut fault, mut badness) = (participants[0].graph, fault.clone(), fault.kind.badness());
        if let Some(counterexample) = &mut counterexample {
            match self.last_showing(&key, participants, counterexample) {
                Some((day, _)) if day == counterexample.day() => {}
                Some((day, sooner)) => {
                    counterexample.days.truncate(day as usize);
                    counterexample.path.truncate(day as usize);
                    counterexample.reachable = self.reachable(participants, counterexample.chosen());
                    set = self.logic.just(&counterexample.today().0, self.logic.sets.timeline.class_of(day));
                    (badness, fault) = (sooner.kind.badness(), sooner);
                }
                // Another play-through may show it, so it is reported until a confirmed case takes its place.
                None => badness = Time::MIN,
            }
        }
        if self.causes.is_worst(&key, self.logic.entities[graph.npc].id(), badness) {
            self.tell_fault(key, graph, &fault, set, counterexample.as_ref(), badness);
        }
    }

    /// Returns the last day of the counterexample on which the first participant has a fault with this cause, and
    /// that fault.
    fn last_showing(
        &mut self,
        key: &CauseKey,
        participants: &[Participant],
        counterexample: &Counterexample,
    ) -> Option<(u32, DayFault)> {
        let (npc, mut shown) = (participants[0].graph.npc, None);
        self.play(participants, counterexample, |prover, day| {
            let mut faults = prover.simulator.faults(npc).into_iter();
            let like = faults.find(|fault| prover.key_of(npc, fault).as_ref() == Some(key));
            shown = like.map(|fault| (day, fault)).or(shown.take());
        });
        shown
    }

    /// Compiles each day of a counterexample with all its participants, and has `read` look at it. The last stays compiled.
    pub fn play(
        &mut self,
        participants: &[Participant],
        counterexample: &Counterexample,
        mut read: impl FnMut(&mut Self, u32),
    ) {
        let mut carryovers = Vec::<Carryover>::new();
        for (day, ((values, _), chosen)) in (1..).zip(counterexample.days.iter().zip(&counterexample.path)) {
            let day_class = self.logic.sets.timeline.class_of(day);
            let closed: Vec<_> = participants
                .iter()
                .map(|participant| self.closed_locks(participant.graph.npc, values, day_class))
                .collect();
            let inputs =
                participants.iter().enumerate().map(|(index, Participant { graph, .. })| CompileInput {
                    npc: graph.npc,
                    after: carryovers.get(index),
                    config: &graph.days[chosen[index]].config,
                    closed: &closed[index],
                });
            self.simulator.compile(&inputs.collect::<Vec<_>>());
            carryovers = participants
                .iter()
                .map(|participant| self.simulator.carryover(participant.graph.npc))
                .collect();
            read(self, day);
        }
    }
}
