//! The town at one instant: everyone's position, and the state that decides it.

use serde_json::{Value, json};
use townclock::tools::describe;
use townclock::tools::protocol::Query;

use super::context::{AnswerContext, query_json, values};
use super::played;
use crate::viewer::error::{Refusal, ViewResult};
use crate::words::DAY;

const MOST_FRAMES: usize = 30;

/// For a played game, the frames are followed by a JSON list of their extras, and then by its length as four bytes.
pub fn frames(context: &AnswerContext, day: u32, times: &[u32]) -> ViewResult<Vec<u8>> {
    if times.len() > MOST_FRAMES || times.iter().any(|&time| i64::from(time) >= DAY) {
        return Err(Refusal(format!("ask for at most {MOST_FRAMES} frames, all within the day")));
    }
    let day = context.day(day)?;
    let (mut bytes, mut extras) = (Vec::new(), Vec::new());
    for moment in times.iter().map(|&time| day.begins().plus_millis(time.into())) {
        let town =
            context.is_played().then(|| day.town_at(moment)).transpose()?.filter(|town| town.now() == moment);
        // A running game's day is new with each input, and so is not worth indexing.
        bytes.extend(
            match town.as_ref().filter(|_| context.played.is_some() || day.at_end.today.has_placed) {
                Some(town) => day.frame_of(context.loaded, town),
                None => day.frame(context.loaded, moment),
            },
        );
        extras.push(town.map(|town| played::extras(context, &town)));
    }
    if context.is_played() {
        let json = serde_json::to_vec(&extras)?;
        bytes.extend(json.iter().chain(&(json.len() as u32).to_le_bytes()));
    }
    Ok(bytes)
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
    if context.is_played() {
        answer["played"] = played::state(context, &town)?;
    }
    if let Some(npc) = npc {
        answer["why"] = query_json(&town, &Query::Why { npc, time: None })?;
        answer["fields"] = values(&town, Some(npc))?;
    }
    Ok(answer)
}
