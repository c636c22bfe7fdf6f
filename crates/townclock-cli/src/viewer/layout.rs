//! The parts of the town's description that the server reads too.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Layout {
    pub calendar: CalendarLayout,
    pub worlds: Vec<WorldLayout>,
}

#[derive(Deserialize)]
pub struct CalendarLayout {
    pub weekdays: Vec<String>,
}

#[derive(Deserialize)]
pub struct WorldLayout {
    pub id: String,
    /// They are sorted by id. A network's nodes are among them.
    pub places: Vec<PlaceLayout>,
}

#[derive(Deserialize)]
pub struct PlaceLayout {
    pub id: String,
    pub at: [f64; 3],
    pub spots: Vec<[f64; 3]>,
}

impl WorldLayout {
    pub fn label(&self, place: &PlaceLayout) -> String {
        format!("{}/{}", self.id, place.id)
    }
}
