//! Reads a compiled day: what went wrong in it, where she stood, and what else could have changed it.

use std::ops::Range;
use std::sync::Arc;

use super::casting::source_index;
use super::stage::Stage;
use crate::content::{BeatId, Block, Place, Reserve, Roaming, Timing};
use crate::plan::{self, Action, Pose, Step};
use crate::space::{PortalId, Position, Roam, Ways};
use crate::state::{Duty, EntityIx, Origin, Roll};
use crate::text::{Code, Name};
use crate::time::{DAY_MINUTES, MINUTE, Moment};

/// Milliseconds since the day began.
pub(super) type Time = i64;

/// For each authored source, a bit for each block at which she arrives. The 65th shares the first's.
pub(super) type Arrivals = [u64; 3];

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub duty: Option<Duty>,
    pub trouble: Trouble,
    /// It happens, but her other days show that it is not worth a message.
    pub is_excused: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Trouble {
    NoWay {
        from: Position,
        to: Arc<Place>,
        ways: Arc<Ways>,
    },
    /// She is still on her way when the block ends.
    Overtaken(Trip),
    /// A schedule of a higher source takes a part of the block, and she does not get there in the rest.
    CutShort {
        trip: Trip,
        /// The rest is the larger part.
        has_most: bool,
    },
    Late(Trip),
    Teleport {
        from: Position,
        to: Arc<Place>,
    },
    TurnedAway {
        from: Arc<Place>,
        during: Range<Time>,
    },
    NoSchedule,
    Ousted {
        first: Name,
        by: BeatId,
        at: Time,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Trip {
    pub from: Position,
    pub to: Arc<Place>,
    pub leaves: Time,
    pub arrives: Time,
    pub deadline: Time,
    /// When its block starts.
    pub due: Time,
    /// What kept her from leaving sooner, and until when.
    pub before: Option<Duty>,
    pub freed: Time,
    /// What she does at its end.
    pub after: Option<Duty>,
}

/// Duties tell days apart, and so are left out.
impl PartialEq for Trip {
    fn eq(&self, other: &Self) -> bool {
        (&self.from, &self.to, self.leaves, self.arrives, self.deadline)
            == (&other.from, &other.to, other.leaves, other.arrives, other.deadline)
    }
}

impl Trip {
    /// The higher duty that she could not leave sooner.
    pub fn keeper(&self, duty: &Duty) -> Option<&Duty> {
        self.before.as_ref().filter(|before| before.outranks(duty))
    }

    /// The higher duty that ends the walk.
    pub fn caller(&self, duty: &Duty) -> Option<&Duty> {
        self.after.as_ref().filter(|after| after.outranks(duty))
    }
}

/// A time during which she stands in sight on one spot.
#[derive(Clone, Debug)]
pub(super) struct Stand {
    pub at: Position,
    pub during: Range<Time>,
    pub duty: Option<Duty>,
}

/// A time for which she asks for a spot.
#[derive(Clone, Debug)]
pub(super) struct Wish {
    pub place: Arc<Place>,
    pub during: Range<Time>,
    pub duty: Duty,
    pub due: Time,
}

impl Trouble {
    pub fn code(&self) -> Code {
        match self {
            Self::NoWay { .. } => Code::Unreachable,
            Self::Overtaken(_) => Code::NeverArrives,
            Self::CutShort { .. } => Code::CutShort,
            Self::Late(_) => Code::Late,
            Self::Teleport { .. } => Code::Teleport,
            Self::TurnedAway { .. } => Code::Overbooked,
            Self::NoSchedule => Code::NoSchedule,
            Self::Ousted { .. } => Code::EventClash,
        }
    }

    /// Whether one message would be true of both.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::NoWay { to, .. }, Self::NoWay { to: other, .. }) => to == other,
            _ => self == other,
        }
    }

    pub fn trip(&self) -> Option<&Trip> {
        match self {
            Self::Overtaken(trip) | Self::CutShort { trip, .. } | Self::Late(trip) => Some(trip),
            _ => None,
        }
    }

    /// Of one cause's cases, the worst is shown, so that its fix mends them all.
    pub fn badness(&self) -> Time {
        match self {
            Self::TurnedAway { during, .. } => during.end - during.start,
            _ => self.trip().map_or(0, |trip| trip.arrives - trip.deadline),
        }
    }
}

