// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.

//! The records and events that the protocol declares, as Godot's values.

use godot::prelude::*;
use townclock::Step;
use townclock::tools::protocol::*;

use crate::{convert, records};

/// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
///
/// A name that does not apply is empty.
#[derive(GodotClass)]
#[class(no_init, tool)]
pub struct TownclockStatus {
    /// Its id.
    #[var]
    id: GString,
    /// Its name, or else its id.
    #[var]
    name: GString,
    /// The world that it is in; empty if none.
    #[var]
    world: GString,
    /// Where in that world, in the town's coordinates. A level's `to_scene` converts them.
    #[var]
    position: Vector3,
    /// What it is doing. An entity that no schedule moves is idle, or absent if it has no position. It is one
    /// of `walking`, `performing`, `idle`, `interrupted`, `blocked`, `absent` and `waiting`.
    #[var]
    state: GString,
    /// As much of where it is as a player could know. It is one of `puppet`, `distant`, `inside` and `absent`.
    #[var]
    presence: GString,
    /// The source of the block in force; none in a gap. It is one of `story`, `quest`, `calendar`, `work` and
    /// `routine`.
    #[var]
    source: GString,
    /// The id of the schedule or event that the block is from; none for an override's.
    #[var]
    schedule: GString,
    /// The block's id.
    #[var]
    block: GString,
    /// Where the block sends her, as a location: `bakery/oven`.
    #[var]
    place: GString,
    /// The index of the spot that she has at that place, if the block reserves one. It is -1 for none.
    #[var]
    spot: i64,
    /// The block's `activity`.
    #[var]
    activity: GString,
    /// The block's `tag`.
    #[var]
    tag: GString,
    /// The block's `tags`.
    #[var]
    tags: PackedStringArray,
    /// The block's `behavior`.
    #[var]
    behavior: GString,
    /// The block's `interaction`.
    #[var]
    interaction: GString,
    /// The block's pool of dialogue.
    #[var]
    dialogue: GString,
    /// Whether she is seen. Hooks may hide her, and so does a ride.
    #[var]
    visible: bool,
    /// The animation that hooks have set.
    #[var]
    animation: GString,
    /// The way she walks; at her place the block's or the place's facing; else the way she last walked. It is
    /// one of `up`, `down`, `left` and `right`.
    #[var]
    facing: GString,
    /// The entity whose inventory holds it.
    #[var]
    in_inventory_of: GString,
    /// The game's own data about it.
    #[var]
    meta: VarDictionary,
    /// The id of the portal that she waits for, or rides for its `minutes`.
    #[var]
    portal: GString,
    /// The id of the NPC or the entity that her block has her follow.
    #[var]
    leader: GString,
}

impl TownclockStatus {
    pub fn new(from: &Status<'_>) -> Gd<Self> {
        Gd::from_object(Self {
            id: convert::text(from.id),
            name: convert::text(from.name),
            world: convert::world(from.exact),
            position: convert::point(from.exact),
            state: convert::text(from.state.name()),
            presence: convert::text(from.presence.name()),
            source: convert::text(from.source.map(|word| word.name())),
            schedule: convert::text(from.schedule),
            block: convert::text(from.block),
            place: convert::text(from.place),
            spot: from.spot.map_or(-1, i64::from),
            activity: convert::text(from.activity),
            tag: convert::text(from.tag),
            tags: convert::texts(from.tags.iter()),
            behavior: convert::text(from.behavior),
            interaction: convert::text(from.interaction),
            dialogue: convert::text(from.dialogue),
            visible: from.visible,
            animation: convert::text(from.animation),
            facing: convert::text(from.facing.map(|word| word.name())),
            in_inventory_of: convert::text(from.in_inventory_of),
            meta: from.meta.map(convert::from_json).unwrap_or_default(),
            portal: convert::text(from.portal),
            leader: convert::text(from.leader),
        })
    }
}

pub fn appearance(from: &Appearance<'_>) -> VarDictionary {
    convert::record([
        ("id", convert::text(from.id).to_variant()),
        ("time", from.time.millis().to_variant()),
        ("world", convert::world(from.at).to_variant()),
        ("position", convert::point(from.at).to_variant()),
    ])
}

pub fn step(from: &Step<'_>) -> VarDictionary {
    convert::record([
        ("start", from.start().millis().to_variant()),
        ("end", from.end().millis().to_variant()),
        ("state", convert::text(from.state().name()).to_variant()),
        ("source", convert::text(from.source().map(|word| word.name())).to_variant()),
        ("schedule", convert::text(from.schedule()).to_variant()),
        ("block", convert::text(from.block()).to_variant()),
        ("activity", convert::text(from.activity()).to_variant()),
        ("place", convert::text(from.place()).to_variant()),
        ("spot", from.spot().map_or(-1, i64::from).to_variant()),
        ("lost_seat", from.lost_seat().to_variant()),
        ("roaming", from.roaming().to_variant()),
        ("from", convert::coordinates(from.from()).to_variant()),
        ("to", convert::coordinates(from.to()).to_variant()),
        ("portal", convert::text(from.portal()).to_variant()),
        ("leader", convert::text(from.leader()).to_variant()),
    ])
}

pub fn route(from: &Route) -> VarDictionary {
    convert::record([
        ("cost", from.cost.to_variant()),
        ("length", from.length.to_variant()),
        ("legs", convert::dictionaries(from.legs.iter(), records::leg).to_variant()),
    ])
}

pub fn leg(from: &Leg) -> VarDictionary {
    convert::record([
        ("world", convert::text(&from.world[..]).to_variant()),
        ("points", convert::vectors(&from.points, from.dimensions).to_variant()),
    ])
}

