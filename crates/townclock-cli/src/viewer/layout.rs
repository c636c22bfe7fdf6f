//! A town's worlds and doors as the page has them, and the parts of that which the server reads too.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use townclock::Content;
use townclock::tools::describe;

/// The town as its files have it, or as a game has built on it.
pub struct TownMap {
    pub content: Arc<Content>,
    /// Each world's index, as the page numbers them.
    pub worlds: HashMap<String, usize>,
    layout: OnceLock<Layout>,
}

impl TownMap {
    pub fn new(content: Arc<Content>) -> Self {
        Self {
            worlds: content.worlds().map(String::from).zip(0..).collect(),
            content,
            layout: OnceLock::new(),
        }
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| {
            let description = serde_json::to_value(describe::town(&self.content));
            description.and_then(serde_json::from_value).expect("a town's description has a layout's fields")
        })
    }
}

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
