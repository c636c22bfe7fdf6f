//! LDtk's projects.

use crate::spoil::{Folder, cost, drawn};

fn keep() -> Folder {
    Folder::new(&[
        ("town.json", include_str!("editors/ldtk.json")),
        ("keep.ldtk", include_str!("editors/keep.ldtk")),
        ("keep/Cellar.ldtkl", include_str!("editors/keep/Cellar.ldtkl")),
    ])
}

#[test]
fn walls_come_from_values_by_name_or_number_and_from_tiles() {
    let walls = r#""layers": ["Collisions"], "values": ["wall"]"#;
    for (blocked, gate, hall) in [
        (walls, ".. .. ..", "#. .."),
        (r#""values": 2"#, ".# .. ..", ".. .."),
        (r#""layers": "Collisions""#, ".# .. ..", "#. .."),
        (r#""layers": "Props""#, ".. #. #.", ".. .."),
        (r#""values": "crate""#, ".. #. ..", ".. .."),
    ] {
        let town = keep().change("town.json", walls, blocked).town();
        assert_eq!(
            [drawn(&town, "Gate", 0..2, 0..3), drawn(&town, "Hall", 0..2, 0..2)],
            [gate, hall],
            "{blocked}"
        );
    }
}

#[test]
fn levels_join_where_they_touch_at_one_depth_and_by_references() {
    let town = keep().town();
    assert_eq!(cost(&town, "Gate/1,2", "Hall/0,1"), Some(1.0));
    assert_eq!(cost(&town, "Hall/0,1", "Gate/1,1"), Some(2.0));
    assert_eq!(cost(&town, "Gate/1,2", "Cellar/cask"), Some(4.0));
    assert_eq!(cost(&town, "Cellar/cask", "Hall/1,0"), None);
    let level = keep().change("keep.ldtk", r#""worldDepth": -1"#, r#""worldDepth": 0"#).town();
    assert_eq!(cost(&level, "Cellar/cask", "Hall/1,0"), Some(2.0));
    let apart = keep().change("town.json", r#""ldtk""#, r#""neighbours": false, "ldtk""#).town();
    assert_eq!(cost(&apart, "Gate/1,2", "Hall/0,1"), None);
}

#[test]
fn levels_in_a_row_or_a_column_join_only_if_the_town_asks() {
    let apart = keep().change("keep.ldtk", "Free", "LinearHorizontal").town();
    assert_eq!(cost(&apart, "Gate/1,1", "Hall/0,1"), None);
    let asking = keep().change("town.json", r#""ldtk""#, r#""neighbours": true, "ldtk""#);
    let laid = |layout| asking.change("keep.ldtk", "Free", layout).town();
    assert_eq!(cost(&laid("LinearHorizontal"), "Gate/1,1", "Hall/0,1"), Some(1.0));
    assert_eq!(cost(&laid("LinearVertical"), "Gate/1,2", "Hall/1,0"), Some(1.0));
}

#[test]
fn several_worlds_put_their_names_before_their_levels() {
    let worlds = r#""worlds": [{"identifier": "Sky", "levels": []}, {"identifier": "Land", "levels": ["#;
    let folder =
        keep().change("keep.ldtk", r#""worlds": [],"#, "").change("keep.ldtk", r#""levels": ["#, worlds);
    let town = folder.change("keep.ldtk", r#"ldtkl"}]"#, r#"ldtkl"}]}]"#).town();
    assert_eq!(cost(&town, "Land.Gate/1,2", "Land.Cellar/cask"), Some(4.0));
}

#[test]
fn faults_are_named_in_their_own_file() {
    keep().raises(
        "keep.ldtk",
        &[
            (
                "[1, 0, 0, 0]",
                "[1, 0, 0]",
                "levels[1].layerInstances[1].intGridCsv: this layer has 4 cells, but 3 values",
            ),
            (r#""foot""#, r#""head""#, "warning[dangling-portal]"),
            ("keep/Cellar", "keep/Celar", "did you mean `Cellar.ldtkl`?"),
            (r#""pxWid": 32, "pxHei": 48"#, r#""pxWid": 900000, "pxHei": 900000"#, "error[limit]"),
            (r#""defs""#, r#""other""#, "not an LDtk project"),
        ],
    );
    keep().raises("keep/Cellar.ldtkl", &[("[20, 4]", "[20]", "keep/Cellar.ldtkl:5:")]);
}

#[test]
fn entities_with_no_names_are_one_error_at_the_rule() {
    let item = r#"{"__identifier": "Spot", "iid": "", "px": [0, 0], "__pivot": [0, 0], "width": 16, "height": 16, "fieldInstances": []},"#;
    let list = r#""entityInstances": ["#;
    let thrice = format!("{list}{}", item.repeat(3));
    let cases = ["error[duplicate-id]: maps[0].places", "give each a field `name`"]
        .map(|words| (list, &*thrice, words));
    keep().raises("keep/Cellar.ldtkl", &cases);
}

#[test]
fn a_tag_counts_wherever_its_tile_lies() {
    let crates =
        keep().change("town.json", r#""layers": ["Collisions"], "values": ["wall"]"#, r#""values": "crate""#);
    let (tile, tileset) = (r#"{"px": [0, 16], "t": 0, "f": 1}"#, r#""uid": 2,"#);
    let shown = r#"{"__identifier": "Box", "px": [0, 16], "__pivot": [0, 0], "width": 16, "height": 16,
        "__tile": {"tilesetUid": 2, "x": 0, "y": 0, "w": 32, "h": 16}}, {"__identifier": "Stairs""#;
    let crates = crates.change("keep.ldtk", tileset, r#""uid": 2, "tileGridSize": 16, "__cWid": 4,"#);
    for (old, new, gate, hall) in [
        (tile, &*format!(r#"{tile}, {{"px": [0, 16], "t": 5}}"#), ".. #. ..", ".. .."),
        (tile, r#"{"px": [14, -3], "t": 0}"#, ".# .. ..", ".. .."),
        (r#""gridTiles""#, r#""__pxTotalOffsetX": 16, "gridTiles""#, ".. .# ..", ".. .."),
        (r#""tileGridSize": 16"#, r#""tileGridSize": 32"#, ".. #. #.", ".. .."),
        (
            r#""intGridCsv": [1"#,
            r#""__tilesetDefUid": 2, "autoLayerTiles": [{"px": [16, 0], "t": 0}], "intGridCsv": [1"#,
            ".. #. ..",
            ".# ..",
        ),
        (r#"{"__identifier": "Stairs""#, shown, ".. #. ..", ".. #."),
    ] {
        let town = crates.change("keep.ldtk", old, new).town();
        assert_eq!(
            [drawn(&town, "Gate", 0..2, 0..3), drawn(&town, "Hall", 0..2, 0..2)],
            [gate, hall],
            "{new}"
        );
    }
}

#[test]
fn an_integer_grid_follows_its_offset_and_its_groups_but_not_the_tiles_that_dress_it() {
    let hall = |folder: Folder| drawn(&folder.town(), "Hall", 0..2, 0..2);
    assert_eq!(
        hall(keep().change(
            "keep.ldtk",
            r#""intGridCsv": [1"#,
            r#""__pxTotalOffsetY": 16, "intGridCsv": [1"#
        )),
        ".. #."
    );
    let grouped = keep()
        .change("keep.ldtk", r#""identifier": "wall""#, r#""identifier": "stone", "groupUid": 7"#)
        .change(
            "keep.ldtk",
            r#""uid": 1,"#,
            r#""uid": 1, "intGridValuesGroups": [{"uid": 7, "identifier": "Wall"}],"#,
        );
    assert_eq!(hall(grouped), "#. ..");
    let shadow = r#""__tilesetDefUid": 2, "autoLayerTiles": [{"px": [0, 16], "t": 0}], "intGridCsv": [1"#;
    assert_eq!(
        hall(keep().change("town.json", r#", "values": ["wall"]"#, "").change(
            "keep.ldtk",
            r#""intGridCsv": [1"#,
            shadow
        )),
        "#. .."
    );
}

#[test]
fn what_bears_on_walls_and_is_not_understood_is_named() {
    keep().raises(
        "keep.ldtk",
        &[
            (
                r#""uid": 1,"#,
                r#""uid": 1, "parallaxFactorX": 0.5,"#,
                "the layer `Collisions` scrolls at its own rate",
            ),
            (
                r#""worldX": 32"#,
                r#""worldX": 16"#,
                "warning[left-out]: levels[1].identifier: this level overlaps `Gate`",
            ),
        ],
    );
}
