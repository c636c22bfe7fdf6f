//! Where an NPC is through a compiled day, as far as promises ask.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::content::{Area, Location, Place, Source, Timing};
use crate::inspect::movements::WorldInterval;
use crate::inspect::proof::report::words::block_label;
use crate::inspect::proof::simulate::outcome::Time;
use crate::inspect::proof::simulate::simulator::Simulator;
use crate::space::{Position, WorldId};
use crate::state::{BlockInstance, Entity, EntityIx, Origin};
use crate::text::{Name, Span};
use crate::time::DAY;

/// A time that she spends in one step and one world. A day's stays are in order, and fill it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stay {
    pub during: Range<Time>,
    /// It is `None` while she is absent.
    pub world: Option<WorldId>,
    /// Where she stands, unless she walks or wanders.
    pub at: Option<Position>,
    /// The place of her block, once she has come to it. A patrol leaves its place, and so has none.
    pub place: Option<Arc<Place>>,
    pub has_arrived: bool,
    pub activity: Option<Name>,
    pub block: Option<Arc<StayBlock>>,
}

/// The block that she is in during a stay.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct StayBlock {
    pub label: String,
    pub span: Span,
    pub schedule: Option<Span>,
    pub source: Source,
    pub leaves_early: bool,
    /// It stands in for a block that has an error, so nobody knows where she is.
    pub is_left_out: bool,
    /// She was in it at the rollover.
    pub is_carried_over: bool,
}

impl Hash for Stay {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.during, &self.at).hash(hasher);
    }
}

impl Stay {
    pub fn is_at(&self, place: &Place) -> bool {
        self.place.as_ref().is_some_and(|own| own.label == place.label)
            || self.at.as_ref().is_some_and(|at| place.at == *at || place.spots.contains(at))
    }

    pub fn is_in(&self, area: &Area, npc: &Entity) -> bool {
        match area {
            Area::World(world) => self.world == Some(*world),
            Area::Location(Location::Nowhere) => self.world.is_none(),
            Area::Location(location) => npc.place(location).is_some_and(|place| self.is_at(place)),
        }
    }

    pub fn is_unknown(&self) -> bool {
        self.block.as_ref().is_some_and(|block| block.is_left_out)
    }

    pub fn label(&self) -> Option<String> {
        self.block.as_ref().map(|block| block.label.clone())
    }

    /// A stay with no block and on no known spot.
    pub fn about(during: Range<Time>, world: Option<WorldId>, place: Option<Arc<Place>>) -> Self {
        Self { during, world, at: None, place, has_arrived: false, activity: None, block: None }
    }
}

/// Returns the first run of `within` that none of these times covers. They are in order.
pub(super) fn first_uncovered<'t>(
    times: impl IntoIterator<Item = &'t Range<Time>>,
    within: &Range<Time>,
) -> Option<Range<Time>> {
    let mut from = within.start;
    for time in times {
        if time.start > from {
            return Some(from..time.start.min(within.end)).filter(|gap| !gap.is_empty());
        }
        from = from.max(time.end);
    }
    Some(from..within.end).filter(|gap| !gap.is_empty())
}

pub(super) fn overlap(one: &Range<Time>, other: &Range<Time>) -> Option<Range<Time>> {
    Some(one.start.max(other.start)..one.end.min(other.end)).filter(|both| !both.is_empty())
}

impl Simulator<'_> {
    pub(super) fn stays(&self, npc: EntityIx) -> Vec<Stay> {
        let (plan, dawn, mut stays) = (&self.plans[npc], self.dawn(), Vec::<Stay>::new());
        let block_of = |instance: Option<&BlockInstance>| instance.map(|one| Arc::new(self.stay_block(one)));
        let fill_up_to = |stays: &mut Vec<Stay>, time: Time| {
            let from = stays.last().map_or(0, |last| last.during.end);
            let instance = plan.step_at(dawn.plus_millis(from)).instance.as_ref();
            stays.extend(
                (from < time)
                    .then(|| Stay { block: block_of(instance), ..Stay::about(from..time, None, None) }),
            );
        };
        for interval in WorldInterval::all(&plan.steps, self.context(), &(dawn..dawn.next_rollover())) {
            let WorldInterval { during, world, at, place, instance, activity, leader } = interval;
            let block = instance.map(BlockInstance::block).filter(|_| place.is_some());
            let patrols = block.is_some_and(|block| !block.stops().is_empty());
            let wanders = block.is_some_and(|block| block.roaming.is_some()) && !patrols;
            fill_up_to(&mut stays, self.time(during.start));
            let stay = Stay {
                during: self.time(during.start)..self.time(during.end),
                world: Some(world),
                at: at.filter(|_| !wanders).cloned(),
                place: place.filter(|_| !patrols && (wanders || at.is_some())).cloned(),
                // A walk from her `else` to a seat that has come free is not yet work.
                has_arrived: patrols || wanders || at.is_some() && (place.is_some() || leader.is_some()),
                activity: activity.map(Name::from),
                block: block_of(instance),
            };
            // A wanderer's strolls are one stay.
            match stays
                .last_mut()
                .filter(|last| Stay { during: stay.during.clone(), ..Stay::clone(last) } == stay)
            {
                Some(last) => last.during.end = stay.during.end,
                None => stays.push(stay),
            }
        }
        fill_up_to(&mut stays, DAY);
        stays
    }

    fn stay_block(&self, instance: &BlockInstance) -> StayBlock {
        let block = instance.block();
        StayBlock {
            label: block_label(instance),
            span: block.span,
            schedule: if let Origin::Schedule(schedule) = &instance.origin {
                Some(schedule.span)
            } else {
                None
            },
            source: instance.source(),
            leaves_early: block.timing == Timing::Arrive,
            is_left_out: block.is_left_out(),
            is_carried_over: instance.start < self.dawn()
                || block.is_round_the_clock() && instance.start == self.dawn(),
        }
    }
}
