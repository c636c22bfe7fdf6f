//! A finished route: a polyline with the length walked at each vertex, and look-ups by that length.

use std::ops::Range;

use super::corridor::Corridor;
use super::{Atlas, Length, Measure, Offsite, Point, PortalId, Position, RoutingState, Shape, Site, WorldId};

/// The geometry of one walk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    pub(super) from: Position,
    pub(super) to: Position,
    pub(super) measure: Measure,
    pub(super) starts_in_network: bool,
    /// Never empty, and in walking order.
    pub(super) vertices: Vec<RouteVertex>,
    /// The corners of all legs. Consecutive vertices at the same point share one.
    pub(super) points: Vec<Point>,
    pub(super) legs: Vec<LegStart>,
    pub(super) corridor: Corridor,
}

/// The end of one segment of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RouteVertex {
    pub walked: Length,
    /// Its site or, if it is not on one, the site that it is joined to.
    pub site: Site,
    pub point: u32,
    pub by: SegmentKind,
}

/// How a vertex is reached from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SegmentKind {
    Start,
    /// From an origin off its site to that site.
    ToFirstSite,
    /// A straight run of cells, or a change of spot.
    Walk,
    /// Along an edge of a network or a link of a mesh.
    Edge,
    /// Over the ground of a mesh.
    Across,
    /// The first part of a segment that is straight as it is drawn, but not in a staggered map's coordinates.
    Bend,
    Crossing,
    /// From the last site out to a free destination.
    FromLastSite,
}

/// The start of a leg, which is a part of a route between two portals or ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LegStart {
    pub world: WorldId,
    pub first_point: u32,
    pub begins: Length,
    /// The portal that leads here. It is `None` for the first leg, and if the route began inside the portal.
    pub portal: Option<PortalId>,
}

/// The line along which the walker is drawn during one segment.
#[derive(Clone, Debug)]
pub(crate) struct RouteSegment {
    from: Point,
    to: Point,
    pub walked: Range<Length>,
}

impl RouteSegment {
    #[inline]
    pub(crate) fn point(&self, walked: Length) -> Point {
        self.from.towards(self.to, walked - self.walked.start, self.walked.end - self.walked.start)
    }
}

impl Route {
    pub(crate) fn measure(&self) -> Measure {
        self.measure
    }

