//! A level's layers: integer grids, tiles and entities.

use super::definitions::{Definition, Definitions};
use super::values::{list, pair, property, text, two, vector, whole};
use crate::author::maps::editor::context::ImportContext;
use crate::author::maps::editor::level::{Level, MAX_CELL_PIXELS, MapFootprint, MapLayer, Object, TILE_BITS};
use crate::author::maps::editor::outline::{Figure, Outline, cell_at};
use crate::author::maps::editor::properties::Properties;
use crate::author::maps::editor::transform::{Transform, Vector};
use crate::author::values::all;
use crate::space::UNIT;
use crate::text::{Code, Finding, Json};

const KINDS: [&str; 4] = ["IntGrid", "Entities", "Tiles", "AutoLayer"];

/// Makes a layer that has only its name.
pub(super) fn blank(json: &Json) -> MapLayer {
    MapLayer {
        names: vec![text(json, "__identifier").into()],
        span: json.get("__identifier").unwrap_or(json).span,
        is_for_objects: !has_cells(json),
        ..MapLayer::default()
    }
}

pub(super) fn has_cells(layer: &Json) -> bool {
    text(layer, "__type") != "Entities"
}

pub(super) struct LdtkProject<'a, 'd, 'f> {
    pub context: &'a mut ImportContext<'d, 'f>,
    pub number: u32,
    pub grid_size: u32,
    pub definitions: Definitions<'a>,
}

