//! Seats: finds the cases in which a claim has most rivals, and compiles the claimants together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Prover;
use super::life::{Life, WORK_A_STEP};
use super::outcome::{Fault, Time, Trouble, Wish};
use super::sets::{Set, Values};
use super::stage::Part;
use super::witness::Lead;
use crate::content::Reserve;
use crate::plan::Venues;
use crate::space::Position;
use crate::text::Name;

/// With more claimants than this ahead of a claim, only those who fill the spots are compiled with it.
const MOST_RIVALS: usize = 32;
/// How many other crowds are tried for one time, when yesterday cannot have brought the first together.
const MOST_RECOUNTS: usize = 16;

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

    fn is_lost_by(&self, trouble: &Trouble) -> bool {
        matches!(trouble, Trouble::TurnedAway { during, .. } if self.wish.during.contains(&during.start))
    }
}

/// A bid, and the day of hers on which it is played.
type Role<'b> = (&'b Bid<'b>, usize);

/// What the scenes at one venue have shown so far.
#[derive(Default)]
struct Scenes<'b> {
    /// The bid, its number of rivals, whether shared claims count, and her day if that matters.
    tried: BTreeSet<(usize, usize, bool, Option<usize>)>,
    /// Rivals in a crowd that no history brings together. Sets tell only of today's facts, so they count two
    /// claims together even if yesterday's facts allow just one.
    suspects: Vec<&'b Bid<'b>>,
}

