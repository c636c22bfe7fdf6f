//! Turns polygons as people and tools write them into convex pieces that do not overlap.

use super::bounds::{Bounds, BoundsIndex};
use super::plan;
use super::plan::{GAP, STEP, area, divide, dot, flat, height_at, is_thinner, middle, sides, turn};
use crate::space::Point;

/// Why polygons make no mesh. Each is known by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshFault {
    CrossesItself(u32),
    /// It stands on its edge, as a wall does.
    Upright(u32),
    /// They overlap, and are neither one floor nor one above the other.
    Intersect([u32; 2]),
    /// It lies so nearly along another that no seam between them would close.
    Unjoinable(u32),
    NoGround,
    TooIntricate,
}

/// A convex part of a polygon, whose corners turn left.
#[derive(Clone, Debug)]
pub(super) struct Piece<T = Point> {
    pub polygon: u32,
    pub ring: Vec<T>,
}

/// How many more comparisons mending may make. Some polygons would otherwise take hours.
pub(super) struct Budget(usize);

impl Budget {
    pub fn new(corners: usize) -> Self {
        Self(corners.saturating_mul(256).saturating_add(1 << 27))
    }

    pub fn spend(&mut self, comparisons: usize) -> Result<(), MeshFault> {
        self.0 = self.0.checked_sub(comparisons).ok_or(MeshFault::TooIntricate)?;
        Ok(())
    }
}

/// Returns a polygon's triangles. One with no area has none.
pub(super) fn triangles(
    polygon: u32,
    mut ring: Vec<Point>,
    budget: &mut Budget,
) -> Result<Vec<Piece>, MeshFault> {
    budget.spend(ring.len().saturating_mul(ring.len()))?;
    let straddles =
        |[a, b]: [Point; 2], [c, d]: [Point; 2]| turn(a, b, c).signum() * turn(a, b, d).signum() < 0;
    if is_upright(&ring) {
        return Err(MeshFault::Upright(polygon));
    } else if sides(&ring).any(|one| sides(&ring).any(|other| straddles(one, other) && straddles(other, one)))
    {
        return Err(MeshFault::CrossesItself(polygon));
    } else if area(&ring) < 0 {
        ring.reverse();
    }
    clip_ears(Piece { polygon, ring }, |corner| corner, budget)
}

fn is_upright(ring: &[Point]) -> bool {
    let Bounds { min, max } = Bounds::of(ring);
    let farthest =
        |from: Point| ring.iter().copied().max_by_key(|to| to.distance_squared(from)).unwrap_or(from);
    max.z - min.z > STEP && is_thinner(ring, GAP) && {
        let end = farthest(min);
        let (start, is_off) = (farthest(end), |corner: Point, line| !corner.is_within(line, STEP as u64));
        ring.iter().any(|&corner| is_off(corner, corner.nearest_between(start, end)))
    }
}

/// Triangulates a ring that turns left, by ear clipping. A corner on a straight side stays a corner, since a neighbour may
/// need it.
pub(super) fn clip_ears<T: Copy>(
    Piece { polygon, mut ring }: Piece<T>,
    point: impl Fn(T) -> Point,
    budget: &mut Budget,
) -> Result<Vec<Piece<T>>, MeshFault> {
    let (mut triangles, mut start) = (Vec::new(), 0);
    while ring.len() >= 3 {
        let count = ring.len();
        let three = |first: usize| [0, 1, 2].map(|step| ring[(first + step) % count]);
        let turns_back = |&first: &usize| {
            let [a, b, c] = three(first).map(&point);
            turn(a, b, c) == 0 && dot(b, a, c) >= 0
        };
        let mut comparisons = count;
        let is_ear = |&first: &usize| {
            let ear @ [a, b, c] = three(first).map(&point);
            let is_inside = |other: Point| plan::holds(ear, other) && !ear.map(flat).contains(&flat(other));
            turn(a, b, c) > 0
                && !ring.iter().inspect(|_| comparisons += 1).map(|&other| point(other)).any(is_inside)
        };
        let spike = (0..count).find(turns_back);
        let Some(first) = spike.or_else(|| (start..start + count).find(is_ear)) else { break };
        triangles.extend(spike.is_none().then(|| Piece { polygon, ring: three(first).to_vec() }));
        budget.spend(comparisons)?;
        start = (first + 1) % count;
        ring.remove(start);
    }
    let rest = Vec::from_iter(ring.into_iter().map(point));
    if is_thinner(&rest, GAP) { Ok(triangles) } else { Err(MeshFault::CrossesItself(polygon)) }
}

/// Takes out of each triangle what an earlier polygon covers on the same floor.
pub(super) fn without_overlaps(
    triangles: &[Piece],
    index: &BoundsIndex,
    budget: &mut Budget,
) -> Result<Vec<Piece>, MeshFault> {
    let mut pieces = Vec::new();
    for own in triangles {
        let (mut rings, near) = (vec![own.ring.clone()], index.near(Bounds::of(&own.ring)));
        budget.spend(near.len())?;
        let earlier =
            near.iter().map(|&other| &triangles[other as usize]).filter(|other| other.polygon < own.polygon);
        for other in earlier.filter(|other| !are_apart(&own.ring, &other.ring)) {
            budget.spend(32 * rings.len())?;
            let cover = [0, 1, 2].map(|corner| other.ring[corner]);
            for ring in std::mem::take(&mut rings) {
                let (shared, rest) = divide(&ring, &cover);
                let rises = || shared.iter().map(|&corner| corner.z - height_at(cover, corner));
                if is_thinner(&shared, GAP / 4)
                    || rises().all(|rise| rise > STEP)
                    || rises().all(|rise| rise < -STEP)
                {
                    rings.push(ring);
                } else if rises().all(|rise| rise.abs() <= STEP) {
                    rings.extend(rest);
                } else {
                    return Err(MeshFault::Intersect([other.polygon, own.polygon]));
                }
            }
        }
        pieces.extend(rings.into_iter().map(|ring| Piece { polygon: own.polygon, ring }));
    }
    Ok(pieces)
}

/// Whether a side of one convex ring has all of the other beyond it.
fn are_apart(one: &[Point], other: &[Point]) -> bool {
    let separates =
        |own, other: &[Point]| sides(own).any(|[a, b]| other.iter().all(|&corner| turn(a, b, corner) <= 0));
    separates(one, other) || separates(other, one)
}

/// Cuts pieces along the sides of boxes. What lies in a box is left out if that box is a hole.
pub(super) fn cut(
    pieces: Vec<Piece>,
    boxes: &[(Bounds, bool)],
    budget: &mut Budget,
) -> Result<Vec<Piece>, MeshFault> {
    let (index, mut done) = (BoundsIndex::new(boxes.iter().map(|&(bounds, _)| bounds)), Vec::new());
    for Piece { polygon, ring } in pieces {
        let (near, mut rings) = (index.near(Bounds::of(&ring)), vec![ring]);
        for (bounds, is_hole) in near.into_iter().map(|number| boxes[number as usize]) {
            budget.spend(4 * rings.len())?;
            let met = Vec::from_iter(rings.extract_if(.., |ring| bounds.meets(Bounds::of(ring))));
            for ring in met {
                match divide(&ring, &bounds.ring()) {
                    (inside, _) if area(&inside) <= 0 => rings.push(ring),
                    (inside, rest) if is_hole && bounds.holds(middle(&inside)) => rings.extend(rest),
                    (inside, rest) => rings.extend(rest.into_iter().chain([inside])),
                }
            }
        }
        done.extend(rings.into_iter().map(|ring| Piece { polygon, ring }));
    }
    Ok(done)
}
