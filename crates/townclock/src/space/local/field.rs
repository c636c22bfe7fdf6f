//! Distance fields: the measure between one node and every other, from one run of Dijkstra's algorithm.

use super::graph::{Graph, SearchDirection};
use super::search::GraphSearch;
use crate::space::{Measure, slices};

#[derive(Debug)]
pub(super) struct DistanceField {
    costs: NodeValues,
    /// `None` if every length equals its cost.
    lengths: Option<NodeValues>,
}

impl DistanceField {
    pub(super) const fn most_bytes(nodes: usize) -> usize {
        nodes * size_of::<Measure>()
    }

    /// Floods from `node`, and stores the measures of the nodes in `kept`, indexed in that order, or else of all.
    pub(super) async fn new(
        graph: &Graph,
        node: u32,
        direction: SearchDirection,
        kept: Option<Vec<u32>>,
    ) -> DistanceField {
        let mut search = GraphSearch::default();
        search.flood(graph, node, direction).await;
        let count = kept.as_ref().map_or(graph.nodes(), Vec::len);
        let measure = |index: usize| search.measure(kept.as_ref().map_or(index as u32, |kept| kept[index]));
        let (mut most, mut differ) = (0, false);
        slices::for_ranges(count, |range| {
            for Measure { cost, length } in range.filter_map(measure) {
                (most, differ) = (most.max(cost).max(length), differ | (cost != length));
            }
        })
        .await;
        DistanceField {
            costs: NodeValues::new(count, most, |index| Some(measure(index)?.cost)).await,
            lengths: match differ {
                true => Some(NodeValues::new(count, most, |index| Some(measure(index)?.length)).await),
                false => None,
            },
        }
    }

    pub(super) fn measure(&self, node: u32) -> Option<Measure> {
        let cost = self.costs.get(node);
        let length = self.lengths.as_ref().map_or(cost, |lengths| lengths.get(node));
        (cost != u64::MAX).then_some(Measure { cost, length })
    }

    pub(super) fn bytes(&self) -> usize {
        self.costs.bytes() + self.lengths.as_ref().map_or(0, NodeValues::bytes)
    }
}

/// A number for each node, or the type's maximum for an unreachable node. Most worlds fit `Narrow`.
#[derive(Debug)]
enum NodeValues {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl NodeValues {
    /// No value is above `most`.
    async fn new(count: usize, most: u64, value: impl Fn(usize) -> Option<u64>) -> NodeValues {
        let value = |index| value(index).unwrap_or(u64::MAX);
        if most < u32::MAX.into() {
            NodeValues::Narrow(slices::collect(count, |index| value(index) as u32).await)
        } else {
            NodeValues::Wide(slices::collect(count, value).await)
        }
    }

    fn get(&self, node: u32) -> u64 {
        match self {
            NodeValues::Narrow(values) if values[node as usize] == u32::MAX => u64::MAX,
            NodeValues::Narrow(values) => values[node as usize].into(),
            NodeValues::Wide(values) => values[node as usize],
        }
    }

    fn bytes(&self) -> usize {
        match self {
            NodeValues::Narrow(values) => size_of_val(values.as_slice()),
            NodeValues::Wide(values) => size_of_val(values.as_slice()),
        }
    }
}
