//! Writes one NPC's day.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::records::*;
use super::{Purpose, TableWriter};
use crate::content::Speed;
use crate::plan::{
    Action, BlockProgress, Claim, DayRef, FoldedPlan, JourneyPart, Look, Plan, Pose, Rounds, Step, Walk,
};
use crate::save::records::*;
use crate::save::show::Bytes;
use crate::save::{fingerprint, write};
use crate::space::{Position, RouteScope, Router, RoutingState};
use crate::state::{ActiveOverride, BlockInstance, Origin};
use crate::time::Moment;

pub(in crate::save) struct DayWriter<'a, 't> {
    tables: &'a mut TableWriter<'t>,
    router: &'a Router,
    now: Moment,
    /// The overrides that its block instances come from, by serial.
    pub overrides: BTreeMap<u64, Arc<ActiveOverride>>,
    day: CompactDay,
}

impl<'a, 't> DayWriter<'a, 't> {
    pub fn new(tables: &'a mut TableWriter<'t>, router: &'a Router, now: Moment, day: DayRef) -> Self {
        let mut writer = Self { tables, router, now, overrides: BTreeMap::new(), day: CompactDay::default() };
        if let DayRef::Folded(folded) = day {
            writer.write(&folded.outline, Some(folded));
        } else {
            let plan = Plan::as_remembered(day.plan(), now);
            let folded = FoldedPlan::new(&plan);
            writer.write(folded.as_ref().map_or(&plan, |folded| &folded.outline), folded.as_ref());
        }
        writer
    }

    pub fn finish(self, history: Option<SavedHistory>) -> CompactDay {
        CompactDay { history, ..self.day }
    }

    /// Returns the index of a block instance among the day's.
    pub fn instance(&mut self, instance: &BlockInstance) -> u32 {
        if let Origin::Override(active) = &instance.origin {
            self.overrides.insert(active.serial, active.clone());
        }
        let saved = CompactInstance {
            block: self.tables.block(instance),
            due: offset(instance.start.0, self.dawn()),
        };
        let instances = &mut self.day.instances;
        let index = instances.iter().rposition(|known| *known == saved).unwrap_or_else(|| {
            instances.push(saved);
            instances.len() - 1
        });
        index as u32
    }

    fn write(&mut self, plan: &Plan, folded: Option<&FoldedPlan>) {
        self.day.picks = self.tables.picks(&plan.picks);
        self.day.instances.reserve(plan.steps.len() / 2 + 1);
        self.day.steps.reserve(plan.steps.len() / 2 + 1);
        let (current, is_save) = (plan.index_at(self.now), self.tables.purpose == Purpose::Save);
        let under_way = plan.steps[current].walk().filter(|_| is_save);
        let in_rounds = folded.filter(|_| is_save).and_then(|folded| folded.folded_step_at(self.now));
        let (mut index, mut here) = (0, None);
        while let Some(step) = plan.steps.get(index) {
            let arrival = plan.steps.get(index + 1).filter(|next| next.is_arrival_of(step));
            let rounds = folded.and_then(|folded| folded.rounds_after(index));
            let mut saved = self.step(step, arrival, rounds, (here, under_way));
            if let Some(stops) =
                saved.details.as_mut().and_then(|details| details.stops.as_mut()).filter(|_| index == current)
            {
                stops.route = in_rounds.as_ref().and_then(Step::walk).and_then(|walk| self.fingerprint(walk));
            }
            self.day.steps.push(saved);
            here = end_of(step);
            index += if arrival.is_some() { 2 } else { 1 };
        }
        // Claims lapse with the clock, so a hash of them would have to be worked out again and again. Her steps show what
        // a claim was granted.
        if self.tables.purpose != Purpose::Hash {
            let now = self.now;
            self.day.claims =
                plan.claims.iter().filter(|claim| claim.to > now).map(|claim| self.claim(claim)).collect();
        }
    }

