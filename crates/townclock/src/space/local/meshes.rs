//! Routes within a mesh, with its obstacles and at its world's scale.

use std::sync::Arc;

use super::tables::{Table, TableKey};
use super::{LocalRouter, LocalScratch, NodePair, Path};
use crate::space::mesh::{CornerGraph, Line, Mesh};
use crate::space::slices::at_once;
use crate::space::units::scaled;
use crate::space::{Measure, PLAIN_COST, Point, WorldId};

/// A pair's world, nodes, points and obstacles.
pub(super) type MeshPairKey = (WorldId, [u32; 2], [Option<Point>; 2], u64);

impl LocalRouter {
    pub(super) fn least_cost_on_mesh(&self, mesh: &Mesh, pair: NodePair) -> u64 {
        let [from, to] = points(mesh, pair);
        let straight = mesh.least_cost(scaled(from.distance(to), self.atlas.terrain(pair.world).scale));
        // Each line of a route is rounded.
        straight - straight.div_ceil(1024)
    }

    pub(super) fn measure_on_mesh(
        &self,
        mesh: &Mesh,
        pair: NodePair,
        scratch: &mut LocalScratch,
    ) -> Option<Measure> {
        let key = (pair.world, [pair.from, pair.to], pair.within.map(Option::<&_>::copied), pair.blocked.id);
        self.mesh_measures
            .get_or(&key, || (self.path_on_mesh(mesh, pair, scratch).map(|path| path.measure), 0))
    }

    /// The route that ignores obstacles is kept if it misses them all.
    pub(super) fn path_on_mesh(
        &self,
        mesh: &Mesh,
        pair: NodePair,
        scratch: &mut LocalScratch,
    ) -> Option<Path> {
        let ends = [mesh.spot(pair.from, pair.within[0]), mesh.spot(pair.to, pair.within[1])];
        let mut lines = scratch.mesh.find(mesh, mesh.graph(), ends)?;
        if !pair.blocked.nodes.is_empty() && enters_an_obstacle(mesh, &lines, pair) {
            let (closed, own) = mesh.closed_areas(&pair.blocked.nodes, ends[0]);
            let key = TableKey::Corners { world: pair.world, blocked: pair.blocked.id, own };
            let graph = match self.tables.get(key) {
                Some(Table::Corners(graph)) => graph,
                _ => {
                    let graph = Arc::new(at_once(CornerGraph::without(mesh, closed)));
                    self.tables.keep(key, Table::Corners(Arc::clone(&graph)));
                    graph
                }
            };
            lines = scratch.mesh.find(mesh, &graph, ends)?;
        }
        let ([mut here, end], terrain, last) =
            (points(mesh, pair), self.atlas.terrain(pair.world), lines.last_mut()?);
        (last.to, last.node) = (end, pair.to);
        let step = |line: &Line| {
            let length = terrain.length_between(std::mem::replace(&mut here, line.to), line.to);
            Measure::step(length, line.link_cost.unwrap_or(PLAIN_COST))
        };
        let measure = lines.iter().map(step).fold(Measure::default(), |sum, step| sum + step);
        Some(Path { measure, nodes: Vec::new(), lines })
    }
}

fn points(mesh: &Mesh, pair: NodePair) -> [Point; 2] {
    [(pair.from, pair.within[0]), (pair.to, pair.within[1])]
        .map(|(node, within)| within.copied().unwrap_or_else(|| mesh.point(node)))
}

fn enters_an_obstacle(mesh: &Mesh, lines: &[Line], pair: NodePair) -> bool {
    let areas = mesh.areas_under(lines).map(|(area, is_by_link)| (pair.blocked.contains(area), is_by_link));
    areas.skip_while(|&(is_blocked, is_by_link)| is_blocked && !is_by_link).any(|(is_blocked, _)| is_blocked)
}
