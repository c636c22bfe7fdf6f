//! A set of obstacles, digested once for the searches and their cache keys.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Link, Overlay};
use crate::space::cache::Cache;
use crate::space::local::{Blocked, Pair};
use crate::space::{Obstacles, Site, Ways, WorldId};

#[derive(Debug)]
pub(in crate::space) struct Blockage {
    /// Stands for the whole set in cache keys.
    pub id: u64,
    /// Sorted. A world's part keeps its own id while obstacles change elsewhere.
    worlds: Vec<(WorldId, Arc<Blocked>)>,
    /// Sorted: the links into pockets that are no longer dormant.
    pub(super) woken: Vec<Link>,
}

impl Blockage {
    pub(in crate::space) const NONE: &Blockage = &Blockage { id: 0, worlds: Vec::new(), woken: Vec::new() };

    pub(in crate::space) fn of(&self, world: WorldId) -> &Blocked {
        let found = self.worlds.binary_search_by_key(&world, |&(world, _)| world);
        found.map_or(Blocked::NONE, |index| &self.worlds[index].1)
    }

    pub(in crate::space) fn wakes_pockets(&self) -> bool {
        !self.woken.is_empty()
    }

    pub(in crate::space) fn pair(&self, from: Site, to: Site) -> Pair<'_> {
        Pair::new(from, to, self.of(from.world))
    }
}

/// Gives ids to the sets of obstacles and closed portals in use. A set that was forgotten gets a new one.
#[derive(Debug)]
pub(in crate::space) struct Blockages {
    last_id: AtomicU64,
    whole: Cache<Obstacles, Arc<Blockage>>,
    parts: Cache<Arc<[Site]>, Arc<Blocked>>,
    closures: Cache<Ways, u64>,
}

impl Blockages {
    pub(in crate::space) fn new(budget: usize) -> Blockages {
        Blockages {
            last_id: AtomicU64::new(0),
            whole: Cache::whole(budget / 2),
            parts: Cache::whole(budget / 4),
            closures: Cache::whole(budget / 4),
        }
    }

    pub(in crate::space) fn digest(&self, obstacles: &Obstacles, overlay: &Overlay) -> Arc<Blockage> {
        let bytes = |sites: &[Site]| size_of_val(sites) * 3 / 2 + 128;
        self.whole.get_or(obstacles, || {
            let part = |sites: &[Site]| {
                let nodes = || sites.iter().map(|site| site.node).collect();
                let make = || (Arc::new(Blocked { id: self.fresh_id(), nodes: nodes() }), bytes(sites));
                (sites[0].world, self.parts.get_or(&sites.into(), make))
            };
            let worlds: Vec<_> = obstacles.sites().chunk_by(|a, b| a.world == b.world).map(part).collect();
            let woken = overlay.woken_by(obstacles.sites());
            let bytes =
                bytes(obstacles.sites()) + size_of_val(worlds.as_slice()) + size_of_val(woken.as_slice());
            (Arc::new(Blockage { id: self.fresh_id(), worlds, woken }), bytes)
        })
    }

    pub(in crate::space) fn id_of(&self, ways: &Ways) -> u64 {
        if ways.closed.is_empty() && ways.blocked.is_empty() {
            return 0;
        }
        let bytes = size_of_val(&*ways.closed) + size_of_val(ways.blocked.sites());
        self.closures.get_or(ways, || (self.fresh_id(), bytes))
    }

    fn fresh_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }
}
