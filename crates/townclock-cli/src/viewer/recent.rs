//! A small cache that threads share.

use std::sync::Mutex;

use super::lock;

/// Keeps the values that were last put or got.
pub struct Recent<K, V> {
    /// The latest is last.
    entries: Mutex<Vec<(K, V)>>,
    capacity: usize,
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub fn new(capacity: usize) -> Self {
        Self { entries: Mutex::default(), capacity }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = lock(&self.entries);
        let index = entries.iter().position(|(own, _)| own == key)?;
        entries[index..].rotate_left(1);
        entries.last().map(|(_, value)| value.clone())
    }

    /// The value with the greatest key up to `limit`.
    pub fn at_most(&self, limit: K) -> Option<V>
    where
        K: Ord + Copy,
    {
        let key = lock(&self.entries).iter().map(|(key, _)| *key).filter(|&key| key <= limit).max()?;
        self.get(&key)
    }

    pub fn put(&self, key: K, value: V) {
        let mut entries = lock(&self.entries);
        entries.retain(|(own, _)| *own != key);
        if entries.len() >= self.capacity {
            entries.remove(0);
        }
        entries.push((key, value));
    }
}

#[cfg(test)]
mod tests {
    use super::Recent;

    #[test]
    fn the_value_that_was_used_longest_ago_makes_room() {
        let recent = Recent::new(2);
        recent.put(1, 'a');
        recent.put(5, 'b');
        assert_eq!(recent.at_most(4), Some('a'));
        recent.put(9, 'c');
        assert_eq!([1, 5, 9].map(|key| recent.get(&key)), [Some('a'), None, Some('c')]);
    }
}
