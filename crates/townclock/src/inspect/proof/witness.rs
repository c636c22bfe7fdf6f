//! Finds one play-through, from a new game, in which something happens, and writes it as an example.

use std::collections::BTreeMap;

use super::Prover;
use super::life::{Frontier, Life};
use super::logic::Unknown;
use super::overlap::Overlap;
use super::sets::{Facts, Set, Sets, Values};
use crate::state::{Progress, Rolls, Slot};
use crate::text::{Example, Json, Name};

/// An NPC, and those of her days that would do.
pub(super) struct Lead<'a> {
    pub life: &'a Life,
    pub days: Vec<usize>,
}

pub(super) struct Witness {
    /// Each game day, from the first to the one on which it happens.
    pub days: Vec<(Values, Rolls)>,
    /// For each of those and each lead, which of her days it is.
    pub path: Vec<Vec<usize>>,
    /// The cases that all the leads can live through.
    pub lived: Set,
}

impl Witness {
    pub fn day(&self) -> u32 {
        self.days.len() as u32
    }

    pub fn today(&self) -> &(Values, Rolls) {
        &self.days[self.days.len() - 1]
    }

    /// For each lead, which of her days the last one is.
    pub fn chosen(&self) -> &[usize] {
        &self.path[self.path.len() - 1]
    }
}

