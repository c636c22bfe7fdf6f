//! One NPC's day, and how it differs from another.

use serde_json::{Value, json};

use super::context::AnswerContext;
use crate::rows::{self, Row};
use crate::viewer::day::Day;
use crate::viewer::difference::details;
use crate::viewer::error::ViewResult;
use crate::viewer::segment::{Segment, segments};
use crate::viewer::walked::walked_legs;

pub fn steps(context: &AnswerContext, day: u32, npc: &str) -> ViewResult<Value> {
    walks_and_segments(&*context.day(day)?, npc)
}

/// Both days' rows in order of time. The `sign` is `-` for one only of `other`, `+` for one only of `day`, and `~` for
/// one that reads alike in both but has `details` that differ.
pub fn diff(day: &Day, other: &Day, npc: &str) -> ViewResult<Value> {
    let (before, after) = (rows_of(other, npc)?, rows_of(day, npc)?);
    let added = |(cells, _): &(Value, Segment)| json!({"sign": "+", "cells": cells});
    let (mut merged, mut rest) = (Vec::new(), &after[..]);
    for (cells, old) in &before {
        let Some(index) = rest.iter().position(|(own, _)| own == cells) else {
            merged.push(json!({"sign": "-", "cells": cells}));
            continue;
        };
        merged.extend(rest[..index].iter().map(added));
        let details = details(old, &rest[index].1);
        merged.push(
            json!({"sign": if details.is_empty() { "" } else { "~" }, "cells": cells, "details": details}),
        );
        rest = &rest[index + 1..];
    }
    merged.extend(rest.iter().map(added));
    let date = day.at_end.town.calendar().date(other.begins().day()).to_string();
    Ok(json!({"rows": merged, "date": date, "other": walks_and_segments(other, npc)?}))
}

/// Each segment, with the cells of `townclock day` that the page shows of it.
fn rows_of<'a>(day: &'a Day, npc: &str) -> ViewResult<Vec<(Value, Segment<'a>)>> {
    let person = day.person(npc)?;
    let cells = |row: Row| {
        let [from, _, lasts, state, activity, place, source, _] = row.cells;
        json!([from, lasts, state, activity, place, source])
    };
    let rows = rows::of_steps(day.at_end.town.calendar(), person.steps(), true);
    Ok(rows.into_iter().map(cells).zip(segments(person, day.begins())).collect())
}

fn walks_and_segments(day: &Day, npc: &str) -> ViewResult<Value> {
    let (person, day_start) = (day.person(npc)?, day.begins().millis());
    let walks = person.steps().filter_map(|step| {
        let end = person.end_of(&step);
        let legs: Vec<_> =
            walked_legs(&step, end)?.iter().map(|leg| json!({"world": leg.world, "points": leg.points})).collect();
        Some(json!({"start": step.start().millis() - day_start, "end": end.millis() - day_start, "legs": legs}))
    });
    Ok(json!({"segments": segments(person, day.begins()), "walks": walks.collect::<Vec<_>>()}))
}
