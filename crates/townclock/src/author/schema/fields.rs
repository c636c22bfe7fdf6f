//! The fields of each kind of object in a town's files, declared once for the readers and the JSON Schema.
//!
//! A field's doc comment is its description in the schema. After a change here, rewrite `schema.json` with
//! `TOWNCLOCK_WRITE=1 cargo test -p townclock schema`.

use crate::content::{Interrupt, Reserve, Timing};
use crate::space::{CellShape, Layout};

pub const TIMINGS: [(&str, Timing); 4] = [
    ("depart", Timing::Depart),
    ("arrive", Timing::Arrive),
    ("appear", Timing::Appear),
    ("after", Timing::After),
];
pub const INTERRUPTS: [(&str, Interrupt); 3] =
    [("resume", Interrupt::Resume), ("skip", Interrupt::Skip), ("never", Interrupt::Never)];
pub const RESERVES: [(&str, Reserve); 3] =
    [("none", Reserve::None), ("shared", Reserve::Shared), ("exclusive", Reserve::Exclusive)];

pub const PICKS: [(&str, bool); 2] = [("first", false), ("nearest", true)];

pub const CELL_SHAPES: [(&str, Option<CellShape>); 3] =
    [("square", None), ("hexagon", Some(CellShape::Hexagon)), ("diamond", Some(CellShape::Diamond))];
pub const LAYOUTS: [(&str, Layout); 6] = [
    ("odd", Layout::Odd),
    ("even", Layout::Even),
    ("stairs_right", Layout::StairsRight),
    ("stairs_down", Layout::StairsDown),
    ("diamond_right", Layout::DiamondRight),
    ("diamond_down", Layout::DiamondDown),
];
pub const SHIFTED: [(&str, bool); 2] = [("rows", false), ("columns", true)];

