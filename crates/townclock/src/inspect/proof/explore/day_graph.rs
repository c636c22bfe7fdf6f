//! Every day that one NPC can have, as a graph. Its nodes are the states in which she can begin a day, and its edges
//! are the days that can follow. Each edge is compiled once, however many cases it stands for.
//!
//! The graph is found by a breadth-first search over game days, with a set of cases for each node, until it reaches a
//! fixed point.

use rustc_hash::FxHashMap;

use super::selections::Selections;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::sets::{FactChanges, Set, Sets};
use crate::inspect::proof::report::knock_ons::KnockOn;
use crate::inspect::proof::simulate::carryover::Carryover;
use crate::inspect::proof::simulate::outcome::{Arrivals, ClaimedTime, DayFault, DayFaultKind, Occupancy};
use crate::inspect::proof::simulate::simulator::DayConfig;
use crate::state::{EntityIx, Origin};

/// The work that one step of a compiled day counts for.
pub(crate) const WORK_A_STEP: usize = 10;

pub(crate) struct DayGraph {
    pub npc: EntityIx,
    pub selections: Selections,
    /// The nodes. The first is a new game.
    pub dawns: Vec<DawnNode>,
    /// The edges.
    pub days: Vec<DayEdge>,
    /// The last game day that was looked at.
    pub last_day: u32,
    /// Whether the search reached its fixed point within the budget.
    pub is_complete: bool,
    pub knock_ons: Vec<KnockOn>,
    /// For each node, the cases in which she can reach it.
    reached: Vec<Set>,
}

#[derive(Default)]
pub(crate) struct DawnNode {
    pub carryover: Option<Carryover>,
    /// Its index in `Nights::lists`, which gives the schedules that may have applied yesterday.
    pub nights: usize,
    /// The nodes that can come next, and in which of the possible cases.
    pub exits: Vec<(usize, Set)>,
}

#[derive(Clone)]
pub(crate) struct DayEdge {
    pub from: usize,
    pub to: usize,
    pub config: DayConfig,
    /// The cases in which this day follows its node.
    pub set: LazyIntersection,
    /// Those of them in which she can reach that node.
    pub occurs: LazyIntersection,
    pub faults: Vec<DayFault>,
    pub occupancies: Vec<Occupancy>,
    pub claims: Vec<ClaimedTime>,
    pub arrivals: Arrivals,
}

/// The nodes at which she can be on one game day, each with what can then be true.
pub(crate) type Frontier = Vec<(usize, Set)>;

/// What the search has done at one node so far.
struct NodeProgress {
    /// For each day class, the cases in which the search has reached the node.
    seen: Vec<Set>,
    /// The pairs of a configuration and a list of yesterday's schedules that have yet to be compiled from this node.
    untried: Vec<([usize; 2], Set)>,
}

impl DayGraph {
    /// Returns the faults of the edges that can occur, each with its edge's index.
    pub fn faults(&self) -> impl Iterator<Item = (usize, &DayFault)> {
        let days = self.days.iter().enumerate().filter(|(_, day)| !day.occurs.is_empty());
        days.flat_map(|(index, day)| day.faults.iter().map(move |fault| (index, fault)))
    }

    /// Returns every case in which she can have a day of the same sort as edge `like`. A beat's override may hide any
    /// fault, so if `like` has no override, the days that have one are left out.
    pub fn reachable(&self, sets: &mut Sets, like: usize) -> Set {
        let is_overridden = |day: &&DayEdge| {
            !day.config.firing.is_empty()
                || self.dawns[day.from].carryover.as_ref().is_some_and(|eve| !eve.overrides.is_empty())
        };
        let reached = sets.union(self.reached.iter().copied());
        let overridden = self.days.iter().filter(is_overridden).filter(|_| !is_overridden(&&self.days[like]));
        let (reachable, overridden) = (
            sets.and(reached, self.selections.possible),
            LazyIntersection::union(sets, overridden.map(|day| day.occurs)),
        );
        sets.minus(reachable, overridden)
    }

    /// Excuses a block that is cut short, if she does arrive at it on another day. A work shift often hides most of a
    /// routine's block.
    fn excuse_cut_blocks(&mut self) {
        let mut arrivals = FxHashMap::default();
        // That other day may be one that a stand-in holds.
        let has_stand_in = self.selections.candidates.iter().any(|one| one.schedule.is_left_out());
        for index in 0..self.days.len() {
            let mut faults = std::mem::take(&mut self.days[index].faults);
            for DayFault { instance, kind, is_excused, .. } in &mut faults {
                let (Some(instance), DayFaultKind::CutShort { has_most: false, .. }) = (instance, kind)
                else {
                    continue;
                };
                let Origin::Schedule(_) = &instance.origin else { continue };
                let block = std::ptr::from_ref(instance.block());
                let arrives = |day: &DayEdge| !day.occurs.is_empty() && day.arrivals.contains(&block);
                *is_excused = !self.is_complete
                    || has_stand_in
                    || *arrivals.entry(block).or_insert_with(|| self.days.iter().any(arrives));
            }
            self.days[index].faults = faults;
        }
    }

