//! What can change in mid-day: a fact or a field that the game sets, and a beat that fires or ends.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::logic::{Logic, VarMeaning};
use super::sets::{Set, Values, Var};
use crate::content::{BeatId, Condition};
use crate::inspect::scenario::BeatStatus::{self, Active, Ended, Ends, Fires, Unfired};
use crate::inspect::scenario::{by_the_clock, turning_minutes};
use crate::state::VariableRef;
use crate::time::DAY_MINUTES;

pub(crate) struct MidDayChange {
    pub cause: ChangeCause,
    /// When in the day it can come.
    pub minutes: RangeInclusive<u32>,
    /// The cases, as they stand before it, in which it can come.
    pub possible: Set,
    /// The values that it gives.
    pub after: Values,
    /// For a beat: the cases of a day graph that stand for such a day. A graph gives a beat one status from dawn on.
    whole_days: Option<Set>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChangeCause {
    Game(Var, u32),
    Firing(BeatId),
    End(BeatId),
}

impl Logic<'_> {
    /// Lists the changes to any of these variables. A value that a beat sets is left to that beat, and a clock fact is
    /// part of every day already.
    pub fn changes_to(&mut self, vars: &BTreeSet<Var>) -> Vec<MidDayChange> {
        let (mut changes, mut read) = (Vec::new(), BTreeSet::new());
        for &var in vars {
            let &VarMeaning::Variable(var_ref) = self.meaning(var) else { continue };
            if self.is_clock_fact(var_ref) {
                continue;
            }
            read.insert(var_ref);
            for (index, value) in (0..).zip(self.choices(var).to_vec()) {
                if self.written.get(&var_ref).is_none_or(|written| !written.contains(&value)) {
                    changes.push(MidDayChange {
                        cause: ChangeCause::Game(var, index),
                        minutes: 1..=DAY_MINUTES - 1,
                        possible: self.variable_is(var_ref, |other| *other != value),
                        after: Values::from([(var, index)]),
                        whole_days: None,
                    });
                }
            }
        }
        let content = self.content;
        for (id, beat) in (0..).map(BeatId).zip(&content.story) {
            let is_read = vars.iter().any(|&var| *self.meaning(var) == VarMeaning::Beat(id));
            let mut targets = beat.set.iter().filter_map(|write| self.target(write));
            if is_read || targets.any(|(var_ref, _)| read.contains(&var_ref)) {
                let before: &[_] = if beat.repeat { &[Unfired, Ends, Ended] } else { &[Unfired] };
                changes.extend(self.beat_change(ChangeCause::Firing(id), id, &beat.when, (before, Fires)));
            }
            if let Some(until) = beat.until.as_ref().filter(|_| is_read) {
                changes.extend(self.beat_change(ChangeCause::End(id), id, until, (&[Active], Ends)));
            }
        }
        changes
    }

    /// Given cases of a day graph, returns those in which such a day can stand just before the change.
    pub fn cases_before(&mut self, change: &MidDayChange, cases: Set) -> Set {
        let cases = self.cases_like(change, cases);
        self.sets.and(cases, change.possible)
    }

    /// The converse: the cases of a day graph whose dawn can also begin a day of these cases.
    pub fn cases_at_dawn(&mut self, change: &MidDayChange, cases: Set) -> Set {
        let cases = self.cases_like(change, cases);
        self.sets.and(cases, change.whole_days.unwrap_or(Set::ALL))
    }

    fn cases_like(&mut self, change: &MidDayChange, cases: Set) -> Set {
        let Some(whole_days) = change.whole_days else { return cases };
        let cases = self.sets.and(cases, whole_days);
        self.sets.ignoring(cases, change.after.keys().copied())
    }

    fn is_clock_fact(&self, var_ref: VariableRef) -> bool {
        matches!(var_ref, VariableRef::Fact(fact) if self.clock_facts.0.contains_key(&fact))
    }

    /// Returns `None` if it can only come at dawn.
    fn beat_change(
        &mut self,
        cause: ChangeCause,
        id: BeatId,
        trigger: &Condition,
        (from, to): (&[BeatStatus], BeatStatus),
    ) -> Option<MidDayChange> {
        let (first, last) = Some(minutes_of(trigger).into_inner()).filter(|&(_, last)| last > 0)?;
        let (content, mut after) =
            (self.content, Values::from([(self.var(VarMeaning::Beat(id)), to as u32)]));
        for write in content.story[id.0 as usize].set.iter().filter(|_| to == Fires) {
            let target = self.target(write).filter(|&(var_ref, _)| !self.is_clock_fact(var_ref));
            let Some((var_ref, value)) = target else { continue };
            let var = self.var(VarMeaning::Variable(var_ref));
            after.extend(
                (0..)
                    .zip(self.choices(var))
                    .find(|(_, other)| *other == value)
                    .map(|(index, _)| (var, index)),
            );
        }
        let (stands_so, triggered) =
            (self.beat_is(id, |status| from.contains(&status)), self.at_some_minute(trigger));
        Some(MidDayChange {
            cause,
            minutes: first.max(1)..=last,
            possible: self.sets.and(stands_so, self.sets.days_of(triggered)),
            after,
            whole_days: Some(self.beat_is(id, |status| status == to || from.contains(&status))),
        })
    }
}

/// Returns the minutes at which a condition can come true. One that reads only the calendar and the clock does so at
/// its first minute. Any other may at any minute that the clock allows.
fn minutes_of(trigger: &Condition) -> RangeInclusive<u32> {
    let may_hold = |minute: u32| by_the_clock(trigger, minute) != Some(false);
    let turning = turning_minutes(trigger);
    let first = turning.iter().copied().find(|&minute| may_hold(minute)).unwrap_or(0);

    let ends = turning.iter().skip(1).chain([&DAY_MINUTES]);
    let last = turning.iter().zip(ends).filter(|(from, _)| may_hold(**from)).map(|(_, to)| to - 1).last();
    first..=last.filter(|_| !trigger.reads_only_the_time()).unwrap_or(first)
}
