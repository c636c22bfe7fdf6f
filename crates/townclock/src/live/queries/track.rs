//! Copies a step's geometry into a [`Track`], and reads it from there.

use crate::live::at::to_floats;
use crate::live::{Coordinates, Leg, Route, Town};
use crate::plan::Step;
use crate::space::UNIT;
use crate::state::{Track, TrackLeg, TrackWalk};
use crate::time::Moment;

impl Track {
    pub(super) fn of(town: &Town, step: &Step) -> Self {
        let content = &town.content;
        let leg = |(world, corners)| TrackLeg {
            world: content.world(world).id.clone(),
            dimensions: content.dimensions(world),
            corners,
        };
        let Some((walk, route)) = step.walk().and_then(|walk| Some((walk, walk.route(&town.router)?))) else {
            let at = town.context().point(step, step.start);
            return Self {
                legs: Vec::from_iter(at.map(|(world, point)| leg((world, vec![(0, point)])))),
                walk: None,
            };
        };
        let (arrival, cost) = (walk.arrival(), route.measure().cost);
        let walk = TrackWalk { depart: walk.depart, arrival, speed: walk.speed, length: walk.length, cost };
        Self { legs: route.measured_legs().map(leg).collect(), walk: Some(walk) }
    }

    pub(super) fn at(&self, moment: Moment) -> Option<Coordinates<'_>> {
        let walked = self.walk.map_or(0, |walk| match moment < walk.arrival {
            true => walk.speed.length_between(walk.depart, moment).min(walk.length),
            false => walk.length,
        });
        let leg =
            self.legs.iter().rfind(|leg| leg.corners.first().is_some_and(|&(begins, _)| begins <= walked))?;
        let passed = leg.corners.iter().take_while(|&&(length, _)| length <= walked).count();
        let (begins, from) = leg.corners[passed - 1];
        let point = leg
            .corners
            .get(passed)
            .map_or(from, |&(ends, to)| from.towards(to, walked - begins, ends - begins));
        Some(Coordinates { world: &leg.world, position: to_floats(point), dimensions: leg.dimensions })
    }

    pub(super) fn route(&self) -> Option<Route> {
        let leg = |leg: &TrackLeg| {
            let mut points = Vec::from_iter(leg.corners.iter().map(|&(_, point)| to_floats(point)));
            points.dedup();
            Leg { world: leg.world.clone(), points, dimensions: leg.dimensions }
        };
        let TrackWalk { cost, length, .. } = self.walk?;
        Some(Route {
            cost: cost as f64 / UNIT as f64,
            length: length as f64 / UNIT as f64,
            legs: self.legs.iter().map(leg).collect(),
        })
    }
}
