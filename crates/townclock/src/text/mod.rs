//! Users' text: source files, places in them, JSON, and the issues found there.

mod decimal;
mod finding;
mod json;
mod nearest;
mod span;

pub(crate) use decimal::Decimal;
pub use finding::Severity;
pub(crate) use finding::{Code, Finding};
pub(crate) use json::{Json, JsonKind, Member, parse_file};
pub(crate) use nearest::nearest;
pub(crate) use span::Span;

/// An id or other short text, cheap to clone.
pub(crate) type Name = std::sync::Arc<str>;
