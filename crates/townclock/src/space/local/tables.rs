//! Large look-up tables, built by the rent-or-buy rule: a table is built once the searches that it would have
//! saved have cost as much as building it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::field::DistanceField;
use super::graph::SearchDirection;
use super::grid_graph::GridGraph;

use super::regions::Regions;
use crate::space::cache::Cache;
use crate::space::jump::JumpTable;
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
}

#[derive(Clone, Debug)]
pub(super) enum Table {
    Distances(Arc<DistanceField>),

    Regions(Arc<Regions>),
    Jumps(Arc<(GridGraph, JumpTable)>),
}

#[derive(Debug)]
pub(super) struct TableCache {
    built: Cache<TableKey, Table>,
    /// For each missing table, how many nodes searches have visited in its place.
    spent: Cache<TableKey, u64>,
    /// While this is set no table is built, since that takes one long pass over a world.
    pub is_paused: AtomicBool,
}

impl TableCache {
    pub(super) fn new(budget: usize) -> TableCache {
        TableCache {
            built: Cache::unsharded(budget - budget / 8),
            spent: Cache::sharded(budget / 8),
            is_paused: false.into(),
        }
    }

    pub(super) fn may_build(&self) -> bool {
        !self.is_paused.load(Ordering::Relaxed)
    }

    pub(super) fn get(&self, key: TableKey) -> Option<Table> {
        self.built.get(&key)
    }

    pub(super) fn keep(&self, key: TableKey, table: Table, bytes: usize) {
        self.built.insert(key, table, bytes);
    }

    /// Counts `work` that a table over `nodes` nodes would have saved, and builds the table once that reaches
    /// its price.
    pub(super) fn charge(&self, key: TableKey, nodes: usize, work: u64, build: impl FnOnce() -> Table) {
        let (price, most_bytes) = match key {
            TableKey::Distances { doors, .. } => {
                (nodes as u64, DistanceField::most_bytes(doors.map_or(nodes, |doors| doors as usize)))
            }

            TableKey::Regions { .. } => (nodes as u64 / 4, Regions::most_bytes(nodes)),
            // Jump tables decide the shape of a route, so they are always built at once.
            TableKey::Jumps { .. } => return,
        };
        if !self.built.can_hold(most_bytes) {
            return;
        }
        // Building resets the count, so an evicted table is not rebuilt until its price is reached again.
        let pay = |spent: &mut u64| {
            let is_due = *spent + work >= price && self.may_build();
            *spent = if is_due { 0 } else { *spent + work };
            is_due
        };
        match self.spent.visit(&key, pay) {
            None => self.spent.insert(key, work, 0),
            Some(false) => {}
            Some(true) => {
                let table = build();
                let bytes = if let Table::Distances(field) = &table { field.bytes() } else { most_bytes };
                self.built.insert(key, table, bytes);
            }
        }
    }
}
