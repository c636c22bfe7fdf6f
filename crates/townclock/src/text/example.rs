//! A case in which an issue happens.

use super::Json;

/// A day, and a state of the town, in which an [`Issue`](super::Issue) happens.
/// [`Town::from_example`](crate::Town::from_example) plays it.
///
/// As JSON it has `day` and `facts` and, only where they matter, `fields`, `where`, `story`, `rolls`, `earlier` and `later`.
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

    /// The game day on which it happens.
    pub fn day(&self) -> u32 {
        self.day
    }

    /// One compact JSON object.
    pub fn to_json(&self) -> String {
        self.json.to_string()
    }
}
