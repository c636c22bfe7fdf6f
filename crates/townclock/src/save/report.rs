//! What a load had to change.

pub use crate::live::{LoadNote, LoadReport};
pub use crate::words::LoadNoteKind;

impl LoadReport {
    pub(super) fn note(&mut self, kind: LoadNoteKind, id: &str, message: String) {
        self.notes.push(LoadNote { kind, id: id.into(), message });
    }
}
