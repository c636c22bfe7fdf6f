//! Writes one NPC's day.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::records::*;
use super::{Purpose, TableWriter};
use crate::content::Speed;
use crate::plan::{
    Action, BlockProgress, Claim, Context, Course, DayRef, FoldedPlan, JourneyPart, Look, Plan, Pose, Rounds,
    Step, Visit, Walk,
};
use crate::save::records::*;
use crate::save::show::Bytes;
use crate::save::{fingerprint, write};
use crate::space::{Position, RouteScope, Router, RoutingState};
use crate::state::{ActiveOverride, BlockInstance, Entity, Origin};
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
    pub fn new(tables: &'a mut TableWriter<'t>, context: Context<'a>, npc: &Entity, day: DayRef) -> Self {
        let (router, now) = (context.router, context.state.now);
        let mut writer = Self { tables, router, now, overrides: BTreeMap::new(), day: CompactDay::default() };
        if let DayRef::Folded(folded) = day {
            writer.write(&folded.outline, Some(folded));
        } else {
            let plan = Plan::as_remembered(day.plan(), now);
            let folded = FoldedPlan::new(&plan, router, || context.own_dice(npc), None);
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
        let (mut index, mut here) = (0, None);
        while let Some(step) = plan.steps.get(index) {
            let arrival = plan.steps.get(index + 1).filter(|next| next.is_arrival_of(step));
            self.add_step(step, arrival, &mut here, under_way);
            if let Some(rounds) = folded.and_then(|folded| folded.rounds_after(index)) {
                // A hash must not change with the clock.
                let is_current = index == current && self.tables.purpose != Purpose::Hash;
                let visit = is_current.then(|| rounds.latest(step, self.now).last()).flatten();
                self.add_rounds(rounds, step, visit, &mut here);
            }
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
    fn add_step(
        &mut self,
        step: &Step,
        arrival: Option<&Step>,
        here: &mut Option<Position>,
        under_way: Option<&Arc<Walk>>,
    ) {
        let (walk, start) = (step.walk(), step.start.0);
        let is_under_way = |walk: &&Arc<Walk>| {
            under_way
                .is_some_and(|own| (&own.from, &own.to, own.depart) == (&walk.from, &walk.to, walk.depart))
        };

        let details = StepDetails {
            from: walk
                .filter(|walk| here.as_ref() != Some(&walk.from))
                .map(|walk| self.tables.position(&walk.from)),
            round: step.round.map(|round| CompactRound {
                stop: round.stop,
                lap_start: offset(round.lap_start.0, start),
                leaves: round.leaves.map(|leaves| offset(leaves.0, start)),
            }),
            stops: None,
            strolls: None,
            route: walk.filter(is_under_way).and_then(|walk| self.fingerprint(walk)),
            depart: walk.map(|walk| offset(walk.depart.0, start)).filter(|&after| after != 0),
            journey: step.journey().map(|part| self.journey(part).into()),
        };
        let manner = Manner {
            state: state(&step.action),
            stage: match step.stage {
                BlockProgress::Waiting => SavedBlockProgress::Waiting,
                BlockProgress::Begun => SavedBlockProgress::Begun,
                BlockProgress::Arrived => SavedBlockProgress::Arrived,
            },
            turned_away: step.turned_away,
            is_behind: step.is_behind.then_some(true),
            look: look(&step.look),
            pace: walk.map(|walk| self.pace(&walk.routing, walk.speed, walk.roam)),
            arrival: arrival.map(|stay| look(&stay.look)),
            look_unless_held: step.look_unless_held.as_deref().map(look),
        };
        *here = end_of(step).cloned();
        let saved = CompactStep {
            manner: self.tables.manner(manner),
            start: offset(start, step.instance.as_ref().map_or(self.dawn(), |instance| instance.start.0)),
            instance: step.instance.as_ref().map(|instance| self.instance(instance)),
            place: step.place.as_ref().map(|place| self.tables.place(place)),
            at: end_of(step).map(|at| self.tables.position(at)),
            length: walk.map(|walk| write::length(walk.length)),
            spot: step.spot,
            details: (details != StepDetails::default()).then(|| details.into()),
        };
        self.day.steps.push(saved);
    }

    /// Adds the rounds that follow `stay`, which has just been added. `visit` is the one that she has got to.
    fn add_rounds(
        &mut self,
        rounds: &Rounds,
        stay: &Step,
        visit: Option<Visit<Position>>,
        here: &mut Option<Position>,
    ) {
        let pace = rounds.manner.as_ref().map(|(routing, speed, roam)| self.pace(routing, *speed, *roam));
        let steps = Vec::from_iter(visit.iter().flat_map(|visit| rounds.steps_of(visit.clone(), stay)));
        let is_under_way =
            |walk: &&Arc<Walk>| self.tables.purpose == Purpose::Save && self.now < walk.arrival();
        let under_way = steps.first().and_then(Step::walk).filter(is_under_way);
        match (&rounds.course, visit.zip(stay.round)) {
            (Course::Listed(stops), _) => {
                let stops = CompactStops {
                    places: stops.places.iter().map(|at| self.tables.position(at)).collect(),
                    lengths: stops.lengths.iter().copied().map(write::length).collect(),
                    listed: Bytes(stops.listed.as_flattened().to_vec()),
                    lap: stops.lap,
                    count: stops.count,
                    pace,
                    route: under_way.and_then(|walk| self.fingerprint(walk)),
                };
                self.last_details().stops = Some(stops.into());
            }
            (&Course::Rolled { count, ends, .. }, None) => self.add_strolls(count, stay.start..ends, pace),
            // Changed content may give other strolls, and she must still be where she was.
            (&Course::Rolled { count, ends, .. }, Some((visit, first))) => {
                let played = visit.round.stop - first.stop;
                self.add_strolls(played - 1, stay.start..visit.depart, pace.clone());
                steps.iter().for_each(|step| self.add_step(step, None, here, under_way));
                self.add_strolls(count - played, visit.arrival..ends, pace);
            }
        }
    }

    fn add_strolls(&mut self, count: u32, during: Range<Moment>, pace: Option<Pace>) {
        let millis = during.end.0 - during.start.0;
        let strolls = |Pace { speed, routing, .. }| Box::new(SavedStrolls { count, millis, speed, routing });
        self.last_details().strolls = pace.filter(|_| count > 0).map(strolls);
    }

    fn last_details(&mut self) -> &mut StepDetails {
        let last = self.day.steps.len() - 1;
        self.day.steps[last].details.get_or_insert_default()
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
            nearest_first: if_any(first_choice.nearest_first.clone()),
            nearest_first_of_fallback: fallback
                .as_ref()
                .and_then(|request| if_any(request.nearest_first.clone())),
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
