//! The cases of one edge of a day graph, as two sets that are intersected only on demand.
//!
//! Intersected, nearly every edge of every NPC would need a set of its own. Kept apart, her edges that differ only in
//! doors share one of the two, and all NPCs share the other. For an edge with no fault, the proof seldom needs to
//! know more than that it has some case.

use super::sets::{Set, Sets};

/// The cases that are in both sets. If there are none, `own` is empty.
#[derive(Clone, Copy)]
pub(crate) struct LazyIntersection {
    own: Set,
    /// The cases of her doors or, if there are none, any other set that would be costly to intersect with `own`.
    doors: Set,
}

impl From<Set> for LazyIntersection {
    fn from(own: Set) -> Self {
        Self { own, doors: Set::ALL }
    }
}

impl LazyIntersection {
    fn new(sets: &mut Sets, own: Set, doors: Set) -> Self {
        if sets.may_share_a_var(own, doors) {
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
        if self.doors == Set::ALL && sets.is_deep(self.own) && sets.is_deep(set) {
            return if sets.overlap(&[self.own, set], Set::ALL) {
                Self { doors: set, ..self }
            } else {
                Set::NONE.into()
            };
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
        all.into_iter().fold(Set::NONE, |union, one| {
            let one = one.joined(sets);
            sets.or(union, one)
        })
    }
}
