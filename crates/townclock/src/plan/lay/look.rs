//! Her animation and visibility, which belong to the source whose hooks set them.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::content::{Block, Hook, Source};
use crate::plan::{Step, Trigger, TriggerKind};
use crate::state::{BlockInstance, Origin};
use crate::text::Name;
use crate::time::DAY_MINUTES;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Look {
    pub animation: Option<Name>,
    pub visible: bool,
}

impl Look {
    pub const PLAIN: Self = Self { animation: None, visible: true };

    pub fn apply(&mut self, hook: &Hook) {
        if let Some(animation) = &hook.animation {
            self.animation = (!animation.is_empty()).then(|| animation.clone());
        }
        self.visible = hook.visible.unwrap_or(self.visible);
    }

    /// Returns the look that the blocks before this one would have left, had nothing called her away from them. For a
    /// routine, or any list with no gap, that is all the other blocks. For any other list it is those since its
    /// longest break.
    fn before(instance: &BlockInstance) -> Self {
        let (blocks, index) = (instance.origin.blocks(), instance.index as usize);
        if !blocks.iter().any(sets_look) {
            return Self::PLAIN;
        }
        let break_before = |later: usize| {
            let earlier = &blocks[(later + blocks.len() - 1) % blocks.len()];
            let start = blocks[later].start + if later == 0 { DAY_MINUTES } else { 0 };
            start.saturating_sub(earlier.start + earlier.minutes)
        };
        let is_routine = instance.source() == Source::Routine && !is_apart(&instance.origin);
        let first = (0..blocks.len())
            .filter(|&later| !is_routine && break_before(later) > 0)
            .max_by_key(|&later| (break_before(later), Reverse(&blocks[later].id)))
            .unwrap_or(index + 1);
        let count = (index + blocks.len() - first) % blocks.len();
        let mut look = Self::PLAIN;
        blocks
            .iter()
            .cycle()
            .skip(first)
            .take(count)
            .flat_map(Block::hooks)
            .for_each(|hook| look.apply(hook));
        look
    }
}

impl Step {
    /// Gives it the look that follows from the step before.
    #[inline]
    pub(super) fn set_look(&mut self, before: &Step) {
        let has_hooks =
            |step: &Step| step.instance.as_ref().is_some_and(|instance| sets_look(instance.block()));
        // Most steps of a crowd have no hook that could change her look.
        if before.look_unless_held.is_some()
            || self.is_held()
            || self.is_riding()
            || self.patrol_stop().is_some()
            || has_hooks(self)
            || has_hooks(before)
        {
            return self.apply_hooks(before);
        }
        self.look = match self.instance.as_ref().filter(|_| self.begins_a_look(before)) {
            Some(instance) => Look::before(instance),
            None => before.look.clone(),
        };
    }

    /// The look that her hooks give her, which a hold, a ride or a stop may hide.
    pub fn own_look(&self) -> &Look {
        self.look_unless_held.as_deref().unwrap_or(&self.look)
    }

    fn apply_hooks(&mut self, before: &Step) {
        let mut look = before.own_look().clone();
        // A block that passes while she is held counts as kept, from its start to its end.
        if let Some(passed) =
            before.instance.as_ref().filter(|_| before.is_held() && !self.carries_on(before))
        {
            passed.block().hooks()[before.stage as usize..].iter().for_each(|hook| look.apply(hook));
        }
        let mut triggers = Trigger::between(before, self)
            .filter(|trigger| trigger.is_of_block() && !trigger.is_day_boundary)
            .peekable();
        if let Some(instance) = self.instance.as_ref().filter(|_| self.begins_a_look(before)) {
            triggers.next_if(|trigger| trigger.kind == TriggerKind::End);
            look = Look::before(instance);
        }
        triggers.filter_map(|trigger| trigger.hook()).for_each(|hook| look.apply(hook));
        let shown = match (self.is_held(), self.is_riding()) {
            (true, _) if before.is_riding() => before.own_look().clone(),
            (true, _) => before.look.clone(),
            // She is drawn at the near end of a portal, where she would seem to walk on the spot.
            (_, true) => Look { visible: false, ..look.clone() },
            _ => {
                let mut shown = look.clone();
                self.patrol_stop().inspect(|stop| shown.apply(&stop.on_arrive));
                shown
            }
        };
        (self.look_unless_held, self.look) = ((look != shown).then(|| look.into()), shown);
    }

    /// Whether its look starts afresh, because the step before belongs to another source.
    pub(in crate::plan) fn begins_a_look(&self, before: &Step) -> bool {
        let Some(instance) = &self.instance else { return false };
        before.instance.as_ref().is_none_or(|earlier| match (&earlier.origin, &instance.origin) {
            (Origin::Override(one), Origin::Override(other)) => one.serial != other.serial,
            (Origin::Schedule(one), Origin::Schedule(other)) => {
                one.source != other.source
                    || (one.partial || other.partial) && !Arc::ptr_eq(&one.blocks, &other.blocks)
            }
            _ => true,
        })
    }
}

fn sets_look(block: &Block) -> bool {
    block.hooks().iter().any(|hook| hook.animation.is_some() || hook.visible.is_some())
}

/// An override or a partial schedule keeps its looks apart from the rest of its source.
fn is_apart(origin: &Origin) -> bool {
    !matches!(origin, Origin::Schedule(schedule) if !schedule.partial)
}
