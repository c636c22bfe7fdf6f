//! The second pass: who gets which spot. It is the only one in which NPCs affect each other.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::{Claim, Holding, Request, Stage, Step};
use crate::content::{Content, Place, Reserve};
use crate::space::Position;
use crate::state::EntityIx;
use crate::time::Moment;

/// Places that share a spot are settled together, as one venue, named by one of its spots.
pub(super) type Venue = Position;

/// The venue of each spot of a place that has several. Any other spot is a venue by itself.
#[derive(Debug, Default)]
pub(crate) struct Venues(HashMap<Position, Venue>);

impl Venues {
    pub fn new(content: &Content) -> Self {
        let mut venues = Self::default();
        for place in content.worlds.iter().flat_map(|world| world.places.values()) {
            let roots: BTreeSet<Venue> = place.spots.iter().map(|spot| venues.root(spot).clone()).collect();
            let mut roots = roots.into_iter();
            if let Some(first) = roots.next() {
                venues.0.extend(roots.map(|root| (root, first.clone())));
            }
        }
        venues
    }

    pub fn of(&self, place: &Place) -> Venue {
        self.root(&place.spots[0]).clone()
    }

    fn root<'a>(&'a self, mut spot: &'a Position) -> &'a Position {
        while let Some(parent) = self.0.get(spot) {
            spot = parent;
        }
        spot
    }
}

/// A claim as the venue sees it.
pub(super) struct Bid<'a> {
    pub npc: EntityIx,
    pub id: &'a str,
    pub claim: &'a Claim,
    /// The step that she is in.
    pub current: &'a Step,
}

impl Bid<'_> {
    fn booking(&self, now: Moment) -> Booking {
        let alone = self.claim.duty.block().reserve == Reserve::Exclusive;
        Booking { npc: self.npc, from: self.claim.from.max(now), to: self.claim.to, alone }
    }

    /// The spot that she has set off for under this claim, if it is one of `request`'s.
    fn kept_spot(&self, request: &Request, now: Moment) -> Option<u32> {
        let step = self.current;
        let is_current =
            step.duty.as_ref() == Some(&self.claim.duty) && self.claim.from <= now.max(self.claim.duty.start);
        let is_for_request = step.place.as_ref() == Some(&request.place)
            && step.turned_away != std::ptr::eq(request, &self.claim.wish);
        let has_set_off = is_current && is_for_request && step.stage >= Stage::Begun;
        step.spot.filter(|spot| has_set_off && !request.out_of_reach.contains(spot))
    }
}

struct Booking {
    npc: EntityIx,
    from: Moment,
    to: Moment,
    alone: bool,
}

/// One venue's spots, as they are handed out.
pub(super) struct Ledger<'a> {
    now: Moment,
    bookings: HashMap<&'a Position, Vec<Booking>>,
    /// Who has set off for each spot, and until when. A higher source takes these last.
    kept: HashMap<&'a Position, Vec<(EntityIx, Moment)>>,
}

impl<'a> Ledger<'a> {
    pub fn new(now: Moment) -> Self {
        Self { now, bookings: HashMap::new(), kept: HashMap::new() }
    }

