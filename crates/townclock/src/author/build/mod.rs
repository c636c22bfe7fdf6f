//! Towns made in code.
//!
//! Each type here writes one part of a town file, and its methods are named after that part's fields.
//! Nothing is checked until [`ContentBuilder::build`], which reports every error as reading a file does.
//! Locations and times are texts, as in files: `"lane/well"`, `"lane/3,0"`, `"@home"`, `"09:40"`.
//!
//! ```
//! use townclock::Content;
//! use townclock::build::{Block, Condition, Npc, Portal, Schedule, World};
//!
//! let content = Content::builder()
//!     .fact("locked", false)
//!     .world(World::grid("lane", ["......"]).place("door", [0, 0]).place("well", [5, 0]))
//!     .world(World::bare("cottage").interior().room("bed", 1))
//!     .portal(Portal::new("lane/door", "cottage/bed").when(Condition::is("locked", false)))
//!     .npc(Npc::new("mira").bind("home", "cottage/bed").schedule(
//!         Schedule::new("usual")
//!             .block(Block::at("lane/well").from("08:00").activity("draw_water"))
//!             .block(Block::at("@home").from("20:00").activity("sleep")),
//!     ))
//!     .build()?;
//! assert!(content.warnings().is_empty());
//! # Ok::<(), townclock::Issues>(())
//! ```

mod block;
mod condition;
mod entity;
mod hook;
mod meeting;
mod object;
mod overrides;
mod promise;
mod schedule;
mod story;
mod world;

pub use block::Block;
pub use condition::Condition;
pub use entity::{Entity, Npc};
pub use hook::Hook;
pub use meeting::Meeting;
pub use overrides::Override;
pub use promise::Promise;
pub use schedule::Schedule;
pub use story::{Beat, CalendarEvent};
pub use world::{Portal, World};

use super::files::NoFiles;
use crate::{Content, Issues, Value};
use object::{JsonObject, number, one_of, texts, value};

/// A town being made in code. [`Content::builder`] starts one.
#[derive(Clone, Debug)]
#[must_use]
pub struct ContentBuilder(JsonObject);

impl Content {
    /// Starts a town made in code. See [`build`](crate::build).
    pub fn builder() -> ContentBuilder {
        ContentBuilder(JsonObject::new().set("format", 1))
    }
}

impl ContentBuilder {
    /// Names the town.
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self(self.0.text("name", name))
    }

    /// Sets what all variety follows from. It is 0 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self(self.0.set("seed", seed))
    }

    /// Sets the pace of those who name none, in distance a game minute. It is 10 unless set.
    pub fn speed(self, speed: impl Into<f64>) -> Self {
        Self(self.0.set("speed", number(speed)))
    }

    /// Has two puppets that come this near, in cells or units, give a [`Met`](crate::EventKind::Met) event.
    pub fn meet_distance(self, distance: impl Into<f64>) -> Self {
        Self(self.0.set("meet_distance", number(distance)))
    }

    /// Replaces `Mon` to `Sun`.
    pub fn weekdays(self, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self(self.0.inside("calendar", |calendar| calendar.set("weekdays", texts(names))))
    }

    /// Adds a season. A town that adds none has `spring`, `summer`, `fall` and `winter`, of 28 days each.
    pub fn season(self, name: impl AsRef<str>, days: u32) -> Self {
        let season = JsonObject::new().text("name", name).set("days", days);
        Self(self.0.inside("calendar", |calendar| calendar.add("seasons", season)))
    }

    /// Sets the time at which a game day begins, such as `"06:00"`. It is midnight unless set.
    pub fn day_start(self, time: impl AsRef<str>) -> Self {
        Self(self.0.inside("calendar", |calendar| calendar.text("day_start", time)))
    }

    /// Puts everyone at her day's first place as each day begins, for games whose nights are not played.
    pub fn reset_at_rollover(self) -> Self {
        Self(self.0.inside("calendar", |calendar| calendar.set("reset_at_rollover", true)))
    }

    /// Declares a fact. It holds values of its default's type.
    pub fn fact(self, name: impl AsRef<str>, default: impl Into<Value>) -> Self {
        Self(self.0.declare("facts", name, value(default)))
    }

    /// Declares a fact that holds only these values, and at first the first.
    pub fn fact_one_of(self, name: impl AsRef<str>, values: impl IntoIterator<Item: Into<Value>>) -> Self {
        Self(self.0.declare("facts", name, one_of(values)))
    }

    /// Names a condition, for [`Condition::named`].
    pub fn condition(self, name: impl AsRef<str>, condition: Condition) -> Self {
        Self(self.0.declare("conditions", name, condition.0))
    }

    /// Adds a world.
    pub fn world(self, world: World) -> Self {
        Self(self.0.add("worlds", world.into_fields()))
    }

    /// Adds a portal.
    pub fn portal(self, portal: Portal) -> Self {
        Self(self.0.add("portals", portal.0))
    }

    /// Adds a schedule that NPCs share, through [`Npc::routine`] or [`Schedule::using`].
    pub fn routine(self, routine: Schedule) -> Self {
        Self(self.0.add("routines", routine.0))
    }

    /// Adds what NPCs have in common, for [`Npc::template`].
    pub fn template(self, template: Npc) -> Self {
        Self(self.0.add("templates", template.0))
    }

    /// Adds an NPC.
    pub fn npc(self, npc: Npc) -> Self {
        Self(self.0.add("npcs", npc.0))
    }

    /// Adds an entity that no schedule moves.
    pub fn entity(self, entity: Entity) -> Self {
        Self(self.0.add("entities", entity.0))
    }

    /// Adds a meeting. Where two want one NPC at once, the earlier wins.
    pub fn meeting(self, meeting: Meeting) -> Self {
        Self(self.0.add("meetings", meeting.0))
    }

    /// Adds a rule for [`Content::check`] to prove.
    pub fn promise(self, promise: Promise) -> Self {
        Self(self.0.add("promises", promise.0))
    }

    /// Has [`Content::check`] forgive lateness of up to so many minutes.
    pub fn tolerance(self, minutes: u32) -> Self {
        Self(self.0.set("check", JsonObject::new().set("tolerance", minutes)))
    }

    /// Adds a calendar event. Where two apply to one NPC, the earlier wins.
    pub fn event(self, event: CalendarEvent) -> Self {
        Self(self.0.add("events", event.0))
    }

    /// Adds a story beat. Beats that come true together fire in this order.
    pub fn beat(self, beat: Beat) -> Self {
        Self(self.0.add("story", beat.0))
    }

    /// The town so far as a town file, which the command line can check and run.
    pub fn to_json(&self) -> String {
        self.0.json().pretty()
    }

    /// Validates the town.
    ///
    /// ```
    /// use townclock::Content;
    /// use townclock::build::{Npc, World};
    ///
    /// let town = Content::builder().world(World::bare("inn").room("bed", 1));
    /// let issues = town.npc(Npc::new("odo").bind("home", "inn/bde")).build().unwrap_err();
    /// assert_eq!(issues[0].field, "npcs[0].bindings.home");
    /// assert_eq!(issues[0].help.as_deref(), Some("did you mean `bed`?"));
    /// ```
    ///
    /// # Errors
    ///
    /// Every error that reading finds, with any warnings. Their lines are those of [`Self::to_json`].
    pub fn build(self) -> Result<Content, Issues> {
        let text = self.to_json();
        drop(self);
        super::read_town(&NoFiles, "<builder>", Ok(text.into_bytes()), &[])
    }
}
