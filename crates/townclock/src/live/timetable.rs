//! A queue that holds each entity at most once.

use std::collections::BTreeSet;

use crate::state::EntityIx;

#[derive(Clone, Debug, Default)]
pub(super) struct Timetable<K> {
    queue: BTreeSet<(K, EntityIx)>,
    /// By entity row.
    keys: Vec<Option<K>>,
}

impl<K: Ord + Copy> Timetable<K> {
    pub fn set(&mut self, ix: EntityIx, key: Option<K>) {
        if self.keys.get(ix.row()).copied().flatten() == key {
            return;
        }
        if self.keys.len() <= ix.row() {
            self.keys.resize(ix.row() + 1, None);
        }
        if let Some(old) = std::mem::replace(&mut self.keys[ix.row()], key) {
            self.queue.remove(&(old, ix));
        }
        self.queue.extend(key.map(|key| (key, ix)));
    }

    pub fn next(&self) -> Option<K> {
        self.queue.first().map(|&(key, _)| key)
    }

    /// Takes out everyone whose key is at most `limit`.
    pub fn take_due(&mut self, limit: K) -> Vec<EntityIx> {
        let mut due = Vec::new();
        while let Some(&(_, ix)) = self.queue.first().filter(|&&(key, _)| key <= limit) {
            self.set(ix, None);
            due.push(ix);
        }
        due
    }
}
