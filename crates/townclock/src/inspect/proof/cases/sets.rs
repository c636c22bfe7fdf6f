//! Sets of cases, as a reduced ordered multi-valued decision diagram whose leaves are bit sets of day classes.
//!
//! A case is a day class and a value for every variable. A set tests only the variables that matter to it. Nodes are
//! hash-consed, so equal sets are one node, and operations are memoised, so NPCs with similar conditions share the
//! work. Every operation is charged to a budget.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::timeline::Timeline;

/// The most 8-byte words that all sets and remembered results may take.
const MOST_WORDS: usize = 1 << 26;
/// The most variables along one path, which bounds the stack.
const MOST_DEPTH: u32 = 1_000;
const FEW_VARS: u32 = 12;
const MOST_RESULTS_KEPT: usize = 40_000;

/// A node of the diagram, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Set(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Var(pub u32);

/// A value for some variables. The others have value 0, their default.
pub(crate) type Values = BTreeMap<Var, u32>;

/// How a variable's value on one day limits its value on the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transition {
    /// A fact or a field, which the host may set.
    MayChange,
    RolledAgain,
    /// A day's roll, which the next day sees as this other variable.
    Becomes(Var),
    /// A beat. For each status, a mask gives those that may follow it.
    Moves([u8; 5]),
}

/// Whether the host may change facts and fields from one day to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FactChanges {
    Free,
    Steady,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum DiagramNode {
    /// A leaf, with a bit for each day class.
    Days(Box<[u64]>),
    Split(Var, Box<[Set]>),
}

#[derive(Clone, Copy)]
struct NodeSummary {
    /// The days on which it has any case.
    days: Set,
    /// Whether it tests a variable that limits the next day, whatever the host does.
    has_memory: bool,
    /// A bit for each variable that it tests, as in a Bloom filter.
    vars: u32,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SetOp {
    And(Set),
    Or(Set),
    Minus(Set),
    NextDay(u32, FactChanges),
    Eliminate(Var, Option<u32>),
}

pub(crate) struct Sets {
    pub timeline: Timeline,
    vars: Vec<Transition>,
    /// For each variable, whether it comes after all the unmarked ones in the diagram's order.
    comes_last: Vec<bool>,
    nodes: IndexSet<DiagramNode, FxBuildHasher>,
    summaries: Vec<NodeSummary>,
    results: FxHashMap<(Set, SetOp), Set>,
    words: usize,
    /// It is `None` once the budget has run out. From then on results mean nothing, and none is memoised.
    work_left: Option<u64>,
}

impl Set {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(1);

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

impl Sets {
    pub fn new(timeline: Timeline) -> Self {
        let (nodes, results) = Default::default();
        let mut sets = Self {
            timeline,
            vars: Vec::new(),
            comes_last: Vec::new(),
            nodes,
            summaries: Vec::new(),
            results,
            words: 0,
            work_left: None,
        };
        sets.days([]);
        sets.days(0..timeline.day_classes());
        sets
    }

    /// Sets the budget.
    pub fn grant(&mut self, work: u64) {
        self.work_left = Some(work);
    }

    /// Sets the budget and returns the old one. `None` is a budget that has run out.
    pub fn replace_work(&mut self, work: Option<u64>) -> Option<u64> {
        std::mem::replace(&mut self.work_left, work)
    }

    /// Charges work to the budget. Returns whether there was that much left.
    pub fn spend(&mut self, work: usize) -> bool {
        let has_room = self.words < MOST_WORDS;
        self.work_left = self.work_left.filter(|_| has_room).and_then(|left| left.checked_sub(work as u64));
        !self.is_spent()
    }

    pub fn work_left(&self) -> u64 {
        self.work_left.unwrap_or(0)
    }

    pub fn is_spent(&self) -> bool {
        self.work_left.is_none()
    }

