//! Reads a compiled day: what went wrong in it, where she stood, and which dice it used.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::missed::MissedTrip;
use super::simulator::Simulator;
use crate::content::{BeatId, Block, Place, Reserve, Roaming, Schedule, Timing};
use crate::inspect::scenario::Roll;
use crate::plan::{self, Action, Assignment, Pose, Step};
use crate::space::{PortalId, Position, RouteScope, RoutingState};
use crate::state::{BlockInstance, EntityIx, Origin};
use crate::text::{Code, Name, Span};
use crate::time::{DAY_MINUTES, MINUTE, Moment};

/// Milliseconds since the day began.
pub(crate) type Time = i64;

/// The blocks at which she arrives.
pub(crate) type Arrivals = SmallVec<[*const Block; 8]>;

/// Something that goes wrong in one NPC's day.
#[derive(Clone, Debug)]
pub(crate) struct DayFault {
    pub instance: Option<BlockInstance>,
    pub kind: DayFaultKind,
    /// The start of the step or the meeting that shows it.
    pub at: Time,
    /// It happens, but her other days show that it is not worth a message.
    pub is_excused: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DayFaultKind {
    NoWay {
        from: Position,
        to: Arc<Place>,
        routing: Arc<RoutingState>,
    },
    /// There is a way, but no timetable lets her arrive within the block.
    Missed(MissedTrip),
    LongWait {
        trip: MissedTrip,
        /// What she waits for, unless that is her block.
        portal: Option<PortalId>,
        since: Time,
        /// The block that she left too late, on which the wait may be allowed too.
        left: Option<Span>,
    },
    /// She is still on her way when the block ends.
    Overtaken(TimedTrip),
    /// A schedule of a higher source takes a part of the block, and she does not get there in the rest.
    CutShort {
        trip: TimedTrip,
        /// She is left more than half of the block.
        has_most: bool,
    },
    Late(TimedTrip),
    Teleport {
        from: Position,
        to: Arc<Place>,
    },
    TurnedAway {
        from: Arc<Place>,
        during: Range<Time>,
    },
    /// Another block has her when a meeting begins.
    KeptAway {
        by: BlockInstance,
        arrives: Option<Time>,
    },
    /// She cannot keep up with her leader, who is out of her reach if she `is_blocked`.
    LeftBehind {
        from: Position,
        at: Time,
        is_blocked: bool,
        /// The first portal on her way that is shut to her or keeps a timetable.
        portal: Option<PortalId>,
    },
    NoSchedule,
    Displaced {
        first: Name,
        by: BeatId,
        at: Time,
    },
}

/// A walk that has too little time.
#[derive(Clone, Debug)]
pub(crate) struct TimedTrip {
    pub from: Position,
    pub to: Arc<Place>,
    pub leaves: Time,
    pub arrives: Time,
    pub deadline: Time,
    /// When its block starts.
    pub due: Time,
    /// The block that kept her from leaving sooner.
    pub before: Option<BlockInstance>,
    /// When that block let her go.
    pub freed: Time,
    /// The block that follows the walk.
    pub after: Option<BlockInstance>,
    /// If her way has a timed portal: the last time at which she could have left.
    pub leave_by: Option<Time>,
    /// She waits at a portal on the way.
    pub waits: bool,
}

/// Leaves out the block instances, so that the same walk on two days is equal.
impl PartialEq for TimedTrip {
    fn eq(&self, other: &Self) -> bool {
        (&self.from, &self.to, self.leaves, self.arrives, self.deadline)
            == (&other.from, &other.to, other.leaves, other.arrives, other.deadline)
    }
}

impl TimedTrip {
    /// Returns the block before the walk, if it outranks the walk's own.
    pub fn higher_before(&self, instance: &BlockInstance) -> Option<&BlockInstance> {
        self.before.as_ref().filter(|before| before.outranks(instance))
    }

