//! The custom properties of a layer, a tile or an object.

use std::collections::BTreeMap;

use crate::text::{Name, folded};

#[derive(Clone, Default)]
pub(super) struct Properties(pub BTreeMap<Name, Property>);

#[derive(Clone)]
pub(super) struct Property {
    /// A list's has commas between its items.
    text: Name,
    items: Vec<Name>,
}

impl Property {
    pub fn single(text: &str) -> Self {
        Self { text: text.trim().into(), items: Vec::new() }
    }

    /// The items of lists within it become its own.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let flat = |item: Self| if item.items.is_empty() { vec![item.text] } else { item.items };
        let items: Vec<Name> = items.into_iter().flat_map(flat).collect();
        Self { text: items.join(",").into(), items }
    }

    /// Each item of a list, or else its one text.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.texts().take(self.items.len().max(1))
    }

    /// Each item of a list, and then the whole.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items.iter().chain([&self.text]).map(|text| &**text)
    }
}

/// Editors write `true`, and people write the others into properties that are texts.
pub(super) fn is_on(text: &str) -> bool {
    ["true", "t", "yes", "1"].contains(&&*folded(text))
}

impl Properties {
    /// Finds one in any letter case.
    pub fn get(&self, name: &str) -> Option<&str> {
        let any_case = || {
            let name = folded(name);
            self.0.iter().find(|(key, _)| folded(key) == name).map(|(_, value)| value)
        };
        self.0.get(name).or_else(any_case).map(|value| &*value.text)
    }

    /// A blank one counts as missing.
    pub fn filled(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| !value.is_empty())
    }

    /// Whether a property is switched on, if it is there and not blank.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.filled(name).map(is_on)
    }

    /// The cost against the cell budget. Inherited properties count, since very many objects can share one
    /// large template.
    #[cfg(feature = "tiled")]
    pub fn weight(&self) -> u64 {
        let record = crate::author::limits::CELLS_A_RECORD;
        let weigh = |(name, value): (&Name, &Property)| {
            (name.len() + value.text.len()) as u64 + record + 4 * value.items.len() as u64
        };
        self.0.iter().map(weigh).sum()
    }
}
