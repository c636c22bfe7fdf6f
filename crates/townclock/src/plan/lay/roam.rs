//! Wandering and patrolling: the steps that follow an arrival.

use super::{Goal, StepBuilder};
use crate::content::Roaming;
use crate::plan::day::rounds::Rounds;
use crate::plan::reserve::claim::Assignment;
use crate::plan::{Action, BlockProgress, Pose, RoamProgress, Step};
use crate::space::{Length, Point, Position, RouteScope, WorldId};
use crate::state::BlockInstance;
use crate::time::Moment;

/// How many seeded picks are tried for where to stroll next. If all fail, she stays for another wait.
const WANDER_TRIES: u32 = 6;
/// A longer lap might not fold whole.
const MOST_STOPS: u32 = 100;

/// Where she may wander.
struct WanderArea {
    world: WorldId,
    min: Point,
    max: Point,
    circle: Option<(Point, u64)>,
}

/// Where she goes next.
struct NextStop {
    to: Position,
    roam: RouteScope,
    /// The length of the walk there, if picking the stop has found it.
    length: Option<Length>,
}

impl NextStop {
    fn anywhere(to: &Position) -> Self {
        Self { to: to.clone(), roam: RouteScope::Anywhere, length: None }
    }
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
            Some(instance) if round.stop > 0 => (round.stop - 1) % instance.stops_in_lap() + 1,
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
        let under_way = last
            .heading_for()
            .filter(|_| self.moved_to.is_none())
            .map(|(to, _, roam)| NextStop { to: to.clone(), roam, length: None });
        let deadline =
            if has_stayed_on || under_way.is_some() { Moment::NEVER } else { assignment.deadline() };
        // A patrol waits out a stop that she cannot reach. With no way back to her place at all, she is blocked.
        let is_patrolling = round.stop > 0 && matches!(instance.block().roaming, Some(Roaming::Patrol(_)));
        let pose_if_cut_off = if is_patrolling || under_way.is_some() { Pose::Idle } else { Pose::Blocked };
        let action = match under_way.or_else(|| self.stop(instance, base, round.stop, moment)) {
            Some(NextStop { to, roam, length: Some(length) }) if last.pose().is_some() => {
                let goal = Goal::at_any_time(&to, speed, roam);
                self.here(moment).map_or(Action::Absent, |here| self.walk(here, &goal, roam, length, moment))
            }
            Some(NextStop { to, roam, .. }) => self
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

    /// If her last two laps were alike, adds her stay at the end of a much later one. Two more still fit before `until`.
    pub(super) fn skip_laps(&mut self, until: Moment) -> Option<()> {
        let last = self.last();
        let (round, instance) = (last.round?, last.instance.as_ref()?);
        let (leaves, lap) = (round.leaves?, instance.stops_in_lap());
        let is_patrol = matches!(instance.block().roaming, Some(Roaming::Patrol(_)));
        // With timetables, the next lap may find a door shut.
        let may_repeat = is_patrol && lap <= MOST_STOPS && !self.context.router.has_timed_links();
        (may_repeat && ends_lap(instance, round.stop) && round.stop > 2 * lap).then_some(())?;
        let period = leaves.0.checked_sub(round.lap_start.0)?;
        let laps = until.0.checked_sub(leaves.0)?.checked_div(period).filter(|&laps| laps >= 5)? - 3;

        let unplayed = &self.steps[self.played..];
        let two_laps_ago = unplayed
            .iter()
            .rposition(|step| step.round.is_some_and(|own| own.stop == round.stop - 2 * lap))?;
        let (rounds, folded) = Rounds::fold(&unplayed[two_laps_ago..], 0)?;
        (two_laps_ago + folded + 1 == unplayed.len() && rounds.stops.listed.len() <= lap as usize)
            .then_some(())?;
        let later = |moment: Moment| moment.plus_millis(laps * period);
        let round = RoamProgress {
            stop: round.stop + laps as u32 * lap,
            lap_start: later(round.lap_start),
            leaves: Some(later(leaves)),
        };
        self.steps.push(Step { start: later(last.start), round: Some(round), ..last.clone() });
        Some(())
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

    fn stop(&self, instance: &BlockInstance, base: &Position, stop: u32, moment: Moment) -> Option<NextStop> {
        let (world, centre) = self.context.content.atlas.whereabouts(base);
        let area = match instance.block().roaming.as_ref().filter(|_| stop > 0) {
            None => return Some(NextStop::anywhere(base)),
            Some(Roaming::Patrol(stops)) => {
                let place = self.npc.place(&stops[(stop as usize - 1) % stops.len()].at)?;
                return Some(NextStop::anywhere(&place.at));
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
    ) -> Option<NextStop> {
        let (atlas, router) = (&self.context.content.atlas, self.context.router);
        let here = self.here(moment)?;
        let (world, point) = atlas.whereabouts(&here);
        let is_inside = area.holds(world, point);
        let dice = self.context.dice(self.npc, instance, "wander").number(stop);
        let picks = (0..WANDER_TRIES)
            .filter_map(|attempt| atlas.pick(area.world, area.min, area.max, dice.number(attempt).roll()));
        let mut picks = picks
            .filter(|&to| area.holds(to.world, atlas.point(to)))
            .map(Position::from)
            .filter(|to| *to != here);
        if is_inside {
            return picks.find_map(|to| {
                let length =
                    router.length_within(&here, &to, self.routing, |point| area.holds(area.world, point))?;
                Some(NextStop { to, roam: RouteScope::OwnWorld, length: Some(length) })
            });
        }
        let fits = |to: &Position| {
            router.measure(base, to, self.routing, RouteScope::OwnWorld).is_some()
                && router.reaches(&here, to, self.routing)
        };
        Some(NextStop::anywhere(picks.find(fits).as_ref().unwrap_or(base)))
    }
}

fn ends_lap(instance: &BlockInstance, stop: u32) -> bool {
    match &instance.block().roaming {
        Some(Roaming::Patrol(stops)) => stop > 0 && (stop as usize).is_multiple_of(stops.len()),
        _ => true,
    }
}
