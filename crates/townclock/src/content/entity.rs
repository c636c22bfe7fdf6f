//! NPCs and other entities, as authored or as created at run time.

use std::sync::Arc;

use super::{Place, Schedule, Speed, Variable};
use crate::space::{Point, WorldId};
use crate::text::{Name, Span};

#[derive(Debug, Hash)]
pub(crate) struct EntityDef {
    pub id: Name,
    pub name: Option<Name>,
    pub tags: Vec<Name>,
    /// The host's own data, as compact JSON.
    pub meta: Option<Name>,
    /// Sorted by name.
    pub fields: Vec<Variable>,
    /// Present if schedules move it.
    pub npc: Option<NpcDef>,
    /// Where it starts, if it is not an NPC.
    pub placement: Placement,
    pub span: Span,
}

#[derive(Debug, Hash)]
pub(crate) struct NpcDef {
    pub speed: Speed,
    /// Sorted by name.
    pub bindings: Vec<(Name, Arc<Place>)>,
    /// Within a source, the first whose condition holds applies.
    pub schedules: Vec<Arc<Schedule>>,
}

/// Where an entity that no schedule moves is. Unlike an NPC, it may lie where nobody can stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Placement {
    #[default]
    Nowhere,
    At(WorldId, Point),
    /// In that entity's inventory.
    In(Name),
}

impl EntityDef {
    pub fn field_index(&self, name: &str) -> Option<usize> {
        self.fields.binary_search_by(|field| (*field.name).cmp(name)).ok()
    }
}
