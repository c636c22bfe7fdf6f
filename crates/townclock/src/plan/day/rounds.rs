//! Strolls and laps in five bytes a stop, or none for a lap that repeats. Their steps are made when somebody looks.

use std::sync::{Arc, OnceLock};

use crate::content::Speed;
use crate::plan::{Action, Plan, Pose, RoamProgress, Step, Walk};
use crate::space::{Length, Position, RouteScope, RoutingState};
use crate::time::{DAY_MINUTES, Moment};

/// A day whose rounds are folded away.
#[derive(Debug)]
pub(crate) struct FoldedPlan {
    /// The steps that are not in `rounds`. Those that are differ from the stay before them only in where she is.
    pub outline: Plan,
    pub rounds: Box<[Rounds]>,
    /// The whole day, once somebody has looked at it closely.
    pub(in crate::plan) opened: OnceLock<Box<Plan>>,
}

/// The stops that follow one stay, each as soon as she leaves the one before.
#[derive(Debug)]
pub(crate) struct Rounds {
    /// The index of that stay in the outline.
    pub after: usize,
    /// It is `None` if she never takes a step.
    pub manner: Option<(Arc<RoutingState>, Speed, RouteScope)>,
    pub stops: Stops<Position>,
}

#[derive(Debug, Default)]
pub(crate) struct Stops<P> {
    pub places: Vec<P>,
    pub lengths: Vec<Length>,
    /// The first stops. Each later one is as the one `lap` before it.
    pub listed: Vec<Stop>,
    pub lap: u32,
    pub count: u32,
}

/// An index into `places`, one into `lengths`, and three little-endian bytes: twice her wait in milliseconds, and one more
/// if the walk to it begins a lap. Saves hold these bytes.
pub(crate) type Stop = [u8; 5];

/// One stop, with its times worked out.
pub(crate) struct Visit<'a, P> {
    pub from: &'a P,
    pub to: &'a P,
    /// She does not walk if it is 0.
    pub length: Length,
    pub depart: Moment,
    pub arrival: Moment,
    /// As it is once she has arrived.
    pub round: RoamProgress,
}

impl<P: Clone + PartialEq> Stops<P> {
    /// `round` is that of the stay at `from` which they follow. The list ends early if the stops are not sound.
    pub fn visits<'a>(
        &'a self,
        mut from: &'a P,
        mut round: RoamProgress,
        speed: Speed,
    ) -> impl Iterator<Item = Visit<'a, P>> {
        (0..self.count).map_while(move |index| {
            let [place, length, a, b, c] = self.get(index)?;
            let (to, length) =
                (self.places.get(usize::from(place))?, *self.lengths.get(usize::from(length))?);
            let (depart, wait) = (round.leaves?, i64::from(u32::from_le_bytes([a, b, c, 0])));
            let arrival = depart.plus_millis(speed.time_for(length));
            let lap_start = if wait % 2 == 1 { depart } else { round.lap_start };
            round = RoamProgress {
                stop: round.stop.checked_add(1)?,
                lap_start,
                leaves: Some(arrival.plus_millis(wait / 2)),
            };
            Some(Visit { from: std::mem::replace(&mut from, to), to, length, depart, arrival, round })
        })
    }

    fn get(&self, index: u32) -> Option<Stop> {
        let (index, listed, lap) = (index as usize, self.listed.len(), self.lap as usize);
        let repeated = || listed.checked_sub(lap)?.checked_add((index - listed).checked_rem(lap)?);
        self.listed.get(if index < listed { index } else { repeated()? }).copied()
    }

    /// Returns `None` if the stop does not fit its bytes.
    fn push(&mut self, visit: &Visit<P>) -> Option<()> {
        let wait = visit.round.leaves?.0.checked_sub(visit.arrival.0)?.checked_mul(2)?;
        let wait = u32::try_from(wait + i64::from(visit.round.lap_start == visit.depart)).ok()?;
        let [a, b, c, 0] = wait.to_le_bytes() else { return None };
        let stop =
            [index_in(&mut self.places, visit.to)?, index_in(&mut self.lengths, &visit.length)?, a, b, c];
        if self.count.checked_sub(self.lap).and_then(|earlier| self.get(earlier)) != Some(stop) {
            let repeats =
                Vec::from_iter((self.listed.len() as u32..self.count).filter_map(|index| self.get(index)));
            self.listed.extend(repeats.into_iter().chain([stop]));
        }
        self.count += 1;
        Some(())
    }
}

