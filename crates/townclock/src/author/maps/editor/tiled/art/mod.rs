//! Draws a map's visible layers as Tiled does: their tiles, their tile objects and their images.

mod screen;
mod tilesets;

use std::collections::BTreeMap;

use super::document;
use super::element::{Element, pixels};
use super::figures::Templated;
use super::tiles::{self, TileArea};
use crate::author::files::File;
use crate::author::maps::editor::art::{Canvas, EditorGrid, Paint, colour};
use crate::author::maps::editor::level::TILE_BITS;
use crate::author::maps::editor::transform::{Transform, Vector};
use crate::author::report::Report;
use crate::author::worlds::CellBudget;
use screen::Screen;
use tilesets::{OpenFiles, Tilesets, has_image, image_of};

pub(in crate::author::maps::editor) fn grid(file: &File) -> Option<EditorGrid> {
    let report = &mut Report::default();
    Screen::read(&document::root(file, "map", report)?, report)?.editor_grid()
}

pub(in crate::author::maps::editor) fn draw(file: &File, canvas: &mut Canvas) -> Option<()> {
    let report = &mut canvas.report;
    let map = &document::root(file, "map", report)?;
    let (screen, mut chunks) = (Screen::read(map, report)?, None);
    let is_infinite = matches!(map.attribute("infinite"), Some("1" | "true"));
    if is_infinite {
        TileArea::take_in_chunks(&mut chunks, map, report)?;
    }
    let area = match chunks {
        Some(area) => area,
        None => TileArea { origin: [0, 0], size: map.size(["width", "height"], u32::MAX, report)? },
    };
    let left = -screen.grid.origin_in_world(map, report)?[0];
    canvas.art.origin = screen.middle([0, 0]);
    canvas.art.unit = screen.unit();
    canvas.art.background = map.attribute("backgroundcolor").and_then(colour);
    let mut painter = Painter {
        tilesets: Tilesets::of(map, canvas),
        canvas,
        files: OpenFiles::default(),
        budget: CellBudget::default(),
        screen,
        area,
        is_infinite,
        left,
    };
    painter.group(map, [0.0; 2], Paint::PLAIN);
    Some(())
}

struct Painter<'a, 'c, 'f, 'o> {
    canvas: &'a mut Canvas<'c, 'f, 'o>,
    tilesets: Tilesets,
    files: OpenFiles,
    budget: CellBudget,
    screen: Screen,
    area: TileArea,
    is_infinite: bool,
    /// Where an image layer with no offset begins, which is at the left end of the map's picture.
    left: f64,
}

impl Painter<'_, '_, '_, '_> {
    /// A layer that cannot be read leaves a note, and the others are still drawn.
    fn group(&mut self, group: &Element, offset: Vector, paint: Paint) {
        for layer in group.children.iter().filter(|layer| is_visible(layer)) {
            self.layer(layer, offset, paint);
        }
    }

    fn layer(&mut self, layer: &Element, outer_offset: Vector, outer: Paint) -> Option<()> {
        let offset = plus(outer_offset, layer.pair(["offsetx", "offsety"], &mut self.canvas.report)?);
        let tint = layer.attribute("tintcolor").and_then(colour).unwrap_or(Paint::PLAIN.tint);
        let paint = outer.faded(opacity(layer)).tinted(tint);
        match &*layer.name {
            "group" => self.group(layer, offset, paint),
            "layer" => self.tile_layer(layer, offset, paint)?,
            "objectgroup" => self.object_layer(layer, offset, paint)?,
            "imagelayer" if has_image(layer) => self.image_layer(layer, offset, paint)?,
            _ => {}
        }
        Some(())
    }

    fn tile_layer(&mut self, layer: &Element, offset: Vector, paint: Paint) -> Option<()> {
        let (screen, area, report) = (self.screen, self.area, &mut self.canvas.report);
        let tiles = tiles::read(layer, area, self.is_infinite, &mut self.budget, report)?;
        // Early versions could move a layer by whole cells.
        let [left, top] =
            plus(area.origin.map(f64::from), layer.pair(["x", "y"], report)?).map(|axis| axis as i64);
        let (columns, mut stamps, mut placed) = (i64::from(area.size[0]), BTreeMap::new(), Vec::new());
        for (index, tile) in (0..).zip(tiles).filter(|(_, tile)| tile & TILE_BITS != 0) {
            let stamp = *stamps.entry(tile).or_insert_with(|| self.painted_tile(tile, layer, paint));
            placed.extend(stamp.map(|stamp| (stamp, [left + index % columns, top + index / columns])));
        }
        placed.sort_unstable_by_key(|&(_, cell)| screen.order(cell));
        let offset = plus(offset, screen.grid.foot_of_first_cell());
        placed
            .into_iter()
            .try_for_each(|(stamp, cell)| self.canvas.put(stamp, plus(screen.shift(cell), offset)))
    }

