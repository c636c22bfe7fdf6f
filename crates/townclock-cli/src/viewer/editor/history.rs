//! The edits that can be undone and redone.

use std::collections::VecDeque;

use serde::Deserialize;
use townclock::tools::editing::Undo;

use crate::viewer::error::{Refusal, ViewResult};

/// Each step holds its files whole, as they were and as they became. The oldest are dropped beyond this.
const MOST_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Undo,
    Redo,
}

/// By direction. The next step is the last.
#[derive(Default)]
pub struct History([VecDeque<Step>; 2]);

struct Step {
    label: String,
    undo: Undo,
}

impl History {
    pub fn add(&mut self, label: String, undo: Undo) {
        let [done, undone] = &mut self.0;
        undone.clear();
        while !done.is_empty() && done.iter().map(|step| step.undo.size()).sum::<usize>() > MOST_BYTES {
            done.pop_front();
        }
        done.push_back(Step { label, undo });
    }

    pub fn next_label(&self, direction: Direction) -> Option<&str> {
        self.0[direction as usize].back().map(|step| &*step.label)
    }

    /// A step whose file has since been changed by other means is dropped, so that it does not bar those before it.
    pub fn go(&mut self, direction: Direction) -> ViewResult<()> {
        let (from, verb) = (direction as usize, ["undo", "redo"][direction as usize]);
        let step = self.0[from].back().ok_or_else(|| Refusal(format!("there is nothing to {verb}")))?;
        let (applied, refusal) = (step.undo.apply(), format!("cannot {verb} “{}”", step.label));
        if applied.is_err() && !step.undo.is_possible() {
            self.0[from].pop_back();
        }
        let undo = applied.map_err(|error| Refusal(format!("{refusal}: {error}")))?;
        let done = self.0[from].pop_back().map(|step| Step { undo, ..step });
        self.0[1 - from].extend(done);
        Ok(())
    }
}
