//! One NPC's day, and how it differs from another.

use serde_json::{Value, json};

use super::Context;
use super::trail::trail;
use crate::rows;
use crate::viewer::Answer;
use crate::viewer::day::Day;
use crate::viewer::stretch::stretches;

pub fn steps(context: &Context, day: u32, npc: &str) -> Answer<Value> {
    walks_and_stretches(&*context.day(day)?, npc)
}

/// The rows are those of `townclock day --diff`, with `other` as the first day.
pub fn diff(day: &Day, other: &Day, npc: &str) -> Answer<Value> {
    let calendar = day.dusk.town.calendar();
    let before = rows::of_steps(calendar, other.person(npc)?.steps(), true);
    let after = rows::of_steps(calendar, day.person(npc)?.steps(), true);
    let merged = rows::merge(&before, &after).into_iter().map(|(sign, row)| {
        let [from, to, lasts, state, activity, place, source, _] = &row.cells;
        json!({"sign": sign, "start": row.span.start, "from": from, "to": to, "lasts": lasts, "state": state,
               "activity": activity, "place": place, "source": source})
    });
    let date = calendar.date(other.begins().day()).to_string();
    Ok(json!({"rows": merged.collect::<Vec<_>>(), "date": date, "other": walks_and_stretches(other, npc)?}))
}

fn walks_and_stretches(day: &Day, npc: &str) -> Answer<Value> {
    let (person, dawn) = (day.person(npc)?, day.begins().millis());
    let walks = person.steps().filter_map(|step| {
        let end = person.end_of(&step);
        let legs: Vec<_> =
            trail(&step, end)?.iter().map(|leg| json!({"world": leg.world, "points": leg.points})).collect();
        Some(json!({"start": step.start().millis() - dawn, "end": end.millis() - dawn, "legs": legs}))
    });
    Ok(json!({"stretches": stretches(person, day.begins()), "walks": walks.collect::<Vec<_>>()}))
}
