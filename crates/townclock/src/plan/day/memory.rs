//! How much of its past a day remembers, so that neither a compile nor a save grows with how often plans change.

use std::borrow::Cow;

use super::step::index_at;
use crate::plan::{Plan, Step};
use crate::time::Moment;

/// A day remembers its steps since the change of plan that is this many back.
pub(super) const MOST_CHANGES: usize = 50;

impl Step {
    /// Whether it broke into the step before, at a time that no schedule gave.
    fn is_change_of_plan(&self, before: &Self) -> bool {
        let is_due = self.instance.as_ref().is_some_and(|own| own.is_daily() && own.start >= self.start);
        let follows_block =
            || before.instance.as_ref().is_some_and(|own| own.is_daily() && own.end() == self.start);
        !(is_due || before.runs_out() == Some(self.start) || follows_block())
    }
}

/// The index of the earliest of these played steps that is still remembered.
pub(in crate::plan) fn first_remembered(played: &[Step]) -> usize {
    if played.len() <= MOST_CHANGES {
        return 0;
    }
    let mut changes =
        (1..played.len()).rev().filter(|&index| played[index].is_change_of_plan(&played[index - 1]));
    changes.nth(MOST_CHANGES - 1).unwrap_or(0)
}

impl Plan {
    pub fn first_remembered(&self, now: Moment) -> usize {
        first_remembered(&self.steps[..=index_at(&self.steps, now)])
    }

    /// Whether it will have forgotten anything by the end of the day.
    pub fn forgets(&self) -> bool {
        first_remembered(&self.steps) > 0
    }

    /// Drops what is forgotten by `now`, but for the step that the earliest change broke into.
    pub fn forget(&mut self, now: Moment) {
        if let Some(first) = self.first_remembered(now).checked_sub(1) {
            self.keep_from(first, self.index_at(now));
        }
    }

    /// Returns it without what is forgotten by `now`.
    pub fn as_remembered(mut plan: Cow<'_, Self>, now: Moment) -> Cow<'_, Self> {
        if plan.first_remembered(now) > 0 {
            plan.to_mut().forget(now);
        }
        plan
    }

    /// Drops the steps before `first`, but for the walk that gives her facing in the step `current`, and what ended that.
    pub(in crate::plan) fn keep_from(&mut self, first: usize, current: usize) {
        let last_walk = self.steps[..=current].iter().rposition(|step| step.walk().is_some());
        let mut indexes = 0..;
        self.steps.retain(|_| {
            indexes.next().is_some_and(|index| {
                index >= first || last_walk.is_some_and(|walk| index == walk || index == walk + 1)
            })
        });
    }
}
