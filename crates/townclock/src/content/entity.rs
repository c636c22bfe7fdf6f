//! NPCs and other entities, as authored or as created at run time.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Place, Schedule, Speed, Variable};
use crate::space::{Point, WorldId};
use crate::text::{Json, Name, Span};

#[derive(Debug)]
pub(crate) struct EntityDef {
    pub id: Name,
    pub name: Option<Name>,
    pub tags: Box<[Name]>,
    /// The host's own data, as compact JSON.
    pub meta: Option<Name>,
    /// Sorted by name.
    pub fields: Box<[Variable]>,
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
    pub bindings: Box<[(Name, Arc<Place>)]>,
    /// Within a source, the first whose condition holds applies.
    pub schedules: Box<[Arc<Schedule>]>,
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

/// The host gets `meta` as it was written, but the order of its keys is no part of what the town means.
impl Hash for EntityDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { id, name, tags, meta, fields, npc, placement, span: _ } = self;
        let meta =
            meta.as_ref().and_then(|meta| Json::parse(meta).ok()).map(|meta| meta.sorted().to_string());
        (id, name, tags, meta, fields, npc, placement).hash(state);
    }
}

impl EntityDef {
    pub fn field_index(&self, name: &str) -> Option<usize> {
        self.fields.binary_search_by(|field| (*field.name).cmp(name)).ok()
    }
}
