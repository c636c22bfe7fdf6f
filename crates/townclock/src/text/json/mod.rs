//! JSON as people write it, as a tree that remembers where each value stands.

mod canonical;
mod number;
mod parse;
mod tokens;
mod unparsed;
mod write;

#[cfg(feature = "tiled")]
pub(crate) use parse::MAX_NESTING;
pub(crate) use parse::{Skip, parse_file};
pub(crate) use unparsed::{ParseTownFile, parse_town_file, parse_town_file_skipping};

use std::sync::Arc;

use super::{Decimal, Name, Span};

/// A value and its place. Two values are equal if they read alike, wherever they stand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Json {
    pub kind: JsonKind,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum JsonKind {
    #[default]
    Null,
    Bool(bool),
    /// As written, less any leading zeros.
    Number(Name),
    Text(Name),
    List(Vec<Json>),
    /// In written order. Parsed objects have unique keys.
    Object(Vec<Member>),
    /// An NPC, whose span is in this text. [`Json::parsed`] reads it.
    Unparsed {
        id: Name,
        text: Arc<String>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub key: Name,
    pub key_span: Span,
    pub value: Json,
}

impl Json {
    pub const NULL: Self = Self { kind: JsonKind::Null, span: Span { file: 0, start: 0, end: 0 } };

    pub fn object<K: Into<Name>>(members: impl IntoIterator<Item = (K, Json)>) -> Self {
        JsonKind::Object(members.into_iter().map(|(key, value)| Member::new(key, value)).collect()).into()
    }

    pub fn empty_object() -> Self {
        JsonKind::Object(Vec::new()).into()
    }

    /// Adds a member to an object, whether or not it has that key. Anything else stays as it is.
    pub fn push(&mut self, key: impl Into<Name>, value: impl Into<Json>) {
        if let JsonKind::Object(members) = &mut self.kind {
            members.push(Member::new(key, value.into()));
        }
    }

    /// Puts a member in an object, in place of any that has its key.
    pub fn put(&mut self, member: Member) {
        let JsonKind::Object(members) = &mut self.kind else { return };
        match members.iter_mut().find(|other| other.key == member.key) {
            Some(old) => *old = member,
            None => members.push(member),
        }
    }

    /// Takes a member out of an object.
    pub fn remove(&mut self, key: &str) -> Option<Json> {
        let JsonKind::Object(members) = &mut self.kind else { return None };
        let index = members.iter().position(|member| &*member.key == key)?;
        Some(members.remove(index).value)
    }

    /// Returns the same value with another span, where its issues are then reported.
    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn move_spans(&mut self, moved: &impl Fn(Span) -> Span) {
        self.span = moved(self.span);
        match &mut self.kind {
            JsonKind::List(items) => items.iter_mut().for_each(|item| item.move_spans(moved)),
            JsonKind::Object(members) => {
                for member in members {
                    member.key_span = moved(member.key_span);
                    member.value.move_spans(moved);
                }
            }
            _ => {}
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, JsonKind::Null)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, JsonKind::Object(_))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let JsonKind::Bool(value) = self.kind { Some(value) } else { None }
    }

    /// A number, rounded to the nearest millionth, if that fits.
    pub fn as_millionths(&self) -> Option<i64> {
        let JsonKind::Number(text) = &self.kind else { return None };
        Decimal::parse(text).map(|decimal| decimal.0)
    }

    /// A number with no fraction: `7`, `7.0` and `07` are all 7.
    pub fn as_integer(&self) -> Option<i128> {
        let JsonKind::Number(text) = &self.kind else { return None };
        number::shifted(text, 0).filter(|number| number.is_exact).map(|number| number.value)
    }

    pub fn as_name(&self) -> Option<&Name> {
        if let JsonKind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_name().map(|text| &**text)
    }

    pub fn as_list(&self) -> Option<&[Json]> {
        if let JsonKind::List(items) = &self.kind { Some(items) } else { None }
    }

    /// A list's items, or else the value itself: for fields that take one thing or several.
    pub fn one_or_many(&self) -> &[Json] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    /// An object's members. Anything else has none.
    pub fn members(&self) -> &[Member] {
        if let JsonKind::Object(members) = &self.kind { members } else { &[] }
    }

    /// An object's members by key, for readers whose result must not depend on the written order.
    pub fn sorted_members(&self) -> Vec<&Member> {
        let mut members = Vec::from_iter(self.members());
        members.sort_by_key(|member| &member.key);
        members
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.members().iter().find(|member| &*member.key == key).map(|member| &member.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        let JsonKind::Object(members) = &mut self.kind else { return None };
        members.iter_mut().find(|member| &*member.key == key).map(|member| &mut member.value)
    }

    /// As [`Json::get`], but `null` counts as left out.
    pub fn given(&self, key: &str) -> Option<&Json> {
        self.get(key).filter(|value| !value.is_null())
    }

    /// The value as a message names it: `the text "7"`, `a list`.
    pub fn describe(&self) -> String {
        match &self.kind {
            JsonKind::Text(text) if text.len() > 60 => "a long text".into(),
            JsonKind::Number(text) if text.len() > 60 => "a long number".into(),
            JsonKind::Text(_) => format!("the text {self}"),
            JsonKind::List(items) if items.is_empty() => "an empty list".into(),
            JsonKind::List(_) => "a list".into(),
            JsonKind::Object(_) | JsonKind::Unparsed { .. } => "an object".into(),
            _ => self.to_string(),
        }
    }
}

impl Member {
    pub fn new(key: impl Into<Name>, value: Json) -> Self {
        Self { key: key.into(), key_span: value.span, value }
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.value == other.value
    }
}

impl From<JsonKind> for Json {
    fn from(kind: JsonKind) -> Self {
        Self { kind, span: Span::default() }
    }
}

macro_rules! json_from {
    ($($type:ty),+ => |$value:ident| $kind:expr) => {$(
        impl From<$type> for Json {
            fn from($value: $type) -> Self {
                $kind.into()
            }
        }
    )+};
}

json_from!(bool => |value| JsonKind::Bool(value));
json_from!(&str, String => |text| JsonKind::Text(text.into()));
json_from!(Name => |text| JsonKind::Text(text));
json_from!(&Name => |text| JsonKind::Text(text.clone()));
json_from!(i32, u32, i64, u64, usize, Decimal => |number| JsonKind::Number(number.to_string().into()));
json_from!(Vec<Json> => |items| JsonKind::List(items));

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::NULL, Into::into)
    }
}

/// Collects a list.
impl<T: Into<Json>> FromIterator<T> for Json {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        JsonKind::List(items.into_iter().map(Into::into).collect()).into()
    }
}