    pub fn new_var(&mut self, transition: Transition, comes_last: bool) -> Var {
        self.comes_last.push(comes_last);
        self.vars.push(transition);
        Var(self.vars.len() as u32 - 1)
    }

    /// Returns every case of these day classes.
    pub fn days(&mut self, day_classes: impl IntoIterator<Item = u32>) -> Set {
        let mut bits = vec![0; self.timeline.day_classes().div_ceil(64) as usize];
        day_classes.into_iter().for_each(|day_class| bits[day_class as usize / 64] |= 1 << (day_class % 64));
        self.intern(DiagramNode::Days(bits.into()))
    }

    /// The cases in which a variable has one of the values marked true.
    pub fn values(&mut self, var: Var, marks: impl IntoIterator<Item = bool>) -> Set {
        self.split(var, marks.into_iter().map(|is_in| if is_in { Set::ALL } else { Set::NONE }).collect())
    }

    pub fn and(&mut self, a: Set, b: Set) -> Set {
        match (a.min(b), a.max(b)) {
            (Set::NONE, _) => Set::NONE,
            (low, high) if low == Set::ALL || low == high => high,
            (low, high) => self.combine((low, SetOp::And(high)), high, Self::and, |a, b| a & b),
        }
    }

    pub fn or(&mut self, a: Set, b: Set) -> Set {
        match (a.min(b), a.max(b)) {
            (low, high) if low == Set::NONE || low == high => high,
            (Set::ALL, _) => Set::ALL,
            (low, high) => self.combine((low, SetOp::Or(high)), high, Self::or, |a, b| a | b),
        }
    }

    pub fn minus(&mut self, a: Set, b: Set) -> Set {
        match (a, b) {
            (_, Set::NONE) | (Set::NONE, _) => a,
            _ if b == Set::ALL || a == b => Set::NONE,
            _ => self.combine((a, SetOp::Minus(b)), b, Self::minus, |a, b| a & !b),
        }
    }

    pub fn not(&mut self, set: Set) -> Set {
        self.minus(Set::ALL, set)
    }

    pub fn union(&mut self, sets: impl IntoIterator<Item = Set>) -> Set {
        sets.into_iter().fold(Set::NONE, |all, set| self.or(all, set))
    }

    /// Every case on the days on which `set` has any.
    pub fn days_of(&self, set: Set) -> Set {
        self.summaries[set.0 as usize].days
    }

    /// Whether the two may test the same variable. If they do not, they intersect on every day on which neither is
    /// empty.
    pub fn may_share_a_var(&self, a: Set, b: Set) -> bool {
        self.summaries[a.0 as usize].vars & self.summaries[b.0 as usize].vars != 0
    }

    /// Whether it has any case in this day class.
    pub fn is_on(&self, set: Set, day_class: u32) -> bool {
        let days = &self.nodes[self.days_of(set).0 as usize];
        matches!(days, DiagramNode::Days(bits) if bits[day_class as usize / 64] >> (day_class % 64) & 1 == 1)
    }

    /// Whether some case of these days is in all the sets. It stops at the first that it finds, and makes no new set.
    pub fn overlap<const N: usize>(&mut self, sets: [Set; N], days: Set) -> bool {
        self.overlap_unless(sets, days, &mut FxHashSet::default())
    }

    /// `apart` are known not to overlap.
    fn overlap_unless<const N: usize>(
        &mut self,
        sets: [Set; N],
        days: Set,
        apart: &mut FxHashSet<[Set; N]>,
    ) -> bool {
        let common_days = sets.iter().fold(days, |days, &set| self.and(days, self.days_of(set)));
        if common_days.is_empty() || apart.contains(&sets) || !self.spend(1) {
            return false;
        }
        let splits = sets.iter().filter_map(|set| match &self.nodes[set.0 as usize] {
            DiagramNode::Split(var, parts) => Some((*var, parts.len())),
            DiagramNode::Days(_) => None,
        });
        let Some((var, count)) = splits.min_by_key(|&(var, _)| self.rank(var)) else { return true };
        let found = (0..count)
            .any(|value| self.overlap_unless(sets.map(|set| self.part(set, var, value)), days, apart));
        if !found {
            apart.insert(sets);
        }
        found
    }

