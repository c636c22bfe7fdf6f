//! The table of entities.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Entity;
use crate::Error;
use crate::chunks::Chunks;
use crate::content::Placement;

/// An entity's row. Rows keep the order in which entities came to be, through saves too, so ties may
/// be broken by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntityIx(pub u32);

/// Every entity, by row. Clones share the rows that neither has changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entities {
    rows: Chunks<Entity>,
    /// The number of rows, with those that a removal has left empty.
    row_count: usize,
    /// Hashed by the id that each row holds.
    by_id: Arc<HashTable<EntityIx>>,
}

impl EntityIx {
    pub fn row(self) -> usize {
        self.0 as usize
    }

    pub fn at(row: usize) -> Self {
        Self(row as u32)
    }
}

impl Entities {
    /// Adds an entity, whose id must be new.
    pub fn push(&mut self, entity: Entity) -> EntityIx {
        let (ix, rows) = (EntityIx::at(self.row_count), &self.rows);
        let rehash = |ix: &EntityIx| rows.get(ix.row()).map_or(0, |entity| hash(entity.id()));
        Arc::make_mut(&mut self.by_id).insert_unique(hash(entity.id()), ix, rehash);
        *self.rows.slot(ix.row()) = Some(entity);
        self.row_count += 1;
        ix
    }

    pub fn remove(&mut self, ix: EntityIx) {
        if let Some(entity) = self.rows.slot(ix.row()).take()
            && let Ok(entry) =
                Arc::make_mut(&mut self.by_id).find_entry(hash(entity.id()), |&found| found == ix)
        {
            entry.remove();
        }
    }

    pub fn find(&self, id: &str) -> Option<EntityIx> {
        self.by_id.find(hash(id), |&ix| **self[ix].id() == *id).copied()
    }

    pub fn named(&self, id: &str) -> Result<EntityIx, Error> {
        self.find(id)
            .ok_or_else(|| Error::unknown("entity", id, self.iter().map(|(_, entity)| &**entity.id())))
    }

    pub fn npc_named(&self, id: &str) -> Result<EntityIx, Error> {
        match self.find(id) {
            Some(ix) if self[ix].is_npc() => Ok(ix),
            Some(_) => Err(Error::refused(format!("`{id}` is not an NPC: no schedule moves it"))),
            None => Err(Error::unknown("NPC", id, self.npcs().map(|ix| &**self[ix].id()))),
        }
    }

    pub fn get(&self, ix: EntityIx) -> Option<&Entity> {
        self.rows.get(ix.row())
    }

    pub fn iter(&self) -> impl Iterator<Item = (EntityIx, &Entity)> {
        self.rows.iter().map(|(row, entity)| (EntityIx::at(row), entity))
    }

    /// The entity in the nearest earlier row.
    pub fn before(&self, ix: EntityIx) -> Option<EntityIx> {
        (0..ix.0).rev().map(EntityIx).find(|&other| self.get(other).is_some())
    }

    /// The entity in the nearest later row.
    pub fn after(&self, ix: EntityIx) -> Option<EntityIx> {
        (ix.row() + 1..self.row_count).map(EntityIx::at).find(|&other| self.get(other).is_some())
    }

    pub fn npcs(&self) -> impl Iterator<Item = EntityIx> {
        self.iter().filter(|(_, entity)| entity.is_npc()).map(|(ix, _)| ix)
    }

    /// The rows that were written to in either since one was cloned from the other.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = EntityIx> + 'a {
        self.rows.differences(&other.rows, Entity::is_clone_of).map(EntityIx::at)
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn is_mostly_empty_rows(&self) -> bool {
        self.row_count > 2 * self.by_id.len() + 64
    }

    /// Closes up the empty rows, in order. Every [`EntityIx`] from before is void.
    pub fn compact(&mut self) {
        for (_, entity) in std::mem::take(self).iter() {
            self.push(entity.clone());
        }
    }

    /// The entity whose inventory holds this one.
    pub fn holder(&self, ix: EntityIx) -> Option<EntityIx> {
        if let Placement::In(holder) = &self[ix].placement { self.find(holder) } else { None }
    }

    /// Whether `inner` is `outer`, or inside it at any depth.
    pub fn is_within(&self, inner: EntityIx, outer: EntityIx) -> bool {
        std::iter::successors(Some(inner), |&ix| self.holder(ix)).any(|ix| ix == outer)
    }

    /// Moves an entity, and keeps both inventories true. The caller rules out cycles.
    pub fn place(&mut self, ix: EntityIx, placement: Placement) {
        if let Some(holder) = self.holder(ix) {
            let key = self[ix].inventory_key;
            self[holder].inventory.remove(&key);
        }
        self[ix].placement = placement;
        self.add_to_inventory(ix);
    }

    fn add_to_inventory(&mut self, ix: EntityIx) {
        let Some(holder) = self.holder(ix) else { return };
        let id = self[ix].id().clone();
        let key = self[holder].inventory.last_key_value().map_or(0, |(last, _)| last + 1);
        self[holder].inventory.insert(key, id);
        self[ix].inventory_key = key;
    }

    /// The entities in this one's inventory, in order.
    pub fn held_by(&self, holder: EntityIx) -> Vec<EntityIx> {
        self[holder].inventory.values().filter_map(|id| self.find(id)).collect()
    }

    /// Lists each held entity in its holder's inventory. Inventories must be empty.
    pub fn fill_inventories(&mut self) {
        let held = Vec::from_iter(self.iter().map(|(ix, _)| ix).filter(|&ix| self.holder(ix).is_some()));
        held.into_iter().for_each(|ix| self.add_to_inventory(ix));
    }
}

fn hash(id: &str) -> u64 {
    FxBuildHasher.hash_one(id)
}

impl Index<EntityIx> for Entities {
    type Output = Entity;

    fn index(&self, ix: EntityIx) -> &Entity {
        self.get(ix).expect("a removed entity's row is not kept")
    }
}

impl IndexMut<EntityIx> for Entities {
    fn index_mut(&mut self, ix: EntityIx) -> &mut Entity {
        self.rows.slot(ix.row()).as_mut().expect("a removed entity's row is not kept")
    }
}

impl Entities {
    /// The entity whose position is that of `id`: itself, or the outermost one that holds it.
    pub fn carrier(&self, id: &str) -> Option<EntityIx> {
        std::iter::successors(self.find(id), |&ix| self.holder(ix)).last()
    }
}
