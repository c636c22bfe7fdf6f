//! Overrides, and one day's run of a block.

use std::sync::Arc;

use crate::content::{Block, Hook, OverrideDef, Schedule, Source};
use crate::text::Name;
use crate::time::Moment;

/// An override that has been put in a slot.
#[derive(Debug)]
pub(crate) struct Order {
    /// Tells it from an equal one given earlier.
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
    Order(Arc<Order>),
}

/// A block on one day. Hooks, seats and skips all hang on which duty is in force.
#[derive(Clone, Debug)]
pub(crate) struct Duty {
    pub origin: Origin,
    /// Among its origin's blocks.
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
            Self::Order(order) => order.source,
        }
    }

    pub fn blocks(&self) -> &[Block] {
        match self {
            Self::Schedule(schedule) => &schedule.blocks,
            Self::Order(order) => &order.what.blocks,
        }
    }

    pub fn is_open_ended(&self) -> bool {
        matches!(self, Self::Schedule(schedule) if schedule.open_ended)
    }
}

impl Duty {
    pub fn block(&self) -> &Block {
        &self.origin.blocks()[self.index as usize]
    }

    pub fn source(&self) -> Source {
        self.origin.source()
    }

    /// The hooks that count as played when a new game opens in this duty. A command list opens as
    /// the list ends, so those are all the other commands', in order. Other schedules have none.
    pub fn hooks_before(&self) -> impl Iterator<Item = &Hook> {
        let blocks = self.origin.blocks();
        let others = if self.origin.is_open_ended() { blocks.len() - 1 } else { 0 };
        let played = blocks.iter().cycle().skip(self.index as usize + 1).take(others);
        played.flat_map(Block::hooks)
    }

    /// Whether it comes from a higher source, or is an override over the other's own.
    pub fn outranks(&self, other: &Self) -> bool {
        let rank = |duty: &Self| (duty.source(), matches!(duty.origin, Origin::Schedule(_)));
        rank(self) < rank(other)
    }
}

/// Two schedules that use one routine share its duties, so a switch between them fires nothing.
impl PartialEq for Duty {
    fn eq(&self, other: &Self) -> bool {
        let same_blocks = match (&self.origin, &other.origin) {
            (Origin::Schedule(a), Origin::Schedule(b)) => {
                a.source == b.source && Arc::ptr_eq(&a.blocks, &b.blocks)
            }
            (Origin::Order(a), Origin::Order(b)) => a.serial == b.serial,
            _ => false,
        };
        same_blocks && (self.index, self.day) == (other.index, other.day)
    }
}
