//! The rules of movement, stated plainly over all worlds as one graph. It shares no search code with the router.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BinaryHeap};

use super::*;

pub(super) struct Flat<'a> {
    pub atlas: &'a Atlas,
    pub routing: &'a RoutingState,
    pub roam: RouteScope,
}

impl Flat<'_> {
    pub(super) fn measures_from(&self, from: Site) -> BTreeMap<Site, Measure> {
        let mut settled = BTreeMap::new();
        let mut open = BinaryHeap::from([Reverse((Measure::default(), from))]);
        while let Some(Reverse((so_far, here))) = open.pop() {
            if let Entry::Vacant(entry) = settled.entry(here) {
                entry.insert(so_far);
                let onward = self.steps(here).into_iter().chain(self.crossings(here));
                open.extend(onward.map(|(next, step)| Reverse((so_far + step, next))));
            }
        }
        settled
    }

    /// Takes every step of a route between two sites, and adds them up. Fails on a step that is not allowed.
    pub(super) fn retrace(&self, route: &Route) -> Measure {
        let mut sum = Measure::default();
        for pair in route.vertices.windows(2) {
            let (mut here, end) = (pair[0].site, pair[1].site);
            let crosses = pair[1].by == route::SegmentKind::Crossing;
            loop {
                let next = if crosses { end } else { self.next_towards(here, end) };
                let options = if crosses { self.crossings(here) } else { self.steps(here) };
                let step = options.into_iter().filter(|&(to, _)| to == next).map(|(_, step)| step).min();
                sum = sum + step.unwrap_or_else(|| panic!("no step from {here:?} to {next:?}"));
                here = next;
                if here == end {
                    break;
                }
            }
        }
        sum
    }

    fn next_towards(&self, here: Site, end: Site) -> Site {
        let Shape::Grid(grid) = &self.atlas.terrain(here.world).shape else { return end };
        let Point { x, y, .. } = self.atlas.point(end).minus(self.atlas.point(here));
        Site {
            node: (i64::from(here.node) + x.signum() + y.signum() * i64::from(grid.width())) as u32,
            ..here
        }
    }

    fn crossings(&self, here: Site) -> Vec<(Site, Measure)> {
        let mut found = Vec::new();
        for (portal, id) in self.atlas.portals().iter().zip(0..) {
            let ends = [(portal.from, portal.to), (portal.to, portal.from)];
            for &(near, far) in &ends[..if portal.one_way { 1 } else { 2 }] {
                let is_open =
                    self.roam == RouteScope::Anywhere && !self.routing.closed.contains(&PortalId(id));
                if near == here && is_open && !self.routing.blocked.contains(far) {
                    found.push((far, Measure { cost: portal.length, length: portal.length }));
                }
            }
        }
        found
    }

    pub(super) fn steps(&self, here: Site) -> Vec<(Site, Measure)> {
        let terrain = self.atlas.terrain(here.world);
        let mut found = Vec::new();
        match &terrain.shape {
            Shape::Bare { spots } => found.extend((0..*spots).map(|spot| (spot, 0, PLAIN_COST))),
            Shape::Network(network) => {
                for edge in network
                    .edges()
                    .iter()
                    .filter(|edge| edge.from == here.node || edge.to == here.node && !edge.one_way)
                {
                    let length = terrain.length_between(terrain.point(edge.from), terrain.point(edge.to));
                    found.push((edge.from + edge.to - here.node, length, edge.cost));
                }
            }
            Shape::Grid(grid) => {
                let step = |from: Option<u32>, by: [i64; 2]| {
                    self.straight_step(grid, Site { node: from?, ..here }, by)
                };
                let mut add = |cell: Option<u32>, length: u64| {
                    let length = (length * terrain.scale + STEP / 2) / STEP;
                    found.extend(cell.map(|cell| (cell, length, grid.costs()[cell as usize])));
                };
                let start = Some(here.node);
                for by in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
                    add(step(start, by), 1_000_000);
                }
                for [dx, dy] in
                    [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter().filter(|_| grid.moves() == Moves::Eight)
                {
                    add(
                        step(step(start, [dx, 0]), [0, dy]).and(step(step(start, [0, dy]), [dx, 0])),
                        1_414_214,
                    );
                }
            }
        }
        let measured = found
            .into_iter()
            .map(|(node, length, cost)| (Site { node, ..here }, Measure::step(length, cost)));
        measured.filter(|&(next, _)| !self.routing.blocked.contains(next)).collect()
    }

    fn straight_step(&self, grid: &Grid, from: Site, by: [i64; 2]) -> Option<u32> {
        let (leaving, entering) = match by {
            [1, 0] => (NO_EXIT_RIGHT, NO_ENTRY_LEFT),
            [-1, 0] => (NO_EXIT_LEFT, NO_ENTRY_RIGHT),
            [0, 1] => (NO_EXIT_DOWN, NO_ENTRY_UP),
            _ => (NO_EXIT_UP, NO_ENTRY_DOWN),
        };
        let here = grid.point(from.node);
        let node = grid.locate(Point { x: here.x + by[0] * UNIT, y: here.y + by[1] * UNIT, z: 0 })?;
        let is_shut = grid.closed_sides(from.node) & leaving != 0 || grid.closed_sides(node) & entering != 0;
        (!is_shut && !self.routing.blocked.contains(Site { node, ..from })).then_some(node)
    }
}
