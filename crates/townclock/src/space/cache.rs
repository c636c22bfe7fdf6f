//! Caches under a byte budget. They change how fast an answer comes, never what it is.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Nothing behind the router's locks can be left half-changed, so another thread's panic is no reason to stop.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A map that forgets its oldest entries when full, sparing once those that were read again.
#[derive(Debug)]
pub(super) struct Cache<K, V> {
    shards: Box<[Mutex<Shard<K, V>>]>,
    shard_budget: usize,
}

#[derive(Debug)]
struct Shard<K, V> {
    entries: FxHashMap<K, Entry<V>>,
    by_age: VecDeque<K>,
    bytes: usize,
}

#[derive(Debug)]
struct Entry<V> {
    value: V,
    bytes: u32,
    was_read: bool,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    /// Both containers may be half empty just after growing, so each entry is charged twice.
    const ENTRY_BYTES: usize = 2 * (size_of::<(K, Entry<V>)>() + size_of::<K>());

    /// For small entries: split, so that threads seldom wait for each other.
    pub(super) fn sharded(budget: usize) -> Self {
        Self::with_shards(budget, 16)
    }

    /// For entries that may be as large as the whole budget.
    pub(super) fn whole(budget: usize) -> Self {
        Self::with_shards(budget, 1)
    }

    fn with_shards(budget: usize, count: usize) -> Self {
        let shard =
            |_| Mutex::new(Shard { entries: FxHashMap::default(), by_age: VecDeque::new(), bytes: 0 });
        Cache { shards: (0..count).map(shard).collect(), shard_budget: budget / count }
    }

    /// Whether an entry that owns this many bytes elsewhere would be kept.
    pub(super) fn can_hold(&self, heap_bytes: usize) -> bool {
        heap_bytes.saturating_add(Self::ENTRY_BYTES) <= self.shard_budget.min(u32::MAX as usize)
    }

    pub(super) fn visit<R>(&self, key: &K, visit: impl FnOnce(&mut V) -> R) -> Option<R> {
        let mut shard = self.shard(key);
        let entry = shard.entries.get_mut(key)?;
        entry.was_read = true;
        Some(visit(&mut entry.value))
    }

    pub(super) fn insert(&self, key: K, value: V, heap_bytes: usize) {
        if !self.can_hold(heap_bytes) {
            return;
        }
        let bytes = heap_bytes + Self::ENTRY_BYTES;
        let mut shard = self.shard(&key);
        if shard.entries.contains_key(&key) {
            return;
        }
        shard.shrink_to(self.shard_budget - bytes);
        shard.bytes += bytes;
        shard.by_age.push_back(key.clone());
        shard.entries.insert(key, Entry { value, bytes: bytes as u32, was_read: false });
    }

    fn shard(&self, key: &K) -> MutexGuard<'_, Shard<K, V>> {
        // The map itself uses the lowest and the highest bits of the hash.
        lock(&self.shards[(FxBuildHasher.hash_one(key) >> 20) as usize & (self.shards.len() - 1)])
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.visit(key, |value| value.clone())
    }

    /// `make` runs with no lock held, and also says how many bytes its value and the key own elsewhere.
    pub(super) fn get_or(&self, key: &K, make: impl FnOnce() -> (V, usize)) -> V {
        self.get(key).unwrap_or_else(|| {
            let (value, heap_bytes) = make();
            self.insert(key.clone(), value.clone(), heap_bytes);
            value
        })
    }
}

impl<K: Eq + Hash, V> Shard<K, V> {
    fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some(key) = self.by_age.pop_front()
            && let Some(entry) = self.entries.get_mut(&key)
        {
            if std::mem::take(&mut entry.was_read) {
                self.by_age.push_back(key);
            } else {
                self.bytes -= entry.bytes as usize;
                self.entries.remove(&key);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_drops_the_oldest_entry_that_was_not_read() {
        let cache = Cache::<u32, u32>::whole(3 * (100 + Cache::<u32, u32>::ENTRY_BYTES));
        for key in 0..3 {
            cache.insert(key, key * 10, 100);
        }
        assert_eq!(cache.get(&0), Some(0));
        cache.insert(3, 30, 100);
        assert_eq!([0, 1, 2, 3].map(|key| cache.get(&key)), [Some(0), None, Some(20), Some(30)]);
    }

    #[test]
    fn an_entry_larger_than_the_budget_is_not_kept_and_evicts_nothing() {
        let cache = Cache::<u32, u32>::whole(1000);
        cache.insert(1, 1, 0);
        cache.insert(2, 2, 1000);
        assert_eq!([1, 2].map(|key| cache.get(&key)), [Some(1), None]);
    }
}
