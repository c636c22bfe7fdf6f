//! Whole-number units, and the limits within which they stay exact.

use crate::digest::stable_hash;
use std::ops::Add;

/// Coordinates, lengths, costs and scales count millionths.
pub(crate) const UNIT: i64 = 1_000_000;
/// The farthest a point may lie from the origin along one axis, in whole units.
pub(crate) const MAX_COORDINATE: i64 = 10_000_000;
/// The largest scale of a world, in millionths. The smallest is 1.
pub(crate) const MAX_SCALE: u64 = 10_000 * UNIT as u64;
/// The terrain cost of ordinary ground, in thousandths.
pub(crate) const PLAIN_COST: u32 = 1_000;
/// The largest terrain cost, in thousandths. The smallest is 1.
pub(crate) const MAX_COST: u32 = 10_000 * PLAIN_COST;

/// Sums of costs saturate here, which leaves `u64::MAX` free to mean "no route".
const SATURATED: u64 = u64::MAX - 1;

/// Millionths of a distance unit: coordinates times the world's scale.
pub(crate) type Length = u64;

/// Coordinates within a world, in millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Point {
    pub x: i64,
    pub y: i64,
    pub z: i64,
}
stable_hash!(Point { x, y, z });

impl Point {
    /// The centre of a grid cell.
    pub(crate) const fn cell(x: i32, y: i32) -> Point {
        Point { x: x as i64 * UNIT, y: y as i64 * UNIT, z: 0 }
    }

    /// The straight distance in millionths of a coordinate unit, rounded to the nearest.
    pub(crate) fn distance(self, other: Point) -> u64 {
        let square = self.distance_squared(other);

        let root = u64::try_from(square).map_or_else(|_| square.isqrt(), |square| narrow_root(square).into());
        (root as u64).saturating_add(u64::from(square - root * root > root))
    }

    /// Whether the [`distance`](Self::distance) is at most `radius`. It takes no root.
    pub(crate) fn is_within(self, other: Point, radius: u64) -> bool {
        let radius = u128::from(radius);
        self.distance_squared(other) <= radius * radius + radius
    }

    pub(super) fn distance_squared(self, other: Point) -> u128 {
        let square = |a: i64, b: i64| u128::from(a.abs_diff(b)).pow(2);
        square(self.x, other.x)
            .saturating_add(square(self.y, other.y))
            .saturating_add(square(self.z, other.z))
    }

    /// The point `part / whole` of the way to `other`.
    #[inline]
    pub(crate) fn towards(self, other: Point, part: u64, whole: u64) -> Point {
        if part >= whole {
            return other;
        }
        let axis = |from: i64, to: i64| {
            let moved = mul_div(from.abs_diff(to), part, whole);
            if from < to { from.saturating_add_unsigned(moved) } else { from.saturating_sub_unsigned(moved) }
        };
        Point { x: axis(self.x, other.x), y: axis(self.y, other.y), z: axis(self.z, other.z) }
    }

    /// As [`towards`](Self::towards), for a ratio of areas. A part below 0 counts as 0.
    pub(super) fn towards_wide(self, other: Point, part: i128, whole: i128) -> Point {
        let spare_bits = 64u32.saturating_sub(whole.leading_zeros());
        self.towards(other, (part.clamp(0, whole) >> spare_bits) as u64, (whole >> spare_bits) as u64)
    }

    /// The nearest point of the straight line between two others.
    pub(super) fn nearest_between(self, from: Point, to: Point) -> Point {
        let (offset, along) = (self.clamped().minus(from).wide(), to.minus(from).wide());
        let dot = |other: [i128; 3]| (0..3).map(|axis| other[axis] * along[axis]).sum();
        from.towards_wide(to, dot(offset), dot(along))
    }

    pub(crate) fn minus(self, other: Point) -> Point {
        Point {
            x: self.x.saturating_sub(other.x),
            y: self.y.saturating_sub(other.y),
            z: self.z.saturating_sub(other.z),
        }
    }

