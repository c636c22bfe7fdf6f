//! Ways to save time or memory. Each must give just what the plain compile gives.

pub(super) mod convergence;
pub(super) mod detour;
mod kept_days;
pub(super) mod packed;
pub(super) mod prefetch;
pub(super) mod unpack;
