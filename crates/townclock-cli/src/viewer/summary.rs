//! What the page lists of an opened file or a running game. Times are in milliseconds.

use std::collections::HashMap;

use serde::Serialize;
use townclock::tools::protocol::{Command, Line};
use townclock::{Moment, Town};

use crate::words::MINUTE;

/// It lists at most this many inputs, and as many notes.
const MOST_LISTED: usize = 2_000;
/// A game may place an entity in every frame. Only the first such call after a pause as long as this is listed.
const PAUSE_BETWEEN_MOVES: i64 = 10 * MINUTE;

#[derive(Clone, Default, Serialize)]
pub struct Summary {
    pub is_save: bool,
    pub end: i64,
    marks: Vec<ListedInput>,
    /// Lines that failed, and what in a save did not fit the town.
    pub notes: Vec<String>,
    #[serde(skip)]
    last_placed: HashMap<String, Moment>,
}

#[derive(Clone, Serialize)]
struct ListedInput {
    /// The number of its line, if it is from a script.
    number: Option<usize>,
    time: i64,
    line: Line,
}

impl Summary {
    /// Lists a command that the town has just accepted, unless it is one that a game makes in every frame.
    pub fn list(&mut self, town: &Town, command: &Command, number: Option<usize>) {
        use Command::{Follow, Load, Observe, Place, Remove, Unfollow, Unobserve};
        let (now, mut listed) = (town.now(), command.clone());
        match *command {
            Observe { .. } | Unobserve { .. } | Follow { .. } | Unfollow { .. } => return,
            Place { id, .. } => {
                let last = self.last_placed.insert(id.into(), now);
                if last.is_some_and(|last| now.millis() - last.millis() < PAUSE_BETWEEN_MOVES) {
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
            });
        }
    }

    pub fn keep_marks(&mut self, during: impl std::ops::RangeBounds<Moment>) {
        self.marks.retain(|mark| during.contains(&Moment::from_millis(mark.time)));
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
