//! An index of the portals in each world, with distance fields for rooms. Most worlds of a town are rooms with
//! one door, and most walks run from door to door.

use std::ops::Range;
use std::sync::OnceLock;

use super::field::DistanceField;
use super::graph::{Graph, SearchDirection};
use crate::space::slices::at_once;
use crate::space::{Atlas, Length, Link, PortalId, Site, WorldId};

/// The most nodes that a room has. The limit keeps its fields small, since they are outside the cache budget.
const ROOM_NODES: usize = 4096;

#[derive(Debug)]
pub(in crate::space) struct PortalIndex {
    /// The nodes at which portals end, by world, and sorted within it.
    nodes: Vec<u32>,
    worlds: Vec<WorldPortals>,
}

/// One world's entry in the index.
#[derive(Debug)]
struct WorldPortals {
    /// Its range of `nodes`.
    doors: Range<usize>,
    /// The town-wide number of its first node.
    first_node: u64,
    room: Option<Room>,
}

/// A small world with one door, which is a two-way portal or a pair of one-way ones. Every route in or out takes it.
#[derive(Debug)]
pub(in crate::space) struct Room {
    /// Its door, from outside and from inside.
    pub inwards: Link,
    pub outwards: Link,
    /// The distances from the door and, if they differ, to it. A world with no geometry has none.
    fields: OnceLock<Option<(DistanceField, Option<Box<DistanceField>>)>>,
}

impl PortalIndex {
    pub(in crate::space) fn new(atlas: &Atlas) -> PortalIndex {
        let mut ends: Vec<(Site, Site, u32)> = (0..)
            .zip(atlas.portals())
            .flat_map(|(id, portal)| [(portal.from, portal.to, id), (portal.to, portal.from, id)])
            .collect();
        ends.sort_unstable();
        let (mut portal_index, mut rest, mut first_node) =
            (PortalIndex { nodes: Vec::new(), worlds: Vec::new() }, &ends[..], 0);
        for (world, terrain) in (0..).map(WorldId).zip(atlas.worlds()) {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|(site, ..)| site.world == world));
            let first = portal_index.nodes.len();
            portal_index.nodes.extend(own.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0.node));
            let is_one_door =
                own.iter().all(|&(inside, outside, _)| (inside, outside) == (own[0].0, own[0].1));
            let link_from = |site: Site| {
                let links = own.iter().map(|&(.., id)| atlas.link_from(PortalId(id), site));
                let is_allowed = |link: &Link| {
                    !(link.passage.is_backwards && atlas.portals()[link.passage.portal.0 as usize].one_way)
                };
                let mut allowed = links.filter(is_allowed);
                allowed.next().filter(|_| allowed.next().is_none())
            };
            let room = own.first().filter(|_| is_one_door && terrain.nodes() <= ROOM_NODES).and_then(
                |&(inside, outside, _)| {
                    Some(Room {
                        inwards: link_from(outside)?,
                        outwards: link_from(inside)?,
                        fields: OnceLock::new(),
                    })
                },
            );
            portal_index.worlds.push(WorldPortals {
                doors: first..portal_index.nodes.len(),
                first_node,
                room,
            });
            first_node += terrain.nodes() as u64;
        }
        portal_index
    }

    /// Returns the nodes of a world at which portals end, sorted.
    pub(in crate::space) fn in_world(&self, world: WorldId) -> &[u32] {
        &self.nodes[self.worlds[world.0 as usize].doors.clone()]
    }

    pub(in crate::space) fn room(&self, world: WorldId) -> Option<&Room> {
        self.worlds[world.0 as usize].room.as_ref()
    }

    /// Returns a number for a site that is unique in the whole town.
    pub(in crate::space) fn number(&self, site: Site) -> u64 {
        self.worlds[site.world.0 as usize].first_node + u64::from(site.node)
    }
}

impl Room {
    /// Returns the length from just outside the door to a node, with nothing in the room blocked.
    pub(in crate::space) fn way_in(&self, atlas: &Atlas, node: u32) -> Option<Length> {
        through_door(&self.inwards, self.fields(atlas).map(|(inwards, _)| inwards), node)
    }

    /// Returns the length from a node to just outside the door, with nothing in the room blocked.
    pub(in crate::space) fn way_out(&self, atlas: &Atlas, node: u32) -> Option<Length> {
        through_door(
            &self.outwards,
            self.fields(atlas).map(|(inwards, outwards)| outwards.as_deref().unwrap_or(inwards)),
            node,
        )
    }

    fn fields(&self, atlas: &Atlas) -> Option<&(DistanceField, Option<Box<DistanceField>>)> {
        let flood = || {
            let graph = at_once(Graph::new(atlas.terrain(self.inwards.to.world)))?;
            let field =
                |direction| at_once(DistanceField::new(&graph, self.inwards.to.node, direction, None));
            Some((
                field(SearchDirection::Forwards),
                (!graph.is_symmetric()).then(|| field(SearchDirection::Backwards).into()),
            ))
        };
        self.fields.get_or_init(flood).as_ref()
    }
}

fn through_door(door: &Link, field: Option<&DistanceField>, node: u32) -> Option<Length> {
    let within = field.map_or(Some(0), |field| Some(field.measure(node)?.length))?;
    Some(within.saturating_add(door.length))
}
