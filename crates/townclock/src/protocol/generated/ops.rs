// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! Commands, queries and their answers as values, and the handler of each.

#![allow(missing_docs, reason = "each is as the method or the op of its name")]

use std::borrow::Cow;
use std::sync::Arc;

use crate::Error;
use crate::content::Value;
use crate::inspect::Why;
use crate::live::{At, Step, Town, records::*};
use crate::protocol::{Object, handlers};
use crate::time::Moment;
use crate::words::*;

#[derive(Clone, Debug, PartialEq)]
pub enum Command<'a> {
    Advance {
        to: Moment,
    },
    Jump {
        to: Moment,
    },
    Set {
        values: Vec<(&'a str, Value)>,
        id: Option<&'a str>,
    },
    Override {
        npc: &'a str,
        source: Source,
        from: Option<Moment>,
        until: Option<Moment>,
        what: Object,
    },
    Clear {
        npc: &'a str,
        source: Source,
    },
    Bind {
        npc: &'a str,
        name: &'a str,
        at: At<'a>,
    },
    Interrupt {
        npc: &'a str,
        hold: Option<&'a str>,
        priority: Option<u32>,
        force: bool,
        minutes: Option<u32>,
        transient: bool,
    },
    Release {
        npc: &'a str,
        hold: Option<&'a str>,
        at: Option<At<'a>>,
    },
    Face {
        npc: &'a str,
        toward: Option<&'a str>,
        facing: Option<Facing>,
    },
    EndTransientHolds,
    Resync {
        npc: &'a str,
        at: At<'a>,
    },
    Block {
        at: At<'a>,
    },
    Unblock {
        at: At<'a>,
    },
    Patch {
        id: &'a str,
        fields: Object,
    },
    Unpatch {
        id: &'a str,
    },
    Create {
        to: Option<&'a str>,
        entity: Object,
    },
    Remove {
        id: &'a str,
    },
    Place {
        id: &'a str,
        at: At<'a>,
    },
    Give {
        id: &'a str,
        to: &'a str,
    },
    Observe {
        id: &'a str,
        world: &'a str,
        position: Option<[f64; 3]>,
        radius: Option<f64>,
    },
    Unobserve {
        id: &'a str,
    },
    Follow {
        npc: &'a str,
    },
    Unfollow {
        npc: &'a str,
    },
    SpacePuppets {
        is_spaced: bool,
    },
    Load {
        path: Option<&'a str>,
        data: Option<Cow<'a, [u8]>>,
    },
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "answers are not stored")]
pub enum CommandAnswer {
    Done,
    Clear(bool),
    Create(Arc<str>),
    Load(LoadReport),
}

