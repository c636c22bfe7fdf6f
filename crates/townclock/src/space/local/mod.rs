//! Ways within one world, with no portal. This file picks the cheapest means to each answer.

mod across;
mod breadth;
mod buckets;
mod doorways;
mod field;
mod graph;
pub(super) mod grid_graph;
mod landmarks;
mod network_graph;
mod regions;
mod search;
mod straightest;
mod tables;
mod world;

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

pub(super) use self::doorways::Doorways;
use self::field::Field;
use self::graph::Sense;
use self::regions::Regions;
use self::tables::{Table, TableKey, Tables};
pub(super) use self::world::LocalScratch;
use self::world::{Want, World};
use super::cache::Cache;
use super::{Atlas, Measure, Site, WorldId};

/// The blocked nodes of one world.
#[derive(Debug)]
pub(super) struct Blocked {
    /// Stands for the nodes in cache keys, and is never given to another set.
    pub id: u64,
    /// Sorted.
    pub nodes: Vec<u32>,
}

impl Blocked {
    pub(super) const NONE: &Blocked = &Blocked { id: 0, nodes: Vec::new() };

    pub(super) fn contains(&self, node: u32) -> bool {
        self.nodes.binary_search(&node).is_ok()
    }
}

/// A question about two nodes of one world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair<'a> {
    pub world: WorldId,
    pub from: u32,
    pub to: u32,
    pub blocked: &'a Blocked,
}

impl<'a> Pair<'a> {
    pub(super) fn new(from: Site, to: Site, blocked: &'a Blocked) -> Pair<'a> {
        Pair { world: from.world, from: from.node, to: to.node, blocked }
    }
}

/// A best way within a world.
#[derive(Debug, Default)]
pub(super) struct Path {
    pub measure: Measure,
    /// After the origin: a grid's corners, or a network's nodes.
    pub nodes: Vec<u32>,
}

#[derive(Debug)]
pub(super) struct Local {
    atlas: Arc<Atlas>,
    /// Prepared on first use. None for a world with no geometry.
    worlds: Vec<OnceLock<Option<Box<World>>>>,
    measures: Cache<(WorldId, u32, u32, u64), Option<Measure>>,
    tables: Tables,
    doorways: OnceLock<Doorways>,
    breadths: OnceLock<Option<breadth::Breadths>>,
}

/// What is known of a pair before any search.
enum Glance<'a> {
    NoWay,
    NoDistance,
    Search(&'a World),
}

impl Local {
    pub(super) fn new(atlas: Arc<Atlas>, budget: usize) -> Local {
        Local {
            worlds: atlas.worlds().iter().map(|_| OnceLock::new()).collect(),
            atlas,
            measures: Cache::sharded(budget / 8),
            tables: Tables::new(budget - budget / 8),
            doorways: OnceLock::new(),
            breadths: OnceLock::new(),
        }
    }

    pub(super) fn doorways(&self) -> &Doorways {
        self.doorways.get_or_init(|| Doorways::new(&self.atlas))
    }

    /// Says whether it was before.
    pub(super) fn set_hurried(&self, is_hurried: bool) -> bool {
        self.tables.is_hurried.swap(is_hurried, Ordering::Relaxed)
    }

    /// No way between the two costs less. None where there is surely no way. No cache has a say in it.
    pub(super) fn least_cost(&self, pair: Pair) -> Option<u64> {
        match self.glance(pair) {
            Glance::NoWay => None,
            Glance::NoDistance => Some(0),
            Glance::Search(world) => Some(world.graph.least_cost(pair.from, pair.to)),
        }
    }

    pub(super) fn nodes_in(&self, world: WorldId) -> usize {
        self.atlas.terrain(world).nodes()
    }

    /// A site that reaches, and is reached from, the same sites while nothing in its world is blocked.
    pub(super) fn representative(&self, site: Site) -> Site {
        Site {
            node: self.world(site.world).map_or(0, |world| world.regions.representative(site.node)),
            ..site
        }
    }