fn index_in<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) -> Option<u8> {
    let index = u8::try_from(list.iter().position(|other| other == item).unwrap_or(list.len())).ok()?;
    if usize::from(index) == list.len() {
        list.push(item.clone());
    }
    Some(index)
}

impl Rounds {
    /// Folds as many as it can of the steps after the first, which must be a stay at a stop. It also returns how many.
    ///
    /// Whole laps may be missing between two stays, if they are like the lap before.
    pub(in crate::plan) fn fold(steps: &[Step], after: usize) -> Option<(Self, usize)> {
        let (mut from, mut round) = stop_of(steps.first()?)?;
        let lap = steps[0].instance.as_ref()?.stops_in_lap();
        let stops = Stops { places: Vec::new(), lengths: Vec::new(), listed: Vec::new(), lap, count: 0 };
        let (mut rounds, mut folded) = (Self { after, manner: None, stops }, 0);
        while let Some(first) = steps.get(folded + 1) {
            let taken = if first.walk().is_some() { 2 } else { 1 };
            let Some((to, next)) = steps.get(folded + taken).and_then(stop_of) else { break };
            let own = &steps[folded + 1..=folded + taken];
            if !own.iter().all(|step| is_in_same_round(step, &steps[0])) {
                break;
            }
            let length = first.walk().map_or(0, |walk| walk.length);
            let visit =
                Visit { from, to, length, depart: first.start, arrival: own[taken - 1].start, round: next };
            let added = match next.stop.saturating_sub(round.stop) {
                0 => None,
                1 => rounds.push(&visit, first, round),
                missing => (taken == 1).then(|| rounds.repeat(missing, &steps[0], first)).flatten(),
            };
            if added.is_none() {
                break;
            }
            (from, round, folded) = (to, next, folded + taken);
        }
        rounds.stops.places.shrink_to_fit();
        rounds.stops.listed.shrink_to_fit();
        (folded > 0).then_some((rounds, folded))
    }

    /// Adds a visit, if [`steps_of`](Self::steps_of) would give its `first` step back. It follows the round `before`.
    fn push(&mut self, visit: &Visit<Position>, first: &Step, before: RoamProgress) -> Option<()> {
        let is_in_turn = before.leaves == Some(visit.depart)
            && [before.lap_start, visit.depart].contains(&visit.round.lap_start);
        is_in_turn.then_some(())?;
        let Some(walk) = first.walk() else { return self.stops.push(visit) };
        let Walk { from, to, depart, speed, routing, roam, length, journey: None, route: _ } = &**walk else {
            return None;
        };
        let is_plain = (from, to, *depart, walk.arrival())
            == (visit.from, visit.to, visit.depart, visit.arrival)
            && *length > 0
            && first.round == Some(RoamProgress { leaves: None, ..visit.round })
            && self.manner.as_ref().is_none_or(|own| (&own.0, own.1, own.2) == (routing, *speed, *roam));
        is_plain.then(|| self.stops.push(visit))??;
        self.manner.get_or_insert_with(|| (routing.clone(), *speed, *roam));
        Some(())
    }

    /// Adds so many stops that repeat the last lap, if they lead from `stay` to the stay `later`.
    fn repeat(&mut self, stops: u32, stay: &Step, later: &Step) -> Option<()> {
        let count = self.stops.count;
        (stops <= self.stops.lap.saturating_mul(DAY_MINUTES)).then_some(())?;
        self.stops.count = count.checked_add(stops)?;
        let last = self.visits(stay).last().map(|visit| (visit.arrival, Some((visit.to, visit.round))));
        let leads_there = last == Some((later.start, stop_of(later)));
        if !leads_there {
            self.stops.count = count;
        }
        leads_there.then_some(())
    }

    fn visits<'a>(&'a self, stay: &'a Step) -> impl Iterator<Item = Visit<'a, Position>> {
        let speed = self.manner.as_ref().map_or(Speed(1), |manner| manner.1);
        stop_of(stay).into_iter().flat_map(move |(from, round)| self.stops.visits(from, round, speed))
    }