    /// Returns the world and the corners of each leg. Every portal starts a new leg.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (WorldId, &[Point])> {
        self.legs.iter().enumerate().map(|(index, leg)| {
            let end = self.legs.get(index + 1).map_or(self.points.len(), |next| next.first_point as usize);
            (leg.world, &self.points[leg.first_point as usize..end])
        })
    }

    /// As [`legs`](Self::legs), with the length walked at each corner. Two corners in a row may be at one point.
    pub(crate) fn measured_legs(&self) -> impl Iterator<Item = (WorldId, Vec<(Length, Point)>)> {
        let legs = self.vertices.chunk_by(|_, next| !self.is_crossing(next));
        legs.map(|leg| {
            (leg[0].site.world, leg.iter().map(|vertex| (vertex.walked, self.point(vertex))).collect())
        })
    }

    /// Returns where the walker is drawn after walking this far. During a crossing, that is the portal's near
    /// end.
    pub(crate) fn sample(&self, walked: Length) -> (WorldId, Point) {
        let (last, next) = self.around(walked);
        (
            last.site.world,
            next.map_or_else(|| self.point(last), |next| self.between(last, next).point(walked)),
        )
    }

    /// Returns the segment that the walker is on after walking this far, or `None` after arrival.
    pub(crate) fn straight(&self, walked: Length) -> Option<RouteSegment> {
        let (last, next) = self.around(walked);
        Some(self.between(last, next?))
    }

    /// The direction of the segment being walked or, in a crossing and at the end, of the last one walked.
    pub(crate) fn heading(&self, atlas: &Atlas, walked: Length) -> Option<Point> {
        let so_far = &self.vertices[..self.vertices.len().min(self.passed(walked) + 1)];
        let moves = |pair: &&[RouteVertex]| pair[0].point != pair[1].point && !self.is_crossing(&pair[1]);
        let pair = so_far.windows(2).rev().find(moves)?;
        let drawn = |vertex: &RouteVertex| atlas.terrain(vertex.site.world).drawn(self.point(vertex));
        Some(drawn(&pair[1]).minus(drawn(&pair[0])))
    }

    /// Returns the length walked at which the next leg begins.
    pub(crate) fn next_leg_at(&self, walked: Length) -> Option<Length> {
        self.legs_after(walked).first().map(|leg| leg.begins)
    }

    /// The length walked at which the last leg begins.
    pub(crate) fn last_leg_at(&self) -> Length {
        self.legs.last().map_or(0, |leg| leg.begins)
    }

    /// The portals that it enters, each with the site at its near end.
    pub(crate) fn portals(&self) -> impl Iterator<Item = (PortalId, Site)> {
        self.legs.iter().filter_map(|leg| Some((leg.portal?, self.around(leg.begins.checked_sub(1)?).0.site)))
    }

    /// Returns the length walked at which the present leg began, unless that is the first.
    pub(crate) fn last_portal_at(&self, walked: Length) -> Option<Length> {
        let begun = &self.legs[..self.legs.len() - self.legs_after(walked).len()];
        begun.get(1..)?.last().map(|leg| leg.begins)
    }

    /// A position from which another route starts exactly at `sample(walked)`.
    pub(crate) fn position_at(&self, atlas: &Atlas, walked: Length) -> Position {
        let Some((last, index, next)) = self.segments_after(walked).next() else {
            return self.to.clone();
        };
        if walked == 0 {
            return self.from.clone();
        }
        if let (SegmentKind::Across, Some(mesh)) = (next.by, atlas.terrain(next.site.world).mesh()) {
            return mesh.locate_among(next.site.world, self.corridor.before(index), self.sample(walked).1).1;
        }
        if walked == last.walked {
            return last.site.into();
        }
        let (_, point) = self.sample(walked);
        let length = next.walked - walked;
        let off = match (next.by, self.from.off.as_deref()) {
            (SegmentKind::ToFirstSite, Some(&origin)) => origin.moved(point, length),
            (SegmentKind::Crossing, _) => Offsite::Crossing { near: last.site, length },
            (SegmentKind::FromLastSite, _) => {
                let whole = self.to.off.as_deref().map_or(0, Offsite::length);
                Offsite::Leaving { point, length: whole.saturating_sub(length), toward: self.point(next) }
            }
            _ => return position_between(atlas, last, next, walked, point),
        };
        Position::offsite(next.site, off)
    }

    /// Whether the rest of the route is still open. A step or crossing that has begun always counts as open.
    pub(crate) fn is_open_after(&self, atlas: &Atlas, walked: Length, routing: &RoutingState) -> bool {
        let in_portal = matches!(self.around(walked), (last, Some(next)) if last.walked < walked && self.is_crossing(next));
        let mut portals = self.legs_after(walked).iter().skip(in_portal.into()).filter_map(|leg| leg.portal);
        if portals.any(|portal| routing.is_closed(portal)) {
            return false;
        }
        // She may cross the blocked part of a mesh that she stands on, so as to leave it.
        let mut is_leaving = true;
        let is_clear = |(last, index, next): (&RouteVertex, usize, &RouteVertex)| {
            let terrain = atlas.terrain(next.site.world);
            let done = walked.saturating_sub(last.walked);
            match (next.by, &terrain.shape) {
                (SegmentKind::Walk, Shape::Grid(grid)) => {
                    let run = grid.run(last.site.node, next.site.node);
                    let begun = done.div_ceil(run.step_length(terrain.scale)) as u32;
                    !run.needs(begun).any(|node| routing.blocked.contains(Site { node, ..next.site }))
                }
                (SegmentKind::Across, Shape::Mesh(mesh)) => {
                    let triangles = self.corridor.before(index);
                    let passed = if done > 0 {
                        mesh.locate_among(next.site.world, triangles, self.sample(walked).1).0
                    } else {
                        0
                    };
                    triangles[passed..].iter().all(|&triangle| {
                        let is_blocked = routing
                            .blocked
                            .contains(Site { node: mesh.area_of_triangle(triangle), ..next.site });
                        is_leaving &= is_blocked;
                        is_leaving || !is_blocked
                    })
                }
                (SegmentKind::Walk | SegmentKind::Edge | SegmentKind::Crossing, _) => {
                    done > 0 || !routing.blocked.contains(next.site)
                }
                _ => true,
            }
        };
        routing.blocked.is_empty() || self.segments_after(walked).all(is_clear)
    }

    /// The sites that would close it if they were blocked.
    pub(crate) fn sites_needed(&self, atlas: &Atlas) -> Vec<Site> {
        let mut sites = Vec::new();
        for (last, index, next) in self.segments_from(0) {
            match (next.by, &atlas.terrain(next.site.world).shape) {
                (SegmentKind::Walk, Shape::Grid(grid)) => {
                    sites.extend(
                        grid.run(last.site.node, next.site.node)
                            .needs(0)
                            .map(|node| Site { node, ..next.site }),
                    );
                }
                (SegmentKind::Across, Shape::Mesh(mesh)) => {
                    let areas =
                        self.corridor.before(index).iter().map(|&triangle| mesh.area_of_triangle(triangle));
                    sites.extend(areas.map(|node| Site { node, ..next.site }));
                }
                _ => sites.push(next.site),
            }
        }
        sites
    }

    /// Its directed network edges, for [`Atlas::locate_along`].
    pub(crate) fn edges(&self) -> Vec<(Site, Site)> {
        let begun = match self.from.off.as_deref() {
            Some(&Offsite::Edge { from, .. }) if self.starts_in_network => Some((from, self.from.site)),
            _ => None,
        };
        let walks = self.vertices.windows(2).filter(|pair| pair[1].by == SegmentKind::Edge);
        begun.into_iter().chain(walks.map(|pair| (pair[0].site, pair[1].site))).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Route>()
            + self.vertices.capacity() * size_of::<RouteVertex>()
            + self.points.capacity() * size_of::<Point>()
            + self.legs.capacity() * size_of::<LegStart>()
            + self.corridor.bytes()
    }

    /// Counts the vertices at or before `walked`. The count is at least 1.
    fn passed(&self, walked: Length) -> usize {
        self.vertices.partition_point(|vertex| vertex.walked <= walked)
    }

    /// The segment that she is on and those that follow, with no regard to bends.
    fn segments_after(&self, walked: Length) -> impl Iterator<Item = (&RouteVertex, usize, &RouteVertex)> {
        let last = self.passed(walked) - 1;
        self.segments_from(last - usize::from(self.vertices[last].by == SegmentKind::Bend))
    }

    /// Each is its first vertex, and its last with that one's index.
    fn segments_from(&self, first: usize) -> impl Iterator<Item = (&RouteVertex, usize, &RouteVertex)> {
        let ends =
            (first..).zip(&self.vertices[first..]).filter(|(_, vertex)| vertex.by != SegmentKind::Bend);
        ends.clone().zip(ends.skip(1)).map(|((_, last), (index, next))| (last, index, next))
    }

    fn around(&self, walked: Length) -> (&RouteVertex, Option<&RouteVertex>) {
        let passed = self.passed(walked);
        (&self.vertices[passed - 1], self.vertices.get(passed))
    }

    fn between(&self, last: &RouteVertex, next: &RouteVertex) -> RouteSegment {
        let to = self.point(if self.is_crossing(next) { last } else { next });
        RouteSegment { from: self.point(last), to, walked: last.walked..next.walked }
    }

    fn legs_after(&self, walked: Length) -> &[LegStart] {
        &self.legs[self.legs.partition_point(|leg| leg.begins <= walked)..]
    }

    fn is_crossing(&self, vertex: &RouteVertex) -> bool {
        match vertex.by {
            SegmentKind::ToFirstSite => matches!(self.from.off.as_deref(), Some(Offsite::Crossing { .. })),
            by => by == SegmentKind::Crossing,
        }
    }

    fn point(&self, vertex: &RouteVertex) -> Point {
        self.points[vertex.point as usize]
    }
}

/// Returns a position strictly inside a run or an edge. In a run it is joined to the next cell, not the next
/// corner.
fn position_between(
    atlas: &Atlas,
    last: &RouteVertex,
    next: &RouteVertex,
    walked: Length,
    point: Point,
) -> Position {
    let terrain = atlas.terrain(next.site.world);
    let Shape::Grid(grid) = &terrain.shape else {
        return Position::offsite(
            next.site,
            Offsite::Edge { from: last.site, point, length: next.walked - walked },
        );
    };
    let run = grid.run(last.site.node, next.site.node);
    let (done, step) = (walked - last.walked, run.step_length(terrain.scale));
    let cell = |steps: u64| Site { node: run.cell_after(steps as u32), ..next.site };
    let from = cell(done / step);
    match done % step {
        0 => from.into(),
        part => Position::offsite(cell(done / step + 1), Offsite::Edge { from, point, length: step - part }),
    }
}
