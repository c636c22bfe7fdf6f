//! Days as saves hold them: small records that refer to tables which all NPCs share.
//!
//! A load expands each into a [`SavedDay`](super::records::SavedDay), which is how formats 1 and 2 hold it.

mod expand;
mod records;
mod tables;
mod write;

pub(super) use expand::Expander;
pub(super) use records::{CompactDay, Tables};
pub(super) use tables::{Purpose, TableWriter};
pub(super) use write::DayWriter;
