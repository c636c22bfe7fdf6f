//! Going back to an earlier state, from memory or from a save.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::live::replan::Jobs;
use crate::live::replan::dependencies::DependencyIndex;

use crate::Error;
use crate::content::Content;
use crate::live::listener::Change;
use crate::live::{Event, EventKind, Town};
use crate::plan::Plans;
use crate::space::Router;
use crate::state::{GameState, StandingCall};

/// A town's state at one instant, in memory, for rewind and rollback.
///
/// It shares with the town whatever neither has changed since, so taking one costs two pointers for every 128 entities.
#[derive(Clone)]
pub struct Snapshot {
    content: Arc<Content>,
    router: Arc<Router>,
    state: GameState,
    plans: Plans,
    effects: Vec<Event>,
    waiting_days: u32,
}

/// All that a load or a restore puts in place.
pub(crate) struct Restored {
    pub content: Arc<Content>,
    pub router: Arc<Router>,
    pub state: GameState,
    pub plans: Plans,
    /// Those that the host had yet to take.
    pub effects: Vec<Event>,
    /// How many of the latest days it had yet to hear of.
    pub waiting_days: u32,
    /// The state calls that it had, but for which the content has no hook any more.
    pub dropped_calls: Vec<StandingCall>,
    /// Given if the content has changed under it: beats are judged again, and these NPCs compiled.
    pub jobs: Option<Jobs>,
}

impl Town {
    /// Takes a snapshot of all that a save would hold, and of unsaved fields too.
    pub fn snapshot(&self) -> Snapshot {
        let effects = self.waiting_effects().cloned().collect();
        Snapshot {
            content: self.content.clone(),
            router: self.router.clone(),
            state: self.state.clone(),
            plans: self.plans.clone(),
            effects,
            waiting_days: self.waiting_days(),
        }
    }

    /// Goes back, or forward, to a snapshot. Observers stay; puppets come and go as they must, each
    /// hold is reported, and catch-up follows.
    ///
    /// # Errors
    /// If it was taken of a town with another [`Content`] value. Use a save to cross between those.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if !Arc::ptr_eq(self.content.base(), snapshot.content.base()) {
            return Err(Error::refused("the snapshot is of a town with other content; use a save for that"));
        }
        let Snapshot { content, router, state, plans, effects, waiting_days } = snapshot.clone();
        self.take_over(Restored {
            content,
            router,
            state,
            plans,
            effects,
            waiting_days,
            dropped_calls: Vec::new(),
            jobs: None,
        });
        self.record_state();
        self.tell_listener(Change::State);
        Ok(())
    }

    pub(crate) fn take_over(&mut self, mut restored: Restored) {
        // The rest belong to a time that no longer is, but the host must still keep its puppets in step.
        self.events.retain(|event| event.is_about_puppets());
        let kept = self.events.len();
        self.events.extend(restored.effects.drain(..));
        let (day, jobs) =
            (restored.state.now.day().saturating_sub(restored.waiting_days), restored.jobs.take());
        let earlier_calls = self.put_in_place(restored);
        // The game that saved had asked for these, though a town that is made from its save has not yet.
        self.insert_days_after(day, kept);
        self.bring_up_to_date(jobs);
        self.report_holds();
        self.reset_groups(earlier_calls.iter());
        self.catch_up();
    }

    /// Returns the state calls that the host may have acted on.
    pub(crate) fn put_in_place(
        &mut self,
        Restored { content, router, state, mut plans, dropped_calls, .. }: Restored,
    ) -> Vec<StandingCall> {
        if !Arc::ptr_eq(&self.content, &content) {
            self.presence.renumber_worlds(&self.content, &content);
        }
        let earlier = self.state.calls.in_order().into_iter().cloned().chain(dropped_calls).collect();
        plans.keeps_whole_days = self.plans.keeps_whole_days;
        (self.content, self.router, self.state, self.plans) = (content, router, state, plans);
        earlier
    }

    /// It follows [`put_in_place`](Self::put_in_place). See [`Restored::jobs`].
    pub(crate) fn bring_up_to_date(&mut self, jobs: Option<Jobs>) {
        self.presence.followed.retain(|id| self.state.entities.npc_named(id).is_ok());
        rebuild_indexes(self);
        if let Some(mut jobs) = jobs {
            self.run_story_by_the_clock(&mut jobs);
            self.recompile(jobs);
            // The hooks that anyone has now may have a call for a group that has none.
            self.note_past_calls(&Vec::from_iter(self.state.entities.npcs().map(|npc| (npc, 1))));
        }
        self.look_at_everyone();
    }

    /// After entities have moved to other rows.
    pub(crate) fn reindex(&mut self) {
        rebuild_indexes(self);
        self.look_at_everyone();
    }
}

fn rebuild_indexes(town: &mut Town) {
    let entities = &town.state.entities;
    town.dependencies = Arc::new(DependencyIndex::new(&town.content, entities));
    town.clock.reset(&town.state);
    town.answer_all_where_tests();
    town.shortcuts.spare_time.forget();
    town.presence.forget_appointments();
    let mut puppets = BTreeMap::new();
    for (row, (id, world)) in std::mem::take(&mut town.presence.puppets) {
        match town.state.entities.find(&id) {
            Some(ix) => _ = puppets.insert(ix, (id, world)),
            None => {
                town.end_encounters(row, &id);
                town.emit(&id, EventKind::Despawn);
            }
        }
    }
    town.presence.puppets = puppets;
    town.note_doors();
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("now", &self.state.now).finish_non_exhaustive()
    }
}
