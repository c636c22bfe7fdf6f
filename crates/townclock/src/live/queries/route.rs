//! Asking the way.

use crate::Error;
use crate::content::Content;
use crate::live::at::to_floats;
use crate::live::{At, Leg, Route, RouteAnswer, Town};
use crate::plan::{ANY_TIME, Context, Crossing, Traveller, Way};
use crate::space::{self, Position, RouteScope, RoutingState, UNIT};
use crate::state::{Entity, GameState};
use crate::time::{MINUTE, Moment};

/// A way between two positions, for one who leaves at a certain moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimedRoute {
    /// Where it leads her.
    pub route: Route,
    /// The game minutes that it takes, with any waits.
    pub minutes: f64,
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

    /// Joins the untimed routes between some timed crossings.
    pub(crate) fn through(
        context: Context,
        ends: [&Position; 2],
        crossings: &[Crossing],
        routing: &RoutingState,
    ) -> Option<Self> {
        let crossed: u64 = crossings.iter().map(|crossing| crossing.link.length).sum();
        let (mut cost, mut length, mut legs) = (crossed, crossed, Vec::new());
        for [start, stop] in Crossing::legs(crossings, ends) {
            let part = context.router.route(&start, &stop, routing, RouteScope::Untimed)?;
            (cost, length) =
                (cost.saturating_add(part.measure().cost), length.saturating_add(part.measure().length));
            legs.append(&mut Self::new(context.content, &part).legs);
        }
        Some(Self { cost: cost as f64 / UNIT as f64, length: length as f64 / UNIT as f64, legs })
    }
}

pub(crate) fn route_answer(
    town: &Town,
    from: At,
    to: At,
    npc: Option<&str>,
    time: Option<Moment>,
) -> Result<RouteAnswer, Error> {
    Ok(RouteAnswer::new(town.route_at(time.unwrap_or(town.now()), npc, from, to)?))
}

impl RouteAnswer {
    pub(crate) fn new(found: Option<TimedRoute>) -> Self {
        let (route, minutes) = found.map(|found| (found.route, found.minutes)).unzip();
        let (cost, length) = route.as_ref().map(|route| (route.cost, route.length)).unzip();
        Self { cost, length, minutes, legs: route.map(|route| route.legs).unwrap_or_default() }
    }
}

pub(crate) fn speed(town: &Town, npc: Option<&str>) -> Result<f64, Error> {
    Ok(town.context().own_speed(town.walker(npc)?).0 as f64 / UNIT as f64)
}

impl Town {
    /// The way that a walker with no tags would take between two locations, if she left now. It is none if there is
    /// no way.
    ///
    /// # Errors
    /// If a location is unknown, or nobody can stand there.
    pub fn route<'a>(&self, from: impl Into<At<'a>>, to: impl Into<At<'a>>) -> Result<Option<Route>, Error> {
        Ok(self.route_at(self.now(), None, from, to)?.map(|found| found.route))
    }

    /// As [`route`](Self::route), with an NPC's pace, her rights at doors and her bindings.
    ///
    /// # Errors
    /// As [`route`](Self::route), and if she is unknown.
    pub fn route_for<'a>(
        &self,
        npc: &str,
        from: impl Into<At<'a>>,
        to: impl Into<At<'a>>,
    ) -> Result<Option<Route>, Error> {
        Ok(self.route_at(self.now(), Some(npc), from, to)?.map(|found| found.route))
    }

    /// The way that an NPC, or else a walker with no tags, would take if she left at a moment, and how long it takes.
    /// It goes by that day's date and by the facts as they are now, and waits for a portal for up to a week.
    ///
    /// # Errors
    /// As [`route_for`](Self::route_for), and if the moment is in the past.
    pub fn route_at<'a>(
        &self,
        leaves: Moment,
        npc: Option<&str>,
        from: impl Into<At<'a>>,
        to: impl Into<At<'a>>,
    ) -> Result<Option<TimedRoute>, Error> {
        let walker = self.walker(npc)?;
        let (from, to) = (self.place_at(from.into(), walker)?, self.place_at(to.into(), walker)?);
        self.check_moment(leaves)?;
        let then = (leaves.day() > self.now().day()).then(|| GameState { now: leaves, ..self.state.clone() });
        let context = Context { state: then.as_ref().unwrap_or(&self.state), ..self.context() };
        let (routing, speed) =
            (self.plans.doors(context).routing(context, walker), context.own_speed(walker));
        let (day, week) = (i64::from(leaves.day()), self.calendar().weekdays.len().max(7) as i64);
        let traveller = Traveller { context, walker, routing: &routing, speed, days: day..=day + week };
        // With no timetables the way is the router's own, and asking the traveller would search for it twice.
        let itinerary = match self.router.has_timed_links() {
            true => match traveller.way([&from.at, &to.at], leaves, &ANY_TIME) {
                None => return Ok(None),
                Some(Way::Direct(_)) => None,
                Some(Way::Timed(itinerary)) => Some(itinerary),
            },
            false => None,
        };
        Ok(match itinerary {
            None => self.router.route(&from.at, &to.at, &routing, RouteScope::Anywhere).map(|route| {
                let route = Route::new(&self.content, &route);
                TimedRoute { minutes: route.length / (speed.0 as f64 / UNIT as f64), route }
            }),
            Some(itinerary) => {
                Route::through(context, [&from.at, &to.at], &itinerary.crossings, &routing).map(|route| {
                    TimedRoute { route, minutes: (itinerary.arrives.0 - leaves.0) as f64 / MINUTE as f64 }
                })
            }
        })
    }

    /// The NPC whose rights at doors a query asks about, if it names one.
    pub(crate) fn walker(&self, npc: Option<&str>) -> Result<Option<&Entity>, Error> {
        let entities = &self.state.entities;
        Ok(npc.map(|npc| entities.npc_named(npc)).transpose()?.map(|ix| &entities[ix]))
    }
}
