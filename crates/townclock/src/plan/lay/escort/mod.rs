//! Following a leader: the steps of a `with` block.
//!
//! They are made from the leader's, which are laid first. While the leader stands, the escort walks up to her and stops
//! short (`approach`). While the leader walks, the escort takes the very same walk a little later (`trail`).

mod approach;
mod trail;

use std::sync::Arc;

use super::{Goal, StepBuilder};
use crate::content::{Escort, Speed, Timing};
use crate::plan::escorts::Leader;
use crate::plan::reserve::claim::Assignment;
use crate::plan::{ANY_TIME, Action, BlockProgress, Plan, Pose, Step};
use crate::space::{Length, Offsite, Point, Position, RouteScope, UNIT, WorldId};
use crate::state::BlockInstance;
use crate::time::Moment;

/// With this much more between them than she is to keep, she has fallen behind.
const FAR: Length = 3 * UNIT as u64;
/// Lengths that differ by less are the same.
const ROUNDING: Length = UNIT as u64 / 1000;

/// What holds for all of one decision.
#[derive(Clone, Copy)]
struct Pursuit<'p> {
    instance: &'p BlockInstance,
    moment: Moment,
    distance: Length,
    speed: Speed,
    deadline: Moment,
    /// She has been beside her leader in this block.
    has_arrived: bool,
}

/// What she does next.
struct Decision {
    action: Action,
    nearness: Nearness,
    /// When she must decide again, if that is before the action runs out.
    until: Moment,
}

#[derive(Clone, Copy, PartialEq)]
enum Nearness {
    Beside,
    Between,
    Far,
}

impl Decision {
    fn new(action: Action, nearness: Nearness) -> Self {
        Self { action, nearness, until: Moment::NEVER }
    }

    fn beside(at: Position) -> Self {
        Self::new(Action::Stay(at, Pose::Performing), Nearness::Beside)
    }

    fn until(self, moment: Moment) -> Self {
        Self { until: self.until.min(moment), ..self }
    }
}

