//! A compiled day as it is stored, and the questions that can be asked of it in any form.

pub(super) mod folded;
mod foresight;
pub(super) mod journey;
pub(super) mod memory;
pub(super) mod motion;
pub(super) mod rounds;
pub(super) mod sample;
pub(super) mod step;
pub(super) mod stops;
pub(super) mod stretch;
pub(super) mod strolls;
pub(super) mod trigger;
pub(super) mod walk;

use std::borrow::Cow;
use std::sync::Arc;

use self::folded::FoldedPlan;
use super::shortcuts::packed::{Packed, StepForm};
use super::shortcuts::unpack::Unpacker;
use super::{Action, Claim, Context, Look, Picks, Plan, Step, Trigger};
use crate::content::{Block, Place, Schedule, Source};
use crate::space::{Point, PortalId, RoutingState, WorldId};
use crate::state::{BlockInstance, Entity, EntityIx, Origin};
use crate::text::Name;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(super) enum StoredDay {
    Open(Arc<Plan>),
    /// It has no group calls and no trouble.
    Folded(Arc<FoldedPlan>),
    /// The flags let a pass over all days skip reading each one.
    Packed {
        packed: Arc<Packed>,
        has_trouble: bool,
        is_timed_by_routes: bool,
    },
}

/// A borrowed day in any form. No method leaves it open, unless it says so.
#[derive(Clone, Copy)]
pub(crate) enum DayRef<'a> {
    Open(&'a Plan),
    Folded(&'a FoldedPlan),
    /// The flag says whether she is blocked or turned away at any time.
    Packed(Unpacker<'a>, bool),
}

/// What a step tells of her, apart from where she is.
pub(crate) struct StepSummary<'a> {
    pub source: Option<Source>,
    pub schedule: Option<&'a Name>,
    pub block: Option<&'a Block>,
    pub activity: Option<&'a Name>,
    pub place: Option<&'a Arc<Place>>,
    pub spot: Option<u32>,
    pub look: &'a Look,
    pub portal: Option<PortalId>,
}

impl StoredDay {
    /// Folds or packs a day if it can. For `laid_from`, see [`FoldedPlan::new`].
    pub fn packed_if_plain(
        context: Context,
        npc: EntityIx,
        plan: Plan,
        events: &[Arc<Schedule>],
        laid_from: Option<usize>,
    ) -> StoredDay {
        let (npc, today) = (&context.state.entities[npc], context.state.now.day());
        if let Some(folded) = FoldedPlan::new(&plan, context.router, || context.own_dice(npc), laid_from) {
            return match plan.must_stay_open() || plan.has_trouble() || plan.forgets() {
                true => StoredDay::Open(Arc::new(folded.unfolded())),
                false => StoredDay::Folded(Arc::new(folded)),
            };
        }
        let Some(packed) =
            (!plan.must_stay_open()).then(|| Packed::new(&plan, &npc.def, events, today)).flatten()
        else {
            return StoredDay::Open(Arc::new(plan));
        };
        debug_assert!(plan.is_alike(&Unpacker { packed: &packed, events }.plan()), "{plan:#?}");
        StoredDay::Packed {
            packed: Arc::new(packed),
            has_trouble: plan.has_trouble(),
            is_timed_by_routes: plan.is_timed_by_routes(npc),
        }
    }

    #[inline]
    pub fn read<'a>(&'a self, events: &'a [Arc<Schedule>]) -> DayRef<'a> {
        match self {
            StoredDay::Open(plan) => DayRef::Open(plan),
            StoredDay::Folded(folded) => {
                folded.opened.get().map_or(DayRef::Folded(folded), |plan| DayRef::Open(plan))
            }
            StoredDay::Packed { packed, has_trouble, .. } => match packed.opened.get() {
                Some(plan) => DayRef::Open(plan),
                None => DayRef::Packed(Unpacker { packed, events }, *has_trouble),
            },
        }
    }

    pub fn into_plan(self, events: &[Arc<Schedule>]) -> Plan {
        match self {
            StoredDay::Open(plan) => Arc::unwrap_or_clone(plan),
            packed => packed.read(events).plan().into_owned(),
        }
    }

    /// Unpacks at least the steps that tomorrow needs.
    pub fn into_evening(self, events: &[Arc<Schedule>]) -> Plan {
        match self.read(events) {
            DayRef::Packed(unpacker, _) => unpacker.evening(),
            DayRef::Folded(folded) => folded.outline.clone(),
            DayRef::Open(_) => self.into_plan(events),
        }
    }

    pub fn is_timed_by_routes<'a>(&self, npc: impl FnOnce() -> &'a Entity) -> bool {
        match self {
            StoredDay::Open(plan) => plan.is_timed_by_routes(npc()),
            StoredDay::Folded(folded) => folded.outline.is_timed_by_routes(npc()),
            StoredDay::Packed { is_timed_by_routes, .. } => *is_timed_by_routes,
        }
    }

    #[inline]
    pub fn is_clone_of(&self, other: &StoredDay) -> bool {
        match (self, other) {
            (StoredDay::Open(one), StoredDay::Open(another)) => Arc::ptr_eq(one, another),
            (StoredDay::Folded(one), StoredDay::Folded(another)) => Arc::ptr_eq(one, another),
            (StoredDay::Packed { packed: one, .. }, StoredDay::Packed { packed: another, .. }) => {
                Arc::ptr_eq(one, another)
            }
            _ => false,
        }
    }
}

