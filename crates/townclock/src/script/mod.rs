//! The script protocol: one JSON object a line in, one out.
//!
//! A script is the recording of a play-through, a bug report and a conformance test.
//!
//! ```
//! # use townclock::{Content, Town, script};
//! # let content = Content::from_json(r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}],
//! #   "npcs": [{"id": "mira", "schedules": [{"id": "usual", "blocks": [{"from": "06:00", "at": "inn/bar"}]}]}]}"#)?;
//! let mut town = Town::new(content)?;
//! let answer = script::run_line(&mut town, r#"{"op": "where", "id": "mira", "expect": {"place": "inn/bar"}}"#);
//! assert_eq!(answer.unwrap().failure, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod expect;

use crate::Error;
use crate::live::{Event, EventKind, Object, Town};
use crate::protocol::output::ObjectWriter;
use crate::protocol::{Line, Op};
use crate::text::{Issue, Json};
use crate::time::Calendar;

/// The answer to one line of a script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// One line of JSON: `"ok": true` with the events and the op's own fields, or `"ok": false` with `"error"`.
    pub json: String,
    /// Why the line counts as failed: its `expect` was not met, or it was refused and did not expect to be.
    pub failure: Option<String>,
}

/// Carries out one line of a script. A line that is blank or a `//` comment has no answer.
///
/// The `save` and `load` ops write and read the file that their `path` names, so treat a script as you
/// would a program.
pub fn run_line(town: &mut Town, line: &str) -> Option<Answer> {
    let line = Line::parse(line)?;
    let reply = match line.as_ref().map_err(Error::clone).and_then(|line| line.op(town.calendar())) {
        Ok(op) => Reply::to(&op, town),
        Err(error) => Reply::Refused(error),
    };
    let calendar = town.calendar();
    let failure = reply.failure(line.ok().and_then(|line| line.expect).as_ref(), calendar);
    Some(Answer { json: reply.json(calendar).to_string(), failure })
}

impl Line {
    /// Says why the line counts as failed, given the result of its op. It takes the events, as [`run_line`] does.
    pub fn failure(&self, result: Result<Object, Error>, town: &mut Town) -> Option<String> {
        Reply::of(result, town).failure(self.expect.as_ref(), town.calendar())
    }
}

/// What came of one op.
#[derive(Clone, Debug)]
pub(crate) enum Reply {
    Done { fields: Object, events: Vec<Event> },
    Refused(Error),
}

impl Reply {
    /// Plays an op, and takes the events unless it is refused.
    pub fn to(op: &Op, town: &mut Town) -> Self {
        let fields = match op {
            Op::Command(_) => op.play(town),
            Op::Query(query) => {
                // This reply hands over the effects that are waiting, so a save must not hold them too.
                let events = std::mem::take(&mut town.events);
                let fields = query.fields(town);
                town.events = events;
                fields
            }
        };
        Self::of(fields, town)
    }

    fn of(result: Result<Object, Error>, town: &mut Town) -> Self {
        result
            .map_or_else(Self::Refused, |fields| Self::Done { fields, events: town.take_events().collect() })
    }

    pub fn json(&self, calendar: &Calendar) -> Json {
        let object = ObjectWriter::new(calendar);
        match self {
            Self::Done { fields, events } => {
                object.field("ok", &true).flatten(fields).field("events", events)
            }
            Self::Refused(error) => {
                let mut json = object.field("ok", &false).field("error", &error.to_string()).finish();
                if !error.issues().is_empty() {
                    json.push("issues", Json::from_iter(error.issues().iter().map(Issue::json)));
                }
                return json;
            }
        }
        .finish()
    }

    /// Why its line counts as failed, if it does.
    pub fn failure(&self, expected: Option<&Json>, calendar: &Calendar) -> Option<String> {
        let expected_of = |key| expected.and_then(|expected| expected.get(key));
        let fault = match self {
            Self::Done { events, .. } => {
                let cycle = |event: &Event| {
                    if let EventKind::StoryCycle { message } = &event.kind {
                        Some(message.clone())
                    } else {
                        None
                    }
                };
                events.iter().find_map(cycle).filter(|_| expected_of("events").is_none())
            }
            Self::Refused(error) => {
                (expected_of("ok").and_then(Json::as_bool) != Some(false)).then(|| error.to_string())
            }
        };
        fault.or_else(|| expect::mismatch(expected?, &self.json(calendar)))
    }
}

#[cfg(test)]
pub(crate) mod tests;
