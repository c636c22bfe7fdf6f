//! Every day that one NPC can live: a graph whose nodes are how she can end a day, and whose edges
//! are the days that can follow. Each edge is compiled once, however many cases it stands for.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Prover;
use super::casting::{Casting, source_index};
use super::handover::{Handover, Likeness};
use super::outcome::{Arrivals, Fault, Stand, Trouble, Wish};
use super::overlap::Overlap;
use super::sets::{Facts, Set, Sets};
use super::stage::{Part, Terms};
use crate::content::Reserve;
use crate::space::PortalId;
use crate::state::{EntityIx, Origin, Progress, Roll, Rolls};

/// The work that one step of a compiled day counts for.
pub(super) const WORK_A_STEP: usize = 10;

pub(super) struct Life {
    pub npc: EntityIx,
    pub casting: Casting,
    /// The first is a new game.
    pub dawns: Vec<Dawn>,
    pub days: Vec<Day>,
    /// The last game day that was looked at.
    pub last_day: u32,
    pub is_whole: bool,
    /// By dawn: the cases in which she can come to it.
    reached: Vec<Set>,
}

#[derive(Default)]
pub(super) struct Dawn {
    pub handover: Option<Handover>,
    /// The dawns that can come next, and in which cases.
    exits: Vec<(usize, Set)>,
}

pub(super) struct Day {
    pub from: usize,
    pub to: usize,
    pub terms: Terms,
    /// The cases in which it follows its dawn.
    pub set: Overlap,
    /// Those of them in which she can come to that dawn.
    pub occurs: Overlap,
    pub faults: Vec<Fault>,
    pub stands: Vec<Stand>,
    pub wishes: Vec<Wish>,
    arrivals: Arrivals,
}

/// The dawns at which she can be on one game day, each with what can then be true.
pub(super) type Frontier = Vec<(usize, Set)>;

/// A day of which some doors and dice are still open questions.
#[derive(Clone)]
struct Trial {
    terms: Terms,
    set: Overlap,
    closed: Vec<PortalId>,
    open: Vec<PortalId>,
    has_jittered: bool,
}

/// What is kept for each dawn while her life is explored.
struct Visit {
    /// By place of the timeline: what could be true when she came to it.
    seen: Vec<Set>,
    /// The ways of casting that have not been tried from it.
    untried: Vec<usize>,
}

impl Life {
    /// Those of the days that can occur, each with its day.
    pub fn faults(&self) -> impl Iterator<Item = (usize, &Fault)> {
        let days = self.days.iter().enumerate().filter(|(_, day)| !day.occurs.is_empty());
        days.flat_map(|(index, day)| day.faults.iter().map(move |fault| (index, fault)))
    }

    /// Every case in which she can have a day of this one's sort. A beat's override may hide anything, so
    /// days with one do not count beside a day with none.
    pub fn lived(&self, sets: &mut Sets, like: usize) -> Set {
        let is_called = |day: &&Day| {
            !day.terms.firing.is_empty()
                || self.dawns[day.from].handover.as_ref().is_some_and(|eve| eve.order.is_some())
        };
        let reached = sets.union(self.reached.iter().copied());
        let called = self.days.iter().filter(is_called).filter(|_| !is_called(&&self.days[like]));
        let (lived, called) =
            (sets.and(reached, self.casting.possible), Overlap::union(sets, called.map(|day| day.occurs)));
        sets.minus(lived, called)
    }

    /// A routine is often all but hidden by a shift. That is no fault if on other days she gets there.
    fn excuse_remnants(&mut self) {
        let mut arrivals = FxHashMap::default();
        for index in 0..self.days.len() {
            let mut faults = std::mem::take(&mut self.days[index].faults);
            for Fault { duty, trouble, is_excused } in &mut faults {
                let (Some(duty), Trouble::CutShort { has_most: false, .. }) = (duty, trouble) else {
                    continue;
                };
                let Origin::Schedule(schedule) = &duty.origin else { continue };
                let (source, blocks) = (source_index(schedule), schedule.blocks.as_ptr());
                let ever = *arrivals.entry((source, blocks)).or_insert_with(|| {
                    let has_it = |day: &&Day| {
                        !day.occurs.is_empty()
                            && day.terms.schedules[source]
                                .as_ref()
                                .is_some_and(|own| own.blocks.as_ptr() == blocks)
                    };
                    self.days.iter().filter(has_it).fold(0, |ever, day| ever | day.arrivals[source])
                });
                *is_excused = !self.is_whole || ever >> (duty.index % 64) & 1 == 1;
            }
            self.days[index].faults = faults;
        }
    }

