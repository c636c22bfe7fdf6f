//! The language in which mods and patches change what is already there. It works on JSON trees, before they are read.

mod editor;
mod reading;
mod target;

pub(super) use editor::Editor;
pub(super) use reading::{AnyEdit, read_edit};
pub(super) use target::{Missing, SECTIONS, find_child, section_of};

use crate::text::{Json, Name, Span};

/// One item of `patch`.
pub(super) struct Edit {
    /// The first part of its target.
    pub section: &'static str,
    /// The rest, which may be empty.
    pub path: Name,
    /// Where the target is written.
    pub span: Span,
    pub action: Action,
    pub is_optional: bool,
}

pub(super) enum Action {
    Add(Json, Option<Anchor>),
    Set(Json),
    Remove,
}

/// The item that an added one goes next to.
pub(super) struct Anchor {
    /// A text.
    pub id: Json,
    pub is_before: bool,
}
