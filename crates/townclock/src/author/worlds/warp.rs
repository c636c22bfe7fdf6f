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
    pub far_wall: FarWall,
    /// Its `when` and its timetable, as a portal of a town file has them.
    pub door: Json,
    pub span: Span,
    /// Words that find it on its map where `span` cannot, such as "at 3,0 on the layer `Things`".
    pub whereabouts: Option<Name>,
}

/// What it means if a warp leads into a wall.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(any(feature = "ldtk", feature = "tiled")), expect(dead_code, reason = "only maps have warps"))]
pub(in crate::author) enum FarWall {
    /// It is a slip.
    Warns,
    /// There is no way there, as is usual at the edge of a level.
    Closes,
    /// The warp ends beside it.
    IsADoor,
}

impl Warp {
    pub fn left_out(span: Span, whereabouts: Option<&Name>, cause: &str) -> Finding {
        let warp = whereabouts.map_or("this warp".into(), |words| format!("the warp {words}"));
        Finding::new(Code::DanglingPortal, span, format!("{warp} is left out: {cause}"))
            .about(whereabouts.cloned())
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
