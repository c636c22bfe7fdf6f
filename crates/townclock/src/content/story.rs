//! Story beats: events that fire by themselves when their condition holds.

use std::sync::Arc;

use super::{BeatWrite, Condition, Hook, OverrideDef};
use crate::digest::stable_hash;
use crate::text::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BeatId(pub u32);
stable_hash!(BeatId(value));

#[derive(Clone, Debug)]
pub(crate) struct Beat {
    pub id: Name,
    pub when: Condition,
    pub repeat: bool,
    pub until: Option<Condition>,
    /// How many game days it is active, counting the one on which it fires. At least 1.
    pub days: Option<u32>,
    pub set: Vec<BeatWrite>,
    pub overrides: Vec<BeatOverride>,
    /// A beat uses only the hook's `say` and `calls`.
    pub hook: Hook,
    pub span: Span,
}
stable_hash!(Beat { id, when, repeat, until, days, set, overrides, hook } except { span });

/// An override that fills an NPC's story slot when its beat fires. It ends with the beat at the latest.
#[derive(Clone, Debug)]
pub(crate) struct BeatOverride {
    pub npc: Name,
    pub what: Arc<OverrideDef>,
    /// How long it lasts. At least 1.
    pub minutes: Option<u32>,
}
stable_hash!(BeatOverride { npc, what, minutes });
