//! A path that was best under some obstacles, kept so that one more obstacle elsewhere needs no search.

use super::graph::{Graph, GraphKind};
use super::{NodePair, Path};
use crate::space::Measure;
use crate::space::straight_run::cells_needed;

#[derive(Debug)]
pub(super) struct KnownPath {
    from: u32,
    path: Path,
    /// The obstacles that may have ruled out a better path. There are none if it is as good as any could be.
    reasons: Vec<u32>,
}

impl KnownPath {
    /// `path` is best for `pair`. `unblocked` is the best measure with nothing blocked, if that is known.
    pub(super) fn new(
        mut path: Path,
        NodePair { from, blocked, .. }: NodePair,
        unblocked: Option<Measure>,
    ) -> Self {
        path.nodes.shrink_to_fit();
        let reasons = if unblocked == Some(path.measure) { Vec::new() } else { blocked.nodes.clone() };
        Self { from, path, reasons }
    }

    /// Returns its measure if it is still best: blocking takes steps away, and none of them was its own. In
    /// a symmetric graph, `pair` may be the other way round.
    pub(super) fn measure(&self, graph: &Graph, pair: NodePair) -> Option<Measure> {
        let is_blocked = |node| pair.blocked.contains(node);
        let is_cut = match &graph.kind {
            GraphKind::Grid(grid) => cells_needed(grid.width, self.from, &self.path.nodes).any(is_blocked),
            GraphKind::Lattice(lattice) => {
                lattice.grid.cells_needed(self.from, &self.path.nodes).any(is_blocked)
            }
            GraphKind::Network(_) => self.path.nodes.iter().copied().any(is_blocked),
        };
        (!is_cut && self.reasons.iter().copied().all(is_blocked)).then_some(self.path.measure)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<u32>() * (self.path.nodes.len() + self.reasons.len())
    }
}
