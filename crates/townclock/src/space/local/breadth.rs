//! How far apart two sites of a town can be. A long jump needs that to know that everyone gets home.

use std::collections::{BTreeMap, BTreeSet};

use super::Local;
use super::graph::Sense;
use super::search::Search;
use crate::space::{Length, Site, Ways, WorldId};

#[derive(Debug, Default)]
pub(super) struct Breadths {
    /// For each region with any steps, by its representative: no best way within it costs more.
    regions: BTreeMap<Site, u64>,
    longest_step: Length,
}

impl Local {
    /// No best way is longer, even from within a step or a crossing.
    ///
    /// None unless every way can be walked back, and nothing costs less than its length.
    pub(in crate::space) fn longest_way(&self, ways: &Ways) -> Option<Length> {
        if !ways.blocked.is_empty() || self.atlas.portals().iter().any(|portal| portal.one_way) {
            return None;
        }
        let breadths = self.breadths.get_or_init(|| self.measure_breadths()).as_ref()?;
        let breadth = |region: Site| breadths.regions.get(&region).copied().unwrap_or(0);
        let mut crossings: BTreeMap<Site, Vec<(Site, Length)>> =
            breadths.regions.keys().map(|&region| (region, Vec::new())).collect();
        let ids = (0..).map(crate::space::PortalId);
        for (_, portal) in ids.zip(self.atlas.portals()).filter(|(id, _)| !ways.is_closed(*id)) {
            let [from, to] = [portal.from, portal.to].map(|site| self.representative(site));
            crossings.entry(from).or_default().push((to, portal.length));
            crossings.entry(to).or_default().push((from, portal.length));
        }
        // Any two sites that are joined at all are joined along a tree of regions, so its longest path will do.
        let mut tree: Vec<(Site, Option<(usize, Length)>)> = Vec::new();
        let mut unreached: BTreeSet<Site> = crossings.keys().copied().collect();
        for index in 0..crossings.len() {
            if index == tree.len() {
                tree.push((unreached.pop_first()?, None));
            }
            let onward = crossings[&tree[index].0].iter().filter(|(next, _)| unreached.remove(next));
            tree.extend(onward.map(|&(next, length)| (next, Some((index, length)))));
        }
        let (mut longest, mut deepest) = (0, vec![[0_u64; 2]; tree.len()]);
        for (index, &(region, parent)) in tree.iter().enumerate().rev() {
            let [first, second] = deepest[index];
            let down = first.saturating_add(breadth(region));
            longest = longest.max(down.saturating_add(second));
            if let Some((parent, length)) = parent {
                let ([first, second], down) = (deepest[parent], down.saturating_add(length));
                deepest[parent] = [first.max(down), second.max(first.min(down))];
            }
        }
        let begun =
            self.atlas.portals().iter().map(|portal| portal.length).fold(breadths.longest_step, u64::max);
        Some(longest.saturating_add(begun))
    }

    fn measure_breadths(&self) -> Option<Breadths> {
        let (mut breadths, mut search) = (Breadths::default(), Search::default());
        for id in (0..self.worlds.len() as u32).map(WorldId) {
            let Some(world) = self.world(id) else { continue };
            for node in 0..world.graph.nodes() as u32 {
                let (mut has_steps, mut is_plain) = (false, true);
                world.graph.each_step(node, Sense::Forwards, |next, step| {
                    has_steps = true;
                    breadths.longest_step = breadths.longest_step.max(step.length);
                    is_plain &= step.cost >= step.length && world.regions.reaches(next, node) == Some(true);
                });
                if !is_plain {
                    return None;
                } else if has_steps && world.regions.representative(node) == node {
                    let [out, back] = [Sense::Forwards, Sense::Backwards].map(|sense| {
                        search.flood(&world.graph, node, sense);
                        search.dearest()
                    });
                    breadths.regions.insert(Site { world: id, node }, out.saturating_add(back));
                }
            }
        }
        Some(breadths)
    }
}
