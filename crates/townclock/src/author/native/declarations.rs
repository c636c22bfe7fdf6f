//! What is known of every entity before any condition or schedule is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::author::report::{Report, keys};
use crate::content::{Place, Value, Variable};
use crate::text::{Name, Span};

/// The parts of an entity that conditions and schedules may refer to.
pub(super) struct EntityDeclaration {
    pub id: Name,
    pub is_npc: bool,
    pub template: Option<Name>,
    pub tags: Arc<[Name]>,
    /// Sorted by name. `None` if `state` could not be read.
    pub fields: Option<Arc<[Variable]>>,
    /// The map, or one binding in it, is `None` if it could not be read.
    pub bindings: Option<BTreeMap<Name, Option<Arc<Place>>>>,
}

/// A field's type, its allowed values and whether it is saved.
type FieldSignature = (&'static str, Vec<Value>, bool);

/// The declarations of all of a town's entities.
#[derive(Default)]
pub(super) struct EntityTable {
    pub members: BTreeMap<Name, Arc<EntityDeclaration>>,
    /// For each field name, one declaration of each signature that NPCs give it.
    pub npc_fields: BTreeMap<Name, BTreeMap<FieldSignature, Variable>>,
}

impl EntityTable {
    pub fn member(&self, id: &str, span: Span, report: &mut Report) -> Option<&EntityDeclaration> {
        self.members
            .get(id)
            .map(|member| &**member)
            .or_else(|| report.unknown(span, "NPC", id, keys(&self.members)))
    }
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
