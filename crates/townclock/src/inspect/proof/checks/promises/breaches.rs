//! Finds a play-through in which a promise is broken, and reports it.

use std::ops::Range;

use super::groups::Group;
use super::hours::OwedDay;
use super::key_of;
use crate::content::{Area, Location, Promise};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::counterexamples::trace::{Counterexample, Participant};
use crate::inspect::proof::simulate::outcome::Time;
use crate::state::EntityIx;
use crate::text::{Code, Finding};
use crate::time::{DAY, MINUTE};

/// The search over all their graphs at once, which misses nothing, takes so many groups.
const MOST_SEARCHED: usize = 5;

/// What the search for a breach has come to.
pub(super) enum Verdict {
    Broken(Counterexample),
    Kept,
    Undecided,
}

/// One way in which a promise is broken.
pub(super) struct Breach {
    /// What happens, without when.
    pub what: String,
    pub during: Range<Time>,
    pub help: String,
    pub npc: Option<EntityIx>,
    pub block: Option<String>,
    /// All the cases in which it does so, at whatever time.
    pub scope: Set,
    /// Those of them that have these very times.
    pub alike: Set,
}

impl Prover<'_> {
    /// Looks for a day in a case of `within` on which each group has one of its days.
    pub(super) fn search_breach(&mut self, parts: &[(&Group, &[OwedDay])], within: Set) -> Verdict {
        let participants = Vec::from_iter(parts.iter().map(|(group, days)| Participant {
            graph: &group.graph,
            days: days.iter().map(|day| day.edge).collect(),
        }));
        let (found, is_spent) = self.with_own_budget(|prover| {
            (prover.simplest_counterexample(&participants, within), prover.logic.sets.is_spent())
        });
        match found {
            Some(counterexample) => Verdict::Broken(counterexample),
            None if is_spent || parts.len() > MOST_SEARCHED => Verdict::Undecided,
            None => Verdict::Kept,
        }
    }

    pub(super) fn cases_of(&mut self, days: &[OwedDay]) -> Set {
        self.logic.sets.union(days.iter().map(|day| day.set))
    }

    pub(super) fn report_breach(
        &mut self,
        promise: &Promise,
        breach: Breach,
        counterexample: &Counterexample,
    ) {
        let Breach { what, during, help, npc, block, scope, alike } = breach;
        let (from, to) = (self.clock(during.start), self.clock(during.end + MINUTE - 1));
        let hours = if during == (0..DAY) { "all day".into() } else { format!("from {from} to {to}") };
        let mut case = self.case_words(scope, counterexample);
        if alike != scope && self.case_words(alike, counterexample) != case {
            case += ", though the times vary";
        }
        let message = format!("promise `{}` is broken: {what} {hours}, {case}", promise.id);
        let finding = Finding::new(Code::BrokenPromise, promise.span, message).help(help).at_time(from);
        let finding = Finding { npc: npc.map(|npc| self.logic.entities[npc].id().clone()), block, ..finding };
        self.causes.tell(key_of(promise), finding, Some(self.example(counterexample)), 0);
    }

    /// Names an area, with its preposition. A binding is that of `npc`.
    pub(super) fn area_words(&self, area: &Area, npc: Option<EntityIx>) -> String {
        let place = match area {
            Area::World(world) => return format!("in {}", self.content.world(*world).id),
            Area::Location(Location::Place(place)) => Some(place),
            Area::Location(location) => npc.and_then(|npc| self.logic.entities[npc].place(location)),
        };
        place.map_or("absent".into(), |place| format!("at {}", place.label))
    }
}