impl LdtkProject<'_, '_, '_> {
    /// An integer grid whose rules paint tiles gives a second layer, of those. `side` is that of the level's cells.
    pub(super) fn layers(&mut self, json: &Json, level: &Level, side: u32) -> Option<Vec<MapLayer>> {
        let (mut layer, rules) = (blank(json), self.context.rules);
        if !rules.wants_objects_of(&layer) {
            return Some(vec![layer]);
        }
        self.note_warnings(json, &mut layer);
        let offset = vector(pair(json, ["__pxTotalOffsetX", "__pxTotalOffsetY"], self.context.report)?);
        let to_cells = Transform::IDENTITY.shifted(offset).scaled([1.0 / f64::from(side); 2]);
        layer.objects = all(list(json, "entityInstances").iter().map(|json| self.entity(json, to_cells)))?;
        if !has_cells(json) || !rules.wants_layer(&layer) {
            return Some(vec![layer]);
        }
        let own_side = f64::from(whole(json, "__gridSize", MAX_CELL_PIXELS, self.context.report)?);
        if text(json, "__type") != "IntGrid" {
            return Some(vec![self.tiles(json, layer, own_side, to_cells)?]);
        }
        let decoration = MapLayer { is_decoration: true, warnings: layer.warnings.clone(), ..blank(json) };
        layer.tilesets = self.definitions.of_layer(json).map(|layer| layer.names.clone()).unwrap_or_default();
        layer.tiles = self.values(json, level, to_cells.inverse().scaled([1.0 / own_side; 2]))?;
        Some(vec![layer, self.tiles(json, decoration, own_side, to_cells)?])
    }

    fn note_warnings(&self, json: &Json, layer: &mut MapLayer) {
        let kind = text(json, "__type");
        if !KINDS.contains(&kind) {
            layer.warn(
                json.span,
                "__type",
                &format!("is a `{kind:.40}`, of which Townclock reads only tiles and entities"),
            );
        }
        let Some(Definition { json: definition, .. }) = self.definitions.of_layer(json) else { return };
        let scrolls =
            |key: &&str| definition.get(key).and_then(Json::as_millionths).is_some_and(|factor| factor != 0);
        if let Some(key) = ["parallaxFactorX", "parallaxFactorY"].into_iter().find(scrolls) {
            layer.warn_of_parallax(definition.span, key);
        }
    }

    /// The value under the centre of each of the level's cells. `to_own` leads from those to the layer's own.
    fn values(&mut self, layer: &Json, level: &Level, to_own: Transform) -> Option<Vec<u32>> {
        let ImportContext { budget, report, .. } = &mut *self.context;
        let [columns, rows] = ["__cWid", "__cHei"].map(|key| whole(layer, key, u32::MAX, report));
        let size = [columns?, rows?];
        let count = budget.grid([0, 0], size, layer.span, report)?;
        let json = report.required(layer, "an integer grid", "intGridCsv")?;
        let values = report.list(json)?;
        if values.len() != count {
            let message = format!("this layer has {count} cells, but {} values", values.len());
            return report.fail(Finding::new(Code::Syntax, json.span, message));
        }
        let values: Vec<u32> =
            values.iter().map(|value| report.whole(value, 0..=TILE_BITS)).collect::<Option<_>>()?;
        let under = |node: u32| {
            let [column, row] = cell_at(to_own.point(level.cell(node).map(|axis| axis as f64 + 0.5)));
            let [columns, rows] = size.map(i64::from);
            let is_inside = (0..columns).contains(&column) && (0..rows).contains(&row);
            if is_inside { values[(row * columns + column) as usize] } else { 0 }
        };
        Some((0..budget.grid([0, 0], level.size, layer.span, report)? as u32).map(under).collect())
    }

    /// A tile may be larger than its layer's cells. The layer's pivot says where the two meet.
    fn tiles(
        &mut self,
        json: &Json,
        mut layer: MapLayer,
        cell: f64,
        to_cells: Transform,
    ) -> Option<MapLayer> {
        let (report, tileset) =
            (&mut *self.context.report, self.definitions.tileset(json, "__tilesetDefUid"));
        layer.tilesets = tileset.map(|tileset| tileset.names.clone()).unwrap_or_default();
        let side = tileset.and_then(Definition::tile_size).map_or(cell, f64::from);
        let pivot = |layer: &Definition| pair(layer.json, ["tilePivotX", "tilePivotY"], report);
        let pivot = vector(self.definitions.of_layer(json).map_or(Some([0, 0]), pivot)?);
        for tile in list(json, "autoLayerTiles").iter().chain(list(json, "gridTiles")) {
            let (at, number) = (vector(two(tile, "px", report)?), report.required(tile, "a tile", "t"));
            let number = report.whole(number, 0..=TILE_BITS - 1)? + 1;
            let flips: u32 = report.whole(tile.given("f"), 0..=3).unwrap_or(0);
            let corner = [0, 1].map(|axis| {
                let pivot = if flips & (1 << axis) == 0 { pivot[axis] } else { 1.0 - pivot[axis] };
                at[axis] + pivot * (cell - side)
            });
            let turn =
                Transform::IDENTITY.scaled([1, 2].map(|bit| if flips & bit == 0 { 1.0 } else { -1.0 }));
            layer
                .loose_tiles
                .push((number, MapFootprint { turn, ..rectangle(corner, [side; 2], to_cells).into() }));
        }
        Some(layer)
    }

    fn entity(&mut self, json: &Json, to_cells: Transform) -> Option<Object> {
        let ImportContext { budget, report, .. } = &mut *self.context;
        let [at, pivot, size] = [
            two(json, "px", report)?,
            two(json, "__pivot", report)?.map(|part| part.clamp(0, UNIT)),
            pair(json, ["width", "height"], report)?,
        ]
        .map(vector);
        let (properties, kind) = (fields_of(json), text(json, "__identifier"));
        let shown =
            json.get("__tile").and_then(|tile| Some((tile, self.definitions.tileset(tile, "tilesetUid")?)));
        budget.spend(shown.map_or(0, |(_, tileset)| tileset.tagged() as u64), json.span, report)?;
        Some(Object {
            id: text(json, "iid").into(),
            name: properties.filled("name").unwrap_or(kind).into(),
            kind: kind.into(),
            footprint: rectangle([0, 1].map(|axis| at[axis] - size[axis] * pivot[axis]), size, to_cells)
                .into(),
            tile_names: shown
                .and_then(|(tile, tileset)| tileset.tags_within(tile))
                .filter(|tags| !tags.is_empty()),
            properties,
            span: json.span,
        })
    }
}

/// The fields of an entity or a level.
pub(super) fn fields_of(json: &Json) -> Properties {
    let field = |field| Some((text(field, "__identifier").into(), property(field.get("__value")?)?));
    Properties(list(json, "fieldInstances").iter().filter_map(field).collect())
}

fn rectangle(corner: Vector, size: Vector, to_cells: Transform) -> Outline {
    Outline { figure: Figure::rectangle(size), transform: Transform::IDENTITY.shifted(corner).then(to_cells) }
}
