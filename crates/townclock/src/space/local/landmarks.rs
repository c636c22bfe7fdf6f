//! Sharp estimates for A*, from each node's cost to and from a few far-flung nodes.

use super::graph::{Graph, Sense};
use super::search::Search;

const COLUMNS: usize = 16;

/// Coarse costs from each landmark, and negated costs to it. Along any way a column rises by no more than
/// the way costs, whatever is blocked later.
type Row = [i16; COLUMNS];

#[derive(Debug)]
pub(super) struct Landmarks {
    rows: Vec<Row>,
    /// A coarse cost is a cost without this many low bits.
    shift: u32,
}

impl Landmarks {
    /// What building them costs, in floods of the world.
    pub(super) const FLOODS: u64 = COLUMNS as u64 + 1;

    pub(super) const fn bytes(nodes: usize) -> usize {
        nodes * size_of::<Row>()
    }

    /// Each landmark is the node joined to `seed` that lies farthest from those before it.
    pub(super) fn new(graph: &Graph, seed: u32, search: &mut Search) -> Landmarks {
        let nodes = || 0..graph.nodes() as u32;
        let cost = |search: &Search, node| search.measure(node).map(|measure| measure.cost);
        search.flood(graph, seed, Sense::Forwards);
        let mut remoteness: Vec<Option<u64>> = nodes().map(|node| cost(search, node)).collect();
        // No two nodes lie much more than twice as far apart as the farthest lies from the seed.
        let span = remoteness.iter().flatten().max().map_or(0, |radius| radius.saturating_mul(2));
        let shift = (span >> 15).checked_ilog2().map_or(0, |bits| bits + 1);
        let mut rows = vec![Row::default(); graph.nodes()];
        for column in (0..COLUMNS).step_by(2) {
            let landmark = nodes().max_by_key(|&node| remoteness[node as usize]).unwrap_or(seed);
            for (sense, column, sign) in [(Sense::Forwards, column, 1), (Sense::Backwards, column + 1, -1)] {
                if sense == Sense::Forwards || !graph.is_symmetric() {
                    search.flood(graph, landmark, sense);
                }
                for ((node, row), remoteness) in nodes().zip(&mut rows).zip(&mut remoteness) {
                    let cost = cost(search, node);
                    row[column] =
                        sign * cost.and_then(|cost| i16::try_from(cost >> shift).ok()).unwrap_or(i16::MAX);
                    if cost.is_some() && (column == 0 || remoteness.is_none() || cost < *remoteness) {
                        *remoteness = cost;
                    }
                }
            }
        }
        Landmarks { rows, shift }
    }

    /// What is at least left to pay from each node. None for a goal out of every landmark's sight.
    pub(super) fn estimate(&self, goal: u32) -> Option<impl Fn(u32) -> u64> {
        let target = self.rows[goal as usize];
        target.iter().any(|cost| cost.abs() != i16::MAX).then_some(move |node: u32| {
            let rise = target.iter().zip(&self.rows[node as usize]).map(|(to, from)| to.wrapping_sub(*from));
            // One less, for the bits that were dropped.
            ((rise.fold(1, i16::max) - 1) as u64) << self.shift
        })
    }
}
