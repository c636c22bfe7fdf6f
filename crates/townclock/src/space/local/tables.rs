//! Large look-up tables, built by the rent-or-buy rule: a table is built once the searches that it would have
//! saved have cost as much as building it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::build_queue::BuildQueue;
use super::field::DistanceField;
use super::graph::SearchDirection;
use super::grid_graph::GridGraph;

use crate::space::cache::Cache;
use crate::space::jump::JumpTable;
use crate::space::mesh::CornerGraph;
use crate::space::regions::Regions;
use crate::space::slices::{Task, at_once};
use crate::space::{Site, WorldId};

/// Identifies a table. `blocked` is the id of the world's [`super::BlockedNodes`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TableKey {
    /// A distance field. With `doors`, it holds only the measures of the world's doors, of which there are that
    /// many.
    Distances {
        site: Site,
        direction: SearchDirection,
        blocked: u64,
        doors: Option<u32>,
    },
    Regions {
        world: WorldId,
        blocked: u64,
    },
    Jumps {
        world: WorldId,
        blocked: u64,
    },
    /// A mesh's graph, for one who stands in the blocked area `own` or in none.
    Corners {
        world: WorldId,
        blocked: u64,
        own: Option<u32>,
    },
    /// The next of a world's [`BusyTables`](super::busy_tables::BusyTables), which it keeps itself.
    Busy {
        world: WorldId,
    },
}

#[derive(Clone, Debug)]
pub(super) enum Table {
    Distances(Arc<DistanceField>),
    Regions(Arc<Regions>),
    Jumps(Arc<(GridGraph, JumpTable)>),
    Corners(Arc<CornerGraph>),
}

#[derive(Debug)]
pub(super) struct TableCache {
    built: Cache<TableKey, Table>,
    /// For each missing table, how many nodes searches have visited in its place.
    spent: Cache<TableKey, u64>,
    /// What all worlds together may still take for hierarchies, and for more landmarks than usual.
    busy_bytes: AtomicUsize,
    pub queue: BuildQueue,
}

impl TableCache {
    pub(super) fn new(budget: usize, busy_bytes: usize) -> TableCache {
        TableCache {
            built: Cache::unsharded(budget - budget / 8),
            spent: Cache::sharded(budget / 8),
            busy_bytes: busy_bytes.into(),
            queue: BuildQueue::default(),
        }
    }

    pub(super) fn get(&self, key: TableKey) -> Option<Table> {
        self.built.get(&key)
    }

    pub(super) fn keep(&self, key: TableKey, table: Table) {
        let bytes = match &table {
            Table::Distances(field) => field.bytes(),
            Table::Regions(regions) => regions.bytes(),
            Table::Corners(graph) => graph.bytes(),
            Table::Jumps(both) => both.1.bytes() + 2 * both.0.exits.len(),
        };
        self.built.insert(key, table, bytes);
        // So an evicted table is not rebuilt until its price is reached again.
        self.spent.visit(&key, |spent| *spent = 0);
    }

    /// Returns whether so many bytes were left.
    pub(super) fn reserve_for_busy_world(&self, bytes: usize) -> bool {
        let take = |left: usize| left.checked_sub(bytes);
        self.busy_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok()
    }

    /// Counts `work` that a table over `nodes` nodes would have saved. Once that reaches its price, the table is built
    /// or queued.
    pub(super) fn charge<B>(&self, key: TableKey, nodes: usize, work: u64, build: impl FnOnce() -> B)
    where
        B: Future<Output = Table> + Send + 'static,
    {
        let (price, most_bytes) = match key {
            TableKey::Distances { doors, .. } => {
                (nodes as u64, DistanceField::most_bytes(doors.map_or(nodes, |doors| doors as usize)))
            }
            TableKey::Regions { .. } => (nodes as u64 / 4, Regions::most_bytes(nodes)),
            // Jumps and corners decide the shape of a route, so they are always built at once.
            TableKey::Jumps { .. } | TableKey::Corners { .. } | TableKey::Busy { .. } => return,
        };
        if !self.built.can_hold(most_bytes) {
            return;
        }
        let may_build = self.queue.may_build_now(nodes);
        let pay = |spent: &mut u64| {
            let is_due = *spent + work >= price;
            // No other thread is to build it too.
            *spent = if is_due && may_build { 0 } else { *spent + work };
            is_due
        };
        match self.spent.visit(&key, pay) {
            None => self.spent.insert(key, work, 0),
            Some(false) => {}
            Some(true) if may_build => {
                self.queue.remove(key);
                self.keep(key, at_once(build()));
            }
            Some(true) => self.queue.push(key, || {
                let table = build();
                Task::new(async { Some(table.await) })
            }),
        }
    }
}
