//! What the last [`hash`](super::Town::hash) saw, so that the next can tell what has changed.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::content::Content;
use crate::plan::Plans;
use crate::state::{EntityIx, GameState};

/// A clone of a town begins with none.
#[derive(Default)]
pub(crate) struct LastHash(pub Mutex<Option<Hashed>>);

impl Clone for LastHash {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Its state and days share with the town's whatever has not changed.
pub(crate) struct Hashed {
    pub content: Arc<Content>,
    pub state: GameState,
    pub plans: Plans,
    /// The hash of all but the entities and the clock.
    pub shared: u64,
    /// Each entity's hash, and their sum.
    pub by_row: Vec<u64>,
    pub sum: u64,
    /// Those whose days forget steps as the clock moves, with no write.
    pub forgetful: BTreeSet<EntityIx>,
}
