//! The connected regions of a world, by union-find. They say whether a node is reachable, mostly without a
//! search.

use super::slices;

#[derive(Debug, Default)]
pub(super) struct Regions {
    /// For each node, the lowest node joined to it by two-way steps.
    two_way_roots: Vec<u32>,
    /// The same, counting one-way steps as two-way. It is empty if that makes no difference.
    weak_roots: Vec<u32>,
}

/// The steps between nodes, as they are gathered.
pub(super) struct Joins {
    roots: Vec<u32>,
    one_way: Vec<(u32, u32)>,
}

impl Joins {
    pub(super) async fn new(nodes: usize) -> Joins {
        Joins { roots: slices::collect(nodes, |node| node as u32).await, one_way: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, a: u32, b: u32, is_two_way: bool) {
        if is_two_way { unite(&mut self.roots, a, b) } else { self.one_way.push((a, b)) }
    }
}

impl Regions {
    pub(super) async fn new(Joins { mut roots, one_way }: Joins) -> Regions {
        flatten(&mut roots).await;
        let mut are_apart = false;
        slices::for_items(&one_way, |&(a, b)| are_apart |= roots[a as usize] != roots[b as usize]).await;
        let mut weak_roots = Vec::new();
        if are_apart {
            weak_roots = slices::collect(roots.len(), |node| roots[node]).await;
            let join = |&(a, b): &(u32, u32)| unite(&mut weak_roots, a, b);
            slices::for_items(&one_way, join).await;
            flatten(&mut weak_roots).await;
        }
        Regions { two_way_roots: roots, weak_roots }
    }

    pub(super) fn bytes(&self) -> usize {
        (self.two_way_roots.len() + self.weak_roots.len()) * size_of::<u32>()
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

async fn flatten(parents: &mut [u32]) {
    slices::for_each(parents.len(), |node| parents[node as usize] = parents[parents[node as usize] as usize])
        .await;
}
