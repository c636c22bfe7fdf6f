//! The next step towards a goal, in a town whose portals keep timetables.

use std::sync::{Arc, OnceLock};

use super::{Goal, StepBuilder};
use crate::content::Speed;
use crate::plan::travel::{Crossing, Itinerary, Traveller, Way};
use crate::plan::{Action, JourneyPart, Pose, Walk};
use crate::space::{Offsite, Position, RouteScope};
use crate::time::{MINUTE, Moment};

impl StepBuilder<'_> {
    pub(super) fn traveller(&self, speed: Speed) -> Traveller<'_> {
        self.context.traveller(self.npc, self.routing, speed, self.from.day())
    }

    /// The ride that she is on, which nothing but the host's naming a position can cut short.
    pub(super) fn ride_under_way(&self, moment: Moment) -> Option<&Arc<Walk>> {
        self.last().walk().filter(|walk| walk.is_ride() && moment < walk.arrival() && self.moved_to.is_none())
    }

    /// Whether a direct walk will still find each timed portal open as she gets to it.
    pub(super) fn is_on_time(&self, walk: &Walk, moment: Moment) -> bool {
        let links = || self.context.router.timed_links(&walk.from, &walk.to, &walk.routing);
        !self.context.router.has_timed_links()
            || walk.roam == RouteScope::OwnWorld
            || links().is_some_and(|links| self.traveller(walk.speed).is_clear(&links, walk.depart, moment))
    }

    /// As [`head_for`](Self::head_for), once that has found no direct walk to keep.
    pub(super) fn travel(&self, from: Position, goal: &Goal, moment: Moment) -> Option<Action> {
        let traveller = self.traveller(goal.speed);
        let journey = self.last().journey().filter(|part| (&part.to, part.speed) == (goal.to, goal.speed));
        let journey = journey.filter(|_| self.moved_to.is_none());
        if journey.is_some_and(|part| {
            self.last().runs_out() > Some(moment) && self.keeps_its_promise(&traveller, part, goal, moment)
        }) {
            return Some(self.last().action.clone());
        }
        // Once she has set off she keeps to the earliest arrival, though a cheaper way may have come clear.
        let way_from = |from: &Position, leaves, is_under_way: bool| {
            let earliest =
                is_under_way.then(|| traveller.earliest([from, goal.to], leaves, goal.arrival.end));
            earliest
                .flatten()
                .map(Way::Timed)
                .or_else(|| traveller.way([from, goal.to], leaves, &goal.arrival))
        };
        if let Some(ride) = self.ride_under_way(moment) {
            let arrives = traveller.arrival(&way_from(&ride.to, ride.arrival(), true)?, ride.arrival());
            let (to, speed, arrives) = (goal.to.clone(), goal.speed, arrives.max(goal.arrival.start));
            let journey =
                ride.journey.as_deref().map(|part| JourneyPart { to, speed, arrives, ..*part }.into());
            return Some(Action::Walk(Walk { journey, ..Walk::clone(ride) }.into()));
        }

        match way_from(&from, moment, journey.is_some())? {
            Way::Direct(length) => Some(self.walk(from, goal, RouteScope::Anywhere, length, moment)),
            Way::Timed(itinerary) => self.first_part(&traveller, from, &itinerary, goal, moment),
        }
    }

    /// Whether the part that she is in still leads to the arrival that it was planned for. A wait must also still be
    /// the best that she can do.
    fn keeps_its_promise(
        &self,
        traveller: &Traveller,
        part: &JourneyPart,
        goal: &Goal,
        moment: Moment,
    ) -> bool {
        let (atlas, router) = (&self.context.content.atlas, self.context.router);
        let arrival = |from, leaves| {
            Some(
                traveller
                    .earliest([from, goal.to], leaves, goal.arrival.end)?
                    .arrives
                    .max(goal.arrival.start),
            )
        };
        match (&self.last().action, part.portal) {
            (Action::Walk(walk), _) => {
                walk.is_open(atlas, router, moment, self.routing)
                    && arrival(&walk.to, walk.arrival()).is_some_and(|arrives| arrives <= part.arrives)
            }
            (Action::Wait(at, _), Some(portal)) => {
                !self.routing.is_closed(portal)
                    && traveller.next_start(&atlas.link_from(portal, at.site), moment) == Some(part.ends)
                    && [moment, part.ends].iter().all(|&leaves| arrival(at, leaves) == Some(part.arrives))
            }
            _ => false,
        }
    }

    fn first_part(
        &self,
        traveller: &Traveller,
        from: Position,
        Itinerary { crossings, arrives }: &Itinerary,
        goal: &Goal,
        moment: Moment,
    ) -> Option<Action> {
        let too_early_by = goal.arrival.start.0.saturating_sub(arrives.0).max(0);
        let part = |portal, is_ride, ends| {
            let (to, arrives) = (goal.to.clone(), arrives.plus_millis(too_early_by));
            Arc::new(JourneyPart { to, arrives, speed: goal.speed, portal, is_ride, ends })
        };
        let stop =
            |index: usize| crossings.get(index).map_or_else(|| goal.to.clone(), |next| next.link.from.into());
        let length_of = |from: &Position, to: &Position| {
            self.context.router.length(from, to, self.routing, RouteScope::Untimed)
        };
        let walk = |from, to, length, speed, journey| {
            let (routing, roam, journey) = (self.routing.clone(), RouteScope::Untimed, Some(journey));
            let walk = Walk {
                from,
                to,
                depart: moment,
                speed,
                routing,
                roam,
                length,
                journey,
                route: OnceLock::new(),
            };
            Some(Action::Walk(walk.into()))
        };
        let on_foot = |from, to, length, portal| {
            walk(
                from,
                to,
                length,
                goal.speed,
                part(portal, false, moment.plus_millis(goal.speed.time_for(length))),
            )
        };
        let Crossing { link, starts } = match (crossings.first(), length_of(&from, &stop(0))?) {
            (None, 0) => return Some(Action::Stay(goal.to.clone(), Pose::Idle)),
            (None, _) if too_early_by > 0 && from.off.is_none() => {
                return Some(Action::Wait(from, part(None, false, moment.plus_millis(too_early_by))));
            }
            (Some(&crossing), 0) => crossing,
            (_, length) => return on_foot(from, stop(0), length, None),
        };
        let portal = Some(link.passage.portal);
        if starts > moment {
            return Some(Action::Wait(link.from.into(), part(portal, false, starts)));
        }
        let doorway = Position::offsite(link.to, Offsite::Crossing { near: link.from, length: link.length });
        if let Some(millis) = traveller.ride(&link) {
            // Rounded down, so that she is never drawn on the far side before she lands.
            let pace = Speed((link.length.saturating_mul(MINUTE as u64) / millis.unsigned_abs()).max(1));
            return walk(
                doorway,
                link.to.into(),
                link.length,
                pace,
                part(portal, true, moment.plus_millis(millis)),
            );
        }
        let to = if crossings.len() == 1 && too_early_by > 0 { link.to.into() } else { stop(1) };
        let length = length_of(&doorway, &to)?;
        on_foot(doorway, to, length, portal)
    }
}
