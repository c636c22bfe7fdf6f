//! One flood over several worlds at once, for towns so thick with shortcuts that pairs of portals
//! outnumber cells.

use std::borrow::Cow;

use super::buckets::Buckets;
use super::graph::{Graph, Sense};
use super::{Blocked, Local};
use crate::space::{Length, Measure, Site, WorldId};

/// A portal in one direction, as the flood needs it: where it is entered, where it leads, and its length.
pub(in crate::space) type Gate = (Site, Site, Length);

/// One world's share of the flood.
struct Part<'a> {
    world: WorldId,
    /// The flood's number for its first node.
    first: u32,
    /// None for a world with no geometry.
    graph: Option<Cow<'a, Graph>>,
    blocked: &'a Blocked,
}

#[derive(Clone, Copy)]
struct Label {
    measure: Measure,
    crossings: u32,
    /// The last entry of `history` on the way here.
    via: u32,
    is_open: bool,
    has_gate: bool,
}

struct Flood {
    labels: Vec<Label>,
    queue: Buckets,
    /// A gate that was taken, and the entry for the one before. The first entry stands for the origin.
    history: Vec<(usize, u32)>,
}

const UNREACHED: Measure = Measure::plain(u64::MAX);

impl Local {
    /// The best way's measure and the gates that it takes, by index. `worlds` and `gates` are sorted, and
    /// the worlds hold the origin and both ends of every gate.
    pub(in crate::space) fn flood_across<'a>(
        &'a self,
        worlds: impl Iterator<Item = (WorldId, &'a Blocked)>,
        gates: &[Gate],
        [from, to]: [Site; 2],
    ) -> Option<(Measure, Vec<usize>)> {
        let (mut parts, mut count) = (Vec::new(), 0);
        for (world, blocked) in worlds {
            let graph = self.world(world).map(|prepared| prepared.graph_with(blocked));
            parts.push(Part { world, first: count, graph, blocked });
            count += self.atlas.terrain(world).nodes() as u32;
        }
        let number = |site: Site| {
            let part = parts.binary_search_by_key(&site.world, |part| part.world).ok()?;
            Some(parts[part].first + site.node)
        };
        let goal = number(to)?;
        let unreached = Label { measure: UNREACHED, crossings: 0, via: 0, is_open: false, has_gate: false };
        let mut flood = Flood {
            labels: vec![unreached; count as usize],
            queue: Buckets::default(),
            history: vec![(0, 0)],
        };
        for &(near, ..) in gates {
            flood.labels[number(near)? as usize].has_gate = true;
        }
        let largest = parts.iter().filter_map(|part| part.graph.as_deref()).max_by_key(|graph| graph.nodes());
        flood.queue.reset(largest.map_or(1, |graph| graph.usual_cost));
        flood.offer(number(from)?, Label { measure: Measure::default(), ..unreached });

        let gates_from = |site: Site| {
            (gates.partition_point(|gate| gate.0 < site)..gates.len()).map(|index| (index, gates[index]))
        };
        let mut batch = Vec::new();
        while flood
            .queue
            .take_lowest(&mut batch)
            .is_some_and(|least| least <= flood.labels[goal as usize].measure.cost)
        {
            for &here in &batch {
                if !std::mem::take(&mut flood.labels[here as usize].is_open) {
                    continue;
                }
                let label = flood.labels[here as usize];
                let part = &parts[parts.partition_point(|part| part.first <= here) - 1];
                let site = Site { world: part.world, node: here - part.first };
                let mut walk = |node: u32, step: Measure| {
                    flood.offer(part.first + node, Label { measure: label.measure + step, ..label })
                };
                match &part.graph {
                    Some(graph) => graph.each_step(site.node, Sense::Forwards, walk),
                    // Of spots no distance apart, only those that lead somewhere matter.
                    None => {
                        let exits = gates_from(Site { node: 0, ..site }).map(|(_, (near, ..))| near);
                        let spots = exits.take_while(|near| near.world == site.world).chain([to]);
                        let open = spots
                            .filter(|spot| spot.world == site.world && !part.blocked.contains(spot.node));
                        open.for_each(|spot| walk(spot.node, Measure::default()));
                    }
                }
                if label.has_gate {
                    for (index, (_, far, length)) in gates_from(site).take_while(|(_, gate)| gate.0 == site) {
                        flood.cross(label, index, number(far)?, length);
                    }
                }
            }
        }
        flood.way_to(goal)
    }
}

impl Flood {
    #[inline]
    fn offer(&mut self, node: u32, way: Label) {
        let label = &mut self.labels[node as usize];
        if (way.measure, way.crossings) < (label.measure, label.crossings) {
            *label = Label { is_open: true, has_gate: label.has_gate, ..way };
            self.queue.push(way.measure.cost, node);
        }
    }

    fn cross(&mut self, near: Label, gate: usize, far: u32, length: Length) {
        let (measure, via) = (near.measure + Measure::plain(length), self.history.len() as u32);
        self.history.push((gate, near.via));
        self.offer(far, Label { measure, crossings: near.crossings + 1, via, ..near });
    }

    fn way_to(&self, goal: u32) -> Option<(Measure, Vec<usize>)> {
        let Label { measure, mut via, .. } = self.labels[goal as usize];
        let mut gates = Vec::new();
        while via != 0 {
            let (gate, before) = self.history[via as usize];
            gates.push(gate);
            via = before;
        }
        gates.reverse();
        (measure != UNREACHED).then_some((measure, gates))
    }
}
