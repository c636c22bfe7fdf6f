//! Townclock keeps a game's town alive while nobody looks.

mod author;
mod content;
mod digest;
mod error;
mod space;
mod text;
mod time;

pub use author::{Files, build};
pub use content::{Content, Facing, Interrupt, Reserve, Source, Timing, Value};
pub use error::{Error, ErrorKind};
pub use text::{Excerpt, Issue, Issues, Severity};
pub use time::{Calendar, Date, Moment};
