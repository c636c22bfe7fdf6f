//! How one NPC's day refers to others: whom she follows, meets, faces or asks after.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Facing, Hook, Location};
use crate::digest::stable_hash;
use crate::space::{Length, Point, WorldId};
use crate::text::Name;

/// Whom a `with` block follows.
#[derive(Debug)]
pub(crate) struct Escort {
    /// The id of an NPC or another entity.
    pub leader: Name,
    pub distance: Length,
}
stable_hash!(Escort { leader, distance });

/// What the blocks of one meeting share. Each who attends has it as a partial schedule of one block.
#[derive(Debug)]
pub(crate) struct Meeting {
    /// There are at least two. The hooks are the first one's.
    pub npcs: Vec<Name>,
    pub on_meet: Hook,
    pub on_part: Hook,
}
stable_hash!(Meeting { npcs, on_meet, on_part });

impl Meeting {
    pub fn has_hooks(&self) -> bool {
        [&self.on_meet, &self.on_part].into_iter().any(|hook| *hook != Hook::default())
    }
}

/// What an NPC is turned to.
#[derive(Clone, Debug)]
pub(crate) enum FacingTarget {
    Direction(Facing),
    Entity(Name),
    Point(WorldId, Point),
    Binding(Name),
}
stable_hash!(enum FacingTarget { 0 Direction(facing), 1 Entity(id), 2 Point(world, point), 3 Binding(name) });

/// What a `where` condition asks.
#[derive(Debug)]
pub(crate) struct WhereTest {
    /// It says all the rest, as in `ana at cottage`, and so identifies the test.
    pub text: Name,
    /// The id of an NPC or another entity.
    pub npc: Name,
    pub at: Option<Area>,
    pub activity: Option<Name>,
}
stable_hash!(WhereTest { text } except { npc, at, activity });

#[derive(Debug)]
pub(crate) enum Area {
    World(WorldId),
    /// A binding is one of the NPC who is asked after.
    Location(Location),
}

/// A [`WhereTest`] that compares by its text.
#[derive(Clone, Debug)]
pub(crate) struct SharedWhereTest(pub Arc<WhereTest>);
stable_hash!(SharedWhereTest(test));

impl std::ops::Deref for SharedWhereTest {
    type Target = WhereTest;

    fn deref(&self) -> &WhereTest {
        &self.0
    }
}

impl Ord for SharedWhereTest {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text.cmp(&other.text)
    }
}

impl PartialOrd for SharedWhereTest {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SharedWhereTest {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for SharedWhereTest {}

impl std::hash::Hash for SharedWhereTest {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}
