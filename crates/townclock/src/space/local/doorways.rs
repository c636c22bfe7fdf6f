//! Where the portals are. Most worlds of a town are rooms with one door, and most walks run from door to door.

use std::ops::Range;
use std::sync::OnceLock;

use super::field::Field;
use super::graph::{Graph, Sense};
use super::search::Search;
use crate::space::{Atlas, Length, PortalId, Site, WorldId};

/// A larger world is no room, since its field would lie outside the caches' budget.
const ROOM_NODES: usize = 4096;

#[derive(Debug)]
pub(in crate::space) struct Doorways {
    /// The nodes at which portals end, by world, and sorted within it.
    nodes: Vec<u32>,
    worlds: Vec<Frontage>,
}

#[derive(Debug)]
struct Frontage {
    /// Its part of `nodes`.
    doors: Range<usize>,
    /// The number of its first node among all the town's.
    first_node: u64,
    room: Option<Room>,
}

/// A small world whose only portal leads to another world, both ways. Every way in or out takes it.
#[derive(Debug)]
pub(in crate::space) struct Room {
    pub portal: PortalId,
    pub outside: Site,
    inside: Site,
    crossing: Length,
    /// From the door and, where that differs, to it. None in a world with no geometry.
    fields: OnceLock<Option<(Field, Option<Box<Field>>)>>,
}

impl Doorways {
    pub(in crate::space) fn new(atlas: &Atlas) -> Doorways {
        let mut ends: Vec<(Site, Site, u32)> = (0..)
            .zip(atlas.portals())
            .flat_map(|(id, portal)| [(portal.from, portal.to, id), (portal.to, portal.from, id)])
            .collect();
        ends.sort_unstable();
        let (mut doorways, mut rest, mut first_node) =
            (Doorways { nodes: Vec::new(), worlds: Vec::new() }, &ends[..], 0);
        for (world, terrain) in (0..).map(WorldId).zip(atlas.worlds()) {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|(site, ..)| site.world == world));
            let first = doorways.nodes.len();
            doorways.nodes.extend(own.chunk_by(|a, b| a.0 == b.0).map(|same| same[0].0.node));
            let room = match *own {
                [(inside, outside, id)] if terrain.nodes() <= ROOM_NODES => {
                    let portal = atlas.portals()[id as usize];
                    let (crossing, fields) = (portal.length, OnceLock::new());
                    (!portal.one_way).then_some(Room {
                        portal: PortalId(id),
                        outside,
                        inside,
                        crossing,
                        fields,
                    })
                }
                _ => None,
            };
            doorways.worlds.push(Frontage { doors: first..doorways.nodes.len(), first_node, room });
            first_node += terrain.nodes() as u64;
        }
        doorways
    }

    /// Sorted.
    pub(super) fn in_world(&self, world: WorldId) -> &[u32] {
        &self.nodes[self.worlds[world.0 as usize].doors.clone()]
    }

    pub(in crate::space) fn room(&self, world: WorldId) -> Option<&Room> {
        self.worlds[world.0 as usize].room.as_ref()
    }

    /// A site's number among all the town's.
    pub(in crate::space) fn number(&self, site: Site) -> u64 {
        self.worlds[site.world.0 as usize].first_node + u64::from(site.node)
    }
}

impl Room {
    /// From just outside the door to a node, with nothing in the room blocked.
    pub(in crate::space) fn way_in(&self, atlas: &Atlas, node: u32) -> Option<Length> {
        self.through_door(self.fields(atlas).map(|(inwards, _)| inwards), node)
    }

    /// The same, from a node to just outside.
    pub(in crate::space) fn way_out(&self, atlas: &Atlas, node: u32) -> Option<Length> {
        self.through_door(
            self.fields(atlas).map(|(inwards, outwards)| outwards.as_deref().unwrap_or(inwards)),
            node,
        )
    }

    fn through_door(&self, field: Option<&Field>, node: u32) -> Option<Length> {
        let within = field.map_or(Some(0), |field| Some(field.measure(node)?.length))?;
        Some(within.saturating_add(self.crossing))
    }

    fn fields(&self, atlas: &Atlas) -> Option<&(Field, Option<Box<Field>>)> {
        let flood = || {
            let (graph, search) = (Graph::new(atlas.terrain(self.inside.world))?, &mut Search::default());
            let mut field =
                |sense| Field::new(&graph, self.inside.node, sense, search, 0..graph.nodes() as u32);
            Some((field(Sense::Forwards), (!graph.is_symmetric()).then(|| field(Sense::Backwards).into())))
        };
        self.fields.get_or_init(flood).as_ref()
    }
}
