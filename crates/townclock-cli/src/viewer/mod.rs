//! The viewer's server. Its page is in the crate's `viewer/page` folder.
//!
//! Each module imports only from the groups above its own.

// These are plumbing and geometry.
mod assets;
mod cache;
mod error;
mod images;
mod layout;
mod person;
mod walked;

// These hold what is worked out from one town, one line or one day's steps.
mod heat;
mod input;
mod loaded_town;
mod segment;
mod summary;

// These say what a game opens with, and how its results differ.
mod difference;
mod findings;
mod overrides;
mod rewind;
mod scenario;

// The rest play a game and answer the page, each by way of the one before.
mod cursor;

mod checkpoints;

mod day;
mod recording;

mod playthrough;

mod game;
mod state;

mod answers;

mod editor;

mod http;

pub use editor::Editor;
pub use game::{Link, watch as watch_game};
pub use http::serve;
pub use state::Viewer;
