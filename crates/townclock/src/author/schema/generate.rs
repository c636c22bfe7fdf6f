//! Generates `schema.json`, and checks that the committed file is current.

use super::fields::described::*;
use super::types::*;
use crate::Facing;
use crate::space::MAX_COORDINATE;
use crate::text::{Code, Json};

const NOTICE: &str =
    "Generated from src/author/schema/ by `TOWNCLOCK_WRITE=1 cargo test -p townclock schema`. Do not edit.";

#[test]
fn the_committed_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/schema.json");
    let generated = document().pretty() + "\n";
    if std::env::var_os("TOWNCLOCK_WRITE").is_some() {
        std::fs::write(path, &generated).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().lines().eq(generated.lines());
    assert!(is_current, "schema.json is out of date; run `TOWNCLOCK_WRITE=1 cargo test -p townclock schema`");
}

fn document() -> Json {
    Json::object([
        ("$schema", "https://json-schema.org/draft/2020-12/schema".into()),
        ("$comment", NOTICE.into()),
        ("title", "Townclock".into()),
        ("description", "A town file, a mod, or any JSON file that they include.".into()),
        ("if", of_type("array").into()),
        ("then", anything().with("items", named("file")).into()),
        ("else", named("file").into()),
        ("$defs", Json::object(NAMED_TYPES().into_iter().map(|(name, schema)| (name, schema.into())))),
    ])
}

/// The types that [`named`] refers to.
const NAMED_TYPES: FieldSet = field_set! {
    "file": if_any_key(&["ScheduleId", "NPCId"], named("definition"), if_any_key(
        &["id"],
        if_any_key(&["grid", "network", "mesh", "places", "walls", "kind", "scale"], named("world"), if_any_key(
            &[super::fields::SECTIONS, &["patch", "needs", "after"]].concat(),
            named("mod"),
            named("npc"),
        )),
        if_any_key(&["format"], named("town"), if_any_key(&["patch"], named("modPart"), named("part"))),
    )),
    /// A town file.
    "town": object(&[PREAMBLE, SETTINGS, SECTIONS, ALLOW]).requires(["format"]),
    /// An included file.
    "part": object(&[PREAMBLE, SECTIONS]),
    /// A `mod.json`.
    "mod": object(&[PREAMBLE, MOD, SECTIONS, PATCH, ALLOW]).requires(["id"]),
    /// A file that a mod includes, or the body of a patch that is made in play.
    "modPart": object(&[PREAMBLE, SECTIONS, PATCH]),
    /// Any text without `/` that does not start with `@` or read as coordinates.
    "id": matching("^[^/@][^/]*$"),
    /// `HH:MM`. Hours run to 47: `25:30` is in the night that follows.
    "time": matching("^([0-3]?[0-9]|4[0-7]):[0-5][0-9](:00)?$"),
    /// `world/place`, `world/x,y`, `@binding` or `nowhere`.
    "location": matching("^(nowhere|@[^/]+|[^/]+/.+)$"),
    // The language server knows by these types which texts are names, and of what: see `tools/language/slots.rs`.
    /// A world or a location.
    "area": text(),
    "worldId": text(),
    "placeName": text(),
    "factName": text(),
    "conditionName": text(),
    "routineId": text(),
    "templateId": text(),
    "entityId": text(),
    "bindingName": text(),
    "fieldName": text(),
    "tagName": text(),
    "modId": text(),
    /// A fact, `self.FIELD` or `npc.ID.FIELD`.
    "stateName": text(),
    /// A schedule or a routine.
    "fragmentId": text(),
    "entityOrLocation": text(),
    "beatOrFact": text(),
    "target": text(),
    /// An item of the list at `target`.
    "itemId": text(),
    /// `[x, y]` or `[x, y, z]`.
    "point": short_list(of_type("number"), 2, 3),
    /// Coordinates, or in a network a node's name.
    "position": any_of([named("point"), named("placeName")]),
    /// The way that she looks.
    "facing": values(Facing::ALL.map(Facing::name)),
    "value": of_types(["boolean", "number", "string"]),
    /// Warnings, and errors of the proof, that are intended here, and so are not reported.
    "allow": one_or_many(values(Code::allowable())),
    /// Its default, or a declaration.
    "variable": any_of([named("value"), object(&[VARIABLE])]),
    /// A constant, a list of allowed constants, or comparisons.
    "test": any_of([
        named("value"),
        filled_list(named("value")),
        table(named("value")).not_empty()
            .with("propertyNames", values(["<", "<=", "=", "==", "!=", ">=", ">"])),
    ]),
    /// A name from `conditions`, or an object whose keys must all hold. Other keys are facts, `self.FIELD`
    /// and `npc.ID.FIELD`.
    "condition": any_of([named("conditionName"), table(named("test")).keys("stateName").with_fields(&[CONDITION])]),
    /// A world has a `grid`, a `network`, or neither.
    "world": object(&[PREAMBLE, WORLD]).requires(["id"]),
    "traits": table(one_or_many(named("value"))).not_empty(),
    "cells": object(&[CELL_FILTER, WALL_RULE]).not_empty(),
    "exception": object(&[CELL_FILTER]).not_empty(),
    "cost": if_any_key(&["property"], object(&[COST_PROPERTY]), object(&[CELL_FILTER, COST_RULE]).requires(["cost"])),
    "warp": object(&[WARP_RULE]).requires_any(["type", "tiles", "map_property"]),
    /// Map files, and what their layers and objects mean.
    "maps": object(&[MAPS]).requires_one(["tiled", "ldtk"]),
    "portal": object(&[PORTAL]).requires(["from", "to"]),
    "npc": object(&[PREAMBLE, ENTITY, NPC, COMMAND_NPC]).requires(["id"]),
    "entity": object(&[ENTITY, PLACEMENT]).requires(["id"]),
    "schedule": object(&[SCHEDULE, OWN_SCHEDULE]).requires_any(["blocks", "use"]),
    "event": object(&[SCHEDULE, EVENT]).requires(["id"]).requires_any(["blocks", "use"]),
    /// Two opposite corners.
    "box": any_of([short_list(named("point"), 2, 2), short_list(of_type("number"), 4, 4)]),
    /// Where she goes.
    "at": any_of([named("location"), object(&[LOCATION_CHOICE]).requires(["one_of"]), object(&[ESCORT]).requires(["with"])]),
    /// She strolls within a radius or a box.
    "wander": any_of([
        positive(MAX_COORDINATE).described("How far she strays."),
        named("box"),
        object(&[WANDER]),
    ]),
    /// She goes round these stops.
    "patrol": filled_list(any_of([named("location"), object(&[PATROL_STOP]).requires(["at"])])),
    /// One stretch of a day.
    "block": object(&[BLOCK_TIMES, BLOCK]).requires(["from", "at"]),
    "call": object(&[CALL]).requires(["group", "method"]),
    "hook": object(&[APPEARANCE, HOOK]),
    "beat": object(&[BEAT, HOOK, ALLOW]).requires(["id", "when"]),
    "commandList": object(&[COMMAND_LIST, COMMAND_SELECTORS]).requires(["commands"]),
    "command": object(&[COMMAND, START_HOOK, END_HOOK]).requires(["command", "start_hour"]),
    /// A schedule as Unreal exports a struct.
    "definition": object(&[PREAMBLE, DEFINITION]).requires(["ScheduleId", "NPCId", "Blocks"]),
    "recordTime": object(&[RECORD_TIME]).requires(["Hour"]),
    "record": object(&[RECORD])
        .requires(["BlockId", "ActivityType", "ActivityTag", "LocationId", "StartTime"]),
};
