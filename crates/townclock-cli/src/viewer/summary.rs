//! What the page lists of an opened file or a running game. Times are in milliseconds.

use std::collections::HashMap;

use serde::Serialize;
use townclock::tools::protocol::{Command, Line};
use townclock::{Calendar, Moment, Town};

use super::input::{Inputs, command_of};
use crate::words::MINUTE;

/// It lists at most this many inputs, and as many notes.
const MOST_LISTED: usize = 2_000;
/// A game may place an entity in every frame. Such calls are listed as one, until a pause as long as this.
const PAUSE_BETWEEN_MOVES: i64 = 10 * MINUTE;

#[derive(Clone, Default, Serialize)]
pub struct Summary {
    pub is_save: bool,
    pub end: i64,
    marks: Vec<ListedInput>,
    /// Lines that failed, and what in a save did not fit the town.
    pub notes: Vec<String>,
    /// When each entity was last placed, and the index of the input that began that run of moves.
    #[serde(skip)]
    last_placed: HashMap<String, (Moment, usize)>,
}

#[derive(Clone, Serialize)]
struct ListedInput {
    /// The number of its line, if it is from a script.
    number: Option<usize>,
    time: i64,
    line: Line,
    /// How many calls it stands for.
    calls: usize,
    /// The indexes of the first and the last of them among the inputs.
    #[serde(skip)]
    inputs: (usize, usize),
}

impl Summary {
    /// Lists a command that the town has just accepted, unless it is one that a game makes in every frame.
    /// `index` is its place among the inputs.
    pub fn list(&mut self, town: &Town, command: &Command, index: usize, number: Option<usize>) {
        use Command::{Follow, Load, Observe, Place, Remove, Unfollow, Unobserve};
        let (now, mut listed) = (town.now(), command.clone());
        match *command {
            Observe { .. } | Unobserve { .. } | Follow { .. } | Unfollow { .. } => return,
            Place { id, .. } => {
                let run = self.last_placed.get(id).copied();
                let run = run.filter(|(last, _)| now.millis() - last.millis() < PAUSE_BETWEEN_MOVES);
                self.last_placed.insert(id.into(), (now, run.map_or(index, |(_, first)| first)));
                if let Some((_, first)) = run {
                    if let Ok(at) = self.marks.binary_search_by_key(&first, |mark| mark.inputs.0) {
                        let mark = &mut self.marks[at];
                        (mark.calls, mark.inputs.1) = (mark.calls + 1, index);
                    }
                    return;
                }
            }
            Remove { id } => _ = self.last_placed.remove(id),
            // The page has no use for the save's bytes.
            Load { .. } => listed = Load { path: None, data: None },
            _ => {}
        }
        if self.marks.len() < MOST_LISTED {
            self.marks.push(ListedInput {
                number,
                time: now.millis(),
                line: Line::of(&listed.into(), town.calendar()),
                calls: 1,
                inputs: (index, index),
            });
        }
    }

    /// Takes out all but the first `kept` of the inputs.
    pub fn undo(&mut self, inputs: &Inputs, kept: usize, calendar: &Calendar) {
        self.last_placed.clear();
        self.marks.retain(|mark| mark.inputs.0 < kept);
        let placed = |line: &Line| match command_of(line, calendar) {
            Ok(Command::Place { id, .. }) => Some(id.to_owned()),
            _ => None,
        };
        let runs = self.marks.iter_mut().filter(|mark| mark.inputs.1 >= kept);
        let mut runs = HashMap::<_, _>::from_iter(runs.filter_map(|mark| Some((placed(&mark.line)?, mark))));
        let end = runs.values().map(|mark| mark.inputs.1 + 1).max().unwrap_or(kept);
        for index in kept..end {
            let run = inputs.get(index).and_then(|input| runs.get_mut(&placed(&input.line())?));
            run.into_iter().filter(|mark| index <= mark.inputs.1).for_each(|mark| mark.calls -= 1);
        }
        runs.into_values().for_each(|mark| mark.inputs.1 = kept - 1);
    }

    /// Takes out the first `count` of the inputs, and counts the rest from there.
    pub fn drop_earliest(&mut self, count: usize) {
        self.last_placed.clear();
        self.marks.retain(|mark| mark.inputs.0 >= count);
        for ListedInput { inputs: (first, last), .. } in &mut self.marks {
            (*first, *last) = (*first - count, *last - count);
        }
    }

    pub fn keep_latest_marks(&mut self, count: usize) {
        self.marks.drain(..self.marks.len().saturating_sub(count));
    }

    pub fn note(&mut self, note: String) {
        if self.notes.len() < MOST_LISTED {
            self.notes.push(note);
        }
    }
}
