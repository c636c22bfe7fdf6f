//! Shortest ways across all worlds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::sync::Arc;

use super::grid::step_length;
use super::route_builder::{Ends, RouteBuilder};
use super::*;

/// Changes whenever the choice among equally short routes does.
pub(crate) const ROUTING_VERSION: u32 = 1;

/// Finds routes in one atlas.
#[derive(Debug)]
pub(crate) struct Router {
    atlas: Arc<Atlas>,
}

type Hop = (Site, Option<PortalId>);

impl Router {
    pub(crate) fn new(atlas: Arc<Atlas>, _cache_bytes: usize) -> Router {
        Router { atlas }
    }

    pub(crate) fn measure(&self, from: &Position, to: &Position, ways: &Ways, roam: Roam) -> Option<Measure> {
        let ends = Ends::new(from, to);
        Some(self.search(ends, ways, roam)?.0 + ends.leads())
    }

    pub(crate) fn reaches(&self, from: &Position, to: &Position, ways: &Ways) -> bool {
        self.measure(from, to, ways, Roam::Anywhere).is_some()
    }

    pub(crate) fn route(
        &self,
        from: &Position,
        to: &Position,
        ways: &Ways,
        roam: Roam,
    ) -> Option<Arc<Route>> {
        let ends = Ends::new(from, to);
        let (measure, hops) = self.search(ends, ways, roam)?;
        let mut builder = RouteBuilder::new(&self.atlas, from, to);
        let mut here = ends.from;
        for (index, &(site, portal)) in hops.iter().enumerate() {
            match (portal, hops.get(index + 1), &self.atlas.terrain(site.world).shape) {
                (Some(portal), ..) => builder.cross(portal, site),
                (None, Some((next, None)), Shape::Grid(grid))
                    if grid.run(here.node, site.node).is_parallel_to(grid.run(site.node, next.node)) => {}
                _ => builder.walk(&[site.node]),
            }
            here = site;
        }
        Some(Arc::new(builder.finish(measure)))
    }

    fn search(&self, ends: Ends, ways: &Ways, roam: Roam) -> Option<(Measure, Vec<Hop>)> {
        let mut settled = BTreeMap::new();
        let mut open = BinaryHeap::from([Reverse((Measure::default(), ends.from, (ends.from, None)))]);
        while let Some(Reverse((measure, site, came))) = open.pop() {
            if settled.contains_key(&site) {
                continue;
            }
            settled.insert(site, came);
            if site == ends.to {
                let (mut hops, mut here) = (Vec::new(), site);
                while here != ends.from {
                    hops.push((here, settled[&here].1));
                    here = settled[&here].0;
                }
                hops.reverse();
                return Some((measure, hops));
            }
            let mut next: Vec<_> = self
                .steps(site, ways)
                .into_iter()
                .map(|(node, step)| (Site { node, ..site }, step, None))
                .collect();
            for (portal, id) in self.atlas.portals().iter().zip((0..).map(PortalId)) {
                if roam == Roam::Anywhere && !ways.is_closed(id) {
                    if portal.from == site {
                        next.push((portal.to, Measure::plain(portal.length), Some(id)));
                    } else if portal.to == site && !portal.one_way {
                        next.push((portal.from, Measure::plain(portal.length), Some(id)));
                    }
                }
            }
            for (to, step, portal) in next {
                if !ways.blocked.contains(to) && !settled.contains_key(&to) {
                    open.push(Reverse((measure + step, to, (site, portal))));
                }
            }
        }
        None
    }

    fn steps(&self, site: Site, ways: &Ways) -> Vec<(u32, Measure)> {
        let terrain = self.atlas.terrain(site.world);
        match &terrain.shape {
            Shape::Bare { spots } => (0..*spots).map(|spot| (spot, Measure::default())).collect(),
            Shape::Network(network) => network
                .edges()
                .iter()
                .filter_map(|edge| {
                    let to = if edge.from == site.node {
                        edge.to
                    } else {
                        (edge.to == site.node && !edge.one_way).then_some(edge.from)?
                    };
                    Some((
                        to,
                        Measure::step(
                            terrain.length_between(terrain.point(site.node), terrain.point(to)),
                            edge.cost,
                        ),
                    ))
                })
                .collect(),
            Shape::Grid(grid) => {
                let step = |from: u32, side: usize| {
                    let (dx, dy) = [(0, -1), (0, 1), (-1, 0), (1, 0)][side];
                    let here = grid.point(from);
                    let node = grid.locate(Point { x: here.x + dx * UNIT, y: here.y + dy * UNIT, z: 0 })?;
                    let shut =
                        grid.closed_sides(from) & 1 << side | grid.closed_sides(node) & 16 << (side ^ 1);
                    (shut == 0 && !ways.blocked.contains(Site { node, ..site })).then_some(node)
                };
                let straight = (0..4).filter_map(|side| Some((step(site.node, side)?, false)));
                let diagonal = [(0, 2), (0, 3), (1, 2), (1, 3)]
                    .into_iter()
                    .filter(|_| grid.moves() == Moves::Eight)
                    .filter_map(|(a, b)| {
                        step(step(site.node, a)?, b)?;
                        Some((step(step(site.node, b)?, a)?, true))
                    });
                straight
                    .chain(diagonal)
                    .map(|(node, diagonal)| {
                        (
                            node,
                            Measure::step(step_length(diagonal, terrain.scale), grid.costs()[node as usize]),
                        )
                    })
                    .collect()
            }
        }
    }
}