impl Stage<'_> {
    /// Her steps that fill some of today, each with the time that it fills.
    fn todays_steps(&self, npc: EntityIx) -> impl Iterator<Item = (&Step, Range<Time>)> {
        let steps = self.plans[npc].steps_of_day(self.state.now.day());
        steps.map(|(step, during)| (step, self.time(during.start)..self.time(during.end)))
    }

    fn time(&self, moment: Moment) -> Time {
        moment.0 - self.dawn().0
    }

    pub fn faults(&self, npc: EntityIx) -> Vec<Fault> {
        let (plan, mut faults) = (&self.plans[npc], Vec::new());
        let mut note = |duty: &Option<Duty>, trouble: Option<Trouble>| {
            faults.extend(trouble.map(|trouble| Fault { duty: duty.clone(), trouble, is_excused: false }));
        };
        for (step, during) in self.todays_steps(npc) {
            note(&step.duty, self.no_way(npc, step).filter(|_| step.round.is_none()));
            note(&step.duty, self.turned_away(npc, step, during));
        }
        // A patrol may spend no time at a stop that it cannot reach.
        for step in plan.steps.iter().filter(|step| step.round.is_some() && step.start >= self.dawn()) {
            note(&step.duty, self.no_way(npc, step));
        }
        for (index, pair) in plan.steps.windows(2).enumerate() {
            let [step, next] = pair else { continue };
            note(&step.duty, self.too_slow(&plan.steps, index));
            note(&next.duty, self.teleport(npc, step, next));
        }
        let has_nothing =
            plan.picks.today.iter().all(Option::is_none) && self.state.entities[npc].slots.is_empty();
        note(&None, has_nothing.then_some(Trouble::NoSchedule));
        for ousting in self.oustings.iter().filter(|ousting| ousting.npc == npc) {
            let (first, by, at) = (ousting.ousted.beat.clone(), ousting.by, self.time(ousting.at));
            note(&None, first.map(|first| Trouble::Ousted { first, by, at }));
        }
        faults
    }

    fn no_way(&self, npc: EntityIx, step: &Step) -> Option<Trouble> {
        let Action::Stay(at, pose) = &step.action else { return None };
        let to = match (&step.duty.as_ref()?.block().roaming, step.round) {
            _ if *pose == Pose::Blocked => step.place.as_ref()?,
            (Some(Roaming::Patrol(stops)), Some(round)) if round.stop > 0 => {
                let stop = &stops[(round.stop as usize - 1) % stops.len()];
                self.state.entities[npc].place(&stop.at).filter(|place| place.at != *at)?
            }
            _ => return None,
        };
        Some(Trouble::NoWay { from: at.clone(), to: to.clone(), ways: self.plans[npc].ways.clone() })
    }

    fn turned_away(&self, npc: EntityIx, step: &Step, during: Range<Time>) -> Option<Trouble> {
        let duty = step.duty.as_ref().filter(|duty| step.turned_away && duty.block().otherwise.is_none())?;
        let claim = self.plans[npc].claims.iter().find(|claim| claim.duty == *duty)?;
        Some(Trouble::TurnedAway { from: claim.wish.place.clone(), during })
    }

    /// What is wrong with the way in which one step, if it is a walk, ends.
    fn too_slow(&self, steps: &[Step], index: usize) -> Option<Trouble> {
        let (so_far, step, next) = (&steps[..=index], &steps[index], &steps[index + 1]);
        let (walk, duty, to) = (step.walk()?, step.duty.as_ref()?, step.place.as_ref()?);
        let goes_on = next.duty == step.duty;
        let is_late = next.stage == plan::Stage::Arrived && next.start > duty.start;
        if goes_on && !(is_late && duty.block().timing == Timing::Arrive) {
            return None;
        }
        // A door that shuts at dawn breaks one journey into two walks.
        let journey = so_far.iter().rev().take_while(|earlier| {
            earlier.duty == step.duty && earlier.stage == plan::Stage::Begun && earlier.walk().is_some()
        });
        let (before, journey) = so_far.split_at(so_far.len() - journey.count());
        let (sets_off, first) = (journey.first()?.start, journey.first()?.walk()?);
        let left = before.last().and_then(|left| left.duty.as_ref());
        // She leaves for an `arrive` block from the one before it, which a higher one may have put off.
        let put_off = left
            .filter(|left| duty.block().timing == Timing::Arrive && !left.outranks(duty))
            .and_then(|left| {
                let index = before.iter().rposition(|step| step.duty.as_ref() != Some(left))?;
                let higher = before[index].duty.as_ref().filter(|higher| higher.outranks(duty))?;
                Some((higher, before[index + 1].start)).filter(|&(_, ended)| ended > left.start)
            });
        let trip = Trip {
            from: first.from.clone(),
            to: to.clone(),
            leaves: self.time(first.depart),
            arrives: self.time(walk.arrival()),
            deadline: self.time(if goes_on { duty.start } else { next.start }),
            due: self.time(duty.start),
            before: put_off.map(|(higher, _)| higher).or(left).cloned(),
            freed: self.time(put_off.map_or(first.depart, |(_, ended)| ended)),
            after: next.duty.clone(),
        };
        let is_called_away = match &duty.origin {
            Origin::Order(order) if !order.what.daily => next.start < order.until,
            _ => trip.caller(duty).is_some(),
        };
        if sets_off <= duty.start && (goes_on || !is_called_away) {
            return Some(if goes_on { Trouble::Late(trip) } else { Trouble::Overtaken(trip) });
        }
        // A beat may take her from anything. Of a block that spans the rollover, one day shows only a part.
        let is_planned = |duty: &Duty| matches!(duty.origin, Origin::Schedule(_));
        let is_cut = (sets_off <= duty.start || trip.keeper(duty).is_some())
            && [Some(duty), trip.keeper(duty), trip.caller(duty)].into_iter().flatten().all(is_planned)
            && duty.start >= self.dawn()
            && (!is_called_away || duty.block().start + duty.block().minutes <= DAY_MINUTES);
        let arrives = |other: &Step| other.stage == plan::Stage::Arrived && other.duty == step.duty;
        let has_most = 2 * (next.start.0 - sets_off.0) > i64::from(duty.block().minutes) * MINUTE;
        (is_cut && !goes_on && !steps.iter().any(arrives)).then_some(Trouble::CutShort { trip, has_most })
    }

    fn teleport(&self, npc: EntityIx, step: &Step, next: &Step) -> Option<Trouble> {
        let duty = next.duty.as_ref().filter(|duty| duty.origin.is_open_ended() && step.duty != next.duty)?;
        let start = duty.block().walk_from.as_ref().or(duty.block().at.first())?;
        let to = self.state.entities[npc].place(start).filter(|_| next.start > Moment::START)?;
        // A command that is overtaken is at fault itself, so it counts as having ended where it should.
        let from = match &step.action {
            Action::Walk(walk) => &walk.to,
            Action::Stay(at, _) => at,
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
            .then(|| Trouble::Teleport { from: from.clone(), to: to.clone() })
    }

    /// `idles_in_place` says that in a gap she stands just where the proof has her.
    pub fn stands(&self, npc: EntityIx, idles_in_place: bool) -> Vec<Stand> {
        let stand = |(step, during): (&Step, _)| {
            let Action::Stay(at, pose) = &step.action else { return None };
            let counts = match &step.duty {
                Some(duty) => *pose == Pose::Performing && duty.block().roaming.is_none(),
                None => idles_in_place,
            };
            (counts && step.look.visible && !Range::is_empty(&during)).then(|| Stand {
                at: at.clone(),
                during,
                duty: step.duty.clone(),
            })
        };
        let mut stands = Vec::with_capacity(self.plans[npc].steps.len());
        stands.extend(self.todays_steps(npc).filter_map(stand));
        stands
    }

    pub fn arrivals(&self, npc: EntityIx) -> Arrivals {
        let mut arrivals = Arrivals::default();
        for step in self.plans[npc].steps.iter().filter(|step| step.stage == plan::Stage::Arrived) {
            if let Some(Duty { origin: Origin::Schedule(schedule), index, .. }) = &step.duty {
                arrivals[source_index(schedule)] |= 1 << (index % 64);
            }
        }
        arrivals
    }

    pub fn wishes(&self, npc: EntityIx) -> Vec<Wish> {
        let claims = self.plans[npc].claims.iter();
        let within_reach =
            claims.filter(|claim| claim.wish.out_of_reach.len() < claim.wish.place.spots.len());
        let wish = |claim: &plan::Claim| Wish {
            place: claim.wish.place.clone(),
            during: self.time(claim.from)..self.time(claim.to),
            duty: claim.duty.clone(),
            due: self.time(claim.duty.start),
        };
        within_reach.map(wish).collect()
    }

    /// The doors with a condition that the day went through, or counted on. Shutting any other changes nothing.
    pub fn doors_used(&self, npc: EntityIx) -> Vec<PortalId> {
        let plan = &self.plans[npc];
        let mut used = Vec::with_capacity(2 * plan.steps.len());
        for (step, _) in self.todays_steps(npc) {
            if let Some(walk) = step.walk().filter(|walk| walk.roam == Roam::Anywhere) {
                used.extend(self.router.portals(&walk.from, &walk.to, &walk.ways));
            }
        }
        if !plan.claims.is_empty() {
            let mut positions =
                self.todays_steps(npc).map(|(step, _)| self.context().position(step, self.dawn()));
            let here =
                self.context().position(&plan.steps[0], self.dawn()).or_else(|| positions.find_map(|at| at));
            let requests = plan.claims.iter().flat_map(|claim| claim.fallback.iter().chain([&claim.wish]));
            for (here, request) in here.iter().cycle().zip(requests) {
                request
                    .place
                    .spots
                    .iter()
                    .for_each(|spot| used.extend(self.router.portals(here, spot, &plan.ways)));
            }
        }
        used.retain(|portal| self.content.doors[portal.0 as usize].when.is_some());
        used
    }

    /// The `one_of`s that the day depends on, each with how many choices it has.
    pub fn choices_used(&self, npc: EntityIx) -> Vec<(Roll, u32)> {
        let (id, duties) =
            (self.state.entities[npc].id(), self.todays_steps(npc).flat_map(|(step, _)| &step.duty));
        let choices = duties.map(|duty| (duty, duty.block().at.len() as u32)).filter(|&(_, count)| count > 1);
        choices.map(|(duty, count)| (Roll::choice(id, duty, self.state.now), count)).collect()
    }
}

impl Stand {
    /// The same on every day that has this stand.
    pub fn identity(&self) -> (Position, Range<Time>, Option<*const Block>) {
        (
            self.at.clone(),
            self.during.clone(),
            self.duty.as_ref().map(|duty| std::ptr::from_ref(duty.block())),
        )
    }

    pub fn is_reserved(&self) -> bool {
        self.duty.as_ref().is_some_and(|duty| duty.block().reserve != Reserve::None)
    }
}
