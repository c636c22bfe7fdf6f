//! When she leaves for a block that she should be at by its start.

use super::StepBuilder;
use crate::content::Timing;
use crate::plan::day::step::index_at;
use crate::plan::reserve::claim::Assignment;
use crate::plan::{Action, BlockProgress, Step};
use crate::space::{Position, RouteScope};
use crate::state::BlockInstance;
use crate::time::Moment;

impl StepBuilder<'_> {
    /// For an `arrive` block, takes back the steps that would make her late and says when she leaves.
    /// `began` holds when each of the assignments `before` really began.
    pub(super) fn leave_early(
        &mut self,
        assignment: &Assignment,
        before: &[Assignment],
        began: &[Moment],
    ) -> Option<Moment> {
        let instance = assignment.instance.as_ref()?;
        let goes_on = |earlier: &BlockInstance| {
            earlier == instance
                || instance.succeeds(earlier) && self.stage_of(assignment) > BlockProgress::Waiting
        };
        let is_its_start =
            assignment.from == instance.start && !before.last()?.instance.as_ref().is_some_and(goes_on);
        if instance.block().timing != Timing::Arrive || !is_its_start || self.npc.holds.is_some() {
            return None;
        }
        let destination = assignment.destination()?;
        let previous = before.iter().zip(began).rev().find_map(|(assignment, began)| {
            Some(if assignment.instance.as_ref()?.outranks(instance) { assignment.to } else { *began })
        });
        let free_from = previous.unwrap_or(self.from);
        let has_arrived =
            |&index: &usize| self.steps[index].walk().is_none() || self.steps[index].round.is_some();
        // Roaming steps that this compile has only just added can be removed too.
        let in_force = index_at(&self.steps, free_from);
        let since_played = &self.steps[self.played - 1..=in_force];
        let is_mid_round =
            since_played.iter().all(|step| step.round.is_some() && step.carries_on(&since_played[0]));
        let search_from = if is_mid_round && free_from == self.from { self.played - 1 } else { in_force };
        let first = (search_from..self.steps.len()).find(has_arrived)?;
        let earliest = free_from.max(self.steps[first].start);
        let speed = self.speed(Some(instance.block()));
        let latest_from = |at: &Position| {
            let length = self.context.router.length(at, destination, self.routing, RouteScope::Anywhere)?;
            Some(instance.start.plus_millis(-speed.time_for(length)))
        };
        if matches!(self.last().action, Action::Absent) {
            return None;
        }
        // The last place where she stands and from which she is on time; failing that, she goes at once.
        let on_time = (first..self.steps.len()).rev().find_map(|index| {
            let Step { start, action: Action::Stay(at, _), .. } = &self.steps[index] else { return None };
            latest_from(at).filter(|&latest| latest >= earliest.max(*start)).map(|latest| (index, latest))
        });
        let at_once =
            || latest_from(&self.context.position(&self.steps[first], earliest)?).map(|_| (first, earliest));
        let (kept, departure) = on_time.or_else(at_once)?;
        self.steps.truncate(kept + 1);
        // The block that she waits in must still end on time.
        if let Some(gap) = before.last().filter(|last| last.instance.is_none() && last.from < departure) {
            self.decide(gap, gap.from.max(self.last().start));
        }
        Some(departure)
    }
}
