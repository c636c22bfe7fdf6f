//! The second pass: who gets which spot. It is the only one in which NPCs affect each other.
//!
//! Claims are served greedily in order of priority. If one finds no free spot, `reseat` tries to move others.

pub(super) mod claim;
pub(super) mod reseat;
mod runs;
pub(super) mod seating;
pub(super) mod venues;

use std::cell::Cell;
use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{BlockProgress, Claim, Request, SpotGrant, Step};
use crate::content::{Place, Reserve};
use crate::space::Position;
use crate::state::EntityIx;
use crate::time::Moment;
use claim::SpotGrants;
use runs::{GROUP, LatestRuns};

/// A claim, with what the ledger needs to know of its NPC.
pub(super) struct VenueClaim<'a> {
    pub npc: EntityIx,
    /// The claim's index among hers.
    pub index: usize,
    pub id: &'a str,
    pub claim: &'a Claim,
    /// The step that she is in.
    pub current: &'a Step,
    /// Whether what the claim was granted before still counts. A new day is seated afresh.
    pub is_promised: bool,
}

impl VenueClaim<'_> {
    fn is_exclusive(&self) -> bool {
        self.claim.instance.block().reserve == Reserve::Exclusive
    }

    fn booking(&self, entry: usize, now: Moment) -> Booking {
        Booking {
            npc: self.npc,
            entry: Some(entry),
            from: self.claim.from.max(now),
            to: self.claim.to,
            alone: self.is_exclusive(),
        }
    }

    fn promise(&self, now: Moment) -> Option<&SpotGrant> {
        self.claim.holdings.last().filter(|holding| self.is_promised && holding.to > now)
    }

    /// The spot that she has set off for under this claim, if it is one of `request`'s.
    fn kept_spot(&self, request: &Request, now: Moment) -> Option<u32> {
        let (step, Claim { instance, from, .. }) = (self.current, self.claim);
        // The rollover unseats nobody, even if her next block is another.
        let is_at_rollover = *from == now && now == Moment::start_of_day(now.day()) && step.start < now;
        let is_current = is_at_rollover
            || step.goes_on_as(Some(instance), Some(&request.place)) && *from <= now.max(instance.start);
        let is_for_request = step.place.as_ref() == Some(&request.place)
            && step.turned_away != std::ptr::eq(request, &self.claim.first_choice);
        let has_set_off = is_current && is_for_request && step.stage >= BlockProgress::Begun;
        step.spot.filter(|spot| has_set_off && !request.out_of_reach.contains(spot))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Booking {
    pub npc: EntityIx,
    /// The index of its venue claim, or `None` if it cannot be moved.
    pub entry: Option<usize>,
    pub from: Moment,
    pub to: Moment,
    pub alone: bool,
}

#[derive(Default)]
pub(super) struct SpotBookings {
    pub bookings: SmallVec<[Booking; 2]>,
    /// Who has set off for it, and until when. A higher source takes these last.
    pub keepers: SmallVec<[(EntityIx, Moment); 1]>,
    /// The times for which the last settling gave it out. Others avoid those if they can, so that a change moves few
    /// NPCs.
    promises: SmallVec<[(Moment, Moment); 2]>,
}

struct PlaceSeats {
    /// The seat of each spot.
    seats: Vec<usize>,
    /// For each [`GROUP`] spots in turn, the group that all their seats are in, if there is one.
    groups: Vec<Option<usize>>,
}

impl PlaceSeats {
    fn new(seats: Vec<usize>) -> Self {
        let group =
            |some: &[usize]| Some(some[0] / GROUP).filter(|&own| some.iter().all(|seat| seat / GROUP == own));
        Self { groups: seats.chunks(GROUP).map(group).collect(), seats }
    }
}

/// One venue's spots, as they are handed out.
pub(super) struct Ledger<'a> {
    now: Moment,
    pub seats: Vec<SpotBookings>,
    latest: LatestRuns,
    by_position: FxHashMap<&'a Position, usize>,
    by_place: FxHashMap<*const Place, PlaceSeats>,
    /// The seat that each NPC leaves at each time.
    leaving: FxHashMap<(EntityIx, Moment), usize>,
    /// Whether any claim wants its spot to itself. If none does, no booking is in another's way.
    has_exclusive: bool,
}

