//! The proof, explanations, and searches of the future.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use godot::prelude::*;
use townclock::{CheckOptions, Content, Issue, Moment, Search, Town};

use super::TownclockTown;
use crate::convert::{self, Outcome, from_json, unless_empty};
use crate::records;

/// A check of some content, which may run on a thread so that the editor does not wait for it.
pub(super) struct Proof {
    content: Arc<Content>,
    is_abandoned: Arc<AtomicBool>,
    running: Option<JoinHandle<Vec<Issue>>>,
    found: Option<Vec<Issue>>,
}

impl Proof {
    pub fn of(content: Arc<Content>) -> Self {
        Self { content, is_abandoned: Arc::default(), running: None, found: None }
    }

    fn is_ready(&mut self) -> bool {
        if self.found.is_none() && self.running.is_none() {
            let (content, is_abandoned) = (self.content.clone(), self.is_abandoned.clone());
            let go_on = move |_| {
                if is_abandoned.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let prove = move || content.check_with(CheckOptions::new().progress(go_on)).issues;
            self.running = std::thread::Builder::new().spawn(prove).ok();
        }
        self.running.as_ref().is_none_or(JoinHandle::is_finished)
    }

    fn issues(&mut self) -> &[Issue] {
        let from_thread = self.running.take().and_then(|thread| thread.join().ok());
        self.found.get_or_insert_with(|| from_thread.unwrap_or_else(|| self.content.check().issues))
    }
}

/// The thread must not outlive the extension's code.
impl Drop for Proof {
    fn drop(&mut self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
        _ = self.running.take().map(JoinHandle::join);
    }
}

#[godot_api(secondary)]
impl TownclockTown {
    /// All that `townclock check` finds in the files as they were last read: the [method issues], and what
    /// the proof finds on any day and with any facts. A large town may take seconds.
    #[func]
    fn check(&mut self) -> Array<VarDictionary> {
        let Some(found) = self.proof.as_mut().map(|proof| proof.issues().to_vec()) else {
            return self.issues();
        };
        self.errors_of_mods().chain(&found).map(convert::issue).collect()
    }

    /// Starts [method check] on another thread if need be, and says whether it would now return at once.
    #[func]
    fn is_check_ready(&mut self) -> bool {
        self.proof.as_mut().is_none_or(Proof::is_ready)
    }

    /// Why an NPC is doing what she is, as `townclock why --json` has it: a `summary`, and `slots` with
    /// what each source holds and why it won or lost. `text` is the same as a page to print. With a
    /// `moment` to come, it is as it will be if nothing is changed until then.
    #[func]
    fn why(&self, npc: String, #[opt(default = -1)] moment: i64) -> VarDictionary {
        self.ask("why", |town| {
            let why =
                if moment == -1 { town.why(&npc) } else { town.why_at(&npc, Moment::from_millis(moment)) }?;
            let mut fields = from_json(&why.to_json());
            fields.set("text", why.to_string().as_str());
            Ok(fields)
        })
    }

    /// The spells that NPCs will spend at a place or in a world, from now to the moment `to` or else the
    /// end of the day. A spell has the moments `from` and `to`, `at`, and `npcs`.
    #[func]
    fn find_visitors(&self, at: String, #[opt(default = -1)] to: i64) -> Array<VarDictionary> {
        self.ask("find_visitors", |town| find(town, Search::visitors(&at), to))
    }

    /// The spells in which anybody will be there for a block with this `activity`, or else for work.
    #[func]
    fn find_staffed(
        &self,
        at: String,
        #[opt(default = "")] activity: GString,
        #[opt(default = -1)] to: i64,
    ) -> Array<VarDictionary> {
        let activity = unless_empty(&activity);
        self.ask("find_staffed", |town| find(town, Search::staffed(&at, activity.as_deref()), to))
    }

    /// An NPC's next spell at a place or in a world, before `to` or within a year. It is empty if none.
    #[func]
    fn find_next_visit(&self, npc: String, at: String, #[opt(default = -1)] to: i64) -> VarDictionary {
        let search = Search::next_visit(&npc, &at);
        self.ask("find_next_visit", |town| find(town, search, to)).front().unwrap_or_default()
    }

    /// The next spell that two NPCs will spend at one place, as [method find_next_visit] gives it. With a
    /// `distance`, it is the next in which they are that near, walking or standing.
    #[func]
    fn find_next_meeting(
        &self,
        npc: String,
        meets: String,
        #[opt(default = -1)] to: i64,
        #[opt(default = 0.0)] distance: f64,
    ) -> VarDictionary {
        let search = match distance == 0.0 {
            true => Search::next_meeting(&npc, &meets),
            false => Search::next_meeting_within(&npc, &meets, distance),
        };
        self.ask("find_next_meeting", |town| find(town, search, to)).front().unwrap_or_default()
    }
}

fn find(town: &Town, search: Search, to: i64) -> Outcome<Array<VarDictionary>> {
    let found = if to == -1 { town.find(search, ..) } else { town.find(search, ..Moment::from_millis(to)) };
    Ok(found?.iter().map(records::spell).collect())
}
