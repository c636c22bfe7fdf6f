//! Reads what timetables have cost her in a compiled day: the blocks that she misses, and her long waits.

use std::ops::Range;
use std::sync::Arc;

use super::outcome::{DayFaultKind, Time};
use super::simulator::Simulator;
use crate::content::Place;
use crate::plan::{Action, BlockProgress, LONG_WAIT, Pose, Step};
use crate::space::{PortalId, Position};
use crate::state::{BlockInstance, EntityIx};
use crate::time::{DAY, Moment};

/// A journey that a timetable stops or holds up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct MissedTrip {
    pub from: Position,
    pub to: Arc<Place>,
    pub leaves: Time,
    /// The end of her block, or of her wait.
    pub until: Time,
    /// The timed portals on her way.
    pub portals: Vec<PortalId>,
    /// The last time at which she could have left.
    pub leave_by: Option<Time>,
    /// When she would get there, leaving when she does.
    pub arrives: Option<Time>,
}

impl Simulator<'_> {
    /// Returns `None` if it is not a timetable that keeps her from `to`.
    pub fn missed(
        &self,
        npc: EntityIx,
        instance: &BlockInstance,
        (from, to): (&Position, &Arc<Place>),
        leaves: Moment,
    ) -> Option<MissedTrip> {
        self.missed_by(npc, instance, (from, to), leaves..instance.deadline())
    }

    /// A block that is due during a ride, and over before she lands, leaves no blocked step.
    pub fn missed_on_a_ride(&self, npc: EntityIx, step: &Step, next: &Step) -> Option<DayFaultKind> {
        let (ride, instance) = (step.walk().filter(|walk| walk.is_ride())?, step.instance.as_ref()?);
        let is_lost =
            step.stage == BlockProgress::Waiting && !next.carries_on(step) && next.start >= instance.end();
        let trip =
            self.missed(npc, instance, (&ride.to, step.place.as_ref().filter(|_| is_lost)?), ride.arrival())?;
        Some(DayFaultKind::Missed(MissedTrip { leave_by: None, ..trip }))
    }

    /// Returns the fault, if the last of these steps is a long wait: at a portal, or at a place that she has had to
    /// come to long before its block.
    pub fn long_wait(&self, npc: EntityIx, so_far: &[Step]) -> Option<DayFaultKind> {
        let (step, before) = so_far.split_last().filter(|(step, _)| step.start >= self.dawn())?;
        let (instance, to) = (step.instance.as_ref()?, step.place.as_ref()?);
        let journey = before.iter().rev().take_while(|earlier| {
            earlier.is_travelling() && earlier.round.is_none() && earlier.carries_on(step)
        });
        let left = before.iter().rev().flat_map(|earlier| &earlier.instance).find(|other| *other != instance);
        let (first, portal, mut until) = match &step.action {
            Action::Wait(_, part) if step.round.is_none() => {
                (journey.last().unwrap_or(step), part.portal, part.ends)
            }
            Action::Stay(_, Pose::Performing) => (journey.last()?, None, instance.start),
            _ => return None,
        };
        if self.content.resets_at_rollover {
            until = until.min(step.start.next_rollover());
        }
        let from =
            (until.0 - step.start.0 >= LONG_WAIT).then(|| self.context().position(first, first.start))??;
        let mut trip =
            MissedTrip { arrives: None, ..self.missed_by(npc, instance, (&from, to), first.start..until)? };
        trip.leave_by = trip.leave_by.filter(|_| portal.is_some());
        Some(DayFaultKind::LongWait {
            trip,
            portal,
            since: self.time(step.start),
            left: left.map(|left| left.block().span),
        })
    }

    /// For a way that has a timed portal: the last time at which she can leave and be there by `due`, unless that is
    /// a day or more before she does leave.
    pub fn leave_by(
        &self,
        npc: EntityIx,
        instance: &BlockInstance,
        ends: [&Position; 2],
        leaves: Moment,
        due: Moment,
    ) -> Option<Time> {
        let routing = self.routing_at(npc, leaves);
        self.router.timed_links(ends[0], ends[1], routing).filter(|best| !best.links.is_empty())?;
        let speed = self.context().speed(&self.state.entities[npc], Some(instance.block()));
        let latest = self.traveller(npc, routing, speed).latest_departure(ends, due)?;
        // Nobody carries a walk through a reset.
        let is_possible = !self.content.resets_at_rollover || latest >= self.dawn();
        (is_possible && (1..DAY).contains(&(leaves.0 - latest.0))).then(|| self.time(latest))
    }

    fn missed_by(
        &self,
        npc: EntityIx,
        instance: &BlockInstance,
        (from, to): (&Position, &Arc<Place>),
        during: Range<Moment>,
    ) -> Option<MissedTrip> {
        let (routing, ends) = (self.routing_at(npc, during.start), [from, &to.at]);
        let best = self.router.timed_links(from, &to.at, routing).filter(|best| !best.links.is_empty())?;
        let speed = self.context().speed(&self.state.entities[npc], Some(instance.block()));
        let earliest = self.traveller(npc, routing, speed).earliest(ends, during.start, Moment::NEVER);
        Some(MissedTrip {
            from: from.clone(),
            to: to.clone(),
            leaves: self.time(during.start),
            until: self.time(during.end),
            portals: best.links.iter().map(|(link, _)| link.passage.portal).collect(),
            leave_by: self.leave_by(npc, instance, ends, during.start, during.end.plus_millis(-1)),
            arrives: earliest.map(|itinerary| self.time(itinerary.arrives)),
        })
    }
}
