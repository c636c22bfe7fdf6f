//! Edits a town's files in place.
//!
//! A [`Draft`] holds edits in memory, where the town can be read and checked with them. [`Draft::write`] then changes all
//! of its files or none, and gives an [`Undo`]. Only the edited bytes change, so comments, layout, line ends and the
//! encoding stay as they were. [`Edited`] turns what a designer does, a [`Change`], into such a draft.
//!
//! Each module imports only from the groups above its own.

// Bytes and files.
mod document;
mod draft;
mod writing;

// JSON text.
mod splices;
mod style;
mod text_writer;

// The edits that a mod's `patch` can say, made in place where they can be.
mod destination;
mod editor;

// What a designer does.
mod blocks;
mod change;
mod map_changes;
mod own_copy;
mod schedule_changes;
mod schedules;

// Doing that, and showing what it can be done to.
mod edited;
mod errors;
mod fixes;
mod npcs;
mod outline;
mod tidying;

#[cfg(test)]
mod tests;

pub use change::Change;
pub use draft::{ChangedFile, Draft};
pub use edited::Edited;
pub use schedules::Shared;
pub use writing::{Undo, replace_file};
