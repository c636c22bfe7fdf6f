//! Navigation meshes: ground of any shape, on which routes are any-angle.
//!
//! A mesh is held as triangles. Its nodes are its *areas*, which are its polygons or the parts that walls cut them into,
//! and then its *anchors*, which are the points of places and the ends of portals and links. Any other point is an
//! [`Offsite::Within`] its area.

mod bounds;
mod builder;
mod corner_graph;
mod cover;
mod landmarks;
mod lines;
mod locating;
mod obstacles;
mod pieces;
pub(super) mod plan;
mod seams;
mod search;
mod sight;
mod surroundings;

use std::collections::{BTreeMap, VecDeque};
use std::sync::OnceLock;

use self::bounds::{Bounds, BoundsIndex};
pub(crate) use self::builder::{MeshBuilder, OpenMesh};
pub(super) use self::corner_graph::CornerGraph;
pub(super) use self::lines::Line;
pub(crate) use self::pieces::MeshFault;
pub(super) use self::search::MeshSearch;
use super::regions::Regions;
use super::slices::at_once;
use super::{Edge, Measure, Offsite, PLAIN_COST, Point, Position, Site, UNIT, WorldId};
use crate::digest::stable_hash;

/// Stands for no triangle, side or corner.
const NONE: u32 = u32::MAX;
/// A point that is no farther than this above or below the ground is on it.
const HEIGHT_REACH: u64 = 2 * UNIT as u64;

#[derive(Debug)]
pub(crate) struct Mesh {
    axes: Axes,
    vertices: Vec<Point>,
    triangles: Vec<Triangle>,
    /// For each area, the polygon that it is part of.
    polygons: Vec<u32>,
    /// An area is at the middle of its largest triangle.
    nodes: Vec<Spot>,
    /// The anchors that lie off the ground, each with those from which it is entered.
    solids: BTreeMap<u32, Vec<u32>>,
    links: Vec<Edge>,
    bounds: Bounds,
    index: BoundsIndex,
    nodes_by_point: BTreeMap<Point, u32>,
    regions: Regions,
    graph: OnceLock<CornerGraph>,
}
stable_hash!(Mesh { axes, vertices, triangles, polygons, nodes, solids, links } except { bounds, index, nodes_by_point, regions, graph });

/// How a world's coordinates become a mesh's own, in which z is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Axes {
    is_y_up: bool,
    dimensions: u8,
}
stable_hash!(Axes { is_y_up, dimensions });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Triangle {
    /// Vertices, turning left. Each side runs from the corner of its number to the next.
    corners: [u32; 3],
    /// For each side, four times the triangle beyond it plus the side's number there, or [`NONE`].
    beyond: [u32; 3],
    area: u32,
}
stable_hash!(Triangle { corners, beyond, area });

/// A point, with a triangle that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    point: Point,
    triangle: u32,
}
stable_hash!(Spot { point, triangle });

impl Axes {
    /// Converts a point either way.
    fn swap(self, Point { x, y, z }: Point) -> Point {
        match self {
            Self { dimensions: 2, .. } => Point { x, y, z: 0 },
            Self { is_y_up: true, .. } => Point { x, y: z, z: y },
            _ => Point { x, y, z },
        }
    }

    /// The ground that a box stands for. Baked ground lies a little above the floor, and a box with no width means a line of
    /// cells, as on a grid.
    fn reach_of(self, corners: [Point; 2]) -> Bounds {
        let bounds @ Bounds { min, max } = Bounds::of(&corners.map(|corner| self.swap(corner)));
        bounds.grown([min.x == max.x, min.y == max.y, true].map(|grows| i64::from(grows) * UNIT / 2))
    }
}

impl Triangle {
    fn neighbours(&self) -> impl Iterator<Item = u32> + use<> {
        self.beyond.into_iter().filter(|&side| side != NONE).map(|side| side / 4)
    }
}

impl Mesh {
    pub(crate) fn dimensions(&self) -> u8 {
        self.axes.dimensions
    }

    pub(crate) fn is_y_up(&self) -> bool {
        self.axes.is_y_up
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = Point> {
        self.vertices.iter().map(|&vertex| self.axes.swap(vertex))
    }

    /// Each triangle's vertices and its area.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = ([u32; 3], u32)> {
        self.triangles.iter().map(|triangle| (triangle.corners, triangle.area))
    }

    /// For each area, the polygon that it is part of.
    pub(crate) fn polygons(&self) -> &[u32] {
        &self.polygons
    }

    pub(crate) fn links(&self) -> &[Edge] {
        &self.links
    }

