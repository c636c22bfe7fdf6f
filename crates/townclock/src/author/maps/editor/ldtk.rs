//! Projects of the LDtk editor.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::level::{
    FLIPPED_ACROSS, FLIPPED_DOWN, Layer, Level, MAX_CELL_PIXELS, MAX_PIXELS, Object, Plot, Properties,
    TILE_BITS, Tile, Tileset, Tilesets,
};
use super::outline::{Figure, Outline};
use super::{Desk, Named};
use crate::author::files::File;
use crate::author::report::Report;
use crate::author::values::all;
use crate::space::UNIT;
use crate::text::{Code, Finding, Json, JsonKind, Name};

pub(super) fn read(file: &File, desk: &mut Desk) -> Option<Vec<Named>> {
    let json = file.json(desk.report)?;
    let Some(definitions) = json.given("defs") else {
        let finding =
            Finding::new(Code::Syntax, file.span(0..0), "this is not an LDtk project: it has no `defs`");
        return desk
            .report
            .fail(finding.help("name the .ldtk file, which finds its own level files".to_owned()));
    };
    let grid_size = whole(&json, "defaultGridSize", MAX_CELL_PIXELS, desk.report)?;
    let mut project = Project { desk, number: json.span.file, grid_size, tilesets: tilesets(definitions) };
    let worlds = Some(list(&json, "worlds"))
        .filter(|worlds| !worlds.is_empty())
        .unwrap_or(std::slice::from_ref(&json));
    let mut found = Vec::new();
    for (index, world) in worlds.iter().enumerate() {
        let row_axis = ["LinearHorizontal", "LinearVertical"]
            .iter()
            .position(|&name| name == text(world, "worldLayout"));
        let mut row_end = [0, 0];
        for json in list(world, "levels") {
            let name = project.desk.report.required(json, "a level", "identifier");
            let (span, name) = (name?.span, project.desk.report.text(name)?);
            let name =
                if worlds.len() > 1 { format!("{}.{name}", text(world, "identifier")).into() } else { name };
            let mut level = project.level(json, index);
            // Levels in a row have no positions of their own.
            if let Some((axis, plot)) = row_axis.zip(level.as_mut().and_then(|level| level.plot.as_mut())) {
                plot.corner = row_end;
                row_end[axis] = (row_end[axis] + plot.size[axis]).min(i64::MAX / 4);
            }
            found.push(Named { name, span, level });
        }
    }
    Some(found)
}

struct Project<'a, 'd, 'f> {
    desk: &'a mut Desk<'d, 'f>,
    number: u32,
    grid_size: u32,
    /// By the id of an integer grid's layer, or of a tileset. The two never share an id.
    tilesets: BTreeMap<i128, Tilesets>,
}