    /// Serves first choices. Returns each bid's holdings, in the order of `bids`.
    pub fn serve_wishes(mut self, bids: &[Bid<'a>]) -> Vec<Vec<Holding>> {
        let now = self.now;
        for bid in bids {
            if let Some(spot) = bid.kept_spot(&bid.claim.wish, now) {
                self.kept
                    .entry(&bid.claim.wish.place.spots[spot as usize])
                    .or_default()
                    .push((bid.npc, bid.claim.to));
            }
        }
        let mut granted = vec![Vec::new(); bids.len()];
        for index in serving_order(bids, |bid| bid.kept_spot(&bid.claim.wish, now).is_some()) {
            granted[index] = self.serve_wish(&bids[index]);
        }
        granted
    }

    /// Spreads those whose `else` is here over the spots that none of `wishes` has to herself.
    pub fn serve_fallbacks(mut self, wishes: &[Bid<'a>], bids: &[Bid<'a>]) -> Vec<Option<u32>> {
        let now = self.now;
        for bid in wishes {
            for holding in &bid.claim.holdings {
                self.book(&bid.claim.wish, *holding, &bid.booking(now));
            }
        }
        let kept_spot = |bid: &Bid| bid.kept_spot(bid.claim.fallback.as_ref()?, now);
        let mut granted = vec![None; bids.len()];
        for index in serving_order(bids, |bid| kept_spot(bid).is_some()) {
            let bid = &bids[index];
            let (Some(request), Some((from, to))) = (&bid.claim.fallback, bid.claim.spell_without(now))
            else {
                continue;
            };
            let wanted = Booking { npc: bid.npc, from, to, alone: false };
            let is_free =
                |spot: &u32| self.conflicts(&request.place.spots[*spot as usize], &wanted).next().is_none();
            granted[index] = kept_spot(bid)
                .filter(is_free)
                .or_else(|| Some(self.best_spot(request, &wanted)?.spot).filter(is_free));
            if let Some(spot) = granted[index] {
                self.book(request, Holding { spot, from, to }, &wanted);
            }
        }
        granted
    }

    fn serve_wish(&mut self, bid: &Bid<'a>) -> Vec<Holding> {
        let claim = bid.claim;
        let mut wanted = bid.booking(self.now);
        let mut holdings = Vec::new();
        if let Some(spot) = bid.kept_spot(&claim.wish, self.now) {
            let conflicts = self.conflicts(&claim.wish.place.spots[spot as usize], &wanted);
            let until = conflicts.map(|other| other.from).min().unwrap_or(wanted.to);
            if until > wanted.from {
                holdings.push(Holding { spot, from: wanted.from, to: until });
                wanted.from = until;
            }
        }
        holdings.extend(self.best_spot(&claim.wish, &wanted));
        for holding in &holdings {
            self.book(&claim.wish, *holding, &wanted);
        }
        holdings
    }

    /// The spot that is hers soonest for all the rest of her time. A short overlap, as jitter makes
    /// at a change of shift, then costs her a short wait and not the whole block.
    fn best_spot(&self, request: &Request, wanted: &Booking) -> Option<Holding> {
        let ranked = request.reachable_spots().map(|(spot, position)| {
            let from = self.conflicts(position, wanted).map(|other| other.to).fold(wanted.from, Moment::max);
            let bookings = self.bookings.get(position).map_or(&[][..], Vec::as_slice);
            let crowd = bookings.iter().filter(|other| other.to > from && other.from < wanted.to).count();
            let keepers = self.kept.get(position).map_or(&[][..], Vec::as_slice);
            let evicts = keepers.iter().any(|&(keeper, until)| keeper != wanted.npc && until > from);
            let stays_put = bookings.iter().any(|other| other.npc == wanted.npc && other.to == from);
            (from, crowd, evicts, !stays_put, spot)
        });
        let (from, .., spot) = ranked.min()?;
        (from < wanted.to).then_some(Holding { spot, from, to: wanted.to })
    }

    fn conflicts(&self, spot: &Position, wanted: &Booking) -> impl Iterator<Item = &Booking> {
        let bookings = self.bookings.get(spot).into_iter().flatten();
        bookings
            .filter(|other| (other.alone || wanted.alone) && other.from < wanted.to && other.to > wanted.from)
    }

    fn book(&mut self, request: &'a Request, holding: Holding, wanted: &Booking) {
        let booking = Booking { from: holding.from, to: holding.to, ..*wanted };
        self.bookings.entry(&request.place.spots[holding.spot as usize]).or_default().push(booking);
    }
}

/// By source, then those who have set off, then higher priority, start time and id.
fn serving_order(bids: &[Bid], has_set_off: impl Fn(&Bid) -> bool) -> Vec<usize> {
    let mut order: Vec<usize> = (0..bids.len()).collect();
    order.sort_by_cached_key(|&index| {
        let bid = &bids[index];
        let duty = &bid.claim.duty;
        (duty.source(), !has_set_off(bid), Reverse(duty.block().priority), duty.start, bid.id, bid.claim.from)
    });
    order
}
