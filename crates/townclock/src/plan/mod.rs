//! The daily compile, and sampling of what it gives.
//!
//! Three passes, in `compile`: `resolve` says which block is in force when, `reserve` hands out spots,
//! and `lay` turns that into steps. The first and the last read shared state and make one NPC's result,
//! so they can run in any order, in slices or on threads. `travel` finds the ways that depend on the time.

mod compile;
mod day;
mod day_inputs;
mod doors;
mod escorts;
mod lay;
mod links;
mod passes;
mod plans;
mod reroute;
mod reserve;
mod resolve;
mod shortcuts;
mod travel;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use compile::{Compile, Job, Start};
pub(crate) use day::DayRef;
pub(crate) use day::folded::FoldedPlan;
pub(crate) use day::journey::JourneyPart;
pub(crate) use day::motion::LinearMotion;
pub(crate) use day::rounds::{Course, Rounds};
pub(crate) use day::step::{Action, BlockProgress, Pose, RoamProgress, Step};
pub(crate) use day::stops::{Stops, Visit};
pub(crate) use day::stretch::Stretch;
pub(crate) use day::strolls::Strolls;
pub(crate) use day::trigger::{Trigger, TriggerKind};
pub(crate) use day::walk::Walk;
pub(crate) use day_inputs::ConditionInput;
pub(crate) use doors::Doors;
pub(crate) use lay::StepBuilder;
pub(crate) use lay::look::Look;
pub(crate) use links::Links;
pub(crate) use plans::{DropQueue, Plans};
pub(crate) use reserve::claim::{Assignment, Claim, Request, SpotGrant};
pub(crate) use reserve::venues::Venues;
pub(crate) use resolve::opening::PastHook;
pub(crate) use resolve::picks::{ScheduleCandidate, candidate_blocks, candidates, picked_on};
pub(crate) use shortcuts::convergence::{ConvergenceCheck, RouteBounds};
pub(crate) use shortcuts::detour::Detour;
pub(crate) use travel::{ANY_TIME, Crossing, LONG_WAIT, Traveller, Way};

use crate::content::Content;
use crate::space::{Router, RoutingState};
use crate::state::GameState;
pub(crate) use crate::state::{Picked, Picks};
use crate::time::Moment;

/// One NPC's compiled day.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// Never empty, and in order of start. Each lasts until the next; some last no time. The first has been
    /// played, and began no later than the day unless earlier ones are forgotten.
    pub steps: Vec<Step>,
    pub claims: Vec<Claim>,
    pub picks: Picks,
    /// Her doors and blocked cells when they were last checked. The steps to come allow for them.
    pub routing: Arc<RoutingState>,
}

/// What every pass reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub content: &'a Content,
    pub router: &'a Arc<Router>,
    pub state: &'a GameState,
}

impl Plan {
    /// The index of the step in force at `moment`.
    pub fn index_at(&self, moment: Moment) -> usize {
        day::step::index_at(&self.steps, moment)
    }

    pub fn step_at(&self, moment: Moment) -> &Step {
        &self.steps[self.index_at(moment)]
    }

    /// Returns the steps of `day` from the index `first` on, each with the time that it fills. A step that lasts no time is left out, unless it
    /// is the only sign that she arrived or was blocked.
    pub fn steps_of_day(&self, day: u32, first: usize) -> impl Iterator<Item = (&Step, Range<Moment>)> {
        let dawn = Moment::start_of_day(day);
        self.steps.iter().enumerate().skip(first).filter_map(move |(index, step)| {
            let next = self.steps.get(index + 1);
            let during = step.start.max(dawn)..next.map_or(dawn.next_rollover(), |next| next.start);
            let is_telling = || {
                let mut triggers =
                    self.steps[..index].last().into_iter().flat_map(|before| Trigger::between(before, step));
                step.start >= dawn
                    && next.is_some_and(|next| next.instance != step.instance)
                    && triggers
                        .any(|trigger| matches!(trigger.kind, TriggerKind::Arrive | TriggerKind::Blocked))
            };
            (!during.is_empty() || is_telling()).then_some((step, during))
        })
    }

    /// Whether the two have the same steps and claims.
    fn is_alike(&self, other: &Self) -> bool {
        let more = |step: &Step| {
            let walk = step.walk().map(|walk| (walk.routing.clone(), walk.speed, walk.length, walk.roam));
            (step.start, step.instance.as_ref().map(|instance| instance.start), step.look.clone(), walk)
        };
        (self.steps.len(), &self.claims, &self.routing) == (other.steps.len(), &other.claims, &other.routing)
            && self.steps.iter().zip(&other.steps).all(|(a, b)| a.continues(b) && more(a) == more(b))
    }

    /// Forgets the day that is over, all but the step that she is in and the walk that her facing
    /// comes from.
    fn rolled_over(mut self) -> Self {
        let last = self.steps.len() - 1;
        self.keep_from(last, last);
        self.claims.clear();
        self
    }
}
