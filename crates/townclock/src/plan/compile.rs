//! The one compile path: a new game, a rollover and every change in between all come through here.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::day::StoredDay;
use super::shortcuts::convergence::Guess;
use super::{Claim, Context, Doors, Plan, Plans};
use crate::content::Block;
use crate::plan::resolve::interval::Interval;
use crate::space::{Position, RoutingState};
use crate::state::{EntityIx, GameState};
use crate::threads;
use crate::time::Moment;

/// How many NPCs are shared out among threads at once.
const BATCH: usize = 4096;

/// How many times claims are corrected from the steps that they led to. Each round mends at least one more of an
/// NPC's claims, unless rivals keep undoing each other's.
const MOST_CORRECTIONS: u8 = 6;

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
    Resume { eve: Arc<GameState>, guess: Guess },
    /// She is new to the town: there, or else wherever her day has her.
    New(Option<Position>),
    /// A new game begins, as though yesterday had been played.
    NewGame,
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
    /// It is worked out when the first NPC needs it.
    doors: Option<Doors>,
    /// The jobs in order of row, and then those of the NPCs who only gain or lose a spot.
    jobs: Vec<(EntityIx, Job)>,
    /// The first pass's result for each job, until the last pass takes it.
    intervals: Vec<Option<Vec<Interval>>>,
    reseated: Vec<EntityIx>,
    /// For each job that the last pass has done: the index of her first step that is not yet played.
    laid: Vec<(EntityIx, usize)>,
    /// The jobs that the last pass has put off until their leaders are laid, by NPC. Each is an index into `jobs`.
    put_off: BTreeMap<EntityIx, usize>,
    /// Once all others are laid: the escorts who are left, with the next to lay last.
    escorts: Option<Vec<EntityIx>>,
    /// The NPCs whose steps show that a claim was misjudged, with their corrected claims.
    misjudged: Vec<(EntityIx, Vec<Claim>)>,
    corrections: u8,
    /// The jobs and `laid` from before the latest correction.
    laid_before: BTreeMap<EntityIx, (Job, usize)>,
}

/// One NPC on her way through a pass, which may be on another thread.
struct Task<'a, Out> {
    npc: EntityIx,
    job: &'a Job,
    day: Option<StoredDay>,
    routing: Arc<RoutingState>,
    out: Out,
}

/// What the last pass takes and gives for one NPC.
#[derive(Default)]
struct Laying {
    intervals: Option<Vec<Interval>>,
    is_put_off: bool,
    played: usize,
    corrected: Option<Vec<Claim>>,
}

impl Task<'_, Laying> {
    fn follows_anyone(&self, plans: &Plans, now: Moment) -> bool {
        match (&self.out.intervals, &self.day) {
            // The night before a new game is laid too.
            (_, Some(StoredDay::Open(plan)))
                if matches!(self.job, Job::NewGame) && plan.picks.escorts().next().is_some() =>
            {
                true
            }
            (Some(intervals), _) => {
                intervals.iter().any(|interval| interval.instance.block().escort().is_some())
            }
            (None, Some(StoredDay::Open(plan))) => plans.has_escorts() && plan.leaders(now).next().is_some(),
            (None, _) => false,
        }
    }

    fn lay(
        &mut self,
        plans: &Plans,
        context: Context,
        start: Start,
        laid_before: &BTreeMap<EntityIx, (Job, usize)>,
    ) {
        let Some(mut plan) = self.day.take().map(|day| day.into_plan(&plans.events)) else { return };
        let (npc, out) = (&context.state.entities[self.npc], &mut self.out);
        plan.routing = self.routing.clone();
        let (job, kept) = match laid_before.get(&self.npc) {
            Some((job, played)) => (job, *played),
            None => (self.job, start.played(&plan, context.state.now)),
        };
        out.played = context.lay(npc, &mut plan, job, out.intervals.take(), kept, Some(plans));
        out.corrected = context.corrected_claims(npc, &plan);
        self.day = Some(plans.stored_form(context, self.npc, plan, Some(out.played)));
    }
}

impl Plans {
    /// Compiles the rest of the day for `jobs`, which are in order of row, and for whoever gains or loses a
    /// spot by it or follows any of them. Returns each NPC compiled, with the index of her first step that is not yet played.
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
        let mut compile = Compile::new(jobs, start);
        compile.finish(self, context, threads);
        compile.take_laid()
    }
}

