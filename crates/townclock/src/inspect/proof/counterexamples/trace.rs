//! Finds a play-through from a new game to a finding, and writes it as an example.
//!
//! It searches forward through each participant's graph, and keeps every day's frontier. It then walks back through
//! those frontiers, and picks one case for each day.

use std::collections::{BTreeMap, BTreeSet};

use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::logic::VarMeaning;
use crate::inspect::proof::cases::sets::{FactChanges, Set, Sets, Values};
use crate::inspect::proof::explore::day_graph::{DayGraph, Frontier};
use crate::inspect::scenario::{BeatStatus, Rolls};
use crate::state::VariableRef;
use crate::text::{Example, Json, Name};

/// An NPC who takes part in a finding, and the edges of her graph that show it.
pub(crate) struct Participant<'a> {
    pub graph: &'a DayGraph,
    pub days: Vec<usize>,
}

#[derive(Clone)]
pub(crate) struct Counterexample {
    /// Each game day, from the first to the one on which it happens.
    pub days: Vec<(Values, Rolls)>,
    /// For each of those days, each participant's edge.
    pub path: Vec<Vec<usize>>,
    /// The cases that all the participants can reach.
    pub reachable: Set,
}

impl Counterexample {
    pub fn day(&self) -> u32 {
        self.days.len() as u32
    }

    pub fn today(&self) -> &(Values, Rolls) {
        &self.days[self.days.len() - 1]
    }

    /// Returns each participant's edge on the last day.
    pub fn chosen(&self) -> &[usize] {
        &self.path[self.path.len() - 1]
    }
}

