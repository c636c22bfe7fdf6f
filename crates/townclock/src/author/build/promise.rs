//! Promises.

use super::Condition;
use super::object::{JsonObject, texts};

/// A rule of your own, which [`Content::check`](crate::Content::check) proves.
///
/// ```
/// use townclock::build::Promise;
///
/// let till = Promise::staffed("till", "shop/counter").hours(["09:00", "17:00"]);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Promise(pub(super) JsonObject);

impl Promise {
    /// Somebody is at work in a world or at a place.
    pub fn staffed(id: impl AsRef<str>, at: impl AsRef<str>) -> Self {
        Self(JsonObject::new().text("id", id).text("staffed", at))
    }

    /// Each of `who` is in a world or at a location.
    pub fn at(id: impl AsRef<str>, who: Condition, at: impl AsRef<str>) -> Self {
        Self(JsonObject::new().text("id", id).text("at", at)).who(who)
    }

    /// No two of these NPCs are at one place, or in one interior, at once.
    pub fn apart(id: impl AsRef<str>, npcs: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self(JsonObject::new().text("id", id).set("apart", texts(npcs)))
    }

    /// Blocks start and end only at multiples of so many minutes.
    pub fn times_every(id: impl AsRef<str>, minutes: u32) -> Self {
        Self(JsonObject::new().text("id", id).set("times_every", minutes))
    }

    /// Narrows it to some NPCs. Any of them then staffs a place, at work or not.
    pub fn who(self, condition: Condition) -> Self {
        Self(self.0.set("who", condition.0))
    }

    /// Has only this activity staff a place.
    pub fn activity(self, activity: impl AsRef<str>) -> Self {
        Self(self.0.text("activity", activity))
    }

    /// Narrows it to the hours from the first of two times to the second.
    pub fn hours(self, [from, to]: [impl AsRef<str>; 2]) -> Self {
        Self(self.0.text("from", from).text("to", to))
    }

    /// Says when it is owed.
    pub fn when(self, condition: Condition) -> Self {
        Self(self.0.set("when", condition.0))
    }
}
