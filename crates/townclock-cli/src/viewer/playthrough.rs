//! A game that can be looked at on any day: its opening state, and its inputs in order of time.
//!
//! A town's clock never runs backwards, so an earlier moment is reached by playing on from a checkpoint.

use std::sync::Arc;

use townclock::{Moment, Town};

use super::cache::Cache;
use super::cursor::Cursor;
use super::day::Day;
use super::error::{CancelFlag, Refusal, ViewResult};
use super::input::Input;
use super::loaded_town::LoadedTown;
use super::recording::{FileSummary, Recording};
use super::scenario::Scenario;

/// A playthrough's caches hold about this many compiled days, counted over all NPCs.
const NPC_DAYS_KEPT: usize = 40_000;

pub struct Playthrough {
    scenario: Arc<Scenario>,
    pub opening: Town,
    pub opens_with_save: bool,
    pub inputs: Arc<[Input]>,
    /// What was in the opened file, if there is one.
    pub summary: Option<FileSummary>,
    /// The game at the start of a day, by the day's number.
    checkpoints: Cache<u32, Cursor>,
    days: Cache<u32, Arc<Day>>,
}

impl Playthrough {
    /// `file` is the save or the script that the scenario names.
    pub fn new(
        loaded: &LoadedTown,
        scenario: &Scenario,
        file: Option<&[u8]>,
        cancel: &CancelFlag,
    ) -> ViewResult<Self> {
        cancel.check()?;
        scenario.check()?;
        let mut changes: Vec<_> = scenario.changes.iter().enumerate().collect();
        let (mut opening, opens_with_save, mut inputs, summary) = if let Some(bytes) = file {
            let new_game = scenario.new_game(loaded);
            let Recording { opening, opens_with_save, inputs, summary } =
                Recording::read(new_game.as_ref().unwrap_or(&loaded.new_game), bytes, cancel)?;
            (opening, opens_with_save, inputs, Some(summary))
        } else if let Some(town) = scenario.example_game(loaded)? {
            (town, false, Vec::new(), None)
        } else if let Some(town) = scenario.new_game(loaded) {
            changes.retain(|(_, change)| change.opening_facts(town.calendar()).is_none());
            (town, false, Vec::new(), None)
        } else {
            // If the library refuses an opening fact, all of them stay as inputs, so that only that one is refused.
            (loaded.new_game.clone(), false, Vec::new(), None)
        };
        scenario.fix_facts(&mut opening)?;
        inputs.extend(changes.into_iter().map(|(index, change)| Input {
            at: change.from.map_or(Moment::START, Moment::from_millis).max(opening.now()),
            line: change.line.clone(),
            change: Some(index),
        }));
        inputs.sort_by_key(|input| input.at);
        let days_kept = NPC_DAYS_KEPT / opening.npcs().count().max(1);
        Ok(Self {
            scenario: scenario.clone().into(),
            opening,
            opens_with_save,
            inputs: inputs.into(),
            summary,
            checkpoints: Cache::new(days_kept.clamp(3, 64)),
            days: Cache::new((days_kept / 2).clamp(2, 16)),
        })
    }

    pub fn day(&self, number: u32, cancel: &CancelFlag) -> ViewResult<Arc<Day>> {
        self.days.get_or_build(&number, || Day::play(self.start_of_day(number, cancel)?).map(Arc::new))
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
        let opening = || Cursor::new(self.opening.clone(), self.scenario.clone(), self.inputs.clone());
        let mut cursor = self.checkpoints.at_most(number).unwrap_or_else(opening);
        for day in cursor.town.now().day()..=number {
            cancel.check()?;
            cursor.run_to(Moment::start_of_day(day), |_, _| {})?;
            // Checkpoints lie 1, 2, 4, 8… days back, so that stepping back a day at a time stays cheap.
            if day == number || (number - day).is_power_of_two() {
                self.checkpoints.put(day, cursor.clone());
            }
        }
        Ok(cursor)
    }
}