impl<'a> Ledger<'a> {
    pub fn new(now: Moment) -> Self {
        let (by_position, by_place, leaving) = Default::default();
        Self {
            now,
            seats: Vec::new(),
            latest: LatestRuns::default(),
            by_position,
            by_place,
            leaving,
            has_exclusive: false,
        }
    }

    /// Gives each spot of these requests a seat, which places that overlap share.
    fn add_seats(&mut self, requests: impl Iterator<Item = &'a Request>) {
        for Request { place, .. } in requests {
            let seat = |spot| {
                let next = self.by_position.len();
                *self.by_position.entry(spot).or_insert(next)
            };
            self.by_place
                .entry(Arc::as_ptr(place))
                .or_insert_with(|| PlaceSeats::new(place.spots.iter().map(seat).collect()));
        }
        self.seats.resize_with(self.by_position.len(), SpotBookings::default);
        self.latest = LatestRuns::new(self.by_position.len());
    }

    pub fn seats_of(&self, request: &Request) -> &[usize] {
        &self.by_place[&Arc::as_ptr(&request.place)].seats
    }

    /// The spots that she can reach, with their seats, but for those known to be taken at a time after `free_by()` and
    /// before `until`.
    fn spots_to_try(
        &self,
        request: &Request,
        free_by: impl Fn() -> Moment + Copy,
        until: Moment,
    ) -> impl Iterator<Item = (u32, usize)> {
        let PlaceSeats { seats, groups } = &self.by_place[&Arc::as_ptr(&request.place)];
        (0..)
            .step_by(GROUP)
            .zip(seats.chunks(GROUP))
            .zip(groups)
            .filter(move |(_, group)| {
                !group.is_some_and(|group| self.latest.is_group_taken(group, until, free_by()))
            })
            .flat_map(|((first, seats), _)| (first..).zip(seats.iter().copied()))
            .filter(move |&(spot, seat)| {
                !self.latest.is_taken(seat, until, free_by()) && request.reaches(spot)
            })
    }

