//! The exits that maps make.

use crate::author::values::coordinates_text;
use crate::space::Point;
use crate::text::{Code, Finding, Json, Name, Span};

/// A one-way exit of a map, whose far end is looked up once all worlds are known.
#[derive(Clone)]
pub(in crate::author) struct Warp {
    /// The walkable cells that it covers.
    pub cells: Vec<[i32; 2]>,
    pub to_world: Name,
    pub to: Point,
    /// Whether it crosses the edge of a level, where a wall on the far side is not an error.
    pub may_meet_a_wall: bool,
    /// Its `when` and its timetable, as a portal of a town file has them.
    pub door: Json,
    pub span: Span,
}

impl Warp {
    pub fn left_out(span: Span, cause: &str) -> Finding {
        Finding::new(Code::DanglingPortal, span, format!("this warp is left out: {cause}"))
    }

    /// The portal that it makes of one cell, as a town file would list it.
    pub fn as_portal(&self, world: &str, [x, y]: [i32; 2]) -> Json {
        let ends = [
            ("from", format!("{world}/{x},{y}")),
            ("to", format!("{}/{}", self.to_world, coordinates_text(self.to))),
        ];
        let mut portal =
            Json::object(ends.map(|(key, end)| (key, Json::from(end).at(self.span)))).at(self.span);
        portal.push("one_way", Json::from(true).at(self.span));
        self.door
            .members()
            .iter()
            .filter(|member| !member.value.is_null())
            .for_each(|member| portal.put(member.clone()));
        portal
    }
}
