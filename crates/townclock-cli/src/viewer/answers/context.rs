//! What a question is answered from: the town, the page's scenario, and the caches.

use std::sync::Arc;

use serde_json::Value;
use townclock::tools::protocol::Query;
use townclock::{Content, Moment, Town};

use crate::viewer::cache::Cache;
use crate::viewer::day::Day;
use crate::viewer::error::{CancelFlag, Refusal, ViewResult};
use crate::viewer::game::Played;
use crate::viewer::loaded_town::LoadedTown;
use crate::viewer::playthrough::{Playthrough, Source};
use crate::viewer::scenario::Scenario;
use crate::viewer::state::Viewer;
use crate::words::DAY;

pub const NO_LONGER_OPEN: &str = "that save or script is no longer open; open it again";

pub struct AnswerContext<'a> {
    pub viewer: &'a Viewer,
    pub loaded: &'a LoadedTown,
    pub playthroughs: &'a Cache<Scenario, Arc<Playthrough>>,
    /// The running game, if the question is about that.
    pub played: Option<&'a Played>,
    pub scenario: &'a Scenario,
    pub cancel: &'a CancelFlag,
}

impl AnswerContext<'_> {
    pub fn with<'a>(&'a self, scenario: &'a Scenario) -> AnswerContext<'a> {
        AnswerContext { scenario, ..*self }
    }

    pub fn playthrough(&self) -> ViewResult<Arc<Playthrough>> {
        let played = self.played.filter(|_| self.scenario.game.is_some());
        played.map_or(self.playthroughs, |played| &played.playthroughs).get_or_build(self.scenario, || {
            let opened = |key| self.viewer.opened.get(key).ok_or_else(|| Refusal(NO_LONGER_OPEN.into()));
            let file = self.scenario.file.as_ref().map(opened).transpose()?;
            let source =
                file.as_deref().map(Source::File).or(played.map(|played| Source::Game(&played.recording)));
            Playthrough::new(self.loaded, self.scenario, source, self.cancel).map(Arc::new)
        })
    }

    /// Whether it is of a save, a script or the running game.
    pub fn is_played(&self) -> bool {
        self.scenario.file.is_some() || self.played.is_some()
    }

    pub fn day(&self, number: u32) -> ViewResult<Arc<Day>> {
        self.playthrough()?.day(number, self.cancel)
    }

    pub fn town_at(&self, time: i64) -> ViewResult<Town> {
        self.day(moment(time)?.day())?.town_at(moment(time)?)
    }

    /// With no time, it is the content of the town's files.
    pub fn content_at(&self, time: Option<i64>) -> ViewResult<Arc<Content>> {
        let Some(moment) = time.map(moment).transpose()? else { return Ok(self.loaded.content.clone()) };
        Ok(self.day(moment.day())?.map_at(self.loaded, moment).content.clone())
    }
}

fn moment(time: i64) -> ViewResult<Moment> {
    if time < 0 || time / DAY >= u32::MAX.into() {
        return Err(Refusal(format!("{time} is not a moment of the game")));
    }
    Ok(Moment::from_millis(time))
}

/// Returns a query's answer in the shape that a script gets.
pub fn query_json(town: &Town, query: &Query) -> ViewResult<Value> {
    Ok(serde_json::to_value(query.fields(town)?)?)
}

/// Returns an entity's fields, or with no `id` the facts, as a JSON object.
pub fn values(town: &Town, id: Option<&str>) -> ViewResult<Value> {
    Ok(query_json(town, &Query::Get { id })?["values"].take())
}
