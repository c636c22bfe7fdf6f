//! The shape of an object, on a map or among a tile's collision shapes.

use std::rc::Rc;

use super::element::{Element, pixels};
use super::grid::TiledGrid;
use crate::author::maps::editor::outline::{Figure, Outline};
use crate::author::maps::editor::transform::{Transform, Vector};
use crate::author::report::Report;
use crate::text::{Code, Finding};

/// An object, and that of its template.
#[derive(Clone, Copy)]
pub(super) struct Templated<'a> {
    pub own: &'a Element,
    pub base: Option<&'a Element>,
}

impl<'a> Templated<'a> {
    pub fn new(own: &'a Element, template: Option<&'a Element>) -> Self {
        Self { own, base: template.and_then(|template| template.child("object")) }
    }

    /// Returns the object if it has this attribute, and otherwise its template.
    pub fn source_of(self, name: &str) -> &'a Element {
        self.base.filter(|_| self.own.attribute(name).is_none()).unwrap_or(self.own)
    }

    pub fn size(self, report: &mut Report) -> Option<Vector> {
        let [width, height] = ["width", "height"].map(|name| self.source_of(name).number(name, report));
        Some([width?, height?])
    }

    /// Returns the transform that rotates the object and moves it to its position on the screen.
    pub fn placing(self, grid: TiledGrid, report: &mut Report) -> Option<Transform> {
        let [x, y, rotation] = ["x", "y", "rotation"].map(|name| self.source_of(name).number(name, report));
        Some(grid.placing([x?, y?], rotation?))
    }

    /// Returns the outline on the screen of an object that shows no tile.
    pub fn on_screen(self, grid: TiledGrid, report: &mut Report) -> Option<Outline> {
        let (size, placing) = (self.size(report), self.placing(grid, report));
        let children = [self.own].into_iter().chain(self.base).flat_map(|object| &object.children);
        let shape = children.into_iter().find(|child| child.name != "properties");
        // A text stands upright, and all else lies on the ground.
        let is_text = shape.is_some_and(|shape| shape.name == "text");
        let slant = if is_text { Transform::IDENTITY } else { grid.objects_to_screen() };
        Some(Outline { figure: figure(shape, size?, report)?, transform: slant.then(placing?) })
    }
}

fn figure(shape: Option<&Element>, size: Vector, report: &mut Report) -> Option<Figure> {
    let halves = size.map(|side| side.abs() / 2.0);
    let radii = match shape.map(|shape| (&*shape.name, shape)) {
        Some(("polygon", polygon)) => return points(polygon, report).map(Figure::Polygon),
        Some(("polyline", line)) => return points(line, report).map(Figure::Line),
        Some(("point", _)) => return Some(Figure::Point),
        Some(("ellipse", _)) => halves,
        Some(("capsule", _)) => [halves[0].min(halves[1]); 2],
        Some(("text", _)) | None => [0.0; 2],
        Some((name, shape)) => {
            let message = format!("Townclock knows no shape `{name:.40}`, and takes it for a rectangle");
            report.add(Finding::new(Code::LeftOut, shape.span, message));
            [0.0; 2]
        }
    };
    Some(if size == [0.0; 2] { Figure::Point } else { Figure::Rectangle { size, radii } })
}

fn points(shape: &Element, report: &mut Report) -> Option<Rc<[Vector]>> {
    let point = |text: &str| text.split_once(',').and_then(|(x, y)| Some([pixels(x)?, pixels(y)?]));
    let points: Option<_> = shape.required("points", report)?.split_whitespace().map(point).collect();
    points.or_else(|| shape.expected("points", "points such as `0,0 16,8`", report))
}
