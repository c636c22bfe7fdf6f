//! Finds the time and the place at which the page can show a finding of the check.

use serde_json::{Value, json};
use townclock::tools::{self, describe};
use townclock::{Calendar, Issue, State, Step};

use super::context::AnswerContext;
use crate::viewer::day::Day;
use crate::viewer::error::{Refusal, ViewResult};
use crate::viewer::loaded_town::{CheckState, LoadedTown};
use crate::viewer::scenario::Scenario;
use crate::viewer::segment::{Segment, segments};
use crate::words::{DAY, MINUTE};

/// The `time` and `place` at which a finding shows in its example's day, as far as they are known.
pub fn of_finding(context: &AnswerContext, index: usize) -> ViewResult<Value> {
    let CheckState::Done(found) = context.loaded.check() else {
        return Err(Refusal("the check is not done".into()));
    };
    let issue = found.get(index).ok_or_else(|| Refusal(format!("there is no finding {index}")))?;
    let (place, stated) =
        (named_place(context.loaded, issue), stated_time(context.loaded.content.calendar(), issue));
    let (Some(example), Some(npc)) = (&issue.example, &issue.npc) else {
        return Ok(json!({"time": stated, "place": place}));
    };
    let scenario =
        Scenario { example: Some(serde_json::from_str(&example.to_json())?), ..Scenario::default() };
    let day = context.with(&scenario).day(example.day())?;
    let inputs = serde_json::to_value(describe::npc(&day.at_end.town, npc)?)?;
    let (written, segments) = (block_at_fault(&inputs, issue), segments(day.person(npc)?, day.begins()));
    let (time, place) = match (stated, segment_at_fault(issue, written, &segments)) {
        (Some(minute), _) if issue.code == "shared-spot" => (Some(meeting(&day, &segments, minute)), place),
        (Some(minute), _) => (Some(minute), place),
        (None, Some(one)) => (Some(trouble_begins(issue, one)), place.or(one.place)),
        (None, None) => (written.and_then(|(_, block)| Some(block["start"].as_i64()? * MINUTE % DAY)), place),
    };
    Ok(json!({"time": time, "place": place}))
}

fn segment_at_fault<'s, 'a>(
    issue: &Issue,
    written: Option<(&Value, &Value)>,
    day: &'s [Segment<'a>],
) -> Option<&'s Segment<'a>> {
    let is_from_block = |one: &&Segment| {
        written.is_some_and(|(schedule, block)| {
            one.schedule == schedule["id"].as_str() && one.block == block["id"].as_str()
        })
    };
    // The day may open in yesterday's run of the same block.
    let is_todays =
        |one: &&Segment| one.steps[0].due().is_some_and(|due| due.day() == one.steps[0].start().day());
    let mut todays = day.iter().filter(is_from_block).filter(is_todays);
    let trouble = match issue.code {
        "unreachable" => "blocked",
        "overbooked" => "no-seat",
        "late" | "never-arrives" => issue.code,
        "long-wait" => {
            return day
                .iter()
                .filter(is_from_block)
                .max_by_key(|one| (one.state == "waiting", one.end - one.start));
        }
        "no-schedule" => return day.iter().find(|one| one.block.is_none()),
        _ => return todays.next(),
    };
    // The block may be from a beat's override, which is in none of her schedules.
    let troubled = || day.iter().filter(|one| one.trouble == Some(trouble));
    (troubled().find(is_from_block))
        .or_else(|| todays.find(|one| one.state != "walking"))
        .or_else(|| troubled().next())
}

/// A patrol waits out a stop that it cannot reach, so there one stay follows another with no walk between.
fn trouble_begins(issue: &Issue, segment: &Segment) -> i64 {
    let is_wait =
        |pair: &&[Step]| pair.iter().all(|step| tools::patrols(step) && step.state() != State::Walking);
    match segment.steps.windows(2).find(is_wait).filter(|_| issue.code == "unreachable") {
        Some(pair) => pair[1].start().millis() % DAY,
        None => segment.start.max(segment.trouble_from),
    }
}

/// The schedule and the block that an issue points at. If it points at a schedule, that is its earliest block.
fn block_at_fault<'a>(inputs: &'a Value, issue: &Issue) -> Option<(&'a Value, &'a Value)> {
    let items = |list: &'a Value| list.as_array().into_iter().flatten();
    let is_at_fault = |part: &Value| {
        part["file"] == *issue.file && part["line"] == issue.line && part["column"] == issue.column
    };
    let schedules = items(&inputs["slots"]).flat_map(|slot| items(&slot["schedules"]));
    let blocks =
        schedules.flat_map(|schedule| items(&schedule["blocks"]).map(move |block| (schedule, block)));
    blocks.filter(|(schedule, block)| is_at_fault(block) || is_at_fault(schedule)).min_by_key(
        |(schedule, block)| (!is_at_fault(block), schedule["applies"] != true, block["start"].as_i64()),
    )
}

/// Returns the instant within a minute at which the second of two NPCs reaches the spot that they share.
fn meeting(day: &Day, segments: &[Segment], minute: i64) -> i64 {
    let her_stay = segments.iter().rfind(|one| one.start < minute + MINUTE && one.state != "walking");
    let spot = her_stay.and_then(|one| one.steps[0].from());
    let steps = day.people.iter().flat_map(|person| person.steps());
    let arrivals = steps
        .filter(|step| step.state() != State::Walking && step.from() == spot)
        .map(|step| step.start().millis() - day.begins().millis());
    arrivals.filter(|time| (minute..minute + MINUTE).contains(time)).max().unwrap_or(minute)
}

/// An issue's own time, for the codes that mark no segment with a trouble.
fn stated_time(calendar: &Calendar, issue: &Issue) -> Option<i64> {
    if !matches!(issue.code, "gap" | "shared-spot" | "event-clash" | "stranded") {
        return None;
    }
    Some(calendar.parse_moment(&format!("1 {}", issue.time.as_ref()?)).ok()?.millis() % DAY)
}

/// Returns the last location in an issue's message. For a walk, that is its destination.
fn named_place<'a>(loaded: &LoadedTown, issue: &'a Issue) -> Option<&'a str> {
    words_of(issue)
        .rfind(|word| word.split_once('/').is_some_and(|(world, _)| loaded.map.worlds.contains_key(world)))
}

fn words_of(issue: &Issue) -> impl DoubleEndedIterator<Item = &str> {
    issue.message.split_whitespace().map(|word| word.trim_matches(['`', ',', ';', ':', '(', ')']))
}
