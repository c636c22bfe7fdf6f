//! The daily compile, and sampling of what it gives.
//!
//! Three passes, in `compile`: `resolve` says which block is in force when, `reserve` hands out spots,
//! and `lay` turns that into steps. The first and the last read shared state and make one NPC's result,
//! so they can run in any order, in slices or on threads.

mod claim;
mod compile;
mod cue;
mod day;
mod detour;
mod doors;
mod draft;
mod lay;
mod leave_early;
mod packed;
mod picks;
mod plans;
mod reroute;
mod reserve;
mod resolve;
mod resume;
mod roam;
mod sample;
mod seating;
mod step;
mod stride;
mod unpack;
mod venues;
mod walk;
mod warm;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use claim::{Claim, Holding, Request};
pub(crate) use compile::{Compile, Job, Start};
pub(crate) use cue::{Cue, CueKind};
pub(crate) use day::DayRef;
pub(crate) use detour::Detour;
pub(crate) use doors::Doors;
pub(crate) use draft::Draft;
pub(crate) use picks::{Candidate, PerSource, Picks, candidates};
pub(crate) use plans::{Litter, Plans, Verdict};
pub(crate) use resume::Survey;
pub(crate) use step::{Action, Look, Pose, Round, Stage, Step};
pub(crate) use stride::Stride;
pub(crate) use venues::Venues;
pub(crate) use walk::Walk;

use crate::content::{Content, Timing};
use crate::space::{Router, Ways};
use crate::state::State;
use crate::time::Moment;

/// One NPC's compiled day.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// Never empty, and in order of start. Each lasts until the next; some last no time. The first
    /// began no later than the day, and has been played.
    pub steps: Vec<Step>,
    pub claims: Vec<Claim>,
    pub picks: Picks,
    /// Her routing state when last looked at. The steps to come suit it.
    pub ways: Arc<Ways>,
}

/// What every pass reads.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub content: &'a Content,
    pub router: &'a Router,
    pub state: &'a State,
}

impl Plan {
    /// The index of the step in force at `moment`.
    pub fn index_at(&self, moment: Moment) -> usize {
        step::index_at(&self.steps, moment)
    }

    pub fn step_at(&self, moment: Moment) -> &Step {
        &self.steps[self.index_at(moment)]
    }

    /// The steps that show on `day`, each with the time that it fills. One that lasts no time shows only
    /// if it is all there is to tell that she arrived, or was blocked.
    pub fn steps_of_day(&self, day: u32) -> impl Iterator<Item = (&Step, Range<Moment>)> {
        let dawn = Moment::start_of_day(day);
        self.steps.iter().enumerate().filter_map(move |(index, step)| {
            let next = self.steps.get(index + 1);
            let during = step.start.max(dawn)..next.map_or(dawn.next_rollover(), |next| next.start);
            let is_telling = || {
                let mut cues =
                    self.steps[..index].last().into_iter().flat_map(|before| Cue::between(before, step));
                step.start >= dawn
                    && next.is_some_and(|next| next.duty != step.duty)
                    && cues.any(|cue| matches!(cue.kind, CueKind::Arrive | CueKind::Blocked))
            };
            (!during.is_empty() || is_telling()).then_some((step, during))
        })
    }

    fn has_calls(&self) -> bool {
        let mut blocks = self.steps.iter().flat_map(|step| &step.duty).map(|duty| duty.block());
        blocks.any(|block| block.calls().next().is_some())
    }

    /// Whether another route could change when the host hears of her, even unwatched.
    fn is_timed_by_routes(&self) -> bool {
        let leaves_early =
            |step: &Step| step.duty.as_ref().is_some_and(|duty| duty.block().timing == Timing::Arrive);
        let is_timed =
            |step: &Step| step.pose() == Some(Pose::Blocked) || step.turned_away && leaves_early(step);
        self.has_calls() || self.steps.iter().any(is_timed)
    }

    /// Whether the two have the same steps and claims.
    fn is_alike(&self, other: &Self) -> bool {
        let more = |step: &Step| {
            let walk = step.walk().map(|walk| (walk.ways.clone(), walk.speed, walk.length, walk.roam));
            (step.start, step.duty.as_ref().map(|duty| duty.start), step.look.clone(), walk)
        };
        (self.steps.len(), &self.claims, &self.ways) == (other.steps.len(), &other.claims, &other.ways)
            && self.steps.iter().zip(&other.steps).all(|(a, b)| a.continues(b) && more(a) == more(b))
    }

    /// Forgets the day that is over, all but the step that she is in and the walk that her facing
    /// comes from.
    fn rolled_over(mut self) -> Self {
        let last = self.steps.len() - 1;
        let last_walk = self.steps.iter().rposition(|step| step.walk().is_some());
        let mut index = 0;
        self.steps.retain(|_| {
            let kept = index == last || last_walk.is_some_and(|walk| index == walk || index == walk + 1);
            index += 1;
            kept
        });
        self.claims.clear();
        self.picks.yesterday = std::mem::take(&mut self.picks.today);
        self
    }
}
