// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The calls that the protocol declares, and their answers as JavaScript sees them.

use serde_json::Value as Json;
use townclock::*;

use crate::answers::{ToJs, axes, embedded, list, object, position, values, world};
use crate::arguments::Arguments;
use crate::failure::Outcome;

/// It is none for any other call.
pub fn call(town: &mut Town, name: &str, arguments: &Arguments) -> Outcome<Option<Json>> {
    Ok(Some(match name {
        "now" => town.now().to_js(),
        "advance" => {
            town.advance(arguments.get::<Moment>(0, "to")?)?;
            Json::Null
        }
        "jump" => {
            town.jump(arguments.get::<Moment>(0, "to")?)?;
            Json::Null
        }
        "reportDays" => {
            town.report_days(arguments.get::<bool>(0, "isReported")?);
            Json::Null
        }
        "status" => town.status(arguments.get::<&str>(0, "id")?)?.to_js(),
        "day" => list(town.day(arguments.get::<&str>(0, "npc")?)?),
        "speed" => town.speed(arguments.get::<Option<&str>>(0, "npc")?)?.to_js(),
        "entities" => list(town.entities()),
        "npcs" => list(town.npcs()),
        "tags" => list(town.tags(arguments.get::<Option<&str>>(0, "id")?)?),
        "tagged" => list(town.tagged(arguments.get::<&str>(0, "tag")?)),
        "worlds" => list(town.worlds()),
        "places" => list(town.places(arguments.get::<Option<&str>>(0, "world")?)?),
        "spots" => list(town.spots(arguments.get::<At>(0, "at")?)?),
        "portals" => {
            list(town.portals(
                arguments.get::<Option<&str>>(0, "world")?,
                arguments.get::<Option<&str>>(1, "npc")?,
            )?)
        }
        "portal" => {
            town.portal(arguments.get::<&str>(0, "id")?, arguments.get::<Option<&str>>(1, "npc")?)?.to_js()
        }
        "blockedCells" => list(town.blocked_cells(arguments.get::<Option<&str>>(0, "world")?)?),
        "canStand" => town.can_stand(arguments.get::<At>(0, "at")?).to_js(),
        "currentRoute" => town.current_route(arguments.get::<&str>(0, "npc")?)?.to_js(),
        "fact" => town.fact(arguments.get::<&str>(0, "name")?)?.to_js(),
        "facts" => values(town.facts()),
        "setFact" => {
            town.set_fact(arguments.get::<&str>(0, "name")?, arguments.get::<Value>(1, "value")?)?;
            Json::Null
        }
        "setFacts" => {
            town.set_facts(arguments.get::<Vec<(&str, Value)>>(0, "values")?)?;
            Json::Null
        }
        "field" => town.field(arguments.get::<&str>(0, "id")?, arguments.get::<&str>(1, "name")?)?.to_js(),
        "fields" => values(town.fields(arguments.get::<&str>(0, "id")?)?),
        "setField" => {
            town.set_field(
                arguments.get::<&str>(0, "id")?,
                arguments.get::<&str>(1, "name")?,
                arguments.get::<Value>(2, "value")?,
            )?;
            Json::Null
        }
        "setFields" => {
            town.set_fields(
                arguments.get::<&str>(0, "id")?,
                arguments.get::<Vec<(&str, Value)>>(1, "values")?,
            )?;
            Json::Null
        }
        "activeBeats" => list(town.active_beats()),
        "clearOverride" => town
            .clear_override(arguments.get::<&str>(0, "npc")?, arguments.get::<Source>(1, "source")?)?
            .to_js(),
        "bind" => {
            town.bind(
                arguments.get::<&str>(0, "npc")?,
                arguments.get::<&str>(1, "name")?,
                arguments.get::<At>(2, "at")?,
            )?;
            Json::Null
        }
        "interrupt" => {
            town.interrupt(arguments.get::<&str>(0, "npc")?, &arguments.get::<Hold>(1, "hold")?)?;
            Json::Null
        }
        "release" => {
            town.release(arguments.get::<&str>(0, "npc")?, arguments.get::<&str>(1, "hold")?)?;
            Json::Null
        }
        "releaseAt" => {
            town.release_at(
                arguments.get::<&str>(0, "npc")?,
                arguments.get::<&str>(1, "hold")?,
                arguments.get::<At>(2, "at")?,
            )?;
            Json::Null
        }
        "face" => {
            town.face(arguments.get::<&str>(0, "npc")?, arguments.get::<&str>(1, "toward")?)?;
            Json::Null
        }
        "appearances" => list(town.appearances(arguments.get::<u32>(0, "minutes")?)),
        "endTransientHolds" => {
            town.end_transient_holds();
            Json::Null
        }
        "holds" => list(town.holds(arguments.get::<&str>(0, "npc")?)?),
        "resync" => {
            town.resync(arguments.get::<&str>(0, "npc")?, arguments.get::<At>(1, "at")?)?;
            Json::Null
        }
        "block" => {
            town.block(arguments.get::<At>(0, "at")?)?;
            Json::Null
        }
        "unblock" => {
            town.unblock(arguments.get::<At>(0, "at")?)?;
            Json::Null
        }
        "patch" => {
            town.patch(arguments.get::<&str>(0, "id")?, &arguments.json(1, "content")?)?;
            Json::Null
        }
        "unpatch" => {
            town.unpatch(arguments.get::<&str>(0, "id")?)?;
            Json::Null
        }
        "patches" => list(town.patches()),
        "patchContent" => town.patch_content(arguments.get::<&str>(0, "id")?)?.to_js(),
        "create" => town.create_from_json(&arguments.json(0, "entity")?)?.to_js(),
        "remove" => {
            town.remove(arguments.get::<&str>(0, "id")?)?;
            Json::Null
        }
        "place" => {
            town.place(arguments.get::<&str>(0, "id")?, arguments.get::<At>(1, "at")?)?;
            Json::Null
        }
        "give" => {
            town.give(arguments.get::<&str>(0, "id")?, arguments.get::<&str>(1, "to")?)?;
            Json::Null
        }
        "inventory" => list(town.inventory(arguments.get::<&str>(0, "id")?)?),
        "observe" => {
            town.observe(arguments.get::<&str>(0, "id")?, arguments.get::<Observer>(1, "observer")?)?;
            Json::Null
        }
        "unobserve" => {
            town.unobserve(arguments.get::<&str>(0, "id")?)?;
            Json::Null
        }
        "follow" => {
            town.follow(arguments.get::<&str>(0, "npc")?, arguments.get::<bool>(1, "isFollowed")?)?;
            Json::Null
        }
        "spacePuppets" => {
            town.space_puppets(arguments.get::<bool>(0, "isSpaced")?);
            Json::Null
        }
        "hash" => town.hash().to_js(),
        "startRecording" => {
            town.start_recording();
            Json::Null
        }
        _ => return Ok(None),
    }))
}

