//! Schedules, and the five sources that they come from.

use std::sync::Arc;

use super::{Block, Condition, Source};
use crate::digest::stable_hash;
use crate::text::{Name, Span};

impl Source {
    /// The sources that authored schedules can have, highest first.
    pub(crate) const AUTHORED: [Self; 3] = [Self::Calendar, Self::Work, Self::Routine];
}

#[derive(Debug)]
pub(crate) struct Schedule {
    /// Unique among one NPC's schedules; an event's is the event's id.
    pub id: Name,
    /// One of [`Source::AUTHORED`].
    pub source: Source,
    pub when: Option<Condition>,
    /// Whether `when` is evaluated only once a day, at the rollover.
    pub at_dawn: bool,
    /// Whether it claims only the minutes that its blocks cover, and leaves the rest to later schedules of its
    /// source.
    pub partial: bool,
    /// Within a source, the schedule with the lower rank is tried first.
    pub rank: Rank,
    /// Set for a command list, whose last block lasts until the next day's first block.
    pub open_ended: bool,
    /// Sorted by start, with unique ids and no overlap. Schedules that `use` another share its blocks.
    pub blocks: Arc<[Block]>,
    pub span: Span,
}
stable_hash!(Schedule { id, source, when, at_dawn, partial, rank, open_ended, blocks } except { span });

/// The order of schedules within a source: the NPC's meetings, her own as listed, then her template's, then command lists
/// or the named routine, then the town's events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(u32);
stable_hash!(Rank(value));

impl Rank {
    /// The rank of a command list, or of the routine that `routine` names.
    pub const LAST: Self = Self(u32::MAX / 2);

    pub fn of_meeting(index: u32) -> Self {
        Self(index)
    }

    pub fn of_own(index: usize) -> Self {
        Self(Self::LAST.0 / 4 + index as u32)
    }

    pub fn of_template(index: usize) -> Self {
        Self(Self::LAST.0 / 2 + index as u32)
    }

    pub fn of_event(index: u32) -> Self {
        Self(Self::LAST.0 + 1 + index)
    }
}

impl Schedule {
    /// A copy with other blocks.
    pub fn with_blocks(&self, blocks: Arc<[Block]>) -> Self {
        Self { id: self.id.clone(), when: self.when.clone(), blocks, ..*self }
    }

    /// Whether it wins a minute that both cover.
    pub fn outranks(&self, other: &Self) -> bool {
        let lies_over = self.partial && self.rank < other.rank && !Arc::ptr_eq(&self.blocks, &other.blocks);
        self.source < other.source || self.source == other.source && lies_over
    }

    pub fn is_meeting(&self) -> bool {
        self.blocks.first().is_some_and(|block| block.meeting.is_some())
    }

    /// Whether any of its blocks can reach into the next day.
    pub fn has_night_block(&self) -> bool {
        self.open_ended || self.blocks.iter().any(Block::lasts_to_dawn)
    }
}

/// A schedule of the calendar source for many NPCs. Its `when` rolls chances once for the whole town.
#[derive(Clone, Debug)]
pub(crate) struct CalendarEvent {
    pub schedule: Arc<Schedule>,
    pub who: Option<Condition>,
}
stable_hash!(CalendarEvent { schedule, who });

/// What an override makes an NPC do. Its start and end are stored elsewhere.
#[derive(Debug)]
pub(crate) struct OverrideDef {
    /// If `daily`, blocks like a schedule's. Otherwise one block, whose `start` and `minutes` are unused.
    pub blocks: Arc<[Block]>,
    /// Whether the blocks have times and repeat each day. If not, the one block covers the whole override.
    pub daily: bool,
    /// This definition as compact JSON, which is how saves store it.
    pub json: Name,
}
stable_hash!(OverrideDef { blocks, daily, json });
