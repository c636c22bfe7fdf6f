//! Patches that the game has made in play, and the cells that they and mods open and close.

use std::sync::Arc;

use super::Content;

use crate::text::{Name, Span};

#[derive(Debug)]
pub(crate) struct Patch {
    pub id: Name,
    /// Its body as canonical JSON, which is how saves hold it.
    pub text: Arc<String>,
    pub cell_edits: Vec<CellEdit>,
    /// It does nothing but open and close cells.
    pub is_only_cells: bool,
}

/// One `cells` of a patch.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CellEdit {
    pub world: Name,
    pub cells: Vec<([i32; 2], Cell)>,
    /// On a mesh, the height of the floor that it changes. With none it changes every floor.
    pub height: Option<i64>,
    pub is_optional: bool,
    /// Where its target is written.
    pub span: Span,
}

/// What a cell becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    Wall,
    /// Walkable, at this cost in thousandths.
    Cost(u32),
    /// Whatever the `costs` of the world's own grid say of this letter.
    Letter(char),
}

/// How content that has been patched in play came to be.
#[derive(Clone, Debug)]
pub(crate) struct Patched {
    /// The content that the game began with.
    pub base: Arc<Content>,
    /// In the order in which they apply.
    pub patches: Vec<Arc<Patch>>,
}

impl Content {
    pub(crate) fn patches(&self) -> &[Arc<Patch>] {
        self.patched.as_ref().map_or(&[], |patched| &patched.patches)
    }

    /// Whether a small change has added worlds, places or portals to `earlier`.
    pub(crate) fn has_more_ground_than(&self, earlier: &Self) -> bool {
        !Arc::ptr_eq(&self.atlas, &earlier.atlas)
            || self.worlds.iter().zip(&earlier.worlds).any(|(own, other)| !Arc::ptr_eq(own, other))
    }

    /// Whether every position, route and obstacle in the other means just the same in this one.
    pub(crate) fn has_ground_of(&self, other: &Self) -> bool {
        (&self.world_ids, &self.closed, &self.atlas) == (&other.world_ids, &other.closed, &other.atlas)
            && self.worlds.iter().map(|world| &world.nodes).eq(other.worlds.iter().map(|world| &world.nodes))
            && self.doors.iter().map(|door| &door.id).eq(other.doors.iter().map(|door| &door.id))
    }

    /// This content with no patch.
    pub(crate) fn base(self: &Arc<Self>) -> &Arc<Self> {
        self.patched.as_ref().map_or(self, |patched| &patched.base)
    }
}
