//! Finds the ground at a point, near it, or in a box. Methods that are not private take a world's own coordinates.

use super::bounds::Bounds;
use super::{HEIGHT_REACH, Mesh, Spot, plan};
use crate::digest::mix;
use crate::space::{Point, Position, Site, UNIT, WorldId};

/// A point that is no farther than this beside the ground is on it, since editors round.
const SIDE_REACH: i64 = UNIT / 100;
/// A point that is this near to a solid is on it.
const SOLID_REACH: u64 = UNIT as u64 / 20;
/// Picked points are multiples of this, so that their coordinates are short.
const PICK_SPACING: i64 = UNIT / 100;

impl Mesh {
    /// The position on the ground above or below a point, or else the solid that the point is on.
    pub(in crate::space) fn locate(&self, world: WorldId, point: Point) -> Option<Position> {
        let (point, on_node) = (self.axes.swap(point), |&node: &u32| Site { world, node }.into());
        let node_at = |point| self.nodes_by_point.get(&point).map(on_node);
        node_at(point).or_else(|| match self.ground_at(point) {
            Some(spot) => node_at(spot.point).or_else(|| Some(self.position(world, spot))),
            None => {
                let away = |node: &&u32| self.nodes[**node as usize].point.distance(point);
                self.solids.keys().min_by_key(away).filter(|node| away(node) <= SOLID_REACH).map(on_node)
            }
        })
    }

    /// The position of a point in one area, if it is there.
    pub(crate) fn locate_in(&self, area: Site, point: Point) -> Option<Position> {
        let (spot, point) = (self.spot_in(area.node, point)?, self.axes.swap(point));
        spot.point
            .is_within(point, SIDE_REACH as u64)
            .then(|| self.position(area.world, Spot { point, ..spot }))
    }

    /// Of some triangles that a line runs through, the index of the last that one of its points is in, and the position there.
    pub(in crate::space) fn locate_among(
        &self,
        world: WorldId,
        triangles: &[u32],
        point: Point,
    ) -> (usize, Position) {
        let point = self.axes.swap(point);
        let away =
            |&index: &usize| plan::distance(plan::nearest_in(self.corners(triangles[index]), point), point);
        let holds = |&triangle: &u32| plan::holds(self.corners(triangle), point);
        let index = triangles
            .iter()
            .rposition(holds)
            .or_else(|| (0..triangles.len()).rev().min_by_key(away))
            .unwrap_or(0);
        (index, self.position(world, Spot { point, triangle: triangles[index] }))
    }

    /// The nearest position in an area that `is_wanted`, at any distance, and then others a little farther in.
    pub(crate) fn nearest(
        &self,
        world: WorldId,
        point: Point,
        is_wanted: impl Fn(u32) -> bool,
    ) -> impl Iterator<Item = Position> {
        self.nearest_spot(self.axes.swap(point), is_wanted).into_iter().flat_map(
            move |Spot { point, triangle }| {
                let inwards = move |eighths| {
                    plan::nearest_in(
                        self.corners(triangle),
                        point.towards(self.middle(triangle).point, eighths, 8),
                    )
                };
                (0..=8).map(move |eighths| self.position(world, Spot { point: inwards(eighths), triangle }))
            },
        )
    }

    pub(crate) fn nearest_point(&self, point: Point) -> Point {
        self.nearest_spot(self.axes.swap(point), |_| true).map_or(point, |spot| self.axes.swap(spot.point))
    }

    /// Where the ground that a node is on comes nearest to other ground that it is not joined to, if that is within a unit or so.
    pub(crate) fn narrowest_gap(&self, node: u32) -> Option<[Point; 2]> {
        let is_own =
            |triangle: u32| self.regions.reaches(node, self.area_of_triangle(triangle)) != Some(false);
        let corners = (0..self.triangles.len() as u32)
            .flat_map(|triangle| self.corners(triangle).map(|point| Spot { point, triangle }));
        let gaps = corners.flat_map(|corner| {
            let near = self.spots_near(corner.point, UNIT).into_iter();
            near.filter(move |spot| is_own(spot.triangle) != is_own(corner.triangle))
                .map(move |spot| [corner.point, spot.point])
        });
        let narrowest =
            gaps.min_by_key(|[a, b]| a.distance(*b)).filter(|[a, b]| a.is_within(*b, UNIT as u64 * 3 / 2));
        narrowest.map(|ends| ends.map(|end| self.axes.swap(end)))
    }

