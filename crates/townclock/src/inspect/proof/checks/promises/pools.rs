//! Seats that only staff want. However they are shared out, whoever is served first keeps hers throughout. So while
//! any of them would be there alone, one of them is, as long as their hours have that time in common.

use std::ops::Range;

use super::groups::Group;
use super::rivals::Rivalries;
use super::stays::{Stay, overlap};
use crate::content::Place;
use crate::inspect::proof::simulate::outcome::Time;
use crate::state::EntityIx;
use crate::text::Span;
use crate::time::DAY;

/// Claims on one place that overlap each other, directly or in a chain.
struct Pool {
    during: Range<Time>,
    blocks: Vec<(EntityIx, Span)>,
}

impl Pool {
    fn has(&self, npc: EntityIx, stay: &Stay) -> bool {
        stay.block.as_ref().is_some_and(|block| self.blocks.contains(&(npc, block.span)))
            && overlap(&self.during, &stay.during).is_some()
    }
}

/// Takes groups of one NPC each, with the stays that she is sure of if she gets a seat at `place`. Narrows those to the
/// times at which somebody who `counts` is there, whoever gets the seats.
pub(super) fn narrow_to_common_hours(
    groups: &mut [Group],
    rivalries: &Rivalries,
    place: &Place,
    counts: impl Fn(EntityIx, &Stay) -> bool,
) {
    let mut claims = Vec::from_iter(rivalries.claims_at(place));
    claims.sort_by_key(|claim| claim.during.start);
    let is_one_place = claims.iter().all(|claim| *claim.place == *place);
    let mut pools = Vec::<Pool>::new();
    for claim in claims {
        let (npc, block, during) = (claim.npc, claim.block, claim.during.clone());
        match pools.last_mut().filter(|pool| during.start < pool.during.end) {
            Some(pool) => {
                pool.during.end = pool.during.end.max(during.end);
                pool.blocks.push((npc, block));
            }
            None => pools.push(Pool { during, blocks: vec![(npc, block)] }),
        }
    }
    for pool in pools.iter().filter(|pool| pool.blocks.len() > 1) {
        let is_known = |&(npc, _): &(EntityIx, Span)| groups.iter().any(|group| group.members[0].npc == npc);
        let mut common = Some(0..DAY).filter(|_| is_one_place && pool.blocks.iter().all(is_known));
        for member in groups.iter().map(|group| &group.members[0]) {
            for stay in member.days.iter().flatten().filter(|stay| pool.has(member.npc, stay)) {
                common = common
                    .filter(|_| counts(member.npc, stay))
                    .and_then(|common| overlap(&common, &stay.during));
            }
        }
        for member in groups.iter_mut().map(|group| &mut group.members[0]) {
            for stay in member.days.iter_mut().flatten().filter(|stay| pool.has(member.npc, stay)) {
                stay.during = common.clone().unwrap_or(0..0);
            }
        }
    }
}
