//! The table of entities.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::Entity;
use crate::Error;
use crate::content::Placement;
use crate::text::Name;

/// An entity's row. Rows keep the order in which entities came to be, through saves too, so ties may
/// be broken by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct EntityIx(pub u32);

/// Clones share whatever neither has changed, which is what makes snapshots cheap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entities {
    rows: Vec<Option<Arc<Entity>>>,
    by_id: Arc<HashMap<Name, EntityIx>>,
}

impl EntityIx {
    pub fn row(self) -> usize {
        self.0 as usize
    }
}

impl Entities {
    /// The id must be new.
    pub fn push(&mut self, entity: Entity) -> EntityIx {
        let ix = EntityIx(self.rows.len() as u32);
        Arc::make_mut(&mut self.by_id).insert(entity.id().clone(), ix);
        self.rows.push(Some(Arc::new(entity)));
        ix
    }

    pub fn remove(&mut self, ix: EntityIx) {
        if let Some(entity) = self.rows[ix.row()].take() {
            Arc::make_mut(&mut self.by_id).remove(entity.id());
        }
    }

    pub fn find(&self, id: &str) -> Option<EntityIx> {
        self.by_id.get(id).copied()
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
        self.rows[ix.row()].as_deref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (EntityIx, &Entity)> {
        (0..).zip(&self.rows).filter_map(|(row, entity)| Some((EntityIx(row), entity.as_deref()?)))
    }

    pub fn npcs(&self) -> impl Iterator<Item = EntityIx> {
        self.iter().filter(|(_, entity)| entity.is_npc()).map(|(ix, _)| ix)
    }

    /// Rows in use or left empty by a removal.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn is_mostly_empty_rows(&self) -> bool {
        self.rows.len() > 2 * self.by_id.len() + 64
    }

    /// Closes up the empty rows, in order. Every [`EntityIx`] from before is void.
    pub fn compact(&mut self) {
        self.rows.retain(Option::is_some);
        self.by_id = Arc::new(self.iter().map(|(ix, entity)| (entity.id().clone(), ix)).collect());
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
        let id = self[ix].id().clone();
        if let Some(holder) = self.holder(ix) {
            self[holder].inventory.retain(|held| *held != id);
        }
        self[ix].placement = placement;
        if let Some(holder) = self.holder(ix) {
            self[holder].inventory.push(id);
        }
    }

    /// Lists each held entity in its holder's inventory. Inventories must be empty.
    pub fn fill_inventories(&mut self) {
        let held: Vec<_> =
            self.iter().filter_map(|(ix, entity)| Some((self.holder(ix)?, entity.id().clone()))).collect();
        for (holder, id) in held {
            self[holder].inventory.push(id);
        }
    }
}

impl Index<EntityIx> for Entities {
    type Output = Entity;

    fn index(&self, ix: EntityIx) -> &Entity {
        self.get(ix).expect("a removed entity's row is not kept")
    }
}

impl IndexMut<EntityIx> for Entities {
    fn index_mut(&mut self, ix: EntityIx) -> &mut Entity {
        Arc::make_mut(self.rows[ix.row()].as_mut().expect("a removed entity's row is not kept"))
    }
}
