//! Who may want a seat at the same time as whom.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::groups::Groups;
use super::stays::overlap;
use crate::content::{Place, Reserve};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::simulate::outcome::Time;
use crate::space::Position;
use crate::state::EntityIx;
use crate::text::Span;

/// Everyone's claims on seats, as she makes them when she is alone.
#[derive(Default)]
pub(super) struct Rivalries {
    by_venue: BTreeMap<Position, Vec<Claim>>,
    /// Each NPC's claims, as a venue and an index.
    by_npc: BTreeMap<EntityIx, Vec<(Position, usize)>>,
}

pub(super) struct Claim {
    pub npc: EntityIx,
    pub block: Span,
    pub place: Arc<Place>,
    otherwise: Option<Arc<Place>>,
    is_exclusive: bool,
    pub during: Range<Time>,
    set: Set,
}

/// A claim that others may have a say in.
pub(super) struct Contest {
    pub block: Span,
    pub place: Arc<Place>,
    pub otherwise: Option<Arc<Place>>,
    /// She may get no spot, and not only another one.
    pub may_lose: bool,
}

impl Prover<'_> {
    /// Those whose claims may meet hers.
    pub(super) fn rivals(&mut self, npc: EntityIx, groups: &mut Groups) -> BTreeSet<EntityIx> {
        let Some(rivalries) = self.rivalries_of(npc, groups) else { return BTreeSet::new() };
        let mut rivals = BTreeSet::new();
        for (claim, others) in rivalries.claims_of(npc) {
            for other in others {
                if !rivals.contains(&other.npc) && self.may_meet(claim, other) {
                    rivals.insert(other.npc);
                }
            }
        }
        rivals
    }

    pub(super) fn contests(&mut self, npc: EntityIx, groups: &mut Groups) -> Vec<Contest> {
        let Some(rivalries) = self.rivalries_of(npc, groups) else { return Vec::new() };
        let contest = |(claim, others): (&Claim, &[Claim])| {
            let (mut rivals, mut exclusive) = (BTreeSet::new(), BTreeSet::new());
            for other in others.iter().filter(|other| self.may_meet(claim, other)) {
                rivals.insert(other.npc);
                exclusive.extend((claim.is_exclusive || other.is_exclusive).then_some(other.npc));
            }
            (!rivals.is_empty()).then(|| Contest {
                block: claim.block,
                place: claim.place.clone(),
                otherwise: claim.otherwise.clone(),
                may_lose: exclusive.len() >= claim.place.spots.len(),
            })
        };
        rivalries.claims_of(npc).filter_map(contest).collect()
    }

    fn may_meet(&mut self, claim: &Claim, other: &Claim) -> bool {
        other.npc != claim.npc
            && overlap(&claim.during, &other.during).is_some()
            && !self.logic.sets.and(claim.set, other.set).is_empty()
    }

    fn reserves(&self, npc: EntityIx) -> bool {
        self.blocks_of(npc).iter().any(|block| block.reserve != Reserve::None)
    }

    /// Finds everyone's claims, the first time that they matter.
    fn rivalries_of<'g>(&mut self, npc: EntityIx, groups: &'g mut Groups) -> Option<&'g Rivalries> {
        self.reserves(npc).then_some(())?;
        let rivalries = groups.rivalries.get_or_insert_with(|| {
            let mut rivalries = Rivalries::default();
            for npc in Vec::from_iter(self.logic.entities.npcs().filter(|&npc| self.reserves(npc))) {
                for claim in self.claims_alone(npc) {
                    let venue = self.venues.of(&claim.place);
                    let claims = rivalries.by_venue.entry(venue.clone()).or_default();
                    rivalries.by_npc.entry(npc).or_default().push((venue, claims.len()));
                    claims.push(claim);
                }
            }
            rivalries
        });
        self.logic.sets.grant(u64::MAX);
        Some(rivalries)
    }

    /// Returns one claim for each block, place and stretch of the day, over all the times and cases in which she makes it.
    fn claims_alone(&mut self, npc: EntityIx) -> Vec<Claim> {
        let (graph, mut claims) = (self.explore(npc), Vec::<Claim>::new());
        let sets = &mut self.logic.sets;
        sets.grant(u64::MAX);
        for day in graph.days.iter().filter(|day| !day.occurs.is_empty()) {
            for own in &day.claims {
                let (block, set, during) =
                    (own.instance.block(), day.occurs.joined(sets), own.during.clone());
                let is_same = |known: &&mut Claim| {
                    (known.block, &known.place) == (block.span, &own.place)
                        && overlap(&known.during, &during).is_some()
                };
                if let Some(known) = claims.iter_mut().find(is_same) {
                    known.during = known.during.start.min(during.start)..known.during.end.max(during.end);
                    known.set = sets.or(known.set, set);
                    continue;
                }
                let otherwise =
                    block.otherwise.as_ref().and_then(|at| self.logic.entities[npc].place(at)).cloned();
                let (place, is_exclusive) = (own.place.clone(), block.reserve == Reserve::Exclusive);
                claims.push(Claim { npc, block: block.span, place, otherwise, is_exclusive, during, set });
            }
        }
        claims
    }
}

impl Rivalries {
    /// The claims on any of a place's spots.
    pub fn claims_at(&self, place: &Place) -> impl Iterator<Item = &Claim> {
        let venues =
            self.by_venue.values().filter(|claims| claims.iter().any(|claim| *claim.place == *place));
        venues.flatten()
    }

    /// Each of her claims, with all those at its venue.
    fn claims_of(&self, npc: EntityIx) -> impl Iterator<Item = (&Claim, &[Claim])> {
        let own = self.by_npc.get(&npc).into_iter().flatten();
        own.map(|(venue, index)| (&self.by_venue[venue][*index], &self.by_venue[venue][..]))
    }
}
