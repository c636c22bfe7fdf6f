//! Joins pieces where they meet, so that neighbours share whole edges.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bounds::{Bounds, BoundsIndex};
use super::pieces::{Budget, MeshFault, Piece, clip_ears};
use super::plan::{STEP, distance, dot, nearest_on, sides};
use crate::space::Point;

/// Closing a seam can flatten a sliver, which opens another. That never goes on for long.
const ROUNDS: usize = 4;

/// Gives points that meet one number.
struct Vertices {
    points: Vec<Point>,
    /// How far apart in plan two points may be and still meet.
    gap: i64,
    /// By squares in plan.
    squares: FxHashMap<[i64; 2], SmallVec<[u32; 2]>>,
}

impl Vertices {
    /// The first point that is given stands for all that meet it.
    fn number(&mut self, point: Point) -> u32 {
        let square = |x: i64, y: i64| [point.x + x, point.y + y].map(|axis| axis.div_euclid(2 * self.gap));
        let around = [[-1, -1], [-1, 1], [1, -1], [1, 1]].map(|[x, y]| square(x * self.gap, y * self.gap));
        let near = around.iter().filter_map(|square| self.squares.get(square)).flatten().copied();
        near.filter(|&other| self.meet(self.points[other as usize], point)).min().unwrap_or_else(|| {
            self.squares.entry(square(0, 0)).or_default().push(self.points.len() as u32);
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }

    fn meet(&self, one: Point, other: Point) -> bool {
        one.z.abs_diff(other.z) <= STEP as u64 && distance(one, other) <= self.gap as u64
    }
}

/// Closes gaps up to this wide. It returns vertices, and triangles that turn left, of which none has another's corner on its side.
/// Of points that meet, one of `corners` stays where it is.
pub(super) fn join(
    pieces: Vec<Piece>,
    corners: &[Point],
    gap: i64,
    budget: &mut Budget,
) -> Result<(Vec<Point>, Vec<Piece<u32>>), MeshFault> {
    let mut vertices = Vertices { points: Vec::new(), gap, squares: FxHashMap::default() };
    corners.iter().for_each(|&corner| _ = vertices.number(corner));
    let number = |Piece { polygon, ring }: Piece| Piece {
        polygon,
        ring: ring.into_iter().map(|corner| vertices.number(corner)).collect(),
    };
    let mut pieces = Vec::from_iter(pieces.into_iter().map(number));
    for round in 0.. {
        let mut triangles = Vec::with_capacity(pieces.len());
        for piece in pieces {
            triangles.extend(clip_ears(piece, |vertex| vertices.points[vertex as usize], budget)?);
        }
        pieces = triangles;
        if round == ROUNDS || !split_open_sides(&mut pieces, &vertices, budget)? {
            break;
        }
    }
    Ok((vertices.points, pieces))
}

/// Adds to each side that has no neighbour the corners that lie on it, and returns whether there were any.
fn split_open_sides(
    pieces: &mut [Piece<u32>],
    vertices: &Vertices,
    budget: &mut Budget,
) -> Result<bool, MeshFault> {
    let mut counts = FxHashMap::<[u32; 2], u32>::default();
    pieces.iter().flat_map(|piece| sides(&piece.ring)).for_each(|side| *counts.entry(side).or_default() += 1);
    // A sliver may lie over the edge of a neighbour, so that two have the same side.
    let is_open = |&[from, to]: &[u32; 2]| counts.get(&[from, to]) != counts.get(&[to, from]);
    let mut ends =
        Vec::from_iter(pieces.iter().flat_map(|piece| sides(&piece.ring)).filter(is_open).flatten());
    ends.sort_unstable();
    ends.dedup();
    let point = |vertex: u32| vertices.points[vertex as usize];
    let (index, mut has_split) = (BoundsIndex::new(ends.iter().map(|&end| Bounds::of(&[point(end)]))), false);
    for piece in pieces.iter_mut().filter(|piece| sides(&piece.ring).any(|side| is_open(&side))) {
        let mut ring = Vec::new();
        for side in sides(&piece.ring) {
            let line @ [a, b] = side.map(point);
            let mut between = if is_open(&side) {
                index.near(Bounds::of(&line).grown([vertices.gap; 3]))
            } else {
                Vec::new()
            };
            budget.spend(between.len())?;
            between.iter_mut().for_each(|end| *end = ends[*end as usize]);
            let is_on_side =
                |at: Point| dot(a, b, at) > 0 && dot(b, a, at) > 0 && vertices.meet(nearest_on(line, at), at);
            between.retain(|&end| is_on_side(point(end)));
            between.sort_by_key(|&end| dot(a, b, point(end)));
            has_split |= !between.is_empty();
            ring.extend([side[0]].into_iter().chain(between));
        }
        piece.ring = ring;
    }
    Ok(has_split)
}
