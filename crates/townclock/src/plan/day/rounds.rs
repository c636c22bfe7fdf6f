//! The strolls or laps that follow one stay. Their steps are made when somebody looks.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::stops::{Stops, Visit};
use super::strolls::Strolls;
use crate::content::Speed;
use crate::plan::{Action, Pose, RoamProgress, Step, Walk};
use crate::space::{Position, RouteScope, RoutingState, WorldId};
use crate::time::{DAY_MINUTES, Moment};

/// The stops that follow one stay, each as soon as she leaves the one before.
#[derive(Debug)]
pub(crate) struct Rounds {
    /// It is `None` if she never takes a step.
    pub manner: Option<Manner>,
    pub course: Course,
    /// The visits that were last looked at. The clock moves forwards, so the next look goes on from them.
    seen: Mutex<Option<Box<Latest>>>,
}

/// What all the walks of a round have in common.
pub(crate) type Manner = (Arc<RoutingState>, Speed, RouteScope);

#[derive(Debug)]
pub(crate) enum Course {
    Listed(Stops<Position>),
    /// So many strolls, just as the dice give them. She leaves the last when it `ends`.
    Rolled {
        strolls: Strolls,
        count: u32,
        ends: Moment,
    },
}

/// The last visit that she walked to, and the last after it that she did not.
type Latest = [Option<Visit<Position>>; 2];

impl Rounds {
    fn new(manner: Option<Manner>, course: Course) -> Self {
        Self { manner, course, seen: Mutex::default() }
    }

    pub fn rolled(strolls: Strolls, manner: Manner, count: u32, ends: Moment) -> Self {
        Self::new(Some(manner), Course::Rolled { strolls, count, ends })
    }

    /// Folds as many as it can of the steps after the first, which must be a stay at a stop. It also returns how many.
    ///
    /// Whole laps may be missing between two stays, if they are like the lap before. So may strolls, but only before a
    /// stay from the index `laid_from` on, since nothing checks them.
    pub(in crate::plan) fn fold(
        steps: &[Step],
        strolls: Option<Strolls>,
        laid_from: usize,
    ) -> Option<(Self, usize)> {
        let stay = steps.first()?;
        let ends = stop_of(stay)?.1.leaves?;
        let listed = Self::new(None, Course::Listed(Stops::new(stay.instance.as_ref()?.stops_in_lap())));
        let Some(strolls) = strolls else { return listed.filled(steps, laid_from) };
        let own = &steps[..steps.iter().take_while(|step| step.walk().is_none()).count()];
        let manner = |walk: &Arc<Walk>| (walk.routing.clone(), walk.speed, RouteScope::OwnWorld);
        let rolled = steps.get(own.len()).and_then(Step::walk).map(manner);
        // A listed walk could run on into strolls that are missing, and the same day would then fold in two ways.
        rolled
            .and_then(|manner| Self::rolled(strolls, manner, 0, ends).filled(steps, laid_from))
            .or_else(|| listed.filled(own, laid_from))
    }

    fn filled(mut self, steps: &[Step], laid_from: usize) -> Option<(Self, usize)> {
        let ((mut from, mut round), mut folded) = (stop_of(&steps[0])?, 0);
        while let Some(first) = steps.get(folded + 1) {
            let taken = if first.walk().is_some() { 2 } else { 1 };
            let Some((to, next)) = steps.get(folded + taken).and_then(stop_of) else { break };
            let own = &steps[folded + 1..=folded + taken];
            if !own.iter().all(|step| is_in_same_round(step, &steps[0])) {
                break;
            }
            let visit = Visit {
                from: from.clone(),
                to: to.clone(),
                length: first.walk().map_or(0, |walk| walk.length),
                depart: first.start,
                arrival: own[taken - 1].start,
                round: next,
            };
            let added = match next.stop.saturating_sub(round.stop) {
                1 => self.push(&visit, first, round),
                missing @ 2.. if taken == 1 => {
                    self.fill_in(missing, [&steps[0], first], folded + 1 >= laid_from)
                }
                _ => None,
            };
            if added.is_none() {
                break;
            }
            (from, round, folded) = (to, next, folded + taken);
        }
        if let Course::Listed(stops) = &mut self.course {
            stops.places.shrink_to_fit();
            stops.listed.shrink_to_fit();
        }
        (folded > 0).then_some((self, folded))
    }

    /// Adds a visit, if [`steps_of`](Self::steps_of) would give its `first` step back. It follows the round `before`.
    fn push(&mut self, visit: &Visit<Position>, first: &Step, before: RoamProgress) -> Option<()> {
        let is_in_turn = before.leaves == Some(visit.depart)
            && [before.lap_start, visit.depart].contains(&visit.round.lap_start);
        is_in_turn.then_some(())?;
        let mut manner = self.manner.clone();
        if let Some(walk) = first.walk() {
            let Walk { from, to, depart, speed, routing, roam, length, journey, route: _ } = &**walk;
            let own = (routing.clone(), *speed, *roam);
            let is_plain = (from, to, *depart, walk.arrival())
                == (&visit.from, &visit.to, visit.depart, visit.arrival)
                && (*length > 0 && journey.is_none())
                && first.round == Some(RoamProgress { leaves: None, ..visit.round })
                && *manner.get_or_insert_with(|| own.clone()) == own;
            is_plain.then_some(())?;
        }
        match &mut self.course {
            Course::Listed(stops) => stops.push(visit)?,
            Course::Rolled { strolls, count, ends } => {
                let (routing, speed, _) = manner.as_ref()?;
                strolls.visit(&visit.from, before, routing, *speed).filter(|rolled| rolled == visit)?;
                (*count, *ends) = (*count + 1, visit.round.leaves?);
            }
        }
        self.manner = manner;
        Some(())
    }

