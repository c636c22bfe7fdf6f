// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! Ops and their answers as the lines of a script.

use crate::Error;
use crate::protocol::input::LineReader;
use crate::protocol::output::{ObjectWriter, ToJson};
use crate::protocol::{Command, CommandAnswer, Op, Query, QueryAnswer};
use crate::text::Json;
use crate::time::Calendar;

impl<'a> Op<'a> {
    pub(crate) const NAMES: &'static [&'static str] = &[
        "advance",
        "jump",
        "where",
        "day",
        "why",
        "find",
        "tags",
        "tagged",
        "worlds",
        "places",
        "spots",
        "portals",
        "portal",
        "blocked_cells",
        "can_stand",
        "route",
        "get",
        "set",
        "override",
        "clear",
        "bind",
        "interrupt",
        "release",
        "face",
        "appearances",
        "end_transient_holds",
        "resync",
        "block",
        "unblock",
        "patch",
        "unpatch",
        "patches",
        "patch_content",
        "create",
        "remove",
        "place",
        "give",
        "observe",
        "unobserve",
        "follow",
        "unfollow",
        "space_puppets",
        "puppets",
        "save",
        "load",
        "hash",
    ];

    pub(in crate::protocol) fn read(line: &LineReader<'a, '_>) -> Result<Self, Error> {
        Ok(match line.get("op")? {
            "advance" => {
                line.allow(&["to"])?;
                Self::Command(Command::Advance { to: line.get("to")? })
            }
            "jump" => {
                line.allow(&["to"])?;
                Self::Command(Command::Jump { to: line.get("to")? })
            }
            "where" => {
                line.allow(&["id"])?;
                Self::Query(Query::Where { id: line.get("id")? })
            }
            "day" => {
                line.allow(&["npc"])?;
                Self::Query(Query::Day { npc: line.get("npc")? })
            }
            "why" => {
                line.allow(&["npc", "time"])?;
                Self::Query(Query::Why { npc: line.get("npc")?, time: line.get("time")? })
            }
            "find" => {
                line.allow(&["npc", "at", "meets", "distance", "staffed", "activity", "from", "to"])?;
                Self::Query(Query::Find {
                    npc: line.get("npc")?,
                    at: line.get("at")?,
                    meets: line.get("meets")?,
                    distance: line.get("distance")?,
                    staffed: line.get("staffed")?,
                    activity: line.get("activity")?,
                    from: line.get("from")?,
                    to: line.get("to")?,
                })
            }
            "tags" => {
                line.allow(&["id"])?;
                Self::Query(Query::Tags { id: line.get("id")? })
            }
            "tagged" => {
                line.allow(&["tag"])?;
                Self::Query(Query::Tagged { tag: line.get("tag")? })
            }
            "worlds" => {
                line.allow(&[])?;
                Self::Query(Query::Worlds)
            }
            "places" => {
                line.allow(&["world"])?;
                Self::Query(Query::Places { world: line.get("world")? })
            }
            "spots" => {
                line.allow(&["at"])?;
                Self::Query(Query::Spots { at: line.get("at")? })
            }
            "portals" => {
                line.allow(&["world", "npc"])?;
                Self::Query(Query::Portals { world: line.get("world")?, npc: line.get("npc")? })
            }
            "portal" => {
                line.allow(&["id", "npc"])?;
                Self::Query(Query::Portal { id: line.get("id")?, npc: line.get("npc")? })
            }
            "blocked_cells" => {
                line.allow(&["world"])?;
                Self::Query(Query::BlockedCells { world: line.get("world")? })
            }
            "can_stand" => {
                line.allow(&["at"])?;
                Self::Query(Query::CanStand { at: line.get("at")? })
            }
            "route" => {
                line.allow(&["from", "to", "npc", "time"])?;
                Self::Query(Query::Route {
                    from: line.get("from")?,
                    to: line.get("to")?,
                    npc: line.get("npc")?,
                    time: line.get("time")?,
                })
            }
            "get" => {
                line.allow(&["id"])?;
                Self::Query(Query::Get { id: line.get("id")? })
            }
            "set" => {
                line.allow(&["values", "id"])?;
                Self::Command(Command::Set { values: line.get("values")?, id: line.get("id")? })
            }
            "override" => Self::Command(Command::Override {
                npc: line.get("npc")?,
                source: line.get("source")?,
                from: line.get("from")?,
                until: line.get("until")?,
                what: line.rest(&["npc", "source", "from", "until"]),
            }),
            "clear" => {
                line.allow(&["npc", "source"])?;
                Self::Command(Command::Clear { npc: line.get("npc")?, source: line.get("source")? })
            }
            "bind" => {
                line.allow(&["npc", "name", "at"])?;
                Self::Command(Command::Bind {
                    npc: line.get("npc")?,
                    name: line.get("name")?,
                    at: line.get("at")?,
                })
            }
            "interrupt" => {
                line.allow(&["npc", "hold", "priority", "force", "minutes", "transient"])?;
                Self::Command(Command::Interrupt {
                    npc: line.get("npc")?,
                    hold: line.get("hold")?,
                    priority: line.get("priority")?,
                    force: line.get("force")?,
                    minutes: line.get("minutes")?,
                    transient: line.get("transient")?,
                })
            }
            "release" => {
                line.allow(&["npc", "hold", "at"])?;
                Self::Command(Command::Release {
                    npc: line.get("npc")?,
                    hold: line.get("hold")?,
                    at: line.get("at")?,
                })
            }
            "face" => {
                line.allow(&["npc", "toward", "facing"])?;
                Self::Command(Command::Face {
                    npc: line.get("npc")?,
                    toward: line.get("toward")?,
                    facing: line.get("facing")?,
                })
            }
            "appearances" => {
                line.allow(&["minutes"])?;
                Self::Query(Query::Appearances { minutes: line.get("minutes")? })
            }
            "end_transient_holds" => {
                line.allow(&[])?;
                Self::Command(Command::EndTransientHolds)
            }
            "resync" => {
                line.allow(&["npc", "at"])?;
                Self::Command(Command::Resync { npc: line.get("npc")?, at: line.get("at")? })
            }
            "block" => {
                line.allow(&["at"])?;
                Self::Command(Command::Block { at: line.get("at")? })
            }
            "unblock" => {
                line.allow(&["at"])?;
                Self::Command(Command::Unblock { at: line.get("at")? })
            }
            "patch" => Self::Command(Command::Patch { id: line.get("id")?, fields: line.rest(&["id"]) }),
            "unpatch" => {
                line.allow(&["id"])?;
                Self::Command(Command::Unpatch { id: line.get("id")? })
            }
            "patches" => {
                line.allow(&[])?;
                Self::Query(Query::Patches)
            }
            "patch_content" => {
                line.allow(&["id"])?;
                Self::Query(Query::PatchContent { id: line.get("id")? })
            }
            "create" => Self::Command(Command::Create { to: line.get("to")?, entity: line.rest(&["to"]) }),
            "remove" => {
                line.allow(&["id"])?;
                Self::Command(Command::Remove { id: line.get("id")? })
            }
            "place" => {
                line.allow(&["id", "at"])?;
                Self::Command(Command::Place { id: line.get("id")?, at: line.get("at")? })
            }
            "give" => {
                line.allow(&["id", "to"])?;
                Self::Command(Command::Give { id: line.get("id")?, to: line.get("to")? })
            }
            "observe" => {
                line.allow(&["id", "world", "position", "radius"])?;
                Self::Command(Command::Observe {
                    id: line.get("id")?,
                    world: line.get("world")?,
                    position: line.get("position")?,
                    radius: line.get("radius")?,
                })
            }
            "unobserve" => {
                line.allow(&["id"])?;
                Self::Command(Command::Unobserve { id: line.get("id")? })
            }
            "follow" => {
                line.allow(&["npc"])?;
                Self::Command(Command::Follow { npc: line.get("npc")? })
            }
            "unfollow" => {
                line.allow(&["npc"])?;
                Self::Command(Command::Unfollow { npc: line.get("npc")? })
            }
            "space_puppets" => {
                line.allow(&["is_spaced"])?;
                Self::Command(Command::SpacePuppets {
                    is_spaced: line.get::<Option<_>>("is_spaced")?.unwrap_or(true),
                })
            }
            "puppets" => {
                line.allow(&[])?;
                Self::Query(Query::Puppets)
            }
            "save" => {
                line.allow(&["path"])?;
                Self::Query(Query::Save { path: line.get("path")? })
            }
            "load" => {
                line.allow(&["path", "data"])?;
                Self::Command(Command::Load { path: line.get("path")?, data: line.get("data")? })
            }
            "hash" => {
                line.allow(&[])?;
                Self::Query(Query::Hash)
            }

            unknown => return Err(Error::unknown("op", unknown, Self::NAMES.iter().copied())),
        })
    }
}

