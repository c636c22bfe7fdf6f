//! Facts and fields, and the values that they hold.

use std::fmt;

use crate::Error;
use crate::space::UNIT;
use crate::text::{Decimal, Json, JsonKind, Name};

/// What a fact or a field holds: true or false, a number or a text. Make one with [`From`].
///
/// Numbers are exact to a millionth, so that they compare alike on every CPU.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Bool(bool),
    /// Millionths.
    Number(i64),
    Text(Name),
    /// A number from the host that millionths cannot hold. No variable accepts it.
    OutOfRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FactId(pub u32);

pub(crate) const NUMBER_RANGE: &str = "the numbers of facts and fields run to 9,000,000,000,000 either way";

/// The declaration of a fact, or of an entity's field. Its type is that of its default.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    pub name: Name,
    pub default: Value,
    /// The only values allowed; empty allows any of the right type.
    pub one_of: Vec<Value>,
    /// Always true of facts.
    pub saved: bool,
}

/// A write that a story beat makes.
#[derive(Clone, Debug, Hash)]
pub(crate) enum Assignment {
    Fact(FactId, Value),
    Field { entity: Name, field: Name, value: Value },
}

impl Value {
    /// The value, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(value) = self.0 { Some(value) } else { None }
    }

    /// The value, if it is a number.
    pub fn as_number(&self) -> Option<f64> {
        if let Kind::Number(millionths) = self.0 { Some(millionths as f64 / UNIT as f64) } else { None }
    }

    /// The value, if it is a text.
    pub fn as_text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.0 { Some(text) } else { None }
    }

    /// The type, as messages name it.
    pub(crate) fn type_name(&self) -> &'static str {
        match self.0 {
            Kind::Bool(_) => "true or false",
            Kind::Number(_) => "a number",
            Kind::Text(_) => "a text",
            Kind::OutOfRange => "a number out of range",
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self(Kind::Bool(value))
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        i64::from(value).into()
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self(value.checked_mul(UNIT).map_or(Kind::OutOfRange, Kind::Number))
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        let millionths = (value * UNIT as f64).round();
        Self(if millionths.abs() < i64::MAX as f64 {
            Kind::Number(millionths as i64)
        } else {
            Kind::OutOfRange
        })
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self(Kind::Text(value.into()))
    }
}

impl From<String> for Value {
    fn from(value: String) -> Self {
        Self(Kind::Text(value.into()))
    }
}

/// A number out of range becomes `null`.
impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match &value.0 {
            Kind::Bool(value) => (*value).into(),
            Kind::Number(millionths) => Decimal(*millionths).into(),
            Kind::Text(text) => text.into(),
            Kind::OutOfRange => Json::NULL,
        }
    }
}

impl Json {
    /// True, false, a text or a number, even one that no variable accepts.
    pub fn to_value(&self) -> Option<Value> {
        Some(Value(match &self.kind {
            JsonKind::Bool(value) => Kind::Bool(*value),
            JsonKind::Number(_) => self.as_millionths().map_or(Kind::OutOfRange, Kind::Number),
            JsonKind::Text(text) => Kind::Text(text.clone()),
            _ => return None,
        }))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Bool(value) => value.fmt(f),
            Kind::Number(millionths) => Decimal(*millionths).fmt(f),
            Kind::Text(text) => text.fmt(f),
            Kind::OutOfRange => f.write_str("out of range"),
        }
    }
}

impl Variable {
    /// Whether this fact or field may hold `value`.
    pub fn accepts(&self, value: &Value) -> Result<(), Error> {
        let name = &self.name;
        let (wanted, given) = (self.default.type_name(), value.type_name());
        if matches!(value.0, Kind::OutOfRange) {
            return Err(Error::bad_value(format!("`{name}` cannot hold that number: {NUMBER_RANGE}")));
        }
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
