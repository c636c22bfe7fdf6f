//! The checks that need more than one NPC's one day. Each file reports one kind of finding.

pub(super) mod clashes;
pub(super) mod cycles;
pub(super) mod escorts;
mod hidden_overrides;
pub(super) mod promises;
pub(super) mod seats;
pub(super) mod shadowing;
pub(super) mod spots;
pub(super) mod stranding;
pub(super) mod tags;
