//! The one compile path: a new game, a rollover and every change in between all come through here.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use super::lay::Layer;
use super::resolve::Stretch;
use super::seating::Seating;
use super::{Action, Context, Doors, PerSource, Picks, Plan, Pose, Stage, Step};
use crate::content::Content;
use crate::space::{PortalId, Position, Ways};
use crate::state::{Entity, EntityIx, Situation};
use crate::time::Moment;

/// Every NPC's compiled day. Clones share the days that neither has changed.
#[derive(Clone, Debug)]
pub(crate) struct Plans {
    /// By entity row; none for what is not an NPC.
    days: Vec<Option<Arc<Plan>>>,
    pub(super) seating: Seating,
    /// The portals that have a condition.
    locked: Arc<[PortalId]>,
    /// For these NPCs no condition is judged. The proof has judged them, for many cases at once.
    pub dictated: BTreeMap<EntityIx, Verdict>,
}

/// What conditions decide about an NPC's day.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub schedules: PerSource,
    pub ways: Arc<Ways>,
}

/// Why an NPC is compiled.
#[derive(Clone, Debug, Default)]
pub(crate) enum Job {
    /// Something that her day depends on has changed.
    #[default]
    Changed,
    /// The host says that she is here.
    MovedTo(Position),
    /// A new day begins.
    Rollover,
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
    /// How many of her steps have been played.
    pub fn played(self, plan: &Plan, now: Moment) -> usize {
        plan.index_at(if self == Self::BeforeSteps { now.plus_millis(-1) } else { now }) + 1
    }
}

impl Plans {
    pub fn new(content: &Content) -> Self {
        let locked = (0..)
            .zip(&content.doors)
            .filter(|(_, door)| door.when.is_some())
            .map(|(index, _)| PortalId(index));
        Self {
            days: Vec::new(),
            seating: Seating::new(content),
            locked: locked.collect(),
            dictated: BTreeMap::new(),
        }
    }

    /// For days that are all [`dictated`](Self::dictated).
    pub fn with_no_locks(content: &Content) -> Self {
        Self { locked: Arc::default(), ..Self::new(content) }
    }

    pub fn get(&self, npc: EntityIx) -> Option<&Plan> {
        self.days.get(npc.row())?.as_deref()
    }

