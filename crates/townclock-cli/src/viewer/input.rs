//! The commands that a game receives, each at its moment: from a what-if, an opened script or a running game.

use std::sync::Arc;

use townclock::tools::protocol::{Command, Line, Op};
use townclock::{Calendar, Moment};

use super::error::{Refusal, ViewResult};

/// The library cannot be stopped within one call, so the viewer refuses a longer skip than this.
const MOST_DAYS_SKIPPED: u32 = 10_000;
const INPUTS_A_CHUNK: usize = 256;

#[derive(Clone)]
pub struct Input {
    pub at: Moment,
    /// A game may make a call in every frame, and text takes a fraction of the memory of a parsed line.
    text: Arc<str>,
    /// Its index among the scenario's changes, unless it is from a script or a game.
    pub change: Option<usize>,
}

impl Input {
    pub fn new(at: Moment, line: &Line, change: Option<usize>) -> Self {
        Self { at, text: line.without_expect().to_object().to_string().into(), change }
    }

    pub fn line(&self) -> Line {
        Line::parse(&self.text).and_then(Result::ok).expect("it was written from a line")
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * size_of::<usize>() + self.text.len()
    }
}

/// Inputs in order of time. A clone shares them, so it stays cheap however long a game has run.
#[derive(Clone, Default)]
pub struct Inputs {
    chunks: Vec<Arc<Vec<Input>>>,
    len: usize,
    bytes: usize,
}

impl Inputs {
    pub fn len(&self) -> usize {
        self.len
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn get(&self, index: usize) -> Option<&Input> {
        self.chunks.get(index / INPUTS_A_CHUNK)?.get(index % INPUTS_A_CHUNK)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Input> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    pub fn push(&mut self, input: Input) {
        let chunk = self.len / INPUTS_A_CHUNK;
        self.chunks.resize_with(chunk + 1, Arc::default);
        (self.len, self.bytes) = (self.len + 1, self.bytes + input.bytes());
        Arc::make_mut(&mut self.chunks[chunk]).push(input);
    }

    pub fn truncate(&mut self, len: usize) {
        while let Some(last) =
            self.len.checked_sub(1).filter(|&last| last >= len).and_then(|last| self.get(last))
        {
            (self.bytes, self.len) = (self.bytes - last.bytes(), self.len - 1);
            Arc::make_mut(&mut self.chunks[self.len / INPUTS_A_CHUNK]).pop();
        }
    }
}

impl FromIterator<Input> for Inputs {
    fn from_iter<I: IntoIterator<Item = Input>>(given: I) -> Self {
        let mut inputs = Self::default();
        given.into_iter().for_each(|input| inputs.push(input));
        inputs
    }
}

/// Reads a line's command. Every input is read here, so none can make the viewer open a file.
pub fn command_of<'a>(line: &'a Line, calendar: &Calendar) -> ViewResult<Command<'a>> {
    match line.op(calendar)? {
        Op::Command(Command::Load { path: Some(_), .. }) => Err(Refusal("the viewer takes no `path`".into())),
        Op::Command(command) => Ok(command),
        Op::Query(_) => Err(Refusal("a query is not an input".into())),
    }
}

pub fn check_skip(from: Moment, to: Moment) -> ViewResult<()> {
    if to.day().saturating_sub(from.day()) > MOST_DAYS_SKIPPED {
        return Err(Refusal(format!("the viewer skips at most {MOST_DAYS_SKIPPED} days at once")));
    }
    Ok(())
}
