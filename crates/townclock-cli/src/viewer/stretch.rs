//! A day's steps as the bars of a timeline.

use serde::Serialize;
use townclock::{Moment, Source, State, Step, Timing};

use super::day::Person;
use crate::rows::goes_on;

/// One step, or all of a stroll. Times are milliseconds since the day began.
#[derive(Debug, PartialEq, Serialize)]
pub struct Stretch<'a> {
    pub start: i64,
    pub end: i64,
    /// A state's name, or `roaming`.
    pub state: &'static str,
    pub source: Option<&'static str>,
    pub schedule: Option<&'a str>,
    pub block: Option<&'a str>,
    pub activity: Option<&'a str>,
    pub place: Option<&'a str>,
    /// `late`, `never-arrives`, `blocked` or `no-seat`.
    pub trouble: Option<&'static str>,
    /// When the trouble begins.
    pub trouble_from: i64,
}

pub fn stretches(person: &Person, dawn: Moment) -> Vec<Stretch<'_>> {
    let steps: Vec<Step> = person.steps().collect();
    let time = |moment: Moment| moment.millis() - dawn.millis();
    let mut done = 0;
    let stretch = |run: &[_]| {
        let (before, step, next) = (&steps[..done], steps[done], steps.get(done + run.len()));
        done += run.len();
        let end = person.end_of(&steps[done - 1]);
        let trouble = trouble(before, &step, end, next);
        Stretch {
            start: time(step.start()),
            end: time(end),
            state: if step.roaming() { "roaming" } else { step.state().name() },
            source: step.source().map(Source::name),
            schedule: step.schedule(),
            block: step.block(),
            activity: step.activity(),
            place: step.place(),
            trouble: trouble.map(|(name, _)| name),
            trouble_from: trouble.map_or(0, |(_, from)| time(from)),
        }
    };
    steps.chunk_by(goes_on).map(stretch).collect()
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
    let due = step.due().filter(|_| step.state() == State::Walking && !step.roaming())?;
    let duty = |step: &Step<'a>| (step.source(), step.block(), step.due());
    // Whoever walks back to a block after being called away is not late for it.
    if before.iter().any(|earlier| duty(earlier) == duty(step) && earlier.state() == State::Performing) {
        return None;
    }
    let is_called_away = |next: &Step| next.source().is_some_and(|source| Some(source) < step.source());
    if next.is_some_and(|next| duty(next) != duty(step) && !is_called_away(next)) {
        return Some(("never-arrives", step.start()));
    }
    (step.timing() == Some(Timing::Arrive) && end > due).then(|| ("late", due.max(step.start())))
}
