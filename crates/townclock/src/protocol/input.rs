//! Reading a line of a script.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use super::{Object, Op};
use crate::content::{Facing, Source, Value};
use crate::live::{At, to_floats};
use crate::space::Point;
use crate::text::{Json, from_hex, nearest};
use crate::time::{Calendar, Moment};
use crate::{Error, ErrorKind};

/// One line of a script, which its [`Op`] borrows from.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    fields: Json,
    /// What it expects of its answer.
    pub(crate) expect: Option<Json>,
}

impl Line {
    /// It is none if the text is blank or a `//` comment.
    pub fn parse(text: &str) -> Option<Result<Self, Error>> {
        let text = text.trim_start_matches('\u{feff}').trim_end();
        match text.trim_start() {
            "" => None,
            comment if comment.starts_with("//") => None,
            "[" | "{" => Some(Err(Error::bad_value(
                "a script has one whole object on each line, and no list around them",
            ))),
            _ => Some(Json::parse(text).and_then(Self::new)),
        }
    }

    pub(crate) fn new(mut fields: Json) -> Result<Self, Error> {
        if !fields.is_object() {
            let found = fields.describe();
            return Err(Error::bad_value(format!(
                r#"a line is an object, such as {{"op": "hash"}}, not {found}"#
            )));
        }
        let expect = fields.remove("expect").filter(|expect| !expect.is_null());
        Ok(Self { fields, expect })
    }

    /// Writes an op as a line.
    pub fn of(op: &Op, calendar: &Calendar) -> Self {
        Self { fields: op.to_line(calendar).0, expect: None }
    }

    /// The text in its `op` field, whether or not there is such an op.
    pub fn op_name(&self) -> Option<&str> {
        self.fields.get("op")?.as_str()
    }

    /// The same line, expecting nothing.
    pub fn without_expect(&self) -> Self {
        Self { fields: self.fields.clone(), expect: None }
    }

    /// What it asks for.
    ///
    /// # Errors
    /// If its op is unknown, or a field is unknown, missing or of the wrong type.
    pub fn op(&self, calendar: &Calendar) -> Result<Op<'_>, Error> {
        Op::read(&LineReader { fields: &self.fields, calendar })
    }

    /// As it was written, with its `expect`.
    pub fn to_object(&self) -> Object {
        let mut fields = self.fields.clone();
        self.expect.iter().for_each(|expect| fields.push("expect", expect.clone()));
        Object(fields)
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_object().serialize(serializer)
    }
}

/// A line is read from raw text so that its numbers keep every digit, which only `serde_json` can give.
impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        Json::parse(raw.get()).and_then(Self::new).map_err(de::Error::custom)
    }
}

pub(super) struct LineReader<'a, 'c> {
    fields: &'a Json,
    calendar: &'c Calendar,
}

impl<'a> LineReader<'a, '_> {
    /// Refuses any field but `op` and these, so that a slip is not silently ignored.
    pub fn allow(&self, keys: &[&str]) -> Result<(), Error> {
        let mut given = self.fields.members().iter().map(|member| &*member.key);
        let Some(stray) = given.find(|key| *key != "op" && !keys.contains(key)) else { return Ok(()) };
        let known = [keys, &["expect"]].concat();
        let error = Error::unknown("field", stray, known.iter().copied());
        Err(match nearest(stray, known.iter().copied()) {
            Some(_) => error,
            None => Error::new(error.kind(), format!("{error}; this op takes {}", known.join(", "))),
        })
    }

    /// The line without `op` and these fields.
    pub fn rest(&self, keys: &[&str]) -> Object {
        let mut rest = self.fields.clone();
        keys.iter().chain(&["op"]).for_each(|key| _ = rest.remove(key));
        Object(rest)
    }

    pub fn get<T: Argument<'a>>(&self, key: &str) -> Result<T, Error> {
        let Some(json) = self.fields.given(key) else {
            return T::LEFT_OUT.ok_or_else(|| Error::bad_value(format!("the line has no `{key}`")));
        };
        let wrong = || Error::bad_value(format!("`{key}` is {}, not {}", T::WANTED, json.describe()));
        T::read(json, self.calendar)?.ok_or_else(wrong)
    }
}

