//! Tiles and objects lie where Tiled draws them. `cargo xtask conformance` compares random ones with Tiled itself.

use crate::spoil::{Folder, cost, drawn};

const SHAPES: &str = r#"{"shapes": true}"#;
const LAYERS: &str = r#"{"layers": "*"}"#;
const SQUARE: &str = r#"tilewidth="16" tileheight="16""#;
const SLANTED: &str = r#"orientation="isometric" tilewidth="64" tileheight="32""#;
const ACROSS: u32 = 1 << 31;
const DOWN: u32 = 1 << 30;
const DIAGONALLY: u32 = 1 << 29;

/// A map of 4 by 4 cells. `tileset` is the rest of that element, from its attributes on.
fn folder(grid: &str, tileset: &str, layers: &str, blocked: &str) -> Folder {
    let map = format!(
        r#"<map width="4" height="4" {grid}><tileset firstgid="1" {tileset}</tileset>{layers}</map>"#
    );
    let town = format!(r#"{{"format": 1, "maps": [{{"tiled": "m.tmx", "blocked": {blocked}}}]}}"#);
    Folder::new(&[("town.json", &town), ("m.tmx", &map)])
}

#[track_caller]
fn walls(grid: &str, tileset: &str, layers: &str, blocked: &str) -> String {
    drawn(&folder(grid, tileset, layers, blocked).town(), "m", 0..4, 0..4)
}

fn tileset([width, height]: [u32; 2], more: &str, shapes: &str) -> String {
    format!(
        r#"tilewidth="{width}" tileheight="{height}" {more}<tile id="0" type="rock"><objectgroup>{shapes}</objectgroup></tile>"#
    )
}

fn shape([x, y, width, height]: [i32; 4]) -> String {
    format!(r#"<object x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
}

fn painted([x, y]: [usize; 2], flips: u32) -> String {
    let mut tiles = [0; 16];
    tiles[4 * y + x] = 1 | flips;
    format!(
        r#"<layer name="a"><data encoding="csv">{}</data></layer>"#,
        tiles.map(|tile| tile.to_string()).join(",")
    )
}

fn object(attributes: &str) -> String {
    format!(r#"<objectgroup name="a"><object {attributes}/></objectgroup>"#)
}

#[test]
fn a_large_tile_covers_its_whole_picture_or_only_its_shapes() {
    let house = tileset([48, 32], ">", &shape([16, 16, 32, 16]));
    for (flips, picture, shapes) in [
        (0, ".... .... ###. ###.", ".... .... .... .##."),
        (ACROSS, ".... .... ###. ###.", ".... .... .... ##.."),
        (DOWN, ".... .... ###. ###.", ".... .... .##. ...."),
        (DIAGONALLY, ".... ##.. ##.. ##..", ".... .... .#.. .#.."),
        (DIAGONALLY | ACROSS, ".... ##.. ##.. ##..", ".... .... #... #..."),
    ] {
        for whole in [LAYERS, r#"{"values": "rock"}"#] {
            assert_eq!(walls(SQUARE, &house, &painted([0, 3], flips), whole), picture);
        }
        assert_eq!(walls(SQUARE, &house, &painted([0, 3], flips), SHAPES), shapes);
    }
}

#[test]
fn a_shape_covers_some_cell_however_thin_it_is() {
    let line = r#"<object x="0" y="32"><polyline points="0,0 48,0"/></object>"#;
    for (size, shapes, wanted) in [
        ([48, 32], shape([22, 28, 4, 4]), ".... .... .#.. ...."),
        ([48, 32], shape([-1, 0, 50, 3]), ".... ###. .... ...."),
        (
            [48, 32],
            r#"<object><polygon points="0,0 12,0 12,13 48,13 48,16 0,16"/></object>"#.into(),
            ".... ###. .... ....",
        ),
        ([48, 32], line.into(), ".... .... ###. ...."),
        ([16, 16], shape([-1, 14, 18, 3]), ".... .... #... ...."),
        ([16, 16], shape([0, -16, 32, 32]), ".... ##.. ##.. ...."),
    ] {
        assert_eq!(
            walls(SQUARE, &tileset(size, ">", &shapes), &painted([0, 2], 0), SHAPES),
            wanted,
            "{shapes}"
        );
    }
}

#[test]
fn offsets_and_the_size_that_a_tile_is_drawn_at_move_its_cells() {
    let at_corner = painted([0, 3], 0);
    for (tileset, layer, wanted) in [
        (tileset([16, 16], r#"><tileoffset x="16" y="-30"/>"#, ""), at_corner.clone(), ".... .#.. .... ...."),
        (
            tileset([16, 16], ">", ""),
            format!(r#"<group offsetx="32" offsety="-3">{at_corner}</group>"#),
            ".... .... .... ..#.",
        ),
        (tileset([64, 64], r#"tilerendersize="grid">"#, ""), at_corner.clone(), ".... .... .... #..."),
        (tileset([4, 4], ">", ""), at_corner.clone(), ".... .... .... #..."),
        (
            r#"tilewidth="64" tileheight="64"><tile id="0"><image width="32" height="16"/></tile>"#.into(),
            at_corner.clone(),
            ".... .... .... ##..",
        ),
        (
            r#"><tile id="0" width="16" height="32"><image width="64" height="64"/></tile>"#.into(),
            at_corner,
            ".... .... #... #...",
        ),
    ] {
        assert_eq!(walls(SQUARE, &tileset, &layer, LAYERS), wanted, "{tileset}");
    }
}

#[test]
fn a_tile_object_has_its_tiles_shapes_class_and_size() {
    let tree = |more| tileset([16, 32], more, &shape([0, 16, 16, 16]));
    for (more, attributes, picture, shapes) in [
        (">", r#"gid="1" x="16" y="48""#, ".... .#.. .#.. ....", ".... .... .#.. ...."),
        (">", r#"gid="1073741825" x="16" y="48""#, ".... .#.. .#.. ....", ".... .#.. .... ...."),
        (
            ">",
            r#"gid="1" x="16" y="64" width="32" height="64""#,
            ".##. .##. .##. .##.",
            ".... .... .##. .##.",
        ),
        (">", r#"gid="1" x="16" y="48" rotation="90""#, ".... .... .... .##.", ".... .... .... .#.."),
        (
            r#"objectalignment="topright">"#,
            r#"gid="1" x="16" y="0""#,
            "#... #... .... ....",
            ".... #... .... ....",
        ),
        (
            r#"fillmode="preserve-aspect-fit">"#,
            r#"gid="1" y="32" width="48" height="32""#,
            ".#.. .#.. .... ....",
            ".... .#.. .... ....",
        ),
    ] {
        assert_eq!(
            walls(SQUARE, &tree(more), &object(attributes), r#"{"values": "rock"}"#),
            picture,
            "{attributes}"
        );
        assert_eq!(walls(SQUARE, &tree(more), &object(attributes), SHAPES), shapes, "{attributes}");
    }
}

#[test]
fn an_isometric_tile_stands_on_the_ground_under_its_front() {
    let on_2_2 = [painted([2, 2], 0), object(r#"gid="1" x="96" y="96""#)];
    for layer in &on_2_2 {
        for tileset in [
            tileset([64, 32], ">", ""),
            tileset([64, 128], ">", ""),
            tileset([64, 64], r#"><tileoffset y="16"/>"#, ""),
        ] {
            assert_eq!(walls(SLANTED, &tileset, layer, LAYERS), ".... .... ..#. ....", "{tileset} {layer}");
        }
        let lowered = layer.replace(r#"name="a""#, r#"offsetx="32" offsety="16""#);
        assert_eq!(walls(SLANTED, &tileset([64, 32], ">", ""), &lowered, LAYERS), ".... .... ...# ....");
    }
    assert_eq!(
        walls(SLANTED, &tileset([128, 96], r#"><tileoffset x="-32"/>"#, ""), &on_2_2[0], LAYERS),
        ".... .##. .##. ...."
    );
    assert_eq!(walls(SLANTED, &tileset([128, 96], ">", ""), &on_2_2[1], LAYERS), ".... .##. .##. ....");
    assert_eq!(
        walls(SLANTED, &tileset([64, 32], ">", &shape([0, 0, 64, 32])), &on_2_2[0], SHAPES),
        ".... .... ..#. ...."
    );
}

#[test]
fn collision_shapes_may_be_drawn_on_an_isometric_grid() {
    let grid = r#"><grid orientation="isometric" width="64" height="32"/>"#;
    let wall = tileset([64, 96], grid, &shape([-32, 0, 64, 32]));
    assert_eq!(walls(SLANTED, &wall, &painted([2, 2], 0), SHAPES), ".... .... .##. ....");
    assert_eq!(walls(SLANTED, &wall, &painted([2, 2], ACROSS), SHAPES), ".... ..#. ..#. ....");
}

#[test]
fn an_isometric_object_rotates_on_the_screen() {
    let bar = |rotation| object(&format!(r#"x="36" y="0" width="96" height="32" rotation="{rotation}""#));
    assert_eq!(walls(SLANTED, ">", &bar(0), LAYERS), ".### .... .... ....");
    assert_eq!(walls(SLANTED, ">", &bar(90), LAYERS), ".... .#.. ..#. ....");
}

#[test]
fn a_capsule_has_round_ends_in_xml_and_json() {
    let grid = r#"tilewidth="8" tileheight="8""#;
    let capsule = folder(
        grid,
        ">",
        r#"<objectgroup><object width="48" height="32"><capsule/></object></objectgroup>"#,
        LAYERS,
    );
    assert_eq!(drawn(&capsule.town(), "m", 0..4, 0..4), ".### #### #### .###");
    let json = r#"{"width": 4, "height": 4, "tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "objectgroup", "objects": [{"width": 48, "height": 32, "visible": true, "capsule": true}]}]}"#;
    assert_eq!(capsule.with("m.tmx", json).hash(), capsule.hash());
}

#[test]
fn json_places_tiles_as_xml_does() {
    let tileset = r#"><tileoffset x="16" y="0"/><tile id="0"><image width="32" height="48"/>
        <objectgroup><object template="post.tx" x="16"/></objectgroup></tile>"#;
    let xml = folder(SQUARE, tileset, &painted([0, 3], 0), SHAPES)
        .with("post.tx", r#"<template><object width="16" height="32"/></template>"#);
    assert_eq!(drawn(&xml.town(), "m", 0..4, 0..4), ".... ..#. ..#. ....");
    let json = r#"{"width": 4, "height": 4, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "tileoffset": {"x": 16, "y": 0}, "tiles": [
            {"id": 0, "image": "a.png", "imagewidth": 32, "imageheight": 48, "objectgroup": {"objects": [{"template": "post.tx", "x": 16}]}}]}],
        "layers": [{"type": "tilelayer", "data": [0,0,0,0, 0,0,0,0, 0,0,0,0, 1,0,0,0]}]}"#;
    assert_eq!(xml.with("m.tmx", json).hash(), xml.hash());
}

#[test]
fn a_ledge_turns_with_a_tile_object_and_on_the_screen() {
    let ledge = r#"><tile id="0"><properties><property name="in" value="up"/></properties></tile>"#;
    let way_in = |grid, layer: &str| {
        let town = folder(grid, ledge, layer, SHAPES)
            .change("town.json", r#""blocked""#, r#""ledges": {"enter": "in"}, "blocked""#)
            .town();
        let sides = [("up", "m/1,0"), ("down", "m/1,2"), ("left", "m/0,1"), ("right", "m/2,1")].into_iter();
        Vec::from_iter(
            sides.filter(|(_, from)| cost(&town, from, "m/1,1") == Some(1.0)).map(|(side, _)| side),
        )
    };
    assert_eq!(way_in(SQUARE, &object(r#"gid="1" x="16" y="32""#)), ["up"]);
    assert_eq!(way_in(SQUARE, &object(r#"gid="1073741825" x="16" y="32""#)), ["down"]);
    assert_eq!(way_in(SQUARE, &object(r#"gid="1" x="16" y="16" rotation="90""#)), ["right"]);
    assert_eq!(way_in(SLANTED, &painted([1, 1], ACROSS)), ["left"]);
}

#[test]
fn a_vast_tile_painted_everywhere_is_over_the_limit() {
    let tiles = vec!["1"; 200 * 200].join(",");
    let layer = format!(r#"<layer><data encoding="csv">{tiles}</data></layer>"#);
    let vast = folder(SQUARE, &tileset([1_000_000_000; 2], ">", ""), &layer, LAYERS);
    vast.change("m.tmx", r#"width="4" height="4""#, r#"width="200" height="200""#).says(&["error[limit]"]);
}
