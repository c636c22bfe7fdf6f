//! What happens between one step and the next. Hooks and events are derived here, never stored.

use super::{Pose, Stage, Step};
use crate::content::Hook;
use crate::state::Duty;

/// In the order in which they are reported within one instant, so that one keeper closes the shop
/// before the next opens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CueKind {
    End,
    LostSeat,
    Start,
    Arrive,
    Blocked,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cue<'a> {
    pub kind: CueKind,
    pub duty: &'a Duty,
}

impl<'a> Cue<'a> {
    pub fn between(before: &'a Step, after: &'a Step) -> impl Iterator<Item = Self> {
        let same = before.duty == after.duty;
        let stage_before = if same { before.stage } else { Stage::Waiting };
        let reached = |stage| stage_before < stage && after.stage >= stage;
        let is_blocked = |step: &Step| step.pose() == Some(Pose::Blocked);
        [
            (CueKind::End, before, !same && before.stage >= Stage::Begun),
            (CueKind::LostSeat, after, after.turned_away && !(same && before.turned_away)),
            (CueKind::Start, after, reached(Stage::Begun)),
            (CueKind::Arrive, after, reached(Stage::Arrived)),
            (CueKind::Blocked, after, is_blocked(after) && !(same && is_blocked(before))),
        ]
        .into_iter()
        .filter(|&(_, _, happens)| happens)
        .filter_map(|(kind, step, _)| Some(Self { kind, duty: step.duty.as_ref()? }))
    }

    pub fn hook(&self) -> Option<&'a Hook> {
        let block = self.duty.block();
        match self.kind {
            CueKind::End => Some(&*block.on_end),
            CueKind::Start => Some(&*block.on_start),
            CueKind::Arrive => Some(&*block.on_arrive),
            CueKind::LostSeat | CueKind::Blocked => None,
        }
    }

    /// Whether the host hears of it even when nobody watches her: a group call, or trouble.
    pub fn is_for_everyone(&self) -> bool {
        self.hook().is_none_or(|hook| !hook.calls.is_empty())
    }
}
