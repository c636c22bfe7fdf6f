//! Answers as JavaScript sees them.

use std::sync::Arc;

use serde_json::Value as Json;
use townclock::{Coordinates, Moment, Value};

pub trait ToJs {
    fn to_js(&self) -> Json;
}

macro_rules! to_js {
    ($($($type:ty),+ => |$value:ident| $json:expr;)+) => {$($(
        impl ToJs for $type {
            fn to_js(&self) -> Json {
                let $value = self;
                $json
            }
        }
    )+)+};
}

to_js! {
    bool, u32, f64 => |value| (*value).into();
    // A JavaScript number cannot hold all its bits.
    u64 => |hash| format!("{hash:016x}").into();
    str, String, Arc<str> => |text| text[..].into();
    Moment => |moment| moment.millis().into();
    Coordinates<'_> => |at| object([("world", world(*at)), ("position", position(*at))]);
    Value => |value| match (value.as_bool(), value.as_text()) {
        (Some(flag), _) => flag.into(),
        (_, Some(text)) => text.into(),
        _ => value.as_number().into(),
    };
}

impl<T: ToJs + ?Sized> ToJs for &T {
    fn to_js(&self) -> Json {
        T::to_js(self)
    }
}

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::to_js)
    }
}

impl<T: ToJs> ToJs for [T] {
    fn to_js(&self) -> Json {
        list(self)
    }
}

pub fn list(items: impl IntoIterator<Item: ToJs>) -> Json {
    items.into_iter().map(|item| item.to_js()).collect()
}

pub fn object<const N: usize>(members: [(&str, Json); N]) -> Json {
    // One copy of the code serves every length.
    fn of(members: Vec<(&str, Json)>) -> Json {
        members.into_iter().collect()
    }
    of(members.into())
}

pub fn values<'a>(values: impl Iterator<Item = (&'a str, &'a Value)>) -> Json {
    values.map(|(name, value)| (name, value.to_js())).collect()
}

pub fn world<'a>(at: impl Into<Option<Coordinates<'a>>>) -> Json {
    at.into().map(|at| at.world).into()
}

pub fn position<'a>(at: impl Into<Option<Coordinates<'a>>>) -> Json {
    at.into().map(|at| axes(at.position, at.dimensions)).into()
}

/// Null in a world with no geometry.
pub fn axes(position: [f64; 3], dimensions: u8) -> Json {
    (dimensions > 0).then(|| list(&position[..dimensions.into()])).into()
}

/// Text that is itself JSON.
pub fn embedded(json: Option<&impl AsRef<str>>) -> Json {
    json.and_then(|json| serde_json::from_str(json.as_ref()).ok()).unwrap_or_default()
}
