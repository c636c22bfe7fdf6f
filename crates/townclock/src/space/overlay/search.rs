//! Finds the portals of a best way.
//!
//! A first pass, backwards and over straight-line costs, gives each arrival site a floor on what is left to
//! pay, through any worlds. A* then runs forwards, and asks for the real measure of a walk within a world
//! only when that walk is the most promising one left. So few are ever measured, and the answer is exact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Blockage, Link, Overlay, Passage, in_world};
use crate::space::local::{Local, LocalScratch};
use crate::space::{Measure, PortalId, Site, WorldId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::space) enum Goal {
    Shortest,
    /// Any way will do, and its measure means nothing.
    Any,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::space) struct Question<'a> {
    pub from: Site,
    pub to: Site,
    pub goal: Goal,
    /// Sorted.
    pub closed: &'a [PortalId],
    pub blockage: &'a Blockage,
}

/// A way between two sites, as the portals that it takes.
#[derive(Clone, Debug)]
pub(in crate::space) struct Trip {
    pub measure: Measure,
    pub passages: Arc<[Passage]>,
    /// Closing portals that it does not take would give this same way, and not another as short.
    pub is_stable: bool,
}

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(in crate::space) struct OverlayScratch {
    /// Links into the dormant pockets that hold either end.
    opened: Vec<Link>,
    worlds: FxHashSet<WorldId>,
    unexplored: Vec<WorldId>,
    /// The usable links, by the site that they lead to.
    links: Vec<Link>,
    /// By the site that they leave.
    exits: Vec<Exit>,
    /// The origin and the far ends of links, sorted.
    stops: Vec<Stop>,
    backward: BinaryHeap<Reverse<(u64, usize)>>,
    forward: BinaryHeap<Reverse<Candidate>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Exit {
    link: Link,
    stop: usize,
}

#[derive(Debug)]
struct Stop {
    site: Site,
    /// Its part of `links`.
    arrivals: Range<usize>,
    /// No way on to the destination costs less. None if there is no way.
    floor: Option<u64>,
    /// The best way here, once known.
    reached: Option<Candidate>,
}

/// A walk from a stop to an exit and through it, or to the destination. The fields are in order of rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// No whole way that includes it costs less.
    least_cost: u64,
    length: u64,
    crossings: u32,
    exit: Option<u32>,
    stop: u32,
    /// From the origin to its end, once the walk is measured.
    cost: Option<u64>,
}

impl Overlay {
    pub(in crate::space) fn search(
        &self,
        question: Question,
        local: &Local,
        scratch: &mut OverlayScratch,
        local_scratch: &mut LocalScratch,
    ) -> Option<Trip> {
        let pair = |from, to| question.blockage.pair(from, to);
        let least_cost = |from, to| {
            local.least_cost(pair(from, to)).map(|cost| if question.goal == Goal::Any { 0 } else { cost })
        };
        self.gather_links(question, scratch);
        let origin = scratch.lay_out_stops(question.from);
        if scratch.is_too_dense(local) {
            return scratch.flood(question, local);
        }
        scratch.find_floors(question.to, least_cost);
        scratch.find_trip(origin, question.to, least_cost, |from, to| match question.goal {
            Goal::Shortest => local.measure(pair(from, to), local_scratch),
            Goal::Any => local.reaches(pair(from, to), local_scratch).then(Measure::default),
        })
    }