impl Project<'_, '_, '_> {
    fn level(&mut self, json: &Json, world: usize) -> Option<Level> {
        let Desk { library, report, conventions, .. } = &mut *self.desk;
        let own_file = match json.given("externalRelPath").filter(|_| json.given("layerInstances").is_none())
        {
            Some(name) => {
                let path = library.resolve(&report.filled_text(name)?, name.span);
                Some(library.load(&path, name.span, report)?.json(report)?)
            }
            None => None,
        };
        let instances = report.required(own_file.as_ref().unwrap_or(json), "a level", "layerInstances");
        let instances = report.list(instances)?;
        let blank =
            |json: &Json| Layer { names: vec![text(json, "__identifier").into()], ..Layer::default() };

        // The finest grid that the town looks at is the world's.
        let wanted = instances.iter().filter(|json| has_cells(json) && conventions.wants_layer(&blank(json)));
        let sides = all(wanted.map(|json| whole(json, "__gridSize", MAX_CELL_PIXELS, report)))?;
        let side = sides.into_iter().min().unwrap_or(self.grid_size);
        let [width, height] = ["pxWid", "pxHei"].map(|key| whole(json, key, MAX_PIXELS as u32, report));
        let (pixels, corner) = ([width?, height?], pair(json, ["worldX", "worldY"], report)?);
        let plane = (world, length(json.given("worldDepth"), report)?);
        let size = pixels.map(|pixels| pixels.div_ceil(side));
        self.desk.budget.grid([0, 0], size, json.span, self.desk.report)?;
        let mut level = Level {
            origin: [0, 0],
            size,
            cell_size: [i64::from(side) * UNIT; 2],
            layers: Vec::new(),
            project: self.number,
            plot: Some(Plot { plane, corner, size: pixels.map(|pixels| i64::from(pixels) * UNIT) }),
        };
        level.layers = all(instances.iter().rev().map(|json| self.layer(json, blank(json), &level)))?;
        Some(level)
    }

    fn layer(&mut self, json: &Json, mut layer: Layer, level: &Level) -> Option<Layer> {
        let Desk { conventions, budget, report, .. } = &mut *self.desk;
        if conventions.wants_objects_of(&layer) {
            let offset = pair(json, ["__pxTotalOffsetX", "__pxTotalOffsetY"], report)?;
            layer.objects =
                report.each(list(json, "entityInstances"), |report, json| entity(json, offset, report))?;
        }
        if !has_cells(json) || !conventions.wants_layer(&layer) {
            return Some(layer);
        }
        let is_values = text(json, "__type") == "IntGrid";
        let id =
            json.get(if is_values { "layerDefUid" } else { "__tilesetDefUid" }).and_then(Json::as_integer);
        layer.tilesets = id.and_then(|id| self.tilesets.get(&id)).cloned().unwrap_or_default();
        let side = i64::from(whole(json, "__gridSize", MAX_CELL_PIXELS, report)?) * UNIT;
        let [columns, rows] = ["__cWid", "__cHei"].map(|key| whole(json, key, u32::MAX, report));
        let size = [columns?, rows?];
        let count = budget.grid([0, 0], size, json.span, report)?;
        let own = if is_values { values(json, count, report) } else { tiles(json, size, side, report) }?;
        let count = budget.grid([0, 0], level.size, json.span, report)? as u32;
        let under = |node: u32| {
            let [column, row] = [node % level.size[0], node / level.size[0]]
                .map(|index| (i64::from(index) * level.cell_size[0] + level.cell_size[0] / 2) / side);
            index_in(size, column, row).map_or(0, |index| own[index])
        };
        Some(Layer { tiles: (0..count).map(under).collect(), ..layer })
    }
}

fn has_cells(layer: &Json) -> bool {
    text(layer, "__type") != "Entities"
}

fn index_in([columns, rows]: [u32; 2], column: i64, row: i64) -> Option<usize> {
    let is_inside = (0..columns.into()).contains(&column) && (0..rows.into()).contains(&row);
    is_inside.then(|| row as usize * columns as usize + column as usize)
}

fn values(layer: &Json, count: usize, report: &mut Report) -> Option<Vec<u32>> {
    let json = report.required(layer, "an integer grid", "intGridCsv")?;
    let values = report.list(json)?;
    if values.len() != count {
        let message = format!("this layer has {count} cells, but {} values", values.len());
        return report.fail(Finding::new(Code::Syntax, json.span, message));
    }
    values.iter().map(|value| report.whole(value, 0..=TILE_BITS)).collect()
}

/// Tiles count from 1 here, so that 0 is none.
fn tiles(layer: &Json, size: [u32; 2], side: i64, report: &mut Report) -> Option<Vec<u32>> {
    let mut cells = vec![0; size[0] as usize * size[1] as usize];
    for tile in list(layer, "autoLayerTiles").iter().chain(list(layer, "gridTiles")) {
        let [column, row] = two(tile, "px", report)?.map(|pixels| pixels.div_euclid(side));
        let number = report.required(tile, "a tile", "t");
        let flips = [0, FLIPPED_ACROSS, FLIPPED_DOWN, FLIPPED_ACROSS | FLIPPED_DOWN];
        let flips = flips[report.whole(tile.given("f"), 0..=3).unwrap_or(0) as usize];
        if let Some(index) = index_in(size, column, row) {
            cells[index] = (report.whole(number, 0..=TILE_BITS - 1)? + 1) | flips;
        }
    }
    Some(cells)
}

