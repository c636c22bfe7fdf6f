//! The objects of a layer.

use super::xml::Element;
use super::{bad_attribute, bounded, number, pair, required, unsupported};
use crate::author::maps::editor::level::Object;
use crate::author::maps::editor::outline::{Figure, Outline};
use crate::author::report::Report;
use crate::text::Name;

/// `offset` is that of its layer.
pub(super) fn read(element: &Element, offset: [i64; 2], report: &mut Report) -> Option<Object> {
    if element.attribute("template").is_some() {
        return unsupported(
            element.span,
            "objects made from templates",
            "detach the object from its template",
            report,
        );
    }
    let ([x, y], rotation) = (pair(element, ["x", "y"], report)?, number(element, "rotation", report)?);
    let properties = element.all("properties").flat_map(|list| list.all("property")).filter_map(|property| {
        let value = property.attribute("value").unwrap_or(property.content);
        Some((Name::from(property.attribute("name")?), Name::from(value)))
    });
    Some(Object {
        name: element.attribute("name").unwrap_or_default().trim().into(),
        // Tiled 1.9 alone wrote `class`.
        kind: element.attribute("type").or(element.attribute("class")).unwrap_or_default().trim().into(),
        outline: Outline {
            origin: [offset[0] + x, offset[1] + y],
            rotation,
            figure: figure(element, report)?,
        },
        properties: properties.collect(),
        span: element.span,
    })
}

fn figure(element: &Element, report: &mut Report) -> Option<Figure> {
    if let Some(polygon) = element.child("polygon") {
        let corner = |text: &str| text.split_once(',').and_then(|(x, y)| Some([bounded(x)?, bounded(y)?]));
        let corners: Option<_> =
            required(polygon, "points", report)?.split_whitespace().map(corner).collect();
        return corners
            .map(Figure::Polygon)
            .or_else(|| bad_attribute(polygon, "points", "points such as `0,0 16,8`", report));
    }
    let size = pair(element, ["width", "height"], report)?;
    Some(if element.child("polyline").is_some() {
        Figure::Line
    } else if size == [0, 0] || element.child("point").is_some() {
        Figure::Point
    } else if element.child("ellipse").is_some() {
        Figure::Ellipse { size }
    } else {
        // A tile object stands on its position, and any other hangs from it.
        Figure::Rectangle { corner: [0, if element.attribute("gid").is_some() { -size[1] } else { 0 }], size }
    })
}
