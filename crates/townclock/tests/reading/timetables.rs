//! Hours, departures and walls, in town files and in maps.

use crate::spoil::Folder;

fn harbour() -> Folder {
    let town = r#"{"format": 1, "facts": {"built": false}, "conditions": {"workday": {"weekday": "Mon"}},
      "worlds": [{"id": "a", "grid": {"rows": ["....#"]}, "walls": [{"id": "w", "box": [2, 0, 3, 0], "when": {"built": false}}]}, {"id": "b", "places": ["pier"]}],
      "portals": [{"from": "a/0,0", "to": "b/pier", "hours": [{"from": "09:00", "to": "12:00"}, {"from": "22:00", "to": "02:00", "when": "workday"}]},
                  {"from": "a/1,0", "to": "b/pier", "minutes": 20, "departures": ["08:00", "08:30", "09:00"]}]}"#;
    Folder::new(&[("town.json", town)])
}

const HOURS: &str =
    r#"[{"from": "09:00", "to": "12:00"}, {"from": "22:00", "to": "02:00", "when": "workday"}]"#;
const DEPARTURES: &str = r#"["08:00", "08:30", "09:00"]"#;

#[test]
fn every_way_of_writing_a_timetable_means_the_same() {
    for (old, new) in [
        (HOURS, r#""9:00-12:00, 22:00 – 02:00 when workday""#),
        (HOURS, r#"["09:00 to 12:00", "22:00-26:00 when workday"]"#),
        (DEPARTURES, r#"{"from": "08:00", "to": "09:00", "every": 30}"#),
        (DEPARTURES, r#""08:00-09:15 every 30""#),
        (DEPARTURES, r#""9:00; 8:00, 08:30, 08:00""#),
        (r#""box": [2, 0, 3, 0]"#, r#""cells": [[3, 0], [2, 0]]"#),
        (r#"[2, 0, 3, 0]"#, r#"[[9, 0], [2, -5]]"#),
    ] {
        assert_eq!(harbour().change("town.json", old, new).hash(), harbour().hash(), "{new}");
    }
}

#[test]
fn a_bad_timetable_or_wall_is_refused_at_its_line() {
    harbour()
        .change("town.json", r#""to": "12:00""#, r#""to": "09:00""#)
        .says(&["town.json:3:", "no time at all"]);
    harbour().change("town.json", DEPARTURES, "[]").says(&["town.json:4:", "no departures"]);
    harbour().raises(
        "town.json",
        &[
            (HOURS, "[]", "would never open"),
            (HOURS, r#""nine till five""#, "such as \"09:00-17:00\""),
            (HOURS, r#""09:00-17:00 when wokday""#, "workday"),
            (HOURS, r#"{"from": "09:00"}"#, "needs `to`"),
            (r#""when": "workday""#, r#""when": {"time": "09:00"}"#, "a portal has `hours`"),
            (DEPARTURES, r#"{"from": "08:00", "to": "09:00", "every": 0}"#, "from 1 to 1440"),
            (DEPARTURES, r#""08:00-09:00""#, "every 30"),
            (DEPARTURES, r#"["08:00"], "hours": "09:00-17:00""#, "none of these departures"),
            (r#""minutes": 20"#, r#""minutes": 0"#, "above 0"),
            (r#""minutes": 20"#, r#""locks_in": true"#, "nothing without `hours`"),
            ("[2, 0, 3, 0]", "[4, 0, 8, 0]", "nowhere to stand"),
            (r#""box": [2, 0, 3, 0]"#, r#""cells": [[7, 0]]"#, "the grid runs from"),
            (r#""box": [2, 0, 3, 0]"#, r#""cells": [2, 0]"#, "a list of positions"),
            (r#""when": {"built": false}"#, r#""when": {"tag": "child"}"#, "the same for everyone"),
        ],
    );
}

#[cfg(feature = "tiled")]
fn street(rules: &str) -> Folder {
    let map = r#"<map width="4" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1"/>
      <layer name="land"><data encoding="csv">1,1,0,1</data></layer><layer name="bridge"><data encoding="csv">0,1,1,0</data></layer>
      <objectgroup><object id="1" type="door" x="0" y="0" width="8" height="8"><properties>
        <property name="to" value="shop 0 0"/><property name="Hours" value="09:00-17:00"/><property name="minutes" type="float" value="0"/>
      </properties></object></objectgroup></map>"#;
    let town = format!(
        r#"{{"format": 1, "facts": {{"built": false}}, "worlds": [{{"id": "shop", "grid": {{"rows": ["."]}}}}],
            "maps": [{{"tiled": "m.tmx", "portals": {{"type": "door", "property": "to", "pattern": "{{world}} {{x}} {{y}}"}}, {rules}}}]}}"#
    );
    Folder::new(&[("town.json", &town), ("m.tmx", map)])
}

#[cfg(feature = "tiled")]
#[test]
fn a_tiled_warp_takes_its_hours_from_a_property_and_its_lock_from_its_rule() {
    let folder = street(r#""moves": 4"#);
    let minutes = |folder: &Folder| {
        let town = folder.town();
        town.route_at(town.now(), None, "m/0,0", "shop/0,0").unwrap().map(|found| found.minutes)
    };
    assert_eq!(minutes(&folder), Some(540.1));
    assert_eq!(
        minutes(&folder.change(
            "town.json",
            r#""type": "door""#,
            r#""when": {"built": true}, "type": "door""#
        )),
        None
    );
    folder.change("m.tmx", "Hours", "hour").says(&["m.tmx:3:", "did you mean `hours`"]);
    folder.change("m.tmx", "09:00-17:00", "09:00-09:00").says(&["m.tmx:3:", "no time at all"]);
}

#[cfg(feature = "tiled")]
#[test]
fn a_map_rule_with_a_condition_makes_a_wall_that_comes_and_goes() {
    let added = r#"{"id": "m", "walls": [{"cells": [[2, 0]], "when": {"built": false}}]}, {"id": "shop""#;
    for (folder, before) in [
        (
            street(r#""blocked": [{"layers": "bridge", "when": {"built": false}}]"#),
            [true, false, false, true],
        ),
        (
            street(r#""walkable": [{"layers": "land"}, {"layers": "bridge", "when": {"built": true}}]"#),
            [true, true, false, true],
        ),
        (street(r#""moves": 4"#).change("town.json", r#"{"id": "shop""#, added), [true, true, false, true]),
    ] {
        let mut town = folder.town();
        let floor = |town: &townclock::Town| [0, 1, 2, 3].map(|x| town.can_stand(&format!("m/{x},0")));
        assert_eq!(floor(&town), before);
        town.set_fact("built", true).unwrap();
        assert_eq!(floor(&town), [true; 4]);
    }
}

#[cfg(feature = "ldtk")]
#[test]
fn an_ldtk_entity_takes_its_timetable_from_its_fields() {
    let fields = r#"{"__identifier": "departures", "__value": ["08:00", "12:00"]}, {"__identifier": "minutes", "__value": 20},
                    {"__identifier": "hours", "__value": null}, {"__identifier": "destination""#;
    let files = [
        ("town.json", include_str!("editors/ldtk.json")),
        (
            "keep.ldtk",
            &include_str!("editors/keep.ldtk").replace(r#"{"__identifier": "destination""#, fields),
        ),
        ("keep/Cellar.ldtkl", include_str!("editors/keep/Cellar.ldtkl")),
    ];
    let town = Folder::new(&files).town();
    let found = town.route_at(town.now(), None, "Hall/1,1", "Cellar/cask").unwrap().unwrap();
    assert_eq!(found.minutes.floor(), 500.0);
}
