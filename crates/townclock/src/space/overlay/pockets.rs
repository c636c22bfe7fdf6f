//! Finds which worlds hang off which: the biconnected components of the graph of worlds.

use std::cmp::Reverse;

use super::Link;
use crate::space::WorldId;

/// Worlds whose only way to the rest of the town leads through `head`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pocket {
    pub head: WorldId,
    /// Set if there is just one, not counting the pockets that hang off it in turn.
    pub only_world: Option<WorldId>,
}

#[derive(Debug)]
pub(super) struct Pockets {
    /// Inner pockets come before those that hold them.
    pockets: Vec<Pocket>,
    /// For each world. None for the hub of a town: the world with the most portals.
    pocket_of: Vec<Option<u32>>,
}

impl Pockets {
    /// A depth-first walk on a stack of its own, since worlds may form a chain of any length.
    pub(super) fn new(worlds: usize, links: &[Link]) -> Pockets {
        let mut neighbours = vec![Vec::new(); worlds];
        for link in links {
            let (from, to) = (link.from.world.0 as usize, link.to.world.0 as usize);
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        let mut hubs: Vec<usize> = (0..worlds).collect();
        hubs.sort_by_key(|&world| Reverse(neighbours[world].len()));

        let mut found = Pockets { pockets: Vec::new(), pocket_of: vec![None; worlds] };
        // Each world's depth in the walk, and the least depth that it or a world below it touches.
        let mut depth: Vec<Option<usize>> = vec![None; worlds];
        let mut touches = vec![0; worlds];
        let mut unplaced = Vec::new();
        for hub in hubs {
            depth[hub].get_or_insert(0);
            let mut trail = vec![hub];
            while let Some(&world) = trail.last() {
                match neighbours[world].pop().map(|next| (next, depth[next])) {
                    Some((_, Some(seen))) => touches[world] = touches[world].min(seen),
                    Some((next, None)) => {
                        (depth[next], touches[next]) = (Some(trail.len()), trail.len());
                        trail.push(next);
                        unplaced.push(next);
                    }
                    None => {
                        trail.pop();
                        let Some(&head) = trail.last() else { break };
                        touches[head] = touches[head].min(touches[world]);
                        if touches[world] + 1 >= trail.len() {
                            let first = unplaced.iter().rposition(|&other| other == world).unwrap_or(0);
                            found.add(head, &unplaced.split_off(first));
                        }
                    }
                }
            }
        }
        found
    }

    fn add(&mut self, head: usize, worlds: &[usize]) {
        for &world in worlds {
            self.pocket_of[world] = Some(self.pockets.len() as u32);
        }
        let only_world = (worlds.len() == 1).then(|| WorldId(worlds[0] as u32));
        self.pockets.push(Pocket { head: WorldId(head as u32), only_world });
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Pocket> {
        self.pockets.iter()
    }

    /// The pocket that holds `inner`, if it hangs off `outer`.
    pub(super) fn between(&self, outer: WorldId, inner: WorldId) -> Option<u32> {
        self.pocket_of[inner.0 as usize].filter(|&pocket| self.pockets[pocket as usize].head == outer)
    }

    /// The pockets that hold a world, from the innermost out.
    pub(super) fn around(&self, world: WorldId) -> impl Iterator<Item = u32> {
        let outer = |&pocket: &u32| self.pocket_of[self.pockets[pocket as usize].head.0 as usize];
        std::iter::successors(self.pocket_of[world.0 as usize], outer)
    }
}
