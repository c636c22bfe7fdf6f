//! The habits of real maps: bridges on wall layers, doors in walls, exits off the edge, and tiles that mean something.

use crate::spoil::{Folder, cost, drawn, stays};

const TILES: &str = r#"<tileset tilewidth="8" tileheight="8">
    <tile id="2"><properties><property name="Passable" value="T"/></properties></tile>
    <tile id="3" type="mud"><properties><property name="drag" value="2.5"/></properties></tile>
    <tile id="4"><properties><property name="Action" value="Warp 0 0 hut"/><property name="hours" value="09:00-17:00"/></properties></tile>
    <tile id="5" type="bench"><properties><property name="place" value="pew"/><property name="facing" value="up"/></properties></tile>
    <tile id="6" type="stool"><properties><property name="solid" value="true"/></properties></tile>
    </tileset>"#;

/// In a row, `.` is no tile, `g` grass, `#` rock, `p` a plank, `m` mud, `d` a door, `b` a bench and `s` a stool.
fn layer(name: &str, rows: &str) -> String {
    let tiles = rows.chars().filter_map(|letter| Some(".g#pmdbs".find(letter)?.to_string()));
    format!(r#"<layer name="{name}"><data encoding="csv">{}</data></layer>"#, Vec::from_iter(tiles).join(","))
}

fn object(attributes: &str, [x, y, width, height]: [i32; 4], properties: &[(&str, &str)]) -> String {
    let [x, y, width, height] = [x, y, width, height].map(|cells| 8 * cells);
    let properties = String::from_iter(
        properties.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#)),
    );
    format!(
        r#"<objectgroup name="Things"><object {attributes} x="{x}" y="{y}" width="{width}" height="{height}">
           <properties>{properties}</properties></object></objectgroup>"#
    )
}

/// A yard of 4 by 2 cells with these layers, and a hut of 2 by 1.
fn folder(rules: &str, layers: &[String]) -> Folder {
    let map = |size: &str, inside: &str| {
        format!(
            r#"<map {size} tilewidth="8" tileheight="8"><tileset firstgid="1" source="t.tsx"/>{inside}</map>"#
        )
    };
    Folder::new(&[
        ("town.json", &format!(r#"{{"format": 1, "maps": [{{"tiled": "*.tmx", {rules}}}]}}"#)),
        ("yard.tmx", &map(r#"width="4" height="2""#, &layers.concat())),
        ("hut.tmx", &map(r#"width="2" height="1""#, &layer("Ground", "gg"))),
        ("t.tsx", TILES),
    ])
}

fn walls(rules: &str, layers: &[String]) -> String {
    drawn(&folder(rules, layers).town(), "yard", 0..4, 0..2)
}

#[test]
fn an_exception_opens_its_own_layer_and_those_below() {
    let rules = r#""blocked": {"layers": "Things", "except": {"properties": {"Passable": "T"}}}"#;
    let layers = [layer("Ground", "p... ...."), layer("Things", "#p## ...."), layer("Front", "..p. ....")];
    assert_eq!(walls(rules, &layers), "#..# ....");
    folder(rules, &layers).raises(
        "town.json",
        &[
            ("Passable", "Pasable", "did you mean `Passable`?"),
            (r#""T""#, "true", "other values, such as `T`"),
        ],
    );
}

#[test]
fn an_exception_that_is_named_or_drawn_opens_any_layer() {
    let layers = [
        layer("Bridge", ".g.. ...."),
        object(r#"type="gap""#, [3, 0, 1, 1], &[]),
        layer("Water", "#### ...."),
    ];
    let rules = r#""blocked": {"layers": "Water", "except": [{"layers": "Bridge"}, {"objects": "gap"}]}"#;
    assert_eq!(walls(rules, &layers), "#.#. ....");
    let rules = r#""walkable": {"layers": "Water", "except": {"layers": "Bridge"}}"#;
    assert_eq!(walls(rules, &layers), ".#.. ####");
    folder(rules, &layers).raises(
        "town.json",
        &[
            ("Bridge", "Brigde", "did you mean `Bridge`?"),
            (r#""layers": "Bridge""#, r#""layers": "Bridge", "when": true"#, "`when`"),
            (r#""layers": "Water", "#, "", "needs `layers`"),
        ],
    );
}

#[test]
fn a_tile_layer_is_told_from_an_object_layer_of_its_name() {
    let layers = [layer("Things", "#... ...."), object("", [2, 0, 1, 1], &[])];
    for (field, wanted) in
        [("layers", "#.#. ...."), ("tile_layers", "#... ...."), ("object_layers", "..#. ....")]
    {
        assert_eq!(walls(&format!(r#""blocked": {{"{field}": "Things"}}"#), &layers), wanted);
    }
    let rules = r#""blocked": {"tile_layers": "Things"}, "places": {"type": "seat"}"#;
    let folder = folder(
        rules,
        &[layer("Things", "#... ...."), object(r#"type="seat" name="cot""#, [2, 0, 1, 1], &[])],
    );
    folder.raises(
        "town.json",
        &[
            ("tile_layers", "layers", "write `tile_layers` for `layers`"),
            (r#""tile_layers": "Things""#, r#""object_layers": "Ground""#, "has an object layer `Ground`"),
        ],
    );
}

const BY_ACTION: &str = r#""property": "Action", "pattern": "Warp {x} {y} {world}""#;

#[test]
fn a_door_in_a_wall_or_just_off_the_map_is_entered_from_beside_it() {
    let rules = format!(r#""blocked": {{"tile_layers": "Things"}}, "portals": {{"type": "*", {BY_ACTION}}}"#);
    let with_door =
        |at| folder(&rules, &[layer("Things", ".### ...."), object("", at, &[("Action", "Warp 0 0 hut")])]);
    let costs = |at| {
        let town = with_door(at).town();
        ["0,0", "0,1", "2,1"].map(|from| cost(&town, &format!("yard/{from}"), "hut/0,0").unwrap())
    };
    assert_eq!(costs([2, 0, 1, 1]), [4.0, 3.0, 1.0]);
    assert_eq!(costs([-1, 0, 1, 2]), [1.0, 1.0, 3.0]);
    assert_eq!(costs([0, 0, 3, 1]), [1.0, 2.0, 4.0], "one that has a walkable cell is entered only there");
    with_door([2, -1, 1, 1]).says(&["there is no walkable cell at 2,-1 or beside it"]);
    with_door([-2, 0, 1, 1]).says(&["there is no walkable cell at -2,0 or beside it"]);
}

#[test]
fn a_listed_portal_may_end_one_cell_off_a_grid() {
    let town = r#"{"format": 1, "worlds": [{"id": "a", "grid": {"rows": ["..#"]}}, {"id": "b", "grid": {"rows": [".."]}}],
        "portals": [{"from": "a/-1,0", "to": "b/1,1"}]}"#;
    let folder = Folder::new(&[("town.json", town)]);
    assert_eq!(cost(&folder.town(), "b/0,0", "a/1,0"), Some(3.0));
    let refused = ["a/-2,0", "a/-1,-1", "a/3,0", "a/2,0"].map(|end| ("a/-1,0", end, "error[off-walkable]"));
    folder.raises("town.json", &refused);
}

#[test]
fn a_map_lists_its_warps_in_a_property() {
    let rules = r#""portals": {"map_property": "Warp", "pattern": "{from_x} {from_y} {world} {x} {y}"}"#;
    let listed = r#"<properties><property name="warp" value="-1 0 hut 0 0  3 2 hut 2 0;"/></properties>"#;
    let folder = folder(rules, &[listed.into()]);
    let town = folder.town();
    assert_eq!([cost(&town, "yard/0,0", "hut/0,0"), cost(&town, "yard/3,1", "hut/1,0")], [Some(1.0); 2]);
    assert_eq!(cost(&town, "hut/0,0", "yard/0,0"), None);
    folder.raises(
        "yard.tmx",
        &[
            ("hut 2 0;", "hut 2", "the map's `Warp` does not fit its pattern from `3 2 hut 2` on"),
            ("-1 0", "-9 0", "no walkable cell at -9,0"),
            ("-1 0", "- 0", "its `from_x` is `-`, not a number"),
            (r#""warp""#, r#""wrap""#, "none of these maps has a property `Warp`"),
        ],
    );
    folder.raises("town.json", &[("{from_y} ", "", "a pattern with {from_x}, {from_y}")]);

    let world_last = folder.change("town.json", "{world} {x} {y}", "{x},{y} {world}");
    let world_last =
        world_last.change("yard.tmx", "-1 0 hut 0 0  3 2 hut 2 0;", "-1 0 0,0 hut, 3 2 2,0 hut.tmx");
    assert_eq!(world_last.hash(), folder.hash());
}

#[test]
fn painted_tiles_are_doors_and_places() {
    let rules = format!(
        r#""blocked": {{"layers": "Things"}}, "portals": {{"tiles": "*", {BY_ACTION}}}, "places": {{"tiles": "*", "name": "place"}}"#
    );
    let folder = folder(&rules, &[layer("Ground", "bmp. b.bg"), layer("Things", "..#d ....")]);
    let town = folder.town();
    assert_eq!(cost(&town, "yard/3,1", "hut/0,0"), Some(1.0));
    assert!(
        town.route_at(town.now(), None, "yard/3,1", "hut/0,0").unwrap().unwrap().minutes > 500.0,
        "it opens at nine"
    );
    assert_eq!(town.spots("yard/pew").unwrap().len(), 3);
    assert_eq!(cost(&town, "yard/0,0", "yard/pew"), Some(0.0));

    let by_class =
        folder.change("town.json", r#""tiles": "*", "name": "place""#, r#""tiles": ["bench", "mud"]"#).town();
    assert_eq!(["yard/bench", "yard/mud"].map(|place| by_class.spots(place).unwrap().len()), [3, 1]);
    folder.raises(
        "town.json",
        &[
            (r#""tiles": "*", "name""#, r#""tiles": "bnech", "name""#, "did you mean `bench`?"),
            (r#""Action""#, r#""Actoin""#, "did you mean `Action`?"),
            ("{x} {y} {world}", "{world} {x} {y}", "one of them is `Warp 0 0 hut`"),
        ],
    );
}

#[test]
fn costs_come_from_layers_classes_and_properties() {
    let road = layer("Road", "..g. ....")
        .replace("<data", r#"<properties><property name="drag" value="0.5"/></properties><data"#);
    let layers = [
        layer("Ground", "gmmm gggg"),
        road,
        object("", [3, 0, 1, 1], &[("drag", "4")]),
        layer("Walls", ".... ####"),
    ];
    let with =
        |costs: &str| folder(&format!(r#""blocked": {{"layers": "Walls"}}, "costs": {costs}"#), &layers);
    for (costs, wanted) in [
        (r#"{"layers": "Ground", "cost": 2}"#, 6.0),
        (r#"[{"values": "mud", "cost": 3}, {"layers": "Road", "cost": 0.5}]"#, 6.5),
        (r#"{"values": "mud", "except": {"layers": "Road"}, "cost": 3}"#, 7.0),
        (r#"{"property": "drag"}"#, 7.0),
    ] {
        let town = with(costs).town();
        assert_eq!(cost(&town, "yard/0,0", "yard/3,0"), Some(wanted), "{costs}");
        assert_eq!(drawn(&town, "yard", 0..4, 0..2), ".... ####");
    }
    let by_property = with(r#"{"property": "drag"}"#);
    by_property.raises(
        "yard.tmx",
        &[
            (r#"value="4""#, r#"value="slow""#, "is `slow`, but a cost is a number"),
            (r#"value="4""#, r#"value="-4""#, "error["),
        ],
    );
    by_property.raises(
        "town.json",
        &[
            ("drag", "weight", "warning[unused-field]"),
            (r#""property": "drag""#, r#""layers": "Road""#, "needs `cost`"),
        ],
    );
    assert_eq!(
        cost(&by_property.change("yard.tmx", r#"value="4""#, r#"value="0""#).town(), "yard/2,0", "yard/3,0"),
        Some(2.5)
    );
}

#[test]
fn a_pattern_fits_in_any_letter_case() {
    let with = |pattern: &str, action| {
        let rules = format!(r#""portals": {{"type": "*", "property": "Action", "pattern": "{pattern}"}}"#);
        folder(&rules, &[object("", [0, 0, 1, 1], &[("Action", action)])]).town()
    };
    for (pattern, action) in
        [("Warp {x} {y} {world}", "WARP 1 0 hut"), ("в {world} At {x},{y}", "В hut aT 1,0")]
    {
        assert_eq!(cost(&with(pattern, action), "yard/0,0", "hut/1,0"), Some(1.0), "{pattern}");
    }
}

#[test]
fn a_message_about_a_painted_tile_names_its_layer_and_its_cell() {
    let rules = format!(
        r#""blocked": {{"layers": "Things"}}, "portals": {{"tiles": "*", {BY_ACTION}}}, "places": {{"tiles": ["bench", "mud"]}}"#
    );
    let on_line_3 =
        |rows| folder(&rules, &[layer("Ground", "bm.. ...."), "\n\n".into(), layer("Things", rows)]);
    let place = "the warp at 3,0 on the layer `Things` is left out";
    on_line_3("..#d ...#").says(&["yard.tmx:3:1:", place, "no walkable cell at 3,0"]);
    let door = on_line_3("...d ....");
    door.change("t.tsx", "0 hut", "0 barn").says(&["yard.tmx:3:1:", place, "no world `barn`"]);
    door.change("t.tsx", "09:00-17:00", "whenever").says(&["t.tsx:4:"]);
    let issues = on_line_3("##.d ....").issues();
    assert_eq!(issues.len(), 2, "{issues:#?}");
    assert!(issues[0].contains("the place `bench` at 0,0 on the layer `Ground`"), "{issues:#?}");
    assert!(issues[1].contains("the place `mud` at 1,0 on the layer `Ground`"), "{issues:#?}");
}

#[test]
fn a_place_is_solid_by_its_property_or_by_its_rule() {
    let with = |places: &str, properties| {
        let layers =
            [layer("Things", ".#.. ...."), object(r#"type="seat" name="cot""#, [1, 0, 2, 1], properties)];
        folder(&format!(r#""blocked": {{"tile_layers": "Things"}}, "places": {places}"#), &layers).town()
    };
    let (plain, solid) = (r#"{"type": "seat"}"#, r#"[{"type": "seat", "solid": true}, {"type": "*"}]"#);
    for town in [with(plain, &[("Solid", "true")]), with(solid, &[])] {
        assert_eq!(town.spots("yard/cot").unwrap().len(), 2);
        assert_eq!(cost(&town, "yard/0,0", "yard/cot"), Some(1.0));
        assert_eq!(cost(&town, "yard/1,1", "yard/3,0"), Some(3.0));
        assert_eq!(cost(&town, "yard/0,0", "yard/3,0"), Some(5.0));
    }
    for town in [with(plain, &[]), with(solid, &[("solid", "false")])] {
        assert_eq!(town.spots("yard/cot").unwrap().len(), 1);
    }
}

#[test]
fn a_place_on_walls_alone_is_told_how_to_be_solid() {
    let rules = r#""blocked": {"layers": "Things"}, "places": {"tiles": "stool"}"#;
    let stool = folder(rules, &[layer("Things", "s... ....")]);
    assert_eq!(cost(&stool.town(), "yard/3,0", "yard/stool"), Some(3.0));
    stool.change("t.tsx", "solid", "soft").says(&["error[off-walkable]", r#"add "solid": true to its rule"#]);
    folder(rules, &[layer("Things", "s#.. #...")])
        .says(&["nobody can get to the solid place `stool` at 0,0"]);
}

#[test]
fn only_the_cells_of_a_solid_place_that_can_be_reached_are_spots() {
    let rules = r#""blocked": {"tile_layers": "Things"}, "places": {"type": "*"}"#;
    let layers = [
        layer("Things", "..#. ...."),
        object(r#"name="room""#, [0, 0, 4, 2], &[]),
        object(r#"name="bed""#, [0, 0, 2, 2], &[("solid", "true")]),
    ];
    let town = folder(rules, &layers).town();
    assert_eq!(["yard/bed", "yard/room"].map(|place| town.spots(place).unwrap().len()), [2, 3]);
    assert_eq!(drawn(&town, "yard", 0..4, 0..2), "###. ....");
    assert_eq!(cost(&town, "yard/2,1", "yard/0,1"), Some(2.0));
}

/// A creek with a plank, a note on an object layer that shares the walls' name, a swamp, a door in a wall, an exit off
/// the edge that the map lists, a bench and a stool among the furniture.
#[test]
fn a_map_with_every_habit_is_routed_by_its_rules_alone() {
    let rules = format!(
        r#""walkable": {{"layers": "Ground"}},
           "blocked": {{"tile_layers": "Things", "except": {{"properties": {{"Passable": "T"}}}}}},
           "costs": {{"property": "drag"}},
           "portals": [{{"tiles": "*", {BY_ACTION}}}, {{"map_property": "Exits", "pattern": "{{from_x}} {{from_y}} {{world}} {{x}} {{y}}"}}],
           "places": [{{"tiles": "*", "name": "place"}}, {{"tiles": "stool"}}]"#
    );
    let exits = |list: &str| format!(r#"<properties><property name="Exits" value="{list}"/></properties>"#);
    let layers = [
        exits("-1 2 hut 2 0"),
        layer("Ground", "gggggg bmgggg gggggg"),
        layer("Things", "..#.d# ..p... ..#..s"),
        object(r#"name="note""#, [3, 1, 1, 1], &[]),
    ];
    let npc = r#""npcs": [{"id": "ada", "speed": 1, "schedules": [{"blocks": [{"from": "00:00", "at": "yard/pew"},
        {"from": "08:00", "at": "yard/stool"}, {"from": "10:00", "at": "hut/0,0"}, {"from": "12:00", "at": "yard/pew"}]}]}], "maps""#;
    let folder = folder(&rules, &layers)
        .change("yard.tmx", r#"width="4" height="2""#, r#"width="6" height="3""#)
        .change("hut.tmx", "<layer", &(exits("2 0 yard -1 2") + "<layer"))
        .change("town.json", r#""maps""#, npc);
    let town = folder.town();
    assert_eq!(cost(&town, "yard/pew", "yard/stool"), Some(7.5));
    assert_eq!(cost(&town, "yard/stool", "hut/0,0"), Some(10.5), "the door is shut at night");
    let by_day = folder.change("t.tsx", "09:00-17:00", "00:00-17:00").town();
    assert_eq!(cost(&by_day, "yard/stool", "hut/0,0"), Some(3.0));
    assert_eq!(cost(&town, "hut/0,0", "yard/pew"), Some(3.0));
    assert_eq!(cost(&town, "yard/pew", "hut/1,0"), Some(2.0));
    assert_eq!(
        stays(&town, "ada"),
        ["00:00 yard/pew", "08:00 yard/stool", "10:00 hut/0,0", "12:00 yard/pew"]
    );
}