    pub(super) fn is_one_region(&self, world: WorldId) -> bool {
        self.world(world).is_none_or(|world| world.is_one_region)
    }

    pub(super) fn reaches(&self, pair: Pair, scratch: &mut LocalScratch) -> bool {
        let world = match self.glance(pair) {
            Glance::NoWay => return false,
            Glance::NoDistance => return true,
            Glance::Search(world) => world,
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
                let build = || Table::Regions(Arc::new(Regions::new(&world.graph_with(pair.blocked))));
                self.tables.charge(key, world.graph.nodes(), scratch.work + 1, build);
            }
            found
        })
    }

    pub(super) fn measure(&self, mut pair: Pair, scratch: &mut LocalScratch) -> Option<Measure> {
        let world = match self.glance(pair) {
            Glance::NoWay => return None,
            Glance::NoDistance => return Some(Measure::default()),
            Glance::Search(world) => world,
        };
        if world.is_symmetric_for(pair) && pair.from > pair.to {
            std::mem::swap(&mut pair.from, &mut pair.to);
        }
        let key = (pair.world, pair.from, pair.to, pair.blocked.id);
        self.measures.get_or(&key, || (self.measure_afresh(world, pair, scratch), 0))
    }

    /// The geometry depends on nothing but the pair.
    pub(super) fn path(&self, pair: Pair, scratch: &mut LocalScratch) -> Option<Path> {
        match self.glance(pair) {
            Glance::NoWay => None,
            Glance::NoDistance if pair.from == pair.to => Some(Path::default()),
            Glance::NoDistance => Some(Path { nodes: vec![pair.to], ..Path::default() }),
            Glance::Search(world) => world.find(pair, Want::Geometry, &self.tables, scratch),
        }
    }

    /// Reads a field that either end has earned, or searches and credits both ends with the work.
    fn measure_afresh(&self, world: &World, pair: Pair, scratch: &mut LocalScratch) -> Option<Measure> {
        if world.is_tiny() {
            return Some(world.find(pair, Want::Measure, &self.tables, scratch)?.measure);
        }
        let inwards = if world.is_symmetric_for(pair) { Sense::Forwards } else { Sense::Backwards };
        let doors = self.doorways().in_world(pair.world);
        let ends = [(pair.to, inwards, pair.from), (pair.from, Sense::Forwards, pair.to)];
        let ends = ends.map(|(node, sense, other)| {
            let (site, door) = (Site { world: pair.world, node }, doors.binary_search(&other).ok());
            let key = TableKey::Field {
                site,
                sense,
                blocked: pair.blocked.id,
                doors: door.map(|_| doors.len() as u32),
            };
            (key, node, sense, door.ok_or(other))
        });
        for (key, .., other) in ends {
            if let Some(Table::Field(field)) = self.tables.get(key) {
                return field.measure(other.map_or_else(|node| node, |door| door as u32));
            }
        }
        let found = world.find(pair, Want::Measure, &self.tables, scratch);
        for (key, node, sense, other) in ends {
            self.tables.charge(key, world.graph.nodes(), scratch.work, || {
                let (graph, search) = (world.graph_with(pair.blocked), &mut scratch.search);
                Table::Field(Arc::new(match other {
                    Ok(_) => Field::new(&graph, node, sense, search, doors.iter().copied()),
                    Err(_) => Field::new(&graph, node, sense, search, 0..graph.nodes() as u32),
                }))
            });
        }
        Some(found?.measure)
    }

    fn glance(&self, pair: Pair) -> Glance<'_> {
        if pair.from == pair.to {
            return Glance::NoDistance;
        }
        match self.world(pair.world) {
            _ if pair.blocked.contains(pair.to) => Glance::NoWay,
            None => Glance::NoDistance,
            Some(world) if world.regions.reaches(pair.from, pair.to) == Some(false) => Glance::NoWay,
            Some(world) => Glance::Search(world),
        }
    }

    fn world(&self, id: WorldId) -> Option<&World> {
        self.worlds[id.0 as usize].get_or_init(|| World::new(self.atlas.terrain(id)).map(Box::new)).as_deref()
    }
}
