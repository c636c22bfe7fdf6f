//! Wandering and patrolling: the steps that follow an arrival.

use super::claim::Errand;
use super::lay::Layer;
use super::{Action, Pose, Round, Stage};
use crate::content::Roaming;
use crate::space::{Point, Position, Roam, WorldId};
use crate::state::Duty;
use crate::time::Moment;

/// Seeded picks of where to stroll next. If all fail she stays for another wait.
const WANDER_TRIES: u32 = 6;

/// Where she may wander.
struct Area {
    world: WorldId,
    min: Point,
    max: Point,
    circle: Option<(Point, u64)>,
}

impl Area {
    fn holds(&self, world: WorldId, point: Point) -> bool {
        world == self.world
            && (self.min.x..=self.max.x).contains(&point.x)
            && (self.min.y..=self.max.y).contains(&point.y)
            && (self.min.z..=self.max.z).contains(&point.z)
            && self.circle.is_none_or(|(centre, radius)| centre.distance(point) <= radius)
    }
}

impl Layer<'_> {
    /// Her round so far, if she is already roaming on this very errand.
    pub(super) fn round_under_way(&self, errand: &Errand) -> Option<Round> {
        let last = self.last();
        let is_same = (&last.duty, &last.place, last.spot) == (&errand.duty, &errand.place, errand.spot);
        // A wait at a stop goes on through an interruption, unless the host moves her.
        let stays_put =
            self.moved_to.as_ref().is_none_or(|to| matches!(&last.action, Action::Stay(at, _) if at == to));
        last.round
            .filter(|_| is_same)
            .map(|round| Round { leaves: round.leaves.filter(|_| stays_put), ..round })
    }

    pub(super) fn first_round(&self, duty: &Duty, moment: Moment) -> Option<Round> {
        let patrols = matches!(duty.block().roaming.as_ref()?, Roaming::Patrol(_));
        if !patrols && self.context.state.rolls.is_some() {
            return None;
        }
        Some(self.reach_stop(duty, Round { stop: 0, lap_start: moment, leaves: None }, moment))
    }

    pub(super) fn roam(
        &mut self,
        errand: &Errand,
        duty: &Duty,
        base: &Position,
        moment: Moment,
        mut round: Round,
    ) {
        let last = self.last();
        if let Action::Stay(at, _) = &last.action
            && round.leaves.is_some_and(|leaves| leaves > moment)
        {
            let wait = Action::Stay(at.clone(), Pose::Performing);
            return self.push(errand, moment, wait, Stage::Arrived, Some(round));
        }
        if round.leaves.is_some_and(|leaves| leaves <= moment) {
            let lap_start = if ends_lap(duty, round.stop) { moment } else { round.lap_start };
            round = Round { stop: round.stop.saturating_add(1), lap_start, leaves: None };
        }
        let speed = self.speed(Some(duty.block()));
        let under_way =
            last.walk().filter(|_| self.moved_to.is_none()).map(|walk| (walk.to.clone(), walk.roam));
        // A patrol waits out a stop that she cannot reach. With no way back to her place at all, she is blocked.
        let is_patrolling = round.stop > 0 && matches!(duty.block().roaming, Some(Roaming::Patrol(_)));
        let pose_if_cut_off = if is_patrolling || under_way.is_some() { Pose::Idle } else { Pose::Blocked };
        let action = match under_way.or_else(|| self.stop(duty, base, round.stop, moment)) {
            Some((to, roam)) => self
                .head_for(&to, moment, speed, roam)
                .unwrap_or_else(|| self.halt(moment, Some(duty), pose_if_cut_off)),
            None => self.halt(moment, Some(duty), Pose::Idle),
        };
        let (action, round) = match action {
            Action::Stay(at, Pose::Idle) => {
                (Action::Stay(at, Pose::Performing), self.reach_stop(duty, round, moment))
            }
            other => (other, Round { leaves: None, ..round }),
        };
        self.push(errand, moment, action, Stage::Arrived, Some(round));
    }

    /// Sets when she moves on. A lap lasts at least a minute, which bounds the steps of a day.
    fn reach_stop(&self, duty: &Duty, round: Round, moment: Moment) -> Round {
        let wait = match &duty.block().roaming {
            Some(Roaming::Radius { wait, .. } | Roaming::Box { wait, .. }) => self
                .context
                .dice(self.npc, duty, "wait")
                .number(round.stop)
                .between(wait / 2, wait + wait / 2),
            Some(Roaming::Patrol(stops)) if round.stop > 0 => {
                stops[(round.stop as usize - 1) % stops.len()].wait
            }
            _ => 0,
        };
        let earliest = if ends_lap(duty, round.stop) { round.lap_start.plus_minutes(1) } else { moment };
        Round { leaves: Some(moment.plus_millis(wait).max(earliest)), ..round }
    }

    fn stop(&self, duty: &Duty, base: &Position, stop: u32, moment: Moment) -> Option<(Position, Roam)> {
        let (world, centre) = self.context.content.atlas.whereabouts(base);
        let area = match duty.block().roaming.as_ref().filter(|_| stop > 0) {
            None => return Some((base.clone(), Roam::Anywhere)),
            Some(Roaming::Patrol(stops)) => {
                let place = self.npc.place(&stops[(stop as usize - 1) % stops.len()].at)?;
                return Some((place.at.clone(), Roam::Anywhere));
            }
            Some(&Roaming::Box { min, max, .. }) => Area { world, min, max, circle: None },
            Some(&Roaming::Radius { radius, .. }) => {
                let corner = |by: i64| Point { x: centre.x + by, y: centre.y + by, z: centre.z + by };
                Area {
                    world,
                    min: corner(-radius),
                    max: corner(radius),
                    circle: Some((centre, radius.unsigned_abs())),
                }
            }
        };
        self.stroll(duty, &area, base, stop, moment)
    }

    /// A site of the area that she can walk to without leaving it.
    fn stroll(
        &self,
        duty: &Duty,
        area: &Area,
        base: &Position,
        stop: u32,
        moment: Moment,
    ) -> Option<(Position, Roam)> {
        let (atlas, router) = (&self.context.content.atlas, self.context.router);
        let here = self.here(moment)?;
        let (world, point) = atlas.whereabouts(&here);
        let is_inside = area.holds(world, point);
        let dice = self.context.dice(self.npc, duty, "wander").number(stop);
        let fits = |to: &Position| {
            let stays_inside = || {
                let route = router.route(&here, to, self.ways, Roam::OwnWorld);
                route.is_some_and(|route| {
                    route.legs().all(|(world, points)| points.iter().all(|&point| area.holds(world, point)))
                })
            };
            let (world, point) = atlas.whereabouts(to);
            area.holds(world, point)
                && *to != here
                && if is_inside {
                    stays_inside()
                } else {
                    router.measure(base, to, self.ways, Roam::OwnWorld).is_some()
                        && router.reaches(&here, to, self.ways)
                }
        };
        let picks = (0..WANDER_TRIES)
            .filter_map(|attempt| atlas.pick(area.world, area.min, area.max, dice.number(attempt).roll()));
        match picks.map(Position::from).find(fits) {
            Some(to) => Some((to, if is_inside { Roam::OwnWorld } else { Roam::Anywhere })),
            None => (!is_inside).then(|| (base.clone(), Roam::Anywhere)),
        }
    }
}

fn ends_lap(duty: &Duty, stop: u32) -> bool {
    match &duty.block().roaming {
        Some(Roaming::Patrol(stops)) => stop > 0 && (stop as usize).is_multiple_of(stops.len()),
        _ => true,
    }
}
