//! Maps from the Tiled editor.

mod element;
mod json;
mod objects;
mod shelf;
mod tiles;
mod xml;

pub(super) use shelf::Shelf;

use super::Desk;
use super::level::{Layer, Level, MAX_CELL_PIXELS, Tilesets};
use crate::author::files::File;
use crate::author::values::all;
use crate::space::UNIT;
use crate::text::{Code, Finding};
use element::Element;
use tiles::Area;

pub(super) fn read(file: &File, shelf: &mut Shelf, desk: &mut Desk) -> Option<Level> {
    let report = &mut *desk.report;
    let map = &Element::root(file, "map", report)?;
    let is_isometric = match map.attribute("orientation") {
        None | Some("orthogonal") => false,
        Some("isometric") => true,
        Some(other) => {
            let finding =
                Finding::new(Code::BadValue, map.span, format!("Townclock does not read {other:.20} maps"));
            return report
                .fail(finding.help("only orthogonal and isometric maps are square grids".to_owned()));
        }
    };
    let (is_infinite, mut chunks) = (matches!(map.attribute("infinite"), Some("1" | "true")), None);
    if is_infinite {
        Area::take_in_chunks(&mut chunks, map, report)?;
    }
    let area = chunks
        .or_else(|| Some(Area { origin: [0, 0], size: map.size(["width", "height"], u32::MAX, report)? }));
    let [across, down] = map.size(["tilewidth", "tileheight"], MAX_CELL_PIXELS, report)?;
    // On an isometric map, objects are measured in the tile's height along both axes.
    let cell_size = [if is_isometric { down } else { across }, down].map(|pixels| i64::from(pixels) * UNIT);
    let area @ Area { origin, size } = area?;
    desk.budget.grid(origin, size, map.span, report)?;
    let mut walk =
        Walk { desk, shelf, map, area, is_infinite, is_isometric, tilesets: None, layers: Vec::new() };
    walk.group(map, &Layer::default(), [0, 1].map(|axis| -i64::from(origin[axis]) * cell_size[axis]))?;
    Some(Level { origin, size, cell_size, layers: walk.layers, project: map.span.file, plot: None })
}

/// Flattens groups into a list of layers.
struct Walk<'a, 'd, 'f> {
    desk: &'a mut Desk<'d, 'f>,
    shelf: &'a mut Shelf,
    map: &'a Element,
    area: Area,
    is_infinite: bool,
    is_isometric: bool,
    /// Opened when first needed, so that a town which needs none can ship without them.
    tilesets: Option<Option<Tilesets>>,
    layers: Vec<Layer>,
}

impl Walk<'_, '_, '_> {
    fn tilesets(&mut self) -> Option<Tilesets> {
        self.tilesets.get_or_insert_with(|| self.shelf.tilesets(self.map, self.desk)).clone()
    }

    fn group(&mut self, group: &Element, outer: &Layer, offset: [i64; 2]) -> Option<()> {
        let layers =
            group.children.iter().filter(|child| matches!(&*child.name, "layer" | "objectgroup" | "group"));
        all(layers.map(|layer| self.layer(layer, outer, offset))).map(drop)
    }

    /// A layer's offset moves its objects. Its tiles keep their cells: there an offset is only for drawing.
    fn layer(&mut self, element: &Element, outer: &Layer, outer_offset: [i64; 2]) -> Option<()> {
        let names = [&outer.names[..], &[element.attribute("name").unwrap_or_default().into()]].concat();
        let [x, y] = element.pair(["offsetx", "offsety"], self.desk.report)?;
        let offset =
            if self.is_isometric { outer_offset } else { [outer_offset[0] + x, outer_offset[1] + y] };
        let mut layer =
            Layer { names, properties: element.properties(outer.properties.clone()), ..Layer::default() };
        self.desk.budget.spend(
            layer.properties.weight() + layer.names.len() as u64,
            element.span,
            self.desk.report,
        )?;
        let conventions = self.desk.conventions;
        match &*element.name {
            "group" => self.group(element, &layer, offset)?,
            "layer" if conventions.wants_layer(&layer) => {
                layer.tiles =
                    tiles::read(element, self.area, self.is_infinite, self.desk.budget, self.desk.report)?;
                if conventions.wants_tilesets() {
                    layer.tilesets = self.tilesets()?;
                }
            }
            "objectgroup" if conventions.wants_objects_of(&layer) => {
                layer.objects = all(element.all("object").map(|object| self.object(object, offset)))?;
            }
            _ => {}
        }
        self.layers.push(layer);
        Some(())
    }
}
