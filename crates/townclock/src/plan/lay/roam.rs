//! Wandering and patrolling: the steps that follow an arrival.

use super::{Goal, StepBuilder};
use crate::content::Roaming;
use crate::plan::reserve::claim::Assignment;
use crate::plan::{Action, BlockProgress, Pose, RoamProgress};
use crate::space::{Point, Position, RouteScope, WorldId};
use crate::state::BlockInstance;
use crate::time::Moment;

/// How many seeded picks are tried for where to stroll next. If all fail, she stays for another wait.
const WANDER_TRIES: u32 = 6;

/// Where she may wander.
struct WanderArea {
    world: WorldId,
    min: Point,
    max: Point,
    circle: Option<(Point, u64)>,
}

impl WanderArea {
    fn holds(&self, world: WorldId, point: Point) -> bool {
        world == self.world
            && (self.min.x..=self.max.x).contains(&point.x)
            && (self.min.y..=self.max.y).contains(&point.y)
            && (self.min.z..=self.max.z).contains(&point.z)
            && self.circle.is_none_or(|(centre, radius)| centre.distance(point) <= radius)
    }
}

impl StepBuilder<'_> {
    /// Her round so far, if she is already roaming on this very assignment.
    pub(super) fn round_under_way(&self, assignment: &Assignment) -> Option<RoamProgress> {
        let last = self.last();
        let is_same = (&last.place, last.spot) == (&assignment.place, assignment.spot)
            && last.goes_on_as(assignment.instance.as_ref(), assignment.place.as_ref());
        // A wait at a stop goes on through an interruption, unless the host moves her.
        let stays_put =
            self.moved_to.as_ref().is_none_or(|to| matches!(&last.action, Action::Stay(at, _) if at == to));
        let round = last.round.filter(|_| is_same)?;
        // Each day counts its stops anew, from the one that she has got to.
        let stop = match assignment.instance.as_ref().filter(|_| last.instance != assignment.instance) {
            Some(instance) if round.stop > 0 => (round.stop - 1) % stops_in_lap(instance) + 1,
            _ => round.stop,
        };
        Some(RoamProgress { stop, leaves: round.leaves.filter(|_| stays_put), ..round })
    }

    pub(super) fn first_round(&self, instance: &BlockInstance, moment: Moment) -> Option<RoamProgress> {
        let patrols = matches!(instance.block().roaming.as_ref()?, Roaming::Patrol(_));
        if !patrols && self.context.state.fixed_dice().is_some() {
            return None;
        }
        Some(self.reach_stop(instance, RoamProgress { stop: 0, lap_start: moment, leaves: None }, moment))
    }

    pub(super) fn roam(
        &mut self,
        assignment: &Assignment,
        instance: &BlockInstance,
        base: &Position,
        moment: Moment,
        mut round: RoamProgress,
    ) {
        let last = self.last();
        if let Action::Stay(at, _) = &last.action
            && round.leaves.is_some_and(|leaves| leaves > moment)
        {
            let wait = Action::Stay(at.clone(), Pose::Performing);
            return self.push(assignment, moment, wait, BlockProgress::Arrived, Some(round));
        }
        // She has stayed on here, since from her next stop she would be late for an `arrive` block. A recompile must
        // find that stop again, and not pass on to a nearer one.
        let has_stayed_on =
            last.pose() == Some(Pose::Performing) && round.leaves.is_some_and(|leaves| leaves < moment);

        if round.leaves.is_some_and(|leaves| leaves <= moment) {
            let lap_start = if ends_lap(instance, round.stop) { moment } else { round.lap_start };
            round = RoamProgress { stop: round.stop.saturating_add(1), lap_start, leaves: None };
        }
        let speed = self.speed(Some(instance.block()));
        let under_way =
            last.heading_for().filter(|_| self.moved_to.is_none()).map(|(to, _, roam)| (to.clone(), roam));
        let deadline =
            if has_stayed_on || under_way.is_some() { Moment::NEVER } else { assignment.deadline() };
        // A patrol waits out a stop that she cannot reach. With no way back to her place at all, she is blocked.
        let is_patrolling = round.stop > 0 && matches!(instance.block().roaming, Some(Roaming::Patrol(_)));
        let pose_if_cut_off = if is_patrolling || under_way.is_some() { Pose::Idle } else { Pose::Blocked };
        let action = match under_way.or_else(|| self.stop(instance, base, round.stop, moment)) {
            Some((to, roam)) => self
                .head_for(&Goal::at_any_time(&to, speed, roam), moment)
                .filter(|action| action.journey().is_none_or(|part| part.arrives < deadline))
                .unwrap_or_else(|| self.halt(moment, Some(instance), pose_if_cut_off)),
            None => self.halt(moment, Some(instance), Pose::Idle),
        };
        let (action, round) = match action {
            Action::Stay(at, Pose::Idle) => {
                (Action::Stay(at, Pose::Performing), self.reach_stop(instance, round, moment))
            }
            other => (other, RoamProgress { leaves: None, ..round }),
        };
        self.push(assignment, moment, action, BlockProgress::Arrived, Some(round));
    }

    /// Sets when she moves on. A lap lasts at least a minute, which bounds the steps of a day.
    fn reach_stop(&self, instance: &BlockInstance, round: RoamProgress, moment: Moment) -> RoamProgress {
        let wait = match &instance.block().roaming {
            Some(Roaming::Radius { wait, .. } | Roaming::Box { wait, .. }) => self
                .context
                .dice(self.npc, instance, "wait")
                .number(round.stop)
                .between(wait / 2, wait + wait / 2),
            Some(Roaming::Patrol(stops)) if round.stop > 0 => {
                stops[(round.stop as usize - 1) % stops.len()].wait
            }
            _ => 0,
        };
        let earliest = if ends_lap(instance, round.stop) { round.lap_start.plus_minutes(1) } else { moment };
        RoamProgress { leaves: Some(moment.plus_millis(wait).max(earliest)), ..round }
    }

    fn stop(
        &self,
        instance: &BlockInstance,
        base: &Position,
        stop: u32,
        moment: Moment,
    ) -> Option<(Position, RouteScope)> {
        let (world, centre) = self.context.content.atlas.whereabouts(base);
        let area = match instance.block().roaming.as_ref().filter(|_| stop > 0) {
            None => return Some((base.clone(), RouteScope::Anywhere)),
            Some(Roaming::Patrol(stops)) => {
                let place = self.npc.place(&stops[(stop as usize - 1) % stops.len()].at)?;
                return Some((place.at.clone(), RouteScope::Anywhere));
            }
            Some(&Roaming::Box { min, max, .. }) => WanderArea { world, min, max, circle: None },
            Some(&Roaming::Radius { radius, .. }) => {
                let corner = |by: i64| Point { x: centre.x + by, y: centre.y + by, z: centre.z + by };
                WanderArea {
                    world,
                    min: corner(-radius),
                    max: corner(radius),
                    circle: Some((centre, radius.unsigned_abs())),
                }
            }
        };
        self.stroll(instance, &area, base, stop, moment)
    }

    /// Picks a site of the area that she can walk to without leaving it, by rejection sampling.
    fn stroll(
        &self,
        instance: &BlockInstance,
        area: &WanderArea,
        base: &Position,
        stop: u32,
        moment: Moment,
    ) -> Option<(Position, RouteScope)> {
        let (atlas, router) = (&self.context.content.atlas, self.context.router);
        let here = self.here(moment)?;
        let (world, point) = atlas.whereabouts(&here);
        let is_inside = area.holds(world, point);
        let dice = self.context.dice(self.npc, instance, "wander").number(stop);
        let fits = |to: &Position| {
            let stays_inside = || {
                let route = router.route(&here, to, self.routing, RouteScope::OwnWorld);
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
                    router.measure(base, to, self.routing, RouteScope::OwnWorld).is_some()
                        && router.reaches(&here, to, self.routing)
                }
        };
        let picks = (0..WANDER_TRIES)
            .filter_map(|attempt| atlas.pick(area.world, area.min, area.max, dice.number(attempt).roll()));
        match picks.map(Position::from).find(fits) {
            Some(to) => Some((to, if is_inside { RouteScope::OwnWorld } else { RouteScope::Anywhere })),
            None => (!is_inside).then(|| (base.clone(), RouteScope::Anywhere)),
        }
    }
}

fn stops_in_lap(instance: &BlockInstance) -> u32 {
    if let Some(Roaming::Patrol(stops)) = &instance.block().roaming { stops.len() as u32 } else { 1 }
}

fn ends_lap(instance: &BlockInstance, stop: u32) -> bool {
    match &instance.block().roaming {
        Some(Roaming::Patrol(stops)) => stop > 0 && (stop as usize).is_multiple_of(stops.len()),
        _ => true,
    }
}
