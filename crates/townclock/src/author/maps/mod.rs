//! Maps that other tools made.

#[cfg(any(feature = "ldtk", feature = "tiled"))]
mod editor;
mod moving_ai;

#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use editor::read;
pub(super) use moving_ai::moving_ai_rows;

use crate::space::{Point, WorldId};
use crate::text::{Code, Finding, Name, Span};

/// A one-way exit of a map, whose far end is looked up once all worlds are known.
pub(super) struct Warp {
    pub from_world: WorldId,
    /// The walkable cells that it covers.
    pub cells: Vec<u32>,
    pub to_world: Name,
    pub to: Point,
    /// It steps over the edge of a level, where a wall beyond is no fault.
    pub may_meet_a_wall: bool,
    pub span: Span,
}

impl Warp {
    pub fn left_out(span: Span, cause: &str) -> Finding {
        Finding::new(Code::DanglingPortal, span, format!("this warp is left out: {cause}"))
    }
}

#[cfg(not(any(feature = "ldtk", feature = "tiled")))]
pub(super) fn read(
    json: &crate::text::Json,
    _: &mut super::native::Worlds,
    _: &mut super::files::Library,
    report: &mut super::report::Report,
) -> Vec<Warp> {
    report.doubt("world");
    report
        .lacks_feature(json.span, if json.given("ldtk").is_some() { "ldtk" } else { "tiled" })
        .unwrap_or_default()
}