    /// Whether an operation on it is likely to make many new nodes.
    pub fn is_deep(&self, set: Set) -> bool {
        self.summaries[set.0 as usize].depth > FEW_VARS
    }

    /// Forgets the results of operations, if there are many. Few of one NPC's serve the next.
    pub fn tidy(&mut self) {
        if self.results.len() > MOST_RESULTS_KEPT {
            self.words -= 3 * self.results.len();
            self.results.clear();
        }
    }

    pub fn classes_of(&self, set: Set) -> impl Iterator<Item = u32> + use<'_> {
        (0..self.timeline.day_classes()).filter(move |&day_class| self.is_on(set, day_class))
    }

    /// Whether it has the case with these values, in this day class.
    pub fn has_case(&self, set: Set, (values, day_class): (&Values, u32)) -> bool {
        self.is_on(self.days_with(set, values), day_class)
    }

    /// The case on its first day that is nearest to the defaults.
    pub fn first_case(&self, set: Set) -> Option<(Values, u32)> {
        let day_class = self.classes_of(set).next()?;
        Some((self.nearest(set, day_class, &Values::new())?.1, day_class))
    }

    /// Like `first_case`, but a later day is preferred if it needs only the defaults.
    pub fn plainest_case(&self, set: Set) -> Option<(Values, u32)> {
        let defaults = Values::new();
        let day_class = self.classes_of(self.days_with(set, &defaults)).chain(self.classes_of(set)).next()?;
        Some((self.nearest(set, day_class, &defaults)?.1, day_class))
    }

    /// The days on which it has these values.
    pub fn days_with(&self, mut set: Set, values: &Values) -> Set {
        while let DiagramNode::Split(var, parts) = &self.nodes[set.0 as usize] {
            set = parts[values.get(var).copied().unwrap_or(0) as usize];
        }
        set
    }

    /// The days on which it has a case with these values, whatever the other variables are.
    pub fn days_given(&mut self, set: Set, given: &Values) -> Set {
        let (mut days, mut seen, mut unread) = (Set::NONE, FxHashSet::default(), vec![set]);
        while let Some(set) = unread.pop().filter(|_| self.spend(1)) {
            match &self.nodes[set.0 as usize] {
                _ if !seen.insert(set) => {}
                DiagramNode::Days(_) => days = self.or(days, set),
                DiagramNode::Split(var, parts) => match given.get(var) {
                    Some(&value) => unread.push(parts[value as usize]),
                    None => unread.extend(parts),
                },
            }
        }
        days
    }

    /// Returns the values that may hold on the day after one of its cases in this day class. This is the image step
    /// of the reachability search.
    pub fn next_day(&mut self, set: Set, day_class: u32, facts: FactChanges) -> Set {
        let NodeSummary { has_memory, depth, .. } = self.summaries[set.0 as usize];
        if !self.is_on(set, day_class) {
            return Set::NONE;
        } else if depth == 0 || facts == FactChanges::Free && !has_memory {
            return Set::ALL;
        }
        self.remembered((set, SetOp::NextDay(day_class, facts)), |sets| {
            let DiagramNode::Split(var, parts) = sets.nodes[set.0 as usize].clone() else { return Set::ALL };
            let parts: Box<[Set]> = parts.iter().map(|&part| sets.next_day(part, day_class, facts)).collect();
            match sets.vars[var.0 as usize] {
                Transition::MayChange if facts == FactChanges::Steady => sets.split(var, parts),
                Transition::Moves(next) => {
                    let leading_to = |to| parts.iter().zip(next).filter(move |(_, mask)| mask >> to & 1 == 1);
                    let moved = (0..next.len()).map(|to| sets.union(leading_to(to).map(|(&part, _)| part)));
                    let moved = moved.collect();
                    sets.split(var, moved)
                }
                Transition::Becomes(next) => (0..parts.len()).fold(Set::NONE, |all, value| {
                    let has_it = sets.values(next, (0..parts.len()).map(|other| other == value));
                    let part = sets.and(has_it, parts[value]);
                    sets.or(all, part)
                }),
                _ => sets.union(parts),
            }
        })
    }

