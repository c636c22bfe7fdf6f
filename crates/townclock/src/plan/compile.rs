//! The one compile path: a new game, a rollover and every change in between all come through here.

use std::sync::Arc;

use super::day::Day;
use super::lay::Layer;
use super::resolve::Stretch;
use super::{Action, Claim, Context, Doors, PerSource, Picks, Plan, Plans, Pose, Stage, Step};
use crate::content::Schedule;
use crate::space::{Position, Ways};
use crate::state::{Entity, EntityIx, Situation, State};
use crate::threads;
use crate::time::Moment;

/// How many NPCs are shared out among threads at once.
const BATCH: usize = 4096;

/// Why an NPC is compiled.
#[derive(Clone, Debug, Default)]
pub(crate) enum Job {
    /// Something that her day depends on has changed.
    #[default]
    Changed,
    /// The host says that she is here.
    MovedTo(Position),
    /// A new day begins. Her old claims are no longer listed.
    Rollover,
    /// A day begins after days that were passed over, and she is guessed to be where she last was. `eve` is the
    /// state on the day before it.
    Resume { eve: Arc<State>, keeps_steps: bool },
    /// She is new to the town: there, or else wherever her day has her.
    New(Option<Position>),
}

/// Where within the present instant a compile stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// The clock has just got here: steps that begin now are not yet played, and may be laid anew.
    BeforeSteps,
    /// The host gives an input: steps that begin now have been played and reported.
    AfterSteps,
}

impl Start {
    /// The last moment whose steps have been played.
    pub fn played_until(self, now: Moment) -> Moment {
        if self == Self::BeforeSteps { now.plus_millis(-1) } else { now }
    }

    /// How many of her steps have been played.
    pub fn played(self, plan: &Plan, now: Moment) -> usize {
        plan.index_at(self.played_until(now)) + 1
    }
}

/// A compile under way. It may stop after any NPC or venue, and gives the same days however it is cut up.
#[derive(Clone)]
pub(crate) struct Compile {
    start: Start,
    doors: Doors,
    /// In order of row. After them come those who only gain or lose a spot.
    jobs: Vec<(EntityIx, Job)>,
    /// For each job that the first pass has done, until the last pass takes it. A crowd's are worked out
    /// again, which is quicker than fetching them from memory.
    stretches: Vec<Option<Vec<Stretch>>>,
    reseated: Vec<EntityIx>,
    /// For each job that the last pass has done: the index of her first step that is not yet played.
    laid: Vec<(EntityIx, usize)>,
}

/// One NPC on her way through a pass, which may be on another thread.
struct Task<'a, Out> {
    npc: EntityIx,
    job: &'a Job,
    day: Option<Day>,
    ways: Arc<Ways>,
    out: Out,
}

impl Plans {
    /// Compiles the rest of the day for `jobs`, which are in order of row, and for whoever gains or loses a
    /// spot by it. Returns each NPC compiled, with the index of her first step that is not yet played.
    pub fn compile(
        &mut self,
        context: Context,
        jobs: impl IntoIterator<Item = (EntityIx, Job)>,
        start: Start,
        threads: usize,
    ) -> Vec<(EntityIx, usize)> {
        let jobs = Vec::from_iter(jobs);
        if jobs.is_empty() && self.seating.is_settled() {
            return Vec::new();
        }
        let mut compile = Compile::new(self, context, jobs, start);
        compile.finish(self, context, threads);
        compile.laid
    }
}

impl Compile {
    pub fn new(plans: &Plans, context: Context, jobs: Vec<(EntityIx, Job)>, start: Start) -> Self {
        let (stretches, laid) = (Vec::with_capacity(jobs.len()), Vec::with_capacity(jobs.len()));
        Self { start, doors: plans.doors(context), jobs, stretches, reseated: Vec::new(), laid }
    }

    /// Once it is finished: each NPC compiled, with the index of her first step that is not yet played.
    pub fn take_laid(&mut self) -> Vec<(EntityIx, usize)> {
        (self.jobs, self.stretches) = Default::default();
        std::mem::take(&mut self.laid)
    }

    pub fn finish(&mut self, plans: &mut Plans, context: Context, threads: usize) {
        while self.proceed(plans, context, BATCH, threads) {}
    }

