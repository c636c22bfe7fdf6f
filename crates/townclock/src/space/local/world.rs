//! One world prepared for searching, and the choice between JPS+, a hierarchy and A* for it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::bidirectional::BidirectionalSearch;
use super::busy_tables::BusyTables;
use super::fewest_turns::FewestTurns;
use super::graph::{Graph, GraphKind};
use super::grid_graph::GridGraph;
use super::hierarchy::HierarchySearch;

use super::search::GraphSearch;
use super::tables::{Table, TableCache, TableKey};
use super::{BlockedNodes, NodePair, Path};
use crate::space::jump::{JumpSearch, JumpTable};
use crate::space::mesh::MeshSearch;
use crate::space::regions::Regions;
use crate::space::slices::{self, SLICE, Task, at_once};
use crate::space::straight_run::cells_needed;
use crate::space::{Measure, Terrain, WorldId};

/// In a world of up to this many nodes no table pays for itself.
const TINY: usize = 256;
/// Up to this many cells, a plain grid can afford the search that finds the fewest turns. Changing
/// it changes routes, and so [`crate::space::ROUTING_VERSION`].
pub(super) const SMALL: usize = 4096;

/// After a search of more jump points than this, the path is worth keeping for when obstacles come.
const LONG_SEARCH: u64 = 512;

/// A search that builds a table does so many nodes of that for each that it visited,
const BUILD_RATE: u64 = 8;
/// but no more than so many passes over the world.
const MOST_PASSES: u64 = 2;

/// Working memory for searches within a world.
#[derive(Debug, Default)]
pub(in crate::space) struct LocalScratch {
    pub(super) search: GraphSearch,
    fewest_turns: FewestTurns,
    jumps: JumpSearch,
    hierarchy: HierarchySearch,
    /// What the latest `find` cost, in visits to a node.
    pub(super) work: u64,
    /// The best measure with nothing blocked, if the latest `find` came by it.
    pub(super) unblocked: Option<Measure>,
    pub(super) bidirectional: BidirectionalSearch,
    pub(super) mesh: MeshSearch,
}

/// How much of a path the caller needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PathDetail {
    /// Only the measure matters. The path's nodes may be missing.
    Measure,
    Geometry,
}

#[derive(Debug)]
pub(super) struct PreparedWorld {
    pub graph: Arc<Graph>,
    pub regions: Regions,
    /// Whether every walkable node can reach every other.
    pub is_one_region: bool,
    jumps: OnceLock<Option<JumpTable>>,
    pub busy: Arc<BusyTables>,
}

impl PreparedWorld {
    pub(super) async fn new(terrain: &Terrain) -> Option<PreparedWorld> {
        let graph = Arc::new(Graph::new(terrain).await?);
        let (regions, mut parts) = (graph.regions().await, 0);
        let count =
            |node| parts += u32::from(regions.representative(node) == node && terrain.is_standable(node));
        slices::for_each(graph.nodes(), count).await;
        Some(PreparedWorld {
            regions,
            is_one_region: parts <= 1,
            graph,
            jumps: OnceLock::new(),
            busy: Arc::default(),
        })
    }

    /// Builds the table of jumps ahead of the first search, if the world is to have one.
    pub(super) async fn prepare_jumps(&self) {
        if let (GraphKind::Grid(grid), None) = (&self.graph.kind, self.jumps.get()) {
            _ = self.jumps.set(JumpTable::new(grid).await);
        }
    }

    pub(super) fn is_tiny(&self) -> bool {
        self.graph.nodes() <= TINY
    }

    pub(super) fn is_symmetric_for(&self, pair: NodePair) -> bool {
        self.graph.is_symmetric() && pair.blocked.nodes.is_empty()
    }

    /// The key of a pair's [`KnownPath`](super::KnownPath).
    pub(super) fn key_of(&self, NodePair { world, from, to, .. }: NodePair) -> (WorldId, u32, u32) {
        if self.graph.is_symmetric() && from > to { (world, to, from) } else { (world, from, to) }
    }