    /// Returns the block after the walk, if it outranks the walk's own.
    pub fn higher_after(&self, instance: &BlockInstance) -> Option<&BlockInstance> {
        self.after.as_ref().filter(|after| after.outranks(instance))
    }
}

/// A time during which she stands, visible, on one spot.
#[derive(Clone, Debug)]
pub(crate) struct Occupancy {
    pub at: Position,
    pub during: Range<Time>,
    pub instance: Option<BlockInstance>,
    /// She has lost her seat, and stands at her `else`.
    pub is_turned_away: bool,
}

/// A time for which she asks for a spot.
#[derive(Clone, Debug)]
pub(crate) struct ClaimedTime {
    pub place: Arc<Place>,
    pub during: Range<Time>,
    pub instance: BlockInstance,
    pub due: Time,
    /// The shortest of her stays before the claim, during it and after it. A detour that takes less does no harm.
    pub slack: Time,
}

impl DayFault {
    pub fn code(&self) -> Code {
        use Code::{CutShort, Late, NeverArrives, Unreachable};
        let is_meeting = self.instance.as_ref().is_some_and(|instance| instance.block().meeting.is_some());
        match self.kind.code() {
            CutShort | Late | NeverArrives | Unreachable if is_meeting => Code::MissedMeeting,
            code => code,
        }
    }
}

impl DayFaultKind {
    pub fn code(&self) -> Code {
        match self {
            Self::NoWay { .. } | Self::Missed(_) => Code::Unreachable,
            Self::LongWait { .. } => Code::LongWait,
            Self::Overtaken(_) => Code::NeverArrives,
            Self::CutShort { .. } => Code::CutShort,
            Self::Late(_) => Code::Late,
            Self::Teleport { .. } => Code::Teleport,
            Self::TurnedAway { .. } => Code::Overbooked,
            Self::NoSchedule => Code::NoSchedule,
            Self::KeptAway { .. } => Code::MissedMeeting,
            Self::LeftBehind { .. } => Code::LeftBehind,
            Self::Displaced { .. } => Code::EventClash,
        }
    }

    /// Whether one message would be true of both.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::NoWay { to, .. }, Self::NoWay { to: other, .. }) => to == other,
            _ => self == other,
        }
    }

    pub fn trip(&self) -> Option<&TimedTrip> {
        match self {
            Self::Overtaken(trip) | Self::CutShort { trip, .. } | Self::Late(trip) => Some(trip),
            _ => None,
        }
    }

    /// Measures how bad it is. The worst of a cause's cases is shown, so that its fix mends them all.
    pub fn badness(&self) -> Time {
        match self {
            Self::TurnedAway { during, .. } => during.end - during.start,
            // The morning after a missed ferry shows the same fault, but not what to do about it.
            Self::Missed(trip) => trip.leave_by.map_or(0, |_| 1 + trip.leaves),
            Self::LongWait { trip, since, .. } => trip.until - since,
            Self::KeptAway { arrives, .. } => arrives.unwrap_or(Time::MAX),
            Self::LeftBehind { is_blocked, .. } => Time::from(*is_blocked),
            _ => self.trip().map_or(0, |trip| trip.arrives - trip.deadline),
        }
    }
}

