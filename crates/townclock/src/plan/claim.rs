//! Claims on spots, and where each leaves her to go.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Context;
use super::resolve::Stretch;
use crate::content::{Place, Reserve, Timing};
use crate::space::{Position, Ways};
use crate::state::{Duty, Entity};
use crate::time::Moment;

/// An NPC's wish for a spot during one stretch, and what she was granted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Claim {
    pub duty: Duty,
    pub from: Moment,
    pub to: Moment,
    pub wish: Request,
    /// The block's `else`.
    pub fallback: Option<Request>,
    /// In order. Between them she is turned away, and that is at most one spell.
    pub holdings: Holdings,
    /// Her spot at the fallback.
    pub spare: Option<u32>,
}

pub(super) type Holdings = SmallVec<[Holding; 1]>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    pub place: Arc<Place>,
    /// The spots to which she had no way from where the compile found her.
    pub out_of_reach: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Holding {
    pub spot: u32,
    pub from: Moment,
    pub to: Moment,
}

/// A time during which she has one aim.
#[derive(Clone, Debug)]
pub(super) struct Errand {
    pub from: Moment,
    pub to: Moment,
    /// None in a gap.
    pub duty: Option<Duty>,
    /// None in a gap, for `nowhere`, and when turned away with no `else`.
    pub place: Option<Arc<Place>>,
    pub spot: Option<u32>,
    pub turned_away: bool,
    /// No spot of the place can be reached.
    pub cut_off: bool,
}

impl Request {
    pub(super) fn reachable_spots(&self) -> impl Iterator<Item = (u32, &Position)> {
        (0..).zip(&self.place.spots).filter(|(spot, _)| self.out_of_reach.binary_search(spot).is_err())
    }
}

impl Claim {
    /// The spell, from `now` on, in which she has no spot.
    pub(super) fn spell_without(&self, now: Moment) -> Option<(Moment, Moment)> {
        let mut from = self.from.max(now);
        for holding in &self.holdings {
            if holding.from > from {
                return Some((from, holding.from));
            }
            from = from.max(holding.to);
        }
        (from < self.to).then_some((from, self.to))
    }

    /// Whether the two ask for the same from `now` on.
    pub(super) fn asks_the_same(&self, other: &Self, now: Moment) -> bool {
        (&self.duty, self.duty.start, self.from.max(now), self.to)
            == (&other.duty, other.duty.start, other.from.max(now), other.to)
            && (&self.wish, &self.fallback) == (&other.wish, &other.fallback)
    }
}

impl Errand {
    fn new(from: Moment, to: Moment, duty: Option<&Duty>, place: Option<&Arc<Place>>) -> Self {
        Self {
            from,
            to,
            duty: duty.cloned(),
            place: place.cloned(),
            spot: None,
            turned_away: false,
            cut_off: false,
        }
    }

    pub fn destination(&self) -> Option<&Position> {
        let place = self.place.as_ref().filter(|_| !self.cut_off)?;
        Some(self.spot.map_or(&place.at, |spot| &place.spots[spot as usize]))
    }
}

impl Context<'_> {
    /// Her claims, with nothing granted yet. `here` is none if she is absent.
    pub(super) fn claims(
        &self,
        npc: &Entity,
        stretches: &[Stretch],
        here: impl FnOnce() -> Option<Position>,
        ways: &Ways,
    ) -> Vec<Claim> {
        let reserves = |stretch: &&Stretch| stretch.duty.block().reserve != Reserve::None;
        let count = stretches.iter().filter(reserves).count();
        if count == 0 {
            return Vec::new();
        }
        let first_appearance =
            || stretches.iter().find_map(|stretch| Some(self.destination(npc, &stretch.duty)?.at.clone()));
        let Some(here) = here().or_else(first_appearance) else { return Vec::new() };
        let claim = |stretch: &Stretch| {
            let block = stretch.duty.block();
            let request = |place| self.request(&stretch.duty, place, &here, ways);
            Some(Claim {
                duty: stretch.duty.clone(),
                // Whoever leaves early claims her spot for no longer than the block.
                from: stretch.from.max(stretch.duty.start),
                to: stretch.to,
                wish: request(self.destination(npc, &stretch.duty)?),
                fallback: block.otherwise.as_ref().and_then(|location| npc.place(location)).map(request),
                holdings: Holdings::new(),
                spare: None,
            })
        };
        let mut claims = Vec::with_capacity(count);
        claims.extend(stretches.iter().filter(reserves).filter_map(claim));
        claims
    }

    pub(super) fn request(&self, duty: &Duty, place: &Arc<Place>, here: &Position, ways: &Ways) -> Request {
        let walks = duty.block().timing != Timing::Appear;
        let out_of_reach =
            if walks { self.router.out_of_reach(here, &place.spots, ways) } else { Vec::new() };
        Request { place: place.clone(), out_of_reach }
    }

    /// Her errands from now to the rollover, with no time left out.
    pub(super) fn errands(&self, npc: &Entity, stretches: &[Stretch], claims: &[Claim]) -> Vec<Errand> {
        let now = self.state.now;
        let mut errands = Vec::with_capacity(stretches.len() + 1);
        let mut covered = now;
        for Stretch { from, to, duty } in stretches {
            if covered < *from {
                errands.push(Errand::new(covered, *from, None, None));
            }
            match claims.iter().find(|claim| claim.duty == *duty && claim.to == *to) {
                Some(claim) => {
                    let first = errands.len();
                    errands.extend(claimed_errands(claim, duty, now));
                    errands[first].from = *from;
                }
                None => errands.push(Errand::new(*from, *to, Some(duty), self.destination(npc, duty))),
            }
            covered = *to;
        }
        if covered < now.next_rollover() {
            errands.push(Errand::new(covered, now.next_rollover(), None, None));
        }
        errands
    }
}

/// Never empty, as the claim is not over.
fn claimed_errands(claim: &Claim, duty: &Duty, now: Moment) -> SmallVec<[Errand; 2]> {
    let errand = |from: Moment, to, place| Errand::new(from.max(now), to, Some(duty), place);
    let seated = claim.holdings.iter().filter(|holding| holding.to > now);
    let mut errands: SmallVec<[Errand; 2]> = seated
        .map(|holding| Errand {
            spot: Some(holding.spot),
            ..errand(holding.from, holding.to, Some(&claim.wish.place))
        })
        .collect();
    if let Some((from, to)) = claim.spell_without(now) {
        let cut_off = duty.block().otherwise.is_none() && claim.wish.reachable_spots().next().is_none();
        errands.push(if cut_off {
            Errand { cut_off, ..errand(from, to, Some(&claim.wish.place)) }
        } else {
            let place = claim.fallback.as_ref().map(|fallback| &fallback.place);
            Errand { spot: claim.spare, turned_away: true, ..errand(from, to, place) }
        });
    }
    errands.sort_by_key(|errand| errand.from);
    errands
}
