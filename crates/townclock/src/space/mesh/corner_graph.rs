//! The reduced visibility graph of a mesh. A shortest route bends only round corners that jut into the ground, and along
//! lines that graze both of their corners. The ends of links are corners too.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::landmarks::Landmarks;
use super::plan::turn;
use super::sight::{Ground, Sight};
use super::{Mesh, NONE, Spot};
use crate::space::{Point, slices};

/// About what a corner's steps take, for the cache's budget.
const STEP_BYTES: usize = 256;

#[derive(Debug)]
pub(in crate::space) struct CornerGraph {
    /// See [`Ground::closed`].
    closed: Vec<bool>,
    pub(super) corners: Vec<Corner>,
    /// For each corner of each triangle, its index in `corners`, or [`NONE`].
    corner_at: Vec<[u32; 3]>,
    /// Each triangle that an end of a link is in, with that corner, sorted.
    link_ends: Vec<(u32, u32)>,
    /// The steps along links, after the corner that they leave, sorted.
    link_steps: Vec<(u32, Step)>,
    /// Found when a search first leaves the corner, so that a new obstacle costs no more than the search.
    steps: Vec<OnceLock<Steps>>,
    pub(super) landmarks: Option<Landmarks>,
}

#[derive(Debug)]
pub(super) struct Corner {
    pub spot: Spot,
    /// The far ends of the two walls that meet at it. The end of a link has none.
    walls: Option<[Point; 2]>,
}

/// The steps from one corner: those that have its walls on their left, those that have them on neither side, and those that have them
/// on their right. The first and the last lie closest along a wall.
#[derive(Debug)]
struct Steps {
    all: Box<[Step]>,
    /// The range of those in the middle.
    neither: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub to: u32,
    pub by: Way,
    pub cost: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Way {
    #[default]
    Ground,
    Link(u32),
    /// Up a one-way link. Only landmarks take it, since they need distances that are the same both ways.
    Forbidden,
}

impl Corner {
    /// Is 1 if its walls lie to the left of a line that grazes it, -1 if they lie to the right, and otherwise 0.
    #[inline]
    fn side_of_walls(&self, from: Point, to: Point) -> i128 {
        self.walls.map_or(0, |[one, other]| {
            (turn(from, to, one).signum() + turn(from, to, other).signum()).signum()
        })
    }

    /// Whether the line from a point leaves both walls on one side.
    #[inline]
    fn is_grazed_from(&self, point: Point) -> bool {
        self.walls.is_none_or(|walls| {
            let [one, other] = walls.map(|end| turn(point, self.spot.point, end).signum());
            one * other >= 0
        })
    }
}

impl CornerGraph {
    /// The graph with nothing blocked, with all its steps and its landmarks.
    pub(super) async fn prepared(mesh: &Mesh) -> Self {
        let (graph, mut sight) = (Self::without(mesh, Vec::new()).await, Sight::default());
        let mut corners = 0..graph.corners.len() as u32;
        slices::repeat(|| {
            graph.steps(mesh, corners.next()?, &mut sight);
            Some(sight.views.len())
        })
        .await;
        let steps = Vec::from_iter(graph.steps.iter().filter_map(OnceLock::get).map(|steps| &*steps.all));
        Self { landmarks: Landmarks::new(&steps).await, ..graph }
    }

    /// The graph in which each area is `closed` or not.
    pub(in crate::space) async fn without(mesh: &Mesh, closed: Vec<bool>) -> Self {
        let ground = Ground { mesh, closed: &closed };
        let (mut corners, mut corner_at, mut fan) =
            (Vec::new(), vec![[NONE; 3]; mesh.triangles.len()], Vec::new());
        slices::for_each(mesh.triangles.len(), |triangle| {
            for side in
                (0..3).filter(|&side| ground.is_open(triangle) && ground.beyond(triangle, side).is_none())
            {
                if let Some(corner) = jutting_corner(ground, (triangle, side), &mut fan) {
                    fan.iter().for_each(|&(triangle, own)| {
                        corner_at[triangle as usize][own] = corners.len() as u32
                    });
                    corners.push(corner);
                }
            }
        })
        .await;

        let (mut link_ends, mut link_steps, mut known, mut sight) =
            (Vec::new(), Vec::new(), BTreeMap::new(), Sight::default());
        for (link, number) in mesh.links.iter().zip(0..) {
            let ends = [link.from, link.to].map(|node| (node, mesh.nodes[node as usize]));
            if ends.iter().all(|(_, spot)| ground.is_open(spot.triangle)) {
                let [from, to] = ends.map(|(node, spot)| {
                    *known.entry(node).or_insert_with(|| {
                        sight.stand(ground, spot);
                        link_ends
                            .extend(sight.views.iter().map(|view| (view.triangle, corners.len() as u32)));
                        corners.push(Corner { spot, walls: None });
                        corners.len() as u32 - 1
                    })
                });
                let (cost, back) =
                    (mesh.link_cost(link), if link.one_way { Way::Forbidden } else { Way::Link(number) });
                link_steps.extend([
                    (from, Step { to, by: Way::Link(number), cost }),
                    (to, Step { to: from, by: back, cost }),
                ]);
            }
        }
        link_ends.sort_unstable();
        link_steps.sort_unstable();
        let steps = corners.iter().map(|_| OnceLock::new()).collect();
        Self { closed, corners, corner_at, link_ends, link_steps, steps, landmarks: None }
    }

