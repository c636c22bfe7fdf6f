//! Something wrong with a town, before its span has been turned into a file, a line and a field.

use super::{Name, Span};

/// Whether an issue stops a town from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Probably a slip, but the town works.
    Warning,
    /// It must be mended.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Code {
    Syntax,
    MissingField,
    BadValue,
    DuplicateId,
    Limit,
    Unreadable,
    UnknownField,
    UnusedField,
    UnknownName,
    OffWalkable,
    EmptyBlock,
    Overlap,
    Gap,
    DanglingPortal,
}

impl Code {
    /// Its name, and its usual severity.
    pub fn describe(self) -> (&'static str, Severity) {
        use Severity::{Error, Warning};
        match self {
            Self::Syntax => ("syntax", Error),
            Self::MissingField => ("missing-field", Error),
            Self::BadValue => ("bad-value", Error),
            Self::DuplicateId => ("duplicate-id", Error),
            Self::Limit => ("limit", Error),
            Self::Unreadable => ("unreadable", Error),
            Self::UnknownField => ("unknown-field", Warning),
            Self::UnusedField => ("unused-field", Warning),
            Self::UnknownName => ("unknown-name", Error),
            Self::OffWalkable => ("off-walkable", Error),
            Self::EmptyBlock => ("empty-block", Error),
            Self::Overlap => ("overlap", Error),
            Self::Gap => ("gap", Warning),
            Self::DanglingPortal => ("dangling-portal", Warning),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub npc: Option<Name>,
    /// The field at fault, where the span can only show the object that should hold it.
    pub inner_field: Option<Name>,
}

impl Finding {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (code.describe().1, message.into());
        Self { code, severity, span, message, help: None, npc: None, inner_field: None }
    }

    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn within(self, field: &str) -> Self {
        Self { inner_field: Some(field.into()), ..self }
    }

    /// The whole path to the field at fault, given the path to its span.
    pub fn field_under(&self, path: String) -> String {
        match &self.inner_field {
            Some(inner) if path.is_empty() => inner.to_string(),
            Some(inner) => format!("{path}.{inner}"),
            None => path,
        }
    }

    /// The message and the help in one.
    pub fn sentence(&self) -> String {
        self.help.as_ref().map_or_else(|| self.message.clone(), |help| format!("{}; {help}", self.message))
    }
}
