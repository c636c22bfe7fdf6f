//! Counts a claim's rivals by dynamic programming over sets: each number has the cases in which just so many of the
//! claimants so far want a spot.

use std::collections::BTreeMap;

use super::{Count, Demand, MOST_CROWDS, TriedCrowds};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::{Set, Sets};
use crate::inspect::proof::simulate::outcome::Time;

/// Numbers in rising order, each with its cases. Those that have none are left out.
#[derive(Default)]
struct Tally(Vec<(usize, Set)>);

impl Tally {
    /// The number must be no less than the last.
    fn add(&mut self, sets: &mut Sets, number: usize, set: Set) {
        match self.0.last_mut() {
            Some((last, known)) if *last == number => *known = sets.or(*known, set),
            _ if set.is_empty() => {}
            _ => self.0.push((number, set)),
        }
    }

    /// Counts one more in the cases of `comes`, up to `most`.
    fn with_one_more(&self, sets: &mut Sets, comes: Set, most: usize) -> Self {
        let mut tally = Self::default();
        for &(number, set) in &self.0 {
            let (without, with) = (sets.minus(set, comes), sets.and(set, comes));
            tally.add(sets, number, without);
            tally.add(sets, most.min(number + 1), with);
        }
        tally
    }

    /// Counts a demand's rivals in its own cases. `own` are those in which its NPC has been counted already.
    fn rivals_of(&self, sets: &mut Sets, demand: &Demand, own: Set) -> Self {
        let mut tally = Self::default();
        for &(number, set) in &self.0 {
            let set = sets.and(set, demand.set);
            let (with_her, besides_her) = (sets.and(set, own), sets.minus(set, own));
            tally.add(sets, demand.most_rivals.min(number.saturating_sub(1)), with_her);
            tally.add(sets, demand.most_rivals.min(number), besides_her);
        }
        tally
    }
}

/// The claims that cover a time, with their indexes, and whether each may have more rivals then than before. That is so
/// from the first that starts at that time.
pub(super) fn claims_at<'b>(
    demands: &[&'b Demand<'b>],
    time: Time,
) -> impl Iterator<Item = (usize, &'b Demand<'b>, bool)> {
    let covering = demands.iter().enumerate().filter(move |(_, demand)| demand.claim.during.contains(&time));
    covering.scan(false, move |has_grown, (index, &demand)| {
        *has_grown |= demand.claim.during.start == time;
        Some((index, demand, *has_grown))
    })
}

impl Prover<'_> {
    /// Compiles each claim that covers a time with as many rivals as it can have, and with each smaller number that can
    /// matter to her. Returns whether the budget sufficed.
    pub(super) fn try_crowds<'b>(
        &mut self,
        demands: &[&'b Demand<'b>],
        (time, counts_shared): Count,
        is_mixed: bool,
        attempts: &mut TriedCrowds<'b>,
    ) -> bool {
        let most = demands.iter().map(|demand| demand.most_rivals).max().unwrap_or(1) + 1;
        let (mut tally, mut counted) = (Tally(vec![(0, Set::ALL)]), BTreeMap::new());
        for (index, demand, has_grown) in claims_at(demands, time) {
            let own = counted.get(&demand.graph.npc).copied().unwrap_or(Set::NONE);
            if has_grown {
                let mut crowds = tally.rivals_of(&mut self.logic.sets, demand, own).0;
                crowds.retain(|&(rivals, _)| rivals > 0);
                let so_far = &demands[..=index];
                self.try_fullest(so_far, (time, counts_shared), &crowds, is_mixed, attempts);
                if demand.is_tried_widely {
                    self.try_widely(so_far, (time, counts_shared), &crowds, attempts);
                }
            }
            if counts_shared || demand.is_exclusive() {
                let sets = &mut self.logic.sets;
                let newcomer = sets.minus(demand.set, own);
                counted.insert(demand.graph.npc, sets.or(own, demand.set));
                tally = tally.with_one_more(sets, newcomer, most);
            }
            if !self.logic.sets.spend(1 + tally.0.len() / 8) {
                return false;
            }
        }
        true
    }

    /// Tries each edge of the last demand with the most rivals, or with enough to fill the place. `crowds` has the cases of
    /// each number of them.
    fn try_fullest<'b>(
        &mut self,
        demands: &[&'b Demand<'b>],
        (time, counts_shared): Count,
        crowds: &[(usize, Set)],
        is_mixed: bool,
        attempts: &mut TriedCrowds<'b>,
    ) {
        let (index, demand) = (demands.len() - 1, demands[demands.len() - 1]);
        let spots = demand.claim.place.spots.len();
        let Some(rivals) = crowds.last().map(|&(rivals, _)| rivals.min(spots)) else { return };
        let set = self.logic.sets.union(crowds.iter().filter(|crowd| crowd.0 >= rivals).map(|crowd| crowd.1));
        let full = (rivals == spots && !is_mixed).then_some(set);
        for &day in &demand.days {
            let occurs = demand.graph.days[day].occurs.joined(&mut self.logic.sets);
            let (set, attempt) =
                (self.logic.sets.and(set, occurs), demand.fullest_attempt(index, rivals, counts_shared, day));
            if set.is_empty() || attempts.fullest.contains(&attempt) {
                continue;
            }
            match self.compile_crowd(demands, day, time, set, full).suspects {
                suspects if suspects.is_empty() => _ = attempts.fullest.insert(attempt),
                // The same crowd may yet come together on another of her days.
                suspects => attempts.suspects.extend(suspects),
            }
        }
    }

    /// Tries the last demand with a few different crowds of each size that can matter to her.
    fn try_widely<'b>(
        &mut self,
        demands: &[&'b Demand<'b>],
        (time, counts_shared): Count,
        crowds: &[(usize, Set)],
        attempts: &mut TriedCrowds<'b>,
    ) {
        let (index, demand) = (demands.len() - 1, demands[demands.len() - 1]);
        let fewest = if demand.minds_her_spot { 1 } else { demand.claim.place.spots.len() };
        for &(rivals, mut untried) in crowds.iter().filter(|crowd| crowd.0 >= fewest) {
            let compiled = attempts.wider.entry((index, rivals, counts_shared, None)).or_default();
            for &day in &demand.days {
                while *compiled < MOST_CROWDS {
                    let set = demand.graph.days[day]
                        .occurs
                        .within(&mut self.logic.sets, untried)
                        .joined(&mut self.logic.sets);
                    if set.is_empty() {
                        break;
                    }
                    let done = self.compile_crowd(demands, day, time, set, None).cases;
                    (untried, *compiled) = (self.logic.sets.minus(untried, done), *compiled + 1);
                }
            }
        }
    }
}