    /// Collects the open links of every world that the origin leads to.
    fn gather_links(&self, question: Question, scratch: &mut OverlayScratch) {
        let OverlayScratch { opened, worlds, unexplored, links, .. } = scratch;
        let Question { from, to, closed, blockage, .. } = question;
        opened.clear();
        let pockets = self.pockets.around(from.world).chain(self.pockets.around(to.world));
        opened.extend(pockets.flat_map(|pocket| &self.dormant[pocket as usize]));
        opened.sort_unstable();
        links.clear();
        worlds.clear();
        worlds.insert(from.world);
        unexplored.push(from.world);
        while let Some(world) = unexplored.pop() {
            let standing = &self.standing[self.standing_from[world.0 as usize].clone()];
            let [opened, woken] =
                [&*opened, &blockage.woken].map(|links| &links[in_world(links, world, |link| link.from)]);
            for link in standing.iter().chain(opened).chain(woken) {
                if closed.binary_search(&link.passage.portal).is_err()
                    && !blockage.of(link.to.world).contains(link.to.node)
                {
                    links.push(*link);
                    if worlds.insert(link.to.world) {
                        unexplored.push(link.to.world);
                    }
                }
            }
        }
        links.sort_unstable_by_key(|link| (link.to, link.passage.portal));
        links.dedup();
    }
}

impl OverlayScratch {
    /// Returns the origin's stop.
    fn lay_out_stops(&mut self, origin: Site) -> usize {
        let stop = |site, arrivals| Stop { site, arrivals, floor: None, reached: None };
        self.stops.clear();
        let mut first = 0;
        for arrivals in self.links.chunk_by(|a, b| a.to == b.to) {
            self.stops.push(stop(arrivals[0].to, first..first + arrivals.len()));
            first += arrivals.len();
        }
        let index = self.stops.binary_search_by_key(&origin, |stop| stop.site).unwrap_or_else(|index| {
            self.stops.insert(index, stop(origin, 0..0));
            index
        });
        self.exits.clear();
        for (stop, Stop { arrivals, .. }) in self.stops.iter().enumerate() {
            self.exits.extend(self.links[arrivals.clone()].iter().map(|&link| Exit { link, stop }));
        }
        self.exits.sort_unstable();
        index
    }

    /// Whether the walks between portals outnumber the nodes that a flood would visit.
    fn is_too_dense(&self, local: &Local) -> bool {
        let (mut walks, mut nodes) = (0, 0);
        for stops in self.stops.chunk_by(|a, b| a.site.world == b.site.world) {
            let world = stops[0].site.world;
            walks += stops.len() as u64 * in_world(&self.exits, world, |exit| exit.link.from).len() as u64;
            nodes += local.nodes_in(world) as u64;
        }
        walks > nodes && nodes <= u32::MAX.into()
    }

    fn flood(&self, Question { from, to, blockage, .. }: Question, local: &Local) -> Option<Trip> {
        let worlds =
            self.stops.chunk_by(|a, b| a.site.world == b.site.world).map(|stops| stops[0].site.world);
        let gates: Vec<_> =
            self.exits.iter().map(|Exit { link, .. }| (link.from, link.to, link.length)).collect();
        let (measure, taken) =
            local.flood_across(worlds.map(|world| (world, blockage.of(world))), &gates, [from, to])?;
        Some(Trip {
            measure,
            passages: taken.into_iter().map(|gate| self.exits[gate].link.passage).collect(),
            is_stable: false,
        })
    }

    fn find_floors(&mut self, destination: Site, least_cost: impl Fn(Site, Site) -> Option<u64>) {
        self.lower_floors(destination, 0, &least_cost);
        while let Some(Reverse((floor, stop))) = self.backward.pop() {
            if self.stops[stop].floor == Some(floor) {
                for arrival in self.stops[stop].arrivals.clone() {
                    let link = self.links[arrival];
                    self.lower_floors(link.from, floor.saturating_add(link.length), &least_cost);
                }
            }
        }
    }

    /// Tells the stops of a world that at least `onward` is left to pay from `via`.
    fn lower_floors(&mut self, via: Site, onward: u64, least_cost: impl Fn(Site, Site) -> Option<u64>) {
        let first = self.stops.partition_point(|stop| stop.site.world < via.world);
        for (index, stop) in
            (first..).zip(&mut self.stops[first..]).take_while(|(_, stop)| stop.site.world == via.world)
        {
            let improves = |floor: u64| stop.floor.is_none_or(|known| floor < known);
            if improves(onward)
                && let Some(floor) = least_cost(stop.site, via).map(|cost| cost.saturating_add(onward))
                && improves(floor)
            {
                stop.floor = Some(floor);
                self.backward.push(Reverse((floor, index)));
            }
        }
    }

