//! What errors leave out of a town that the tools read in part. A game's town has none of this.

use super::{Block, Condition, Content, EntityDef, Schedule};
use crate::text::Span;

/// An error that keeps a block, and so its schedule, from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BlockError {
    /// Where its issue points.
    pub cause: Span,
    /// Where this block runs into it, as when it names a place that has an error.
    pub at: Span,
    pub unknown: Unknown,
}

/// What an error leaves unknown about a schedule. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unknown {
    /// Where a block sends her, and what she does there.
    Places,
    /// Which minutes it covers.
    Times,
    /// On which days it applies.
    Days,
}

impl Block {
    /// Whether it only holds the time of a block that is left out.
    pub fn is_left_out(&self) -> bool {
        !self.errors.is_empty()
    }
}

impl Unknown {
    /// Returns `None` if the blocks have no errors.
    pub fn of(blocks: &[Block]) -> Option<Self> {
        blocks.iter().flat_map(|block| &block.errors).map(|error| error.unknown).max()
    }
}

impl Schedule {
    pub fn is_left_out(&self) -> bool {
        self.blocks.iter().any(Block::is_left_out)
    }

    /// Whether it is left out, and may hold time that would be the other's once its errors are mended.
    pub fn may_hide(&self, other: &Self) -> bool {
        let is_before = self.source == other.source && self.rank <= other.rank;
        match Unknown::of(&self.blocks) {
            None | Some(Unknown::Places) => false,
            Some(Unknown::Times) => self.source < other.source || is_before && self.partial,
            Some(Unknown::Days) => self.source < other.source || is_before,
        }
    }
}

impl Content {
    /// Whether it was read in part.
    pub(crate) fn has_errors(&self) -> bool {
        self.warnings.iter().any(|issue| issue.severity == crate::Severity::Error)
    }

    /// Her own schedules, and the events to which her id and her tags may let her in.
    pub(crate) fn schedules_of<'a>(&'a self, def: &'a EntityDef) -> impl Iterator<Item = &'a Schedule> {
        def.npc.iter().flat_map(move |npc| {
            let events = self.events.iter().filter(|event| event.conditions().all(|one| def.may_meet(one)));
            npc.schedules.iter().chain(events.map(|event| &event.schedule)).map(|schedule| &**schedule)
        })
    }
}

impl EntityDef {
    /// Whether her id and her tags leave it possible that a condition holds for her.
    pub fn may_meet(&self, condition: &Condition) -> bool {
        let known = |leaf: &Condition| match leaf {
            Condition::Tag(tag, _) => Some(self.tags.contains(tag)),
            Condition::Id(id, _) => Some(*id == self.id),
            _ => None,
        };
        condition.settled_by(&known) != Some(false)
    }
}
