//! What the page's editor shows.

use serde_json::{Value, json};
use townclock::tools::describe;
use townclock::tools::editing::Edited;

use super::context::AnswerContext;
use crate::viewer::error::ViewResult;

/// The town, ready for edits that go `into` a mod or its own files.
pub fn editable(context: &AnswerContext, into: Option<&str>) -> ViewResult<Edited> {
    Ok(Edited::new(context.loaded.content.clone(), into)?)
}

/// The schedules that an NPC follows on each day of the year, with the facts of one moment.
pub fn year(context: &AnswerContext, time: i64, npc: &str) -> ViewResult<Value> {
    let town = context.town_at(time)?;
    let days = describe::winners(&town, npc)?.into_iter().map(|(day, schedules)| {
        let date = town.calendar().date(day);
        json!({"day": day, "season": date.season, "of_season": date.day, "weekday": date.weekday, "schedules": schedules})
    });
    Ok(json!({"npc": npc, "days": Vec::from_iter(days)}))
}
