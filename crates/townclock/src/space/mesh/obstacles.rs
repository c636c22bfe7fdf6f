//! The blocked ground that somebody stands on.

use std::collections::BTreeSet;

use super::{Mesh, Spot};

impl Mesh {
    /// For each area, whether it is closed to one who sets off from a spot, and the lowest of those that are open to her alone. She
    /// may cross the blocked ground that she stands on, so as to leave it.
    pub(in crate::space) fn closed_areas(&self, blocked: &[u32], from: Spot) -> (Vec<bool>, Option<u32>) {
        let mut closed = vec![false; self.polygons.len()];
        blocked.iter().filter(|&&node| self.is_area(node)).for_each(|&area| closed[area as usize] = true);
        let mut own = self.spread(from.triangle, |area| closed[area as usize]);
        own.retain(|&area| std::mem::take(&mut closed[area as usize]));
        (closed, own.first().copied())
    }

    /// The open areas that border the closed ground under a node.
    pub(crate) fn areas_round(&self, node: u32, is_closed: impl Fn(u32) -> bool) -> BTreeSet<u32> {
        let mut areas = self.spread(self.nodes[node as usize].triangle, &is_closed);
        areas.retain(|&area| !is_closed(area));
        areas
    }

    /// The areas that can be reached from a triangle through closed ones.
    fn spread(&self, first: u32, is_closed: impl Fn(u32) -> bool) -> BTreeSet<u32> {
        let (mut seen, mut open) = (BTreeSet::new(), vec![first]);
        while let Some(triangle) = open.pop() {
            if seen.insert(triangle) && is_closed(self.area_of_triangle(triangle)) {
                open.extend(self.triangles[triangle as usize].neighbours());
            }
        }
        seen.into_iter().map(|triangle| self.area_of_triangle(triangle)).collect()
    }
}
