//! Lets a reader take over the errors that concern only what it reads, such as one block. A town can be read in part if
//! every error is caught so.

use super::Report;
use crate::content::{BlockError, Unknown};
use crate::text::{Json, Span};

impl Report {
    pub(super) fn note_error(&mut self, cause: Span, at: Span) {
        self.uncaught.push(BlockError { cause, at, unknown: Unknown::Places });
    }

    /// A point from which errors can be caught.
    pub fn mark(&self) -> usize {
        self.uncaught.len()
    }

    /// Takes over the errors since a mark. The caller must keep whatever they spoil out of use.
    pub fn catch_since(&mut self, mark: usize, least: Unknown) -> Vec<BlockError> {
        self.take_since(mark).map(|error| BlockError { unknown: error.unknown.max(least), ..error }).collect()
    }

    fn take_since(&mut self, mark: usize) -> impl Iterator<Item = BlockError> {
        if mark < self.mark() {
            self.log(|log| log.is_unrepeatable = true);
        }
        self.uncaught.drain(mark..)
    }

    /// Takes over the errors since a mark as placeholders, each of which raises its error again where it is read.
    pub fn placeholders_since(&mut self, mark: usize) -> impl Iterator<Item = Json> {
        self.take_since(mark).map(|error| placeholder_for(error.cause))
    }

    /// Gives up errors that were caught, with no second message.
    pub fn raise(&mut self, errors: impl IntoIterator<Item = BlockError>) {
        self.uncaught.extend(errors);
    }

    /// As [`raise`](Self::raise), for a use of the name that has these errors.
    pub fn raise_at<T>(&mut self, at: Span, errors: &[BlockError]) -> Option<T> {
        self.raise(errors.iter().map(|&error| BlockError { at, ..error }));
        None
    }

    /// Whether some error concerns more than certain blocks.
    pub fn has_uncaught_errors(&self) -> bool {
        !self.uncaught.is_empty()
    }

    /// A value that an importer puts in place of one that it could not read. Readers refuse it without a
    /// second message.
    pub fn placeholder() -> Json {
        placeholder_for(Span::default())
    }
}

/// A placeholder's span is that of its error, with the file counted down from the greatest number.
fn placeholder_for(cause: Span) -> Json {
    Json::from_iter([Json::NULL.at(mirrored(cause))]).at(mirrored(cause))
}

fn mirrored(span: Span) -> Span {
    Span { file: u32::MAX - span.file, ..span }
}

/// Returns `None` if the span is not a placeholder's.
pub(super) fn cause_of_placeholder(span: Span) -> Option<Span> {
    (span.file > u32::MAX / 2).then(|| mirrored(span))
}
