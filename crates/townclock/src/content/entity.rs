//! NPCs and other entities, as authored or as created at run time.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use super::{Place, Schedule, Speed, Variable};
use crate::digest::stable_hash;
use crate::space::{Point, WorldId};
use crate::text::{Json, Name, Span};

/// The definition of an NPC or another entity. It dereferences to its [`EntityDetails`].
#[derive(Debug)]
pub(crate) struct EntityDef {
    pub id: Name,
    /// Set if it is an NPC, which schedules move.
    pub npc: Option<Arc<NpcDef>>,
    /// The place bound to each of an NPC's `binding_names`.
    pub bound_places: Box<[Arc<Place>]>,
    /// `None` if all are at their defaults, and otherwise shared by entities that have the same.
    pub details: Option<Arc<EntityDetails>>,
    pub span: Span,
}
stable_hash!(EntityDef, |def, hasher| {
    let EntityDef { id, npc, bound_places, details: _, span: _ } = def;
    let EntityDetails { name, tags, meta, fields, placement } = &**def;
    // The host gets `meta` as it was written, but its spelling does not change what the town means.
    let meta = meta.as_ref().and_then(|meta| Json::parse(meta).ok()).map(|meta| meta.canonical().to_string());
    let npc = npc.as_deref().map(|NpcDef { speed, binding_names, schedules }| {
        ((speed, binding_names), (bound_places, schedules))
    });
    let parts: [&dyn StableHash; _] = [id, &npc, name, tags, &meta.as_deref(), fields, placement];
    parts.iter().for_each(|part| part.stable_hash(hasher));
});

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct EntityDetails {
    pub name: Option<Name>,
    pub tags: Arc<[Name]>,
    /// The host's own data, as compact JSON.
    pub meta: Option<Name>,
    /// Sorted by name.
    pub fields: Arc<[Variable]>,
    /// Where it starts, if it is not an NPC.
    pub placement: Placement,
}

static PLAIN: LazyLock<EntityDetails> = LazyLock::new(EntityDetails::default);

/// What NPCs who live alike have in common. They share one.
#[derive(Debug)]
pub(crate) struct NpcDef {
    pub speed: Speed,
    /// The names of the bindings, sorted. NPCs with the same names share one list.
    pub binding_names: Arc<[Name]>,
    /// Within a source, the first whose condition holds applies.
    pub schedules: Arc<[Arc<Schedule>]>,
}

/// Where an entity other than an NPC is. It may lie where nobody can stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Placement {
    #[default]
    Nowhere,
    At(WorldId, Point),
    /// In that entity's inventory.
    In(Name),
}
stable_hash!(enum Placement { 0 Nowhere, 1 At(world, point), 2 In(holder) });

impl Deref for EntityDef {
    type Target = EntityDetails;

    fn deref(&self) -> &EntityDetails {
        self.details.as_deref().unwrap_or_else(|| &PLAIN)
    }
}

impl EntityDetails {
    pub fn are_plain(&self) -> bool {
        *self == *PLAIN
    }
}

impl EntityDef {
    pub fn bindings(&self) -> impl Iterator<Item = (&Name, &Arc<Place>)> {
        self.npc.as_ref().map_or(&[][..], |npc| &npc.binding_names).iter().zip(&self.bound_places)
    }

    pub fn field_index(&self, name: &str) -> Option<usize> {
        self.fields.binary_search_by(|field| (*field.name).cmp(name)).ok()
    }
}