impl Prover<'_> {
    /// Each venue that two NPCs may want, with its bids in the order in which they are served.
    pub fn venues<'l>(&mut self, lives: &'l [Life]) -> Vec<Vec<Bid<'l>>> {
        let venues = Venues::new(self.content);
        let mut all: BTreeMap<Position, BTreeMap<_, Bid>> = BTreeMap::new();
        for life in lives {
            self.logic.sets.grant(u64::MAX);
            let id: Name = self.logic.entities[life.npc].id().clone();
            // A new game's first day comes last, so that messages speak of ordinary days where they can.
            let (first, later): (Vec<_>, Vec<_>) =
                life.days.iter().enumerate().partition(|(_, day)| day.from == 0);
            for (index, day) in later.into_iter().chain(first).filter(|(_, day)| !day.occurs.is_empty()) {
                for wish in &day.wishes {
                    let (block, during) = (wish.duty.block(), (wish.during.start, wish.during.end));
                    let rank = (wish.duty.source(), Reverse(block.priority), wish.due, id.clone());
                    let bids = all.entry(venues.of(&wish.place)).or_default();
                    let bid = bids
                        .entry((rank, during, block.span, wish.place.label.clone()))
                        .or_insert(Bid { life, wish, days: Vec::new(), set: Set::NONE });
                    bid.days.push(index);
                    let occurs = day.occurs.joined(&mut self.logic.sets);
                    bid.set = self.logic.sets.or(bid.set, occurs);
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
        let starts: BTreeSet<Time> = bids.iter().map(|bid| bid.wish.during.start).collect();
        let is_mixed = bids.iter().any(|bid| bid.is_exclusive() != bids[0].is_exclusive());
        let (all, mut scenes) = (Vec::from_iter(bids), Scenes::default());
        // Only exclusive claims can turn away a shared one, so those are also counted by themselves.
        let counts = starts.into_iter().flat_map(|time| [(time, true), (time, false)]);
        for (time, counts_shared) in counts.filter(|&(_, counts_shared)| counts_shared || is_mixed) {
            if !self.play_crowds(&all, time, counts_shared, is_mixed, &mut scenes) {
                return false;
            }
            let mut smaller = VecDeque::from(without_each(&all, std::mem::take(&mut scenes.suspects)));
            for _ in 0..MOST_RECOUNTS {
                let (Some(bids), mut scenes) = (smaller.pop_front(), Scenes::default()) else { break };
                if !self.play_crowds(&bids, time, counts_shared, is_mixed, &mut scenes) {
                    return false;
                }
                smaller.extend(without_each(&bids, scenes.suspects));
            }
        }
        true
    }

    /// Plays each claim on `time` among as many rivals as it can have. Returns whether the work sufficed.
    fn play_crowds<'b>(
        &mut self,
        bids: &[&'b Bid<'b>],
        time: Time,
        counts_shared: bool,
        is_mixed: bool,
        scenes: &mut Scenes<'b>,
    ) -> bool {
        let most = bids.iter().map(|bid| bid.wish.place.spots.len()).max().unwrap_or(1);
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
                // Another spot or an `else` changes her walks, so then each of her days is tried.
                let goes_elsewhere = rivals < spots || bid.wish.duty.block().otherwise.is_some();
                let full = (rivals == spots && !is_mixed).then_some(set);
                for &day in &bid.days {
                    let occurs = bid.life.days[day].occurs.joined(&mut self.logic.sets);
                    let (set, variant) = (self.logic.sets.and(set, occurs), goes_elsewhere.then_some(day));
                    let scene = (index, rivals, counts_shared, variant);
                    if set.is_empty() || scenes.tried.contains(&scene) {
                        continue;
                    }
                    match self.play_scenes(&bids[..=index], day, time, set, full) {
                        suspects if suspects.is_empty() => _ = scenes.tried.insert(scene),
                        // The same crowd may yet come together on another of her days.
                        suspects => scenes.suspects.extend(suspects),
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
        true
    }

    /// Plays the last bid's day in one case of `set`, and again for each door on her way that may be shut.
    /// `full` is all the cases in which the claims ahead of it are known to take every spot.
    /// Returns [`Scenes::suspects`].
    fn play_scenes<'b>(
        &mut self,
        bids: &[&'b Bid<'b>],
        day: usize,
        time: Time,
        set: Set,
        full: Option<Set>,
    ) -> Vec<&'b Bid<'b>> {
        let mut suspects = Vec::new();
        let Some((&bid, ahead)) = bids.split_last() else { return suspects };
        let (npc, mut scenes) = (bid.life.npc, vec![set]);
        while let Some(mut set) = scenes.pop().filter(|_| !self.logic.sets.is_spent()) {
            let sets = &self.logic.sets;
            let Some(place) = sets.places_of(set).next() else { continue };
            let Some((_, values)) = sets.nearest(set, place, &Values::new()) else { continue };
            let is_in = |set| sets.is_on(sets.days_with(set, &values), place);
            let cast = cast(bid, day, ahead, time, is_in);
            let closed: Vec<_> =
                cast.iter().map(|(bid, _)| self.closed_doors(bid.life.npc, &values, place)).collect();
            let parts = cast.iter().zip(&closed).map(|(&(Bid { life, .. }, day), closed)| {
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
            if !self.report_scene(&cast, set, full, &values, place) {
                suspects.extend(cast[1..].iter().map(|&(rival, _)| rival));
            }
        }
        suspects
    }

    /// What befell the first of the cast in the scene just played, and not by herself.
    ///
    /// Whoever sits through the night keeps her spot, so a rival who is served before her may lose in her place.
    /// Each such rival is given too, at the head of the same cast.
    fn mishaps<'b>(&self, cast: &[Role<'b>]) -> Vec<(Vec<Role<'b>>, Fault)> {
        let mut mishaps = Vec::new();
        let rivals = if cast[0].0.wish.due < 0 { cast.len() } else { 1 };
        for (index, &(bid, day)) in cast.iter().enumerate().take(rivals) {
            for fault in self.stage.faults(bid.life.npc) {
                let is_her_own = bid.life.days[day].faults.iter().any(|own| own.trouble == fault.trouble);
                let counts = match &fault.trouble {
                    Trouble::CutShort { .. } => false,
                    trouble => index == 0 || bid.is_lost_by(trouble),
                };
                if counts && !is_her_own {
                    let mut cast = cast.to_vec();
                    cast.swap(0, index);
                    mishaps.push((cast, fault));
                }
            }
        }
        mishaps
    }

    /// Reports the scene just played. Returns whether each fault had a history that shows it.
    fn report_scene<'b>(
        &mut self,
        cast: &[Role<'b>],
        set: Set,
        full: Option<Set>,
        values: &Values,
        place: u32,
    ) -> bool {
        let mut is_witnessed = true;
        for (cast, fault) in self.mishaps(cast) {
            let life = cast[0].0.life;
            let Some(key) = self.key_of(life.npc, &fault) else { continue };
            let badness = fault.trouble.badness();
            if !self.causes.is_worst(&key, self.logic.entities[life.npc].id(), badness) {
                self.note_stopped(&key, life.npc, &fault);
            } else {
                let work_left = self.logic.sets.work_left();
                // Claims that fill the place turn her away on whichever days they are made. With fewer, it
                // hangs on which spots they took, and that needs these very days, as a walk does.
                let is_by_claims = full.is_some() && cast[0].0.is_lost_by(&fault.trouble);
                let lead = |&(bid, day): &(&'b Bid, usize)| Lead {
                    life: bid.life,
                    days: if is_by_claims { bid.days.clone() } else { vec![day] },
                };
                let played = if is_by_claims { set } else { self.logic.just(values, place) };
                let leads: Vec<_> = cast.iter().map(lead).collect();
                let witness = self.plainest_witness(&leads, played);
                if witness.is_some() || self.logic.sets.is_spent() {
                    self.note_stopped(&key, life.npc, &fault);
                    let set = full.filter(|_| is_by_claims).unwrap_or(set);
                    self.tell_rehearsed(key, &leads, &fault, set, witness);
                } else {
                    is_witnessed = false;
                }
                self.logic.sets.grant(work_left);
            }
        }
        is_witnessed
    }
}

/// For each of the suspects, all the other bids. Those from overnight hang most on yesterday, and come first.
fn without_each<'b>(bids: &[&'b Bid<'b>], suspects: Vec<&'b Bid<'b>>) -> Vec<Vec<&'b Bid<'b>>> {
    if suspects.is_empty() {
        return Vec::new();
    }
    let is_suspect = |index: &usize| suspects.iter().any(|suspect| std::ptr::eq(*suspect, bids[*index]));
    let others = |index: usize| [&bids[..index], &bids[index + 1..]].concat();
    let mut left_out: Vec<usize> = (0..bids.len()).filter(is_suspect).collect();
    left_out.sort_by_key(|&index| bids[index].wish.due >= 0);
    left_out.into_iter().take(MOST_RECOUNTS).map(others).collect()
}

