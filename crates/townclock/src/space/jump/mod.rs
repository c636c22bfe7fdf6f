//! Jump point search over precomputed jumps (JPS+), for plain grids with 4 or 8 moves.
//!
//! Of the many equal routes across open ground it considers one: a *sweep* (diagonal with 8 moves,
//! horizontal with 4) and then a straight *ray* off it. Only where a ray passes the end of a wall does
//! a new choice arise, and only such cells are ever queued.

mod direct;
mod search;
mod straighten;
mod table;

pub(super) use search::JumpSearch;
pub(super) use table::JumpTable;
