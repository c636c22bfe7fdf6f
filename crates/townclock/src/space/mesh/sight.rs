//! What can be walked to in a straight line, by triangular expansion (Bungiu and others, 2014).
//!
//! A cone of directions enters a triangle through one side, and the far corner divides it between the other two. A cone
//! with no width is dropped, so nobody slips between two walls that touch.

use super::plan::{crossing, turn};
use super::{Mesh, NONE, Spot};
use crate::space::Point;

/// A mesh with some areas closed.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub mesh: &'a Mesh,
    /// For each area. It is empty if none is.
    pub closed: &'a [bool],
}

/// A triangle, and the cone in which it is seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub triangle: u32,
    /// The side through which it is seen, unless the viewer stands in it.
    pub side: Option<u8>,
    /// Whether the cone holds the corner that faces that side.
    pub sees_far_corner: bool,
    /// The vertices that bound the cone.
    right: u32,
    left: u32,
    /// The view through which it is seen, or [`NONE`].
    parent: u32,
}

/// The views from one point. It is working memory, kept between searches.
#[derive(Debug, Default)]
pub(super) struct Sight {
    from: Point,
    pub views: Vec<View>,
    targets: Vec<u32>,
}

impl Ground<'_> {
    pub fn is_open(self, triangle: u32) -> bool {
        self.closed.is_empty() || !self.closed[self.mesh.area_of_triangle(triangle) as usize]
    }

    /// The open triangle beyond a side, and the side's number there.
    #[inline]
    pub fn beyond(self, triangle: u32, side: usize) -> Option<(u32, usize)> {
        let beyond = self.mesh.triangles[triangle as usize].beyond[side];
        (beyond != NONE && self.is_open(beyond / 4)).then_some((beyond / 4, beyond as usize % 4))
    }
}

impl Sight {
    /// Views only the triangles that a spot is in: several, if it is on a side or a corner.
    pub fn stand(&mut self, ground: Ground, Spot { point, triangle }: Spot) {
        let own = |triangle, parent| View {
            triangle,
            side: None,
            sees_far_corner: true,
            right: NONE,
            left: NONE,
            parent,
        };
        self.from = point;
        self.views.clear();
        self.views.push(own(triangle, NONE));
        for index in 0.. {
            let Some(&View { triangle, .. }) = self.views.get(index) else { break };
            let corners = ground.mesh.corners(triangle);
            for side in (0..3).filter(|&side| turn(corners[side], corners[(side + 1) % 3], point) == 0) {
                let next = ground
                    .beyond(triangle, side)
                    .filter(|&(next, _)| self.views.iter().all(|view| view.triangle != next));
                self.views.extend(next.map(|(next, _)| own(next, index as u32)));
            }
        }
    }

    /// Views all that can be seen from a spot.
    pub fn look(&mut self, ground: Ground, from: Spot) {
        self.expand(ground, from, |_, _| true);
    }

    /// Returns the view in which one spot is seen from another.
    pub fn find(&mut self, ground: Ground, from: Spot, to: Spot) -> Option<u32> {
        self.stand(ground, to);
        let mut targets = std::mem::take(&mut self.targets);
        targets.clear();
        targets.extend(self.views.iter().map(|view| view.triangle));
        self.expand(ground, from, |through, view| {
            !targets.contains(&through) && view.holds(ground.mesh, from.point, to.point)
        });
        let found = self.views.iter().position(|view| targets.contains(&view.triangle));
        self.targets = targets;
        found.map(|index| index as u32)
    }

    pub fn holds(&self, mesh: &Mesh, view: &View, point: Point) -> bool {
        view.holds(mesh, self.from, point)
    }

    /// A view, the one through which it is seen, and so on back to the viewer.
    pub fn back_from(&self, view: u32) -> impl Iterator<Item = &View> {
        std::iter::successors(self.views.get(view as usize), |view| self.views.get(view.parent as usize))
    }

    /// Where the line to a point enters a view's triangle, unless it begins there.
    pub fn entry(&self, mesh: &Mesh, view: &View, to: Point) -> Option<Point> {
        let (side, corners) = (usize::from(view.side?), mesh.corners(view.triangle));
        Some(crossing([corners[side], corners[(side + 1) % 3]], [self.from, to]))
    }

    /// The distance over the ground to a point in a view.
    pub fn distance(&self, mesh: &Mesh, view: u32, to: Point) -> u64 {
        if mesh.is_flat() {
            return self.from.distance(to);
        }
        let points = self.back_from(view).filter_map(|view| self.entry(mesh, view, to)).chain([self.from]);
        points.fold((0, to), |(sum, last), point| (sum + last.distance(point), point)).0
    }

    /// `is_wanted` is given each view, after the triangle through which it is seen.
    #[inline]
    fn expand(&mut self, ground: Ground, from: Spot, is_wanted: impl Fn(u32, &View) -> bool) {
        self.stand(ground, from);
        let (views, vertex) = (&mut self.views, |number: u32| ground.mesh.vertices[number as usize]);
        for index in 0.. {
            let Some(&View { triangle, side, right, left, .. }) = views.get(index) else { break };
            let corners = ground.mesh.triangles[triangle as usize].corners;
            let mut pass = |side: usize, right: u32, left: u32| {
                if let Some((next, side)) = ground.beyond(triangle, side) {
                    let view = View {
                        triangle: next,
                        side: Some(side as u8),
                        sees_far_corner: false,
                        right,
                        left,
                        parent: index as u32,
                    };
                    if is_wanted(triangle, &view) {
                        views.push(view);
                    }
                }
            };
            let Some(side) = side.map(usize::from) else {
                for (side, right, left) in
                    [0, 1, 2].map(|side| (side, corners[side], corners[(side + 1) % 3]))
                {
                    if turn(from.point, vertex(right), vertex(left)) > 0 {
                        pass(side, right, left);
                    }
                }
                continue;
            };
            let far = corners[(side + 2) % 3];
            let (past_right, short_of_left) =
                (turn(from.point, vertex(right), vertex(far)), turn(from.point, vertex(far), vertex(left)));
            if past_right > 0 {
                pass((side + 1) % 3, right, if short_of_left > 0 { far } else { left });
            }
            if short_of_left > 0 {
                pass((side + 2) % 3, if past_right > 0 { far } else { right }, left);
            }
            views[index].sees_far_corner = past_right >= 0 && short_of_left >= 0;
        }
    }
}

impl View {
    #[inline]
    fn holds(&self, mesh: &Mesh, from: Point, point: Point) -> bool {
        let vertex = |number: u32| mesh.vertices[number as usize];
        self.side.is_none()
            || turn(from, vertex(self.right), point) >= 0 && turn(from, point, vertex(self.left)) >= 0
    }
}
