//! Calendar events and story beats.

use super::object::{JsonObject, value};
use super::{Block, Condition, Hook, Override};
use crate::Value;

/// A festival or a market day: one schedule of the calendar source for many NPCs.
///
/// ```
/// use townclock::build::{Block, CalendarEvent, Condition};
///
/// let fair = CalendarEvent::new("fair")
///     .when(Condition::all([Condition::is("season", "fall"), Condition::is("day", 16)]))
///     .who(Condition::tag("miner"))
///     .block(Block::at("town/statue").from("10:00").to("16:00").activity("dance"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CalendarEvent(pub(super) JsonObject);

impl CalendarEvent {
    /// An event for everyone, every day. It needs blocks.
    pub fn new(id: impl AsRef<str>) -> Self {
        Self(JsonObject::with_id(id))
    }

    /// Holds it only while a condition holds.
    pub fn when(self, condition: Condition) -> Self {
        Self(self.0.set("when", condition.0))
    }

    /// Judges `when` once a day, at the rollover.
    pub fn decide_at_dawn(self) -> Self {
        Self(self.0.set("decide", "dawn"))
    }

    /// Says whether later events may have the minutes that it leaves uncovered. Unless told, they may.
    pub fn partial(self, is_partial: bool) -> Self {
        Self(self.0.set("partial", is_partial))
    }

    /// Invites only those for whom a condition holds.
    pub fn who(self, condition: Condition) -> Self {
        Self(self.0.set("who", condition.0))
    }

    /// Adds a block, which needs a [`Block::from`].
    pub fn block(self, block: Block) -> Self {
        Self(self.0.add("blocks", block.0))
    }
}

/// Something that happens by itself when the town's state is right.
///
/// ```
/// use townclock::build::{Beat, Condition, Hook, Override};
///
/// let cave_in = Beat::new("cave_in", Condition::at_least("reputation", 5))
///     .set("bridge_out", true)
///     .send_for("mira", Override::at("mine/mouth"), 90)
///     .hook(Hook::new().call_once("camera", "shake"))
///     .days(3);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Beat(pub(super) JsonObject);

impl Beat {
    /// A beat that fires once, when a condition comes true.
    pub fn new(id: impl AsRef<str>, when: Condition) -> Self {
        Self(JsonObject::with_id(id).set("when", when.0))
    }

    /// Lets it fire again.
    pub fn repeat(self) -> Self {
        Self(self.0.set("repeat", true))
    }

    /// Ends it when a condition holds.
    pub fn until(self, condition: Condition) -> Self {
        Self(self.0.set("until", condition.0))
    }

    /// Ends it after this many game days, counting the one on which it fires.
    pub fn days(self, days: u32) -> Self {
        Self(self.0.set("days", days))
    }

    /// Sets a fact, or `npc.ID.FIELD`, as it fires.
    pub fn set(self, name: impl AsRef<str>, new_value: impl Into<Value>) -> Self {
        Self(self.0.declare("set", name, value(new_value)))
    }

    /// Fills an NPC's story slot for as long as the beat is active.
    pub fn send(self, npc: impl AsRef<str>, what: Override) -> Self {
        Self(self.0.add("overrides", what.0.text("npc", npc)))
    }

    /// Fills an NPC's story slot for at most this many minutes.
    pub fn send_for(self, npc: impl AsRef<str>, what: Override, minutes: u32) -> Self {
        self.send(npc, Override(what.0.set("minutes", minutes)))
    }

    /// Tells the host as it fires. A beat has no body, so only `say` and calls count.
    pub fn hook(self, hook: Hook) -> Self {
        Self(self.0.set("hook", hook.0))
    }
}
