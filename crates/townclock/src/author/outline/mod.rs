//! What a town's files say, text by text, even while they cannot be read: which texts are names, and of what.
//!
//! It is for the language server. The schema gives each value its type, so a new field needs nothing here unless it
//! names a new kind of thing.

mod cursor;
mod file;
mod position;
mod slots;
mod targets;
mod tolerant;
mod types;

pub(crate) use cursor::{Cursor, Focus};
pub use file::SourceText;
pub(crate) use file::{Outline, gather_sources, id_fault, map_outlines};
pub(crate) use position::{Object, Position, Scope};
pub use slots::NameKind;
pub(crate) use slots::{Role, Slot};
pub(crate) use targets::{follow_target, target_sections};
pub(crate) use tolerant::parse_tolerantly;
pub(crate) use types::Type;
