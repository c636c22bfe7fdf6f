//! All the worlds of a town, and the portals that join them.

use rustc_hash::FxHashSet;

use super::overlay::Passage;
use super::{Length, Link, Obstacles, Offsite, Point, PortalId, Position, Shape, Site, Terrain, WorldId};
use crate::digest::stable_hash;

/// A link between two sites, in one world or two. Its cost is its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Portal {
    pub from: Site,
    pub to: Site,
    pub one_way: bool,
    pub length: Length,
    /// Whether it keeps a timetable, going forwards and going back. What that says is for the caller to know.
    pub is_timed: [bool; 2],
    /// Whether it may be closed to some walker.
    pub has_lock: bool,
}
stable_hash!(Portal { from, to, one_way, length } except { is_timed, has_lock });

/// The immutable geometry of a town.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Atlas {
    worlds: Vec<Terrain>,
    portals: Vec<Portal>,
}
stable_hash!(Atlas { worlds, portals });

impl Atlas {
    /// A scale or a portal's length of 0 counts as one millionth, so that all movement takes time.
    pub(crate) fn new(mut worlds: Vec<Terrain>, mut portals: Vec<Portal>) -> Atlas {
        for world in &mut worlds {
            world.scale = world.scale.max(1);
        }
        for portal in &mut portals {
            portal.length = portal.length.max(1);
        }
        Atlas { worlds, portals }
    }

    pub(crate) fn terrain(&self, world: WorldId) -> &Terrain {
        &self.worlds[world.0 as usize]
    }

    pub(crate) fn worlds(&self) -> &[Terrain] {
        &self.worlds
    }

    pub(crate) fn portals(&self) -> &[Portal] {
        &self.portals
    }

    pub(super) fn has_one_ways(&self) -> bool {
        let has_one_way_edge = |world: &Terrain| world.edges().iter().any(|edge| edge.one_way);
        self.has_one_way_portals() || self.worlds.iter().any(has_one_way_edge)
    }

    /// Map editors make a door of two one-way portals. Such a pair does not count, if it is always open.
    pub(super) fn has_one_way_portals(&self) -> bool {
        let one_way = || self.portals.iter().filter(|portal| portal.one_way);
        let always_open = one_way().filter(|portal| !portal.has_lock && portal.is_timed == [false; 2]);
        let ways = FxHashSet::from_iter(always_open.map(|portal| (portal.from, portal.to, portal.length)));
        one_way().any(|portal| !ways.contains(&(portal.to, portal.from, portal.length)))
    }

    /// The direction of a portal that leaves this site.
    pub(crate) fn link_from(&self, portal: PortalId, site: Site) -> Link {
        Passage { portal, is_backwards: self.portals[portal.0 as usize].from != site }.link(self)
    }

    /// See [`Terrain::locate`].
    pub(crate) fn locate(&self, world: WorldId, point: Point) -> Option<Position> {
        self.terrain(world).locate(world, point)
    }

    /// Where a site is drawn.
    pub(crate) fn point(&self, site: Site) -> Point {
        self.terrain(site.world).point(site.node)
    }

    /// Where a walker is drawn.
    pub(crate) fn whereabouts(&self, position: &Position) -> (WorldId, Point) {
        match position.off.as_deref() {
            Some(&Offsite::Crossing { near, .. }) => (near.world, self.point(near)),
            _ => (position.site.world, self.terrain(position.site.world).point_of(position)),
        }
    }

    /// The length of the straight line between two points as they are drawn, if they are in one world.
    pub(crate) fn straight_length(
        &self,
        (world, from): (WorldId, Point),
        (other, to): (WorldId, Point),
    ) -> Option<Length> {
        (world == other).then(|| self.terrain(world).length_between(from, to))
    }

    /// Returns the nearest walkable site, or point of a mesh, at any distance.
    pub(crate) fn nearest(&self, world: WorldId, point: Point) -> Option<Position> {
        let node = match &self.terrain(world).shape {
            Shape::Grid(grid) => grid.nearest(point)?,
            Shape::Network(network) => network.nearest(point)?,
            Shape::Mesh(mesh) => return mesh.nearest(world, point, |_| true).next(),
            Shape::Bare { .. } => 0,
        };
        Some(Site { world, node }.into())
    }

    pub(crate) fn is_solid(&self, site: Site) -> bool {
        self.terrain(site.world).is_solid(site.node)
    }

    /// Whether a site is blocked only along with another, as a mesh's anchor is with its area. Lists of obstacles leave it out.
    pub(crate) fn follows_its_area(&self, site: Site) -> bool {
        self.terrain(site.world)
            .mesh()
            .and_then(|mesh| mesh.area(site.node))
            .is_some_and(|area| area != site.node)
    }

    /// Puts back what such a list leaves out.
    pub(crate) fn with_anchors(&self, listed: Obstacles) -> Obstacles {
        let anchors = listed.sites().chunk_by(|a, b| a.world == b.world).filter_map(|sites| {
            Some(self.terrain(sites[0].world).mesh()?.anchors_in(sites).map(|node| Site { node, ..sites[0] }))
        });
        let anchors = Vec::from_iter(anchors.flatten());
        if anchors.is_empty() { listed } else { listed.with(&anchors) }
    }

    /// Like [`Atlas::locate`], but a point in a network that is nearer to one of these directed edges than to
    /// any node is placed on that edge. An NPC who was stopped on an edge then walks on, and not back to the
    /// last node.
    pub(crate) fn locate_along(
        &self,
        edges: &[(Site, Site)],
        world: WorldId,
        point: Point,
    ) -> Option<Position> {
        let terrain = self.terrain(world);
        let plain = terrain.locate(world, point)?;
        if !matches!(terrain.shape, Shape::Network(_)) {
            return Some(plain);
        }
        let to_node = point.distance_squared(self.point(plain.site));
        let nearest_edge = edges
            .iter()
            .filter(|(from, to)| from.world == world && to.world == world)
            .map(|&(from, to)| {
                (point.distance_squared(point.nearest_between(self.point(from), self.point(to))), from, to)
            })
            .filter(|&(to_edge, ..)| to_edge < to_node)
            .min_by_key(|&(to_edge, ..)| to_edge);
        Some(nearest_edge.map_or(plain, |(_, from, to)| {
            let length = terrain.length_between(point, self.point(to));
            Position::offsite(to, Offsite::Edge { from, point, length })
        }))
    }

    /// Picks a site in the box with `roll`, or any point of a mesh. Returns `None` if the roll hits a wall.
    pub(crate) fn pick(&self, world: WorldId, min: Point, max: Point, roll: u64) -> Option<Position> {
        let node = match &self.terrain(world).shape {
            Shape::Grid(grid) => grid.pick(min, max, roll)?,
            Shape::Network(network) => network.pick(min, max, roll)?,
            Shape::Mesh(mesh) => return mesh.pick(world, [min, max], roll),
            Shape::Bare { .. } => return None,
        };
        Some(Site { world, node }.into())
    }
}
