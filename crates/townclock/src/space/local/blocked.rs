//! The blocked nodes of one world.

use crate::space::Site;

const FILTER_WORDS: usize = 64;

#[derive(Debug)]
pub(in crate::space) struct BlockedNodes {
    /// Identifies this set in cache keys. No other set ever has the same id.
    pub id: u64,
    /// Sorted.
    pub nodes: Vec<u32>,
    /// A Bloom filter with one hash. Every cell of a route is looked up, and few are blocked.
    filter: [u64; FILTER_WORDS],
}

impl BlockedNodes {
    pub(in crate::space) const NONE: &Self = &Self { id: 0, nodes: Vec::new(), filter: [0; FILTER_WORDS] };

    /// `sites` are sorted, and in one world.
    pub(in crate::space) fn new(id: u64, sites: &[Site]) -> Self {
        let (nodes, mut filter) = (Vec::from_iter(sites.iter().map(|site| site.node)), [0; FILTER_WORDS]);
        nodes.iter().map(|&node| filter_bit(node)).for_each(|(word, bit)| filter[word] |= bit);
        Self { id, nodes, filter }
    }

    #[inline]
    pub(in crate::space) fn contains(&self, node: u32) -> bool {
        let (word, bit) = filter_bit(node);
        self.filter[word] & bit != 0 && self.nodes.binary_search(&node).is_ok()
    }
}

#[inline]
fn filter_bit(node: u32) -> (usize, u64) {
    let hash = node.wrapping_mul(0x9e37_79b9) >> 20;
    (hash as usize / 64 % FILTER_WORDS, 1 << (hash % 64))
}
