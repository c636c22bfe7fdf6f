//! Interns sets of obstacles and routing states, so that a cache key can hold an id in place of a set.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Link, Overlay};
use crate::space::cache::Cache;
use crate::space::local::{BlockedNodes, NodePair};
use crate::space::{Obstacles, RoutingState, Site, WorldId};

/// A set of obstacles, split by world for the searches.
#[derive(Debug)]
pub(in crate::space) struct ObstacleIndex {
    /// Identifies the whole set in cache keys.
    pub id: u64,
    /// The blocked nodes of each world, sorted by world. A world's set keeps its id while obstacles change
    /// elsewhere.
    worlds: Vec<(WorldId, Arc<BlockedNodes>)>,
    /// The links into pruned branches whose bypass these obstacles cut, sorted.
    pub(super) unpruned: Vec<Link>,
}

impl ObstacleIndex {
    pub(in crate::space) const NONE: &ObstacleIndex =
        &ObstacleIndex { id: 0, worlds: Vec::new(), unpruned: Vec::new() };

    pub(in crate::space) fn of(&self, world: WorldId) -> &BlockedNodes {
        let found = self.worlds.binary_search_by_key(&world, |&(world, _)| world);
        found.map_or(BlockedNodes::NONE, |index| &self.worlds[index].1)
    }

    pub(in crate::space) fn unprunes_branches(&self) -> bool {
        !self.unpruned.is_empty()
    }

    pub(in crate::space) fn pair(&self, from: Site, to: Site) -> NodePair<'_> {
        NodePair::new(from, to, self.of(from.world))
    }
}

/// Gives ids to the sets of obstacles and the routing states in use. One that was evicted gets a new id.
#[derive(Debug)]
pub(in crate::space) struct RoutingInterner {
    last_id: AtomicU64,
    indexes: Cache<Obstacles, Arc<ObstacleIndex>>,
    by_world: Cache<Arc<[Site]>, Arc<BlockedNodes>>,
    routing_ids: Cache<RoutingState, u64>,
}

impl RoutingInterner {
    pub(in crate::space) fn new(budget: usize) -> RoutingInterner {
        RoutingInterner {
            last_id: AtomicU64::new(0),
            indexes: Cache::unsharded(budget / 2),
            by_world: Cache::unsharded(budget / 4),
            routing_ids: Cache::unsharded(budget / 4),
        }
    }

    pub(in crate::space) fn index_of(&self, obstacles: &Obstacles, overlay: &Overlay) -> Arc<ObstacleIndex> {
        let bytes = |sites: &[Site]| size_of_val(sites) * 3 / 2 + 128;
        self.indexes.get_or(obstacles, || {
            let of_world = |sites: &[Site]| {
                let make = || {
                    (
                        Arc::new(BlockedNodes::new(self.fresh_id(), sites)),
                        bytes(sites) + size_of::<BlockedNodes>(),
                    )
                };
                (sites[0].world, self.by_world.get_or(&sites.into(), make))
            };
            let worlds: Vec<_> =
                obstacles.sites().chunk_by(|a, b| a.world == b.world).map(of_world).collect();
            let unpruned = overlay.unpruned_by(obstacles.sites());
            let bytes =
                bytes(obstacles.sites()) + size_of_val(worlds.as_slice()) + size_of_val(unpruned.as_slice());
            (Arc::new(ObstacleIndex { id: self.fresh_id(), worlds, unpruned }), bytes)
        })
    }

    #[inline]
    pub(in crate::space) fn id_of(&self, routing: &RoutingState) -> u64 {
        if routing.closed.is_empty() && routing.blocked.is_empty() {
            return 0;
        }
        let bytes = size_of_val(&*routing.closed) + size_of_val(routing.blocked.sites());
        self.routing_ids.get_or(routing, || (self.fresh_id(), bytes))
    }

    fn fresh_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }
}
