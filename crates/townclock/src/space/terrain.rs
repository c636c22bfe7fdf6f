//! One world's geometry, whatever its kind.

use std::sync::Arc;

use super::units::{PLAIN_COST, UNIT, scaled};
use super::{Edge, Grid, Length, Mesh, Network, Offsite, Point, Position, Site, Tiling, WorldId};
use crate::digest::stable_hash;

/// The kinds of geometry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Grid(Grid),
    Network(Network),
    Mesh(Arc<Mesh>),
    /// A world with no geometry. Its spots all lie at the origin.
    Bare {
        spots: u32,
    },
}
stable_hash!(enum Shape { 0 Grid(grid), 1 Network(network), 2 Bare { spots }, 3 Mesh(mesh) });

/// A world as the router sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Terrain {
    pub shape: Shape,
    /// Millionths of distance a coordinate unit.
    pub scale: u64,
}
stable_hash!(Terrain { shape, scale });

impl Terrain {
    pub(crate) fn grid(&self) -> Option<&Grid> {
        if let Shape::Grid(grid) = &self.shape { Some(grid) } else { None }
    }

    pub(crate) fn mesh(&self) -> Option<&Mesh> {
        if let Shape::Mesh(mesh) = &self.shape { Some(mesh) } else { None }
    }

    pub(crate) fn tiling(&self) -> Option<Tiling> {
        self.grid()?.tiling()
    }

    /// How many coordinates a point has.
    pub(crate) fn dimensions(&self) -> u8 {
        match &self.shape {
            Shape::Grid(_) => 2,
            Shape::Network(_) => 3,
            Shape::Mesh(mesh) => mesh.dimensions(),
            Shape::Bare { .. } => 0,
        }
    }

    /// Drops the height in a world of two dimensions, which a 3D game may lay over hills.
    pub(crate) fn grounded(&self, point: Point) -> Point {
        if self.dimensions() == 2 { Point { z: 0, ..point } } else { point }
    }

    /// Gives a point coordinates in which distances and directions are true. Only a [`Tiling`]'s are not.
    #[inline]
    pub(crate) fn drawn(&self, point: Point) -> Point {
        self.tiling().map_or(point, |tiling| tiling.drawn(point))
    }

    /// A box that holds every point within `radius` of `centre`.
    pub(crate) fn box_around(&self, centre: Point, radius: i64) -> [Point; 2] {
        let plain = || [radius, -radius].map(|by| centre.minus(Point { x: by, y: by, z: by }));
        self.tiling().map_or_else(plain, |tiling| tiling.box_around(centre, radius))
    }

    /// The box that one in a town's files stands for.
    pub(crate) fn reach_of(&self, corners: [Point; 2]) -> [Point; 2] {
        self.mesh().map_or(corners, |mesh| mesh.reach_of(corners))
    }

    /// A network's edges, or a mesh's links.
    pub(crate) fn edges(&self) -> &[Edge] {
        match &self.shape {
            Shape::Network(network) => network.edges(),
            Shape::Mesh(mesh) => mesh.links(),
            Shape::Grid(_) | Shape::Bare { .. } => &[],
        }
    }

    /// Whether a walk may begin or end on a node but not pass through it, as for a chair.
    #[inline]
    pub(crate) fn is_solid(&self, node: u32) -> bool {
        match &self.shape {
            Shape::Grid(grid) => grid.solids().binary_search(&node).is_ok(),
            Shape::Mesh(mesh) => mesh.is_solid(node),
            Shape::Network(_) | Shape::Bare { .. } => false,
        }
    }

    pub(crate) fn solids(&self) -> impl Iterator<Item = u32> {
        let of_mesh = self.mesh().into_iter().flat_map(|mesh| mesh.solids().keys());
        self.grid().into_iter().flat_map(Grid::solids).chain(of_mesh).copied()
    }

