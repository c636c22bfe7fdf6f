//! A game that can be looked at on any day: its opening state, and its inputs in order of time.
//!
//! A town's clock never runs backwards, so an earlier moment is reached by playing on from a checkpoint.

use std::sync::Arc;

use townclock::{Moment, Town};

use super::cache::Cache;
use super::checkpoints::{Checkpoints, NPC_DAYS_KEPT};
use super::cursor::Cursor;
use super::day::Day;
use super::error::{CancelFlag, Refusal, ViewResult};
use super::input::{Input, Inputs};
use super::loaded_town::LoadedTown;
use super::recording::Recording;
use super::scenario::Scenario;
use super::summary::Summary;

pub struct Playthrough {
    scenario: Arc<Scenario>,
    pub opening: Town,
    pub opens_with_save: bool,
    pub inputs: Inputs,
    /// What was in the opened file or the running game, if there is one.
    pub summary: Option<Summary>,
    /// Those that a running game has left as it was played.
    played: Checkpoints,
    /// The game at the start of a day, by the day's number.
    checkpoints: Cache<u32, Cursor>,
    days: Cache<u32, Arc<Day>>,
}

/// What a scenario plays in place of a new game.
pub enum Source<'a> {
    /// A save or a script.
    File(&'a [u8]),
    Game(&'a Recording),
}

impl Playthrough {
    pub fn new(
        loaded: &LoadedTown,
        scenario: &Scenario,
        source: Option<Source>,
        cancel: &CancelFlag,
    ) -> ViewResult<Self> {
        cancel.check()?;
        scenario.check()?;
        let mut changes: Vec<_> = scenario.changes.iter().enumerate().collect();
        let recording = match source {
            Some(Source::File(bytes)) => Some(Recording::read(
                scenario.new_game(loaded).as_ref().unwrap_or(&loaded.new_game),
                bytes,
                cancel,
            )?),
            Some(Source::Game(recording)) => Some(recording.clone()),
            None => None,
        };
        let mut played = Checkpoints::default();
        let (mut opening, opens_with_save, mut inputs, summary) = if let Some(recording) = recording {
            if changes.is_empty() && scenario.fixed.is_empty() {
                played = recording.checkpoints;
            }
            (recording.opening, recording.opens_with_save, recording.inputs, Some(recording.summary))
        } else if let Some(town) = scenario.example_game(loaded)? {
            (town, false, Inputs::default(), None)
        } else if let Some(town) = scenario.new_game(loaded) {
            changes.retain(|(_, change)| change.opening_facts(town.calendar()).is_none());
            (town, false, Inputs::default(), None)
        } else {
            // If the library refuses an opening fact, all of them stay as inputs, so that only that one is refused.
            (loaded.new_game.clone(), false, Inputs::default(), None)
        };
        scenario.fix_facts(&mut opening)?;
        if !changes.is_empty() {
            let mut all = Vec::from_iter(inputs.iter().cloned());
            all.extend(changes.into_iter().map(|(index, change)| {
                let at = change.from.map_or(Moment::START, Moment::from_millis).max(opening.now());
                Input::new(at, &change.line, Some(index))
            }));
            all.sort_by_key(|input| input.at);
            inputs = all.into_iter().collect();
        }
        let days_kept = NPC_DAYS_KEPT / opening.npcs().count().max(1);
        Ok(Self {
            scenario: scenario.clone().into(),
            opening,
            opens_with_save,
            inputs,
            summary,
            played,
            checkpoints: Cache::new(days_kept.clamp(3, 64)),
            days: Cache::new((days_kept / 2).clamp(2, 16)),
        })
    }

    pub fn day(&self, number: u32, cancel: &CancelFlag) -> ViewResult<Arc<Day>> {
        self.days.get_or_build(&number, || {
            Day::play(self.start_of_day(number, cancel)?, &self.played, &self.inputs).map(Arc::new)
        })
    }

    fn start_of_day(&self, number: u32, cancel: &CancelFlag) -> ViewResult<Cursor> {
        let first = self.opening.now().day();
        if number < first {
            return Err(Refusal(format!(
                "this game opens on day {first}, and holds nothing of day {number}"
            )));
        }
        // This refuses a day after the calendar's last.
        self.opening.calendar().parse_day(&number.to_string())?;
        let start = |day| Moment::start_of_day(day).max(self.opening.now());
        let known =
            self.checkpoints.at_most(number).into_iter().chain(self.played.latest_by(start(number)).cloned());
        let mut cursor = (known.max_by_key(|cursor| cursor.town.now()))
            .unwrap_or_else(|| Cursor::new(self.opening.clone(), self.scenario.clone()));
        let next = cursor.town.now().day() + u32::from(cursor.town.now() > start(cursor.town.now().day()));
        for day in next..=number {
            cancel.check()?;
            cursor.run_to(&self.inputs, start(day))?;
            // Checkpoints lie 1, 2, 4, 8… days back, so that stepping back a day at a time stays cheap.
            if day == number || (number - day).is_power_of_two() {
                self.checkpoints.put(day, cursor.clone());
            }
        }
        Ok(cursor)
    }
}
