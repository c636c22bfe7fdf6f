//! Where a crowd makes its members stand: at an `else`, or on a spot that somebody else uses without reserving it. The
//! check of shared spots takes these with everyone's own.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::content::Reserve;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::counterexamples::trace::Counterexample;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::outcome::Occupancy;
use crate::space::Position;
use crate::state::EntityIx;

/// Some NPCs who have been compiled together.
pub(crate) struct Crowd {
    pub venue: Position,
    /// Each NPC with her edge.
    pub members: Vec<(EntityIx, usize)>,
    pub played: Option<Played>,
}

/// A play-through that has been compiled to its end, with where each member stands on its last day.
pub(crate) struct Played {
    pub counterexample: Counterexample,
    pub stands: BTreeMap<EntityIx, Vec<Occupancy>>,
}

impl Prover<'_> {
    /// Lists such occupancies in the day last compiled, of blocks that claim a spot at this venue.
    pub(super) fn stands(
        &self,
        venue: &Position,
        members: &[(&DayGraph, usize)],
    ) -> Vec<(EntityIx, Occupancy)> {
        let mut stands = Vec::new();
        for &(graph, day) in members {
            let own = &graph.days[day];
            let is_news = |stand: &Occupancy| {
                let Some(instance) =
                    stand.instance.as_ref().filter(|one| one.block().reserve != Reserve::None)
                else {
                    return false;
                };
                (stand.is_turned_away || self.spots.unreserved.contains(&stand.at))
                    && own
                        .claims
                        .iter()
                        .any(|claim| claim.instance == *instance && self.venues.of(&claim.place) == *venue)
                    && own.occupancies.iter().all(|alone| alone.identity() != stand.identity())
            };
            let moved = self.simulator.occupancies(graph.npc, false).into_iter().filter(is_news);
            stands.extend(moved.map(|stand| (graph.npc, stand)));
        }
        stands
    }

    /// Adds them to their spots. `set` has the cases in which just this crowd comes together.
    pub(super) fn note_stands(
        &mut self,
        venue: &Position,
        members: &[(&DayGraph, usize)],
        set: Set,
        played: Option<&Counterexample>,
    ) {
        let stands = self.stands(venue, members);
        if !stands.is_empty() && !set.is_empty() {
            let played = played.map(|counterexample| {
                let stands = members
                    .iter()
                    .map(|(graph, _)| (graph.npc, self.simulator.occupancies(graph.npc, false)));
                Played { counterexample: counterexample.clone(), stands: stands.collect() }
            });
            let members = members.iter().map(|(graph, day)| (graph.npc, *day)).collect();
            let crowd = Rc::new(Crowd { venue: venue.clone(), members, played });
            stands.into_iter().for_each(|(npc, stand)| {
                self.add_occupant(npc, stand, vec![set.into()], Some(crowd.clone()))
            });
        }
    }
}
