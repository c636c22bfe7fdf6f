//! Where several NPCs stand who want one position.

use super::StepBuilder;
use crate::content::Reserve;
use crate::plan::reserve::claim::Assignment;
use crate::space::{Point, Position, RouteScope, UNIT};

impl StepBuilder<'_> {
    /// Gives each of her meetings that reserves no spots her own position in it. Returns `None` if she has none.
    pub(super) fn with_meeting_positions(&self, assignments: &[Assignment]) -> Option<Vec<Assignment>> {
        let position = |assignment: &Assignment| {
            let block = assignment.instance.as_ref()?.block();
            let npcs = &block.meeting.as_ref().filter(|_| block.reserve == Reserve::None)?.npcs;
            let index = npcs.iter().position(|id| id == self.npc.id())?;
            self.positions_round(&assignment.place.as_ref()?.at, npcs.len()).into_iter().nth(index)
        };
        let is_meeting = |assignment: &Assignment| {
            assignment.instance.as_ref().is_some_and(|instance| instance.block().meeting.is_some())
        };
        let placed =
            |assignment: &Assignment| Assignment { beside: position(assignment), ..assignment.clone() };
        assignments.iter().any(is_meeting).then(|| assignments.iter().map(placed).collect())
    }

    /// Returns positions for so many, as near to `centre` as they can be, or fewer if there is no room. Two stand on it
    /// and beside it. More stand round it.
    pub(super) fn positions_round(&self, centre: &Position, count: usize) -> Vec<Position> {
        let is_free = !self.context.content.atlas.is_solid(centre.site);
        let mut positions = Vec::from_iter((is_free && count <= 2).then(|| centre.clone()));
        for radius in 1..=count as i64 {
            if positions.len() >= count {
                break;
            }
            positions.extend(self.ring(centre, radius));
            positions.extend((radius == 1 && is_free && count > 2).then(|| centre.clone()));
        }
        positions.truncate(count);
        positions
    }

    /// The positions on a square round `centre` that are a short walk from it, the nearest first. Sideways comes before
    /// up and down, since sprites hide each other there.
    fn ring(&self, centre: &Position, radius: i64) -> Vec<Position> {
        let atlas = &self.context.content.atlas;
        let (world, middle) = atlas.whereabouts(centre);
        let terrain = atlas.terrain(world);
        let step = if terrain.grid().is_some() { UNIT } else { UNIT * UNIT / terrain.scale as i64 };
        let longest = terrain.length_between(Point::default(), Point { x: 3 * radius * step, y: 0, z: 0 });
        let square =
            (-radius..=radius).flat_map(|across| (-radius..=radius).map(move |along| (across, along)));
        let position = |(across, along): (i64, i64)| {
            let (x, depth) = (middle.x + across * step, along * step);
            let point = match terrain.dimensions() {
                0 => return None,
                2 => Point { x, y: middle.y + depth, ..middle },
                _ => Point { x, z: middle.z + depth, ..middle },
            };
            let at = atlas.locate(world, point).filter(|at| !atlas.is_solid(at.site))?;
            let length = match terrain.grid().is_some() || terrain.mesh().is_some() {
                true => self.context.router.length(centre, &at, self.routing, RouteScope::OwnWorld)?,
                false => terrain.length_between(middle, point),
            };
            (length <= longest).then_some(((length, along.abs(), -along, -across), at))
        };
        let edge = square.filter(|(across, along)| across.abs().max(along.abs()) == radius);
        let mut ring = Vec::from_iter(edge.filter_map(position));
        ring.sort_unstable();
        ring.into_iter().map(|(_, at)| at).collect()
    }
}
