//! One world's geometry, whatever its kind.

use super::units::{PLAIN_COST, UNIT, scaled};
use super::{Grid, Length, Network, Offsite, Point, Position, Site, WorldId};
use crate::digest::stable_hash;

/// The kinds of geometry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Grid(Grid),
    Network(Network),
    /// A world with no geometry. Its spots all lie at the origin.
    Bare {
        spots: u32,
    },
}
stable_hash!(enum Shape { 0 Grid(grid), 1 Network(network), 2 Bare { spots } });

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

    /// Drops the height on a grid, which a 3D game may lay over hills.
    pub(crate) fn grounded(&self, point: Point) -> Point {
        if matches!(self.shape, Shape::Grid(_)) { Point { z: 0, ..point } } else { point }
    }

    /// Joins a point to the walkable cell that holds it, or to the nearest node.
    pub(crate) fn locate(&self, world: WorldId, point: Point) -> Option<Position> {
        let point = self.grounded(point);
        let node = match &self.shape {
            Shape::Grid(grid) => grid.locate(point)?,
            Shape::Network(network) => network.nearest(point)?,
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
            Shape::Bare { .. } => true,
        }
    }

    /// Returns the number of nodes, walls included.
    pub(super) fn nodes(&self) -> usize {
        match &self.shape {
            Shape::Grid(grid) => grid.costs().len(),
            Shape::Network(network) => network.nodes().len(),
            Shape::Bare { spots } => (*spots).max(1) as usize,
        }
    }

    pub(super) fn is_standable(&self, node: u32) -> bool {
        !matches!(&self.shape, Shape::Grid(grid) if grid.costs()[node as usize] == 0)
    }

    /// The nodes in a box on which one can stand. A world with no geometry has none.
    pub(crate) fn nodes_within(&self, min: Point, max: Point) -> impl Iterator<Item = u32> {
        let nodes = match &self.shape {
            Shape::Grid(grid) => {
                let row = |y: i64| {
                    (y.div_euclid(UNIT) - i64::from(grid.origin()[1])).clamp(0, grid.height().into()) as u32
                };
                row(min.y) * grid.width()..row(max.y + UNIT) * grid.width()
            }
            Shape::Network(network) => 0..network.nodes().len() as u32,
            Shape::Bare { .. } => 0..0,
        };
        nodes.filter(move |&node| {
            let Point { x, y, z } = self.point(node);
            self.is_standable(node)
                && (min.x..=max.x).contains(&x)
                && (min.y..=max.y).contains(&y)
                && (min.z..=max.z).contains(&z)
        })
    }

    /// Where a node is.
    pub(crate) fn point(&self, node: u32) -> Point {
        match &self.shape {
            Shape::Grid(grid) => grid.point(node),
            Shape::Network(network) => network.nodes()[node as usize],
            Shape::Bare { .. } => Point::default(),
        }
    }

    /// Returns the length of a straight line in this world. It is 0 only if the points are equal.
    pub(crate) fn length_between(&self, from: Point, to: Point) -> Length {
        let distance = from.distance(to);
        scaled(distance, self.scale).max(distance.min(1))
    }
}