impl ToJson for Op<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        let line = |op: &str| ObjectWriter::new(calendar).field("op", &op);
        match self {
            Self::Command(Command::Advance { to }) => line("advance").sparse("to", to),
            Self::Command(Command::Jump { to }) => line("jump").sparse("to", to),
            Self::Query(Query::Where { id }) => line("where").sparse("id", id),
            Self::Query(Query::Day { npc }) => line("day").sparse("npc", npc),
            Self::Query(Query::Why { npc, time }) => line("why").sparse("npc", npc).sparse("time", time),
            Self::Query(Query::Find { npc, at, meets, distance, staffed, activity, from, to }) => {
                line("find")
                    .sparse("npc", npc)
                    .sparse("at", at)
                    .sparse("meets", meets)
                    .sparse("distance", distance)
                    .sparse("staffed", staffed)
                    .sparse("activity", activity)
                    .sparse("from", from)
                    .sparse("to", to)
            }
            Self::Query(Query::Tags { id }) => line("tags").sparse("id", id),
            Self::Query(Query::Tagged { tag }) => line("tagged").sparse("tag", tag),
            Self::Query(Query::Worlds) => line("worlds"),
            Self::Query(Query::Places { world }) => line("places").sparse("world", world),
            Self::Query(Query::Spots { at }) => line("spots").sparse("at", at),
            Self::Query(Query::Portals { world, npc }) => {
                line("portals").sparse("world", world).sparse("npc", npc)
            }
            Self::Query(Query::Portal { id, npc }) => line("portal").sparse("id", id).sparse("npc", npc),
            Self::Query(Query::BlockedCells { world }) => line("blocked_cells").sparse("world", world),
            Self::Query(Query::CanStand { at }) => line("can_stand").sparse("at", at),
            Self::Query(Query::Route { from, to, npc, time }) => {
                line("route").sparse("from", from).sparse("to", to).sparse("npc", npc).sparse("time", time)
            }
            Self::Query(Query::Get { id }) => line("get").sparse("id", id),
            Self::Command(Command::Set { values, id }) => {
                line("set").values("values", values).sparse("id", id)
            }
            Self::Command(Command::Override { npc, source, from, until, what }) => line("override")
                .sparse("npc", npc)
                .sparse("source", source)
                .sparse("from", from)
                .sparse("until", until)
                .flatten(what),
            Self::Command(Command::Clear { npc, source }) => {
                line("clear").sparse("npc", npc).sparse("source", source)
            }
            Self::Command(Command::Bind { npc, name, at }) => {
                line("bind").sparse("npc", npc).sparse("name", name).sparse("at", at)
            }
            Self::Command(Command::Interrupt { npc, hold, priority, force, minutes, transient }) => {
                line("interrupt")
                    .sparse("npc", npc)
                    .sparse("hold", hold)
                    .sparse("priority", priority)
                    .sparse("force", force)
                    .sparse("minutes", minutes)
                    .sparse("transient", transient)
            }
            Self::Command(Command::Release { npc, hold, at }) => {
                line("release").sparse("npc", npc).sparse("hold", hold).sparse("at", at)
            }
            Self::Command(Command::Face { npc, toward, facing }) => {
                line("face").sparse("npc", npc).sparse("toward", toward).sparse("facing", facing)
            }
            Self::Query(Query::Appearances { minutes }) => line("appearances").sparse("minutes", minutes),
            Self::Command(Command::EndTransientHolds) => line("end_transient_holds"),
            Self::Command(Command::Resync { npc, at }) => line("resync").sparse("npc", npc).sparse("at", at),
            Self::Command(Command::Block { at }) => line("block").sparse("at", at),
            Self::Command(Command::Unblock { at }) => line("unblock").sparse("at", at),
            Self::Command(Command::Patch { id, fields }) => line("patch").sparse("id", id).flatten(fields),
            Self::Command(Command::Unpatch { id }) => line("unpatch").sparse("id", id),
            Self::Query(Query::Patches) => line("patches"),
            Self::Query(Query::PatchContent { id }) => line("patch_content").sparse("id", id),
            Self::Command(Command::Create { to, entity }) => line("create").sparse("to", to).flatten(entity),
            Self::Command(Command::Remove { id }) => line("remove").sparse("id", id),
            Self::Command(Command::Place { id, at }) => line("place").sparse("id", id).sparse("at", at),
            Self::Command(Command::Give { id, to }) => line("give").sparse("id", id).sparse("to", to),
            Self::Command(Command::Observe { id, world, position, radius }) => line("observe")
                .sparse("id", id)
                .sparse("world", world)
                .position("position", *position, 3)
                .sparse("radius", radius),
            Self::Command(Command::Unobserve { id }) => line("unobserve").sparse("id", id),
            Self::Command(Command::Follow { npc }) => line("follow").sparse("npc", npc),
            Self::Command(Command::Unfollow { npc }) => line("unfollow").sparse("npc", npc),
            Self::Command(Command::SpacePuppets { is_spaced }) => {
                line("space_puppets").field("is_spaced", is_spaced)
            }
            Self::Query(Query::Puppets) => line("puppets"),
            Self::Query(Query::Save { path }) => line("save").sparse("path", path),
            Self::Command(Command::Load { path, data }) => {
                line("load").sparse("path", path).bytes("data", data.as_deref())
            }
            Self::Query(Query::Hash) => line("hash"),
        }
        .finish_without_nulls()
    }
}

