//! The tables that a world gains as its A* searches repay them: ever more landmarks, and for a network a hierarchy.

use std::sync::{Arc, Mutex, OnceLock};

use super::graph::{Graph, GraphKind};
use super::hierarchy::Hierarchy;
use super::landmarks::Landmarks;
use super::tables::TableCache;
use crate::space::cache::lock;
use crate::space::slices::Task;

/// Any busy world may have this many landmarks. What lies beyond them is limited by memory.
const USUAL: usize = 16;

#[derive(Debug, Default)]
pub(super) struct BusyTables {
    landmarks: Mutex<Arc<Landmarks>>,
    /// `None` inside if the world is to have none.
    hierarchy: OnceLock<Option<Hierarchy>>,
    growth: Mutex<Growth>,
}

#[derive(Debug, Default)]
struct Growth {
    /// By searches since the last table fell due.
    visits: u64,
    /// Builds the table that is due, and then frees the one that it replaces.
    task: Option<Task<Built>>,
}

enum Built {
    Landmarks(Landmarks),
    Hierarchy(Option<Hierarchy>),
    Nothing,
}

impl BusyTables {
    pub(super) fn landmarks(&self) -> Arc<Landmarks> {
        Arc::clone(&lock(&self.landmarks))
    }

    pub(super) fn hierarchy(&self) -> Option<&Hierarchy> {
        self.hierarchy.get()?.as_ref()
    }

    /// Counts a search that reached `goal`, and returns whether a table is due.
    pub(super) fn charge(&self, graph: &Arc<Graph>, goal: u32, visits: u64, tables: &TableCache) -> bool {
        // While one thread builds, the others go on searching.
        let Ok(mut growth) = self.growth.try_lock() else { return false };
        growth.visits += visits;
        if growth.task.is_some() {
            return true;
        }
        let landmarks = self.landmarks();
        if landmarks.count() > 0 && visits > landmarks.reach as u64 && landmarks.estimate(goal).is_none() {
            // The first landmark fell in a small part of the world, from which this search is cut off.
            (*lock(&self.landmarks), growth.visits) = Default::default();
            return false;
        }
        let is_network = matches!(graph.kind, GraphKind::Network(_));
        let wants_hierarchy = is_network && landmarks.count() == USUAL && self.hierarchy.get().is_none();
        // A doubling saves only about a quarter of the visits, so it takes many to repay its floods.
        let walkable = landmarks.reach.max(graph.nodes() / 8) as u64;
        let price = match landmarks.count() {
            0 => graph.nodes() as u64 / 4,
            8 => 2 * walkable,
            USUAL => 64 * walkable,
            32 => 128 * walkable,
            _ => return false,
        };
        if growth.visits < price {
            return false;
        }
        let (graph, more_bytes) = (Arc::clone(graph), landmarks.bytes());
        let task = if wants_hierarchy && tables.reserve_for_busy_world(Hierarchy::most_bytes(&graph)) {
            Task::new(async { Built::Hierarchy(Hierarchy::new(graph).await) })
        } else if landmarks.count() < USUAL || tables.reserve_for_busy_world(more_bytes) {
            Task::new(async move { Built::Landmarks(landmarks.doubled(graph, goal).await) })
        } else {
            return false;
        };
        *growth = Growth { visits: 0, task: Some(task) };
        true
    }

    /// Builds one slice of the table that is due, and returns whether any is left.
    pub(super) fn build_slice(&self) -> bool {
        let task = &mut lock(&self.growth).task;
        let Some(built) = task.as_mut().and_then(Task::advance) else { return task.is_some() };
        *task = None;
        match built {
            Built::Landmarks(landmarks) => {
                let old = std::mem::replace(&mut *lock(&self.landmarks), Arc::new(landmarks));
                *task = Arc::into_inner(old).map(|old| {
                    Task::new(async {
                        old.discard().await;
                        Built::Nothing
                    })
                });
            }
            Built::Hierarchy(hierarchy) => _ = self.hierarchy.set(hierarchy),
            Built::Nothing => {}
        }
        task.is_some()
    }
}
