//! Two beats that override an NPC in the same minute, where the later hides the earlier altogether. Her graph has one
//! edge for the later beat, whether or not the earlier fires, so their clash is found by sets alone.

use crate::content::BeatId;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::{Set, Values};
use crate::inspect::proof::counterexamples::trace::{Counterexample, Participant};
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, Time};
use crate::inspect::scenario::{BeatStatus, Rolls};
use crate::time::MINUTE;

impl Prover<'_> {
    pub fn report_hidden_overrides(&mut self, graph: &DayGraph) {
        let (npc, id) = (graph.npc, self.logic.entities[graph.npc].id().clone());
        let beats = self.overriding_beats.get(&id).cloned().unwrap_or_default();
        for (index, &by) in beats.iter().enumerate() {
            let at =
                Time::from(self.content.story[by.0 as usize].firing_minute(&self.content.story)) * MINUTE;
            for &earlier in beats[..index].iter().rev() {
                let first = self.content.story[earlier.0 as usize].id.clone();
                let fault = DayFault {
                    instance: None,
                    kind: DayFaultKind::Displaced { first, by, at },
                    at,
                    is_excused: false,
                };
                let Some(key) = self.hides(npc, by, earlier).then(|| self.key_of(npc, &fault)).flatten()
                else {
                    continue;
                };
                if !self.causes.is_worst(&key, &id, 0) {
                    continue;
                }
                let fire = [by, earlier]
                    .map(|beat| self.logic.beat_lasts(beat, |status| status == BeatStatus::Fires));
                let both = self.logic.sets.and(fire[0], fire[1]);
                let found = self.with_own_budget(|prover| {
                    prover
                        .clash_on_day_one([by, earlier], both)
                        .or_else(|| prover.later_clash(graph, by, both))
                });
                if let Some(counterexample) = found {
                    self.tell_fault(key, graph, &fault, both, Some(&counterexample), 0);
                }
            }
        }
    }

    /// A new game has no past, so this needs no search through her graph.
    fn clash_on_day_one(&mut self, beats: [BeatId; 2], both: Set) -> Option<Counterexample> {
        let (reachable, opening) = self.invariants(beats.into());
        let sets = &mut self.logic.sets;
        let cases = [reachable, opening].into_iter().fold(both, |all, set| sets.and(all, set));
        let (_, values) = sets.nearest(cases, 0, &Values::new())?;
        Some(Counterexample { days: vec![(values, Rolls::default())], path: Vec::new(), reachable })
    }

    /// The beat in force is `by`, or else a later one that the calendar fires with it.
    fn later_clash(&mut self, graph: &DayGraph, by: BeatId, both: Set) -> Option<Counterexample> {
        let set = Some(self.logic.sets.and(both, graph.selections.possible)).filter(|set| !set.is_empty())?;
        [by..=by, by..=BeatId(u32::MAX)].into_iter().find_map(|on_top| {
            let fits = |&day: &usize| graph.days[day].config.firing.iter().any(|own| on_top.contains(own));
            let days = (0..graph.days.len()).filter(fits).collect();
            self.simplest_counterexample(&[Participant { graph, days }], set)
        })
    }
}
