//! The habits of real maps, as LDtk has them: in integer grids, enum tags, custom data and fields.

use crate::spoil::{Folder, cost, drawn};

const DEFINITIONS: &str = r#"{
    "layers": [{"uid": 1, "intGridValues": [{"value": 1, "identifier": "wall"}, {"value": 2, "identifier": "mud"},
                                            {"value": 3, "identifier": "stool"}]}],
    "tilesets": [{"uid": 2,
        "enumTags": [{"enumValueId": "Plank", "tileIds": [1]}, {"enumValueId": "Bench", "tileIds": [2]}],
        "customData": [{"tileId": 2, "data": "{\"place\": \"pew\", \"solid\": true}"}, {"tileId": 3, "data": "Warp 0 0 Hut"},
                       {"tileId": 4, "data": "{\"drag\": 4}"}, {"tileId": 5, "data": "{\"enter\": [\"left\"]}"}]}]}"#;
const WALLS: &str = r#""blocked": {"layers": "Ground", "values": "wall"}"#;

/// In a row, `#` is a wall, `m` mud and `s` a stool.
fn ground(rows: &str) -> String {
    let values = Vec::from_iter(rows.chars().filter_map(|letter| ".#ms".find(letter)));
    format!(
        r#"{{"__identifier": "Ground", "__type": "IntGrid", "__gridSize": 16, "__cWid": 4, "__cHei": 2, "layerDefUid": 1,
            "intGridCsv": {values:?}}}"#
    )
}

/// In a row, `g` is grass, `p` a plank, `b` a bench, `d` a door, `t` thorns and `l` a ledge.
fn tiles(name: &str, rows: &str) -> String {
    let tiles = rows
        .replace(' ', "")
        .chars()
        .zip(0..)
        .filter_map(|(letter, cell)| {
            Some(format!(
                r#"{{"px": [{}, {}], "t": {}}}"#,
                cell % 4 * 16,
                cell / 4 * 16,
                "gpbdtl".find(letter)?
            ))
        })
        .collect::<Vec<_>>()
        .join(",");
    format!(
        r#"{{"__identifier": "{name}", "__type": "Tiles", "__gridSize": 16, "__tilesetDefUid": 2, "gridTiles": [{tiles}]}}"#
    )
}

fn fields(fields: &[(&str, &str)]) -> String {
    let fields =
        fields.iter().map(|(name, value)| format!(r#"{{"__identifier": "{name}", "__value": {value}}}"#));
    format!(r#""fieldInstances": [{}]"#, Vec::from_iter(fields).join(","))
}

fn entity(kind: &str, [x, y]: [i32; 2], own: &[(&str, &str)]) -> String {
    format!(
        r#"{{"__identifier": "Things", "__type": "Entities", "entityInstances": [{{"__identifier": "{kind}", "iid": "{kind}{x}{y}",
            "px": [{}, {}], "__pivot": [0, 0], "width": 16, "height": 16, {}}}]}}"#,
        16 * x,
        16 * y,
        fields(own)
    )
}

