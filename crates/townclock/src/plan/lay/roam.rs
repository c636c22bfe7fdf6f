//! Wandering and patrolling: the steps that follow an arrival.

use super::{Goal, StepBuilder};
use crate::content::Roaming;
use crate::plan::day::rounds::{Course, Rounds};
use crate::plan::day::strolls::{Strolls, wait_at};
use crate::plan::reserve::claim::Assignment;
use crate::plan::{Action, BlockProgress, Pose, RoamProgress, Step};
use crate::space::{Length, Point, Position, RouteScope};
use crate::state::BlockInstance;
use crate::time::Moment;

/// A longer lap might not fold whole.
const MOST_STOPS: u32 = 100;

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
        instance.block().roaming.as_ref()?;
        let round = RoamProgress { stop: 0, lap_start: moment, leaves: None };
        if self.has_fixed_strolls(instance) {
            let (_, leaves) = self.fixed_stroll(instance).filter(|&(_, leaves)| leaves >= moment)?;
            return Some(RoamProgress { leaves: Some(leaves), ..round });
        }
        Some(self.reach_stop(instance, round, moment))
    }

    fn has_fixed_strolls(&self, instance: &BlockInstance) -> bool {
        instance.block().wanders() && self.context.state.fixed_dice().is_some()
    }

    fn fixed_stroll(&self, instance: &BlockInstance) -> Option<(Point, Moment)> {
        let state = self.context.state;
        state.fixed_dice()?.stroll(state.now, self.npc.id(), &instance.block().id)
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
            let wait = self.stay_at_stop(instance, round, at.clone());
            return self.push(assignment, moment, wait, BlockProgress::Arrived, Some(round));
        }
        // She has stayed on here, since from her next stop she would be late for an `arrive` block. A recompile must
        // find that stop again, and not pass on to a nearer one.
        let has_stayed_on = matches!(last.pose(), Some(Pose::Performing | Pose::Idle))
            && round.leaves.is_some_and(|leaves| leaves < moment);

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
                (self.stay_at_stop(instance, round, at), self.reach_stop(instance, round, moment))
            }
            other => (other, RoamProgress { leaves: None, ..round }),
        };
        self.push(assignment, moment, action, BlockProgress::Arrived, Some(round));
    }

    /// She idles through a stop that she could not reach, so that its hook and its activity are left out.
    fn stay_at_stop(&self, instance: &BlockInstance, round: RoamProgress, at: Position) -> Action {
        let stop = instance.block().stop(round.stop).filter(|stop| stop.is_marked());
        let is_elsewhere =
            stop.is_some_and(|stop| self.npc.place(&stop.at).is_none_or(|place| place.at != at));
        Action::Stay(at, if is_elsewhere { Pose::Idle } else { Pose::Performing })
    }

    /// Leaves out stops before `until` that follow from those just laid, and adds her stay at the last of them.
    pub(super) fn skip_stops(&mut self, until: Moment) {
        if self.last().round.is_some_and(|round| round.leaves.is_some()) {
            self.steps.extend(self.after_laps(until).or_else(|| self.after_strolls(until)));
        }
    }

    /// If her last two laps were alike, returns her stay at the end of a much later one. Two more still fit before `until`.
    fn after_laps(&self, until: Moment) -> Option<Step> {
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
        let (rounds, folded) = Rounds::fold(&unplayed[two_laps_ago..], None, usize::MAX)?;
        let Course::Listed(stops) = rounds.course else { return None };
        (two_laps_ago + folded + 1 == unplayed.len() && stops.listed.len() <= lap as usize).then_some(())?;
        let later = |moment: Moment| moment.plus_millis(laps * period);
        let round = RoamProgress {
            stop: round.stop + laps as u32 * lap,
            lap_start: later(round.lap_start),
            leaves: Some(later(leaves)),
        };
        Some(Step { start: later(last.start), round: Some(round), ..last.clone() })
    }

    /// If she has just taken two strolls as the dice say, returns her stay before the last walk that leaves by `until`.
    fn after_strolls(&self, until: Moment) -> Option<Step> {
        // The first stay may be folded with what came before it, and the stops that are left out must follow a folded walk.
        let recent = self
            .steps
            .last_chunk::<5>()
            .filter(|[_, one, _, other, _]| one.walk().and(other.walk()).is_some())?;
        let strolls = Strolls::of_step(self.context.router, self.context.own_dice(self.npc), self.last())?;
        let (taken, folded) = Rounds::fold(recent, Some(strolls), usize::MAX)?;
        let Course::Rolled { strolls, .. } = taken.course else { return None };
        let speed = self.speed(self.last().instance.as_ref().map(BlockInstance::block));
        let manner = (self.routing.clone(), speed, RouteScope::OwnWorld);
        (folded == 4 && taken.manner.as_ref() == Some(&manner)).then_some(())?;

        let rounds = Rounds::rolled(strolls, manner, u32::MAX, Moment::NEVER);
        let (mut kept, mut before) = (None, None);
        for visit in rounds.visits(self.last()).take_while(|visit| visit.depart < until) {
            let walks = visit.length > 0;
            let earlier = before.replace(visit);
            kept = if walks { earlier } else { kept };
        }
        // One stay by itself would read as a stop that she did not walk to.
        let kept = kept.filter(|kept| self.last().round.is_some_and(|own| kept.round.stop > own.stop + 1))?;
        rounds.steps_of(kept, self.last()).last()
    }

    fn reach_stop(&self, instance: &BlockInstance, round: RoamProgress, moment: Moment) -> RoamProgress {
        let wait = match &instance.block().roaming {
            _ if self.has_fixed_strolls(instance) => return RoamProgress { leaves: None, ..round },
            Some(Roaming::Radius { wait, .. } | Roaming::Box { wait, .. }) => {
                wait_at(self.context.dice(self.npc, instance, "wait"), round.stop, *wait)
            }
            _ => instance.block().stop(round.stop).map_or(0, |stop| stop.wait),
        };
        round.reached(moment, wait, ends_lap(instance, round.stop))
    }

    fn stop(&self, instance: &BlockInstance, base: &Position, stop: u32, moment: Moment) -> Option<NextStop> {
        let router = self.context.router;
        let strolls = match instance.block().roaming.as_ref().filter(|_| stop > 0) {
            None => return Some(NextStop::anywhere(base)),
            Some(Roaming::Patrol(_)) => {
                let place = self.npc.place(&instance.block().stop(stop)?.at)?;
                return Some(NextStop::anywhere(&place.at));
            }
            Some(_) if self.has_fixed_strolls(instance) => {
                let (point, _) = self.fixed_stroll(instance).filter(|&(_, leaves)| leaves == moment)?;
                let to = router.atlas().nearest(base.site.world, point)?;
                return Some(NextStop { to, roam: RouteScope::OwnWorld, length: None });
            }
            Some(_) => Strolls::new(router, self.context.own_dice(self.npc), instance, base)?,
        };
        let here = self.here(moment)?;
        if strolls.area_holds(&here) {
            let (to, length) = strolls.stroll(&here, stop, self.routing)?;
            return Some(NextStop { to, roam: RouteScope::OwnWorld, length: Some(length) });
        }
        let fits = |to: &Position| {
            router.measure(base, to, self.routing, RouteScope::OwnWorld).is_some()
                && router.reaches(&here, to, self.routing)
        };
        let pick = strolls.picks(&here, stop).find(fits);
        Some(NextStop::anywhere(pick.as_ref().unwrap_or(base)))
    }
}

fn ends_lap(instance: &BlockInstance, stop: u32) -> bool {
    match &instance.block().roaming {
        Some(Roaming::Patrol(stops)) => stop > 0 && (stop as usize).is_multiple_of(stops.len()),
        _ => true,
    }
}