    /// Moves a frontier on by a day.
    pub fn next(
        &self,
        sets: &mut Sets,
        frontier: &Frontier,
        day_class: u32,
        facts: FactChanges,
        next: &mut Frontier,
    ) {
        next.clear();
        for &(dawn, known) in frontier {
            let known = sets.and(known, self.selections.possible);
            for &(to, set) in &self.dawns[dawn].exits {
                if sets.is_on(set, day_class) {
                    let today = sets.and(known, set);
                    let tomorrow = sets.next_day(today, day_class, facts);
                    join(sets, next, to, tomorrow);
                }
            }
        }
    }
}

impl Prover<'_> {
    /// Builds her graph. It goes through the calendar until nothing new can happen, or the budget runs out.
    pub fn explore(&mut self, npc: EntityIx) -> DayGraph {
        self.logic.sets.grant(self.budget);
        let (selections, timeline) = (self.selections(npc), self.logic.sets.timeline);
        let (mut frontier, mut next) = (vec![(0, selections.opening)], Frontier::new());
        let mut graph = DayGraph {
            npc,
            selections,
            dawns: vec![DawnNode::default()],
            days: Vec::new(),
            last_day: 0,
            is_complete: true,
            knock_ons: Vec::new(),
            reached: Vec::new(),
        };
        let (mut progress, mut cache) =
            (Vec::<NodeProgress>::new(), self.explore_cache(npc, &graph.selections));
        let mut choices = FxHashMap::default();
        while !frontier.is_empty()
            && graph.last_day < timeline.last_day()
            && self.logic.sets.spend(frontier.len())
        {
            graph.last_day += 1;
            let day_class = timeline.class_of(graph.last_day);
            while progress.len() < graph.dawns.len()
                && self.logic.sets.spend(timeline.day_classes() as usize / 16)
            {
                let nights = graph.dawns[progress.len()].nights;
                let untried = choices.entry(nights).or_insert_with(|| {
                    let configs =
                        Vec::from_iter(graph.selections.configs.iter().map(|(_, set)| *set).enumerate());
                    let nights =
                        Vec::from_iter(cache.nights.lists[nights].iter().map(|(_, set)| *set).enumerate());
                    self.product(&configs, &nights, |&config, &night| [config, night])
                });
                let untried = untried.clone();
                progress
                    .push(NodeProgress { seen: vec![Set::NONE; timeline.day_classes() as usize], untried });
            }
            frontier.retain_mut(|(dawn, known)| {
                let Some(node) = progress.get_mut(*dawn) else { return false };
                let seen = &mut node.seen[day_class as usize];
                (*known, *seen) = (self.logic.sets.minus(*known, *seen), self.logic.sets.or(*known, *seen));
                let possible = self.logic.sets.and(*known, graph.selections.possible);
                node.untried.retain(|&(choice, set)| {
                    let is_due = self.is_possible(set, possible, day_class);
                    if is_due {
                        self.add_edges(&mut graph, &mut cache, *dawn, choice, set);
                    }
                    !is_due
                });
                !known.is_empty()
            });
            graph.next(&mut self.logic.sets, &frontier, day_class, FactChanges::Free, &mut next);
            // Every day has a next one, so a dead end means that the story's invariants left out a real case.
            graph.is_complete &= frontier.is_empty() || !next.is_empty();
            std::mem::swap(&mut frontier, &mut next);
        }
        graph.is_complete &= !self.logic.sets.is_spent();
        self.logic.sets.grant(self.budget);
        let reached: Vec<Set> =
            progress.iter().map(|node| gather(&mut self.logic.sets, &node.seen)).collect();
        graph
            .days
            .iter_mut()
            .for_each(|day| day.occurs = day.set.within(&mut self.logic.sets, reached[day.from]));
        graph.is_complete &= !self.logic.sets.is_spent();
        graph.reached = reached;
        graph.excuse_cut_blocks();
        self.excuse_knock_ons(&mut graph);
        graph
    }

    fn is_possible(&mut self, set: Set, known: Set, day_class: u32) -> bool {
        let sets = &mut self.logic.sets;
        if !sets.is_on(set, day_class) {
            false
        } else if sets.is_deep(known) {
            let day = sets.days([day_class]);
            sets.overlap([set, known], day)
        } else {
            let both = sets.and(set, known);
            sets.is_on(both, day_class)
        }
    }
}

/// Adds cases to a node's entry. The entries are in order of their nodes.
pub(crate) fn join(sets: &mut Sets, entries: &mut Vec<(usize, Set)>, dawn: usize, set: Set) {
    match entries.binary_search_by_key(&dawn, |&(other, _)| other) {
        Ok(index) => entries[index].1 = sets.or(entries[index].1, set),
        Err(_) if set.is_empty() => {}
        Err(index) => entries.insert(index, (dawn, set)),
    }
}

/// Joins a set for each day class into one set.
fn gather(sets: &mut Sets, by_class: &[Set]) -> Set {
    let mut distinct: Vec<Set> = by_class.iter().copied().filter(|set| !set.is_empty()).collect();
    distinct.dedup();
    distinct.sort();
    distinct.dedup();
    distinct.into_iter().fold(Set::NONE, |all, set| {
        let days = sets
            .days((0..).zip(by_class).filter(|(_, other)| **other == set).map(|(day_class, _)| day_class));
        let part = sets.and(days, set);
        sets.or(all, part)
    })
}
