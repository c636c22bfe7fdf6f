//! Finds the edges that leave one node, by lazy case splitting. A day is compiled with every door open and every roll
//! at 0, and then again for each door and roll that it turned out to depend on.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::day_graph::{DawnNode, DayEdge, DayGraph, WORK_A_STEP, join};
use super::nights::Nights;
use super::selections::{ScheduleLists, Selections, give_same_day};
use crate::content::Reserve;
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::intersection::LazyIntersection;
use crate::inspect::proof::cases::locks::Lock;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::simulate::carryover::{Carryover, CarryoverKey};
use crate::inspect::proof::simulate::lookahead::ArrivalTargets;
use crate::inspect::proof::simulate::simulator::{CompileInput, DayConfig};
use crate::inspect::scenario::{BeatStatus, RelativeDay, Roll};

use crate::state::EntityIx;
use crate::time::DAY_MINUTES;

/// A patrol that runs on from day to day may meet each rollover at a new point of its lap. So many such points
/// are followed.
const MOST_LAP_POINTS: usize = 16;

/// What is kept for one NPC while her graph is built.
pub(crate) struct ExploreCache {
    pub nights: Nights,
    arrival_targets: ArrivalTargets,
    /// Tomorrow's schedules, once a day has needed them.
    tomorrows: Option<ScheduleLists>,
    /// Each dawn's index, by how the day before ends and its lists of yesterday's schedules.
    dawns: FxHashMap<(CarryoverKey, usize), usize>,
    lap_points: usize,
    idles_in_place: bool,
}

/// A day to compile, in which some doors and rolls are not yet decided.
#[derive(Clone)]
struct DayBranch {
    config: DayConfig,
    set: LazyIntersection,
    closed: Vec<Lock>,
    open: Vec<Lock>,
    has_jittered: bool,
    /// The strolls that the branches before it have queued.
    known_strolls: Vec<Roll>,
    knows_tomorrow: bool,
}