/// A type that a field of a line can have.
pub(super) trait Argument<'a>: Sized {
    /// How a message names the type.
    const WANTED: &'static str;
    /// Its value if the line does not have it. With none, it must be given.
    const LEFT_OUT: Option<Self> = None;

    /// It is none if the JSON is of another type.
    fn read(json: &'a Json, calendar: &Calendar) -> Result<Option<Self>, Error>;
}

impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    const WANTED: &'static str = T::WANTED;
    const LEFT_OUT: Option<Self> = Some(None);

    fn read(json: &'a Json, calendar: &Calendar) -> Result<Option<Self>, Error> {
        Ok(T::read(json, calendar)?.map(Some))
    }
}

impl Argument<'_> for bool {
    const WANTED: &'static str = "true or false";
    const LEFT_OUT: Option<Self> = Some(false);

    fn read(json: &Json, _: &Calendar) -> Result<Option<Self>, Error> {
        Ok(json.as_bool())
    }
}

macro_rules! arguments {
    ($($type:ty: $wanted:literal, |$json:ident, $calendar:tt| $read:expr;)+) => {$(
        impl<'a> Argument<'a> for $type {
            const WANTED: &'static str = $wanted;

            fn read($json: &'a Json, $calendar: &Calendar) -> Result<Option<Self>, Error> {
                $read
            }
        }
    )+};
}

arguments! {
    &'a str: "a text", |json, _| Ok(json.as_str());
    At<'a>: "a text", |json, _| Ok(json.as_str().map(At::from));
    Source: "a text", |json, _| json.as_str().map(parse_word).transpose();
    Facing: "a text", |json, _| json.as_str().map(parse_word).transpose();
    u32: "a whole number, 0 or more", |json, _| Ok(json.as_integer().and_then(|number| number.try_into().ok()));
    f64: "a number", |json, _| Ok(json.to_value().and_then(|value| value.as_number()));
    [f64; 3]: "a list of two or three numbers", |json, _| Ok(position(json));
    Moment: r#"a moment, such as "3 09:40""#,
        |json, calendar| json.as_str().map(|text| calendar.parse_moment(text)).transpose();
    Cow<'a, [u8]>: "a save in hexadecimal", |json, _| Ok(json.as_str().and_then(from_hex).map(Cow::Owned));
    Vec<(&'a str, Value)>: "an object of names and values",
        |json, _| json.is_object().then(|| values(json)).transpose();
}

fn position(json: &Json) -> Option<[f64; 3]> {
    match json.as_list()?.iter().map(Json::as_millionths).collect::<Option<Vec<_>>>()?[..] {
        [x, y] => Some(to_floats(Point { x, y, z: 0 })),
        [x, y, z] => Some(to_floats(Point { x, y, z })),
        _ => None,
    }
}

fn values(json: &Json) -> Result<Vec<(&str, Value)>, Error> {
    let values = json.members().iter().map(|member| {
        let wrong = || Error::bad_value(format!("`{}` cannot hold {}", member.key, member.value.describe()));
        Ok((&*member.key, member.value.to_value().ok_or_else(wrong)?))
    });
    values.collect()
}

/// An enum that calls take as a word.
pub trait Word: Copy + 'static {
    /// How a message names it.
    const NOUN: &'static str;
    /// Its variants.
    const VARIANTS: &'static [Self];

    /// The word for a variant.
    fn word(self) -> &'static str;
}

#[doc(hidden)]
impl Word for Facing {
    const NOUN: &'static str = "facing";
    const VARIANTS: &'static [Self] = &Self::ALL;

    fn word(self) -> &'static str {
        self.name()
    }
}

impl Word for Source {
    const NOUN: &'static str = "source";
    const VARIANTS: &'static [Self] = &Self::ALL;

    fn word(self) -> &'static str {
        self.name()
    }
}

/// Reads a word.
///
/// # Errors
/// If it is not one of the enum's.
pub fn parse_word<T: Word>(word: &str) -> Result<T, Error> {
    T::VARIANTS.iter().copied().find(|variant| variant.word() == word).ok_or_else(|| {
        let known = Vec::from_iter(T::VARIANTS.iter().map(|variant| variant.word())).join(", ");
        Error::new(ErrorKind::UnknownName, format!("unknown {} `{word}`; it is one of {known}", T::NOUN))
    })
}
