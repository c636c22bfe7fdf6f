//! Exact geometry in plan. Within this module's folder z is the height, and *in plan* means with no regard to it.

use crate::space::Point;

/// Corners and edges that are no farther apart than this in plan are meant to meet.
pub(super) const GAP: i64 = 2_000;

/// Ground that differs by no more than this in height is one floor.
pub(super) const STEP: i64 = 250_000;

/// Twice the signed area of a triangle. It is above 0 if `c` lies to the left of the line from `a` to `b`.
#[inline]
pub(in crate::space) fn turn(a: Point, b: Point, c: Point) -> i128 {
    i128::from(b.x - a.x) * i128::from(c.y - a.y) - i128::from(b.y - a.y) * i128::from(c.x - a.x)
}

/// The dot product of the lines from `origin` to `a` and to `b`.
pub(in crate::space) fn dot(origin: Point, a: Point, b: Point) -> i128 {
    i128::from(a.x - origin.x) * i128::from(b.x - origin.x)
        + i128::from(a.y - origin.y) * i128::from(b.y - origin.y)
}

pub(super) fn flat(point: Point) -> Point {
    Point { z: 0, ..point }
}

pub(in crate::space) fn distance(a: Point, b: Point) -> u64 {
    flat(a).distance(flat(b))
}

/// Each corner of a ring, with the next.
pub(super) fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Twice the signed area of a ring.
pub(super) fn area(ring: &[Point]) -> i128 {
    sides(ring).map(|[a, b]| turn(ring[0], a, b)).sum()
}

/// Whether a ring is on average no wider than `width`.
pub(super) fn is_thinner(ring: &[Point], width: i64) -> bool {
    area(ring).abs() <= sides(ring).map(|[a, b]| i128::from(distance(a, b)) * i128::from(width)).sum()
}

/// Whether a point is in a triangle that turns left, or on its edge.
#[inline]
pub(super) fn holds([a, b, c]: [Point; 3], point: Point) -> bool {
    turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0
}

/// The point of an edge that is nearest to `point` in plan.
pub(in crate::space) fn nearest_on([a, b]: [Point; 2], point: Point) -> Point {
    a.towards_wide(b, dot(a, b, point), dot(a, b, b))
}

/// The point of an edge at which a line crosses it in plan.
pub(super) fn crossing([a, b]: [Point; 2], [from, to]: [Point; 2]) -> Point {
    let (before, after) = (turn(from, to, a), turn(from, to, b));
    a.towards_wide(b, before.abs(), (before - after).abs())
}

/// The height of a triangle above a point that is in it, or very nearly.
pub(super) fn height_at([a, b, c]: [Point; 3], point: Point) -> i64 {
    let whole = turn(a, b, c).max(1);
    let spare_bits = 64u32.saturating_sub(whole.leading_zeros());
    let rise =
        |weight: i128, corner: Point| (weight.clamp(0, whole) >> spare_bits) * i128::from(corner.z - a.z);
    let (sum, whole) = (rise(turn(c, a, point), b) + rise(turn(a, b, point), c), whole >> spare_bits);
    a.z + (2 * sum + whole).div_euclid(2 * whole) as i64
}

/// The point on a triangle that is nearest to `point` in plan. The triangle [`holds`] it, in spite of rounding.
pub(super) fn nearest_in(triangle: [Point; 3], point: Point) -> Point {
    let away = |other: &Point| flat(*other).distance_squared(flat(point));
    let inside = Some(point).filter(|&point| holds(triangle, point)).or_else(|| {
        let edge = sides(&triangle).map(|side| nearest_on(side, point)).min_by_key(away)?;
        let around =
            (-2..=2).flat_map(|x| (-2..=2).map(move |y| Point { x: edge.x + x, y: edge.y + y, z: 0 }));
        around.chain(triangle).filter(|&point| holds(triangle, point)).min_by_key(away)
    });
    let inside = inside.unwrap_or(triangle[0]);
    Point { z: height_at(triangle, inside), ..inside }
}

/// The mean of a ring's corners.
pub(super) fn middle(ring: &[Point]) -> Point {
    let mean = |axis: fn(&Point) -> i64| ring.iter().map(axis).sum::<i64>() / ring.len().max(1) as i64;
    Point { x: mean(|point| point.x), y: mean(|point| point.y), z: mean(|point| point.z) }
}

/// Cuts a convex ring into what lies inside another and the pieces that lie outside it (Sutherland and Hodgman).
pub(super) fn divide(ring: &[Point], cutter: &[Point]) -> (Vec<Point>, Vec<Vec<Point>>) {
    let (mut inside, mut outside) = (ring.to_vec(), Vec::new());
    for line @ [from, to] in sides(cutter) {
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for side in sides(&inside) {
            let [here, next] = side.map(|corner| turn(from, to, corner).signum());
            let cut = (here * next < 0).then(|| crossing(side, line));
            left.extend((here >= 0).then_some(side[0]).into_iter().chain(cut));
            right.extend((here <= 0).then_some(side[0]).into_iter().chain(cut));
        }
        outside.extend((area(&right) > 0).then_some(right));
        inside = left;
    }
    (inside, outside)
}
