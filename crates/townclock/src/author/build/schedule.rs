//! Schedules, their blocks and hooks, and overrides.

use super::Condition;
use super::fields::{Fields, number, point, texts, word};
use crate::author::native::{INTERRUPTS, RESERVES, TIMINGS};
use crate::text::Json;
use crate::{Facing, Interrupt, Reserve, Source, Timing};

/// One kind of day, for an NPC or as a shared routine.
///
/// ```
/// use townclock::Source;
/// use townclock::build::{Block, Condition, Schedule};
///
/// let shift = Schedule::new("shift")
///     .source(Source::Work)
///     .when(!Condition::is("weekday", "Sun"))
///     .block(Block::at("mine/face").from("08:00").to("17:00"));
/// let winter = Schedule::new("winter").when(Condition::is("season", "winter")).using("villager");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Schedule(pub(super) Fields);

impl Schedule {
    /// A schedule of the routine source that always applies. It needs blocks, or another to use.
    pub fn new(id: impl AsRef<str>) -> Self {
        Self(Fields::with_id(id))
    }

    /// Sets its source: calendar, work or routine. The other two are for overrides.
    pub fn source(self, source: Source) -> Self {
        Self(self.0.set("source", source.name()))
    }

    /// Applies it only while a condition holds.
    pub fn when(self, condition: Condition) -> Self {
        Self(self.0.set("when", condition.0))
    }

    /// Judges its condition once a day, at the rollover.
    pub fn decide_at_dawn(self) -> Self {
        Self(self.0.set("decide", "dawn"))
    }

    /// Makes any minute that it leaves uncovered an error.
    pub fn full_day(self) -> Self {
        Self(self.0.set("full_day", true))
    }

    /// Adds a block, which needs a [`Block::from`].
    pub fn block(self, block: Block) -> Self {
        Self(self.0.add("blocks", block.0))
    }

    /// Takes its blocks from a routine, or from another of the same NPC's schedules.
    pub fn using(self, id: impl AsRef<str>) -> Self {
        Self(self.0.text("use", id))
    }
}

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
pub struct Block(pub(super) Fields);

impl Block {
    /// A block at a location: a place, coordinates, `@binding` or `nowhere`.
    pub fn at(location: impl AsRef<str>) -> Self {
        Self(Fields::new().text("at", location))
    }

    /// A block at one of these locations, picked anew each day.
    pub fn at_one_of(locations: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self(Fields::new().set("at", Fields::new().set("one_of", texts(locations))))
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

    /// Gives the host a finer name for the activity, such as `Activity.Work.Anvil`.
    pub fn tag(self, tag: impl AsRef<str>) -> Self {
        Self(self.0.text("tag", tag))
    }

    /// Gives the host the name of a behaviour to run.
    pub fn behavior(self, behavior: impl AsRef<str>) -> Self {
        Self(self.0.text("behavior", behavior))
    }

    /// Gives the host the name of what a player can do with her.
    pub fn interaction(self, interaction: impl AsRef<str>) -> Self {
        Self(self.0.text("interaction", interaction))
    }

    /// Gives the host the name of her pool of dialogue.
    pub fn dialogue(self, pool: impl AsRef<str>) -> Self {
        Self(self.0.text("dialogue", pool))
    }

    /// Gives the host any further labels.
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
        Self(self.0.set("wander", Fields::new().set("radius", number(radius)).set("wait", number(wait))))
    }

    /// Has her stroll within the box between two corners once there, and wait some minutes at each stop.
    pub fn wander_in(self, corners: [impl IntoIterator<Item: Into<f64>>; 2], wait: impl Into<f64>) -> Self {
        let corners: Json = corners.into_iter().map(point).collect();
        Self(self.0.set("wander", Fields::new().set("box", corners).set("wait", number(wait))))
    }

    /// Adds a stop, with a wait in minutes, to the round that she walks once there.
    pub fn patrol(self, location: impl AsRef<str>, wait: impl Into<f64>) -> Self {
        Self(self.0.add("patrol", Fields::new().text("at", location).set("wait", number(wait))))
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

/// What the host is told at a turn in a block, or as a beat fires.
///
/// ```
/// use townclock::build::Hook;
///
/// let opening = Hook::new().animation("sweep").say("Morning!").call("shop", "open");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Hook(pub(super) Fields);

impl Hook {
    /// A hook that does nothing yet.
    pub fn new() -> Self {
        Self(Fields::new())
    }

    /// Plays an animation until another is set. An empty name clears it.
    pub fn animation(self, name: impl AsRef<str>) -> Self {
        Self(self.0.text("animation", name))
    }

    /// Shows or hides her until this is set again.
    pub fn visible(self, visible: bool) -> Self {
        Self(self.0.set("visible", visible))
    }

    /// Gives a line to say.
    pub fn say(self, line: impl AsRef<str>) -> Self {
        Self(self.0.text("say", line))
    }

    /// Adds a call to a group's method. A group's latest call is repeated in catch-up.
    pub fn call(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method)))
    }

    /// Adds a call that catch-up never repeats, such as handing over a gift.
    pub fn call_once(self, group: impl AsRef<str>, method: impl AsRef<str>) -> Self {
        Self(self.0.add("call", call(group, method).set("once", true)))
    }
}

impl Default for Hook {
    fn default() -> Self {
        Self::new()
    }
}

fn call(group: impl AsRef<str>, method: impl AsRef<str>) -> Fields {
    Fields::new().text("group", group).text("method", method)
}

/// What an NPC does in place of her schedule: one block for as long as the override lasts, or blocks
/// that repeat each day.
///
/// ```
/// use townclock::build::{Block, Override};
///
/// let summons = Override::at("hall/throne");
/// let vigil = Override::of(Block::at("chapel/altar").activity("pray"));
/// let posting = Override::daily([Block::at("gate/post").from("06:00"), Block::at("gate/bunk").from("22:00")]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Override(pub(super) Fields);

impl Override {
    /// She goes to a location and stays.
    pub fn at(location: impl AsRef<str>) -> Self {
        Self::of(Block::at(location))
    }

    /// Reads one as a script's `override` line has it: a block's fields, or `blocks`. The town that is
    /// given it checks the fields.
    ///
    /// ```
    /// # use townclock::{Content, Source, Town, build::Override};
    /// # let mut town = Town::new(Content::from_json(r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}],
    /// #   "npcs": [{"id": "mira", "schedules": []}]}"#)?)?;
    /// let errand = Override::from_json(r#"{"at": "inn/bar", "activity": "pour"}"#)?;
    /// town.set_override("mira", Source::Quest, &errand, ..)?;
    /// assert_eq!(town.status("mira")?.activity, Some("pour"));
    /// assert!(Override::from_json("[]").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not a JSON object.
    pub fn from_json(text: &str) -> Result<Self, crate::Error> {
        Fields::parse(text).map(Self)
    }

    /// She follows one block, which has no times.
    pub fn of(block: Block) -> Self {
        Self(block.0)
    }

    /// She follows these blocks, which have times, each day. In their gaps lower sources decide.
    pub fn daily(blocks: impl IntoIterator<Item = Block>) -> Self {
        Self(Fields::new().set("blocks", blocks.into_iter().map(|block| block.0).collect::<Json>()))
    }

    pub(crate) fn json(&self) -> Json {
        self.0.json().clone()
    }
}
