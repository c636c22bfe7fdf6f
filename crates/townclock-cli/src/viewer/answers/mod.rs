//! The page's questions, and their answers. Times are in milliseconds.

mod calendar;
mod export;
mod findings;
mod heat;
mod npc;
mod occupancy;
mod timeline;
mod trail;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use townclock::Moment;
use townclock::tools::describe;

pub use findings::errors;
pub use heat::Heat;

use super::day::Day;
use super::edition::Edition;
use super::play::{Play, Scenario, run};
use super::{Abandoned, Answer, Refusal, Viewer};
use crate::words::DAY;

const MOST_FRAMES: usize = 30;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// Of the town that the page has. Indexes mean nothing in another.
    revision: String,
    #[serde(default)]
    scenario: Scenario,
    question: Question,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Question {
    Town {},
    Cells {
        world: String,
    },
    /// The season around a day, given as a number or a date.
    Calendar {
        day: String,
    },
    /// When the scenario opens, and what its file holds.
    Opening {},
    Day {
        day: u32,
    },
    /// The changes that the library has refused by the end of a day.
    Refused {
        day: u32,
    },
    /// Everyone's position at some times since a day began.
    Frames {
        day: u32,
        times: Vec<u32>,
    },
    Moment {
        time: i64,
        npc: Option<String>,
    },
    Npc {
        day: u32,
        npc: String,
    },
    Inputs {
        time: i64,
        npc: String,
    },
    Diff {
        day: u32,
        npc: String,
        other_day: u32,
        other: Scenario,
    },
    Heat {
        day: u32,
        days: u32,
        world: String,
    },
    Occupancy {
        day: u32,
    },
    Findings {},
    Finding {
        index: usize,
    },
    Export {
        time: i64,
        npc: Option<String>,
    },
}

pub enum Reply {
    Json(String),
    Bytes(Vec<u8>),
}

impl From<Value> for Reply {
    fn from(json: Value) -> Self {
        Self::Json(json.to_string())
    }
}

/// What one question is answered from.
struct Context<'a> {
    viewer: &'a Viewer,
    edition: &'a Edition,
    scenario: &'a Scenario,
    abandoned: &'a Abandoned,
}

pub(super) fn answer(viewer: &Viewer, request: Request, abandoned: &Abandoned) -> Answer<Reply> {
    let Some(edition) = viewer.edition().filter(|edition| edition.revision == request.revision) else {
        return Ok(json!({"stale": true}).into());
    };
    let context = Context { viewer, edition: &edition, scenario: &request.scenario, abandoned };
    Ok(match request.question {
        Question::Town {} => Reply::Json(describe::town(&edition.content)),
        Question::Cells { world } => Reply::Bytes(
            describe::cells(&edition.content, &world)?.iter().flat_map(|cost| cost.to_le_bytes()).collect(),
        ),
        Question::Calendar { day } => calendar::season(edition.content.calendar(), &day)?.into(),
        Question::Opening {} => {
            let play = context.play()?;
            let facts = run(&mut play.opening.clone(), &json!({"op": "get"}))?["values"].take();
            json!({"time": play.opening.now().millis(), "facts": facts, "file": play.summary}).into()
        }
        Question::Day { day } => Reply::Json(timeline::of_everyone(&context, day)?),
        Question::Refused { day } => json!({"refused": context.day(day)?.dusk.refused}).into(),
        Question::Frames { day, times } => Reply::Bytes(context.frames(day, &times)?),
        Question::Moment { time, npc } => context.instant(time, npc.as_deref())?.into(),
        Question::Npc { day, npc } => npc::steps(&context, day, &npc)?.into(),
        Question::Inputs { time, npc } => Reply::Json(describe::npc(&context.town_at(time)?, &npc)?),
        Question::Diff { day, npc, other_day, other } => {
            npc::diff(&*context.day(day)?, &*context.with(&other).day(other_day)?, &npc)?.into()
        }
        Question::Heat { day, days, world } => heat::of_world(&context, day, days, &world)?.into(),
        Question::Occupancy { day } => Reply::Json(occupancy::of_places(&edition, &*context.day(day)?)?),
        Question::Findings {} => findings::list(&edition).into(),
        Question::Finding { index } => findings::scene(&context, index)?.into(),
        Question::Export { time, npc } => {
            json!({"script": export::script(&context, time, npc.as_deref())?}).into()
        }
    })
}

impl Context<'_> {
    fn with<'a>(&'a self, scenario: &'a Scenario) -> Context<'a> {
        Context { scenario, ..*self }
    }

    fn play(&self) -> Answer<Arc<Play>> {
        Play::of(self.viewer, self.edition, self.scenario, self.abandoned)
    }

    fn day(&self, number: u32) -> Answer<Arc<Day>> {
        self.play()?.day(number, self.abandoned)
    }

    fn town_at(&self, time: i64) -> Answer<townclock::Town> {
        let (play, moment) = (self.play()?, moment(time)?);
        play.day(moment.day(), self.abandoned)?.town_at(&play, moment)
    }

    fn frames(&self, day: u32, times: &[u32]) -> Answer<Vec<u8>> {
        if times.len() > MOST_FRAMES || times.iter().any(|&time| i64::from(time) >= DAY) {
            return Err(Refusal(format!("ask for at most {MOST_FRAMES} frames, all within the day")));
        }
        let day = self.day(day)?;
        let frame = |&time: &u32| day.frame(self.edition, day.begins().plus_millis(time.into()));
        Ok(times.iter().map(frame).collect::<Vec<_>>().concat())
    }

    /// The facts, the story and the doors at one instant, and why one NPC is where she is.
    fn instant(&self, time: i64, npc: Option<&str>) -> Answer<Value> {
        let mut town = self.town_at(time)?;
        let npc = npc.filter(|id| town.day(id).is_ok());
        let mut state = run(&mut town, &json!({"op": "get"}))?;
        let mut answer: Value = serde_json::from_str(&describe::closures(&town, npc)?)?;
        answer["time"] = town.now().millis().into();
        answer["facts"] = state["values"].take();
        answer["story"] = state["story"].take();
        if let Some(npc) = npc {
            answer["why"] = serde_json::from_str(&town.why(npc)?.to_json())?;
            answer["fields"] = run(&mut town, &json!({"op": "get", "id": npc}))?["values"].take();
        }
        Ok(answer)
    }
}

fn moment(time: i64) -> Answer<Moment> {
    let is_on_a_day = time >= 0 && time / DAY < u32::MAX.into();
    is_on_a_day
        .then(|| Moment::from_millis(time))
        .ok_or_else(|| Refusal(format!("{time} is not a moment of the game")))
}