    /// Finds its case in this day class that differs least from `like`, by dynamic programming over the diagram.
    /// Returns the weighted number of differences too.
    pub fn nearest(&self, set: Set, day_class: u32, like: &Values) -> Option<(u64, Values)> {
        let (mut best, mut values, mut at) = (FxHashMap::default(), like.clone(), set);
        let distance = self.distance(set, day_class, like, &mut best)?;
        while let DiagramNode::Split(var, parts) = &self.nodes[at.0 as usize] {
            let (_, value) = best[&at];
            values.insert(*var, value);
            at = parts[value as usize];
        }
        values.retain(|_, value| *value != 0);
        Some((distance, values))
    }

    fn distance(
        &self,
        set: Set,
        day_class: u32,
        like: &Values,
        best: &mut FxHashMap<Set, (u64, u32)>,
    ) -> Option<u64> {
        let DiagramNode::Split(var, parts) = &self.nodes[set.0 as usize] else {
            return self.is_on(set, day_class).then_some(0);
        };
        if self.is_on(set, day_class) && !best.contains_key(&set) {
            // A change of fact is the hardest to read in an example.
            let weight = if self.vars[var.0 as usize] == Transition::MayChange { 1 << 16 } else { 1 };
            let liked = like.get(var).copied().unwrap_or(0);
            let choices = (0..).zip(parts).filter_map(|(value, &part)| {
                Some((
                    self.distance(part, day_class, like, best)? + weight * u64::from(value != liked),
                    value,
                ))
            });
            let choice = choices.min()?;
            best.insert(set, choice);
        }
        best.get(&set).map(|&(distance, _)| distance)
    }

    /// Returns the variables that it tests on the path to these values.
    pub fn vars_along(&self, mut set: Set, values: &Values) -> Vec<Var> {
        let mut vars = Vec::new();
        while let DiagramNode::Split(var, parts) = &self.nodes[set.0 as usize] {
            vars.push(*var);
            set = parts[values.get(var).copied().unwrap_or(0) as usize];
        }
        vars
    }

    /// Adds every variable that it tests.
    pub fn note_vars(&mut self, set: Set, vars: &mut BTreeSet<Var>) {
        let (mut seen, mut unread) = (FxHashSet::default(), vec![set]);
        while let Some(set) = unread.pop().filter(|_| self.spend(1)) {
            if let (true, DiagramNode::Split(var, parts)) = (seen.insert(set), &self.nodes[set.0 as usize]) {
                vars.insert(*var);
                unread.extend(parts);
            }
        }
    }

    /// The cases that are in it once these variables are given these values.
    pub fn after(&mut self, set: Set, given: &Values) -> Set {
        given.iter().fold(set, |set, (&var, &value)| self.eliminate(set, var, Some(value)))
    }

    /// The cases that are in it once these variables are given some values.
    pub fn ignoring(&mut self, set: Set, vars: impl IntoIterator<Item = Var>) -> Set {
        vars.into_iter().fold(set, |set, var| self.eliminate(set, var, None))
    }

    fn eliminate(&mut self, set: Set, var: Var, value: Option<u32>) -> Set {
        let (own, parts) = match &self.nodes[set.0 as usize] {
            DiagramNode::Split(own, parts) if self.rank(*own) <= self.rank(var) => (*own, parts.clone()),
            _ => return set,
        };
        self.remembered((set, SetOp::Eliminate(var, value)), |sets| match value {
            Some(value) if own == var => parts[value as usize],
            None if own == var => sets.union(parts),
            _ => {
                let parts = parts.iter().map(|&part| sets.eliminate(part, var, value)).collect();
                sets.split(own, parts)
            }
        })
    }

