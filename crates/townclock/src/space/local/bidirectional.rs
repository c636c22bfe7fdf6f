//! Dijkstra's algorithm from both ends at once, over the cells of all worlds. It gives only a measure.
//!
//! Where many portals are shortcuts, everywhere is near, and the two searches meet after a small part of the town.

use std::borrow::Cow;

use super::bucket_queue::BucketQueue;
use super::graph::{Graph, SearchDirection};
use super::{LocalRouter, LocalScratch, NodePair};
use crate::space::overlay::{ObstacleIndex, links};
use crate::space::{Link, Measure, Site, WorldId};

/// The search from the origin, and that from the destination.
const DIRECTIONS: [SearchDirection; 2] = [SearchDirection::Forwards, SearchDirection::Backwards];

/// Every link, by the town-wide number of the site that a search leaves it from: forwards, and then backwards.
#[derive(Debug)]
pub(super) struct PortalEdges {
    links: [Vec<(u32, Link)>; 2],
    has_portal: Vec<bool>,
    usual_cost: u64,
}

/// Working memory, kept between searches.
#[derive(Debug, Default)]
pub(super) struct BidirectionalSearch {
    /// From each end, the label of each site.
    labels: [Vec<Label>; 2],
    /// Only labels with this stamp belong to the latest search.
    stamp: u16,
    queues: [BucketQueue; 2],
    batch: Vec<u32>,
}

/// A world that is searched cell by cell.
struct WorldView<'a> {
    world: WorldId,
    /// The town-wide number of its first site.
    first: u32,
    graph: Cow<'a, Graph>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    measure: Measure,
    world: u32,
    stamp: u16,
    is_open: bool,
}

impl LocalRouter {
    /// Returns the best measure between two sites, by the links that are `is_usable`. The town's sites must fit a `u32`.
    pub(in crate::space) fn measure_across(
        &self,
        ends: [Site; 2],
        obstacles: &ObstacleIndex,
        is_usable: impl Fn(&Link) -> bool,
        scratch: &mut LocalScratch,
    ) -> Option<Measure> {
        let (edges, index) =
            (self.portal_edges.get_or_init(|| self.list_portal_edges()), self.portal_index());
        let (mut search, mut best) = (std::mem::take(&mut scratch.bidirectional), None);
        search.begin(edges);
        let starts =
            [0, 1].map(|side| self.approaches(ends[side], DIRECTIONS[side], obstacles.of(ends[side].world)));
        for (side, Site { world, .. }) in ends.into_iter().enumerate() {
            for &(node, step) in &starts[side] {
                search.offer(side, index.number(Site { world, node }) as u32, world, step, &mut best);
            }
        }
        let (mut batch, mut reached, mut visits) = (std::mem::take(&mut search.batch), [0_u64; 2], [0, 0]);
        // The latest is last, since most visits are in the same world as the one before.
        let mut views: Vec<WorldView> = Vec::new();
        loop {
            let side = usize::from(visits[1] < visits[0]);
            let Some(least) = search.queues[side].take_lowest(&mut batch) else { break };
            (reached[side], visits[side]) = (least, visits[side] + batch.len());
            if best.is_some_and(|best: Measure| reached[0].saturating_add(reached[1]) > best.cost) {
                break;
            }
            let direction = DIRECTIONS[side];
            for &number in &batch {
                let label = &mut search.labels[side][number as usize];
                if !std::mem::take(&mut label.is_open) {
                    continue;
                }
                let (so_far, world) = (label.measure, WorldId(label.world));
                if let Some(WorldView { first, graph, .. }) = self.view_of(world, obstacles, &mut views) {
                    graph.each_step(number - first, direction, |next, step| {
                        search.offer(side, first + next, world, so_far + step, &mut best)
                    });
                } else {
                    // A house is crossed in one step, to each door and to either end.
                    let (first, blocked) =
                        (index.number(Site { world, node: 0 }) as u32, obstacles.of(world));
                    let own_ends = (0..2)
                        .filter(|&end| ends[end].world == world)
                        .flat_map(|end| &starts[end])
                        .map(|&(node, _)| node);
                    for other in index
                        .in_world(world)
                        .iter()
                        .copied()
                        .chain(own_ends)
                        .filter(|&other| first + other != number)
                    {
                        let [from, to] = [[number - first, other], [other, number - first]][side];
                        if let Some(walk) =
                            self.measure(NodePair { world, from, to, within: [None; 2], blocked }, scratch)
                        {
                            search.offer(side, first + other, world, so_far + walk, &mut best);
                        }
                    }
                }
                for link in edges.from(side, number) {
                    let far = [link.to, link.from][side];
                    let is_dead_end =
                        index.room(far.world).is_some() && ends.iter().all(|end| end.world != far.world);
                    if !is_dead_end && is_usable(link) && !obstacles.of(link.to.world).contains(link.to.node)
                    {
                        let measure = so_far + Measure::plain(link.length);
                        search.offer(side, index.number(far) as u32, far.world, measure, &mut best);
                    }
                }
            }
        }
        search.batch = batch;
        scratch.bidirectional = search;
        best
    }

