//! Promises that some NPCs never meet.

use std::collections::BTreeMap;
use std::ops::Range;

use super::breaches::{Breach, Verdict};
use super::groups::{Group, Groups};
use super::hours::{OwedDay, Period};
use super::key_of;
use super::margins::Bound;
use super::stays::{Stay, overlap};
use crate::content::Promise;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::counterexamples::trace::Counterexample;
use crate::inspect::proof::simulate::outcome::Time;
use crate::state::EntityIx;
use crate::text::{Code, Name};

/// A way in which two NPCs may meet.
struct Encounter {
    during: Range<Time>,
    /// Where, with its preposition.
    place: String,
    blocks: [Option<String>; 2],
    /// The days of each one's group, or of the one group that both are in.
    days: Vec<Vec<OwedDay>>,
    set: Set,
}

impl Prover<'_> {
    /// Returns whether it could be decided.
    pub(super) fn prove_apart(&mut self, promise: &Promise, ids: &[Name], groups: &mut Groups) -> bool {
        let npcs = ids.iter().filter_map(|id| self.logic.entities.find(id));
        let npcs = Vec::from_iter(
            npcs.filter(|&npc| !self.is_allowed(Code::BrokenPromise, promise.span, npc, None)),
        );
        let mut is_decided = true;
        for (index, &one) in npcs.iter().enumerate() {
            for &other in &npcs[index + 1..] {
                if !self.are_surely_apart(promise, [one, other], groups) {
                    is_decided &= self.prove_pair(promise, [one, other], groups);
                }
            }
        }
        is_decided
    }

    /// Whether either has rivals for seats, and the two keep apart whatever those do.
    fn are_surely_apart(&mut self, promise: &Promise, npcs: [EntityIx; 2], groups: &mut Groups) -> bool {
        if npcs.iter().all(|&npc| self.contests(npc, groups).is_empty()) {
            return false;
        }
        let [Some(one), Some(other)] = npcs.map(|npc| self.bounding_group(npc, Bound::Possible, groups))
        else {
            return false;
        };
        let mut both = [one, other];
        self.logic.sets.grant(self.budget);
        self.periods(promise)
            .iter()
            .all(|period| self.encounters(promise, &mut both, npcs, period).is_empty())
            && both.iter().all(|group| group.graph.is_complete)
            && !self.logic.sets.is_spent()
    }

    fn prove_pair(&mut self, promise: &Promise, npcs: [EntityIx; 2], groups: &mut Groups) -> bool {
        let companies = self.companies(&npcs, groups);
        let mut all = Vec::from_iter(companies.iter().map(|company| self.group(company, groups)));
        self.logic.sets.grant(self.budget);
        let mut is_decided = all.iter().all(|group| group.graph.is_complete);
        'periods: for period in self.periods(promise) {
            let encounters = self.encounters(promise, &mut all, npcs, &period);
            for encounter in &encounters {
                let parts = Vec::from_iter(all.iter().zip(encounter.days.iter().map(|days| &days[..])));
                match self.search_breach(&parts, encounter.set) {
                    Verdict::Broken(counterexample) => {
                        self.report_encounter(promise, npcs, encounter, &encounters, &counterexample);
                        break 'periods;
                    }
                    verdict => is_decided &= matches!(verdict, Verdict::Kept),
                }
                if !self.logic.sets.spend(all[0].graph.days.len() * 100) {
                    break 'periods;
                }
            }
        }
        all.into_iter().for_each(|group| groups.keep(group));
        is_decided && !self.logic.sets.is_spent()
    }

    /// The first NPC is in the first group, and the second in the last. The plainest encounters come first.
    fn encounters(
        &mut self,
        promise: &Promise,
        groups: &mut [Group],
        npcs: [EntityIx; 2],
        period: &Period,
    ) -> Vec<Encounter> {
        let owed = self.owed_days(&mut groups[0], promise, None, period);
        let (first, last) = (&groups[0], &groups[groups.len() - 1]);
        let (Some(one), Some(other)) = (first.index_of(npcs[0]), last.index_of(npcs[1])) else {
            return Vec::new();
        };
        let mut pairs = Vec::new();
        if groups.len() == 1 {
            let by_stays =
                self.by_stays(owed, |day| [one, other].map(|member| first.edges[day.original].1[member]));
            pairs.extend(by_stays.into_iter().map(|(stays, days, set)| (stays, vec![days], set)));
        } else {
            let hers = self.by_stays(owed, |day| first.edges[day.original].1[one]);
            let theirs = self.by_stays(last.days(period), |day| last.edges[day.original].1[other]);
            for (a, b) in hers.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
                let set = self.logic.sets.and(a.2, b.2);
                let stays = [&first.members[one].days[a.0], &last.members[other].days[b.0]];
                if self.logic.sets.spend(1)
                    && !set.is_empty()
                    && self.first_encounter(stays, &period.during).is_some()
                {
                    pairs.push(([a.0, b.0], vec![a.1.clone(), b.1.clone()], set));
                }
            }
        }
        let encounter = |([own, theirs], days, set): ([usize; 2], _, _)| {
            let stays = [&first.members[one].days[own], &last.members[other].days[theirs]];
            let (during, place, stays) = self.first_encounter(stays, &period.during)?;
            Some(Encounter { during, place, blocks: stays.map(Stay::label), days, set })
        };
        let mut encounters = Vec::from_iter(pairs.into_iter().filter_map(encounter));
        let sets = &self.logic.sets;
        encounters
            .sort_by_key(|one| sets.classes_of(sets.days_with(one.set, &BTreeMap::new())).next().is_none());
        encounters
    }

    /// Sorts days by a key, and joins the cases of each sort.
    fn by_stays<K: Ord>(
        &mut self,
        days: Vec<OwedDay>,
        key: impl Fn(&OwedDay) -> K,
    ) -> Vec<(K, Vec<OwedDay>, Set)> {
        let mut sorted = BTreeMap::<K, Vec<OwedDay>>::new();
        days.into_iter().for_each(|day| sorted.entry(key(&day)).or_default().push(day));
        let with_cases = |(key, days): (K, Vec<OwedDay>)| {
            let set = self.cases_of(&days);
            (key, days, set)
        };
        sorted.into_iter().map(with_cases).collect()
    }

    /// Returns the first time at which two days meet, where they do, and their stays as it begins.
    fn first_encounter<'s>(
        &self,
        [hers, theirs]: [&'s Vec<Stay>; 2],
        within: &Range<Time>,
    ) -> Option<(Range<Time>, String, [&'s Stay; 2])> {
        let pairs = hers.iter().flat_map(|one| theirs.iter().map(move |other| [one, other]));
        let mut met = Vec::from_iter(pairs.filter_map(|pair @ [one, other]| {
            let during = overlap(&overlap(&one.during, &other.during)?, within)?;
            let place = self.shared_place(pair).filter(|_| !pair.iter().any(|stay| self.is_let_off(stay)))?;
            Some((during, place, pair))
        }));
        met.sort_by_key(|(during, ..)| during.start);
        met.into_iter().reduce(|mut first, (during, place, _)| {
            if during.start <= first.0.end && place == first.1 {
                first.0.end = first.0.end.max(during.end);
            }
            first
        })
    }

    fn shared_place(&self, [one, other]: [&Stay; 2]) -> Option<String> {
        let world = self.content.world(one.world.filter(|_| one.world == other.world)?);
        let hosts = |host: &Stay, guest: &Stay| {
            Some(host.place.as_ref().filter(|place| guest.is_at(place))?.label.to_string())
        };
        let on_one_spot = || Some(self.content.label(one.at.as_ref().filter(|_| one.at == other.at)?));
        match world.interior {
            true => Some(format!("in {}", world.id)),
            false => hosts(one, other)
                .or_else(|| hosts(other, one))
                .or_else(on_one_spot)
                .map(|place| format!("at {place}")),
        }
    }

    fn report_encounter(
        &mut self,
        promise: &Promise,
        npcs: [EntityIx; 2],
        shown: &Encounter,
        all: &[Encounter],
        counterexample: &Counterexample,
    ) {
        let (key, ids) = (key_of(promise), npcs.map(|npc| self.logic.entities[npc].id().clone()));
        let [one, other] = npcs.map(|npc| self.name(npc).to_owned());
        let is_shown = !self.causes.has(key.0, key.1);
        ids.iter().zip(&shown.blocks).for_each(|(id, block)| self.causes.affect(&key, id, block.clone()));
        self.causes.mention(
            &key,
            ids.each_ref(),
            (!is_shown).then(|| format!("{one} with {other} {}", shown.place)),
        );
        if is_shown {
            let there = || all.iter().filter(|other| other.place == shown.place);
            let blocks = [&one, &other].into_iter().zip(&shown.blocks).map(|(name, block)| match block {
                Some(block) => format!("{name} is in block `{block}`"),
                None => format!("{name} has no block"),
            });
            let breach = Breach {
                what: format!("{one} and {other} are both {}", shown.place),
                during: shown.during.clone(),
                help: format!(
                    "{} then; move one of them, or narrow the promise",
                    Vec::from_iter(blocks).join(" and ")
                ),
                npc: Some(npcs[0]),
                block: shown.blocks[0].clone(),
                scope: self.logic.sets.union(there().map(|one| one.set)),
                alike: self
                    .logic
                    .sets
                    .union(there().filter(|one| one.during == shown.during).map(|one| one.set)),
            };
            self.report_breach(promise, breach, counterexample);
        }
    }
}
