//! The text of a recording while it is being made.

use std::fmt::{Display, Write};

use crate::time::Moment;

#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder {
    /// None while nothing is being recorded.
    script: Option<String>,
    /// Where `advance` has taken the clock since the last line. One line stands for all those frames, since the
    /// result is the same.
    unwritten_advance: Option<Moment>,
}

impl Recorder {
    pub fn start(&mut self, opening: &str) {
        *self = Self { script: Some(opening.into()), unwritten_advance: None };
    }

    pub fn is_on(&self) -> bool {
        self.script.is_some()
    }

    pub fn note_advance(&mut self, to: Moment) {
        self.unwritten_advance = Some(to);
    }

    pub fn take_advance(&mut self) -> Option<Moment> {
        self.unwritten_advance.take()
    }

    pub fn write(&mut self, line: impl Display) {
        // Writing to a `String` cannot fail.
        self.script.iter_mut().for_each(|script| _ = writeln!(script, "{line}"));
    }

    pub fn stop(&mut self) -> Option<String> {
        std::mem::take(self).script
    }
}