/// A yard and a hut of 4 by 2 cells each. Their layers are listed from the top down.
fn folder(rules: &str, yard: &[String], hut: &[String]) -> Folder {
    let level = |name, x, layers: &[String]| {
        format!(
            r#"{{"identifier": "{name}", "worldX": {x}, "pxWid": 64, "pxHei": 32, "layerInstances": [{}]}}"#,
            layers.join(",")
        )
    };
    let (yard, hut) = (level("Yard", 0, yard), level("Hut", 640, hut));
    Folder::new(&[
        ("town.json", &format!(r#"{{"format": 1, "maps": [{{"ldtk": "farm.ldtk", {rules}}}]}}"#)),
        (
            "farm.ldtk",
            &format!(r#"{{"defaultGridSize": 16, "defs": {DEFINITIONS}, "levels": [{yard}, {hut}]}}"#),
        ),
    ])
}

#[test]
fn an_exception_is_a_tag_above_the_wall_or_a_layer_or_an_entity_anywhere() {
    let layers = [
        tiles("Props", "p... ...."),
        ground("#### ...."),
        tiles("Below", ".pg. ...."),
        entity("Gap", [3, 0], &[]),
    ];
    for (except, wanted) in [
        (r#"{"values": "Plank"}"#, ".### ...."),
        (r#"{"tile_layers": "Below"}"#, "#..# ...."),
        (r#"{"objects": "Gap"}"#, "###. ...."),
        (r#"{"object_layers": "Things"}"#, "###. ...."),
    ] {
        let rules = format!(r#""blocked": {{"layers": "Ground", "except": {except}}}"#);
        assert_eq!(drawn(&folder(&rules, &layers, &[]).town(), "Yard", 0..4, 0..2), wanted, "{except}");
    }
}

#[test]
fn costs_come_from_values_layers_custom_data_and_fields() {
    let layers =
        [entity("Puddle", [3, 0], &[("drag", "2.5")]), tiles("Road", "..t. ...."), ground(".mm. ####")];
    for (costs, wanted) in [
        (r#"{"values": "mud", "cost": 3}"#, 7.0),
        (r#"[{"values": 2, "cost": 3}, {"layers": "Road", "cost": 0.5}]"#, 4.5),
        (r#"{"property": "drag"}"#, 7.5),
    ] {
        let town = folder(&format!(r#"{WALLS}, "costs": {costs}"#), &layers, &[]).town();
        assert_eq!(cost(&town, "Yard/0,0", "Yard/3,0"), Some(wanted), "{costs}");
    }
}

#[test]
fn a_ledge_in_custom_data_turns_with_its_tile() {
    let ledge = folder(
        &format!(r#"{WALLS}, "ledges": {{"enter": "enter"}}"#),
        &[tiles("Cliff", ".l.. ...."), ground(".... ####")],
        &[],
    );
    let both_ways = |folder: Folder| {
        let town = folder.town();
        [cost(&town, "Yard/0,0", "Yard/2,0"), cost(&town, "Yard/2,0", "Yard/0,0")]
    };
    assert_eq!(both_ways(ledge.change("farm.ldtk", r#""t": 5"#, r#""t": 5, "f": 1"#)), [None, Some(2.0)]);
    assert_eq!(both_ways(ledge), [Some(2.0), None]);
}

#[test]
fn values_tags_and_custom_data_make_places() {
    let layers = [tiles("Props", "b... ...b"), ground("..s. mm..")];
    let with = |places| folder(&format!(r#"{WALLS}, "places": {places}"#), &layers, &[]).town();
    let town = with(r#"[{"tiles": ["mud", "Bench"]}, {"tiles": "stool", "solid": true}]"#);
    assert_eq!(
        ["Yard/mud", "Yard/Bench", "Yard/stool"].map(|place| town.spots(place).unwrap().len()),
        [2, 2, 1]
    );
    assert_eq!(cost(&town, "Yard/1,0", "Yard/stool"), Some(1.0));
    assert_eq!(cost(&town, "Yard/1,0", "Yard/3,0"), None, "a stool and a bench are in the way");
    assert_eq!(with(r#"{"tiles": "*", "name": "place"}"#).spots("Yard/pew").unwrap().len(), 2);
}

#[test]
fn an_entity_on_a_wall_is_a_place_if_it_is_solid() {
    let layers = [entity("Bed", [0, 0], &[("solid", "true")]), ground("#... ....")];
    let bed = folder(&format!(r#"{WALLS}, "places": {{"type": "Bed"}}"#), &layers, &[]);
    assert_eq!(cost(&bed.town(), "Yard/3,0", "Yard/Bed"), Some(3.0));
    bed.raises("farm.ldtk", &[(r#""__value": true"#, r#""__value": false"#, "give it the property `solid`")]);
}

#[test]
fn a_finer_layer_that_is_only_searched_leaves_the_coordinates_alone() {
    let fine = tiles("Props", "...b ....").replace(r#""__gridSize": 16"#, r#""__gridSize": 8"#);
    let rules = r#""blocked": {"layers": "Ground", "except": {"values": "Plank"}}, "places": {"tiles": "Bench"},
        "costs": {"property": "drag"}"#;
    let town = folder(rules, &[fine, ground(".#.. ....")], &[]).town();
    assert_eq!(drawn(&town, "Yard", 0..5, 0..2), ".#..# ....#");
    assert_eq!(cost(&town, "Yard/3,1", "Yard/Bench"), Some(1.0));
}

#[test]
fn a_level_lists_its_warps_in_a_field() {
    let rules = r#""portals": {"map_property": "Exits", "pattern": "{from_x} {from_y} {world} {x} {y}"}"#;
    for exits in [r#""-1 0 Hut 4 1\n3 2 Hut 0 0""#, r#"["-1 0 Hut 4 1", "3 2 Hut 0 0"]"#] {
        let listed = format!(r#"{}, "pxWid""#, fields(&[("exits", exits)]));
        let folder = folder(rules, &[], &[]).change("farm.ldtk", r#""pxWid""#, &listed);
        let town = folder.town();
        assert_eq!([cost(&town, "Yard/0,0", "Hut/3,1"), cost(&town, "Yard/3,1", "Hut/0,0")], [Some(1.0); 2]);
        folder
            .raises("farm.ldtk", &[("3 2", "3 9", "levels[0].fieldInstances: the warp at 3,9 is left out")]);
    }
}

#[test]
fn doors_in_walls_are_entered_and_left_beside_them() {
    let door = |at, to: &str| entity("Door", at, &[("to", &format!(r#"{{"entityIid": "{to}"}}"#))]);
    let rules = format!(r#"{WALLS}, "portals": {{"type": "Door", "target": "to"}}"#);
    let (yard, hut) =
        ([door([1, 0], "Door21"), ground("#### ....")], [door([2, 1], "Door10"), ground(".... ####")]);
    let town = folder(&rules, &yard, &hut).town();
    assert_eq!([cost(&town, "Yard/1,1", "Hut/2,0"), cost(&town, "Hut/2,0", "Yard/1,1")], [Some(1.0); 2]);

    let rules = format!(
        r#"{WALLS}, "portals": {{"tiles": "*", "property": "data", "pattern": "Warp {{x}} {{y}} {{world}}"}}"#
    );
    let painted = folder(&rules, &[tiles("Props", "..d. ...."), ground("#### ....")], &[]);
    assert_eq!(cost(&painted.town(), "Yard/2,1", "Hut/0,0"), Some(1.0));
    painted
        .raises("farm.ldtk", &[("0 0 Hut", "0 0 Barn", "the warp at 2,0 on the layer `Props` is left out")]);
}