impl Command<'_> {
    pub(in crate::protocol) fn run(&self, town: &mut Town) -> Result<CommandAnswer, Error> {
        Ok(match self {
            Self::Advance { to } => {
                handlers::advance(town, *to)?;
                CommandAnswer::Done
            }
            Self::Jump { to } => {
                handlers::jump(town, *to)?;
                CommandAnswer::Done
            }
            Self::Set { values, id } => {
                handlers::set(town, values, *id)?;
                CommandAnswer::Done
            }
            Self::Override { npc, source, from, until, what } => {
                handlers::set_override(town, npc, *source, *from, *until, what)?;
                CommandAnswer::Done
            }
            Self::Clear { npc, source } => {
                CommandAnswer::Clear(handlers::clear_override(town, npc, *source)?)
            }
            Self::Bind { npc, name, at } => {
                handlers::bind(town, npc, name, *at)?;
                CommandAnswer::Done
            }
            Self::Interrupt { npc, hold, priority, force, minutes, transient } => {
                handlers::interrupt(town, npc, *hold, *priority, *force, *minutes, *transient)?;
                CommandAnswer::Done
            }
            Self::Release { npc, hold, at } => {
                handlers::release(town, npc, *hold, *at)?;
                CommandAnswer::Done
            }
            Self::Face { npc, toward, facing } => {
                handlers::face(town, npc, *toward, *facing)?;
                CommandAnswer::Done
            }
            Self::EndTransientHolds => {
                handlers::end_transient_holds(town);
                CommandAnswer::Done
            }
            Self::Resync { npc, at } => {
                handlers::resync(town, npc, *at)?;
                CommandAnswer::Done
            }
            Self::Block { at } => {
                handlers::block(town, *at)?;
                CommandAnswer::Done
            }
            Self::Unblock { at } => {
                handlers::unblock(town, *at)?;
                CommandAnswer::Done
            }
            Self::Patch { id, fields } => {
                handlers::patch(town, id, fields)?;
                CommandAnswer::Done
            }
            Self::Unpatch { id } => {
                handlers::unpatch(town, id)?;
                CommandAnswer::Done
            }
            Self::Create { to, entity } => CommandAnswer::Create(handlers::create(town, *to, entity)?),
            Self::Remove { id } => {
                handlers::remove(town, id)?;
                CommandAnswer::Done
            }
            Self::Place { id, at } => {
                handlers::place(town, id, *at)?;
                CommandAnswer::Done
            }
            Self::Give { id, to } => {
                handlers::give(town, id, to)?;
                CommandAnswer::Done
            }
            Self::Observe { id, world, position, radius } => {
                handlers::observe(town, id, world, *position, *radius)?;
                CommandAnswer::Done
            }
            Self::Unobserve { id } => {
                handlers::unobserve(town, id)?;
                CommandAnswer::Done
            }
            Self::Follow { npc } => {
                handlers::follow(town, npc)?;
                CommandAnswer::Done
            }
            Self::Unfollow { npc } => {
                handlers::unfollow(town, npc)?;
                CommandAnswer::Done
            }
            Self::SpacePuppets { is_spaced } => {
                handlers::space_puppets(town, *is_spaced);
                CommandAnswer::Done
            }
            Self::Load { path, data } => CommandAnswer::Load(handlers::load(town, *path, data.as_deref())?),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Query<'a> {
    Where {
        id: &'a str,
    },
    Day {
        npc: &'a str,
    },
    Why {
        npc: &'a str,
        time: Option<Moment>,
    },
    Find {
        npc: Option<&'a str>,
        at: Option<&'a str>,
        meets: Option<&'a str>,
        distance: Option<f64>,
        staffed: Option<&'a str>,
        activity: Option<&'a str>,
        from: Option<Moment>,
        to: Option<Moment>,
    },
    Tags {
        id: Option<&'a str>,
    },
    Tagged {
        tag: &'a str,
    },
    Worlds,
    Places {
        world: Option<&'a str>,
    },
    Spots {
        at: At<'a>,
    },
    Portals {
        world: Option<&'a str>,
        npc: Option<&'a str>,
    },
    Portal {
        id: &'a str,
        npc: Option<&'a str>,
    },
    BlockedCells {
        world: Option<&'a str>,
    },
    CanStand {
        at: At<'a>,
    },
    Route {
        from: At<'a>,
        to: At<'a>,
        npc: Option<&'a str>,
        time: Option<Moment>,
    },
    Get {
        id: Option<&'a str>,
    },
    Appearances {
        minutes: u32,
    },
    Patches,
    PatchContent {
        id: &'a str,
    },
    Puppets,
    Save {
        path: Option<&'a str>,
    },
    Hash,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "answers are not stored")]
pub enum QueryAnswer<'a> {
    Where(Whereabouts<'a>),
    Day(Vec<Step<'a>>),
    Why(Why),
    Find(Vec<Spell>),
    Tags(Vec<&'a str>),
    Tagged(Vec<&'a str>),
    Worlds(Vec<&'a str>),
    Places(Vec<PlaceInfo<'a>>),
    Spots(Vec<LocationInfo<'a>>),
    Portals(Vec<PortalInfo<'a>>),
    Portal(PortalTimes),
    BlockedCells(Vec<LocationInfo<'a>>),
    CanStand(bool),
    Route(RouteAnswer),
    Get(Variables<'a>),
    Appearances(Vec<Appearance<'a>>),
    Patches(Vec<&'a str>),
    PatchContent(&'a str),
    Puppets(Frame<'a>),
    Save(Saved),
    Hash(u64),
}

impl Query<'_> {
    pub fn run<'t>(&self, town: &'t Town) -> Result<QueryAnswer<'t>, Error> {
        Ok(match self {
            Self::Where { id } => QueryAnswer::Where(handlers::whereabouts(town, id)?),
            Self::Day { npc } => QueryAnswer::Day(handlers::day(town, npc)?.collect()),
            Self::Why { npc, time } => QueryAnswer::Why(handlers::why(town, npc, *time)?),
            Self::Find { npc, at, meets, distance, staffed, activity, from, to } => QueryAnswer::Find(
                handlers::find(town, *npc, *at, *meets, *distance, *staffed, *activity, *from, *to)?,
            ),
            Self::Tags { id } => QueryAnswer::Tags(handlers::tags(town, *id)?.collect()),
            Self::Tagged { tag } => QueryAnswer::Tagged(handlers::tagged(town, tag).collect()),
            Self::Worlds => QueryAnswer::Worlds(handlers::worlds(town).collect()),
            Self::Places { world } => QueryAnswer::Places(handlers::places(town, *world)?.collect()),
            Self::Spots { at } => QueryAnswer::Spots(handlers::spots(town, *at)?),
            Self::Portals { world, npc } => {
                QueryAnswer::Portals(handlers::portals(town, *world, *npc)?.collect())
            }
            Self::Portal { id, npc } => QueryAnswer::Portal(handlers::portal(town, id, *npc)?),
            Self::BlockedCells { world } => {
                QueryAnswer::BlockedCells(handlers::blocked_cells(town, *world)?.collect())
            }
            Self::CanStand { at } => QueryAnswer::CanStand(handlers::can_stand(town, *at)),
            Self::Route { from, to, npc, time } => {
                QueryAnswer::Route(handlers::route_answer(town, *from, *to, *npc, *time)?)
            }
            Self::Get { id } => QueryAnswer::Get(handlers::get(town, *id)?),
            Self::Appearances { minutes } => {
                QueryAnswer::Appearances(handlers::appearances(town, *minutes).collect())
            }
            Self::Patches => QueryAnswer::Patches(handlers::patches(town).collect()),
            Self::PatchContent { id } => QueryAnswer::PatchContent(handlers::patch_content(town, id)?),
            Self::Puppets => QueryAnswer::Puppets(handlers::frame(town)),
            Self::Save { path } => QueryAnswer::Save(handlers::save(town, *path)?),
            Self::Hash => QueryAnswer::Hash(handlers::hash(town)),
        })
    }
}
