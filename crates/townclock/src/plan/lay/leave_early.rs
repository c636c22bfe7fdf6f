//! When she leaves for a block that she should be at by its start.

use super::StepBuilder;

use crate::plan::day::step::index_at;
use crate::plan::reserve::claim::Assignment;
use crate::plan::{ANY_TIME, Action, BlockProgress, LONG_WAIT, Step, Traveller};
use crate::space::Position;

use crate::state::BlockInstance;
use crate::time::{MINUTE, Moment};

/// She would rather be this late than be early by a long wait.
const A_LITTLE_LATE: i64 = 60 * MINUTE;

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
        if !is_its_start || self.npc.holds.is_some() {
            return None;
        }
        let destination = assignment.destination()?;
        let previous = before.iter().zip(began).rev().find_map(|(assignment, began)| {
            Some(if assignment.instance.as_ref()?.outranks(instance) { assignment.to } else { *began })
        });
        let free_from = previous.unwrap_or(self.from);
        // A round may be left at any time, and so may a leader.
        let goes_round = |step: &Step| step.round.is_some() || step.escort().is_some();
        let has_arrived =
            |&index: &usize| !self.steps[index].is_travelling() || goes_round(&self.steps[index]);
        // Roaming steps that this compile has only just added can be removed too.
        let in_force = index_at(&self.steps, free_from);
        let since_played = &self.steps[self.played - 1..=in_force];
        let is_mid_round =
            since_played.iter().all(|step| goes_round(step) && step.carries_on(&since_played[0]));
        let search_from = if is_mid_round && free_from == self.from { self.played - 1 } else { in_force };
        let first = (search_from..self.steps.len()).find(has_arrived)?;
        let earliest = free_from.max(self.steps[first].start);
        if matches!(self.last().action, Action::Absent) {
            return None;
        }
        let (traveller, router) = (self.traveller(self.speed(Some(instance.block()))), self.context.router);
        let stays = (first..self.steps.len()).filter_map(|index| {
            let Step { start, action: Action::Stay(at, _), .. } = &self.steps[index] else { return None };
            Some((index, at, earliest.max(*start)))
        });
        // The last place where she stands and from which she is there by `due`.
        let in_time_for = |due: Moment| {
            stays.clone().rev().find_map(|(index, at, free)| {
                let latest = traveller.latest_departure([at, destination], due)?;
                (latest >= free).then(|| (index, latest.min(instance.start.max(free))))
            })
        };
        let arrival = ANY_TIME.start..assignment.deadline();
        // If a timetable makes her late, leaving at once would only make her wait longer.
        let least_late = || {
            let arrivals = stays.clone().filter_map(|(_, at, free)| {
                router.timed_links(at, destination, self.routing).filter(|best| !best.links.is_empty())?;
                Some(traveller.arrival(&traveller.way([at, destination], free, &arrival)?, free))
            });
            in_time_for(arrivals.min()?).filter(|&(_, departure)| departure <= instance.start)
        };
        let at_once = || {
            let here = self.context.position(&self.steps[first], earliest)?;
            traveller.way([&here, destination], earliest, &arrival).map(|_| (first, earliest))
        };
        // She does not sleep in a shop to be there as it opens.
        let a_little_late = |(index, departure): (usize, Moment)| {
            let here =
                router.has_timed_links().then(|| self.context.position(&self.steps[index], departure))??;
            let arrives = |leaves| {
                Some(traveller.arrival(&traveller.way([&here, destination], leaves, &arrival)?, leaves))
            };
            arrives(departure).filter(|early| early.plus_millis(LONG_WAIT) <= instance.start)?;
            let late = arrives(departure.plus_minutes(1))
                .filter(|&late| late <= instance.start.plus_millis(A_LITTLE_LATE))?;
            in_time_for(late)
        };
        let from_a_walk = self.leave_a_leader(first, earliest, (destination, instance.start), &traveller);
        let on_time =
            in_time_for(instance.start).into_iter().chain(from_a_walk).max_by_key(|&(index, _)| index);
        let soonest = on_time.or_else(least_late).or_else(at_once)?;
        let (kept, departure) = a_little_late(soonest).unwrap_or(soonest);
        self.steps.truncate(kept + 1);
        // The block that she waits in must still end on time.
        if let Some(gap) = before.last().filter(|last| last.instance.is_none() && last.from < departure) {
            self.decide(gap, gap.from.max(self.last().start));
        }
        Some(departure)
    }

    /// The last moment at which she can part from a walking leader and be at `destination` by `due`, with the index of
    /// that step. She is free from the step `first` and the moment `earliest`.
    fn leave_a_leader(
        &self,
        first: usize,
        earliest: Moment,
        (destination, due): (&Position, Moment),
        traveller: &Traveller,
    ) -> Option<(usize, Moment)> {
        let is_in_time = |index: usize, leaves: Moment| {
            let here = self.context.position(&self.steps[index], leaves);
            here.and_then(|here| traveller.latest_departure([&here, destination], due)) >= Some(leaves)
        };
        let is_following =
            |&index: &usize| self.steps[index].is_travelling() && self.steps[index].escort().is_some();
        let mut starts = (first..self.steps.len())
            .rev()
            .filter(is_following)
            .map(|index| (index, earliest.max(self.steps[index].start)));
        let (index, mut leaves) = starts.find(|&(index, start)| is_in_time(index, start))?;
        let mut too_late = self.steps.get(index + 1).map_or(due, |next| next.start);
        while too_late.0 - leaves.0 > 1 {
            let middle = Moment(leaves.0.midpoint(too_late.0));
            *(if is_in_time(index, middle) { &mut leaves } else { &mut too_late }) = middle;
        }
        Some((index, leaves))
    }
}
