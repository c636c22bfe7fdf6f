//! A command that a game receives at some moment, from a what-if or from an opened script.

use townclock::tools::protocol::{Command, Line, Op};
use townclock::{Calendar, Moment};

use super::error::{Refusal, ViewResult};

/// The library cannot be stopped within one call, so the viewer refuses a longer skip than this.
const MOST_DAYS_SKIPPED: u32 = 10_000;

pub struct Input {
    pub at: Moment,
    pub line: Line,
    /// Its index among the scenario's changes, unless it is from a script.
    pub change: Option<usize>,
}

impl Input {
    /// Reads the line's command. Every input is read here, so none can make the viewer open a file.
    pub fn command(&self, calendar: &Calendar) -> ViewResult<Command<'_>> {
        match self.line.op(calendar)? {
            Op::Command(Command::Load { path: Some(_), .. }) => {
                Err(Refusal("the viewer takes no `path`".into()))
            }
            Op::Command(command) => Ok(command),
            Op::Query(_) => Err(Refusal("a query is not an input".into())),
        }
    }
}

pub fn check_skip(from: Moment, to: Moment) -> ViewResult<()> {
    if to.day().saturating_sub(from.day()) > MOST_DAYS_SKIPPED {
        return Err(Refusal(format!("the viewer skips at most {MOST_DAYS_SKIPPED} days at once")));
    }
    Ok(())
}
