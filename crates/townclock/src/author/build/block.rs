//! A schedule's blocks.

use super::Hook;
use super::object::{JsonObject, number, point, texts, word};
use crate::author::schema::fields::{INTERRUPTS, RESERVES, TIMINGS};
use crate::text::Json;
use crate::{Facing, Interrupt, Reserve, Timing};

/// One stretch of a day: where to be, and what to do there.
///
/// ```
/// use townclock::build::{Block, Hook};
/// use townclock::{Reserve, Timing};
///
/// let supper = Block::at("inn/table")
///     .from("19:00")
///     .to("21:30")
///     .activity("eat")
///     .timing(Timing::Arrive)
///     .reserve(Reserve::Exclusive)
///     .otherwise("inn/bar")
///     .on_arrive(Hook::new().animation("sit"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Block(pub(super) JsonObject);

impl Block {
    /// A block at a location: a place, coordinates, `@binding` or `nowhere`.
    pub fn at(location: impl AsRef<str>) -> Self {
        Self(JsonObject::new().text("at", location))
    }

    /// A block at one of these locations, picked anew each day.
    pub fn at_one_of(locations: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self(JsonObject::new().set("at", JsonObject::new().set("one_of", texts(locations))))
    }

    /// A block in which she keeps within `distance` of an NPC or an entity.
    pub fn with(leader: impl AsRef<str>, distance: impl Into<f64>) -> Self {
        Self(
            JsonObject::new()
                .set("at", JsonObject::new().text("with", leader).set("distance", number(distance))),
        )
    }

    /// Sets its first minute, such as `"08:00"`.
    pub fn from(self, time: impl AsRef<str>) -> Self {
        Self(self.0.text("from", time))
    }

    /// Sets the minute at which it is over. Unless set, it runs to the next block's start.
    pub fn to(self, time: impl AsRef<str>) -> Self {
        Self(self.0.text("to", time))
    }

    /// Names it. Unless set, its id is its start time.
    pub fn id(self, id: impl AsRef<str>) -> Self {
        Self(self.0.text("id", id))
    }

    /// Says what she does there.
    pub fn activity(self, activity: impl AsRef<str>) -> Self {
        Self(self.0.text("activity", activity))
    }

    /// Returns the host a finer name for the activity, such as `Activity.Work.Anvil`.
    pub fn tag(self, tag: impl AsRef<str>) -> Self {
        Self(self.0.text("tag", tag))
    }

    /// Returns the host the name of a behaviour to run.
    pub fn behavior(self, behavior: impl AsRef<str>) -> Self {
        Self(self.0.text("behavior", behavior))
    }

    /// Returns the host the name of what a player can do with her.
    pub fn interaction(self, interaction: impl AsRef<str>) -> Self {
        Self(self.0.text("interaction", interaction))
    }

    /// Returns the host the name of her pool of dialogue.
    pub fn dialogue(self, pool: impl AsRef<str>) -> Self {
        Self(self.0.text("dialogue", pool))
    }

    /// Returns the host any further labels.
    pub fn tags(self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self(self.0.set("tags", texts(tags)))
    }

    /// Sets her pace on the way there, in distance a game minute.
    pub fn speed(self, speed: impl Into<f64>) -> Self {
        Self(self.0.set("speed", number(speed)))
    }

    /// Sets the way that she looks once there.
    pub fn facing(self, facing: Facing) -> Self {
        Self(self.0.set("facing", facing.name()))
    }

    /// Has her face an entity or a location once there.
    pub fn facing_toward(self, target: impl AsRef<str>) -> Self {
        Self(self.0.set("facing", JsonObject::new().text("toward", target)))
    }

    /// Says when she sets off.
    pub fn timing(self, timing: Timing) -> Self {
        Self(self.0.set("timing", word(&TIMINGS, timing)))
    }

    /// Ranks it among claims to a spot, and against interruptions. It is 0 unless set.
    pub fn priority(self, priority: u32) -> Self {
        Self(self.0.set("priority", priority))
    }

    /// Says what an interruption does to it.
    pub fn interrupt(self, policy: Interrupt) -> Self {
        Self(self.0.set("interrupt", word(&INTERRUPTS, policy)))
    }

    /// Says how it uses its place's spots.
    pub fn reserve(self, policy: Reserve) -> Self {
        Self(self.0.set("reserve", word(&RESERVES, policy)))
    }

    /// Has her take the free spot with the shortest way.
    pub fn pick_nearest(self) -> Self {
        Self(self.0.set("pick", "nearest"))
    }

    /// Says where she goes if she gets no spot: a file's `else`.
    pub fn otherwise(self, location: impl AsRef<str>) -> Self {
        Self(self.0.text("else", location))
    }

    /// Moves its start each day by up to this many minutes, either way.
    pub fn jitter(self, minutes: u32) -> Self {
        Self(self.0.set("jitter", minutes))
    }

    /// Has her stroll within a radius once there, and wait some minutes at each stop.
    pub fn wander(self, radius: impl Into<f64>, wait: impl Into<f64>) -> Self {
        Self(self.0.set("wander", JsonObject::new().set("radius", number(radius)).set("wait", number(wait))))
    }

    /// Has her stroll within the box between two corners once there, and wait some minutes at each stop.
    pub fn wander_in(self, corners: [impl IntoIterator<Item: Into<f64>>; 2], wait: impl Into<f64>) -> Self {
        let corners: Json = corners.into_iter().map(point).collect();
        Self(self.0.set("wander", JsonObject::new().set("box", corners).set("wait", number(wait))))
    }

    /// Adds a stop, with a wait in minutes, to the round that she walks once there.
    pub fn patrol(self, location: impl AsRef<str>, wait: impl Into<f64>) -> Self {
        Self(self.0.add("patrol", JsonObject::new().text("at", location).set("wait", number(wait))))
    }

    /// As [`patrol`](Self::patrol), for a stop with its own activity and a hook for each time that she gets there.
    pub fn patrol_doing(
        self,
        location: impl AsRef<str>,
        wait: impl Into<f64>,
        activity: impl AsRef<str>,
        on_arrive: Hook,
    ) -> Self {
        let stop = JsonObject::new().text("at", location).set("wait", number(wait));
        Self(self.0.add("patrol", stop.text("activity", activity).set("on_arrive", on_arrive.0)))
    }

    /// Says what happens as she sets off.
    pub fn on_start(self, hook: Hook) -> Self {
        Self(self.0.set("on_start", hook.0))
    }

    /// Says what happens if she arrives.
    pub fn on_arrive(self, hook: Hook) -> Self {
        Self(self.0.set("on_arrive", hook.0))
    }

    /// Says what happens when the block stops being in force.
    pub fn on_end(self, hook: Hook) -> Self {
        Self(self.0.set("on_end", hook.0))
    }
}
