//! The general search: A* towards a goal, or a flood with none.
//!
//! It goes on until every node on every best way has its exact measure. So the way that is then picked
//! does not depend on the estimate, which is free to improve as a world is used.

use super::buckets::Buckets;
use super::graph::{Graph, Sense};
use crate::space::Measure;

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(super) struct Search {
    labels: Vec<Label>,
    /// Only labels with this stamp belong to the latest search.
    stamp: u32,
    queue: Buckets,
    batch: Vec<u32>,
    dearest: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    measure: Measure,
    stamp: u32,
    is_open: bool,
}

impl Search {
    /// Measures every node from `start`, or to it.
    pub(super) fn flood(&mut self, graph: &Graph, start: u32, sense: Sense) {
        self.queue.reset(graph.usual_cost);
        self.run(graph, start, sense, None, |_| 0);
    }

    /// Measures the best ways to `goal`, and returns how many nodes that visited. `estimate` must
    /// never exceed what is left to pay from a node.
    pub(super) fn seek(
        &mut self,
        graph: &Graph,
        start: u32,
        goal: u32,
        estimate: impl Fn(u32) -> u64,
    ) -> u64 {
        self.queue.reset(graph.usual_cost / 2);
        self.run(graph, start, Sense::Forwards, Some(goal), estimate)
    }

    /// No node that the latest search visited costs more.
    pub(super) fn dearest(&self) -> u64 {
        self.dearest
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
        sense: Sense,
        goal: Option<u32>,
        estimate: impl Fn(u32) -> u64,
    ) -> u64 {
        if self.stamp == u32::MAX {
            self.labels.clear();
            self.stamp = 0;
        }
        self.stamp += 1;
        if self.labels.len() < graph.nodes() {
            self.labels.resize(graph.nodes(), Label::default());
        }
        let Search { labels, stamp, queue, batch, dearest } = self;
        *dearest = 0;
        let (labels, stamp) = (labels.as_mut_slice(), *stamp);
        labels[start as usize] = Label { measure: Measure::default(), stamp, is_open: true };
        queue.push(estimate(start), start);
        let (mut visited, mut limit) = (0, u64::MAX);
        // Order within a bucket is loose, so a node that improves after its visit is opened again.
        while queue.take_lowest(batch).is_some_and(|least| least <= limit) {
            for &node in batch.iter() {
                if !std::mem::take(&mut labels[node as usize].is_open) {
                    continue;
                }
                visited += 1;
                let so_far = labels[node as usize].measure;
                *dearest = so_far.cost.max(*dearest);
                if goal == Some(node) && !so_far.is_saturated() {
                    limit = so_far.cost;
                }
                graph.each_step(node, sense, |next, step| {
                    let (label, measure) = (&mut labels[next as usize], so_far + step);
                    if label.stamp != stamp || measure < label.measure {
                        *label = Label { measure, stamp, is_open: true };
                        queue.push(measure.cost.saturating_add(estimate(next)), next);
                    }
                });
            }
        }
        visited
    }
}
