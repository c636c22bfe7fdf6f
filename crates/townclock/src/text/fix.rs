//! A change to a town's files that mends an issue.

use super::{Json, TextEdit};

/// A change that mends an [`Issue`](super::Issue).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// The change, in words.
    pub description: String,
    /// How it finds the time that a walk lacks.
    pub kind: FixKind,
    /// The edits that make it, in the order of the files. They do not overlap, and all must be made. There are none if
    /// it must be made by hand.
    pub edits: Vec<TextEdit>,
    /// Why it must be made by hand and where, as when the block is in a spreadsheet.
    pub by_hand: Option<String>,
}

/// The ways in which a [`Fix`] finds more time for a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FixKind {
    /// The NPC sets off earlier.
    Earlier,
    /// The NPC is due later, or may stay longer.
    Later,
    /// A start varies less.
    LessJitter,
}

impl FixKind {
    /// `earlier`, `later` or `less-jitter`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Earlier => "earlier",
            Self::Later => "later",
            Self::LessJitter => "less-jitter",
        }
    }
}

impl Fix {
    pub(crate) fn json(&self) -> Json {
        let mut json = Json::object([
            ("description", self.description.as_str().into()),
            ("kind", self.kind.name().into()),
            ("edits", self.edits.iter().map(TextEdit::json).collect()),
        ]);
        if let Some(reason) = &self.by_hand {
            json.push("by_hand", reason.as_str());
        }
        json
    }
}
