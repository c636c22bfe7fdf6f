//! A contraction hierarchy (Geisberger, Sanders, Schultes and Delling) that keeps ties.
//!
//! Nodes are ranked, and shortcuts are added so that every cheapest route has a form that only climbs and then only
//! descends. A search of it does not pick a route. It marks the nodes of all the cheapest, and the usual search picks
//! among those, so no answer depends on whether a world has a hierarchy.

mod contraction;
mod search;
mod witness;

pub(super) use self::search::HierarchySearch;
use super::adjacency::Adjacency;
use super::graph::Graph;

#[derive(Debug)]
pub(super) struct Hierarchy {
    /// Each node's rank.
    ranks: Vec<u32>,
    /// Each rank's node.
    nodes: Vec<u32>,
    /// The edges that a route climbs, and then those that it descends. In a symmetric graph the first serve as both.
    sides: Vec<Side>,
    expansions: Vec<Expansion>,
}

/// The same edges, listed at their lower rank and at their higher one.
#[derive(Debug)]
struct Side {
    upward: Adjacency<Edge>,
    downward: Adjacency<Edge>,
}

/// A step of the graph, or a shortcut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    cost: u64,
    other: u32,
    /// An index of `expansions`, or [`NONE`] for a step.
    expansion: u32,
}

/// What a shortcut stands for: two edges that meet at the node `middle`. If that is [`NONE`], they are two ways of equal
/// cost between the same ends.
#[derive(Clone, Copy, Debug)]
struct Expansion {
    parts: [u32; 2],
    middle: u32,
}

const NONE: u32 = u32::MAX;

impl Hierarchy {
    /// A graph whose hierarchy would take more than this gets none.
    pub(super) fn most_bytes(graph: &Graph) -> usize {
        graph.nodes().saturating_mul(if graph.is_symmetric() { 320 } else { 640 })
    }

    #[inline]
    fn side(&self, side: usize) -> &Side {
        &self.sides[side.min(self.sides.len() - 1)]
    }
}
