//! Whoever hears of all that happens to a town, in order to show it to the viewer.

use std::panic::{RefUnwindSafe, UnwindSafe};

use super::Town;
use crate::space::Point;
use crate::text::Name;

/// What has just happened to a town.
#[allow(dead_code, reason = "a release build has no listener")]
pub(crate) enum Change<'a> {
    Clock,
    /// A command, as a line of a script.
    Call(&'a dyn std::fmt::Display),
    /// A load or a restore.
    State,
    /// It plays on in other content.
    Content,
    /// A scheduled NPC's puppet has written back.
    Drift(&'a str),
    /// An adapter has said where its bodies are: each one's id, world and point.
    Bodies(&'a [(Name, Name, Point)]),
    /// Anything else, such as an observer's move, which may have taken puppets away.
    Presence,
}

pub(crate) trait Listener: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Returns whether it wants to hear more.
    fn hear(&mut self, town: &Town, change: Change) -> bool;
}

/// A clone of a town has none, since it is not the game.
#[derive(Default)]
pub(crate) struct ListenerSlot(pub Option<Box<dyn Listener>>);

impl Clone for ListenerSlot {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Town {
    pub(crate) fn tell_listener(&mut self, change: Change) {
        if let Some(mut listener) = self.listener.0.take() {
            self.listener.0 = listener.hear(self, change).then_some(listener);
        }
    }
}
