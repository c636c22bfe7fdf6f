//! A queue that holds each entity at most once, and allocates nothing once it has grown.

use crate::state::EntityIx;

const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct EntityQueue<K> {
    /// A binary heap, least first.
    heap: Vec<(K, EntityIx)>,
    /// By entity row: its place in the heap.
    places: Vec<u32>,
}

impl<K: Ord + Copy> EntityQueue<K> {
    pub fn set(&mut self, ix: EntityIx, key: Option<K>) {
        match (self.place(ix), key) {
            (None, None) => {}
            (None, Some(key)) => {
                self.places.resize(self.places.len().max(ix.row() + 1), NOWHERE);
                self.heap.push((key, ix));
                self.settle(self.heap.len() - 1);
            }
            (Some(place), Some(key)) => {
                self.heap[place].0 = key;
                self.settle(place);
            }
            (Some(place), None) => {
                self.places[ix.row()] = NOWHERE;
                self.heap.swap_remove(place);
                if place < self.heap.len() {
                    self.settle(place);
                }
            }
        }
    }

    pub fn get(&self, ix: EntityIx) -> Option<K> {
        Some(self.heap[self.place(ix)?].0)
    }

    pub fn next(&self) -> Option<K> {
        self.heap.first().map(|&(key, _)| key)
    }

    /// The greatest key that is at most `limit`.
    pub fn last_until(&self, limit: K) -> Option<K> {
        self.heap.iter().map(|&(key, _)| key).filter(|&key| key <= limit).max()
    }

    /// Lists everyone whose key is at most `limit`, in time proportional to their number.
    pub fn list_until(&self, limit: K, list: &mut Vec<EntityIx>) {
        self.list_from(0, limit, list);
    }

    fn list_from(&self, place: usize, limit: K, list: &mut Vec<EntityIx>) {
        if let Some(&(_, ix)) = self.heap.get(place).filter(|&&(key, _)| key <= limit) {
            list.push(ix);
            (2 * place + 1..=2 * place + 2).for_each(|child| self.list_from(child, limit, list));
        }
    }

    /// Takes out everyone whose key is at most `limit`.
    pub fn take_due(&mut self, limit: K) -> impl Iterator<Item = EntityIx> {
        std::iter::from_fn(move || {
            let &(_, ix) = self.heap.first().filter(|&&(key, _)| key <= limit)?;
            self.set(ix, None);
            Some(ix)
        })
    }

    fn place(&self, ix: EntityIx) -> Option<usize> {
        self.places.get(ix.row()).filter(|&&place| place != NOWHERE).map(|&place| place as usize)
    }

    /// Moves an entry up or down to where it belongs.
    fn settle(&mut self, mut place: usize) {
        let entry = self.heap[place];
        loop {
            let parent = place.checked_sub(1).map(|before| before / 2);
            let children = (2 * place + 1..self.heap.len()).take(2);
            let child =
                || children.min_by_key(|&child| self.heap[child]).filter(|&child| self.heap[child] < entry);
            let Some(next) = parent.filter(|&parent| self.heap[parent] > entry).or_else(child) else { break };
            self.put(place, self.heap[next]);
            self.heap[next] = entry;
            place = next;
        }
        self.put(place, entry);
    }

    fn put(&mut self, place: usize, entry: (K, EntityIx)) {
        self.heap[place] = entry;
        self.places[entry.1.row()] = place as u32;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_gives_what_a_sorted_list_would() {
        let (mut rng, mut table, mut model) =
            (fastrand::Rng::with_seed(1), EntityQueue::default(), BTreeMap::new());
        for _ in 0..5000 {
            let (ix, key) = (EntityIx(rng.u32(..60)), (rng.u8(..4) > 0).then(|| rng.u32(..100)));
            table.set(ix, key);
            model.insert(ix, key);
            let limit = rng.u32(..10);
            let due = model.iter_mut().filter_map(|(&ix, key)| Some((key.take_if(|key| *key <= limit)?, ix)));
            let due = std::collections::BTreeSet::from_iter(due);
            assert!(table.take_due(limit).eq(due.into_iter().map(|(_, ix)| ix)));
            assert_eq!(table.next(), model.values().flatten().copied().min());
        }
    }
}
