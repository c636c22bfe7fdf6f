//! Waypoint worlds, with a spatial index over their nodes.

use std::sync::{Arc, OnceLock};

use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

use super::Point;
use crate::digest::stable_hash;

/// A straight path between two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub one_way: bool,
    /// Multiplies the length, in thousandths.
    pub cost: u32,
}
stable_hash!(Edge { from, to, one_way, cost });

/// An R-tree of the nodes. Coordinates are `i128`, so that squared distances are exact.
type NodeTree = RTree<GeomWithData<[i128; 3], u32>>;

/// Nodes in three dimensions, and the edges between them.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    nodes: Arc<[Point]>,
    edges: Vec<Edge>,
    index: OnceLock<NodeTree>,
    is_y_up: bool,
}
stable_hash!(Network { nodes, edges } except { index, is_y_up });

impl Network {
    /// Ties between nodes go to the lower index, so pass them sorted by id.
    pub(crate) fn new(nodes: Vec<Point>, edges: Vec<Edge>) -> Network {
        let varies = |axis: fn(&Point) -> i64| nodes.iter().any(|node| axis(node) != axis(&nodes[0]));
        let is_y_up = varies(|node| node.z) || !varies(|node| node.y);
        Network { nodes: nodes.into(), edges, index: OnceLock::new(), is_y_up }
    }

    /// It is, unless the nodes are spread over x and y alone, as in a 2D game.
    pub(super) fn is_y_up(&self) -> bool {
        self.is_y_up
    }

    pub(crate) fn nodes(&self) -> &[Point] {
        &self.nodes
    }

    pub(super) fn shared_nodes(&self) -> Arc<[Point]> {
        Arc::clone(&self.nodes)
    }

    pub(crate) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(super) fn nearest(&self, point: Point) -> Option<u32> {
        let mut by_distance = self.index()?.nearest_neighbor_iter_with_distance_2(point.clamped().wide());
        let (first, least) = by_distance.next()?;
        let ties = by_distance.take_while(|&(_, distance)| distance == least);
        Some(ties.fold(first.data, |lowest, (node, _)| lowest.min(node.data)))
    }

    /// Picks one of the nodes in the box with `roll`, counting them in order of index.
    pub(super) fn pick(&self, min: Point, max: Point, roll: u64) -> Option<u32> {
        if min.x > max.x || min.y > max.y || min.z > max.z {
            return None;
        }
        let bounds = AABB::from_corners(min.wide(), max.wide());
        let mut inside: Vec<u32> = self.index()?.locate_in_envelope(bounds).map(|node| node.data).collect();
        let chosen = roll.checked_rem(inside.len() as u64)?;
        Some(*inside.select_nth_unstable(chosen as usize).1)
    }

    /// An empty tree has infinite bounds, whose distances overflow, so it is never built.
    fn index(&self) -> Option<&NodeTree> {
        let entry = |(point, node): (&Point, u32)| GeomWithData::new(point.clamped().wide(), node);
        let build = || RTree::bulk_load(self.nodes.iter().zip(0..).map(entry).collect());
        (!self.nodes.is_empty()).then(|| self.index.get_or_init(build))
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Network) -> bool {
        self.nodes == other.nodes && self.edges == other.edges
    }
}

impl Eq for Network {}