impl StepBuilder<'_> {
    pub(super) fn escort(
        &mut self,
        assignment: &Assignment,
        (instance, escort): (&BlockInstance, &Escort),
        moment: Moment,
        stage: BlockProgress,
    ) {
        let pursuit = Pursuit {
            instance,
            moment,
            distance: escort.distance,
            speed: self.speed(Some(instance.block())),
            deadline: assignment.deadline(),
            has_arrived: stage == BlockProgress::Arrived,
        };
        let leader =
            self.plans.map_or(Leader::Uncompiled, |plans| plans.leader(self.context, self.npc, escort));
        if self.appears(instance, moment, stage) {
            self.moved_to = self.position_beside(&leader, pursuit).or(self.moved_to.take());
        }
        let Decision { action, nearness, until } = match (leader, self.ride_under_way(moment)) {
            (_, Some(ride)) => Decision::new(Action::Walk(ride.clone()), Nearness::Between),
            (Leader::Uncompiled, _) => Decision::new(Action::Absent, Nearness::Beside),
            (Leader::Herself, _) => self.here(moment).map_or_else(|| self.idle(pursuit), Decision::beside),
            (Leader::Nowhere, _) => self.idle(pursuit),
            (Leader::At(world, point), _) => self.approach_point(world, point, pursuit),
            (Leader::Npc(plan), _) => self.follow(plan, pursuit),
        };
        let stage = match nearness {
            Nearness::Beside => BlockProgress::Arrived,
            _ if matches!(action, Action::Stay(_, Pose::Blocked)) => stage,
            _ => stage.max(BlockProgress::Begun),
        };
        let is_behind = pursuit.has_arrived
            && (nearness == Nearness::Far || nearness == Nearness::Between && self.last().is_behind);
        self.add(Step { is_behind, ..self.step(assignment, moment, action, stage, None) });
        let next = self.last().runs_out().map_or(until, |end| end.min(until));
        self.decides_again = Some(next.max(moment.plus_millis(1)));
    }

    /// Whether she turns up beside her leader with no walk.
    fn appears(&self, instance: &BlockInstance, moment: Moment, stage: BlockProgress) -> bool {
        self.is_new
            || self.moved_to.is_none() && matches!(self.last().action, Action::Absent)
            || stage == BlockProgress::Waiting && instance.block().timing == Timing::Appear
            || self.context.content.resets_at_rollover
                && self.moved_to.is_none()
                && moment == Moment::start_of_day(moment.day())
    }

    fn position_beside(&self, leader: &Leader, pursuit: Pursuit) -> Option<Position> {
        let at = match *leader {
            Leader::At(world, point) => self.ground_at(world, point)?,
            Leader::Npc(plan) => match plan.step_at(pursuit.moment) {
                step if step.is_travelling() => return self.context.position(step, pursuit.moment),
                step => self.context.position(step, pursuit.moment)?,
            },
            Leader::Herself | Leader::Nowhere | Leader::Uncompiled => return None,
        };
        let pair = if pursuit.distance < UNIT as u64 { Vec::new() } else { self.positions_round(&at, 2) };
        Some(pair.into_iter().find(|other| *other != at).unwrap_or(at))
    }

    /// Follows an NPC through the step that she is in.
    fn follow(&self, leader: &Plan, pursuit: Pursuit) -> Decision {
        let (index, moment) = (leader.index_at(pursuit.moment), pursuit.moment);
        let (step, next) = (&leader.steps[index], leader.steps.get(index + 1));
        let until = next.map_or(Moment::NEVER, |next| next.start);
        let is_led_by_host = self.plans.is_some_and(|plans| plans.is_led_by_host(self.context, step, moment));
        // A timetable waits for nobody. Unless her leader will wait at the portal, they must get there abreast.
        let head_start = pursuit.speed.time_for(pursuit.distance + UNIT as u64);
        let is_in_a_hurry = |index: usize| {
            let Some(step) = leader.steps.get(index) else { return false };
            let waits = |next: &Step| {
                next.journey().is_some_and(|part| {
                    next.walk().is_none() && part.ends >= next.start.plus_millis(head_start)
                })
            };
            step.walk().zip(step.journey()).is_some_and(|(walk, part)| {
                part.to != walk.to && !leader.steps.get(index + 1).is_some_and(waits)
            })
        };
        let decision = match &step.action {
            Action::Absent if step.start == moment && pursuit.has_arrived && !self.has_lost_her() => {
                Decision::new(Action::Absent, Nearness::Between)
            }
            Action::Absent => self.idle(pursuit),
            // Her walks change with every frame, so it is better to make for where she will stop.
            _ if is_led_by_host => {
                let rest = leader.steps[index..].iter().find(|step| !step.is_travelling()).unwrap_or(step);
                match self.context.point(rest, moment).zip(self.context.position(step, moment)) {
                    Some(((world, point), leader)) => {
                        let decision = self.approach_point(world, point, pursuit);
                        let gap = || self.length_from(&self.here(moment)?, &self.as_destination(&leader));
                        let is_near = decision.nearness == Nearness::Far
                            && gap().is_some_and(|gap| gap <= pursuit.distance + FAR);
                        Decision {
                            nearness: if is_near { Nearness::Between } else { decision.nearness },
                            ..decision
                        }
                    }
                    None => self.idle(pursuit),
                }
            }
            Action::Walk(walk) => self.trail(walk, until, is_in_a_hurry(index), pursuit),
            Action::Wait(at, _) => self.approach(at, Pursuit { distance: 0, ..pursuit }),
            Action::Stay(at, _) => {
                let is_crossing =
                    next.is_some_and(|next| next.journey().is_some_and(|part| part.portal.is_some()));
                let closes_up =
                    (is_crossing || is_in_a_hurry(index + 1)).then(|| until.plus_millis(-head_start));
                match closes_up {
                    Some(from) if from <= moment => self.approach(at, Pursuit { distance: 0, ..pursuit }),
                    from => self.approach(at, pursuit).until(from.unwrap_or(until)),
                }
            }
        };
        decision.until(until)
    }

    fn has_lost_her(&self) -> bool {
        self.last().is_behind || matches!(self.last().pose(), Some(Pose::Blocked | Pose::Held))
    }

    fn idle(&self, pursuit: Pursuit) -> Decision {
        Decision::new(self.halt(pursuit.moment, Some(pursuit.instance), Pose::Idle), Nearness::Between)
    }

    fn blocked(&self, pursuit: Pursuit) -> Decision {
        Decision::new(self.halt(pursuit.moment, Some(pursuit.instance), Pose::Blocked), Nearness::Between)
    }

    /// Her next walk or wait on her own way to a position. See [`head_for`](Self::head_for).
    fn own_way(&self, to: &Position, pursuit: Pursuit) -> Option<Action> {
        let arrival = ANY_TIME.start..pursuit.deadline;
        let goal = Goal { to, speed: pursuit.speed, roam: RouteScope::Anywhere, arrival };
        let action = self.head_for(&goal, pursuit.moment)?;
        let Action::Walk(walk) = &action else { return Some(action) };
        let is_new = walk.journey.is_none() && self.last().walk().is_none_or(|last| !Arc::ptr_eq(last, walk));
        let back = is_new
            .then(|| self.way_back(&walk.from, to))
            .flatten()
            .filter(|&(_, length)| length < walk.length);
        let back = back.map(|(from, length)| self.walk(from, &goal, goal.roam, length, pursuit.moment));
        Some(
            back.filter(|back| matches!(back, Action::Walk(walk) if self.is_on_time(walk, pursuit.moment)))
                .unwrap_or(action),
        )
    }

    /// The length of her way, for which she may turn round between two cells.
    fn length_from(&self, here: &Position, to: &Position) -> Option<Length> {
        let onward = self.context.router.length(here, to, self.routing, RouteScope::Anywhere);
        onward.into_iter().chain(self.way_back(here, to).map(|(_, length)| length)).min()
    }

    /// If she is part-way along an edge that can be walked back: her position once she has turned round, and the length
    /// of her way from there. An escort often rests at such a point.
    fn way_back(&self, here: &Position, to: &Position) -> Option<(Position, Length)> {
        let (atlas, router) = (&self.context.content.atlas, self.context.router);
        let &Offsite::Edge { from, point, length } = here.off.as_deref()? else { return None };
        let whole = atlas.terrain(from.world).length_between(atlas.point(from), atlas.point(here.site));
        let back = router.length(&here.site.into(), &from.into(), self.routing, RouteScope::OwnWorld)?;
        (back.abs_diff(whole) <= ROUNDING && back > length).then_some(())?;
        let turned = Position::offsite(from, Offsite::Edge { from: here.site, point, length: back - length });
        let length = router.length(&turned, to, self.routing, RouteScope::Anywhere)?;
        Some((turned, length))
    }

    /// The position at a point or, if nobody can stand there, the nearest.
    fn ground_at(&self, world: WorldId, point: Point) -> Option<Position> {
        let atlas = &self.context.content.atlas;
        atlas.locate(world, point).or_else(|| atlas.nearest(world, point))
    }

    /// A position that a route can end at. One part-way along an edge is not.
    fn as_destination(&self, at: &Position) -> Position {
        let (world, point) = self.context.content.atlas.whereabouts(at);
        match at.off.as_deref() {
            None | Some(Offsite::Free { .. } | Offsite::Within { .. }) => at.clone(),
            Some(_) => self.ground_at(world, point).unwrap_or_else(|| at.site.into()),
        }
    }
}
