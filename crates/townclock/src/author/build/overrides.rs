//! What a game or a beat puts in a slot.

use super::Block;
use super::object::JsonObject;
use crate::text::Json;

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
pub struct Override(pub(super) JsonObject);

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
        JsonObject::parse(text).map(Self)
    }

    /// She follows one block, which has no times.
    pub fn of(block: Block) -> Self {
        Self(block.0)
    }

    /// She follows these blocks, which have times, each day. In their gaps lower sources decide.
    pub fn daily(blocks: impl IntoIterator<Item = Block>) -> Self {
        Self(JsonObject::new().set("blocks", blocks.into_iter().map(|block| block.0).collect::<Json>()))
    }

    pub(crate) fn json(&self) -> Json {
        self.0.json().clone()
    }
}
