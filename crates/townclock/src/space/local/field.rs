//! Distance fields: the measure between one node and every other.

use super::graph::{Graph, Sense};
use super::search::Search;
use crate::space::Measure;

#[derive(Debug)]
pub(super) struct Field {
    costs: Column,
    /// None where every way costs its length.
    lengths: Option<Column>,
}

impl Field {
    pub(super) const fn most_bytes(nodes: usize) -> usize {
        nodes * size_of::<Measure>()
    }

    /// It keeps the measures of the nodes in `kept`, and numbers them in that order.
    pub(super) fn new(
        graph: &Graph,
        node: u32,
        sense: Sense,
        search: &mut Search,
        kept: impl Iterator<Item = u32> + Clone,
    ) -> Field {
        search.flood(graph, node, sense);
        let measures = kept.map(|node| search.measure(node));
        let column =
            |part: fn(Measure) -> u64| Column::new(measures.clone().map(|measure| measure.map(part)));
        let differ = measures.clone().flatten().any(|measure| measure.cost != measure.length);
        Field {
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
        self.costs.bytes() + self.lengths.as_ref().map_or(0, Column::bytes)
    }
}

/// A number for each node, or the type's largest where there is no way. Most worlds fit the narrow kind.
#[derive(Debug)]
enum Column {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

impl Column {
    fn new(values: impl Iterator<Item = Option<u64>> + Clone) -> Column {
        if values.clone().flatten().all(|value| value < u32::MAX.into()) {
            Column::Narrow(values.map(|value| value.map_or(u32::MAX, |value| value as u32)).collect())
        } else {
            Column::Wide(values.map(|value| value.unwrap_or(u64::MAX)).collect())
        }
    }

    fn get(&self, node: u32) -> u64 {
        match self {
            Column::Narrow(values) if values[node as usize] == u32::MAX => u64::MAX,
            Column::Narrow(values) => values[node as usize].into(),
            Column::Wide(values) => values[node as usize],
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Column::Narrow(values) => size_of_val(values.as_slice()),
            Column::Wide(values) => size_of_val(values.as_slice()),
        }
    }
}
