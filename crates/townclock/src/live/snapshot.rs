//! Going back to an earlier state, from memory or from a save.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::changes::Jobs;
use super::readers::Readers;
use super::timetable::Timetable;
use super::{EventKind, Town};
use crate::Error;
use crate::content::Content;
use crate::plan::Plans;
use crate::state::State;

/// A town's state at one instant, in memory, for rewind and rollback.
///
/// It shares with the town whatever neither has changed since, so taking one costs two pointers for every 128 entities.
#[derive(Clone)]
pub struct Snapshot {
    content: Arc<Content>,
    state: State,
    plans: Plans,
}

impl Town {
    /// Takes a snapshot of all that a save would hold, and of unsaved fields too.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { content: self.content.clone(), state: self.state.clone(), plans: self.plans.clone() }
    }

    /// Goes back, or forward, to a snapshot. Observers stay; puppets come and go as they must, and
    /// catch-up follows.
    ///
    /// # Errors
    /// If it was taken of a town with another [`Content`] value. Use a save to cross between those.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if !Arc::ptr_eq(&self.content, &snapshot.content) {
            return Err(Error::refused("the snapshot is of a town with other content; use a save for that"));
        }
        self.take_over(snapshot.state.clone(), snapshot.plans.clone(), None);
        Ok(())
    }

    /// Puts another state in place. With `jobs`, the content has changed under it: beats are judged
    /// again, and those NPCs compiled.
    pub(crate) fn take_over(&mut self, state: State, plans: Plans, jobs: Option<Jobs>) {
        (self.state, self.plans) = (state, plans);
        // The rest belong to a time that no longer is, but the host must still keep its puppets in step.
        self.events.retain(|event| matches!(event.kind, EventKind::Spawn(_) | EventKind::Despawn));
        self.followed.retain(|id| self.state.entities.npc_named(id).is_ok());
        self.rebuild_indexes();
        if let Some(mut jobs) = jobs {
            self.run_story_by_the_clock(&mut jobs);
            self.recompile(jobs);
        }
        self.look_at_everyone();
        self.catch_up();
        self.log_state();
    }

    /// After entities have moved to other rows.
    pub(super) fn reindex(&mut self) {
        self.rebuild_indexes();
        self.look_at_everyone();
    }

    fn rebuild_indexes(&mut self) {
        let entities = &self.state.entities;
        self.readers = Arc::new(Readers::new(&self.content, entities));
        let orders = entities
            .iter()
            .flat_map(|(ix, entity)| entity.slots.iter().map(move |order| (order.until, ix, order.source)));
        self.expiries = orders.collect();
        self.agenda = Timetable::default();
        self.spare_time.forget();
        self.watch.forget_appointments();
        let mut puppets = BTreeMap::new();
        for (id, world) in std::mem::take(&mut self.watch.puppets).into_values() {
            match self.state.entities.find(&id) {
                Some(ix) => _ = puppets.insert(ix, (id, world)),
                None => self.emit(&id, EventKind::Despawn),
            }
        }
        self.watch.puppets = puppets;
        self.note_doors();
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("now", &self.state.now).finish_non_exhaustive()
    }
}
