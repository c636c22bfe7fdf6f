//! The handlers of commands. Each checks all that it is given before it changes anything.

mod building;
mod cells;
mod entities;
mod facts;
mod holds;
mod observers;
mod overrides;
mod placing;
pub(super) mod snapshot;

pub(crate) use super::clock::new_days::report_days;
pub(crate) use super::clock::{advance, jump};
pub(crate) use super::presence::spacing::space_puppets;
pub(crate) use {cells::*, entities::*, facts::*, holds::*, observers::*, overrides::*, placing::*};
