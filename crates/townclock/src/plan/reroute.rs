//! Whether a change of doors or cells affects a day.

use std::sync::{Arc, OnceLock};

use super::{Action, Claim, Context, DayRef, Job, Plan, Plans};
use crate::space::{RouteScope, RoutingState, Site};
use crate::state::{BlockInstance, Entity, EntityIx};

impl Context<'_> {
    /// Returns a job for one who is on any of `cells`, which are sorted and have just been closed or reopened.
    pub fn job_on_changed_cell(&self, day: DayRef, cells: &[Site]) -> Option<Job> {
        let now = Some(self.state.now).filter(|_| !cells.is_empty())?;
        let at = self.position(&day.step_at(now), now).filter(|at| cells.binary_search(&at.site).is_ok())?;
        Some(self.content.way_made(&at).map_or(Job::Changed, Job::MovedTo))
    }

    /// Whether what is left of a day could come out otherwise under `routing`.
    fn would_reroute(&self, npc: &Entity, plan: &Plan, routing: &RoutingState) -> bool {
        let now = self.state.now;
        let reach_differs = |claim: &Claim| self.judged_again(npc, plan, claim, routing).is_some();
        // With timetables, a door may decide a way that does not go through it, and to tell costs as much as a compile.
        self.router.has_timed_links()
            || self.would_walk_otherwise(npc, plan, routing)
            || plan.claims.iter().filter(|claim| claim.to > now).any(reach_differs)
    }

    /// Whether her remaining steps could come out otherwise under `routing`, if her claims stay as they are.
    pub(super) fn would_walk_otherwise(&self, npc: &Entity, plan: &Plan, routing: &RoutingState) -> bool {
        let now = self.state.now;
        let left = &plan.steps[plan.index_at(now.plus_millis(-1))..];
        let step_differs = |index: usize| match &left[index].action {
            _ if left[index].depends_on_every_door() => true,
            Action::Walk(walk) if walk.depart < now => {
                !walk.is_open(&self.content.atlas, self.router, now, routing)
            }
            Action::Walk(walk) => {
                // Of a walk to come, only the length matters, unless she turns off it on the way.
                let is_as_long = || {
                    walk.depart > now
                        && !left[index].starts_by_route()
                        && left.get(index + 1).is_none_or(|next| next.start >= walk.arrival())
                        && self.router.length(&walk.from, &walk.to, routing, walk.roam) == Some(walk.length)
                };
                !(self.router.is_same_under(&walk.from, &walk.to, [&walk.routing, routing], walk.roam)
                    || is_as_long())
            }

            // Between the places of a world with no geometry she moves with no walk.
            Action::Stay(at, _) => {
                matches!(left[..index].last(), Some(before) if matches!(&before.action, Action::Stay(from, _) if from != at))
            }
            Action::Wait(..) => true,
            Action::Absent => false,
        };
        (0..left.len()).any(step_differs) || self.would_set_off_today(npc, plan, routing)
    }

    /// Whether `routing` would have her leave before the rollover for a block that she has no step for yet.
    fn would_set_off_today(&self, npc: &Entity, plan: &Plan, routing: &RoutingState) -> bool {
        let (rollover, last) = (self.state.now.next_rollover(), &plan.steps[plan.steps.len() - 1]);
        let Action::Stay(here, _) = &last.action else { return false };
        if plan.arrivals_ahead(npc).next().is_none() {
            return false;
        }
        let intervals = self.resolve(npc, &plan.picks, plan.step_at(self.state.now));
        let assignments = self.assignments(npc, &intervals, &plan.claims);
        assignments
            .iter()
            .filter(|assignment| assignment.from >= rollover && assignment.instance != last.instance)
            .any(|assignment| {
                let length = assignment
                    .destination()
                    .and_then(|to| self.router.length(here, to, routing, RouteScope::Anywhere));
                let speed = self.speed(npc, assignment.instance.as_ref().map(BlockInstance::block));
                length.is_some_and(|length| assignment.from.plus_millis(-speed.time_for(length)) < rollover)
            })
    }
}

impl Plan {
    /// Gives it another routing state, and so too each walk to come that may take another way. Each must be as long as before.
    pub(super) fn take_routing(
        &mut self,
        Context { router, state, .. }: Context,
        routing: Arc<RoutingState>,
    ) {
        for step in &mut self.steps {
            if let Action::Walk(walk) = &mut step.action
                && walk.depart > state.now
                && !router.is_same_under(&walk.from, &walk.to, [&walk.routing, &routing], walk.roam)
            {
                let walk = Arc::make_mut(walk);
                (walk.routing, walk.route) = (routing.clone(), OnceLock::new());
            }
        }
        self.routing = routing;
    }
}

impl Plans {
    /// Returns whether she must be compiled again under `routing`. If not, her day records it as its own.
    pub fn needs_rerouting(&mut self, context: Context, npc: EntityIx, routing: Arc<RoutingState>) -> bool {
        let Some(plan) = self.day(npc).filter(|day| *day.routing() != routing).map(DayRef::plan) else {
            return false;
        };
        if context.would_reroute(&context.state.entities[npc], &plan, &routing) {
            return true;
        }
        let mut plan = plan.into_owned();
        plan.take_routing(context, routing);
        let day = self.stored_form(context, npc, plan, None);
        self.put(npc, day);
        false
    }
}