/// A bid's NPC on one of her days, and each rival who can bear on her seat, on the plainest day that `is_in` allows.
fn cast<'a>(
    bid: &'a Bid<'a>,
    day: usize,
    ahead: &[&'a Bid<'a>],
    time: Time,
    is_in: impl Fn(Set) -> bool,
) -> Vec<Role<'a>> {
    let plainest = |rival: &Bid| {
        let possible = rival.days.iter().filter(|&&day| rival.life.days[day].occurs.has(&is_in));
        possible
            .map(|&day| {
                (rival.life.days[day].terms.rolls.0.values().filter(|&&outcome| outcome > 0).count(), day)
            })
            .min()
    };
    let mut rivals: Vec<_> = ahead
        .iter()
        .copied()
        .filter(|rival| is_in(rival.set))
        .filter_map(|rival| Some((rival, plainest(rival)?)))
        .collect();
    rivals.sort_by_key(|(rival, (rolls, _))| (!rival.wish.during.contains(&time), *rolls));
    let (mut cast, mut during) = (vec![(bid, day)], bid.wish.during.clone());
    for (rival @ Bid { life, wish, .. }, (_, day)) in rivals {
        let overlaps = wish.during.start < during.end && during.start < wish.during.end;
        if overlaps
            && cast.len() <= MOST_RIVALS.max(bid.wish.place.spots.len())
            && cast.iter().all(|(other, _)| other.life.npc != life.npc)
        {
            during = during.start.min(wish.during.start)..during.end.max(wish.during.end);
            cast.push((rival, day));
        }
    }
    cast
}
