//! What is known of every entity before any condition or schedule is read.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::author::report::Report;
use crate::content::{BlockError, Place, Value, Variable};
use crate::text::{Name, Span};

/// The parts of an entity that conditions and schedules may refer to.
#[derive(Clone)]
pub(in crate::author) struct EntityDeclaration {
    pub id: Name,
    pub is_npc: bool,
    pub template: Option<Name>,
    pub tags: Arc<[Name]>,
    /// Sorted by name. `None` if `state` could not be read.
    pub fields: Option<Arc<[Variable]>>,
    /// `None` if they could not be read.
    pub bindings: Option<Bindings>,
}

#[derive(Clone)]
pub(in crate::author) struct Bindings {
    /// Sorted.
    pub names: Arc<[Name]>,
    /// The place of each name, or why it could not be read.
    pub places: Box<[BoundPlace]>,
}

type BoundPlace = Result<Arc<Place>, Box<[BlockError]>>;

impl Bindings {
    /// The names whose places could be read.
    pub fn sound_names(&self) -> Arc<[Name]> {
        if self.places.iter().all(Result::is_ok) {
            return self.names.clone();
        }
        self.names
            .iter()
            .zip(&self.places)
            .filter(|(_, place)| place.is_ok())
            .map(|(name, _)| name.clone())
            .collect()
    }
}

/// A field's type, its allowed values and whether it is saved.
type FieldSignature = (&'static str, Vec<Value>, bool);

/// For each field name, one declaration of each signature that it is given.
pub(super) type FieldSignatures = BTreeMap<Name, BTreeMap<FieldSignature, Variable>>;

/// The declarations of all of a town's entities.
pub(in crate::author) struct EntityTable {
    /// In authored order, with any whose id is taken.
    declarations: Vec<EntityDeclaration>,
    /// The index of the first to have each id.
    by_id: HashTable<u32>,
    /// Only suggestions need these.
    sorted_ids: OnceCell<Vec<Name>>,
    /// The fields that NPCs have.
    pub npc_fields: FieldSignatures,
    /// The fields that any entity has.
    pub all_fields: FieldSignatures,
    /// While it is set, it notes what is looked up.
    pub lookups: RefCell<Option<Lookups>>,
}

#[derive(Default)]
pub(in crate::author) struct Lookups {
    pub ids: Vec<Name>,
    pub has_listed_all: bool,
}

impl EntityTable {
    /// It has room for so many.
    pub fn with_capacity(count: usize) -> Self {
        Self {
            declarations: Vec::with_capacity(count),
            by_id: HashTable::with_capacity(count),
            sorted_ids: OnceCell::new(),
            npc_fields: BTreeMap::new(),
            all_fields: BTreeMap::new(),
            lookups: RefCell::default(),
        }
    }

    /// Returns whether its id is new.
    pub fn add(&mut self, declaration: EntityDeclaration) -> bool {
        for field in declaration.fields.iter().flat_map(|fields| fields.iter()) {
            let tables = [Some(&mut self.all_fields), declaration.is_npc.then_some(&mut self.npc_fields)];
            for table in tables.into_iter().flatten() {
                let signature = (field.default.type_name(), field.one_of.clone(), field.saved);
                table
                    .entry(field.name.clone())
                    .or_default()
                    .entry(signature)
                    .or_insert_with(|| field.clone());
            }
        }
        let is_new = self.get(&declaration.id).is_none();
        if is_new {
            let rehash = |&index: &u32| hash(&self.declarations[index as usize].id);
            self.by_id.insert_unique(hash(&declaration.id), self.declarations.len() as u32, rehash);
        }
        self.declarations.push(declaration);
        is_new
    }

    pub fn declarations(&self) -> &[EntityDeclaration] {
        &self.declarations
    }

    pub fn get(&self, id: &str) -> Option<&EntityDeclaration> {
        self.lookups.borrow_mut().iter_mut().for_each(|lookups| lookups.ids.push(id.into()));
        let index = self.by_id.find(hash(id), |&index| *self.declarations[index as usize].id == *id)?;
        Some(&self.declarations[*index as usize])
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.lookups.borrow_mut().iter_mut().for_each(|lookups| lookups.has_listed_all = true);
        let sorted = || {
            let mut ids = Vec::from_iter(self.declarations.iter().map(|declaration| declaration.id.clone()));
            ids.sort_unstable();
            ids.dedup();
            ids
        };
        self.sorted_ids.get_or_init(sorted).iter().map(|id| &**id)
    }

    pub fn member(&self, id: &str, span: Span, report: &mut Report) -> Option<&EntityDeclaration> {
        self.get(id).or_else(|| report.unknown(span, "NPC", id, self.ids()))
    }
}

fn hash(id: &str) -> u64 {
    FxBuildHasher.hash_one(id)
}

impl EntityDeclaration {
    pub fn field(&self, name: &str, span: Span, report: &mut Report) -> Option<&Variable> {
        let fields = self.fields.as_ref()?;
        self.find_field(name).or_else(|| {
            let message = format!("`{}` has no field `{name}`", self.id);
            report.not_among(span, message, name, fields.iter().map(|field| &*field.name))
        })
    }

    pub fn find_field(&self, name: &str) -> Option<&Variable> {
        let fields = self.fields.as_ref()?;
        fields.binary_search_by(|field| (*field.name).cmp(name)).ok().map(|index| &fields[index])
    }
}
