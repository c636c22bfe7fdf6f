//! Builds a hierarchy by contracting nodes, the least important first. Two edges through a node become a shortcut unless
//! there is a strictly cheaper way round it. Priorities are updated lazily.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::witness::WitnessSearch;
use super::{Edge, Expansion, Hierarchy, NONE, Side};
use crate::space::local::adjacency::Adjacency;
use crate::space::local::graph::{Graph, SearchDirection};
use crate::space::slices::{self, SLICE};

/// A graph that takes more than this many edge visits a node has no good hierarchy.
const MOST_WORK: u64 = 20_000;
/// Nor has one in which a node has more edges than this.
const MOST_EDGES: usize = 512;
/// A node's priority is this for each level of contracted nodes below it, which keeps searches short,
const PER_LEVEL: u32 = 100;
/// and this for each of its edges,
const PER_EDGE: u32 = 60;
/// and this for each shortcut that an edge would become. Those keep the graph sparse.
const PER_SHORTCUT: u32 = 1000;

struct Contraction {
    /// The edges that leave each node that is left, and those that come to it unless the graph is symmetric.
    sides: Vec<Vec<Vec<Edge>>>,
    /// Likewise the edges that each contracted node had, with that node.
    removed: Vec<Vec<(u32, Edge)>>,
    expansions: Vec<Expansion>,
    /// The shortcuts that the latest node to be tried needs, each as the edges into it and out of it.
    shortcuts: Vec<[Edge; 2]>,
    witness: WitnessSearch,
    /// How many edges have been visited in all, and by the last pause.
    work: [u64; 2],
}

/// What decides when a node is contracted.
struct Importance {
    level: u32,
    /// The part of its priority that counts shortcuts, as it was when the node was last tried.
    growth: u32,
    /// Its entries in the queue with any other priority are out of date.
    queued: Option<u32>,
}

impl Hierarchy {
    /// Returns `None` if it would take too much time or memory.
    pub(in crate::space::local) async fn new(graph: Arc<Graph>) -> Option<Hierarchy> {
        let mut contraction = Contraction::new(&graph).await;
        let order = contraction.contract_all(&graph).await;
        let Contraction { sides: left, removed, mut expansions, .. } = contraction;
        for side in left {
            slices::discard(side).await;
        }
        let (nodes, mut ranks, mut sides) = (order?, vec![0; graph.nodes()], Vec::new());
        slices::for_each(nodes.len(), |rank| ranks[nodes[rank as usize] as usize] = rank).await;
        for edges in removed {
            let listed = |index: u32, is_upward| {
                let (node, edge) = edges[index as usize];
                let [low, high] = [node, edge.other].map(|node| ranks[node as usize]);
                if is_upward {
                    (low, Edge { other: high, ..edge })
                } else {
                    (high, Edge { other: low, ..edge })
                }
            };
            sides.push(Side {
                upward: Adjacency::new(nodes.len(), edges.len(), |index| listed(index, true)).await,
                downward: Adjacency::new(nodes.len(), edges.len(), |index| listed(index, false)).await,
            });
            slices::discard(edges).await;
        }
        expansions.shrink_to_fit();
        Some(Hierarchy { ranks, nodes, sides, expansions })
    }
}

impl Contraction {
    async fn new(graph: &Graph) -> Contraction {
        let mut sides = Vec::new();
        for _ in 0..if graph.is_symmetric() { 1 } else { 2 } {
            // An allocator puts off merging the smallest free blocks, and then merges them all in one call.
            sides.push(slices::collect(graph.nodes(), |_| Vec::with_capacity(8)).await);
        }
        Contraction {
            // With room from the start, no slice has to move them.
            removed: sides.iter().map(|_| Vec::with_capacity(8 * graph.nodes())).collect(),
            sides,
            expansions: Vec::with_capacity(8 * graph.nodes()),
            shortcuts: Vec::new(),
            witness: WitnessSearch::new(graph.nodes()).await,
            work: [0; 2],
        }
    }

    /// Returns the nodes in the order of their contraction.
    async fn contract_all(&mut self, graph: &Graph) -> Option<Vec<u32>> {
        let nodes = graph.nodes();
        let (mut queue, mut order) = (BinaryHeap::with_capacity(4 * nodes), Vec::with_capacity(nodes));
        for node in 0..nodes as u32 {
            let mut fits = Some(());
            graph.each_step(node, SearchDirection::Forwards, |other, step| {
                if other != node {
                    fits =
                        fits.and_then(|()| self.add(node, Edge { other, expansion: NONE, cost: step.cost }));
                }
            });
            fits?;
            spend(&mut self.work, 32).await;
        }
        let mut importances = slices::collect(nodes, |node| {
            let mut own = Importance { level: 0, growth: 0, queued: None };
            own.enqueue(node as u32, self.edges(node as u32), &mut queue);
            own
        })
        .await;
        let mut neighbours = Vec::new();
        while let Some(Reverse((priority, node))) = queue.pop() {
            let own = &mut importances[node as usize];
            if own.queued == Some(priority) {
                self.find_shortcuts(node).await;
                own.growth =
                    PER_SHORTCUT * (self.shortcuts.len() / self.sides.len()) as u32 / self.edges(node).max(1);
                own.queued = None;
                if own.priority(self.edges(node)) <= priority {
                    let level = own.level.saturating_add(1);
                    order.push(node);
                    self.contract(node, &mut neighbours)?;
                    for &other in &neighbours {
                        importances[other as usize].level = importances[other as usize].level.max(level);
                    }
                } else {
                    neighbours.push(node);
                }
                for node in neighbours.drain(..) {
                    importances[node as usize].enqueue(node, self.edges(node), &mut queue);
                }
            }
            spend(&mut self.work, 32).await;
            if self.work[0] > MOST_WORK * nodes as u64
                || self.bytes(nodes) > Hierarchy::most_bytes(graph).min(u32::MAX as usize)
            {
                return None;
            }
        }
        slices::discard(importances).await;
        Some(order)
    }

