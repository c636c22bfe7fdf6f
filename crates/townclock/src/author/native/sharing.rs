//! Stores once what many NPCs have alike.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use crate::content::{EntityDetails, NpcDef, Schedule, Variable};
use crate::text::Name;

#[derive(Default)]
pub(super) struct SharedParts {
    /// Lists of tags, and of the names of bindings.
    pub names: Interned<[Name]>,
    pub fields: Interned<[Variable]>,
    pub details: Interned<EntityDetails>,
    /// By speed, and by the addresses of their interned names and of their schedules.
    npcs: HashMap<(u64, *const Name, Vec<*const Schedule>), Arc<NpcDef>>,
}

impl SharedParts {
    pub fn npc(&mut self, npc: NpcDef) -> Arc<NpcDef> {
        let key = (npc.speed.0, npc.binding_names.as_ptr(), npc.schedules.iter().map(Arc::as_ptr).collect());
        self.npcs.entry(key).or_insert_with(|| npc.into()).clone()
    }
}

pub(super) struct Interned<T: ?Sized>(HashSet<Arc<T>>);

impl<T: ?Sized> Default for Interned<T> {
    fn default() -> Self {
        Self(HashSet::new())
    }
}

impl<T: ?Sized + Eq + Hash> Interned<T> {
    /// Returns the first equal value that it was given.
    pub fn get(&mut self, value: impl Into<Arc<T>>) -> Arc<T> {
        let value = value.into();
        self.0.get(&value).cloned().unwrap_or_else(|| {
            self.0.insert(value.clone());
            value
        })
    }
}
