//! The town at one instant: everyone's position, and the state that decides it.

use serde_json::{Value, json};
use townclock::tools::describe;
use townclock::tools::protocol::Query;

use super::context::{AnswerContext, query_json, values};
use crate::viewer::error::{Refusal, ViewResult};
use crate::words::DAY;

const MOST_FRAMES: usize = 30;

pub fn frames(context: &AnswerContext, day: u32, times: &[u32]) -> ViewResult<Vec<u8>> {
    if times.len() > MOST_FRAMES || times.iter().any(|&time| i64::from(time) >= DAY) {
        return Err(Refusal(format!("ask for at most {MOST_FRAMES} frames, all within the day")));
    }
    let day = context.day(day)?;
    let frame = |&time: &u32| day.frame(context.loaded, day.begins().plus_millis(time.into()));
    Ok(times.iter().map(frame).collect::<Vec<_>>().concat())
}

/// Returns the facts, the story and the doors, and why one NPC is where she is. A save holds none of these for the
/// moments before its own, so there the answer has only the time.
pub fn state(context: &AnswerContext, time: i64, npc: Option<&str>) -> ViewResult<Value> {
    let town = context.town_at(time)?;
    if time < town.now().millis() {
        return Ok(json!({"time": time}));
    }
    let npc = npc.filter(|id| town.day(id).is_ok());
    let mut answer = serde_json::to_value(describe::closures(&town, npc)?)?;
    answer["time"] = town.now().millis().into();
    answer["facts"] = values(&town, None)?;
    answer["story"] = town.active_beats().collect();
    if let Some(npc) = npc {
        answer["why"] = query_json(&town, &Query::Why { npc, time: None })?;
        answer["fields"] = values(&town, Some(npc))?;
    }
    Ok(answer)
}
