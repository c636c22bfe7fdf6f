//! The connected regions of a world, by union-find. They say whether a node is reachable, mostly without a
//! search.

use super::graph::Graph;

#[derive(Debug)]
pub(super) struct Regions {
    /// For each node, the lowest node joined to it by two-way steps.
    two_way_roots: Vec<u32>,
    /// The same, counting one-way steps as two-way. It is empty if that makes no difference.
    weak_roots: Vec<u32>,
}

impl Regions {
    pub(super) fn new(graph: &Graph) -> Regions {
        let mut two_way_roots: Vec<u32> = (0..graph.nodes() as u32).collect();
        let mut one_way = Vec::new();
        graph.each_join(
            |a, b, two_way| if two_way { unite(&mut two_way_roots, a, b) } else { one_way.push((a, b)) },
        );
        flatten(&mut two_way_roots);
        one_way.retain(|&(a, b)| two_way_roots[a as usize] != two_way_roots[b as usize]);
        let mut weak_roots = if one_way.is_empty() { Vec::new() } else { two_way_roots.clone() };
        for (a, b) in one_way {
            unite(&mut weak_roots, a, b);
        }
        flatten(&mut weak_roots);
        Regions { two_way_roots, weak_roots }
    }

    pub(super) const fn most_bytes(nodes: usize) -> usize {
        nodes * 2 * size_of::<u32>()
    }

    /// Whether `to` can be reached from `from`. Returns `None` if one-way steps make a search necessary.
    pub(super) fn reaches(&self, from: u32, to: u32) -> Option<bool> {
        let (from, to) = (from as usize, to as usize);
        if self.two_way_roots[from] == self.two_way_roots[to] {
            Some(true)
        } else {
            (self.weak_roots.is_empty() || self.weak_roots[from] != self.weak_roots[to]).then_some(false)
        }
    }

    /// Returns the lowest node of this one's region. Both reach, and are reached from, the same nodes.
    pub(super) fn representative(&self, node: u32) -> u32 {
        self.two_way_roots[node as usize]
    }

    /// Returns a node of the largest region.
    pub(super) fn node_in_largest(&self) -> u32 {
        let parts = if self.weak_roots.is_empty() { &self.two_way_roots } else { &self.weak_roots };
        let mut sizes = vec![0u32; parts.len()];
        for &part in parts {
            sizes[part as usize] += 1;
        }
        sizes.into_iter().zip(0..).max().map_or(0, |(_, node)| node)
    }
}

/// Merges two sets. A parent's index is never above its child's, which lets `flatten` finish in one pass.
fn unite(parents: &mut [u32], a: u32, b: u32) {
    let [a, b] = [a, b].map(|mut node| {
        while parents[node as usize] != node {
            parents[node as usize] = parents[parents[node as usize] as usize];
            node = parents[node as usize];
        }
        node
    });
    parents[a.max(b) as usize] = a.min(b);
}

fn flatten(parents: &mut [u32]) {
    for node in 0..parents.len() {
        parents[node] = parents[parents[node] as usize];
    }
}