impl Prover<'_> {
    /// The first day on which every lead can have one of her days, in one of the cases `within`.
    pub fn witness(&mut self, leads: &[Lead], within: Set, facts: Facts) -> Option<Witness> {
        let sets = &mut self.logic.sets;
        sets.grant(self.budget);
        let timeline = sets.timeline;
        let possible = leads.iter().fold(within, |all, lead| {
            let any = Overlap::union(sets, lead.days.iter().map(|&day| lead.life.days[day].occurs));
            sets.and(all, any)
        });
        let last_day = leads.iter().map(|lead| lead.life.last_day).max()? + timeline.places();
        let mut trails: Vec<Vec<Frontier>> =
            leads.iter().map(|lead| vec![vec![(0, lead.life.casting.opening)]]).collect();
        for day in 1..=last_day.min(timeline.last_day()) {
            let (place, sets) = (timeline.place_of(day), &mut self.logic.sets);
            if sets.is_on(possible, place) {
                let met = leads.iter().zip(&trails).fold(possible, |all, (lead, trail)| {
                    let any = any_of(sets, lead.life, trail, day, &lead.days);
                    sets.and(all, any)
                });
                if sets.is_on(met, place) {
                    let found = self.trace_back(leads, &trails, day, met);
                    if found.is_some() || !self.logic.sets.spend(day as usize) {
                        return found;
                    }
                }
            }
            for (lead, trail) in leads.iter().zip(&mut trails) {
                let mut next = Frontier::new();
                lead.life.next(&mut self.logic.sets, &trail[trail.len() - 1], place, facts, &mut next);
                trail.push(next);
            }
        }
        None
    }

    /// With facts that never change if there is such a case, since that is the easiest to follow.
    pub fn plainest_witness(&mut self, leads: &[Lead], within: Set) -> Option<Witness> {
        self.witness(leads, within, Facts::Steady)
            .or_else(|| self.witness(leads, within, Facts::Free))
            .or_else(|| self.joint_witness(leads, within))
    }

    /// Goes back a day at a time, changing as little as it can.
    fn trace_back(
        &mut self,
        leads: &[Lead],
        trails: &[Vec<Frontier>],
        last: u32,
        met: Set,
    ) -> Option<Witness> {
        let (mut days, mut path) = (Vec::new(), Vec::new());
        let (mut options, mut like): (Vec<Vec<usize>>, _) =
            (leads.iter().map(|lead| lead.days.clone()).collect(), Values::new());
        for day in (1..=last).rev() {
            let sets = &mut self.logic.sets;
            let (place, mut rolls, mut chosen) = (sets.timeline.place_of(day), Rolls::default(), Vec::new());
            let mut agreed = if day == last { met } else { Set::ALL };
            for ((lead, trail), options) in leads.iter().zip(trails).zip(&options) {
                let any = any_of(sets, lead.life, trail, day, options);
                agreed = sets.and(agreed, any);
            }
            // There is none where two NPCs' days call for pasts that disagree.
            like = sets.nearest(agreed, place, &like)?.1;
            for ((Lead { life, .. }, trail), options) in leads.iter().zip(trails).zip(&mut options) {
                let mut best = None;
                for &index in &*options {
                    let own = cases_of(sets, life, trail, day, index);
                    let both = sets.and(agreed, own);
                    let Some((distance, _)) = sets.nearest(both, place, &like) else { continue };
                    let rank = (distance, index, both);
                    best = best.filter(|best| *best < rank).or(Some(rank));
                    if rank.0 == 0 {
                        break;
                    }
                }
                let (_, index, narrowed) = best?;
                agreed = narrowed;
                rolls.0.extend(
                    life.days[index].terms.rolls.0.clone().into_iter().filter(|(_, outcome)| *outcome != 0),
                );
                chosen.push(index);
                *options = (0..life.days.len())
                    .filter(|&before| life.days[before].to == life.days[index].from)
                    .collect();
            }
            let values = sets.nearest(agreed, place, &like)?.1;
            like = self.likely_yesterday(&values);
            days.push((values, rolls));
            path.push(chosen);
        }
        days.reverse();
        path.reverse();
        Some(Witness { days, lived: self.lived(leads, path.last()?), path })
    }

    pub fn lived(&mut self, leads: &[Lead], chosen: &[usize]) -> Set {
        self.aside(|prover| {
            let sets = &mut prover.logic.sets;
            let lived = leads.iter().zip(chosen).fold(Set::ALL, |all, (lead, &day)| {
                let own = lead.life.lived(sets, day);
                sets.and(all, own)
            });
            if sets.is_spent() { Set::ALL } else { lived }
        })
    }

    pub fn likely_yesterday(&self, today: &Values) -> Values {
        let before =
            |(&var, &value): (_, &u32)| match (self.logic.unknown(var), Progress::ALL.get(value as usize)) {
                (Unknown::Chance(_), _) | (Unknown::Beat(_), Some(Progress::Fires)) => None,
                (Unknown::Beat(_), Some(Progress::Ends)) => Some((var, Progress::Active as u32)),
                _ => Some((var, value)),
            };
        today.iter().filter_map(before).collect()
    }

    pub fn example(&self, witness: &Witness) -> Example {
        let act = |first_day: usize, (values, rolls): &(Values, Rolls)| {
            let rolls = Some(rolls).filter(|_| self.has_dice);
            self.act_json(first_day as u32, values, rolls, !self.content.story.is_empty())
        };
        let (days, mut json) = (&witness.days, act(witness.days.len(), witness.today()));
        if days.iter().any(|day| day != witness.today()) {
            let changes = (0..days.len() - 1).filter(|&index| index == 0 || days[index] != days[index - 1]);
            json.push("earlier", changes.map(|index| act(index + 1, &days[index])).collect::<Json>());
        }
        Example::new(witness.day(), json)
    }

    pub fn act_json(&self, day: u32, values: &Values, rolls: Option<&Rolls>, holds_story: bool) -> Json {
        let (mut facts, mut story, mut dice) =
            (BTreeMap::new(), BTreeMap::new(), rolls.cloned().unwrap_or_default());
        let mut fields: BTreeMap<&Name, BTreeMap<&Name, Json>> = BTreeMap::new();
        for (&var, &value) in values {
            match self.logic.unknown(var) {
                &Unknown::Slot(slot) => {
                    let table = match slot {
                        Slot::Fact(_) => &mut facts,
                        Slot::Field(ix, _) => fields.entry(self.logic.entities[ix].id()).or_default(),
                    };
                    table.insert(
                        &self.logic.variable(slot).name,
                        (&self.logic.choices(var)[value as usize]).into(),
                    );
                }
                Unknown::Beat(beat) => {
                    story.insert(
                        &self.content.story[beat.0 as usize].id,
                        Progress::ALL[value as usize].name().into(),
                    );
                }
                Unknown::Chance(roll) => drop(dice.0.insert(roll.clone(), 1)),
            }
        }
        let object = |table: BTreeMap<&Name, Json>| {
            Json::object(table.into_iter().map(|(name, json)| (name.clone(), json)))
        };
        let mut json = Json::object([("day", day.into()), ("facts", object(facts))]);
        if !fields.is_empty() {
            json.push("fields", object(fields.into_iter().map(|(id, own)| (id, object(own))).collect()));
        }
        if holds_story {
            json.push("story", object(story));
        }
        if rolls.is_some() {
            json.push("rolls", dice.0.iter().map(|(roll, &outcome)| roll.json(outcome)).collect::<Json>());
        }
        json
    }
}

fn any_of(sets: &mut Sets, life: &Life, trail: &[Frontier], day: u32, indexes: &[usize]) -> Set {
    indexes.iter().fold(Set::NONE, |any, &index| {
        let cases = cases_of(sets, life, trail, day, index);
        sets.or(any, cases)
    })
}

/// The cases in which one of her days can be lived on a game day.
fn cases_of(sets: &mut Sets, life: &Life, trail: &[Frontier], day: u32, index: usize) -> Set {
    let known = trail[day as usize - 1].iter().find(|(dawn, _)| *dawn == life.days[index].from);
    known.map_or(Set::NONE, |&(_, known)| life.days[index].set.within(sets, known).joined(sets))
}
