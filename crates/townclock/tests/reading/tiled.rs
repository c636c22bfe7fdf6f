//! Tiled's formats, and what a town can make of them.

use crate::spoil::{Folder, cost, drawn};

const CSV: &str = r#"<data encoding="csv">0,1,0,2147483649,0,536870912</data>"#;
const ZLIB: &str = "eJxjYGBgYGSAACDdAGUqAAAE2ACj";

fn hill() -> Folder {
    Folder::new(&[
        ("town.json", include_str!("editors/tiled.json")),
        ("hill.tmx", include_str!("editors/hill.tmx")),
        ("hill.tmj", include_str!("editors/hill.tmj")),
        ("ground.tsx", include_str!("editors/ground.tsx")),
        ("door.tx", include_str!("editors/door.tx")),
    ])
}

fn plain() -> Folder {
    let map = format!(
        r#"<map width="3" height="2" tilewidth="8" tileheight="8"><tileset firstgid="1" source="lost.tsx"/>
           <layer name="Walls">{CSV}</layer></map>"#
    );
    let town = r#"{"format": 1, "maps": [{"tiled": "plain.tmx", "blocked": {"layers": "Walls"}}]}"#;
    Folder::new(&[("town.json", town), ("plain.tmx", &map)])
}

fn packed(compression: &str, text: &str) -> String {
    format!(r#"<data encoding="base64" compression="{compression}"> {text} </data>"#)
}

#[test]
fn every_encoding_gives_the_same_walls_and_flip_bits_are_no_tile() {
    for data in [
        CSV.into(),
        CSV.replace(",1,", ",1.0,").replace("2147483649", "-2147483647"),
        r#"<data><tile/><tile gid="1"/><tile/><tile gid="2147483649"/><tile gid="0"/><tile/></data>"#.into(),
        packed("", "AAAAAAEAAAAAAAAAAQAAgAAAAAAAAAAg"),
        packed("zlib", ZLIB),
        packed("gzip", "H4sIAAAAAAACA2NgYGBgZIAAIN0AZSoAAI6dOAAYAAAA"),
        packed("zstd", "KLUv/SAYwQAAAAAAAAEAAAAAAAAAAQAAgAAAAAAAAAAg"),
    ] {
        let town = plain().change("plain.tmx", CSV, &data).town();
        assert_eq!(drawn(&town, "plain", 0..3, 0..2), ".#. #..", "{data}");
    }
    let json = format!(
        r#"{{"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [
            {{"type": "tilelayer", "name": "Walls", "encoding": "base64", "compression": "zlib", "data": "{ZLIB}"}}]}}"#
    );
    assert_eq!(plain().with("plain.tmx", json).hash(), plain().hash());
}

