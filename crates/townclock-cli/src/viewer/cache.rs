//! A least-recently-used cache that threads share.

use std::hash::Hash;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lru::LruCache;

pub struct Cache<K, V> {
    entries: Mutex<LruCache<K, V>>,
    /// This is held while a value is built, so that threads which miss together build it once.
    building: Mutex<()>,
}

impl<K: Hash + Eq + Clone, V: Clone> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        let capacity = NonZeroUsize::new(capacity).unwrap_or(NonZeroUsize::MIN);
        Self { entries: Mutex::new(LruCache::new(capacity)), building: Mutex::default() }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        lock(&self.entries).get(key).cloned()
    }

    pub fn put(&self, key: K, value: V) {
        lock(&self.entries).put(key, value);
    }

    /// Unlike `LruCache::try_get_or_insert`, this lets other threads read the cache while `build` runs.
    pub fn get_or_build<E>(&self, key: &K, build: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        let _building = lock(&self.building);
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        build().inspect(|value| self.put(key.clone(), value.clone()))
    }

    /// Returns the value with the greatest key up to `limit`.
    pub fn at_most(&self, limit: K) -> Option<V>
    where
        K: Ord + Copy,
    {
        let key = lock(&self.entries).iter().map(|(key, _)| *key).filter(|&key| key <= limit).max()?;
        self.get(&key)
    }
}

/// Locks a mutex even if it is poisoned. The viewer's locks guard values that a panic cannot leave half written.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::Cache;

    #[test]
    fn the_value_that_was_used_longest_ago_makes_room() {
        let cache = Cache::new(2);
        cache.put(1, 'a');
        cache.put(5, 'b');
        assert_eq!(cache.at_most(4), Some('a'));
        cache.put(9, 'c');
        assert_eq!([1, 5, 9].map(|key| cache.get(&key)), [Some('a'), None, Some('c')]);
    }
}
