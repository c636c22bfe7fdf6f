//! The ALT heuristic for A*: lower bounds from the triangle inequality and each node's costs to and from a few
//! landmarks.

use std::sync::{Arc, Mutex};

use super::bucket_queue::BucketQueue;
use super::graph::{Graph, SearchDirection};
use crate::space::cache::lock;

const COLUMNS: usize = 16;
/// A flood counts costs in units of which about this many make a usual step.
const FINE_BITS: u32 = 10;
const UNREACHED: u32 = u32::MAX >> 1;

/// One node's coarse cost from each landmark, and its negated cost to it. Along any route a column rises by at
/// most the route's cost, and obstacles cannot break that.
type LandmarkCosts = [i16; COLUMNS];

/// The table of landmark costs. It is built one column at a time, so that no route waits for more than one
/// flood.
#[derive(Clone, Debug)]
pub(super) struct Landmarks {
    rows: Vec<LandmarkCosts>,
    /// The columns from here on are still zero.
    filled: usize,
    /// The landmark of the next column.
    next: u32,
    /// A flood's cost is a cost without the first so many low bits, and a coarse cost lacks the second so many more.
    shifts: [u32; 2],
}

/// A world's landmarks, and the visits that searches have made since the last column was added.
#[derive(Debug, Default)]
pub(super) struct LandmarkStore(Mutex<(Option<Arc<Landmarks>>, u64)>);

impl LandmarkStore {
    pub(super) fn get(&self) -> Option<Arc<Landmarks>> {
        lock(&self.0).0.clone()
    }

    /// Counts a search, and adds a column once searches have cost as much as one does. The landmarks will be reachable
    /// from `seed`.
    pub(super) fn charge(&self, graph: &Graph, visits: u64, may_build: bool, seed: impl FnOnce() -> u32) {
        let (landmarks, spent) = &mut *lock(&self.0);
        *spent += visits;
        if may_build && *spent >= graph.nodes() as u64 / 4 {
            *spent = 0;
            match landmarks {
                Some(landmarks) => Arc::make_mut(landmarks).add_column(graph),
                None => *landmarks = Some(Arc::new(Landmarks::new(graph, seed()))),
            }
        }
    }
}

impl Landmarks {
    fn new(graph: &Graph, seed: u32) -> Landmarks {
        let fine = (graph.usual_cost >> FINE_BITS).checked_ilog2().unwrap_or(0).min(30);
        let costs = flood(graph, seed, SearchDirection::Forwards, fine);
        let (radius, next) = costs.zip(0..).filter(|&(cost, _)| cost != UNREACHED).max().unwrap_or((0, seed));
        // Few nodes lie more than twice that far apart, and capping a cost only weakens an estimate.
        let coarse = (radius >> 14).checked_ilog2().map_or(0, |bits| bits + 1);
        Landmarks {
            rows: vec![LandmarkCosts::default(); graph.nodes()],
            filled: 0,
            next,
            shifts: [fine, coarse],
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.filled == COLUMNS
    }

    /// Fills the next column with one flood. Each new landmark is the node farthest from those before it.
    fn add_column(&mut self, graph: &Graph) {
        if self.is_complete() {
            return;
        }
        let direction = [SearchDirection::Forwards, SearchDirection::Backwards][self.filled % 2];
        // In a symmetric graph, one flood fills both of a landmark's columns.
        let columns = self.filled..self.filled + if graph.is_symmetric() { 2 } else { 1 };
        for (row, cost) in self.rows.iter_mut().zip(flood(graph, self.next, direction, self.shifts[0])) {
            let coarse =
                i16::try_from(cost >> self.shifts[1]).ok().filter(|_| cost != UNREACHED).unwrap_or(i16::MAX);
            columns
                .clone()
                .for_each(|column| row[column] = if column.is_multiple_of(2) { coarse } else { -coarse });
        }
        self.filled = columns.end;
        if self.filled.is_multiple_of(2) {
            let in_sight = (0..).zip(&self.rows).filter_map(|(node, row)| Some((self.nearest(row)?, node)));
            self.next = in_sight.max().map_or(self.next, |(_, node)| node);
        }
    }

    /// Returns the heuristic for a goal, or `None` if no landmark is connected to it.
    pub(super) fn estimate(&self, goal: u32) -> Option<impl Fn(u32) -> u64> {
        let (target, shift) = (self.rows[goal as usize], self.shifts[0] + self.shifts[1]);
        self.nearest(&target)?;
        Some(move |node: u32| {
            let rise = target.iter().zip(&self.rows[node as usize]).map(|(to, from)| to.wrapping_sub(*from));
            // Subtracting one makes up for the low bits that were dropped.
            ((rise.fold(1, i16::max) - 1) as u64) << shift
        })
    }

    /// The coarse cost between a node and its nearest landmark.
    fn nearest(&self, row: &LandmarkCosts) -> Option<i16> {
        row[..self.filled].iter().map(|cost| cost.abs()).min().filter(|&cost| cost != i16::MAX)
    }
}

/// Dijkstra's algorithm with each step's cost rounded down by `shift` bits, so that a label takes four bytes. The costs are
/// still lower bounds.
fn flood(graph: &Graph, start: u32, direction: SearchDirection, shift: u32) -> impl Iterator<Item = u32> {
    // The lowest bit says that a node has yet to be visited.
    let mut labels = vec![UNREACHED << 1; graph.nodes()];
    let (mut queue, mut batch) = (BucketQueue::default(), Vec::new());
    queue.reset(graph.usual_cost >> shift >> 1);
    labels[start as usize] = 1;
    queue.push(0, start);
    while queue.take_lowest(&mut batch).is_some() {
        for &node in &batch {
            let label = labels[node as usize];
            if label & 1 == 0 {
                continue;
            }
            labels[node as usize] = label - 1;
            graph.each_step(node, direction, |next, step| {
                let cost = (u64::from(label >> 1) + (step.cost >> shift)).min(u64::from(UNREACHED - 1));
                if (cost as u32) < labels[next as usize] >> 1 {
                    labels[next as usize] = (cost as u32) << 1 | 1;
                    queue.push(cost, next);
                }
            });
        }
    }
    labels.into_iter().map(|label| label >> 1)
}
