//! Builds each NPC's graph of days, by symbolic reachability from a new game.

pub(super) mod branches;
pub(super) mod day_graph;
pub(super) mod graphs;
pub(super) mod nights;
pub(super) mod selections;
