//! A compiled day as it is stored, and the questions that can be asked of it in either form.

use std::borrow::Cow;
use std::sync::Arc;

use super::packed::{Form, Packed};
use super::unpack::Unpacker;
use super::{Action, Claim, Context, Cue, Look, Picks, Plan, Pose, Step};
use crate::content::{Block, Place, Schedule, Source};
use crate::space::{Point, Ways, WorldId};
use crate::state::{Duty, Entity, Origin};
use crate::text::Name;
use crate::time::Moment;

#[derive(Clone, Debug)]
pub(super) enum Day {
    Open(Arc<Plan>),
    /// The flags spare a pass over all days from reading each.
    Packed {
        packed: Arc<Packed>,
        has_trouble: bool,
        is_timed_by_routes: bool,
    },
}

/// A day to read. Unless it says so, no method leaves a packed day taking more room.
#[derive(Clone, Copy)]
pub(crate) enum DayRef<'a> {
    Open(&'a Plan),
    /// With whether she is blocked or turned away at any time.
    Packed(Unpacker<'a>, bool),
}

/// What a step tells of her, apart from where she is.
pub(crate) struct Glimpse<'a> {
    pub source: Option<Source>,
    pub schedule: Option<&'a Name>,
    pub block: Option<&'a Block>,
    pub place: Option<&'a Arc<Place>>,
    pub spot: Option<u32>,
    pub look: &'a Look,
}

impl Day {
    /// One with group calls stays open, so that the frames that report them need not unpack it.
    pub fn packed_if_plain(plan: Plan, npc: &Entity, events: &[Arc<Schedule>], today: u32) -> Day {
        let Some(packed) = (!plan.has_calls()).then(|| Packed::new(&plan, &npc.def, events, today)).flatten()
        else {
            return Day::Open(Arc::new(plan));
        };
        debug_assert!(plan.is_alike(&Unpacker { packed: &packed, events }.plan()), "{plan:#?}");
        let has_trouble =
            plan.steps.iter().any(|step| step.turned_away || step.pose() == Some(Pose::Blocked));
        Day::Packed { packed: Arc::new(packed), has_trouble, is_timed_by_routes: plan.is_timed_by_routes() }
    }

    #[inline]
    pub fn read<'a>(&'a self, events: &'a [Arc<Schedule>]) -> DayRef<'a> {
        match self {
            Day::Open(plan) => DayRef::Open(plan),
            Day::Packed { packed, has_trouble, .. } => match packed.opened.get() {
                Some(plan) => DayRef::Open(plan),
                None => DayRef::Packed(Unpacker { packed, events }, *has_trouble),
            },
        }
    }

    pub fn into_plan(self, events: &[Arc<Schedule>]) -> Plan {
        match self {
            Day::Open(plan) => Arc::unwrap_or_clone(plan),
            packed => packed.read(events).plan().into_owned(),
        }
    }

    /// As much of it as a rollover keeps, or more.
    pub fn into_evening(self, events: &[Arc<Schedule>]) -> Plan {
        match self.read(events) {
            DayRef::Packed(unpacker, _) => unpacker.evening(),
            DayRef::Open(_) => self.into_plan(events),
        }
    }

    pub fn is_timed_by_routes(&self) -> bool {
        match self {
            Day::Open(plan) => plan.is_timed_by_routes(),
            Day::Packed { is_timed_by_routes, .. } => *is_timed_by_routes,
        }
    }

    pub fn is_clone_of(&self, other: &Day) -> bool {
        match (self, other) {
            (Day::Open(one), Day::Open(another)) => Arc::ptr_eq(one, another),
            (Day::Packed { packed: one, .. }, Day::Packed { packed: another, .. }) => {
                Arc::ptr_eq(one, another)
            }
            _ => false,
        }
    }
}

