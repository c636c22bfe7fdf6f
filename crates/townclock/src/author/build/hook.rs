//! The hooks of blocks and beats.

use super::object::JsonObject;

/// What the host is told at a turn in a block, or as a beat fires.
///
/// ```
/// use townclock::build::Hook;
///
/// let opening = Hook::new().animation("sweep").say("Morning!").call("shop", "open");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Hook(pub(super) JsonObject);

impl Hook {
    /// A hook that does nothing yet.
    pub fn new() -> Self {
        Self(JsonObject::new())
    }

    /// Plays an animation until another is set. An empty name clears it.
    pub fn animation(self, name: impl AsRef<str>) -> Self {
        Self(self.0.text("animation", name))
    }

    /// Shows or hides her until this is set again.
    pub fn visible(self, visible: bool) -> Self {
        Self(self.0.set("visible", visible))
    }

    /// Gives a line to say.
    pub fn say(self, line: impl AsRef<str>) -> Self {
        Self(self.0.text("say", line))
    }

    /// Adds a call to a group's method. On a block it is state, which catch-up repeats. On a beat it is an effect.
    pub fn call(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method)))
    }

    /// Adds an effect, such as handing over a gift. It is delivered exactly once for each day's block, or each
    /// firing of a beat.
    pub fn call_once(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method).set("once", true)))
    }

    /// Adds an effect that its NPC or beat delivers exactly once in a game.
    pub fn call_once_ever(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method).set("once", "ever")))
    }

    /// Adds a call that is state even on a beat, so that catch-up repeats it.
    pub fn call_as_state(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method).set("once", false)))
    }
}

impl Default for Hook {
    fn default() -> Self {
        Self::new()
    }
}

fn call(group: impl AsRef<str>, method: impl AsRef<str>) -> JsonObject {
    JsonObject::new().text("group", group).text("method", method)
}