fn entity(json: &Json, offset: [i64; 2], report: &mut Report) -> Option<Object> {
    let (at, pivot, size) =
        (two(json, "px", report)?, two(json, "__pivot", report)?, pair(json, ["width", "height"], report)?);
    let corner = [0, 1].map(|axis| {
        -(i128::from(size[axis]) * i128::from(pivot[axis].clamp(0, UNIT)) / i128::from(UNIT)) as i64
    });
    let fields = list(json, "fieldInstances").iter();
    let fields = fields.filter_map(|field| {
        Some((text(field, "__identifier").into(), field_text(field.get("__value")?)?.into()))
    });
    let (properties, kind) = (Properties(fields.collect()), text(json, "__identifier"));
    Some(Object {
        id: text(json, "iid").into(),
        name: properties.filled("name").unwrap_or(kind).into(),
        kind: kind.into(),
        outline: Outline {
            origin: [0, 1].map(|axis| at[axis] + offset[axis]),
            rotation: 0,
            figure: Figure::Rectangle { corner, size },
        },
        properties,
        span: json.span,
    })
}

/// A reference is its entity's id, a point is `x,y`, and an array has commas between its items.
fn field_text(value: &Json) -> Option<String> {
    match &value.kind {
        JsonKind::List(items) => Some(items.iter().filter_map(field_text).collect::<Vec<_>>().join(",")),
        JsonKind::Object(_) => {
            let point = || Some(format!("{},{}", value.get("cx")?, value.get("cy")?));
            value.get("entityIid").and_then(field_text).or_else(point)
        }
        _ => value.to_value().map(|value| value.to_string()),
    }
}

fn tilesets(definitions: &Json) -> BTreeMap<i128, Tilesets> {
    let number = |json: &Json| u32::try_from(json.as_integer()?).ok();
    let layers = list(definitions, "layers").iter().map(|layer| {
        let named = list(layer, "intGridValues").iter().filter_map(|json| {
            let value = number(json.get("value")?)?;
            Some([(value, value.to_string().into()), (value, text(json, "identifier").into())])
        });
        (layer, 0, named.flatten().collect::<Vec<(u32, Name)>>())
    });
    let tilesets = list(definitions, "tilesets").iter().map(|tileset| {
        let tagged = list(tileset, "enumTags").iter().flat_map(|tag| {
            let name = Name::from(text(tag, "enumValueId"));
            list(tag, "tileIds").iter().filter_map(number).map(move |tile| (tile, name.clone()))
        });
        (tileset, 1, tagged.collect())
    });
    let sets = layers.chain(tilesets).filter_map(|(json, first, names)| {
        let mut tileset = Tileset::default();
        for (number, name) in names {
            tileset.tiles.entry(number).or_insert_with(Tile::default).names.push(name);
        }
        Some((json.get("uid")?.as_integer()?, Tilesets([(first, Rc::new(tileset))].into())))
    });
    sets.collect()
}

fn list<'j>(json: &'j Json, key: &str) -> &'j [Json] {
    json.get(key).and_then(Json::as_list).unwrap_or_default()
}

fn text<'j>(json: &'j Json, key: &str) -> &'j str {
    json.get(key).and_then(Json::as_str).unwrap_or_default()
}

fn whole(json: &Json, key: &str, most: u32, report: &mut Report) -> Option<u32> {
    let number = report.required(json, "this part of the project", key);
    report.count(number, 1, most)
}

/// Millionths, or 0 if it is left out.
fn length(json: Option<&Json>, report: &mut Report) -> Option<i64> {
    json.map_or(Some(0), |json| report.number(json, -MAX_PIXELS * UNIT..=MAX_PIXELS * UNIT))
}

fn pair(json: &Json, keys: [&str; 2], report: &mut Report) -> Option<[i64; 2]> {
    let [first, second] = keys.map(|key| length(json.given(key), report));
    Some([first?, second?])
}

fn two(json: &Json, key: &str, report: &mut Report) -> Option<[i64; 2]> {
    let json = report.required(json, "this part of the project", key)?;
    let Some([x, y]) = json.as_list() else { return report.expected(json, "two numbers") };
    Some([length(Some(x), report)?, length(Some(y), report)?])
}
