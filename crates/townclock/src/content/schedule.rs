//! Schedules, and the five sources that they come from.

use std::sync::Arc;

use super::{Block, Condition};
use crate::text::{Name, Span};

/// Who decides what an NPC does. For each minute, the first source here that covers it wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// Story beats.
    Story,
    /// The game's quests.
    Quest,
    /// Festivals and market days.
    Calendar,
    /// Her job.
    Work,
    /// Her ordinary life.
    Routine,
}

impl Source {
    /// All five, highest first.
    pub const ALL: [Self; 5] = [Self::Story, Self::Quest, Self::Calendar, Self::Work, Self::Routine];
    /// Those that content fills, highest first.
    pub(crate) const AUTHORED: [Self; 3] = [Self::Calendar, Self::Work, Self::Routine];

    /// The word for it in town files, such as `routine`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Story => "story",
            Self::Quest => "quest",
            Self::Calendar => "calendar",
            Self::Work => "work",
            Self::Routine => "routine",
        }
    }
}

#[derive(Debug, Hash)]
pub(crate) struct Schedule {
    /// Unique among one NPC's schedules; an event's is the event's id.
    pub id: Name,
    /// One of [`Source::AUTHORED`].
    pub source: Source,
    pub when: Option<Condition>,
    /// `when` is judged once, at the rollover.
    pub at_dawn: bool,
    /// A command list: the last block lasts until the next day's first, however late that is.
    pub open_ended: bool,
    /// Sorted by start, with unique ids and no overlap. Schedules that `use` another share its blocks.
    pub blocks: Arc<[Block]>,
    pub span: Span,
}

/// A schedule of the calendar source for many NPCs. Its `when` rolls chances once for the whole town.
#[derive(Debug, Hash)]
pub(crate) struct CalendarEvent {
    pub schedule: Arc<Schedule>,
    pub who: Option<Condition>,
}

/// What an override has an NPC do, apart from when.
#[derive(Debug, Hash)]
pub(crate) struct OverrideDef {
    /// As a schedule's blocks, or just one whose `start` and `minutes` mean nothing.
    pub blocks: Arc<[Block]>,
    /// The blocks have times and repeat each day. Otherwise the one block covers the whole override.
    pub daily: bool,
    /// Compact JSON that reads back as this definition: how saves hold it.
    pub json: Name,
}
