//! A network as a graph: adjacency lists for both directions.

use std::sync::Arc;

use super::adjacency::Adjacency;
use super::graph::SearchDirection;
use crate::space::{Measure, Network, Point, Terrain, slices};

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
    points: Arc<[Point]>,
    exits: Adjacency<Neighbour>,
    /// None where every edge is two-way.
    entries: Option<Adjacency<Neighbour>>,
    /// Coordinates lose this many bits before a distance is estimated, so that its square fits 64 bits.
    coarseness: u32,
    /// The least cost of a coarse unit on any edge. It comes from the rounded edges, so it never overestimates.
    rate: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Neighbour {
    other: u32,
    measure: Measure,
    two_way: bool,
}

impl NetworkGraph {
    pub(super) async fn new(network: &Network, terrain: &Terrain) -> NetworkGraph {
        let points = network.shared_nodes();
        let mut reach = 0;
        slices::for_items(&points, |&Point { x, y, z }| {
            reach |= x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs()
        })
        .await;
        let coarseness = (u64::BITS - reach.leading_zeros()).saturating_sub(29);
        let mut has_one_ways = false;
        let mut rate = u64::MAX;
        let mut exits = Vec::with_capacity(2 * network.edges().len());
        slices::for_items(network.edges(), |edge| {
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
            has_one_ways |= edge.one_way;
        })
        .await;
        let entry = |index: u32| {
            let (node, step) = exits[index as usize];
            (step.other, Neighbour { other: node, ..step })
        };
        let entries = match has_one_ways {
            true => Some(Adjacency::new(points.len(), exits.len(), entry).await),
            false => None,
        };
        let sorted = Adjacency::new(points.len(), exits.len(), |index| exits[index as usize]).await;
        slices::discard(exits).await;
        NetworkGraph {
            layout: Arc::new(Layout { points, exits: sorted, entries, coarseness, rate }),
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

    #[inline(always)]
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

    /// Reads a node's point and steps. The number means nothing.
    #[inline]
    pub(super) fn prefetch(&self, node: u32) -> u64 {
        let (steps, read) = (self.layout.exits.of(node), |step: &Neighbour| step.measure.cost);
        self.layout.points[node as usize].y as u64
            ^ steps.first().map_or(0, read)
            ^ steps.last().map_or(0, read)
    }

    pub(super) fn each_join(&self, node: u32, mut visit: impl FnMut(u32, u32, bool)) {
        for step in self.layout.exits.of(node).iter().filter(|step| !self.is_blocked(step.other)) {
            visit(node, step.other, step.two_way && !self.is_blocked(node));
        }
    }

    #[inline]
    pub(super) fn least_cost(&self, from: u32, to: u32) -> u64 {
        let Layout { points, coarseness, rate, .. } = &*self.layout;
        let distance = coarse_distance(points[from as usize], points[to as usize], *coarseness);
        u64::try_from((u128::from(distance) * u128::from(*rate)) >> RATE_BITS).unwrap_or(u64::MAX)
    }

    /// Returns the median cost of a step, rounded down to a power of two.
    pub(super) async fn usual_cost(&self) -> u64 {
        let (steps, mut counts) = (&self.layout.exits.items, [0; u64::BITS as usize]);
        slices::for_items(steps, |step| counts[step.measure.cost.max(1).ilog2() as usize] += 1).await;
        let mut so_far = 0;
        let median = counts.into_iter().position(|count| {
            so_far += count;
            so_far > steps.len() / 2
        });
        1 << median.unwrap_or(0)
    }

    pub(super) fn is_in_line(&self, [a, b, c]: [u32; 3]) -> bool {
        let point = |node: u32| self.layout.points[node as usize].clamped();
        let (first, second) = (point(b).minus(point(a)).wide(), point(c).minus(point(b)).wide());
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
