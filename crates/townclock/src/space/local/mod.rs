//! Routing within one world, without portals. This file picks the cheapest means to each answer: connected
//! regions, a cache, a distance field or a search.

mod adjacency;
mod bidirectional;
mod blocked;
mod bucket_queue;
mod build_queue;
mod busy_tables;
mod diameter;
mod fewest_turns;
mod field;
mod graph;
pub(super) mod grid_graph;
mod hierarchy;
mod known_path;
mod landmarks;
mod meshes;
mod multi_world;
mod network_graph;
mod portal_index;

mod lattice_graph;
mod search;
mod solids;
mod spare_time;
mod tables;
mod world;

use std::sync::{Arc, Mutex, OnceLock};

pub(super) use self::blocked::BlockedNodes;
use self::field::DistanceField;
use self::graph::SearchDirection;
use self::known_path::KnownPath;
use self::meshes::MeshPairKey;
pub(super) use self::portal_index::{PortalIndex, Room};

use self::spare_time::WorldsAhead;
use self::tables::{Table, TableCache, TableKey};
pub(super) use self::world::LocalScratch;
use self::world::{PathDetail, PreparedWorld};
use super::cache::Cache;
use super::mesh::{Line, Mesh};
use super::slices::at_once;
use super::{Atlas, Measure, Point, Site, WorldId};

/// An origin and a destination in one world, with that world's blocked nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodePair<'a> {
    pub world: WorldId,
    pub from: u32,
    pub to: u32,
    /// The very point of each end that is within an area of a mesh.
    pub within: [Option<&'a Point>; 2],
    pub blocked: &'a BlockedNodes,
}

