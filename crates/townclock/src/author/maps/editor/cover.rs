//! A set of cells, as `blocked` and `walkable` describe one.

use super::level::{Layer, Object, Properties, Tile};
use super::patterns::{Patterns, Traits, optional};
use crate::author::report::Report;
use crate::text::Json;

const KEYS: [&str; 5] = ["layers", "objects", "values", "properties", "shapes"];

#[derive(Default)]
pub(super) struct Cover {
    pub layers: Patterns,
    pub objects: Patterns,
    /// With any, only these tiles of `layers` count.
    pub values: Patterns,
    /// Of a layer, a tile or an object.
    pub properties: Option<Traits>,
    /// Tiles with a collision shape count.
    shapes: bool,
}

impl Cover {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        report.object(json, "a set of cells", &[&KEYS])?;
        if KEYS.iter().all(|key| json.given(key).is_none()) {
            report.required(json, "a set of cells with nothing else", "layers")?;
        }
        let [layers, objects, values] =
            ["layers", "objects", "values"].map(|key| Patterns::read(json.given(key), report));
        let shapes = report.flag(json.given("shapes")).unwrap_or(false);
        let properties = optional(json.given("properties"), |json| Traits::read(json, report))?;
        Some(Self { layers: layers?, objects: objects?, values: values?, properties, shapes })
    }

    fn has_traits(&self, properties: &Properties) -> bool {
        self.properties.as_ref().is_some_and(|traits| traits.hold(properties))
    }

    /// Whether it tells one tile from another.
    #[cfg(feature = "tiled")]
    pub fn looks_at_tiles(&self) -> bool {
        self.shapes || self.properties.is_some() || !self.values.is_empty()
    }

    /// Whether anything on a layer may be in it, objects of its types apart.
    pub fn may_hold(&self, layer: &Layer) -> bool {
        self.shapes
            || self.properties.is_some()
            || self.layers.hold_any(&layer.names)
            || self.has_values_on(layer)
    }

    fn has_values_on(&self, layer: &Layer) -> bool {
        !self.values.is_empty() && (self.layers.is_empty() || self.layers.hold_any(&layer.names))
    }

    /// `tile` is `None` if nothing is said of it.
    pub fn holds_tile(&self, layer: &Layer, tile: Option<&Tile>) -> bool {
        let by_itself = |tile: &Tile| {
            (self.shapes && tile.has_collision_shape)
                || self.has_traits(&tile.properties)
                || (self.has_values_on(layer) && self.values.hold_any(&tile.names))
        };
        (self.values.is_empty() && self.layers.hold_any(&layer.names))
            || self.has_traits(&layer.properties)
            || tile.is_some_and(by_itself)
    }

    pub fn holds_object(&self, layer: &Layer, object: &Object) -> bool {
        self.layers.hold_any(&layer.names)
            || self.objects.hold(&object.kind)
            || self.has_traits(&layer.properties)
            || self.has_traits(&object.properties)
    }
}
