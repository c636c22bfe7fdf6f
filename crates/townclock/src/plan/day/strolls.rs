//! Where a wanderer strolls, and how long she waits there. Both follow from the dice, so a day need not store them.

use std::sync::Arc;

use super::stops::Visit;
use crate::content::{Roaming, Speed};
use crate::plan::{RoamProgress, Step};
use crate::space::{Length, Point, Position, Router, RoutingState, WorldId};
use crate::state::{BlockInstance, Dice};

/// How many seeded picks are tried for where to stroll next. If all fail, she stays for another wait.
const TRIES: u32 = 6;
/// A survey of more sites than this takes a sample, on a lattice of so many steps each way.
const MOST_SURVEYED: usize = 10_000;
const LATTICE: i64 = 24;

/// All that decides the strolls of one block instance round one position.
#[derive(Debug)]
pub(crate) struct Strolls {
    router: Arc<Router>,
    world: WorldId,
    min: Point,
    max: Point,
    circle: Option<(Point, u64)>,
    picks: Dice,
    waits: Dice,
    mean_wait: i64,
}

impl Strolls {
    /// Returns `None` unless the block wanders. `dice` are her own.
    pub fn new(router: &Arc<Router>, dice: Dice, instance: &BlockInstance, base: &Position) -> Option<Self> {
        let (world, centre) = router.atlas().whereabouts(base);
        let terrain = router.atlas().terrain(world);
        let ([min, max], circle, mean_wait) = match *instance.block().roaming.as_ref()? {
            Roaming::Patrol(_) => return None,
            Roaming::Box { min, max, wait } => (terrain.reach_of([min, max]), None, wait),
            Roaming::Radius { radius, wait } => (
                terrain.box_around(centre, radius),
                Some((terrain.drawn(centre), radius.unsigned_abs())),
                wait,
            ),
        };
        let [picks, waits] = ["wander", "wait"].map(|purpose| instance.dice(dice, purpose));
        Some(Self { router: router.clone(), world, min, max, circle, picks, waits, mean_wait })
    }

    /// Those of the block instance that a step is in, round its place or spot.
    pub fn of_step(router: &Arc<Router>, dice: Dice, step: &Step) -> Option<Self> {
        let place = step.place.as_ref()?;
        let base = step.spot.map_or(Some(&place.at), |spot| place.spots.get(spot as usize))?;
        Self::new(router, dice, step.instance.as_ref()?, base)
    }

    pub fn world(&self) -> WorldId {
        self.world
    }

    pub fn area_holds(&self, at: &Position) -> bool {
        let (world, point) = self.router.atlas().whereabouts(at);
        world == self.world && self.is_inside(point)
    }

    fn is_inside(&self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x)
            && (self.min.y..=self.max.y).contains(&point.y)
            && (self.min.z..=self.max.z).contains(&point.z)
            && self.circle.is_none_or(|(centre, radius)| {
                centre.is_within(self.router.atlas().terrain(self.world).drawn(point), radius)
            })
    }

    /// The positions in the area that are tried for a stop, in order. This is rejection sampling.
    pub fn picks(&self, here: &Position, stop: u32) -> impl Iterator<Item = Position> {
        let (atlas, dice) = (self.router.atlas(), self.picks.number(stop));
        (0..TRIES)
            .filter_map(move |attempt| {
                atlas.pick(self.world, self.min, self.max, dice.number(attempt).roll())
            })
            .filter(move |to| to != here && self.area_holds(to))
    }

    /// The first pick that she can walk to, and the length of that walk.
    pub fn stroll(&self, here: &Position, stop: u32, routing: &RoutingState) -> Option<(Position, Length)> {
        self.picks(here, stop).find_map(|to| self.length(here, &to, routing).map(|length| (to, length)))
    }

    /// Returns `None` if the walk would leave the area.
    pub fn length(&self, from: &Position, to: &Position, routing: &RoutingState) -> Option<Length> {
        self.router.length_within(from, to, routing, |point| self.is_inside(point))
    }

    /// The positions in the area round `base` that may be picked. Of a mesh or a vast area, these are an even sample
    /// that includes its edge.
    pub fn survey(&self, base: &Position) -> Vec<Position> {
        let atlas = self.router.atlas();
        let terrain = atlas.terrain(self.world);
        let sites = terrain.mesh().is_none().then(|| terrain.sites_within(self.world, [self.min, self.max]));
        let mut all = match sites.filter(|sites| sites.len() <= MOST_SURVEYED) {
            Some(sites) => {
                let standable = sites.into_iter().filter(|&site| !atlas.is_solid(site));
                Vec::from_iter(standable.map(Position::from))
            }
            None => {
                let centre = atlas.whereabouts(base).1;
                let line =
                    |min: i64, max: i64| (0..=LATTICE).map(move |step| min + (max - min) * step / LATTICE);
                let points = line(self.min.x, self.max.x)
                    .flat_map(|x| line(self.min.y, self.max.y).map(move |y| Point { x, y, ..centre }));
                let pull_in = |point: Point| match self.circle {
                    Some((middle, radius)) if !self.is_inside(point) => {
                        centre.towards(point, radius.saturating_sub(2), middle.distance(terrain.drawn(point)))
                    }
                    _ => point,
                };
                Vec::from_iter(points.filter_map(|point| atlas.nearest(self.world, pull_in(point))))
            }
        };
        all.retain(|at| self.area_holds(at));
        all.sort();
        all.dedup();
        all
    }

    /// The stop that follows a stay at `from` in `round`, if that lies in the area.
    pub fn visit(
        &self,
        from: &Position,
        round: RoamProgress,
        routing: &RoutingState,
        speed: Speed,
    ) -> Option<Visit<Position>> {
        let (depart, stop) = (round.leaves.filter(|_| self.area_holds(from))?, round.stop.checked_add(1)?);
        let (to, length) = self.stroll(from, stop, routing).unwrap_or_else(|| (from.clone(), 0));
        let arrival = depart.plus_millis(speed.time_for(length));
        let round = RoamProgress { stop, lap_start: depart, leaves: None };
        let round = round.reached(arrival, wait_at(self.waits, stop, self.mean_wait), true);
        Some(Visit { from: from.clone(), to, length, depart, arrival, round })
    }
}

pub(in crate::plan) fn wait_at(dice: Dice, stop: u32, mean: i64) -> i64 {
    dice.number(stop).between(mean / 2, mean + mean / 2)
}
