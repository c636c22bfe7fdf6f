//! Boxes along the axes, and an index of things by their boxes in plan.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::space::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub fn of(points: &[Point]) -> Self {
        let [min, max] = [i64::min, i64::max].map(|pick| {
            let both = |a: Point, b: Point| Point { x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) };
            points.iter().copied().reduce(both).unwrap_or_default()
        });
        Self { min, max }
    }

    /// Moves each of its faces out by so much along that axis.
    pub fn grown(self, [x, y, z]: [i64; 3]) -> Self {
        Self { min: self.min.minus(Point { x, y, z }), max: self.max.minus(Point { x: -x, y: -y, z: -z }) }
    }

    pub fn holds(self, point: Point) -> bool {
        self.meets(Self { min: point, max: point })
    }

    pub fn meets(self, other: Self) -> bool {
        let is_below = |a: Point, b: Point| a.x <= b.x && a.y <= b.y && a.z <= b.z;
        is_below(self.min, other.max) && is_below(other.min, self.max)
    }

    /// Its corners in plan, turning left.
    pub fn ring(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point { x: max.x, ..min }, Point { z: min.z, ..max }, Point { y: max.y, ..min }]
    }

    fn envelope(self) -> AABB<[i64; 2]> {
        AABB::from_corners([self.min.x, self.min.y], [self.max.x, self.max.y])
    }
}

/// An R-tree.
#[derive(Debug)]
pub(super) struct BoundsIndex(RTree<GeomWithData<Rectangle<[i64; 2]>, u32>>);

impl BoundsIndex {
    /// Things are numbered in the order of their boxes.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let entry = |(bounds, number): (Bounds, u32)| GeomWithData::new(bounds.envelope().into(), number);
        Self(RTree::bulk_load(boxes.zip(0..).map(entry).collect()))
    }

    /// The things whose boxes meet this one in plan, in order.
    pub fn near(&self, bounds: Bounds) -> Vec<u32> {
        let mut found =
            Vec::from_iter(self.0.locate_in_envelope_intersecting(bounds.envelope()).map(|own| own.data));
        found.sort_unstable();
        found
    }
}