    /// Joins a point to the cell or the area that holds it, or to the nearest node. Returns `None` for a wall.
    pub(crate) fn locate(&self, world: WorldId, point: Point) -> Option<Position> {
        let point = self.grounded(point);
        let node = match &self.shape {
            Shape::Grid(grid) => grid.locate(point)?,
            Shape::Network(network) => network.nearest(point)?,
            Shape::Mesh(mesh) => return mesh.locate(world, point),
            Shape::Bare { .. } => (point == Point::default()).then_some(0)?,
        };
        let (site, centre) = (Site { world, node }, self.point(node));
        Some(if centre == point {
            site.into()
        } else {
            Position::offsite(site, Offsite::Free { point, length: self.length_between(point, centre) })
        })
    }

    /// Whether every step costs just its length.
    pub(super) fn is_even(&self) -> bool {
        match &self.shape {
            Shape::Grid(grid) => grid.costs().iter().all(|cost| [0, PLAIN_COST].contains(cost)),
            Shape::Network(network) => network.edges().iter().all(|edge| edge.cost == PLAIN_COST),
            Shape::Mesh(mesh) => mesh.is_even(),
            Shape::Bare { .. } => true,
        }
    }

    /// Returns the number of nodes, walls included.
    pub(super) fn nodes(&self) -> usize {
        match &self.shape {
            Shape::Grid(grid) => grid.costs().len(),
            Shape::Network(network) => network.nodes().len(),
            Shape::Mesh(mesh) => mesh.nodes(),
            Shape::Bare { spots } => (*spots).max(1) as usize,
        }
    }

    pub(super) fn is_standable(&self, node: u32) -> bool {
        !matches!(&self.shape, Shape::Grid(grid) if grid.costs()[node as usize] == 0)
    }

    /// The sites that are blocked with this one: itself, and on a mesh the rest of its polygon.
    pub(crate) fn blocked_with(&self, site: Site) -> Vec<Site> {
        match self.mesh() {
            Some(mesh) => mesh.nodes_of_polygon(site.node).map(|node| Site { node, ..site }).collect(),
            None => vec![site],
        }
    }

    /// The sites in a wall's box on which one can stand. A world with no geometry has none.
    pub(crate) fn sites_within(&self, world: WorldId, corners @ [mut min, mut max]: [Point; 2]) -> Vec<Site> {
        // A box with no height takes in every node above and below it.
        if (min.z, max.z) == (0, 0) {
            (min.z, max.z) = (i64::MIN, i64::MAX);
        }
        let nodes = match &self.shape {
            Shape::Grid(grid) => {
                let row = |y: i64| {
                    (y.div_euclid(UNIT) - i64::from(grid.origin()[1])).clamp(0, grid.height().into()) as u32
                };
                row(min.y) * grid.width()..row(max.y + UNIT) * grid.width()
            }
            Shape::Network(network) => 0..network.nodes().len() as u32,
            Shape::Mesh(mesh) => return mesh.nodes_within(world, corners),
            Shape::Bare { .. } => 0..0,
        };
        let is_inside = |&node: &u32| {
            let Point { x, y, z } = self.point(node);
            (self.is_standable(node) || self.is_solid(node))
                && (min.x..=max.x).contains(&x)
                && (min.y..=max.y).contains(&y)
                && (min.z..=max.z).contains(&z)
        };
        nodes.filter(is_inside).map(|node| Site { world, node }).collect()
    }

    /// Where a position that is not in a portal is drawn.
    pub(crate) fn point_of(&self, position: &Position) -> Point {
        match position.off.as_deref() {
            Some(
                &(Offsite::Free { point, .. }
                | Offsite::Edge { point, .. }
                | Offsite::Leaving { point, .. }
                | Offsite::Within { point }),
            ) => point,
            None | Some(Offsite::Crossing { .. }) => self.point(position.site.node),
        }
    }

    /// Where a node is.
    pub(crate) fn point(&self, node: u32) -> Point {
        match &self.shape {
            Shape::Grid(grid) => grid.point(node),
            Shape::Network(network) => network.nodes()[node as usize],
            Shape::Mesh(mesh) => mesh.point(node),
            Shape::Bare { .. } => Point::default(),
        }
    }

    /// Returns the length of a straight line in this world. It is 0 only if the points are equal.
    pub(crate) fn length_between(&self, from: Point, to: Point) -> Length {
        scaled(self.drawn(from).distance(self.drawn(to)), self.scale).max((from != to).into())
    }
}
