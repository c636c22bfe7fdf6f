//! One world made ready for searching, and the choice of search.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::graph::{Graph, Kind};
use super::grid_graph::GridGraph;
use super::landmarks::Landmarks;
use super::regions::Regions;
use super::search::Search;
use super::straightest::Straightest;
use super::tables::{Table, TableKey, Tables};
use super::{Blocked, Pair, Path};
use crate::space::Terrain;
use crate::space::grid::cells_needed;
use crate::space::jump::{JumpSearch, JumpTable};

/// In a world of up to this many nodes no table pays for itself.
const TINY: usize = 256;
/// Up to this many cells, a plain grid can afford the search that finds the fewest turns. Changing
/// it changes routes, and so [`crate::space::ROUTING_VERSION`].
const SMALL: usize = 4096;

/// Working memory for searches within a world.
#[derive(Debug, Default)]
pub(in crate::space) struct LocalScratch {
    pub(super) search: Search,
    straightest: Straightest,
    jumps: JumpSearch,
    /// What the latest `find` cost, in visits to a node.
    pub(super) work: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Want {
    /// The path's nodes may be left out, or be any best way's.
    Measure,
    Geometry,
}

#[derive(Debug)]
pub(super) struct World {
    pub graph: Graph,
    pub regions: Regions,
    /// Wherever one can stand, one can walk to and back from.
    pub is_one_region: bool,
    jumps: OnceLock<Option<JumpTable>>,
}

impl World {
    pub(super) fn new(terrain: &Terrain) -> Option<World> {
        let graph = Graph::new(terrain)?;
        let regions = Regions::new(&graph);
        let parts = (0..graph.nodes() as u32).filter(|&node| regions.representative(node) == node);
        let is_one_region = parts.filter(|&node| terrain.is_standable(node)).nth(1).is_none();
        Some(World { regions, is_one_region, graph, jumps: OnceLock::new() })
    }

    pub(super) fn is_tiny(&self) -> bool {
        self.graph.nodes() <= TINY
    }

    pub(super) fn is_symmetric_for(&self, pair: Pair) -> bool {
        self.graph.is_symmetric() && pair.blocked.nodes.is_empty()
    }

    pub(super) fn graph_with(&self, blocked: &Blocked) -> Cow<'_, Graph> {
        match blocked.nodes.as_slice() {
            [] => Cow::Borrowed(&self.graph),
            blocked => Cow::Owned(self.graph.without(blocked)),
        }
    }

    pub(super) fn find(
        &self,
        pair: Pair,
        want: Want,
        tables: &Tables,
        scratch: &mut LocalScratch,
    ) -> Option<Path> {
        scratch.work = 0;
        if let Some((grid, table)) = self.jumps(want) {
            if pair.blocked.nodes.is_empty() {
                return scratch.jump(grid, table, pair, want);
            }
            // Blocking only takes steps away, so a best way that misses every obstacle is still one.
            let usual = scratch.jump(grid, table, pair, Want::Geometry)?;
            if !cells_needed(grid.width, pair.from, &usual.nodes).any(|cell| pair.blocked.contains(cell)) {
                return Some(usual);
            }
            let (grid, table) = &*obstructed(grid, table, pair, tables);
            return scratch.jump(grid, table, pair, want);
        }
        let graph = self.graph_with(pair.blocked);
        self.seek(&graph, pair, tables, scratch);
        let measure = scratch.search.measure(pair.to)?;
        if want == Want::Measure {
            return Some(Path { measure, nodes: Vec::new() });
        }
        let nodes = scratch.straightest.pick(&graph, &scratch.search, pair.from, pair.to)?;
        let is_grid = matches!(graph.kind, Kind::Grid(_));
        Some(Path { measure, nodes: if is_grid { corners(&graph, pair.from, &nodes) } else { nodes } })
    }

    fn jumps(&self, want: Want) -> Option<(&GridGraph, &JumpTable)> {
        let threshold = if want == Want::Measure { TINY } else { SMALL };
        match &self.graph.kind {
            Kind::Grid(grid) if self.graph.nodes() > threshold => {
                Some((grid, self.jumps.get_or_init(|| JumpTable::new(grid)).as_ref()?))
            }
            _ => None,
        }
    }

    /// Runs A*, guided by the world's landmarks once it has earned them.
    fn seek(&self, graph: &Graph, pair: Pair, tables: &Tables, scratch: &mut LocalScratch) {
        let key = TableKey::Landmarks { world: pair.world };
        let landmarks = match (!self.is_tiny()).then(|| tables.get(key)).flatten() {
            Some(Table::Landmarks(landmarks)) => Some(landmarks),
            _ => None,
        };
        let is_complete = landmarks.as_ref().is_some_and(|landmarks| landmarks.is_complete());
        let (Pair { from, to, .. }, search) = (pair, &mut scratch.search);
        let straight = |node| graph.least_cost(node, to);
        let visited = match landmarks.as_ref().and_then(|landmarks| landmarks.estimate(to)) {
            Some(estimate) if is_complete => search.seek(graph, from, to, estimate),
            Some(estimate) => search.seek(graph, from, to, |node| estimate(node).max(straight(node))),
            None => search.seek(graph, from, to, straight),
        };
        scratch.work += visited;
        if !is_complete && !self.is_tiny() {
            tables.charge(key, graph.nodes(), visited, || {
                // The caller has yet to read the search above, so the flood needs one of its own.
                let search = &mut Search::default();
                Table::Landmarks(Arc::new(match landmarks {
                    Some(landmarks) => Landmarks::clone(&landmarks).grown(&self.graph, search),
                    None => Landmarks::new(&self.graph, self.regions.heartland(), search),
                }))
            });
        }
    }
}

impl LocalScratch {
    fn jump(&mut self, grid: &GridGraph, table: &JumpTable, pair: Pair, want: Want) -> Option<Path> {
        let found = self.jumps.find(grid, table, pair.from, pair.to);
        self.work += 2 * self.jumps.visited();
        let measure = found?;
        let nodes = (want == Want::Geometry).then(|| self.jumps.corners(grid, table, pair.from, pair.to));
        Some(Path { measure, nodes: nodes.unwrap_or_default() })
    }
}

/// A plain grid and its jumps with the pair's obstacles in place.
fn obstructed(
    grid: &GridGraph,
    table: &JumpTable,
    pair: Pair,
    tables: &Tables,
) -> Arc<(GridGraph, JumpTable)> {
    let key = TableKey::Jumps { world: pair.world, blocked: pair.blocked.id };
    if let Some(Table::Jumps(found)) = tables.get(key) {
        return found;
    }
    let narrowed = grid.without(&pair.blocked.nodes);
    let mended = table.mended(&narrowed, grid.cells_before(&pair.blocked.nodes));
    let bytes = mended.bytes() + 2 * narrowed.exits.len();
    let both = Arc::new((narrowed, mended));
    tables.keep(key, Table::Jumps(Arc::clone(&both)), bytes);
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
