//! Worlds from map editors.

mod moving_ai;

pub(super) use moving_ai::moving_ai_rows;

use super::files::Library;
use super::native::Worlds;
use super::report::Report;
use crate::space::{Point, WorldId};
use crate::text::{Json, Name, Span};

/// A one-way exit of a map, whose far end is looked up once all worlds are known.
pub(super) struct Warp {
    pub from_world: WorldId,
    /// The walkable cells that it covers.
    pub cells: Vec<u32>,
    pub to_world: Name,
    pub to: Point,
    pub span: Span,
}

pub(super) fn read(json: &Json, _: &mut Worlds, _: &mut Library, report: &mut Report) -> Vec<Warp> {
    report.doubt("world");
    report.bad_value(json.span, "this build of Townclock cannot read Tiled maps").unwrap_or_default()
}