    /// The walk to a stop, if there is one, and the stay there. `stay` is the step that the rounds follow.
    fn steps_of(&self, visit: &Visit<Position>, stay: &Step) -> (Option<Step>, Step) {
        let &Visit { from, to, length, depart, arrival, round } = visit;
        let step = |start, action, round| Step { start, action, round: Some(round), ..stay.clone() };
        let walk = self.manner.clone().filter(|_| length > 0).map(|(routing, speed, roam)| {
            let (from, to, route) = (from.clone(), to.clone(), OnceLock::new());
            let walk = Walk { from, to, depart, speed, routing, roam, length, journey: None, route };
            step(depart, Action::Walk(walk.into()), RoamProgress { leaves: None, ..round })
        });
        (walk, step(arrival, Action::Stay(to.clone(), Pose::Performing), round))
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
        start: _,
        action: _,
        round: _,
    } = step;
    step.has_aim_of(other)
        && (stage, look, look_unless_held) == (&other.stage, &other.look, &other.look_unless_held)
}

impl FoldedPlan {
    /// Returns `None` if the day has no rounds. The same steps always fold in the same way.
    pub fn new(plan: &Plan) -> Option<Self> {
        plan.steps.iter().any(|step| step.round.is_some()).then_some(())?;
        // Tomorrow begins from the last step and the last walk, so those stay in the outline.
        let last_walk = plan.steps.iter().rposition(|step| step.walk().is_some()).unwrap_or(0);
        let (mut steps, mut all, mut index) = (Vec::new(), Vec::new(), 0);
        while let Some(step) = plan.steps.get(index) {
            let end = if index < last_walk { last_walk } else { plan.steps.len() - 1 };
            if let Some((rounds, folded)) = Rounds::fold(&plan.steps[index..end], steps.len()) {
                all.push(rounds);
                index += folded;
            }
            steps.push(step.clone());
            index += 1;
        }
        steps.shrink_to_fit();
        let outline = Plan {
            steps,
            claims: plan.claims.clone(),
            picks: plan.picks.clone(),
            routing: plan.routing.clone(),
        };
        (!all.is_empty()).then(|| Self { outline, rounds: all.into(), opened: OnceLock::new() })
    }

    pub fn unfolded(&self) -> Plan {
        self.unfolded_by(|rounds, stay| Vec::from_iter(rounds.visits(stay)))
    }

    /// Unfolds, of each round up to `moment`, only the last stop and the last that she walked to.
    pub fn latest_steps(&self, moment: Moment) -> Plan {
        self.unfolded_by(|rounds, stay| {
            let mut latest = [None, None];
            for visit in rounds.visits(stay).take_while(|visit| visit.depart <= moment) {
                latest = if visit.length > 0 { [Some(visit), None] } else { [latest[0].take(), Some(visit)] };
            }
            latest.into_iter().flatten().collect()
        })
    }

    fn unfolded_by<'a>(&'a self, visits: impl Fn(&'a Rounds, &'a Step) -> Vec<Visit<'a, Position>>) -> Plan {
        let Plan { steps: outline, claims, picks, routing } = &self.outline;
        let mut steps = Vec::with_capacity(outline.len());
        for (index, step) in outline.iter().enumerate() {
            steps.push(step.clone());
            let Some(rounds) = self.rounds_after(index) else { continue };
            for (walk, stay) in visits(rounds, step).iter().map(|visit| rounds.steps_of(visit, step)) {
                steps.extend(walk.into_iter().chain([stay]));
            }
        }
        Plan { steps, claims: claims.clone(), picks: picks.clone(), routing: routing.clone() }
    }

    /// The step in force at `moment`, unless that is one of the outline's.
    pub fn folded_step_at(&self, moment: Moment) -> Option<Step> {
        let index = self.outline.index_at(moment);
        let (rounds, stay) = (self.rounds_after(index)?, &self.outline.steps[index]);
        let visit = rounds.visits(stay).take_while(|visit| visit.depart <= moment).last()?;
        let (walk, stay) = rounds.steps_of(&visit, stay);
        Some(walk.filter(|_| moment < visit.arrival).unwrap_or(stay))
    }

    pub fn rounds_after(&self, index: usize) -> Option<&Rounds> {
        Some(&self.rounds[self.rounds.binary_search_by_key(&index, |rounds| rounds.after).ok()?])
    }
}
