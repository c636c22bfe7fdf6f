//! Lazy A* over the overlay graph, which finds the portals of a best route.
//!
//! First, Dijkstra's algorithm runs backwards over straight-line costs, and gives each node a lower bound on
//! the cost to the destination. A* then runs forwards with those bounds as its heuristic. It measures a walk
//! within a world only when that walk reaches the front of the queue, so few are measured and the result is
//! still exact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Link, ObstacleIndex, Overlay, Passage, in_world};
use crate::space::local::{LocalRouter, LocalScratch, NodePair};
use crate::space::{Measure, Point, PortalId, Site, WorldId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::space) enum Goal {
    Shortest,
    /// The shortest that takes no timed link.
    ShortestUntimed,
    /// Any route will do, and its measure is meaningless.
    Any,
}

/// A request for the portals between two sites.
#[derive(Clone, Copy, Debug)]
pub(in crate::space) struct TripQuery<'a> {
    pub from: Site,
    pub to: Site,
    /// See [`NodePair::within`].
    pub within: [Option<&'a Point>; 2],
    pub goal: Goal,
    /// The portals that may not be used, sorted.
    pub closed: &'a [PortalId],
    pub obstacles: &'a ObstacleIndex,
}

/// A route between two sites, given as the portals that it takes.
#[derive(Clone, Debug)]
pub(in crate::space) struct Trip {
    pub measure: Measure,
    pub passages: Arc<[Passage]>,
    /// Whether closing portals that it does not take would surely give this same route, and not an equal one.
    pub is_stable: bool,
}

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(in crate::space) struct OverlayScratch {
    /// The links into the pruned branches that hold either end.
    opened: Vec<Link>,
    worlds: FxHashSet<WorldId>,
    unexplored: Vec<WorldId>,
    /// The usable links, sorted by the site that they lead to.
    links: Vec<Link>,
    /// The same links, sorted by the site that they leave.
    exits: Vec<Exit>,
    /// The origin and the far ends of links, sorted.
    nodes: Vec<OverlayNode>,
    backward: BinaryHeap<Reverse<(u64, usize)>>,
    forward: BinaryHeap<Reverse<QueuedWalk>>,
}

/// A link, with the index of the node that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Exit {
    link: Link,
    node: usize,
}

/// A node of the search: the origin, or a site at which a link arrives.
#[derive(Debug)]
struct OverlayNode {
    site: Site,
    /// The range of `links` that arrives here.
    arrivals: Range<usize>,
    /// A lower bound on the cost to the destination, or `None` if that cannot be reached.
    bound: Option<u64>,
    /// The last walk of the best route here, once that is known.
    reached: Option<QueuedWalk>,
}

/// A walk from a node to an exit and through it, or to the destination. The queue orders by the fields in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct QueuedWalk {
    /// A lower bound on the cost of any whole route that includes it.
    least_cost: u64,
    length: u64,
    crossings: u32,
    exit: Option<u32>,
    node: u32,
    /// The cost from the origin to its end, once the walk is measured.
    cost: Option<u64>,
}

impl Overlay {
    pub(in crate::space) fn search(
        &self,
        query: TripQuery,
        local: &LocalRouter,
        scratch: &mut OverlayScratch,
        local_scratch: &mut LocalScratch,
    ) -> Option<Trip> {
        // No portal ends on an area, so a site with a point is one of the route's own ends.
        let pair = |from, to| NodePair {
            within: [
                query.within[0].filter(|_| from == query.from),
                query.within[1].filter(|_| to == query.to),
            ],
            ..query.obstacles.pair(from, to)
        };
        let least_cost = |from, to| {
            local.least_cost(pair(from, to)).map(|cost| if query.goal == Goal::Any { 0 } else { cost })
        };
        self.gather_links(query, scratch);
        let origin = scratch.build_nodes(query.from);
        if scratch.is_too_dense(local) {
            return scratch.flood(query, local);
        }
        scratch.find_bounds(query.to, least_cost);
        scratch.find_trip(origin, query.to, least_cost, |from, to| match query.goal {
            Goal::Shortest | Goal::ShortestUntimed => local.measure(pair(from, to), local_scratch),
            Goal::Any => local.reaches(pair(from, to), local_scratch).then(Measure::default),
        })
    }

