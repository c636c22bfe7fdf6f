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
    pub npc: Option<NpcDef>,
    /// `None` if all are at their defaults, or else shared with a template if they can be. That saves memory in a crowd.
    pub details: Option<Arc<EntityDetails>>,
    pub span: Span,
}
stable_hash!(EntityDef, |def, hasher| {
    let EntityDef { id, npc, details: _, span: _ } = def;
    let EntityDetails { name, tags, meta, fields, placement } = &**def;
    // The host gets `meta` as it was written, but its spelling does not change what the town means.
    let meta = meta.as_ref().and_then(|meta| Json::parse(meta).ok()).map(|meta| meta.canonical().to_string());
    let parts: [&dyn StableHash; _] = [id, npc, name, tags, &meta.as_deref(), fields, placement];
    parts.iter().for_each(|part| part.stable_hash(hasher));
});

#[derive(Debug, Default, PartialEq)]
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

#[derive(Debug)]
pub(crate) struct NpcDef {
    pub speed: Speed,
    /// The names of the bindings, sorted. NPCs with the same names share one list.
    pub binding_names: Arc<[Name]>,
    /// The place bound to each of those names.
    pub bound_places: Box<[Arc<Place>]>,
    /// Within a source, the first whose condition holds applies.
    pub schedules: Arc<[Arc<Schedule>]>,
}
stable_hash!(NpcDef { speed, binding_names, bound_places, schedules });

/// Where an entity other than an NPC is. It may lie where nobody can stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    /// Returns them as [`EntityDef`] holds them.
    pub fn stored(self, template: Option<&EntityDef>) -> Option<Arc<Self>> {
        match template.filter(|template| ***template == self) {
            Some(template) => template.details.clone(),
            None => (self != *PLAIN).then(|| self.into()),
        }
    }
}

impl NpcDef {
    pub fn bindings(&self) -> impl Iterator<Item = (&Name, &Arc<Place>)> {
        self.binding_names.iter().zip(&self.bound_places)
    }
}

impl EntityDef {
    pub fn field_index(&self, name: &str) -> Option<usize> {
        self.fields.binary_search_by(|field| (*field.name).cmp(name)).ok()
    }
}
