// Cargo moves the README when it packages the crate, and this variable follows it.
#![doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]

mod attach;
mod author;
mod chunks;
mod content;
mod digest;
mod error;
mod inspect;
mod live;
mod plan;
mod protocol;
mod save;
pub mod script;
mod space;
mod state;
mod text;
mod threads;
mod time;
#[doc(hidden)]
pub mod tools;
mod words;

pub use author::{Files, build};
pub use content::{Content, Facing, Interrupt, Phase, Reserve, Source, Timing, Value};
pub use error::{Error, ErrorKind};
pub use inspect::{
    CheckMemory, CheckOptions, CheckProgress, CheckReport, Contender, Coverage, Failing, LeftOut, Search,
    Seat, ShutPortal, Spell, Standing, Wait, Walk, Why,
};
pub use live::{
    Appearance, At, Coordinates, Event, EventKind, Hold, HookEvent, Leg, LocationInfo, Observer, Options,
    PlaceInfo, PortalInfo, PortalTimes, Presence, Puppet, Route, Snapshot, Spawn, State, Status, Step,
    TimedRoute, Town, Troupe,
};
pub use save::{LoadNote, LoadNoteKind, LoadReport};
pub use text::{Affected, Example, Excerpt, Fix, FixKind, Issue, Issues, Severity, TextEdit};
pub use time::{Calendar, Date, Moment};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
#[doc = include_str!("../../../docs/explaining.md")]
struct Manual;
