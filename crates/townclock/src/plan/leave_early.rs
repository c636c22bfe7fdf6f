//! When she leaves for a block that she should be at by its start.

use super::claim::Errand;
use super::lay::Layer;
use super::step::index_at;
use super::{Action, Step};
use crate::content::Timing;
use crate::space::{Position, Roam};
use crate::time::Moment;

impl Layer<'_> {
    /// For an `arrive` block, takes back the steps that would make her late and says when she leaves.
    /// `began` holds when each of the errands `before` really began.
    pub(super) fn leave_early(
        &mut self,
        errand: &Errand,
        before: &[Errand],
        began: &[Moment],
    ) -> Option<Moment> {
        let duty = errand.duty.as_ref()?;
        let is_its_start = errand.from == duty.start && before.last()?.duty != errand.duty;
        if duty.block().timing != Timing::Arrive || !is_its_start || self.npc.holds.is_some() {
            return None;
        }
        let destination = errand.destination()?;
        let previous = before.iter().zip(began).rev().find_map(|(errand, began)| {
            Some(if errand.duty.as_ref()?.outranks(duty) { errand.to } else { *began })
        });
        let free_from = previous.unwrap_or(self.context.state.now);
        let has_arrived =
            |&index: &usize| self.steps[index].walk().is_none() || self.steps[index].round.is_some();
        // A stroll that this compile has only just begun can be taken back too.
        let in_force = index_at(&self.steps, free_from);
        let since_played = &self.steps[self.played - 1..=in_force];
        let is_mid_round =
            since_played.iter().all(|step| step.round.is_some() && step.duty == since_played[0].duty);
        let search_from =
            if is_mid_round && free_from == self.context.state.now { self.played - 1 } else { in_force };
        let first = (search_from..self.steps.len()).find(has_arrived)?;
        let earliest = free_from.max(self.steps[first].start);
        let speed = self.speed(Some(duty.block()));
        let latest_from = |at: &Position| {
            let length = self.context.router.length(at, destination, self.ways, Roam::Anywhere)?;
            Some(duty.start.plus_millis(-speed.time_for(length)))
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
        if let Some(gap) = before.last().filter(|last| last.duty.is_none() && last.from < departure) {
            self.decide(gap, gap.from.max(self.last().start));
        }
        Some(departure)
    }
}
