//! Staggered, hexagonal and oblique maps. `cargo xtask conformance` compares random ones of the first two with Tiled itself.

use townclock::Town;

use crate::spoil::{Folder, cost, drawn};

const DIAMONDS: &str = r#"orientation="staggered" tilewidth="32" tileheight="16""#;
const HEXAGONS: &str = r#"orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16""#;
const EVEN: &str = r#" staggerindex="even""#;
const COLUMNS: &str = r#" staggeraxis="x""#;
const WALLS: &str = r#""blocked": {"layers": "Walls"}"#;
const SHAPES: &str = r#""blocked": {"shapes": true}"#;
const WARPS: &str = r#""portals": {"type": "*", "property": "to", "pattern": "{world} {x} {y}"}"#;

/// A map `m` of 4 by 4 cells, and a `hut` of one. `tileset` is the rest of that element, from its attributes on.
fn folder(grid: &str, tileset: &str, layers: &str, rules: &str) -> Folder {
    let map = format!(
        r#"<map width="4" height="4" {grid}><tileset firstgid="1" {tileset}</tileset>{layers}</map>"#
    );
    Folder::new(&[
        ("town.json", &format!(r#"{{"format": 1, "maps": [{{"tiled": "*.tmx", {rules}}}]}}"#)),
        ("m.tmx", &map),
        ("hut.tmx", r#"<map width="1" height="1" tilewidth="8" tileheight="8"/>"#),
    ])
}

#[track_caller]
fn walls(grid: &str, tileset: &str, layers: &str, rules: &str) -> String {
    drawn(&folder(grid, tileset, layers, rules).town(), "m", 0..4, 0..4)
}

fn painted([x, y]: [usize; 2], tile: u32) -> String {
    let tiles = (0..16).map(|index| if index == 4 * y + x { tile } else { 0 }.to_string());
    format!(r#"<layer name="Walls"><data encoding="csv">{}</data></layer>"#, Vec::from_iter(tiles).join(","))
}

fn object(attributes: &str, inside: &str) -> String {
    format!(r#"<objectgroup name="Walls"><object {attributes}>{inside}</object></objectgroup>"#)
}

fn sized(width: u32, height: u32) -> String {
    format!(r#"tilewidth="{width}" tileheight="{height}">"#)
}

/// The cells of `m` from which one step leads to a location, as `x`.
fn one_step_from(town: &Town, to: &str) -> String {
    let is_a_step =
        |from: String| town.route(&*from, to).ok().flatten().is_some_and(|route| route.cost == 1.0);
    let row = |y| String::from_iter((0..4).map(|x| if is_a_step(format!("m/{x},{y}")) { 'x' } else { '.' }));
    Vec::from_iter((0..4).map(row)).join(" ")
}

#[test]
fn a_cell_and_a_door_in_a_wall_have_the_neighbours_that_tiled_draws() {
    for (grid, [x, y], beside) in [
        (DIAMONDS.to_owned(), [64, 16], ".xx. .... .xx. ...."),
        (DIAMONDS.to_owned() + EVEN, [48, 16], "xx.. .... xx.. ...."),
        (DIAMONDS.to_owned() + COLUMNS, [32, 32], ".... x.x. x.x. ...."),
        (DIAMONDS.to_owned() + COLUMNS + EVEN, [32, 24], "x.x. x.x. .... ...."),
        (HEXAGONS.to_owned(), [64, 40], ".xx. x.x. .xx. ...."),
        (HEXAGONS.to_owned() + EVEN, [48, 40], "xx.. x.x. xx.. ...."),
        (HEXAGONS.to_owned() + COLUMNS, [40, 64], ".x.. x.x. xxx. ...."),
        (HEXAGONS.to_owned() + COLUMNS + EVEN, [40, 48], "xxx. x.x. .x.. ...."),
    ] {
        let open = folder(&grid, ">", "", r#""moves": 4"#).town();
        assert_eq!(one_step_from(&open, "m/1,1"), beside, "{grid}");
        let door = object(
            &format!(r#"x="{x}" y="{y}""#),
            r#"<properties><property name="to" value="hut 0 0"/></properties>"#,
        );
        let rules = format!(r#""blocked": {{"tile_layers": "Walls"}}, {WARPS}"#);
        let town = folder(&grid, ">", &(painted([1, 1], 1) + &door), &rules).town();
        assert_eq!(drawn(&town, "m", 0..4, 0..4), ".... .#.. .... ....", "{grid}");
        assert_eq!(one_step_from(&town, "hut/0,0"), beside, "{grid}");
    }
}

#[test]
fn an_exit_off_the_edge_is_entered_from_the_cells_that_touch_it() {
    let rules = r#""portals": {"map_property": "Exits", "pattern": "{from_x} {from_y} {world} {x} {y}"}"#;
    let with = |grid, at: &str| {
        folder(
            grid,
            ">",
            &format!(r#"<properties><property name="Exits" value="{at} hut 0 0"/></properties>"#),
            rules,
        )
    };
    assert_eq!(one_step_from(&with(DIAMONDS, "-1 1").town(), "hut/0,0"), "x... .... x... ....");
    assert_eq!(one_step_from(&with(HEXAGONS, "-1 1").town(), "hut/0,0"), "x... x... x... ....");
    with(DIAMONDS, "-1 2").says(&["no walkable cell at -1,2 or beside it"]);
}

#[test]
fn diamonds_may_have_eight_moves_but_hexagons_always_have_six() {
    let with = |grid, moves| folder(grid, ">", "", &format!(r#""moves": {moves}"#)).town();
    assert_eq!(cost(&with(DIAMONDS, 4), "m/1,1", "m/2,1"), Some(2.0));
    assert!(cost(&with(DIAMONDS, 8), "m/1,1", "m/2,1").unwrap() < 1.5);
    assert_eq!(cost(&with(HEXAGONS, 8), "m/1,0", "m/1,2"), Some(2.0));
}

#[test]
fn a_point_is_in_the_cell_that_is_drawn_round_it() {
    let long_sides = HEXAGONS.replace(r#"length="16""#, r#"length="28""#);
    for (grid, [x, y], wanted) in [
        (DIAMONDS, [27, 10], "#... .... .... ...."),
        (DIAMONDS, [29, 10], ".... #... .... ...."),
        (HEXAGONS, [30, 24], "#... .... .... ...."),
        (HEXAGONS, [30, 26], ".... #... .... ...."),
        (HEXAGONS, [17, 31], "#... .... .... ...."),
        (&long_sides, [31, 29], "#... .... .... ...."),
        (&(HEXAGONS.to_owned() + COLUMNS), [26, 30], ".#.. .... .... ...."),
    ] {
        let point = object(&format!(r#"x="{x}" y="{y}""#), "<point/>");
        assert_eq!(walls(grid, ">", &point, WALLS), wanted, "{x},{y} on {grid}");
    }
}

#[test]
fn the_box_round_a_diamond_marks_just_that_cell() {
    let place = object(r#"name="well" x="48" y="8" width="32" height="16""#, "");
    let town = folder(DIAMONDS, ">", &place, r#""places": {"type": "*"}"#).town();
    assert_eq!(town.spots("m/well").unwrap().len(), 1);
    assert_eq!(cost(&town, "m/1,1", "m/well"), Some(0.0));
}

#[test]
fn a_tile_covers_the_ground_that_it_stands_on_in_odd_and_even_rows() {
    let flat_topped = HEXAGONS.to_owned() + COLUMNS;
    for (grid, tileset, cell, wanted) in [
        (DIAMONDS, sized(32, 64), [1, 3], ".... .... .... .#.."),
        (DIAMONDS, sized(64, 64) + r#"<tileoffset x="-16"/>"#, [1, 3], ".... .#.. .##. .#.."),
        (DIAMONDS, sized(64, 64) + r#"<tileoffset x="-16"/>"#, [1, 2], ".#.. ##.. .#.. ...."),
        (HEXAGONS, sized(38, 70), [1, 2], ".... .... .#.. ...."),
        (HEXAGONS, sized(96, 80) + r#"<tileoffset x="-32" y="24"/>"#, [1, 1], ".##. ###. .##. ...."),
        (&flat_topped, sized(80, 96) + r#"<tileoffset x="-24" y="32"/>"#, [1, 1], ".#.. ###. ###. ...."),
    ] {
        assert_eq!(walls(grid, &tileset, &painted(cell, 1), WALLS), wanted, "{tileset} on {grid}");
    }
    let moved = painted([1, 1], 1).replace("<layer", r#"<layer offsetx="16" offsety="24""#);
    assert_eq!(walls(HEXAGONS, ">", &moved, WALLS), ".... .... ..#. ....");
}

#[test]
fn a_hexagonal_tile_turns_by_sixths() {
    let on_the_right = r#"<tileoffset x="-32" y="32"/><tile id="0"><objectgroup><object x="74" y="42" width="12" height="12"/></objectgroup></tile>"#;
    for (bits, wanted) in [
        (0b0000, ".... ..#. .... ...."),
        (0b0010, ".... .... ..#. ...."),
        (0b0001, ".... .... .#.. ...."),
        (0b0011, ".... #... .... ...."),
        (0b1010, ".#.. .... .... ...."),
    ] {
        let layer = painted([1, 1], 1 | bits << 28);
        assert_eq!(walls(HEXAGONS, &(sized(96, 96) + on_the_right), &layer, SHAPES), wanted, "{bits:04b}");
    }
}

#[test]
fn a_thin_fence_leaves_no_gap_between_hexagons() {
    for grid in [HEXAGONS.to_owned(), HEXAGONS.to_owned() + COLUMNS] {
        for points in
            ["0,50 200,50", "0,66 200,66", "50,0 50,200", "66,0 66,200", "0,130 130,0", "0,100 200,10"]
        {
            let fence = format!(
                r#"<tile id="0"><objectgroup><object><polyline points="{points}"/></object></objectgroup></tile>"#
            );
            let layer = object(r#"gid="1" y="200""#, "");
            let town = folder(&grid, &(sized(200, 200) + &fence), &layer, SHAPES).town();
            assert_eq!(cost(&town, "m/0,0", "m/3,3"), None, "{points} on {grid}");
        }
    }
}

#[test]
fn an_infinite_map_is_staggered_by_its_own_coordinates() {
    let chunk = r#"<layer name="Walls"><data encoding="csv"><chunk x="-1" y="-1" width="3" height="3">0,0,0,0,0,0,0,0,1</chunk></data></layer>"#;
    let layers = chunk.to_owned() + &object(r#"x="0" y="0""#, "<point/>");
    let town = folder(&format!(r#"{DIAMONDS} infinite="1""#), ">", &layers, WALLS).town();
    assert_eq!(drawn(&town, "m", -1..2, -1..2), "#.. ... ..#");
    assert_eq!(cost(&town, "m/0,-1", "m/1,0"), Some(1.0));
}

#[test]
fn an_oblique_map_is_a_square_grid_that_is_drawn_slanted() {
    for skew in [-16, -6, 8, 16] {
        let grid = format!(r#"orientation="oblique" tilewidth="16" tileheight="16" skewx="{skew}""#);
        let art = sized(16 + i32::unsigned_abs(skew), 16) + &format!(r#"<tileoffset x="{}"/>"#, -skew.max(0));
        assert_eq!(walls(&grid, &art, &painted([1, 2], 1), WALLS), ".... .... .#.. ....", "{skew}");
        let bar = object(r#"x="32" y="0" width="16" height="48""#, "");
        assert_eq!(walls(&grid, ">", &bar, WALLS), "..#. ..#. ..#. ....", "{skew}");
    }
    let grid = r#"orientation="oblique" tilewidth="16" tileheight="16" skewx="16""#;
    let upright = object(r#"gid="1" x="4" y="48" width="16" height="48""#, "");
    assert_eq!(walls(grid, ">", &upright, WALLS), "...# ..#. .#.. ....");
}

#[test]
fn a_ledge_that_cannot_be_kept_is_named_and_one_with_no_way_in_is_a_wall() {
    let tile = r#"><tile id="0"><properties><property name="in" value="up"/></properties></tile>"#;
    let ledge = folder(HEXAGONS, tile, &painted([1, 1], 1), r#""ledges": {"enter": "in"}"#);
    ledge.says(&["warning[left-out]", "this ledge can be crossed by every side"]);
    assert_eq!(drawn(&ledge.change("m.tmx", r#""up""#, r#""""#).town(), "m", 0..4, 1..2), ".#..");
}

#[test]
fn a_grid_that_cannot_be_drawn_is_refused() {
    folder(HEXAGONS, ">", &painted([1, 1], 1), WALLS).raises(
        "m.tmx",
        &[
            ("hexagonal", "round", "orientation: expected `orthogonal`"),
            ("<map", r#"<map staggeraxis="z""#, "expected `y` or `x`, but found `z`"),
            ("<map", r#"<map staggerindex="1""#, "expected `odd` or `even`"),
            (r#"length="16""#, r#"length="-1""#, "hexsidelength: expected a whole number"),
            (r#"tilewidth="32""#, r#"tilewidth="1""#, "tilewidth: expected at least 2 pixels"),
            (r#""hexagonal""#, r#""oblique" skewx="64" skewy="16""#, "does not flatten the cells"),
            ("<layer", r#"<layer y="1""#, "is moved by whole cells"),
        ],
    );
}
