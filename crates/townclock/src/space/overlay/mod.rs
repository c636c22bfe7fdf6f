//! The graph of portals that lies over the worlds.
//!
//! A *pocket* is a group of worlds that hangs off one other world, as a house hangs off its street. If
//! passing through it is never shorter than walking past, it is *dormant*: a search enters it only when
//! an end of the route lies inside, or when an obstacle has cut the way past.

mod blockage;
mod pockets;
mod search;

use std::ops::Range;

pub(super) use self::blockage::{Blockage, Blockages};
use self::pockets::Pockets;
pub(super) use self::search::{Goal, OverlayScratch, Question, Trip};
use super::grid::cells_needed;
use super::local::{Blocked, Local, LocalScratch, Pair};
use super::{Atlas, Length, Measure, Portal, PortalId, Shape, Site, WorldId};

/// A pocket with more pairs of ways in and out than this is not worth proving dormant.
const MOST_PAIRS: usize = 256;

/// A portal in one of its directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Passage {
    pub portal: PortalId,
    is_backwards: bool,
}

/// A passage with its ends spelt out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub from: Site,
    pub to: Site,
    pub length: Length,
    pub passage: Passage,
}

impl Passage {
    pub(super) fn link(self, atlas: &Atlas) -> Link {
        let Portal { from, to, length, .. } = atlas.portals()[self.portal.0 as usize];
        let (from, to) = if self.is_backwards { (to, from) } else { (from, to) };
        Link { from, to, length, passage: self }
    }
}

#[derive(Debug)]
pub(super) struct Overlay {
    /// Sorted: every link but those that lead into a dormant pocket.
    standing: Vec<Link>,
    /// For each world, its part of `standing`.
    standing_from: Vec<Range<usize>>,
    pockets: Pockets,
    /// For each pocket, the links into it if it is dormant.
    dormant: Vec<Vec<Link>>,
    /// Sorted: the sites on the ways past each dormant pocket.
    ways_past: Vec<(Site, u32)>,
}

impl Overlay {
    pub(super) fn new(atlas: &Atlas, local: &Local, scratch: &mut LocalScratch) -> Overlay {
        let links = links(atlas);
        let pockets = Pockets::new(atlas.worlds().len(), &links);
        let mut doors: Vec<Doors> = pockets.iter().map(|_| Doors::default()).collect();
        let mut standing = Vec::new();
        // Whether a portal may shorten a way within each world.
        let mut has_shortcut = vec![false; atlas.worlds().len()];
        for link in links {
            let (from, to) = (link.from.world, link.to.world);
            has_shortcut[from.0 as usize] |= from == to;
            if let Some(pocket) = pockets.between(from, to) {
                doors[pocket as usize].inwards.push(link);
                continue;
            }
            if let Some(pocket) = pockets.between(to, from) {
                doors[pocket as usize].outwards.push(link);
            }
            standing.push(link);
        }
        let (mut dormant, mut ways_past) = (Vec::new(), Vec::new());
        for ((pocket, mut doors), id) in pockets.iter().zip(doors).zip(0..) {
            let is_simple = pocket.only_world.is_some_and(|world| !has_shortcut[world.0 as usize]);
            match doors.ways_past(is_simple, atlas, local, scratch) {
                Some(sites) => ways_past.extend(sites.into_iter().map(|site| (site, id))),
                None => {
                    has_shortcut[pocket.head.0 as usize] = true;
                    standing.append(&mut doors.inwards);
                }
            }
            dormant.push(doors.inwards);
        }
        standing.sort_unstable();
        ways_past.sort_unstable();
        ways_past.dedup();
        let standing_from = (0..atlas.worlds().len() as u32)
            .map(|world| in_world(&standing, WorldId(world), |link| link.from))
            .collect();
        Overlay { standing, standing_from, pockets, dormant, ways_past }
    }

    /// Whether no portal can help between two sites of this world.
    pub(super) fn is_self_contained(&self, world: WorldId, blockage: &Blockage) -> bool {
        self.standing_from[world.0 as usize].is_empty()
            && in_world(&blockage.woken, world, |link| link.from).is_empty()
    }

    /// Whether a best way between two worlds could pass through this one, while nothing is blocked.
    pub(super) fn may_pass(&self, world: WorldId, ends: [WorldId; 2]) -> bool {
        let dormant = self.pockets.around(world).find(|&pocket| !self.dormant[pocket as usize].is_empty());
        dormant.is_none_or(|pocket| ends.iter().any(|&end| self.pockets.around(end).any(|own| own == pocket)))
    }

    /// The links into the dormant pockets that these obstacles may have made into shortcuts, sorted.
    fn woken_by(&self, obstacles: &[Site]) -> Vec<Link> {
        let cut = obstacles.iter().flat_map(|&site| {
            let first = self.ways_past.partition_point(|&(other, _)| other < site);
            self.ways_past[first..].iter().take_while(move |&&(other, _)| other == site)
        });
        let mut links: Vec<Link> =
            cut.flat_map(|&(_, pocket)| &self.dormant[pocket as usize]).copied().collect();
        links.sort_unstable();
        links.dedup();
        links
    }
}

/// The links between a pocket and the world that it hangs off.
#[derive(Debug, Default)]
struct Doors {
    inwards: Vec<Link>,
    outwards: Vec<Link>,
}

impl Doors {
    /// The sites that are needed to walk past the pocket instead of through it, if that is never worse.
    /// The way through a pocket that is not one simple world is taken to be free.
    fn ways_past(
        &self,
        is_simple: bool,
        atlas: &Atlas,
        local: &Local,
        scratch: &mut LocalScratch,
    ) -> Option<Vec<Site>> {
        if self.inwards.len().saturating_mul(self.outwards.len()) > MOST_PAIRS {
            return None;
        }
        let mut sites = Vec::new();
        for entry in &self.inwards {
            for exit in self.outwards.iter().filter(|exit| exit.to != entry.from) {
                let inside = match is_simple {
                    true => local.measure(Pair::new(entry.to, exit.from, Blocked::NONE), scratch),
                    false => Some(Measure::default()),
                };
                let Some(inside) = inside else { continue };
                let through = Measure::plain(entry.length) + inside + Measure::plain(exit.length);
                let past = Pair::new(entry.from, exit.to, Blocked::NONE);
                local.least_cost(past).filter(|&least| least <= through.cost)?;
                let path = local.path(past, scratch).filter(|path| path.measure <= through)?;
                let site = |node| Site { node, ..entry.from };
                match &atlas.terrain(past.world).shape {
                    Shape::Grid(grid) => {
                        sites.extend(cells_needed(grid.width(), past.from, &path.nodes).map(site))
                    }
                    _ => sites.extend(path.nodes.into_iter().map(site)),
                }
            }
        }
        Some(sites)
    }
}

fn links(atlas: &Atlas) -> Vec<Link> {
    let passages = atlas.portals().iter().zip(0..).flat_map(|(portal, id)| {
        let senses = [false, true].into_iter().take(if portal.one_way { 1 } else { 2 });
        senses.map(move |is_backwards| Passage { portal: PortalId(id), is_backwards })
    });
    passages.map(|passage| passage.link(atlas)).collect()
}

/// The part of a list, sorted by `site`, that lies in one world.
fn in_world<T>(sorted: &[T], world: WorldId, site: impl Fn(&T) -> Site) -> Range<usize> {
    sorted.partition_point(|item| site(item).world < world)
        ..sorted.partition_point(|item| site(item).world <= world)
}
