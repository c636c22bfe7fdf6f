//! How far apart two sites of a town can be. A long jump needs that to know that everyone gets home.

use std::collections::BTreeMap;

use super::Local;
use super::graph::Sense;
use super::search::Search;
use crate::space::{Length, Site, Ways, WorldId};

/// For each region with any steps, by its representative: no best way within it costs more.
pub(super) type Breadths = BTreeMap<Site, u64>;

impl Local {
    /// No best way is longer. None unless every way can be walked back, and nothing costs less than its length.
    pub(in crate::space) fn longest_way(&self, ways: &Ways) -> Option<Length> {
        if !ways.blocked.is_empty() || self.atlas.portals().iter().any(|portal| portal.one_way) {
            return None;
        }
        let breadths = self.breadths.get_or_init(|| self.measure_breadths()).as_ref()?;
        let breadth = |region: Site| breadths.get(&region).copied().unwrap_or(0);
        let mut crossings: BTreeMap<Site, Vec<(Site, Length)>> =
            breadths.keys().map(|&region| (region, Vec::new())).collect();
        let ids = (0..).map(crate::space::PortalId);
        for (_, portal) in ids.zip(self.atlas.portals()).filter(|(id, _)| !ways.is_closed(*id)) {
            let [from, to] = [portal.from, portal.to].map(|site| self.representative(site));
            crossings.entry(from).or_default().push((to, portal.length));
            crossings.entry(to).or_default().push((from, portal.length));
        }
        // Any two sites that are joined at all are joined through the broadest region among theirs.
        let mut hubs: Vec<Site> = crossings.keys().copied().collect();
        hubs.sort_by_key(|&hub| std::cmp::Reverse(breadth(hub)));
        let mut longest = 0;
        for hub in hubs {
            let mut queue = std::collections::VecDeque::from([(hub, 0_u64)]);
            while let Some((region, depth)) = queue.pop_front() {
                let Some(onward) = crossings.remove(&region) else { continue };
                longest = longest.max(depth.saturating_mul(2).saturating_add(breadth(hub)));
                let deeper =
                    |(next, length)| (next, depth.saturating_add(length).saturating_add(breadth(next)));
                queue.extend(onward.into_iter().map(deeper));
            }
        }
        Some(longest)
    }

    fn measure_breadths(&self) -> Option<Breadths> {
        let (mut breadths, mut search) = (Breadths::new(), Search::default());
        for id in (0..self.worlds.len() as u32).map(WorldId) {
            let Some(world) = self.world(id) else { continue };
            for node in 0..world.graph.nodes() as u32 {
                let (mut has_steps, mut is_plain) = (false, true);
                world.graph.each_step(node, Sense::Forwards, |next, step| {
                    has_steps = true;
                    is_plain &= step.cost >= step.length && world.regions.reaches(next, node) == Some(true);
                });
                if !is_plain {
                    return None;
                } else if has_steps && world.regions.representative(node) == node {
                    let [out, back] = [Sense::Forwards, Sense::Backwards].map(|sense| {
                        search.flood(&world.graph, node, sense);
                        search.dearest()
                    });
                    breadths.insert(Site { world: id, node }, out.saturating_add(back));
                }
            }
        }
        Some(breadths)
    }
}
