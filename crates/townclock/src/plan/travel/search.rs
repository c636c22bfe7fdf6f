//! The searches through time. Their nodes are timed links, and their edges the router's cached untimed routes.
//!
//! Nobody arrives sooner by leaving later, so Dijkstra's algorithm works with moments for distances. Going forwards
//! it keeps every label that is earlier or cheaper than the rest, since a slow, cheap way to a pier may catch the same
//! ferry as a quick, dear one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::{SmallVec, smallvec};

use super::{Crossing, Itinerary, Traveller};
use crate::space::{Length, Link, Measure, Position, RouteScope, TimedLinks};
use crate::time::Moment;

/// One way to start across one link. Labels are taken in the order of their fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    starts: Moment,
    cost: u64,
    link: usize,
    /// The index of the settled label that it follows.
    after: Option<usize>,
}

/// A crossing's share of the time until the next stop: fixed for a ride, and otherwise walked with what follows.
#[derive(Clone, Copy, Default)]
struct Lead {
    millis: i64,
    length: Length,
}

impl Traveller<'_> {
    pub(super) fn search_earliest(
        &self,
        ends: [&Position; 2],
        best: &TimedLinks,
        leaves: Moment,
        deadline: Moment,
    ) -> Option<Itinerary> {
        let along_best = self.earliest_along(best, leaves).filter(|itinerary| itinerary.arrives < deadline);
        if self.is_quickest(best)
            || along_best.as_ref().is_some_and(|own| self.is_first_in(best, own, leaves))
        {
            return along_best;
        }
        let links = self.links_between(ends);
        let least_times = self.least_times(&links, ends[1]);
        let mut least_costs: SmallVec<[u64; 4]> = smallvec![u64::MAX; links.len()];
        let (mut queue, mut settled) = (BinaryHeap::new(), Vec::<Label>::new());
        // The best route is the cheapest of all, so only an earlier arrival can take its place.
        let mut bound = (along_best.as_ref().map_or(deadline, |own| own.arrives), 0);
        let (mut winner, mut origin) = (None, (ends[0].clone(), leaves, Lead::default(), 0_u64));
        loop {
            let ((here, time, lead, cost), after) = (&origin, settled.len().checked_sub(1));
            let reach = |to: &Position| {
                let leg = self.leg(here, to)?;
                Some((time.plus_millis(self.time_for(*lead, leg.length)), cost.saturating_add(leg.cost)))
            };
            if let Some(arrival) = reach(ends[1]).filter(|&arrival| arrival < bound) {
                (bound, winner) = (arrival, Some(after));
            }
            for (index, link) in links.iter().enumerate().filter(|&(index, _)| *cost < least_costs[index]) {
                let may_win = |starts: &Moment| starts.plus_millis(least_times[index]) <= bound.0;
                // A timetable is quicker to read than a route.
                if self.next_start(link, *time).filter(may_win).is_some()
                    && let Some((gets_there, cost)) = reach(&link.from.into())
                    && let Some(starts) = self.next_start(link, gets_there).filter(may_win)
                {
                    queue.push(Reverse(Label { starts, cost, link: index, after }));
                }
            }
            let mut labels = std::iter::from_fn(|| queue.pop()).map(|Reverse(label)| label);
            let label = labels.find(|label| {
                label.cost < least_costs[label.link]
                    && label.starts.plus_millis(least_times[label.link]) <= bound.0
            });
            let Some(label) = label.filter(|label| label.starts < bound.0) else { break };
            let link = &links[label.link];
            least_costs[label.link] = label.cost;
            settled.push(label);
            origin = (link.to.into(), label.starts, self.lead(link), label.cost.saturating_add(link.length));
        }
        let Some(last) = winner else { return along_best };
        let back = std::iter::successors(last, |&index| settled[index].after).map(|index| settled[index]);
        let mut crossings: SmallVec<_> =
            back.map(|label| Crossing { link: links[label.link], starts: label.starts }).collect();
        crossings.reverse();
        Some(Itinerary { crossings, arrives: bound.0 })
    }

    pub(super) fn search_latest(&self, ends: [&Position; 2], due: Moment) -> Option<Moment> {
        let links = self.links_between(ends);
        let mut is_settled: SmallVec<[bool; 4]> = smallvec![false; links.len()];
        let (mut queue, mut best) = (BinaryHeap::new(), None);
        let (mut stop, mut by) = (ends[1].clone(), due);
        loop {
            let leave = |from: &Position, lead| {
                Some(by.plus_millis(-self.time_for(lead, self.leg(from, &stop)?.length)))
            };
            best = best.max(leave(ends[0], Lead::default()));
            for (index, link) in links.iter().enumerate().filter(|&(index, _)| !is_settled[index]) {
                if self.last_start(link, by) > best {
                    let starts =
                        leave(&link.to.into(), self.lead(link)).and_then(|by| self.last_start(link, by));
                    queue.extend(starts.map(|starts| (starts, index)));
                }
            }
            let next = std::iter::from_fn(|| queue.pop()).find(|&(_, index)| !is_settled[index]);
            let Some((starts, index)) = next.filter(|&(starts, _)| Some(starts) > best) else { return best };
            (is_settled[index], stop, by) = (true, links[index].from.into(), starts);
        }
    }

    /// For each link, a lower bound on the milliseconds from starting across it to the goal. She either walks there
    /// from its far end, or ends by crossing some link and walking from that.
    fn least_times(&self, links: &[Link], goal: &Position) -> SmallVec<[i64; 4]> {
        let to_goal = |link: &Link| {
            self.leg(&link.to.into(), goal).map_or(i64::MAX, |leg| self.time_for(self.lead(link), leg.length))
        };
        let mut times: SmallVec<[i64; 4]> = links.iter().map(to_goal).collect();
        let last_stretch = times.iter().copied().min().unwrap_or(0);
        for (time, link) in times.iter_mut().zip(links) {
            *time = self.time_for(self.lead(link), 0).saturating_add(last_stretch).min(*time);
        }
        times
    }

    /// Follows the best route, and waits wherever she must.
    pub(super) fn earliest_along(&self, best: &TimedLinks, leaves: Moment) -> Option<Itinerary> {
        let (mut crossings, mut time, mut lead, mut done) = (SmallVec::new(), leaves, Lead::default(), 0);
        for &(link, walked) in &best.links {
            time =
                self.next_start(&link, time.plus_millis(self.time_for(lead, walked.saturating_sub(done))))?;
            crossings.push(Crossing { link, starts: time });
            (lead, done) = (self.lead(&link), walked.saturating_add(link.length));
        }
        Some(Itinerary {
            crossings,
            arrives: time.plus_millis(self.time_for(lead, best.length.saturating_sub(done))),
        })
    }

    /// Follows the best route backwards, to the last moment at which she can leave.
    pub(super) fn latest_along(&self, best: &TimedLinks, due: Moment) -> Option<Moment> {
        let (mut time, mut stop) = (due, best.length);
        for (link, walked) in best.links.iter().rev() {
            let beyond = stop.saturating_sub(walked.saturating_add(link.length));
            (time, stop) =
                (self.last_start(link, time.plus_millis(-self.time_for(self.lead(link), beyond)))?, *walked);
        }
        Some(time.plus_millis(-self.speed.time_for(stop)))
    }

    /// Whether the best route has her at the only door of its last room by the time that it first opens.
    fn is_first_in(&self, best: &TimedLinks, along: &Itinerary, leaves: Moment) -> bool {
        let last = along.crossings.last().filter(|_| best.ends_at_a_timed_room);
        last.is_some_and(|last| self.next_start(&last.link, leaves) == Some(last.starts))
    }

    fn links_between(&self, ends: [&Position; 2]) -> SmallVec<[Link; 4]> {
        let worlds = ends.map(|end| end.site.world);
        self.context.router.timed_links_between(worlds, self.routing, self.may_gain_by_detour())
    }

    fn leg(&self, from: &Position, to: &Position) -> Option<Measure> {
        let router = self.context.router;
        match router.costs_are_lengths() {
            true => router
                .length(from, to, self.routing, RouteScope::Untimed)
                .map(|length| Measure { cost: length, length }),
            false => router.measure(from, to, self.routing, RouteScope::Untimed),
        }
    }

    // Inlined, it has the compiler add to an empty `ride` and discard the sum, which memory checkers report.
    #[inline(never)]
    fn lead(&self, link: &Link) -> Lead {
        self.ride(link).map_or(Lead { millis: 0, length: link.length }, |millis| Lead { millis, length: 0 })
    }

    /// The milliseconds for a crossing and the walk that follows it.
    fn time_for(&self, lead: Lead, length: Length) -> i64 {
        lead.millis.saturating_add(self.speed.time_for(lead.length.saturating_add(length)))
    }
}
