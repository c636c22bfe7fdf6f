//! A day's steps as the rows of a table.

use std::ops::Range;

use townclock::{Calendar, Moment, Source, State, Step};

use crate::words::{self, DAY, MINUTE};

pub const HEADINGS: [&str; 8] = ["From", "To", "Lasts", "State", "Activity", "Place", "Source", "Block"];

/// One step, or a run of steps of wandering, patrolling or following.
pub struct Row {
    /// Milliseconds since the day began.
    pub span: Range<i64>,
    pub state: State,
    /// `roaming` or `following`, if it is such a run.
    pub run: Option<&'static str>,
    pub source: Option<Source>,
    pub cells: [String; HEADINGS.len()],
}

pub fn of_steps<'a>(calendar: &Calendar, steps: impl Iterator<Item = Step<'a>>, folds: bool) -> Vec<Row> {
    let steps: Vec<Step> = steps.collect();
    let runs = steps.chunk_by(|one, next| folds && is_same_row(one, next));
    runs.map(|run| row(calendar, run, folds && goes_about(&run[0]))).collect()
}

/// Whether two steps share a row. A run of roaming does, and so does a walk or a stay that a recompile cut in two.
pub fn is_same_row<'a>(one: &Step<'a>, next: &Step<'a>) -> bool {
    let assignment =
        |step: &Step<'a>| (step.source(), step.block(), step.place(), step.leader(), goes_about(step));
    assignment(one) == assignment(next)
        && (goes_about(one)
            || one.state() == next.state() && (one.spot(), one.portal()) == (next.spot(), next.portal()))
}

/// Whether she wanders, patrols or follows someone, and so may take a great many steps.
pub fn goes_about(step: &Step) -> bool {
    step.roaming() || step.leader().is_some() && matches!(step.state(), State::Walking | State::Performing)
}

fn row(calendar: &Calendar, run: &[Step], is_roaming: bool) -> Row {
    let (step, end) = (run[0], run[run.len() - 1].end());
    let day_start = Moment::start_of_day(step.start().day()).millis();
    let span = step.start().millis() - day_start..end.millis() - day_start;
    let place = match step.to().filter(|_| step.roaming() && !is_roaming) {
        Some(stop) => words::location(stop),
        None => words::destination(step.place(), step.leader()),
    };
    let place = match step.portal().filter(|_| !is_roaming) {
        Some(portal) => format!("{place} (by {portal})"),
        None => place,
    };
    let run = is_roaming.then(|| if step.leader().is_some() { "following" } else { "roaming" });
    let to =
        Some(clock(calendar, end)).filter(|to| span.end < DAY || to != "00:00").unwrap_or("24:00".into());
    let cells = [
        clock(calendar, step.start()),
        to,
        words::duration(span.end - span.start),
        run.unwrap_or(step.state().name()).into(),
        step.activity().unwrap_or_default().into(),
        if step.lost_seat() { format!("{place} (no seat)").trim_start().into() } else { place },
        step.source().map_or("", Source::name).into(),
        [step.schedule(), step.block()].into_iter().flatten().collect::<Vec<_>>().join("/"),
    ];
    Row { span, state: step.state(), run, source: step.source(), cells }
}

/// Formats a time of day without its seconds.
pub fn clock(calendar: &Calendar, moment: Moment) -> String {
    calendar.format_time(moment.plus_millis(-(moment.millis() % MINUTE)))
}

/// Both days' rows in order of time: `-` for those only of the first, `+` for those only of the second.
pub fn merge<'a>(mut before: &'a [Row], mut after: &'a [Row]) -> Vec<(&'static str, &'a Row)> {
    let (mut merged, mut added) = (Vec::new(), Vec::new());
    loop {
        match (before.first(), after.first()) {
            (Some(old), Some(new)) if old.cells == new.cells => {
                merged.append(&mut added);
                merged.push(("", old));
                (before, after) = (&before[1..], &after[1..]);
            }
            (Some(old), new) if new.is_none_or(|new| old.span.end <= new.span.end) => {
                merged.push(("-", old));
                before = &before[1..];
            }
            (_, Some(new)) => {
                added.push(("+", new));
                after = &after[1..];
            }
            _ => break,
        }
    }
    merged.append(&mut added);
    merged
}
