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
fn maps_less_than_a_cell_from_touching_are_joined() {
    for (x, wanted) in [(9, Some(1.0)), (18, Some(1.0)), (23, Some(1.0)), (24, None)] {
        let town = folder().change("maps/all.world", r#""x": 16"#, &format!(r#""x": {x}"#)).town();
        assert_eq!(
            [cost(&town, "m_0_0/1,1", "m_1_0/0,1"), cost(&town, "m_1_0/0,1", "m_0_0/1,1")],
            [wanted; 2],
            "{x}"
        );
    }
}

/// `a` at 0,0 and `b` at `corner`, each of 2 by 2 cells, and `whole`, which is not laid out.
fn pair(grid: &str, [x, y]: [i32; 2], [width, height]: [i32; 2]) -> Folder {
    let map = |width, height| {
        format!(r#"<map {grid} width="{width}" height="{height}" tilewidth="16" tileheight="8"/>"#)
    };
    Folder::new(&[
        ("town.json", r#"{"format": 1, "maps": [{"tiled": ["all.world", "whole.tmx"]}]}"#),
        (
            "all.world",
            &format!(r#"{{"maps": [{{"fileName": "a.tmx"}}, {{"fileName": "b.tmx", "x": {x}, "y": {y}}}]}}"#),
        ),
        ("a.tmx", &map(2, 2)),
        ("b.tmx", &map(2, 2)),
        ("whole.tmx", &map(width, height)),
    ])
}

#[test]
fn maps_of_any_orientation_that_fit_together_are_walked_as_one() {
    for (grid, beside, below) in [
        (r#"orientation="isometric""#, [16, 8], [-16, 8]),
        (r#"orientation="oblique" skewx="4" skewy="-2""#, [32, -4], [8, 16]),
        (r#"orientation="staggered""#, [32, 0], [0, 8]),
        (r#"orientation="staggered" staggeraxis="x" staggerindex="even""#, [16, 0], [0, 16]),
        (r#"orientation="hexagonal" hexsidelength="4" staggerindex="even""#, [32, 0], [0, 12]),
        (r#"orientation="hexagonal" hexsidelength="8" staggeraxis="x""#, [24, 0], [0, 16]),
    ] {
        for (corner, [right, down]) in [(beside, [2, 0]), (below, [0, 2])] {
            let town = pair(grid, corner, [2 + right, 2 + down]).town();
            let cells = (0..2 + right).flat_map(|x| (0..2 + down).map(move |y| (x, y)));
            let in_parts = |(x, y)| match x < 2 && y < 2 {
                true => format!("a/{x},{y}"),
                false => format!("b/{},{}", x - right, y - down),
            };
            let in_whole = |(x, y)| format!("whole/{x},{y}");
            for (from, to) in cells.clone().flat_map(|from| cells.clone().map(move |to| (from, to))) {
                assert_eq!(
                    cost(&town, &in_parts(from), &in_parts(to)),
                    Some(cost(&town, &in_whole(from), &in_whole(to)).unwrap()),
                    "{grid} at {corner:?}, from {from:?} to {to:?}"
                );
            }
        }
        pair(grid, [0, 0], [2, 2]).says(&["overlaps `a`"]);
    }
}

#[test]
fn staggered_maps_whose_pictures_only_touch_are_joined_too() {
    for grid in [r#"orientation="staggered""#, r#"orientation="hexagonal" hexsidelength="4""#] {
        let town = pair(grid, [40, 0], [2, 2]).town();
        assert!(cost(&town, "a/0,0", "b/1,1").and(cost(&town, "b/1,1", "a/0,0")).is_some(), "{grid}");
        assert_eq!(cost(&pair(grid, [56, 0], [2, 2]).town(), "a/0,0", "b/1,1"), None, "{grid}");
    }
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
            (r#""x": 16"#, r#""x": "far""#, "expected a number"),
            (r#""maps""#, r#""levels""#, "not a Tiled world"),
            ("m_1_0", "m_0_0", "already lies elsewhere"),
        ],
    );
    folder().with("maps/all.world", BY_PATTERN).raises(
        "maps/all.world",
        &[
            ("m_(", "m_((", "this pattern cannot be read"),
            ("m_(", "m_(?:", "two groups"),
            ("m_(", "x_(", "no file in this folder matches"),
        ],
    );
}
