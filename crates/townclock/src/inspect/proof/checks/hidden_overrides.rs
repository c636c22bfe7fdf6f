//! Two beats that override an NPC in the same minute, where the later hides the earlier altogether. Her graph has one
//! edge for the later beat, whether or not the earlier fires, so their clash is found by sets alone.

use crate::inspect::proof::Prover;
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, Time};
use crate::inspect::scenario::BeatStatus;
use crate::time::MINUTE;

impl Prover<'_> {
    pub fn report_hidden_overrides(&mut self, graph: &DayGraph) {
        let (npc, id) = (graph.npc, self.logic.entities[graph.npc].id().clone());
        let beats = self.overriding_beats.get(&id).cloned().unwrap_or_default();
        for (index, &by) in beats.iter().enumerate() {
            let at = Time::from(self.content.story[by.0 as usize].firing_minute()) * MINUTE;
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
                let set = self.logic.sets.and(both, graph.selections.possible);
                // Either this beat is the one in force, or one after it that the calendar fires with it.
                let on_top = |exactly: bool| {
                    let fits = |&day: &usize| {
                        graph.days[day].config.firing.iter().any(|&own| own == by || !exactly && own > by)
                    };
                    [Participant { graph, days: (0..graph.days.len()).filter(fits).collect() }]
                };
                let found = self.with_own_budget(|prover| {
                    [true, false]
                        .into_iter()
                        .filter(|_| !set.is_empty())
                        .find_map(|exactly| prover.simplest_counterexample(&on_top(exactly), set))
                });
                if let Some(counterexample) = found {
                    self.tell_fault(key, graph, &fault, set, Some(&counterexample), 0);
                }
            }
        }
    }
}
