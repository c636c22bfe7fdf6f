//! Two NPCs on one spot at once, found by a sweep over the times at which each stands there.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::counterexamples::trace::Participant;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::Occupancy;
use crate::space::Position;
use crate::state::EntityIx;
use crate::text::{Code, Finding, Span};

/// Everyone who ever stands on each spot.
pub(crate) type Spots = BTreeMap<Position, Vec<Occupant>>;

/// One NPC on one spot for one time.
pub(crate) struct Occupant {
    npc: EntityIx,
    pub span: Span,
    occupancy: Occupancy,
    /// The cases of each edge that has it. Most spots have one occupant, so the sets are joined only on demand.
    sets: Vec<LazyIntersection>,
}

impl Prover<'_> {
    pub fn note_occupancies(&self, graph: &DayGraph, spots: &mut Spots) {
        let (mut rows, mut found) = (FxHashMap::default(), Vec::new());
        for day in graph.days.iter().filter(|day| !day.occurs.is_empty()) {
            for occupancy in &day.occupancies {
                let row = *rows.entry(occupancy.identity()).or_insert(found.len());
                found.extend((row == found.len()).then_some((occupancy, Vec::new())));
                found[row].1.push(day.occurs);
            }
        }
        let npc = graph.npc;
        for (occupancy, sets) in found {
            let span = occupancy
                .instance
                .as_ref()
                .map_or(self.logic.entities[npc].def.span, |instance| instance.block().span);
            if !self.is_allowed(Code::SharedSpot, span, npc, occupancy.instance.as_ref()) {
                spots.entry(occupancy.at.clone()).or_default().push(Occupant {
                    npc,
                    span,
                    occupancy: occupancy.clone(),
                    sets,
                });
            }
        }
    }

    /// Reports the first two who meet on a spot. Returns whether the budget sufficed.
    pub fn prove_spot(&mut self, present: &mut [Occupant]) -> bool {
        if present.iter().all(|one| one.npc == present[0].npc) {
            return true;
        }
        self.logic.sets.grant(self.budget);
        present.sort_by_key(|one| one.occupancy.during.start);
        // Two who both reserve are kept apart by the compile, or have agreed to share.
        let (mut unreserved, mut reserved) = (Vec::<&Occupant>::new(), Vec::<&Occupant>::new());
        for later in &*present {
            let is_there = |one: &&Occupant| one.occupancy.during.end > later.occupancy.during.start;
            unreserved.retain(is_there);
            let is_reserved = later.occupancy.is_reserved();
            if !is_reserved {
                reserved.retain(is_there);
            }
            for &earlier in unreserved.iter().chain(reserved.iter().take_while(|_| !is_reserved)) {
                let both = if earlier.npc == later.npc {
                    Set::NONE
                } else {
                    let [a, b] = [earlier, later]
                        .map(|one| LazyIntersection::union(&mut self.logic.sets, one.sets.iter().copied()));
                    self.logic.sets.and(a, b)
                };
                if !both.is_empty() && self.report_meeting(earlier, later, both) {
                    return true;
                } else if !self.logic.sets.spend(1) {
                    return false;
                }
            }
            if is_reserved { &mut reserved } else { &mut unreserved }.push(later);
        }
        true
    }

    /// Returns whether some play-through brings the two together.
    fn report_meeting(&mut self, earlier: &Occupant, later: &Occupant, both: Set) -> bool {
        // The one who reserves nothing is the one to mend.
        let (blamed, other) = if later.occupancy.is_reserved() { (earlier, later) } else { (later, earlier) };
        let key = (Code::SharedSpot, blamed.span, None);
        if !self.causes.is_worst(&key, self.logic.entities[blamed.npc].id(), 0) {
            return true;
        }
        let work_left = self.logic.sets.work_left();
        // Graphs are too large to keep for everyone, so these two are built again.
        let graphs = [blamed, other].map(|one| (self.explore(one.npc), one.occupancy.identity()));
        let participants = graphs.each_ref().map(|(graph, wanted)| {
            let has_it = |&day: &usize| {
                graph.days[day].occupancies.iter().any(|occupancy| occupancy.identity() == *wanted)
            };
            Participant { graph, days: (0..graph.days.len()).filter(has_it).collect() }
        });
        let counterexample = self.simplest_counterexample(&participants, both);
        if counterexample.is_none() && !self.logic.sets.is_spent() {
            let work: usize = graphs.iter().map(|(graph, _)| graph.days.len() * 100).sum();
            self.logic.sets.grant(work_left.saturating_sub(work as u64));
            return false;
        }
        let message = format!(
            "{} and {} both stand at {} from {} to {}",
            self.name(blamed.npc),
            self.name(other.npc),
            self.content.label(&later.occupancy.at),
            self.clock(later.occupancy.during.start),
            self.clock(later.occupancy.during.end.min(earlier.occupancy.during.end)),
        );
        let help =
            r#"give the place `spots` and both blocks "reserve": "shared", or send one of them elsewhere"#;
        let finding = Finding::new(key.0, key.1, message).help(help.to_owned());
        let (finding, example) = self.with_case(finding, blamed.npc, both, counterexample.as_ref());
        self.causes.tell(key, finding, example, 0);
        true
    }
}
