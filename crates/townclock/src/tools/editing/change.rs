//! A change as the viewer's page asks for it.

use super::blocks::DAY;
use crate::Error;
use crate::text::{Json, Name};

/// One thing that a designer does, such as a drag. Each is undone as a whole.
pub struct Change(pub(super) Kind);

pub(super) enum Kind {
    /// `schedule` counts among those of her outline.
    OfSchedule {
        npc: Name,
        schedule: usize,
        change: ScheduleChange,
    },
    AddSchedule {
        npc: Name,
        values: Json,
    },
    AddNpc {
        values: Json,
    },
    RemoveNpc {
        npc: Name,
    },
    SetNpc {
        npc: Name,
        values: Json,
    },
    SetPlace {
        world: Name,
        name: Name,
        value: Json,
    },
    Paint {
        world: Name,
        cells: Vec<[i32; 2]>,
        letter: char,
    },
    AddPortal {
        values: Json,
    },
    SetPortal {
        id: Name,
        values: Json,
    },
    RemovePortal {
        id: Name,
    },
}

/// `block` counts among the schedule's blocks as they are laid out. Times are in minutes since her day began, and those in
/// `values` are as she has them, after any `shift`.
pub(super) enum ScheduleChange {
    /// Moves the start and the end by so many minutes.
    Retime {
        block: usize,
        by: [i64; 2],
    },
    SetBlock {
        block: usize,
        values: Json,
    },
    AddBlock {
        start: i64,
        minutes: i64,
        values: Json,
    },
    Split {
        block: usize,
        at: i64,
    },
    RemoveBlock {
        block: usize,
    },
    Set {
        values: Json,
    },
    Copy,
    Remove,
    /// Changes places with an earlier schedule.
    GoBefore {
        other: usize,
    },
}

impl Change {
    /// Reads an object such as `{"op": "split", "npc": "ada", "schedule": 0, "block": 1, "at": 600}`.
    ///
    /// # Errors
    /// If it is no change that is known, or lacks a field.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let fields = Fields(Json::parse_object(text)?);
        let (values, block) = (|| fields.object("values"), || fields.index("block"));
        let change = match &*fields.text("op")? {
            "retime" => ScheduleChange::Retime {
                block: block()?,
                by: [fields.minutes("start_by")?, fields.minutes("end_by")?],
            },
            "set_block" => ScheduleChange::SetBlock { block: block()?, values: values()? },
            "add_block" => ScheduleChange::AddBlock {
                start: fields.minutes("start")?,
                minutes: fields.minutes("minutes")?,
                values: values()?,
            },
            "split" => ScheduleChange::Split { block: block()?, at: fields.minutes("at")? },
            "remove_block" => ScheduleChange::RemoveBlock { block: block()? },
            "set_schedule" => ScheduleChange::Set { values: values()? },
            "copy_schedule" => ScheduleChange::Copy,
            "remove_schedule" => ScheduleChange::Remove,
            "go_before" => ScheduleChange::GoBefore { other: fields.index("other")? },
            other => return fields.other_change(other).map(Self),
        };
        Ok(Self(Kind::OfSchedule { npc: fields.text("npc")?, schedule: fields.index("schedule")?, change }))
    }
}

struct Fields(Json);

impl Fields {
    fn other_change(&self, op: &str) -> Result<Kind, Error> {
        let values = || self.object("values");
        Ok(match op {
            "add_schedule" => Kind::AddSchedule { npc: self.text("npc")?, values: values()? },
            "add_npc" => Kind::AddNpc { values: values()? },
            "remove_npc" => Kind::RemoveNpc { npc: self.text("npc")? },
            "set_npc" => Kind::SetNpc { npc: self.text("npc")?, values: values()? },
            "set_place" => Kind::SetPlace {
                world: self.text("world")?,
                name: self.text("name")?,
                value: self.read("value", "a place or null", |json| Some(json.clone()))?,
            },
            "paint" => Kind::Paint {
                world: self.text("world")?,
                cells: self.read("cells", "a list of cells", |json| {
                    json.as_list().filter(|all| !all.is_empty())?.iter().map(cell).collect()
                })?,
                letter: self.read("letter", "one letter", |json| json.as_str()?.parse().ok())?,
            },
            "add_portal" => Kind::AddPortal { values: values()? },
            "set_portal" => Kind::SetPortal { id: self.text("id")?, values: values()? },
            "remove_portal" => Kind::RemovePortal { id: self.text("id")? },
            _ => return Err(Error::bad_value(format!("there is no change `{op}`"))),
        })
    }

    fn read<T>(&self, key: &str, what: &str, read: impl Fn(&Json) -> Option<T>) -> Result<T, Error> {
        self.0
            .get(key)
            .and_then(read)
            .ok_or_else(|| Error::bad_value(format!("a change's `{key}` must be {what}")))
    }

    fn text(&self, key: &str) -> Result<Name, Error> {
        self.read(key, "a text", |json| json.as_name().cloned())
    }

    fn object(&self, key: &str) -> Result<Json, Error> {
        self.read(key, "an object", |json| json.is_object().then(|| json.clone()))
    }

    fn index(&self, key: &str) -> Result<usize, Error> {
        self.read(key, "a whole number", |json| json.as_integer()?.try_into().ok())
    }

    fn minutes(&self, key: &str) -> Result<i64, Error> {
        self.read(key, "minutes within a day", |json| {
            json.as_integer()?.try_into().ok().filter(|minutes| (-DAY..=DAY).contains(minutes))
        })
    }
}

fn cell(json: &Json) -> Option<[i32; 2]> {
    let axis = |json: &Json| json.as_integer()?.try_into().ok();
    if let [x, y] = json.as_list()? { Some([axis(x)?, axis(y)?]) } else { None }
}