    /// Serves first choices. Returns each claim's holdings, in the order of `entries`.
    pub fn serve_first_choices(mut self, entries: &[VenueClaim<'a>]) -> Vec<SpotGrants> {
        let now = self.now;
        self.add_seats(entries.iter().map(|entry| &entry.claim.first_choice));
        self.leaving.reserve(entries.len());
        self.has_exclusive = entries.iter().any(VenueClaim::is_exclusive);
        for entry in entries {
            if let Some(spot) = entry.kept_spot(&entry.claim.first_choice, now) {
                let seat = self.seats_of(&entry.claim.first_choice)[spot as usize];
                self.seats[seat].keepers.push((entry.npc, entry.claim.to));
            }
            if let Some(&SpotGrant { spot, from, to }) = entry.promise(now) {
                let seat = self.seats_of(&entry.claim.first_choice)[spot as usize];
                self.seats[seat].promises.push((from, to));
            }
        }
        let mut granted = vec![SpotGrants::new(); entries.len()];
        let order = serving_order(entries, |entry| entry.kept_spot(&entry.claim.first_choice, now).is_some());
        let (today, tomorrow): (Vec<_>, Vec<_>) =
            order.into_iter().partition(|&index| entries[index].claim.from < now.next_rollover());
        let are_alike = reseat::are_alike(entries);
        for (order, is_tomorrow) in [(today, false), (tomorrow, true)] {
            if is_tomorrow && !order.is_empty() {
                self.book_nights(entries);
            }
            let mut has_moved_any = false;
            for index in order {
                granted[index] = self.serve_first_choice(entries, index);
                let spell = entries[index].claim.spell_between(&granted[index], now);
                if let Some((from, to)) = spell.filter(|_| !are_alike) {
                    has_moved_any |=
                        self.make_room(entries, Booking { from, to, ..entries[index].booking(index, now) });
                }
            }
            if has_moved_any {
                granted = self.holdings(entries);
            }
        }
        granted
    }

    /// Books the spots of those who sit through the rollover, so that nobody sets off for them for a block of
    /// tomorrow.
    fn book_nights(&mut self, entries: &[VenueClaim]) {
        let rollover = self.now.next_rollover();
        for SpotBookings { bookings, .. } in &mut self.seats {
            let goes_on = |booking: &Booking| {
                let instance = &entries[booking.entry.filter(|_| booking.to == rollover)?].claim.instance;
                let to = instance.deadline();
                (to > rollover).then_some(Booking { entry: None, from: rollover, to, ..*booking })
            };
            bookings.extend(Vec::from_iter(bookings.iter().filter_map(goes_on)));
        }
    }

    /// Spreads those whose `else` is here over the spots that none of `first_choices` has to herself.
    pub fn serve_fallbacks(
        mut self,
        first_choices: &[VenueClaim<'a>],
        entries: &[VenueClaim<'a>],
    ) -> Vec<Option<u32>> {
        let now = self.now;
        self.add_seats(
            first_choices
                .iter()
                .map(|entry| &entry.claim.first_choice)
                .chain(entries.iter().flat_map(|entry| &entry.claim.fallback)),
        );
        self.has_exclusive = first_choices.iter().any(VenueClaim::is_exclusive);
        for (index, entry) in first_choices.iter().enumerate() {
            for holding in &entry.claim.holdings {
                self.book(&entry.claim.first_choice, *holding, &entry.booking(index, now));
            }
        }
        let kept_spot = |entry: &VenueClaim| entry.kept_spot(entry.claim.fallback.as_ref()?, now);
        let mut granted = vec![None; entries.len()];
        for index in serving_order(entries, |entry| kept_spot(entry).is_some()) {
            let entry = &entries[index];
            let (Some(request), Some((from, to))) = (&entry.claim.fallback, entry.claim.spell_without(now))
            else {
                continue;
            };
            let wanted = Booking { npc: entry.npc, entry: None, from, to, alone: false };
            let is_free =
                |spot: &u32| self.conflicts(self.seats_of(request)[*spot as usize], &wanted).next().is_none();
            let promised = entry.claim.spare.filter(|_| entry.is_promised);
            granted[index] = kept_spot(entry)
                .filter(is_free)
                .or_else(|| Some(self.best_spot(request, &wanted, promised)?.spot).filter(is_free));
            if let Some(spot) = granted[index] {
                self.book(request, SpotGrant { spot, from, to }, &wanted);
            }
        }
        granted
    }

    fn serve_first_choice(&mut self, entries: &[VenueClaim<'a>], index: usize) -> SpotGrants {
        let (entry, claim) = (&entries[index], entries[index].claim);
        let mut wanted = entry.booking(index, self.now);
        let mut holdings = SpotGrants::new();
        if let Some(spot) = entry.kept_spot(&claim.first_choice, self.now) {
            let conflicts = self.conflicts(self.seats_of(&claim.first_choice)[spot as usize], &wanted);
            let until = conflicts.map(|other| other.from).min().unwrap_or(wanted.to);
            if until > wanted.from {
                holdings.push(SpotGrant { spot, from: wanted.from, to: until });
                wanted.from = until;
            }
        }
        let promised = entry.promise(self.now).map(|holding| holding.spot);
        // Until the spot that she ends on falls free, she has any other that is free in the meantime.
        let (kept, mut left) = (holdings.len(), wanted);
        while let Some(holding) = self.best_spot(&claim.first_choice, &left, promised) {
            holdings.insert(kept, holding);
            left.to = holding.from;
            if left.to == left.from {
                break;
            }
        }
        for holding in &holdings {
            self.book(&claim.first_choice, *holding, &wanted);
        }
        holdings
    }

    /// Finds the spot that is free soonest for all the rest of her time. A short overlap, as jitter makes at a change
    /// of shift, then costs her a short wait and not the whole block.
    fn best_spot(&self, request: &Request, wanted: &Booking, promised: Option<u32>) -> Option<SpotGrant> {
        let seats = self.seats_of(request);
        let free_from =
            |seat| self.conflicts(seat, wanted).map(|other| other.to).fold(wanted.from, Moment::max);
        let rank = |spot: u32, from: Moment| {
            let SpotBookings { bookings, keepers, .. } = &self.seats[seats[spot as usize]];
            let crowd = bookings.iter().filter(|other| other.to > from && other.from < wanted.to).count();
            let evicts = keepers.iter().any(|&(keeper, until)| keeper != wanted.npc && until > from);
            let stays_put = bookings.iter().any(|other| other.npc == wanted.npc && other.to == from);
            let nearness = request.nearest_first.iter().position(|&other| other == spot);
            (from, crowd, evicts, !stays_put, Some(spot) != promised, nearness, spot)
        };

        // This is the fast path. A spot that nobody wants at that time ranks first, and among those the one that she
        // is already in.
        let is_untouched = |spot: &u32| {
            let SpotBookings { bookings, keepers, .. } = &self.seats[seats[*spot as usize]];
            !bookings.iter().rev().any(|other| other.to > wanted.from && other.from < wanted.to)
                && !keepers.iter().any(|&(keeper, until)| keeper != wanted.npc && until > wanted.from)
        };
        let is_in_reach = |spot: &u32| request.reaches(*spot);
        let own = self.leaving.get(&(wanted.npc, wanted.from));
        let own = own
            .and_then(|own| (0..).zip(seats).find(|(spot, seat)| *seat == own && is_in_reach(spot)))
            .map(|(spot, _)| spot);
        let promised = promised.filter(is_in_reach);
        let is_spoken_for = |spot: &u32| {
            let mut promises = self.seats[seats[*spot as usize]].promises.iter();
            promises.any(|&(from, to)| from < wanted.to && to > wanted.from)
        };

        let first_free = || {
            let mut first = None;
            let listed = request
                .nearest_first
                .is_empty()
                .then(|| self.spots_to_try(request, || wanted.from, wanted.to));
            let listed = listed.into_iter().flatten().map(|(spot, _)| spot);
            for spot in request.nearest_first.iter().copied().chain(listed).filter(is_untouched) {
                if !is_spoken_for(&spot) {
                    return Some(spot);
                }
                first.get_or_insert(spot);
            }
            first
        };
        let (from, spot) = match own.into_iter().chain(promised).find(is_untouched).or_else(first_free) {
            Some(spot) => (wanted.from, spot),
            None => {
                let (soonest, mut tied) =
                    (Cell::new(wanted.to.plus_millis(-1)), SmallVec::<[u32; 16]>::new());
                // One who shares may sit on a seat that is taken.
                let free_by = || if wanted.alone { soonest.get() } else { Moment::NEVER };
                for (spot, seat) in self.spots_to_try(request, free_by, wanted.to) {
                    let Some(from) = Some(free_from(seat)).filter(|&from| from <= soonest.get()) else {
                        continue;
                    };
                    if soonest.replace(from) > from {
                        tied.clear();
                    }
                    tied.push(spot);
                }
                let soonest = soonest.get();
                match tied[..] {
                    [only] => (soonest, only),
                    _ => (soonest, tied.into_iter().min_by_key(|&spot| rank(spot, soonest))?),
                }
            }
        };
        (from < wanted.to).then_some(SpotGrant { spot, from, to: wanted.to })
    }

    pub fn conflicts(&self, seat: usize, wanted: &Booking) -> impl Iterator<Item = &Booking> {
        let bookings = if wanted.alone || self.has_exclusive { &self.seats[seat].bookings[..] } else { &[] };
        bookings
            .iter()
            .filter(|other| (other.alone || wanted.alone) && other.from < wanted.to && other.to > wanted.from)
    }

    fn book(&mut self, request: &Request, SpotGrant { spot, from, to }: SpotGrant, wanted: &Booking) {
        let seat = self.seats_of(request)[spot as usize];
        self.seats[seat].bookings.push(Booking { from, to, ..*wanted });
        self.latest.book(seat, from, to);
        self.leaving.insert((wanted.npc, to), seat);
    }
}

/// Orders claims by source, then with those who have set off first, and then by higher priority, start time and id.
fn serving_order(entries: &[VenueClaim], has_set_off: impl Fn(&VenueClaim) -> bool) -> Vec<usize> {
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_cached_key(|&index| {
        let entry = &entries[index];
        let instance = &entry.claim.instance;
        (
            instance.source(),
            !has_set_off(entry),
            Reverse(instance.block().priority),
            instance.start,
            entry.id,
            entry.claim.from,
        )
    });
    order
}
