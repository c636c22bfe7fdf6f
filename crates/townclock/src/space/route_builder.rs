//! Assembles a route from its walks and crossings, and joins it to ends that are not on a site.

use super::corridor::Corridor;
use super::local::{NodePair, Path};
use super::overlay::{Link, ObstacleIndex};
use super::route::{LegStart, RouteVertex, SegmentKind};
use super::units::mul_div;
use super::{Atlas, Length, Measure, Offsite, Point, PortalId, Position, Route, Shape, Site};

/// A walk's first and last sites, and the straight lines that join them to its real ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Endpoints<'a> {
    pub from: Site,
    pub to: Site,
    /// See [`NodePair::within`].
    pub within: [Option<&'a Point>; 2],
    to_first_site: Option<Length>,
    from_last_site: Option<(Point, Length)>,
}

impl<'a> Endpoints<'a> {
    #[inline]
    pub(super) fn between([from, to]: [Site; 2]) -> Self {
        Endpoints { from, to, within: [None; 2], to_first_site: None, from_last_site: None }
    }

    #[inline]
    pub(super) fn new(from: &'a Position, to: &'a Position) -> Self {
        let mut ends = Endpoints::between([from.site, to.site]);
        if from == to {
            return ends;
        }
        match to.off.as_deref() {
            None => {}
            Some(Offsite::Within { point }) => ends.within[1] = Some(point),
            // A destination inside a portal is replaced by the end at which it is drawn.
            Some(&Offsite::Crossing { near, .. }) => ends.to = near,
            Some(
                &(Offsite::Free { point, length }
                | Offsite::Edge { point, length, .. }
                | Offsite::Leaving { point, length, .. }),
            ) => ends.from_last_site = Some((point, length)),
        }
        match (from.off.as_deref(), ends.from_last_site) {
            (Some(&Offsite::Leaving { length, toward, .. }), Some((point, whole)))
                if ends.from == ends.to && toward == point && length < whole =>
            {
                ends.from_last_site = Some((point, whole - length));
            }
            (Some(Offsite::Within { point }), _) => ends.within[0] = Some(point),
            (off, _) => ends.to_first_site = off.map(Offsite::length),
        }
        ends
    }

