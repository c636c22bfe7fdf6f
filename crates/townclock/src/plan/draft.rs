//! Lays one day again under other doors, without the passes that doors cannot change.

use std::sync::Arc;

use super::claim::Errand;
use super::lay::Layer;
use super::{Context, Plans, Start};
use crate::space::Ways;
use crate::state::EntityIx;

/// All that the last pass needs of a day with no claims.
pub(crate) struct Draft {
    npc: EntityIx,
    errands: Vec<Errand>,
    played: usize,
    is_new: bool,
}

impl Plans {
    /// Of a day that was just compiled from [`Start::BeforeSteps`], and has no claims.
    pub fn draft(&self, context: Context, npc: EntityIx, is_new: bool) -> Draft {
        let (entity, plan) = (&context.state.entities[npc], &self[npc]);
        let played = Start::BeforeSteps.played(plan, context.state.now);
        let stretches = context.resolve(entity, &plan.picks, &plan.steps[played - 1]);
        Draft { npc, errands: context.errands(entity, &stretches, &[]), played, is_new }
    }

    /// Leaves her day as that compile would have under `ways`.
    pub fn lay_again(&mut self, context: Context, draft: &Draft, ways: Arc<Ways>) {
        let &Draft { npc, ref errands, played, is_new } = draft;
        let (npc, plan) = (&context.state.entities[npc], &mut self[npc]);
        let mut steps = std::mem::take(&mut plan.steps);
        steps.truncate(played);
        plan.steps = Layer { context, npc, ways: &ways, steps, played, moved_to: None, is_new }.lay(errands);
        plan.ways = ways;
    }
}
