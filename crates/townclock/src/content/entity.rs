//! NPCs and other entities, as authored or as created at run time.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use super::{Place, Schedule, Speed, Variable};
use crate::space::{Point, WorldId};
use crate::text::{Json, Name, Span};

/// Its [`Particulars`] are read as if they were its own fields.
#[derive(Debug)]
pub(crate) struct EntityDef {
    pub id: Name,
    /// Present if schedules move it.
    pub npc: Option<NpcDef>,
    /// Most of a crowd have none.
    pub particulars: Option<Box<Particulars>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Particulars {
    pub name: Option<Name>,
    pub tags: Vec<Name>,
    /// The host's own data, as compact JSON.
    pub meta: Option<Name>,
    /// Sorted by name.
    pub fields: Vec<Variable>,
    /// Where it starts, if it is not an NPC.
    pub placement: Placement,
}

static PLAIN: Particulars = Particulars {
    name: None,
    tags: Vec::new(),
    meta: None,
    fields: Vec::new(),
    placement: Placement::Nowhere,
};

#[derive(Debug)]
pub(crate) struct NpcDef {
    pub speed: Speed,
    /// Sorted. NPCs who bind the same names share them.
    pub binding_names: Arc<[Name]>,
    /// One for each of those names.
    pub bound_places: Box<[Arc<Place>]>,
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

/// The host gets `meta` as it was written, but its spelling is no part of what the town means.
impl Hash for EntityDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Particulars { name, tags, meta, fields, placement } = &**self;
        let meta =
            meta.as_ref().and_then(|meta| Json::parse(meta).ok()).map(|meta| meta.canonical().to_string());
        (&self.id, name, tags, meta, fields, &self.npc, placement).hash(state);
    }
}

impl Hash for NpcDef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.speed, Vec::from_iter(self.bindings()), &self.schedules).hash(state);
    }
}

impl Deref for EntityDef {
    type Target = Particulars;

    fn deref(&self) -> &Particulars {
        self.particulars.as_deref().unwrap_or(&PLAIN)
    }
}

impl Particulars {
    pub fn boxed_if_any(self) -> Option<Box<Self>> {
        let Self { name, tags, meta, fields, placement } = &self;
        let is_plain = name.is_none() && meta.is_none() && tags.is_empty() && fields.is_empty();
        (!is_plain || *placement != Placement::Nowhere).then(|| self.into())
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
