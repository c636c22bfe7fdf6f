//! The ALT heuristic for A*: lower bounds from the triangle inequality and each node's costs to and from some landmarks.

use std::cell::Cell;
use std::sync::Arc;

use super::bucket_queue::BucketQueue;
use super::graph::{Graph, SearchDirection};
use crate::space::slices;

/// The first table has this many columns.
const FEWEST: usize = 8;
/// A flood counts costs in units of which about this many make a usual step.
const FINE_BITS: u32 = 10;
const UNREACHED: u32 = u32::MAX >> 1;
/// Landmarks are chosen from a sample of at most this many nodes.
const CANDIDATES: usize = 16_384;

/// A table with a row for each node. An even column has its coarse cost to a landmark, and the next its negated cost from
/// it. Along any route a column falls by at most the route's cost, and obstacles cannot break that.
#[derive(Debug, Default)]
pub(super) struct Landmarks {
    costs: Vec<i16>,
    columns: usize,
    /// Then costs to and from a landmark are alike, so each column has a landmark of its own.
    is_symmetric: bool,
    /// A flood's cost is a cost without the first so many low bits, and a coarse cost lacks the second so many more.
    shifts: [u32; 2],
    candidates: Vec<Candidate>,
    /// How many nodes can reach the first landmark.
    pub reach: usize,
}

/// A node that may become a landmark, with the least and the sum of its costs in the columns so far.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    node: u32,
    nearest: u32,
    total: u32,
}

impl Landmarks {
    /// How many columns it has: 0, 8, 16, 32 or 64.
    pub(super) fn count(&self) -> usize {
        self.columns
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.costs.as_slice())
    }

    /// Returns a table with these columns and as many more, each from one flood. The very first landmark is `seed`.
    pub(super) async fn doubled(&self, graph: Arc<Graph>, seed: u32) -> Landmarks {
        let fine = (graph.usual_cost >> FINE_BITS).checked_ilog2().unwrap_or(0).min(30);
        let mut table = Landmarks {
            costs: Vec::new(),
            columns: FEWEST.max(2 * self.columns),
            is_symmetric: graph.is_symmetric(),
            shifts: [fine, self.shifts[1]],
            candidates: self.candidates.clone(),
            reach: self.reach,
        };
        let (mut added, mut labels, mut landmark) = (Vec::new(), vec![0; graph.nodes()], seed);
        for column in self.columns..table.columns {
            if column.is_multiple_of(2) || table.is_symmetric {
                landmark = table.next_landmark(column).unwrap_or(seed);
            }
            let direction = [SearchDirection::Backwards, SearchDirection::Forwards][column % 2];
            flood(&graph, landmark, direction, fine, &mut labels).await;
            if column == 0 {
                table.survey(&labels).await;
            }
            let (sign, shift) = ([1, -1][column % 2], table.shifts[1]);
            let coarse = |node: usize| match labels[node] >> 1 {
                UNREACHED => i16::MAX,
                cost => (cost >> shift).min(i16::MAX as u32) as i16,
            };
            added.push(slices::collect(graph.nodes(), |node| sign * coarse(node)).await);
            for candidate in &mut table.candidates {
                let cost = coarse(candidate.node as usize) as u32;
                candidate.nearest = candidate.nearest.min(cost);
                candidate.total += if cost == i16::MAX as u32 { 0 } else { cost };
            }
        }
        table.costs.reserve_exact(graph.nodes() * table.columns);
        let mut nodes = 0..graph.nodes();
        slices::repeat(|| {
            let node = nodes.next()?;
            table.costs.extend_from_slice(self.row(node as u32));
            table.costs.extend(added.iter().map(|column| column[node]));
            Some(1)
        })
        .await;
        for column in added {
            slices::discard(column).await;
            slices::pause().await;
        }
        slices::discard(labels).await;
        table
    }

    pub(super) async fn discard(self) {
        slices::discard(self.costs).await;
    }

    /// Takes the unit of coarse costs, and the candidates, from the first flood.
    async fn survey(&mut self, labels: &[u32]) {
        let (mut radius, stride) = (0, labels.len().div_ceil(CANDIDATES) | 1);
        slices::for_each(labels.len(), |node| {
            let cost = labels[node as usize] >> 1;
            if cost != UNREACHED {
                if self.reach.is_multiple_of(stride) {
                    self.candidates.push(Candidate { node, nearest: i16::MAX as u32, total: 0 });
                }
                (radius, self.reach) = (cost.max(radius), self.reach + 1);
            }
        })
        .await;
        // Few nodes lie more than twice that far apart, and capping a cost only weakens an estimate.
        self.shifts[1] = (radius >> 14).checked_ilog2().map_or(0, |bits| bits + 1);
    }

    /// A landmark helps the routes that are in line with it, so the best is far from the others and from the middle.
    fn next_landmark(&self, columns: usize) -> Option<u32> {
        let score = |own: &&Candidate| (own.nearest > 0, own.nearest * columns as u32 + own.total * 3 / 4);
        self.candidates.iter().max_by_key(score).map(|candidate| candidate.node)
    }

    /// Returns the heuristic for a goal, or `None` if no landmark is connected to it.
    pub(super) fn estimate(&self, goal: u32) -> Option<impl Fn(u32) -> u64> {
        let (target, shift) = (self.row(goal), self.shifts[0] + self.shifts[1]);
        target.iter().find(|cost| cost.abs() != i16::MAX)?;
        Some(move |node: u32| {
            // With a fixed length the compiler uses vector instructions.
            let fall = match self.columns {
                8 => self.greatest_fall::<8>(node, target),
                16 => self.greatest_fall::<16>(node, target),
                32 => self.greatest_fall::<32>(node, target),
                _ => self.greatest_fall::<64>(node, target),
            };
            // Subtracting one makes up for the low bits that were dropped.
            ((fall - 1) as u64) << shift
        })
    }

    /// Returns the most by which any column falls from a node to the target, or at least 1.
    #[inline(always)]
    fn greatest_fall<const COLUMNS: usize>(&self, node: u32, target: &[i16]) -> i16 {
        let row = &self.costs.as_chunks::<COLUMNS>().0[node as usize];
        let falls = row.iter().zip(&target[..COLUMNS]).map(|(from, to)| from.wrapping_sub(*to));
        if self.is_symmetric {
            falls.map(i16::wrapping_abs).fold(1, i16::max)
        } else {
            falls.fold(1, i16::max)
        }
    }

    fn row(&self, node: u32) -> &[i16] {
        &self.costs[node as usize * self.columns..][..self.columns]
    }
}

