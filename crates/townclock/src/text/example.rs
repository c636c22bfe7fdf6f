//! A case in which an issue happens.

use super::Json;
use crate::Error;
use crate::time::LAST_DAY;

/// A day, and a state of the town, in which an [`Issue`](super::Issue) happens.
/// [`Town::from_example`](crate::Town::from_example) plays it.
///
/// As JSON it has `day` and `facts` and, only where they matter, `fields`, `story`, `rolls` and `earlier`.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    day: u32,
    pub(crate) json: Json,
}

impl Eq for Example {}

impl Example {
    pub(crate) fn new(day: u32, json: Json) -> Self {
        Self { day, json }
    }

    /// Reads what [`to_json`](Self::to_json) writes. The names in it are checked when it is played.
    ///
    /// # Errors
    /// If the text is not a JSON object with a `day`.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        let json = Json::parse(text)?;
        Ok(Self { day: Self::day_in(&json)?, json })
    }

    pub(crate) fn day_in(json: &Json) -> Result<u32, Error> {
        let day = json.get("day").and_then(Json::as_integer).and_then(|day| u32::try_from(day).ok());
        day.filter(|day| (1..=LAST_DAY).contains(day)).ok_or_else(|| {
            Error::bad_value(format!(
                r#"an example needs a `day` from 1 to {LAST_DAY}, as in {{"day": 3, "facts": {{}}}}"#
            ))
        })
    }

    /// The game day on which it happens.
    pub fn day(&self) -> u32 {
        self.day
    }

    /// One compact JSON object.
    pub fn to_json(&self) -> String {
        self.json.to_string()
    }
}