    pub(super) fn graph_with(&self, blocked: &BlockedNodes) -> Cow<'_, Graph> {
        match blocked.nodes.as_slice() {
            [] => Cow::Borrowed(&*self.graph),
            blocked => Cow::Owned(self.graph.without(blocked)),
        }
    }

    /// As [`PreparedWorld::graph_with`], for a table that may wait its turn.
    pub(super) fn graph_later(&self, blocked: &BlockedNodes) -> impl Future<Output = Arc<Graph>> + use<> {
        let (graph, blocked) = (Arc::clone(&self.graph), blocked.nodes.clone());
        async move { if blocked.is_empty() { graph } else { Arc::new(graph.without(&blocked)) } }
    }

    pub(super) fn find(
        &self,
        pair: NodePair,
        detail: PathDetail,
        tables: &TableCache,
        scratch: &mut LocalScratch,
    ) -> Option<Path> {
        (scratch.work, scratch.unblocked) = (0, None);
        let path = self.search(pair, detail, tables, scratch);
        tables.queue.note_search(scratch.work);
        path
    }

    fn search(
        &self,
        pair: NodePair,
        detail: PathDetail,
        tables: &TableCache,
        scratch: &mut LocalScratch,
    ) -> Option<Path> {
        if let Some((grid, table)) = self.jumps(detail) {
            if pair.blocked.nodes.is_empty() {
                return scratch.jump(grid, table, pair, detail);
            }
            // Blocking only takes steps away, so a best route that misses every obstacle is still one.
            let usual = scratch.jump(grid, table, pair, PathDetail::Geometry)?;
            scratch.unblocked = Some(usual.measure);
            if !cells_needed(grid.width, pair.from, &usual.nodes).any(|cell| pair.blocked.contains(cell)) {
                return Some(usual);
            }
            let (grid, table) = &*with_obstacles(grid, table, pair, tables);
            return scratch.jump(grid, table, pair, detail);
        }
        let graph = self.graph_with(pair.blocked);
        if !self.search_hierarchy(&graph, pair, scratch) {
            self.a_star(&graph, pair, tables, scratch);
        }
        let measure = scratch.search.measure(pair.to)?;
        if detail == PathDetail::Measure {
            return Some(Path::along(measure, Vec::new()));
        }
        let nodes = scratch.fewest_turns.pick(&graph, &scratch.search, pair.from, pair.to)?;
        let is_grid = matches!(graph.kind, GraphKind::Grid(_));
        Some(Path::along(measure, if is_grid { corners(&graph, pair.from, &nodes) } else { nodes }))
    }

    fn jumps(&self, detail: PathDetail) -> Option<(&GridGraph, &JumpTable)> {
        let threshold = if detail == PathDetail::Measure { TINY } else { SMALL };
        match &self.graph.kind {
            GraphKind::Grid(grid) if self.graph.nodes() > threshold => {
                Some((grid, self.jumps.get_or_init(|| at_once(JumpTable::new(grid))).as_ref()?))
            }
            _ => None,
        }
    }

    pub(super) fn direct_length(&self, from: u32, to: u32) -> Option<u64> {
        let (grid, table) = self.jumps(PathDetail::Geometry)?;
        table.direct_length(grid, from, to)
    }

    /// Searches only the nodes of the routes that are cheapest with nothing blocked. Returns whether one of those is open.
    fn search_hierarchy(&self, graph: &Graph, pair: NodePair, scratch: &mut LocalScratch) -> bool {
        let (LocalScratch { search, hierarchy: marks, work, .. }, ends) = (scratch, [pair.from, pair.to]);
        let Some(cost) = self.busy.hierarchy().and_then(|hierarchy| marks.mark(hierarchy, ends)) else {
            return false;
        };
        search.prefetch(graph, marks.marked());
        *work += marks.visited() + search.a_star(graph, ends, |node| marks.is_marked(node), |_| 0);
        search.measure(pair.to).is_some_and(|found| found.cost == cost && !found.is_saturated())
    }

    /// Runs A*, with the world's landmarks as its heuristic once they are built.
    fn a_star(&self, graph: &Graph, pair: NodePair, tables: &TableCache, scratch: &mut LocalScratch) {
        let landmarks = (!self.is_tiny()).then(|| self.busy.landmarks());
        let (NodePair { world, from, to, .. }, search) = (pair, &mut scratch.search);
        let visited = match landmarks.as_ref().and_then(|landmarks| landmarks.estimate(to)) {
            Some(estimate) => search.a_star(graph, [from, to], |_| true, estimate),
            None => search.a_star(graph, [from, to], |_| true, |node| graph.least_cost(node, to)),
        };
        scratch.work += visited;
        if self.is_tiny()
            || search.measure(to).is_none()
            || !self.busy.charge(&self.graph, to, visited, tables)
        {
            return;
        }
        if tables.queue.may_build_now(graph.nodes()) {
            let nodes = (visited * BUILD_RATE).min(graph.nodes() as u64 * MOST_PASSES);
            _ = (0..=nodes / SLICE as u64).all(|_| self.busy.build_slice());
        } else {
            tables.queue.push(TableKey::Busy { world }, || {
                let busy = Arc::clone(&self.busy);
                Task::new(async move {
                    slices::repeat(|| busy.build_slice().then_some(SLICE)).await;
                    None
                })
            });
        }
    }
}

impl LocalScratch {
    fn jump(
        &mut self,
        grid: &GridGraph,
        table: &JumpTable,
        pair: NodePair,
        detail: PathDetail,
    ) -> Option<Path> {
        let found = self.jumps.find(grid, table, pair.from, pair.to);
        self.work += 2 * self.jumps.visited();
        let measure = found?;
        let nodes = (detail == PathDetail::Geometry || self.jumps.visited() > LONG_SEARCH)
            .then(|| self.jumps.corners(grid, table, pair.from, pair.to));
        Some(Path::along(measure, nodes.unwrap_or_default()))
    }
}

/// Returns a plain grid and its jump table with the pair's obstacles applied.
fn with_obstacles(
    grid: &GridGraph,
    table: &JumpTable,
    pair: NodePair,
    tables: &TableCache,
) -> Arc<(GridGraph, JumpTable)> {
    let key = TableKey::Jumps { world: pair.world, blocked: pair.blocked.id };
    if let Some(Table::Jumps(found)) = tables.get(key) {
        return found;
    }
    let blocked_grid = grid.without(&pair.blocked.nodes);
    let updated = table.updated(&blocked_grid, grid.cells_before(&pair.blocked.nodes));
    let both = Arc::new((blocked_grid, updated));
    tables.keep(key, Table::Jumps(Arc::clone(&both)));
    both
}

/// The cells at which a walk turns or ends.
fn corners(graph: &Graph, from: u32, cells: &[u32]) -> Vec<u32> {
    let turns = |&(index, &cell): &(usize, &u32)| {
        let before = index.checked_sub(1).map_or(from, |before| cells[before]);
        cells.get(index + 1).is_none_or(|&after| !graph.is_in_line([before, cell, after]))
    };
    cells.iter().enumerate().filter(turns).map(|(_, &cell)| cell).collect()
}