    /// Takes so many NPCs, or one venue, through the next pass. Says whether there was anything left to do.
    pub fn proceed(&mut self, plans: &mut Plans, context: Context, most: usize, threads: usize) -> bool {
        if self.stretches.len() < self.jobs.len() {
            self.resolve(plans, context, most, threads);
        } else if !plans.seating.is_settled() {
            let has_no_job = |npc: &EntityIx| self.jobs.binary_search_by_key(npc, |&(npc, _)| npc).is_err();
            self.reseated.extend(plans.settle_a_venue(context, self.start).into_iter().filter(has_no_job));
        } else if !self.reseated.is_empty() {
            self.reseated.sort_unstable();
            self.reseated.dedup();
            self.jobs.extend(self.reseated.drain(..).map(|npc| (npc, Job::Changed)));
            self.stretches.resize(self.jobs.len(), None);
        } else if self.laid.len() < self.jobs.len() {
            self.lay(plans, context, most, threads);
        } else {
            return false;
        }
        true
    }

    /// Picks their schedules and enters their claims. Those that ask what they asked before keep their spots.
    fn resolve(&mut self, plans: &mut Plans, context: Context, most: usize, threads: usize) {
        let is_crowd = self.jobs.len() > BATCH;
        let jobs = self.jobs[self.stretches.len()..].iter().take(most);
        let mut batch = take_out(plans, context, &mut self.doors, jobs.map(|job| (job, None)));
        threads::for_each(
            &mut batch,
            threads,
            |task| context.warm(task.npc, task.day.as_ref()),
            |Task { npc, job, day, ways, out }| {
                let dictated = plans.dictated.get(npc).map(|verdict| &verdict.schedules);
                let mut plan = context.carry_over(day.take(), job, ways, &plans.events);
                let old_claims = std::mem::take(&mut plan.claims);
                let stretches =
                    context.enter(&context.state.entities[*npc], &mut plan, job, dictated, self.start);
                *out = Some((plan, old_claims, (!is_crowd).then_some(stretches)));
            },
        );
        for Task { npc, out, .. } in batch {
            let Some((mut plan, old_claims, stretches)) = out else { continue };
            plans.seating.replace_claims(npc, old_claims, &mut plan.claims, context.state.now);
            plans.put(npc, Day::Open(Arc::new(plan)));
            self.stretches.push(stretches);
        }
    }

    fn lay(&mut self, plans: &mut Plans, context: Context, most: usize, threads: usize) {
        let jobs = self.jobs.iter().zip(&mut self.stretches).skip(self.laid.len()).take(most);
        let mut batch =
            take_out(plans, context, &mut self.doors, jobs.map(|(job, own)| (job, (own.take(), 0))));
        threads::for_each(
            &mut batch,
            threads,
            |task| context.warm(task.npc, task.day.as_ref()),
            |Task { npc, job, day, ways, out: (stretches, played) }| {
                let Some(mut plan) = day.take().map(|day| day.into_plan(&plans.events)) else { return };
                plan.ways = ways.clone();
                *played =
                    context.lay(&context.state.entities[*npc], &mut plan, job, stretches.take(), self.start);
                // The proof reads every step of each day that it compiles, and keeps none.
                *day = Some(match plans.dictated.is_empty() {
                    true => context.packed(*npc, plan, &plans.events),
                    false => Day::Open(Arc::new(plan)),
                });
            },
        );
        for Task { npc, day, out: (_, played), .. } in batch {
            *plans.days.slot(npc.row()) = day;
            self.laid.push((npc, played));
        }
    }
}

fn take_out<'a, Out>(
    plans: &mut Plans,
    context: Context,
    doors: &mut Doors,
    jobs: impl Iterator<Item = (&'a (EntityIx, Job), Out)>,
) -> Vec<Task<'a, Out>> {
    let task = |(&(npc, ref job), out)| {
        let dictated = plans.dictated.get(&npc).map(|verdict| verdict.ways.clone());
        let ways = dictated.unwrap_or_else(|| doors.ways(context, Some(&context.state.entities[npc])));
        Task { npc, job, day: plans.take(npc), ways, out }
    };
    jobs.map(task).collect()
}

