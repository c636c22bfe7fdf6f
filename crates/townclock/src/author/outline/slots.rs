//! Finds the texts of a tree that hold names.

use std::ops::Range;

use super::{Position, Scope, follow_target};
use crate::text::{Json, JsonKind, Name, Span};

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the manual has a section for each")]
pub enum NameKind {
    World,
    Place,
    Wall,
    Portal,
    Fact,
    Condition,
    Routine,
    Template,
    Entity,
    Schedule,
    Block,
    Binding,
    Field,
    Tag,
    Event,
    Meeting,
    Beat,
    Promise,
    Mod,
}

/// What a text means. Most of these can be told apart further only when all of a town's names are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Declares(NameKind),
    Uses(NameKind),
    Location,
    WorldOrLocation,
    EntityOrLocation,
    /// An item of `use`: a schedule or a routine.
    Fragment,
    BeatOrFact,
    /// A key of a condition, or of a beat's `set`.
    State,
    /// A constant, which under some keys of a condition is a name.
    Value,
    Target,
}

/// A text, or a part of a mod's target, that may hold names.
pub(crate) struct Slot {
    pub role: Role,
    pub scope: Scope,
    pub text: Name,
    pub span: Span,
    /// The bytes of `text` that have this role.
    pub part: Range<usize>,
}

impl NameKind {
    /// What messages call it.
    pub fn word(self) -> String {
        if self == Self::Entity { "NPC or entity".into() } else { format!("{self:?}").to_lowercase() }
    }

    /// The kind of the items of this field.
    pub(crate) fn listed_in(field: &str) -> Option<Self> {
        Some(match field {
            "worlds" => Self::World,
            "places" => Self::Place,
            "walls" => Self::Wall,
            "portals" => Self::Portal,
            "routines" => Self::Routine,
            "templates" => Self::Template,
            "npcs" | "entities" => Self::Entity,
            "schedules" => Self::Schedule,
            "blocks" => Self::Block,
            "events" => Self::Event,
            "meetings" => Self::Meeting,
            "story" => Self::Beat,
            "promises" => Self::Promise,
            "mod" => Self::Mod,
            _ => return None,
        })
    }
}

impl Role {
    pub(super) fn of_value(type_name: &str, field: &str) -> Option<Self> {
        Some(match type_name {
            "id" => Self::Declares(NameKind::listed_in(field)?),
            "itemId" => Self::Uses(NameKind::listed_in(field)?),
            "tagName" => Self::Declares(NameKind::Tag),
            "worldId" => Self::Uses(NameKind::World),
            "placeName" => Self::Uses(NameKind::Place),
            "conditionName" => Self::Uses(NameKind::Condition),
            "routineId" => Self::Uses(NameKind::Routine),
            "templateId" => Self::Uses(NameKind::Template),
            "entityId" => Self::Uses(NameKind::Entity),
            "modId" => Self::Uses(NameKind::Mod),
            "location" => Self::Location,
            "area" => Self::WorldOrLocation,
            "entityOrLocation" => Self::EntityOrLocation,
            "fragmentId" => Self::Fragment,
            "beatOrFact" => Self::BeatOrFact,
            "value" => Self::Value,
            "target" => Self::Target,
            _ => return None,
        })
    }

    pub(super) fn of_key(type_name: &str) -> Option<Self> {
        Some(match type_name {
            "factName" => Self::Declares(NameKind::Fact),
            "conditionName" => Self::Declares(NameKind::Condition),
            "placeName" => Self::Declares(NameKind::Place),
            "bindingName" => Self::Declares(NameKind::Binding),
            "fieldName" => Self::Declares(NameKind::Field),
            "stateName" => Self::State,
            _ => return None,
        })
    }

    /// A target only refers to what it names.
    pub fn in_target(self) -> Self {
        if let Self::Declares(kind) = self { Self::Uses(kind) } else { self }
    }
}

impl Slot {
    pub(super) fn new(role: Role, scope: &Scope, text: &Name, span: Span) -> Self {
        Self { role, scope: scope.clone(), text: text.clone(), span, part: 0..text.len() }
    }
}

/// `earlier` are the items before `json` in its list.
pub(super) fn collect(json: &Json, earlier: &[Json], position: &Position, slots: &mut Vec<Slot>) {
    match &json.kind {
        JsonKind::Text(text) => match position.role() {
            Some(Role::Target) => {
                follow_target(text, &mut |role, scope, part| {
                    slots.push(Slot { part, ..Slot::new(role, scope, text, json.span) });
                });
            }
            role => slots.extend(role.map(|role| Slot::new(role, &position.scope, text, json.span))),
        },
        JsonKind::List(items) => {
            let Some(position) = position.item() else { return };
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| collect(item, &items[..index], &position, slots));
        }
        JsonKind::Object(members) => {
            let object = position.object(json, earlier);
            for member in members {
                let Some(field) = object.field(&member.key) else { continue };
                slots.extend(
                    field.key_role.map(|role| Slot::new(role, &object.inner, &member.key, member.key_span)),
                );
                collect(&member.value, &[], &field.value, slots);
            }
        }
        _ => {}
    }
}
