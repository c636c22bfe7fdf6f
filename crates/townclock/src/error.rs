//! The error of a refused call.

use std::fmt;

use crate::text::{Issue, Issues, Severity, composed, suggestion};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    issues: Option<Box<Issues>>,
}

/// The kinds of [`Error`], for programs that act on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum ErrorKind {
    /// No entity, world, place, fact, field, hold or observer has that name.
    UnknownName,
    /// An argument is malformed, of the wrong type or out of range.
    BadValue,
    /// The moment lies before the town's clock, which never runs backwards.
    Past,
    /// The arguments are fine, but the town's present state does not allow the call.
    Refused,
    /// Story beats would set each other off without end.
    StoryCycle,
    /// The bytes are not a whole save that this version can read.
    BadSave,
    /// A file could not be read or written.
    File,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), issues: None }
    }

    pub(crate) fn bad_value(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadValue, message)
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    /// Names what was not found, and the nearest of the names that exist.
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let hint = suggestion(name, known).map(|near| match composed(near) == composed(name) {
            true => "; one is spelt like it, but has its accents in Unicode's other normal form".into(),
            false => format!("; did you mean `{near}`?"),
        });
        Self::new(ErrorKind::UnknownName, format!("unknown {what} `{name}`{}", hint.unwrap_or_default()))
    }

    /// Refuses what would give the town these issues. `refused` says what that is.
    pub(crate) fn with_issues(refused: &str, Issues(mut issues): Issues) -> Self {
        issues.retain(|issue| issue.severity == Severity::Error);
        let is_name = issues.first().is_some_and(|issue| issue.code.starts_with("unknown-"));
        let (kind, issues) =
            (if is_name { ErrorKind::UnknownName } else { ErrorKind::BadValue }, Issues(issues));
        Self { kind, message: format!("{refused}:\n{issues}"), issues: Some(issues.into()) }
    }

    /// For a patch that is refused: the faults that the town would have had. Its message lists them too.
    pub fn issues(&self) -> &[Issue] {
        self.issues.as_deref().map_or(&[], |issues| issues)
    }

    /// The kind of refusal.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
