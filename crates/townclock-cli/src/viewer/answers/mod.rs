//! The page's questions, and their answers. Times are in milliseconds.

mod context;

mod art;
mod calendar;
mod export;
mod heat;
mod instant;
mod locate;
mod npc;
mod occupancy;
mod outline;
mod played;
mod timeline;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use townclock::tools::describe;
use townclock::tools::protocol::Object;

use super::error::{CancelFlag, ViewResult};
use super::findings;
use super::scenario::Scenario;
use super::state::{Revision, Viewer};
use super::summary::Summary;
use context::{AnswerContext, NO_LONGER_OPEN, values};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestionRequest {
    /// The revision of the town that the page has. The page's indexes mean nothing in another.
    pub revision: String,
    #[serde(default)]
    scenario: Scenario,
    question: Question,
}

impl QuestionRequest {
    /// The NPC whose day it asks for, if that is in a new game where nothing is done but to fix facts.
    pub fn only_npc(&self) -> Option<&str> {
        let Question::Npc { npc, .. } = &self.question else { return None };
        (self.scenario == Scenario { fixed: self.scenario.fixed.clone(), ..Scenario::default() })
            .then_some(npc)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Question {
    /// With a `time`, these three are of the town as the game has built on it by then.
    Town {
        time: Option<i64>,
    },
    Cells {
        world: String,
        time: Option<i64>,
    },
    Art {
        world: String,
        time: Option<i64>,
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
    /// These are for the editor. `into` is the mod that its edits go to.
    NpcOutline {
        npc: String,
        into: Option<String>,
    },
    WorldOutline {
        world: String,
        into: Option<String>,
    },
    Names {},
    Year {
        time: i64,
        npc: String,
    },
}

pub enum ResponseBody {
    Json(String),
    Bytes(Vec<u8>),
}

impl From<Value> for ResponseBody {
    fn from(json: Value) -> Self {
        Self::Json(json.to_string())
    }
}

#[derive(Serialize)]
struct TownLayout {
    #[serde(flatten)]
    town: Object,
    editor_grids: Value,
}

#[derive(Serialize)]
struct Opening<'a> {
    time: i64,
    facts: Value,
    file: Option<&'a Summary>,
}

pub(super) fn answer(
    viewer: &Viewer,
    request: QuestionRequest,
    cancel: &CancelFlag,
) -> ViewResult<ResponseBody> {
    let Some(revision) = viewer.revision().filter(|revision| revision.id == request.revision) else {
        return Ok(json!({"stale": true}).into());
    };
    answer_from(viewer, &revision, request, cancel)
}

pub(super) fn answer_from(
    viewer: &Viewer,
    revision: &Revision,
    request: QuestionRequest,
    cancel: &CancelFlag,
) -> ViewResult<ResponseBody> {
    if let Some(key) = request.scenario.file.as_ref().filter(|key| viewer.opened.get(key).is_none()) {
        // The page may have a copy to send again.
        return Ok(json!({"error": NO_LONGER_OPEN, "missing_file": key}).into());
    }
    let played = match request.scenario.game.map(|key| viewer.game()?.played(key, &request.scenario)) {
        Some(None) => return Ok(json!({"stale": true}).into()),
        played => played.flatten(),
    };
    let loaded = &revision.loaded;
    let context = AnswerContext {
        viewer,
        loaded,
        playthroughs: &revision.playthroughs,
        played: played.as_deref(),
        scenario: &request.scenario,
        cancel,
    };
    Ok(match request.question {
        Question::Town { time } => {
            let content = context.content_at(time)?;
            let town = TownLayout { town: describe::town(&content), editor_grids: art::grids(&content) };
            ResponseBody::Json(serde_json::to_string(&town)?)
        }
        Question::Art { world, time } => {
            ResponseBody::Bytes(art::of_world(&context.content_at(time)?, &world)?)
        }
        Question::Cells { world, time } => ResponseBody::Bytes(
            describe::cells(&*context.content_at(time)?, &world)?
                .iter()
                .flat_map(|cost| cost.to_le_bytes())
                .collect(),
        ),
        Question::Calendar { day } => calendar::season(loaded, &day)?.into(),
        Question::Opening {} => {
            let playthrough = context.playthrough()?;
            let (time, facts) = (playthrough.opening.now().millis(), values(&playthrough.opening, None)?);
            ResponseBody::Json(serde_json::to_string(&Opening {
                time,
                facts,
                file: playthrough.summary.as_ref(),
            })?)
        }
        Question::Day { day } => ResponseBody::Json(timeline::of_everyone(&context, day)?),
        Question::Refused { day } => json!({"refused": context.day(day)?.at_end.refused}).into(),
        Question::Frames { day, times } => ResponseBody::Bytes(instant::frames(&context, day, &times)?),
        Question::Moment { time, npc } => instant::state(&context, time, npc.as_deref())?.into(),
        Question::Npc { day, npc } => npc::steps(&context, day, &npc)?.into(),
        Question::Inputs { time, npc } => {
            ResponseBody::Json(describe::npc(&context.town_at(time)?, &npc)?.to_string())
        }
        Question::Diff { day, npc, other_day, other } => {
            npc::diff(&*context.day(day)?, &*context.with(&other).day(other_day)?, &npc)?.into()
        }
        Question::Heat { day, days, world } => heat::of_world(&context, day, days, &world)?.into(),
        Question::Occupancy { day } => ResponseBody::Json(occupancy::of_places(loaded, &*context.day(day)?)?),
        Question::NpcOutline { npc, into } => {
            ResponseBody::Json(outline::editable(&context, into.as_deref())?.npc_outline(&npc)?.to_string())
        }
        Question::WorldOutline { world, into } => ResponseBody::Json(
            outline::editable(&context, into.as_deref())?.world_outline(&world)?.to_string(),
        ),
        Question::Names {} => ResponseBody::Json(outline::editable(&context, None)?.names().to_string()),
        Question::Year { time, npc } => outline::year(&context, time, &npc)?.into(),
        Question::Findings {} => findings::list(loaded).into(),
        Question::Finding { index } => locate::of_finding(&context, index)?.into(),
        Question::Export { time, npc } => {
            json!({"script": export::script(&context, time, npc.as_deref())?}).into()
        }
    })
}
