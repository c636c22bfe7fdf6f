//! Sets of cases, as a decision diagram whose leaves are sets of days.
//!
//! A case is a day and a value for every variable. A set mentions only the variables that matter to
//! it, equal sets are one node, and each operation is remembered, so NPCs with like conditions share
//! the work.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::timeline::Timeline;

/// The most 8-byte words that all sets and remembered results may take.
const MOST_WORDS: usize = 1 << 26;
/// The most variables along one path, which bounds the stack.
const MOST_DEPTH: u32 = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Set(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Var(pub u32);

/// A value for some variables. The others have value 0, their default.
pub(super) type Values = BTreeMap<Var, u32>;

/// How a variable's value on one day bears on the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overnight {
    /// A fact or a field, which the host may set.
    MayChange,
    RolledAgain,
    /// A beat: for each value, a mask of those that may follow it.
    Moves([u8; 5]),
}

/// What is assumed of facts and fields from one day to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Facts {
    Free,
    Steady,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Node {
    /// A bit for each place of the timeline.
    Days(Box<[u64]>),
    Split(Var, Box<[Set]>),
}

#[derive(Clone, Copy)]
struct Summary {
    /// The days on which it has any case.
    days: Set,
    has_beats: bool,
    /// A bit for each variable that it asks about. Some variables share a bit.
    vars: u32,
    depth: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Op {
    And(Set),
    Or(Set),
    Minus(Set),
    Morrow(u32, Facts),
}

pub(super) struct Sets {
    pub timeline: Timeline,
    vars: Vec<Overnight>,
    /// By variable. Those marked are asked after all the others.
    comes_last: Vec<bool>,
    nodes: IndexSet<Node, FxBuildHasher>,
    summaries: Vec<Summary>,
    results: FxHashMap<(Set, Op), Set>,
    words: usize,
    /// None once it has run out. From then on answers mean nothing, and none is remembered.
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
        sets.days(0..timeline.places());
        sets
    }

    /// Replaces the work that is left.
    pub fn grant(&mut self, work: u64) {
        self.work_left = Some(work);
    }

    /// Gives what was left, or none if it had run out.
    pub fn replace_work(&mut self, work: Option<u64>) -> Option<u64> {
        std::mem::replace(&mut self.work_left, work)
    }

    /// Returns whether there was that much left.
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

    pub fn new_var(&mut self, overnight: Overnight, comes_last: bool) -> Var {
        self.comes_last.push(comes_last);
        self.vars.push(overnight);
        Var(self.vars.len() as u32 - 1)
    }

    /// Every case on the days with these places.
    pub fn days(&mut self, places: impl IntoIterator<Item = u32>) -> Set {
        let mut bits = vec![0; self.timeline.places().div_ceil(64) as usize];
        places.into_iter().for_each(|place| bits[place as usize / 64] |= 1 << (place % 64));
        self.intern(Node::Days(bits.into()))
    }

    /// The cases in which a variable has one of the values marked true.
    pub fn values(&mut self, var: Var, marks: impl IntoIterator<Item = bool>) -> Set {
        self.split(var, marks.into_iter().map(|is_in| if is_in { Set::ALL } else { Set::NONE }).collect())
    }

    pub fn and(&mut self, a: Set, b: Set) -> Set {
        match (a.min(b), a.max(b)) {
            (Set::NONE, _) => Set::NONE,
            (low, high) if low == Set::ALL || low == high => high,
            (low, high) => self.combine((low, Op::And(high)), high, Self::and, |a, b| a & b),
        }
    }

    pub fn or(&mut self, a: Set, b: Set) -> Set {
        match (a.min(b), a.max(b)) {
            (low, high) if low == Set::NONE || low == high => high,
            (Set::ALL, _) => Set::ALL,
            (low, high) => self.combine((low, Op::Or(high)), high, Self::or, |a, b| a | b),
        }
    }

    pub fn minus(&mut self, a: Set, b: Set) -> Set {
        match (a, b) {
            (_, Set::NONE) | (Set::NONE, _) => a,
            _ if b == Set::ALL || a == b => Set::NONE,
            _ => self.combine((a, Op::Minus(b)), b, Self::minus, |a, b| a & !b),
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

    /// If not, the two have a case in common on every day on which each has any.
    pub fn may_share_a_var(&self, a: Set, b: Set) -> bool {
        self.summaries[a.0 as usize].vars & self.summaries[b.0 as usize].vars != 0
    }

    /// Whether it has any case on the days with this place.
    pub fn is_on(&self, set: Set, place: u32) -> bool {
        let days = &self.nodes[self.days_of(set).0 as usize];
        matches!(days, Node::Days(bits) if bits[place as usize / 64] >> (place % 64) & 1 == 1)
    }

    pub fn places_of(&self, set: Set) -> impl Iterator<Item = u32> + use<'_> {
        (0..self.timeline.places()).filter(move |&place| self.is_on(set, place))
    }

    /// The days on which it has these values.
    pub fn days_with(&self, mut set: Set, values: &Values) -> Set {
        while let Node::Split(var, parts) = &self.nodes[set.0 as usize] {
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
                Node::Days(_) => days = self.or(days, set),
                Node::Split(var, parts) => match given.get(var) {
                    Some(&value) => unread.push(parts[value as usize]),
                    None => unread.extend(parts),
                },
            }
        }
        days
    }

