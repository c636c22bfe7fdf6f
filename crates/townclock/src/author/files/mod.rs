//! Finds and loads a town's files.

mod encoding;
mod loader;
mod paths;
mod provider;
mod search;

pub(super) use encoding::read_encoding;
pub(super) use loader::{File, FileLoader};
pub(crate) use paths::join;
pub use provider::Files;
pub(super) use provider::NoFiles;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) use {paths::file_stem, search::matches};
