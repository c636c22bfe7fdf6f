//! Turns a route's corners into straight lines that lie on the ground, each with the triangles that it needs.

use smallvec::{SmallVec, smallvec};

use super::plan::{dot, nearest_on, turn};
use super::sight::{Ground, Sight};
use super::{Mesh, Spot};
use crate::space::{Edge, Point};

/// A route does not bend for a change of slope that leaves it no farther than this from the ground.
const SAG: u64 = 1_000;

/// One straight part of a route over a mesh.
#[derive(Clone, Debug)]
pub(in crate::space) struct Line {
    /// In the world's own coordinates.
    pub to: Point,
    /// The anchor at which it ends, or else the area.
    pub node: u32,
    /// What multiplies its length, if it leaves the ground as a link does.
    pub link_cost: Option<u32>,
    /// Those that it runs through, after those that it turns through as it begins.
    pub triangles: SmallVec<[u32; 6]>,
}

/// The lines so far, in the mesh's own coordinates.
pub(super) struct Lines<'a> {
    ground: Ground<'a>,
    sight: &'a mut Sight,
    here: Spot,
    lines: Vec<Line>,
    /// Where the last line begins.
    start: Point,
    /// Whether the last line ends at a mere change of slope.
    is_on_slope: bool,
}

impl<'a> Lines<'a> {
    pub fn new(ground: Ground<'a>, from: Spot, sight: &'a mut Sight) -> Self {
        Self { ground, sight, here: from, lines: Vec::new(), start: from.point, is_on_slope: false }
    }

    /// The spot must be in sight.
    pub fn walk_to(&mut self, to: Spot) -> Option<()> {
        let (mesh, view) = (self.ground.mesh, self.sight.find(self.ground, self.here, to)?);
        let views = SmallVec::<[_; 32]>::from_iter(self.sight.back_from(view).copied());
        let mut triangles = SmallVec::new();
        for view in views.iter().rev() {
            if let Some(entry) = (!mesh.is_flat()).then(|| self.sight.entry(mesh, view, to.point)).flatten() {
                self.push(entry, std::mem::take(&mut triangles));
                self.is_on_slope = true;
            }
            triangles.push(view.triangle);
        }
        self.push(to.point, triangles);
        Some(())
    }

    /// The last walk has ended at the link's other end.
    pub fn take_link(&mut self, link: &Edge, far: Spot) -> Option<()> {
        let nodes = &self.ground.mesh.nodes;
        let [near, node] =
            if nodes[link.to as usize] == far { [link.from, link.to] } else { [link.to, link.from] };
        if let Some(last) = self.lines.last_mut().filter(|last| last.link_cost.is_none()) {
            last.node = near;
            self.turn_into(nodes[near as usize].triangle)?;
        }
        self.lines.push(Line {
            to: far.point,
            node,
            link_cost: Some(link.cost),
            triangles: smallvec![far.triangle],
        });
        self.here = far;
        Some(())
    }

    pub fn finish(mut self, to: Spot) -> Option<Vec<Line>> {
        self.walk_to(to)?;
        self.turn_into(to.triangle)?;
        self.lines.iter_mut().for_each(|line| line.to = self.ground.mesh.axes.swap(line.to));
        Some(self.lines)
    }

    /// Adds the triangles between the one that she has come to and another that her point is in.
    fn turn_into(&mut self, triangle: u32) -> Option<()> {
        self.sight.stand(self.ground, Spot { triangle, ..self.here });
        let view = self.sight.views.iter().position(|view| view.triangle == self.here.triangle)?;
        self.lines
            .last_mut()?
            .triangles
            .extend(self.sight.back_from(view as u32).skip(1).map(|view| view.triangle));
        Some(())
    }

    /// Lengthens the last line if this one goes straight on.
    fn push(&mut self, to: Point, mut triangles: SmallVec<[u32; 6]>) {
        let (start, here, triangle) = (self.start, self.here.point, triangles[triangles.len() - 1]);
        let goes_on = (self.is_on_slope || turn(start, here, to) == 0 && dot(here, start, to) <= 0)
            && nearest_on([start, to], here).z.abs_diff(here.z) <= SAG;
        let node = self.ground.mesh.area_of_triangle(triangle);
        match self.lines.last_mut().filter(|last| goes_on && last.link_cost.is_none()) {
            Some(last) => {
                last.triangles.append(&mut triangles);
                (last.to, last.node) = (to, node);
            }
            None => {
                self.lines.push(Line { to, node, link_cost: None, triangles });
                self.start = here;
            }
        }
        (self.here, self.is_on_slope) = (Spot { point: to, triangle }, false);
    }
}

impl Mesh {
    /// The areas that some lines need, in order, each with whether a link leads into it.
    pub(in crate::space) fn areas_under<'a>(
        &'a self,
        lines: &'a [Line],
    ) -> impl Iterator<Item = (u32, bool)> {
        lines.iter().flat_map(|line| {
            line.triangles.iter().map(|&triangle| (self.area_of_triangle(triangle), line.link_cost.is_some()))
        })
    }
}
