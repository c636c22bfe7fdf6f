//! Conditions.

use super::object::{JsonObject, number, value};
use crate::Value;
use crate::text::Json;

/// When a schedule applies, a portal is open or a beat fires.
///
/// A `subject` is a key of a condition in a town file: a fact, `season`, `weekday`, `day`, `year`,
/// `self.FIELD` or `npc.ID.FIELD`. The operator `!` negates.
///
/// ```
/// use townclock::build::Condition;
///
/// let weekend = Condition::one_of("weekday", ["Sat", "Sun"]);
/// let picnic = Condition::all([weekend, !Condition::is("weather", "rain"), Condition::at_least("self.hearts", 4)]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Condition(pub(super) Json);

impl Condition {
    /// The subject has this value.
    pub fn is(subject: impl AsRef<str>, wanted: impl Into<Value>) -> Self {
        Self::of(subject, value(wanted))
    }

    /// The subject has one of these values.
    pub fn one_of(subject: impl AsRef<str>, values: impl IntoIterator<Item: Into<Value>>) -> Self {
        Self::of(subject, values.into_iter().map(value).collect::<Json>())
    }

    /// The subject is this number or more.
    pub fn at_least(subject: impl AsRef<str>, least: impl Into<f64>) -> Self {
        Self::of(subject, JsonObject::new().set(">=", number(least)))
    }

    /// The subject is this number or less.
    pub fn at_most(subject: impl AsRef<str>, most: impl Into<f64>) -> Self {
        Self::of(subject, JsonObject::new().set("<=", number(most)))
    }

    /// The NPC has this tag.
    pub fn tag(tag: impl AsRef<str>) -> Self {
        Self::of("tag", tag.as_ref())
    }

    /// The NPC has this id.
    pub fn id(id: impl AsRef<str>) -> Self {
        Self::of("id", id.as_ref())
    }

    /// An NPC or an entity is in a world, or at a location.
    pub fn where_is(id: impl AsRef<str>, at: impl AsRef<str>) -> Self {
        Self::of("where", JsonObject::new().text("npc", id).text("at", at))
    }

    /// An NPC has arrived at a block or a stop with this activity.
    pub fn doing(npc: impl AsRef<str>, activity: impl AsRef<str>) -> Self {
        Self::of("where", JsonObject::new().text("npc", npc).text("activity", activity))
    }

    /// This beat is active.
    pub fn story(beat: impl AsRef<str>) -> Self {
        Self::of("story", beat.as_ref())
    }

    /// This beat has fired, now or before.
    pub fn fired(beat: impl AsRef<str>) -> Self {
        Self::of("fired", beat.as_ref())
    }

    /// A seeded roll, once a day, with odds from 0 to 1.
    pub fn chance(odds: f64) -> Self {
        Self::of("chance", number(odds))
    }

    /// The time of day is from `from` up to, but not including, `until`. Only beats may ask.
    pub fn time(from: impl AsRef<str>, until: impl AsRef<str>) -> Self {
        Self::of("time", JsonObject::new().text(">=", from).text("<", until))
    }

    /// The condition that [`ContentBuilder::condition`](super::ContentBuilder::condition) gave this name.
    pub fn named(name: impl AsRef<str>) -> Self {
        Self(name.as_ref().into())
    }

    /// All of these hold.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::of("all", parts.into_iter().map(|part| part.0).collect::<Json>())
    }

    /// At least one of these holds.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::of("any", parts.into_iter().map(|part| part.0).collect::<Json>())
    }

    fn of(key: impl AsRef<str>, test: impl Into<Json>) -> Self {
        Self(JsonObject::new().set(key.as_ref(), test).into())
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self::of("not", self.0)
    }
}
