//! Turning an NPC who stands toward someone or something.

use crate::content::{Block, Facing, FacingTarget};
use crate::live::Town;
use crate::plan::{Pose, Step};
use crate::space::{Point, WorldId};
use crate::state::EntityIx;

impl Step {
    /// Whether the way that she faces may change while her day does not.
    pub(crate) fn may_turn(&self) -> bool {
        let turns = |block: &Block| {
            block.escort().is_some()
                || block.meeting.is_some()
                || matches!(block.facing.as_deref(), Some(FacingTarget::Entity(_)))
        };
        self.is_held() || self.pose() == Some(Pose::Performing) && self.block().is_some_and(turns)
    }
}

impl Town {
    /// The way that she faces at `here`, if the host, her block, her leader or her meeting turns her.
    pub(super) fn turned_facing(&self, npc: EntityIx, step: &Step, here: (WorldId, Point)) -> Option<Facing> {
        let entities = &self.state.entities;
        let entity = |id: &str| self.whereabouts(entities.carrier(id)?);
        let toward = |(world, point): (WorldId, Point)| {
            let terrain = self.content.atlas.terrain(world);
            (world == here.0).then(|| terrain.drawn(point).minus(terrain.drawn(here.1)))
        };
        let block = step.block().filter(|_| step.pose() == Some(Pose::Performing));
        let target = match step.is_held() {
            true => entities[npc].holds.as_ref()?.facing.as_ref().map(|(_, target)| target),
            false => block?.facing.as_deref(),
        };
        let direction = match target {
            Some(FacingTarget::Direction(facing)) => return step.is_held().then_some(*facing),
            Some(FacingTarget::Entity(id)) => toward(entity(id)?),
            Some(&FacingTarget::Point(world, point)) => toward((world, point)),
            Some(FacingTarget::Binding(name)) => {
                toward(self.content.atlas.whereabouts(&entities[npc].binding(name)?.at))
            }
            None => match block?.escort() {
                Some(escort) => toward(entity(&escort.leader)?),
                None => {
                    let meeting = step.meeting()?;
                    let has_come = |&other: &EntityIx| self.is_at_meeting(other, meeting);
                    let others = meeting.npcs.iter().filter_map(|id| entities.find(id)).filter(has_come);
                    let ways = others.filter_map(|other| toward(self.whereabouts(other)?));
                    ways.reduce(|sum, way| Point { x: sum.x + way.x, y: sum.y + way.y, z: sum.z + way.z })
                }
            },
        };
        Facing::along(direction?)
    }
}
