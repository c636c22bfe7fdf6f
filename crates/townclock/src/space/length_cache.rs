//! A cache of route lengths between doors: a hash table with two-choice hashing and buckets of one cache line.
//!
//! A large town asks for millions of lengths a day, so an entry must take only 16 bytes. A general cache takes
//! several times that: in the `lru` crate, the list pointers alone take 16.

use std::sync::Mutex;

use super::Length;
use super::cache::lock;
use crate::digest::mix;

const SHARDS: usize = 64;
const LENGTH_BITS: u32 = 40;
const NO_ROUTE: u64 = (1 << LENGTH_BITS) - 1;

/// Two sites, by their town-wide numbers, and the id of a routing state.
#[derive(Clone, Copy, Debug)]
pub(super) struct LengthKey {
    ends: u64,
    routing: u64,
}

/// The first word holds the two sites. The second holds the routing state's id above the length. The sites are
/// never equal, so zero marks an empty entry.
type PackedLength = [u64; 2];

/// One cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Bucket([PackedLength; 4]);

/// A hash table that grows up to its budget, and then writes over old entries.
#[derive(Debug)]
pub(super) struct LengthCache {
    shards: Box<[Mutex<LengthShard>]>,
    most_buckets: usize,
}

#[derive(Debug, Default)]
struct LengthShard {
    buckets: Vec<Bucket>,
    inserted: usize,
}

impl LengthKey {
    /// Returns `None` if the sites are equal, or a number does not fit its bits.
    pub(super) fn new(from: u64, to: u64, routing: u64) -> Option<LengthKey> {
        let fits = from != to && (from | to) >> 32 == 0 && routing >> (64 - LENGTH_BITS) == 0;
        fits.then_some(LengthKey { ends: from << 32 | to, routing })
    }

    fn of([ends, rest]: PackedLength) -> LengthKey {
        LengthKey { ends, routing: rest >> LENGTH_BITS }
    }

    fn hash(self) -> u64 {
        mix(self.ends ^ self.routing.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

impl LengthCache {
    pub(super) fn new(budget: usize) -> LengthCache {
        let shards = (0..SHARDS).map(|_| Mutex::default()).collect();
        LengthCache { shards, most_buckets: budget / SHARDS / size_of::<Bucket>() }
    }

    /// `measure` runs with no lock held.
    pub(super) fn get_or(&self, key: LengthKey, measure: impl FnOnce() -> Option<Length>) -> Option<Length> {
        let shard = &self.shards[key.hash() as usize % SHARDS];
        if let Some(known) = lock(shard).get(key) {
            return (known != NO_ROUTE).then_some(known);
        }
        let length = measure();
        if self.most_buckets > 0 && length.is_none_or(|length| length < NO_ROUTE) {
            let mut shard = lock(shard);
            shard.make_room(self.most_buckets);
            shard.insert([key.ends, key.routing << LENGTH_BITS | length.unwrap_or(NO_ROUTE)]);
        }
        length
    }
}

impl LengthShard {
    /// An entry may lie in either of two buckets, which lets the table fill up before it loses any.
    fn buckets_for(&self, key: LengthKey) -> [usize; 2] {
        [key.hash() >> 32, mix(key.hash()) >> 32]
            .map(|bits| ((bits * self.buckets.len() as u64) >> 32) as usize)
    }

    fn get(&self, key: LengthKey) -> Option<u64> {
        let mut entries = self
            .buckets_for(key)
            .into_iter()
            .filter_map(|bucket| self.buckets.get(bucket))
            .flat_map(|bucket| &bucket.0);
        entries
            .find(|entry| entry[0] == key.ends && entry[1] >> LENGTH_BITS == key.routing)
            .map(|entry| entry[1] & NO_ROUTE)
    }

    fn make_room(&mut self, most_buckets: usize) {
        if self.inserted >= 2 * self.buckets.len() && self.buckets.len() < most_buckets {
            let buckets = vec![Bucket::default(); (2 * self.buckets.len()).clamp(1, most_buckets)];
            let old = std::mem::replace(self, LengthShard { buckets, inserted: 0 });
            let entries = old.buckets.iter().flat_map(|bucket| bucket.0);
            entries.filter(|entry| entry[0] != 0).for_each(|entry| self.insert(entry));
        }
    }

    fn insert(&mut self, entry: PackedLength) {
        self.inserted = self.inserted.wrapping_add(1);
        let buckets_for = self.buckets_for(LengthKey::of(entry));
        let free =
            |bucket: usize| Some((bucket, self.buckets[bucket].0.iter().position(|entry| entry[0] == 0)?));
        let (bucket, place) =
            buckets_for.into_iter().find_map(free).unwrap_or((buckets_for[0], self.inserted % 4));
        self.buckets[bucket].0[place] = entry;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_right_at_any_size_and_nearly_all_kept_while_there_is_room() {
        let truth = |from: u64, routing: u64| {
            (!from.is_multiple_of(7)).then_some((from * 3 + routing) << (from % 40))
        };
        for (budget, most_misses) in [(0, 40_000), (1 << 14, 40_000), (1 << 20, 28_000)] {
            let (lengths, mut misses) = (LengthCache::new(budget), 0);
            for (from, routing) in (0..2).flat_map(|_| (1..=10_000).flat_map(|from| [(from, 0), (from, 1)])) {
                let measure = || {
                    misses += 1;
                    truth(from, routing)
                };
                assert_eq!(
                    lengths.get_or(LengthKey::new(from, 0, routing).unwrap(), measure),
                    truth(from, routing)
                );
            }
            assert!(misses <= most_misses, "{misses} misses in {budget} bytes");
            let buckets: usize = lengths.shards.iter().map(|shard| lock(shard).buckets.len()).sum();
            assert!(buckets * size_of::<Bucket>() <= budget);
        }
    }
}
