//! What happens between one step and the next. Hooks and events are derived here, never stored.

use crate::content::{Call, Hook, Phase};
use crate::plan::{BlockProgress, Pose, Step};
use crate::state::{BlockInstance, Delivery};

/// The kinds are in the order in which they are reported within one instant, so that one keeper closes the shop
/// before the next opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TriggerKind {
    /// A meeting breaks up. No one NPC's steps tell that, nor `Meet`.
    Part,
    End,
    LostSeat,
    Start,
    Arrive,
    /// She reaches the stop of this number, on a patrol.
    Stop(u32),
    Meet,
    Blocked,
    FallBehind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trigger<'a> {
    pub kind: TriggerKind,
    pub instance: &'a BlockInstance,
    /// A block that fills the whole day passes from one day's instance to the next. Only its effects fire for that.
    pub is_day_boundary: bool,
}

impl<'a> Trigger<'a> {
    pub fn between(before: &'a Step, after: &'a Step) -> impl Iterator<Item = Self> {
        let same = after.carries_on(before);
        let stage_before = if same { before.stage } else { BlockProgress::Waiting };
        let reached = |stage| stage_before < stage && after.stage >= stage;
        let is_blocked = |step: &Step| step.pose() == Some(Pose::Blocked);
        let is_new_day = same && before.instance != after.instance;
        let at_boundary = |stage| is_new_day && stage_before >= stage;
        // Stops are numbered anew each day, so it is the stop and her stay there that tell a new arrival.
        let reaches_stop = after.patrol_stop().is_some_and(|stop| {
            let was_there = before.round.zip(after.round).is_some_and(|(earlier, round)| {
                let earlier_stop = before.block().and_then(|block| block.stop(earlier.stop));
                earlier.leaves == round.leaves && earlier_stop.is_some_and(|other| std::ptr::eq(other, stop))
            });
            stop.is_marked() && !was_there
        });
        [
            (
                TriggerKind::End,
                before,
                !same && before.stage >= BlockProgress::Begun,
                at_boundary(BlockProgress::Begun),
            ),
            (TriggerKind::LostSeat, after, after.turned_away && !(same && before.turned_away), false),
            (TriggerKind::Start, after, reached(BlockProgress::Begun), at_boundary(BlockProgress::Begun)),
            (
                TriggerKind::Arrive,
                after,
                reached(BlockProgress::Arrived),
                at_boundary(BlockProgress::Arrived),
            ),
            (TriggerKind::Stop(after.round.map_or(0, |round| round.stop)), after, reaches_stop, false),
            (TriggerKind::Blocked, after, is_blocked(after) && !(same && is_blocked(before)), false),
            (TriggerKind::FallBehind, after, after.is_behind && !(same && before.is_behind), false),
        ]
        .into_iter()
        .filter(|&(_, _, happens, is_day_boundary)| happens || is_day_boundary)
        .filter_map(|(kind, step, _, is_day_boundary)| {
            Some(Self { kind, instance: step.instance.as_ref()?, is_day_boundary })
        })
        .filter(|trigger| {
            !trigger.is_day_boundary
                || trigger.hook().is_some_and(|hook| hook.calls.iter().any(Call::is_effect))
        })
    }

    pub fn phase(&self) -> Option<Phase> {
        match self.kind {
            TriggerKind::End | TriggerKind::Part => Some(Phase::End),
            TriggerKind::Start => Some(Phase::Start),
            TriggerKind::Arrive | TriggerKind::Stop(_) | TriggerKind::Meet => Some(Phase::Arrive),
            TriggerKind::LostSeat | TriggerKind::Blocked | TriggerKind::FallBehind => None,
        }
    }

    /// Whether it is one of the three phases of the block itself.
    pub fn is_of_block(&self) -> bool {
        matches!(self.kind, TriggerKind::End | TriggerKind::Start | TriggerKind::Arrive)
    }

    pub fn hook(&self) -> Option<&'a Hook> {
        let block = self.instance.block();
        Some(match self.kind {
            TriggerKind::Stop(number) => &block.stop(number)?.on_arrive,
            TriggerKind::Meet => &block.meeting.as_ref()?.on_meet,
            TriggerKind::Part => &block.meeting.as_ref()?.on_part,
            _ => block.hook(self.phase()?),
        })
    }

    /// Returns a delivery record for each effect of its hook.
    pub fn effects(self) -> impl Iterator<Item = Delivery> {
        let calls = self.hook().into_iter().flat_map(|hook| &hook.calls).filter(|call| call.is_effect());
        calls.filter_map(move |call| Some(Delivery::new(self.instance, self.phase()?, call)))
    }

    /// Whether the host hears of it even when nobody watches her. It does so for a group call, for trouble, and
    /// where it may make or break a meeting that has hooks.
    pub fn is_for_everyone(&self) -> bool {
        self.hook().is_none_or(|hook| !hook.calls.is_empty())
            || self.instance.block().meeting.as_ref().is_some_and(|meeting| meeting.has_hooks())
    }
}