    #[inline]
    pub(crate) fn plus(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }

    /// Scales a short vector by `part / whole`.
    #[inline]
    pub(crate) fn times(self, part: i64, whole: i64) -> Point {
        Point { x: self.x * part / whole, y: self.y * part / whole, z: self.z * part / whole }
    }

    pub(crate) fn dot(self, other: Point) -> i128 {
        self.wide().into_iter().zip(other.wide()).map(|(own, theirs)| own * theirs).sum()
    }

    /// The nearest point within the coordinate limit.
    pub(crate) fn clamped(self) -> Point {
        let axis = |value: i64| value.clamp(-MAX_COORDINATE * UNIT, MAX_COORDINATE * UNIT);
        Point { x: axis(self.x), y: axis(self.y), z: axis(self.z) }
    }

    pub(super) fn wide(self) -> [i128; 3] {
        [self.x.into(), self.y.into(), self.z.into()]
    }
}

/// The cost and length of a route, in millionths. Measures are ordered by cost, and then by length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Measure {
    pub cost: u64,
    pub length: Length,
}

impl Measure {
    /// Returns a measure whose cost equals its length.
    pub(super) const fn plain(length: Length) -> Measure {
        Measure { cost: length, length }
    }

    pub(super) fn is_saturated(self) -> bool {
        self.cost >= SATURATED
    }

    /// Measures one step or edge over terrain of this cost. It costs at least 1 unless its length is 0.
    #[inline]
    pub(super) fn step(length: Length, cost: u32) -> Measure {
        let cost = mul_div(length, cost.into(), PLAIN_COST.into());
        Measure { cost: cost.max(length.min(1)), length }
    }
}

impl Add for Measure {
    type Output = Measure;

    /// All sums whose cost saturates are equal, so adding a step never changes the order of two routes.
    #[inline]
    fn add(self, other: Measure) -> Measure {
        match self.cost.saturating_add(other.cost) {
            SATURATED.. => Measure::plain(SATURATED),
            cost => Measure { cost, length: self.length.saturating_add(other.length) },
        }
    }
}

/// As `isqrt`, which takes several times as long. The float only guesses, so the result is exact on any CPU.
#[inline]
fn narrow_root(square: u64) -> u64 {
    let guess = ((square as f64).sqrt() as u64).min(u32::MAX.into());
    let root = guess - u64::from(guess * guess > square);
    root + u64::from(square - root * root > 2 * root)
}

/// A distance between coordinates as a length in a world of this scale.
pub(super) fn scaled(distance: u64, scale: u64) -> Length {
    mul_div(distance, scale, UNIT as u64)
}

/// As `checked_mul`, which on wasm and other 32-bit targets is a call that takes most of a frame.
#[inline]
pub(crate) fn checked_product(one: u64, other: u64) -> Option<u64> {
    let is_small = cfg!(target_pointer_width = "32") && (one | other) >> 32 == 0;
    if is_small { Some(one * other) } else { one.checked_mul(other) }
}

/// `value * times / over`, rounded half up, saturating.
#[inline]
pub(super) fn mul_div(value: u64, times: u64, over: u64) -> u64 {
    match checked_product(value, times).and_then(|product| product.checked_add(over / 2)) {
        Some(narrow) => narrow / over,
        None => {
            let wide = u128::from(value) * u128::from(times) + u128::from(over / 2);
            u64::try_from(wide / u128::from(over)).unwrap_or(u64::MAX)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_narrow_root_is_exact_on_both_sides_of_a_square() {
        for root in (1..=u64::from(u32::MAX)).rev().step_by(9_973).chain(1..100) {
            for square in [root * root - 1, root * root, root * root + 2 * root] {
                assert_eq!(super::narrow_root(square), square.isqrt(), "{square}");
            }
        }
    }
}
