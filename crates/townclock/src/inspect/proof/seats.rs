//! Seats: finds the cases in which a claim has most rivals, and compiles the claimants together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Prover;
use super::life::{Life, WORK_A_STEP};
use super::outcome::{Time, Wish};
use super::sets::{Set, Values};
use super::stage::Part;
use super::witness::Lead;
use crate::content::Reserve;
use crate::plan::Venues;
use crate::space::Position;
use crate::text::Name;

/// With more claimants than this ahead of a claim, only those who fill the spots are compiled with it.
const MOST_RIVALS: usize = 32;

/// One NPC's wish for one time, on all the days on which she has it.
pub(super) struct Bid<'a> {
    life: &'a Life,
    pub wish: &'a Wish,
    days: Vec<usize>,
    set: Set,
}

impl Bid<'_> {
    fn is_exclusive(&self) -> bool {
        self.wish.duty.block().reserve == Reserve::Exclusive
    }
}

impl Prover<'_> {
    /// Each venue that two NPCs may want, with its bids in the order in which they are served.
    pub fn venues<'l>(&mut self, lives: &'l [Life]) -> Vec<Vec<Bid<'l>>> {
        let venues = Venues::new(self.content);
        let mut all: BTreeMap<Position, BTreeMap<_, Bid>> = BTreeMap::new();
        for life in lives {
            self.logic.sets.grant(u64::MAX);
            let id: Name = self.logic.entities[life.npc].id().clone();
            for (index, day) in life.days.iter().enumerate().filter(|(_, day)| !day.occurs.is_empty()) {
                for wish in &day.wishes {
                    let (block, during) = (wish.duty.block(), (wish.during.start, wish.during.end));
                    let rank = (wish.duty.source(), Reverse(block.priority), wish.due, id.clone());
                    let bids = all.entry(venues.of(&wish.place)).or_default();
                    let bid = bids
                        .entry((rank, during, block.span, wish.place.label.clone()))
                        .or_insert(Bid { life, wish, days: Vec::new(), set: Set::NONE });
                    bid.days.push(index);
                    bid.set = self.logic.sets.or(bid.set, day.occurs);
                }
            }
        }
        let listed = all.into_values().map(|bids| bids.into_values().collect::<Vec<_>>());
        listed.filter(|bids| bids.iter().any(|bid| bid.life.npc != bids[0].life.npc)).collect()
    }

    /// Returns whether the work sufficed.
    pub fn prove_venue(&mut self, bids: &[Bid]) -> bool {
        let claimants = bids.iter().map(|bid| bid.life.npc).collect::<BTreeSet<_>>().len();
        self.logic.sets.grant(self.budget.saturating_mul(claimants as u64));
        let most = bids.iter().map(|bid| bid.wish.place.spots.len()).max().unwrap_or(1);
        let starts: BTreeSet<Time> = bids.iter().map(|bid| bid.wish.during.start).collect();
        let is_mixed = bids.iter().any(|bid| bid.is_exclusive() != bids[0].is_exclusive());
        let mut tried = BTreeSet::new();
        // Only exclusive claims can turn away a shared one, so those are also counted by themselves.
        for (time, counts_shared) in starts.into_iter().flat_map(|time| [(time, true), (time, false)]) {
            if !counts_shared && !is_mixed {
                continue;
            }
            // The cases in which at least so many of the claimants so far want a spot at this time.
            let (mut at_least, mut counted) = (vec![Set::ALL], BTreeMap::new());
            for (index, bid) in bids.iter().enumerate().filter(|(_, bid)| bid.wish.during.contains(&time)) {
                let own = counted.get(&bid.life.npc).copied().unwrap_or(Set::NONE);
                let spots = bid.wish.place.spots.len();
                let crowded = (1..=spots.min(at_least.len() - 1)).rev().find_map(|rivals| {
                    let sets = &mut self.logic.sets;
                    let besides_her = sets.minus(at_least[rivals], own);
                    let enough = sets.or(besides_her, at_least.get(rivals + 1).copied().unwrap_or(Set::NONE));
                    Some((rivals, sets.and(bid.set, enough))).filter(|(_, set)| !set.is_empty())
                });
                if let Some((rivals, set)) = crowded {
                    // Going elsewhere changes her walks, so then each of her days is tried.
                    let goes_elsewhere = rivals == spots && bid.wish.duty.block().otherwise.is_some();
                    for &day in &bid.days {
                        let set = self.logic.sets.and(set, bid.life.days[day].occurs);
                        if !set.is_empty()
                            && tried.insert((index, rivals, counts_shared, goes_elsewhere.then_some(day)))
                        {
                            self.play_scenes(&bids[..=index], day, time, set);
                        }
                    }
                }
                if counts_shared || bid.is_exclusive() {
                    let sets = &mut self.logic.sets;
                    let newcomer = sets.minus(bid.set, own);
                    counted.insert(bid.life.npc, sets.or(own, bid.set));
                    at_least.extend((at_least.len() <= most + 1).then_some(Set::NONE));
                    for count in (1..at_least.len()).rev() {
                        let one_more = sets.and(at_least[count - 1], newcomer);
                        at_least[count] = sets.or(at_least[count], one_more);
                    }
                }
                if !self.logic.sets.spend(1 + at_least.len() / 8) {
                    return false;
                }
            }
        }
        true
    }

    /// Plays the last bid's day in one case of `set`, and again for each door on her way that may be shut.
    fn play_scenes(&mut self, bids: &[Bid], day: usize, time: Time, set: Set) {
        let Some((bid, ahead)) = bids.split_last() else { return };
        let (npc, mut scenes) = (bid.life.npc, vec![set]);
        while let Some(mut set) = scenes.pop().filter(|_| !self.logic.sets.is_spent()) {
            let sets = &self.logic.sets;
            let Some(place) = sets.places_of(set).next() else { continue };
            let Some((_, values)) = sets.nearest(set, place, &Values::new()) else { continue };
            let is_in = |set| sets.is_on(sets.days_with(set, &values), place);
            let mut cast = vec![(bid.life, day)];
            let (at_once, others): (Vec<&Bid>, _) =
                ahead.iter().partition(|rival| rival.wish.during.contains(&time));
            for rival in at_once.into_iter().chain(others).filter(|rival| is_in(rival.set)) {
                if cast.len() > MOST_RIVALS.max(bid.wish.place.spots.len()) {
                    break;
                } else if cast.iter().all(|(life, _)| life.npc != rival.life.npc) {
                    let day = rival.days.iter().find(|&&day| is_in(rival.life.days[day].occurs));
                    cast.extend(day.map(|&day| (rival.life, day)));
                }
            }
            let closed: Vec<_> =
                cast.iter().map(|(life, _)| self.closed_doors(life.npc, &values, place)).collect();
            let parts = cast.iter().zip(&closed).map(|(&(life, day), closed)| {
                let day = &life.days[day];
                Part {
                    npc: life.npc,
                    after: life.dawns[day.from].handover.as_ref(),
                    terms: &day.terms,
                    closed,
                }
            });
            let steps = self.stage.play(&parts.collect::<Vec<_>>());
            self.logic.sets.spend(steps * WORK_A_STEP + ahead.len());
            for door in self.stage.doors_used(npc).into_iter().filter(|door| !closed[0].contains(door)) {
                let open = self.logic.is_open(door, npc);
                scenes.push(self.logic.sets.minus(set, open));
                set = self.logic.sets.and(set, open);
            }
            self.report_scene(&cast, set, &values, place);
        }
    }

    /// Reports what befell the first of the cast.
    fn report_scene(&mut self, cast: &[(&Life, usize)], set: Set, values: &Values, place: u32) {
        let (life, day) = cast[0];
        for fault in self.stage.faults(life.npc) {
            let is_her_own = life.days[day].faults.iter().any(|own| own.trouble == fault.trouble);
            let Some(key) = self.key_of(life.npc, &fault).filter(|_| !is_her_own) else { continue };
            let badness = fault.trouble.badness();
            if self.causes.is_worst(&key, self.logic.entities[life.npc].id(), badness) {
                let work_left = self.logic.sets.work_left();
                let leads: Vec<Lead> =
                    cast.iter().map(|&(life, day)| Lead { life, days: vec![day] }).collect();
                let played = self.logic.just(values, place);
                let witness = self.plainest_witness(&leads, played);
                self.tell_fault(key, life.npc, &fault, set, witness.as_ref(), badness);
                self.logic.sets.grant(work_left);
            }
        }
    }
}
