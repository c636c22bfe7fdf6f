//! Picks, among all the best ways that a search has measured, one with the fewest turns.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Sense};
use super::search::Search;

/// Working memory, kept between routes.
#[derive(Debug, Default)]
pub(super) struct Straightest {
    trail: Vec<Footprint>,
    /// The fewest straight runs from each node seen so far to the goal.
    runs: FxHashMap<u32, u32>,
    sides: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Footprint {
    node: u32,
    /// The footprint one step nearer to the goal.
    next: u32,
    /// Only the first footprint on a node sends out lines of its own.
    runs_if_first: Option<u32>,
}

impl Straightest {
    /// The nodes after `start`, up to `goal`. It spreads back from the goal along whole straight lines,
    /// breadth first, so the first line to touch the start ends a way with the fewest of them.
    pub(super) fn pick(&mut self, graph: &Graph, search: &Search, start: u32, goal: u32) -> Option<Vec<u32>> {
        let Straightest { trail, runs, sides } = self;
        trail.clear();
        runs.clear();
        trail.push(Footprint { node: goal, next: 0, runs_if_first: Some(0) });
        runs.insert(goal, 0);
        for origin in 0.. {
            let Footprint { node: corner, runs_if_first: Some(level), .. } = *trail.get(origin as usize)?
            else {
                continue;
            };
            sides.clear();
            each_best_step_into(graph, search, corner, |before| sides.push(before));
            for &side in sides.iter() {
                let (mut after, mut next, mut ahead) = (corner, origin, Some(side));
                while let Some(node) = ahead.take() {
                    let known = runs.get(&node).copied();
                    if known.is_some_and(|runs| runs <= level) {
                        break;
                    }
                    if node == start {
                        return Some(follow(trail, next));
                    }
                    runs.insert(node, level + 1);
                    trail.push(Footprint { node, next, runs_if_first: known.is_none().then_some(level + 1) });
                    each_best_step_into(graph, search, node, |before| {
                        if ahead.is_none() && graph.is_in_line([before, node, after]) {
                            ahead = Some(before);
                        }
                    });
                    (after, next) = (node, trail.len() as u32 - 1);
                }
            }
        }
        None
    }
}

fn each_best_step_into(graph: &Graph, search: &Search, node: u32, mut visit: impl FnMut(u32)) {
    let best = search.measure(node);
    graph.each_step(node, Sense::Backwards, |before, step| {
        if search.measure(before).map(|measure| measure + step) == best {
            visit(before);
        }
    });
}

fn follow(trail: &[Footprint], first: u32) -> Vec<u32> {
    let indices =
        std::iter::successors(Some(first), |&index| (index != 0).then(|| trail[index as usize].next));
    indices.map(|index| trail[index as usize].node).collect()
}
