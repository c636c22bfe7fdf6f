//! What can be reached from where. Most of these questions need no search.

use super::{Router, RouterScratch};
use crate::space::overlay::{Goal, ObstacleIndex};
use crate::space::route_builder::Endpoints;
use crate::space::{PortalId, Position, RouteScope, RoutingState, WorldId};

impl Router {
    /// Whether there is any route.
    pub(crate) fn reaches(&self, from: &Position, to: &Position, routing: &RoutingState) -> bool {
        // All the points of an area reach what its own does.
        let Endpoints { from, to, .. } = Endpoints::new(from, to);
        let Some(outdoors) = self.step_outside(Endpoints::between([from, to]), routing, RouteScope::Anywhere)
        else {
            return false;
        };
        self.with_obstacles(routing, |obstacles| {
            // All questions between the same two regions share one answer.
            let [from, to] = [outdoors.ends.from, outdoors.ends.to].map(|site| {
                match obstacles.of(site.world).nodes.is_empty() {
                    true => self.local.representative(site),
                    false => site,
                }
            });
            let walks = |scratch: &mut RouterScratch| {
                self.local.reaches(obstacles.pair(from, to), &mut scratch.local)
            };
            from == to
                || from.world == to.world && self.with_scratch(walks)
                || match self.overlay().is_dense {
                    true => self.length(&from.into(), &to.into(), routing, RouteScope::Anywhere).is_some(),
                    false => self
                        .trip(Endpoints::between([from, to]), Goal::Any, routing, obstacles, |_| ())
                        .is_some(),
                }
        })
    }

    /// Whether each end of a portal can be reached from the other.
    pub(crate) fn has_way_round(&self, portal: PortalId, routing: &RoutingState) -> bool {
        let portal = self.atlas.portals()[portal.0 as usize];
        let (from, to) = (portal.from.into(), portal.to.into());
        self.reaches(&from, &to, routing) && self.reaches(&to, &from, routing)
    }

    /// Whether a portal is the one door of a small world.
    pub(crate) fn leads_to_a_room(&self, portal: PortalId) -> bool {
        let portal = self.atlas.portals()[portal.0 as usize];
        [portal.from, portal.to].iter().any(|end| self.local.portal_index().room(end.world).is_some())
    }

    /// Returns the indexes of the spots that cannot be reached. The spots must all be in one world.
    pub(crate) fn out_of_reach(
        &self,
        from: &Position,
        spots: &[Position],
        routing: &RoutingState,
    ) -> Vec<u32> {
        if let Some(spot) = spots.first()
            && self.local.is_one_region(spot.site.world)
            && !routing.blocked.touches(spot.site.world)
        {
            return if self.reaches(from, spot, routing) {
                Vec::new()
            } else {
                (0..spots.len() as u32).collect()
            };
        }
        // Neighbouring spots mostly lie in one region, and then share one answer.
        let mut last = None;
        let mut reaches = |spot: &Position| {
            let is_plain = spot.off.is_none() && !routing.blocked.touches(spot.site.world);
            let region = (is_plain && spots.len() > 1).then(|| self.local.representative(spot.site));
            let known = last.filter(|&(other, _)| region.is_some() && region == other);
            let answer = known.map_or_else(|| self.reaches(from, spot, routing), |(_, answer)| answer);
            last = Some((region, answer));
            answer
        };
        (0..).zip(spots).filter(|(_, spot)| !reaches(spot)).map(|(index, _)| index).collect()
    }

    /// Whether a best route between two worlds could enter this one. It needs no search.
    pub(crate) fn may_enter(&self, world: WorldId, ends: [WorldId; 2], routing: &RoutingState) -> bool {
        ends.contains(&world)
            || self.overlay().may_pass(world, ends)
            || self.with_obstacles(routing, ObstacleIndex::unprunes_branches)
    }
}