/// Makes each set of fields a constant list of keys. Only tests compile the types and the descriptions, as
/// a constant of the same name in `described`.
macro_rules! field_sets {
    ($($(#[$meta:meta])* $set:ident { $($(#[doc = $doc:tt])* $key:literal: $type:expr,)+ })+) => {
        $($(#[$meta])* pub const $set: &[&str] = &[$($key),+];)+

        #[cfg(test)]
        pub(super) mod described {
            use super::{CELL_SHAPES, INTERRUPTS, LAYOUTS, PICKS, RESERVES, SHIFTED, TIMINGS};
            use crate::author::limits;
            use crate::author::schema::types::*;
            use crate::space::{MAX_COORDINATE, MAX_COST, MAX_SCALE, PLAIN_COST, UNIT};
            use crate::text::Json;
            use crate::time::{DAY_MINUTES, LAST_DAY};

            $(pub const $set: FieldSet = field_set! { $($(#[doc = $doc])* $key: $type,)+ };)+
        }
    };
}

field_sets! {
    /// Any file may begin with these.
    PREAMBLE {
        /// The version of the file format.
        "format": anything().with("const", 1),
        /// Where your editor finds this schema.
        "$schema": text(),
    }

    /// Only the town file has these.
    SETTINGS {
        /// The town's name.
        "name": text(),
        /// The encoding of the town's files and scripts that have no byte-order mark: `utf-8` unless given.
        "encoding": text().with("examples", Json::from_iter([
            "utf-8", "windows-1250", "windows-1251", "windows-1252", "shift_jis", "gbk", "big5", "euc-kr",
            "macintosh",
        ])),
        /// What all variety follows from.
        "seed": whole_from(0),
        /// The pace of those who name none: 10 unless given. In distance (cells) a game minute.
        "speed": positive(limits::SPEED),
        /// Two puppets that come this near, in cells or units, give a `met` event. There are none unless it is given.
        "meet_distance": positive(limits::MEET_DISTANCE),
        /// Weekdays, seasons, and when a day begins.
        "calendar": object(&[CALENDAR]),
        /// Settings of `townclock check`, which change nothing in a game.
        "check": object(&[CHECK]),
    }

    CHECK {
        /// Lateness of up to so many minutes is not reported.
        "tolerance": whole(0, DAY_MINUTES),
    }

    /// The town file and the files that it includes have these.
    SECTIONS {
        /// Other files: paths relative to this one, with `*`, `?` and `**/`.
        "include": one_or_many(text()),
        /// State of the whole town, by name.
        "facts": table(named("variable")).keys("factName"),
        /// Conditions by name, for use in any `when`.
        "conditions": table(named("condition")).keys("conditionName"),
        /// Grids, networks and plain sets of places.
        "worlds": list(named("world")),
        /// Worlds from Tiled or LDtk.
        "maps": list(named("maps")),
        /// Doors, stairs and other ways between two positions.
        "portals": list(named("portal")),
        /// Schedules that NPCs share.
        "routines": list(named("schedule").requires(["id"])),
        /// What NPCs have in common. Each has the fields of an NPC.
        "templates": list(named("npc")),
        /// Those whom schedules move.
        "npcs": list(named("npc")),
        /// Calendar schedules for many NPCs at once.
        "events": list(named("event")),
        /// Times at which NPCs come together.
        "meetings": list(object(&[MEETING]).requires(["id", "npcs", "at", "from", "to"])),
        /// Beats, which fire by themselves when their conditions come true.
        "story": list(named("beat")),
        /// Your own rules, which `townclock check` proves. They change nothing in a game.
        "promises": list(object(&[PROMISE]).requires(["id"]).requires_any(["staffed", "at", "apart", "times_every"])),
        /// Things that no schedule moves.
        "entities": list(if_any_key(&["schedules", "routine", "template"], named("npc"), named("entity"))),
    }

    /// Only a `mod.json` has these.
    MOD {
        "id": named("id"),
        /// The name that players see.
        "name": text(),
        /// Your own data, such as a version and an author. Townclock does not read it.
        "meta": anything(),
        /// The encoding of the mod's files that have no byte-order mark: `utf-8` unless given.
        "encoding": text(),
        /// The ids of mods that must be loaded too. It applies after them.
        "needs": one_or_many(named("modId")),
        /// The ids of mods that it applies after, if they are loaded.
        "after": one_or_many(named("modId")),
    }
    /// A mod's files have this besides their sections.
    PATCH {
        /// Changes to what the town and other mods hold, in order.
        "patch": one_or_many(object(&[EDIT, ALLOW]).requires(["target"])),
    }
    /// An item of `patch`. It has one of `add`, `set`, `remove` and `cells`.
    EDIT {
        /// A path of sections, ids and keys, such as `npcs/ola/schedules/usual/blocks/lunch`.
        "target": named("target"),
        /// An item for the list at `target`. A schedule goes first, and anything else last.
        "add": anything(),
        /// With `add`: the id of the item that it goes before.
        "before": named("itemId"),
        /// With `add`: the id of the item that it goes after.
        "after": named("itemId"),
        /// Keys for the object at `target`. `null` removes one.
        "set": anything(),
        /// Removes what is at `target`.
        "remove": anything().with("const", true),
        /// Opens and closes cells of the grid at `target`.
        "cells": object(&[CELLS]).requires(["rows"]),
        /// Skips this if its target is not there.
        "optional": boolean(),
    }
    CELLS {
        /// The top left cell of `rows`.
        "origin": named("point"),
        /// From the top down. `.` is walkable, `#` and a space are not, and `?` leaves a cell as it is.
        "rows": filled_list(text()),
        /// More walkable letters, each with its cost. Those of the world's own grid count too.
        "costs": table(positive(MAX_COST / PLAIN_COST)),
        /// On a mesh with several floors, the height of the one that they are on.
        "height": of_type("number"),
    }
    ALLOW {
        "allow": named("allow"),
    }

    CALENDAR {
        /// Day 1 is the first.
        "weekdays": filled_list(text()),
        /// The seasons of a year, in order.
        "seasons": filled_list(any_of([text(), object(&[SEASON]).requires(["name"])])),
        /// A game day runs from this time to this time.
        "day_start": named("time"),
        /// Puts everyone at her day's first place as each day begins, for games whose nights are not played.
        "reset_at_rollover": boolean(),
    }

    SEASON {
        /// The season's name.
        "name": text(),
        /// Its length: 28 unless given.
        "days": whole(1, limits::SEASON_DAYS),
    }

    /// The declaration of a fact, or of an entity's field.
    VARIABLE {
        /// Its first value, which also sets its type.
        "default": named("value"),
        /// The only values allowed.
        "one_of": filled_list(named("value")),
        /// `false` leaves a field out of saves. No condition may read it then.
        "saved": boolean(),
    }

    /// The built-in keys of a condition.
    CONDITION {
        /// The season's name.
        "season": named("test"),
        /// The weekday's name.
        "weekday": named("test"),
        /// The day of the season, from 1.
        "day": named("test"),
        /// The year, from 1.
        "year": named("test"),
        /// The time of day. Only beats may read it.
        "time": named("test"),
        /// A beat that is active.
        "story": named("test"),
        /// A beat that has ever fired.
        "fired": named("test"),
        /// A tag that she has.
        "tag": named("test"),
        /// Her id.
        "id": named("test"),
        /// Odds, rolled once a day.
        "chance": number_to(1),
        /// Someone is in a world or at a place. Of a list, one must hold.
        "where": one_or_many(object(&[WHERE]).requires(["npc"]).requires_any(["at", "activity"])),
        /// One of these must hold.
        "any": one_or_many(named("condition")),
        /// Each of these must hold.
        "all": one_or_many(named("condition")),
        /// This must not hold.
        "not": named("condition"),
    }

    WHERE {
        /// An NPC, or an entity such as the player.
        "npc": named("entityId"),
        /// A world or a location. A binding is one of hers.
        "at": named("area"),
        /// She has arrived at a block or a stop with this activity.
        "activity": text(),
    }

    WORLD {
        "id": named("id"),
        /// In an `interior` nobody is a dot on the map.
        "kind": values(["overworld", "interior"]),
        /// The distance of one coordinate unit.
        "scale": positive(MAX_SCALE as i64 / UNIT),
        /// Cells: squares, hexagons or diamonds.
        "grid": object(&[GRID]),
        /// Waypoints in three dimensions.
        "network": object(&[NETWORK]).requires(["nodes"]),
        /// Polygons in two dimensions or three, over which routes are any-angle.
        "mesh": object(&[MESH]).requires(["vertices", "polygons"]),
        /// Places by name. A world with no geometry may just list their names.
        "places": any_of([
            list(named("id")),
            table(any_of([named("position"), of_type("null"), object(&[PLACE]), object(&[BARE_PLACE])]))
                .keys("placeName"),
        ]),
        /// Cells or nodes that nobody can enter while a condition holds.
        "walls": list(object(&[WALL]).requires_one(["cells", "box"])),
    }

    WALL {
        "id": named("id"),
        /// Coordinates, or the names of places.
        "cells": filled_list(named("position")),
        "box": named("box"),
        /// It stands while this holds: always unless given.
        "when": named("condition"),
    }

    GRID {
        /// The top left cell.
        "origin": named("point"),
        /// 8 allows diagonal steps. Hexagons have 6.
        "moves": values([4, 6, 8]),
        /// From the top down. `.` is walkable; `#` and a space are not.
        "rows": filled_list(text()),
        /// More walkable letters, each with its cost.
        "costs": table(positive(MAX_COST / PLAIN_COST)),
        /// A Moving AI map, in place of `rows`.
        "file": text(),
        /// The shape of a cell. A diamond is an isometric square.
        "shape": values(CELL_SHAPES.map(|(word, _)| word)),
        /// How hexagons or diamonds are numbered. With `odd`, the odd rows are shifted right or the odd columns down.
        "layout": values(LAYOUTS.map(|(word, _)| word)),
        /// Whether rows or columns of hexagons or diamonds are shifted by half a cell.
        "shifted": values(SHIFTED.map(|(word, _)| word)),
    }

    MESH {
        /// Each has two coordinates, or each has three.
        "vertices": filled_list(named("point")),
        /// Each lists the numbers of its corners in `vertices`, counted from 0.
        "polygons": filled_list(list(whole(0, u32::MAX)).with("minItems", 3)),
        /// Ways that leave the ground, such as ladders and jumps.
        "links": list(any_of([
            short_list(any_of([named("point"), whole(0, u32::MAX)]), 2, 2),
            object(&[LINK]).requires(["from", "to"]),
        ])),
    }

    LINK {
        /// A point on the mesh, or the number of a vertex.
        "from": any_of([named("point"), whole(0, u32::MAX)]),
        /// A point on the mesh, or the number of a vertex.
        "to": any_of([named("point"), whole(0, u32::MAX)]),
        /// It leads only from `from` to `to`.
        "one_way": boolean(),
        /// Multiplies its length.
        "cost": positive(MAX_COST / PLAIN_COST),
    }

    NETWORK {
        /// Waypoints by name. They are places too.
        "nodes": table(named("point")).keys("placeName"),
        /// Pairs of nodes that one can walk between.
        "edges": list(any_of([short_list(named("placeName"), 2, 2), object(&[EDGE]).requires(["from", "to"])])),
    }

    EDGE {
        /// A node.
        "from": named("placeName"),
        /// A node.
        "to": named("placeName"),
        /// It leads only from `from` to `to`.
        "one_way": boolean(),
        /// Multiplies its length.
        "cost": positive(MAX_COST / PLAIN_COST),
    }

    /// A place in a world with a geometry.
    PLACE {
        "at": named("position"),
        /// The positions that blocks can reserve.
        "spots": filled_list(named("position")),
        "facing": named("facing"),
        /// A walk may end and start on it, but nobody walks through it, as for a chair or a bed.
        "solid": boolean(),
    }

    /// A place in a world with no geometry.
    BARE_PLACE {
        /// How many it seats, in a world with no geometry.
        "spots": whole(1, limits::SPOTS),
        "facing": named("facing"),
    }

    /// An item of `maps`.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    MAPS {
        /// Tiled maps or `.world` files: paths or patterns.
        "tiled": one_or_many(text()),
        /// LDtk projects: paths or patterns.
        "ldtk": one_or_many(text()),
        /// The Tiled project whose classes give default properties, if it is not beside or above the maps.
        "project": text(),
        /// 8 allows diagonal steps. Hexagons always have six.
        "moves": values([4, 8]),
        /// In an `interior` nobody is a dot on the map.
        "kind": values(["overworld", "interior"]),
        /// The distance of one coordinate unit.
        "scale": positive(MAX_SCALE as i64 / UNIT),
        /// The cells that are walls.
        "blocked": one_or_many(named("cells")),
        /// The only cells that are not walls.
        "walkable": one_or_many(named("cells")),
        /// Terrain costs. A later rule wins a cell.
        "costs": one_or_many(named("cost")),
        /// One-way cells.
        "ledges": object(&[LEDGES]),
        /// Which objects, tiles or properties of a map are warps, and where each leads.
        "portals": one_or_many(named("warp")),
        /// Which objects or tiles are places.
        "places": one_or_many(object(&[PLACE_RULE]).requires_any(["type", "tiles"])),
        /// `false` keeps maps that touch apart. `true` also joins LDtk levels in a row or a column.
        "neighbours": boolean(),
    }

    /// What finds cells, in `blocked`, `walkable` and `costs`.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    CELL_FILTER {
        /// Every tile and object of these layers or groups. In any letter case, with `*` and `?`.
        "layers": one_or_many(text()),
        /// As `layers`, but only their tiles.
        "tile_layers": one_or_many(text()),
        /// As `layers`, but only their objects.
        "object_layers": one_or_many(text()),
        /// Objects of these types. In any letter case, with `*` and `?`.
        "objects": one_or_many(text()),
        /// Only tiles of these classes, or these values of an integer grid.
        "values": one_or_many(named("value")),
        /// Layers, tiles and objects with all of these properties.
        "properties": named("traits"),
        /// Tiles that have a collision shape.
        "shapes": boolean(),
        /// The cells to leave out again, such as a bridge's.
        "except": one_or_many(named("exception")),
    }

    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    WALL_RULE {
        /// The cells count only while this holds.
        "when": named("condition"),
    }

    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    COST_RULE {
        /// What it costs to enter these cells, where plain ground costs 1.
        "cost": positive(MAX_COST / PLAIN_COST),
    }

    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    COST_PROPERTY {
        /// The property that holds the cost of a layer, a tile or an object.
        "property": text(),
    }

    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    LEDGES {
        /// The property that lists the sides by which a cell can be entered.
        "enter": text(),
        /// The property that lists the sides by which it can be left.
        "exit": text(),
    }

    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    WARP_RULE {
        /// The objects that are warps. In any letter case, with `*` and `?`.
        "type": one_or_many(text()),
        /// The classes of the painted tiles that are warps.
        "tiles": one_or_many(text()),
        /// The map's own property that lists warps. `pattern` is repeated to its end.
        "map_property": text(),
        /// Only those with all of these properties.
        "if": named("traits"),
        /// The properties to try `pattern` on. In any letter case, with `*` and `?`.
        "property": one_or_many(text()),
        /// A text with {world}, {x}, {y} and `*`. For `map_property` it has {from_x} and {from_y} too.
        "pattern": text(),
        /// The property that refers to the object at the far end.
        "target": text(),
        /// The property that names the far world.
        "world": text(),
        /// The property that holds the far column.
        "x": text(),
        /// The property that holds the far row.
        "y": text(),
        /// Its warps are open to a walker for whom this holds.
        "when": named("condition"),
    }

    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    PLACE_RULE {
        /// The objects that are places. In any letter case, with `*` and `?`.
        "type": one_or_many(text()),
        /// The classes of the painted tiles that are places. Those of one name make one place.
        "tiles": one_or_many(text()),
        /// The property that holds a place's name.
        "name": text(),
        /// Walks may end on these places, and nobody walks through them. A thing's own property `solid` decides first.
        "solid": boolean(),
    }

    PORTAL {
        "id": named("id"),
        "from": named("location"),
        "to": named("location"),
        /// It is open to a walker for whom this holds.
        "when": named("condition"),
        /// It leads only from `from` to `to`.
        "one_way": boolean(),
        /// The length of the crossing: 1 unless given.
        "cost": positive(MAX_COORDINATE),
        /// She may start through it during any of these. The way back is always open, unless it `locks_in`.
        "hours": one_or_many(any_of([text(), object(&[HOURS])])),
        /// Its hours apply to the way back too.
        "locks_in": boolean(),
        /// She may start across only at these times.
        "departures": any_of([
            text(),
            filled_list(named("time")),
            object(&[DEPARTURES]).requires(["from", "to", "every"]),
        ]),
        /// The time that the crossing takes, whatever her speed.
        "minutes": positive(DAY_MINUTES),
    }

    /// An entry of a portal's `hours`. With no times it lasts all day.
    HOURS {
        /// Its first minute.
        "from": named("time"),
        /// The minute after its last.
        "to": named("time"),
        /// It applies on the days, and to the walkers, for which this holds.
        "when": named("condition"),
    }

    DEPARTURES {
        /// The first departure.
        "from": named("time"),
        /// There is none later than this.
        "to": named("time"),
        /// The minutes between two.
        "every": whole(1, DAY_MINUTES),
    }

    /// NPCs have these too.
    ENTITY {
        "id": named("id"),
        /// The name that players see.
        "name": text(),
        /// Words that conditions can read.
        "tags": one_or_many(named("tagName")),
        /// Your own data, passed through.
        "meta": anything(),
        /// Its fields, by name.
        "state": table(named("variable")).keys("fieldName"),
    }

    /// Where an entity that is not an NPC starts.
    PLACEMENT {
        "at": named("location"),
        /// The entity whose inventory holds it.
        "in": named("entityId"),
    }

    NPC {
        /// The template that gives her whatever she does not have herself.
        "template": named("templateId"),
        /// Her pace. In distance (cells) a game minute.
        "speed": positive(limits::SPEED),
        /// What each `@name` in her schedules points to.
        "bindings": table(named("location")).keys("bindingName"),
        /// Within a source, the first whose condition holds applies.
        "schedules": list(if_any_key(&["commands"], named("commandList"), named("schedule"))),
        /// A routine, as her last schedule.
        "routine": named("routineId"),
        "allow": named("allow"),
    }

    /// Calendar events have these too.
    SCHEDULE {
        "id": named("id"),
        /// It applies while this holds.
        "when": named("condition"),
        /// With `dawn`, `when` is judged once a day, at the rollover.
        "decide": values(["always", "dawn"]),
        /// Makes an uncovered minute an error.
        "full_day": boolean(),
        /// In any order. They may not overlap.
        "blocks": list(named("block")),
        /// Others of her schedules, or routines. Her own `blocks` lie over them, and an earlier one over a later.
        "use": one_or_many(named("fragmentId")),
        /// Moves the blocks that `use` brings by so many minutes, later or earlier.
        "shift": of_type("integer").with("minimum", -1439).with("maximum", 1439),
        "allow": named("allow"),
    }

    /// An NPC's schedule or a routine has these besides.
    OWN_SCHEDULE {
        /// For each minute the highest source wins: story, quest, calendar, work, routine.
        "source": values(["routine", "work", "calendar"]),
        /// It takes only the minutes that its blocks cover, and later schedules of its source have the rest.
        /// The default for the calendar source alone.
        "partial": boolean(),
    }

    EVENT {
        /// Who takes part: everyone unless given.
        "who": named("condition"),
        /// With `false`, it hides every later event of its day, at all hours.
        "partial": boolean(),
    }

    MEETING {
        "id": named("id"),
        /// Those who come. The first says the hooks' lines.
        "npcs": list(named("entityId")).with("minItems", 2),
        /// They take its spots if it has enough, and otherwise stand round it.
        "at": named("location"),
        /// Each is there by this minute.
        "from": named("time"),
        /// The minute after its last.
        "to": named("time"),
        /// It is on while this holds.
        "when": named("condition"),
        /// It goes before their own schedules of this source: `calendar` unless given.
        "source": values(["routine", "work", "calendar"]),
        /// What they do, for your game to read.
        "activity": text(),
        /// When the last has come.
        "on_meet": named("hook"),
        /// When the first leaves.
        "on_part": named("hook"),
        "allow": named("allow"),
    }

    /// It has one of `staffed`, `at`, `apart` and `times_every`.
    PROMISE {
        "id": named("id"),
        /// Somebody is at work in this world or at this place.
        "staffed": named("area"),
        /// Each of `who` is in this world or at this location.
        "at": named("area"),
        /// No two of these NPCs are at one place, or in one interior, at once.
        "apart": list(named("entityId")).with("minItems", 2),
        /// Blocks start and end only at multiples of so many minutes.
        "times_every": whole(1, DAY_MINUTES),
        /// The NPCs whom it is about. With `staffed`, any of them counts, at work or not.
        "who": named("condition"),
        /// With `staffed`: only this activity counts.
        "activity": text(),
        /// Its first minute. With no `from` and `to`, it holds all day.
        "from": named("time"),
        /// The minute after its last.
        "to": named("time"),
        /// It is owed while this holds.
        "when": named("condition"),
        "allow": named("allow"),
    }

    BLOCK_TIMES {
        /// Its first minute.
        "from": named("time"),
        /// The minute after its last: the next block's start unless given.
        "to": named("time"),
    }

    BLOCK {
        "id": named("id"),
        "at": named("at"),
        /// What she does, for your game to read.
        "activity": text(),
        /// Her pace on the way. In distance (cells) a game minute.
        "speed": positive(limits::SPEED),
        /// A finer name for the activity.
        "tag": text(),
        /// The behaviour for your game to run.
        "behavior": text(),
        /// What talking to her offers.
        "interaction": text(),
        /// Words for your game.
        "tags": one_or_many(text()),
        /// The name of a pool of lines.
        "dialogue": text(),
        /// The way that she looks once she is there.
        "facing": any_of([named("facing"), object(&[TOWARD]).requires(["toward"])]),
        /// She leaves at its start, leaves in time to arrive by then, appears with no walk, or leaves `after` she has
        /// finished the walk of the block before.
        "timing": values(TIMINGS.map(|(word, _)| word)),
        /// Ranks it among claims to a spot, and against interruptions.
        "priority": whole_from(0),
        /// After an interruption she goes back to what is due, or gives up the block; or she refuses it.
        "interrupt": values(INTERRUPTS.map(|(word, _)| word)),
        /// `exclusive` takes a spot alone, and `shared` spreads over the free spots.
        "reserve": values(RESERVES.map(|(word, _)| word)),
        /// Which free spot she takes: the `first` listed, or the one with the shortest way. With `nearest`, `reserve` is
        /// `exclusive` unless given.
        "pick": values(PICKS.map(|(word, _)| word)),
        /// Where she goes if she gets no spot.
        "else": named("location"),
        /// The most minutes by which its start moves each day, either way.
        "jitter": whole(0, limits::JITTER),
        "wander": named("wander"),
        "patrol": named("patrol"),
        /// As she sets off.
        "on_start": named("hook"),
        /// If she arrives.
        "on_arrive": named("hook"),
        /// When the block stops being in force.
        "on_end": named("hook"),
        "allow": named("allow"),
    }

    LOCATION_CHOICE {
        /// Each day picks one.
        "one_of": filled_list(named("location")),
    }

    ESCORT {
        /// The NPC or the entity that she keeps beside.
        "with": named("entityId"),
        /// How near she keeps: 1 unless given.
        "distance": positive(MAX_COORDINATE),
    }

    TOWARD {
        /// The id of an NPC or an entity, or a location.
        "toward": named("entityOrLocation"),
    }

    WANDER {
        /// How far she strays.
        "radius": positive(MAX_COORDINATE),
        "box": named("box"),
        /// Minutes at each stop.
        "wait": number_to(DAY_MINUTES),
    }

    PATROL_STOP {
        "at": named("location"),
        /// Minutes at each stop.
        "wait": number_to(DAY_MINUTES),
        /// What she does while she is there.
        "activity": text(),
        /// Each time that she gets there. A look that it sets lasts until she moves on.
        "on_arrive": named("hook"),
    }

    /// A block's hook has these besides. A beat's does not.
    APPEARANCE {
        /// It lasts until another is set. An empty one clears it.
        "animation": of_types(["string", "null"]),
        /// It lasts until it is set again.
        "visible": boolean(),
    }

    HOOK {
        /// A line.
        "say": text(),
        /// Calls into your game.
        "call": one_or_many(named("call")),
    }

    CALL {
        /// The group of nodes or objects to call.
        "group": text(),
        /// The method to call.
        "method": text(),
        /// `true`: an effect, delivered exactly once for each day's block or each firing of a beat, which is
        /// a beat's default. `"ever"`: once in a game. `false`: state, which catch-up repeats, and a block's
        /// default.
        "once": values([Json::from(true), false.into(), "ever".into()]),
    }

    BEAT {
        "id": named("id"),
        /// It fires when this comes true.
        "when": named("condition"),
        /// Lets it fire again.
        "repeat": boolean(),
        /// It stays active until this holds.
        "until": named("condition"),
        /// The days that it stays active, counting the first.
        "days": whole(1, LAST_DAY),
        /// Facts and `npc.ID.FIELD`s, with their new values.
        "set": table(named("value")).keys("stateName"),
        /// What NPCs do while it is active.
        "overrides": list(if_any_key(
            &["blocks"],
            object(&[BEAT_OVERRIDE, DAILY_BLOCKS, ALLOW]).requires(["npc"]),
            object(&[BEAT_OVERRIDE, DAILY_BLOCKS, BLOCK]).requires(["npc", "at"]),
        )),
        /// What it reports as it fires.
        "hook": object(&[HOOK]),
    }

    /// An override has this, or else the fields of one block.
    DAILY_BLOCKS {
        /// Blocks that repeat each day, in place of one block's fields.
        "blocks": filled_list(named("block")),
    }

    BEAT_OVERRIDE {
        /// Whose story slot it fills.
        "npc": named("entityId"),
        /// How long it lasts: as long as the beat unless given.
        "minutes": whole_from(1),
    }

    /// An NPC with command lists has these besides.
    COMMAND_NPC {
        /// With command lists: goes into `meta`.
        "portrait": text(),
        /// With command lists: goes into `meta`.
        "dialogue_file": text(),
        /// With command lists: goes into `meta`.
        "base_npc_scene": text(),
    }

    COMMAND_LIST {
        "id": named("id"),
        /// In place of `id`.
        "name": text(),
        /// It applies when no other list does.
        "is_default": boolean(),
        /// Each holds until the next.
        "commands": list(named("command")),
        "allow": named("allow"),
    }

    /// These say when a command list applies. The reader relies on their order: the most specific is first.
    COMMAND_SELECTORS {
        /// An active beat, or a true fact.
        "story_event": named("beatOrFact"),
        /// The day of the season.
        "date": named("test"),
        /// The weekday's name.
        "day_of_week": named("test"),
        /// The season's name.
        "season": named("test"),
    }

    COMMAND {
        /// She walks, appears or leaves.
        "command": values(["GO_TO_LOCATION", "SPAWN_ME", "REMOVE_ME"]),
        /// The hour at which it starts.
        "start_hour": whole(0, 47),
        /// The minute of that hour.
        "start_minute": whole(0, 59),
        /// The world.
        "map_name": named("worldId"),
        /// As it starts: a place's name, or `[x, y]`.
        "start_location": any_of([named("placeName"), of_types(["array", "object"])]),
        /// On arrival: a place's name, or `[x, y]`.
        "end_location": any_of([named("placeName"), of_types(["array", "object"])]),
        /// In place of `map_name` and both locations: where she goes, from wherever she is.
        "at": named("location"),
        /// What she does, for your game to read.
        "activity": text(),
        "allow": named("allow"),
    }

    /// The reader relies on the order of these.
    START_HOOK {
        /// As it starts: her animation.
        "start_animation": text(),
        /// As it starts: whether she is seen.
        "start_visibility": boolean(),
        /// As it starts: a line.
        "start_dialogue": text(),
        /// As it starts: the group to call.
        "start_group": text(),
        /// As it starts: the method to call.
        "start_group_method": text(),
    }

    /// These are in the order of `START_HOOK`.
    END_HOOK {
        /// On arrival: her animation.
        "end_animation": text(),
        /// On arrival: whether she is seen.
        "end_visibility": boolean(),
        /// On arrival: a line.
        "end_dialogue": text(),
        /// On arrival: the group to call.
        "end_group": text(),
        /// On arrival: the method to call.
        "end_group_method": text(),
    }

    /// A schedule as Unreal exports it.
    DEFINITION {
        "ScheduleId": named("id"),
        "NPCId": named("id"),
        /// A name from `conditions`. Empty is always.
        "DayPatternId": named("conditionName"),
        /// Makes an uncovered minute an error.
        "bRequireFullDayCoverage": boolean(),
        /// They may not overlap.
        "Blocks": filled_list(named("record")),
        /// The row's name in a data table. It is ignored.
        "Name": text(),
    }

    /// A block as Unreal exports it.
    RECORD {
        "BlockId": named("id"),
        /// What she does. It may not be `Invalid`.
        "ActivityType": text().with("not", Json::object([("pattern", "(^|::)Invalid$".into())])),
        /// A finer name for the activity. A text, or {"TagName": ...}.
        "ActivityTag": of_types(["string", "object"]),
        /// A binding, a location, or a place that only one world has.
        "LocationId": named("area"),
        /// The behaviour to run. A text, or {"TagName": ...}.
        "BehaviorTag": of_types(["string", "object"]),
        /// What talking to her offers. A text, or {"TagName": ...}.
        "InteractionTag": of_types(["string", "object"]),
        /// Its first minute.
        "StartTime": named("recordTime"),
        /// The minute after its last.
        "EndTime": named("recordTime"),
        /// Ranks it among claims and interruptions.
        "Priority": whole_from(0),
        /// `Resume`, `Skip` or `Never`.
        "InterruptionPolicy": text(),
        /// `None`, `Shared` or `Exclusive`.
        "ReservationPolicy": text(),
        /// Tags for your game.
        "AuthoringTags": of_types(["array", "object"]),
    }

    RECORD_TIME {
        /// The hour.
        "Hour": whole(0, 23),
        /// The minute.
        "Minute": whole(0, 59),
    }
}
