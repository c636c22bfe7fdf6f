//! The compiled day, as a list of steps to look at.

use super::sampling::schedule_id;
use crate::Error;
use crate::content::{Source, Timing};
use crate::live::{Coordinates, Route, State, Town};
use crate::plan;
use crate::state::BlockInstance;
use crate::time::Moment;

/// One step of an NPC's compiled day: a walk, a wait, a stay or an absence.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub(crate) town: &'a Town,
    pub(crate) step: &'a plan::Step,
    start: Moment,
    end: Moment,
}

pub(crate) fn day<'t>(town: &'t Town, npc: &str) -> Result<impl Iterator<Item = Step<'t>> + use<'t>, Error> {
    let plan = &town.plans[town.state.entities.npc_named(npc)?];
    let steps = plan.steps_of_day(town.now().day());
    Ok(steps.map(|(step, during)| Step { town, step, start: during.start, end: during.end }))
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
        State::of(self.step)
    }

    /// The source of its block; none in a gap.
    pub fn source(&self) -> Option<Source> {
        self.step.instance.as_ref().map(BlockInstance::source)
    }

    /// The id of the schedule or event that its block is from; none for an override's.
    pub fn schedule(&self) -> Option<&'a str> {
        schedule_id(self.step.instance.as_ref()?)
    }

    /// Its block's id.
    pub fn block(&self) -> Option<&'a str> {
        Some(&self.step.instance.as_ref()?.block().id)
    }

    /// Its block's activity.
    pub fn activity(&self) -> Option<&'a str> {
        self.step.instance.as_ref()?.block().activity.as_deref()
    }

    /// When its block is due to start, after jitter.
    pub fn due(&self) -> Option<Moment> {
        self.step.instance.as_ref().map(|instance| instance.start)
    }

    /// When its block has her set off.
    pub fn timing(&self) -> Option<Timing> {
        Some(self.step.instance.as_ref()?.block().timing)
    }

    /// Where its block sends her, as a location.
    pub fn place(&self) -> Option<&'a str> {
        self.step.place.as_ref().map(|place| &*place.label)
    }

    /// The index of the spot that she has at that place, if the block reserves one.
    pub fn spot(&self) -> Option<u32> {
        self.step.spot
    }

    /// Whether she got no spot, so that the place is the block's `else`, or none.
    pub fn lost_seat(&self) -> bool {
        self.step.turned_away
    }

    /// Whether she has already arrived, and this is part of wandering or patrolling.
    pub fn roaming(&self) -> bool {
        self.step.round.is_some()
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
        Some(&self.town.content.door(self.step.portal()?).id)
    }

    /// The whole route of a walk, of which she may walk only a part during this step.
    pub fn route(&self) -> Option<Route> {
        route_walked(self.town, self.step)
    }

    /// Where she is at a moment of it, past or to come; none if she is absent. A moment outside it counts as
    /// its nearer end.
    pub fn at(&self, moment: Moment) -> Option<Coordinates<'a>> {
        let (world, point) = self.town.context().point(self.step, moment.min(self.end).max(self.start))?;
        Some(self.town.coordinates(world, point))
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