impl Compile {
    pub fn new(jobs: Vec<(EntityIx, Job)>, start: Start) -> Self {
        let (intervals, laid) = (Vec::with_capacity(jobs.len()), Vec::with_capacity(jobs.len()));
        let (reseated, misjudged, corrections, laid_before, put_off, escorts) = Default::default();
        Self {
            start,
            doors: None,
            jobs,
            intervals,
            reseated,
            laid,
            put_off,
            escorts,
            misjudged,
            corrections,
            laid_before,
        }
    }

    /// Once it is finished, returns each NPC compiled, with the index of her first step that is not yet played.
    pub fn take_laid(&mut self) -> Vec<(EntityIx, usize)> {
        (self.jobs, self.intervals) = Default::default();
        let mut laid = std::mem::take(&mut self.laid);
        if !self.laid_before.is_empty() {
            laid.retain(|(npc, _)| !self.laid_before.contains_key(npc));
            laid.extend(
                std::mem::take(&mut self.laid_before).into_iter().map(|(npc, (_, played))| (npc, played)),
            );
        }
        laid
    }

    /// Whether seats were settled more than once. The result may then depend on who else was compiled.
    pub fn was_corrected(&self) -> bool {
        self.corrections > 0
    }

    pub fn finish(&mut self, plans: &mut Plans, context: Context, threads: usize) {
        while self.proceed(plans, context, BATCH, threads) {}
    }

    /// Takes so many NPCs, or one venue, through the next pass. Says whether there was anything left to do.
    pub fn proceed(&mut self, plans: &mut Plans, context: Context, most: usize, threads: usize) -> bool {
        if self.intervals.len() < self.jobs.len() {
            self.resolve(plans, context, most, threads);
        } else if !plans.seating.is_settled() {
            let has_no_job = |npc: &EntityIx| self.jobs.binary_search_by_key(npc, |&(npc, _)| npc).is_err();
            self.reseated.extend(plans.settle_a_venue(context, self.start).into_iter().filter(has_no_job));
        } else if !self.reseated.is_empty() {
            self.reseated.sort_unstable();
            self.reseated.dedup();
            self.jobs.extend(self.reseated.drain(..).map(|npc| (npc, Job::Changed)));
            self.intervals.resize(self.jobs.len(), None);
        } else if self.laid.len() < self.jobs.len() {
            self.lay(plans, context, most, threads);
        } else if self.escorts.is_none() {
            self.escorts = Some(self.order_escorts(plans, context));
        } else if let Some(npc) = self.escorts.as_mut().and_then(Vec::pop) {
            self.lay_escort(plans, context, npc);
        } else if !self.misjudged.is_empty() && self.corrections < MOST_CORRECTIONS {
            self.correct_claims(plans, context);
        } else {
            return false;
        }
        true
    }

    /// Picks their schedules and enters their claims. Those that ask what they asked before keep their spots.
    fn resolve(&mut self, plans: &mut Plans, context: Context, most: usize, threads: usize) {
        let jobs = self.jobs[self.intervals.len()..].iter().take(most);
        let mut batch = take_out(plans, context, &mut self.doors, jobs.map(|job| (job, None)));
        threads::for_each(
            &mut batch,
            threads,
            |task| context.prefetch(task.npc, task.day.as_ref()),
            |Task { npc, job, day, routing, out }| {
                let mut plan = context.carry_over(day.take(), job, routing, &plans.events);
                if !plans.keeps_whole_days {
                    plan.forget(context.state.now.plus_millis(-1));
                }
                let old_claims = std::mem::take(&mut plan.claims);
                let intervals = context.enter(*npc, &mut plan, job, self.start);
                *out = Some((plan, old_claims, intervals));
            },
        );
        for Task { npc, out, .. } in batch {
            let Some((mut plan, old_claims, intervals)) = out else { continue };
            plans.seating.replace_claims(npc, old_claims, &mut plan.claims, context.state.now);
            plans.put(npc, StoredDay::Open(Arc::new(plan)));
            self.intervals.push(Some(intervals));
        }
    }

