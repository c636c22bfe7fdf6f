//! Finding points on a scene's triangles. In GDScript that would take minutes on a large terrain.

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// The triangles are sorted into this many squares each way, as seen from above.
const SQUARES: usize = 64;
/// In barycentric weight. A point on a triangle's very edge is within it.
const MARGIN: f32 = 1e-4;

/// A point that is no further than this beside a triangle is over it, since baked corners are rounded.
const ROUNDING: f32 = 0.01;

type Triangle = [Vector3; 3];

/// Triangles in which to find the ground, with Y up.
///
/// This is internal to [TownclockBaker], and any version may change it.
#[derive(GodotClass)]
#[class(no_init, tool)]
pub struct TownclockSurface {
    triangles: Vec<Triangle>,
    bounds: Aabb,
    squares: Vec<Vec<usize>>,
    /// For each triangle, the area of all that is joined to it. It is found when first needed.
    island_areas: Vec<f32>,
}

#[godot_api]
impl TownclockSurface {
    /// Each three of `faces` are a triangle.
    #[func]
    fn of(faces: PackedVector3Array) -> Gd<Self> {
        let is_sound = |triangle: &Triangle| triangle.iter().all(|corner| corner.is_finite());
        let triangles = Vec::from_iter(faces.as_slice().as_chunks().0.iter().copied().filter(is_sound));
        let (bounds, squares) = (box_of(triangles.as_flattened()), vec![Vec::new(); SQUARES * SQUARES]);
        let mut surface = Self { triangles, bounds, squares, island_areas: Vec::new() };
        for index in 0..surface.triangles.len() {
            for square in surface.squares_under(box_of(&surface.triangles[index])) {
                surface.squares[square].push(index);
            }
        }
        Gd::from_object(surface)
    }

    /// How far below `point` the first triangle is, or `INF`.
    #[func]
    fn drop_from(&self, point: Vector3) -> f32 {
        let below =
            self.near(point, 0.0).filter_map(|index| meeting(self.triangles[index], point, Vector3::UP));
        below.map(|on| point.y - on.y).filter(|&drop| drop >= 0.0).fold(f32::INFINITY, f32::min)
    }

    /// The nearest point within `reach`, or `Vector3.INF`. From beside the ground, a larger island wins if it
    /// is no more than `slack` further.
    #[func]
    fn nearest(&mut self, point: Vector3, reach: f32, slack: f32) -> Vector3 {
        let away = |on: Vector3| on.distance_to(point);
        let found = self.near(point, reach).map(|index| (index, nearest_in(self.triangles[index], point)));
        let mut found = Vec::from_iter(found.filter(|&(_, on)| away(on) <= reach));
        found.sort_by(|one, other| away(one.1).total_cmp(&away(other.1)));
        let Some(&(_, nearest)) = found.first() else { return Vector3::INF };
        // On a slope of up to 60 degrees, the ground straight below is at most twice as far as the nearest.
        let straight = found.iter().filter_map(|&(index, _)| straight_from(self.triangles[index], point));
        let straight = straight.filter(|&on| away(on) <= 2.0 * away(nearest) + MARGIN);
        if let Some(on) = straight.min_by(|&one, &other| away(one).total_cmp(&away(other))) {
            return on;
        }
        if self.island_areas.is_empty() {
            self.island_areas = island_areas(&self.triangles);
        }
        found.retain(|&(_, on)| away(on) <= away(nearest) + slack);
        let larger = |one: &&(usize, _), other: &&(usize, _)| {
            self.island_areas[other.0].total_cmp(&self.island_areas[one.0])
        };
        found.iter().min_by(larger).map_or(nearest, |&(_, on)| on)
    }
}

impl TownclockSurface {
    /// A triangle may come more than once.
    fn near(&self, point: Vector3, reach: f32) -> impl Iterator<Item = usize> {
        let squares = self.squares_under(Aabb::new(point, Vector3::ZERO).grow(reach));
        squares.flat_map(|square| &self.squares[square]).copied()
    }

    fn squares_under(&self, area: Aabb) -> impl Iterator<Item = usize> + use<> {
        let [[left, near], [right, far]] = [area.position, area.end()].map(|corner| {
            let part = (corner - self.bounds.position) / self.bounds.size;
            [part.x, part.z].map(|part| ((part * SQUARES as f32) as usize).min(SQUARES - 1))
        });
        (near..=far).flat_map(move |row| (left..=right).map(move |column| row * SQUARES + column))
    }
}

fn box_of(points: &[Vector3]) -> Aabb {
    let first = points.first().copied().unwrap_or_default();
    let least = points.iter().copied().fold(first, Vector3::coord_min);
    Aabb::new(least, points.iter().copied().fold(first, Vector3::coord_max) - least)
}

/// Where a line through `point` along `direction` meets a triangle.
fn meeting([a, b, c]: Triangle, point: Vector3, direction: Vector3) -> Option<Vector3> {
    let normal = (b - a).cross(c - a);
    let whole = normal.dot(direction);
    let is_within =
        |(from, to): (Vector3, Vector3)| (to - from).cross(point - from).dot(direction) / whole >= -MARGIN;
    (whole != 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_within))
        .then(|| point + direction * (normal.dot(a - point) / whole))
}

fn straight_from(triangle: Triangle, point: Vector3) -> Option<Vector3> {
    let beside = nearest_in(triangle.map(|corner| Vector3 { y: point.y, ..corner }), point);
    meeting(triangle, beside, Vector3::UP).filter(|_| beside.distance_to(point) <= ROUNDING)
}

fn nearest_in(triangle @ [a, b, c]: Triangle, point: Vector3) -> Vector3 {
    let on_side = |(from, to): (Vector3, Vector3)| {
        let along = (point - from).dot(to - from) / from.distance_squared_to(to).max(f32::MIN_POSITIVE);
        from.lerp(to, along.clamp(0.0, 1.0))
    };
    meeting(triangle, point, (b - a).cross(c - a)).unwrap_or_else(|| {
        let nearer =
            |one: &Vector3, other: &Vector3| one.distance_to(point).total_cmp(&other.distance_to(point));
        [(a, b), (b, c), (c, a)].map(on_side).into_iter().min_by(nearer).unwrap_or(a)
    })
}

/// Triangles that share a corner are of one island.
fn island_areas(triangles: &[Triangle]) -> Vec<f32> {
    let key = |corner: Vector3| corner.to_array().map(|axis| (axis + 0.0).to_bits());
    let mut by_corner = FxHashMap::<_, Vec<usize>>::default();
    for (index, triangle) in triangles.iter().enumerate() {
        triangle.iter().for_each(|&corner| by_corner.entry(key(corner)).or_default().push(index));
    }
    let (mut areas, mut is_met) = (vec![0.0; triangles.len()], vec![false; triangles.len()]);
    for first in 0..triangles.len() {
        let (mut island, mut open) = (Vec::new(), vec![first]);
        while let Some(index) = open.pop() {
            if !std::mem::replace(&mut is_met[index], true) {
                island.push(index);
                open.extend(
                    triangles[index].iter().filter_map(|&corner| by_corner.remove(&key(corner))).flatten(),
                );
            }
        }
        let area_of = |[a, b, c]: Triangle| (b - a).cross(c - a).length() / 2.0;
        let area = island.iter().map(|&index| area_of(triangles[index])).sum();
        island.into_iter().for_each(|index| areas[index] = area);
    }
    areas
}
