//! The layers of a map.

use std::collections::BTreeSet;

use super::cache::TiledProject;
use super::drawing::Sprite;
use super::element::{self, Element};
use super::grid::TiledGrid;
use super::tiles::{self, TileArea};
use crate::author::limits;
use crate::author::maps::editor::context::ImportContext;
use crate::author::maps::editor::level::{MapFootprint, MapLayer, TILE_BITS, TilesetArt, Tilesets};
use crate::author::maps::editor::transform::Transform;
use crate::author::values::all;
use crate::text::{Code, Finding};

/// The parts of a map or a group that are not layers.
const NOT_LAYERS: [&str; 3] = ["tileset", "properties", "editorsettings"];

/// Flattens groups into a list of layers.
pub(super) struct LayerReader<'a, 'c, 'f> {
    pub context: &'a mut ImportContext<'c, 'f>,
    pub project: &'a mut TiledProject,
    pub map: &'a Element,
    pub area: TileArea,
    pub is_infinite: bool,
    pub grid: TiledGrid,
    /// Opened when first needed.
    pub tilesets: Option<Option<Tilesets>>,
    pub layers: Vec<MapLayer>,
}

impl LayerReader<'_, '_, '_> {
    pub fn tilesets(&mut self) -> Option<Tilesets> {
        self.tilesets.get_or_insert_with(|| self.project.tilesets(self.map, self.context)).clone()
    }

    /// `screen_to_cells` has the offsets of the group, and of those that it is in.
    pub fn group(&mut self, group: &Element, outer: &MapLayer, screen_to_cells: Transform) -> Option<()> {
        let layers = group.children.iter().filter(|child| !NOT_LAYERS.contains(&&*child.name));
        all(layers.map(|layer| self.layer(layer, outer, screen_to_cells))).map(drop)
    }

    fn layer(&mut self, element: &Element, outer: &MapLayer, outer_to_cells: Transform) -> Option<()> {
        let names = [&outer.names[..], &[element.attribute("name").unwrap_or_default().into()]].concat();
        let offset = element.pair(["offsetx", "offsety"], self.context.report)?;
        let screen_to_cells = Transform::IDENTITY.shifted(offset).then(outer_to_cells);
        let (class, inherited) = (element.attribute("class"), outer.properties.clone());
        let properties = self.project.classes.properties(class, inherited, &[element], self.context)?;
        let mut layer = MapLayer {
            names,
            span: element.span,
            properties,
            warnings: outer.warnings.clone(),
            ..MapLayer::default()
        };
        self.context.budget.spend(layer.names.len() as u64, element.span, self.context.report)?;
        let scrolls =
            |key: &&str| element.attribute(key).and_then(element::pixels).is_some_and(|factor| factor != 1.0);
        if let Some(key) =
            ["parallaxx", "parallaxy"].into_iter().find(scrolls).filter(|_| layer.warnings.is_empty())
        {
            layer.warn_of_parallax(element.span, key);
        }
        let rules = self.context.rules;
        layer.is_for_objects = element.name == "objectgroup";
        match &*element.name {
            "group" => self.group(element, &layer, screen_to_cells)?,
            "layer" if rules.wants_layer(&layer) => self.tile_layer(element, &mut layer, screen_to_cells)?,
            "objectgroup" if rules.wants_objects_of(&layer) => {
                let to_level = screen_to_cells.then(self.area.within(self.grid));
                layer.objects = all(element.all("object").map(|object| self.object(object, to_level)))?;
            }
            "layer" | "objectgroup" => {}
            "imagelayer" => layer.warn(element.span, "image", "is an image, which covers no cell"),
            other => layer.warn(
                element.span,
                "type",
                &format!("is a `{other:.40}`, which Townclock does not read"),
            ),
        }
        self.layers.push(layer);
        Some(())
    }

    fn tile_layer(
        &mut self,
        element: &Element,
        layer: &mut MapLayer,
        screen_to_cells: Transform,
    ) -> Option<()> {
        let ImportContext { budget, report, rules, .. } = self.context;
        layer.tiles = tiles::read(element, self.area, self.is_infinite, budget, report)?;
        // Early versions could move a layer by whole cells.
        let mut moved = element.pair(["x", "y"], report)?;
        if moved != [0.0; 2] && self.grid.lattice().tiling.is_some() {
            layer.warn(element.span, "x", "is moved by whole cells, which is not read on a staggered grid");
            moved = [0.0; 2];
        }
        let screen_to_cells = screen_to_cells.shifted(moved);
        let mut used = BTreeSet::new();
        used.extend(layer.tiles.iter().copied().filter(|tile| tile & TILE_BITS != 0));
        layer.tilesets = if rules.wants_tilesets() {
            self.tilesets()?
        } else {
            self.project.tilesets_for_sizes(self.map, &used, self.context)
        };
        for tile in used {
            let footprint = self.footprint(tile, &layer.tilesets, element, |grid, sprite| {
                grid.painted_tile(sprite, screen_to_cells)
            })?;
            layer.footprints.insert(tile, footprint);
        }
        Some(())
    }

    /// Returns the footprint that `place` gives a tile. It is charged to the budget, since very many tiles
    /// may share their collision shapes.
    pub fn footprint(
        &mut self,
        tile: u32,
        tilesets: &Tilesets,
        user: &Element,
        place: impl FnOnce(TiledGrid, &Sprite) -> MapFootprint,
    ) -> Option<MapFootprint> {
        let (plain, located) = (TilesetArt::default(), tilesets.locate(tile));
        if located.is_none() && self.context.rules.wants_tilesets() {
            let message = format!("no tileset has tile {}, so nothing is known of it", tile & TILE_BITS);
            self.context.report.add(Finding::new(Code::LeftOut, user.span, message));
        }
        let (art, number) = located.map_or((&plain, 0), |(tileset, number)| (&tileset.art, number));
        let sprite = Sprite { art, number, flips: tile };
        let corners: usize = sprite.shapes().iter().map(|shape| shape.figure.corners().len()).sum();
        let weight = limits::CELLS_A_RECORD * (1 + sprite.shapes().len() as u64) + corners as u64;
        self.context.budget.spend(weight, user.span, self.context.report)?;
        Some(place(self.grid, &sprite))
    }
}
