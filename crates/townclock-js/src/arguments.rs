//! Reading a call's arguments. JavaScript can pass anything, so each is checked.

use serde_json::Value as Json;
use townclock::tools::protocol::parse_word;
use townclock::{At, Calendar, Hold, Moment, Observer, Options, Source, Value};

use crate::failure::{Failure, Outcome};

pub struct Arguments<'a> {
    pub values: &'a [Json],
    pub calendar: &'a Calendar,
}

/// An argument that is an object of options.
pub struct Fields<'a> {
    object: &'a Json,
    calendar: &'a Calendar,
}

impl<'a> Arguments<'a> {
    pub fn get<T: Argument<'a>>(&self, index: usize, name: &str) -> Outcome<T> {
        read(self.values.get(index).unwrap_or(&Json::Null), name, self.calendar)
    }

    /// An object, as text for the library's own reader.
    pub fn json(&self, index: usize, name: &str) -> Outcome<String> {
        self.get::<Fields>(index, name).map(|fields| fields.object.to_string())
    }
}

impl<'a> Fields<'a> {
    /// Refuses any other field, so that a slip is not silently ignored.
    pub fn only(self, keys: &[&str]) -> Outcome<Self> {
        let mut given = self.object.as_object().into_iter().flat_map(|object| object.keys());
        match given.find(|key| !keys.contains(&key.as_str())) {
            Some(stray) => {
                Err(Failure::bad_value(format!("unknown field `{stray}`; it takes {}", keys.join(", "))))
            }
            None => Ok(self),
        }
    }

    pub fn get<T: Argument<'a>>(&self, key: &str) -> Outcome<T> {
        read(&self.object[key], key, self.calendar)
    }
}

fn read<'a, T: Argument<'a>>(json: &'a Json, name: &str, calendar: &'a Calendar) -> Outcome<T> {
    T::read(json, calendar)?.ok_or_else(|| wrong(name, T::WANTED, json))
}

fn wrong(name: &str, wanted: &str, json: &Json) -> Failure {
    Failure::bad_value(match json {
        Json::Null => format!("`{name}` is missing; it is {wanted}"),
        _ => format!("`{name}` is {wanted}, not {:.60}", json.to_string()),
    })
}

pub trait Argument<'a>: Sized {
    /// How a message names the type.
    const WANTED: &'static str;

    /// It is none if the JSON is of another type.
    fn read(json: &'a Json, calendar: &'a Calendar) -> Outcome<Option<Self>>;
}

impl<'a, T: Argument<'a>> Argument<'a> for Option<T> {
    const WANTED: &'static str = T::WANTED;

    fn read(json: &'a Json, calendar: &'a Calendar) -> Outcome<Option<Self>> {
        if json.is_null() { Ok(Some(None)) } else { Ok(T::read(json, calendar)?.map(Some)) }
    }
}

macro_rules! arguments {
    ($($type:ty: $wanted:literal, |$json:ident, $calendar:tt| $read:expr;)+) => {$(
        impl<'a> Argument<'a> for $type {
            const WANTED: &'static str = $wanted;

            fn read($json: &'a Json, $calendar: &'a Calendar) -> Outcome<Option<Self>> {
                Ok($read)
            }
        }
    )+};
}

