//! A* over a mesh's corners, from those that the origin sees to those that see the destination.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::corner_graph::{CornerGraph, Way};
use super::lines::{Line, Lines};

use super::sight::Sight;
use super::{Mesh, NONE, Spot};
use crate::space::{Measure, PLAIN_COST, UNIT};

const UNREACHED: u64 = u64::MAX;

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(in crate::space) struct MeshSearch {
    sight: Sight,
    frontier: Frontier,
    /// The corners that see the destination, each with its distance.
    last_steps: Vec<(u32, u64)>,
}

#[derive(Debug, Default)]
struct Frontier {
    labels: Vec<Label>,
    /// The corners whose labels have been written.
    touched: Vec<u32>,
    open: BinaryHeap<Reverse<(u64, u32)>>,
}

#[derive(Clone, Copy, Debug)]
struct Label {
    cost: u64,
    /// A lower bound on the cost from here, once the corner is reached.
    estimate: u64,
    last_step: u64,
    /// The corner before it, or [`NONE`].
    parent: u32,
    by: Way,
}

const BLANK: Label =
    Label { cost: UNREACHED, estimate: 0, last_step: UNREACHED, parent: NONE, by: Way::Ground };

impl MeshSearch {
    /// Returns the lines of the best route between two spots on open ground.
    pub(in crate::space) fn find(
        &mut self,
        mesh: &Mesh,
        graph: &CornerGraph,
        [from, to]: [Spot; 2],
    ) -> Option<Vec<Line>> {
        let ground = graph.ground(mesh);
        let direct = self.sight.find(ground, from, to).map(|view| self.sight.distance(mesh, view, to.point));
        let last = match direct {
            Some(_) if mesh.links.is_empty() => NONE,
            _ => self.last_corner(mesh, graph, [from, to], direct)?,
        };
        let label = |corner: u32| self.frontier.labels[corner as usize];
        let back =
            std::iter::successors(Some(last), |&corner| (corner != NONE).then(|| label(corner).parent));
        let corners = Vec::from_iter(back.filter(|&corner| corner != NONE));
        let mut lines = Lines::new(ground, from, &mut self.sight);
        for &corner in corners.iter().rev() {
            let spot = graph.corners[corner as usize].spot;
            match label(corner).by {
                Way::Link(link) => lines.take_link(&mesh.links[link as usize], spot)?,
                _ => lines.walk_to(spot)?,
            }
        }
        lines.finish(to)
    }

    /// Returns the last corner of the best route, or [`NONE`] if that is the `direct` line.
    fn last_corner(
        &mut self,
        mesh: &Mesh,
        graph: &CornerGraph,
        [from, to]: [Spot; 2],
        direct: Option<u64>,
    ) -> Option<u32> {
        let Self { sight, frontier, last_steps } = self;
        last_steps.clear();
        graph.each_in_sight(mesh, to, sight, |_| true, |corner, cost| last_steps.push((corner, cost)));
        frontier.begin(graph.corners.len(), last_steps);
        let target = graph.landmarks.as_ref().map(|landmarks| (landmarks, landmarks.target(last_steps)));
        let least_rate = (mesh.least_cost(UNIT as u64) / (UNIT as u64 / u64::from(PLAIN_COST))) as u32;
        let estimate = |corner: u32| {
            let straight = || {
                Measure::step(graph.corners[corner as usize].spot.point.distance(to.point), least_rate).cost
            };
            target
                .as_ref()
                .and_then(|(landmarks, target)| landmarks.least_cost(corner, target))
                .unwrap_or_else(straight)
        };
        graph.each_in_sight(
            mesh,
            from,
            sight,
            |_| true,
            |corner, cost| frontier.offer(corner, cost, (NONE, Way::Ground), estimate),
        );

        let mut best = (direct.unwrap_or(UNREACHED), NONE);
        while let Some(Reverse((least, corner))) =
            frontier.open.pop().filter(|&Reverse((least, _))| least < best.0)
        {
            let label = frontier.labels[corner as usize];
            if least == label.cost.saturating_add(label.estimate) {
                best = best.min((label.cost.saturating_add(label.last_step), corner));
                let before =
                    graph.corners.get(label.parent as usize).map_or(from, |corner| corner.spot).point;
                for step in graph.steps_after(mesh, corner, before, sight) {
                    frontier.offer(
                        step.to,
                        label.cost.saturating_add(step.cost),
                        (corner, step.by),
                        estimate,
                    );
                }
            }
        }
        (best.0 != UNREACHED).then_some(best.1)
    }
}

impl Frontier {
    fn begin(&mut self, corners: usize, last_steps: &[(u32, u64)]) {
        self.touched.drain(..).for_each(|corner| self.labels[corner as usize] = BLANK);
        self.labels.resize(corners.max(self.labels.len()), BLANK);
        self.open.clear();
        for &(corner, cost) in last_steps {
            self.labels[corner as usize].last_step = cost;
            self.touched.push(corner);
        }
    }

    #[inline]
    fn offer(&mut self, corner: u32, cost: u64, (parent, by): (u32, Way), estimate: impl Fn(u32) -> u64) {
        let label = &mut self.labels[corner as usize];
        if cost < label.cost {
            if label.cost == UNREACHED {
                label.estimate = estimate(corner);
                self.touched.push(corner);
            }
            (label.cost, label.parent, label.by) = (cost, parent, by);
            self.open.push(Reverse((cost.saturating_add(label.estimate), corner)));
        }
    }
}
