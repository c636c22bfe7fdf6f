//! Adjacency lists in compressed sparse row form.

use crate::space::slices;

#[derive(Debug)]
pub(super) struct Adjacency<T> {
    starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Copy + Default + Ord> Adjacency<T> {
    /// `item` gives each of `count` items with its node. A node's items are sorted, so the order in which they come
    /// decides no tie.
    pub(super) async fn new(nodes: usize, count: usize, item: impl Fn(u32) -> (u32, T)) -> Adjacency<T> {
        // A counting sort. Each node's entry begins as the end of its items, and comes down to their start.
        let mut starts = vec![0_u32; nodes + 1];
        slices::for_each(count, |index| starts[item(index).0 as usize] += 1).await;
        slices::for_each(nodes, |node| starts[node as usize + 1] += starts[node as usize]).await;
        let mut items = slices::collect(count, |_| T::default()).await;
        slices::for_each(count, |index| {
            let (node, item) = item(index);
            starts[node as usize] -= 1;
            items[starts[node as usize] as usize] = item;
        })
        .await;
        let own = |node: u32| starts[node as usize] as usize..starts[node as usize + 1] as usize;
        slices::for_each(nodes, |node| items[own(node)].sort_unstable()).await;
        Adjacency { starts, items }
    }

    #[inline]
    pub(super) fn of(&self, node: u32) -> &[T] {
        &self.items[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}
