//! The JSON object behind each builder.

use crate::Value;
use crate::text::{Json, JsonKind};

#[derive(Clone, Debug)]
pub(super) struct JsonObject(Json);

impl JsonObject {
    pub fn new() -> Self {
        Self(Json::empty_object())
    }

    pub fn with_id(id: impl AsRef<str>) -> Self {
        Self::new().text("id", id)
    }

    pub fn parse(text: &str) -> Result<Self, crate::Error> {
        Json::parse_object(text).map(Self)
    }

    pub fn json(&self) -> &Json {
        &self.0
    }

    /// Replaces a field, or makes it.
    pub fn set(self, key: &str, value: impl Into<Json>) -> Self {
        self.change(key, |_| value.into())
    }

    pub fn text(self, key: &str, text: impl AsRef<str>) -> Self {
        self.set(key, text.as_ref())
    }

    /// Adds an item to a field that is a list.
    pub fn add(self, key: &str, item: impl Into<Json>) -> Self {
        self.change(key, |list| {
            let mut items = if let JsonKind::List(items) = list.kind { items } else { Vec::new() };
            items.push(item.into());
            items.into()
        })
    }

    /// Changes a field that is an object.
    pub fn inside(self, key: &str, change: impl FnOnce(Self) -> Self) -> Self {
        self.change(key, |object| change(if object.is_object() { Self(object) } else { Self::new() }).0)
    }

    /// Adds a name to a table. Giving a name twice is reported when the town is built, as it is in a file.
    pub fn declare(self, key: &str, name: impl AsRef<str>, value: impl Into<Json>) -> Self {
        self.inside(key, |mut table| {
            table.0.push(name.as_ref(), value);
            table
        })
    }

    fn change(mut self, key: &str, change: impl FnOnce(Json) -> Json) -> Self {
        match self.0.get_mut(key) {
            Some(value) => *value = change(std::mem::take(value)),
            None => self.0.push(key, change(Json::NULL)),
        }
        self
    }
}

impl From<JsonObject> for Json {
    fn from(fields: JsonObject) -> Self {
        fields.0
    }
}

/// What is not a finite number becomes a text, so that it is refused by name.
pub(super) fn number(number: impl Into<f64>) -> Json {
    let number = number.into();
    let text = number.to_string().into();
    if number.is_finite() { JsonKind::Number(text) } else { JsonKind::Text(text) }.into()
}

pub(super) fn point(axes: impl IntoIterator<Item: Into<f64>>) -> Json {
    axes.into_iter().map(number).collect()
}

pub(super) fn texts(texts: impl IntoIterator<Item: AsRef<str>>) -> Json {
    texts.into_iter().map(|text| Json::from(text.as_ref())).collect()
}

pub(super) fn value(value: impl Into<Value>) -> Json {
    Json::from(&value.into())
}

pub(super) fn one_of(values: impl IntoIterator<Item: Into<Value>>) -> JsonObject {
    JsonObject::new().set("one_of", values.into_iter().map(value).collect::<Json>())
}

/// The word in files for one of a field's options.
pub(super) fn word<T: PartialEq>(options: &[(&'static str, T)], chosen: T) -> Option<&'static str> {
    options.iter().find(|(_, option)| *option == chosen).map(|(word, _)| *word)
}
