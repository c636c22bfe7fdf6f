//! The ground as its polygons give it, before they are joined.

use super::bounds::{Bounds, BoundsIndex};
use super::pieces::Piece;
use super::plan::{self, GAP, STEP};
use crate::space::{Point, UNIT};

pub(super) struct Cover<'a> {
    triangles: &'a [Piece],
    pub index: BoundsIndex,
}

impl<'a> Cover<'a> {
    pub fn new(triangles: &'a [Piece]) -> Self {
        Self {
            triangles,
            index: BoundsIndex::new(triangles.iter().map(|triangle| Bounds::of(&triangle.ring))),
        }
    }

    /// The height of the floor that is nearest above or below a point, if that is within `reach`.
    pub fn floor_at(&self, point: Point, reach: u64) -> Option<i64> {
        let near = self.index.near(Bounds::of(&[point])).into_iter();
        let near = near.map(|number| [0, 1, 2].map(|corner| self.triangles[number as usize].ring[corner]));
        let heights = near
            .filter(|&triangle| plan::holds(triangle, point))
            .map(|triangle| plan::height_at(triangle, point));
        heights.min_by_key(|z| z.abs_diff(point.z)).filter(|z| z.abs_diff(point.z) <= reach)
    }

    /// Whether there is ground at every hundredth of a unit along a short line.
    pub fn holds_line(&self, from: Point, to: Point) -> bool {
        let steps = plan::distance(from, to) / (UNIT as u64 / 100);
        (1..steps).all(|step| self.floor_at(from.towards(to, step, steps), UNIT as u64).is_some())
    }

    /// Whether the same floor goes on to the right of a wall, for farther than closing a `gap` can have moved that wall.
    pub fn goes_on_beyond(&self, [a, b]: [Point; 2], gap: i64, is_hole: impl Fn(Point) -> bool) -> bool {
        let (length, leftwards) = (plan::distance(a, b), Point { x: a.y - b.y, y: b.x - a.x, z: 0 });
        let is_ground = |eighths, halves| {
            let point = a.towards(b, eighths, 8).minus(Point::default().towards(
                leftwards,
                halves * gap as u64 / 2,
                length,
            ));
            self.floor_at(point, STEP as u64 / 2).is_some() && !is_hole(point)
        };
        length > 8 * gap as u64
            && [4, 1, 7]
                .into_iter()
                .all(|eighths| [5, 3, 1].into_iter().all(|halves| is_ground(eighths, halves)))
    }
}

/// Moves each corner of a slope that meets a level floor to that floor's height, so that joining the two does not tilt the floor.
pub(super) fn snap_to_level_floors(triangles: &mut [Piece]) {
    let is_level = |triangle: &Piece| triangle.ring.iter().all(|corner| corner.z == triangle.ring[0].z);
    if triangles.iter().all(is_level) {
        return;
    }
    let floors = Vec::from_iter(
        triangles
            .iter()
            .filter(|triangle| is_level(triangle))
            .map(|floor| [0, 1, 2].map(|corner| floor.ring[corner])),
    );
    let index = BoundsIndex::new(floors.iter().map(|floor| Bounds::of(floor)));
    for corner in
        triangles.iter_mut().filter(|triangle| !is_level(triangle)).flat_map(|slope| &mut slope.ring)
    {
        let near = index
            .near(Bounds::of(&[*corner]).grown([GAP; 3]))
            .into_iter()
            .map(|floor| plan::nearest_in(floors[floor as usize], *corner));
        let heights = near.filter(|&point| plan::distance(point, *corner) <= GAP as u64).map(|point| point.z);
        corner.z = heights
            .min_by_key(|z| z.abs_diff(corner.z))
            .filter(|z| z.abs_diff(corner.z) <= STEP as u64)
            .unwrap_or(corner.z);
    }
}