    /// The values that may hold on the day after one of its cases at this place.
    pub fn morrow(&mut self, set: Set, place: u32, facts: Facts) -> Set {
        let Summary { has_beats, depth, .. } = self.summaries[set.0 as usize];
        if !self.is_on(set, place) {
            return Set::NONE;
        } else if depth == 0 || facts == Facts::Free && !has_beats {
            return Set::ALL;
        }
        self.remembered((set, Op::Morrow(place, facts)), |sets| {
            let Node::Split(var, parts) = sets.nodes[set.0 as usize].clone() else { return Set::ALL };
            let parts: Box<[Set]> = parts.iter().map(|&part| sets.morrow(part, place, facts)).collect();
            match sets.vars[var.0 as usize] {
                Overnight::MayChange if facts == Facts::Steady => sets.split(var, parts),
                Overnight::Moves(next) => {
                    let leading_to = |to| parts.iter().zip(next).filter(move |(_, mask)| mask >> to & 1 == 1);
                    let moved = (0..next.len()).map(|to| sets.union(leading_to(to).map(|(&part, _)| part)));
                    let moved = moved.collect();
                    sets.split(var, moved)
                }
                _ => sets.union(parts),
            }
        })
    }

    /// Of its cases at this place, the one most like `like`, and how unlike it is.
    pub fn nearest(&self, set: Set, place: u32, like: &Values) -> Option<(u64, Values)> {
        let (mut best, mut values, mut at) = (FxHashMap::default(), like.clone(), set);
        let distance = self.distance(set, place, like, &mut best)?;
        while let Node::Split(var, parts) = &self.nodes[at.0 as usize] {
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
        place: u32,
        like: &Values,
        best: &mut FxHashMap<Set, (u64, u32)>,
    ) -> Option<u64> {
        let Node::Split(var, parts) = &self.nodes[set.0 as usize] else {
            return self.is_on(set, place).then_some(0);
        };
        if self.is_on(set, place) && !best.contains_key(&set) {
            // A change of fact is the hardest to read in an example.
            let weight = if self.vars[var.0 as usize] == Overnight::MayChange { 1 << 16 } else { 1 };
            let liked = like.get(var).copied().unwrap_or(0);
            let choices = (0..).zip(parts).filter_map(|(value, &part)| {
                Some((self.distance(part, place, like, best)? + weight * u64::from(value != liked), value))
            });
            let choice = choices.min()?;
            best.insert(set, choice);
        }
        best.get(&set).map(|&(distance, _)| distance)
    }

    /// The variables that it asks about on the way to these values.
    pub fn vars_along(&self, mut set: Set, values: &Values) -> Vec<Var> {
        let mut vars = Vec::new();
        while let Node::Split(var, parts) = &self.nodes[set.0 as usize] {
            vars.push(*var);
            set = parts[values.get(var).copied().unwrap_or(0) as usize];
        }
        vars
    }

    fn combine(
        &mut self,
        key: (Set, Op),
        b: Set,
        again: fn(&mut Self, Set, Set) -> Set,
        bits: fn(u64, u64) -> u64,
    ) -> Set {
        let a = key.0;
        self.remembered(key, |sets| {
            let (var, count) = match (&sets.nodes[a.0 as usize], &sets.nodes[b.0 as usize]) {
                (Node::Days(a), Node::Days(b)) => {
                    let days = a.iter().zip(b).map(|(&a, &b)| bits(a, b)).collect();
                    return sets.intern(Node::Days(days));
                }
                (Node::Split(first, _), Node::Split(var, parts)) if sets.rank(*var) < sets.rank(*first) => {
                    (*var, parts.len())
                }
                (Node::Split(var, parts), _) | (_, Node::Split(var, parts)) => (*var, parts.len()),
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

    fn part(&self, set: Set, var: Var, value: usize) -> Set {
        match &self.nodes[set.0 as usize] {
            Node::Split(own, parts) if *own == var => parts[value],
            _ => set,
        }
    }

    fn remembered(&mut self, key: (Set, Op), work: impl FnOnce(&mut Self) -> Set) -> Set {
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
            self.intern(Node::Split(var, parts))
        }
    }

    fn intern(&mut self, node: Node) -> Set {
        if let Some(index) = self.nodes.get_index_of(&node) {
            return Set(index as u32);
        }
        let (summary, size) = match &node {
            Node::Days(bits) => (
                Summary { days: Set(self.nodes.len() as u32), has_beats: false, vars: 0, depth: 0 },
                bits.len(),
            ),
            Node::Split(var, parts) => {
                let has_beats = matches!(self.vars[var.0 as usize], Overnight::Moves(_));
                let vars = 1 << (var.0 % 16 + 16 * u32::from(self.comes_last[var.0 as usize]));
                let mut all = Summary { days: Set::NONE, has_beats, vars, depth: 1 };
                for part in parts {
                    let Summary { days, has_beats, vars, depth } = self.summaries[part.0 as usize];
                    all.days = self.or(all.days, days);
                    all.has_beats |= has_beats;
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
