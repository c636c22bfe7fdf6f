//! Groups a day's steps into segments, which the timeline draws as bars.

use serde::Serialize;
use townclock::{Moment, Source, State, Step, Timing};

use super::person::Person;
use crate::rows::{goes_about, is_same_row};

/// One walk or stay, or an unbroken run of wandering, patrolling or following. Times are milliseconds since the day began.
#[derive(Serialize)]
pub struct Segment<'a> {
    pub start: i64,
    pub end: i64,
    /// A state's name, or `roaming`.
    pub state: &'static str,
    pub source: Option<&'static str>,
    pub schedule: Option<&'a str>,
    pub block: Option<&'a str>,
    pub activity: Option<&'a str>,
    pub place: Option<&'a str>,
    pub leader: Option<&'a str>,
    /// `late`, `never-arrives`, `blocked` or `no-seat`.
    pub trouble: Option<&'static str>,
    /// When the trouble begins.
    pub trouble_from: i64,
    /// There is always at least one.
    #[serde(skip)]
    pub steps: Vec<Step<'a>>,
}

pub fn segments(person: &Person, day_start: Moment) -> Vec<Segment<'_>> {
    let steps: Vec<Step> = person.steps().collect();
    let time = |moment: Moment| moment.millis() - day_start.millis();
    let mut done = 0;
    let segment = |run: &[_]| {
        let (before, step) = (&steps[..done], steps[done]);
        done += run.len();
        let end = person.end_of(&steps[done - 1]);
        // A journey is late or cut short as a whole, though it may have several walks and waits.
        let is_same_journey = |later: &&Step| {
            is_on_the_way(&step) && is_on_the_way(later) && instance(later) == instance(&step)
        };
        let rest = steps[done..].iter().take_while(is_same_journey).count();
        let trouble = trouble(before, &step, end, steps.get(done + rest));
        Segment {
            start: time(step.start()),
            end: time(end),
            state: if goes_about(&step) { "roaming" } else { step.state().name() },
            source: step.source().map(Source::name),
            schedule: step.schedule(),
            block: step.block(),
            activity: step.activity(),
            place: step.place(),
            leader: step.leader(),
            trouble: trouble.map(|(name, _)| name),
            trouble_from: trouble.map_or(0, |(_, from)| time(from)),
            steps: run.to_vec(),
        }
    };
    steps.chunk_by(is_same_row).map(segment).collect()
}

fn trouble<'a>(
    before: &[Step<'a>],
    step: &Step<'a>,
    end: Moment,
    next: Option<&Step<'a>>,
) -> Option<(&'static str, Moment)> {
    if step.state() == State::Blocked {
        return Some(("blocked", step.start()));
    } else if step.lost_seat() {
        return Some(("no-seat", step.start()));
    }
    let due = step.due().filter(|_| is_on_the_way(step))?;
    // An NPC who has already reached a block is not late when she walks back to it.
    if before
        .iter()
        .any(|earlier| instance(earlier) == instance(step) && earlier.state() == State::Performing)
    {
        return None;
    }
    let has_higher_source = |next: &Step| next.source().is_some_and(|source| Some(source) < step.source());
    if next.is_some_and(|next| instance(next) != instance(step) && !has_higher_source(next)) {
        return Some(("never-arrives", step.start()));
    }
    (step.timing() == Some(Timing::Arrive) && end > due).then(|| ("late", due.max(step.start())))
}

fn is_on_the_way(step: &Step) -> bool {
    matches!(step.state(), State::Walking | State::Waiting) && !step.roaming() && step.leader().is_none()
}

fn instance<'a>(step: &Step<'a>) -> (Option<Source>, Option<&'a str>, Option<Moment>) {
    (step.source(), step.block(), step.due())
}
