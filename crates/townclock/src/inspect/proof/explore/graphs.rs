//! Keeps the graphs that later checks will read again. Everyone's together would take too much memory.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::day_graph::DayGraph;
use crate::inspect::proof::Prover;
use crate::state::EntityIx;

/// The most edges that are kept, at about 2 kB each, besides those of graphs that are sure to be read again.
const MOST_EDGES: usize = 150_000;
/// A smaller graph than this is quicker to build again, if it is ever needed, than to keep.
const MANY_EDGES: usize = 300;

#[derive(Default)]
pub(crate) struct Graphs {
    kept: BTreeMap<EntityIx, Rc<DayGraph>>,
    edges: usize,
}

impl Graphs {
    pub fn offer(&mut self, graph: DayGraph, is_needed: bool) {
        if is_needed {
            self.kept.insert(graph.npc, graph.into());
        } else if graph.days.len() >= MANY_EDGES {
            self.keep_if_room(graph.into());
        }
    }

    fn keep_if_room(&mut self, graph: Rc<DayGraph>) {
        if self.edges + graph.days.len() <= MOST_EDGES {
            self.edges += graph.days.len();
            self.kept.insert(graph.npc, graph);
        }
    }
}

impl Prover<'_> {
    /// Returns her graph, which has the same edges in the same order each time that it is built.
    pub fn graph_of(&mut self, npc: EntityIx) -> Rc<DayGraph> {
        self.graphs.kept.get(&npc).cloned().unwrap_or_else(|| {
            let graph = Rc::new(self.with_own_budget(|prover| prover.explore(npc)));
            self.graphs.keep_if_room(graph.clone());
            graph
        })
    }
}
