//! The objects of a layer. Each inherits from its template, and then from its tile.

use super::Walk;
use super::element::{Element, pixels};
use crate::author::maps::editor::level::Object;
use crate::author::maps::editor::outline::{Figure, Outline};
use crate::author::report::Report;

const BOTTOM_LEFT: [i64; 2] = [0, 2];

impl Walk<'_, '_, '_> {
    /// `offset` is that of its layer.
    pub(super) fn object(&mut self, own: &Element, offset: [i64; 2]) -> Option<Object> {
        let template = match own.attribute("template") {
            Some(name) => Some(self.shelf.template(name, own, self.desk)?),
            None => None,
        };
        let base = template.as_ref().map_or(own, |template| &template.object);
        let giver = |name: &str| if own.attribute(name).is_some() { own } else { base };
        let (tile, tilesets) = match giver("gid").attribute("gid") {
            None => (None, Default::default()),
            Some(_) => {
                let tile = giver("gid").whole("gid", 0..=u32::MAX.into(), self.desk.report)? as u32;
                let of_template = template.as_ref().filter(|_| own.attribute("gid").is_none());
                (
                    Some(tile),
                    of_template.map(|template| template.tilesets.clone()).or_else(|| self.tilesets())?,
                )
            }
        };
        let report = &mut *self.desk.report;
        let [x, y, width, height, rotation] =
            ["x", "y", "width", "height", "rotation"].map(|name| giver(name).number(name, report));
        let (size, described) = ([width?, height?], tile.and_then(|tile| tilesets.tile(tile)));
        let figure = match tile {
            // It is drawn upright on the slanted ground, and so only stands at a point of it.
            Some(_) if self.is_isometric => Figure::Point,
            Some(tile) if size != [0, 0] => {
                let anchor =
                    tilesets.locate(tile).and_then(|(tileset, _)| tileset.anchor).unwrap_or(BOTTOM_LEFT);
                Figure::Rectangle { corner: [0, 1].map(|axis| -size[axis] * anchor[axis] / 2), size }
            }
            _ => figure([own, base], size, report)?,
        };
        let properties = own
            .properties(base.properties(described.map(|tile| tile.properties.clone()).unwrap_or_default()));
        self.desk.budget.spend(properties.weight() + 4 * figure.corners().len() as u64, own.span, report)?;
        let of_tile = || Some(&**described?.names.first()?);
        Some(Object {
            id: own.attribute("id").unwrap_or_default().into(),
            name: giver("name").attribute("name").unwrap_or_default().trim().into(),
            kind: own.class().or(base.class()).or_else(of_tile).unwrap_or_default().into(),
            outline: Outline { origin: [offset[0] + x?, offset[1] + y?], rotation: rotation?, figure },
            properties,
            span: own.span,
        })
    }
}

/// The shape is that of the first element to have one.
fn figure(elements: [&Element; 2], size: [i64; 2], report: &mut Report) -> Option<Figure> {
    let mut shapes = elements.iter().flat_map(|element| &element.children);
    let shape = shapes.find(|child| ["polygon", "polyline", "point", "ellipse"].contains(&&*child.name));
    Some(match shape.map(|shape| (&*shape.name, shape)) {
        Some(("polygon", polygon)) => {
            let corner = |text: &str| text.split_once(',').and_then(|(x, y)| Some([pixels(x)?, pixels(y)?]));
            let corners: Option<_> =
                polygon.required("points", report)?.split_whitespace().map(corner).collect();
            Figure::Polygon(
                corners.or_else(|| polygon.expected("points", "points such as `0,0 16,8`", report))?,
            )
        }
        Some(("polyline", _)) => Figure::Line,
        Some(("ellipse", _)) if size != [0, 0] => Figure::Ellipse { size },
        None if size != [0, 0] => Figure::Rectangle { corner: [0, 0], size },
        _ => Figure::Point,
    })
}
