//! What a project's `defs` say of its layers and tilesets.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::values::{integer, list, property, text};
use crate::author::maps::editor::level::{Tileset, Tilesets};
use crate::author::maps::editor::properties::Property;
use crate::text::{Json, Name};

/// Each by its id.
pub(super) struct Definitions<'j> {
    layers: BTreeMap<u32, Definition<'j>>,
    tilesets: BTreeMap<u32, Definition<'j>>,
}

pub(super) struct Definition<'j> {
    pub json: &'j Json,
    /// The names of a layer's values, or the tags and data of a tileset's tiles. Tiles count from 1, so that 0 is none.
    pub names: Tilesets,
}

impl<'j> Definitions<'j> {
    pub fn read(json: &'j Json) -> Self {
        let by_id = |key, first, names: fn(&Json) -> Vec<(u32, Name)>| {
            let define = |json| {
                Some((
                    integer(json, "uid")?,
                    Definition { json, names: tilesets(first, names(json), list(json, "customData")) },
                ))
            };
            list(json, key).iter().filter_map(define).collect()
        };
        Self { layers: by_id("layers", 0, value_names), tilesets: by_id("tilesets", 1, tags) }
    }

    pub fn of_layer(&self, layer: &Json) -> Option<&Definition<'j>> {
        self.layers.get(&integer(layer, "layerDefUid")?)
    }

    /// The one whose id `json` has under `key`.
    pub fn tileset(&self, json: &Json, key: &str) -> Option<&Definition<'j>> {
        self.tilesets.get(&integer(json, key)?)
    }
}

impl Definition<'_> {
    /// The side of a tileset's tiles, in pixels.
    pub fn tile_size(&self) -> Option<u32> {
        integer(self.json, "tileGridSize").filter(|&side| side > 0)
    }

    /// How many tiles have tags or data.
    pub fn tagged(&self) -> usize {
        self.names.0[0].1.tiles.len()
    }

    /// The tags of the tiles that begin within a rectangle of a tileset's image.
    pub fn tags_within(&self, rectangle: &Json) -> Option<Vec<Name>> {
        let columns = integer(self.json, "__cWid").filter(|&columns| columns > 0)?;
        let [padding, spacing] =
            ["padding", "spacing"].map(|key| u64::from(integer(self.json, key).unwrap_or(0)));
        let step = u64::from(self.tile_size()?) + spacing;
        let [x, y, width, height] =
            ["x", "y", "w", "h"].map(|key| u64::from(integer(rectangle, key).unwrap_or(0)));
        let is_within = |number: u32| {
            let [left, top] = [number % columns, number / columns]
                .map(|index| step.saturating_mul(index.into()).saturating_add(padding));
            (x..x + width).contains(&left) && (y..y + height).contains(&top)
        };
        let tiles = self.names.0[0].1.tiles.iter().filter(|&(&number, _)| is_within(number));
        Some(tiles.flat_map(|(_, tile)| tile.names.iter().cloned()).collect())
    }
}

/// A value is known by its number, its name and its group's name.
fn value_names(layer: &Json) -> Vec<(u32, Name)> {
    let groups: BTreeMap<_, _> = list(layer, "intGridValuesGroups")
        .iter()
        .filter_map(|group| Some((integer(group, "uid")?, text(group, "identifier"))))
        .collect();
    let named = list(layer, "intGridValues").iter().filter_map(|json| {
        let (value, group) =
            (integer(json, "value")?, integer(json, "groupUid").and_then(|id| groups.get(&id)));
        let names = [value.to_string().into(), text(json, "identifier").into()]
            .into_iter()
            .chain(group.map(|&name| name.into()));
        Some(names.map(move |name| (value, name)))
    });
    named.flatten().collect()
}

fn tags(tileset: &Json) -> Vec<(u32, Name)> {
    let tagged = list(tileset, "enumTags").iter().flat_map(|tag| {
        let name = Name::from(text(tag, "enumValueId"));
        let numbers = list(tag, "tileIds").iter().filter_map(|json| u32::try_from(json.as_integer()?).ok());
        numbers.map(move |tile| (tile, name.clone()))
    });
    tagged.collect()
}

/// A tile's custom data is its property `data`. If that is a JSON object, each member is a property too.
fn tilesets(first: u32, names: Vec<(u32, Name)>, custom_data: &[Json]) -> Tilesets {
    let mut tileset = Tileset::default();
    for (number, name) in names {
        tileset.tiles.entry(number).or_default().names.push(name);
    }
    for json in custom_data {
        let Some(number) = integer(json, "tileId") else { continue };
        let (tile, data) = (tileset.tiles.entry(number).or_default(), text(json, "data"));
        tile.span = json.span;
        tile.properties.0.insert("data".into(), Property::single(data));
        let parsed = Json::parse(data).unwrap_or_default();
        let members = parsed.members().iter();
        tile.properties
            .0
            .extend(members.filter_map(|member| Some((member.key.clone(), property(&member.value)?))));
    }
    Tilesets([(first, Rc::new(tileset))].into())
}