impl Command<'_> {
    /// Adds the arguments that its answer repeats.
    pub(in crate::protocol) fn echo<'c>(&self, mut object: ObjectWriter<'c>) -> ObjectWriter<'c> {
        if let Self::Remove { id, .. } = self {
            object = object.field("id", id);
        }
        if let Self::Place { id, .. } = self {
            object = object.field("id", id);
        }
        if let Self::Give { id, .. } = self {
            object = object.field("id", id);
        }
        object
    }
}

impl ToJson for CommandAnswer {
    fn json(&self, calendar: &Calendar) -> Json {
        let object = ObjectWriter::new(calendar);
        match self {
            Self::Done => object,
            Self::Clear(answer) => object.field("cleared", answer),
            Self::Create(answer) => object.field("id", answer),
            Self::Load(answer) => object.flatten(answer),
        }
        .finish()
    }
}

impl ToJson for QueryAnswer<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        let object = ObjectWriter::new(calendar);
        match self {
            Self::Where(answer) => object.flatten(answer),
            Self::Day(answer) => object.field("steps", answer),
            Self::Why(answer) => object.flatten(answer),
            Self::Find(answer) => object.field("found", answer),
            Self::Tags(answer) => object.field("tags", answer),
            Self::Tagged(answer) => object.field("tagged", answer),
            Self::Worlds(answer) => object.field("worlds", answer),
            Self::Places(answer) => object.field("places", answer),
            Self::Spots(answer) => object.field("spots", answer),
            Self::Portals(answer) => object.field("portals", answer),
            Self::Portal(answer) => object.flatten(answer),
            Self::BlockedCells(answer) => object.field("blocked_cells", answer),
            Self::CanStand(answer) => object.field("can_stand", answer),
            Self::Route(answer) => object.flatten(answer),
            Self::Get(answer) => object.flatten(answer),
            Self::Appearances(answer) => object.field("appearances", answer),
            Self::Patches(answer) => object.field("patches", answer),
            Self::PatchContent(answer) => object.field("content", answer),
            Self::Puppets(answer) => object.flatten(answer),
            Self::Save(answer) => object.flatten(answer),
            Self::Hash(answer) => object.field("hash", answer),
        }
        .finish()
    }
}