    /// Returns `None` for a world that is quicker crossed from door to door than cell by cell.
    #[inline]
    fn view_of<'a, 'v>(
        &'a self,
        world: WorldId,
        obstacles: &ObstacleIndex,
        views: &'v mut Vec<WorldView<'a>>,
    ) -> Option<&'v WorldView<'a>> {
        if views.last().is_none_or(|last| last.world != world) {
            let doors = self.portal_index().in_world(world).len();
            let prepared =
                self.world(world).filter(|own| !own.is_tiny() || doors * doors > own.graph.nodes())?;
            let last = views.len().saturating_sub(1);
            match views.iter().position(|view| view.world == world) {
                Some(known) => views.swap(known, last),
                None => {
                    let first = self.portal_index().number(Site { world, node: 0 }) as u32;
                    views.push(WorldView { world, first, graph: prepared.graph_with(obstacles.of(world)) });
                }
            }
        }
        views.last()
    }

    fn list_portal_edges(&self) -> PortalEdges {
        let number = |site| self.portal_index().number(site) as u32;
        let links = [0, 1].map(|side| {
            let mut all = Vec::from_iter(
                links(&self.atlas).into_iter().map(|link| (number([link.from, link.to][side]), link)),
            );
            all.sort_unstable();
            all
        });
        let worlds = (0..self.worlds.len() as u32).map(WorldId);
        let mut has_portal = vec![false; worlds.clone().map(|world| self.nodes_in(world)).sum()];
        links.iter().flatten().for_each(|&(site, _)| has_portal[site as usize] = true);
        let largest = worlds.max_by_key(|&world| self.nodes_in(world)).and_then(|world| self.world(world));
        PortalEdges { links, has_portal, usual_cost: largest.map_or(1, |world| world.graph.usual_cost) }
    }
}

impl PortalEdges {
    #[inline]
    fn from(&self, side: usize, site: u32) -> impl Iterator<Item = &Link> {
        let links = if self.has_portal[site as usize] { &self.links[side][..] } else { &[] };
        let onwards = &links[links.partition_point(|&(other, _)| other < site)..];
        onwards.iter().take_while(move |&&(other, _)| other == site).map(|(_, link)| link)
    }
}

impl BidirectionalSearch {
    fn begin(&mut self, edges: &PortalEdges) {
        if self.stamp == u16::MAX {
            self.labels = Default::default();
            self.stamp = 0;
        }
        self.stamp += 1;
        self.labels.iter_mut().for_each(|labels| labels.resize(edges.has_portal.len(), Label::default()));
        self.queues.iter_mut().for_each(|queue| queue.reset(edges.usual_cost));
    }

    /// Takes a way from one end to a site, if it is the best so far. `best` is the best way between both ends.
    #[inline(always)]
    fn offer(
        &mut self,
        side: usize,
        site: u32,
        world: WorldId,
        measure: Measure,
        best: &mut Option<Measure>,
    ) {
        let label = &mut self.labels[side][site as usize];
        if label.stamp == self.stamp && label.measure <= measure {
            return;
        }
        *label = Label { measure, world: world.0, stamp: self.stamp, is_open: true };
        self.queues[side].push(measure.cost, site);
        let other = &self.labels[1 - side][site as usize];
        if other.stamp == self.stamp {
            let whole = measure + other.measure;
            *best = Some(best.map_or(whole, |best| best.min(whole)));
        }
    }
}
