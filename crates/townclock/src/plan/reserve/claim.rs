//! Claims on spots, and where each leaves her to go.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::content::{Place, Timing};
use crate::plan::Context;
use crate::plan::resolve::interval::Interval;
use crate::space::Position;
use crate::state::{BlockInstance, Entity};
use crate::time::Moment;

/// An NPC's request for a spot during one interval, and what she was granted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Claim {
    pub instance: BlockInstance,
    pub from: Moment,
    pub to: Moment,
    pub first_choice: Request,
    /// The block's `else`.
    pub fallback: Option<Request>,
    /// The spots that she was granted, in order. She is turned away for at most one spell between them.
    pub holdings: SpotGrants,
    /// Her spot at the fallback.
    pub spare: Option<u32>,
}

pub(crate) type SpotGrants = SmallVec<[SpotGrant; 1]>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    pub place: Arc<Place>,
    /// The spots to which she has no way from where she sets off.
    pub out_of_reach: Vec<u32>,
    /// The other spots by the length of her way, if she picks the nearest. Otherwise it is empty.
    pub nearest_first: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SpotGrant {
    pub spot: u32,
    pub from: Moment,
    pub to: Moment,
}

/// A time during which she has one block and one destination, or none.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub from: Moment,
    pub to: Moment,
    /// None in a gap.
    pub instance: Option<BlockInstance>,
    /// None in a gap, for `nowhere`, and when turned away with no `else`.
    pub place: Option<Arc<Place>>,
    pub spot: Option<u32>,
    /// Where she stands in a meeting that has no spots.
    pub beside: Option<Position>,
    pub turned_away: bool,
    /// No spot of the place can be reached.
    pub cut_off: bool,
}

impl Request {
    pub(in crate::plan) fn reachable_spots(&self) -> impl Iterator<Item = (u32, &Position)> {
        (0..).zip(&self.place.spots).filter(|(spot, _)| self.reaches(*spot))
    }

    pub(super) fn reaches(&self, spot: u32) -> bool {
        self.out_of_reach.binary_search(&spot).is_err()
    }
}

impl Claim {
    /// The spell, from `now` on, in which she has no spot.
    pub(super) fn spell_without(&self, now: Moment) -> Option<(Moment, Moment)> {
        self.spell_between(&self.holdings, now)
    }

    /// Returns what that spell would be with these holdings.
    pub(super) fn spell_between(&self, holdings: &[SpotGrant], now: Moment) -> Option<(Moment, Moment)> {
        let mut from = self.from.max(now);
        for holding in holdings {
            if holding.from > from {
                return Some((from, holding.from));
            }
            from = from.max(holding.to);
        }
        (from < self.to).then_some((from, self.to))
    }

    /// Whether the two ask for the same from `now` on.
    pub(super) fn asks_the_same(&self, other: &Self, now: Moment) -> bool {
        // Once she has left last night's block, nothing recalls the start that its jitter gave it.
        let start = |claim: &Self| claim.instance.start.max(Moment::start_of_day(now.day()));
        (&self.instance, start(self), self.from.max(now), self.to)
            == (&other.instance, start(other), other.from.max(now), other.to)
            && (&self.first_choice, &self.fallback) == (&other.first_choice, &other.fallback)
    }
}

impl Assignment {
    pub fn new(
        from: Moment,
        to: Moment,
        instance: Option<&BlockInstance>,
        place: Option<&Arc<Place>>,
    ) -> Self {
        Self {
            from,
            to,
            instance: instance.cloned(),
            place: place.cloned(),
            beside: None,
            spot: None,
            turned_away: false,
            cut_off: false,
        }
    }

    pub fn timing(&self) -> Option<Timing> {
        self.instance.as_ref().map(|instance| instance.block().timing)
    }

    /// The moment before which she must arrive, to be there within her block.
    pub fn deadline(&self) -> Moment {
        self.instance.as_ref().map_or(Moment::NEVER, |instance| instance.deadline().max(self.to))
    }

    pub fn destination(&self) -> Option<&Position> {
        let place = self.place.as_ref().filter(|_| !self.cut_off)?;
        Some(self.spot.map_or(self.beside.as_ref().unwrap_or(&place.at), |spot| &place.spots[spot as usize]))
    }
}

impl Context<'_> {
    /// Her assignments from now to the rollover, with no time left out, and any of tomorrow's that is in `intervals`.
    pub(crate) fn assignments(
        &self,
        npc: &Entity,
        intervals: &[Interval],
        claims: &[Claim],
    ) -> Vec<Assignment> {
        self.assignments_from(npc, self.state.now, intervals, claims)
    }

    pub(in crate::plan) fn assignments_from(
        &self,
        npc: &Entity,
        start: Moment,
        intervals: &[Interval],
        claims: &[Claim],
    ) -> Vec<Assignment> {
        let (mut assignments, mut covered) = (Vec::with_capacity(intervals.len() + 1), start);
        let rollover = start.next_rollover();
        for Interval { from, to, instance } in intervals {
            if covered < rollover.min(*from) {
                assignments.push(Assignment::new(covered, rollover.min(*from), None, None));
            }
            match claims.iter().find(|claim| claim.instance == *instance && claim.to == *to) {
                Some(claim) => {
                    let first = assignments.len();
                    assignments.extend(claimed_assignments(claim, instance, self.state.now));
                    assignments[first].from = *from;
                }
                None => assignments.push(Assignment::new(
                    *from,
                    *to,
                    Some(instance),
                    self.destination(npc, instance),
                )),
            }
            covered = *to;
        }
        if covered < rollover {
            assignments.push(Assignment::new(covered, rollover, None, None));
        }
        assignments
    }
}

/// Splits a claim into the times with a spot and the time without. The result is never empty, as the claim is not
/// over.
fn claimed_assignments(claim: &Claim, instance: &BlockInstance, now: Moment) -> SmallVec<[Assignment; 2]> {
    let assignment = |from: Moment, to, place| Assignment::new(from.max(now), to, Some(instance), place);
    let seated = claim.holdings.iter().filter(|holding| holding.to > now);
    let mut assignments: SmallVec<[Assignment; 2]> = seated
        .map(|holding| Assignment {
            spot: Some(holding.spot),
            ..assignment(holding.from, holding.to, Some(&claim.first_choice.place))
        })
        .collect();
    if let Some((from, to)) = claim.spell_without(now) {
        let cut_off =
            instance.block().otherwise.is_none() && claim.first_choice.reachable_spots().next().is_none();
        assignments.push(if cut_off {
            Assignment { cut_off, ..assignment(from, to, Some(&claim.first_choice.place)) }
        } else {
            let place = claim.fallback.as_ref().map(|fallback| &fallback.place);
            Assignment { spot: claim.spare, turned_away: true, ..assignment(from, to, place) }
        });
    }
    assignments.sort_by_key(|assignment| assignment.from);
    assignments
}