    pub fn doors<'a>(&self, context: Context<'a>) -> Doors<'a> {
        Doors::new(context.content, context.state, &self.locked)
    }

    /// Takes in a day as it is, seats and all.
    pub fn insert(&mut self, npc: EntityIx, plan: Arc<Plan>) {
        if self.days.len() <= npc.row() {
            self.days.resize(npc.row() + 1, None);
        }
        self.seating.list(npc, &plan.claims);
        self.days[npc.row()] = Some(plan);
    }

    /// Drops her day. The next compile hands her spots on.
    pub fn remove(&mut self, npc: EntityIx) {
        if let Some(plan) = self.days.get_mut(npc.row()).and_then(Option::take) {
            self.seating.unlist(npc, &plan.claims);
            self.seating.unsettle(&plan.claims);
        }
    }

    /// Moves each day to a new row: `rows` lists the old rows in their new order.
    pub fn renumber(&mut self, rows: impl Iterator<Item = EntityIx>) {
        let mut days = std::mem::take(&mut self.days);
        self.seating.unlist_all();
        for (new, old) in (0..).zip(rows) {
            if let Some(plan) = days.get_mut(old.row()).and_then(Option::take) {
                self.insert(EntityIx(new), plan);
            }
        }
    }

    /// Compiles the rest of the day for `jobs`, and for whoever gains or loses a spot by it. Returns
    /// each NPC compiled, with the index of her first step that is not yet played.
    pub fn compile(
        &mut self,
        context: Context,
        mut jobs: BTreeMap<EntityIx, Job>,
        start: Start,
    ) -> Vec<(EntityIx, usize)> {
        if jobs.is_empty() && self.seating.is_settled() {
            return Vec::new();
        }
        let mut doors = self.doors(context);
        let mut stretches = BTreeMap::new();
        for (&npc, job) in &jobs {
            stretches.insert(npc, self.resolve(context, &mut doors, npc, job, start));
        }
        for npc in self.reserve(context, start) {
            jobs.entry(npc).or_default();
        }
        let now = context.state.now;
        let lay = |(ix, job): (EntityIx, Job)| {
            let dictated = self.dictated.get(&ix).map(|verdict| verdict.ways.clone());
            let (npc, plan) = (&context.state.entities[ix], &mut self[ix]);
            let played = start.played(plan, now);
            plan.steps.truncate(played);
            let stretches = stretches
                .remove(&ix)
                .unwrap_or_else(|| context.resolve(npc, &plan.picks, &plan.steps[played - 1]));
            let errands = context.errands(npc, &stretches, &plan.claims);
            let is_new = matches!(job, Job::New(None));
            let moved_to = if let Job::MovedTo(position) = job { Some(position) } else { None };
            let steps = std::mem::take(&mut plan.steps);
            plan.ways = dictated.unwrap_or_else(|| doors.ways(Some(npc)));
            plan.steps =
                Layer { context, npc, ways: &plan.ways, steps, played, moved_to, is_new }.lay(&errands);
            (ix, played)
        };
        jobs.into_iter().map(lay).collect()
    }

    /// Picks her schedules and enters her claims. Those that ask what they asked before keep their spots.
    fn resolve<'a>(
        &mut self,
        context: Context<'a>,
        doors: &mut Doors<'a>,
        ix: EntityIx,
        job: &Job,
        start: Start,
    ) -> Vec<Stretch> {
        let (npc, now) = (&context.state.entities[ix], context.state.now);
        let verdict = self.dictated.get(&ix).cloned();
        let ways = verdict.as_ref().map_or_else(|| doors.ways(Some(npc)), |verdict| verdict.ways.clone());
        if matches!(job, Job::New(_)) {
            let steps = vec![Step::first(now, Action::Absent)];
            self.insert(
                ix,
                Arc::new(Plan { steps, claims: Vec::new(), picks: Picks::default(), ways: ways.clone() }),
            );
        }
        let old_claims = std::mem::take(&mut self[ix].claims);
        let plan = &mut self[ix];
        let situation = Situation::of_npc(context.content, context.state, npc);
        if matches!(job, Job::Rollover) {
            plan.roll_over();
        }
        if let Some(verdict) = verdict {
            plan.picks.today = verdict.schedules;
        } else {
            if matches!(job, Job::Rollover | Job::New(_)) {
                plan.picks.judge_dawn(situation);
            }
            plan.picks.judge_today(situation);
        }
        let current = start.played(plan, now) - 1;
        let stretches = context.resolve(npc, &plan.picks, &plan.steps[current]);
        if let Job::New(at) = job {
            plan.steps[0] = first_step(context, npc, at.as_ref(), &stretches);
        }
        let current = &plan.steps[current];
        let here =
            || if let Job::MovedTo(at) = job { Some(at.clone()) } else { context.position(current, now) };
        let mut claims = context.claims(npc, &stretches, here, &ways);
        if npc.holds.is_some() {
            // An interruption may last for days, so she keeps the spot that she has and asks for no more.
            let has_spot = current.stage >= Stage::Begun && (current.spot.is_some() || current.turned_away);
            let first_end = stretches.first().map(|stretch| stretch.to);
            claims.retain(|claim| {
                has_spot && current.duty.as_ref() == Some(&claim.duty) && Some(claim.to) == first_end
            });
        }
        self.replace_claims(ix, old_claims, claims, now);
        stretches
    }
}

/// She stands at the place of the block that covers now or, in a gap, of the day's last block.
fn first_step(context: Context, npc: &Entity, at: Option<&Position>, stretches: &[Stretch]) -> Step {
    let now = context.state.now;
    let stretch = stretches.first().filter(|first| first.from == now).or(stretches.last());
    let at = at.or_else(|| Some(&context.destination(npc, &stretch?.duty)?.at));
    let mut step = Step::first(now, at.map_or(Action::Absent, |at| Action::Stay(at.clone(), Pose::Idle)));
    stretch.iter().flat_map(|stretch| stretch.duty.hooks_before()).for_each(|hook| step.look.apply(hook));
    step
}

impl Index<EntityIx> for Plans {
    type Output = Plan;

    fn index(&self, npc: EntityIx) -> &Plan {
        self.get(npc).expect("every NPC has a compiled day")
    }
}

impl IndexMut<EntityIx> for Plans {
    fn index_mut(&mut self, npc: EntityIx) -> &mut Plan {
        Arc::make_mut(self.days[npc.row()].as_mut().expect("every NPC has a compiled day"))
    }
}
