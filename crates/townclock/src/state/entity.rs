//! One entity's own state.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::{ActiveOverride, BlockInstance, Delivery, History};
use crate::content::{EntityDef, FacingTarget, Location, Place, Placement, Subject, Value};
use crate::text::Name;
use crate::time::Moment;

/// An entity's definition and its own state. Most of a crowd have no state of their own, and take only two pointers.
#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub def: Arc<EntityDef>,
    own: Option<Arc<Own>>,
}

/// What play can change about an entity.
#[derive(Clone, Debug)]
pub(crate) struct Own {
    /// The JSON that it was created from at run time. Saves hold that in place of a name in the content.
    pub created: Option<Name>,
    /// In the order of `def.fields`. It is empty until one is written, so read it through [`Entity::value`].
    pub fields: Vec<Value>,
    /// Always `Nowhere` for an NPC: her compiled day says where she is.
    pub placement: Placement,
    /// The ids of the entities that it holds, under keys that count up as it gets them.
    pub inventory: BTreeMap<u64, Name>,
    /// Its key in its holder's inventory.
    pub inventory_key: u64,
    /// Bindings made in play, sorted by name. They hide authored ones.
    pub rebound: Vec<(Name, Arc<Place>)>,
    /// Her overrides, by source and then in the order in which they begin.
    pub slots: Vec<Arc<ActiveOverride>>,
    pub holds: Option<Box<Holds>>,
    /// Block instances given up after an interruption.
    pub skipped: Vec<BlockInstance>,
    /// The effects of the blocks that she may still be in, or come back to.
    pub delivered: Vec<Delivery>,
    /// It is kept until the rollover.
    pub history: Option<Arc<History>>,
}

/// The interruptions that an NPC is in.
#[derive(Clone, Debug)]
pub(crate) struct Holds {
    /// Never empty, and oldest first.
    pub list: Vec<NamedHold>,
    /// The block instance that she gives up when the last is released.
    pub skips: Option<BlockInstance>,
    /// What the host has turned her to, with the text that named it.
    pub facing: Option<(Name, FacingTarget)>,
}

#[derive(Clone, Debug)]
pub(crate) struct NamedHold {
    pub name: Name,
    /// [`Moment::NEVER`] if it lasts until released.
    pub until: Moment,
    pub is_transient: bool,
}

static NOTHING: Own = Own {
    created: None,
    fields: Vec::new(),
    placement: Placement::Nowhere,
    inventory: BTreeMap::new(),
    inventory_key: 0,
    rebound: Vec::new(),
    slots: Vec::new(),
    holds: None,
    skipped: Vec::new(),
    delivered: Vec::new(),
    history: None,
};

impl Deref for Entity {
    type Target = Own;

    fn deref(&self) -> &Own {
        self.own.as_deref().unwrap_or(&NOTHING)
    }
}

impl DerefMut for Entity {
    fn deref_mut(&mut self) -> &mut Own {
        Arc::make_mut(self.own.get_or_insert_with(|| Arc::new(NOTHING.clone())))
    }
}

impl Entity {
    pub fn new(def: Arc<EntityDef>, created: Option<Name>) -> Self {
        let placement = if def.npc.is_some() { Placement::Nowhere } else { def.placement.clone() };
        let has_own = created.is_some() || placement != Placement::Nowhere;
        Self { def, own: has_own.then(|| Arc::new(Own { created, placement, ..NOTHING.clone() })) }
    }

    /// Whether one is a clone of the other, and neither has been written to since.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.def, &other.def) && std::ptr::eq::<Own>(&**self, &**other)
    }

    pub fn id(&self) -> &Name {
        &self.def.id
    }

    pub fn is_npc(&self) -> bool {
        self.def.npc.is_some()
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        self.def.field_index(name).map(|index| self.value(index))
    }

    /// What the field at this index of `def.fields` holds.
    pub fn value(&self, index: usize) -> &Value {
        self.fields.get(index).unwrap_or_else(|| &self.def.fields[index].default)
    }

    pub fn values(&self) -> impl ExactSizeIterator<Item = &Value> {
        (0..self.def.fields.len()).map(|index| self.value(index))
    }

    pub fn value_mut(&mut self, index: usize) -> &mut Value {
        if self.fields.is_empty() {
            self.fields = self.values().cloned().collect();
        }
        &mut self.fields[index]
    }

    /// Returns the subjects by which conditions read its fields.
    pub fn field_subjects(&self) -> impl Iterator<Item = Subject> {
        self.def
            .fields
            .iter()
            .map(|field| Subject::Field { entity: self.id().clone(), field: field.name.clone() })
    }

    /// Returns the bindings that were made in play, and then the authored ones that they may hide.
    pub fn bindings(&self) -> impl Iterator<Item = (&Name, &Arc<Place>)> {
        let rebound = self.rebound.iter().map(|(name, place)| (name, place));
        rebound.chain(self.def.bindings())
    }

    pub fn binding(&self, name: &str) -> Option<&Arc<Place>> {
        self.bindings().find(|&(bound, _)| **bound == *name).map(|(_, place)| place)
    }

    pub fn bind(&mut self, name: Name, place: Arc<Place>) {
        match self.rebound.binary_search_by(|(bound, _)| bound.cmp(&name)) {
            Ok(index) => self.rebound[index].1 = place,
            Err(index) => self.rebound.insert(index, (name, place)),
        }
    }

    /// Returns the place that a location means to her, or `None` for `nowhere`, a leader or a binding that she lacks.
    pub fn place<'a>(&'a self, location: &'a Location) -> Option<&'a Arc<Place>> {
        match location {
            Location::Place(place) => Some(place),
            Location::Binding(name) => self.binding(name),
            Location::Nowhere | Location::With(_) => None,
        }
    }

    pub fn hold_names(&self) -> impl Iterator<Item = &Name> {
        self.holds.iter().flat_map(|holds| &holds.list).map(|hold| &hold.name)
    }
}
