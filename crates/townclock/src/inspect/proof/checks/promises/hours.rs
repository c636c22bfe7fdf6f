//! When a promise is owed: the parts of a day that its hours cover, and the cases and edges of each.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::groups::Group;
use crate::content::{Condition, Promise, PromiseRule};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::ConditionScope;
use crate::inspect::proof::cases::sets::{FactChanges, Set, Sets};
use crate::inspect::proof::explore::day_graph::{DawnNode, DayEdge, join};
use crate::inspect::proof::simulate::outcome::Time;
use crate::inspect::scenario::RelativeDay;
use crate::state::EntityIx;
use crate::time::{DAY_MINUTES, MINUTE};

/// A part of one game day through which a promise's conditions do not change.
pub(super) struct Period {
    pub during: Range<Time>,
    /// It is `Yesterday` for hours that have run on past the rollover.
    day: RelativeDay,
}

/// An edge of a group's graph on which a promise is owed.
#[derive(Clone, Copy)]
pub(super) struct OwedDay {
    /// Its index in the graph.
    pub edge: usize,
    /// Its index in the group's `edges`. It differs for a copy that [`Prover::owed_days`] has added.
    pub original: usize,
    pub set: Set,
}

pub(super) fn first_time(promise: &Promise) -> Time {
    promise.hours.as_ref().map_or(0, |hours| Time::from(hours.start) * MINUTE)
}

impl Prover<'_> {
    pub(super) fn periods(&self, promise: &Promise) -> Vec<Period> {
        let mut hours = promise.hours.clone().unwrap_or(0..DAY_MINUTES);
        // Hours that fill the day have no start to be late for.
        if hours.len() < DAY_MINUTES as usize && !matches!(promise.rule, PromiseRule::Apart(_)) {
            hours.start += self.content.tolerance;
        }
        let turns =
            promise.conditions().flat_map(|condition| self.logic.clock_facts.turning_minutes(condition));
        let turns = turns.chain([0]).flat_map(|minute| [minute, minute + DAY_MINUTES]);
        let cuts = turns.filter(|minute| hours.contains(minute)).chain([hours.start, hours.end]);
        let cuts = Vec::from_iter(BTreeSet::from_iter(cuts.filter(|_| !hours.is_empty())));
        let period = |pair: &[u32]| {
            let is_night = pair[0] >= DAY_MINUTES;
            let time = |minute: u32| Time::from(minute - if is_night { DAY_MINUTES } else { 0 }) * MINUTE;
            Period {
                during: time(pair[0])..time(pair[1]),
                day: if is_night { RelativeDay::Yesterday } else { RelativeDay::Today },
            }
        };
        cuts.windows(2).map(period).collect()
    }

    /// The cases in which a condition holds in a period, for an NPC or for the town.
    pub(super) fn holds_in(
        &mut self,
        condition: &Option<Condition>,
        who: Option<EntityIx>,
        period: &Period,
    ) -> Set {
        self.holds_at(condition, who, period.day, (period.during.start / MINUTE) as u32)
    }

    fn holds_at(
        &mut self,
        condition: &Option<Condition>,
        who: Option<EntityIx>,
        day: RelativeDay,
        minute: u32,
    ) -> Set {
        let scope = ConditionScope { who, has_own_luck: true, minute, day, knows_clock_facts: true };
        condition.as_ref().map_or(Set::ALL, |condition| self.logic.holds(condition, scope))
    }

    /// The cases in which a promise's `when` holds, and its `who` too if that is asked for an NPC.
    fn applies(&mut self, promise: &Promise, npc: Option<EntityIx>, day: RelativeDay, minute: u32) -> Set {
        let who = if npc.is_some() { self.holds_at(&promise.who, npc, day, minute) } else { Set::ALL };
        let when = self.holds_at(&promise.when, None, day, minute);
        self.logic.sets.and(who, when)
    }

    /// Returns the group's days on which a promise is owed in a period, by the town or by an NPC.
    ///
    /// Hours that run on past the rollover are owed only if they were before it, and the new day's facts still call
    /// for them. To tell that, the graph gets a copy of each node, which only the days that owed them lead to. The copies
    /// last until the next call.
    pub(super) fn owed_days(
        &mut self,
        group: &mut Group,
        promise: &Promise,
        npc: Option<EntityIx>,
        period: &Period,
    ) -> Vec<OwedDay> {
        group.remove_copies();
        let owed = self.applies(promise, npc, period.day, (period.during.start / MINUTE) as u32);
        let mut days = group.days(period);
        if period.day == RelativeDay::Yesterday {
            let owed_before = self.applies(promise, npc, RelativeDay::Today, DAY_MINUTES - 1);
            if owed_before != self.logic.sets.days_of(owed_before) {
                days = group.add_copies(&mut self.logic.sets, owed_before);
            }
        }
        days.iter_mut().for_each(|day| day.set = self.logic.sets.and(day.set, owed));
        days.retain(|day| !day.set.is_empty());
        days
    }
}

