//! A cache with a byte budget. It changes how fast an answer comes, never what it is.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// Locks a mutex and ignores poisoning, since nothing behind the router's locks can be left half-changed.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread-safe map with random eviction, in which an entry that has been read gets a second chance.
///
/// The `lru` crate cannot do this job. Each day asks for the same routes in the same order, so once they
/// outgrow the budget, LRU evicts every entry just before it is needed again and never hits.
#[derive(Debug)]
pub(super) struct Cache<K, V> {
    shards: Box<[Mutex<CacheShard<K, V>>]>,
    shard_budget: usize,
}

#[derive(Debug)]
struct CacheShard<K, V> {
    entries: IndexMap<K, CacheEntry<V>, FxBuildHasher>,
    evictions: u64,
    bytes: usize,
}

#[derive(Debug)]
struct CacheEntry<V> {
    value: V,
    bytes: u32,
    was_read: bool,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    /// The bytes of one entry: itself and its hash, a quarter more for growth, and its share of the index.
    const ENTRY_BYTES: usize = size_of::<(u64, K, CacheEntry<V>)>() * 5 / 4 + 32;

    /// Makes a cache for small entries. It is split into shards, so that threads seldom wait for each other.
    pub(super) fn sharded(budget: usize) -> Self {
        Self::with_shards(budget, 16)
    }

    /// Makes a cache for entries that may be as large as the whole budget.
    pub(super) fn unsharded(budget: usize) -> Self {
        Self::with_shards(budget, 1)
    }

    fn with_shards(budget: usize, count: usize) -> Self {
        let shard = |_| Mutex::new(CacheShard { entries: IndexMap::default(), evictions: 0, bytes: 0 });
        Cache { shards: (0..count).map(shard).collect(), shard_budget: budget / count }
    }

    /// Whether an entry that owns this many bytes on the heap fits the budget.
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
        shard.entries.insert(key, CacheEntry { value, bytes: bytes as u32, was_read: false });
    }

    fn shard(&self, key: &K) -> MutexGuard<'_, CacheShard<K, V>> {
        // The map itself uses the lowest and the highest bits of the hash.
        lock(&self.shards[(FxBuildHasher.hash_one(key) >> 20) as usize & (self.shards.len() - 1)])
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<V> {
        self.visit(key, |value| value.clone())
    }

    /// Returns the cached value, or stores a new one. `make` runs with no lock held, and also returns how many
    /// bytes the value and the key own on the heap.
    pub(super) fn get_or(&self, key: &K, make: impl FnOnce() -> (V, usize)) -> V {
        self.get(key).unwrap_or_else(|| {
            let (value, heap_bytes) = make();
            self.insert(key.clone(), value.clone(), heap_bytes);
            value
        })
    }
}

impl<K: Eq + Hash, V> CacheShard<K, V> {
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
        let cache = Cache::<u32, u32>::unsharded(1000 * (100 + Cache::<u32, u32>::ENTRY_BYTES));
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
        let cache = Cache::<u32, u32>::unsharded(1000);
        cache.insert(1, 1, 0);
        cache.insert(2, 2, 1000);
        assert_eq!([1, 2].map(|key| cache.get(&key)), [Some(1), None]);
    }
}
