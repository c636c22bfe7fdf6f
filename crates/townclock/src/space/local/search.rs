//! A* towards a goal, or Dijkstra's algorithm over the whole graph (a flood). Both use a bucket queue.
//!
//! A* goes on until every node on every best route has its exact measure. The route that is then picked
//! therefore does not depend on the heuristic, which may improve as landmarks are built.

use std::cell::Cell;

use super::bucket_queue::BucketQueue;
use super::graph::{Graph, GraphKind, SearchDirection};
use crate::space::{Measure, slices};

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(super) struct GraphSearch {
    labels: Vec<Label>,
    /// Whether a node has improved since its last visit.
    is_open: Vec<bool>,
    /// The first `seen_count` of these are the nodes that have a measure.
    seen: Vec<u32>,
    seen_count: usize,
    queue: BucketQueue,
    batch: Vec<u32>,
    max_cost: u64,
}

/// A measure with its bits inverted. So zeroed memory means "not reached", and a better measure is a greater number.
type Label = u128;

#[inline]
fn label_of(measure: Measure) -> Label {
    !(u128::from(measure.cost) << 64 | u128::from(measure.length))
}

#[inline]
fn measure_of(label: Label) -> Measure {
    Measure { cost: !(label >> 64) as u64, length: !label as u64 }
}

impl GraphSearch {
    /// Measures every node from `start`, or to it.
    pub(super) async fn flood(&mut self, graph: &Graph, start: u32, direction: SearchDirection) {
        self.begin(graph, start, graph.usual_cost, 0);
        slices::repeat(|| {
            self.queue.take_lowest(&mut self.batch)?;
            Some(self.visit_batch(graph, direction, |_| true, |_| 0))
        })
        .await;
    }

    /// Measures the best routes to `goal`, and returns how many nodes it visited. `estimate` must never exceed
    /// the real cost from a node to the goal. It enters only the nodes that are `is_allowed`.
    pub(super) fn a_star(
        &mut self,
        graph: &Graph,
        [start, goal]: [u32; 2],
        is_allowed: impl Fn(u32) -> bool,
        estimate: impl Fn(u32) -> u64,
    ) -> u64 {
        self.begin(graph, start, graph.usual_cost / 4, estimate(start));
        let mut visited = 0;
        while let Some(least) = self.queue.take_lowest(&mut self.batch)
            && self.measure(goal).is_none_or(|best| least <= best.cost || best.is_saturated())
        {
            visited += self.visit_batch(graph, SearchDirection::Forwards, &is_allowed, &estimate) as u64;
        }
        visited
    }

    /// Reads what a search among these nodes will, so that the waits for memory overlap.
    pub(super) fn prefetch(&self, graph: &Graph, nodes: &[u32]) {
        let GraphKind::Network(network) = &graph.kind else { return };
        let read = |&node: &u32| {
            network.prefetch(node) ^ self.labels.get(node as usize).map_or(0, |&label| label as u64)
        };
        std::hint::black_box(nodes.iter().map(read).fold(0, u64::wrapping_add));
    }

    /// Returns an upper bound on the cost of every node that the latest search visited.
    pub(super) fn max_cost(&self) -> u64 {
        self.max_cost
    }

    #[inline]
    pub(super) fn measure(&self, node: u32) -> Option<Measure> {
        let label = self.labels[node as usize];
        (label != 0).then(|| measure_of(label))
    }

    /// Returns the cost of a node's measure, or `u64::MAX` if it has none.
    #[inline]
    pub(super) fn cost(&self, node: u32) -> u64 {
        measure_of(self.labels[node as usize]).cost
    }

    fn begin(&mut self, graph: &Graph, start: u32, bucket_width: u64, estimate: u64) {
        let nodes = graph.nodes();
        if self.labels.len() < nodes {
            (self.labels, self.is_open, self.seen) = (vec![0; nodes], vec![false; nodes], vec![0; nodes + 1]);
        } else {
            self.seen[..self.seen_count].iter().for_each(|&node| self.labels[node as usize] = 0);
        }
        self.labels[start as usize] = label_of(Measure::default());
        (self.is_open[start as usize], self.seen[0], self.seen_count, self.max_cost) = (true, start, 1, 0);
        self.queue.reset(bucket_width);
        self.queue.push(estimate, start);
    }

    /// Returns how many nodes it visited. A bucket is not sorted, so a node that improves after its visit is opened
    /// again.
    #[inline]
    fn visit_batch(
        &mut self,
        graph: &Graph,
        direction: SearchDirection,
        is_allowed: impl Fn(u32) -> bool,
        estimate: impl Fn(u32) -> u64,
    ) -> usize {
        let GraphSearch { labels, is_open, seen, seen_count, queue, batch, max_cost } = self;
        let labels = Cell::from_mut(labels.as_mut_slice()).as_slice_of_cells();
        let mut visited = 0;
        for &node in batch.iter() {
            if !std::mem::take(&mut is_open[node as usize]) {
                continue;
            }
            visited += 1;
            let so_far = measure_of(labels[node as usize].get());
            *max_cost = so_far.cost.max(*max_cost);
            let may_improve = |next: u32, least: u64| {
                is_allowed(next)
                    & (so_far.cost.wrapping_add(least) <= measure_of(labels[next as usize].get()).cost)
            };
            graph.each_step_if(
                node,
                direction,
                may_improve,
                #[inline(always)]
                |next, step| {
                    if !is_allowed(next) {
                        return;
                    }
                    let (old, measure) = (labels[next as usize].get(), so_far + step);
                    if label_of(measure) > old {
                        labels[next as usize].set(label_of(measure));
                        (is_open[next as usize], seen[*seen_count]) = (true, next);
                        *seen_count += usize::from(old == 0);
                        queue.push(measure.cost.saturating_add(estimate(next)), next);
                    }
                },
            );
        }
        visited
    }
}