impl Group {
    /// Its days that have this period. A new game's first has no night before it.
    pub fn days(&self, period: &Period) -> Vec<OwedDay> {
        let days =
            self.edges.iter().enumerate().map(|(edge, &(set, _))| OwedDay { edge, original: edge, set });
        days.filter(|day| period.day == RelativeDay::Today || self.graph.days[day.edge].from != 0).collect()
    }

    /// Returns the days that follow one in a case of `before`.
    fn add_copies(&mut self, sets: &mut Sets, before: Set) -> Vec<OwedDay> {
        let (graph, count) = (&mut self.graph, self.node_count);
        let mut entered = vec![Set::NONE; count];
        for node in 0..count {
            let carryover = graph.dawns[node].carryover.clone();
            graph.dawns.push(DawnNode { carryover, ..DawnNode::default() });
        }
        for (index, &(set, _)) in self.edges.iter().enumerate() {
            let (set, DayEdge { from, to, .. }) = (sets.and(set, before), &graph.days[index]);
            let (from, to) = (*from, *to);
            entered[to] = sets.or(entered[to], set);
            join(sets, &mut graph.dawns[from].exits, count + to, set);
            graph.days.push(DayEdge {
                to: count + to,
                set: set.into(),
                occurs: set.into(),
                ..graph.days[index].clone()
            });
        }
        let mut mornings = FxHashMap::default();
        let mut days = Vec::new();
        for (original, &(set, _)) in self.edges.iter().enumerate() {
            let from = graph.days[original].from;
            let morning = *mornings.entry(entered[from]).or_insert_with(|| days_after(sets, entered[from]));
            let set = sets.and(set, morning);
            days.push(OwedDay { edge: graph.days.len(), original, set });
            graph.days.push(DayEdge {
                from: count + from,
                set: set.into(),
                occurs: set.into(),
                ..graph.days[original].clone()
            });
        }
        days
    }

    pub fn remove_copies(&mut self) {
        self.graph.days.truncate(self.edges.len());
        self.graph.dawns.truncate(self.node_count);
        self.graph.dawns.iter_mut().for_each(|dawn| dawn.exits.retain(|&(to, _)| to < self.node_count));
    }
}

/// The cases that can come on the day after one of `set`.
fn days_after(sets: &mut Sets, set: Set) -> Set {
    let mut classes_by_values = BTreeMap::<Set, Vec<u32>>::new();
    for class in Vec::from_iter(sets.classes_of(set)) {
        let values = sets.next_day(set, class, FactChanges::Free);
        classes_by_values.entry(values).or_default().push(sets.timeline.class_of(class + 2));
    }
    classes_by_values.into_iter().fold(Set::NONE, |all, (values, classes)| {
        let days = sets.days(classes);
        let part = sets.and(days, values);
        sets.or(all, part)
    })
}
