//! The second pass: who gets which spot. It is the only one in which NPCs affect each other.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::claim::Holdings;
use super::{Claim, Holding, Request, Stage, Step};
use crate::content::{Place, Reserve};
use crate::space::Position;
use crate::state::EntityIx;
use crate::time::Moment;

/// A claim as the venue sees it.
pub(super) struct Bid<'a> {
    pub npc: EntityIx,
    /// Among her claims.
    pub index: usize,
    pub id: &'a str,
    pub claim: &'a Claim,
    /// The step that she is in.
    pub current: &'a Step,
    /// Whether what the claim was granted before still counts. A new day is seated afresh.
    pub is_promised: bool,
}

impl Bid<'_> {
    fn booking(&self, now: Moment) -> Booking {
        let alone = self.claim.duty.block().reserve == Reserve::Exclusive;
        Booking { npc: self.npc, from: self.claim.from.max(now), to: self.claim.to, alone }
    }

    fn promise(&self, now: Moment) -> Option<&Holding> {
        self.claim.holdings.last().filter(|holding| self.is_promised && holding.to > now)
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

#[derive(Default)]
struct Seat {
    bookings: SmallVec<[Booking; 2]>,
    /// Who has set off for it, and until when. A higher source takes these last.
    keepers: SmallVec<[(EntityIx, Moment); 1]>,
    /// When the last settling gave it out. Others leave it alone if they can, so a change moves few.
    promises: SmallVec<[(Moment, Moment); 2]>,
}

/// One venue's spots, as they are handed out.
pub(super) struct Ledger<'a> {
    now: Moment,
    seats: Vec<Seat>,
    /// For each seat, the time of its latest booking. Most seats that are taken can be passed over by this alone.
    latest: Vec<(Moment, Moment)>,
    by_position: FxHashMap<&'a Position, usize>,
    /// For each place met so far, the seat of each of its spots.
    by_place: FxHashMap<*const Place, Vec<usize>>,
    /// The seat that each NPC leaves at each time.
    leaving: FxHashMap<(EntityIx, Moment), usize>,
}

impl<'a> Ledger<'a> {
    pub fn new(now: Moment) -> Self {
        let (by_position, by_place, leaving) = Default::default();
        Self { now, seats: Vec::new(), latest: Vec::new(), by_position, by_place, leaving }
    }

    /// Gives each spot of these requests a seat, which places that overlap share.
    fn furnish(&mut self, requests: impl Iterator<Item = &'a Request>) {
        for Request { place, .. } in requests {
            let seat = |spot| {
                let next = self.by_position.len();
                *self.by_position.entry(spot).or_insert(next)
            };
            self.by_place.entry(Arc::as_ptr(place)).or_insert_with(|| place.spots.iter().map(seat).collect());
        }
        self.seats.resize_with(self.by_position.len(), Seat::default);
        self.latest.resize(self.by_position.len(), (Moment::NEVER, Moment::NEVER));
    }

    fn seats_of(&self, request: &Request) -> &[usize] {
        &self.by_place[&Arc::as_ptr(&request.place)]
    }

    /// Serves first choices. Returns each bid's holdings, in the order of `bids`.
    pub fn serve_wishes(mut self, bids: &[Bid<'a>]) -> Vec<Holdings> {
        let now = self.now;
        self.furnish(bids.iter().map(|bid| &bid.claim.wish));
        self.leaving.reserve(bids.len());
        for bid in bids {
            if let Some(spot) = bid.kept_spot(&bid.claim.wish, now) {
                let seat = self.seats_of(&bid.claim.wish)[spot as usize];
                self.seats[seat].keepers.push((bid.npc, bid.claim.to));
            }
            if let Some(&Holding { spot, from, to }) = bid.promise(now) {
                let seat = self.seats_of(&bid.claim.wish)[spot as usize];
                self.seats[seat].promises.push((from, to));
            }
        }
        let mut granted = vec![Holdings::new(); bids.len()];
        for index in serving_order(bids, |bid| bid.kept_spot(&bid.claim.wish, now).is_some()) {
            granted[index] = self.serve_wish(&bids[index]);
        }
        granted
    }

    /// Spreads those whose `else` is here over the spots that none of `wishes` has to herself.
    pub fn serve_fallbacks(mut self, wishes: &[Bid<'a>], bids: &[Bid<'a>]) -> Vec<Option<u32>> {
        let now = self.now;
        self.furnish(
            wishes.iter().map(|bid| &bid.claim.wish).chain(bids.iter().flat_map(|bid| &bid.claim.fallback)),
        );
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
                |spot: &u32| self.conflicts(self.seats_of(request)[*spot as usize], &wanted).next().is_none();
            let promised = bid.claim.spare.filter(|_| bid.is_promised);
            granted[index] = kept_spot(bid)
                .filter(is_free)
                .or_else(|| Some(self.best_spot(request, &wanted, promised)?.spot).filter(is_free));
            if let Some(spot) = granted[index] {
                self.book(request, Holding { spot, from, to }, &wanted);
            }
        }
        granted
    }

