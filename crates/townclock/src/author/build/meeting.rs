//! Meetings.

use super::object::{JsonObject, texts};
use super::{Condition, Hook};
use crate::Source;

/// A time at which some NPCs come together.
///
/// ```
/// use townclock::build::{Hook, Meeting};
///
/// let chat = Meeting::new("chat", ["ana", "bo"], "lane/well", ["10:00", "10:30"]).on_meet(Hook::new().say("Hello!"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Meeting(pub(super) JsonObject);

impl Meeting {
    /// A meeting on every day, from the first of two times to the second.
    pub fn new(
        id: impl AsRef<str>,
        npcs: impl IntoIterator<Item: AsRef<str>>,
        at: impl AsRef<str>,
        [from, to]: [impl AsRef<str>; 2],
    ) -> Self {
        let named = JsonObject::new().text("id", id).set("npcs", texts(npcs));
        Self(named.text("at", at).text("from", from).text("to", to))
    }

    /// Says when it is on.
    pub fn when(self, condition: Condition) -> Self {
        Self(self.0.set("when", condition.0))
    }

    /// Sets its rank, which is the calendar's unless set.
    pub fn source(self, source: Source) -> Self {
        Self(self.0.set("source", source.name()))
    }

    /// Says what they do there.
    pub fn activity(self, activity: impl AsRef<str>) -> Self {
        Self(self.0.text("activity", activity))
    }

    /// Says what happens when the last has come.
    pub fn on_meet(self, hook: Hook) -> Self {
        Self(self.0.set("on_meet", hook.0))
    }

    /// Says what happens when the first leaves.
    pub fn on_part(self, hook: Hook) -> Self {
        Self(self.0.set("on_part", hook.0))
    }
}
