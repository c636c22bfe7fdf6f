//! Steps that were played before a patch, and that the patched town would tell otherwise.
//!
//! A compiled step points into the content, and a walk's way is worked out from the map. These name things by their ids
//! and hold their own geometry, so they read the same whatever is built or demolished.

use crate::content::{Source, Speed, Timing};
use crate::space::{Length, Point};
use crate::text::Name;
use crate::time::Moment;
use crate::words::State;

/// It stands in for an NPC's steps from the start of today up to `until`.
#[derive(Debug)]
pub(crate) struct History {
    /// Each lasts until the next.
    pub steps: Vec<PastStep>,
    pub until: Moment,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PastStep {
    pub start: Moment,
    pub facts: StepFacts<Name>,
    pub track: Track,
}

/// All that [`Step`](crate::Step) tells but where and when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StepFacts<Text> {
    pub state: State,
    pub source: Option<Source>,
    pub schedule: Option<Text>,
    pub block: Option<Text>,
    pub activity: Option<Text>,
    pub due: Option<Moment>,
    pub timing: Option<Timing>,
    pub place: Option<Text>,
    pub spot: Option<u32>,
    pub lost_seat: bool,
    pub roaming: bool,
    pub portal: Option<Text>,
    pub leader: Option<Text>,
}

/// Where she is during a step.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Track {
    /// One who stays has one leg with one corner, and one who is absent has none.
    pub legs: Vec<TrackLeg>,
    pub walk: Option<TrackWalk>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TrackLeg {
    pub world: Name,
    pub dimensions: u8,
    /// Each with the length that has been walked there.
    pub corners: Vec<(Length, Point)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TrackWalk {
    pub depart: Moment,
    pub arrival: Moment,
    pub speed: Speed,
    pub length: Length,
    pub cost: u64,
}

impl<Text> StepFacts<Text> {
    /// The same, with another type of text.
    pub fn map<'a, Other>(&'a self, text: impl Fn(&'a Text) -> Other) -> StepFacts<Other> {
        let Self { state, source, due, timing, spot, lost_seat, roaming, .. } = *self;
        let texts = [&self.schedule, &self.block, &self.activity, &self.place, &self.portal, &self.leader];
        let [schedule, block, activity, place, portal, leader] = texts.map(|own| own.as_ref().map(&text));
        StepFacts {
            state,
            source,
            schedule,
            block,
            activity,
            due,
            timing,
            place,
            spot,
            lost_seat,
            roaming,
            portal,
            leader,
        }
    }
}
