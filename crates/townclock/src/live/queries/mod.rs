//! The handlers of queries, which change nothing.

mod day;
mod entities;
mod map;
mod route;
mod sampling;
mod variables;

pub use day::Step;
pub(crate) use day::{current_route, day};
pub(crate) use {entities::*, map::*, route::*, sampling::*, variables::*};
