//! NPCs and other entities.

use super::Schedule;
use super::object::{JsonObject, number, one_of, value};
use crate::Value;
use crate::text::Json;

/// Someone whom schedules move, for a town being built or one that is running.
///
/// ```
/// use townclock::build::Npc;
///
/// let guest = Npc::new("pell").name("Pell").tag("guest").bind("home", "inn/bed").routine("villager");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Npc(pub(super) JsonObject);

/// Something that no schedule moves, such as a sword or a player, for a town being built or one that is running.
///
/// ```
/// use townclock::build::Entity;
///
/// let pick = Entity::new("old_pick").at("mine/face").field("wear", 3);
/// let lamp = Entity::new("lamp").in_inventory_of("mira");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Entity(pub(super) JsonObject);

/// The methods that NPCs share with other entities.
macro_rules! entity_methods {
    () => {
        /// One with this id.
        pub fn new(id: impl AsRef<str>) -> Self {
            Self(JsonObject::with_id(id))
        }

        /// One that a running town gives an id when it creates it.
        pub fn anonymous() -> Self {
            Self(JsonObject::new())
        }

        /// Sets the name that players see.
        pub fn name(self, name: impl AsRef<str>) -> Self {
            Self(self.0.text("name", name))
        }

        /// Adds a tag.
        pub fn tag(self, tag: impl AsRef<str>) -> Self {
            Self(self.0.add("tags", tag.as_ref()))
        }

        /// Adds to the host's own data, which is passed through: a scene's path, a portrait.
        pub fn meta(self, key: impl AsRef<str>, data: impl Into<Value>) -> Self {
            Self(self.0.declare("meta", key, value(data)))
        }

        /// Declares a field. It holds values of its default's type.
        pub fn field(self, name: impl AsRef<str>, default: impl Into<Value>) -> Self {
            Self(self.0.declare("state", name, value(default)))
        }

        /// Declares a field that holds only these values, and at first the first.
        pub fn field_one_of(
            self,
            name: impl AsRef<str>,
            values: impl IntoIterator<Item: Into<Value>>,
        ) -> Self {
            Self(self.0.declare("state", name, one_of(values)))
        }

        /// Declares a field that saves leave out. No condition may read it.
        pub fn unsaved_field(self, name: impl AsRef<str>, default: impl Into<Value>) -> Self {
            Self(self.0.declare(
                "state",
                name,
                JsonObject::new().set("default", value(default)).set("saved", false),
            ))
        }
    };
}

impl Npc {
    entity_methods!();

    /// Sets her pace, in distance a game minute. It is the town's unless set.
    pub fn speed(self, speed: impl Into<f64>) -> Self {
        Self(self.0.set("speed", number(speed)))
    }

    /// Says where `@name` is for her.
    pub fn bind(self, name: impl AsRef<str>, location: impl AsRef<str>) -> Self {
        Self(self.0.declare("bindings", name, location.as_ref()))
    }

    /// Adds a schedule. Within a source, the first whose condition holds applies.
    pub fn schedule(self, schedule: Schedule) -> Self {
        Self(self.0.add("schedules", schedule.0))
    }

    /// Gives her one of the town's routines, after her own schedules.
    pub fn routine(self, id: impl AsRef<str>) -> Self {
        Self(self.0.text("routine", id))
    }

    /// Gives her whatever this template has and she has not.
    pub fn template(self, id: impl AsRef<str>) -> Self {
        Self(self.0.text("template", id))
    }

    /// It always has `schedules`, which is what tells an NPC from another entity.
    pub(crate) fn json(&self) -> Json {
        let mut json = self.0.json().clone();
        if json.get("schedules").is_none() {
            json.push("schedules", Vec::<Json>::new());
        }
        json
    }
}

impl Entity {
    entity_methods!();

    /// Lays it at a place or at coordinates, whether or not anyone can stand there.
    pub fn at(self, location: impl AsRef<str>) -> Self {
        Self(self.0.text("at", location))
    }

    /// Puts it in another entity's inventory.
    pub fn in_inventory_of(self, holder: impl AsRef<str>) -> Self {
        Self(self.0.text("in", holder))
    }

    pub(crate) fn json(&self) -> Json {
        self.0.json().clone()
    }
}