impl Prover<'_> {
    /// Finds the first day on which every participant can take one of her edges, in one of the cases `within`.
    pub fn counterexample(
        &mut self,
        participants: &[Participant],
        within: Set,
        facts: FactChanges,
    ) -> Option<Counterexample> {
        let sets = &mut self.logic.sets;
        sets.grant(self.budget);
        let timeline = sets.timeline;
        let possible = participants.iter().fold(within, |all, participant| {
            let any = LazyIntersection::union(
                sets,
                participant.days.iter().map(|&day| participant.graph.days[day].occurs),
            );
            sets.and(all, any)
        });
        let last_day =
            participants.iter().map(|participant| participant.graph.last_day).max()? + timeline.day_classes();
        let mut trails: Vec<Vec<Frontier>> = participants
            .iter()
            .map(|participant| vec![vec![(0, participant.graph.selections.opening)]])
            .collect();
        for day in 1..=last_day.min(timeline.last_day()) {
            let (day_class, sets) = (timeline.class_of(day), &mut self.logic.sets);
            if sets.is_on(possible, day_class) {
                let met = participants.iter().zip(&trails).fold(possible, |all, (participant, trail)| {
                    let any = any_of(sets, participant.graph, trail, day, &participant.days);
                    sets.and(all, any)
                });
                if sets.is_on(met, day_class) {
                    let found = self.trace_back(participants, &trails, day, met);
                    if found.is_some() || !self.logic.sets.spend(day as usize) {
                        return found;
                    }
                }
            }
            for (participant, trail) in participants.iter().zip(&mut trails) {
                let mut next = Frontier::new();
                participant.graph.next(
                    &mut self.logic.sets,
                    &trail[trail.len() - 1],
                    day_class,
                    facts,
                    &mut next,
                );
                trail.push(next);
            }
        }
        None
    }

    /// Prefers a counterexample in which no fact changes, since that is the easiest to follow.
    pub fn simplest_counterexample(
        &mut self,
        participants: &[Participant],
        within: Set,
    ) -> Option<Counterexample> {
        self.counterexample(participants, within, FactChanges::Steady)
            .or_else(|| self.counterexample(participants, within, FactChanges::Free))
            .or_else(|| self.joint_counterexample(participants, within))
    }

    /// Walks back from day `last` to day 1, and changes as few values from day to day as it can.
    fn trace_back(
        &mut self,
        participants: &[Participant],
        trails: &[Vec<Frontier>],
        last: u32,
        met: Set,
    ) -> Option<Counterexample> {
        let (mut days, mut path) = (Vec::new(), Vec::new());
        let (mut options, mut like): (Vec<Vec<usize>>, _) =
            (participants.iter().map(|participant| participant.days.clone()).collect(), Values::new());
        for day in (1..=last).rev() {
            let sets = &mut self.logic.sets;
            let (day_class, mut rolls, mut chosen) =
                (sets.timeline.class_of(day), Rolls::default(), Vec::new());
            let mut agreed = if day == last { met } else { Set::ALL };
            for ((participant, trail), options) in participants.iter().zip(trails).zip(&options) {
                let any = any_of(sets, participant.graph, trail, day, options);
                agreed = sets.and(agreed, any);
            }
            // This fails where two NPCs' days need pasts that disagree.
            like = sets.nearest(agreed, day_class, &like)?.1;
            for ((Participant { graph, .. }, trail), options) in
                participants.iter().zip(trails).zip(&mut options)
            {
                let mut best = None;
                for &index in &*options {
                    let own = cases_of(sets, graph, trail, day, index);
                    let both = sets.and(agreed, own);
                    let Some((distance, _)) = sets.nearest(both, day_class, &like) else { continue };
                    let rolls =
                        graph.days[index].config.rolls.0.values().filter(|&&outcome| outcome > 0).count();
                    let rank = ((distance, rolls), index, both);
                    best = best.filter(|best| *best < rank).or(Some(rank));
                    if rank.0 == (0, 0) {
                        break;
                    }
                }
                let (_, index, narrowed) = best?;
                agreed = narrowed;
                rolls.0.extend(
                    graph.days[index].config.rolls.0.clone().into_iter().filter(|(_, outcome)| *outcome != 0),
                );
                chosen.push(index);
                *options = (0..graph.days.len())
                    .filter(|&before| graph.days[before].to == graph.days[index].from)
                    .collect();
            }
            let values = sets.nearest(agreed, day_class, &like)?.1;
            like = self.likely_yesterday(&values);
            days.push((values, rolls));
            path.push(chosen);
        }
        days.reverse();
        path.reverse();
        Some(Counterexample { days, reachable: self.reachable(participants, path.last()?), path })
    }

    pub fn reachable(&mut self, participants: &[Participant], chosen: &[usize]) -> Set {
        self.with_own_budget(|prover| {
            let sets = &mut prover.logic.sets;
            let reachable = participants.iter().zip(chosen).fold(Set::ALL, |all, (participant, &day)| {
                let own = participant.graph.reachable(sets, day);
                sets.and(all, own)
            });
            if sets.is_spent() { Set::ALL } else { reachable }
        })
    }

    pub fn likely_yesterday(&self, today: &Values) -> Values {
        let before = |(&var, &value): (_, &u32)| match (
            self.logic.meaning(var),
            BeatStatus::ALL.get(value as usize),
        ) {
            (VarMeaning::Chance(_), _) | (VarMeaning::Beat(_), Some(BeatStatus::Fires)) => None,
            (VarMeaning::Beat(_), Some(BeatStatus::Ends)) => Some((var, BeatStatus::Active as u32)),
            _ => Some((var, value)),
        };
        today.iter().filter_map(before).collect()
    }

    pub fn example(&self, counterexample: &Counterexample) -> Example {
        let setup = |first_day: usize, (values, rolls): &(Values, Rolls)| {
            let rolls = Some(rolls).filter(|_| self.has_dice);
            self.setup_json(first_day as u32, values, rolls, !self.content.story.is_empty())
        };
        let (days, mut json) =
            (&counterexample.days, setup(counterexample.days.len(), counterexample.today()));
        if days.iter().any(|day| day != counterexample.today()) {
            let changes = (0..days.len() - 1).filter(|&index| index == 0 || days[index] != days[index - 1]);
            json.push("earlier", changes.map(|index| setup(index + 1, &days[index])).collect::<Json>());
        }
        Example::new(counterexample.day(), json)
    }

    pub fn setup_json(&self, day: u32, values: &Values, rolls: Option<&Rolls>, sets_story: bool) -> Json {
        let (mut facts, mut story, mut dice) =
            (BTreeMap::new(), BTreeMap::new(), rolls.cloned().unwrap_or_default());
        let mut fields: BTreeMap<&Name, BTreeMap<&Name, Json>> = BTreeMap::new();
        let mut holding = BTreeSet::new();
        for (&var, &value) in values {
            match self.logic.meaning(var) {
                &VarMeaning::Variable(var_ref) => {
                    let table = match var_ref {
                        VariableRef::Fact(_) => &mut facts,
                        VariableRef::Field(ix, _) => fields.entry(self.logic.entities[ix].id()).or_default(),
                    };
                    table.insert(
                        &self.logic.variable(var_ref).name,
                        (&self.logic.choices(var)[value as usize]).into(),
                    );
                }
                VarMeaning::Beat(beat) => {
                    story.insert(
                        &self.content.story[beat.0 as usize].id,
                        BeatStatus::ALL[value as usize].name().into(),
                    );
                }
                VarMeaning::Chance(roll) => drop(dice.0.insert(roll.clone(), 1)),
                VarMeaning::Where(test) => holding.extend((value > 0).then_some(test)),
            }
        }
        let object = |table: BTreeMap<&Name, Json>| {
            Json::object(table.into_iter().map(|(name, json)| (name.clone(), json)))
        };
        let mut json = Json::object([("day", day.into()), ("facts", object(facts))]);
        if !fields.is_empty() {
            json.push("fields", object(fields.into_iter().map(|(id, own)| (id, object(own))).collect()));
        }
        if self.logic.has_where_tests {
            json.push("where", holding.into_iter().collect::<Json>());
        }
        if sets_story {
            json.push("story", object(story));
        }
        if rolls.is_some() {
            json.push("rolls", dice.0.iter().map(|(roll, &outcome)| roll.json(outcome)).collect::<Json>());
        }
        json
    }
}

fn any_of(sets: &mut Sets, graph: &DayGraph, trail: &[Frontier], day: u32, indexes: &[usize]) -> Set {
    indexes.iter().fold(Set::NONE, |any, &index| {
        let cases = cases_of(sets, graph, trail, day, index);
        sets.or(any, cases)
    })
}

/// Returns the cases in which she can take one edge on a given game day.
fn cases_of(sets: &mut Sets, graph: &DayGraph, trail: &[Frontier], day: u32, index: usize) -> Set {
    let known = trail[day as usize - 1].iter().find(|(dawn, _)| *dawn == graph.days[index].from);
    known.map_or(Set::NONE, |&(_, known)| graph.days[index].set.within(sets, known).joined(sets))
}
