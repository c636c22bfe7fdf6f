//! Walking up to a leader who stands, or whom the host moves.

use std::sync::Arc;

use super::{Decision, FAR, Nearness, Pursuit, ROUNDING};
use crate::content::Speed;
use crate::plan::lay::StepBuilder;
use crate::plan::{Action, Pose, Walk};
use crate::space::{Length, Point, Position, UNIT, WorldId};
use crate::time::{MINUTE, Moment};

/// A walk no longer than this is slowed, so that it lasts until the host next moves her leader.
const EASED_LENGTH: Length = 2 * UNIT as u64;
/// If she could have walked this far since her leader last moved, the leader had stopped.
const PAUSE_LENGTH: Length = 16 * UNIT as u64;

impl StepBuilder<'_> {
    /// Approaches a leader whom the host may move again at any moment.
    pub(super) fn approach_point(&self, world: WorldId, point: Point, pursuit: Pursuit) -> Decision {
        let Some(at) = self.ground_at(world, point) else { return self.blocked(pursuit) };
        // She does not get up for every shuffle.
        let slack = pursuit.distance.min(UNIT as u64) / 4;
        if self.last().pose() == Some(Pose::Performing)
            && let Some(here) = self.near_enough(&at, pursuit.distance + slack, pursuit)
        {
            return Decision::beside(here);
        }
        let decision = self.approach(&at, pursuit);
        let is_new = |walk: &Arc<Walk>| self.last().walk().is_none_or(|last| !Arc::ptr_eq(last, walk));
        match &decision.action {
            Action::Walk(walk) if walk.to == at && walk.journey.is_none() && is_new(walk) => {
                self.eased(walk, pursuit).unwrap_or(decision)
            }
            _ => decision,
        }
    }

    pub(super) fn approach(&self, leader: &Position, pursuit: Pursuit) -> Decision {
        let (Pursuit { moment, distance, .. }, to) = (pursuit, self.as_destination(leader));
        let under_way = self.walk_under_way(pursuit).filter(|walk| walk.to == to);
        if let Some(here) = self.near_enough(&to, distance, pursuit).filter(|_| under_way.is_none()) {
            return Decision::beside(here);
        }
        let walk = match under_way.cloned().map(Action::Walk).or_else(|| self.own_way(&to, pursuit)) {
            None => return self.blocked(pursuit),
            Some(Action::Stay(at, _)) => return Decision::beside(at),
            Some(Action::Walk(walk)) if walk.to == to && !walk.is_ride() => walk,
            Some(journey) => return Decision::new(journey, Nearness::Far),
        };
        self.stop_short(walk, distance, moment)
    }

    /// Takes a walk that leads to her leader only until she is near enough.
    pub(super) fn stop_short(&self, walk: Arc<Walk>, distance: Length, moment: Moment) -> Decision {
        let (atlas, router) = (&self.context.content.atlas, self.context.router);
        let (stop, walked) = (self.length_to_stop(&walk, distance), walk.walked(moment));
        let stops_at = walk.depart.plus_millis(walk.speed.time_for(stop));
        match walk.route(router) {
            // The clock rounds up, which would leave her just past a cell.
            Some(route) if moment == stops_at && stop > 0 => Decision::beside(route.position_at(atlas, stop)),
            _ if moment >= stops_at => Decision::beside(walk.position(atlas, router, moment)),
            _ => {
                let nearness = if stop - walked > FAR { Nearness::Far } else { Nearness::Between };
                Decision::new(Action::Walk(walk), nearness).until(stops_at)
            }
        }
    }

    /// How much of a walk brings her within `distance` of its end, and into its last world.
    pub(super) fn length_to_stop(&self, walk: &Walk, distance: Length) -> Length {
        let atlas = &self.context.content.atlas;
        let Some(route) = walk.route(self.context.router) else { return walk.length };
        let mut enough = walk.length.saturating_sub(distance).max(route.last_leg_at());
        if walk.to.off.is_none() {
            return enough;
        }
        // A route to a point between cells goes by the middle of its cell, and so is longer than she need walk.
        let end = atlas.whereabouts(&walk.to);
        let is_near =
            |walked| atlas.straight_length(route.sample(walked), end).is_some_and(|gap| gap <= distance);
        let mut short = enough.saturating_sub(2 * atlas.terrain(end.0).scale).max(route.last_leg_at());
        if is_near(short) {
            return short;
        }
        while enough - short > ROUNDING {
            let middle = short.midpoint(enough);
            *(if is_near(middle) { &mut enough } else { &mut short }) = middle;
        }
        enough
    }

    /// Her position, if she has been beside her leader and is still within `distance` of her.
    pub(super) fn near_enough(
        &self,
        leader: &Position,
        distance: Length,
        pursuit: Pursuit,
    ) -> Option<Position> {
        let (atlas, here) = (&self.context.content.atlas, self.here(pursuit.moment)?);
        let mut gap = atlas.straight_length(atlas.whereabouts(&here), atlas.whereabouts(leader))?;
        // If her way there were longer, she would be late on the trail when her leader walks on.
        if leader.off.is_none() && gap <= distance + ROUNDING {
            gap = self.length_from(&here, leader)?;
        }
        (pursuit.has_arrived && distance > 0 && gap <= distance + ROUNDING).then_some(here)
    }

    /// The walk that she is on, at whatever pace, if she may go on with it.
    pub(super) fn walk_under_way(&self, Pursuit { moment, speed, .. }: Pursuit) -> Option<&Arc<Walk>> {
        let last = self.last();
        last.walk().filter(|walk| {
            self.moved_to.is_none()
                && last.escort().is_some()
                && walk.speed.0 <= speed.0
                && !walk.is_ride()
                && moment <= walk.arrival()
                && self.may_take(walk, moment)
        })
    }

    /// Whether the rest of a walk is open to her, though it may have been found for another.
    pub(super) fn may_take(&self, walk: &Walk, moment: Moment) -> bool {
        walk.is_open(&self.context.content.atlas, self.context.router, moment, self.routing)
            && (walk.journey.is_some() || self.is_on_time(walk, moment))
    }

    /// Slows a short walk, or she would stop and start between one frame and the next.
    fn eased(&self, walk: &Walk, Pursuit { moment, distance, speed, .. }: Pursuit) -> Option<Decision> {
        let length = Some(self.length_to_stop(walk, distance)).filter(|&length| length <= EASED_LENGTH)?;
        let latest = self.steps.iter().rev().take(2).filter(|step| step.escort().is_some());
        let interval = latest.filter_map(|step| step.walk()).map(|last| moment.0 - last.depart.0).next();
        let interval = interval.filter(|&millis| millis <= speed.time_for(PAUSE_LENGTH)).unwrap_or(0);
        let millis = speed.time_for(distance.min(UNIT as u64) / 2).max(interval + interval / 4).max(1);
        let pace = Speed((length * MINUTE as u64 / millis as u64).clamp(1, speed.0));
        let slowed = Walk { speed: pace, ..walk.clone() };
        let until = moment.plus_millis(pace.time_for(length));
        self.is_on_time(&slowed, moment)
            .then(|| Decision::new(Action::Walk(slowed.into()), Nearness::Between).until(until))
    }
}
