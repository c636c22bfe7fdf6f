//! Looking up where anyone is now, and doing what.

use std::borrow::Cow;

use super::at::to_floats;
use super::{Coordinates, Presence, Puppet, State, Status, Town};
use crate::Error;
use crate::content::{Block, Facing, Placement};
use crate::space::{Point, WorldId};
use crate::state::{Duty, EntityIx, Origin};
use crate::text::Name;

impl Town {
    /// Where an NPC or another entity is now, and doing what.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn status(&self, id: &str) -> Result<Status<'_>, Error> {
        Ok(self.status_of(self.state.entities.named(id)?))
    }

    /// Every puppet as it is now: the one call that a frame needs. It does not allocate once the
    /// routes being walked are known.
    pub fn puppets(&self) -> impl Iterator<Item = Puppet<'_>> {
        self.watch.puppets.keys().filter_map(|&ix| self.puppet(ix))
    }

    /// The NPCs who are in an overworld with no puppet, and where: the dots for a map.
    pub fn dots(&self) -> impl Iterator<Item = (&str, Coordinates<'_>)> {
        let (context, now) = (self.context(), self.now());
        self.plans.iter().filter_map(move |(npc, day)| {
            let is_dot = |&(world, _): &(WorldId, Point)| !self.content.world(world).interior;
            let (world, point) =
                day.point(context, now).filter(is_dot).filter(|_| !self.watch.has_puppet(npc))?;
            Some((&**self.state.entities[npc].id(), self.coordinates(world, point)))
        })
    }

    pub(super) fn puppet(&self, ix: EntityIx) -> Option<Puppet<'_>> {
        let Some(day) = self.plans.day(ix) else {
            return self.whereabouts(ix).map(|(world, point)| Puppet {
                id: self.state.entities[ix].id(),
                at: self.coordinates(world, point),
                state: State::Idle,
                heading: [0.0; 3],
                facing: None,
                animation: None,
                visible: true,
            });
        };
        let (context, now, plan) = (self.context(), self.now(), day.plan());
        let index = plan.index_at(now);
        let step = &plan.steps[index];
        let (world, point) = context.point(step, now)?;
        let direction = context.heading(step, now);
        let heading = direction.map_or([0.0; 3], |direction| {
            let length = to_floats(direction).iter().map(|part| part * part).sum::<f64>().sqrt();
            to_floats(direction).map(|part| if length > 0.0 { part / length } else { 0.0 })
        });
        let look = match &plan {
            Cow::Borrowed(plan) => &plan.steps[index].look,
            Cow::Owned(_) => day.glimpse(now).look,
        };
        Some(Puppet {
            id: self.state.entities[ix].id(),
            at: self.coordinates(world, point),
            state: State::of(step),
            heading,
            facing: direction.map_or_else(|| context.facing(&plan, index, now), Facing::along),
            animation: look.animation.as_deref(),
            visible: look.visible,
        })
    }

    pub(crate) fn status_of(&self, ix: EntityIx) -> Status<'_> {
        let (entity, puppet) = (&self.state.entities[ix], self.puppet(ix));
        let glimpse = self.plans.day(ix).map(|day| day.glimpse(self.now()));
        let (glimpse, block) = (glimpse.as_ref(), glimpse.as_ref().and_then(|glimpse| glimpse.block));
        let of_block = |field: fn(&Block) -> &Option<Name>| block.and_then(|block| field(block).as_deref());
        let presence = match puppet.map(|puppet| puppet.at) {
            None => Presence::Absent,
            Some(at) if self.watch.has_puppet(ix) => Presence::Puppet(at),
            Some(at) if self.content.world(self.content.world_ids[at.world]).interior => {
                Presence::Inside(at.world)
            }
            Some(at) => Presence::Distant(at),
        };
        Status {
            id: entity.id(),
            name: entity.def.name.as_ref().unwrap_or(entity.id()),
            state: puppet.map_or(State::Absent, |puppet| puppet.state),
            presence,
            exact: puppet.map(|puppet| puppet.at),
            in_inventory_of: if let Placement::In(holder) = &entity.placement { Some(holder) } else { None },
            source: glimpse.and_then(|glimpse| glimpse.source),
            schedule: glimpse.and_then(|glimpse| glimpse.schedule).map(|id| &**id),
            block: block.map(|block| &*block.id),
            place: glimpse.and_then(|glimpse| glimpse.place).map(|place| &*place.label),
            spot: glimpse.and_then(|glimpse| glimpse.spot),
            activity: of_block(|block| &block.activity),
            tag: of_block(|block| &block.tag),
            tags: block.map_or(&[], |block| &block.tags),
            behavior: of_block(|block| &block.behavior),
            interaction: of_block(|block| &block.interaction),
            dialogue: of_block(|block| &block.dialogue),
            visible: glimpse.is_none_or(|glimpse| glimpse.look.visible),
            animation: glimpse.and_then(|glimpse| glimpse.look.animation.as_deref()),
            facing: puppet.and_then(|puppet| puppet.facing),
            meta: entity.def.meta.as_deref(),
        }
    }

    pub(crate) fn coordinates(&self, world: WorldId, point: Point) -> Coordinates<'_> {
        Coordinates {
            world: &self.content.world(world).id,
            position: to_floats(point),
            dimensions: self.content.dimensions(world),
        }
    }
}

pub(super) fn schedule_id(duty: &Duty) -> Option<&str> {
    if let Origin::Schedule(schedule) = &duty.origin { Some(&schedule.id) } else { None }
}