    fn find_trip(
        &mut self,
        origin: usize,
        destination: Site,
        least_cost: impl Fn(Site, Site) -> Option<u64>,
        mut measure: impl FnMut(Site, Site) -> Option<Measure>,
    ) -> Option<Trip> {
        self.forward.clear();
        self.settle(origin, Candidate { cost: Some(0), ..Candidate::default() }, destination, &least_cost);
        loop {
            let Reverse(candidate) = self.forward.pop()?;
            let exit = candidate.exit.map(|exit| self.exits[exit as usize]);
            match (exit, candidate.measure()) {
                (Some(exit), _) if self.stops[exit.stop].reached.is_some() => {}
                (Some(exit), Some(_)) => self.settle(exit.stop, candidate, destination, &least_cost),
                (None, Some(measure)) => {
                    return Some(Trip {
                        measure,
                        passages: self.passages_to(candidate.stop),
                        is_stable: true,
                    });
                }
                (_, None) => {
                    let stop = &self.stops[candidate.stop as usize];
                    let (end, crossing, floor) = self.onward(exit, destination)?;
                    if let Some(walk) = measure(stop.site, end) {
                        let Measure { cost, length } =
                            stop.reached?.measure()? + walk + Measure::plain(crossing);
                        let least_cost = cost.saturating_add(floor);
                        self.forward.push(Reverse(Candidate {
                            least_cost,
                            length,
                            cost: Some(cost),
                            ..candidate
                        }));
                    }
                }
            }
        }
    }

    /// Records the best way to a stop, and queues each walk from it at the least that it could cost.
    fn settle(
        &mut self,
        stop: usize,
        way: Candidate,
        destination: Site,
        least_cost: impl Fn(Site, Site) -> Option<u64>,
    ) {
        self.stops[stop].reached = Some(way);
        let site = self.stops[stop].site;
        let exits = in_world(&self.exits, site.world, |exit| exit.link.from).map(|index| Some(index as u32));
        for index in exits.chain((site.world == destination.world).then_some(None)) {
            let exit = index.map(|index| self.exits[index as usize]);
            if exit.is_none_or(|exit| self.stops[exit.stop].reached.is_none())
                && let Some((end, crossing, floor)) = self.onward(exit, destination)
                && let Some(walk) = least_cost(site, end)
            {
                self.forward.push(Reverse(Candidate {
                    least_cost: [walk, crossing, floor]
                        .into_iter()
                        .fold(way.cost.unwrap_or(0), u64::saturating_add),
                    length: way.length,
                    crossings: way.crossings + u32::from(exit.is_some()),
                    exit: index,
                    stop: stop as u32,
                    cost: None,
                }));
            }
        }
    }

    /// Where a candidate's walk ends, the length of the crossing there, and the floor beyond it.
    fn onward(&self, exit: Option<Exit>, destination: Site) -> Option<(Site, u64, u64)> {
        match exit {
            Some(Exit { link, stop }) => Some((link.from, link.length, self.stops[stop].floor?)),
            None => Some((destination, 0, 0)),
        }
    }

    fn passages_to(&mut self, mut stop: u32) -> Arc<[Passage]> {
        self.links.clear();
        while let Some(Candidate { exit: Some(exit), stop: before, .. }) = self.stops[stop as usize].reached {
            self.links.push(self.exits[exit as usize].link);
            stop = before;
        }
        self.links.iter().rev().map(|link| link.passage).collect()
    }
}

impl Candidate {
    fn measure(self) -> Option<Measure> {
        Some(Measure { cost: self.cost?, length: self.length })
    }
}
