//! The overlay graph of a hierarchical search, whose edges are portals and the walks between them.
//!
//! A *branch* is a group of worlds that is attached to the town through one parent world, as a house is to its
//! street. A *bypass* is a walk through the parent between two of the branch's doors. If the bypass is never
//! worse than going through the branch, the branch is *pruned*: a search enters it only when an end of the
//! route lies inside, or when an obstacle has cut a bypass.

mod branches;
mod obstacle_index;
mod search;

use std::ops::Range;

use self::branches::Branches;
pub(super) use self::obstacle_index::{ObstacleIndex, RoutingInterner};
pub(super) use self::search::{Goal, OverlayScratch, Trip, TripQuery};

use super::local::{BlockedNodes, LocalRouter, LocalScratch, NodePair};
use super::{Atlas, Length, Measure, Portal, PortalId, Shape, Site, WorldId};

/// A branch with more pairs of entrances and exits than this is never pruned, since checking them costs too
/// much.
const MOST_PAIRS: usize = 256;

/// A portal in one of its directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Passage {
    pub portal: PortalId,
    pub is_backwards: bool,
}

/// A passage, with the sites at its ends and its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub from: Site,
    pub to: Site,
    pub length: Length,
    pub passage: Passage,
    pub is_timed: bool,
}

impl Passage {
    pub(super) fn link(self, atlas: &Atlas) -> Link {
        let Portal { from, to, length, is_timed, .. } = atlas.portals()[self.portal.0 as usize];
        let (from, to) = if self.is_backwards { (to, from) } else { (from, to) };
        Link { from, to, length, passage: self, is_timed: is_timed[usize::from(self.is_backwards)] }
    }
}

#[derive(Debug)]
pub(super) struct Overlay {
    /// Every link but those that lead into a pruned branch, sorted.
    kept: Vec<Link>,
    /// For each world, the range of `kept` that leaves it.
    kept_from: Vec<Range<usize>>,
    branches: Branches,
    /// For each branch, the links into it if it is pruned.
    pruned: Vec<Vec<Link>>,
    /// Each site on a bypass, with the pruned branch that it bypasses, sorted.
    bypasses: Vec<(Site, u32)>,
    /// Whether so many portals are shortcuts that a search over cells beats one over pairs of portals. A mesh has no cells.
    pub is_dense: bool,
}

impl Overlay {
    pub(super) fn new(atlas: &Atlas, local: &LocalRouter, scratch: &mut LocalScratch) -> Overlay {
        let links = links(atlas);
        let branches = Branches::new(atlas.worlds().len(), &links);
        let mut links_of: Vec<BranchLinks> = branches.iter().map(|_| BranchLinks::default()).collect();
        let mut kept = Vec::new();
        // Whether a portal may shorten a route within each world.
        let mut has_shortcut = vec![false; atlas.worlds().len()];
        for link in links {
            let (from, to) = (link.from.world, link.to.world);
            has_shortcut[from.0 as usize] |= from == to;
            if let Some(branch) = branches.between(from, to) {
                links_of[branch as usize].inwards.push(link);
                continue;
            }
            if let Some(branch) = branches.between(to, from) {
                links_of[branch as usize].outwards.push(link);
            }
            kept.push(link);
        }
        let (mut pruned, mut bypasses) = (Vec::new(), Vec::new());
        for ((branch, mut own), id) in branches.iter().zip(links_of).zip(0..) {
            let is_simple = branch.only_world.is_some_and(|world| !has_shortcut[world.0 as usize]);
            match own.bypasses(is_simple, atlas, local, scratch) {
                Some(sites) => bypasses.extend(sites.into_iter().map(|site| (site, id))),
                None => {
                    has_shortcut[branch.parent.0 as usize] = true;
                    kept.append(&mut own.inwards);
                }
            }
            pruned.push(own.inwards);
        }
        kept.sort_unstable();
        bypasses.sort_unstable();
        bypasses.dedup();
        let kept_from: Vec<_> = (0..atlas.worlds().len() as u32)
            .map(|world| in_world(&kept, WorldId(world), |link| link.from))
            .collect();
        let pairs: usize =
            kept_from.iter().map(|exits| exits.len().saturating_mul(exits.len().saturating_sub(1))).sum();
        let cells: u64 = atlas.worlds().iter().map(|world| world.nodes() as u64).sum();
        let has_meshes = atlas.worlds().iter().any(|world| world.mesh().is_some());
        let is_dense = 4 * pairs as u64 > cells && cells <= u32::MAX.into() && !has_meshes;
        Overlay { kept, kept_from, branches, pruned, bypasses, is_dense }
    }