pub fn spell(from: &Spell) -> VarDictionary {
    convert::record([
        ("from", from.from.millis().to_variant()),
        ("to", from.to.millis().to_variant()),
        ("at", convert::text(&from.at[..]).to_variant()),
        ("npcs", convert::texts(from.npcs.iter()).to_variant()),
    ])
}

pub fn load_report(from: &LoadReport) -> VarDictionary {
    convert::record([
        ("content_changed", from.content_changed.to_variant()),
        ("notes", convert::dictionaries(from.notes.iter(), records::load_note).to_variant()),
    ])
}

pub fn load_note(from: &LoadNote) -> VarDictionary {
    convert::record([
        ("kind", convert::text(from.kind.name()).to_variant()),
        ("id", convert::text(&from.id[..]).to_variant()),
        ("message", convert::text(&from.message[..]).to_variant()),
    ])
}

pub fn place_info(from: &PlaceInfo<'_>) -> VarDictionary {
    convert::record([
        ("id", convert::text(from.id).to_variant()),
        ("at", convert::text(from.at).to_variant()),
        ("world", convert::world(from.coordinates).to_variant()),
        ("position", convert::point(from.coordinates).to_variant()),
        ("facing", convert::text(from.facing.map(|word| word.name())).to_variant()),
        ("spots", i64::from(from.spots).to_variant()),
    ])
}

pub fn location_info(from: &LocationInfo<'_>) -> VarDictionary {
    convert::record([
        ("at", convert::text(&from.at[..]).to_variant()),
        ("world", convert::world(from.coordinates).to_variant()),
        ("position", convert::point(from.coordinates).to_variant()),
    ])
}

pub fn portal_info(from: &PortalInfo<'_>) -> VarDictionary {
    convert::record([
        ("id", convert::text(from.id).to_variant()),
        ("from", convert::text(&from.from[..]).to_variant()),
        ("to", convert::text(&from.to[..]).to_variant()),
        ("entry", convert::coordinates(from.entry).to_variant()),
        ("exit", convert::coordinates(from.exit).to_variant()),
        ("one_way", from.one_way.to_variant()),
        ("open", from.open.to_variant()),
    ])
}

pub fn portal_times(from: &PortalTimes) -> VarDictionary {
    convert::record([
        ("open", from.open.to_variant()),
        ("opens", convert::or_null(from.opens.map(|moment| moment.millis()))),
        ("shuts", convert::or_null(from.shuts.map(|moment| moment.millis()))),
    ])
}

pub fn event_fields(kind: &EventKind) -> VarDictionary {
    match kind {
        EventKind::Spawn(payload) => convert::record([
            ("name", convert::text(&payload.name[..]).to_variant()),
            ("world", convert::text(&payload.world[..]).to_variant()),
            ("position", convert::vector(payload.position).to_variant()),
            ("state", convert::text(payload.state.name()).to_variant()),
            ("activity", convert::text(payload.activity.as_deref()).to_variant()),
            ("facing", convert::text(payload.facing.map(|word| word.name())).to_variant()),
            ("animation", convert::text(payload.animation.as_deref()).to_variant()),
            ("visible", payload.visible.to_variant()),
            ("meta", payload.meta.as_deref().map(convert::from_json).unwrap_or_default().to_variant()),
        ]),
        EventKind::Despawn => convert::record([]),
        EventKind::Hook(payload) => convert::record([
            ("on", convert::text(payload.on.map(|word| word.name())).to_variant()),
            ("block", convert::text(payload.block.as_deref()).to_variant()),
            ("animation", convert::or_null(payload.animation.as_deref())),
            ("visible", convert::or_null(payload.visible)),
            ("say", convert::text(payload.say.as_deref()).to_variant()),
            ("group", convert::text(payload.group.as_deref()).to_variant()),
            ("method", convert::text(payload.method.as_deref()).to_variant()),
            ("catch_up", payload.catch_up.to_variant()),
            ("once", payload.once.to_variant()),
        ]),
        EventKind::Block { on, block, source } => convert::record([
            ("on", convert::text(on.name()).to_variant()),
            ("block", convert::text(&block[..]).to_variant()),
            ("source", convert::text(source.name()).to_variant()),
        ]),
        EventKind::Blocked { block } => convert::record([("block", convert::text(&block[..]).to_variant())]),
        EventKind::LostSeat { block } => convert::record([("block", convert::text(&block[..]).to_variant())]),
        EventKind::Story { say } => convert::record([("say", convert::text(say.as_deref()).to_variant())]),
        EventKind::StoryEnded => convert::record([]),
        EventKind::StoryCycle { message } => {
            convert::record([("message", convert::text(&message[..]).to_variant())])
        }
        EventKind::OverrideReplaced { source, until } => convert::record([
            ("source", convert::text(source.name()).to_variant()),
            ("until", convert::or_null(until.map(|moment| moment.millis()))),
        ]),
        EventKind::OverrideExpired { source } => {
            convert::record([("source", convert::text(source.name()).to_variant())])
        }
        EventKind::Held { hold } => convert::record([("hold", convert::text(&hold[..]).to_variant())]),
        EventKind::HoldExpired { hold } => convert::record([("hold", convert::text(&hold[..]).to_variant())]),
        EventKind::GroupReset { group } => {
            convert::record([("group", convert::text(&group[..]).to_variant())])
        }
        EventKind::DayChanged => convert::record([]),
        EventKind::Displaced { world } => {
            convert::record([("world", convert::text(&world[..]).to_variant())])
        }
        EventKind::FellBehind { other } => {
            convert::record([("other", convert::text(&other[..]).to_variant())])
        }
        EventKind::Met { other } => convert::record([("other", convert::text(&other[..]).to_variant())]),
        EventKind::Parted { other } => convert::record([("other", convert::text(&other[..]).to_variant())]),
    }
}