impl Simulator<'_> {
    /// Her steps that fill some of today, each with the time that it fills.
    pub fn todays_steps(&self, npc: EntityIx) -> impl Iterator<Item = (&Step, Range<Time>)> {
        let steps = self.plans[npc].steps_of_day(self.state.now.day(), 0);
        steps.map(|(step, during)| (step, self.time(during.start)..self.time(during.end)))
    }

    pub fn time(&self, moment: Moment) -> Time {
        moment.0.saturating_sub(self.dawn().0)
    }

    pub fn faults(&self, npc: EntityIx) -> Vec<DayFault> {
        let (plan, mut faults) = (&self.plans[npc], Vec::new());
        let mut note = |instance: &Option<BlockInstance>, at: Moment, kind: Option<DayFaultKind>| {
            let at = self.time(at);
            faults.extend(kind.map(|kind| DayFault {
                instance: instance.clone(),
                kind,
                at,
                is_excused: false,
            }));
        };
        for (step, during) in self.todays_steps(npc) {
            note(&step.instance, step.start, self.no_way(npc, step).filter(|_| step.round.is_none()));
            note(&step.instance, step.start, self.turned_away(npc, step, during));
        }
        // A patrol may spend no time at a stop that it cannot reach.
        for step in plan.steps.iter().filter(|step| step.round.is_some() && step.start >= self.dawn()) {
            note(&step.instance, step.start, self.no_way(npc, step));
        }
        for (index, pair) in plan.steps.windows(2).enumerate() {
            let [step, next] = pair else { continue };
            // What ends as a new game begins was never played.
            if next.start < self.dawn() || next.start <= Moment::START || self.is_called_off(npc, step, next)
            {
                continue;
            }
            note(&step.instance, step.start, self.too_slow(npc, &plan.steps, index));
            note(&step.instance, step.start, self.missed_on_a_ride(npc, step, next));
            note(&next.instance, next.start, self.teleport(npc, step, next));
        }
        for end in (1..=plan.steps.len()).filter(|_| self.router.has_timed_links()) {
            note(
                &plan.steps[end - 1].instance,
                plan.steps[end - 1].start,
                self.long_wait(npc, &plan.steps[..end]),
            );
        }
        for (instance, trip) in self.never_begun(npc) {
            note(&Some(instance.clone()), instance.start, Some(DayFaultKind::Overtaken(trip)));
        }
        let has_nothing = plan.picks.today.is_empty() && self.state.entities[npc].slots.is_empty();
        note(&None, self.dawn(), has_nothing.then_some(DayFaultKind::NoSchedule));
        for displacement in self.displacements.iter().filter(|displacement| displacement.npc == npc) {
            let (first, by, at) =
                (displacement.displaced.beat.clone(), displacement.by, self.time(displacement.at));
            note(&None, displacement.at, first.map(|first| DayFaultKind::Displaced { first, by, at }));
        }
        faults.extend(self.missed_meetings(npc, &faults));
        faults.extend(self.left_behind(npc));
        faults.retain(|fault| !self.may_be_a_stand_ins(npc, fault));
        faults
    }

    /// Whether the rollover or a clock fact shows that the block she was in, or had set off for, does not apply after all.
    fn is_called_off(&self, npc: EntityIx, step: &Step, next: &Step) -> bool {
        if self.superseded.iter().any(|old| old.npc == npc && old.is_switch && old.at == next.start) {
            return true;
        }
        let Some(instance) =
            step.instance.as_ref().filter(|_| next.start == self.dawn() && !next.carries_on(step))
        else {
            return false;
        };
        let is_its = |picked: &Arc<Schedule>| std::ptr::eq(&*picked.blocks, instance.origin.blocks());
        let has_lapsed = matches!(instance.origin, Origin::Schedule(_))
            && !self.plans[npc].picks.yesterday.iter().any(is_its);
        instance.start >= self.dawn() || has_lapsed && instance.end() > self.dawn()
    }

    fn no_way(&self, npc: EntityIx, step: &Step) -> Option<DayFaultKind> {
        let Action::Stay(at, pose) = &step.action else { return None };
        let instance = step.instance.as_ref()?;
        let (to, is_first_lap) = match (&instance.block().roaming, step.round) {
            _ if *pose == Pose::Blocked => (step.place.as_ref()?, true),
            (Some(Roaming::Patrol(stops)), Some(round)) if round.stop > 0 => {
                let stop = instance.block().stop(round.stop)?;
                (
                    self.state.entities[npc].place(&stop.at).filter(|place| place.at != *at)?,
                    round.stop as usize <= stops.len(),
                )
            }
            _ => return None,
        };
        let leaves = step.start.max(self.dawn());
        match self.missed(npc, instance, (at, to), leaves).filter(|_| instance.block().walk_from.is_none()) {
            // A patrol's later laps leave out a shop that has shut.
            Some(trip) => {
                let leave_by = trip.leave_by.filter(|_| step.round.is_none());
                is_first_lap.then_some(DayFaultKind::Missed(MissedTrip { leave_by, ..trip }))
            }
            None => Some(DayFaultKind::NoWay {
                from: at.clone(),
                to: to.clone(),
                routing: self.routing_at(npc, leaves).clone(),
            }),
        }
    }

    /// Finds the `after` blocks that are over before the walk that they wait for, and so have no step.
    fn never_begun(&self, npc: EntityIx) -> Vec<(BlockInstance, TimedTrip)> {
        let (plan, entity, context) = (&self.plans[npc], &self.state.entities[npc], self.context());
        if !plan.waits_for_walks(entity) {
            return Vec::new();
        }
        let intervals = context.resolve(entity, &plan.picks, plan.step_at(self.state.now));
        let trip = |assignment: Assignment| {
            let (instance, to, step) =
                (assignment.instance?, assignment.place?, plan.step_at(assignment.from));
            let is_lost = instance.block().timing == Timing::After
                && assignment.to < self.state.now.next_rollover()
                && plan.steps.iter().all(|step| step.instance.as_ref() != Some(&instance));
            let ((from, ..), leaves) = step.heading_for().zip(step.arrival()).filter(|_| is_lost)?;
            let length = self.router.length(from, &to.at, &plan.routing, RouteScope::Anywhere)?;
            let arrives = leaves.plus_millis(context.speed(entity, Some(instance.block())).time_for(length));
            let [leaves, arrives, deadline, due] =
                [leaves, arrives, assignment.to, instance.start].map(|moment| self.time(moment));
            let (from, before) = (from.clone(), step.instance.clone());
            Some((
                instance,
                TimedTrip {
                    from,
                    to,
                    leaves,
                    arrives,
                    deadline,
                    due,
                    before,
                    freed: leaves,
                    after: None,
                    leave_by: None,
                    waits: false,
                },
            ))
        };
        context.assignments(entity, &intervals, &plan.claims).into_iter().filter_map(trip).collect()
    }

    fn turned_away(&self, npc: EntityIx, step: &Step, during: Range<Time>) -> Option<DayFaultKind> {
        let instance = step
            .instance
            .as_ref()
            .filter(|instance| step.turned_away && instance.block().otherwise.is_none())?;
        let (claim, _) = self.all_claims(npc).find(|(claim, _)| claim.instance == *instance)?;
        Some(DayFaultKind::TurnedAway { from: claim.first_choice.place.clone(), during })
    }

    /// Returns the fault, if the step at `index` is a walk or a wait that ends late or is cut off.
    fn too_slow(&self, npc: EntityIx, steps: &[Step], index: usize) -> Option<DayFaultKind> {
        let (so_far, step, next) = (&steps[..=index], &steps[index], &steps[index + 1]);
        let (arrives, instance, to) = (step.arrival()?, step.instance.as_ref()?, step.place.as_ref()?);
        let goes_on = next.carries_on(step);
        let is_late = next.stage == plan::BlockProgress::Arrived && next.start > instance.start;
        if goes_on && !(is_late && instance.block().timing == Timing::Arrive) {
            return None;
        }
        // A door that shuts at dawn breaks one journey into two walks.
        let journey = so_far.iter().rev().take_while(|earlier| {
            earlier.instance == step.instance
                && earlier.stage == plan::BlockProgress::Begun
                && earlier.is_travelling()
        });
        let (before, journey) = so_far.split_at(so_far.len() - journey.count());
        let first = journey.first()?;
        let (sets_off, leaves) = (first.start, first.walk().map_or(first.start, |walk| walk.depart));
        let (from, deadline) =
            (self.context().position(first, leaves)?, if goes_on { instance.start } else { next.start });
        let left = before.last().and_then(|left| left.instance.as_ref());
        // She leaves for an `arrive` block from the one before it, which a higher one may have put off.
        let put_off = left
            .filter(|left| instance.block().timing == Timing::Arrive && !left.outranks(instance))
            .and_then(|left| {
                let index = before.iter().rposition(|step| step.instance.as_ref() != Some(left))?;
                let higher = before[index].instance.as_ref().filter(|higher| higher.outranks(instance))?;
                Some((higher, before[index + 1].start)).filter(|&(_, ended)| ended > left.start)
            });
        let trip = TimedTrip {
            // Last night's ferry is no answer to being a little late.
            leave_by: self
                .leave_by(npc, instance, [&from, &to.at], leaves, deadline)
                .filter(|&by| self.time(leaves) - by < plan::LONG_WAIT),
            waits: journey.iter().any(|step| matches!(step.action, Action::Wait(..))),
            from,
            to: to.clone(),
            leaves: self.time(leaves),
            arrives: self.time(arrives),
            deadline: self.time(deadline),
            due: self.time(instance.start),
            before: put_off.map(|(higher, _)| higher).or(left).cloned(),
            freed: self.time(put_off.map_or(leaves, |(_, ended)| ended)),
            after: next.instance.clone(),
        };
        let is_called_away = match &instance.origin {
            Origin::Override(active) if !active.what.daily => next.start < active.until,
            _ => trip.higher_after(instance).is_some(),
        };
        let has_waited = instance.block().timing == Timing::After && trip.higher_before(instance).is_none();
        if (sets_off <= instance.start || has_waited) && (goes_on || !is_called_away) {
            return Some(if goes_on { DayFaultKind::Late(trip) } else { DayFaultKind::Overtaken(trip) });
        }
        // A beat may take her from anything. Of a block that spans the rollover, one day shows only a part.
        let is_planned = |instance: &BlockInstance| matches!(instance.origin, Origin::Schedule(_));
        let is_cut = (sets_off <= instance.start || trip.higher_before(instance).is_some())
            && [Some(instance), trip.higher_before(instance), trip.higher_after(instance)]
                .into_iter()
                .flatten()
                .all(is_planned)
            && instance.start >= self.dawn()
            && (!is_called_away || instance.block().start + instance.block().minutes <= DAY_MINUTES);
        let arrives =
            |other: &Step| other.stage == plan::BlockProgress::Arrived && other.instance == step.instance;
        let has_most = 2 * (next.start.0 - sets_off.0) > i64::from(instance.block().minutes) * MINUTE;
        (is_cut && !goes_on && !steps.iter().any(arrives))
            .then_some(DayFaultKind::CutShort { trip, has_most })
    }

    fn teleport(&self, npc: EntityIx, step: &Step, next: &Step) -> Option<DayFaultKind> {
        let instance = next
            .instance
            .as_ref()
            .filter(|instance| instance.origin.is_open_ended() && !next.carries_on(step))?;
        if next.start == self.dawn() && (instance.start < self.dawn() || self.content.resets_at_rollover) {
            // The town is reset, or another of yesterday's lists has come to apply and she walks to where that ends.
            return None;
        }
        let start = instance.block().walk_from.as_ref().or(instance.block().at.first())?;
        let to = self.state.entities[npc].place(start)?;
        // A command that is overtaken is at fault itself, so it counts as having ended where it should.
        let from = match &step.action {
            Action::Walk(walk) => &walk.to,
            Action::Stay(at, _) | Action::Wait(at, _) => at,
            Action::Absent => return None,
        };
        let ends = (from.site, to.at.site);
        let is_across_a_portal = || {
            let mut portals = self.content.atlas.portals().iter();
            portals.any(|portal| {
                (portal.from, portal.to) == ends || !portal.one_way && (portal.to, portal.from) == ends
            })
        };
        (*from != to.at && !is_across_a_portal())
            .then(|| DayFaultKind::Teleport { from: from.clone(), to: to.clone() })
    }

    /// Lists where she stands still. Gaps count only if `idles_in_place`, which says that no roaming or reserved spot
    /// can have left her elsewhere.
    pub fn occupancies(&self, npc: EntityIx, idles_in_place: bool) -> Vec<Occupancy> {
        let occupancy = |(step, during): (&Step, _)| {
            let Action::Stay(at, pose) = &step.action else { return None };
            let counts = match &step.instance {
                Some(instance) => *pose == Pose::Performing && instance.block().roaming.is_none(),
                None => idles_in_place,
            };
            let counts = counts && !self.is_beside_a_stand_in(npc, step);
            (counts && step.look.visible && !Range::is_empty(&during)).then(|| Occupancy {
                at: at.clone(),
                during,
                instance: step.instance.clone(),
                is_turned_away: step.turned_away,
            })
        };
        // About every other step is a walk.
        let mut occupancies = Vec::with_capacity(self.plans[npc].steps.len() / 2 + 1);
        occupancies.extend(self.todays_steps(npc).filter_map(occupancy));
        occupancies
    }

    pub fn arrivals(&self, npc: EntityIx) -> Arrivals {
        let plan = &self.plans[npc];
        let steps = plan.steps[plan.index_at(self.dawn().plus_millis(-1))..].iter();
        let arrived = steps.filter(|step| {
            step.stage == plan::BlockProgress::Arrived && step.round.is_none_or(|round| round.stop == 0)
        });
        arrived.flat_map(|step| &step.instance).map(|instance| std::ptr::from_ref(instance.block())).collect()
    }

    pub fn claims(&self, npc: EntityIx) -> Vec<ClaimedTime> {
        let claims = self.all_claims(npc).filter(|(claim, _)| claim.from < self.state.now.next_rollover());
        let within_reach = claims.filter(|(claim, _)| {
            claim.first_choice.out_of_reach.len() < claim.first_choice.place.spots.len()
        });
        let claimed_time = |(claim, during): (&plan::Claim, Range<Moment>)| ClaimedTime {
            place: claim.first_choice.place.clone(),
            during: self.time(during.start)..self.time(during.end),
            instance: claim.instance.clone(),
            due: self.time(claim.instance.start),
            slack: self.slack(npc, &claim.instance),
        };
        within_reach.map(claimed_time).collect()
    }

    fn slack(&self, npc: EntityIx, instance: &BlockInstance) -> Time {
        let stays = self.todays_steps(npc).filter(|(step, _)| !step.is_travelling());
        let stays =
            Vec::from_iter(stays.map(|(step, during)| (step.instance.as_ref(), during.end - during.start)));
        let is_its = |(own, _): &(Option<&BlockInstance>, Time)| *own == Some(instance);
        let Some((first, last)) = stays.iter().position(is_its).zip(stays.iter().rposition(is_its)) else {
            return 0;
        };
        // A gap gives her no time for the next walk.
        let next = stays[last + 1..]
            .iter()
            .position(|(own, _)| own.is_some())
            .map_or(last, |later| last + 1 + later);
        stays[first.saturating_sub(1)..=next].iter().map(|&(_, time)| time).min().unwrap_or(0)
    }

    /// The `one_of`s that the day depends on, each with how many choices it has.
    pub fn choices_used(&self, npc: EntityIx) -> Vec<(Roll, u32)> {
        let (id, instances) =
            (self.state.entities[npc].id(), self.todays_steps(npc).flat_map(|(step, _)| &step.instance));
        let choices = instances
            .map(|instance| (instance, instance.block().at.len() as u32))
            .filter(|&(_, count)| count > 1);
        choices.map(|(instance, count)| (Roll::choice(id, instance, self.state.now), count)).collect()
    }
}

impl Occupancy {
    /// Returns a key that is the same on every day with this occupancy.
    pub fn identity(&self) -> (Position, Range<Time>, Option<*const Block>) {
        (
            self.at.clone(),
            self.during.clone(),
            self.instance.as_ref().map(|instance| std::ptr::from_ref(instance.block())),
        )
    }

    /// For two on one spot. Two who both reserve are kept apart by the compile, or have agreed to share.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.during.start < other.during.end
            && other.during.start < self.during.end
            && !(self.is_reserved() && other.is_reserved())
    }

    pub fn is_reserved(&self) -> bool {
        !self.is_turned_away
            && self.instance.as_ref().is_some_and(|instance| instance.block().reserve != Reserve::None)
    }
}
