//! Asking the way.

use std::sync::Arc;

use super::at::to_floats;
use super::{At, Town};
use crate::Error;
use crate::content::Content;
use crate::space::{self, Roam, UNIT};
use crate::state::Entity;

/// A shortest way between two positions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Its length, weighted by terrain costs: what is least among all ways.
    pub cost: f64,
    /// Its length in distance units, which alone sets how long it takes.
    pub length: f64,
    /// Its stays in each world. A portal lies between each and the next.
    pub legs: Vec<Leg>,
}

/// The part of a route between two portals.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The world's id.
    pub world: Arc<str>,
    /// Its ends and its corners.
    pub points: Vec<[f64; 3]>,
    /// As [`Coordinates::dimensions`](super::Coordinates::dimensions).
    pub dimensions: u8,
}

impl Route {
    pub(crate) fn new(content: &Content, route: &space::Route) -> Self {
        let legs = route.legs().map(|(world, points)| Leg {
            world: content.world(world).id.clone(),
            points: points.iter().copied().map(to_floats).collect(),
            dimensions: content.dimensions(world),
        });
        let measure = route.measure();
        Self {
            cost: measure.cost as f64 / UNIT as f64,
            length: measure.length as f64 / UNIT as f64,
            legs: legs.collect(),
        }
    }
}

impl Town {
    /// The shortest way between two locations as doors and blocked cells now stand, for a walker with
    /// no tags. It is none if there is no way.
    ///
    /// # Errors
    /// If a location is unknown, or nobody can stand there.
    pub fn route<'a>(&self, from: impl Into<At<'a>>, to: impl Into<At<'a>>) -> Result<Option<Route>, Error> {
        self.route_of(None, from.into(), to.into())
    }

    /// As [`route`](Self::route), with an NPC's rights at doors and her bindings.
    ///
    /// # Errors
    /// As [`route`](Self::route), and if she is unknown.
    pub fn route_for<'a>(
        &self,
        npc: &str,
        from: impl Into<At<'a>>,
        to: impl Into<At<'a>>,
    ) -> Result<Option<Route>, Error> {
        self.route_of(Some(&self.state.entities[self.state.entities.npc_named(npc)?]), from.into(), to.into())
    }

    /// An NPC's pace, or with none the town's, in distance a game minute. A block may set another.
    ///
    /// ```
    /// # use townclock::{Content, Town};
    /// let town = r#"{"format": 1, "speed": 3, "npcs": [{"id": "odo", "speed": 4.5, "schedules": []}]}"#;
    /// let town = Town::new(Content::from_json(town)?)?;
    /// assert_eq!((town.speed(None)?, town.speed(Some("odo"))?), (3.0, 4.5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If she is unknown.
    pub fn speed(&self, npc: Option<&str>) -> Result<f64, Error> {
        let entities = &self.state.entities;
        let walker =
            npc.map(|npc| entities.npc_named(npc)).transpose()?.and_then(|ix| entities[ix].def.npc.as_ref());
        Ok(walker.map_or(self.content.speed, |walker| walker.speed).0 as f64 / UNIT as f64)
    }

    fn route_of(&self, walker: Option<&Entity>, from: At, to: At) -> Result<Option<Route>, Error> {
        let (from, to) = (self.place_at(from, walker)?, self.place_at(to, walker)?);
        let ways = self.plans.doors(self.context()).ways(self.context(), walker);
        let route = self.router.route(&from.at, &to.at, &ways, Roam::Anywhere);
        Ok(route.map(|route| Route::new(&self.content, &route)))
    }
}