impl<'a> DayRef<'a> {
    /// Returns the whole day. A packed day then stays unpacked, with any routes that are worked out, until it is next
    /// compiled.
    #[inline]
    pub fn open(self) -> &'a Plan {
        match self {
            Self::Open(plan) => plan,
            Self::Folded(folded) => folded.opened.get_or_init(|| folded.unfolded().into()),
            Self::Packed(unpacker, _) => unpacker.packed.opened.get_or_init(|| unpacker.plan().into()),
        }
    }

    pub fn plan(self) -> Cow<'a, Plan> {
        match self {
            Self::Folded(folded) => Cow::Owned(folded.unfolded()),
            _ => self.either(|plan| plan, Unpacker::plan),
        }
    }

    /// Returns at least the step that she is in, her last walk and the step after that.
    pub fn plan_around(self, moment: Moment) -> Cow<'a, Plan> {
        match self {
            Self::Folded(folded) => Cow::Owned(folded.latest_steps(moment)),
            _ => self.plan(),
        }
    }

    pub fn picks(self) -> Cow<'a, Picks> {
        self.either(|plan| &plan.picks, Unpacker::picks)
    }

    pub fn claims(self) -> Cow<'a, [Claim]> {
        self.either(|plan| &plan.claims[..], Unpacker::claims)
    }

    pub fn step_at(self, moment: Moment) -> Cow<'a, Step> {
        if let Self::Folded(folded) = self
            && let Some(step) = folded.folded_step_at(moment)
        {
            return Cow::Owned(step);
        }
        self.either(|plan| plan.step_at(moment), |unpacker| unpacker.step(unpacker.index_at(moment)))
    }

    /// Of a folded day, `open` sees the outline.
    fn either<T: ToOwned + ?Sized>(
        self,
        open: impl FnOnce(&'a Plan) -> &'a T,
        packed: impl FnOnce(Unpacker<'a>) -> T::Owned,
    ) -> Cow<'a, T> {
        match self {
            Self::Open(plan) | Self::Folded(FoldedPlan { outline: plan, .. }) => Cow::Borrowed(open(plan)),
            Self::Packed(unpacker, _) => Cow::Owned(packed(unpacker)),
        }
    }

    pub fn routing(self) -> &'a Arc<RoutingState> {
        match self {
            Self::Open(plan) | Self::Folded(FoldedPlan { outline: plan, .. }) => &plan.routing,
            Self::Packed(unpacker, _) => &unpacker.packed.settings.0,
        }
    }

    /// When the first step after `moment` begins.
    pub fn next_step(self, moment: Moment) -> Option<Moment> {
        match self {
            Self::Open(plan) => plan.steps.get(plan.index_at(moment) + 1).map(|step| step.start),
            Self::Folded(folded) => {
                let next_stop = folded
                    .rounds_after(folded.outline.index_at(moment))
                    .and_then(|_| self.step_at(moment).runs_out());
                Self::Open(&folded.outline)
                    .next_step(moment)
                    .into_iter()
                    .chain(next_stop.filter(|&next| next > moment))
                    .min()
            }
            Self::Packed(unpacker, _) => unpacker.end(unpacker.index_at(moment)),
        }
    }

    /// See [`Plan::forgets`].
    pub fn forgets(self) -> bool {
        match self {
            Self::Open(plan) => plan.forgets(),
            Self::Folded(_) => false,
            Self::Packed(unpacker, _) => {
                2 * unpacker.packed.packed_steps.len() > memory::MOST_CHANGES && unpacker.plan().forgets()
            }
        }
    }

    /// Whether the host surely hears nothing of her all day, unless it watches her.
    pub fn is_silent(self) -> bool {
        matches!(self, Self::Packed(_, false) | Self::Folded(_))
    }

    /// When the first step after `moment` begins that the host would hear of.
    pub fn next_heard(self, moment: Moment, is_watched: bool) -> Option<Moment> {
        if self.is_silent() && !is_watched {
            return None;
        }
        // Nothing is heard between the stops of a round.
        let plan = self.either(|plan| plan, Unpacker::plan);
        if !(is_watched || plan.has_calls() || plan.has_trouble()) {
            return None;
        }
        let is_heard = |pair: &&[Step]| {
            is_watched && pair[0].look != pair[1].look
                || Trigger::between(&pair[0], &pair[1]).any(|trigger| is_watched || trigger.is_for_everyone())
        };
        plan.steps[plan.index_at(moment)..].windows(2).find(is_heard).map(|pair| pair[1].start)
    }

    pub fn summary(self, moment: Moment) -> StepSummary<'a> {
        let step = match self {
            Self::Open(plan) | Self::Folded(FoldedPlan { outline: plan, .. }) => plan.step_at(moment),
            Self::Packed(unpacker, _) => return unpacker.summary(unpacker.index_at(moment)),
        };
        let instance = step.instance.as_ref();
        let schedule = instance.and_then(|instance| match &instance.origin {
            Origin::Schedule(schedule) => Some(&schedule.id),
            Origin::Override(_) => None,
        });
        let (source, block) = (instance.map(BlockInstance::source), instance.map(BlockInstance::block));
        StepSummary {
            source,
            schedule,
            block,
            activity: step.activity(),
            place: step.place.as_ref(),
            spot: step.spot,
            look: &step.look,
            portal: step.portal(),
        }
    }

    #[inline]
    pub fn is_visible(self, moment: Moment) -> bool {
        match self {
            Self::Open(plan) | Self::Folded(FoldedPlan { outline: plan, .. }) => {
                plan.step_at(moment).look.visible
            }
            Self::Packed(unpacker, _) => {
                unpacker.packed.extras.is_none() || unpacker.look(unpacker.index_at(moment)).visible
            }
        }
    }

    /// Where she is drawn, unless she is absent.
    #[inline]
    pub fn point(self, context: Context, moment: Moment) -> Option<(WorldId, Point)> {
        let unpacker = match self {
            Self::Open(plan) => return context.point(plan.step_at(moment), moment),
            Self::Folded(_) => return context.point(&self.step_at(moment), moment),
            Self::Packed(unpacker, _) => unpacker,
        };
        let (index, has_arrived) = unpacker.index_at(moment);
        let packed_step = &unpacker.packed.packed_steps[index];
        match packed_step.form {
            StepForm::Absent => None,
            StepForm::Walk | StepForm::WalkAndStay if !has_arrived => {
                let ((routing, speed), from) = (unpacker.settings(packed_step), unpacker.origin(index));
                let walked =
                    speed.length_between(unpacker.start((index, false)), moment).min(packed_step.length());
                let stranded = || (from.world, context.content.atlas.point(from));
                Some(
                    context.router.sample([from, packed_step.site], routing, walked).unwrap_or_else(stranded),
                )
            }
            _ => Some((packed_step.site.world, context.content.atlas.point(packed_step.site))),
        }
    }

    /// Returns a lower bound on when she is next in one of these worlds, from `moment` on. It works out no route.
    pub fn first_in(self, context: Context, worlds: &[WorldId], moment: Moment) -> Option<Moment> {
        if worlds.is_empty() {
            return None;
        }
        let may_enter = |ends, routing: &RoutingState| {
            worlds.iter().any(|&world| context.router.may_enter(world, ends, routing))
        };
        let start = match self {
            Self::Open(plan) | Self::Folded(FoldedPlan { outline: plan, .. }) => {
                let drawn_in = |at| context.content.atlas.whereabouts(at).0;
                let is_in = |step: &'a Step| match &step.action {
                    Action::Absent => false,
                    Action::Stay(at, _) | Action::Wait(at, _) => worlds.contains(&drawn_in(at)),
                    Action::Walk(walk) => {
                        [&walk.from, &walk.to].into_iter().any(|end| end.off.is_some())
                            || may_enter([walk.from.site.world, walk.to.site.world], &walk.routing)
                    }
                };
                let roams_in = |index: usize| {
                    let (Self::Folded(folded), Action::Stay(from, _)) = (self, &plan.steps[index].action)
                    else {
                        return false;
                    };
                    let mut stops = folded.rounds_after(index).into_iter().flat_map(|rounds| {
                        let routing = rounds.manner.as_ref().map_or(&plan.routing, |(routing, ..)| routing);
                        rounds.worlds().map(move |to| (to, routing))
                    });
                    stops.any(|(to, routing)| may_enter([from.site.world, to], routing))
                };
                let mut to_come = plan.index_at(moment)..plan.steps.len();
                plan.steps[to_come.find(|&index| is_in(&plan.steps[index]) || roams_in(index))?].start
            }
            Self::Packed(unpacker, _) => {
                let (packed_steps, current) = (&unpacker.packed.packed_steps, unpacker.index_at(moment));
                let is_in = |&index: &usize| match (packed_steps[index].form, packed_steps[index].site.world)
                {
                    (StepForm::Absent, _) => false,
                    (StepForm::Walk | StepForm::WalkAndStay, to) if (index, true) != current => may_enter(
                        [unpacker.origin(index).world, to],
                        &unpacker.settings(&packed_steps[index]).0,
                    ),
                    (_, world) => worlds.contains(&world),
                };
                unpacker.start(((current.0..packed_steps.len()).find(is_in)?, false))
            }
        };
        Some(start.max(moment))
    }
}
