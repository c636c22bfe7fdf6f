//! Asking the way.

use crate::Error;
use crate::content::Content;
use crate::live::at::to_floats;
use crate::live::{At, Leg, Route, TimedRoute, Town};
use crate::space::{self, RouteScope, UNIT};
use crate::state::Entity;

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

pub(crate) fn timed_route(town: &Town, from: At, to: At, npc: Option<&str>) -> Result<TimedRoute, Error> {
    let route = npc.map_or_else(|| town.route(from, to), |npc| town.route_for(npc, from, to))?;
    Ok(TimedRoute::new(route, speed(town, npc)?))
}

impl TimedRoute {
    /// `speed` is in distance a game minute.
    pub(crate) fn new(route: Option<Route>, speed: f64) -> Self {
        let (cost, length) = route.as_ref().map(|route| (route.cost, route.length)).unzip();
        let legs = route.map(|route| route.legs).unwrap_or_default();
        Self { cost, length, minutes: length.map(|length| length / speed), legs }
    }
}

pub(crate) fn speed(town: &Town, npc: Option<&str>) -> Result<f64, Error> {
    let entities = &town.state.entities;
    let walker =
        npc.map(|npc| entities.npc_named(npc)).transpose()?.and_then(|ix| entities[ix].def.npc.as_ref());
    Ok(walker.map_or(town.content.speed, |walker| walker.speed).0 as f64 / UNIT as f64)
}

impl Town {
    /// The shortest way between two locations as doors and blocked cells now stand, for a walker with
    /// no tags. It is none if there is no way.
    ///
    /// # Errors
    /// If a location is unknown, or nobody can stand there.
    pub fn route<'a>(&self, from: impl Into<At<'a>>, to: impl Into<At<'a>>) -> Result<Option<Route>, Error> {
        route_of(self, None, from.into(), to.into())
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
        route_of(
            self,
            Some(&self.state.entities[self.state.entities.npc_named(npc)?]),
            from.into(),
            to.into(),
        )
    }
}

fn route_of(town: &Town, walker: Option<&Entity>, from: At, to: At) -> Result<Option<Route>, Error> {
    let (from, to) = (town.place_at(from, walker)?, town.place_at(to, walker)?);
    let routing = town.plans.doors(town.context()).routing(town.context(), walker);
    let route = town.router.route(&from.at, &to.at, &routing, RouteScope::Anywhere);
    Ok(route.map(|route| Route::new(&town.content, &route)))
}
