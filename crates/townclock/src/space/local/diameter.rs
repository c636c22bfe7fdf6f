//! An upper bound on the length of any route. A long jump needs it to know that every NPC gets home.
//!
//! Two floods from one node bound the diameter of its region. The town's bound is then the longest path in a
//! breadth-first spanning tree of the regions.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::SearchDirection;

use super::search::GraphSearch;
use super::{BlockedNodes, LocalRouter};
use crate::space::regions::Regions;
use crate::space::slices::at_once;
use crate::space::units::scaled;
use crate::space::{Length, Obstacles, Portal, RoutingState, Site, Terrain, WorldId};

#[derive(Debug, Default)]
pub(super) struct Diameters {
    /// An upper bound on the cost of a best route within each region that has steps, by the region's
    /// representative.
    regions: BTreeMap<Site, u64>,
    longest_step: Length,
    /// The longest step onto a solid or off it.
    longest_entrance: Length,
    /// The regions of the worlds that have obstacles.
    with_obstacles: BTreeMap<WorldId, Regions>,
}

impl LocalRouter {
    /// Returns an upper bound on the length of any best route, even one that starts within a step or a
    /// crossing, but not on a blocked cell.
    ///
    /// Returns `None` unless every step can be walked back, and none costs less than its length.
    pub(in crate::space) fn longest_way(&self, routing: &RoutingState) -> Option<Length> {
        let ends_blocked =
            |portal: &Portal| routing.blocked.contains(portal.from) || routing.blocked.contains(portal.to);
        if self.atlas.has_one_way_portals() || self.atlas.portals().iter().any(ends_blocked) {
            return None;
        }
        let measure = || self.measure_diameters(&routing.blocked);
        let own = (!routing.blocked.is_empty()).then(measure);
        let diameters = own.as_ref().unwrap_or_else(|| self.diameters.get_or_init(measure)).as_ref()?;
        let representative = |site: Site| match diameters.with_obstacles.get(&site.world) {
            Some(regions) => Site { node: regions.representative(site.node), ..site },
            None => self.representative(site),
        };
        let diameter = |region: Site| diameters.regions.get(&region).copied().unwrap_or(0);
        let mut crossings: BTreeMap<Site, Vec<(Site, Length)>> =
            diameters.regions.keys().map(|&region| (region, Vec::new())).collect();
        let ids = (0..).map(crate::space::PortalId);
        for (_, portal) in ids.zip(self.atlas.portals()).filter(|(id, _)| !routing.is_closed(*id)) {
            let [from, to] = [portal.from, portal.to].map(representative);
            crossings.entry(from).or_default().push((to, portal.length));
            crossings.entry(to).or_default().push((from, portal.length));
        }
        // Connected sites are also connected along a spanning tree of regions, so its longest path is a bound.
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
            let down = first.saturating_add(diameter(region));
            longest = longest.max(down.saturating_add(second));
            if let Some((parent, length)) = parent {
                let ([first, second], down) = (deepest[parent], down.saturating_add(length));
                deepest[parent] = [first.max(down), second.max(first.min(down))];
            }
        }
        let begun =
            self.atlas.portals().iter().map(|portal| portal.length).fold(diameters.longest_step, u64::max);
        Some(longest.saturating_add(begun).saturating_add(diameters.longest_entrance.saturating_mul(3)))
    }

    fn measure_diameters(&self, obstacles: &Obstacles) -> Option<Diameters> {
        let (mut diameters, mut search) = (Diameters::default(), GraphSearch::default());
        for id in (0..self.worlds.len() as u32).map(WorldId) {
            let terrain = self.atlas.terrain(id);
            if let Some(mesh) = terrain.mesh() {
                let longest = scaled(mesh.longest_way().filter(|_| !obstacles.touches(id))?, terrain.scale);
                let regions =
                    (0..terrain.nodes() as u32).map(|node| self.representative(Site { world: id, node }));
                diameters.regions.extend(regions.map(|region| (region, longest)));
                let links = mesh
                    .links()
                    .iter()
                    .map(|link| terrain.length_between(mesh.point(link.from), mesh.point(link.to)));
                diameters.longest_step = links.fold(diameters.longest_step, u64::max);
                diameters.longest_entrance = diameters.longest_entrance.max(longest_entrance(
                    terrain,
                    mesh.regions(),
                    BlockedNodes::NONE,
                )?);
            }
            let Some(world) = self.world(id) else { continue };
            let blocked = BlockedNodes::new(0, obstacles.in_world(id));
            let graph = world.graph_with(&blocked);
            let regions = match blocked.nodes.is_empty() {
                true => &world.regions,
                false => diameters.with_obstacles.entry(id).or_insert(at_once(graph.regions())),
            };
            diameters.longest_entrance =
                diameters.longest_entrance.max(longest_entrance(terrain, regions, &blocked)?);
            for node in (0..graph.nodes() as u32).filter(|&node| !blocked.contains(node)) {
                let (mut has_steps, mut is_plain) = (false, true);
                graph.each_step(node, SearchDirection::Forwards, |next, step| {
                    has_steps = true;
                    diameters.longest_step = diameters.longest_step.max(step.length);
                    is_plain &= step.cost >= step.length && regions.reaches(next, node) == Some(true);
                });
                if !is_plain {
                    return None;
                } else if has_steps && regions.representative(node) == node {
                    let [out, back] =
                        [SearchDirection::Forwards, SearchDirection::Backwards].map(|direction| {
                            at_once(search.flood(&graph, node, direction));
                            search.max_cost()
                        });
                    diameters.regions.insert(Site { world: id, node }, out.saturating_add(back));
                }
            }
        }
        Some(diameters)
    }
}

/// Returns `None` if one who sits on a solid could reach what she could not before, or could not leave as she came.
fn longest_entrance(terrain: &Terrain, regions: &Regions, blocked: &BlockedNodes) -> Option<Length> {
    let mut longest = 0;
    for mut entrances in terrain.solids().map(|solid| terrain.entrances(solid)) {
        entrances.retain(|entrance| !blocked.contains(entrance.node));
        for entrance in &entrances {
            (regions.reaches(entrance.node, entrances[0].node) == Some(true)).then_some(())?;
            longest = longest
                .max(entrance.inwards?.cost)
                .max(entrance.outwards?.cost)
                .max(entrance.outwards?.length);
        }
    }
    Some(longest)
}
