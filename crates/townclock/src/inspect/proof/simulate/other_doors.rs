//! Lays the day last compiled again under other doors, and skips the passes that doors cannot change.

use std::sync::Arc;

use super::simulator::{CompileInput, Simulator};
use crate::inspect::proof::cases::locks::Lock;
use crate::plan::{Context, Pose, Start, StepBuilder, Walk};
use crate::space::RoutingState;
use crate::state::EntityIx;
use crate::time::Moment;

impl Simulator<'_> {
    /// Gives the same day as [`compile`](Self::compile), for an input that differs from the last one only in its doors.
    /// `all_shut` has every door shut that can be.
    pub fn compile_with_other_doors(&mut self, input: CompileInput, all_shut: &RoutingState) -> usize {
        let starts_alike =
            || input.after.is_some() || self.resolved.is_some() || self.opens_at_rest(input.npc, all_shut);
        // Doors affect claims, and an override is compiled on top of the steps before it.
        let is_laid_at_once = self.plans[input.npc].claims.is_empty()
            && input.config.firing.is_empty()
            && !self.plans.has_escorts()
            && self.superseded.is_empty()
            && input.closed.iter().all(Lock::is_all_day);
        if !is_laid_at_once
            || self.router.has_timed_links()
            || self.content.resets_at_rollover
            || !starts_alike()
        {
            return self.compile(&[input]);
        }
        let routing = self.routing(&input, 0);
        let context = Context { content: self.content, router: &self.router, state: &self.state };
        let (npc, plan) = (&self.state.entities[input.npc], &mut self.plans[input.npc]);
        let (assignments, played) = self.resolved.get_or_insert_with(|| {
            let played = Start::BeforeSteps.played(plan, context.state.now);
            let intervals = context.resolve(npc, &plan.picks, &plan.steps[played - 1]);
            (context.assignments(npc, &intervals, &[]), played)
        });
        let mut steps = std::mem::take(&mut plan.steps);
        steps.truncate(*played);
        plan.steps = StepBuilder::new(context, npc, &routing, steps).lay(assignments);
        plan.routing = routing;
        plan.steps.len()
    }

    /// Whether a new game finds her at rest in the same place, whichever doors are shut.
    fn opens_at_rest(&self, npc: EntityIx, all_shut: &RoutingState) -> bool {
        let plan = &self.plans[npc];
        let night = &plan.steps[..plan.steps.partition_point(|step| step.start < Moment::START)];
        let is_over_anyway = |walk: &Arc<Walk>| {
            let longest = self.router.length(&walk.from, &walk.to, all_shut, walk.roam);
            longest.is_some_and(|length| walk.depart.plus_millis(walk.speed.time_for(length)) < Moment::START)
        };
        // Where cost is length, opening a door makes no route longer.
        self.router.costs_are_lengths()
            && night.last().is_some_and(|last| last.pose() == Some(Pose::Performing))
            && night.iter().all(|step| step.round.is_none() && step.walk().is_none_or(is_over_anyway))
            && !self.context().may_leave_before_day_one(&self.state.entities[npc], &plan.picks)
    }
}
