//! The ALT heuristic for A*: lower bounds from the triangle inequality and each node's costs to and from a few
//! landmarks.

use super::graph::{Graph, SearchDirection};
use super::search::GraphSearch;

const COLUMNS: usize = 16;

/// One node's coarse cost from each landmark, and its negated cost to it. Along any route a column rises by at
/// most the route's cost, and obstacles cannot break that.
type LandmarkCosts = [i16; COLUMNS];

/// The table of landmark costs. It is built one column at a time, so that no route waits for more than one
/// flood.
#[derive(Clone, Debug)]
pub(super) struct Landmarks {
    rows: Vec<LandmarkCosts>,
    /// The columns from here on are still zero.
    filled: usize,
    /// The landmark of the next column.
    next: u32,
    /// A coarse cost is a cost without this many low bits.
    shift: u32,
}

impl Landmarks {
    pub(super) const fn bytes(nodes: usize) -> usize {
        nodes * size_of::<LandmarkCosts>()
    }

    /// Starts an empty table. The landmarks will be reachable from `seed`.
    pub(super) fn new(graph: &Graph, seed: u32, search: &mut GraphSearch) -> Landmarks {
        search.flood(graph, seed, SearchDirection::Forwards);
        let reached = (0..graph.nodes() as u32).filter_map(|node| Some((search.measure(node)?.cost, node)));
        let (radius, next) = reached.max().unwrap_or((0, seed));
        // Few nodes lie more than twice that far apart, and capping a cost only weakens an estimate.
        let shift = (radius >> 14).checked_ilog2().map_or(0, |bits| bits + 1);
        Landmarks { rows: vec![LandmarkCosts::default(); graph.nodes()], filled: 0, next, shift }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.filled == COLUMNS
    }

    /// Fills the next column with one flood. Each new landmark is the node farthest from those before it.
    pub(super) fn with_next_column(mut self, graph: &Graph, search: &mut GraphSearch) -> Landmarks {
        let is_outward = self.filled.is_multiple_of(2);
        search.flood(
            graph,
            self.next,
            if is_outward { SearchDirection::Forwards } else { SearchDirection::Backwards },
        );
        // In a symmetric graph, one flood fills both of a landmark's columns.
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

    /// Returns the heuristic for a goal, or `None` if no landmark is connected to it.
    pub(super) fn estimate(&self, goal: u32) -> Option<impl Fn(u32) -> u64> {
        let target = self.rows[goal as usize];
        self.nearest(&target)?;
        Some(move |node: u32| {
            let rise = target.iter().zip(&self.rows[node as usize]).map(|(to, from)| to.wrapping_sub(*from));
            // Subtracting one makes up for the low bits that were dropped.
            ((rise.fold(1, i16::max) - 1) as u64) << self.shift
        })
    }

    /// The coarse cost between a node and its nearest landmark.
    fn nearest(&self, row: &LandmarkCosts) -> Option<i16> {
        row[..self.filled].iter().map(|cost| cost.abs()).min().filter(|&cost| cost != i16::MAX)
    }
}
