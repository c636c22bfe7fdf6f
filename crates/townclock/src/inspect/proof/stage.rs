//! Runs the compile for a few NPCs on one day, and takes over from one day to the next.
//!
//! With conditions judged and dice loaded, a day's number no longer matters. So every day but a new
//! game's first is played as [`TODAY`].

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::content::{BeatId, Block, Content, Source, Speed};
use crate::plan::{Action, Context, Job, PerSource, Plan, Plans, Start, Verdict, Walk};
use crate::space::{PortalId, Position, Router, Ways};
use crate::state::{Duty, EntityIx, Order, Origin, Roll, Rolls, State};
use crate::time::{DAY, DAY_MINUTES, Moment};

const TODAY: u32 = 3;
const CACHE_BYTES: usize = 256 << 20;

/// All that decides one NPC's day, but for doors and where she begins.
#[derive(Clone, Debug, Default)]
pub(super) struct Terms {
    pub schedules: PerSource,
    /// The beats that give her an override today, in authored order.
    pub firing: Vec<BeatId>,
    /// The beat whose override she has is over.
    pub is_released: bool,
    pub rolls: Rolls,
}

/// How she ends the day before [`TODAY`].
#[derive(Clone)]
pub(super) struct Handover {
    plan: Arc<Plan>,
    pub order: Option<Arc<Order>>,
    /// Choices made for blocks that go on.
    pub rolls: Rolls,
}

/// Equal for hand-overs after which every day goes alike. Times count from the rollover, and
/// addresses stand for lists of blocks.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Likeness {
    at: Option<Position>,
    pose: Option<u8>,
    walk: Option<(Position, i64, Speed, Arc<Ways>, bool)>,
    duty: Option<(*const Block, u32, u8)>,
    seat: (Option<u32>, bool),
    round: Option<(u32, i64, Option<i64>)>,
    is_visible: bool,
    nights: [Option<*const Block>; 3],
    order: Option<(*const Block, Option<i64>)>,
    rolls: Rolls,
}

pub(super) struct Part<'a> {
    pub npc: EntityIx,
    /// None in a new game.
    pub after: Option<&'a Handover>,
    pub terms: &'a Terms,
    /// Sorted.
    pub closed: &'a [PortalId],
}

/// A beat's override has put out another that had time left.
pub(super) struct Ousting {
    pub npc: EntityIx,
    pub ousted: Arc<Order>,
    pub by: BeatId,
    pub at: Moment,
}

pub(super) struct Stage<'a> {
    pub content: &'a Content,
    pub router: Router,
    pub state: State,
    pub plans: Plans,
    pub oustings: Vec<Ousting>,
    all_open: Arc<Ways>,
}

