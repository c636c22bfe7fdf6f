//! A world as a graph, so that one search serves both grids and networks.

use super::grid_graph::GridGraph;
use super::lattice_graph::LatticeGraph;
use super::network_graph::NetworkGraph;
use crate::space::regions::{Joins, Regions};
use crate::space::{Measure, Shape, Terrain, slices};

/// Whether a search follows steps in the direction in which they are walked, or against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum SearchDirection {
    Forwards,
    Backwards,
}

#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub kind: GraphKind,
    /// What a typical step costs. It sets the width of buckets, whose order breaks ties in a flood across worlds.
    pub usual_cost: u64,
}

#[derive(Clone, Debug)]
pub(super) enum GraphKind {
    Grid(GridGraph),
    Lattice(LatticeGraph),
    Network(NetworkGraph),
}

impl Graph {
    /// A world with no geometry has no graph, and a mesh has its own.
    pub(super) async fn new(terrain: &Terrain) -> Option<Graph> {
        Some(match &terrain.shape {
            Shape::Grid(grid) => match grid.tiling() {
                None => {
                    let graph = GridGraph::new(grid, terrain.scale).await;
                    Graph { usual_cost: graph.usual_cost().await, kind: GraphKind::Grid(graph) }
                }
                Some(tiling) => {
                    let graph = LatticeGraph::new(grid, tiling, terrain.scale).await;
                    Graph { usual_cost: graph.usual_cost().await, kind: GraphKind::Lattice(graph) }
                }
            },
            Shape::Network(network) => {
                let graph = NetworkGraph::new(network, terrain).await;
                Graph { usual_cost: graph.usual_cost().await, kind: GraphKind::Network(graph) }
            }
            Shape::Mesh(_) | Shape::Bare { .. } => return None,
        })
    }

    /// The same graph, in which these nodes can be left but not entered.
    pub(super) fn without(&self, blocked: &[u32]) -> Graph {
        let kind = match &self.kind {
            GraphKind::Grid(grid) => GraphKind::Grid(grid.without(blocked)),
            GraphKind::Lattice(lattice) => GraphKind::Lattice(lattice.without(blocked)),
            GraphKind::Network(network) => GraphKind::Network(network.without(blocked)),
        };
        Graph { kind, ..*self }
    }

    pub(super) fn nodes(&self) -> usize {
        match &self.kind {
            GraphKind::Grid(grid) => grid.exits.len(),
            GraphKind::Lattice(lattice) => lattice.grid.costs().len(),
            GraphKind::Network(network) => network.nodes(),
        }
    }

    /// Whether every route measures the same in both directions.
    pub(super) fn is_symmetric(&self) -> bool {
        match &self.kind {
            GraphKind::Grid(grid) => grid.is_plain,
            GraphKind::Lattice(lattice) => lattice.is_symmetric(),
            GraphKind::Network(network) => network.is_symmetric(),
        }
    }

    /// Visits the other end of each step out of the node (forwards) or into it (backwards), in a fixed order.
    #[inline]
    pub(super) fn each_step(&self, node: u32, direction: SearchDirection, visit: impl FnMut(u32, Measure)) {
        match &self.kind {
            GraphKind::Grid(grid) => grid.each_step(node, direction, visit),
            GraphKind::Lattice(lattice) => lattice.each_step(node, direction, visit),
            GraphKind::Network(network) => network.each_step(node, direction, visit),
        }
    }

    /// As [`Graph::each_step`], but it may leave out a step for which `is_wanted` is false. That is given the other end and
    /// a lower bound on the step's cost. It lets a grid sift its steps without a branch for each, which is hard to predict.
    #[inline(always)]
    pub(super) fn each_step_if(
        &self,
        node: u32,
        direction: SearchDirection,
        is_wanted: impl Fn(u32, u64) -> bool,
        visit: impl FnMut(u32, Measure),
    ) {
        match &self.kind {
            GraphKind::Grid(grid) => grid.each_step_if(node, direction, is_wanted, visit),
            GraphKind::Lattice(lattice) => lattice.each_step(node, direction, visit),
            GraphKind::Network(network) => network.each_step(node, direction, visit),
        }
    }

    pub(super) async fn regions(&self) -> Regions {
        let mut joins = Joins::new(self.nodes()).await;
        let mut join = |a, b, is_two_way| joins.add(a, b, is_two_way);
        slices::for_each(self.nodes(), |node| match &self.kind {
            GraphKind::Grid(grid) => grid.each_join(node, &mut join),
            GraphKind::Lattice(lattice) => lattice.each_join(node, &mut join),
            GraphKind::Network(network) => network.each_join(node, &mut join),
        })
        .await;
        Regions::new(joins).await
    }

    /// Returns a lower bound on the cost between two nodes, from their straight distance.
    #[inline]
    pub(super) fn least_cost(&self, from: u32, to: u32) -> u64 {
        match &self.kind {
            GraphKind::Grid(grid) => grid.least_cost(from, to),
            GraphKind::Lattice(lattice) => lattice.least_cost(from, to),
            GraphKind::Network(network) => network.least_cost(from, to),
        }
    }

    /// Whether two steps through these nodes keep one heading.
    pub(super) fn is_in_line(&self, [a, b, c]: [u32; 3]) -> bool {
        match &self.kind {
            // In a grid two cells wide, a step right and a step down to the left add the same to the index.
            GraphKind::Grid(grid) => {
                b.wrapping_sub(a) == c.wrapping_sub(b) && (grid.width != 2 || a % 2 == b % 2)
            }
            GraphKind::Lattice(lattice) => lattice.is_in_line([a, b, c]),
            GraphKind::Network(network) => network.is_in_line([a, b, c]),
        }
    }
}
