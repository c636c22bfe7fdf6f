//! How a town is started.

use std::sync::Arc;

use crate::content::{Content, Value};
use crate::space::Router;
use crate::text::Name;

/// Options for [`Town::with_options`](super::Town::with_options) and [`Town::from_save`](super::Town::from_save).
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) seed: Option<u64>,
    pub(super) facts: Vec<(Name, Value)>,
    pub(super) cache_bytes: usize,
    pub(super) threads: usize,
    pub(super) takes_shortcuts: bool,
}

impl Options {
    /// The content's own seed and facts, route caches of at most 64 MiB, and no thread but the caller's.
    pub fn new() -> Self {
        Self { seed: None, facts: Vec::new(), cache_bytes: 64 << 20, threads: 1, takes_shortcuts: true }
    }

    /// Replaces the content's seed, so that each play-through has its own variety.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Gives a fact another value from the very start. The name may also be `npc.ID.FIELD`, for an entity's field.
    pub fn fact(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.facts.push((name.into(), value.into()));
        self
    }

    /// The most memory that route caches may take: lengths, routes, distance fields and the tables for blocked
    /// cells. It changes speed, never an answer.
    ///
    /// Outside it lie each world's own tables, of up to about 40 bytes a cell or 200 a node of a network, and each
    /// thread's working memory. The busiest worlds also get larger tables, which together take at most this much again.
    pub fn cache_bytes(mut self, bytes: usize) -> Self {
        self.cache_bytes = bytes;
        self
    }

    /// How many threads, the caller's included, may share the compile of a large town's day. None outlives
    /// the call that starts it. It changes speed, never an answer.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// See [`Router::extended`].
    pub(crate) fn router_extending(&self, router: &Router, content: &Content) -> Option<Arc<Router>> {
        router.extended(content.atlas.clone(), self.cache_bytes).map(Arc::new)
    }

    pub(crate) fn router_for(&self, content: &Content) -> Arc<Router> {
        Arc::new(Router::new(content.atlas.clone(), self.cache_bytes))
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
