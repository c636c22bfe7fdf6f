//! Writes and reads an NPC's history.

use super::read_day::moment;
use super::records::*;
use super::write::{length, point, source};
use super::{damaged, read_space};
use crate::Error;
use crate::content::{Source, Speed, Timing};
use crate::state::{History, PastStep, StepFacts, Track, TrackLeg, TrackWalk};
use crate::text::Name;
use crate::time::Moment;
use crate::words::State;

const STATES: [(State, SavedState); 7] = [
    (State::Absent, SavedState::Absent),
    (State::Walking, SavedState::Walking),
    (State::Performing, SavedState::Performing),
    (State::Idle, SavedState::Idle),
    (State::Blocked, SavedState::Blocked),
    (State::Interrupted, SavedState::Interrupted),
    (State::Waiting, SavedState::Waiting),
];
const TIMINGS: [(Timing, SavedTiming); 4] = [
    (Timing::Depart, SavedTiming::Depart),
    (Timing::Arrive, SavedTiming::Arrive),
    (Timing::Appear, SavedTiming::Appear),
    (Timing::After, SavedTiming::After),
];

pub(super) fn write(History { steps, until }: &History) -> SavedHistory {
    SavedHistory { steps: steps.iter().map(write_step).collect(), until: until.0 }
}

pub(super) fn read(saved: &SavedHistory, now: Moment) -> Result<History, Error> {
    let times = saved.steps.iter().map(|step| step.start).chain([saved.until, now.0]);
    if !std::iter::once(Moment::start_of_day(now.day()).0).chain(times).is_sorted() {
        return Err(damaged("its played steps are out of order"));
    }
    Ok(History {
        steps: saved.steps.iter().map(read_step).collect::<Result<_, _>>()?,
        until: Moment(saved.until),
    })
}

fn write_step(PastStep { start, facts, track }: &PastStep) -> SavedPastStep {
    let facts = facts.map(|text| text.to_string());
    let leg = |leg: &TrackLeg| SavedLeg {
        world: leg.world.to_string(),
        dimensions: leg.dimensions.into(),
        corners: leg
            .corners
            .iter()
            .map(|&(walked, at)| SavedCorner { walked: length(walked), point: point(at) })
            .collect(),
    };
    SavedPastStep {
        start: start.0,
        state: STATES
            .iter()
            .find(|(state, _)| *state == facts.state)
            .map(|&(_, saved)| saved)
            .unwrap_or_default(),
        legs: track.legs.iter().map(leg).collect(),
        lost_seat: facts.lost_seat,
        roaming: facts.roaming,
        source: facts.source.map(source),
        schedule: facts.schedule,
        block: facts.block,
        activity: facts.activity,
        due: facts.due.map(Moment::millis),
        timing: facts.timing.map(|timing| TIMINGS[timing as usize].1),
        place: facts.place,
        walk: track.walk.map(|walk| SavedPastWalk {
            depart: walk.depart.0,
            arrival: walk.arrival.0,
            speed: length(walk.speed.0),
            length: length(walk.length),
            cost: length(walk.cost),
        }),
        spot: facts.spot,
        portal: facts.portal,
        leader: facts.leader,
    }
}

fn read_step(saved: &SavedPastStep) -> Result<PastStep, Error> {
    let text = |text: &Option<String>| text.as_deref().map(Name::from);
    let facts = StepFacts {
        state: STATES[saved.state as usize].0,
        source: saved.source.map(|source| Source::ALL[source as usize]),
        schedule: text(&saved.schedule),
        block: text(&saved.block),
        activity: text(&saved.activity),
        due: saved.due.map(moment).transpose()?,
        timing: saved.timing.map(|timing| TIMINGS[timing as usize].0),
        place: text(&saved.place),
        spot: saved.spot,
        lost_seat: saved.lost_seat,
        roaming: saved.roaming,
        portal: text(&saved.portal),
        leader: text(&saved.leader),
    };
    let leg = |leg: &SavedLeg| {
        let corner =
            |corner: &SavedCorner| Some((corner.walked.0.cast_unsigned(), read_space::point(&corner.point)?));
        let corners = leg.corners.iter().map(corner).collect::<Option<_>>()?;
        Some(TrackLeg { world: leg.world.as_str().into(), dimensions: leg.dimensions.min(3) as u8, corners })
    };
    let legs = saved
        .legs
        .iter()
        .map(leg)
        .collect::<Option<_>>()
        .ok_or_else(|| damaged("it has a step that is off the map"))?;
    let walk = saved.walk.as_ref().map(|walk| {
        let [speed, length, cost] =
            [walk.speed, walk.length, walk.cost].map(|number| number.0.cast_unsigned());
        TrackWalk {
            depart: Moment(walk.depart),
            arrival: Moment(walk.arrival),
            speed: Speed(speed.max(1)),
            length,
            cost,
        }
    });
    Ok(PastStep { start: Moment(saved.start), facts, track: Track { legs, walk } })
}