    /// Moves a frontier on by a day.
    pub fn next(&self, sets: &mut Sets, frontier: &Frontier, place: u32, facts: Facts, next: &mut Frontier) {
        next.clear();
        for &(dawn, known) in frontier {
            for &(to, set) in &self.dawns[dawn].exits {
                if sets.is_on(set, place) {
                    let today = sets.and(known, set);
                    let tomorrow = sets.morrow(today, place, facts);
                    join(sets, next, to, tomorrow);
                }
            }
        }
    }
}

impl Prover<'_> {
    /// Goes through the calendar until nothing new can happen, or the work runs out.
    pub fn explore(&mut self, npc: EntityIx) -> Life {
        self.logic.sets.grant(self.budget);
        let (casting, timeline) = (self.casting(npc), self.logic.sets.timeline);
        let (mut frontier, mut next) = (vec![(0, casting.opening)], Frontier::new());
        let mut life = Life {
            npc,
            casting,
            dawns: vec![Dawn::default()],
            days: Vec::new(),
            last_day: 0,
            is_whole: true,
            reached: Vec::new(),
        };
        let (mut visits, mut dawn_ids) = (Vec::<Visit>::new(), FxHashMap::default());
        while !frontier.is_empty()
            && life.last_day < timeline.last_day()
            && self.logic.sets.spend(frontier.len())
        {
            life.last_day += 1;
            let place = timeline.place_of(life.last_day);
            while visits.len() < life.dawns.len() && self.logic.sets.spend(timeline.places() as usize / 16) {
                let untried = (0..life.casting.ways.len()).collect();
                visits.push(Visit { seen: vec![Set::NONE; timeline.places() as usize], untried });
            }
            frontier.retain_mut(|(dawn, known)| {
                let Some(visit) = visits.get_mut(*dawn) else { return false };
                let seen = &mut visit.seen[place as usize];
                (*known, *seen) = (self.logic.sets.minus(*known, *seen), self.logic.sets.or(*known, *seen));
                visit.untried.retain(|&way| {
                    let is_due = self.is_possible(life.casting.ways[way].1, *known, place);
                    if is_due {
                        self.try_way(&mut life, &mut dawn_ids, *dawn, way);
                    }
                    !is_due
                });
                !known.is_empty()
            });
            life.next(&mut self.logic.sets, &frontier, place, Facts::Free, &mut next);
            // Every day has a morrow, so a dead end means that the story's laws left out a real case.
            life.is_whole &= frontier.is_empty() || !next.is_empty();
            std::mem::swap(&mut frontier, &mut next);
        }
        life.is_whole &= !self.logic.sets.is_spent();
        self.logic.sets.grant(self.budget);
        let reached: Vec<Set> =
            visits.iter().map(|visit| gather(&mut self.logic.sets, &visit.seen)).collect();
        life.days
            .iter_mut()
            .for_each(|day| day.occurs = day.set.within(&mut self.logic.sets, reached[day.from]));
        life.is_whole &= !self.logic.sets.is_spent();
        life.reached = reached;
        life.excuse_remnants();
        life
    }

    fn is_possible(&mut self, set: Set, known: Set, place: u32) -> bool {
        let sets = &mut self.logic.sets;
        sets.is_on(set, place) && {
            let both = sets.and(set, known);
            sets.is_on(both, place)
        }
    }

    /// Plays a day with every door open and all dice at rest, and again for each that turned out to matter.
    fn try_way(
        &mut self,
        life: &mut Life,
        dawn_ids: &mut FxHashMap<Likeness, usize>,
        from: usize,
        way: usize,
    ) {
        let (npc, after) = (life.npc, life.dawns[from].handover.clone());
        let mut trials = self.first_trials(&life.casting.ways[way], after.as_ref());
        let idles_in_place = life.casting.contenders.iter().filter(|one| !one.wins.is_empty()).all(|one| {
            one.schedule.blocks.iter().all(|block| block.roaming.is_none() && block.reserve == Reserve::None)
        });
        let (first_day, mut last_played) = (life.days.len(), None::<(bool, Rolls)>);
        while let Some(mut trial) = trials.pop_front() {
            let part = Part { npc, after: after.as_ref(), terms: &trial.terms, closed: &trial.closed };
            let Terms { is_released, rolls, .. } = &trial.terms;
            let is_like_last =
                last_played.as_ref().is_some_and(|last| (&last.0, &last.1) == (is_released, rolls));
            let steps = if is_like_last {
                self.stage.play_with_other_doors(part)
            } else {
                last_played = Some((*is_released, rolls.clone()));
                self.stage.play(&[part])
            };
            self.split_by_doors(npc, &mut trial, &mut trials);
            if !self.logic.sets.spend(steps * WORK_A_STEP) {
                return;
            } else if trial.set.is_empty() {
                continue;
            }
            self.split_by_dice(npc, &mut trial, &mut trials);
            let stage = &self.stage;
            let to = *dawn_ids.entry(stage.likeness(npc)).or_insert_with(|| {
                life.dawns.push(Dawn { handover: Some(stage.handover(npc)), exits: Vec::new() });
                life.dawns.len() - 1
            });
            let (faults, stands, wishes) =
                (stage.faults(npc), stage.stands(npc, idles_in_place), stage.wishes(npc));
            let Trial { terms, set, .. } = trial;
            let (occurs, arrivals) = (Set::NONE.into(), stage.arrivals(npc));
            life.days.push(Day { from, to, terms, set, occurs, faults, stands, wishes, arrivals });
        }
        let (days, exits) = (&life.days[first_day..], &mut life.dawns[from].exits);
        match days.first() {
            // Doors and dice seldom change how a day ends, and then their cases need no putting together again.
            Some(first) if days.iter().all(|day| day.to == first.to) => {
                join(&mut self.logic.sets, exits, first.to, life.casting.ways[way].1)
            }
            _ => days.iter().for_each(|day| {
                let set = day.set.joined(&mut self.logic.sets);
                join(&mut self.logic.sets, exits, day.to, set);
            }),
        }
    }

    /// One trial, or two if the beat whose override she has may be over.
    fn first_trials(&mut self, (terms, set): &(Terms, Set), after: Option<&Handover>) -> VecDeque<Trial> {
        let giver = after.and_then(|after| self.content.beat_ids.get(after.order.as_ref()?.beat.as_ref()?));
        let is_over = match giver.filter(|beat| self.content.story[beat.0 as usize].until.is_some()) {
            Some(&beat) => {
                let active = self.logic.beat_lasts(beat, Progress::is_active);
                self.logic.sets.not(active)
            }
            None => Set::NONE,
        };
        let both =
            [(false, self.logic.sets.minus(*set, is_over)), (true, self.logic.sets.and(*set, is_over))];
        let trial = |(is_released, set): (bool, Set)| {
            let rolls = after.map(|after| after.rolls.clone()).unwrap_or_default();
            Trial {
                terms: Terms { is_released, rolls, ..terms.clone() },
                set: set.into(),
                closed: Vec::new(),
                open: Vec::new(),
                has_jittered: false,
            }
        };
        both.into_iter().filter(|(_, set)| !set.is_empty()).map(trial).collect()
    }

    /// Queues the other ways in which the dice of a trial just played can fall.
    fn split_by_dice(&mut self, npc: EntityIx, trial: &mut Trial, trials: &mut VecDeque<Trial>) {
        let mut queue = |trial: &Trial, rolls: Vec<(Roll, u32)>| {
            if self.logic.sets.spend(1 + rolls.len() + trial.terms.rolls.0.len()) {
                let mut other = trial.clone();
                other.terms.rolls.0.extend(rolls);
                trials.push_back(other);
            }
        };
        if !std::mem::replace(&mut trial.has_jittered, true) {
            self.stage.jitters(npc).into_iter().for_each(|rolls| queue(trial, rolls));
        }
        for (roll, count) in self.stage.choices_used(npc) {
            if !trial.terms.rolls.0.contains_key(&roll) {
                (1..count).for_each(|choice| queue(trial, vec![(roll.clone(), choice)]));
                trial.terms.rolls.0.insert(roll, 0);
            }
        }
    }

    /// Narrows a trial just played to the cases in which its doors are open, and queues the others.
    fn split_by_doors(&mut self, npc: EntityIx, trial: &mut Trial, trials: &mut VecDeque<Trial>) {
        for door in self.stage.doors_used(npc) {
            let Err(index) = trial.closed.binary_search(&door) else { continue };
            if trial.open.contains(&door) {
                continue;
            }
            let open = self.logic.is_open(door, npc);
            let [open, shut] = trial.set.split(&mut self.logic.sets, open);
            if !shut.is_empty() {
                let mut other = Trial { set: shut, ..trial.clone() };
                other.closed.insert(index, door);
                trials.push_back(other);
            }
            trial.set = open;
            trial.open.push(door);
        }
    }
}

/// Adds cases to a dawn's entry.
fn join(sets: &mut Sets, entries: &mut Vec<(usize, Set)>, dawn: usize, set: Set) {
    match entries.iter_mut().find(|(other, _)| *other == dawn) {
        Some((_, known)) => *known = sets.or(*known, set),
        None if set.is_empty() => {}
        None => entries.push((dawn, set)),
    }
}

/// One set from what holds at each place.
fn gather(sets: &mut Sets, by_place: &[Set]) -> Set {
    let mut distinct: Vec<Set> = by_place.iter().copied().filter(|set| !set.is_empty()).collect();
    distinct.dedup();
    distinct.sort();
    distinct.dedup();
    distinct.into_iter().fold(Set::NONE, |all, set| {
        let days = sets.days((0..).zip(by_place).filter(|(_, other)| **other == set).map(|(place, _)| place));
        let part = sets.and(days, set);
        sets.or(all, part)
    })
}
