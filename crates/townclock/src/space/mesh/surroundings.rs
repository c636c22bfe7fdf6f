//! The ground that is joined to a point within a short distance. All points here are in the mesh's own coordinates.

use smallvec::{SmallVec, smallvec};

use super::{Mesh, NONE, Spot, plan};
use crate::space::Point;
use crate::space::floor::Outline;

pub(in crate::space) struct Surroundings {
    triangles: SmallVec<[u32; 16]>,
    pub outline: Outline,
}

impl Spot {
    pub(in crate::space) fn point(self) -> Point {
        self.point
    }
}

impl Mesh {
    /// The ground under a point, if there is any.
    pub(in crate::space) fn footing(&self, point: Point) -> Option<Spot> {
        self.ground_at(point)
    }

    pub(in crate::space) fn nearest_footing(&self, point: Point) -> Option<Spot> {
        self.nearest_spot(point, |_| true)
    }

    pub(in crate::space) fn area_under(&self, spot: Spot) -> u32 {
        self.area_of_triangle(spot.triangle)
    }

    /// Spreads from a spot over the areas that are open, across each side that comes within `reach` of it.
    pub(in crate::space) fn surroundings(
        &self,
        spot: Spot,
        reach: i64,
        is_open: impl Fn(u32) -> bool,
    ) -> Surroundings {
        let mut around = Surroundings { triangles: smallvec![spot.triangle], outline: Outline::new() };
        let mut done = 0;
        while let Some(&triangle) = around.triangles.get(done) {
            done += 1;
            for (side, beyond) in
                plan::sides(&self.corners(triangle)).zip(self.triangles[triangle as usize].beyond)
            {
                let is_near = || {
                    plan::flat(plan::nearest_on(side, spot.point))
                        .is_within(plan::flat(spot.point), reach as u64)
                };
                if beyond != NONE && around.triangles.contains(&(beyond / 4)) || !is_near() {
                    continue;
                }
                match beyond != NONE && is_open(self.area_of_triangle(beyond / 4)) {
                    true => around.triangles.push(beyond / 4),
                    false => around.outline.push(side),
                }
            }
        }
        around
    }

    /// The spot of some surroundings that is nearest to a point in plan.
    pub(in crate::space) fn footing_among(&self, around: &Surroundings, point: Point) -> Spot {
        let on = |&triangle: &u32| Spot { point: plan::nearest_in(self.corners(triangle), point), triangle };
        let holder = around.triangles.iter().find(|&&triangle| plan::holds(self.corners(triangle), point));
        let nearest = || around.triangles.iter().map(on).min_by_key(|spot| plan::distance(spot.point, point));
        holder.map(on).or_else(nearest).expect("the surroundings hold the triangle that they began from")
    }

    /// How far the nearest edge is, up to `most`. It is 0 if the ground within that is not level.
    pub(in crate::space) fn level_room(&self, spot: Spot, most: i64, is_open: impl Fn(u32) -> bool) -> i64 {
        let around = self.surroundings(spot, most, is_open);
        let mut corners = around.triangles.iter().flat_map(|&triangle| self.corners(triangle));
        let away = |&edge| plan::distance(plan::nearest_on(edge, spot.point), spot.point) as i64;
        if corners.all(|corner| corner.z == spot.point.z) {
            around.outline.iter().map(away).fold(most, i64::min)
        } else {
            0
        }
    }
}
