//! When she leaves for a block that she should be at by its start.

use super::Action;
use super::claim::Errand;
use super::lay::Layer;
use super::step::index_at;
use crate::content::Timing;
use crate::space::Roam;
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
        let is_mid_round = self.steps[self.played - 1..=in_force].iter().all(|step| step.round.is_some());
        let search_from =
            if is_mid_round && free_from == self.context.state.now { self.played - 1 } else { in_force };
        let first = (search_from..self.steps.len()).find(has_arrived)?;
        let earliest = free_from.max(self.steps[first].start);
        let speed = self.speed(Some(duty.block()));
        // The last place where she stands and from which she is on time; failing that, she goes at once.
        let (mut kept, mut departure) = (first, earliest);
        for index in (first..self.steps.len()).rev() {
            let at = match &self.steps[index].action {
                Action::Stay(at, _) => at,
                Action::Walk(_) => continue,
                Action::Absent => return None,
            };
            let length = self.context.router.measure(at, destination, self.ways, Roam::Anywhere)?.length;
            let latest = duty.start.plus_millis(-speed.time_for(length));
            if latest >= self.steps[index].start.max(earliest) {
                (kept, departure) = (index, latest);
                break;
            }
        }
        self.steps.truncate(kept + 1);
        Some(departure)
    }
}
