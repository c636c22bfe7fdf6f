//! Finds the branches of a town: the biconnected components of the graph of worlds, by Hopcroft and Tarjan's
//! depth-first search.

use std::cmp::Reverse;

use super::Link;
use crate::space::WorldId;

/// A group of worlds whose only route to the rest of the town leads through `parent`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub parent: WorldId,
    /// Its world, if it has just one. Branches that are attached to it do not count.
    pub only_world: Option<WorldId>,
}

#[derive(Debug)]
pub(super) struct Branches {
    /// Inner branches come before those that hold them.
    branches: Vec<Branch>,
    /// The branch of each world. It is `None` for the root, which is the world with the most portals.
    branch_of: Vec<Option<u32>>,
}

impl Branches {
    /// The search keeps its own stack, since a long chain of worlds would overflow the call stack.
    pub(super) fn new(worlds: usize, links: &[Link]) -> Branches {
        let mut neighbours = vec![Vec::new(); worlds];
        for link in links {
            let (from, to) = (link.from.world.0 as usize, link.to.world.0 as usize);
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        let mut hubs: Vec<usize> = (0..worlds).collect();
        hubs.sort_by_key(|&world| Reverse(neighbours[world].len()));

        let mut found = Branches { branches: Vec::new(), branch_of: vec![None; worlds] };
        // Each world's depth, and its low point: the least depth that an edge from it or a descendant reaches.
        let mut depth: Vec<Option<usize>> = vec![None; worlds];
        let mut low = vec![0; worlds];
        let mut unplaced = Vec::new();
        for hub in hubs {
            depth[hub].get_or_insert(0);
            let mut stack = vec![hub];
            while let Some(&world) = stack.last() {
                match neighbours[world].pop().map(|next| (next, depth[next])) {
                    Some((_, Some(seen))) => low[world] = low[world].min(seen),
                    Some((next, None)) => {
                        (depth[next], low[next]) = (Some(stack.len()), stack.len());
                        stack.push(next);
                        unplaced.push(next);
                    }
                    None => {
                        stack.pop();
                        let Some(&parent) = stack.last() else { break };
                        low[parent] = low[parent].min(low[world]);
                        if low[world] + 1 >= stack.len() {
                            let first = unplaced.iter().rposition(|&other| other == world).unwrap_or(0);
                            found.add(parent, &unplaced.split_off(first));
                        }
                    }
                }
            }
        }
        found
    }

    fn add(&mut self, parent: usize, worlds: &[usize]) {
        for &world in worlds {
            self.branch_of[world] = Some(self.branches.len() as u32);
        }
        let only_world = (worlds.len() == 1).then(|| WorldId(worlds[0] as u32));
        self.branches.push(Branch { parent: WorldId(parent as u32), only_world });
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Branch> {
        self.branches.iter()
    }

    /// Returns the branch that holds `inner`, if its parent is `outer`.
    pub(super) fn between(&self, outer: WorldId, inner: WorldId) -> Option<u32> {
        self.branch_of[inner.0 as usize].filter(|&branch| self.branches[branch as usize].parent == outer)
    }

    pub(super) fn parent_of(&self, world: WorldId) -> Option<WorldId> {
        Some(self.branches[self.branch_of[world.0 as usize]? as usize].parent)
    }

    /// Returns the branches that hold a world, from the innermost out.
    pub(super) fn around(&self, world: WorldId) -> impl Iterator<Item = u32> {
        let outer = |&branch: &u32| self.branch_of[self.branches[branch as usize].parent.0 as usize];
        std::iter::successors(self.branch_of[world.0 as usize], outer)
    }
}