    pub(in crate::space) fn bytes(&self) -> usize {
        self.closed.len()
            + size_of_val(self.corner_at.as_slice())
            + self.corners.len() * (size_of::<Corner>() + STEP_BYTES)
    }

    pub(super) fn ground<'a>(&'a self, mesh: &'a Mesh) -> Ground<'a> {
        Ground { mesh, closed: &self.closed }
    }

    /// The steps that may follow one from `before` to a corner. On level ground a route that turns away from a corner could be
    /// pulled shorter, so only those that turn towards it count.
    #[inline]
    pub(super) fn steps_after(
        &self,
        mesh: &Mesh,
        corner: u32,
        before: Point,
        sight: &mut Sight,
    ) -> impl Iterator<Item = &Step> + use<'_> {
        let (Steps { all, neither }, corner) =
            (self.steps(mesh, corner, sight), &self.corners[corner as usize]);
        let bend = |step: &Step| turn(before, corner.spot.point, self.corners[step.to as usize].spot.point);
        let [start, end] = [neither.start, neither.end].map(|bound| bound as usize);
        let (leftwards, middle, rightwards) = (&all[..start], &all[start..end], &all[end..]);
        let taut = match corner.side_of_walls(before, corner.spot.point) {
            _ if !mesh.is_flat() => [leftwards, rightwards],
            1.. => [&leftwards[..leftwards.partition_point(|step| bend(step) >= 0)], &[]],
            ..0 => [&[], &rightwards[rightwards.partition_point(|step| bend(step) > 0)..]],
            0 => [leftwards, rightwards],
        };
        taut[0].iter().chain(taut[1]).chain(middle.iter().filter(|step| step.by != Way::Forbidden))
    }

    #[inline]
    fn steps(&self, mesh: &Mesh, from: u32, sight: &mut Sight) -> &Steps {
        self.steps[from as usize].get_or_init(|| {
            let (corner, mut steps) =
                (&self.corners[from as usize], Vec::from_iter(with_key(&self.link_steps, from)));
            let is_wanted = |to| to != from && corner.is_grazed_from(self.corners[to as usize].spot.point);
            self.each_in_sight(mesh, corner.spot, sight, is_wanted, |to, cost| {
                steps.push(Step { to, by: Way::Ground, cost })
            });
            steps.sort_unstable();
            steps.dedup_by_key(|step| (step.to, step.by));
            let end = |step: &Step| self.corners[step.to as usize].spot.point;
            let side = |step: &Step| corner.side_of_walls(corner.spot.point, end(step));
            steps.sort_by(|a, b| {
                side(b)
                    .cmp(&side(a))
                    .then_with(|| (turn(corner.spot.point, end(a), end(b)) * side(a).abs()).cmp(&0))
            });
            let [start, end] = [1, 0].map(|least| steps.partition_point(|step| side(step) >= least) as u32);
            Steps { all: steps.into(), neither: start..end }
        })
    }

    /// Visits the corners that are grazed by a straight line from a spot, each with its distance. One may come twice.
    pub(super) fn each_in_sight(
        &self,
        mesh: &Mesh,
        from: Spot,
        sight: &mut Sight,
        is_wanted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(u32, u64),
    ) {
        sight.look(self.ground(mesh), from);
        for (view, index) in sight.views.iter().zip(0..) {
            let mut offer = |number: u32| {
                if let Some(corner) = self.corners.get(number as usize)
                    && corner.is_grazed_from(from.point)
                    && is_wanted(number)
                {
                    visit(number, sight.distance(mesh, index, corner.spot.point));
                }
            };
            let corners = &self.corner_at[view.triangle as usize];
            match view.side {
                None => corners.iter().copied().for_each(&mut offer),
                Some(side) if view.sees_far_corner => offer(corners[(usize::from(side) + 2) % 3]),
                Some(_) => {}
            }
            let link_ends = with_key(&self.link_ends, view.triangle);
            link_ends
                .filter(|&end| sight.holds(mesh, view, self.corners[end as usize].spot.point))
                .for_each(offer);
        }
    }
}

/// Goes round the vertex at which a wall begins, and lists in `fan` each triangle with its corner there. The vertex juts if
/// those span more than half a turn.
fn jutting_corner(ground: Ground, first: (u32, usize), fan: &mut Vec<(u32, usize)>) -> Option<Corner> {
    let vertex =
        |(triangle, corner): (u32, usize), ahead: usize| ground.mesh.corners(triangle)[(corner + ahead) % 3];
    fan.clear();
    fan.extend(std::iter::successors(Some(first), |&(triangle, corner)| {
        ground.beyond(triangle, (corner + 2) % 3)
    }));
    let (point, wall) = (vertex(first, 0), vertex(first, 1));
    let juts = fan.iter().any(|&own| turn(point, wall, vertex(own, 2)) < 0);
    juts.then(|| Corner {
        spot: Spot { point, triangle: first.0 },
        walls: Some([wall, vertex(fan[fan.len() - 1], 2)]),
    })
}

/// The values of one key in a sorted list.
#[inline]
fn with_key<T: Copy>(sorted: &[(u32, T)], key: u32) -> impl Iterator<Item = T> {
    let onwards = &sorted[sorted.partition_point(|&(other, _)| other < key)..];
    onwards.iter().take_while(move |&&(other, _)| other == key).map(|&(_, value)| value)
}