    /// Collects the open links of every world that the origin leads to.
    fn gather_links(&self, query: TripQuery, scratch: &mut OverlayScratch) {
        let OverlayScratch { opened, worlds, unexplored, links, .. } = scratch;
        let TripQuery { from, to, goal, closed, obstacles, .. } = query;
        opened.clear();
        let branches = self.branches.around(from.world).chain(self.branches.around(to.world));
        opened.extend(branches.flat_map(|branch| &self.pruned[branch as usize]));
        opened.sort_unstable();
        links.clear();
        worlds.clear();
        worlds.insert(from.world);
        unexplored.push(from.world);
        while let Some(world) = unexplored.pop() {
            let kept = &self.kept[self.kept_from[world.0 as usize].clone()];
            let [opened, unpruned] =
                [&*opened, &obstacles.unpruned].map(|links| &links[in_world(links, world, |link| link.from)]);
            for link in kept.iter().chain(opened).chain(unpruned) {
                if closed.binary_search(&link.passage.portal).is_err()
                    && !(link.is_timed && goal == Goal::ShortestUntimed)
                    && !obstacles.of(link.to.world).contains(link.to.node)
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
    /// Builds `nodes` and `exits` from `links`, and returns the index of the origin's node.
    fn build_nodes(&mut self, origin: Site) -> usize {
        let node = |site, arrivals| OverlayNode { site, arrivals, bound: None, reached: None };
        self.nodes.clear();
        let mut first = 0;
        for arrivals in self.links.chunk_by(|a, b| a.to == b.to) {
            self.nodes.push(node(arrivals[0].to, first..first + arrivals.len()));
            first += arrivals.len();
        }
        let index = self.nodes.binary_search_by_key(&origin, |node| node.site).unwrap_or_else(|index| {
            self.nodes.insert(index, node(origin, 0..0));
            index
        });
        self.exits.clear();
        for (node, OverlayNode { arrivals, .. }) in self.nodes.iter().enumerate() {
            self.exits.extend(self.links[arrivals.clone()].iter().map(|&link| Exit { link, node }));
        }
        self.exits.sort_unstable();
        index
    }

    /// Whether the walks between portals outnumber the cells that a flood of all the worlds would visit.
    fn is_too_dense(&self, local: &LocalRouter) -> bool {
        let (mut walks, mut cells) = (0, 0);
        for nodes in self.nodes.chunk_by(|a, b| a.site.world == b.site.world) {
            let world = nodes[0].site.world;
            if local.is_mesh(world) {
                return false;
            }
            walks += nodes.len() as u64 * in_world(&self.exits, world, |exit| exit.link.from).len() as u64;
            cells += local.nodes_in(world) as u64;
        }
        walks > cells && cells <= u32::MAX.into()
    }

    fn flood(&self, TripQuery { from, to, obstacles, .. }: TripQuery, local: &LocalRouter) -> Option<Trip> {
        let worlds =
            self.nodes.chunk_by(|a, b| a.site.world == b.site.world).map(|nodes| nodes[0].site.world);
        let edges: Vec<_> =
            self.exits.iter().map(|Exit { link, .. }| (link.from, link.to, link.length)).collect();
        let (measure, taken) =
            local.flood_across(worlds.map(|world| (world, obstacles.of(world))), &edges, [from, to])?;
        Some(Trip {
            measure,
            passages: taken.into_iter().map(|edge| self.exits[edge].link.passage).collect(),
            is_stable: false,
        })
    }

    fn find_bounds(&mut self, destination: Site, least_cost: impl Fn(Site, Site) -> Option<u64>) {
        self.relax_bounds(destination, 0, &least_cost);
        while let Some(Reverse((bound, node))) = self.backward.pop() {
            if self.nodes[node].bound == Some(bound) {
                for arrival in self.nodes[node].arrivals.clone() {
                    let link = self.links[arrival];
                    self.relax_bounds(link.from, bound.saturating_add(link.length), &least_cost);
                }
            }
        }
    }

    /// Lowers the bounds of the nodes in `via`'s world, given that `onward` bounds the cost from `via`.
    fn relax_bounds(&mut self, via: Site, onward: u64, least_cost: impl Fn(Site, Site) -> Option<u64>) {
        let first = self.nodes.partition_point(|node| node.site.world < via.world);
        for (index, node) in
            (first..).zip(&mut self.nodes[first..]).take_while(|(_, node)| node.site.world == via.world)
        {
            let improves = |bound: u64| node.bound.is_none_or(|known| bound < known);
            if improves(onward)
                && let Some(bound) = least_cost(node.site, via).map(|cost| cost.saturating_add(onward))
                && improves(bound)
            {
                node.bound = Some(bound);
                self.backward.push(Reverse((bound, index)));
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
        self.settle(origin, QueuedWalk { cost: Some(0), ..QueuedWalk::default() }, destination, &least_cost);
        loop {
            let Reverse(queued) = self.forward.pop()?;
            let exit = queued.exit.map(|exit| self.exits[exit as usize]);
            match (exit, queued.measure()) {
                (Some(exit), _) if self.nodes[exit.node].reached.is_some() => {}
                (Some(exit), Some(_)) => self.settle(exit.node, queued, destination, &least_cost),
                (None, Some(measure)) => {
                    return Some(Trip { measure, passages: self.passages_to(queued.node), is_stable: true });
                }
                (_, None) => {
                    let node = &self.nodes[queued.node as usize];
                    let (end, crossing, bound) = self.onward(exit, destination)?;
                    if let Some(walk) = measure(node.site, end) {
                        let Measure { cost, length } =
                            node.reached?.measure()? + walk + Measure::plain(crossing);
                        let least_cost = cost.saturating_add(bound);
                        self.forward.push(Reverse(QueuedWalk {
                            least_cost,
                            length,
                            cost: Some(cost),
                            ..queued
                        }));
                    }
                }
            }
        }
    }

    /// Records the best route to a node, and queues each walk from it with a lower bound on its cost.
    fn settle(
        &mut self,
        node: usize,
        way: QueuedWalk,
        destination: Site,
        least_cost: impl Fn(Site, Site) -> Option<u64>,
    ) {
        self.nodes[node].reached = Some(way);
        let site = self.nodes[node].site;
        let exits = in_world(&self.exits, site.world, |exit| exit.link.from).map(|index| Some(index as u32));
        for index in exits.chain((site.world == destination.world).then_some(None)) {
            let exit = index.map(|index| self.exits[index as usize]);
            if exit.is_none_or(|exit| self.nodes[exit.node].reached.is_none())
                && let Some((end, crossing, bound)) = self.onward(exit, destination)
                && let Some(walk) = least_cost(site, end)
            {
                self.forward.push(Reverse(QueuedWalk {
                    least_cost: [walk, crossing, bound]
                        .into_iter()
                        .fold(way.cost.unwrap_or(0), u64::saturating_add),
                    length: way.length,
                    crossings: way.crossings + u32::from(exit.is_some()),
                    exit: index,
                    node: node as u32,
                    cost: None,
                }));
            }
        }
    }

    /// Returns where a walk ends, the length of the crossing there, and the bound on the cost beyond it.
    fn onward(&self, exit: Option<Exit>, destination: Site) -> Option<(Site, u64, u64)> {
        match exit {
            Some(Exit { link, node }) => Some((link.from, link.length, self.nodes[node].bound?)),
            None => Some((destination, 0, 0)),
        }
    }

    fn passages_to(&mut self, mut node: u32) -> Arc<[Passage]> {
        self.links.clear();
        while let Some(QueuedWalk { exit: Some(exit), node: before, .. }) = self.nodes[node as usize].reached
        {
            self.links.push(self.exits[exit as usize].link);
            node = before;
        }
        self.links.iter().rev().map(|link| link.passage).collect()
    }
}

impl QueuedWalk {
    fn measure(self) -> Option<Measure> {
        Some(Measure { cost: self.cost?, length: self.length })
    }
}
