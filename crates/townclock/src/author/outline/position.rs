//! Where a value stands in a town: its type, and what it belongs to.

use super::types::{Forms, Type};
use super::{NameKind, Role, follow_target};
use crate::author::formats::spelling::{find, is_same_name};
use crate::author::formats::{is_command_list, item_id};
use crate::text::{Json, Name};

#[derive(Clone)]
pub(crate) struct Position {
    pub of_type: &'static Type,
    /// The field that it is the value of, or an item of.
    pub field: &'static str,
    pub scope: Scope,
}

#[derive(Clone, Default)]
pub(crate) struct Scope {
    /// What it lies in, as a mod's target names that: `npcs/ola/schedules/usual`. For a command it is its map.
    pub path: Name,
    /// In a condition or a beat's `set`: the key that it lies under.
    pub key: Option<Name>,
    /// It is from a sheet or a block record, where names may be bare and in any letter case.
    pub is_loose: bool,
}

/// An object at some position.
pub(crate) struct Object {
    pub forms: Forms,
    pub outer: Position,
    pub inner: Scope,
    /// A command list may have a `name` in place of an `id`.
    id_key: &'static str,
    /// For an edit: what its `target` leads to.
    target: Option<Position>,
}

pub(crate) struct Field {
    /// The schema's word on it, unless it is an entry of a table.
    pub declared: Option<&'static Type>,
    pub key_role: Option<Role>,
    pub value: Position,
}

impl Position {
    pub fn new(type_name: &str, field: &'static str) -> Self {
        Self { of_type: Type::named(type_name), field, scope: Scope::default() }
    }

    /// That of an included file, or of an item of one that is a list.
    pub fn of_included(json: &Json, is_in_mod: bool) -> Self {
        match Type::named("file").forms(Some(json))[0].name {
            "world" => Self::new("world", "worlds"),
            "npc" => Self::new("npc", "npcs"),
            "definition" => Self::new("definition", ""),
            _ => Self::new(if is_in_mod { "modPart" } else { "part" }, ""),
        }
    }

    pub fn item(&self) -> Option<Self> {
        let of_type = self.of_type.forms(None).into_iter().find_map(|form| form.items.as_deref())?;
        Some(Self { of_type, ..self.clone() })
    }

    /// What a text means here.
    pub fn role(&self) -> Option<Role> {
        self.of_type.forms(None).into_iter().find_map(|form| Role::of_value(form.name, self.field))
    }

    /// Steps into the item that has this id.
    pub fn entered(&self, id: &str) -> Self {
        let (path, field) = (&self.scope.path, self.field);
        let path = match field {
            "npcs" | "entities" => format!("npcs/{id}").into(),
            "worlds" | "templates" | "routines" | "events" | "story" if path.is_empty() => {
                format!("{field}/{id}").into()
            }
            "schedules" | "overrides" => format!("{path}/{field}/{id}").into(),
            _ => path.clone(),
        };
        Self { of_type: self.of_type, field: "", scope: Scope { path, ..self.scope.clone() } }
    }

    /// `earlier` are the items before it in its list, since a schedule with no id goes by its number.
    pub fn object(&self, json: &Json, earlier: &[Json]) -> Object {
        let text = |key| find(json, key).and_then(Json::as_str);
        let id = match self.field {
            "schedules" => item_id(json).unwrap_or_else(|| {
                let number = 1 + earlier.iter().filter(|other| !is_command_list(other)).count();
                format!("{} {number}", self.scope.path.strip_prefix("templates/").unwrap_or("schedule"))
            }),
            "overrides" => item_id(json).unwrap_or_default(),
            _ => text("id").unwrap_or_default().into(),
        };
        let mut inner = self.entered(&id).scope;
        if let Some(map) = (self.field == "commands").then(|| text("map_name")).flatten() {
            inner.path = format!("worlds/{map}").into();
        }
        let goes_by_name = self.field == "schedules" && is_command_list(json) && text("id").is_none();
        Object {
            forms: self.of_type.forms(Some(json)),
            outer: self.clone(),
            inner,
            id_key: if goes_by_name { "name" } else { "id" },
            target: (self.field == "patch")
                .then(|| follow_target(text("target")?, &mut |_, _, _| ()))
                .flatten(),
        }
    }

    /// An object of which nothing is known but its type.
    pub fn any_object(&self) -> Object {
        let (forms, inner) = (self.of_type.forms(None), self.scope.clone());
        Object { forms, outer: self.clone(), inner, id_key: "id", target: None }
    }
}

impl Object {
    pub fn fields(&self) -> impl Iterator<Item = &'static (&'static str, Type)> {
        self.forms.iter().flat_map(|&form| &form.fields)
    }

    /// What its keys mean, if it is a table.
    pub fn key_role(&self) -> Option<Role> {
        self.forms.iter().find_map(|form| Role::of_key(form.keys.as_deref()?.resolved().name))
    }

    pub fn field(&self, key: &Name) -> Option<Field> {
        let of_table = self.forms.iter().find_map(|&form| form.values.as_deref());
        // Exporters spell keys in their own ways.
        let respelt = || self.fields().find(|(name, _)| of_table.is_none() && is_same_name(name, key));
        let declared = self.fields().find(|(name, _)| *name == &**key).or_else(respelt);
        let (field, of_type) =
            declared.map(|(name, of_type)| (*name, of_type)).or(of_table.map(|any| ("", any)))?;
        let (key_role, mut scope) = (self.key_role(), self.inner.clone());
        if key_role == Some(Role::State) || of_type.resolved().name == "test" {
            scope.key = Some(key.clone());
        }
        let value = match (field, &self.target) {
            ("set", Some(target)) => Some(target.clone()),
            ("before" | "after", Some(target)) if NameKind::listed_in(target.field).is_some() => {
                Some(Position { of_type, ..target.clone() })
            }
            ("before" | "after", Some(target)) if target.field == "overrides" => {
                Some(Position::new("entityId", ""))
            }
            ("add" | "before" | "after", Some(target)) => target.item(),
            _ if field == self.id_key && key_role.is_none() => {
                Some(Position { of_type: Type::named("id"), ..self.outer.clone() })
            }
            _ => None,
        };
        Some(Field {
            declared: declared.map(|_| of_type),
            key_role,
            value: value.unwrap_or(Position { of_type, field, scope }),
        })
    }
}
