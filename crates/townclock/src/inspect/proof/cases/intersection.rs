//! The cases of one edge of a day graph, as two sets that are intersected only on demand.
//!
//! Intersected, nearly every edge of every NPC would need a set of its own. Kept apart, her edges that differ only in
//! doors share one of the two, and all NPCs share the other. For an edge with no fault, the proof seldom needs to
//! know more than that it has some case.

use std::collections::BTreeMap;

use super::sets::{Set, Sets};

/// The cases that are in both sets. If there are none, `own` is empty.
#[derive(Clone, Copy)]
pub(crate) struct LazyIntersection {
    own: Set,
    /// The cases of her doors, and of any set that is so deep that each `own` would need a copy of much of it.
    doors: Set,
}

impl From<Set> for LazyIntersection {
    fn from(own: Set) -> Self {
        Self { own, doors: Set::ALL }
    }
}

impl LazyIntersection {
    fn new(sets: &mut Sets, own: Set, doors: Set) -> Self {
        if sets.is_deep(doors) {
            if sets.overlap([own, doors], Set::ALL) { Self { own, doors } } else { Set::NONE.into() }
        } else if sets.may_share_a_var(own, doors) {
            sets.and(own, doors).into()
        } else if sets.and(sets.days_of(own), sets.days_of(doors)).is_empty() {
            Set::NONE.into()
        } else {
            Self { own, doors }
        }
    }

    pub fn is_empty(self) -> bool {
        self.own.is_empty()
    }

    /// Whether it contains a certain case. `is_in` says whether a set does.
    pub fn has(self, is_in: impl Fn(Set) -> bool) -> bool {
        is_in(self.own) && is_in(self.doors)
    }

    pub fn parts(self) -> [Set; 2] {
        [self.own, self.doors]
    }

    pub fn within(self, sets: &mut Sets, set: Set) -> Self {
        if sets.is_deep(set) {
            let doors = sets.and(self.doors, set);
            return Self::new(sets, self.own, doors);
        }
        let own = sets.and(self.own, set);
        Self::new(sets, own, self.doors)
    }

    /// Its cases in which a door is open, and those in which it is shut.
    pub fn split(self, sets: &mut Sets, open: Set) -> [Self; 2] {
        [sets.and(self.doors, open), sets.minus(self.doors, open)]
            .map(|doors| Self::new(sets, self.own, doors))
    }

    pub fn joined(self, sets: &mut Sets) -> Set {
        sets.and(self.own, self.doors)
    }

    pub fn union(sets: &mut Sets, all: impl IntoIterator<Item = Self>) -> Set {
        let mut by_doors = BTreeMap::new();
        for Self { own, doors } in all {
            let known = by_doors.entry(doors).or_insert(Set::NONE);
            *known = sets.or(*known, own);
        }
        by_doors.into_iter().fold(Set::NONE, |union, (doors, own)| {
            let one = sets.and(own, doors);
            sets.or(union, one)
        })
    }
}
