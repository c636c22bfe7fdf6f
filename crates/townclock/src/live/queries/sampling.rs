//! Looking up where anyone is now, and doing what.

use std::borrow::Cow;

use crate::Error;
use crate::content::{Block, Facing, Placement};
use crate::live::at::to_floats;
use crate::live::{Coordinates, Dot, Frame, Presence, Puppet, State, Status, Town, Whereabouts};
use crate::plan::{Action, Pose, Step};
use crate::space::{Point, WorldId};
use crate::state::{BlockInstance, EntityIx, Origin};
use crate::text::Name;

pub(crate) fn status<'t>(town: &'t Town, id: &str) -> Result<Status<'t>, Error> {
    Ok(town.status_of(town.state.entities.named(id)?))
}

pub(crate) fn whereabouts<'t>(town: &'t Town, id: &str) -> Result<Whereabouts<'t>, Error> {
    let status = status(town, id)?;
    Ok(Whereabouts {
        status,
        inventory: super::inventory(town, id)?.collect(),
        // Only an NPC has these two.
        holds: super::holds(town, id).into_iter().flatten().collect(),
        drift: town.drift(id).unwrap_or_default(),
        dimensions: status.exact.map_or(0, |at| at.dimensions),
    })
}

pub(crate) fn frame(town: &Town) -> Frame<'_> {
    Frame { puppets: town.puppets().collect(), dots: town.dots().map(|(id, at)| Dot { id, at }).collect() }
}

impl Town {
    /// How far a scheduled NPC's puppet was from her true position when it last
    /// [wrote back](Self::place): the puppet's position less hers. It is none if it has not, or if the
    /// two were in different worlds.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn drift(&self, npc: &str) -> Result<Option<[f64; 3]>, Error> {
        Ok(self.presence.drift(self.state.entities.npc_named(npc)?).map(to_floats))
    }

    /// Every puppet as it is now: the one call that a frame needs. It does not allocate once the
    /// routes being walked are known.
    pub fn puppets(&self) -> impl Iterator<Item = Puppet<'_>> {
        let mut offsets = self.offsets();
        self.presence.puppets.keys().filter_map(move |&ix| {
            let offset = offsets.as_mut().map_or([0.0; 3], |offsets| offsets.of(ix));
            self.puppet(ix).map(|puppet| Puppet { offset, ..puppet })
        })
    }

    /// The visible NPCs who are in an overworld with no puppet, and where: the dots for a map.
    pub fn dots(&self) -> impl Iterator<Item = (&str, Coordinates<'_>)> {
        let (context, now) = (self.context(), self.now());
        self.plans.iter().filter_map(move |(npc, day)| {
            let is_dot = |&(world, _): &(WorldId, Point)| !self.content.world(world).interior;
            let (world, point) = day
                .point(context, now)
                .filter(is_dot)
                .filter(|_| !self.presence.has_puppet(npc) && day.is_visible(now))?;
            Some((&**self.state.entities[npc].id(), self.coordinates(world, point)))
        })
    }

    pub(crate) fn puppet(&self, ix: EntityIx) -> Option<Puppet<'_>> {
        let Some(day) = self.plans.day(ix) else {
            return self.whereabouts(ix).map(|(world, point)| Puppet {
                id: self.state.entities[ix].id(),
                at: self.coordinates(world, point),
                state: State::Idle,
                heading: [0.0; 3],
                facing: None,
                animation: None,
                visible: true,
                offset: [0.0; 3],
            });
        };
        let (context, now, plan) = (self.context(), self.now(), day.plan_around(self.now()));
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
            Cow::Owned(_) => day.summary(now).look,
        };
        Some(Puppet {
            id: self.state.entities[ix].id(),
            at: self.coordinates(world, point),
            state: State::of(step),
            heading,
            facing: match direction {
                Some(direction) => Facing::along(direction),
                None => {
                    self.turned_facing(ix, step, (world, point)).or_else(|| context.facing(&plan, index, now))
                }
            },
            animation: look.animation.as_deref(),
            visible: look.visible,
            offset: [0.0; 3],
        })
    }

    pub(crate) fn status_of(&self, ix: EntityIx) -> Status<'_> {
        let (entity, puppet) = (&self.state.entities[ix], self.puppet(ix));
        let summary = self.plans.day(ix).map(|day| day.summary(self.now()));
        let (summary, block) = (summary.as_ref(), summary.as_ref().and_then(|summary| summary.block));
        let of_block = |field: fn(&Block) -> &Option<Name>| block.and_then(|block| field(block).as_deref());
        let presence = match puppet.map(|puppet| puppet.at) {
            None => Presence::Absent,
            Some(at) if self.presence.has_puppet(ix) => Presence::Puppet(at),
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
            source: summary.and_then(|summary| summary.source),
            schedule: summary.and_then(|summary| summary.schedule).map(|id| &**id),
            block: block.map(|block| &*block.id),
            place: summary.and_then(|summary| summary.place).map(|place| &*place.label),
            spot: summary.and_then(|summary| summary.spot),
            activity: summary.and_then(|summary| summary.activity).map(|activity| &**activity),
            tag: of_block(|block| &block.tag),
            tags: block.map_or(&[], |block| &block.tags),
            behavior: of_block(|block| &block.behavior),
            interaction: of_block(|block| &block.interaction),
            dialogue: of_block(|block| &block.dialogue),
            visible: summary.is_none_or(|summary| summary.look.visible),
            animation: summary.and_then(|summary| summary.look.animation.as_deref()),
            facing: puppet.and_then(|puppet| puppet.facing),
            meta: entity.def.meta.as_deref(),
            leader: block.and_then(Block::escort).map(|escort| &*escort.leader),
            portal: summary.and_then(|summary| summary.portal).map(|portal| &*self.content.door(portal).id),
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

impl Puppet<'_> {
    /// Where to draw it: its position plus its offset.
    #[inline]
    pub fn drawn_position(&self) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.at.position[axis] + self.offset[axis])
    }
}

impl State {
    pub(crate) fn of(step: &Step) -> Self {
        match step.action {
            Action::Walk(_) => Self::Walking,
            Action::Stay(_, Pose::Performing) => Self::Performing,
            Action::Stay(_, Pose::Idle) => Self::Idle,
            Action::Stay(_, Pose::Held) => Self::Interrupted,
            Action::Stay(_, Pose::Blocked) => Self::Blocked,
            Action::Wait(..) => Self::Waiting,
            Action::Absent => Self::Absent,
        }
    }
}

pub(crate) fn schedule_id(instance: &BlockInstance) -> Option<&str> {
    if let Origin::Schedule(schedule) = &instance.origin { Some(&schedule.id) } else { None }
}
