//! What a search through time needs to know of the portals that keep a timetable.

use smallvec::SmallVec;

use super::{CachedLength, Router};
use crate::space::overlay::links;
use crate::space::route_builder::Endpoints;
use crate::space::{Length, Link, Offsite, Position, RouteScope, RoutingState, Site, WorldId};

/// The best route as it would be if every timed link stood open.
pub(crate) struct TimedLinks {
    pub length: Length,
    /// The timed links that it takes, each with the length walked before it.
    pub links: SmallVec<[(Link, Length); 2]>,
    /// Whether each of those is the door of a room at one of its ends, so that every other route takes it too.
    pub are_unavoidable: bool,
    /// Whether the last of them is the door of the room in which it ends.
    pub ends_at_a_timed_room: bool,
}

impl Router {
    pub(crate) fn has_timed_links(&self) -> bool {
        self.has_timed_links
    }

    /// Returns `None` if there is no route at any hour. For most routes it costs what [`Router::length`] does.
    pub(crate) fn timed_links(
        &self,
        from: &Position,
        to: &Position,
        routing: &RoutingState,
    ) -> Option<TimedLinks> {
        if !self.has_timed_links {
            let length = self.length(from, to, routing, RouteScope::Anywhere)?;
            return Some(TimedLinks {
                length,
                links: SmallVec::new(),
                are_unavoidable: true,
                ends_at_a_timed_room: false,
            });
        }
        let ends = Endpoints::new(from, to);
        let outdoors = self.step_outside(ends, routing, RouteScope::Anywhere)?;
        let measure = || {
            let length = self.measure_between(outdoors.ends, routing, RouteScope::Anywhere)?.length;
            let is_timed = self.links_between(outdoors.ends, routing)?.iter().any(|link| link.is_timed);
            Some(length.min(Length::MAX / 2) * 2 + u64::from(is_timed))
        };
        let flagged = self.cached_length(outdoors.ends, routing, CachedLength::WithTimedFlag, measure)?;
        let lead = from.off.as_deref().map_or(0, Offsite::length);
        let mut links = SmallVec::new();
        let mut walked = lead;
        if let Some((room, length)) = outdoors.rooms[0] {
            walked = walked.saturating_add(length);
            if room.outwards.is_timed {
                links.push((room.outwards, walked - room.outwards.length));
            }
        }
        let unavoidable = links.len();
        if flagged % 2 == 1 {
            self.find_timed_links(outdoors.ends, routing, walked, &mut links)?;
        }
        let are_unavoidable = links.len() == unavoidable;
        let last_door = outdoors.rooms[1].map(|(room, _)| room.inwards).filter(|door| door.is_timed);
        if let Some(door) = last_door {
            links.push((door, walked.saturating_add(flagged / 2)));
        }
        let length =
            (flagged / 2).saturating_add(outdoors.indoors()).saturating_add(ends.offsite_measure().length);
        Some(TimedLinks { length, links, are_unavoidable, ends_at_a_timed_room: last_door.is_some() })
    }

    /// Lists the open timed links that a journey between two worlds may take. Unless `may_gain_by_detour`, it leaves
    /// out those of any building that costs no less to go through than to go round.
    pub(crate) fn timed_links_between(
        &self,
        ends: [WorldId; 2],
        routing: &RoutingState,
        may_gain_by_detour: bool,
    ) -> SmallVec<[Link; 4]> {
        let [first, last] =
            ends.map(|world| self.local.portal_index().room(world).filter(|_| ends[0] != ends[1]));
        let doors = first.map(|room| room.outwards).into_iter().chain(last.map(|room| room.inwards));
        let is_on_the_way = |link: &Link| {
            may_gain_by_detour
                || [link.from, link.to].iter().all(|end| self.may_enter(end.world, ends, routing))
        };
        let mut links: SmallVec<[Link; 4]> = doors
            .filter(|link| link.is_timed)
            .chain(self.through_links().iter().copied().filter(is_on_the_way))
            .collect();
        links.dedup();
        links.retain(|link| !routing.is_closed(link.passage.portal) && !routing.blocked.contains(link.to));
        links
    }

    /// Adds the timed links of the best route between two sites, before which `walked` has been walked.
    fn find_timed_links(
        &self,
        ends: Endpoints,
        routing: &RoutingState,
        mut walked: Length,
        found: &mut SmallVec<[(Link, Length); 2]>,
    ) -> Option<()> {
        let links = self.links_between(ends, routing)?;
        let Some(last) = links.iter().rposition(|link| link.is_timed) else { return Some(()) };
        let (mut here, mut within) = (ends.from, ends.within[0]);
        for link in &links[..=last] {
            let walk = Endpoints::between([here, link.from]).at([within.take(), None]);
            let walk = self.measure_between(walk, routing, RouteScope::OwnWorld)?;
            walked = walked.saturating_add(walk.length);
            found.extend(link.is_timed.then_some((*link, walked)));
            (here, walked) = (link.to, walked.saturating_add(link.length));
        }
        Some(())
    }

    fn links_between(&self, ends: Endpoints, routing: &RoutingState) -> Option<SmallVec<[Link; 8]>> {
        let passages = self.with_obstacles(routing, |obstacles| {
            self.passages(ends, routing, RouteScope::Anywhere, obstacles)
        })?;
        Some(passages.iter().map(|passage| passage.link(&self.atlas)).collect())
    }

    fn through_links(&self) -> &[Link] {
        self.through_links.get_or_init(|| {
            let is_room = |site: Site| self.local.portal_index().room(site.world).is_some();
            let mut all = links(&self.atlas);
            all.retain(|link| link.is_timed && !is_room(link.from) && !is_room(link.to));
            all
        })
    }
}
