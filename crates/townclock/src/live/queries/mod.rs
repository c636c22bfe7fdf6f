//! The handlers of queries, which change nothing.

mod appearances;
mod day;
mod entities;
mod facing;
mod map;
mod portals;
mod route;
mod sampling;
mod track;
mod variables;

pub(crate) use day::Ground;
pub use day::Step;
pub(crate) use day::{current_route, day};
pub use route::TimedRoute;
pub(crate) use {appearances::*, entities::*, map::*, portals::*, route::*, sampling::*, variables::*};
