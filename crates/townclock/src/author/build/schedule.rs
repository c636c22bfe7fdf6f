//! Schedules and routines.

use super::object::JsonObject;
use super::{Block, Condition};
use crate::Source;

/// One kind of day, for an NPC or as a shared routine.
///
/// ```
/// use townclock::Source;
/// use townclock::build::{Block, Condition, Schedule};
///
/// let shift = Schedule::new("shift")
///     .source(Source::Work)
///     .when(!Condition::is("weekday", "Sun"))
///     .block(Block::at("mine/face").from("08:00").to("17:00"));
/// let winter = Schedule::new("winter").when(Condition::is("season", "winter")).using("villager");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Schedule(pub(super) JsonObject);

impl Schedule {
    /// A schedule of the routine source that always applies. It needs blocks, or another to use.
    pub fn new(id: impl AsRef<str>) -> Self {
        Self(JsonObject::with_id(id))
    }

    /// Sets its source: calendar, work or routine. The other two are for overrides.
    pub fn source(self, source: Source) -> Self {
        Self(self.0.set("source", source.name()))
    }

    /// Applies it only while a condition holds.
    pub fn when(self, condition: Condition) -> Self {
        Self(self.0.set("when", condition.0))
    }

    /// Judges its condition once a day, at the rollover.
    pub fn decide_at_dawn(self) -> Self {
        Self(self.0.set("decide", "dawn"))
    }

    /// Says whether it takes only the minutes that its blocks cover, and leaves the rest to later schedules of
    /// its source. Unless told, only the calendar's do.
    pub fn partial(self, is_partial: bool) -> Self {
        Self(self.0.set("partial", is_partial))
    }

    /// Makes any minute that it leaves uncovered an error.
    pub fn full_day(self) -> Self {
        Self(self.0.set("full_day", true))
    }

    /// Adds a block, which needs a [`Block::from`].
    pub fn block(self, block: Block) -> Self {
        Self(self.0.add("blocks", block.0))
    }

    /// Takes blocks from a routine, or from another of the same NPC's schedules. Its own lie over them, and those of an
    /// earlier call over those of a later.
    pub fn using(self, id: impl AsRef<str>) -> Self {
        Self(self.0.add("use", id.as_ref()))
    }

    /// Moves the blocks that it is [`using`](Self::using) by so many minutes, later or earlier.
    pub fn shift(self, minutes: i32) -> Self {
        Self(self.0.set("shift", minutes))
    }
}