    fn lay(&mut self, plans: &mut Plans, context: Context, most: usize, threads: usize) {
        let jobs = self.jobs.iter().zip(&mut self.intervals).skip(self.laid.len()).take(most);
        let jobs =
            jobs.map(|(job, intervals)| (job, Laying { intervals: intervals.take(), ..Laying::default() }));
        let mut batch = take_out(plans, context, &mut self.doors, jobs);
        threads::for_each(
            &mut batch,
            threads,
            |task| context.prefetch(task.npc, task.day.as_ref()),
            |task| {
                task.out.is_put_off = task.follows_anyone(plans, context.state.now);
                if !task.out.is_put_off {
                    task.lay(plans, context, self.start, &self.laid_before);
                }
            },
        );
        for Task { npc, day, out, .. } in batch {
            if out.is_put_off {
                self.put_off.insert(npc, self.laid.len());
                self.intervals[self.laid.len()] = out.intervals;
            }
            *plans.days.slot(npc.row()) = day;
            self.laid.push((npc, out.played));
            self.misjudged.extend(out.corrected.map(|claims| (npc, claims)));
        }
    }

    /// Adds a job for each escort of whoever is compiled. Returns all who are put off, with leaders after their escorts.
    fn order_escorts(&mut self, plans: &Plans, context: Context) -> Vec<EntityIx> {
        if plans.has_escorts() {
            let (mut compiled, mut index) = (FxHashSet::from_iter(self.jobs.iter().map(|&(npc, _)| npc)), 0);
            while let Some(&(leader, _)) = self.jobs.get(index) {
                for npc in plans.escorts_of(context, leader).into_iter().filter(|&npc| compiled.insert(npc)) {
                    self.put_off.insert(npc, self.jobs.len());
                    self.jobs.push((npc, Job::Changed));
                    self.intervals.push(None);
                    self.laid.push((npc, 0));
                }
                index += 1;
            }
        }
        let leaders = |npc: EntityIx| {
            let overridden =
                context.state.entities[npc].slots.iter().flat_map(|active| active.what.blocks.iter());
            let escorts = plans[npc].picks.escorts().chain(overridden.filter_map(Block::escort));
            escorts.filter_map(|escort| context.leader_of(&context.state.entities[npc], escort)).collect()
        };
        let mut order = Plans::leaders_first(&self.put_off.keys().copied().collect(), leaders);
        order.reverse();
        order
    }

    fn lay_escort(&mut self, plans: &mut Plans, context: Context, npc: EntityIx) {
        let Some(index) = self.put_off.remove(&npc) else { return };
        let laying = Laying { intervals: self.intervals[index].take(), ..Laying::default() };
        for mut task in take_out(plans, context, &mut self.doors, [(&self.jobs[index], laying)].into_iter()) {
            task.lay(plans, context, self.start, &self.laid_before);
            if let Some(StoredDay::Open(plan)) = &task.day {
                plans.escorts.note(npc, plan);
            }
            *plans.days.slot(npc.row()) = task.day;
            self.laid[index].1 = task.out.played;
            self.misjudged.extend(task.out.corrected.map(|claims| (npc, claims)));
        }
    }

    /// Enters the claims that were misjudged, so that their venues are settled and their days laid again.
    fn correct_claims(&mut self, plans: &mut Plans, context: Context) {
        self.corrections += 1;
        for ((npc, job), (_, played)) in self.jobs.drain(..).zip(self.laid.drain(..)) {
            self.laid_before.entry(npc).or_insert((job, played));
        }
        self.intervals.clear();
        self.escorts = None;
        for (npc, mut claims) in self.misjudged.drain(..) {
            let old = std::mem::take(&mut plans[npc].claims);
            plans.seating.replace_claims(npc, old, &mut claims, context.state.now);
            plans[npc].claims = claims;
            self.reseated.push(npc);
        }
    }
}

fn take_out<'a, Out>(
    plans: &mut Plans,
    context: Context,
    doors: &mut Option<Doors>,
    jobs: impl Iterator<Item = (&'a (EntityIx, Job), Out)>,
) -> Vec<Task<'a, Out>> {
    let task = |(&(npc, ref job), out)| {
        let routing = match context.state.scenario.as_ref().and_then(|scenario| scenario.routing(npc)) {
            Some(routing) => routing.clone(),
            None => doors
                .get_or_insert_with(|| plans.doors(context))
                .routing(context, Some(&context.state.entities[npc])),
        };
        Task { npc, job, day: plans.take(npc), routing, out }
    };
    jobs.map(task).collect()
}
