//! Takes the parts that lie in rooms off a route's ends, so that all routes between the same two doors share the rest.

use super::{Router, is_usable};
use crate::space::local::Room;
use crate::space::overlay::ObstacleIndex;
use crate::space::route_builder::Endpoints;
use crate::space::{Length, Link, Point, RouteScope, RoutingState, Site};

/// A route's two ends, moved out of any rooms that they are in.
#[derive(Clone, Copy)]
pub(super) struct Outdoors<'a> {
    pub ends: Endpoints<'a>,
    /// The room that it leaves and the room that it enters, each with the length that this leaves out.
    pub rooms: [Option<(&'a Room, Length)>; 2],
}

impl Outdoors<'_> {
    pub(super) fn indoors(&self) -> Length {
        self.rooms.iter().flatten().fold(0, |sum, (_, length)| sum.saturating_add(*length))
    }
}

impl Router {
    /// Moves each end that is in a room to just outside its door. Returns `None` if such a door cannot be used.
    pub(super) fn step_outside<'a>(
        &'a self,
        ends: Endpoints<'a>,
        routing: &RoutingState,
        roam: RouteScope,
    ) -> Option<Outdoors<'a>> {
        let room = |world| self.local.portal_index().room(world).filter(|_| !routing.blocked.touches(world));
        let is_open = |link: &Link| is_usable(link, routing, roam);
        let (Endpoints { mut from, mut to, mut within, .. }, mut rooms) = (ends, [None; 2]);
        if let Some(room) = room(from.world).filter(|_| from.world != to.world) {
            (is_open(&room.outwards) && !routing.blocked.contains(room.outwards.to)).then_some(())?;
            let length = match self.is_in_fields(from) {
                true => room.way_out(&self.atlas, from.node),
                false => {
                    self.search_room(&room.outwards, [from, room.outwards.from], [within[0].take(), None])
                }
            };
            (rooms[0], from) = (Some((room, length?)), room.outwards.to);
        }
        if let Some(room) = room(to.world).filter(|_| from.world != to.world) {
            is_open(&room.inwards).then_some(())?;
            let length = match self.is_in_fields(to) {
                true => room.way_in(&self.atlas, to.node),
                false => self.search_room(&room.inwards, [room.inwards.to, to], [None, within[1].take()]),
            };
            (rooms[1], to) = (Some((room, length?)), room.inwards.from);
        }
        Some(Outdoors { ends: Endpoints::between([from, to]).at(within), rooms })
    }

    /// Whether a room's distance fields would have this site.
    #[inline]
    fn is_in_fields(&self, site: Site) -> bool {
        !(self.local.is_mesh(site.world) || self.has_solids && self.atlas.is_solid(site))
    }

    /// The length of a walk in a room, and of its door.
    fn search_room(&self, door: &Link, ends: [Site; 2], within: [Option<&Point>; 2]) -> Option<Length> {
        let pair = Endpoints::between(ends).at(within).pair(ObstacleIndex::NONE);
        Some(
            self.with_scratch(|scratch| self.local.measure(pair, &mut scratch.local))?
                .length
                .saturating_add(door.length),
        )
    }
}