/// Dijkstra's algorithm with each step's cost rounded down by `shift` bits, so that a label takes four bytes. The costs are
/// still lower bounds. A label is twice its cost, and one more until its node is visited.
async fn flood(graph: &Graph, start: u32, direction: SearchDirection, shift: u32, labels: &mut [u32]) {
    slices::for_ranges(labels.len(), |range| labels[range].fill(UNREACHED << 1)).await;
    let (mut queue, mut batch) = (BucketQueue::default(), Vec::new());
    queue.reset(graph.usual_cost >> shift >> 1);
    labels[start as usize] = 1;
    queue.push(0, start);
    slices::repeat(|| {
        queue.take_lowest(&mut batch)?;
        visit_batch(graph, &batch, direction, shift, labels, &mut queue);
        Some(batch.len())
    })
    .await;
}

#[inline(never)]
fn visit_batch(
    graph: &Graph,
    batch: &[u32],
    direction: SearchDirection,
    shift: u32,
    labels: &mut [u32],
    queue: &mut BucketQueue,
) {
    let labels = Cell::from_mut(labels).as_slice_of_cells();
    for &node in batch {
        let label = labels[node as usize].get();
        if label & 1 == 0 {
            continue;
        }
        labels[node as usize].set(label - 1);
        let after =
            |step: u64| u64::from(label >> 1).saturating_add(step >> shift).min(u64::from(UNREACHED - 1));
        let improves = |next: u32, step: u64| after(step) < u64::from(labels[next as usize].get() >> 1);
        graph.each_step_if(
            node,
            direction,
            improves,
            #[inline(always)]
            |next, step| {
                if improves(next, step.cost) {
                    labels[next as usize].set((after(step.cost) as u32) << 1 | 1);
                    queue.push(after(step.cost), next);
                }
            },
        );
    }
}