impl Context<'_> {
    /// What a job starts from.
    fn carry_over(&self, day: Option<Day>, job: &Job, ways: &Arc<Ways>, events: &[Arc<Schedule>]) -> Plan {
        let mut plan = match (day, job) {
            (None, _) | (_, Job::New(_)) => {
                let steps = vec![Step::first(self.state.now, Action::Absent)];
                return Plan { steps, claims: Vec::new(), picks: Picks::default(), ways: ways.clone() };
            }
            (Some(day), Job::Rollover | Job::Resume { .. }) => day.into_evening(events).rolled_over(),
            (Some(day), _) => day.into_plan(events),
        };
        plan.ways = ways.clone();
        plan
    }

    /// The first pass for one NPC. It leaves her picks and her claims in `plan`.
    fn enter(
        &self,
        npc: &Entity,
        plan: &mut Plan,
        job: &Job,
        dictated: Option<&PerSource>,
        start: Start,
    ) -> Vec<Stretch> {
        let (now, situation) = (self.state.now, Situation::of_npc(self.content, self.state, npc));
        if let Job::Resume { eve, keeps_steps } = job {
            let situation = Situation::of_npc(self.content, eve, npc);
            plan.picks.judge_dawn(situation);
            plan.picks.judge_today(situation);
            plan.picks.yesterday = std::mem::take(&mut plan.picks.today);
            if !keeps_steps {
                let last = plan.step_at(now);
                let action =
                    self.position(last, now).map_or(Action::Absent, |at| Action::Stay(at, Pose::Idle));
                plan.steps = vec![Step { look: last.look.clone(), ..Step::first(eve.now, action) }];
            }
        }
        if let Some(schedules) = dictated {
            plan.picks.today = schedules.clone();
        } else {
            if matches!(job, Job::Rollover | Job::Resume { .. } | Job::New(_)) {
                plan.picks.judge_dawn(situation);
            }
            plan.picks.judge_today(situation);
        }
        let current = start.played(plan, now) - 1;
        let stretches = self.resolve(npc, &plan.picks, &plan.steps[current]);
        if let Job::New(at) = job {
            plan.steps[0] = self.first_step(npc, at.as_ref(), &stretches);
        }
        let current = &plan.steps[current];
        let here = || if let Job::MovedTo(at) = job { Some(at.clone()) } else { self.position(current, now) };
        let mut claims: Vec<Claim> = self.claims(npc, &stretches, here, &plan.ways);
        if npc.holds.is_some() {
            // An interruption may last for days, so she keeps the spot that she has and asks for no more.
            let has_spot = current.stage >= Stage::Begun && (current.spot.is_some() || current.turned_away);
            let first_end = stretches.first().map(|stretch| stretch.to);
            claims.retain(|claim| {
                has_spot && current.duty.as_ref() == Some(&claim.duty) && Some(claim.to) == first_end
            });
        }
        plan.claims = claims;
        stretches
    }

    /// The last pass for one NPC. Returns how many of her steps had been played.
    pub(super) fn lay(
        &self,
        npc: &Entity,
        plan: &mut Plan,
        job: &Job,
        stretches: Option<Vec<Stretch>>,
        start: Start,
    ) -> usize {
        let played = start.played(plan, self.state.now);
        let mut steps = std::mem::take(&mut plan.steps);
        steps.truncate(played);
        let stretches = stretches.unwrap_or_else(|| self.resolve(npc, &plan.picks, &steps[played - 1]));
        let errands = self.errands(npc, &stretches, &plan.claims);
        let is_new = matches!(job, Job::New(None));
        let moved_to = if let Job::MovedTo(position) = job { Some(position.clone()) } else { None };
        plan.steps =
            Layer { context: *self, npc, ways: &plan.ways, steps, played, moved_to, is_new }.lay(&errands);
        played
    }

    /// She stands at the place of the block that covers now or, in a gap, of the day's last block.
    fn first_step(&self, npc: &Entity, at: Option<&Position>, stretches: &[Stretch]) -> Step {
        let now = self.state.now;
        let stretch = stretches.first().filter(|first| first.from == now).or(stretches.last());
        let at = at.or_else(|| Some(&self.destination(npc, &stretch?.duty)?.at));
        let mut step = Step::first(now, at.map_or(Action::Absent, |at| Action::Stay(at.clone(), Pose::Idle)));
        stretch.iter().flat_map(|stretch| stretch.duty.hooks_before()).for_each(|hook| step.look.apply(hook));
        step
    }
}