impl<'a> NodePair<'a> {
    pub(super) fn new(from: Site, to: Site, blocked: &'a BlockedNodes) -> NodePair<'a> {
        NodePair { world: from.world, from: from.node, to: to.node, within: [None; 2], blocked }
    }
}

/// A best route within a world.
#[derive(Debug, Default)]
pub(super) struct Path {
    pub measure: Measure,
    /// The nodes after the origin: the corners among squares, and otherwise every node.
    pub nodes: Vec<u32>,
    /// What a route over a mesh has in place of nodes.
    pub lines: Vec<Line>,
}

impl Path {
    fn along(measure: Measure, nodes: Vec<u32>) -> Path {
        Path { measure, nodes, lines: Vec::new() }
    }
}

/// Finds routes that stay within one world.
#[derive(Debug)]
pub(super) struct LocalRouter {
    atlas: Arc<Atlas>,
    /// Prepared on first use. None for a mesh, or a world with no geometry.
    worlds: Vec<OnceLock<Option<Arc<PreparedWorld>>>>,
    worlds_ahead: Mutex<WorldsAhead>,
    measures: Cache<(WorldId, u32, u32, u64), Option<Measure>>,
    mesh_measures: Cache<MeshPairKey, Option<Measure>>,
    known_paths: Cache<(WorldId, u32, u32), KnownPath>,
    tables: TableCache,
    portal_index: OnceLock<PortalIndex>,
    portal_edges: OnceLock<bidirectional::PortalEdges>,
    diameters: OnceLock<Option<diameter::Diameters>>,
}

/// What is known of a pair before any search.
enum Precheck<'a> {
    NoRoute,
    NoDistance,
    NeedsSearch(&'a PreparedWorld),
    OnMesh(&'a Mesh),
    HasSolidEnd,
}

impl LocalRouter {
    /// `budget` is for its caches. `spare_bytes` limits both the worlds that are prepared ahead, and the larger tables of
    /// busy ones.
    pub(super) fn new(atlas: Arc<Atlas>, budget: usize, spare_bytes: usize) -> LocalRouter {
        let for_meshes =
            if atlas.worlds().iter().any(|world| world.mesh().is_some()) { budget / 8 } else { 0 };
        LocalRouter {
            worlds: atlas.worlds().iter().map(|_| OnceLock::new()).collect(),
            atlas,
            worlds_ahead: WorldsAhead::new(spare_bytes).into(),
            measures: Cache::sharded(budget / 8),
            mesh_measures: Cache::sharded(for_meshes),
            known_paths: Cache::sharded(budget / 4 - for_meshes),
            tables: TableCache::new(budget - budget / 8 - budget / 4, spare_bytes),
            portal_index: OnceLock::new(),
            portal_edges: OnceLock::new(),
            diameters: OnceLock::new(),
        }
    }

    /// Takes over the prepared worlds of a router whose atlas this one's begins with.
    pub(super) fn share_worlds(&mut self, earlier: &LocalRouter) {
        self.worlds[..earlier.worlds.len()].clone_from_slice(&earlier.worlds);
    }

    /// Takes over each prepared world that has the same number and the same ground.
    pub(super) fn share_equal_worlds(&mut self, other: &LocalRouter) {
        let terrains = self.atlas.worlds().iter().zip(other.atlas.worlds());
        for ((own, others), (ground, other_ground)) in self.worlds.iter_mut().zip(&other.worlds).zip(terrains)
        {
            if ground == other_ground {
                own.clone_from(others);
            }
        }
    }

    pub(super) fn portal_index(&self) -> &PortalIndex {
        self.portal_index.get_or_init(|| PortalIndex::new(&self.atlas))
    }

    /// Returns a lower bound on the cost, or `None` if there is surely no route. It never depends on a cache.
    pub(super) fn least_cost(&self, pair: NodePair) -> Option<u64> {
        match self.precheck(pair) {
            Precheck::NoRoute => None,
            Precheck::NoDistance => Some(0),
            Precheck::NeedsSearch(world) => Some(world.graph.least_cost(pair.from, pair.to)),
            Precheck::OnMesh(mesh) => Some(self.least_cost_on_mesh(mesh, pair)),
            Precheck::HasSolidEnd => self
                .pairs_beside(pair)
                .filter_map(|(inner, steps)| Some(self.least_cost(inner)?.saturating_add(steps.cost)))
                .min(),
        }
    }

    /// How many columns of landmarks a world has, and whether it has a hierarchy.
    #[cfg(test)]
    pub(super) fn busy_tables(&self, world: WorldId) -> (usize, bool) {
        let busy = self.world(world).map(|world| &world.busy);
        busy.map_or((0, false), |busy| (busy.landmarks().count(), busy.hierarchy().is_some()))
    }

    pub(super) fn nodes_in(&self, world: WorldId) -> usize {
        self.atlas.terrain(world).nodes()
    }

    /// Returns the site that represents this one's region while nothing in its world is blocked.
    pub(super) fn representative(&self, site: Site) -> Site {
        let regions = self
            .world(site.world)
            .map(|world| &world.regions)
            .or_else(|| Some(self.atlas.terrain(site.world).mesh()?.regions()));
        Site { node: regions.map_or(0, |regions| regions.representative(site.node)), ..site }
    }

    pub(super) fn is_mesh(&self, world: WorldId) -> bool {
        self.atlas.terrain(world).mesh().is_some()
    }

    pub(super) fn is_large_grid(&self, world: WorldId) -> bool {
        self.atlas.terrain(world).grid().is_some_and(|grid| grid.tiling().is_none())
            && self.nodes_in(world) > world::SMALL
    }

    /// The length between two cells of a large plain grid with nothing blocked, if one turn is enough.
    pub(super) fn direct_length(&self, from: Site, to: Site) -> Option<u64> {
        self.world(from.world)?.direct_length(from.node, to.node)
    }

    pub(super) fn is_one_region(&self, world: WorldId) -> bool {
        let terrain = self.atlas.terrain(world);
        terrain.solids().next().is_none()
            && self.world(world).map_or(terrain.mesh().is_none(), |world| world.is_one_region)
    }

    pub(super) fn reaches(&self, pair: NodePair, scratch: &mut LocalScratch) -> bool {
        let world = match self.precheck(pair) {
            Precheck::NoRoute => return false,
            Precheck::NoDistance => return true,
            Precheck::HasSolidEnd => {
                return self.pairs_beside(pair).any(|(inner, _)| self.reaches(inner, scratch));
            }
            Precheck::OnMesh(mesh) => {
                let known =
                    mesh.regions().reaches(pair.from, pair.to).filter(|_| pair.blocked.nodes.is_empty());
                return known.unwrap_or_else(|| self.measure_on_mesh(mesh, pair, scratch).is_some());
            }
            Precheck::NeedsSearch(world) => world,
        };
        let key = TableKey::Regions { world: pair.world, blocked: pair.blocked.id };
        let is_clear = pair.blocked.nodes.is_empty();
        let table = if is_clear { None } else { self.tables.get(key) };
        let known = match &table {
            Some(Table::Regions(regions)) => regions.reaches(pair.from, pair.to),
            _ => world.regions.reaches(pair.from, pair.to).filter(|_| is_clear),
        };
        known.unwrap_or_else(|| {
            scratch.work = 0;
            let found = self.measure(pair, scratch).is_some();
            if !is_clear && table.is_none() {
                self.tables.charge(key, world.graph.nodes(), scratch.work + 1, || {
                    let graph = world.graph_later(pair.blocked);
                    async { Table::Regions(Arc::new(graph.await.regions().await)) }
                });
            }
            found
        })
    }

    pub(super) fn measure(&self, mut pair: NodePair, scratch: &mut LocalScratch) -> Option<Measure> {
        let world = match self.precheck(pair) {
            Precheck::NoRoute => return None,
            Precheck::NoDistance => return Some(Measure::default()),
            Precheck::HasSolidEnd => return self.best_beside(pair, scratch).map(|(_, measure)| measure),
            Precheck::OnMesh(mesh) => return self.measure_on_mesh(mesh, pair, scratch),
            Precheck::NeedsSearch(world) => world,
        };
        if world.is_symmetric_for(pair) && pair.from > pair.to {
            std::mem::swap(&mut pair.from, &mut pair.to);
        }
        let still_best = |known: &mut KnownPath| known.measure(&world.graph, pair);
        let known = || self.known_paths.visit(&world.key_of(pair), still_best).flatten();
        if let Some(measure) = (!pair.blocked.nodes.is_empty()).then(known).flatten() {
            return Some(measure);
        }
        let key = (pair.world, pair.from, pair.to, pair.blocked.id);
        self.measures.get_or(&key, || (self.measure_uncached(world, pair, scratch), 0))
    }

    /// Returns the best route. Which of several equal ones it is depends on the pair alone.
    pub(super) fn path(&self, pair: NodePair, scratch: &mut LocalScratch) -> Option<Path> {
        match self.precheck(pair) {
            Precheck::NoRoute => None,
            Precheck::NoDistance if pair.from == pair.to => Some(Path::default()),
            Precheck::NoDistance => Some(Path { nodes: vec![pair.to], ..Path::default() }),
            Precheck::HasSolidEnd => self.path_with_solid(pair, scratch),
            Precheck::OnMesh(mesh) => self.path_on_mesh(mesh, pair, scratch),
            Precheck::NeedsSearch(world) => world.find(pair, PathDetail::Geometry, &self.tables, scratch),
        }
    }

    /// Reads the distance field of either end, if one is built. Otherwise it searches, and counts the work
    /// towards building both fields.
    fn measure_uncached(
        &self,
        world: &PreparedWorld,
        pair: NodePair,
        scratch: &mut LocalScratch,
    ) -> Option<Measure> {
        if world.is_tiny() {
            return Some(world.find(pair, PathDetail::Measure, &self.tables, scratch)?.measure);
        }
        let inwards =
            if world.is_symmetric_for(pair) { SearchDirection::Forwards } else { SearchDirection::Backwards };
        let doors = self.portal_index().in_world(pair.world);
        let ends = [(pair.to, inwards, pair.from), (pair.from, SearchDirection::Forwards, pair.to)];
        let ends = ends.map(|(node, direction, other)| {
            let (site, door) = (Site { world: pair.world, node }, doors.binary_search(&other).ok());
            let key = TableKey::Distances {
                site,
                direction,
                blocked: pair.blocked.id,
                doors: door.map(|_| doors.len() as u32),
            };
            (key, node, direction, door.ok_or(other))
        });
        for (key, .., other) in ends {
            if let Some(Table::Distances(field)) = self.tables.get(key) {
                return field.measure(other.map_or_else(|node| node, |door| door as u32));
            }
        }
        let detail = if pair.blocked.nodes.is_empty() { PathDetail::Measure } else { PathDetail::Geometry };
        let found = world.find(pair, detail, &self.tables, scratch);
        for (key, node, direction, other) in ends {
            self.tables.charge(key, world.graph.nodes(), scratch.work, || {
                let (graph, kept) = (world.graph_later(pair.blocked), other.is_ok().then(|| doors.to_vec()));
                async move {
                    Table::Distances(Arc::new(DistanceField::new(&*graph.await, node, direction, kept).await))
                }
            });
        }
        let path = found?;
        let measure = path.measure;
        if !path.nodes.is_empty() {
            let known = KnownPath::new(path, pair, scratch.unblocked);
            let bytes = known.bytes();
            self.known_paths.insert(world.key_of(pair), known, bytes);
        }
        Some(measure)
    }

    fn precheck(&self, pair: NodePair) -> Precheck<'_> {
        let terrain = self.atlas.terrain(pair.world);
        if pair.from == pair.to && pair.within[0] == pair.within[1] {
            return Precheck::NoDistance;
        } else if pair.from != pair.to && pair.blocked.contains(pair.to) {
            return Precheck::NoRoute;
        } else if terrain.is_solid(pair.from) || terrain.is_solid(pair.to) {
            return Precheck::HasSolidEnd;
        }
        match self.world(pair.world) {
            None => match terrain.mesh() {
                None => Precheck::NoDistance,
                Some(mesh) if mesh.regions().reaches(pair.from, pair.to) == Some(false) => Precheck::NoRoute,
                Some(mesh) => Precheck::OnMesh(mesh),
            },
            Some(world) if world.regions.reaches(pair.from, pair.to) == Some(false) => Precheck::NoRoute,
            Some(world) => Precheck::NeedsSearch(world),
        }
    }

    fn world(&self, id: WorldId) -> Option<&PreparedWorld> {
        self.worlds[id.0 as usize]
            .get_or_init(|| at_once(PreparedWorld::new(self.atlas.terrain(id))).map(Arc::new))
            .as_deref()
    }
}