    /// Applies a binary operation by recursion on the first variable of either set, as in Bryant's `apply`.
    fn combine(
        &mut self,
        key: (Set, SetOp),
        b: Set,
        again: fn(&mut Self, Set, Set) -> Set,
        bits: fn(u64, u64) -> u64,
    ) -> Set {
        let a = key.0;
        self.remembered(key, |sets| {
            let (var, count) = match (&sets.nodes[a.0 as usize], &sets.nodes[b.0 as usize]) {
                (DiagramNode::Days(a), DiagramNode::Days(b)) => {
                    let days = a.iter().zip(b).map(|(&a, &b)| bits(a, b)).collect();
                    return sets.intern(DiagramNode::Days(days));
                }
                (DiagramNode::Split(first, _), DiagramNode::Split(var, parts))
                    if sets.rank(*var) < sets.rank(*first) =>
                {
                    (*var, parts.len())
                }
                (DiagramNode::Split(var, parts), _) | (_, DiagramNode::Split(var, parts)) => {
                    (*var, parts.len())
                }
            };
            let parts =
                (0..count).map(|value| again(sets, sets.part(a, var, value), sets.part(b, var, value)));
            let parts = parts.collect();
            sets.split(var, parts)
        })
    }

    fn rank(&self, var: Var) -> (bool, Var) {
        (self.comes_last[var.0 as usize], var)
    }

    /// Returns the cofactor: the set, given that its first variable `var` has this value.
    fn part(&self, set: Set, var: Var, value: usize) -> Set {
        match &self.nodes[set.0 as usize] {
            DiagramNode::Split(own, parts) if *own == var => parts[value],
            _ => set,
        }
    }

    fn remembered(&mut self, key: (Set, SetOp), work: impl FnOnce(&mut Self) -> Set) -> Set {
        if let Some(&result) = self.results.get(&key) {
            return result;
        }
        let result = if self.spend(1) { work(self) } else { Set::NONE };
        if self.is_spent() {
            return Set::NONE;
        }
        self.words += 3;
        self.results.insert(key, result);
        result
    }

    fn split(&mut self, var: Var, parts: Box<[Set]>) -> Set {
        if parts.iter().all(|&part| part == parts[0]) {
            parts[0]
        } else {
            self.intern(DiagramNode::Split(var, parts))
        }
    }

    fn intern(&mut self, node: DiagramNode) -> Set {
        if let Some(index) = self.nodes.get_index_of(&node) {
            return Set(index as u32);
        }
        let (summary, size) = match &node {
            DiagramNode::Days(bits) => (
                NodeSummary { days: Set(self.nodes.len() as u32), has_memory: false, vars: 0, depth: 0 },
                bits.len(),
            ),
            DiagramNode::Split(var, parts) => {
                let has_memory =
                    matches!(self.vars[var.0 as usize], Transition::Moves(_) | Transition::Becomes(_));
                let vars = 1 << (var.0 % 16 + 16 * u32::from(self.comes_last[var.0 as usize]));
                let mut all = NodeSummary { days: Set::NONE, has_memory, vars, depth: 1 };
                for part in parts {
                    let NodeSummary { days, has_memory, vars, depth } = self.summaries[part.0 as usize];
                    all.days = self.or(all.days, days);
                    all.has_memory |= has_memory;
                    all.vars |= vars;
                    all.depth = all.depth.max(depth + 1);
                }
                if all.depth > MOST_DEPTH || !self.spend(parts.len() / 8) {
                    self.work_left = None;
                    return Set::NONE;
                }
                (all, parts.len() / 2)
            }
        };
        self.words += size + 10;
        self.summaries.push(summary);
        Set(self.nodes.insert_full(node).0 as u32)
    }
}