arguments! {
    &'a str: "a string", |json, _| json.as_str();
    bool: "true or false", |json, _| json.as_bool();
    f64: "a number", |json, _| json.as_f64();
    u32: "a whole number, 0 or more", |json, _| json.as_u64().and_then(|number| number.try_into().ok());
    Source: "a string", |json, _| json.as_str().map(parse_word).transpose()?;
    Fields<'a>: "an object", |object, calendar| object.is_object().then_some(Fields { object, calendar });
    [f64; 3]: "an array of two or three numbers", |json, _| position(json);
    Value: "true, false, a number or a string", |json, _| value(json);
    Vec<(&'a str, Value)>: "an object of names and values", |json, calendar| {
        let each = |(name, json): (&'a String, _)| Ok((&**name, read(json, name, calendar)?));
        json.as_object().map(|object| object.iter().map(each).collect::<Outcome<_>>()).transpose()?
    };

    Moment: r#"a number of milliseconds, or a string such as "3 09:40""#, |json, calendar| match json.as_str() {
        Some(text) => Some(calendar.parse_moment(text)?),
        None => json.as_f64().map(whole_moment).transpose()?,
    };
    At<'a>: r#"a string such as "town/well", or a world and a position"#, |json, calendar| {
        text_or(json, calendar, At::from, |at| Ok((at.get::<&str>("world")?, at.get::<[f64; 3]>("position")?).into()))?
    };
    Hold: "a name or an object", |json, calendar| text_or(json, calendar, Hold::named, hold)?;
    Observer<'a>: "a world's id or an object", |json, calendar| text_or(json, calendar, Observer::of, observer)?;
    Options: "an object", |json, calendar| Fields::read(json, calendar)?.map(options).transpose()?;
}

fn text_or<'a, T>(
    json: &'a Json,
    calendar: &'a Calendar,
    of_text: impl FnOnce(&'a str) -> T,
    of_object: impl FnOnce(Fields<'a>) -> Outcome<T>,
) -> Outcome<Option<T>> {
    Ok(json.as_str().map(of_text).or(Fields::read(json, calendar)?.map(of_object).transpose()?))
}

/// Rounding each frame's moment would make the clock's pace depend on the frame rate.
fn whole_moment(millis: f64) -> Outcome<Moment> {
    if millis.fract() != 0.0 {
        let message =
            format!("a moment is whole milliseconds, not {millis}; for a frame, call `advanceMinutes`");
        return Err(Failure::bad_value(message));
    }
    Ok(Moment::from_millis(millis as i64))
}

fn position(json: &Json) -> Option<[f64; 3]> {
    match json.as_array()?.iter().map(Json::as_f64).collect::<Option<Vec<_>>>()?[..] {
        [x, y] => Some([x, y, 0.0]),
        [x, y, z] => Some([x, y, z]),
        _ => None,
    }
}

fn value(json: &Json) -> Option<Value> {
    json.as_bool().map(Value::from).or(json.as_f64().map(Value::from)).or(json.as_str().map(Value::from))
}

fn hold(fields: Fields) -> Outcome<Hold> {
    let fields = fields.only(&["name", "priority", "force", "minutes", "transient"])?;
    let mut hold = Hold::named(fields.get::<Option<_>>("name")?.unwrap_or(Hold::DEFAULT_NAME));
    hold = fields.get::<Option<_>>("priority")?.into_iter().fold(hold, Hold::priority);
    hold = fields.get::<Option<_>>("minutes")?.into_iter().fold(hold, Hold::minutes);
    if fields.get::<Option<_>>("force")? == Some(true) {
        hold = hold.force();
    }
    Ok(if fields.get::<Option<_>>("transient")? == Some(true) { hold.transient() } else { hold })
}

fn observer(fields: Fields<'_>) -> Outcome<Observer<'_>> {
    let fields = fields.only(&["world", "position", "radius"])?;
    let whole = Observer::of(fields.get("world")?);
    Ok(match fields.get::<Option<_>>("radius")? {
        Some(radius) => whole.within(fields.get("position")?, radius),
        None => whole,
    })
}

fn options(fields: Fields) -> Outcome<Options> {
    let fields = fields.only(&["seed", "facts", "cacheBytes"])?;
    let mut options = Options::new();
    // A bigint comes as its digits.
    let seed = &fields.object["seed"];
    if !seed.is_null() {
        let whole = seed.as_u64().or_else(|| seed.as_str()?.parse().ok());
        options = options.seed(whole.ok_or_else(|| wrong("seed", u32::WANTED, seed))?);
    }
    if let Some(bytes) = fields.get::<Option<u32>>("cacheBytes")? {
        options = options.cache_bytes(bytes as usize);
    }
    let facts = fields.get::<Option<Vec<(&str, Value)>>>("facts")?.unwrap_or_default();
    Ok(facts.into_iter().fold(options, |options, (name, value)| options.fact(name, value)))
}
