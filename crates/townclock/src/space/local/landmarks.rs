//! Sharp estimates for A*, from each node's cost to and from a few far-flung nodes.

use super::graph::{Graph, Sense};
use super::search::Search;

const COLUMNS: usize = 16;

/// Coarse costs from each landmark, and negated costs to it. Along any way a column rises by no more than
/// the way costs, whatever is blocked later.
type Row = [i16; COLUMNS];

/// Built one column at a time, so that no single route waits for more than one flood.
#[derive(Clone, Debug)]
pub(super) struct Landmarks {
    rows: Vec<Row>,
    /// The columns from here on are still zero.
    filled: usize,
    /// The landmark of the next column.
    next: u32,
    /// A coarse cost is a cost without this many low bits.
    shift: u32,
}

impl Landmarks {
    pub(super) const fn bytes(nodes: usize) -> usize {
        nodes * size_of::<Row>()
    }

    /// No columns yet. The landmarks will lie in the same part of the world as `seed`.
    pub(super) fn new(graph: &Graph, seed: u32, search: &mut Search) -> Landmarks {
        search.flood(graph, seed, Sense::Forwards);
        let reached = (0..graph.nodes() as u32).filter_map(|node| Some((search.measure(node)?.cost, node)));
        let (radius, next) = reached.max().unwrap_or((0, seed));
        // Few nodes lie more than twice that far apart, and capping a cost only weakens an estimate.
        let shift = (radius >> 14).checked_ilog2().map_or(0, |bits| bits + 1);
        Landmarks { rows: vec![Row::default(); graph.nodes()], filled: 0, next, shift }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.filled == COLUMNS
    }

    /// Floods once more. Each new landmark is the node that lies farthest from those before it.
    pub(super) fn grown(mut self, graph: &Graph, search: &mut Search) -> Landmarks {
        let is_outward = self.filled.is_multiple_of(2);
        search.flood(graph, self.next, if is_outward { Sense::Forwards } else { Sense::Backwards });
        // Where ways are the same in both senses, one flood fills both of a landmark's columns.
        let columns = self.filled..self.filled + if graph.is_symmetric() { 2 } else { 1 };
        for (row, node) in self.rows.iter_mut().zip(0..) {
            let coarse =
                search.measure(node).and_then(|measure| i16::try_from(measure.cost >> self.shift).ok());
            for column in columns.clone() {
                row[column] = coarse.unwrap_or(i16::MAX) * if column.is_multiple_of(2) { 1 } else { -1 };
            }
        }
        self.filled = columns.end;
        if self.filled.is_multiple_of(2) {
            let in_sight = (0..).zip(&self.rows).filter_map(|(node, row)| Some((self.nearest(row)?, node)));
            self.next = in_sight.max().map_or(self.next, |(_, node)| node);
        }
        self
    }

    /// What is at least left to pay from each node. None for a goal out of every landmark's sight.
    pub(super) fn estimate(&self, goal: u32) -> Option<impl Fn(u32) -> u64> {
        let target = self.rows[goal as usize];
        self.nearest(&target)?;
        Some(move |node: u32| {
            let rise = target.iter().zip(&self.rows[node as usize]).map(|(to, from)| to.wrapping_sub(*from));
            // One less, for the bits that were dropped.
            ((rise.fold(1, i16::max) - 1) as u64) << self.shift
        })
    }

    /// The coarse cost between a node and its nearest landmark.
    fn nearest(&self, row: &Row) -> Option<i16> {
        row[..self.filled].iter().map(|cost| cost.abs()).min().filter(|&cost| cost != i16::MAX)
    }
}
