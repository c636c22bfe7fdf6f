//! The first and the last pass, for one NPC.

use std::sync::Arc;

use super::day::StoredDay;
use super::lay::StepBuilder;
use super::{Action, BlockProgress, Context, Job, Picks, Plan, Plans, Start, Step};
use crate::content::Schedule;
use crate::plan::resolve::interval::Interval;
use crate::space::RoutingState;
use crate::state::{ConditionContext, Entity, EntityIx};

impl Context<'_> {
    /// Returns the plan that a job starts from.
    pub(super) fn carry_over(
        &self,
        day: Option<StoredDay>,
        job: &Job,
        routing: &Arc<RoutingState>,
        events: &[Arc<Schedule>],
    ) -> Plan {
        let mut plan = match (day, job) {
            (None, _) | (_, Job::New(_) | Job::NewGame) => {
                let steps = vec![Step::first(self.state.now, Action::Absent)];
                return Plan { steps, claims: Vec::new(), picks: Picks::default(), routing: routing.clone() };
            }
            (Some(day), Job::Rollover | Job::Resume { .. }) => day.into_evening(events).rolled_over(),
            (Some(day), _) => day.into_plan(events),
        };

        plan.routing = routing.clone();
        plan
    }

    /// The first pass. It leaves her picks and her claims in `plan`.
    pub(super) fn enter(&self, ix: EntityIx, plan: &mut Plan, job: &Job, start: Start) -> Vec<Interval> {
        let (npc, now) = (&self.state.entities[ix], self.state.now);
        match self.state.scenario.as_ref().and_then(|scenario| scenario.picks(ix)) {
            Some(picks) => plan.picks = picks.clone(),
            None => self.judge(npc, &mut plan.picks, job),
        }
        if let Job::Resume { eve, guess } = job {
            self.guess_last_step(plan, eve.now, *guess);
        }
        let current = start.played(plan, now) - 1;
        let (left, intervals) = self.resolve_in_full(npc, &plan.picks, &plan.steps[current]);
        match job {
            Job::New(at) => {
                plan.steps[0] =
                    Step::standing(now, at.clone().or_else(|| self.first_position(npc, &intervals)))
            }
            Job::NewGame => plan.steps[0] = Step::standing(now, self.opening_position(npc, plan, &intervals)),
            _ => {}
        }
        let current = &plan.steps[current];
        let here = || match job {
            Job::MovedTo(at) => Some(at.clone()),
            _ if self.resets(npc, job) => {
                Some(self.destination(npc, &intervals.first()?.instance)?.at.clone())
            }
            _ => self.position(current, now),
        };
        let mut claims = self.claims(npc, &intervals, here, &plan.routing);
        if npc.holds.is_none() {
            claims.splice(..0, self.claims(npc, &left, here, &plan.routing));
        } else {
            // An interruption may last for days, so she keeps the spot that she has and asks for no more.
            let has_spot =
                current.stage >= BlockProgress::Begun && (current.spot.is_some() || current.turned_away);
            let mut covered = now;
            let unbroken = intervals.iter().take_while(|interval| {
                std::mem::replace(&mut covered, interval.to) == interval.from
                    && current.goes_on_as(Some(&interval.instance), self.destination(npc, &interval.instance))
            });
            let until = unbroken.last().map_or(now, |interval| interval.to);
            claims.retain(|claim| has_spot && claim.to <= until);
        }
        plan.claims = claims;
        intervals
    }

    /// Evaluates her schedules' conditions. Those that are decided at dawn are evaluated only when a day begins.
    fn judge(&self, npc: &Entity, picks: &mut Picks, job: &Job) {
        let scope = ConditionContext::of_npc(self.content, self.state, npc);
        match job {
            Job::Resume { eve, .. } => picks.judge_dawn(ConditionContext::of_npc(self.content, eve, npc)),
            Job::New(_) | Job::NewGame => picks.judge_dawn(scope.days_later(-1)),
            Job::Changed | Job::MovedTo(_) | Job::Rollover => {}
        }
        if !matches!(job, Job::Changed | Job::MovedTo(_)) {
            picks.judge_dawn(scope);
        }
        picks.judge(scope);
    }

    /// Whether the job begins a day that puts her at its first place. Someone whom the host holds stays with the host.
    fn resets(&self, npc: &Entity, job: &Job) -> bool {
        self.content.resets_at_rollover && matches!(job, Job::Rollover | Job::NewGame) && npc.holds.is_none()
    }

    /// The last pass, which keeps so many of her steps as `played`. Returns how many now count as played. If
    /// `plans` takes shortcuts, the plan must then be folded. Her leaders' days are read from `plans`.
    pub(super) fn lay(
        &self,
        npc: &Entity,
        plan: &mut Plan,
        job: &Job,
        intervals: Option<Vec<Interval>>,
        played: usize,
        plans: Option<&Plans>,
    ) -> usize {
        plan.steps.truncate(if matches!(job, Job::NewGame) { 1 } else { played });
        let resolve = |steps: &[Step]| self.resolve(npc, &plan.picks, &steps[steps.len() - 1]);
        let intervals = intervals.unwrap_or_else(|| resolve(&plan.steps));
        let mut assignments = self.assignments(npc, &intervals, &plan.claims);
        let (steps, is_new) = match job {
            Job::NewGame => self.lay_eve(npc, plan, &intervals, &assignments, plans),
            _ => (std::mem::take(&mut plan.steps), matches!(job, Job::New(None))),
        };
        // The host has yet to hear that she set off before a new game began.
        let set_off = steps.iter().position(Step::is_of_day_one).filter(|_| matches!(job, Job::NewGame));
        if set_off.is_some() {
            assignments = self.assignments(npc, &resolve(&steps), &plan.claims);
        }
        let (moved_to, is_new) = match job {
            Job::MovedTo(position) => (Some(position.clone()), is_new),
            _ if self.resets(npc, job) => {
                let first = assignments.iter().find(|assignment| assignment.instance.is_some());
                let at = first.and_then(|first| Some(first.place.as_ref()?.at.clone()));
                (at, true)
            }
            _ => (None, is_new),
        };
        let played = set_off.unwrap_or(steps.len());
        plan.steps = StepBuilder {
            moved_to,
            is_new,
            skips_stops: plans.is_some_and(|plans| plans.takes_shortcuts),
            plans,
            ..StepBuilder::new(*self, npc, &plan.routing, steps)
        }
        .lay(&assignments);
        played
    }
}
