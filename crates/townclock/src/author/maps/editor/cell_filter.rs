//! Selects cells by layer, object type, tile value or property, for `blocked` and `walkable`.

use super::level::{MapLayer, Object, Tile};
use super::patterns::{Patterns, PropertyFilter, optional};
use super::properties::Properties;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::text::{Json, Name};

pub(super) struct CellFilter {
    pub layers: Patterns,
    pub objects: Patterns,
    /// With any, only these tiles of `layers` count.
    pub values: Patterns,
    /// Of a layer, a tile or an object.
    pub properties: Option<PropertyFilter>,
    /// The collision shapes of tiles count.
    pub shapes: bool,
    /// The cells count only while this condition holds.
    pub when: Option<Json>,
}

impl CellFilter {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        report.object(json, "a set of cells", &[fields::CELL_FILTER])?;
        if fields::CELL_FILTER.iter().all(|&key| key == "when" || json.given(key).is_none()) {
            report.required(json, "a set of cells with nothing else", "layers")?;
        }
        let [layers, objects, values] =
            ["layers", "objects", "values"].map(|key| Patterns::read(json.given(key), report));
        let shapes = report.flag(json.given("shapes")).unwrap_or(false);
        let properties = optional(json.given("properties"), |json| PropertyFilter::read(json, report))?;
        Some(Self {
            layers: layers?,
            objects: objects?,
            values: values?,
            properties,
            shapes,
            when: json.given("when").cloned(),
        })
    }

    /// What messages call its cells.
    pub fn name(&self) -> Option<Name> {
        [&self.values, &self.layers, &self.objects].into_iter().find_map(Patterns::first).cloned()
    }

    fn has_properties(&self, properties: &Properties) -> bool {
        self.properties.as_ref().is_some_and(|property_filter| property_filter.matches(properties))
    }

    /// Whether it tells one tile from another.
    #[cfg(feature = "tiled")]
    pub fn looks_at_tiles(&self) -> bool {
        self.shapes || self.properties.is_some() || !self.values.is_empty()
    }

    /// Whether the filter may select anything on a layer, other than objects by their type.
    pub fn may_hold(&self, layer: &MapLayer) -> bool {
        self.shapes
            || self.properties.is_some()
            || self.layers.matches_any(&layer.names)
            || self.has_values_on(layer)
    }

    fn has_values_on(&self, layer: &MapLayer) -> bool {
        !self.values.is_empty() && (self.layers.is_empty() || self.layers.matches_any(&layer.names))
    }

    fn has_value(&self, layer: &MapLayer, tile_names: &[Name]) -> bool {
        self.has_values_on(layer) && self.values.matches_any(tile_names)
    }

    /// Whether it holds every tile of a layer.
    pub fn holds_layer(&self, layer: &MapLayer) -> bool {
        let is_named = self.values.is_empty() && self.layers.matches_any(&layer.names);
        !layer.is_decoration && (is_named || self.has_properties(&layer.properties))
    }

    /// Whether it holds the whole of a tile, and not only its shapes.
    pub fn holds_tile(&self, layer: &MapLayer, tile: u32) -> bool {
        let by_itself =
            |tile: &Tile| self.has_properties(&tile.properties) || self.has_value(layer, &tile.names);
        self.holds_layer(layer) || layer.tilesets.tile(tile).is_some_and(by_itself)
    }

    pub fn holds_object(&self, layer: &MapLayer, object: &Object) -> bool {
        self.layers.matches_any(&layer.names)
            || self.objects.matches(&object.kind)
            || self.has_properties(&layer.properties)
            || self.has_properties(&object.properties)
            || object.tile_names.as_ref().is_some_and(|names| self.has_value(layer, names))
    }
}