impl ToJs for Source {
    fn to_js(&self) -> Json {
        self.name().into()
    }
}

impl ToJs for State {
    fn to_js(&self) -> Json {
        self.name().into()
    }
}

impl ToJs for Presence<'_> {
    fn to_js(&self) -> Json {
        self.name().into()
    }
}

impl ToJs for Facing {
    fn to_js(&self) -> Json {
        self.name().into()
    }
}

impl ToJs for Phase {
    fn to_js(&self) -> Json {
        self.name().into()
    }
}

impl ToJs for LoadNoteKind {
    fn to_js(&self) -> Json {
        self.name().into()
    }
}

impl ToJs for Status<'_> {
    fn to_js(&self) -> Json {
        object([
            ("id", self.id.to_js()),
            ("name", self.name.to_js()),
            ("world", world(self.exact)),
            ("position", position(self.exact)),
            ("state", self.state.to_js()),
            ("presence", self.presence.to_js()),
            ("source", self.source.to_js()),
            ("schedule", self.schedule.to_js()),
            ("block", self.block.to_js()),
            ("place", self.place.to_js()),
            ("spot", self.spot.to_js()),
            ("activity", self.activity.to_js()),
            ("tag", self.tag.to_js()),
            ("tags", self.tags.to_js()),
            ("behavior", self.behavior.to_js()),
            ("interaction", self.interaction.to_js()),
            ("dialogue", self.dialogue.to_js()),
            ("visible", self.visible.to_js()),
            ("animation", self.animation.to_js()),
            ("facing", self.facing.to_js()),
            ("inInventoryOf", self.in_inventory_of.to_js()),
            ("meta", embedded(self.meta.as_ref())),
            ("portal", self.portal.to_js()),
            ("leader", self.leader.to_js()),
        ])
    }
}

impl ToJs for Appearance<'_> {
    fn to_js(&self) -> Json {
        object([
            ("id", self.id.to_js()),
            ("time", self.time.to_js()),
            ("world", world(self.at)),
            ("position", position(self.at)),
        ])
    }
}

impl ToJs for Step<'_> {
    fn to_js(&self) -> Json {
        object([
            ("start", self.start().to_js()),
            ("end", self.end().to_js()),
            ("state", self.state().to_js()),
            ("source", self.source().to_js()),
            ("schedule", self.schedule().to_js()),
            ("block", self.block().to_js()),
            ("activity", self.activity().to_js()),
            ("place", self.place().to_js()),
            ("spot", self.spot().to_js()),
            ("lostSeat", self.lost_seat().to_js()),
            ("roaming", self.roaming().to_js()),
            ("from", self.from().to_js()),
            ("to", self.to().to_js()),
            ("portal", self.portal().to_js()),
            ("leader", self.leader().to_js()),
        ])
    }
}

impl ToJs for Route {
    fn to_js(&self) -> Json {
        object([("cost", self.cost.to_js()), ("length", self.length.to_js()), ("legs", self.legs.to_js())])
    }
}

