//! The protocol as the writers see it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use heck::{ToKebabCase, ToUpperCamelCase};

#[derive(Default)]
pub struct Protocol {
    pub words: Vec<Enum>,
    pub records: Vec<Record>,
    pub events: Enum,
    pub signals: Vec<Call>,
    pub calls: Vec<Call>,
}

/// A language in which a call or a record is offered.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Rust,
    Script,
    C,
    Godot,
    CSharp,
    JavaScript,
}

/// What everything in the declaration has.
#[derive(Clone, Default)]
pub struct Item {
    pub name: String,
    /// One line for each line of its doc comment.
    pub doc: String,
    /// Each attribute's text, which is empty for a flag.
    pub attributes: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Unit,
    Bool,
    /// `f64`.
    Number,
    /// `u32`.
    Count,
    /// `u8`: how many axes of its record's positions count. Only Rust and C show it.
    Dimensions,
    /// `u64`, which is hexadecimal text where numbers are floats.
    Hash,
    Text,
    /// Text that holds JSON.
    Json,
    /// The fields of a script's line that no other argument takes.
    Object,
    Bytes,
    Moment,
    Location,
    Vector,
    Coordinates,
    Value,
    /// Values by name.
    Values,
    Word(String),
    Record(String),
    /// A type that each adapter converts by hand.
    Other(String),
    Option(Box<Type>),
    List(Box<Type>),
}

/// A field of a record or an event, or an argument of a call.
#[derive(Clone)]
pub struct Field {
    pub item: Item,
    pub ty: Type,
    /// Its type as it is declared.
    pub rust: String,
}

pub struct Record {
    pub item: Item,
    pub generics: String,
    pub fields: Vec<Field>,
}

#[derive(Default)]
pub struct Enum {
    pub item: Item,
    pub generics: String,
    pub variants: Vec<Variant>,
}

pub struct Variant {
    pub item: Item,
    /// Of a variant such as `Hook(HookEvent)`.
    pub payload: Option<Field>,
    pub fields: Vec<Field>,
}

pub struct Call {
    pub item: Item,
    /// The heading that it stands under in the manual.
    pub section: String,
    pub is_command: bool,
    pub arguments: Vec<Field>,
    /// What it gives when it is not refused.
    pub answer: Field,
    pub can_fail: bool,
    /// As it is declared, with no attributes.
    pub signature: String,
}

impl Target {
    pub const NAMES: [&str; 4] = ["rust", "script", "c", "godot"];

    /// Its name in an `only`. C# wraps the C library, and JavaScript the Rust one.
    fn name(self) -> &'static str {
        match self {
            Self::Rust | Self::JavaScript => "rust",
            Self::Script => "script",
            Self::C | Self::CSharp => "c",
            Self::Godot => "godot",
        }
    }
}

impl Item {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.contains_key(attribute)
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.get(attribute).map(String::as_str)
    }

    /// Its name, unless this attribute gives another.
    pub fn name_by(&self, attribute: &str) -> &str {
        self.get(attribute).unwrap_or(&self.name)
    }

    pub fn is_in(&self, target: Target) -> bool {
        let wanted = target.name();
        self.get("only").is_none_or(|names| names.split(',').any(|name| name.trim() == wanted))
    }
}

impl Type {
    /// What it holds if it is optional, and else itself.
    pub fn inner(&self) -> &Self {
        if let Self::Option(inner) = self { inner } else { self }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Option(_))
    }
}

impl Field {
    /// Whether a script or Godot shows it.
    pub fn is_shown_in(&self, target: Target) -> bool {
        self.item.is_in(target) && self.ty != Type::Dimensions
    }

    /// Whether a call in a language with default arguments may leave it out, if it does all that follow.
    pub fn has_default(&self) -> bool {
        self.ty.is_optional() || self.item.has("default")
    }

    pub fn is_true_by_default(&self) -> bool {
        self.ty == Type::Bool && self.item.get("default") == Some("true")
    }

    /// Whether a script's line may leave it out.
    pub fn may_be_left_out(&self) -> bool {
        self.ty.is_optional() || self.ty == Type::Bool
    }
}

impl Record {
    /// The Rust expression for a field of the record in `value`.
    pub fn read(&self, value: &str, field: &Field) -> String {
        format!("{value}.{}{}", field.item.name, if self.item.has("getters") { "()" } else { "" })
    }

    /// Its Rust type, borrowing from anything.
    pub fn rust(&self) -> String {
        format!("{}{}", self.item.name, if self.generics.is_empty() { "" } else { "<'_>" })
    }
}

impl Variant {
    /// Its word in scripts.
    pub fn word(&self) -> String {
        self.item.name.to_kebab_case()
    }
}

