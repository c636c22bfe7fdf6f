//! Selects cells by layer, object type, tile value or property, for `blocked`, `walkable` and `costs`.

use super::level::{MapLayer, Object, Tile};
use super::patterns::{Patterns, PropertyFilter, optional};
use super::properties::Properties;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::text::{Code, Finding, Json, Name};

pub(super) struct CellFilter {
    pub layers: Patterns,
    pub tile_layers: Patterns,
    pub object_layers: Patterns,
    pub objects: Patterns,
    /// With any, only these tiles of `layers` count.
    pub values: Patterns,
    /// Of a layer, a tile or an object.
    pub properties: Option<PropertyFilter>,
    /// The collision shapes of tiles count.
    pub shapes: bool,
    pub except: Vec<CellFilter>,
    /// The cells count only while this condition holds.
    pub when: Option<Json>,
}

impl CellFilter {
    /// `others` are the fields that its object may have besides.
    pub fn read(json: &Json, others: &'static [&'static str], report: &mut Report) -> Option<Self> {
        report.object(json, "a set of cells", &[fields::CELL_FILTER, others])?;
        if fields::CELL_FILTER.iter().all(|&key| key == "except" || json.given(key).is_none()) {
            let message =
                "this rule finds no cells: it needs `layers`, `values`, `objects`, `properties` or `shapes`";
            return report.fail(Finding::new(Code::MissingField, json.span, message));
        }
        let [layers, tile_layers, object_layers, objects, values] =
            ["layers", "tile_layers", "object_layers", "objects", "values"]
                .map(|key| Patterns::read(json.given(key), report));
        let except = report.each(json.given("except").map_or(&[], Json::one_or_many), |report, json| {
            Self::read(json, &[], report)
        });
        let shapes = report.flag(json.given("shapes")).unwrap_or(false);
        let properties = optional(json.given("properties"), |json| PropertyFilter::read(json, report))?;
        Some(Self {
            layers: layers?,
            tile_layers: tile_layers?,
            object_layers: object_layers?,
            except: except?,
            objects: objects?,
            values: values?,
            properties,
            shapes,
            when: json.given("when").cloned(),
        })
    }

    /// Itself, and its exceptions at any depth.
    pub fn with_exceptions(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.except.iter().flat_map(Self::with_exceptions)).collect()
    }

    pub fn layer_names(&self) -> [&Patterns; 3] {
        [&self.layers, &self.tile_layers, &self.object_layers]
    }

    /// What messages call its cells.
    pub fn name(&self) -> Option<Name> {
        [&self.values]
            .into_iter()
            .chain(self.layer_names())
            .chain([&self.objects])
            .find_map(Patterns::first)
            .cloned()
    }

    pub fn names(&self, layer: &MapLayer) -> bool {
        self.layer_names().iter().any(|names| names.matches_any(&layer.names))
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
        self.shapes || self.properties.is_some() || self.names(layer) || self.has_values_on(layer)
    }

    fn has_values_on(&self, layer: &MapLayer) -> bool {
        !self.values.is_empty()
            && (self.layer_names().iter().all(|names| names.is_empty()) || self.names(layer))
    }

    fn has_value(&self, layer: &MapLayer, tile_names: &[Name]) -> bool {
        self.has_values_on(layer) && self.values.matches_any(tile_names)
    }

    /// Whether it holds every tile of a layer.
    pub fn holds_layer(&self, layer: &MapLayer) -> bool {
        let is_named = self.values.is_empty()
            && [&self.layers, &self.tile_layers].iter().any(|names| names.matches_any(&layer.names));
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
            || self.values.is_empty() && self.object_layers.matches_any(&layer.names)
            || self.objects.matches(&object.kind)
            || self.has_properties(&layer.properties)
            || self.has_properties(&object.properties)
            || object.tile_names.as_ref().is_some_and(|names| self.has_value(layer, names))
    }
}
