//! A meeting's hooks, which fire when the last has come and when the first leaves.

use std::sync::Arc;

use crate::content::Meeting;
use crate::live::Town;
use crate::plan::{Step, TriggerKind};
use crate::state::{BlockInstance, EntityIx};

/// A hook to fire, with the meeting's first NPC and her block instance.
pub(super) type MeetingHook = (TriggerKind, EntityIx, BlockInstance);

impl Town {
    pub(crate) fn is_at_meeting(&self, npc: EntityIx, meeting: &Arc<Meeting>) -> bool {
        self.plans.day(npc).is_some_and(|day| is_at(&day.step_at(self.now()), meeting))
    }

    /// The hooks that this instant's steps set off. `unplayed` is sorted, and has each NPC's first such step.
    pub(super) fn meeting_hooks(&self, unplayed: &[(EntityIx, usize)]) -> Vec<MeetingHook> {
        let now = self.now();
        let before_and_after = |npc: EntityIx| {
            let plan = self.plans.get(npc)?;
            let first = unplayed.binary_search_by_key(&npc, |&(npc, _)| npc).map(|index| unplayed[index].1);
            Some([
                first.map_or_else(|_| plan.step_at(now), |first| &plan.steps[first - 1]),
                plan.step_at(now),
            ])
        };
        let mut touched = Vec::<&Arc<Meeting>>::new();
        for step in unplayed.iter().filter_map(|&(npc, _)| before_and_after(npc)).flatten() {
            let is_new = |meeting: &&Arc<Meeting>| !touched.iter().any(|other| Arc::ptr_eq(other, meeting));
            touched.extend(step.meeting().filter(|meeting| meeting.has_hooks()).filter(is_new));
        }
        let hook = |meeting: &Arc<Meeting>| {
            let npcs: Vec<_> =
                meeting.npcs.iter().map(|id| self.state.entities.find(id)).collect::<Option<_>>()?;
            let steps: Vec<_> = npcs.iter().map(|&npc| before_and_after(npc)).collect::<Option<_>>()?;
            let (kind, step) = match [0, 1].map(|when| steps.iter().all(|pair| is_at(pair[when], meeting))) {
                [false, true] => (TriggerKind::Meet, steps[0][1]),
                [true, false] => (TriggerKind::Part, steps[0][0]),
                _ => return None,
            };
            Some((kind, npcs[0], step.instance.clone()?))
        };
        touched.into_iter().filter_map(hook).collect()
    }

    /// Whether removing an NPC who was in this step has broken up a meeting. If so, returns its first NPC, unless that
    /// was she.
    pub(super) fn parting_by_removal(&self, last: &Step) -> Option<Option<EntityIx>> {
        let meeting = last.meeting()?;
        let others = Vec::from_iter(meeting.npcs.iter().filter_map(|id| self.state.entities.find(id)));
        (others.len() + 1 == meeting.npcs.len() && others.iter().all(|&npc| self.is_at_meeting(npc, meeting)))
            .then(|| self.state.entities.find(&meeting.npcs[0]))
    }
}

fn is_at(step: &Step, meeting: &Arc<Meeting>) -> bool {
    step.meeting().is_some_and(|own| Arc::ptr_eq(own, meeting))
}
