//! Caches under a byte budget. They change how fast an answer comes, never what it is.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Nothing behind the router's locks can be left half-changed, so another thread's panic is no reason to stop.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A map that forgets entries at random when full, sparing once those that were read again. Days repeat,
/// and forgetting the oldest would drop each answer just before it is next wanted.
#[derive(Debug)]
pub(super) struct Cache<K, V> {
    shards: Box<[Mutex<Shard<K, V>>]>,
    shard_budget: usize,
}

#[derive(Debug)]
struct Shard<K, V> {
    entries: IndexMap<K, Entry<V>, FxBuildHasher>,
    evictions: u64,
    bytes: usize,
}

#[derive(Debug)]
struct Entry<V> {
    value: V,
    bytes: u32,
    was_read: bool,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    /// An entry with its hash, room to grow by a quarter, and its share of the index.
    const ENTRY_BYTES: usize = size_of::<(u64, K, Entry<V>)>() * 5 / 4 + 32;

    /// For small entries: split, so that threads seldom wait for each other.
    pub(super) fn sharded(budget: usize) -> Self {
        Self::with_shards(budget, 16)
    }

    /// For entries that may be as large as the whole budget.
    pub(super) fn whole(budget: usize) -> Self {
        Self::with_shards(budget, 1)
    }

    fn with_shards(budget: usize, count: usize) -> Self {
        let shard = |_| Mutex::new(Shard { entries: IndexMap::default(), evictions: 0, bytes: 0 });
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
        if let Some(replaced) = shard.entries.swap_remove(&key) {
            shard.bytes -= replaced.bytes as usize;
        }
        shard.shrink_to(self.shard_budget - bytes);
        shard.bytes += bytes;
        let count = shard.entries.len();
        if count == shard.entries.capacity() {
            shard.entries.reserve_exact(count / 4 + 1);
        }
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
        while self.bytes > bytes {
            self.evictions += 1;
            let index = FxBuildHasher.hash_one(self.evictions) as usize % self.entries.len();
            let entry = &mut self.entries[index];
            if !std::mem::take(&mut entry.was_read) {
                self.bytes -= entry.bytes as usize;
                self.entries.swap_remove_index(index);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_larger_than_the_cache_still_finds_most_answers_and_stays_in_budget() {
        let cache = Cache::<u32, u32>::whole(1000 * (100 + Cache::<u32, u32>::ENTRY_BYTES));
        let mut misses = 0;
        for key in (0..1100).cycle().take(11_000) {
            let make = || {
                misses += 1;
                (key * 10, 100)
            };
            assert_eq!(cache.get_or(&key, make), key * 10);
        }
        assert!(misses < 11_000 / 2, "{misses} misses");
        assert_eq!((0..1100).filter_map(|key| cache.get(&key)).count(), 1000);
    }

    #[test]
    fn an_entry_larger_than_the_budget_is_not_kept_and_evicts_nothing() {
        let cache = Cache::<u32, u32>::whole(1000);
        cache.insert(1, 1, 0);
        cache.insert(2, 2, 1000);
        assert_eq!([1, 2].map(|key| cache.get(&key)), [Some(1), None]);
    }
}