impl<'a> DayRef<'a> {
    /// A packed day stays unpacked, with the routes that are then worked out, until it is next compiled.
    #[inline]
    pub fn open(self) -> &'a Plan {
        match self {
            Self::Open(plan) => plan,
            Self::Packed(unpacker, _) => unpacker.packed.opened.get_or_init(|| unpacker.plan().into()),
        }
    }

    pub fn plan(self) -> Cow<'a, Plan> {
        self.either(|plan| plan, Unpacker::plan)
    }

    pub fn picks(self) -> Cow<'a, Picks> {
        self.either(|plan| &plan.picks, Unpacker::picks)
    }

    pub fn claims(self) -> Cow<'a, [Claim]> {
        self.either(|plan| &plan.claims[..], Unpacker::claims)
    }

    pub fn step_at(self, moment: Moment) -> Cow<'a, Step> {
        self.either(|plan| plan.step_at(moment), |unpacker| unpacker.step(unpacker.half_at(moment)))
    }

    fn either<T: ToOwned + ?Sized>(
        self,
        open: impl FnOnce(&'a Plan) -> &'a T,
        packed: impl FnOnce(Unpacker<'a>) -> T::Owned,
    ) -> Cow<'a, T> {
        match self {
            Self::Open(plan) => Cow::Borrowed(open(plan)),
            Self::Packed(unpacker, _) => Cow::Owned(packed(unpacker)),
        }
    }

    pub fn ways(self) -> &'a Arc<Ways> {
        match self {
            Self::Open(plan) => &plan.ways,
            Self::Packed(unpacker, _) => &unpacker.packed.gait.0,
        }
    }

    /// When the first step after `moment` begins.
    pub fn next_step(self, moment: Moment) -> Option<Moment> {
        match self {
            Self::Open(plan) => plan.steps.get(plan.index_at(moment) + 1).map(|step| step.start),
            Self::Packed(unpacker, _) => unpacker.end(unpacker.half_at(moment)),
        }
    }

    /// Whether the host surely hears nothing of her all day, unless it watches her.
    pub fn is_silent(self) -> bool {
        matches!(self, Self::Packed(_, false))
    }

    /// When the first step after `moment` begins that the host would hear of.
    pub fn next_heard(self, moment: Moment, is_watched: bool) -> Option<Moment> {
        if self.is_silent() && !is_watched {
            return None;
        }
        let plan = self.plan();
        let is_heard =
            |pair: &&[Step]| Cue::between(&pair[0], &pair[1]).any(|cue| is_watched || cue.is_for_everyone());
        plan.steps[plan.index_at(moment)..].windows(2).find(is_heard).map(|pair| pair[1].start)
    }

    pub fn glimpse(self, moment: Moment) -> Glimpse<'a> {
        let step = match self {
            Self::Open(plan) => plan.step_at(moment),
            Self::Packed(unpacker, _) => return unpacker.glimpse(unpacker.half_at(moment)),
        };
        let duty = step.duty.as_ref();
        let schedule = duty.and_then(|duty| match &duty.origin {
            Origin::Schedule(schedule) => Some(&schedule.id),
            Origin::Order(_) => None,
        });
        let (source, block) = (duty.map(Duty::source), duty.map(Duty::block));
        Glimpse { source, schedule, block, place: step.place.as_ref(), spot: step.spot, look: &step.look }
    }

    /// Where she is drawn, unless she is absent.
    #[inline]
    pub fn point(self, context: Context, moment: Moment) -> Option<(WorldId, Point)> {
        let unpacker = match self {
            Self::Open(plan) => return context.point(plan.step_at(moment), moment),
            Self::Packed(unpacker, _) => unpacker,
        };
        let (index, has_arrived) = unpacker.half_at(moment);
        let visit = &unpacker.packed.visits[index];
        match visit.form {
            Form::Absent => None,
            Form::Walk | Form::WalkAndStay if !has_arrived => {
                let ((ways, speed), from) = (unpacker.gait(visit), unpacker.origin(index));
                let walked = speed.length_between(unpacker.start((index, false)), moment).min(visit.length());
                let stranded = || (from.world, context.content.atlas.point(from));
                Some(context.router.sample([from, visit.site], ways, walked).unwrap_or_else(stranded))
            }
            _ => Some((visit.site.world, context.content.atlas.point(visit.site))),
        }
    }

    /// No sooner than this, from `moment` on, can she be in one of these worlds. It needs no route.
    pub fn first_in(self, context: Context, worlds: &[WorldId], moment: Moment) -> Option<Moment> {
        if worlds.is_empty() {
            return None;
        }
        let may_enter =
            |ends, ways: &Ways| worlds.iter().any(|&world| context.router.may_enter(world, ends, ways));
        let start = match self {
            Self::Open(plan) => {
                let drawn_in = |at| context.content.atlas.whereabouts(at).0;
                let is_in = |step: &&'a Step| match &step.action {
                    Action::Absent => false,
                    Action::Stay(at, _) => worlds.contains(&drawn_in(at)),
                    Action::Walk(walk) => {
                        [&walk.from, &walk.to].into_iter().any(|end| end.off.is_some())
                            || may_enter([walk.from.site.world, walk.to.site.world], &walk.ways)
                    }
                };
                plan.steps[plan.index_at(moment)..].iter().find(is_in)?.start
            }
            Self::Packed(unpacker, _) => {
                let (visits, current) = (&unpacker.packed.visits, unpacker.half_at(moment));
                let is_in = |&index: &usize| match (visits[index].form, visits[index].site.world) {
                    (Form::Absent, _) => false,
                    (Form::Walk | Form::WalkAndStay, to) if (index, true) != current => {
                        may_enter([unpacker.origin(index).world, to], &unpacker.gait(&visits[index]).0)
                    }
                    (_, world) => worlds.contains(&world),
                };
                unpacker.start(((current.0..visits.len()).find(is_in)?, false))
            }
        };
        Some(start.max(moment))
    }
}