    /// Adds so many stops that have no steps, if they lead from the first stay to a `later` one.
    fn fill_in(&mut self, missing: u32, [stay, later]: [&Step; 2], is_just_laid: bool) -> Option<()> {
        let (at, round) = stop_of(later)?;
        let stops = match &mut self.course {
            Course::Listed(stops) => stops,
            Course::Rolled { count, ends, .. } => {
                (*count, *ends) = (count.checked_add(missing).filter(|_| is_just_laid)?, round.leaves?);
                return Some(());
            }
        };
        (missing <= stops.lap.saturating_mul(DAY_MINUTES)).then_some(())?;
        stops.count = stops.count.checked_add(missing)?;
        let leads_there = |last: Visit<_>| (last.arrival, &last.to, last.round) == (later.start, at, round);
        let is_right = self.visits(stay).last().is_some_and(leads_there);
        if let Course::Listed(stops) = &mut self.course
            && !is_right
        {
            stops.count -= missing;
        }
        is_right.then_some(())
    }

    /// `stay` is the step that the rounds follow.
    pub fn visits<'a>(&'a self, stay: &'a Step) -> impl Iterator<Item = Visit<Position>> + 'a {
        std::iter::successors(self.visit_after(stay, None), |last| self.visit_after(stay, Some(last)))
    }

    fn visit_after(&self, stay: &Step, last: Option<&Visit<Position>>) -> Option<Visit<Position>> {
        let first = stop_of(stay)?;
        let (from, round) = last.map_or(first, |last| (&last.to, last.round));
        let (index, speed) = (round.stop - first.1.stop, self.manner.as_ref().map_or(Speed(1), |own| own.1));
        match &self.course {
            Course::Listed(stops) if index < stops.count => stops.visit(index, from, round, speed),
            Course::Rolled { strolls, count, .. } if index < *count => {
                strolls.visit(from, round, &self.manner.as_ref()?.0, speed)
            }
            _ => None,
        }
    }

    /// Of the stops that she has set off for by `moment`, the last that she walked to, and the very last.
    pub fn latest(&self, stay: &Step, moment: Moment) -> impl Iterator<Item = Visit<Position>> + use<> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = &mut **seen.get_or_insert_default();
        if latest.iter().flatten().any(|visit| visit.depart > moment) {
            *latest = Latest::default();
        }
        loop {
            let last = latest.iter().flatten().last();
            let leaves = last.map_or(stay.round, |last| Some(last.round)).and_then(|round| round.leaves);
            match leaves.filter(|&leaves| leaves <= moment).and_then(|_| self.visit_after(stay, last)) {
                Some(visit) if visit.length > 0 => *latest = [Some(visit), None],
                Some(visit) => latest[1] = Some(visit),
                None => return latest.clone().into_iter().flatten(),
            }
        }
    }

    /// The worlds that its stops lie in.
    pub fn worlds(&self) -> impl Iterator<Item = WorldId> {
        let (places, area) = match &self.course {
            Course::Listed(stops) => (&stops.places[..], None),
            Course::Rolled { strolls, .. } => (&[][..], Some(strolls.world())),
        };
        places.iter().map(|at| at.site.world).chain(area)
    }

    /// The walk to a stop, if there is one, and the stay there.
    pub fn steps_of(&self, visit: Visit<Position>, stay: &Step) -> impl Iterator<Item = Step> + use<> {
        let Visit { from, to, length, depart, arrival, round } = visit;
        let step = |start, action, round| Step { start, action, round: Some(round), ..stay.clone() };
        let walk = self.manner.clone().filter(|_| length > 0).map(|(routing, speed, roam)| {
            let (to, route) = (to.clone(), OnceLock::new());
            let walk = Walk { from, to, depart, speed, routing, roam, length, journey: None, route };
            step(depart, Action::Walk(walk.into()), RoamProgress { leaves: None, ..round })
        });
        walk.into_iter().chain([step(arrival, Action::Stay(to, Pose::Performing), round)])
    }
}

/// Where she is and how far she has got, if the step is a stay at a stop.
fn stop_of(step: &Step) -> Option<(&Position, RoamProgress)> {
    let Action::Stay(at, Pose::Performing) = &step.action else { return None };
    Some((at, step.round.filter(|round| round.leaves.is_some())?))
}

fn is_in_same_round(step: &Step, other: &Step) -> bool {
    let Step {
        stage,
        look,
        look_unless_held,
        instance: _,
        place: _,
        spot: _,
        turned_away: _,
        is_behind: _,
        start: _,
        action: _,
        round: _,
    } = step;
    step.has_aim_of(other)
        && (stage, look, look_unless_held) == (&other.stage, &other.look, &other.look_unless_held)
}