impl ToJs for Leg {
    fn to_js(&self) -> Json {
        object([
            ("world", self.world.to_js()),
            (
                "points",
                self.points
                    .iter()
                    .map(|&point| axes(point, self.dimensions))
                    .filter(Json::is_array)
                    .collect(),
            ),
        ])
    }
}

impl ToJs for Spell {
    fn to_js(&self) -> Json {
        object([
            ("from", self.from.to_js()),
            ("to", self.to.to_js()),
            ("at", self.at.to_js()),
            ("npcs", self.npcs.to_js()),
        ])
    }
}

impl ToJs for LoadReport {
    fn to_js(&self) -> Json {
        object([("contentChanged", self.content_changed.to_js()), ("notes", self.notes.to_js())])
    }
}

impl ToJs for LoadNote {
    fn to_js(&self) -> Json {
        object([("kind", self.kind.to_js()), ("id", self.id.to_js()), ("message", self.message.to_js())])
    }
}

impl ToJs for PlaceInfo<'_> {
    fn to_js(&self) -> Json {
        object([
            ("id", self.id.to_js()),
            ("at", self.at.to_js()),
            ("world", world(self.coordinates)),
            ("position", position(self.coordinates)),
            ("facing", self.facing.to_js()),
            ("spots", self.spots.to_js()),
        ])
    }
}

impl ToJs for LocationInfo<'_> {
    fn to_js(&self) -> Json {
        object([
            ("at", self.at.to_js()),
            ("world", world(self.coordinates)),
            ("position", position(self.coordinates)),
        ])
    }
}

impl ToJs for PortalInfo<'_> {
    fn to_js(&self) -> Json {
        object([
            ("id", self.id.to_js()),
            ("from", self.from.to_js()),
            ("to", self.to.to_js()),
            ("entry", self.entry.to_js()),
            ("exit", self.exit.to_js()),
            ("oneWay", self.one_way.to_js()),
            ("open", self.open.to_js()),
        ])
    }
}

impl ToJs for PortalTimes {
    fn to_js(&self) -> Json {
        object([("open", self.open.to_js()), ("opens", self.opens.to_js()), ("shuts", self.shuts.to_js())])
    }
}

impl ToJs for Event {
    fn to_js(&self) -> Json {
        let (kind, time, id) =
            (("type", self.kind.name().into()), ("time", self.time.to_js()), ("id", self.id.to_js()));
        match &self.kind {
            EventKind::Spawn(payload) => object([
                kind,
                time,
                id,
                ("name", payload.name.to_js()),
                ("world", payload.world.to_js()),
                ("position", axes(payload.position, payload.dimensions)),
                ("state", payload.state.to_js()),
                ("activity", payload.activity.to_js()),
                ("facing", payload.facing.to_js()),
                ("animation", payload.animation.to_js()),
                ("visible", payload.visible.to_js()),
                ("meta", embedded(payload.meta.as_ref())),
            ]),
            EventKind::Despawn => object([kind, time, id]),
            EventKind::Hook(payload) => object([
                kind,
                time,
                id,
                ("on", payload.on.to_js()),
                ("block", payload.block.to_js()),
                ("animation", payload.animation.to_js()),
                ("visible", payload.visible.to_js()),
                ("say", payload.say.to_js()),
                ("group", payload.group.to_js()),
                ("method", payload.method.to_js()),
                ("catchUp", payload.catch_up.to_js()),
                ("once", payload.once.to_js()),
            ]),
            EventKind::Block { on, block, source } => object([
                kind,
                time,
                id,
                ("on", on.to_js()),
                ("block", block.to_js()),
                ("source", source.to_js()),
            ]),
            EventKind::Blocked { block } => object([kind, time, id, ("block", block.to_js())]),
            EventKind::LostSeat { block } => object([kind, time, id, ("block", block.to_js())]),
            EventKind::Story { say } => object([kind, time, id, ("say", say.to_js())]),
            EventKind::StoryEnded => object([kind, time, id]),
            EventKind::StoryCycle { message } => object([kind, time, id, ("message", message.to_js())]),
            EventKind::OverrideReplaced { source, until } => {
                object([kind, time, id, ("source", source.to_js()), ("until", until.to_js())])
            }
            EventKind::OverrideExpired { source } => object([kind, time, id, ("source", source.to_js())]),
            EventKind::Held { hold } => object([kind, time, id, ("hold", hold.to_js())]),
            EventKind::HoldExpired { hold } => object([kind, time, id, ("hold", hold.to_js())]),
            EventKind::GroupReset { group } => object([kind, time, id, ("group", group.to_js())]),
            EventKind::DayChanged => object([kind, time, id]),
            EventKind::Displaced { world } => object([kind, time, id, ("world", world.to_js())]),
            EventKind::FellBehind { other } => object([kind, time, id, ("other", other.to_js())]),
            EventKind::Met { other } => object([kind, time, id, ("other", other.to_js())]),
            EventKind::Parted { other } => object([kind, time, id, ("other", other.to_js())]),
        }
    }
}
