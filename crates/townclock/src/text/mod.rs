//! Users' text: source files, places in them, JSON, and the issues found there.

mod allowances;
mod cells;
mod decimal;
mod decode;
mod edit;
mod example;
mod finding;
mod fix;
mod hex;
mod issue;
mod json;
mod names;
mod nearest;
mod revision;
mod sources;
mod span;
mod stored_text;

pub(crate) use allowances::Allowances;
pub(crate) use cells::CellNames;
pub(crate) use decimal::Decimal;
pub(crate) use decode::{Decoder, Undecodable};
pub use edit::TextEdit;
pub(crate) use edit::set_member;
#[cfg(all(feature = "fs", not(all(target_family = "wasm", target_os = "unknown"))))]
pub(crate) use edit::{insertion_after, line_break_before};
pub use example::Example;
pub use finding::Severity;
pub(crate) use finding::{Code, Finding};
pub use fix::{Fix, FixKind};
pub(crate) use hex::{from_hex, to_hex};
pub(crate) use issue::mark_brought_by_mods;
pub use issue::{Affected, Excerpt, Issue, Issues};
#[cfg(feature = "tiled")]
pub(crate) use json::MAX_NESTING;
pub(crate) use json::{
    Json, JsonKind, Member, ParseTownFile, Skip, parse_file, parse_town_file, parse_town_file_skipping,
};
pub(crate) use names::{composed, find_id, find_id_by, folded};
pub(crate) use nearest::{nearest, suggestion};

pub(crate) use revision::Revision;
pub(crate) use sources::{Locator, Owner, Sources};
pub(crate) use span::Span;

/// An id or other short text, cheap to clone.
pub(crate) type Name = std::sync::Arc<str>;
