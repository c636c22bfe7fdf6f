//! The tables that are due, and wait for the game's spare time so that no frame pauses for them.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::tables::{Table, TableKey};
use crate::space::cache::lock;
use crate::space::slices::Task;

/// A table that finds the queue this long is asked for again by its next search.
const MOST_WAITING: usize = 32;
/// No world has more nodes.
const LONG_AGO: u64 = u32::MAX as u64;

/// It gives the table, if the cache is to keep it.
type Build = Task<Option<Table>>;

#[derive(Debug)]
pub(super) struct BuildQueue {
    waiting: Mutex<VecDeque<(TableKey, Build)>>,
    /// How many nodes searches have visited since the game last gave spare time.
    visits: AtomicU64,
    /// While this is set no search builds a table.
    is_paused: AtomicBool,
}

impl Default for BuildQueue {
    fn default() -> BuildQueue {
        BuildQueue { waiting: Mutex::default(), visits: LONG_AGO.into(), is_paused: false.into() }
    }
}

impl BuildQueue {
    /// Returns whether it was paused before.
    pub(super) fn set_paused(&self, is_paused: bool) -> bool {
        self.is_paused.swap(is_paused, Ordering::Relaxed)
    }

    pub(super) fn note_spare_time(&self) {
        self.visits.store(0, Ordering::Relaxed);
    }

    pub(super) fn note_search(&self, visits: u64) {
        // Threads that only read the count do not slow each other.
        if self.visits.load(Ordering::Relaxed) < LONG_AGO {
            self.visits.fetch_add(visits, Ordering::Relaxed);
        }
    }

    /// Whether a search may build a table over so many nodes. It may once searches have taken as long as that since the
    /// last spare time: then the frame is long anyway, or the game gives none.
    pub(super) fn may_build_now(&self, nodes: usize) -> bool {
        !self.is_paused.load(Ordering::Relaxed) && self.visits.load(Ordering::Relaxed) >= nodes as u64
    }

    pub(super) fn push(&self, key: TableKey, build: impl FnOnce() -> Build) {
        let mut waiting = lock(&self.waiting);
        if waiting.len() < MOST_WAITING && waiting.iter().all(|(other, _)| *other != key) {
            waiting.push_back((key, build()));
        }
    }

    pub(super) fn remove(&self, key: TableKey) {
        lock(&self.waiting).retain(|(other, _)| *other != key);
    }

    /// Builds one slice of the first table, and passes the table to `keep` if that was its last. Returns whether there
    /// was one.
    pub(super) fn build_slice(&self, keep: impl FnOnce(TableKey, Table)) -> bool {
        let mut waiting = lock(&self.waiting);
        let Some((key, build)) = waiting.front_mut() else { return false };
        if let Some(built) = build.advance() {
            if let Some(table) = built {
                keep(*key, table);
            }
            waiting.pop_front();
        }
        true
    }
}
