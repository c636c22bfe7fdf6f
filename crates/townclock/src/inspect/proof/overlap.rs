//! The cases of one kind of day, as two sets that are joined only on need.
//!
//! Joined, nearly every day of every NPC has a set of its own. Apart, all her days that differ only in
//! doors share one half, and all NPCs share the other. Of a day with no fault, the proof seldom needs more
//! than to know that it has some case.

use super::sets::{Set, Sets};

/// The cases that are in both sets. If there are none, `own` is empty.
#[derive(Clone, Copy)]
pub(super) struct Overlap {
    own: Set,
    doors: Set,
}

impl From<Set> for Overlap {
    fn from(own: Set) -> Self {
        Self { own, doors: Set::ALL }
    }
}

impl Overlap {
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

    /// Whether it has one case, given a test of whether a set has that case.
    pub fn has(self, is_in: impl Fn(Set) -> bool) -> bool {
        is_in(self.own) && is_in(self.doors)
    }

    pub fn within(self, sets: &mut Sets, set: Set) -> Self {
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
