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

pub(crate) mod answers;
mod expect;
mod line;
pub(crate) mod ops;

use crate::Error;
use crate::live::{EventKind, Town};
use crate::text::Json;
use line::Line;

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
    let (json, failure) = answer(town, parse(line)?);
    Some(Answer { json: json.to_string(), failure })
}

pub(crate) fn parse(line: &str) -> Option<Result<Json, Error>> {
    let text = line.trim_start_matches('\u{feff}').trim_end();
    match text.trim_start() {
        "" => None,
        comment if comment.starts_with("//") => None,
        "[" | "{" => {
            Some(Err(Error::bad_value("a script has one whole object on each line, and no list around them")))
        }
        _ => Some(Json::parse(text)),
    }
}

/// The answer, and why the line counts as failed.
pub(crate) fn answer(town: &mut Town, mut parsed: Result<Json, Error>) -> (Json, Option<String>) {
    let expected = parsed.as_mut().ok().and_then(|json| json.remove("expect")).filter(|json| !json.is_null());
    let (answer, fault) = match parsed.and_then(|json| ops::run(town, &Line::new(json)?)) {
        Ok(fields) => {
            let events: Vec<_> = town.take_events().collect();
            let cycle = events.iter().find_map(|event| {
                if let EventKind::StoryCycle { message } = &event.kind { Some(message.clone()) } else { None }
            });
            let events = events.iter().map(|event| answers::event(&town.content, event)).collect();
            let members = [("ok", true.into())].into_iter().chain(fields).chain([("events", events)]);
            (
                Json::object(members),
                cycle.filter(|_| expected.as_ref().is_none_or(|expected| expected.get("events").is_none())),
            )
        }
        Err(error) => {
            let is_expected =
                expected.as_ref().and_then(|expected| expected.get("ok")?.as_bool()) == Some(false);
            (
                Json::object([("ok", false.into()), ("error", error.to_string().into())]),
                (!is_expected).then(|| error.to_string()),
            )
        }
    };
    let failure = fault.or_else(|| expect::mismatch(&expected?, &answer));
    (answer, failure)
}

#[cfg(test)]
pub(crate) mod tests;
