//! Story beats: what happens by itself when the town's state is right.

use std::sync::Arc;

use super::{Assignment, Condition, Hook, OverrideDef};
use crate::text::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BeatId(pub u32);

#[derive(Debug, Hash)]
pub(crate) struct Beat {
    pub id: Name,
    pub when: Condition,
    pub repeat: bool,
    pub until: Option<Condition>,
    /// How many game days it is active, counting the one on which it fires. At least 1.
    pub days: Option<u32>,
    pub set: Vec<Assignment>,
    pub overrides: Vec<BeatOverride>,
    /// Only its `say` and `calls`: a beat has no body to animate.
    pub hook: Hook,
    pub span: Span,
}

/// Fills an NPC's story slot when its beat fires, for no longer than the beat is active.
#[derive(Debug, Hash)]
pub(crate) struct BeatOverride {
    pub npc: Name,
    pub what: Arc<OverrideDef>,
    /// At least 1.
    pub minutes: Option<u32>,
}
