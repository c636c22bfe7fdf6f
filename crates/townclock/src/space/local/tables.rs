//! Large tables, each built once the searches that it would have saved have cost as much as it does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::field::Field;
use super::graph::Sense;
use super::grid_graph::GridGraph;
use super::landmarks::Landmarks;
use super::regions::Regions;
use crate::space::cache::Cache;
use crate::space::jump::JumpTable;
use crate::space::{Site, WorldId};

/// `blocked` is the id of the world's [`super::Blocked`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TableKey {
    /// With `doors`, it holds only so many measures: those of the world's doors.
    Field {
        site: Site,
        sense: Sense,
        blocked: u64,
        doors: Option<u32>,
    },
    Landmarks {
        world: WorldId,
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
    Field(Arc<Field>),
    Landmarks(Arc<Landmarks>),
    Regions(Arc<Regions>),
    Jumps(Arc<(GridGraph, JumpTable)>),
}

#[derive(Debug)]
pub(super) struct Tables {
    built: Cache<TableKey, Table>,
    /// Nodes visited for want of each table.
    spent: Cache<TableKey, u64>,
    /// No table is built meanwhile, since that takes one long pass over a world.
    pub is_hurried: AtomicBool,
}

impl Tables {
    pub(super) fn new(budget: usize) -> Tables {
        Tables {
            built: Cache::whole(budget - budget / 8),
            spent: Cache::sharded(budget / 8),
            is_hurried: false.into(),
        }
    }

    pub(super) fn get(&self, key: TableKey) -> Option<Table> {
        self.built.get(&key)
    }

    pub(super) fn keep(&self, key: TableKey, table: Table, bytes: usize) {
        self.built.insert(key, table, bytes);
    }

    /// Notes `work` done for want of a table over so many nodes, and builds it if it is now due.
    pub(super) fn charge(&self, key: TableKey, nodes: usize, work: u64, build: impl FnOnce() -> Table) {
        let (price, most_bytes) = match key {
            TableKey::Field { doors, .. } => {
                (nodes as u64, Field::most_bytes(doors.map_or(nodes, |doors| doors as usize)))
            }
            // For one more column. Every later search in the world gains from it.
            TableKey::Landmarks { .. } => (nodes as u64 / 2, Landmarks::bytes(nodes)),
            TableKey::Regions { .. } => (nodes as u64 / 4, Regions::most_bytes(nodes)),
            // They decide the shape of a route, so they can never wait to be earned.
            TableKey::Jumps { .. } => return,
        };
        if !self.built.can_hold(most_bytes) {
            return;
        }
        // Paying resets the count, so a table that was evicted has to earn its place again.
        let pay = |spent: &mut u64| {
            let is_due = *spent + work >= price && !self.is_hurried.load(Ordering::Relaxed);
            *spent = if is_due { 0 } else { *spent + work };
            is_due
        };
        match self.spent.visit(&key, pay) {
            None => self.spent.insert(key, work, 0),
            Some(false) => {}
            Some(true) => {
                let table = build();
                let bytes = if let Table::Field(field) = &table { field.bytes() } else { most_bytes };
                self.built.insert(key, table, bytes);
            }
        }
    }
}
