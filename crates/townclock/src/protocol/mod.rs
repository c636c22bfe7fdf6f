//! Every call on a town as a value, and the one place where a command is applied.
//!
//! The calls are declared in `protocol/` at the root of the workspace, and `generated/` follows from that.

mod generated {
    mod json;
    mod lines;
    mod methods;
    pub mod ops;
}
mod handlers;
mod input;
pub(crate) mod output;
mod patching;
mod recording;
mod shorthands;
mod why;

pub use crate::live::Object;
pub use generated::ops::{Command, CommandAnswer, Query, QueryAnswer};
pub use input::{Line, Word, parse_word};

use crate::Error;
use crate::live::Town;
use crate::time::Calendar;
use output::ToJson;

/// What one line of a script asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Op<'a> {
    /// It changes the town.
    Command(Command<'a>),
    /// It only asks.
    Query(Query<'a>),
}

impl Town {
    /// Every command comes through here, from a method, a script or an adapter.
    pub(crate) fn apply(&mut self, command: &Command) -> Result<CommandAnswer, Error> {
        // A handler may put a clone in the town's place, and a clone has no listener.
        let listener = std::mem::take(&mut self.listener);
        let answer = command.run(self);
        self.listener = listener;
        let answer = answer?;
        if self.recorder.is_on() {
            self.record(command);
        }
        if self.listener.0.is_some() {
            self.announce(command);
        }
        Ok(answer)
    }
}

impl Op<'_> {
    /// As a line of a script.
    pub fn to_line(&self, calendar: &Calendar) -> Object {
        Object(self.json(calendar))
    }

    /// Carries it out, and gives the fields of its answer. Events stay in the town.
    ///
    /// # Errors
    /// If the town refuses it.
    pub fn play(&self, town: &mut Town) -> Result<Object, Error> {
        match self {
            Self::Command(command) => Ok(command.play(town)?.1),
            Self::Query(query) => query.fields(town),
        }
    }
}

impl Command<'_> {
    /// Carries it out, and gives its answer both as a value and as a script's fields. Events stay in the town.
    ///
    /// # Errors
    /// If the town refuses it.
    pub fn play(&self, town: &mut Town) -> Result<(CommandAnswer, Object), Error> {
        let answer = town.apply(self)?;
        let mut fields = self.echo(output::ObjectWriter::new(town.calendar())).flatten(&answer);
        // A write-back for a scheduled NPC has no other result.
        if let Self::Place { id, .. } = self
            && let Some((drift, at)) = town.drift(id).unwrap_or_default().zip(town.status(id)?.exact)
        {
            fields = fields.position("drift", drift, at.dimensions);
        }
        Ok((answer, Object(fields.finish())))
    }
}

impl Query<'_> {
    /// The fields of its answer, as a script gives them.
    ///
    /// # Errors
    /// If the town refuses it.
    pub fn fields(&self, town: &Town) -> Result<Object, Error> {
        Ok(Object(self.run(town)?.json(town.calendar())))
    }
}

impl<'a> From<Command<'a>> for Op<'a> {
    fn from(command: Command<'a>) -> Self {
        Self::Command(command)
    }
}

impl<'a> From<Query<'a>> for Op<'a> {
    fn from(query: Query<'a>) -> Self {
        Self::Query(query)
    }
}
