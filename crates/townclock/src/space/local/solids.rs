//! Routes that begin or end on a solid, such as a chair. No graph has its node, so each of its sides is tried.

use smallvec::{SmallVec, smallvec};

use super::graph::SearchDirection;
use super::{BlockedNodes, LocalRouter, LocalScratch, NodePair, Path};
use crate::space::mesh::Line;
use crate::space::{Measure, PLAIN_COST, Site};

impl LocalRouter {
    /// The nodes at which a search begins for a walk from a site (forwards) or to it (backwards), each with the step between.
    pub(super) fn approaches(
        &self,
        site: Site,
        direction: SearchDirection,
        blocked: &BlockedNodes,
    ) -> SmallVec<[(u32, Measure); 4]> {
        let terrain = self.atlas.terrain(site.world);
        if !terrain.is_solid(site.node) {
            return smallvec![(site.node, Measure::default())];
        }
        let steps = terrain.entrances(site.node).into_iter().filter_map(|entrance| {
            let (step, entered) = match direction {
                SearchDirection::Forwards => (entrance.outwards, entrance.node),
                SearchDirection::Backwards => (entrance.inwards, site.node),
            };
            Some((entrance.node, step.filter(|_| !blocked.contains(entered))?))
        });
        steps.collect()
    }

    /// Each pair of walkable nodes that a route may run between, with the measure of the steps before and after.
    pub(super) fn pairs_beside<'a>(
        &self,
        pair: NodePair<'a>,
    ) -> impl Iterator<Item = (NodePair<'a>, Measure)> + use<'a> {
        let [starts, ends] = [(pair.from, SearchDirection::Forwards), (pair.to, SearchDirection::Backwards)]
            .map(|(node, direction)| {
                self.approaches(Site { world: pair.world, node }, direction, pair.blocked)
            });
        starts.into_iter().flat_map(move |(from, out)| {
            ends.clone().into_iter().map(move |(to, into)| (NodePair { from, to, ..pair }, out + into))
        })
    }

    /// Returns the pair that the best route runs between, and the whole route's measure.
    pub(super) fn best_beside<'a>(
        &self,
        pair: NodePair<'a>,
        scratch: &mut LocalScratch,
    ) -> Option<(NodePair<'a>, Measure)> {
        let measured = self
            .pairs_beside(pair)
            .filter_map(|(inner, steps)| Some((inner, self.measure(inner, scratch)? + steps)));
        measured.min_by_key(|&(_, measure)| measure)
    }

    pub(super) fn path_with_solid(&self, pair: NodePair, scratch: &mut LocalScratch) -> Option<Path> {
        let (inner, measure) = self.best_beside(pair, scratch)?;
        let (Path { nodes, lines, .. }, terrain) =
            (self.path(inner, scratch)?, self.atlas.terrain(pair.world));
        let (first, last) =
            ((inner.from != pair.from).then_some(inner.from), (inner.to != pair.to).then_some(pair.to));
        let line = |node| Line {
            to: terrain.point(node),
            node,
            link_cost: Some(PLAIN_COST),
            triangles: SmallVec::new(),
        };
        Some(match terrain.mesh() {
            Some(_) => Path {
                measure,
                nodes,
                lines: first.map(line).into_iter().chain(lines).chain(last.map(line)).collect(),
            },
            None => Path { measure, nodes: first.into_iter().chain(nodes).chain(last).collect(), lines },
        })
    }
}
