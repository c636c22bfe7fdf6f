//! Where anyone is, and doing what.

use std::borrow::Cow;
use std::sync::Arc;

use super::Town;
use super::at::to_floats;
use crate::Error;
use crate::content::{Block, Facing, Placement, Source};
use crate::plan::{Action, Pose, Step};
use crate::space::{Point, WorldId};
use crate::state::{Duty, EntityIx, Origin};
use crate::text::Name;

/// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Status<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its name, or else its id.
    pub name: &'a str,
    /// What it is doing. An entity that no schedule moves is idle, or absent if it has no position.
    pub state: State,
    /// As much of where it is as a player could know.
    pub presence: Presence<'a>,
    /// Exactly where it is, even indoors and unobserved; none if it is absent or held.
    pub exact: Option<Coordinates<'a>>,
    /// The entity whose inventory holds it.
    pub held_by: Option<&'a str>,
    /// The source of the block in force; none in a gap.
    pub source: Option<Source>,
    /// The id of the schedule or event that the block is from; none for an override's.
    pub schedule: Option<&'a str>,
    /// The block's id.
    pub block: Option<&'a str>,
    /// Where the block sends her, as a location: `bakery/oven`.
    pub place: Option<&'a str>,
    /// The index of the spot that she has at that place, if the block reserves one.
    pub spot: Option<u32>,
    /// The block's `activity`.
    pub activity: Option<&'a str>,
    /// The block's `tag`.
    pub tag: Option<&'a str>,
    /// The block's `tags`.
    pub tags: &'a [Arc<str>],
    /// The block's `behavior`.
    pub behavior: Option<&'a str>,
    /// The block's `interaction`.
    pub interaction: Option<&'a str>,
    /// The block's pool of dialogue.
    pub dialogue: Option<&'a str>,
    /// Whether hooks have left her visible.
    pub visible: bool,
    /// The animation that hooks have set.
    pub animation: Option<&'a str>,
    /// The way she walks; at her place the block's or the place's facing; else the way she last walked.
    pub facing: Option<Facing>,
    /// The host's own data about it, as JSON.
    pub meta: Option<&'a str>,
}

/// What an entity is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// On her way, or between two stops of a stroll or a patrol.
    Walking,
    /// At her block's place.
    Performing,
    /// Standing with nothing to do: in a gap, or with no spot.
    Idle,
    /// Handed to the host.
    Interrupted,
    /// With no way to her block's place.
    Blocked,
    /// In no world.
    Absent,
}

/// Where an entity is, as far as the game should show.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Presence<'a> {
    /// An observer covers it.
    Puppet(Coordinates<'a>),
    /// In an overworld with no puppet: a dot on the map.
    Distant(Coordinates<'a>),
    /// In this interior with no puppet: a place and an activity, but no dot.
    Inside(&'a str),
    /// In no world: absent, or in an inventory.
    Absent,
}

/// A point in a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coordinates<'a> {
    /// The world's id.
    pub world: &'a str,
    /// On a grid, cell (3, 4) is `[3, 4, 0]`. In a world with no geometry, all is at the origin.
    pub position: [f64; 3],
    /// How many of the three numbers mean something: 2 on a grid, 3 in a network, 0 with no geometry.
    pub dimensions: u8,
}

/// What a host needs to draw one entity in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puppet<'a> {
    /// The entity's id.
    pub id: &'a str,
    /// Where it is.
    pub at: Coordinates<'a>,
    /// What it is doing.
    pub state: State,
    /// The direction in which it walks, of length 1; all zero when it stands.
    pub heading: [f64; 3],
    /// As [`Status::facing`].
    pub facing: Option<Facing>,
    /// The animation that hooks have set.
    pub animation: Option<&'a str>,
    /// Whether hooks have left it visible.
    pub visible: bool,
}

impl State {
    /// The word for it in scripts, such as `walking`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Walking => "walking",
            Self::Performing => "performing",
            Self::Idle => "idle",
            Self::Interrupted => "interrupted",
            Self::Blocked => "blocked",
            Self::Absent => "absent",
        }
    }

    pub(crate) fn of(step: &Step) -> Self {
        match step.action {
            Action::Walk(_) => Self::Walking,
            Action::Stay(_, Pose::Performing) => Self::Performing,
            Action::Stay(_, Pose::Idle) => Self::Idle,
            Action::Stay(_, Pose::Held) => Self::Interrupted,
            Action::Stay(_, Pose::Blocked) => Self::Blocked,
            Action::Absent => Self::Absent,
        }
    }
}

impl Presence<'_> {
    /// The word for it in scripts: `puppet`, `distant`, `inside` or `absent`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Puppet(_) => "puppet",
            Self::Distant(_) => "distant",
            Self::Inside(_) => "inside",
            Self::Absent => "absent",
        }
    }
}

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
            held_by: if let Placement::In(holder) = &entity.placement { Some(holder) } else { None },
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