    /// The stamp has its bottom left corner at 0,0.
    fn painted_tile(&mut self, tile: u32, layer: &Element, paint: Paint) -> Option<usize> {
        let piece = self.files.piece(tile, &self.tilesets, layer, self.canvas)?;
        let size = if piece.art().fits_grid { self.screen.grid.cell_size } else { piece.size };
        let placing = Transform::IDENTITY.shifted([0.0, -size[1]]);
        piece.stamp(size, self.screen.grid, placing, paint, self.canvas)
    }

    fn object_layer(&mut self, layer: &Element, offset: Vector, paint: Paint) -> Option<()> {
        let mut placed = Vec::from_iter(layer.all("object").filter_map(|object| self.object(object, paint)));
        if layer.attribute("draworder") != Some("index") {
            placed.sort_by(|(_, one), (_, other)| one[1].total_cmp(&other[1]));
        }
        placed.into_iter().try_for_each(|(stamp, at)| self.canvas.put(stamp, plus(at, offset)))
    }

    /// The stamp and the position of an object, if it shows a tile.
    fn object(&mut self, own: &Element, paint: Paint) -> Option<(usize, Vector)> {
        let template = own.attribute("template").and_then(|name| self.files.template(name, own, self.canvas));
        let object = Templated::new(own, template.as_ref().map(|template| &template.root));
        let tile: u32 = object.source_of("gid").attribute("gid")?.trim().parse().ok()?;
        if tile & TILE_BITS == 0 || !is_visible(object.source_of("visible")) {
            return None;
        }
        let numbering = template.as_ref().filter(|_| own.attribute("gid").is_none());
        let tilesets = numbering.map_or(&self.tilesets, |template| &template.tilesets);
        let piece = self.files.piece(tile, tilesets, own, self.canvas)?;
        let [x, y, width, height, rotation] = ["x", "y", "width", "height", "rotation"]
            .map(|name| object.source_of(name).number(name, &mut self.canvas.report));
        let given = [width?, height?];
        let size = [0, 1].map(|axis| if given[axis] == 0.0 { piece.size[axis] } else { given[axis] });
        let anchor =
            piece.art().anchor.unwrap_or([if self.screen.grid.is_isometric() { 0.5 } else { 0.0 }, 1.0]);
        let placing =
            Transform::IDENTITY.shifted([0, 1].map(|axis| -size[axis] * anchor[axis])).rotated(rotation?);
        let paint = paint.faded(opacity(object.source_of("opacity")));
        let stamp = piece.stamp(size, self.screen.grid, placing, paint, self.canvas)?;
        Some((stamp, self.screen.grid.objects_to_screen().point([x?, y?])))
    }

    /// An image that repeats is laid over the map's cells, and no farther.
    fn image_layer(&mut self, layer: &Element, offset: Vector, paint: Paint) -> Option<()> {
        let image = image_of(layer, self.canvas)?;
        let stamp = self.canvas.stamp(image, [[0.0; 2], image.size], Transform::IDENTITY, paint)?;
        // Early versions wrote the offset as `x` and `y`.
        let corner = plus(plus(offset, [self.left, 0.0]), layer.pair(["x", "y"], &mut self.canvas.report)?);
        let [first, last] = self.screen.bounds(self.area);
        let [columns, rows] = [0, 1].map(|axis| {
            let count = |edge: Vector| (edge[axis] - corner[axis]) / image.size[axis];
            match layer.attribute(["repeatx", "repeaty"][axis]) {
                Some("1" | "true") => count(first).floor() as i64..count(last).ceil() as i64,
                _ => 0..1,
            }
        });
        rows.flat_map(|row| columns.clone().map(move |column| [column, row])).try_for_each(|index| {
            self.canvas.put(stamp, [0, 1].map(|axis| corner[axis] + index[axis] as f64 * image.size[axis]))
        })
    }
}

fn is_visible(element: &Element) -> bool {
    !matches!(element.attribute("visible"), Some("0" | "false"))
}

fn opacity(element: &Element) -> f64 {
    element.attribute("opacity").and_then(pixels).unwrap_or(1.0)
}

fn plus(one: Vector, other: Vector) -> Vector {
    [one[0] + other[0], one[1] + other[1]]
}