impl<'a> Stage<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            content,
            router: Router::new(content.atlas.clone(), CACHE_BYTES),
            state: State::new(content, content.seed),
            plans: Plans::with_no_locks(content),
            oustings: Vec::new(),
            all_open: Arc::default(),
        }
    }

    pub fn context(&self) -> Context<'_> {
        Context { content: self.content, router: &self.router, state: &self.state }
    }

    pub fn dawn(&self) -> Moment {
        Moment::start_of_day(self.state.now.day())
    }

    /// Compiles one day for these NPCs alone, who are all new or all not. Returns how many steps that laid.
    pub fn play(&mut self, parts: &[Part]) -> usize {
        std::mem::take(&mut self.plans.dictated).into_keys().for_each(|npc| self.plans.remove(npc));
        self.oustings.clear();
        let dawn =
            Moment::start_of_day(if parts.iter().any(|part| part.after.is_some()) { TODAY } else { 1 });
        let rolls = parts.iter().flat_map(|part| part.terms.rolls.0.clone());
        self.state.rolls = Some(Arc::new(Rolls(rolls.collect())));
        let (mut jobs, mut firings) = (BTreeMap::new(), BTreeMap::<u32, Vec<_>>::new());
        for &Part { npc, after, terms, closed } in parts {
            let ways = match closed {
                [] => self.all_open.clone(),
                _ => Arc::new(Ways { closed: closed.into(), blocked: self.all_open.blocked.clone() }),
            };
            self.plans.dictated.insert(npc, Verdict { schedules: terms.schedules.clone(), ways });
            let order = after.and_then(|after| after.order.clone()).filter(|_| !terms.is_released);
            if order.is_some() || !self.state.entities[npc].slots.is_empty() {
                self.state.entities[npc].slots = Vec::from_iter(order);
            }
            after.inspect(|after| self.plans.insert(npc, after.plan.clone()));
            jobs.insert(npc, if after.is_some() { Job::Rollover } else { Job::New(None) });
            for &beat in &terms.firing {
                firings
                    .entry(self.content.story[beat.0 as usize].firing_minute())
                    .or_default()
                    .push((npc, beat));
            }
        }
        self.compile_at(dawn, firings.remove(&0).unwrap_or_default(), jobs);
        for (minute, firing) in firings {
            self.compile_at(dawn.plus_minutes(minute.into()), firing, BTreeMap::new());
        }
        parts.iter().map(|part| self.plans[part.npc].steps.len()).sum()
    }

    fn compile_at(
        &mut self,
        now: Moment,
        firing: Vec<(EntityIx, BeatId)>,
        mut jobs: BTreeMap<EntityIx, Job>,
    ) {
        self.state.now = now;
        for (npc, by) in firing {
            let (beat, entity) = (&self.content.story[by.0 as usize], &mut self.state.entities[npc]);
            let Some(given) = beat.overrides.iter().find(|given| given.npc == *entity.id()) else { continue };
            self.state.orders_given += 1;
            let (serial, what, until) =
                (self.state.orders_given, given.what.clone(), beat.override_time(given, now).end);
            let order =
                Order { serial, source: Source::Story, what, from: now, until, beat: Some(beat.id.clone()) };
            let ousted = entity.fill_slot(Arc::new(order));
            let ousted = ousted.filter(|old| old.until > now && old.beat.as_ref() != Some(&beat.id));
            self.oustings.extend(ousted.map(|ousted| Ousting { npc, ousted, by, at: now }));
            jobs.entry(npc).or_default();
        }
        let context = Context { content: self.content, router: &self.router, state: &self.state };
        self.plans.compile(context, jobs, Start::BeforeSteps);
    }

    /// How the day just played leaves her.
    pub fn likeness(&self, npc: EntityIx) -> Likeness {
        let (plan, rollover) = (&self.plans[npc], self.state.now.next_rollover());
        let (step, since) = (plan.step_at(rollover), |moment: Moment| moment.0 - rollover.0);
        let set_off_in_time = |walk: &Walk| step.duty.as_ref().is_some_and(|duty| walk.depart <= duty.start);
        Likeness {
            at: match &step.action {
                Action::Walk(walk) => Some(walk.to.clone()),
                Action::Stay(at, _) => Some(at.clone()),
                Action::Absent => None,
            },
            pose: step.pose().map(|pose| pose as u8),
            walk: step.walk().map(|walk| {
                (walk.from.clone(), since(walk.depart), walk.speed, walk.ways.clone(), set_off_in_time(walk))
            }),
            duty: step.duty.as_ref().map(|duty| {
                let age = if is_daily(duty) { rollover.day() - duty.day } else { 0 };
                (std::ptr::from_ref(duty.block()), age, step.stage as u8)
            }),
            seat: (step.spot, step.turned_away),
            round: step.round.map(|round| (round.stop, since(round.lap_start), round.leaves.map(since))),
            is_visible: step.look.visible,
            nights: plan.picks.today.each_ref().map(|picked| {
                let runs_on = picked
                    .as_ref()
                    .filter(|picked| picked.open_ended || picked.blocks.iter().any(lasts_to_dawn));
                runs_on.map(|schedule| schedule.blocks.as_ptr())
            }),
            order: self.lasting_order(npc).map(|order| {
                (order.what.blocks.as_ptr(), (order.until != Moment::NEVER).then(|| since(order.until)))
            }),
            rolls: self.lasting_rolls(npc),
        }
    }

    /// The end of the day just played, moved to the day before [`TODAY`].
    pub fn handover(&self, npc: EntityIx) -> Handover {
        let days = i64::from(TODAY) - 1 - i64::from(self.state.now.day());
        let shift =
            |moment: Moment| if moment == Moment::NEVER { moment } else { moment.plus_millis(days * DAY) };
        let shift_order = |order: &Order| {
            let (from, until) = (shift(order.from).max(Moment::START), shift(order.until));
            Arc::new(Order { from, until, what: order.what.clone(), beat: order.beat.clone(), ..*order })
        };
        let plan = &self.plans[npc];
        let mut step = plan.step_at(self.state.now.next_rollover()).clone();
        step.start = shift(step.start);
        if let Action::Walk(walk) = &mut step.action {
            let (from, to, ways) = (walk.from.clone(), walk.to.clone(), walk.ways.clone());
            *walk = Arc::new(Walk {
                from,
                to,
                ways,
                depart: shift(walk.depart),
                route: OnceLock::new(),
                ..**walk
            });
        }
        if let Some(round) = &mut step.round {
            (round.lap_start, round.leaves) = (shift(round.lap_start), round.leaves.map(shift));
        }
        if let Some(duty) = &mut step.duty {
            duty.day = (i64::from(duty.day) + days).max(1) as u32;
            duty.start = shift(duty.start);
            if let Origin::Order(order) = &mut duty.origin {
                *order = shift_order(order);
            }
        }
        let plan = Plan {
            steps: vec![step],
            claims: Vec::new(),
            picks: plan.picks.clone(),
            ways: plan.ways.clone(),
        };
        Handover {
            plan: Arc::new(plan),
            order: self.lasting_order(npc).map(shift_order),
            rolls: self.lasting_rolls(npc),
        }
    }

    fn lasting_order(&self, npc: EntityIx) -> Option<&Order> {
        let order = self.state.entities[npc].slot(Source::Story)?;
        (order.until > self.state.now.next_rollover()).then_some(order)
    }

    fn lasting_rolls(&self, npc: EntityIx) -> Rolls {
        let (id, now) = (self.state.entities[npc].id(), self.state.now);
        let goes_on = |duty: &&Duty| {
            duty.block().at.len() > 1
                && (!is_daily(duty) || duty.day == now.day() && lasts_to_dawn(duty.block()))
        };
        let duties = self.plans[npc].steps.iter().flat_map(|step| &step.duty).filter(goes_on);
        let outcome =
            |duty| self.state.rolls.as_ref().map_or(0, |rolls| rolls.get(&Roll::choice(id, duty, now)));
        Rolls(duties.map(|duty| (Roll::choice(id, duty, now.next_rollover()), outcome(duty))).collect())
    }
}

fn is_daily(duty: &Duty) -> bool {
    !matches!(&duty.origin, Origin::Order(order) if !order.what.daily)
}

fn lasts_to_dawn(block: &Block) -> bool {
    block.start + block.minutes >= DAY_MINUTES
}
