//! Witness searches, by Dijkstra's algorithm: is there a way round a node that is strictly cheaper than two of its edges?

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Edge;
use crate::space::slices;

/// A search gives up after this many nodes, which at worst adds a needless shortcut.
const MOST_VISITS: usize = 1000;

pub(super) struct WitnessSearch {
    costs: Vec<u64>,
    seen: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// The nodes to which no cheaper way is known yet, each with the cost to beat. The dearest is last.
    targets: Vec<(u64, u32)>,
}

impl WitnessSearch {
    pub(super) async fn new(nodes: usize) -> WitnessSearch {
        let costs = slices::collect(nodes, |_| u64::MAX).await;
        WitnessSearch { costs, seen: Vec::new(), queue: BinaryHeap::new(), targets: Vec::new() }
    }

    /// Looks for ways from the far end of `entry` to the far ends of `exits`, and returns how many edges it visited.
    pub(super) fn run(&mut self, graph: &[Vec<Edge>], avoided: u32, entry: Edge, exits: &[Edge]) -> usize {
        self.seen.drain(..).for_each(|node| self.costs[node as usize] = u64::MAX);
        self.queue.clear();
        self.targets.clear();
        self.targets.extend(exits.iter().map(|exit| (entry.cost.saturating_add(exit.cost), exit.other)));
        self.targets.sort_unstable();
        self.reach(entry.other, 0);
        let (mut visits, mut work) = (0, exits.len());
        while let Some(Reverse((cost, node))) = self.queue.pop() {
            if cost > self.costs[node as usize] {
                continue;
            }
            while self.targets.pop_if(|(to_beat, target)| self.costs[*target as usize] < *to_beat).is_some() {
            }
            let limit = self.targets.last().map_or(0, |&(to_beat, _)| to_beat);
            if cost >= limit || visits == MOST_VISITS {
                break;
            }
            (visits, work) = (visits + 1, work + graph[node as usize].len());
            for edge in &graph[node as usize] {
                let cost = cost.saturating_add(edge.cost);
                if cost < self.costs[edge.other as usize].min(limit) && edge.other != avoided {
                    self.reach(edge.other, cost);
                }
            }
        }
        work
    }

    /// Whether these two edges in a row are part of no cheapest route, as far as the latest search shows.
    pub(super) fn beats(&self, entry: Edge, exit: Edge) -> bool {
        exit.other == entry.other || self.costs[exit.other as usize] < entry.cost.saturating_add(exit.cost)
    }

    #[inline]
    fn reach(&mut self, node: u32, cost: u64) {
        self.costs[node as usize] = cost;
        self.seen.push(node);
        self.queue.push(Reverse((cost, node)));
    }
}
