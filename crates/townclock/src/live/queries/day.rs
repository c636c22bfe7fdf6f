//! The compiled day, as a list of steps to look at.

use super::sampling::schedule_id;
use crate::Error;
use crate::content::{Source, Timing};
use crate::live::{Coordinates, Route, State, Town};
use crate::plan;
use crate::state::{BlockInstance, EntityIx, PastStep, StepFacts, Track};
use crate::time::Moment;

/// One step of an NPC's compiled day: a walk, a wait, a stay or an absence.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) town: &'a Town,
    pub(crate) ground: Ground<'a>,
    facts: StepFacts<&'a str>,
    start: Moment,
    end: Moment,
}

/// What a step's geometry is read from.
#[derive(Clone, Copy)]
pub(crate) enum Ground<'a> {
    Compiled(&'a plan::Step),
    History(&'a Track),
}

pub(crate) fn day<'t>(town: &'t Town, npc: &str) -> Result<impl Iterator<Item = Step<'t>> + use<'t>, Error> {
    Ok(town.steps_of(town.state.entities.npc_named(npc)?))
}

impl Town {
    /// Her history, if she has any, and then her compiled steps from where that ends.
    fn steps_of(&self, npc: EntityIx) -> impl Iterator<Item = Step<'_>> {
        let history = self.state.entities[npc].history.as_deref();
        let (past, until) =
            history.map_or((&[][..], Moment::START), |history| (&history.steps, history.until));
        let ends = past.iter().skip(1).map(|next| next.start).chain([until]);
        let past = past.iter().zip(ends).map(|(PastStep { start, facts, track }, end)| Step {
            town: self,
            ground: Ground::History(track),
            facts: facts.map(|text| &**text),
            start: *start,
            end,
        });
        let first =
            if self.plans.keeps_whole_days { 0 } else { self.plans[npc].first_remembered(self.now()) };
        let compiled = self.plans[npc].steps_of_day(self.now().day(), first);
        past.chain(compiled.filter(move |(_, during)| during.start >= until || during.end > until).map(
            move |(step, during)| Step {
                town: self,
                ground: Ground::Compiled(step),
                facts: self.facts_of(step),
                start: during.start.max(until),
                end: during.end,
            },
        ))
    }

    /// Today's steps up to the one that she is in, in a form that no patch can change.
    pub(crate) fn played_steps(&self, npc: EntityIx) -> Vec<PastStep> {
        let played = self.steps_of(npc).take_while(|step| step.start <= self.now());
        let track = |ground| match ground {
            Ground::Compiled(step) => Track::of(self, step),
            Ground::History(track) => track.clone(),
        };
        played
            .map(|step| PastStep {
                start: step.start,
                facts: step.facts.map(|&text| text.into()),
                track: track(step.ground),
            })
            .collect()
    }

    /// Whether her steps up to now are those of an NPC in another town, whatever their geometry.
    pub(crate) fn has_played_as(&self, npc: EntityIx, other: &Self, other_npc: EntityIx) -> bool {
        let [own, others] = [self.steps_of(npc), other.steps_of(other_npc)].map(|steps| {
            steps.take_while(|step| step.start <= self.now()).map(|step| (step.start, step.facts))
        });
        own.eq(others)
    }

    fn facts_of<'a>(&'a self, step: &'a plan::Step) -> StepFacts<&'a str> {
        let (instance, block) = (step.instance.as_ref(), step.instance.as_ref().map(BlockInstance::block));
        StepFacts {
            state: State::of(step),
            source: instance.map(BlockInstance::source),
            schedule: instance.and_then(schedule_id),
            block: block.map(|block| &*block.id),
            activity: step.activity().map(|activity| &**activity),
            due: instance.map(|instance| instance.start),
            timing: block.map(|block| block.timing),
            place: step.place.as_ref().map(|place| &*place.label),
            spot: step.spot,
            lost_seat: step.turned_away,
            roaming: step.round.is_some(),
            leader: step.escort().map(|escort| &*escort.leader),
            portal: step.portal().map(|portal| &*self.content.door(portal).id),
        }
    }
}

