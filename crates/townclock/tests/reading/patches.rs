//! A mod's `patch`: each edit gives what writing the town that way would.

use crate::mods::base;
use crate::spoil::{Folder, stays};

fn patched(town: &Folder, edits: &str) -> Folder {
    town.with("m/mod.json", format!("{{\"id\": \"m\", \"patch\": [\n{edits}]}}"))
}

#[test]
fn an_edit_gives_the_town_that_would_be_written_by_hand() {
    for (edit, old, new) in [
        (r#"{"target": "facts", "set": {"rain": true}}"#, r#""rain": false"#, r#""rain": true"#),
        (
            r#"{"target": "worlds/lane/places", "set": {"kiosk": [4, 1]}}"#,
            r#""bed": [0, 0]"#,
            r#""bed": [0, 0], "kiosk": [4, 1]"#,
        ),
        (
            r##"{"target": "worlds/lane", "cells": {"origin": [3, 0], "rows": ["#.", "?#"]}}"##,
            r##""....#.", "......""##,
            r##""...#..", "....#.""##,
        ),
        (
            r#"{"target": "portals/gate", "remove": true}"#,
            r#", {"id": "gate", "from": "lane/0,1", "to": "lane/5,1"}"#,
            "",
        ),
        (
            r#"{"target": "portals/door", "set": {"cost": 3}}"#,
            r#""id": "door""#,
            r#""id": "door", "cost": 3"#,
        ),
        (
            r#"{"target": "templates/local/schedules/usual/blocks/lunch", "set": {"at": "inn/bar"}}"#,
            "lane/shop",
            "inn/bar",
        ),
        (r#"{"target": "npcs/pim", "remove": true}"#, r#", {"id": "pim", "template": "local"}"#, ""),
        (
            r#"{"target": "npcs", "add": {"id": "una", "template": "local"}, "after": "ola"}"#,
            r#"{"id": "pim""#,
            r#"{"id": "una", "template": "local"}, {"id": "pim""#,
        ),
        (r#"{"target": "npcs/absent/tags", "add": "x", "optional": true}"#, "format", "format"),
    ] {
        assert_eq!(patched(&base(), edit).hash(), base().change("town.json", old, new).hash(), "{edit}");
    }
    let named = base().change("town.json", r#""id": "ola""#, r#""id": "ola", "speed": 3"#);
    assert_eq!(
        stays(&patched(&named, r#"{"target": "npcs/ola", "set": {"speed": null}}"#).town(), "ola"),
        stays(&base().town(), "ola")
    );
}

#[test]
fn an_added_schedule_goes_first_unless_it_says_where() {
    let add = r#"{"target": "npcs/ola/schedules", "add": {"id": "visit", "when": {"weekday": "Mon"}, "blocks": [{"from": "00:00", "at": "inn/bar"}]}"#;
    assert_eq!(stays(&patched(&base(), &format!("{add}}}")).town(), "ola").last().unwrap(), "00:00 inn/bar");
    let last = patched(&base(), &format!(r#"{add}, "after": "usual"}}"#));
    assert_eq!(stays(&townclock::Town::new(last.read().unwrap()).unwrap(), "ola")[1], "12:00 lane/shop");
}

#[test]
fn an_edit_to_what_she_inherits_changes_nobody_else() {
    let town =
        patched(&base(), r#"{"target": "npcs/ola/schedules/usual/blocks/lunch", "set": {"at": "inn/bar"}}"#)
            .town();
    assert_eq!([&stays(&town, "ola")[1], &stays(&town, "pim")[1]], ["12:00 inn/bar", "12:00 lane/shop"]);
}

#[test]
fn a_bad_edit_is_refused_at_the_mods_line() {
    for (edit, words) in [
        (r#"{"target": "npcs/olga/schedules", "remove": true}"#, "error[unknown-name]"),
        (r#"{"target": "npc/ola", "remove": true}"#, "did you mean `npcs`"),
        (r#"{"target": "npcs/ola/schedules/usual/blocks/lunsh", "remove": true}"#, "did you mean `lunch`"),
        (r#"{"target": "npcs/ola"}"#, "`set`"),
        (r#"{"target": "npcs/ola", "set": {"id": "olga"}}"#, "an id cannot be changed"),
        (r#"{"target": "npcs", "add": {"id": "ola", "template": "local"}}"#, "error[duplicate-id]"),
        (
            r#"{"target": "npcs", "add": {"id": "una", "template": "local"}, "before": "nobody"}"#,
            "error[unknown-name]",
        ),
        (r#"{"target": "worlds/inn", "cells": {"origin": [0, 0], "rows": ["."]}}"#, "not a grid"),
        (r#"{"target": "worlds/lane", "cells": {"origin": [0, 1], "rows": ["z"]}}"#, "`z`"),
        (
            r#"{"target": "worlds/lane", "cells": {"origin": [900000, 900000], "rows": ["."]}}"#,
            "error[limit]",
        ),
    ] {
        patched(&base(), edit).says(&["m/mod.json:2:", words]);
    }
}

#[cfg(feature = "csv")]
#[test]
fn an_edit_reaches_a_sheets_rows_and_a_command_list() {
    let commands = r#"{"id": "vic", "schedules": [{"id": "usual", "is_default": true, "commands": [{"command": "GO_TO_LOCATION", "start_hour": 8, "at": "lane/bed"}]}]}"#;
    let town = base()
        .change("town.json", r#""format": 1"#, r#""format": 1, "include": ["days.csv", "vic.json"]"#)
        .with("days.csv", "npc,schedule,id,from,at\nuna,usual,rest,08:00,bed\n")
        .with("vic.json", commands);
    let edits = r#"{"target": "npcs/una/schedules/usual/blocks/rest", "set": {"at": "inn/bar"}},
        {"target": "npcs/vic/schedules/usual/commands", "add": {"command": "GO_TO_LOCATION", "start_hour": 9, "at": "inn/bar"}}"#;
    let town = patched(&town, edits).town();
    assert_eq!(stays(&town, "una")[0], "00:00 inn/bar");
    assert_eq!(stays(&town, "vic")[1..], ["08:00 lane/bed", "09:00 inn/bar"]);
}

#[cfg(feature = "tiled")]
#[test]
fn an_edit_reaches_a_maps_cells_and_places() {
    let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
      <objectgroup name="places"><object id="1" name="well" type="place" x="4" y="4"><point/></object></objectgroup></map>"#;
    let town = base()
        .change(
            "town.json",
            r#""format": 1"#,
            r#""format": 1, "maps": [{"tiled": "yard.tmx", "places": {"type": "place"}}]"#,
        )
        .with("yard.tmx", map);
    let edits = r##"{"target": "worlds/yard", "cells": {"origin": [0, 0], "rows": [".#.."]}},
        {"target": "worlds/yard/places", "set": {"well": [3, 0]}}"##;
    let town = patched(&town, edits).town();
    assert_eq!(crate::spoil::drawn(&town, "yard", 0..5, 0..1), ".#..#");
    assert_eq!(crate::spoil::cost(&town, "yard/2,0", "yard/well"), Some(1.0));
}

#[test]
fn an_added_schedule_replaces_her_templates_of_the_same_id() {
    let edits = r#"{"target": "npcs/ola/tags", "add": "late"},
        {"target": "npcs/ola/schedules", "add": {"id": "usual", "blocks": [{"from": "00:00", "at": "inn/bar"}]}}"#;
    assert_eq!(stays(&patched(&base(), edits).town(), "ola"), ["00:00 inn/bar"]);
}

#[cfg(feature = "csv")]
#[test]
fn a_mods_sheet_puts_its_schedules_first_in_its_own_order() {
    let town = base()
        .change("town.json", r#""format": 1"#, r#""format": 1, "include": "days.csv""#)
        .with("days.csv", "npc,from,at\nuna,00:00,bed\n")
        .with("m/mod.json", r#"{"id": "m", "include": "days.csv"}"#)
        .with(
            "m/days.csv",
            "npc,schedule,weekday,from,at\nuna,early,Mon,00:00,bar\nuna,late,Mon-Tue,00:00,shop\n",
        );
    assert_eq!(stays(&town.town(), "una").last().unwrap(), "00:00 inn/bar");
}

#[test]
fn an_id_that_is_also_the_name_of_a_field_is_only_an_id() {
    for id in ["hours", "blocks", "tags", "use", "schedules", "places", "state"] {
        let routine = |more: &str| {
            format!(r#"{{"id": "{id}", "blocks": [{{"id": "b", "from": "06:00", "at": "w/a"{more}}}]}}"#)
        };
        let town = |more| {
            format!(
                r#"{{"format": 1, "worlds": [{{"id": "w", "places": ["a"]}}], "routines": [{}]}}"#,
                routine(more)
            )
        };
        let edit = format!(
            r#"{{"id": "m", "patch": [{{"target": "routines/{id}/blocks/b", "set": {{"activity": "x"}}}}]}}"#
        );
        let files = std::collections::BTreeMap::from([("town.json", town("")), ("m/mod.json", edit)]);
        let patched = townclock::Content::read_with_mods(&files, "town.json", ["m"]).unwrap();
        let by_hand = townclock::Content::from_json(&town(r#", "activity": "x""#)).unwrap();
        assert_eq!(
            townclock::tools::content_digest(&patched),
            townclock::tools::content_digest(&by_hand),
            "{id}"
        );
    }
}
