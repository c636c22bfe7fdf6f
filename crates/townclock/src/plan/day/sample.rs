//! Looking up where a compiled day has her.

use crate::content::{Facing, FacingTarget};
use crate::plan::{Action, Context, Plan, Pose, Step, Walk};
use crate::space::{Point, Position, WorldId};
use crate::time::Moment;

impl Context<'_> {
    /// Where she is drawn, unless she is absent.
    pub fn point(&self, step: &Step, moment: Moment) -> Option<(WorldId, Point)> {
        match &step.action {
            Action::Walk(walk) => Some(self.point_on(walk, moment)),
            Action::Stay(at, _) | Action::Wait(at, _) => Some(self.content.atlas.whereabouts(at)),
            Action::Absent => None,
        }
    }

    fn point_on(&self, walk: &Walk, moment: Moment) -> (WorldId, Point) {
        match walk.route(self.router) {
            Some(route) => route.sample(walk.walked(moment)),
            None => self.content.atlas.whereabouts(&walk.from),
        }
    }

    /// Where she is, as a walk can start from it.
    pub fn position(&self, step: &Step, moment: Moment) -> Option<Position> {
        match &step.action {
            Action::Walk(walk) => Some(walk.position(&self.content.atlas, self.router, moment)),
            Action::Stay(at, _) | Action::Wait(at, _) => Some(at.clone()),
            Action::Absent => None,
        }
    }

    /// The direction in which she walks during `step`.
    pub fn heading(&self, step: &Step, moment: Moment) -> Option<Point> {
        let walk = step.walk()?;
        walk.route(self.router)?.heading(&self.content.atlas, walk.walked(moment))
    }

    /// Returns the way that she faces. At her place that is the block's facing or the place's, and otherwise the way
    /// that she last walked.
    pub fn facing(&self, plan: &Plan, index: usize, moment: Moment) -> Option<Facing> {
        let step = &plan.steps[index];
        let is_at_place =
            step.pose() == Some(Pose::Performing) && step.round.is_none_or(|round| round.stop == 0);
        let authored = || match step.block()?.facing.as_deref() {
            Some(&FacingTarget::Direction(facing)) => Some(facing),
            _ => step.place.as_ref()?.facing,
        };
        is_at_place.then(authored).flatten().or_else(|| {
            let walked = plan.steps[..=index].iter().rposition(|step| step.walk().is_some())?;
            // She stopped as the next step began, so the stretch that she came along is just before.
            let when = if walked == index { moment } else { plan.steps[walked + 1].start.plus_millis(-1) };
            Facing::along(self.heading(&plan.steps[walked], when)?)
        })
    }
}
