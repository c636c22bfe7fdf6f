//! The ways in which a question goes unanswered: it is refused, or the page cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Why a question has no answer, in words for the page to show.
#[derive(Debug)]
pub struct Refusal(pub String);

pub type ViewResult<T> = Result<T, Refusal>;

impl From<townclock::Error> for Refusal {
    fn from(error: townclock::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

/// The server sets this when the page drops a request, so that a long simulation stops.
#[derive(Clone, Default)]
pub struct CancelFlag(Arc<AtomicBool>);

impl CancelFlag {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> ViewResult<()> {
        if self.0.load(Ordering::Relaxed) {
            Err(Refusal("nobody waits for this answer".into()))
        } else {
            Ok(())
        }
    }
}
