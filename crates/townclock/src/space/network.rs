//! Waypoint worlds, with a spatial index over their nodes.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};

use super::Point;

/// A straight way between two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub one_way: bool,
    /// Multiplies the length, in thousandths.
    pub cost: u32,
}

/// Coordinates are wide, so that squared distances are exact.
type Index = RTree<GeomWithData<[i128; 3], u32>>;

/// Nodes in three dimensions, and the edges between them.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    nodes: Vec<Point>,
    edges: Vec<Edge>,
    index: OnceLock<Index>,
}

impl Network {
    /// Ties between nodes go to the lower index, so pass them sorted by id.
    pub(crate) fn new(nodes: Vec<Point>, edges: Vec<Edge>) -> Network {
        Network { nodes, edges, index: OnceLock::new() }
    }

    pub(crate) fn nodes(&self) -> &[Point] {
        &self.nodes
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

    /// One of the nodes in the box, counted by index.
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
    fn index(&self) -> Option<&Index> {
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

impl Hash for Network {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.nodes.hash(state);
        self.edges.hash(state);
    }
}
