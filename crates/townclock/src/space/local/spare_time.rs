//! Building tables in the game's spare time: each large world's first tables, and then those that searches have repaid.

use std::sync::Arc;

use super::LocalRouter;
use super::world::{PreparedWorld, SMALL};
use crate::space::cache::lock;
use crate::space::slices::Task;
use crate::space::{Terrain, WorldId};

/// How far the worlds have been prepared ahead of their first search.
#[derive(Debug)]
pub(super) struct WorldsAhead {
    next: usize,
    /// How many more nodes may be. In a game of many maps, most may never be searched.
    nodes_left: usize,
    /// Prepares the next.
    task: Option<Task<Option<Arc<PreparedWorld>>>>,
}

impl WorldsAhead {
    /// They may take about so many bytes.
    pub(super) fn new(bytes: usize) -> WorldsAhead {
        WorldsAhead { next: 0, nodes_left: bytes / 16, task: None }
    }
}

impl LocalRouter {
    /// Pauses or resumes the building of large tables by searches, and returns whether it was paused before.
    pub(in crate::space) fn set_table_builds_paused(&self, is_paused: bool) -> bool {
        self.tables.queue.set_paused(is_paused)
    }

    pub(in crate::space) fn note_spare_time(&self) {
        self.tables.queue.note_spare_time();
    }

    /// Builds one slice of a table, and returns whether there was any to build.
    pub(in crate::space) fn build_slice(&self) -> bool {
        self.prepare_next_world() || self.tables.queue.build_slice(|key, table| self.tables.keep(key, table))
    }

    fn prepare_next_world(&self) -> bool {
        let WorldsAhead { next, nodes_left, task } = &mut *lock(&self.worlds_ahead);
        // A small grid or network takes no longer to prepare than to search.
        let is_skipped = |terrain: &&Terrain| {
            terrain.nodes() > *nodes_left || terrain.nodes() <= SMALL && terrain.mesh().is_none()
        };
        *next += self.atlas.worlds()[*next..].iter().take_while(is_skipped).count();
        let Some(slot) = self.worlds.get(*next) else { return false };
        let begin = || {
            let (atlas, id, known) = (Arc::clone(&self.atlas), WorldId(*next as u32), slot.get().cloned());
            Task::new(async move {
                if let Some(mesh) = atlas.terrain(id).mesh() {
                    mesh.prepare().await;
                }
                let world = match known {
                    Some(world) => world?,
                    None => Arc::new(PreparedWorld::new(atlas.terrain(id)).await?),
                };
                world.prepare_jumps().await;
                Some(world)
            })
        };
        if let Some(world) = task.get_or_insert_with(begin).advance() {
            // A search may have prepared it meanwhile.
            _ = slot.set(world);
            *nodes_left -= self.atlas.worlds()[*next].nodes();
            (*next, *task) = (*next + 1, None);
        }
        true
    }
}