#[test]
fn damaged_and_oversized_layers_are_refused() {
    plain().raises(
        "plain.tmx",
        &[
            (
                CSV,
                &packed("zlib", "eNrtwTEBAAAAwqD1T20JT6AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAD4GdTAAAQ=="),
                "error[limit]: this layer unpacks to more than the 24 bytes",
            ),
            (CSV, &packed("zlib", "AAAA"), "not sound zlib"),
            (CSV, &packed("zstd", "AAAA"), "not sound zstd"),
            (CSV, &packed("gzip", "?"), "not sound base64"),
            (CSV, &packed("lzma", "AAAA"), "`lzma` is not a compression"),
            (r#"width="3" height="2""#, r#"width="9000" height="9000""#, "error[limit]"),
            ("<map", r#"<map orientation="hexagonal""#, "does not read hexagonal maps"),
            (CSV, &"<group>".repeat(200), "error[limit]"),
        ],
    );
    let far_apart = (r#"x="0" y="-1""#, r#"x="9000" y="9000""#, "error[limit]");
    hill().raises("hill.tmx", &[far_apart, ("1,5,1,", "", "the chunk has 9 cells")]);
}

#[test]
fn tiles_block_by_property_shape_class_or_closed_sides_on_an_infinite_map() {
    assert_eq!(drawn(&hill().town(), "hill", -4..4, -1..2), "#....#.# #.###### #..#...#");
}

#[test]
fn a_layer_blocks_by_its_own_property_or_its_groups() {
    let solid = r#"name="Land"><properties><property name="Solid" value="true"/></properties>"#;
    let folder = plain().change("town.json", r#""layers": "Walls""#, r#""properties": {"solid": true}"#);
    let folder = folder.change("plain.tmx", "<layer", &format!("<group {solid}<layer"));
    let folder = folder.change("plain.tmx", "</map>", "</group></map>").with("lost.tsx", "<tileset/>");
    assert_eq!(drawn(&folder.town(), "plain", 0..3, 0..2), ".#. #..");
}

#[test]
fn a_ledge_is_one_way_and_turns_with_its_tile() {
    let ways = |tile: u32| {
        let town = hill().change("hill.tmx", "1,1,1,3,", &format!("1,1,1,{tile},")).town();
        [cost(&town, "hill/-3,-1", "hill/-3,1"), cost(&town, "hill/-3,1", "hill/-3,-1")]
    };
    assert_eq!(ways(3), [Some(2.0), None]);
    assert_eq!(ways(3 | 1 << 30), [None, Some(2.0)]);
    assert_eq!(ways(3 | 1 << 31), [Some(2.0), None]);
    assert_eq!(ways(3 | 1 << 29), [None, None]);
}

#[test]
fn warps_come_from_a_pattern_in_a_template_and_from_a_reference() {
    let town = hill().town();
    assert_eq!(cost(&town, "hill/-2,1", "hill/0,1"), Some(1.0));
    assert_eq!(cost(&town, "hill/2,1", "hill/shrine"), Some(1.0));
    assert_eq!(cost(&town, "hill/shrine", "hill/2,-1"), Some(0.0));
    assert_eq!(cost(&town, "hill/shrine", "hill/2,1"), None);
    for other in [hill().change("door.tx", "step", "talk"), hill().change("hill.tmx", "go hill", "see hill")]
    {
        assert_eq!(cost(&other.town(), "hill/-2,1", "hill/0,1"), None);
    }
}

#[test]
fn json_means_what_xml_does() {
    assert_eq!(hill().change("town.json", "hill.tmx", "hill.tmj").hash(), hill().hash());
}

#[test]
fn an_isometric_map_measures_objects_in_the_tiles_height() {
    let slanted = hill().change("hill.tmx", "orthogonal", "isometric").change(
        "hill.tmx",
        r#"tilewidth="16""#,
        r#"tilewidth="32""#,
    );
    assert_eq!(slanted.hash(), hill().hash());
}

#[test]
fn slips_in_conventions_and_shared_files_are_named() {
    hill().raises(
        "town.json",
        &[
            (r#""solid""#, r#""solod""#, "warning[unused-field]: maps[0].blocked.properties"),
            ("water", "watr", "did you mean `water`?"),
            (",{y}", "", "a pattern with {world}, {x} and {y}"),
        ],
    );
    hill().raises(
        "hill.tmx",
        &[
            ("door.tx", "dor.tx", "did you mean `door.tx`?"),
            ("ground.tsx", "door.tx", "this is not a Tiled tileset"),
            (r#"value="3""#, r#"value="9""#, "warning[dangling-portal]"),
        ],
    );
    hill().raises("ground.tsx", &[(r#""down""#, r#""dwon""#, "the side `dwon`")]);
}

#[test]
fn the_town_file_can_name_places_on_a_map() {
    let named = plain().change(
        "town.json",
        r#""maps""#,
        r#""worlds": [{"id": "plain", "places": {"well": [2, 1]}}], "maps""#,
    );
    assert_eq!(cost(&named.town(), "plain/well", "plain/2,0"), Some(1.0));
    named.raises(
        "town.json",
        &[
            (r#""plain","#, r#""plian","#, "did you mean `plain`?"),
            ("[2, 1]", "[1, 0]", "error[off-walkable]"),
        ],
    );
    plain()
        .raises("town.json", &[(r#""blocked""#, r#""places": {"well": [2, 1]}, "blocked""#, "to `worlds`")]);
}

#[test]
fn a_slip_in_a_rule_for_warps_is_one_warning_at_the_rule() {
    let warp = |id| {
        format!(
            r#"<object id="{id}" type="warp" x="0" y="0" width="8" height="8"><properties><property name="dest_map" value="plain"/>
               <property name="x" value="2"/><property name="y" value="0"/></properties></object>"#
        )
    };
    let folder = plain()
        .change("plain.tmx", "</map>", &format!("<objectgroup>{}{}</objectgroup></map>", warp(1), warp(2)))
        .change(
            "town.json",
            r#""blocked""#,
            r#""portals": {"type": "warp", "world": "dest_map", "x": "x", "y": "y"}, "blocked""#,
        );
    folder.town();
    let slip = |words| ("dest_map", "destmap", words);
    folder.raises(
        "town.json",
        &[slip("warning[dangling-portal]: maps[0].portals.world"), slip("did you mean `dest_map`?")],
    );
}
