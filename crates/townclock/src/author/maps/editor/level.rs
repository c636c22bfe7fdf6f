//! A map as an editor holds it, whichever editor that is.

use std::collections::BTreeMap;

use super::outline::Outline;
use crate::text::{Name, Span};

pub(super) struct Level {
    /// Columns and rows.
    pub size: [u32; 2],
    /// Millionths of a pixel, above 0.
    pub cell_size: [i64; 2],
    pub layers: Vec<Layer>,
}

pub(super) struct Layer {
    /// Its own name, and those of the groups that it is in.
    pub names: Vec<Name>,
    /// Whether each cell has a tile, row by row. It is empty unless the conventions name the layer.
    pub tiles: Vec<bool>,
    pub objects: Vec<Object>,
}

pub(super) struct Object {
    pub name: Name,
    /// Its type, or class.
    pub kind: Name,
    pub outline: Outline,
    pub properties: BTreeMap<Name, Name>,
    pub span: Span,
}

impl Level {
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }
}

impl Object {
    /// Finds a property in any letter case. A blank one counts as missing.
    pub fn property(&self, name: &str) -> Option<&str> {
        let any_case =
            || self.properties.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        self.properties
            .get(name)
            .or_else(any_case)
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }
}