    /// `here` is where the step before ends.
    fn step(
        &mut self,
        step: &Step,
        arrival: Option<&Step>,
        rounds: Option<&Rounds>,
        (here, under_way): (Option<&Position>, Option<&Arc<Walk>>),
    ) -> CompactStep {
        let (walk, start) = (step.walk(), step.start.0);
        let is_under_way = |walk: &&Arc<Walk>| {
            under_way
                .is_some_and(|own| (&own.from, &own.to, own.depart) == (&walk.from, &walk.to, walk.depart))
        };

        let details = StepDetails {
            from: walk.filter(|walk| here != Some(&walk.from)).map(|walk| self.tables.position(&walk.from)),
            round: step.round.map(|round| CompactRound {
                stop: round.stop,
                lap_start: offset(round.lap_start.0, start),
                leaves: round.leaves.map(|leaves| offset(leaves.0, start)),
            }),
            stops: rounds.map(|rounds| self.stops(rounds)),
            route: walk.filter(is_under_way).and_then(|walk| self.fingerprint(walk)),
            depart: walk.map(|walk| offset(walk.depart.0, start)).filter(|&after| after != 0),
            journey: step.journey().map(|part| self.journey(part)),
        };
        let manner = Manner {
            state: state(&step.action),
            stage: match step.stage {
                BlockProgress::Waiting => SavedBlockProgress::Waiting,
                BlockProgress::Begun => SavedBlockProgress::Begun,
                BlockProgress::Arrived => SavedBlockProgress::Arrived,
            },
            turned_away: step.turned_away,
            look: look(&step.look),
            pace: walk.map(|walk| self.pace(&walk.routing, walk.speed, walk.roam)),
            arrival: arrival.map(|stay| look(&stay.look)),
            look_unless_held: step.look_unless_held.as_deref().map(look),
        };
        CompactStep {
            manner: self.tables.manner(manner),
            start: offset(start, step.instance.as_ref().map_or(self.dawn(), |instance| instance.start.0)),
            instance: step.instance.as_ref().map(|instance| self.instance(instance)),
            place: step.place.as_ref().map(|place| self.tables.place(place)),
            at: end_of(step).map(|at| self.tables.position(at)),
            length: walk.map(|walk| write::length(walk.length)),
            spot: step.spot,
            details: (details != StepDetails::default()).then(|| details.into()),
        }
    }

    fn stops(&mut self, Rounds { manner, stops, after: _ }: &Rounds) -> CompactStops {
        CompactStops {
            places: stops.places.iter().map(|at| self.tables.position(at)).collect(),
            lengths: stops.lengths.iter().copied().map(write::length).collect(),
            listed: Bytes(stops.listed.as_flattened().to_vec()),
            lap: stops.lap,
            count: stops.count,
            pace: manner.as_ref().map(|(routing, speed, roam)| self.pace(routing, *speed, *roam)),
            route: None,
        }
    }

    fn fingerprint(&self, walk: &Walk) -> Option<u32> {
        Some(fingerprint::of_route(self.tables.content, walk.route(self.router)?))
    }

    fn pace(&mut self, routing: &Arc<RoutingState>, speed: Speed, roam: RouteScope) -> Pace {
        Pace {
            speed: write::length(speed.0),
            routing: self.tables.routing(routing),
            keeps_to_its_world: roam == RouteScope::OwnWorld,
        }
    }

    fn journey(&self, part: &JourneyPart) -> SavedJourneyPart {
        SavedJourneyPart {
            to: write::position(self.tables.content, &part.to),
            arrives: part.arrives.0,
            speed: write::length(part.speed.0),
            portal: part.portal.map(|portal| self.tables.content.door(portal).id.to_string()),
            is_ride: part.is_ride,
            ends: part.ends.0,
        }
    }

    fn claim(&mut self, claim: &Claim) -> CompactClaim {
        let Claim { instance, from, to, first_choice, fallback, holdings, spare } = claim;
        let spot = holdings.first().filter(|held| (held.from, held.to) == (*from, *to)).map(|held| held.spot);
        let others = holdings.iter().skip(spot.is_some().into());
        CompactClaim {
            instance: self.instance(instance),
            from: offset(from.0, instance.start.0),
            to: offset(to.0, instance.start.0),
            place: self.tables.place(&first_choice.place),
            spot,
            fallback: fallback.as_ref().map(|request| self.tables.place(&request.place)),
            fallback_spot: *spare,
            holdings: if_any(others.map(|held| SavedSpotGrant {
                spot: held.spot,
                from: held.from.0,
                to: held.to.0,
            })),
            out_of_reach: if_any(first_choice.out_of_reach.clone()),
            out_of_reach_of_fallback: fallback
                .as_ref()
                .and_then(|request| if_any(request.out_of_reach.clone())),
        }
    }

    fn dawn(&self) -> i64 {
        Moment::start_of_day(self.now.day()).0
    }
}

fn end_of(step: &Step) -> Option<&Position> {
    match &step.action {
        Action::Walk(walk) => Some(&walk.to),
        Action::Stay(at, _) | Action::Wait(at, _) => Some(at),
        Action::Absent => None,
    }
}

fn state(action: &Action) -> SavedState {
    match action {
        Action::Absent => SavedState::Absent,
        Action::Walk(_) => SavedState::Walking,
        Action::Wait(..) => SavedState::Waiting,
        Action::Stay(_, Pose::Performing) => SavedState::Performing,
        Action::Stay(_, Pose::Idle) => SavedState::Idle,
        Action::Stay(_, Pose::Blocked) => SavedState::Blocked,
        Action::Stay(_, Pose::Held) => SavedState::Interrupted,
    }
}

fn look(look: &Look) -> SavedLook {
    SavedLook { visible: look.visible, animation: look.animation.as_deref().map(String::from) }
}
