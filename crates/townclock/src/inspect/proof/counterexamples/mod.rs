//! Finds a play-through from a new game that shows a finding.

pub(super) mod confirm;
pub(super) mod joint;
pub(super) mod trace;