    /// The world that this one's branch is attached to.
    pub(super) fn parent_of(&self, world: WorldId) -> Option<WorldId> {
        self.branches.parent_of(world)
    }

    /// Whether no portal can shorten a route between two sites of this world.
    pub(super) fn is_self_contained(&self, world: WorldId, obstacles: &ObstacleIndex) -> bool {
        self.kept_from[world.0 as usize].is_empty()
            && in_world(&obstacles.unpruned, world, |link| link.from).is_empty()
    }

    /// Whether a best route between two worlds could pass through this one, while nothing is blocked.
    pub(super) fn may_pass(&self, world: WorldId, ends: [WorldId; 2]) -> bool {
        let pruned = self.branches.around(world).find(|&branch| !self.pruned[branch as usize].is_empty());
        pruned.is_none_or(|branch| ends.iter().any(|&end| self.branches.around(end).any(|own| own == branch)))
    }

    /// Returns the links into the pruned branches that these obstacles may have made into shortcuts, sorted.
    fn unpruned_by(&self, obstacles: &[Site]) -> Vec<Link> {
        let cut = obstacles.iter().flat_map(|&site| {
            let first = self.bypasses.partition_point(|&(other, _)| other < site);
            self.bypasses[first..].iter().take_while(move |&&(other, _)| other == site)
        });
        let mut links: Vec<Link> =
            cut.flat_map(|&(_, branch)| &self.pruned[branch as usize]).copied().collect();
        links.sort_unstable();
        links.dedup();
        links
    }
}

/// The links between a branch and its parent world.
#[derive(Debug, Default)]
struct BranchLinks {
    inwards: Vec<Link>,
    outwards: Vec<Link>,
}

impl BranchLinks {
    /// Returns the sites on the branch's bypasses, or `None` if going through the branch may be better. Unless
    /// the branch is one world with no shortcuts (`is_simple`), walking inside it is assumed to cost nothing.
    fn bypasses(
        &self,
        is_simple: bool,
        atlas: &Atlas,
        local: &LocalRouter,
        scratch: &mut LocalScratch,
    ) -> Option<Vec<Site>> {
        if self.inwards.len().saturating_mul(self.outwards.len()) > MOST_PAIRS {
            return None;
        }
        let mut sites = Vec::new();
        for entry in &self.inwards {
            for exit in self.outwards.iter().filter(|exit| exit.to != entry.from) {
                let inside = match is_simple {
                    true => local.measure(NodePair::new(entry.to, exit.from, BlockedNodes::NONE), scratch),
                    false => Some(Measure::default()),
                };
                let Some(inside) = inside else { continue };
                let through = Measure::plain(entry.length) + inside + Measure::plain(exit.length);
                let bypass = NodePair::new(entry.from, exit.to, BlockedNodes::NONE);
                local.least_cost(bypass).filter(|&least| least <= through.cost)?;
                let path = local.path(bypass, scratch).filter(|path| path.measure <= through)?;
                let site = |node| Site { node, ..entry.from };
                match &atlas.terrain(bypass.world).shape {
                    Shape::Grid(grid) => sites.extend(grid.cells_needed(bypass.from, &path.nodes).map(site)),
                    Shape::Mesh(mesh) => {
                        sites.extend(mesh.areas_under(&path.lines).map(|(area, _)| site(area)))
                    }
                    _ => sites.extend(path.nodes.into_iter().map(site)),
                }
            }
        }
        Some(sites)
    }
}

pub(super) fn links(atlas: &Atlas) -> Vec<Link> {
    let passages = atlas.portals().iter().zip(0..).flat_map(|(portal, id)| {
        let directions = [false, true].into_iter().take(if portal.one_way { 1 } else { 2 });
        directions.map(move |is_backwards| Passage { portal: PortalId(id), is_backwards })
    });
    passages.map(|passage| passage.link(atlas)).collect()
}

/// The part of a list, sorted by `site`, that lies in one world.
fn in_world<T>(sorted: &[T], world: WorldId, site: impl Fn(&T) -> Site) -> Range<usize> {
    sorted.partition_point(|item| site(item).world < world)
        ..sorted.partition_point(|item| site(item).world <= world)
}
