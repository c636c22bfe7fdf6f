//! Making room for a claim that finds no free spot, by moving others to spots that suit them too.
//!
//! This is the augmenting-path search of bipartite matching (Kuhn's algorithm). It first tries to move whole
//! bookings, so that nobody changes beds in the night. Failing that it goes through her time piece by piece,
//! where a piece is a time in which no booking begins or ends. Nobody who was served before her loses a minute.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::claim::SpotGrants;
use super::{Booking, Ledger, VenueClaim};
use crate::content::Place;
use crate::plan::SpotGrant;
use crate::time::Moment;

/// How many seats a search that moves whole bookings may try. The search by pieces has no limit.
const MOST_WHOLE_MOVES: usize = 32;

/// All that decides which seats would do for a booking.
type Need<'a> = (*const Place, &'a [u32], bool, Moment, Moment);

struct AugmentingSearch<'a, 'b> {
    entries: &'b [VenueClaim<'a>],
    moves_whole_bookings: bool,
    tried_seats: FxHashSet<usize>,
    /// The needs that are being searched for, or were searched for in vain.
    tried_needs: FxHashSet<Need<'a>>,
    /// Each seat that has been changed, with the bookings that it had.
    undo: Vec<(usize, SmallVec<[Booking; 2]>)>,
}

/// Whether all want one place to themselves and can reach all of it. Moving one then makes no room for another.
pub(super) fn are_alike(entries: &[VenueClaim]) -> bool {
    entries.iter().all(|entry| {
        Arc::ptr_eq(&entry.claim.first_choice.place, &entries[0].claim.first_choice.place)
            && entry.claim.first_choice.out_of_reach.is_empty()
            && entry.is_exclusive()
    })
}

impl<'a> Ledger<'a> {
    /// Books as much of `wanted` as can be made room for, from its end backwards. Says whether that was any.
    pub(super) fn make_room(&mut self, entries: &[VenueClaim<'a>], wanted: Booking) -> bool {
        let search = |ledger: &mut Self, wanted, moves_whole_bookings| {
            let (tried_seats, tried_needs, undo) = Default::default();
            ledger.find_seat(
                wanted,
                &mut AugmentingSearch { entries, moves_whole_bookings, tried_seats, tried_needs, undo },
            )
        };
        if search(self, wanted, true) {
            return true;
        }
        let edges =
            self.seats.iter().flat_map(|seat| &seat.bookings).flat_map(|other| [other.from, other.to]);
        let within = edges.filter(|edge| (wanted.from..wanted.to).contains(edge));
        let mut to = wanted.to;
        for from in BTreeSet::from_iter(within.chain([wanted.from])).into_iter().rev() {
            if !search(self, Booking { from, to, ..wanted }, false) {
                break;
            }
            to = from;
        }
        to < wanted.to
    }

    /// Books a free seat, or else one whose sitters can all be moved. If neither, it changes nothing.
    fn find_seat(&mut self, wanted: Booking, search: &mut AugmentingSearch<'a, '_>) -> bool {
        let Some(request) = wanted.entry.map(|entry| &search.entries[entry].claim.first_choice) else {
            return false;
        };
        let need =
            (Arc::as_ptr(&request.place), &request.out_of_reach[..], wanted.alone, wanted.from, wanted.to);
        if !search.tried_needs.insert(need) {
            return false;
        }
        let mut seats =
            Vec::from_iter(request.reachable_spots().map(|(spot, _)| self.seats_of(request)[spot as usize]));
        // Free seats first, and one that she has just before or after. Those who have set off are moved last.
        seats.sort_by_cached_key(|&seat| {
            let bookings = &self.seats[seat].bookings;
            let is_hers = |other: &Booking| {
                other.npc == wanted.npc && (other.from == wanted.to || other.to == wanted.from)
            };
            let is_taken = self.conflicts(seat, &wanted).next().is_some();
            (is_taken, !bookings.iter().any(is_hers), is_taken && !self.seats[seat].keepers.is_empty())
        });
        for seat in seats {
            let is_free = self.conflicts(seat, &wanted).next().is_none();
            let has_tries_left = !search.moves_whole_bookings || search.tried_seats.len() < MOST_WHOLE_MOVES;
            if (is_free || has_tries_left && search.tried_seats.insert(seat))
                && self.take_seat(seat, wanted, search)
            {
                search.tried_needs.remove(&need);
                return true;
            }
        }
        false
    }

    fn take_seat(&mut self, seat: usize, wanted: Booking, search: &mut AugmentingSearch<'a, '_>) -> bool {
        let sitters = Vec::from_iter(self.conflicts(seat, &wanted).copied());
        let is_held =
            |sitter: &Booking| sitter.entry.is_none_or(|entry| search.entries[entry].current.is_held());
        if sitters.iter().any(is_held) {
            return false;
        }
        let (mark, is_whole) = (search.undo.len(), search.moves_whole_bookings);
        let part_to_move = |sitter: &Booking| match is_whole {
            true => *sitter,
            false => Booking { from: sitter.from.max(wanted.from), to: sitter.to.min(wanted.to), ..*sitter },
        };
        let bookings = &mut self.seats[seat].bookings;
        search.undo.push((seat, bookings.clone()));
        bookings.retain(|other| {
            !sitters.iter().any(|sitter| (sitter.entry, sitter.from) == (other.entry, other.from))
        });
        for (sitter, moved) in sitters.iter().map(|sitter| (*sitter, part_to_move(sitter))) {
            let left = [Booking { to: moved.from, ..sitter }, Booking { from: moved.to, ..sitter }];
            bookings.extend(left.into_iter().filter(|part| part.from < part.to));
        }
        bookings.push(wanted);
        self.latest.forget(seat);
        if sitters.iter().all(|sitter| self.find_seat(part_to_move(sitter), search)) {
            return true;
        }
        for (seat, bookings) in search.undo.drain(mark..).rev() {
            self.seats[seat].bookings = bookings;
        }
        false
    }

    /// Returns what each claim holds now, with adjoining times on one spot joined.
    pub(super) fn holdings(&self, entries: &[VenueClaim]) -> Vec<SpotGrants> {
        let mut all = vec![SpotGrants::new(); entries.len()];
        for (seat, booked) in self.seats.iter().enumerate() {
            for (entry, &Booking { from, to, .. }) in
                booked.bookings.iter().filter_map(|one| Some((one.entry?, one)))
            {
                let spot =
                    self.seats_of(&entries[entry].claim.first_choice).iter().position(|&other| other == seat);
                all[entry].extend(spot.map(|spot| SpotGrant { spot: spot as u32, from, to }));
            }
        }
        for holdings in &mut all {
            holdings.sort_unstable_by_key(|holding| holding.from);
            holdings.dedup_by(|next, last| {
                let is_joined = (last.spot, last.to) == (next.spot, next.from);
                last.to = if is_joined { next.to } else { last.to };
                is_joined
            });
        }
        all
    }
}