    #[inline]
    pub(super) fn at(self, within: [Option<&'a Point>; 2]) -> Self {
        Endpoints { within, ..self }
    }

    /// The walk between them, if they are in one world.
    #[inline]
    pub(super) fn pair(self, obstacles: &'a ObstacleIndex) -> NodePair<'a> {
        NodePair { within: self.within, ..obstacles.pair(self.from, self.to) }
    }

    /// Whether both are sites, with no points of their own. Only then can sites alone be the key of a cache.
    #[inline]
    pub(super) fn are_on_sites(&self) -> bool {
        self.within.iter().all(Option::is_none)
    }

    /// Returns the measure of the lines before the first site and after the last.
    #[inline]
    pub(super) fn offsite_measure(&self) -> Measure {
        Measure::plain(self.to_first_site.unwrap_or(0))
            + Measure::plain(self.from_last_site.map_or(0, |(_, length)| length))
    }
}

pub(super) struct RouteBuilder<'a> {
    atlas: &'a Atlas,
    ends: Endpoints<'a>,
    route: Route,
    last: RouteVertex,
}

impl<'a> RouteBuilder<'a> {
    /// Starts at `from`, and walks to the first site.
    pub(super) fn new(atlas: &'a Atlas, from: &'a Position, to: &'a Position) -> RouteBuilder<'a> {
        let ends = Endpoints::new(from, to);
        let (world, point) = atlas.whereabouts(from);
        let near = match from.off.as_deref() {
            Some(&Offsite::Crossing { near, .. }) => Some(near),
            _ => None,
        };
        let last =
            RouteVertex { walked: 0, site: near.unwrap_or(from.site), point: 0, by: SegmentKind::Start };
        let aims_at_crossing = from != to && matches!(to.off.as_deref(), Some(Offsite::Crossing { .. }));
        let route = Route {
            from: from.clone(),
            to: if aims_at_crossing { ends.to.into() } else { to.clone() },
            measure: ends.offsite_measure(),
            starts_in_network: matches!(atlas.terrain(world).shape, Shape::Network(_)),
            vertices: vec![last],
            points: vec![point],
            legs: vec![LegStart { world, first_point: 0, begins: 0, portal: None }],
            corridor: Corridor::default(),
        };
        let mut builder = RouteBuilder { atlas, ends, route, last };
        match (ends.to_first_site, near) {
            (Some(length), Some(_)) => builder.begin_leg(from.site, length, None),
            (Some(length), None) => {
                builder.push(from.site, atlas.point(from.site), length, SegmentKind::ToFirstSite)
            }
            (None, _) => {}
        }
        builder
    }

    pub(super) fn walk(&mut self, Path { measure, nodes, lines }: &Path) {
        self.route.measure = self.route.measure + *measure;
        let world = self.last.site.world;
        let terrain = self.atlas.terrain(world);
        self.route.vertices.reserve_exact(nodes.len() + lines.len());
        self.route.points.reserve_exact(nodes.len() + lines.len());
        for line in lines {
            let length = terrain.length_between(self.route.points[self.last.point as usize], line.to);
            let by = if line.link_cost.is_some() { SegmentKind::Edge } else { SegmentKind::Across };
            self.route.corridor.add(self.route.vertices.len(), &line.triangles);
            self.push(Site { world, node: line.node }, line.to, length, by);
        }
        for &node in nodes {
            let (here, point) = (self.last.site.node, terrain.point(node));
            let (length, by) = match &terrain.shape {
                Shape::Grid(grid) => {
                    let run = grid.run(here, node);
                    (run.step_length(terrain.scale).saturating_mul(run.steps.into()), SegmentKind::Walk)
                }
                Shape::Network(_) => (terrain.length_between(terrain.point(here), point), SegmentKind::Edge),
                Shape::Mesh(_) | Shape::Bare { .. } => (0, SegmentKind::Walk),
            };
            self.push(Site { world, node }, point, length, by);
        }
    }

    pub(super) fn cross(&mut self, link: &Link) {
        self.route.measure = self.route.measure + Measure::plain(link.length);
        self.begin_leg(link.to, link.length, Some(link.passage.portal));
    }

    /// Walks from the last site to the destination, and returns the route.
    pub(super) fn finish(mut self) -> Route {
        if let Some((point, length)) = self.ends.from_last_site {
            self.push(self.ends.to, point, length, SegmentKind::FromLastSite);
        }
        self.route
    }

    fn begin_leg(&mut self, site: Site, length: Length, portal: Option<PortalId>) {
        let point = self.atlas.point(site);
        let first_point = self.route.points.len() as u32;
        self.route.points.push(point);
        let by = if portal.is_some() { SegmentKind::Crossing } else { SegmentKind::ToFirstSite };
        self.push_vertex(site, point, length, by);
        self.route.legs.push(LegStart { world: site.world, first_point, begins: self.last.walked, portal });
    }

    /// Adds a straight line within one world.
    fn push(&mut self, site: Site, point: Point, mut length: Length, by: SegmentKind) {
        let here = self.route.points[self.last.point as usize];
        if let Some((bend, [part, whole])) =
            self.atlas.terrain(site.world).tiling().and_then(|tiling| tiling.bend(here, point))
        {
            let before = mul_div(length, part, whole);
            self.push_vertex(site, bend, before, SegmentKind::Bend);
            length -= before;
        }
        self.push_vertex(site, point, length, by);
    }

    fn push_vertex(&mut self, site: Site, point: Point, length: Length, by: SegmentKind) {
        let points = &mut self.route.points;
        if points.last() != Some(&point) {
            points.push(point);
        }
        self.last = RouteVertex {
            walked: self.last.walked.saturating_add(length),
            site,
            point: points.len() as u32 - 1,
            by,
        };
        self.route.vertices.push(self.last);
    }
}
