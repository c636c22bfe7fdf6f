//! Facts and fields, and the values that they hold.

use std::fmt;

use crate::Error;
use crate::digest::stable_hash;
use crate::space::UNIT;
use crate::text::{Decimal, Json, JsonKind, Name};

/// What a fact or a field holds: true or false, a number or a text. Make one with [`From`].
///
/// Numbers are exact to a millionth, so that they compare alike on every CPU.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) ValueKind);
stable_hash!(Value(value));

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ValueKind {
    Bool(bool),
    /// Millionths.
    Number(i64),
    Text(Name),
    /// A number from the host that millionths cannot hold. No variable accepts it.
    OutOfRange,
}
stable_hash!(enum ValueKind { 0 Bool(flag), 1 Number(millionths), 2 Text(text), 3 OutOfRange });

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FactId(pub u32);
stable_hash!(FactId(value));

const MAX_MILLIONTHS: u64 = 9_000_000_000_000 * UNIT as u64;
pub(crate) const NUMBER_RANGE: &str = "the numbers of facts and fields run to 9,000,000,000,000 either way";

/// The declaration of a fact, or of an entity's field. Its type is that of its default.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    pub name: Name,
    pub default: Value,
    /// The only values allowed; empty allows any of the right type.
    pub one_of: Vec<Value>,
    /// Whether saves hold it. Every fact is saved.
    pub saved: bool,
}
stable_hash!(Variable { name, default, one_of, saved });

/// A write that a story beat makes.
#[derive(Clone, Debug)]
pub(crate) enum BeatWrite {
    Fact(FactId, Value),
    Field { entity: Name, field: Name, value: Value },
}
stable_hash!(enum BeatWrite { 0 Fact(fact, value), 1 Field { entity, field, value } });

impl Value {
    /// The value, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let ValueKind::Bool(value) = self.0 { Some(value) } else { None }
    }

    /// The value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        if let ValueKind::Number(millionths) = self.0 { Some(millionths as f64 / UNIT as f64) } else { None }
    }

    /// The value, if it is a text.
    pub fn as_text(&self) -> Option<&str> {
        if let ValueKind::Text(text) = &self.0 { Some(text) } else { None }
    }

    pub(crate) fn is_out_of_range(&self) -> bool {
        match self.0 {
            ValueKind::Number(millionths) => millionths.unsigned_abs() > MAX_MILLIONTHS,
            ValueKind::OutOfRange => true,
            ValueKind::Bool(_) | ValueKind::Text(_) => false,
        }
    }

    /// The type, as messages name it.
    pub(crate) fn type_name(&self) -> &'static str {
        match self.0 {
            ValueKind::Bool(_) => "true or false",
            ValueKind::Number(_) => "a number",
            ValueKind::Text(_) => "a text",
            ValueKind::OutOfRange => "a number out of range",
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self(ValueKind::Bool(value))
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        i64::from(value).into()
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self(value.checked_mul(UNIT).map_or(ValueKind::OutOfRange, ValueKind::Number))
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        let millionths = (value * UNIT as f64).round();
        Self(if millionths.abs() < i64::MAX as f64 {
            ValueKind::Number(millionths as i64)
        } else {
            ValueKind::OutOfRange
        })
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self(ValueKind::Text(value.into()))
    }
}

impl From<String> for Value {
    fn from(value: String) -> Self {
        Self(ValueKind::Text(value.into()))
    }
}

/// A number out of range becomes `null`.
impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match &value.0 {
            ValueKind::Bool(value) => (*value).into(),
            ValueKind::Number(millionths) => Decimal(*millionths).into(),
            ValueKind::Text(text) => text.into(),
            ValueKind::OutOfRange => Json::NULL,
        }
    }
}

impl Json {
    /// True, false, a text or a number, even one that no variable accepts.
    pub fn to_value(&self) -> Option<Value> {
        Some(Value(match &self.kind {
            JsonKind::Bool(value) => ValueKind::Bool(*value),
            JsonKind::Number(_) => self.as_millionths().map_or(ValueKind::OutOfRange, ValueKind::Number),
            JsonKind::Text(text) => ValueKind::Text(text.clone()),
            _ => return None,
        }))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            ValueKind::Bool(value) => value.fmt(f),
            ValueKind::Number(millionths) => Decimal(*millionths).fmt(f),
            ValueKind::Text(text) => text.fmt(f),
            ValueKind::OutOfRange => f.write_str("out of range"),
        }
    }
}

impl Variable {
    /// Whether this fact or field may hold `value`.
    pub fn accepts(&self, value: &Value) -> Result<(), Error> {
        if value.is_out_of_range() {
            return Err(Error::bad_value(format!("`{}` cannot hold that number: {NUMBER_RANGE}", self.name)));
        }
        self.fits(value)
    }

    /// Checks only its type and `one_of`, since a number in a save is kept whatever its size.
    pub fn fits(&self, value: &Value) -> Result<(), Error> {
        let name = &self.name;
        let (wanted, given) = (self.default.type_name(), value.type_name());
        if wanted != given {
            return Err(Error::bad_value(format!("`{name}` holds {wanted}, but `{value}` is {given}")));
        }
        if self.one_of.is_empty() || self.one_of.contains(value) {
            return Ok(());
        }
        let allowed: Vec<String> = self.one_of.iter().map(Value::to_string).collect();
        let message = format!("`{name}` has no value `{value}`; it is one of {}", allowed.join(", "));
        Err(Error::new(crate::ErrorKind::UnknownName, message))
    }
}
