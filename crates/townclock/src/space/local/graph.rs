//! What the searches need of a world, whether it is a grid or a network.

use super::grid_graph::GridGraph;
use super::network_graph::NetworkGraph;
use crate::space::{Measure, Shape, Terrain};

/// Whether steps are followed the way they are walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sense {
    Forwards,
    Backwards,
}

#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub kind: Kind,
    /// What a typical step costs. It only tunes the queue.
    pub usual_cost: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Grid(GridGraph),
    Network(NetworkGraph),
}

impl Graph {
    /// A world with no geometry has no graph.
    pub(super) fn new(terrain: &Terrain) -> Option<Graph> {
        Some(match &terrain.shape {
            Shape::Grid(grid) => {
                let graph = GridGraph::new(grid, terrain.scale);
                Graph { usual_cost: graph.usual_cost(), kind: Kind::Grid(graph) }
            }
            Shape::Network(network) => {
                let graph = NetworkGraph::new(network, terrain);
                Graph { usual_cost: graph.usual_cost(), kind: Kind::Network(graph) }
            }
            Shape::Bare { .. } => return None,
        })
    }

    /// The same graph, in which these nodes can be left but not entered.
    pub(super) fn without(&self, blocked: &[u32]) -> Graph {
        let kind = match &self.kind {
            Kind::Grid(grid) => Kind::Grid(grid.without(blocked)),
            Kind::Network(network) => Kind::Network(network.without(blocked)),
        };
        Graph { kind, ..*self }
    }

    pub(super) fn nodes(&self) -> usize {
        match &self.kind {
            Kind::Grid(grid) => grid.exits.len(),
            Kind::Network(network) => network.nodes(),
        }
    }

    /// Whether every way measures the same in both senses.
    pub(super) fn is_symmetric(&self) -> bool {
        match &self.kind {
            Kind::Grid(grid) => grid.is_plain,
            Kind::Network(network) => network.is_symmetric(),
        }
    }

    /// Visits the other end of each step out of the node (forwards) or into it (backwards), in a fixed order.
    #[inline]
    pub(super) fn each_step(&self, node: u32, sense: Sense, visit: impl FnMut(u32, Measure)) {
        match &self.kind {
            Kind::Grid(grid) => grid.each_step(node, sense, visit),
            Kind::Network(network) => network.each_step(node, sense, visit),
        }
    }

    /// Visits enough pairs of neighbours to join all that is joined, and says whether the step goes both ways.
    pub(super) fn each_join(&self, visit: impl FnMut(u32, u32, bool)) {
        match &self.kind {
            Kind::Grid(grid) => grid.each_join(visit),
            Kind::Network(network) => network.each_join(visit),
        }
    }

    /// No way between the two costs less.
    #[inline]
    pub(super) fn least_cost(&self, from: u32, to: u32) -> u64 {
        match &self.kind {
            Kind::Grid(grid) => grid.least_cost(from, to),
            Kind::Network(network) => network.least_cost(from, to),
        }
    }

    /// Whether two steps through these nodes keep one heading.
    pub(super) fn is_in_line(&self, [a, b, c]: [u32; 3]) -> bool {
        match &self.kind {
            // In a grid two cells wide, a step right and a step down to the left add the same to the index.
            Kind::Grid(grid) => b.wrapping_sub(a) == c.wrapping_sub(b) && (grid.width != 2 || a % 2 == b % 2),
            Kind::Network(network) => network.is_in_line([a, b, c]),
        }
    }
}