    fn edges(&self, node: u32) -> u32 {
        (self.sides.iter().map(|side| side[node as usize].len()).sum::<usize>() / self.sides.len()) as u32
    }

    /// What the hierarchy takes so far.
    fn bytes(&self, nodes: usize) -> usize {
        let side = |edges: &Vec<_>| 2 * (edges.len() * size_of::<Edge>() + nodes * size_of::<u32>());
        self.removed.iter().map(side).sum::<usize>()
            + size_of_val(&*self.expansions)
            + 2 * nodes * size_of::<u32>()
    }

    /// Fills `shortcuts` with those that contracting this node needs.
    async fn find_shortcuts(&mut self, node: u32) {
        let Contraction { sides, shortcuts, witness, work, .. } = self;
        let (exits, entries) = (&sides[0][node as usize], &sides[sides.len() - 1][node as usize]);
        shortcuts.clear();
        for (index, &entry) in entries.iter().enumerate() {
            // In a symmetric graph one shortcut serves both directions.
            let exits = if sides.len() == 1 { &exits[..index] } else { exits };
            spend(work, witness.run(&sides[0], node, entry, exits)).await;
            shortcuts
                .extend(exits.iter().filter(|&&exit| !witness.beats(entry, exit)).map(|&exit| [entry, exit]));
        }
    }

    /// Replaces a node with `shortcuts`, and lists its neighbours.
    fn contract(&mut self, node: u32, neighbours: &mut Vec<u32>) -> Option<()> {
        for (side, opposite) in (0..self.sides.len()).zip((0..self.sides.len()).rev()) {
            for edge in std::mem::take(&mut self.sides[side][node as usize]) {
                self.sides[opposite][edge.other as usize].retain(|edge| edge.other != node);
                self.removed[side].push((node, edge));
                neighbours.push(edge.other);
            }
        }
        while let Some([entry, exit]) = self.shortcuts.pop() {
            let expansion = self.expansion([entry.expansion, exit.expansion], node);
            self.add(
                entry.other,
                Edge { other: exit.other, expansion, cost: entry.cost.saturating_add(exit.cost) },
            )?;
        }
        Some(())
    }

    /// Of two edges between the same nodes the cheaper stays, and stands for both if they tie. Returns `None` if a node has
    /// too many.
    fn add(&mut self, from: u32, mut edge: Edge) -> Option<()> {
        match self.sides[0][from as usize].iter().find(|old| old.other == edge.other).copied() {
            Some(old) if old.cost < edge.cost => return Some(()),
            Some(old) if old.cost == edge.cost && old.expansion != NONE => {
                edge.expansion = self.expansion([old.expansion, edge.expansion], NONE);
            }
            _ => {}
        }
        for (side, node, other) in [(0, from, edge.other), (self.sides.len() - 1, edge.other, from)] {
            let edges = &mut self.sides[side][node as usize];
            edges.retain(|old| old.other != other);
            edges.push(Edge { other, ..edge });
            self.work[0] += edges.len() as u64;
            (edges.len() <= MOST_EDGES).then_some(())?;
        }
        Some(())
    }

    fn expansion(&mut self, parts: [u32; 2], middle: u32) -> u32 {
        self.expansions.push(Expansion { parts, middle });
        self.expansions.len() as u32 - 1
    }
}

impl Importance {
    fn priority(&self, edges: u32) -> u32 {
        self.level.saturating_mul(PER_LEVEL).saturating_add(PER_EDGE * edges + self.growth)
    }

    fn enqueue(&mut self, node: u32, edges: u32, queue: &mut BinaryHeap<Reverse<(u32, u32)>>) {
        let priority = self.priority(edges);
        if self.queued.replace(priority) != Some(priority) {
            queue.push(Reverse((priority, node)));
        }
    }
}

/// Counts visits to edges, and pauses once they make a slice.
async fn spend([work, at_pause]: &mut [u64; 2], edges: usize) {
    *work += edges as u64;
    if *work - *at_pause > 8 * SLICE as u64 {
        *at_pause = *work;
        slices::pause().await;
    }
}
