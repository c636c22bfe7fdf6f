//! Looking at a town without changing it: the proof, why an NPC does what she does, and searches.

mod check;
mod failing;
mod find;
mod movements;
mod phrases;
mod proof;
mod why;
mod why_forms;

pub use check::{CheckProgress, CheckReport, Coverage};
pub use find::{Search, Spell};
pub use why::{Contender, Failing, Seat, Standing, Why};
