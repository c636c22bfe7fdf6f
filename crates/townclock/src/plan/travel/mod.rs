//! Ways that depend on the time, through portals that keep a timetable.
//!
//! The router knows nothing of time. It gives the best route as it would be if every such portal stood open, and she
//! takes that whenever nothing holds her up on it. Otherwise `search` finds the *itinerary* that arrives earliest: a
//! list of timed crossings, with the router's best untimed route between each and the next.

mod search;

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use super::Context;
use crate::content::{Openings, Speed};
use crate::space::{Length, Link, Position, RoutingState, TimedLinks};
use crate::state::{ConditionContext, Entity, HoursId};
use crate::time::{MINUTE, Moment};

/// The range of arrivals that allows any.
pub(crate) const ANY_TIME: Range<Moment> = Moment(i64::MIN)..Moment::NEVER;

/// A wait of so many milliseconds is as long as a night, and is seldom what a designer meant.
pub(crate) const LONG_WAIT: i64 = 6 * 60 * MINUTE;

/// One walker, and the days whose timetables she goes by.
pub(crate) struct Traveller<'a> {
    pub context: Context<'a>,
    /// `None` stands for a walker with no tags and no fields.
    pub walker: Option<&'a Entity>,
    pub routing: &'a RoutingState,
    pub speed: Speed,
    pub days: RangeInclusive<i64>,
}

pub(crate) enum Way {
    /// The router's own route, which is of this length and has no wait.
    Direct(Length),
    Timed(Itinerary),
}

pub(crate) struct Itinerary {
    pub crossings: SmallVec<[Crossing; 2]>,
    pub arrives: Moment,
}

/// A timed link, and when she starts across it.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub link: Link,
    pub starts: Moment,
}

impl Crossing {
    /// The two ends of each untimed route before, between and after some crossings.
    pub fn legs(crossings: &[Self], [from, to]: [&Position; 2]) -> impl Iterator<Item = [Position; 2]> {
        let starts =
            [from.clone()].into_iter().chain(crossings.iter().map(|crossing| crossing.link.to.into()));
        let stops = crossings.iter().map(|crossing| crossing.link.from.into()).chain([to.clone()]);
        starts.zip(stops).map(Into::into)
    }
}

impl<'a> Context<'a> {
    /// A day is planned by its own timetables and those of the days on either side.
    pub fn traveller(
        self,
        npc: &'a Entity,
        routing: &'a RoutingState,
        speed: Speed,
        day: u32,
    ) -> Traveller<'a> {
        let day = i64::from(day.max(1));
        Traveller { context: self, walker: Some(npc), routing, speed, days: day - 1..=day + 1 }
    }
}