impl Call {
    pub fn op(&self) -> &str {
        self.item.name_by("op")
    }

    /// Its name in `Command` or `Query`, and in their answers.
    pub fn variant(&self) -> String {
        self.op().to_upper_camel_case()
    }

    /// Each argument, with whether it and all after it have defaults.
    pub fn arguments_with_defaults(&self) -> impl Iterator<Item = (&Field, bool)> {
        let first = self.arguments.iter().rposition(|one| !one.has_default()).map_or(0, |last| last + 1);
        self.arguments.iter().enumerate().map(move |(index, argument)| (argument, index >= first))
    }

    /// Whether it is a property, in a language that has those.
    pub fn is_property(&self) -> bool {
        !self.is_command && self.arguments.is_empty() && self.answer.ty == Type::Moment
    }

    /// What its answer is called, unless that is a record, whose fields stand by themselves.
    pub fn answer_name(&self) -> &str {
        self.item.name_by("answer")
    }
}

impl Protocol {
    pub fn calls_in(&self, target: Target) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.item.is_in(target))
    }

    pub fn records_in(&self, target: Target) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(move |record| record.item.is_in(target))
    }

    /// The same, without those that are only the payload of an event.
    pub fn answers_in(&self, target: Target) -> impl Iterator<Item = &Record> {
        let payloads = || self.events.variants.iter().flat_map(|event| &event.payload);
        self.records_in(target).filter(move |record| {
            payloads().all(|payload| payload.ty != Type::Record(record.item.name.clone()))
        })
    }

    pub fn record(&self, name: &str) -> Result<&Record> {
        self.records
            .iter()
            .find(|record| record.item.name == name)
            .context(format!("there is no record {name}"))
    }

    pub fn word(&self, name: &str) -> Result<&Enum> {
        self.words.iter().find(|word| word.item.name == name).context(format!("there is no enum {name}"))
    }

    /// An event's own fields, or those of the record that it holds.
    pub fn event_fields<'a>(&'a self, event: &'a Variant) -> Result<&'a [Field]> {
        Ok(match event.payload.as_ref().map(|payload| &payload.ty) {
            Some(Type::Record(name)) => &self.record(name)?.fields,
            _ => &event.fields,
        })
    }

    /// A Rust pattern for an event, and the expression for each field under it.
    pub fn match_event<'a>(&'a self, event: &'a Variant) -> Result<(String, Vec<(&'a Field, String)>)> {
        let (name, fields) = (&event.item.name, self.event_fields(event)?);
        let names = Vec::from_iter(fields.iter().map(|field| &*field.item.name));
        let (pattern, prefix) = match (&event.payload, &names[..]) {
            (Some(_), _) => (format!("EventKind::{name}(payload)"), "payload."),
            (None, []) => (format!("EventKind::{name}"), ""),
            (None, _) => (format!("EventKind::{name} {{ {} }}", names.join(", ")), "*"),
        };
        Ok((pattern, fields.iter().map(|field| (field, format!("{prefix}{}", field.item.name))).collect()))
    }

    /// The keys and types that a script or Godot shows for some fields, with flattened ones spread out.
    pub fn keys(&self, fields: &[Field], target: Target) -> Result<Vec<Field>> {
        let mut keys = Vec::new();
        for field in fields.iter().filter(|field| field.is_shown_in(target)) {
            let named = |name: &str, ty| Field {
                item: Item { name: name.into(), ..field.item.clone() },
                ty,
                ..field.clone()
            };
            match field.ty.inner() {
                Type::Record(name) if field.item.has("flatten") => {
                    keys.extend(self.keys(&self.record(name)?.fields, target)?);
                }
                Type::Coordinates if field.item.has("flatten") => {
                    let world =
                        if field.ty.is_optional() { Type::Option(Type::Text.into()) } else { Type::Text };
                    keys.extend([
                        named("world", world),
                        named("position", Type::Option(Type::Vector.into())),
                    ]);
                }
                _ if target == Target::Script => {
                    keys.push(named(field.item.name_by("key"), field.ty.clone()))
                }
                _ => keys.push(field.clone()),
            }
        }
        Ok(keys)
    }

    /// The keys of an op's answer, but for `ok` and `events`.
    pub fn answer_keys(&self, call: &Call) -> Result<Vec<Field>> {
        let mut keys =
            Vec::from_iter(call.arguments.iter().filter(|argument| argument.item.has("echo")).cloned());
        match &call.answer.ty {
            Type::Unit | Type::Other(_) => {}
            Type::Record(name) => keys.extend(self.keys(&self.record(name)?.fields, Target::Script)?),
            _ => keys.push(Field {
                item: Item { name: call.answer_name().into(), ..Item::default() },
                ..call.answer.clone()
            }),
        }
        Ok(keys)
    }
}
