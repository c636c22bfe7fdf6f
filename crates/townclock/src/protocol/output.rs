//! Writing values as scripts show them.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::Object;
use crate::content::Value;

use crate::live::{At, Coordinates, Event, Spell};
use crate::space::UNIT;
use crate::text::{Decimal, Json, JsonKind, Member, to_hex};
use crate::time::{Calendar, Moment};

/// This is not `Serialize`, since a moment can be written only with its town's calendar.
pub(crate) trait ToJson {
    fn json(&self, calendar: &Calendar) -> Json;
}

macro_rules! to_json {
    ($($($type:ty),+ => |$value:ident, $calendar:tt| $json:expr;)+) => {$($(
        impl ToJson for $type {
            fn json(&self, $calendar: &Calendar) -> Json {
                let $value = self;
                $json
            }
        }
    )+)+};
}

to_json! {
    bool, u32 => |value, _| (*value).into();
    f64 => |number, _| as_number(*number);
    u64 => |hash, _| format!("{hash:016x}").into();
    str, String, Arc<str> => |text, _| text[..].into();
    At<'_> => |at, _| at.to_string().into();
    Moment => |moment, calendar| calendar.format_moment(*moment).into();
    Object => |object, _| object.0.clone();

    Coordinates<'_> => |at, calendar| ObjectWriter::new(calendar).coordinates(*at).finish();
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn json(&self, calendar: &Calendar) -> Json {
        T::json(self, calendar)
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn json(&self, calendar: &Calendar) -> Json {
        self.as_ref().map(|value| value.json(calendar)).into()
    }
}

impl<T: ToJson> ToJson for [T] {
    fn json(&self, calendar: &Calendar) -> Json {
        self.iter().map(|item| item.json(calendar)).collect()
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn json(&self, calendar: &Calendar) -> Json {
        self[..].json(calendar)
    }
}

impl ToJson for Event {
    fn json(&self, calendar: &Calendar) -> Json {
        let Self { time, id, kind } = self;
        let common =
            ObjectWriter::new(calendar).field("type", &kind.name()).field("time", time).field("id", id);
        common.flatten(kind).finish_without_nulls()
    }
}

/// Builds a JSON object a field at a time.
pub(crate) struct ObjectWriter<'c> {
    calendar: &'c Calendar,
    members: Vec<Member>,
}

impl<'c> ObjectWriter<'c> {
    pub fn new(calendar: &'c Calendar) -> Self {
        Self { calendar, members: Vec::new() }
    }

    fn with(mut self, key: &str, value: Json) -> Self {
        self.members.push(Member { key: key.into(), key_span: value.span, value });
        self
    }

    pub fn field(self, key: &str, value: &impl ToJson) -> Self {
        let value = value.json(self.calendar);
        self.with(key, value)
    }

    /// Leaves it out if it is none or false.
    pub fn sparse(self, key: &str, value: &impl ToJson) -> Self {
        let value = value.json(self.calendar);
        if value.is_null() || value.as_bool() == Some(false) { self } else { self.with(key, value) }
    }

    /// Adds the fields of a record as its own.
    pub fn flatten(mut self, record: &impl ToJson) -> Self {
        if let JsonKind::Object(members) = record.json(self.calendar).kind {
            self.members.extend(members);
        }
        self
    }

    /// Adds `world` and `position`.
    pub fn coordinates<'a>(self, at: impl Into<Option<Coordinates<'a>>>) -> Self {
        let at = at.into();
        let (position, dimensions) = (at.map(|at| at.position), at.map_or(0, |at| at.dimensions));
        self.field("world", &at.map(|at| at.world)).position("position", position, dimensions)
    }

    pub fn position(self, key: &str, position: impl Into<Option<[f64; 3]>>, dimensions: u8) -> Self {
        self.with(key, position.into().map(|position| as_position(position, dimensions)).into())
    }

    /// Leaves it out if it is zero.
    pub fn sparse_position(self, key: &str, position: [f64; 3], dimensions: u8) -> Self {
        if position == [0.0; 3] { self } else { self.position(key, position, dimensions) }
    }

    /// The list is empty in a world with no geometry.
    pub fn positions(self, key: &str, positions: &[[f64; 3]], dimensions: u8) -> Self {
        let positions = positions.iter().filter(|_| dimensions > 0);
        self.with(key, positions.map(|&position| as_position(position, dimensions)).collect())
    }

    /// Adds text that is itself JSON.
    pub fn embedded(self, key: &str, json: Option<&str>) -> Self {
        self.with(key, json.and_then(|json| Json::parse(json).ok()).into())
    }

    /// Of two values for one name the last stands, as it does when they are set.
    pub fn values(self, key: &str, values: &[(&str, impl Borrow<Value>)]) -> Self {
        let by_name = BTreeMap::from_iter(values.iter().map(|(name, value)| (*name, value.borrow().into())));
        self.with(key, Json::object(by_name))
    }

    pub fn bytes(self, key: &str, bytes: Option<&[u8]>) -> Self {
        self.sparse(key, &bytes.map(to_hex))
    }

    pub fn finish(self) -> Json {
        JsonKind::Object(self.members).into()
    }

    pub fn finish_without_nulls(mut self) -> Json {
        self.members.retain(|member| !member.value.is_null());
        self.finish()
    }
}

/// To the nearest millionth, which is all that the town keeps.
fn as_number(number: f64) -> Json {
    Decimal((number * UNIT as f64).round() as i64).into()
}

/// Null in a world with no geometry.
fn as_position(position: [f64; 3], dimensions: u8) -> Json {
    (dimensions > 0)
        .then(|| position.into_iter().take(dimensions.into()).map(as_number).collect::<Json>())
        .into()
}

impl Spell {
    /// One compact JSON object, with `from`, `to`, `at` and `npcs`.
    pub fn to_json(&self, calendar: &Calendar) -> String {
        self.json(calendar).to_string()
    }
}

/// Compact, on one line.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl serde::Serialize for Object {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