    /// Picks a point of a box with `roll`. Returns `None` if there is no ground there.
    pub(in crate::space) fn pick(&self, world: WorldId, corners: [Point; 2], roll: u64) -> Option<Position> {
        let area @ Bounds { min, max } = Bounds::of(&corners.map(|corner| self.axes.swap(corner)));
        let along = |low: i64, high: i64, roll: u64| {
            let (first, last) =
                ((low + PICK_SPACING - 1).div_euclid(PICK_SPACING), high.div_euclid(PICK_SPACING));
            Some((first + roll.checked_rem(u64::try_from(last - first + 1).ok()?)? as i64) * PICK_SPACING)
        };
        let x = along(min.x.max(self.bounds.min.x), max.x.min(self.bounds.max.x), roll)?;
        let y = along(min.y.max(self.bounds.min.y), max.y.min(self.bounds.max.y), mix(roll))?;
        let mut floors = self.spots_near(Point { x, y, z: 0 }, 0);
        floors.retain(|spot| (spot.point.x, spot.point.y) == (x, y) && area.holds(spot.point));
        Some(self.position(world, floors[mix(mix(roll)).checked_rem(floors.len() as u64)? as usize]))
    }

    /// The box that one in a town's files stands for.
    pub(in crate::space) fn reach_of(&self, corners: [Point; 2]) -> [Point; 2] {
        let Bounds { min, max } = self.axes.reach_of(corners);
        [min, max].map(|corner| self.axes.swap(corner))
    }

    /// The nodes of the areas in a box along which the mesh has been cut.
    pub(crate) fn nodes_within(&self, world: WorldId, corners: [Point; 2]) -> Vec<Site> {
        let bounds = self.axes.reach_of(corners);
        let near = self.index.near(bounds).into_iter().map(|triangle| self.area_of_triangle(triangle));
        let inside = near.filter(|&area| bounds.holds(self.nodes[area as usize].point));
        let mut areas = Vec::from_iter(inside.map(|node| Site { world, node }));
        areas.sort_unstable();
        areas.dedup();
        areas.iter().copied().chain(self.anchors_in(&areas).map(|node| Site { world, node })).collect()
    }

    /// Where a search begins or ends: at a point of an area, or else on the node itself.
    pub(in crate::space) fn spot(&self, node: u32, within: Option<&Point>) -> Spot {
        within.and_then(|&point| self.spot_in(node, point)).unwrap_or(self.nodes[node as usize])
    }

    fn spot_in(&self, area: u32, point: Point) -> Option<Spot> {
        let point = self.axes.swap(point);
        let mut near = self.index.near(Bounds::of(&[point]).grown([SIDE_REACH; 3]));
        near.retain(|&triangle| self.area_of_triangle(triangle) == area);
        near.into_iter()
            .map(|triangle| self.spot_on(triangle, point))
            .min_by_key(|spot| plan::distance(spot.point, point))
    }

    pub(super) fn ground_at(&self, point: Point) -> Option<Spot> {
        let away = |spot: &Spot| [plan::distance(spot.point, point), spot.point.z.abs_diff(point.z)];
        let is_near = |spot: &Spot| away(spot)[0] <= SIDE_REACH as u64 && away(spot)[1] <= HEIGHT_REACH;
        // Ground that is straight below beats ground beside it on the same slope.
        self.spots_near(point, SIDE_REACH)
            .into_iter()
            .filter(is_near)
            .min_by_key(|spot| 16 * away(spot)[0] + away(spot)[1])
    }

    pub(super) fn nearest_spot(&self, point: Point, is_wanted: impl Fn(u32) -> bool) -> Option<Spot> {
        let farthest = self.bounds.min.distance(point) + self.bounds.min.distance(self.bounds.max);
        let mut reach = UNIT as u64;
        loop {
            let wanted = self
                .spots_near(point, reach as i64)
                .into_iter()
                .filter(|spot| is_wanted(self.area_of_triangle(spot.triangle)));
            let nearest = wanted.min_by_key(|spot| spot.point.distance_squared(point));
            if reach > farthest || nearest.is_some_and(|spot| spot.point.is_within(point, reach)) {
                return nearest;
            }
            reach *= 4;
        }
    }

    /// The nearest spot of each triangle that may come within `reach` of a point in plan.
    pub(super) fn spots_near(&self, point: Point, reach: i64) -> Vec<Spot> {
        let near = self.index.near(Bounds::of(&[point]).grown([reach; 3]));
        near.into_iter().map(|triangle| self.spot_on(triangle, point)).collect()
    }

    fn spot_on(&self, triangle: u32, point: Point) -> Spot {
        Spot { point: plan::nearest_in(self.corners(triangle), point), triangle }
    }
}
