//! A bucket queue, as in Dial's algorithm. It sorts nodes only by bucket, and so takes constant time for each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const RING: u64 = u64::BITS as u64;

#[derive(Debug, Default)]
pub(super) struct BucketQueue {
    /// The buckets from `current` on, at their number modulo `RING`.
    ring: Vec<Vec<u32>>,
    /// A bit for each bucket of the ring that holds something.
    occupied: u64,
    /// Nodes in buckets beyond the ring.
    far: BinaryHeap<Reverse<(u64, u32)>>,
    current: u64,
    /// A key's bucket is the key without this many low bits.
    shift: u32,
}

impl BucketQueue {
    /// Empties the queue. Buckets are then at most `width` keys wide.
    pub(super) fn reset(&mut self, width: u64) {
        self.ring.resize_with(RING as usize, Vec::new);
        while self.occupied != 0 {
            self.ring[self.occupied.trailing_zeros() as usize].clear();
            self.occupied &= self.occupied - 1;
        }
        self.far.clear();
        self.current = 0;
        self.shift = width.max(1).ilog2();
    }

    /// A key below the current bucket joins the current bucket.
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, node: u32) {
        self.push_to_bucket((key >> self.shift).max(self.current), node);
    }

    #[inline(always)]
    fn push_to_bucket(&mut self, bucket: u64, node: u32) {
        if bucket - self.current < RING {
            self.ring[(bucket % RING) as usize].push(node);
            self.occupied |= 1 << (bucket % RING);
        } else {
            self.push_far(bucket, node);
        }
    }

    #[cold]
    fn push_far(&mut self, bucket: u64, node: u32) {
        self.far.push(Reverse((bucket, node)));
    }

    /// Replaces `batch` with the lowest bucket, and returns the least key that belongs in it.
    pub(super) fn take_lowest(&mut self, batch: &mut Vec<u32>) -> Option<u64> {
        self.current = match self.occupied {
            0 => self.far.peek()?.0.0,
            bits => {
                self.current + u64::from(bits.rotate_right((self.current % RING) as u32).trailing_zeros())
            }
        };
        while let Some(&Reverse((bucket, node))) = self.far.peek()
            && bucket - self.current < RING
        {
            self.far.pop();
            self.push_to_bucket(bucket, node);
        }
        batch.clear();
        std::mem::swap(batch, &mut self.ring[(self.current % RING) as usize]);
        self.occupied &= !(1 << (self.current % RING));
        Some(self.current << self.shift)
    }
}
