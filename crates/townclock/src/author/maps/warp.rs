//! The exits that maps make.

use crate::space::{Point, WorldId};
use crate::text::{Code, Finding, Json, Name, Span};

/// A one-way exit of a map, whose far end is looked up once all worlds are known.
pub(in crate::author) struct Warp {
    pub from_world: WorldId,
    /// The walkable cells that it covers.
    pub cells: Vec<u32>,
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
}
