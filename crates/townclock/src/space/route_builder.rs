//! Assembles a route from its walks and crossings, and adds the leads at either end.

use super::local::Path;
use super::overlay::Link;
use super::route::{Leg, Mark, Segment};
use super::{Atlas, Length, Measure, Offsite, Point, PortalId, Position, Route, Shape, Site};

/// A walk's two ends, reduced to two sites and the leads beyond them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ends {
    pub from: Site,
    pub to: Site,
    lead_in: Option<Length>,
    lead_out: Option<(Point, Length)>,
}

impl Ends {
    #[inline]
    pub(super) fn new(from: &Position, to: &Position) -> Ends {
        let mut ends = Ends { from: from.site, to: to.site, lead_in: None, lead_out: None };
        if from == to {
            return ends;
        }
        match to.off.as_deref() {
            None => {}
            // Nobody aims for the inside of a portal: it stands for the end at which it is drawn.
            Some(&Offsite::Crossing { near, .. }) => ends.to = near,
            Some(
                &(Offsite::Free { point, length }
                | Offsite::Edge { point, length, .. }
                | Offsite::Leaving { point, length, .. }),
            ) => ends.lead_out = Some((point, length)),
        }
        match (from.off.as_deref(), ends.lead_out) {
            (Some(&Offsite::Leaving { length, toward, .. }), Some((point, whole)))
                if ends.from == ends.to && toward == point && length < whole =>
            {
                ends.lead_out = Some((point, whole - length));
            }
            (off, _) => ends.lead_in = off.map(Offsite::length),
        }
        ends
    }

    /// What the leads add to the way between the two sites.
    #[inline]
    pub(super) fn leads(&self) -> Measure {
        Measure::plain(self.lead_in.unwrap_or(0))
            + Measure::plain(self.lead_out.map_or(0, |(_, length)| length))
    }
}

pub(super) struct RouteBuilder<'a> {
    atlas: &'a Atlas,
    ends: Ends,
    route: Route,
    last: Mark,
}

impl<'a> RouteBuilder<'a> {
    /// Starts at `from` and walks the lead-in.
    pub(super) fn new(atlas: &'a Atlas, from: &Position, to: &Position) -> RouteBuilder<'a> {
        let ends = Ends::new(from, to);
        let (world, point) = atlas.whereabouts(from);
        let near = match from.off.as_deref() {
            Some(&Offsite::Crossing { near, .. }) => Some(near),
            _ => None,
        };
        let last = Mark { walked: 0, site: near.unwrap_or(from.site), point: 0, by: Segment::Start };
        let aims_at_crossing = from != to && matches!(to.off.as_deref(), Some(Offsite::Crossing { .. }));
        let route = Route {
            from: from.clone(),
            to: if aims_at_crossing { ends.to.into() } else { to.clone() },
            measure: ends.leads(),
            starts_in_network: matches!(atlas.terrain(world).shape, Shape::Network(_)),
            marks: vec![last],
            points: vec![point],
            legs: vec![Leg { world, first_point: 0, begins: 0, portal: None }],
        };
        let mut builder = RouteBuilder { atlas, ends, route, last };
        match (ends.lead_in, near) {
            (Some(length), Some(_)) => builder.begin_leg(from.site, length, None),
            (Some(length), None) => builder.push(from.site, atlas.point(from.site), length, Segment::LeadIn),
            (None, _) => {}
        }
        builder
    }

    pub(super) fn walk(&mut self, Path { measure, nodes }: &Path) {
        self.route.measure = self.route.measure + *measure;
        let world = self.last.site.world;
        let terrain = self.atlas.terrain(world);
        self.route.marks.reserve_exact(nodes.len());
        self.route.points.reserve_exact(nodes.len());
        for &node in nodes {
            let (here, point) = (self.last.site.node, terrain.point(node));
            let (length, by) = match &terrain.shape {
                Shape::Grid(grid) => {
                    let run = grid.run(here, node);
                    (run.step_length(terrain.scale).saturating_mul(run.steps.into()), Segment::Walk)
                }
                Shape::Network(_) => (terrain.length_between(terrain.point(here), point), Segment::Edge),
                Shape::Bare { .. } => (0, Segment::Walk),
            };
            self.push(Site { world, node }, point, length, by);
        }
    }

    pub(super) fn cross(&mut self, link: &Link) {
        self.route.measure = self.route.measure + Measure::plain(link.length);
        self.begin_leg(link.to, link.length, Some(link.passage.portal));
    }

    /// Walks the lead-out.
    pub(super) fn finish(mut self) -> Route {
        if let Some((point, length)) = self.ends.lead_out {
            self.push(self.ends.to, point, length, Segment::LeadOut);
        }
        self.route
    }

    fn begin_leg(&mut self, site: Site, length: Length, portal: Option<PortalId>) {
        let point = self.atlas.point(site);
        let first_point = self.route.points.len() as u32;
        self.route.points.push(point);
        self.push(site, point, length, if portal.is_some() { Segment::Crossing } else { Segment::LeadIn });
        self.route.legs.push(Leg { world: site.world, first_point, begins: self.last.walked, portal });
    }

    fn push(&mut self, site: Site, point: Point, length: Length, by: Segment) {
        let points = &mut self.route.points;
        if points.last() != Some(&point) {
            points.push(point);
        }
        self.last = Mark {
            walked: self.last.walked.saturating_add(length),
            site,
            point: points.len() as u32 - 1,
            by,
        };
        self.route.marks.push(self.last);
    }
}