impl Traveller<'_> {
    /// Returns her way if she leaves at a moment. Where a timed portal has a say, a way that does not arrive before
    /// `arrival` ends is no way, and one that would arrive before it begins is never direct.
    pub fn way(&self, [from, to]: [&Position; 2], leaves: Moment, arrival: &Range<Moment>) -> Option<Way> {
        let best = self.context.router.timed_links(from, to, self.routing)?;
        let arrives = leaves.plus_millis(self.speed.time_for(best.length));
        let is_direct =
            best.links.is_empty() || arrival.contains(&arrives) && self.is_clear(&best, leaves, leaves);
        if !is_direct {
            return self.search_earliest([from, to], &best, leaves, arrival.end).map(Way::Timed);
        }
        let by_ride = || {
            let sooner = self.search_earliest([from, to], &best, leaves, arrives.min(arrival.end))?;
            sooner.crossings.iter().any(|crossing| self.ride(&crossing.link).is_some()).then_some(sooner)
        };
        Some(self.has_quick_rides().then(by_ride).flatten().map_or(Way::Direct(best.length), Way::Timed))
    }

    /// Whether [`way`](Self::way) would find one that arrives before `deadline`. It seldom needs a search.
    pub fn has_way(&self, ends: [&Position; 2], leaves: Moment, deadline: Moment) -> bool {
        self.context.router.timed_links(ends[0], ends[1], self.routing).is_some_and(|best| {
            best.links.is_empty()
                || self.earliest_along(&best, leaves).is_some_and(|along| along.arrives < deadline)
                || self.way(ends, leaves, &(ANY_TIME.start..deadline)).is_some()
        })
    }

    /// Returns the itinerary that arrives earliest, and of those the cheapest, if it arrives before `deadline`.
    pub fn earliest(
        &self,
        [from, to]: [&Position; 2],
        leaves: Moment,
        deadline: Moment,
    ) -> Option<Itinerary> {
        let best = self.context.router.timed_links(from, to, self.routing)?;
        self.search_earliest([from, to], &best, leaves, deadline)
    }

    pub fn arrival(&self, way: &Way, leaves: Moment) -> Moment {
        match way {
            Way::Direct(length) => leaves.plus_millis(self.speed.time_for(*length)),
            Way::Timed(itinerary) => itinerary.arrives,
        }
    }

    /// Returns the last moment at which she can leave and be there by `due`.
    pub fn latest_departure(&self, ends: [&Position; 2], due: Moment) -> Option<Moment> {
        let best = self.context.router.timed_links(ends[0], ends[1], self.routing)?;
        let plain = due.plus_millis(-self.speed.time_for(best.length));
        let is_clear = self.is_clear(&best, plain, plain);
        if is_clear && !self.has_quick_rides() {
            return Some(plain);
        }
        let by_best = if is_clear { Some(plain) } else { self.latest_along(&best, due) };
        if self.is_quickest(&best) {
            return by_best;
        }
        // Where the cheapest route is clear she takes it, though a dearer one would be on time and it is not.
        let is_on_time = |&leaves: &Moment| {
            self.way(ends, leaves, &ANY_TIME).is_some_and(|way| self.arrival(&way, leaves) <= due)
        };
        self.search_latest(ends, due).filter(is_on_time).max(by_best)
    }

    /// Whether she finds each timed link of a route open as she gets to it, from `since` on, and none is a ride.
    pub fn is_clear(&self, route: &TimedLinks, leaves: Moment, since: Moment) -> bool {
        route.links.iter().all(|(link, walked)| {
            let gets_there = leaves.plus_millis(self.speed.time_for(*walked));
            gets_there < since
                || self.ride(link).is_none() && self.next_start(link, gets_there) == Some(gets_there)
        })
    }

    /// The first instant, from `from` on, at which a link's timetable lets her start across.
    pub fn next_start(&self, link: &Link, from: Moment) -> Option<Moment> {
        self.openings(link).map_or(Some(from), |openings| openings.next(from))
    }

    /// The last instant, up to `by`, for which she may plan that.
    pub fn last_start(&self, link: &Link, by: Moment) -> Option<Moment> {
        self.openings(link).map_or(Some(by), |openings| openings.last(by))
    }

    /// The milliseconds that a link takes, if it is a ride.
    pub fn ride(&self, link: &Link) -> Option<i64> {
        self.context.content.door(link.passage.portal).timetable.as_ref()?.ride
    }

    pub fn openings(&self, link: &Link) -> Option<Openings<'_, impl Fn(usize, i64) -> bool>> {
        let (Context { content, state, .. }, portal) = (self.context, link.passage.portal);
        let timetable = content.door(portal).timetable.as_deref()?;
        let holds = move |entry: usize, day: i64| {
            let id = HoursId { portal, entry: entry as u32, days_later: day - i64::from(state.now.day()) };
            let fixed =
                state.scenario.as_ref().zip(self.walker).and_then(|(own, npc)| own.hours_hold(npc.id(), id));
            fixed.unwrap_or_else(|| {
                let mut scope = ConditionContext::of_town(content, state).days_later(id.days_later);
                scope.who = self.walker;
                timetable.hours[entry].when.as_ref().is_none_or(|when| when.holds(&scope))
            })
        };
        Some(Openings { timetable, is_way_back: link.passage.is_backwards, days: self.days.clone(), holds })
    }

    /// Whether some ride takes her less time than its cost would on foot.
    fn has_quick_rides(&self) -> bool {
        self.context.content.quickest_ride.0 > self.speed.0
    }

    /// Whether a route may be quicker than a cheaper one, with neither of them waiting.
    fn may_gain_by_detour(&self) -> bool {
        self.has_quick_rides() || !self.context.router.costs_are_lengths()
    }

    /// Whether no other itinerary can beat the one along this best route, whenever she leaves.
    fn is_quickest(&self, best: &TimedLinks) -> bool {
        best.are_unavoidable && !self.may_gain_by_detour()
    }
}
