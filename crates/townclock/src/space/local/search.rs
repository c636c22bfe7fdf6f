//! A* towards a goal, or Dijkstra's algorithm over the whole graph (a flood). Both use a bucket queue.
//!
//! A* goes on until every node on every best route has its exact measure. The route that is then picked
//! therefore does not depend on the heuristic, which may improve as landmarks are built.

use super::bucket_queue::BucketQueue;
use super::graph::{Graph, SearchDirection};
use crate::space::Measure;

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(super) struct GraphSearch {
    labels: Vec<NodeLabel>,
    /// Only labels with this stamp belong to the latest search.
    stamp: u32,
    queue: BucketQueue,
    batch: Vec<u32>,
    max_cost: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct NodeLabel {
    measure: Measure,
    stamp: u32,
    is_open: bool,
}

impl GraphSearch {
    /// Measures every node from `start`, or to it.
    pub(super) fn flood(&mut self, graph: &Graph, start: u32, direction: SearchDirection) {
        self.queue.reset(graph.usual_cost);
        self.run(graph, start, direction, None, |_| 0);
    }

    /// Measures the best routes to `goal`, and returns how many nodes it visited. `estimate` must never exceed
    /// the real cost from a node to the goal.
    pub(super) fn a_star(
        &mut self,
        graph: &Graph,
        start: u32,
        goal: u32,
        estimate: impl Fn(u32) -> u64,
    ) -> u64 {
        self.queue.reset(graph.usual_cost / 2);
        self.run(graph, start, SearchDirection::Forwards, Some(goal), estimate)
    }

    /// Returns an upper bound on the cost of every node that the latest search visited.
    pub(super) fn max_cost(&self) -> u64 {
        self.max_cost
    }

    #[inline]
    pub(super) fn measure(&self, node: u32) -> Option<Measure> {
        let label = &self.labels[node as usize];
        (label.stamp == self.stamp).then_some(label.measure)
    }

    #[inline]
    fn run(
        &mut self,
        graph: &Graph,
        start: u32,
        direction: SearchDirection,
        goal: Option<u32>,
        estimate: impl Fn(u32) -> u64,
    ) -> u64 {
        if self.stamp == u32::MAX {
            self.labels.clear();
            self.stamp = 0;
        }
        self.stamp += 1;
        if self.labels.len() < graph.nodes() {
            self.labels.resize(graph.nodes(), NodeLabel::default());
        }
        let GraphSearch { labels, stamp, queue, batch, max_cost } = self;
        *max_cost = 0;
        let (labels, stamp) = (labels.as_mut_slice(), *stamp);
        labels[start as usize] = NodeLabel { measure: Measure::default(), stamp, is_open: true };
        queue.push(estimate(start), start);
        let (mut visited, mut limit) = (0, u64::MAX);
        // A bucket is not sorted, so a node that improves after its visit is opened again.
        while queue.take_lowest(batch).is_some_and(|least| least <= limit) {
            for &node in batch.iter() {
                if !std::mem::take(&mut labels[node as usize].is_open) {
                    continue;
                }
                visited += 1;
                let so_far = labels[node as usize].measure;
                *max_cost = so_far.cost.max(*max_cost);
                if goal == Some(node) && !so_far.is_saturated() {
                    limit = so_far.cost;
                }
                graph.each_step(node, direction, |next, step| {
                    let (label, measure) = (&mut labels[next as usize], so_far + step);
                    if label.stamp != stamp || measure < label.measure {
                        *label = NodeLabel { measure, stamp, is_open: true };
                        queue.push(measure.cost.saturating_add(estimate(next)), next);
                    }
                });
            }
        }
        visited
    }
}