pub(crate) fn current_route(town: &Town, npc: &str) -> Result<Option<Route>, Error> {
    let step = town.plans[town.state.entities.npc_named(npc)?].step_at(town.now());
    Ok(route_walked(town, step))
}

impl<'a> Step<'a> {
    /// When it begins, or when the day does if it began the night before.
    pub fn start(&self) -> Moment {
        self.start
    }

    /// When the next step begins, or the rollover.
    pub fn end(&self) -> Moment {
        self.end
    }

    /// What she is doing during it.
    pub fn state(&self) -> State {
        self.facts.state
    }

    /// The source of its block; none in a gap.
    pub fn source(&self) -> Option<Source> {
        self.facts.source
    }

    /// The id of the schedule or event that its block is from; none for an override's.
    pub fn schedule(&self) -> Option<&'a str> {
        self.facts.schedule
    }

    /// The id of the NPC or the entity that its block has her follow.
    pub fn leader(&self) -> Option<&'a str> {
        self.facts.leader
    }

    /// Its block's id.
    pub fn block(&self) -> Option<&'a str> {
        self.facts.block
    }

    /// Its block's activity.
    pub fn activity(&self) -> Option<&'a str> {
        self.facts.activity
    }

    /// When its block is due to start, after jitter.
    pub fn due(&self) -> Option<Moment> {
        self.facts.due
    }

    /// When its block has her set off.
    pub fn timing(&self) -> Option<Timing> {
        self.facts.timing
    }

    /// Where its block sends her, as a location.
    pub fn place(&self) -> Option<&'a str> {
        self.facts.place
    }

    /// The index of the spot that she has at that place, if the block reserves one.
    pub fn spot(&self) -> Option<u32> {
        self.facts.spot
    }

    /// Whether she got no spot, so that the place is the block's `else`, or none.
    pub fn lost_seat(&self) -> bool {
        self.facts.lost_seat
    }

    /// Whether she has already arrived, and this is part of wandering or patrolling.
    pub fn roaming(&self) -> bool {
        self.facts.roaming
    }

    /// Where she is as it begins; none if she is absent.
    pub fn from(&self) -> Option<Coordinates<'a>> {
        self.at(self.start)
    }

    /// Where she is as it ends; none if she is absent.
    pub fn to(&self) -> Option<Coordinates<'a>> {
        self.at(self.end)
    }

    /// The id of the portal that she waits for, or rides for its `minutes`.
    pub fn portal(&self) -> Option<&'a str> {
        self.facts.portal
    }

    /// The whole route of a walk, of which she may walk only a part during this step.
    pub fn route(&self) -> Option<Route> {
        match self.ground {
            Ground::Compiled(step) => route_walked(self.town, step),
            Ground::History(track) => track.route(),
        }
    }

    /// Where she is at a moment of it, past or to come; none if she is absent. A moment outside it counts as
    /// its nearer end.
    pub fn at(&self, moment: Moment) -> Option<Coordinates<'a>> {
        let moment = moment.min(self.end).max(self.start);
        match self.ground {
            Ground::Compiled(step) => self
                .town
                .context()
                .point(step, moment)
                .map(|(world, point)| self.town.coordinates(world, point)),
            Ground::History(track) => track.at(moment),
        }
    }
}

impl std::fmt::Debug for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [start, end] = [self.start, self.end].map(|moment| self.town.calendar().format_moment(moment));
        write!(f, "{start} to {end}: {} {:?} {:?}", self.state().name(), self.block(), self.place())
    }
}

fn route_walked(town: &Town, step: &plan::Step) -> Option<Route> {
    Some(Route::new(&town.content, step.walk()?.route(&town.router)?))
}
