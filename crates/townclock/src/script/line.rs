//! Reading the fields of one line of a script.

use crate::Error;
use crate::content::{Source, Value};
use crate::live::to_floats;
use crate::space::Point;
use crate::text::Json;
use crate::time::{Calendar, Moment};

pub(super) struct Line(Json);

impl Line {
    pub fn new(json: Json) -> Result<Self, Error> {
        if json.is_object() {
            return Ok(Self(json));
        }
        Err(Error::bad_value(format!(
            r#"a line is an object, such as {{"op": "hash"}}, not {}"#,
            json.describe()
        )))
    }

    /// Refuses any field but `op` and these, so that a slip is not silently ignored.
    pub fn allow(&self, keys: &[&str]) -> Result<(), Error> {
        let stray =
            self.0.members().iter().find(|member| &*member.key != "op" && !keys.contains(&&*member.key));
        stray.map_or(Ok(()), |member| {
            let known = || keys.iter().copied().chain(["expect"]);
            let error = Error::unknown("field", &member.key, known());
            match crate::text::nearest(&member.key, known()) {
                Some(_) => Err(error),
                None => Err(Error::new(
                    error.kind(),
                    format!("{error}; this op takes {}", known().collect::<Vec<_>>().join(", ")),
                )),
            }
        })
    }

    /// The line without `op` and these fields.
    pub fn rest(&self, keys: &[&str]) -> Json {
        let mut rest = self.0.clone();
        keys.iter().chain(&["op"]).for_each(|key| _ = rest.remove(key));
        rest
    }

    fn optional<'a, T>(
        &'a self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&'a Json) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let wrong = |json: &Json| Error::bad_value(format!("`{key}` is {wanted}, not {}", json.describe()));
        self.0.given(key).map(|json| read(json).ok_or_else(|| wrong(json))).transpose()
    }

    pub fn text(&self, key: &str) -> Result<&str, Error> {
        required(key, self.optional_text(key)?)
    }

    pub fn optional_text(&self, key: &str) -> Result<Option<&str>, Error> {
        self.optional(key, "a text", Json::as_str)
    }

    pub fn flag(&self, key: &str) -> Result<bool, Error> {
        Ok(self.optional(key, "true or false", Json::as_bool)?.unwrap_or(false))
    }

    pub fn count(&self, key: &str) -> Result<Option<u32>, Error> {
        self.optional(key, "a whole number, 0 or more", |json| json.as_integer()?.try_into().ok())
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        self.optional(key, "a number", |json| json.to_value()?.as_number())
    }

    pub fn position(&self, key: &str) -> Result<Option<[f64; 3]>, Error> {
        self.optional(key, "a list of two or three numbers", |json| {
            match json.as_list()?.iter().map(Json::as_millionths).collect::<Option<Vec<_>>>()?[..] {
                [x, y] => Some(to_floats(Point { x, y, z: 0 })),
                [x, y, z] => Some(to_floats(Point { x, y, z })),
                _ => None,
            }
        })
    }

    pub fn moment(&self, key: &str, calendar: &Calendar) -> Result<Option<Moment>, Error> {
        let text = self.optional(key, r#"a moment, such as "3 09:40""#, Json::as_str)?;
        text.map(|text| calendar.parse_moment(text)).transpose()
    }

    pub fn source(&self) -> Result<Source, Error> {
        let name = self.text("source")?;
        let known = Source::ALL.map(Source::name);
        let unknown = || {
            Error::new(
                crate::ErrorKind::UnknownName,
                format!("unknown source `{name}`; it is one of {}", known.join(", ")),
            )
        };
        Source::ALL.into_iter().find(|source| source.name() == name).ok_or_else(unknown)
    }

    pub fn values(&self) -> Result<Vec<(&str, Value)>, Error> {
        let values = self
            .optional("values", "an object of names and values", |json| json.is_object().then_some(json))?;
        let members = required("values", values)?.members().iter();
        members
            .map(|member| {
                let wrong =
                    || Error::bad_value(format!("`{}` cannot hold {}", member.key, member.value.describe()));
                Ok((&*member.key, member.value.to_value().ok_or_else(wrong)?))
            })
            .collect()
    }
}

pub(super) fn required<T>(key: &str, value: Option<T>) -> Result<T, Error> {
    value.ok_or_else(|| Error::bad_value(format!("the line has no `{key}`")))
}
