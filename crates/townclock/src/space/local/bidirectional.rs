//! Dijkstra's algorithm from both ends at once, over the cells of all worlds. It gives only a measure.
//!
//! Where many portals are shortcuts, everywhere is near, and the two searches meet after a small part of the town.

use std::borrow::Cow;

use super::bucket_queue::BucketQueue;
use super::graph::{Graph, SearchDirection};
use super::{LocalRouter, LocalScratch};
use crate::space::overlay::{ObstacleIndex, links};
use crate::space::{Link, Measure, Site, WorldId};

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
    /// For each site, its label from each end.
    labels: Vec<[Label; 2]>,
    /// Only labels with this stamp belong to the latest search.
    stamp: u16,
    queues: [BucketQueue; 2],
    batch: Vec<u32>,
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
        let (search, mut best) = (&mut scratch.bidirectional, None);
        search.begin(edges);
        for (side, end) in ends.into_iter().enumerate() {
            search.offer(side, index.number(end) as u32, end.world, Measure::default(), &mut best);
        }
        let mut blocked_graphs: Vec<(WorldId, Cow<Graph>)> = Vec::new();
        let (mut batch, mut reached, mut visits) = (std::mem::take(&mut search.batch), [0_u64; 2], [0, 0]);
        loop {
            let side = usize::from(visits[1] < visits[0]);
            let Some(least) = search.queues[side].take_lowest(&mut batch) else { break };
            (reached[side], visits[side]) = (least, visits[side] + batch.len());
            if best.is_some_and(|best: Measure| reached[0].saturating_add(reached[1]) > best.cost) {
                break;
            }
            let direction = [SearchDirection::Forwards, SearchDirection::Backwards][side];
            for &number in &batch {
                let label = &mut search.labels[number as usize][side];
                if !std::mem::take(&mut label.is_open) {
                    continue;
                }
                let (so_far, world) = (label.measure, WorldId(label.world));
                let first = index.number(Site { world, node: 0 }) as u32;
                let (node, blocked) = (number - first, obstacles.of(world));
                let mut step =
                    |next: u32, step| search.offer(side, first + next, world, so_far + step, &mut best);
                match self.world(world) {
                    Some(prepared) if blocked.nodes.is_empty() => {
                        prepared.graph.each_step(node, direction, step)
                    }
                    Some(prepared) => {
                        let known = blocked_graphs
                            .iter()
                            .position(|(other, _)| *other == world)
                            .unwrap_or_else(|| {
                                blocked_graphs.push((world, prepared.graph_with(blocked)));
                                blocked_graphs.len() - 1
                            });
                        blocked_graphs[known].1.each_step(node, direction, step);
                    }
                    // In a world with no geometry, only the spots with a portal and the two ends matter.
                    None => {
                        let own_ends = ends.iter().filter(|end| end.world == world).map(|end| end.node);
                        let spots = index.in_world(world).iter().copied().chain(own_ends);
                        let open = spots.filter(|&spot| !blocked.contains([spot, node][side]));
                        open.for_each(|spot| step(spot, Measure::default()));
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
        best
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
            self.labels.clear();
            self.stamp = 0;
        }
        self.stamp += 1;
        self.labels.resize(edges.has_portal.len(), Default::default());
        self.queues.iter_mut().for_each(|queue| queue.reset(edges.usual_cost));
    }

    /// Takes a way from one end to a site, if it is the best so far. `best` is the best way between both ends.
    #[inline]
    fn offer(
        &mut self,
        side: usize,
        site: u32,
        world: WorldId,
        measure: Measure,
        best: &mut Option<Measure>,
    ) {
        let labels = &mut self.labels[site as usize];
        if labels[side].stamp == self.stamp && labels[side].measure <= measure {
            return;
        }
        labels[side] = Label { measure, world: world.0, stamp: self.stamp, is_open: true };
        self.queues[side].push(measure.cost, site);
        if labels[1 - side].stamp == self.stamp {
            let whole = measure + labels[1 - side].measure;
            *best = Some(best.map_or(whole, |best| best.min(whole)));
        }
    }
}
