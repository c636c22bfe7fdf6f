//! Playing one script in several ways that must all agree.

mod compare;
mod replay;

use std::fmt;
use std::sync::Arc;

use crate::Error;
use crate::content::Content;
use crate::live::Options;
use crate::protocol::{Command, Line, Op};
use crate::script::Reply;
use crate::time::Moment;
use compare::{Difference, Played};
use replay::{Replay, Way};

/// Checks that a script gives the same town however it is played: as written, and in each of
/// [`ways`](Self::ways).
///
/// After each line it compares the whole saved state, every entity's status, the line's answer, and the
/// events that both ways promise. It writes no file: what a `save` op saves is kept in memory, where a
/// later `load` of that path finds it.
///
/// ```
/// # use townclock::{Content, Options, tools::Verifier};
/// # let content = Content::from_json(r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}],
/// #   "npcs": [{"id": "mira", "schedules": [{"id": "usual", "blocks": [{"from": "06:00", "at": "inn/bar"}]}]}]}"#)?;
/// let mut verifier = Verifier::new(content, &Options::new())?;
/// verifier.run_line(r#"{"op": "interrupt", "npc": "mira"}"#)?;
/// verifier.run_line(r#"{"op": "advance", "to": "3 09:40"}"#)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Verifier {
    written: Replay,
    others: Vec<Replay>,
    lines_played: u64,
}

/// The first thing that a [`Verifier`] found wrong. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// One of [`Verifier::ways`], or `as written` if the line itself failed.
    pub way: &'static str,
    /// When the two ways parted, which may be before the moment that the line moves the clock to.
    pub time: Moment,
    /// The NPC or entity that differs, if it is one.
    pub id: Option<String>,
    /// What differs, such as `position[0]`.
    pub field: Option<String>,
    message: String,
}

impl Verifier {
    /// Starts a new game for each way.
    ///
    /// # Errors
    /// As [`Town::with_options`](crate::Town::with_options).
    pub fn new(content: impl Into<Arc<Content>>, options: &Options) -> Result<Self, Error> {
        let content = content.into();
        let start = |way| Replay::new(way, content.clone(), options);
        Ok(Self {
            written: start(Way::Written)?,
            lines_played: 0,
            others: Way::OTHERS.into_iter().map(start).collect::<Result<_, _>>()?,
        })
    }

    /// The ways in which each line is played, besides as written: `in small frames`, `with no cache` and so on.
    pub fn ways() -> impl ExactSizeIterator<Item = &'static str> {
        Way::OTHERS.into_iter().map(Way::name)
    }

    /// What the clock says.
    pub fn now(&self) -> Moment {
        self.written.town.now()
    }

    /// How many lines it has played, not counting blank lines and comments.
    pub fn lines_played(&self) -> u64 {
        self.lines_played
    }

    /// Plays one line of a script in every way.
    ///
    /// # Errors
    /// If the line fails as it would in [`run_line`](crate::script::run_line), or two ways differ. Later lines
    /// then prove nothing.
    pub fn run_line(&mut self, line: &str) -> Result<(), Mismatch> {
        let Some(line) = Line::parse(line) else { return Ok(()) };
        self.lines_played += 1;
        let content = self.written.town.content.clone();
        let op = line.as_ref().map_err(Error::clone).and_then(|line| line.op(&content.calendar));
        let moves_clock = matches!(op, Ok(Op::Command(Command::Advance { .. } | Command::Jump { .. })));
        let before = moves_clock.then(|| self.clone());
        let reply =
            op.as_ref().map_or_else(|error| Reply::Refused(error.clone()), |op| self.written.play(op));
        let expected = line.as_ref().ok().and_then(|line| line.expect.as_ref());
        if let Some(message) = reply.failure(expected, &content.calendar) {
            return Err(Mismatch {
                way: Way::Written.name(),
                time: self.now(),
                id: None,
                field: None,
                message,
            });
        }
        let Ok(op) = op else { return Ok(()) };
        let played = Played::new(&self.written.town, &op, &reply);
        for (index, other) in self.others.iter_mut().enumerate() {
            let Some(difference) = played.differs_from(other) else { continue };
            let (way, found) = (other.way, (self.written.town.now(), difference));
            let (time, difference) = match before {
                Some(before) => earliest(&before.written, &before.others[index], &op, found),
                None => found,
            };
            return Err(Mismatch::new(
                way,
                time,
                &self.written.town.calendar().format_moment(time),
                difference,
            ));
        }
        Ok(())
    }
}

/// Halves the time that a line moves the clock by, until the instant at which the ways part is known.
fn earliest(
    written: &Replay,
    other: &Replay,
    op: &Op,
    mut found: (Moment, Difference),
) -> (Moment, Difference) {
    let mut agreed = written.town.now().plus_millis(-1);
    while agreed.plus_millis(1) < found.0 {
        let middle = Moment::from_millis(agreed.millis().midpoint(found.0.millis()));
        let is_jump = matches!(op, Op::Command(Command::Jump { .. }));
        let op =
            Op::from(if is_jump { Command::Jump { to: middle } } else { Command::Advance { to: middle } });
        let (mut written, mut other) = (written.clone(), other.clone());
        let reply = written.play(&op);
        match Played::new(&written.town, &op, &reply).differs_from(&mut other) {
            Some(difference) => found = (middle, difference),
            None => agreed = middle,
        }
    }
    found
}

impl Mismatch {
    fn new(way: Way, time: Moment, when: &str, Difference { id, field, written, other }: Difference) -> Self {
        let (way, owner) = (way.name(), id.as_ref().map(|id| format!(" of `{id}`")).unwrap_or_default());
        let message = format!(
            "at {when}, `{field}`{owner} is {written} when played as written, but {other} when played {way}"
        );
        Self { way, time, id, field: Some(field), message }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Mismatch {}

#[cfg(test)]
mod tests;
