//! Tiled's `.world` files.

use crate::spoil::{Folder, cost};

const LISTED: &str = r#"{"type": "world", "maps": [{"fileName": "m_0_-1.tmx", "x": 0, "y": -8},
    {"fileName": "m_0_0.tmx", "x": 0, "y": 0}, {"fileName": "m_1_0.tmx", "x": 16, "y": 0}]}"#;
const BY_PATTERN: &str =
    r#"{"patterns": [{"regexp": "m_(-?\\d+)_(-?\\d+)\\.tmx", "multiplierX": 16, "multiplierY": 8}]}"#;

/// Three maps of 2 by 2 cells, whose cells are twice as wide as they are high.
fn folder() -> Folder {
    let map = |walls: &str| {
        format!(
            r#"<map width="2" height="2" tilewidth="8" tileheight="4"><tileset firstgid="1" tilewidth="8" tileheight="4"/>
               <layer name="Walls"><data encoding="csv">{walls}</data></layer></map>"#
        )
    };
    Folder::new(&[
        (
            "town.json",
            r#"{"format": 1, "maps": [{"tiled": "maps/all.world", "blocked": {"layers": "Walls"}}]}"#,
        ),
        ("maps/all.world", LISTED),
        ("maps/m_0_0.tmx", &map("0,0,0,0")),
        ("maps/m_1_0.tmx", &map("1,0,0,0")),
        ("maps/m_0_-1.tmx", &map("0,0,0,0")),
    ])
}

#[test]
fn maps_that_touch_are_joined_wherever_both_sides_can_be_walked() {
    let town = folder().town();
    assert_eq!(cost(&town, "m_0_0/1,1", "m_1_0/0,1"), Some(1.0));
    assert_eq!(cost(&town, "m_0_0/1,0", "m_1_0/1,0"), Some(4.0));
    assert_eq!(cost(&town, "m_1_0/0,1", "m_0_-1/1,1"), Some(3.0));
    let apart = folder().change("town.json", r#""blocked""#, r#""neighbours": false, "blocked""#).town();
    assert_eq!(cost(&apart, "m_0_0/1,1", "m_1_0/0,1"), None);
    let lower = folder().change("maps/all.world", r#""x": 16, "y": 0"#, r#""x": 16, "y": -4"#).town();
    assert_eq!(cost(&lower, "m_0_0/1,0", "m_1_0/0,1"), Some(1.0));
}

#[test]
fn a_pattern_lays_maps_out_as_a_list_does_and_a_map_is_read_once() {
    assert_eq!(folder().with("maps/all.world", BY_PATTERN).hash(), folder().hash());
    let both = folder().change("town.json", r#""maps/all.world""#, r#"["maps/*.tmx", "maps/*.world"]"#);
    assert_eq!(both.hash(), folder().hash());
}

#[test]
fn what_is_wrong_in_a_world_file_is_named_there() {
    folder().raises(
        "maps/all.world",
        &[
            ("m_1_0", "lost", "all.world:2:"),
            (r#""x": 16"#, r#""x": 8"#, "overlaps"),
            (r#""x": 16"#, r#""x": 18"#, "less than a cell short of `m_0_0`"),
            (r#""x": 16"#, r#""x": "far""#, "expected a number"),
            (r#""maps""#, r#""levels""#, "not a Tiled world"),
            ("m_1_0", "m_0_0", "already lies elsewhere"),
        ],
    );
    folder().raises("maps/m_1_0.tmx", &[("<map", r#"<map orientation="isometric""#, "is isometric")]);
    folder().with("maps/all.world", BY_PATTERN).raises(
        "maps/all.world",
        &[
            ("m_(", "m_((", "this pattern cannot be read"),
            ("m_(", "m_(?:", "two groups"),
            ("m_(", "x_(", "no file in this folder matches"),
        ],
    );
}
