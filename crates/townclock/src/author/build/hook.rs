//! The hooks of blocks and beats.

use super::fields::Fields;

/// What the host is told at a turn in a block, or as a beat fires.
///
/// ```
/// use townclock::build::Hook;
///
/// let opening = Hook::new().animation("sweep").say("Morning!").call("shop", "open");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Hook(pub(super) Fields);

impl Hook {
    /// A hook that does nothing yet.
    pub fn new() -> Self {
        Self(Fields::new())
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

    /// Adds a call to a group's method. A group's latest call is repeated in catch-up.
    pub fn call(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method)))
    }

    /// Adds a call that catch-up never repeats, such as handing over a gift.
    pub fn call_once(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method).set("once", true)))
    }
}

impl Default for Hook {
    fn default() -> Self {
        Self::new()
    }
}

fn call(group: impl AsRef<str>, method: impl AsRef<str>) -> Fields {
    Fields::new().text("group", group).text("method", method)
}
