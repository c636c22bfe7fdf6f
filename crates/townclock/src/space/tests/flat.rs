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
                if here != from && self.atlas.is_solid(here) {
                    continue;
                }
                let onward = self.steps(here).into_iter().chain(self.crossings(here));
                open.extend(onward.map(|(next, step)| Reverse((so_far + step, next))));
            }
        }
        settled
    }

    /// Takes every step of a route between two sites, and adds them up. Fails on a step that is not allowed.
    pub(super) fn retrace(&self, route: &Route) -> Measure {
        let mut sum = Measure::default();
        let vertices =
            Vec::from_iter(route.vertices.iter().filter(|vertex| vertex.by != route::SegmentKind::Bend));
        for pair in vertices.windows(2) {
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
        let Some(grid) = self.atlas.terrain(here.world).grid().filter(|grid| grid.tiling().is_none()) else {
            return end;
        };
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
            Shape::Mesh(_) => unreachable!("meshes have an oracle of their own"),
            Shape::Grid(grid) if grid.tiling().is_some() => found.extend(self.steps_as_drawn(grid, here)),
            Shape::Grid(grid) => {
                let step = |from: Option<u32>, by: [i64; 2]| {
                    self.straight_step(grid, Site { node: from?, ..here }, by)
                };
                let mut add = |cell: Option<u32>, length: u64| {
                    found.extend(cell.map(|cell| step_onto(terrain, cell, length)))
                };
                let start = Some(here.node);
                for by in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
                    add(step(start, by), 1_000_000);
                }
                for [dx, dy] in
                    [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter().filter(|_| grid.moves() == Moves::Eight)
                {
                    let floor = |cell: Option<u32>| cell.filter(|&cell| !terrain.is_solid(cell));
                    let detour = |first, second| floor(step(floor(step(floor(start), first)), second));
                    add(detour([dx, 0], [0, dy]).and(detour([0, dy], [dx, 0])), 1_414_214);
                }
            }
        }
        let measured = found
            .into_iter()
            .map(|(node, length, cost)| (Site { node, ..here }, Measure::step(length, cost)));
        measured.filter(|&(next, _)| !self.routing.blocked.contains(next)).collect()
    }

    /// Neighbours are drawn 1 apart. Diamonds that are √2 apart need both cells between them.
    fn steps_as_drawn(&self, grid: &Grid, here: Site) -> Vec<(u32, Length, u32)> {
        let (terrain, [x, y]) = (self.atlas.terrain(here.world), grid.cell(here.node));
        let is_apart = |a, b, by: u64| {
            terrain.drawn(grid.point(a)).distance(terrain.drawn(grid.point(b))).abs_diff(by) < 1_000
        };
        let near = Vec::from_iter(
            (-2..=2).flat_map(|dx| (-2..=2).filter_map(move |dy| grid.node_at([x + dx, y + dy]))),
        );
        let is_floor = |node: u32| grid.costs()[node as usize] != 0;
        let beside =
            Vec::from_iter(near.iter().copied().filter(|&node| {
                is_apart(here.node, node, STEP) && (is_floor(node) || terrain.is_solid(node))
            }));
        let is_diagonal = |&&node: &&u32| {
            let between = beside.iter().filter(|&&side| {
                is_floor(side)
                    && is_apart(side, node, STEP)
                    && !self.routing.blocked.contains(Site { node: side, ..here })
            });
            grid.moves() == Moves::Eight
                && is_floor(here.node)
                && is_floor(node)
                && is_apart(here.node, node, 1_414_214)
                && between.count() == 2
        };
        let diagonals = near.iter().filter(is_diagonal).map(|&node| step_onto(terrain, node, 1_414_214));
        beside.iter().map(|&node| step_onto(terrain, node, STEP)).chain(diagonals).collect()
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

/// A solid costs as plain ground does.
fn step_onto(terrain: &Terrain, cell: u32, length: u64) -> (u32, Length, u32) {
    let cost =
        if terrain.is_solid(cell) { PLAIN_COST } else { terrain.grid().unwrap().costs()[cell as usize] };
    (cell, (length * terrain.scale + STEP / 2) / STEP, cost)
}
