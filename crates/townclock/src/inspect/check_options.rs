//! How a check is run, and watched.

use std::fmt;
use std::ops::ControlFlow;

use super::proof::LastProof;

/// Options for [`Content::check_with`](crate::Content::check_with).
#[must_use]
pub struct CheckOptions<'a> {
    pub(super) budget: u64,
    pub(super) progress: Box<dyn FnMut(CheckProgress) -> ControlFlow<()> + 'a>,
    pub(super) memory: Option<&'a mut CheckMemory>,
}

/// What one check leaves for the next, so that an edit to an NPC is checked again in a fraction of the time.
#[derive(Default)]
pub struct CheckMemory {
    pub(super) town: Option<LastProof>,
    pub(super) without_mods: Option<LastProof>,
}

/// How far a check has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckProgress {
    /// What is being counted, in words for a progress bar, such as `NPCs`.
    pub stage: &'static str,
    /// How many are proved.
    pub done: usize,
    /// How many this stage has.
    pub total: usize,
}

impl<'a> CheckOptions<'a> {
    /// The work allowed for each NPC unless told: about 40,000 compiled days of ten steps.
    pub const DEFAULT_BUDGET: u64 = 4_000_000;

    /// The default budget, and no callback.
    pub fn new() -> Self {
        Self { budget: Self::DEFAULT_BUDGET, progress: Box::new(|_| ControlFlow::Continue(())), memory: None }
    }

    /// The work allowed for each NPC. It counts work and not time, so it gives the same report on any
    /// machine. Whatever is left is reported as `unproved`.
    pub fn budget(self, budget: u64) -> Self {
        Self { budget, ..self }
    }

    /// Proves again only what can have changed since the last check that had this memory. Any town may follow any other.
    pub fn memory(self, memory: &'a mut CheckMemory) -> Self {
        Self { memory: Some(memory), ..self }
    }

    /// Is called on the calling thread as the check goes on, and may stop it.
    pub fn progress(self, callback: impl FnMut(CheckProgress) -> ControlFlow<()> + 'a) -> Self {
        Self { progress: Box::new(callback), ..self }
    }
}

impl Default for CheckOptions<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for CheckOptions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CheckOptions").field("budget", &self.budget).finish_non_exhaustive()
    }
}

impl fmt::Debug for CheckMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CheckMemory").finish_non_exhaustive()
    }
}
