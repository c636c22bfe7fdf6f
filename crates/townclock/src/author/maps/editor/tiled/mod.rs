//! Maps from the Tiled editor.

mod objects;
mod tiles;
mod xml;

use super::conventions::Conventions;
use super::level::{Layer, Level};
use crate::author::files::File;
use crate::author::native::CellBudget;
use crate::author::report::Report;
use crate::author::values::all;
use crate::space::UNIT;
use crate::text::{Code, Decimal, Finding, Name};
use xml::Element;

/// The most pixels of any position or size.
const MAX_PIXELS: i64 = 1_000_000_000;
/// The most pixels along the side of a cell.
const MAX_CELL_PIXELS: u32 = 65_536;

pub(super) fn read(
    file: &File,
    conventions: &Conventions,
    budget: &mut CellBudget,
    report: &mut Report,
) -> Option<Level> {
    if file.text.trim_start().starts_with('{') {
        return unsupported(file.span(0..0), "maps in JSON", "save the map as a .tmx file", report);
    }
    let document = xml::parse(file).map_err(|finding| report.add(finding)).ok()?;
    let not_a_map =
        || Finding::new(Code::Syntax, file.span(0..0), "this is not a Tiled map: it has no `<map>`");
    let map = document.child("map").or_else(|| report.fail(not_a_map()))?;
    if let Some(other) = map.attribute("orientation").filter(|&orientation| orientation != "orthogonal") {
        return unsupported(map.span, &format!("{other} maps"), "only orthogonal maps are grids", report);
    }
    if map.attribute("infinite") == Some("1") {
        return unsupported(map.span, "infinite maps", "untick Infinite in Map Properties", report);
    }
    let [width, height] = ["width", "height"].map(|name| whole(map, name, u32::MAX, report));
    let [across, down] = ["tilewidth", "tileheight"].map(|name| whole(map, name, MAX_CELL_PIXELS, report));
    let (size, cell_size) = ([width?, height?], [across?, down?].map(|pixels| i64::from(pixels) * UNIT));
    let cells = budget.grid([0, 0], size, map.span, report)?;
    let mut walk = Walk { conventions, report, cells, layers: Vec::new() };
    walk.group(map, &[], [0, 0])?;
    Some(Level { size, cell_size, layers: walk.layers })
}

/// Flattens groups into a list of layers.
struct Walk<'a> {
    conventions: &'a Conventions<'a>,
    report: &'a mut Report,
    cells: usize,
    layers: Vec<Layer>,
}

impl Walk<'_> {
    fn group(&mut self, group: &Element, names: &[Name], offset: [i64; 2]) -> Option<()> {
        let layers =
            group.children.iter().filter(|child| matches!(&*child.name, "layer" | "objectgroup" | "group"));
        all(layers.map(|layer| self.layer(layer, names, offset))).map(drop)
    }

    /// A layer's offset moves its objects. Its tiles keep their cells: there an offset is only for drawing.
    fn layer(&mut self, element: &Element, outer_names: &[Name], outer_offset: [i64; 2]) -> Option<()> {
        let names = [outer_names, &[element.attribute("name").unwrap_or_default().into()]].concat();
        let [x, y] = pair(element, ["offsetx", "offsety"], self.report)?;
        let offset = [outer_offset[0] + x, outer_offset[1] + y];
        let is_wanted = self.conventions.wants_layer(&names);
        let mut layer = Layer { names, tiles: Vec::new(), objects: Vec::new() };
        match &*element.name {
            "group" => self.group(element, &layer.names, offset)?,
            "layer" if is_wanted => layer.tiles = tiles::filled(element, self.cells, self.report)?,
            "objectgroup" if is_wanted || self.conventions.wants_objects() => {
                layer.objects =
                    all(element.all("object").map(|object| objects::read(object, offset, self.report)))?;
            }
            _ => {}
        }
        self.layers.push(layer);
        Some(())
    }
}

fn unsupported<T>(span: crate::text::Span, what: &str, help: &str, report: &mut Report) -> Option<T> {
    report.fail(
        Finding::new(Code::BadValue, span, format!("Townclock does not read {what}")).help(help.to_owned()),
    )
}

fn required<'e>(element: &'e Element, name: &str, report: &mut Report) -> Option<&'e str> {
    let missing =
        || Finding::new(Code::MissingField, element.span, format!("`<{}>` needs `{name}`", element.name));
    element.attribute(name).or_else(|| report.fail(missing().within(name)))
}

fn bad_attribute<T>(element: &Element, name: &str, wanted: &str, report: &mut Report) -> Option<T> {
    report.fail(Finding::new(Code::BadValue, element.span, format!("expected {wanted}")).within(name))
}

fn whole(element: &Element, name: &str, most: u32, report: &mut Report) -> Option<u32> {
    let number =
        required(element, name, report)?.trim().parse().ok().filter(|number| (1..=most).contains(number));
    number.or_else(|| bad_attribute(element, name, &format!("a whole number from 1 to {most}"), report))
}

/// Millionths.
fn bounded(text: &str) -> Option<i64> {
    let number = Decimal::parse(text.trim())?.0;
    (-MAX_PIXELS * UNIT..=MAX_PIXELS * UNIT).contains(&number).then_some(number)
}

/// Millionths, or 0 if it is left out.
fn number(element: &Element, name: &str, report: &mut Report) -> Option<i64> {
    let wanted = || format!("a number from -{MAX_PIXELS} to {MAX_PIXELS}");
    element
        .attribute(name)
        .map_or(Some(0), bounded)
        .or_else(|| bad_attribute(element, name, &wanted(), report))
}

fn pair(element: &Element, names: [&str; 2], report: &mut Report) -> Option<[i64; 2]> {
    let [first, second] = names.map(|name| number(element, name, report));
    Some([first?, second?])
}
