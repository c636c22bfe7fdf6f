//! Connected parts of a world, which settle most questions of reach without a search.

use super::graph::Graph;

#[derive(Debug)]
pub(super) struct Regions {
    /// For each node, the lowest node joined to it by two-way steps.
    mutual: Vec<u32>,
    /// The same by steps of any kind. Empty where that makes no difference.
    loose: Vec<u32>,
}

impl Regions {
    pub(super) fn new(graph: &Graph) -> Regions {
        let mut mutual: Vec<u32> = (0..graph.nodes() as u32).collect();
        let mut one_way = Vec::new();
        graph
            .each_join(|a, b, two_way| if two_way { unite(&mut mutual, a, b) } else { one_way.push((a, b)) });
        flatten(&mut mutual);
        one_way.retain(|&(a, b)| mutual[a as usize] != mutual[b as usize]);
        let mut loose = if one_way.is_empty() { Vec::new() } else { mutual.clone() };
        for (a, b) in one_way {
            unite(&mut loose, a, b);
        }
        flatten(&mut loose);
        Regions { mutual, loose }
    }

    pub(super) const fn most_bytes(nodes: usize) -> usize {
        nodes * 2 * size_of::<u32>()
    }

    /// None where one-way steps leave it to a search.
    pub(super) fn reaches(&self, from: u32, to: u32) -> Option<bool> {
        let (from, to) = (from as usize, to as usize);
        if self.mutual[from] == self.mutual[to] {
            Some(true)
        } else {
            (self.loose.is_empty() || self.loose[from] != self.loose[to]).then_some(false)
        }
    }

    /// A node that reaches, and is reached from, exactly what this one does and is.
    pub(super) fn representative(&self, node: u32) -> u32 {
        self.mutual[node as usize]
    }

    /// A node of the largest part.
    pub(super) fn heartland(&self) -> u32 {
        let parts = if self.loose.is_empty() { &self.mutual } else { &self.loose };
        let mut sizes = vec![0u32; parts.len()];
        for &part in parts {
            sizes[part as usize] += 1;
        }
        sizes.into_iter().zip(0..).max().map_or(0, |(_, node)| node)
    }
}

/// A parent is never higher than its child, which lets `flatten` finish in one pass.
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