    fn serve_wish(&mut self, bid: &Bid<'a>) -> Holdings {
        let claim = bid.claim;
        let mut wanted = bid.booking(self.now);
        let mut holdings = Holdings::new();
        if let Some(spot) = bid.kept_spot(&claim.wish, self.now) {
            let conflicts = self.conflicts(self.seats_of(&claim.wish)[spot as usize], &wanted);
            let until = conflicts.map(|other| other.from).min().unwrap_or(wanted.to);
            if until > wanted.from {
                holdings.push(Holding { spot, from: wanted.from, to: until });
                wanted.from = until;
            }
        }
        let promised = bid.promise(self.now).map(|holding| holding.spot);
        // Until the spot that she ends on falls free, she has any other that is free in the meantime.
        let (kept, mut left) = (holdings.len(), Booking { ..wanted });
        while let Some(holding) = self.best_spot(&claim.wish, &left, promised) {
            holdings.insert(kept, holding);
            left.to = holding.from;
            if left.to == left.from {
                break;
            }
        }
        for holding in &holdings {
            self.book(&claim.wish, *holding, &wanted);
        }
        holdings
    }

    /// The spot that is hers soonest for all the rest of her time. A short overlap, as jitter makes
    /// at a change of shift, then costs her a short wait and not the whole block.
    fn best_spot(&self, request: &Request, wanted: &Booking, promised: Option<u32>) -> Option<Holding> {
        let seats = self.seats_of(request);
        let free_from =
            |seat| self.conflicts(seat, wanted).map(|other| other.to).fold(wanted.from, Moment::max);
        let rank = |spot: u32, from: Moment| {
            let Seat { bookings, keepers, .. } = &self.seats[seats[spot as usize]];
            let crowd = bookings.iter().filter(|other| other.to > from && other.from < wanted.to).count();
            let evicts = keepers.iter().any(|&(keeper, until)| keeper != wanted.npc && until > from);
            let stays_put = bookings.iter().any(|other| other.npc == wanted.npc && other.to == from);
            (from, crowd, evicts, !stays_put, Some(spot) != promised, spot)
        };
        let spots = || request.reachable_spots().map(|(spot, _)| spot);
        // No spot outranks one that nobody wants at that time, unless it too is such a one and she is in it.
        let is_untouched = |spot: &u32| {
            let (from, to) = self.latest[seats[*spot as usize]];
            (to <= wanted.from || from >= wanted.to) && matches!(rank(*spot, wanted.from), (_, 0, false, ..))
        };
        let own = self.leaving.get(&(wanted.npc, wanted.from));
        let own = own.and_then(|own| spots().find(|&spot| seats[spot as usize] == *own));
        let promised = promised.filter(|spot| request.out_of_reach.binary_search(spot).is_err());
        let is_spoken_for = |spot: &u32| {
            let mut promises = self.seats[seats[*spot as usize]].promises.iter();
            promises.any(|&(from, to)| from < wanted.to && to > wanted.from)
        };
        let untouched = || spots().filter(is_untouched);
        let first_free = || untouched().find(|spot| !is_spoken_for(spot)).or_else(|| untouched().next());
        let (from, spot) = match own.into_iter().chain(promised).find(is_untouched).or_else(first_free) {
            Some(spot) => (wanted.from, spot),
            None => {
                let mut best = None;
                for spot in spots() {
                    let from = free_from(seats[spot as usize]);
                    if from < wanted.to && best.is_none_or(|(soonest, _, _, _, _, _)| from <= soonest) {
                        best = best.into_iter().chain([rank(spot, from)]).min();
                    }
                }
                best.map(|(from, .., spot)| (from, spot))?
            }
        };
        (from < wanted.to).then_some(Holding { spot, from, to: wanted.to })
    }

    fn conflicts(&self, seat: usize, wanted: &Booking) -> impl Iterator<Item = &Booking> {
        let bookings = self.seats[seat].bookings.iter();
        bookings
            .filter(|other| (other.alone || wanted.alone) && other.from < wanted.to && other.to > wanted.from)
    }

    fn book(&mut self, request: &Request, Holding { spot, from, to }: Holding, wanted: &Booking) {
        let seat = self.seats_of(request)[spot as usize];
        self.seats[seat].bookings.push(Booking { from, to, ..*wanted });
        self.latest[seat] = (from, to);
        self.leaving.insert((wanted.npc, to), seat);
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
