//! Locations as the host names them. Floats become integers here.

use std::fmt;
use std::sync::Arc;

use super::Town;
use crate::Error;
use crate::content::{Location, Place};
use crate::space::{MAX_COORDINATE, Point, UNIT, WorldId};
use crate::state::Entity;
use crate::text::Decimal;

/// A location: text as in town files (`"town/bench"`, `"town/3,4"`), or a world and coordinates
/// (`("town", [3.5, 4.0])`). Calls take anything that converts to it. A grid ignores a third coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct At<'a>(Named<'a>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Named<'a> {
    Text(&'a str),
    Coordinates(&'a str, [f64; 3]),
}

impl<'a> From<&'a str> for At<'a> {
    fn from(text: &'a str) -> Self {
        Self(Named::Text(text))
    }
}

impl<'a> From<&'a String> for At<'a> {
    fn from(text: &'a String) -> Self {
        Self(Named::Text(text))
    }
}

impl<'a> From<(&'a str, [f64; 3])> for At<'a> {
    fn from((world, position): (&'a str, [f64; 3])) -> Self {
        Self(Named::Coordinates(world, position))
    }
}

impl<'a> From<(&'a str, [f64; 2])> for At<'a> {
    fn from((world, [x, y]): (&'a str, [f64; 2])) -> Self {
        Self(Named::Coordinates(world, [x, y, 0.0]))
    }
}

/// Writes it as in town files.
impl fmt::Display for At<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Named::Text(text) => f.write_str(text),
            Named::Coordinates(world, position @ [x, y, z]) => match to_point(position) {
                Ok(Point { x, y, z: 0 }) => write!(f, "{world}/{},{}", Decimal(x), Decimal(y)),
                Ok(Point { x, y, z }) => write!(f, "{world}/{},{},{}", Decimal(x), Decimal(y), Decimal(z)),
                Err(_) => write!(f, "{world}/{x},{y},{z}"),
            },
        }
    }
}

/// A point in a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coordinates<'a> {
    /// The world's id.
    pub world: &'a str,
    /// On a grid, cell (3, 4) is `[3, 4, 0]`. In a world with no geometry, all is at the origin.
    pub position: [f64; 3],
    /// How many of the three numbers mean something: 2 on a grid, 3 in a network, either on a mesh, and 0 with no geometry.
    pub dimensions: u8,
}

pub(super) fn to_millionths(number: f64) -> Result<i64, Error> {
    if number.abs() <= MAX_COORDINATE as f64 {
        return Ok((number * UNIT as f64).round() as i64);
    }
    Err(Error::bad_value(format!(
        "{number} is not a coordinate: they run from -{MAX_COORDINATE} to {MAX_COORDINATE}"
    )))
}

fn to_point([x, y, z]: [f64; 3]) -> Result<Point, Error> {
    Ok(Point { x: to_millionths(x)?, y: to_millionths(y)?, z: to_millionths(z)? })
}

#[inline]
pub(crate) fn to_floats(point: Point) -> [f64; 3] {
    [point.x, point.y, point.z].map(|millionths| millionths as f64 / UNIT as f64)
}

impl Town {
    /// Somewhere that an NPC can stand. `@binding` is one of `npc`'s. Coordinates mean that very point, built on or not.
    pub(crate) fn place_at(&self, at: At, npc: Option<&Entity>) -> Result<Arc<Place>, Error> {
        let place = self.destination_at(at, npc)?;
        let is_named = || {
            self.content.world(place.at.site.world).places.values().any(|named| Arc::ptr_eq(named, &place))
        };
        Ok(place
            .before_moving
            .clone()
            .filter(|_| !at.to_string().starts_with('@') && !is_named())
            .unwrap_or(place))
    }

    /// As [`place_at`](Self::place_at), but coordinates make way for what is built on them, as in a town's files.
    pub(crate) fn destination_at(&self, at: At, npc: Option<&Entity>) -> Result<Arc<Place>, Error> {
        if let Named::Coordinates(_, position) = at.0 {
            to_point(position)?;
        }
        match (self.content.location(&at.to_string())?, npc) {
            (Location::Place(place), _) => Ok(place),
            (Location::Binding(name), Some(npc)) => {
                npc.binding(&name).cloned().ok_or_else(|| unbound(npc, &name))
            }
            (Location::Binding(_), None) => {
                Err(Error::bad_value(format!("`{at}` is an NPC's binding, and no NPC is named")))
            }
            _ => Err(Error::bad_value(format!(
                "`{at}` does not name a position here; write world/place or world/x,y"
            ))),
        }
    }

    /// Any point of a world, walkable or not.
    pub(super) fn point_at(&self, at: At) -> Result<(WorldId, Point), Error> {
        match at.0 {
            Named::Text(text) => self.content.world_point(text),
            Named::Coordinates(world, position) => {
                let world = self.content.world_id(world)?;
                Ok((world, self.point_in(world, position)?))
            }
        }
    }

    pub(crate) fn point_in(&self, world: WorldId, position: [f64; 3]) -> Result<Point, Error> {
        Ok(self.content.atlas.terrain(world).grounded(to_point(position)?))
    }
}

pub(super) fn unbound(npc: &Entity, name: &str) -> Error {
    Error::unknown(&format!("binding of `{}`:", npc.id()), name, npc.bindings().map(|(name, _)| &**name))
}
