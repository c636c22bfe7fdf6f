//! Methods that are no op of their own: each is another way to write a command.

use std::ops::RangeBounds;
use std::sync::Arc;

pub(super) use super::recording::start_recording;
pub(super) use crate::live::commands::report_days;

use super::{Command, CommandAnswer, Object};
use crate::content::{Source, Value};
use crate::live::{At, Hold, LoadReport, Observer, Town};
use crate::text::Json;
use crate::time::Moment;
use crate::{Error, build};

fn apply(town: &mut Town, command: Command) -> Result<(), Error> {
    town.apply(&command).map(drop)
}

pub(super) fn set_fact(town: &mut Town, name: &str, value: Value) -> Result<(), Error> {
    set_facts(town, vec![(name, value)])
}

pub(super) fn set_facts(town: &mut Town, values: Vec<(&str, Value)>) -> Result<(), Error> {
    apply(town, Command::Set { values, id: None })
}

pub(super) fn set_field(town: &mut Town, id: &str, name: &str, value: Value) -> Result<(), Error> {
    set_fields(town, id, vec![(name, value)])
}

pub(super) fn set_fields(town: &mut Town, id: &str, values: Vec<(&str, Value)>) -> Result<(), Error> {
    apply(town, Command::Set { values, id: Some(id) })
}

pub(super) fn interrupt(town: &mut Town, npc: &str, hold: &Hold) -> Result<(), Error> {
    let &Hold { ref name, priority, force, minutes, is_transient } = hold;
    apply(
        town,
        Command::Interrupt { npc, hold: Some(name), priority, force, minutes, transient: is_transient },
    )
}

pub(super) fn release(town: &mut Town, npc: &str, hold: &str) -> Result<(), Error> {
    apply(town, Command::Release { npc, hold: Some(hold), at: None })
}

pub(super) fn face(town: &mut Town, npc: &str, toward: &str) -> Result<(), Error> {
    apply(town, Command::Face { npc, toward: Some(toward), facing: None })
}

pub(super) fn release_at(town: &mut Town, npc: &str, hold: &str, at: At) -> Result<(), Error> {
    apply(town, Command::Release { npc, hold: Some(hold), at: Some(at) })
}

pub(super) fn observe(town: &mut Town, id: &str, Observer { world, circle }: Observer) -> Result<(), Error> {
    let (position, radius) = circle.unzip();
    apply(town, Command::Observe { id, world, position, radius })
}

pub(super) fn follow(town: &mut Town, npc: &str, is_followed: bool) -> Result<(), Error> {
    apply(town, if is_followed { Command::Follow { npc } } else { Command::Unfollow { npc } })
}

pub(super) fn create_from_json(town: &mut Town, text: &str) -> Result<Arc<str>, Error> {
    create(town, Json::parse_object(text)?)
}

pub(super) fn patch(town: &mut Town, id: &str, content: &str) -> Result<(), Error> {
    apply(
        town,
        Command::Patch { id, fields: Object(Json::object([("content", Json::parse_object(content)?)])) },
    )
}

fn create(town: &mut Town, entity: Json) -> Result<Arc<str>, Error> {
    let CommandAnswer::Create(id) = town.apply(&Command::Create { to: None, entity: Object(entity) })? else {
        unreachable!("each command has its own answer")
    };
    Ok(id)
}

/// These take Rust's own types, so each adapter writes its own.
impl Town {
    /// Puts an override in one of an NPC's five slots, ahead of that source's own schedule.
    ///
    /// `during` is `..` for from now until cleared, `..until`, `from..` or `from..until`. When it begins
    /// it replaces the override that is in force then, and that is reported as
    /// [`OverrideReplaced`](crate::EventKind::OverrideReplaced). Others that are booked for later stay booked.
    ///
    /// # Errors
    /// If the NPC, a place or a binding is unknown, or `during` is empty or begins in the past.
    pub fn set_override(
        &mut self,
        npc: &str,
        source: Source,
        what: &build::Override,
        during: impl RangeBounds<Moment>,
    ) -> Result<(), Error> {
        let (from, until) = Moment::ends_of(during);
        apply(self, Command::Override { npc, source, from, until, what: Object(what.json()) })
    }

    /// Creates an entity that no schedule moves, and returns its id. One with no id gets a UUID made
    /// from the seed, so that peers and replays agree on it.
    ///
    /// # Errors
    /// If its id is taken, or its description is not valid in this town.
    pub fn create_entity(&mut self, entity: &build::Entity) -> Result<Arc<str>, Error> {
        create(self, entity.json())
    }

    /// Creates an NPC, already standing where her day has her, and returns her id.
    ///
    /// # Errors
    /// If her id is taken, or her description is not valid in this town.
    pub fn create_npc(&mut self, npc: &build::Npc) -> Result<Arc<str>, Error> {
        create(self, npc.json())
    }

    /// Creates an NPC who walks from `at` to wherever her day has her, and returns her id.
    ///
    /// # Errors
    /// As [`create_npc`](Self::create_npc), and if nobody can stand there.
    pub fn create_npc_at<'a>(&mut self, npc: &build::Npc, at: impl Into<At<'a>>) -> Result<Arc<str>, Error> {
        let mut json = npc.json();
        json.push("at", at.into().to_string());
        create(self, json)
    }

    /// Replaces the town's state with a save's.
    ///
    /// With unchanged content it plays on from the saved day. With changed content it keeps what still
    /// makes sense, and the report says what did not. Observers stay, puppets come and go as they
    /// must, other events not yet taken are dropped, each hold is reported, and catch-up follows.
    ///
    /// # Errors
    /// If the save is damaged or from a newer version. The town is then untouched.
    pub fn load(&mut self, bytes: &[u8]) -> Result<LoadReport, Error> {
        let CommandAnswer::Load(report) =
            self.apply(&Command::Load { path: None, data: Some(bytes.into()) })?
        else {
            unreachable!("each command has its own answer")
        };
        Ok(report)
    }
}
