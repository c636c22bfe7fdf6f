//! A day as it could be foreseen at an earlier moment. What is read this way stays the same when a call changes her plans.

use crate::plan::{Plan, Step};
use crate::time::Moment;

impl Step {
    /// Whether the schedule alone made it follow the step before, and no call.
    fn is_foreseeable(&self, before: &Self) -> bool {
        let leaves_early =
            |start| before.walk().is_none() && self.walk().is_some_and(|walk| walk.arrival() <= start);
        let is_due = |start| start == self.start || leaves_early(start);
        !self.is_held()
            && !before.is_held()
            && (before.runs_out() == Some(self.start)
                || self.instance.as_ref().is_some_and(|own| own.is_daily() && is_due(own.start))
                || before.instance.as_ref().is_some_and(|own| own.is_daily() && own.end() == self.start))
    }
}

impl Plan {
    /// The index of the step that she would be in at `moment` if nothing unforeseen happened after `known`, at which
    /// she was in the step `current`. It may be a walk that is over by then.
    pub fn foreseen(&self, (known, current): (Moment, usize), moment: Moment) -> usize {
        if moment < self.steps[current].start {
            return self.index_at(moment);
        }
        // The next day was not yet compiled.
        let limit = moment.min(known.next_rollover().plus_millis(-1));
        let follows = |pair: &&[Step]| pair[1].start <= limit && pair[1].is_foreseeable(&pair[0]);
        current + self.steps[current..].windows(2).take_while(follows).count()
    }
}
