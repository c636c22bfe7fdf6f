//! How a check is run, and watched.

use std::fmt;
use std::ops::ControlFlow;

/// Options for [`Content::check_with`](crate::Content::check_with).
#[must_use]
pub struct CheckOptions<'a> {
    pub(super) budget: u64,
    pub(super) progress: Box<dyn FnMut(CheckProgress) -> ControlFlow<()> + 'a>,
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
        Self { budget: Self::DEFAULT_BUDGET, progress: Box::new(|_| ControlFlow::Continue(())) }
    }

    /// The work allowed for each NPC. It counts work and not time, so it gives the same report on any
    /// machine. Whatever is left is reported as `unproved`.
    pub fn budget(self, budget: u64) -> Self {
        Self { budget, ..self }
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
