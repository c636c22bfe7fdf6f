//! Distance fields: the measure between one node and every other, from one run of Dijkstra's algorithm.

use super::graph::{Graph, SearchDirection};
use super::search::GraphSearch;
use crate::space::Measure;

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

    /// Floods from `node`, and stores the measures of the nodes in `kept`, indexed in that order.
    pub(super) fn new(
        graph: &Graph,
        node: u32,
        direction: SearchDirection,
        search: &mut GraphSearch,
        kept: impl Iterator<Item = u32> + Clone,
    ) -> DistanceField {
        search.flood(graph, node, direction);
        let measures = kept.map(|node| search.measure(node));
        let column =
            |part: fn(Measure) -> u64| NodeValues::new(measures.clone().map(|measure| measure.map(part)));
        let differ = measures.clone().flatten().any(|measure| measure.cost != measure.length);
        DistanceField {
            costs: column(|measure| measure.cost),
            lengths: differ.then(|| column(|measure| measure.length)),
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
    fn new(values: impl Iterator<Item = Option<u64>> + Clone) -> NodeValues {
        if values.clone().flatten().all(|value| value < u32::MAX.into()) {
            NodeValues::Narrow(values.map(|value| value.map_or(u32::MAX, |value| value as u32)).collect())
        } else {
            NodeValues::Wide(values.map(|value| value.unwrap_or(u64::MAX)).collect())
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
