//! Looking at a town without changing it: the proof and its examples, why an NPC does what she does, and searches.

mod check;
mod check_options;
mod company;
mod explain;
mod failing;
mod find;
mod left_out;
mod movements;
mod phrases;
mod proof;
mod scenario;
mod search;
mod why;
mod why_forms;

pub use check::{CheckReport, Coverage};

pub use check_options::{CheckMemory, CheckOptions, CheckProgress};
pub use left_out::{LeftOut, Unsound};
pub use search::{Search, Spell};
pub use why::{Contender, Failing, Seat, ShutPortal, Standing, Wait, Walk, Why};
