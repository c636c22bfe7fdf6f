//! Which schedule applies in each authored source.

use std::sync::Arc;

use crate::content::{Condition, Content, Schedule, Source};
use crate::state::{Entity, Situation};

/// One schedule or none for each of [`Source::AUTHORED`].
pub(crate) type PerSource = [Option<Arc<Schedule>>; 3];

#[derive(Clone, Debug, Default)]
pub(crate) struct Picks {
    pub today: PerSource,
    /// As yesterday ended. Their night blocks run on into today.
    pub yesterday: PerSource,
    /// Of the schedules that are decided at dawn, the first that held then.
    pub at_dawn: PerSource,
}

/// A schedule that may apply to an NPC.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub schedule: &'a Arc<Schedule>,
    pub is_event: bool,
    pub who: Option<&'a Condition>,
}

/// Her own schedules, then the town's events: the order in which they are tried.
pub(crate) fn candidates<'a>(content: &'a Content, npc: &'a Entity) -> impl Iterator<Item = Candidate<'a>> {
    let own = npc.def.npc.iter().flat_map(|npc| &npc.schedules);
    let events = content.events.iter();
    own.map(|schedule| Candidate { schedule, is_event: false, who: None }).chain(
        events.map(|event| Candidate { schedule: &event.schedule, is_event: true, who: event.who.as_ref() }),
    )
}

impl Candidate<'_> {
    fn holds(&self, situation: Situation) -> bool {
        let for_when = if self.is_event { situation.with_town_luck() } else { situation };
        self.schedule.when.as_ref().is_none_or(|when| when.holds(&for_when))
            && self.who.is_none_or(|who| who.holds(&situation))
    }
}

impl Picks {
    pub(super) fn judge_dawn(&mut self, situation: Situation) {
        self.at_dawn =
            first_of_each(situation, |candidate, _| candidate.schedule.at_dawn && candidate.holds(situation));
    }

    pub(super) fn judge_today(&mut self, situation: Situation) {
        self.today = self.applying(situation);
    }

    /// Whether today's schedules are still the ones that apply.
    pub fn still_apply(&self, situation: Situation) -> bool {
        self.applying(situation)
            .iter()
            .zip(&self.today)
            .all(|(now, before)| is_same(now.as_ref(), before.as_ref()))
    }

    fn applying(&self, situation: Situation) -> PerSource {
        first_of_each(situation, |candidate, source| {
            if candidate.schedule.at_dawn {
                is_same(Some(candidate.schedule), self.at_dawn[source].as_ref())
            } else {
                candidate.holds(situation)
            }
        })
    }
}

fn first_of_each(situation: Situation, applies: impl Fn(&Candidate, usize) -> bool) -> PerSource {
    std::array::from_fn(|index| {
        candidates(situation.content, situation.who?)
            .find(|candidate| {
                candidate.schedule.source == Source::AUTHORED[index] && applies(candidate, index)
            })
            .map(|candidate| candidate.schedule.clone())
    })
}

fn is_same(a: Option<&Arc<Schedule>>, b: Option<&Arc<Schedule>>) -> bool {
    a.map(Arc::as_ptr) == b.map(Arc::as_ptr)
}
