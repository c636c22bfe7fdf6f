//! The search of a hierarchy, upwards from both ends, with stall-on-demand. Edges only climb, so it takes nodes in order of
//! rank and needs no priority queue.

use super::{Edge, Expansion, Hierarchy, NONE};

/// Only so many of a node's edges, the cheapest, are tried for a stall.
const STALL_EDGES: usize = 16;

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(in crate::space::local) struct HierarchySearch {
    /// For each rank, its cost from the start and to the goal. The bits are inverted, so zeroed memory means "not reached".
    costs: Vec<[u64; 2]>,
    reached: ListedSet,
    /// The ranks at which the cheapest routes turn from climbing to descending.
    peaks: Vec<u32>,
    retraced: ListedSet,
    expanded: ListedSet,
    marked: ListedSet,
    level: Vec<Expansion>,
}

/// A bit set that also lists its members, in the order in which they came.
#[derive(Debug, Default)]
struct ListedSet {
    bits: Vec<u64>,
    members: Vec<u32>,
}

impl HierarchySearch {
    /// Marks the nodes of all the cheapest routes with nothing blocked, and returns their cost.
    pub(in crate::space::local) fn mark(&mut self, hierarchy: &Hierarchy, ends: [u32; 2]) -> Option<u64> {
        self.begin(hierarchy, ends);
        let cost = self.climb(hierarchy);
        (0..2).for_each(|side| self.retrace(hierarchy, side));
        let mut done = 0;
        while done < self.expanded.members.len() {
            // A whole level is read first, so that the waits for memory overlap.
            self.level.extend(
                self.expanded.members[done..].iter().map(|&index| hierarchy.expansions[index as usize]),
            );
            done = self.expanded.members.len();
            for Expansion { parts, middle } in self.level.drain(..) {
                parts.into_iter().for_each(|part| self.expanded.insert(part));
                self.marked.insert(middle);
            }
        }
        (cost != u64::MAX).then_some(cost)
    }

    pub(in crate::space::local) fn visited(&self) -> u64 {
        self.reached.members.len() as u64
    }

    pub(in crate::space::local) fn marked(&self) -> &[u32] {
        &self.marked.members
    }

    #[inline]
    pub(in crate::space::local) fn is_marked(&self, node: u32) -> bool {
        self.marked.contains(node)
    }

    fn begin(&mut self, hierarchy: &Hierarchy, ends: [u32; 2]) {
        self.reached.members.iter().for_each(|&rank| self.costs[rank as usize] = [0; 2]);
        let nodes = hierarchy.nodes.len();
        if self.costs.len() < nodes {
            self.costs = vec![[0; 2]; nodes];
        }
        self.reached.reset(nodes);
        for (side, end) in ends.into_iter().enumerate() {
            let rank = hierarchy.ranks[end as usize];
            self.costs[rank as usize][side] = !0;
            set_bit(&mut self.reached.bits, rank);
        }
        self.peaks.clear();
        self.marked.reset(nodes);
        self.expanded.reset(hierarchy.expansions.len());
    }

    /// Finds the peaks, and returns the cost of a route through one.
    fn climb(&mut self, hierarchy: &Hierarchy) -> u64 {
        let (costs, bits) = (self.costs.as_mut_slice(), self.reached.bits.as_mut_slice());
        let (mut best, mut next) = (u64::MAX, 0);
        while let Some(rank) = first_bit(bits, next) {
            next = rank + 1;
            self.reached.members.push(rank);
            let own = costs[rank as usize];
            let whole = (!own[0]).saturating_add(!own[1]);
            if whole < best {
                best = whole;
                self.peaks.clear();
            }
            if whole == best && whole != u64::MAX {
                self.peaks.push(rank);
            }
            for side in (0..2).filter(|&side| own[side] != 0 && !own[side] <= best) {
                // A node that is cheaper to reach from above is not on the climb of a cheapest route.
                let is_cheaper =
                    |edge: &Edge| costs[edge.other as usize][side] > own[side].saturating_add(edge.cost);
                if hierarchy.side(1 - side).upward.of(rank).iter().take(STALL_EDGES).any(is_cheaper) {
                    continue;
                }
                // No branch here depends on a cost, since it would be hard to predict.
                for edge in hierarchy.side(side).upward.of(rank) {
                    let known = &mut costs[edge.other as usize][side];
                    *known = own[side].saturating_sub(edge.cost).max(*known);
                    set_bit(bits, edge.other);
                }
            }
        }
        best
    }

    /// Follows one side's cheapest edges down from the peaks. It marks their ends, and lists their expansions.
    fn retrace(&mut self, hierarchy: &Hierarchy, side: usize) {
        self.retraced.reset(hierarchy.nodes.len());
        self.peaks.iter().for_each(|&rank| self.retraced.insert(rank));
        let mut next = 0;
        while let Some(&rank) = self.retraced.members.get(next) {
            self.marked.insert(hierarchy.nodes[rank as usize]);
            let cost = |rank: u32| !self.costs[rank as usize][side];
            for edge in hierarchy.side(side).downward.of(rank) {
                if self.reached.contains(edge.other)
                    && cost(edge.other).saturating_add(edge.cost) == cost(rank)
                {
                    self.expanded.insert(edge.expansion);
                    self.retraced.insert(edge.other);
                }
            }
            next += 1;
        }
    }
}

#[inline]
fn set_bit(bits: &mut [u64], number: u32) {
    bits[number as usize / 64] |= 1 << (number % 64);
}

/// Returns the first bit that is set, from `start` on.
#[inline]
fn first_bit(bits: &[u64], start: u32) -> Option<u32> {
    let word = start as usize / 64;
    match bits.get(word)? >> (start % 64) {
        0 => {
            let word = word + 1 + bits[word + 1..].iter().position(|&bits| bits != 0)?;
            Some(word as u32 * 64 + bits[word].trailing_zeros())
        }
        rest => Some(start + rest.trailing_zeros()),
    }
}

impl ListedSet {
    /// Empties it, and makes room for the numbers below `bound`.
    fn reset(&mut self, bound: usize) {
        self.members.drain(..).for_each(|number| self.bits[number as usize / 64] = 0);
        if self.bits.len() * 64 < bound {
            self.bits = vec![0; bound.div_ceil(64)];
        }
    }

    #[inline]
    fn contains(&self, number: u32) -> bool {
        self.bits[number as usize / 64] >> (number % 64) & 1 == 1
    }

    /// [`NONE`] is left out.
    #[inline]
    fn insert(&mut self, number: u32) {
        if number != NONE && !self.contains(number) {
            set_bit(&mut self.bits, number);
            self.members.push(number);
        }
    }
}
