//! Compiles one day for a few NPCs under given schedules, doors and dice, and reads the result.

pub(super) mod carryover;
mod company;
pub(super) mod gates_used;
pub(super) mod jitters;
pub(super) mod lookahead;
pub(super) mod missed;
pub(super) mod other_doors;
pub(super) mod outcome;
pub(super) mod retiming;
pub(super) mod simulator;
mod stand_ins;
pub(super) mod strolls;
