//! Why a call was refused, as a `TownclockError` tells it.

use serde_json::Value as Json;
use townclock::{ErrorKind, Issue, Issues, Severity};

use crate::answers::{embedded, object};

pub type Outcome<T> = Result<T, Failure>;

pub struct Failure {
    kind: &'static str,
    message: String,
    issues: Vec<Issue>,
}

impl Failure {
    pub fn bad_value(message: impl Into<String>) -> Self {
        Self { kind: "bad-value", message: message.into(), issues: Vec::new() }
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self { kind: "refused", ..Self::bad_value(message) }
    }

    pub fn no_call(name: &str) -> Self {
        Self::refused(format!("this build has no `{name}`"))
    }

    pub fn to_json(&self) -> String {
        let message = self.message.as_str().into();
        object([("kind", self.kind.into()), ("message", message), ("issues", issues(&self.issues))])
            .to_string()
    }
}

/// Each as `townclock check --json` has it, with all of it in `text`.
pub fn issues(issues: &[Issue]) -> Json {
    let one = |issue: &Issue| {
        let mut json = embedded(Some(&issue.to_json()));
        json["text"] = issue.to_string().into();
        json
    };
    issues.iter().map(one).collect()
}

impl From<townclock::Error> for Failure {
    fn from(error: townclock::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::UnknownName => "unknown-name",
            ErrorKind::BadValue => "bad-value",
            ErrorKind::Past => "past",
            ErrorKind::StoryCycle => "story-cycle",
            ErrorKind::BadSave => "bad-save",
            ErrorKind::Refused | ErrorKind::File => "refused",
        };
        Self { kind, message: error.to_string(), issues: error.issues().to_vec() }
    }
}

impl From<Issues> for Failure {
    fn from(issues: Issues) -> Self {
        let errors = issues.iter().filter(|issue| issue.severity == Severity::Error);
        let message = Vec::from_iter(errors.map(ToString::to_string)).join("\n");
        Self { kind: "bad-content", message, issues: issues.to_vec() }
    }
}
