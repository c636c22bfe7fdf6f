//! The arguments of commands that have several parts.

use crate::text::{Json, Name};

/// A request to [interrupt](crate::Town::interrupt) an NPC.
#[derive(Clone, Debug)]
#[must_use]
pub struct Hold {
    pub(crate) name: Name,
    pub(crate) priority: Option<u32>,
    pub(crate) force: bool,
    pub(crate) minutes: Option<u32>,
    pub(crate) is_transient: bool,
}

impl Hold {
    /// The name of a hold that was given none.
    pub const DEFAULT_NAME: &'static str = "default";

    /// A hold by this name, which [`release`](crate::Town::release) takes to end it.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), priority: None, force: false, minutes: None, is_transient: false }
    }

    /// Lets a block of a higher priority than this refuse the request.
    pub fn priority(mut self, priority: u32) -> Self {
        self.priority = Some(priority);
        self
    }

    /// Has it end by itself after so many game minutes, unless it is released sooner.
    pub fn minutes(mut self, minutes: u32) -> Self {
        self.minutes = Some(minutes);
        self
    }

    /// Marks it as one that only running code will release, such as a talk. A save keeps the mark, so that
    /// [`end_transient_holds`](crate::Town::end_transient_holds) can end it after a load.
    pub fn transient(mut self) -> Self {
        self.is_transient = true;
        self
    }

    /// Interrupts her whatever her block's policy and priority.
    pub fn force(mut self) -> Self {
        self.force = true;
        self
    }
}

impl Default for Hold {
    fn default() -> Self {
        Self::named(Self::DEFAULT_NAME)
    }
}

/// A world that the host draws, or a part of one. Entities within it get puppets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Observer<'a> {
    pub(crate) world: &'a str,
    pub(crate) circle: Option<([f64; 3], f64)>,
}

impl<'a> Observer<'a> {
    /// Covers a whole world.
    pub fn of(world: &'a str) -> Self {
        Self { world, circle: None }
    }

    /// Covers only what is within `radius` of `position`, in the world's coordinates. A puppet stays
    /// until it is a tenth farther away (at least 1), so that none flickers on the edge.
    pub fn within(mut self, position: [f64; 3], radius: f64) -> Self {
        self.circle = Some((position, radius));
        self
    }
}

/// A JSON object: the fields of an override or an entity, or a line of a script and its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Object(pub(crate) Json);
