//! Ways to save time that must change no result, the switch that turns them all off, and a count of those taken.

pub(super) mod detours;
pub(super) mod guessed_days;
pub(super) mod new_game;
pub(super) mod prepare;
pub(super) mod skipped_days;

use std::sync::Arc;

use super::{Options, Town};
use crate::plan::Detour;
use crate::space::PortalId;
use prepare::SpareTime;

/// What the shortcuts keep between calls.
#[derive(Clone, Default)]
pub(super) struct Shortcuts {
    pub spare_time: SpareTime,
    /// A change of doors that the present instant has brought, until its compile.
    pub detour: Option<Detour>,
    /// The doors that were closed to everyone when the days were last brought up to date.
    closed_to_all: Arc<[PortalId]>,
    pub taken: ShortcutsTaken,
}

/// How much work a town has spared itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShortcutsTaken {
    /// The NPCs whose days are stored packed now.
    pub packed_days: usize,
    /// Changes of doors that days took in later, with no compile.
    pub detours: u64,
    /// Rollovers that took over days compiled ahead.
    pub guessed_days: u64,
    /// Days that jumps passed over.
    pub skipped_days: u64,
    /// Patches that were taken in without reading the town again.
    pub small_changes: u64,
}

/// Returns the same options for a town that packs no day, takes no detour, guesses no day and skips none.
pub fn without_shortcuts(options: Options) -> Options {
    Options { takes_shortcuts: false, ..options }
}

/// Counts the shortcuts that a town has taken since it was made.
pub fn shortcuts_taken(town: &Town) -> ShortcutsTaken {
    ShortcutsTaken { packed_days: town.plans.packed_days(), ..town.shortcuts.taken }
}
