//! A network as a graph: adjacency lists in compressed sparse row form, for both directions.

use std::sync::Arc;

use super::graph::SearchDirection;
use crate::space::{Measure, Network, Point, Terrain};

/// `rate` is a fixed-point number with this many bits of fraction.
const RATE_BITS: u32 = 16;

#[derive(Clone, Debug)]
pub(in crate::space) struct NetworkGraph {
    layout: Arc<Layout>,
    /// Empty where nothing is blocked.
    blocked: Vec<bool>,
}

#[derive(Debug)]
struct Layout {
    points: Vec<Point>,
    exits: Adjacency,
    /// None where every edge is two-way.
    entries: Option<Adjacency>,
    /// Coordinates lose this many bits before a distance is estimated, so that its square fits 64 bits.
    coarseness: u32,
    /// The least cost of a coarse unit on any edge. It comes from the rounded edges, so it never overestimates.
    rate: u64,
}

#[derive(Debug)]
struct Adjacency {
    starts: Vec<u32>,
    steps: Vec<Neighbour>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Neighbour {
    other: u32,
    measure: Measure,
    two_way: bool,
}

impl Adjacency {
    /// Sorts the steps, so that the order in which edges were written decides no tie.
    fn new(nodes: usize, mut steps: Vec<(u32, Neighbour)>) -> Adjacency {
        steps.sort_unstable();
        let mut starts = vec![0; nodes + 1];
        for &(node, _) in &steps {
            starts[node as usize + 1] += 1;
        }
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        Adjacency { starts, steps: steps.iter().map(|&(_, step)| step).collect() }
    }

    fn of(&self, node: u32) -> &[Neighbour] {
        &self.steps[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

impl NetworkGraph {
    pub(super) fn new(network: &Network, terrain: &Terrain) -> NetworkGraph {
        let points = network.nodes().to_vec();
        let reach = points.iter().map(|point| point.wide().map(i128::unsigned_abs).into_iter().max()).max();
        let coarseness = (128 - reach.flatten().unwrap_or(0).leading_zeros()).saturating_sub(29);
        let mut rate = u64::MAX;
        let mut exits = Vec::with_capacity(2 * network.edges().len());
        for edge in network.edges() {
            let (from, to) = (points[edge.from as usize], points[edge.to as usize]);
            let measure = Measure::step(terrain.length_between(from, to), edge.cost);
            if let distance @ 1.. = coarse_distance(from, to, coarseness) {
                let own = (u128::from(measure.cost) << RATE_BITS) / u128::from(distance + 1);
                rate = own.min(rate.into()) as u64;
            }
            let two_way = !edge.one_way;
            exits.push((edge.from, Neighbour { other: edge.to, measure, two_way }));
            if two_way {
                exits.push((edge.to, Neighbour { other: edge.from, measure, two_way }));
            }
        }
        let entries = network.edges().iter().any(|edge| edge.one_way).then(|| {
            let reversed = exits.iter().map(|&(node, step)| (step.other, Neighbour { other: node, ..step }));
            Adjacency::new(points.len(), reversed.collect())
        });
        let exits = Adjacency::new(points.len(), exits);
        NetworkGraph {
            layout: Arc::new(Layout { points, exits, entries, coarseness, rate }),
            blocked: Vec::new(),
        }
    }

    pub(super) fn without(&self, nodes: &[u32]) -> NetworkGraph {
        let mut blocked = vec![false; self.nodes()];
        for &node in nodes {
            blocked[node as usize] = true;
        }
        NetworkGraph { layout: Arc::clone(&self.layout), blocked }
    }

    pub(super) fn nodes(&self) -> usize {
        self.layout.points.len()
    }

    pub(super) fn is_symmetric(&self) -> bool {
        self.layout.entries.is_none() && self.blocked.is_empty()
    }

    fn is_blocked(&self, node: u32) -> bool {
        self.blocked.get(node as usize) == Some(&true)
    }

    #[inline]
    pub(super) fn each_step(
        &self,
        node: u32,
        direction: SearchDirection,
        mut visit: impl FnMut(u32, Measure),
    ) {
        let adjacency = match (&self.layout.entries, direction) {
            (Some(entries), SearchDirection::Backwards) => entries,
            _ => &self.layout.exits,
        };
        for step in adjacency.of(node) {
            if !self.is_blocked(if direction == SearchDirection::Forwards { step.other } else { node }) {
                visit(step.other, step.measure);
            }
        }
    }

    pub(super) fn each_join(&self, mut visit: impl FnMut(u32, u32, bool)) {
        for node in 0..self.nodes() as u32 {
            for step in self.layout.exits.of(node).iter().filter(|step| !self.is_blocked(step.other)) {
                visit(node, step.other, step.two_way && !self.is_blocked(node));
            }
        }
    }

    #[inline]
    pub(super) fn least_cost(&self, from: u32, to: u32) -> u64 {
        let Layout { points, coarseness, rate, .. } = &*self.layout;
        let distance = coarse_distance(points[from as usize], points[to as usize], *coarseness);
        u64::try_from((u128::from(distance) * u128::from(*rate)) >> RATE_BITS).unwrap_or(u64::MAX)
    }

    pub(super) fn usual_cost(&self) -> u64 {
        let mut costs: Vec<u64> = self.layout.exits.steps.iter().map(|step| step.measure.cost).collect();
        let middle = costs.len() / 2;
        if costs.is_empty() { 1 } else { *costs.select_nth_unstable(middle).1 }
    }

    pub(super) fn is_in_line(&self, nodes: [u32; 3]) -> bool {
        let [a, b, c] = nodes.map(|node| self.layout.points[node as usize].clamped());
        let (first, second) = (b.minus(a).wide(), c.minus(b).wide());
        let parallel =
            [(0, 1), (1, 2), (2, 0)].iter().all(|&(i, j)| first[i] * second[j] == first[j] * second[i]);
        parallel && (0..3).any(|axis| first[axis] * second[axis] > 0)
    }
}

/// Returns the straight distance in coarse units, rounded down.
fn coarse_distance(from: Point, to: Point, coarseness: u32) -> u64 {
    let square = |a: i64, b: i64| (a >> coarseness).abs_diff(b >> coarseness).pow(2);
    (square(from.x, to.x) + square(from.y, to.y) + square(from.z, to.z)).isqrt()
}
