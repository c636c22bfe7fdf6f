//! Hooks: what happens as a block starts, is reached or ends, and as a beat fires.

use std::ops::Deref;

use crate::digest::stable_hash;
use crate::text::Name;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hook {
    /// An empty name clears the animation.
    pub animation: Option<Name>,
    pub visible: Option<bool>,
    pub say: Option<Name>,
    pub calls: Vec<Call>,
}
stable_hash!(Hook { animation, visible, say, calls });

/// A hook that takes no room when it is empty, as most of a large town's are.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxedHook(Option<Box<Hook>>);
stable_hash!(BoxedHook(value));

static NO_HOOK: Hook = Hook { animation: None, visible: None, say: None, calls: Vec::new() };

impl From<Hook> for BoxedHook {
    fn from(hook: Hook) -> Self {
        Self((hook != NO_HOOK).then(|| hook.into()))
    }
}

impl Deref for BoxedHook {
    type Target = Hook;

    fn deref(&self) -> &Hook {
        self.0.as_deref().unwrap_or(&NO_HOOK)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub group: Name,
    pub method: Name,
    pub once: Once,
}
stable_hash!(Call { group, method, once });

/// How often a call is delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Once {
    /// The call sets state. It is made whenever its hook fires, and again by catch-up.
    No,
    /// The call is an effect, delivered once for each day's block or each firing of a beat.
    EachTime,
    /// The call is an effect, delivered only the first time that its NPC or beat makes it.
    Ever,
}
stable_hash!(enum Once { 0 No, 1 EachTime, 2 Ever });

impl Call {
    pub fn is_effect(&self) -> bool {
        self.once != Once::No
    }
}
