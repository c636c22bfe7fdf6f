//! A breadth-first search over straight lines. Of all the best routes that A* has measured, it picks one with
//! the fewest turns.

use rustc_hash::FxHashMap;

use super::graph::{Graph, SearchDirection};
use super::search::GraphSearch;

/// Working memory, kept between routes.
#[derive(Debug, Default)]
pub(super) struct FewestTurns {
    steps: Vec<LineStep>,
    /// The fewest straight runs from each node seen so far to the goal.
    runs: FxHashMap<u32, u32>,
    sides: Vec<u32>,
}

/// A node on a straight line that the search has followed back from the goal.
#[derive(Clone, Copy, Debug)]
struct LineStep {
    node: u32,
    /// The index of the step that is one nearer to the goal.
    next: u32,
    /// The number of runs to the goal, if this is the first step on its node. Only such a step starts new
    /// lines.
    runs_if_first: Option<u32>,
}

impl FewestTurns {
    /// Returns the nodes after `start`, up to `goal`. The search spreads back from the goal one whole line at a
    /// time, so the first line to touch the start completes a route with the fewest lines.
    pub(super) fn pick(
        &mut self,
        graph: &Graph,
        search: &GraphSearch,
        start: u32,
        goal: u32,
    ) -> Option<Vec<u32>> {
        let FewestTurns { steps, runs, sides } = self;
        steps.clear();
        runs.clear();
        steps.push(LineStep { node: goal, next: 0, runs_if_first: Some(0) });
        runs.insert(goal, 0);
        for origin in 0.. {
            let LineStep { node: corner, runs_if_first: Some(level), .. } = *steps.get(origin as usize)?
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
                        return Some(follow(steps, next));
                    }
                    runs.insert(node, level + 1);
                    steps.push(LineStep { node, next, runs_if_first: known.is_none().then_some(level + 1) });
                    each_best_step_into(graph, search, node, |before| {
                        if ahead.is_none() && graph.is_in_line([before, node, after]) {
                            ahead = Some(before);
                        }
                    });
                    (after, next) = (node, steps.len() as u32 - 1);
                }
            }
        }
        None
    }
}

fn each_best_step_into(graph: &Graph, search: &GraphSearch, node: u32, mut visit: impl FnMut(u32)) {
    let best = search.measure(node);
    graph.each_step(node, SearchDirection::Backwards, |before, step| {
        if search.measure(before).map(|measure| measure + step) == best {
            visit(before);
        }
    });
}

fn follow(steps: &[LineStep], first: u32) -> Vec<u32> {
    let indices =
        std::iter::successors(Some(first), |&index| (index != 0).then(|| steps[index as usize].next));
    indices.map(|index| steps[index as usize].node).collect()
}
