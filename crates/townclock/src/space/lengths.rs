//! The lengths of ways between doors. A large town asks for millions each day, so each takes two words.

use std::sync::Mutex;

use super::Length;
use super::cache::lock;
use crate::digest::mix;

const SHARDS: usize = 64;
const LENGTH_BITS: u32 = 40;
const NO_WAY: u64 = (1 << LENGTH_BITS) - 1;

/// Two sites by their numbers among all the town's, and the id of a routing state.
#[derive(Clone, Copy, Debug)]
pub(super) struct Key {
    ends: u64,
    ways: u64,
}

/// The ends, then the routing state above the length. The two ends are never equal, so zero is empty.
type Entry = [u64; 2];

/// One cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Bucket([Entry; 4]);

/// A hash table that grows up to its budget, and then writes over old entries.
#[derive(Debug)]
pub(super) struct Lengths {
    shards: Box<[Mutex<Shard>]>,
    most_buckets: usize,
}

#[derive(Debug, Default)]
struct Shard {
    buckets: Vec<Bucket>,
    inserted: usize,
}

impl Key {
    /// None where a part is too large to keep.
    pub(super) fn new(from: u64, to: u64, ways: u64) -> Option<Key> {
        let fits = from != to && (from | to) >> 32 == 0 && ways >> (64 - LENGTH_BITS) == 0;
        fits.then_some(Key { ends: from << 32 | to, ways })
    }

    fn of([ends, rest]: Entry) -> Key {
        Key { ends, ways: rest >> LENGTH_BITS }
    }

    fn hash(self) -> u64 {
        mix(self.ends ^ self.ways.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

impl Lengths {
    pub(super) fn new(budget: usize) -> Lengths {
        let shards = (0..SHARDS).map(|_| Mutex::default()).collect();
        Lengths { shards, most_buckets: budget / SHARDS / size_of::<Bucket>() }
    }

    /// `measure` runs with no lock held.
    pub(super) fn get_or(&self, key: Key, measure: impl FnOnce() -> Option<Length>) -> Option<Length> {
        let shard = &self.shards[key.hash() as usize % SHARDS];
        if let Some(known) = lock(shard).get(key) {
            return (known != NO_WAY).then_some(known);
        }
        let length = measure();
        if self.most_buckets > 0 && length.is_none_or(|length| length < NO_WAY) {
            let mut shard = lock(shard);
            shard.make_room(self.most_buckets);
            shard.insert([key.ends, key.ways << LENGTH_BITS | length.unwrap_or(NO_WAY)]);
        }
        length
    }
}

impl Shard {
    /// An entry may lie in either of two buckets, which lets the table fill up before it loses any.
    fn homes(&self, key: Key) -> [usize; 2] {
        [key.hash() >> 32, mix(key.hash()) >> 32]
            .map(|bits| ((bits * self.buckets.len() as u64) >> 32) as usize)
    }

    fn get(&self, key: Key) -> Option<u64> {
        let mut entries = self
            .homes(key)
            .into_iter()
            .filter_map(|home| self.buckets.get(home))
            .flat_map(|bucket| &bucket.0);
        entries
            .find(|entry| entry[0] == key.ends && entry[1] >> LENGTH_BITS == key.ways)
            .map(|entry| entry[1] & NO_WAY)
    }

    fn make_room(&mut self, most_buckets: usize) {
        if self.inserted >= 2 * self.buckets.len() && self.buckets.len() < most_buckets {
            let buckets = vec![Bucket::default(); (2 * self.buckets.len()).clamp(1, most_buckets)];
            let old = std::mem::replace(self, Shard { buckets, inserted: 0 });
            let entries = old.buckets.iter().flat_map(|bucket| bucket.0);
            entries.filter(|entry| entry[0] != 0).for_each(|entry| self.insert(entry));
        }
    }

    fn insert(&mut self, entry: Entry) {
        self.inserted = self.inserted.wrapping_add(1);
        let homes = self.homes(Key::of(entry));
        let free = |home: usize| Some((home, self.buckets[home].0.iter().position(|entry| entry[0] == 0)?));
        let (home, place) = homes.into_iter().find_map(free).unwrap_or((homes[0], self.inserted % 4));
        self.buckets[home].0[place] = entry;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_right_at_any_size_and_nearly_all_kept_while_there_is_room() {
        let truth =
            |from: u64, ways: u64| (!from.is_multiple_of(7)).then_some((from * 3 + ways) << (from % 40));
        for (budget, most_misses) in [(0, 40_000), (1 << 14, 40_000), (1 << 20, 28_000)] {
            let (lengths, mut misses) = (Lengths::new(budget), 0);
            for (from, ways) in (0..2).flat_map(|_| (1..=10_000).flat_map(|from| [(from, 0), (from, 1)])) {
                let measure = || {
                    misses += 1;
                    truth(from, ways)
                };
                assert_eq!(lengths.get_or(Key::new(from, 0, ways).unwrap(), measure), truth(from, ways));
            }
            assert!(misses <= most_misses, "{misses} misses in {budget} bytes");
            let buckets: usize = lengths.shards.iter().map(|shard| lock(shard).buckets.len()).sum();
            assert!(buckets * size_of::<Bucket>() <= budget);
        }
    }
}