    pub(super) fn nodes(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn point(&self, node: u32) -> Point {
        self.axes.swap(self.nodes[node as usize].point)
    }

    pub(crate) fn is_area(&self, node: u32) -> bool {
        (node as usize) < self.polygons.len()
    }

    /// The area that a node is in. A solid is in none.
    pub(crate) fn area(&self, node: u32) -> Option<u32> {
        Some(self.triangles.get(self.nodes[node as usize].triangle as usize)?.area)
    }

    pub(super) fn area_of_triangle(&self, triangle: u32) -> u32 {
        self.triangles[triangle as usize].area
    }

    /// This node and the others of its polygon.
    pub(super) fn nodes_of_polygon(&self, node: u32) -> impl Iterator<Item = u32> {
        let polygon = |node| Some(self.polygons[self.area(node)? as usize]);
        let own = polygon(node);
        (0..self.nodes.len() as u32)
            .filter(move |&other| other == node || own.is_some() && polygon(other) == own)
    }

    /// The anchors in these areas, which are sorted.
    pub(super) fn anchors_in(&self, areas: &[Site]) -> impl Iterator<Item = u32> {
        let is_listed = |area| areas.binary_search_by_key(&area, |site| site.node).is_ok();
        (self.polygons.len() as u32..self.nodes.len() as u32)
            .filter(move |&node| self.area(node).is_some_and(is_listed))
    }

    pub(super) fn solids(&self) -> &BTreeMap<u32, Vec<u32>> {
        &self.solids
    }

    pub(super) fn is_solid(&self, node: u32) -> bool {
        self.nodes[node as usize].triangle == NONE
    }

    pub(super) fn regions(&self) -> &Regions {
        &self.regions
    }

    /// Whether the best route is surely the shortest that there is.
    pub(super) fn is_even(&self) -> bool {
        self.is_flat() && self.links.iter().all(|link| link.cost == PLAIN_COST)
    }

    /// A lower bound on the cost of a straight distance.
    pub(super) fn least_cost(&self, distance: u64) -> u64 {
        Measure::step(distance, self.links.iter().map(|link| link.cost).fold(PLAIN_COST, u32::min)).cost
    }

    /// An upper bound on the cost of any best route, unscaled. It is `None` if a link is one-way or costs less than its length.
    pub(super) fn longest_way(&self) -> Option<u64> {
        self.links.iter().all(|link| !link.one_way && link.cost >= PLAIN_COST).then_some(())?;
        let across = |triangle: u32| {
            plan::sides(&self.corners(triangle)).map(|[a, b]| a.distance(b) + 1).fold(0, u64::max)
        };
        let triangles = 0..self.triangles.len() as u32;
        if !self.is_flat() || !self.links.is_empty() {
            // The route that is shortest in plan crosses no triangle twice.
            let links = self.links.iter().map(|link| self.link_cost(link));
            return Some(triangles.map(across).chain(links).fold(0, u64::saturating_add));
        }
        // Any two triangles are joined through the root of a breadth-first tree.
        let mut depths = vec![0_u64; self.triangles.len()];
        for root in triangles {
            let mut open = VecDeque::from([(root, 0_u64)]);
            while let Some((triangle, above)) = open.pop_front() {
                if depths[triangle as usize] == 0 {
                    let depth = above.saturating_add(across(triangle));
                    depths[triangle as usize] = depth;
                    open.extend(self.triangles[triangle as usize].neighbours().map(|next| (next, depth)));
                }
            }
        }
        depths.into_iter().max().map(|depth| depth.saturating_mul(2))
    }

    /// The graph with nothing blocked.
    pub(super) fn graph(&self) -> &CornerGraph {
        self.graph.get_or_init(|| at_once(CornerGraph::prepared(self)))
    }

    /// Builds that graph ahead of the first search.
    pub(super) async fn prepare(&self) {
        if self.graph.get().is_none() {
            _ = self.graph.set(CornerGraph::prepared(self).await);
        }
    }

    fn is_flat(&self) -> bool {
        self.bounds.min.z == self.bounds.max.z
    }

    fn link_cost(&self, link: &Edge) -> u64 {
        Measure::step(self.point(link.from).distance(self.point(link.to)), link.cost).cost
    }

    #[inline]
    fn corners(&self, triangle: u32) -> [Point; 3] {
        self.triangles[triangle as usize].corners.map(|vertex| self.vertices[vertex as usize])
    }

    fn middle(&self, triangle: u32) -> Spot {
        let corners = self.corners(triangle);
        Spot { point: plan::nearest_in(corners, plan::middle(&corners)), triangle }
    }

    fn push_node(&mut self, spot: Spot) -> u32 {
        self.nodes_by_point.insert(spot.point, self.nodes.len() as u32);
        self.nodes.push(spot);
        self.nodes.len() as u32 - 1
    }

    /// A point has one position in each area that it touches: its node, if it is one.
    fn position(&self, world: WorldId, Spot { point, triangle }: Spot) -> Position {
        let area = self.area_of_triangle(triangle);
        match self.nodes_by_point.get(&point).filter(|&&node| self.area(node) == Some(area)) {
            Some(&node) => Site { world, node }.into(),
            None => Position::offsite(
                Site { world, node: area },
                Offsite::Within { point: self.axes.swap(point) },
            ),
        }
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        (self.axes, &self.vertices, &self.triangles, &self.polygons)
            == (other.axes, &other.vertices, &other.triangles, &other.polygons)
            && (&self.nodes, &self.solids, &self.links) == (&other.nodes, &other.solids, &other.links)
    }
}

impl Eq for Mesh {}
