//! Dijkstra's algorithm over the cells of several worlds at once, with a bucket queue. It replaces the overlay
//! search where pairs of portals outnumber cells.

use std::borrow::Cow;

use super::bucket_queue::BucketQueue;
use super::graph::{Graph, SearchDirection};
use super::{BlockedNodes, LocalRouter};
use crate::space::{Length, Measure, Site, WorldId};

/// A portal in one direction: where it is entered, where it leads, and its length.
pub(in crate::space) type PortalEdge = (Site, Site, Length);

/// One of the worlds that the flood covers.
struct FloodedWorld<'a> {
    world: WorldId,
    /// The index of its first node in the flood's labels.
    first: u32,
    /// None for a world with no geometry.
    graph: Option<Cow<'a, Graph>>,
    blocked: &'a BlockedNodes,
}

/// The best route to a node that is known so far.
#[derive(Clone, Copy)]
struct FloodLabel {
    measure: Measure,
    crossings: u32,
    /// The entry of `history` for the last portal on the route here.
    via: u32,
    is_open: bool,
    has_portal: bool,
}

struct Flood {
    labels: Vec<FloodLabel>,
    queue: BucketQueue,
    /// Each portal edge taken, with the entry of the one before it. The first entry stands for the origin.
    history: Vec<(usize, u32)>,
}

const UNREACHED: Measure = Measure::plain(u64::MAX);

impl LocalRouter {
    /// Returns the best route's measure, and the indexes of the edges that it takes. `worlds` and `edges` must
    /// be sorted, and the worlds must hold the origin and both ends of every edge.
    pub(in crate::space) fn flood_across<'a>(
        &'a self,
        worlds: impl Iterator<Item = (WorldId, &'a BlockedNodes)>,
        edges: &[PortalEdge],
        [from, to]: [Site; 2],
    ) -> Option<(Measure, Vec<usize>)> {
        let (mut parts, mut count) = (Vec::new(), 0);
        for (world, blocked) in worlds {
            let graph = self.world(world).map(|prepared| prepared.graph_with(blocked));
            parts.push(FloodedWorld { world, first: count, graph, blocked });
            count += self.atlas.terrain(world).nodes() as u32;
        }
        let number = |site: Site| {
            let part = parts.binary_search_by_key(&site.world, |part| part.world).ok()?;
            Some(parts[part].first + site.node)
        };
        let approaches = |site: Site, direction| {
            let part = &parts[parts.binary_search_by_key(&site.world, |part| part.world).ok()?];
            Some(Vec::from_iter(
                self.approaches(site, direction, part.blocked)
                    .into_iter()
                    .map(|(node, step)| (part.first + node, step)),
            ))
        };
        let goals = approaches(to, SearchDirection::Backwards)?;
        let unreached =
            FloodLabel { measure: UNREACHED, crossings: 0, via: 0, is_open: false, has_portal: false };
        let mut flood = Flood {
            labels: vec![unreached; count as usize],
            queue: BucketQueue::default(),
            history: vec![(0, 0)],
        };
        for &(near, ..) in edges {
            flood.labels[number(near)? as usize].has_portal = true;
        }
        let largest = parts.iter().filter_map(|part| part.graph.as_deref()).max_by_key(|graph| graph.nodes());
        flood.queue.reset(largest.map_or(1, |graph| graph.usual_cost));
        for (start, measure) in approaches(from, SearchDirection::Forwards)? {
            flood.offer(start, FloodLabel { measure, ..unreached });
        }

        let edges_from = |site: Site| {
            (edges.partition_point(|edge| edge.0 < site)..edges.len()).map(|index| (index, edges[index]))
        };
        let mut batch = Vec::new();
        while flood
            .queue
            .take_lowest(&mut batch)
            .is_some_and(|least| flood.best_of(&goals).is_none_or(|best| least <= best.measure.cost))
        {
            for &here in &batch {
                if !std::mem::take(&mut flood.labels[here as usize].is_open) {
                    continue;
                }
                let label = flood.labels[here as usize];
                let part = &parts[parts.partition_point(|part| part.first <= here) - 1];
                let site = Site { world: part.world, node: here - part.first };
                let mut walk = |node: u32, step: Measure| {
                    flood.offer(part.first + node, FloodLabel { measure: label.measure + step, ..label })
                };
                match &part.graph {
                    Some(graph) => graph.each_step(site.node, SearchDirection::Forwards, walk),
                    // In a world with no geometry, only the spots with a portal and the destination matter.
                    None => {
                        let exits = edges_from(Site { node: 0, ..site }).map(|(_, (near, ..))| near);
                        let spots = exits.take_while(|near| near.world == site.world).chain([to]);
                        let open = spots
                            .filter(|spot| spot.world == site.world && !part.blocked.contains(spot.node));
                        open.for_each(|spot| walk(spot.node, Measure::default()));
                    }
                }
                if label.has_portal {
                    for (index, (_, far, length)) in edges_from(site).take_while(|(_, edge)| edge.0 == site) {
                        flood.cross(label, index, number(far)?, length);
                    }
                }
            }
        }
        flood.best_of(&goals).map(|label| flood.way_to(label))
    }
}

impl Flood {
    #[inline]
    fn offer(&mut self, node: u32, way: FloodLabel) {
        let label = &mut self.labels[node as usize];
        if (way.measure, way.crossings) < (label.measure, label.crossings) {
            *label = FloodLabel { is_open: true, has_portal: label.has_portal, ..way };
            self.queue.push(way.measure.cost, node);
        }
    }

    fn cross(&mut self, near: FloodLabel, edge: usize, far: u32, length: Length) {
        let (measure, via) = (near.measure + Measure::plain(length), self.history.len() as u32);
        self.history.push((edge, near.via));
        self.offer(far, FloodLabel { measure, crossings: near.crossings + 1, via, ..near });
    }

    /// The best route so far to the destination, given the nodes that lead to it and the step from each.
    fn best_of(&self, goals: &[(u32, Measure)]) -> Option<FloodLabel> {
        let reached = goals
            .iter()
            .map(|&(goal, step)| (self.labels[goal as usize], step))
            .filter(|(label, _)| label.measure != UNREACHED);
        reached
            .map(|(label, step)| FloodLabel { measure: label.measure + step, ..label })
            .min_by_key(|label| (label.measure, label.crossings))
    }

    fn way_to(&self, FloodLabel { measure, mut via, .. }: FloodLabel) -> (Measure, Vec<usize>) {
        let mut edges = Vec::new();
        while via != 0 {
            let (edge, before) = self.history[via as usize];
            edges.push(edge);
            via = before;
        }
        edges.reverse();
        (measure, edges)
    }
}
