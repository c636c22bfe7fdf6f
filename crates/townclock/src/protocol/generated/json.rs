// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! Enums, records and events as scripts write them.

use crate::live::{Step, records::*};
use crate::protocol::output::{ObjectWriter, ToJson};
use crate::text::Json;
use crate::time::Calendar;
use crate::words::*;

impl ToJson for Source {
    fn json(&self, _: &Calendar) -> Json {
        self.name().into()
    }
}

impl ToJson for State {
    fn json(&self, _: &Calendar) -> Json {
        self.name().into()
    }
}

impl ToJson for Presence<'_> {
    fn json(&self, _: &Calendar) -> Json {
        self.name().into()
    }
}

impl ToJson for Facing {
    fn json(&self, _: &Calendar) -> Json {
        self.name().into()
    }
}

impl ToJson for Phase {
    fn json(&self, _: &Calendar) -> Json {
        self.name().into()
    }
}

impl ToJson for LoadNoteKind {
    fn json(&self, _: &Calendar) -> Json {
        self.name().into()
    }
}

impl ToJson for Status<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("id", &self.id)
            .field("name", &self.name)
            .coordinates(self.exact)
            .field("state", &self.state)
            .field("presence", &self.presence)
            .field("source", &self.source)
            .field("schedule", &self.schedule)
            .field("block", &self.block)
            .field("place", &self.place)
            .field("spot", &self.spot)
            .field("activity", &self.activity)
            .field("tag", &self.tag)
            .field("tags", &self.tags)
            .field("behavior", &self.behavior)
            .field("interaction", &self.interaction)
            .field("dialogue", &self.dialogue)
            .field("visible", &self.visible)
            .field("animation", &self.animation)
            .field("facing", &self.facing)
            .field("in", &self.in_inventory_of)
            .embedded("meta", self.meta)
            .sparse("portal", &self.portal)
            .sparse("leader", &self.leader)
            .finish()
    }
}

impl ToJson for Puppet<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("id", &self.id)
            .coordinates(self.at)
            .field("state", &self.state)
            .field("facing", &self.facing)
            .field("animation", &self.animation)
            .field("visible", &self.visible)
            .sparse_position("offset", self.offset, self.at.dimensions)
            .finish()
    }
}

impl ToJson for Dot<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar).field("id", &self.id).coordinates(self.at).finish()
    }
}

impl ToJson for Appearance<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("id", &self.id)
            .field("time", &self.time)
            .coordinates(self.at)
            .finish()
    }
}

impl ToJson for Step<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("start", &self.start())
            .field("end", &self.end())
            .field("state", &self.state())
            .field("source", &self.source())
            .field("schedule", &self.schedule())
            .field("block", &self.block())
            .field("activity", &self.activity())
            .field("place", &self.place())
            .field("spot", &self.spot())
            .field("lost_seat", &self.lost_seat())
            .field("roaming", &self.roaming())
            .field("from", &self.from())
            .field("to", &self.to())
            .sparse("portal", &self.portal())
            .sparse("leader", &self.leader())
            .finish()
    }
}

impl ToJson for Leg {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("world", &self.world)
            .positions("points", &self.points, self.dimensions)
            .finish()
    }
}

impl ToJson for Spell {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("from", &self.from)
            .field("to", &self.to)
            .field("at", &self.at)
            .field("npcs", &self.npcs)
            .finish()
    }
}

impl ToJson for LoadReport {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("content_changed", &self.content_changed)
            .field("notes", &self.notes)
            .finish()
    }
}

impl ToJson for LoadNote {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("kind", &self.kind)
            .field("id", &self.id)
            .field("message", &self.message)
            .finish()
    }
}

impl ToJson for PlaceInfo<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("id", &self.id)
            .field("at", &self.at)
            .coordinates(self.coordinates)
            .field("facing", &self.facing)
            .field("spots", &self.spots)
            .finish()
    }
}

impl ToJson for LocationInfo<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar).field("at", &self.at).coordinates(self.coordinates).finish()
    }
}

impl ToJson for PortalInfo<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("id", &self.id)
            .field("from", &self.from)
            .field("to", &self.to)
            .field("entry", &self.entry)
            .field("exit", &self.exit)
            .field("one_way", &self.one_way)
            .field("open", &self.open)
            .finish()
    }
}

impl ToJson for PortalTimes {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("open", &self.open)
            .field("opens", &self.opens)
            .field("shuts", &self.shuts)
            .finish()
    }
}

impl ToJson for Whereabouts<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .flatten(&self.status)
            .field("inventory", &self.inventory)
            .field("holds", &self.holds)
            .position("drift", self.drift, self.dimensions)
            .finish()
    }
}

impl ToJson for RouteAnswer {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .field("cost", &self.cost)
            .field("length", &self.length)
            .field("minutes", &self.minutes)
            .field("legs", &self.legs)
            .finish()
    }
}

impl ToJson for Variables<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar)
            .sparse("time", &self.time)
            .values("values", &self.values)
            .sparse("story", &self.story)
            .finish()
    }
}

impl ToJson for Frame<'_> {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar).field("puppets", &self.puppets).field("dots", &self.dots).finish()
    }
}

impl ToJson for Saved {
    fn json(&self, calendar: &Calendar) -> Json {
        ObjectWriter::new(calendar).bytes("data", self.data.as_deref()).finish()
    }
}

impl ToJson for EventKind {
    fn json(&self, calendar: &Calendar) -> Json {
        let object = ObjectWriter::new(calendar);
        match self {
            EventKind::Spawn(payload) => object
                .field("name", &payload.name)
                .field("world", &payload.world)
                .position("position", payload.position, payload.dimensions)
                .field("state", &payload.state)
                .field("activity", &payload.activity)
                .field("facing", &payload.facing)
                .field("animation", &payload.animation)
                .field("visible", &payload.visible)
                .embedded("meta", payload.meta.as_deref()),
            EventKind::Despawn => object,
            EventKind::Hook(payload) => object
                .field("on", &payload.on)
                .field("block", &payload.block)
                .field("animation", &payload.animation)
                .field("visible", &payload.visible)
                .field("say", &payload.say)
                .field("group", &payload.group)
                .field("method", &payload.method)
                .field("catch_up", &payload.catch_up)
                .sparse("once", &payload.once),
            EventKind::Block { on, block, source } => {
                object.field("on", on).field("block", block).field("source", source)
            }
            EventKind::Blocked { block } => object.field("block", block),
            EventKind::LostSeat { block } => object.field("block", block),
            EventKind::Story { say } => object.field("say", say),
            EventKind::StoryEnded => object,
            EventKind::StoryCycle { message } => object.field("message", message),
            EventKind::OverrideReplaced { source, until } => {
                object.field("source", source).field("until", until)
            }
            EventKind::OverrideExpired { source } => object.field("source", source),
            EventKind::Held { hold } => object.field("hold", hold),
            EventKind::HoldExpired { hold } => object.field("hold", hold),
            EventKind::GroupReset { group } => object.field("group", group),
            EventKind::DayChanged => object,
            EventKind::Displaced { world } => object.field("world", world),
            EventKind::FellBehind { other } => object.field("other", other),
            EventKind::Met { other } => object.field("other", other),
            EventKind::Parted { other } => object.field("other", other),
        }
        .finish()
    }
}
