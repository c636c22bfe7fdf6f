//! Short ways to write the parts of a JSON Schema.

use crate::text::Json;

/// The schema of one value.
#[derive(Clone)]
pub struct Schema(Json);

/// Gives some fields of an object, each with its key.
pub type FieldSet = fn() -> Vec<(&'static str, Schema)>;

/// Makes a [`FieldSet`] of `"key": schema,` lines, whose doc comments become their descriptions.
macro_rules! field_set {
    ($($(#[doc = $doc:literal])* $key:literal: $type:expr,)+) => {
        || vec![$(($key, $type.described(concat!($($doc),*)))),+]
    };
}
pub(super) use field_set;

impl From<Schema> for Json {
    fn from(schema: Schema) -> Self {
        schema.0
    }
}

impl Schema {
    /// Adds any keyword of JSON Schema.
    pub fn with(mut self, keyword: &str, value: impl Into<Json>) -> Self {
        self.0.push(keyword, value);
        self
    }

    /// Puts the description first, unless it is empty.
    pub fn described(self, description: &str) -> Self {
        let first = Some(description.trim()).filter(|text| !text.is_empty());
        let rest = self.0.members().iter().map(|member| (&*member.key, member.value.clone()));
        Self(Json::object(first.map(|text| ("description", text.into())).into_iter().chain(rest)))
    }

    pub fn with_fields(self, sets: &[FieldSet]) -> Self {
        let fields = sets.iter().flat_map(|set| set()).map(|(key, schema)| (key, schema.0));
        self.with("properties", Json::object(fields))
    }

    pub fn requires<const N: usize>(self, keys: [&str; N]) -> Self {
        self.with("required", Json::from_iter(keys))
    }

    /// Requires exactly one of the keys.
    pub fn requires_one(self, keys: [&str; 2]) -> Self {
        self.with("oneOf", each_required(&keys))
    }

    /// Requires at least one of the keys.
    pub fn requires_any<const N: usize>(self, keys: [&str; N]) -> Self {
        self.with("anyOf", each_required(&keys))
    }

    /// Names the type of a table's keys.
    pub fn keys(self, name: &str) -> Self {
        self.with("propertyNames", named(name))
    }

    /// Requires an object to have some member.
    pub fn not_empty(self) -> Self {
        self.with("minProperties", 1)
    }
}

fn each_required(keys: &[&str]) -> Json {
    keys.iter().map(|key| anything().requires([key])).collect()
}

pub fn anything() -> Schema {
    Schema(Json::empty_object())
}

/// Refers to a type in the schema's `$defs`.
pub fn named(name: &str) -> Schema {
    anything().with("$ref", format!("#/$defs/{name}"))
}

pub fn of_type(name: &str) -> Schema {
    anything().with("type", name)
}

pub fn of_types<const N: usize>(names: [&str; N]) -> Schema {
    anything().with("type", Json::from_iter(names))
}

pub fn boolean() -> Schema {
    of_type("boolean")
}

pub fn text() -> Schema {
    of_type("string")
}

pub fn matching(pattern: &str) -> Schema {
    text().with("pattern", pattern)
}

/// One of these values.
pub fn values(values: impl IntoIterator<Item: Into<Json>>) -> Schema {
    anything().with("enum", Json::from_iter(values))
}

pub fn whole_from(least: u32) -> Schema {
    of_type("integer").with("minimum", least)
}

pub fn whole(least: u32, most: u32) -> Schema {
    whole_from(least).with("maximum", most)
}

/// A number from 0 to `most`.
pub fn number_to(most: u32) -> Schema {
    of_type("number").with("minimum", 0).with("maximum", most)
}

/// A number above 0, up to `most`.
pub fn positive(most: impl Into<Json>) -> Schema {
    of_type("number").with("exclusiveMinimum", 0).with("maximum", most)
}

pub fn list(item: Schema) -> Schema {
    of_type("array").with("items", item)
}

pub fn filled_list(item: Schema) -> Schema {
    list(item).with("minItems", 1)
}

pub fn short_list(item: Schema, fewest: u32, most: u32) -> Schema {
    list(item).with("minItems", fewest).with("maxItems", most)
}

pub fn one_or_many(item: Schema) -> Schema {
    any_of([item.clone(), list(item)])
}

/// An object with these fields and no others.
pub fn object(sets: &[FieldSet]) -> Schema {
    of_type("object").with("additionalProperties", false).with_fields(sets)
}

/// An object whose keys are the user's own names.
pub fn table(value: Schema) -> Schema {
    of_type("object").with("additionalProperties", value)
}

pub fn any_of<const N: usize>(forms: [Schema; N]) -> Schema {
    anything().with("anyOf", Json::from_iter(forms))
}

/// Chooses a form by an object's keys, so that an editor reports errors against the form that was meant.
pub fn if_any_key(keys: &[&str], then: Schema, otherwise: Schema) -> Schema {
    let test = of_type("object").with("anyOf", each_required(keys));
    anything().with("if", test).with("then", then).with("else", otherwise)
}
