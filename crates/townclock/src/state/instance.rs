//! Overrides, and one day's run of a block.

use std::sync::Arc;

use super::Dice;
use crate::content::{Block, OverrideDef, Roaming, Schedule, Source};
use crate::text::Name;
use crate::time::{DAY, Moment};

/// An override that has been put in a slot.
#[derive(Debug)]
pub(crate) struct ActiveOverride {
    /// It tells this override from an equal one that was given earlier.
    pub serial: u64,
    pub source: Source,
    pub what: Arc<OverrideDef>,
    pub from: Moment,
    /// [`Moment::NEVER`] if it lasts until cleared.
    pub until: Moment,
    /// The beat that gave it, and takes it back when it ends.
    pub beat: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Schedule(Arc<Schedule>),
    Override(Arc<ActiveOverride>),
}

/// A block on one day. Hooks, seats and skips all hang on which block instance is in force.
#[derive(Clone, Debug)]
pub(crate) struct BlockInstance {
    pub origin: Origin,
    /// The block's index among its origin's.
    pub index: u32,
    /// The day that it belongs to. The night before day 1 is day 0.
    pub day: u32,
    /// When it is due, after jitter.
    pub start: Moment,
}

impl Origin {
    pub fn source(&self) -> Source {
        match self {
            Self::Schedule(schedule) => schedule.source,
            Self::Override(active) => active.source,
        }
    }

    pub fn blocks(&self) -> &[Block] {
        match self {
            Self::Schedule(schedule) => &schedule.blocks,
            Self::Override(active) => &active.what.blocks,
        }
    }

    pub fn is_open_ended(&self) -> bool {
        matches!(self, Self::Schedule(schedule) if schedule.open_ended)
    }
}

impl BlockInstance {
    pub fn block(&self) -> &Block {
        &self.origin.blocks()[self.index as usize]
    }

    pub fn source(&self) -> Source {
        self.origin.source()
    }

    /// Whether its block has times of its own. An override of one block has the override's.
    pub fn is_daily(&self) -> bool {
        !matches!(&self.origin, Origin::Override(active) if !active.what.daily)
    }

    /// When it ends as written, whatever may cut it short or run on from it.
    pub fn end(&self) -> Moment {
        let block = self.block();
        match &self.origin {
            Origin::Override(active) if !active.what.daily => active.until,
            _ => Moment::start_of_day(self.day).plus_minutes((block.start + block.minutes).into()),
        }
    }

    /// When it is too late to arrive. A block that fills the whole day goes on into the next.
    pub fn deadline(&self) -> Moment {
        let goes_on = self.is_daily() && self.block().is_round_the_clock();
        self.end().plus_millis(if goes_on { DAY } else { 0 })
    }

    /// Whether it is the next day's instance of `earlier`'s block, and that block fills the whole day.
    pub fn succeeds(&self, earlier: &Self) -> bool {
        self.day == earlier.day + 1 && self.has_block_of(earlier) && self.block().is_round_the_clock()
    }

    /// Whether it is equal, and also of the same schedule and due at the same time.
    pub fn is_identical(&self, other: &Self) -> bool {
        let has_same_schedule = match (&self.origin, &other.origin) {
            (Origin::Schedule(own), Origin::Schedule(other)) => Arc::ptr_eq(own, other),
            _ => true,
        };
        has_same_schedule && self == other && self.start == other.start
    }

    fn has_block_of(&self, other: &Self) -> bool {
        let same_blocks = match (&self.origin, &other.origin) {
            (Origin::Schedule(a), Origin::Schedule(b)) => {
                a.source == b.source && Arc::ptr_eq(&a.blocks, &b.blocks)
            }
            (Origin::Override(a), Origin::Override(b)) => a.serial == b.serial,
            _ => false,
        };
        same_blocks && self.index == other.index
    }

    /// Whether it wins a minute that both cover: it has a higher source, or is an override or a partial schedule of
    /// the same source.
    pub fn outranks(&self, other: &Self) -> bool {
        match (&self.origin, &other.origin) {
            (Origin::Schedule(own), Origin::Schedule(other)) => own.outranks(other),
            (own, other) => {
                let rank = |origin: &Origin| (origin.source(), matches!(origin, Origin::Schedule(_)));
                rank(own) < rank(other)
            }
        }
    }

    /// Derives its dice for one purpose from those of its NPC.
    pub fn dice(&self, own: Dice, purpose: &str) -> Dice {
        own.number(self.day).name(self.block().written_id()).name(purpose)
    }

    /// A stroll has no laps, so each of its stops counts as one.
    pub(crate) fn stops_in_lap(&self) -> u32 {
        if let Some(Roaming::Patrol(stops)) = &self.block().roaming { stops.len() as u32 } else { 1 }
    }
}

/// Two schedules that use one routine share its block instances, so a switch between them fires nothing.
impl PartialEq for BlockInstance {
    fn eq(&self, other: &Self) -> bool {
        self.day == other.day && self.has_block_of(other)
    }
}
