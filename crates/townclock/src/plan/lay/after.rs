//! When she leaves for a block that waits for the walk before it.

use super::{Goal, StepBuilder};
use crate::plan::reserve::claim::Assignment;
use crate::plan::{ANY_TIME, Action, BlockProgress, Pose, Step};
use crate::state::BlockInstance;
use crate::time::Moment;

impl StepBuilder<'_> {
    /// For an `after` block, lays the rest of the walk that she is on, up to `until`. Returns when it is over.
    pub(super) fn finish_walk_before(&mut self, assignment: &Assignment, until: Moment) -> Option<Moment> {
        let (instance, last) = (assignment.instance.as_ref()?, self.last());
        // A block that has only come back into force, as a higher one is called off, does not wait for that one.
        let comes_before = |earlier: &BlockInstance| {
            earlier.start <= instance.start
                && (earlier.end() <= instance.start || !earlier.outranks(instance))
        };
        if !is_unfinished(last)
            || last.goes_on_as(Some(instance), assignment.place.as_ref())
            || !last.instance.as_ref().is_none_or(comes_before)
            || self.npc.holds.is_some()
            || self.moved_to.is_some()
        {
            return None;
        }
        // Her claim on any spot has ended with its block.
        let before = Assignment {
            turned_away: last.turned_away,
            ..Assignment::new(assignment.from, assignment.from, last.instance.as_ref(), last.place.as_ref())
        };
        let (to, speed, roam) = last.heading_for().map(|(to, speed, roam)| (to.clone(), speed, roam))?;
        // A walk that several such blocks wait for has been promised its arrival by the first of them.
        let arrival = ANY_TIME.start..assignment.deadline().max(last.arrival()?.plus_millis(1));
        let (goal, stage) = (Goal { to: &to, speed, roam, arrival }, last.stage);
        let mut moment = assignment.from;
        while moment < until {
            match self.head_for(&goal, moment) {
                Some(Action::Stay(at, _)) if before.instance.is_some() => {
                    self.push(
                        &before,
                        moment,
                        Action::Stay(at, Pose::Performing),
                        BlockProgress::Arrived,
                        None,
                    );
                    break;
                }
                Some(Action::Stay(..)) | None => break,
                Some(action) => self.push(&before, moment, action, stage, None),
            }
            moment = self.last().runs_out().unwrap_or(until);
        }
        Some(moment)
    }
}

fn is_unfinished(step: &Step) -> bool {
    step.is_travelling()
        && step.escort().is_none()
        && (step.instance.is_none() || step.stage == BlockProgress::Begun)
}
