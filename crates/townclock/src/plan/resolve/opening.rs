//! Where someone new to the town begins. A new game begins as though yesterday had been played.
//!
//! Only the last block of that day 0 is laid, from the place of the block before it. So the night shift is at
//! its post, a late walker is on her way, and an early one has set off.

use std::sync::Arc;

use super::TwoDays;
use super::picks::picked_on;
use crate::content::{Block, Hook, Reserve};
use crate::plan::lay::StepBuilder;
use crate::plan::reserve::claim::Assignment;
use crate::plan::resolve::interval::Interval;
use crate::plan::{
    Action, BlockProgress, Context, Picks, Plan, Plans, Step, Trigger, TriggerKind, candidate_blocks,
};
use crate::space::{Position, RoutingState};
use crate::state::{ConditionContext, Entity};
use crate::time::{DAY, Moment};

const EVE: Moment = Moment::start_of_day(0);

/// A hook that counts as having fired before she came. Of two, the greater fired later.
pub(crate) type PastHook = ((Moment, TriggerKind), Hook);

impl Context<'_> {
    /// Returns where an NPC who is added in mid-game stands: at the place of the block that covers now or, in a gap,
    /// of the day's last block.
    pub(in crate::plan) fn first_position(&self, npc: &Entity, intervals: &[Interval]) -> Option<Position> {
        let now = self.state.now;
        let today = || intervals.iter().rfind(|interval| interval.from < now.next_rollover());
        let interval = intervals.first().filter(|first| first.from == now).or_else(today)?;
        Some(self.destination(npc, &interval.instance)?.at.clone())
    }

    /// Returns where she was before the last block that begins ahead of a new game.
    pub(in crate::plan) fn opening_position(
        &self,
        npc: &Entity,
        plan: &Plan,
        today: &[Interval],
    ) -> Option<Position> {
        let eve = self.intervals_from(npc, EVE, [&plan.picks.yesterday, &[]]);
        let (latest, before) = match (eve.last(), placed_in(&eve, today)) {
            (last, Some(first)) => (first, last.filter(|_| first.instance.block().reserve != Reserve::None)),
            (Some(last), None) => (last, eve.iter().rev().nth(1)),
            (None, None) => return self.first_position(npc, today),
        };
        let place = self.destination(npc, &latest.instance)?;
        let from = before.and_then(|before| self.destination(npc, &before.instance)).map(|place| &place.at);
        // One who has no way there from her other places is taken to have been there all along.
        let leads_there = |from: &&Position| {
            self.router.out_of_reach(from, &place.spots, &plan.routing).len() < place.spots.len()
        };
        Some(from.filter(leads_there).unwrap_or(&place.at).clone())
    }

    /// Lays her steps before a new game, from her [`opening_position`](Self::opening_position). Also returns whether
    /// she is instead simply put at the place of a block that begins with the game.
    pub(in crate::plan) fn lay_eve(
        &self,
        npc: &Entity,
        plan: &Plan,
        today: &[Interval],
        assignments: &[Assignment],
        plans: Option<&Plans>,
    ) -> (Vec<Step>, bool) {
        let eve = self.intervals_from(npc, EVE, [&plan.picks.yesterday, &[]]);
        let first = |start| vec![Step::first(start, plan.steps[0].action.clone())];
        let is_placed = placed_in(&eve, today).is_some();
        let arrival =
            self.first_arrival(npc, eve.last(), today, Moment::START).filter(|one| one.from > Moment::START);
        let arrival =
            arrival.and_then(|arrival| assignments.iter().find(|assignment| assignment.from == arrival.from));
        if is_placed && arrival.is_none() {
            return (first(Moment::START), true);
        }
        let mut night = self.assignments_from(npc, EVE, &eve[eve.len().saturating_sub(1)..], &[]);
        if let Some(last) = night
            .last_mut()
            .filter(|last| last.instance.is_some() && last.instance == assignments[0].instance)
        {
            // She has had all night the spot that she is given for the rest of it.
            *last = Assignment { from: last.from, to: last.to, ..assignments[0].clone() };
        }
        night.extend(arrival.cloned());
        let steps =
            StepBuilder { from: EVE, plans, ..StepBuilder::new(*self, npc, &plan.routing, first(EVE)) }
                .lay(&night);
        let has_set_off = steps.iter().any(Step::is_of_day_one);
        if is_placed && !has_set_off { (first(Moment::START), true) } else { (steps, false) }
    }

    /// Whether she may have to leave for a block of day 1 before a new game begins.
    pub fn may_leave_before_day_one(&self, npc: &Entity, picks: &Picks) -> bool {
        let eve = self.intervals_from(npc, EVE, [&picks.yesterday, &[]]);
        let today = self.intervals_from(npc, Moment::START, [&picks.today, &picks.yesterday]);
        self.first_arrival(npc, eve.last(), &today, Moment::START).is_some()
    }

    pub fn may_call(&self, npc: &Entity) -> bool {
        candidate_blocks(self.content, npc).any(Block::has_calls)
    }

    /// Returns the hooks with state calls that would have fired before now, had she always been here. Those are
    /// today's and yesterday's. For a group that they leave uncalled, such as a shop on its day off, it looks back
    /// through the week, at the schedules that apply every week.
    pub fn past_hooks(&self, npc: &Entity, plan: &Plan) -> Vec<PastHook> {
        let calls = candidate_blocks(self.content, npc).flat_map(Block::calls);
        let groups = calls.filter(|call| !call.is_effect()).map(|call| &call.group);
        let mut uncalled = Vec::from_iter(groups.filter(|group| !self.state.calls.has(group)));
        let week = self.content.calendar.weekdays.len() as i64;
        let (scope, mut past) = (ConditionContext::of_npc(self.content, self.state, npc), Vec::new());
        let now = self.state.now;
        let has_night =
            plan.steps.iter().flat_map(|step| &step.instance).any(|instance| instance.day < now.day());
        for days_ago in 0..=week {
            if uncalled.is_empty() {
                break;
            }
            let picked = |days_ago: i64| match days_ago {
                0 => plan.picks.today.clone(),
                1 => plan.picks.yesterday.clone(),
                _ => {
                    let [mut picked, earlier] =
                        [days_ago, days_ago + week].map(|days| picked_on(scope.days_later(-days)));
                    picked.retain(|schedule| earlier.iter().any(|other| Arc::ptr_eq(schedule, other)));
                    picked
                }
            };
            // A day before the game is laid as an ordinary later one.
            let day = i64::from(now.day()) - days_ago;
            let laid_as = u32::try_from(day).ok().filter(|&day| day > 0).unwrap_or(2);
            let (picked, night) = (picked(days_ago), picked(days_ago + 1));
            let mut calls =
                picked.iter().chain(&night).flat_map(|schedule| &*schedule.blocks).flat_map(Block::calls);
            if !calls.any(|call| uncalled.contains(&&call.group)) {
                continue;
            }
            for (time, kind, hook) in self.hooks_of_day(npc, laid_as, [&picked, &night], &plan.routing) {
                let time = time.plus_millis((day - i64::from(laid_as)) * DAY);
                // A night block that the new game does not find her in is over.
                let is_over = kind == TriggerKind::End && (time == now || days_ago == 1 && !has_night);
                let time = if is_over { time.min(now) } else { time };
                if time < now || is_over {
                    uncalled.retain(|group| {
                        hook.calls.iter().all(|call| call.is_effect() || call.group != **group)
                    });
                    past.push(((time, kind), hook));
                }
            }
        }
        past
    }

    /// Lays a day with no rival for any seat, and gives each hook that has calls.
    fn hooks_of_day(
        &self,
        npc: &Entity,
        day: u32,
        picked: TwoDays,
        routing: &Arc<RoutingState>,
    ) -> Vec<(Moment, TriggerKind, Hook)> {
        let (dawn, rollover) = (Moment::start_of_day(day), Moment::start_of_day(day + 1));
        let intervals = self.intervals_from(npc, dawn, picked);
        let Some(last) = intervals.last() else { return Vec::new() };
        let at = self.destination(npc, &last.instance).map(|place| place.at.clone());
        let builder = StepBuilder::new(*self, npc, routing, vec![Step::standing(dawn, at)]);
        let mut steps =
            StepBuilder { from: dawn, ..builder }.lay(&self.assignments_from(npc, dawn, &intervals, &[]));
        // A night block goes on to its end, and she to its place.
        if let Some(last) = steps.last().filter(|last| last.instance.is_some()).cloned() {
            let end = last.instance.as_ref().map_or(rollover, |instance| instance.end().max(rollover));
            let arrival = last.arrival().filter(|&arrival| arrival < end);
            steps.extend(arrival.map(|start| Step { start, stage: BlockProgress::Arrived, ..last }));
            steps.push(Step::first(end, Action::Absent));
        }
        // Last night's block began yesterday.
        let is_of_the_night = |step: &Step| {
            step.start == dawn && step.instance.as_ref().is_some_and(|instance| instance.start < dawn)
        };
        let triggers = steps
            .windows(2)
            .filter(|pair| !is_of_the_night(&pair[1]))
            .flat_map(|pair| Trigger::between(&pair[0], &pair[1]).map(|trigger| (pair[1].start, trigger)));

        triggers
            .flat_map(|fired| [Some(fired), of_meeting(npc, fired)])
            .flatten()
            .filter_map(|(time, trigger)| {
                Some((time, trigger.kind, trigger.hook().filter(|hook| !hook.calls.is_empty())?.clone()))
            })
            .collect()
    }
}

impl Step {
    /// Whether it is for a block of day 1. A step before a new game is so only if she set off early.
    pub(in crate::plan) fn is_of_day_one(&self) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.day > 0)
    }
}

/// What her coming or going sets off in a meeting whose hooks are hers, if the others are there.
fn of_meeting<'a>(npc: &Entity, (time, trigger): (Moment, Trigger<'a>)) -> Option<(Moment, Trigger<'a>)> {
    let kind = match trigger.kind {
        TriggerKind::Arrive => TriggerKind::Meet,
        TriggerKind::End => TriggerKind::Part,
        _ => return None,
    };
    let is_hers = trigger.instance.block().meeting.as_ref()?.npcs[0] == *npc.id();
    is_hers.then_some((time, Trigger { kind, ..trigger }))
}

/// The block that a new game begins in, unless she was in it yesterday already.
fn placed_in<'a>(eve: &[Interval], today: &'a [Interval]) -> Option<&'a Interval> {
    today.first().filter(|first| {
        first.from == Moment::START && eve.last().is_none_or(|last| last.instance != first.instance)
    })
}
