//! Whether a change of doors or cells affects a day.

use std::sync::Arc;

use super::{Action, Claim, Context, DayRef, Plan, Plans, Pose};
use crate::space::Ways;
use crate::state::EntityIx;

impl Context<'_> {
    /// Whether what is left of a day could come out otherwise under `ways`.
    fn would_reroute(&self, plan: &Plan, ways: &Ways) -> bool {
        let now = self.state.now;
        let reach_differs = |claim: &Claim| {
            let Some(here) = self.position(plan.step_at(now), now) else { return true };
            let mut requests = std::iter::once(&claim.wish).chain(&claim.fallback);
            requests.any(|request| self.request(&claim.duty, &request.place, &here, ways) != *request)
        };
        self.would_walk_otherwise(plan, ways)
            || plan.claims.iter().filter(|claim| claim.to > now).any(reach_differs)
    }

    /// The same, if her claims stay as they are.
    pub(super) fn would_walk_otherwise(&self, plan: &Plan, ways: &Ways) -> bool {
        let now = self.state.now;
        let left = &plan.steps[plan.index_at(now.plus_millis(-1))..];
        let step_differs = |index: usize| match &left[index].action {
            _ if left[index].round.is_some() => true,
            Action::Walk(walk) if walk.depart < now => {
                !walk.is_open(&self.content.atlas, self.router, now, ways)
            }
            Action::Walk(walk) => {
                !self.router.is_same_under(&walk.from, &walk.to, [&walk.ways, ways], walk.roam)
            }
            Action::Stay(_, Pose::Blocked) => true,
            // Between the places of a world with no geometry she moves with no walk.
            Action::Stay(at, _) => {
                matches!(left[..index].last(), Some(before) if matches!(&before.action, Action::Stay(from, _) if from != at))
            }
            Action::Absent => false,
        };
        (0..left.len()).any(step_differs)
    }
}

impl Plans {
    /// Has her day note `ways` if they make no difference to it. Otherwise says so: she must be compiled.
    pub fn needs_rerouting(&mut self, context: Context, npc: EntityIx, ways: Arc<Ways>) -> bool {
        let Some(plan) = self.day(npc).filter(|day| *day.ways() != ways).map(DayRef::plan) else {
            return false;
        };
        if context.would_reroute(&plan, &ways) {
            return true;
        }
        let day = context.packed(npc, Plan { ways, ..plan.into_owned() }, &self.events);
        self.put(npc, day);
        false
    }
}
