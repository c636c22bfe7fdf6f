//! A breadth-first search over straight lines. Of all the best routes that A* has measured, it picks one with
//! the fewest turns.

use super::graph::{Graph, SearchDirection};
use super::search::GraphSearch;
use crate::space::Measure;

const END: u32 = u32::MAX;

/// Working memory, kept between routes.
#[derive(Debug, Default)]
pub(super) struct FewestTurns {
    steps: Vec<LineStep>,
    /// For each node of `steps`, one more than the fewest straight runs to the goal. For any other it is 0.
    runs: Vec<u32>,
    /// The nodes from which a best route steps into a node. Each list ends with [`END`].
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
    /// Where its list begins in `sides`.
    first_side: u32,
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
        steps.drain(..).for_each(|step| runs[step.node as usize] = 0);
        if runs.len() < graph.nodes() {
            *runs = vec![0; graph.nodes()];
        }
        sides.clear();
        let first_side = list_best_steps_into(graph, search, goal, sides);
        steps.push(LineStep { node: goal, next: 0, runs_if_first: Some(0), first_side });
        runs[goal as usize] = 1;
        for origin in 0.. {
            let LineStep { node: corner, runs_if_first: Some(level), first_side, .. } =
                *steps.get(origin as usize)?
            else {
                continue;
            };
            for side in first_side as usize.. {
                if sides[side] == END {
                    break;
                }
                let (mut after, mut next, mut ahead) = (corner, origin, Some(sides[side]));
                while let Some(node) = ahead {
                    let known = runs[node as usize].checked_sub(1);
                    if known.is_some_and(|runs| runs <= level) {
                        break;
                    }
                    if node == start {
                        return Some(follow(steps, next));
                    }
                    runs[node as usize] = level + 2;
                    let first_side = list_best_steps_into(graph, search, node, sides);
                    steps.push(LineStep {
                        node,
                        next,
                        runs_if_first: known.is_none().then_some(level + 1),
                        first_side,
                    });
                    let mut own = sides[first_side as usize..sides.len() - 1].iter().copied();
                    ahead = own.find(|&before| graph.is_in_line([before, node, after]));
                    (after, next) = (node, steps.len() as u32 - 1);
                }
            }
        }
        None
    }
}

/// Adds a node's list to `sides`, and returns where it begins.
#[inline]
fn list_best_steps_into(graph: &Graph, search: &GraphSearch, node: u32, sides: &mut Vec<u32>) -> u32 {
    let (first, best, cost) = (sides.len() as u32, search.measure(node), search.cost(node));
    let is_saturated = best.is_some_and(Measure::is_saturated);
    let may_be_best = |before, least| (search.cost(before).saturating_add(least) <= cost) | is_saturated;
    graph.each_step_if(node, SearchDirection::Backwards, may_be_best, |before, step| {
        if search.measure(before).map(|measure| measure + step) == best {
            sides.push(before);
        }
    });
    sides.push(END);
    first
}

fn follow(steps: &[LineStep], first: u32) -> Vec<u32> {
    let indices =
        std::iter::successors(Some(first), |&index| (index != 0).then(|| steps[index as usize].next));
    indices.map(|index| steps[index as usize].node).collect()
}