impl Prover<'_> {
    pub fn explore_cache(&mut self, npc: EntityIx, selections: &Selections) -> ExploreCache {
        let mut blocks = selections
            .candidates
            .iter()
            .filter(|one| !one.wins.is_empty())
            .flat_map(|one| one.schedule.blocks.iter());
        ExploreCache {
            nights: self.nights(npc, selections),
            arrival_targets: self.simulator.arrival_targets(npc, selections),
            tomorrows: None,
            dawns: FxHashMap::default(),
            lap_points: 0,
            idles_in_place: blocks.all(|block| block.roaming.is_none() && block.reserve == Reserve::None),
        }
    }

    /// Adds the edges that leave a node under one configuration and one list of yesterday's schedules.
    pub fn add_edges(
        &mut self,
        graph: &mut DayGraph,
        cache: &mut ExploreCache,
        from: usize,
        [choice, night]: [usize; 2],
        set: Set,
    ) {
        let (npc, after) = (graph.npc, graph.dawns[from].carryover.clone());
        let mut config = graph.selections.configs[choice].0.clone();
        config.picks.yesterday.clone_from(&cache.nights.lists[graph.dawns[from].nights][night].0);
        let mut branches = self.first_branches(config, set, after.as_ref());
        branches
            .iter_mut()
            .for_each(|one| one.set = one.set.within(&mut self.logic.sets, graph.selections.possible));
        branches.retain(|one| !one.set.is_empty());
        let (first_day, mut last_compiled) = (graph.days.len(), None::<DayConfig>);
        while let Some(mut branch) = branches.pop_front() {
            let input =
                CompileInput { npc, after: after.as_ref(), config: &branch.config, closed: &branch.closed };
            let steps = if last_compiled.as_ref().is_some_and(|last| last.is_same_as(&branch.config)) {
                self.simulator.compile_with_other_doors(input, &self.all_shut)
            } else {
                last_compiled = Some(branch.config.clone());
                self.simulator.compile(&[input])
            };
            let lookahead = self.simulator.lookahead(npc, &mut cache.arrival_targets, &self.all_shut);
            let locks = self.simulator.locks_used(npc, lookahead.gates);
            self.split_by_locks(npc, locks, &mut branch, &mut branches);
            if !self.logic.sets.spend(steps * WORK_A_STEP) {
                return;
            } else if branch.set.is_empty() {
                continue;
            } else if let Some(horizon) = lookahead.horizon.filter(|_| !branch.knows_tomorrow) {
                self.split_by_tomorrow(graph, cache, &branch, horizon, &mut branches);
                continue;
            }
            self.split_by_dice(npc, after.as_ref(), &mut branch, &mut branches);
            self.split_by_strolls(graph, &branch, &mut branches);
            let (to, simulator) = (self.next_dawn(graph, cache), &self.simulator);
            let (faults, occupancies, claims) = (
                simulator.faults(npc),
                simulator.occupancies(npc, cache.idles_in_place),
                simulator.claims(npc),
            );
            let DayBranch { config, set, .. } = branch;
            let (occurs, arrivals) = (Set::NONE.into(), simulator.arrivals(npc));
            graph.days.push(DayEdge { from, to, config, set, occurs, faults, occupancies, claims, arrivals });
        }
        let (days, exits) = (&graph.days[first_day..], &mut graph.dawns[from].exits);
        match days.first() {
            // Doors and dice seldom change how a day ends. If they do not, their cases need not be joined again.
            Some(first) if days.iter().all(|day| day.to == first.to) => {
                join(&mut self.logic.sets, exits, first.to, set)
            }
            _ => days.iter().for_each(|day| {
                let set = day.set.joined(&mut self.logic.sets);
                join(&mut self.logic.sets, exits, day.to, set);
            }),
        }
    }

    /// Returns the node to which the day last compiled leads, and adds it if it is new.
    fn next_dawn(&mut self, graph: &mut DayGraph, cache: &mut ExploreCache) -> usize {
        let (npc, mut carryover_key) = (graph.npc, self.simulator.carryover_key(graph.npc));
        let nights =
            self.nights_after(npc, &graph.selections, &mut cache.nights, carryover_key.plain_night.as_ref());
        let is_patrolling = self.simulator.is_on_endless_patrol(npc);
        if is_patrolling && cache.lap_points >= MOST_LAP_POINTS {
            carryover_key.forget_lap();
        }
        *cache.dawns.entry((carryover_key, nights)).or_insert_with(|| {
            cache.lap_points += usize::from(is_patrolling);
            graph.dawns.push(DawnNode {
                carryover: Some(self.simulator.carryover(npc)),
                nights,
                exits: Vec::new(),
            });
            graph.dawns.len() - 1
        })
    }

    /// Returns a branch for each combination of her carried-over overrides that may have ended.
    fn first_branches(
        &mut self,
        mut config: DayConfig,
        set: Set,
        after: Option<&Carryover>,
    ) -> VecDeque<DayBranch> {
        config.rolls = after.map(|after| after.rolls.clone()).unwrap_or_default();
        let mut all = vec![(0, set)];
        for (index, active) in after.iter().flat_map(|after| (0..).zip(&after.overrides)) {
            let beat_of = self
                .simulator
                .beat_of(active)
                .filter(|beat| self.content.story[beat.0 as usize].until.is_some());
            let Some(beat) = beat_of else { continue };
            let active = self.logic.beat_lasts(beat, BeatStatus::is_active);
            let either = [(0_u8, active), (1 << index, self.logic.sets.not(active))];
            all = self.product(&all, &either, |released, bit| released | bit);
        }
        let branch = |(released, set): (u8, Set)| DayBranch {
            config: DayConfig { released, ..config.clone() },
            set: set.into(),
            closed: Vec::new(),
            open: Vec::new(),
            has_jittered: false,
            known_strolls: Vec::new(),
            knows_tomorrow: false,
        };
        all.into_iter().map(branch).collect()
    }

    /// Queues a copy of the branch for each way in which tomorrow can begin.
    fn split_by_tomorrow(
        &mut self,
        graph: &DayGraph,
        cache: &mut ExploreCache,
        branch: &DayBranch,
        horizon: u32,
        branches: &mut VecDeque<DayBranch>,
    ) {
        let lists = cache.tomorrows.get_or_insert_with(|| {
            let (content, holding) =
                (self.content, self.holding_at(graph.npc, RelativeDay::Tomorrow, DAY_MINUTES - 1));
            let listed =
                Vec::from_iter(graph.selections.candidates.iter().map(|one| &one.schedule).zip(holding));
            self.lists(&listed, Set::ALL, |one, other| give_same_day(content, one, other))
        });
        for (tomorrow, set) in &*lists {
            let set = branch.set.within(&mut self.logic.sets, *set);
            for rolls in (!set.is_empty())
                .then(|| self.simulator.tomorrows_rolls(graph.npc, tomorrow, horizon))
                .into_iter()
                .flatten()
            {
                if !self.logic.sets.spend(WORK_A_STEP + rolls.0.len()) {
                    return;
                }
                let mut other = DayBranch { set, knows_tomorrow: true, ..branch.clone() };
                other.config.picks.tomorrow.clone_from(tomorrow);
                other.config.rolls.0.extend(rolls.0);
                branches.push_back(other);
            }
        }
    }

    /// Queues a copy of the branch for each other outcome of the dice that it used.
    fn split_by_dice(
        &mut self,
        npc: EntityIx,
        after: Option<&Carryover>,
        branch: &mut DayBranch,
        branches: &mut VecDeque<DayBranch>,
    ) {
        let mut queue = |branch: &DayBranch, rolls: Vec<(Roll, u32)>| {
            if self.logic.sets.spend(1 + rolls.len() + branch.config.rolls.0.len()) {
                let mut other = branch.clone();
                other.config.rolls.0.extend(rolls);
                branches.push_back(other);
            }
        };
        if !std::mem::replace(&mut branch.has_jittered, true) {
            // The rolls that yesterday looked ahead to are decided already.
            let is_open =
                |(roll, _): &(Roll, u32)| after.is_none_or(|after| !after.rolls.0.contains_key(roll));
            let mut seen = BTreeSet::from([Vec::new()]);
            for pattern in self.simulator.jitters(npc) {
                let pattern = Vec::from_iter(pattern.into_iter().filter(is_open));
                if seen.insert(pattern.clone()) {
                    queue(branch, pattern);
                }
            }
        }
        for (roll, count) in self.simulator.choices_used(npc) {
            if !branch.config.rolls.0.contains_key(&roll) {
                (1..count).for_each(|choice| queue(branch, vec![(roll.clone(), choice)]));
                branch.config.rolls.0.insert(roll, 0);
            }
        }
    }

    /// Queues a copy of the branch for each stroll that matters. The walk after a stroll mostly ends where it would have
    /// anyway, so a second stroll is added only if the first has changed where that can lead.
    fn split_by_strolls(&mut self, graph: &DayGraph, branch: &DayBranch, branches: &mut VecDeque<DayBranch>) {
        if !self.has_dice {
            return;
        }
        let mut strolls = self.simulator.strolls(graph.npc, &graph.selections, &mut self.areas);
        strolls.retain(|(roll, leaves)| {
            let comes_after = |(taken, left): (&Roll, &u32)| match (taken, roll) {
                (Roll::Stroll { block, .. }, Roll::Stroll { block: own, .. }) => {
                    block != own && left < leaves
                }
                _ => true,
            };
            !branch.known_strolls.contains(roll) && branch.config.rolls.0.iter().all(comes_after)
        });
        for (roll, leaves) in &strolls {
            let mut other = branch.clone();
            other.known_strolls.extend(strolls.iter().map(|(roll, _)| roll.clone()));
            other.config.rolls.0.insert(roll.clone(), *leaves);
            branches.push_back(other);
        }
        self.logic.sets.spend(self.areas.take_work());
    }

    /// Narrows the branch to the cases in which these locks are open, and queues the other cases.
    fn split_by_locks(
        &mut self,
        npc: EntityIx,
        locks: Vec<Lock>,
        branch: &mut DayBranch,
        branches: &mut VecDeque<DayBranch>,
    ) {
        for lock in locks {
            let Err(index) = branch.closed.binary_search(&lock) else { continue };
            if branch.open.contains(&lock) {
                continue;
            }
            let open = self.logic.is_open(lock, npc);
            let [open, shut] = branch.set.split(&mut self.logic.sets, open);
            if !shut.is_empty() {
                let mut other = DayBranch { set: shut, ..branch.clone() };
                other.closed.insert(index, lock);
                branches.push_back(other);
            }
            branch.set = open;
            branch.open.push(lock);
        }
    }
}
