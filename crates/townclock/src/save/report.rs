//! What a load had to change.

use std::sync::Arc;

/// What came of [loading](crate::Town::load) a save.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// The save was made with other content, or under another version of the routing or random rules.
    pub content_changed: bool,
    /// Each thing that is not as it was saved. It is empty if the content is unchanged.
    pub notes: Vec<LoadNote>,
}

/// One line of a [`LoadReport`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadNote {
    /// What was done.
    pub kind: LoadNoteKind,
    /// The entity, fact or beat that it is about.
    pub id: Arc<str>,
    /// A sentence for a log.
    pub message: String,
}

/// The kinds of [`LoadNote`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoadNoteKind {
    /// The content has it and the save does not. It starts as authored.
    Added,
    /// The save has it and the content does not. Later saves carry it along, in case it comes back.
    Carried,
    /// The saved value no longer makes sense, and was dropped or reset.
    Dropped,
    /// The map has changed, so she is not where she was; or `day_start` has, so the clock is not.
    Moved,
    /// The rest of her day no longer fitted, and was compiled anew.
    Replanned,
}

impl LoadNoteKind {
    /// The word for it in scripts, such as `replanned`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Carried => "carried",
            Self::Dropped => "dropped",
            Self::Moved => "moved",
            Self::Replanned => "replanned",
        }
    }
}

impl LoadReport {
    pub(super) fn note(&mut self, kind: LoadNoteKind, id: &str, message: String) {
        self.notes.push(LoadNote { kind, id: id.into(), message });
    }
}
