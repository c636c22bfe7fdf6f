//! Telling when the town's worlds may have changed.

use std::sync::{Arc, Weak};

use godot::prelude::*;
use townclock::Content;

use super::TownclockTown;

#[derive(Default)]
pub(super) struct ContentVersion {
    /// While this is held, no other content can have its address.
    seen: Weak<Content>,
    number: i64,
}

#[godot_api(secondary)]
impl TownclockTown {
    /// A number that goes up whenever the town's worlds, places or schedules may have changed: by a patch,
    /// a reload, or a load or a new game that has other patches. It is cheap enough to ask in each frame.
    #[func]
    fn content_version(&mut self) -> i64 {
        let version = &mut self.content_version;
        if let Some(content) = self.town.as_ref().map(|town| town.content())
            && version.seen.as_ptr() != Arc::as_ptr(content)
        {
            *version = ContentVersion { seen: Arc::downgrade(content), number: version.number + 1 };
        }
        version.number
    }
}
