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
        r#"<map width="3" height="2" tilewidth="8" tileheight="8"><tileset firstgid="1" source="plain.tsx"/>
           <layer name="Walls">{CSV}</layer></map>"#
    );
    let town = r#"{"format": 1, "maps": [{"tiled": "plain.tmx", "blocked": {"layers": "Walls"}}]}"#;
    Folder::new(&[
        ("town.json", town),
        ("plain.tmx", &map),
        ("plain.tsx", r#"<tileset tilewidth="8" tileheight="8"/>"#),
    ])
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
            (CSV, &("<group>".repeat(200) + &"</group>".repeat(200)), "error[limit]"),
            (CSV, &"<group>".repeat(100_000), "error[syntax]"),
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
    let folder = folder.change("plain.tmx", "</map>", "</group></map>");
    assert_eq!(drawn(&folder.town(), "plain", 0..3, 0..2), ".#. #..");
}

#[test]
fn a_town_that_needs_only_the_sizes_of_its_tiles_opens_without_its_tilesets() {
    plain().raises(
        "plain.tmx",
        &[(
            "plain.tsx",
            "lost.tsx",
            "warning[left-out]: each tile of this tileset is taken to fill one cell",
        )],
    );
    plain().change("plain.tmx", "<layer", r#"<tileset firstgid="9" source="unused.tsx"/><layer"#).town();
    let by_class = plain().change("town.json", r#""layers": "Walls""#, r#""shapes": true"#);
    by_class.raises("plain.tmx", &[("plain.tsx", "lost.tsx", "error[unreadable]")]);
}

#[test]
fn what_bears_on_walls_and_is_not_understood_is_named() {
    let object = |object| format!(r#"<objectgroup name="Walls">{object}</objectgroup></map>"#);
    plain().raises(
        "plain.tmx",
        &[
            (
                r#"name="Walls""#,
                r#"name="Walls" parallaxy="0.5""#,
                "warning[left-out]: parallaxy: the layer `Walls` scrolls",
            ),
            ("</map>", r#"<imagelayer name="Walls"/></map>"#, "the layer `Walls` is an image"),
            (
                "</map>",
                r#"<group name="Walls"><meshlayer name="Cliff"/></group></map>"#,
                "the layer `Cliff` is a `meshlayer`",
            ),
            ("</map>", &object(r#"<object width="8" height="8"><star/></object>"#), "no shape `star`"),
            ("</map>", &object(r#"<object width="24" height="2"/>"#), "holds the centre of no cell"),
            ("</map>", &object(r#"<object y="3" width="25" height="2" rotation="9"/>"#), "and so has gaps"),
            ("</map>", &object(r#"<object><polyline points="0,0 9,9"/></object>"#), "a line covers no cell"),
        ],
    );
    plain().raises("plain.tsx", &[("/>", r#" fillmode="tile"/>"#, "no `fillmode` of `tile`")]);
    let by_shape = plain().change("town.json", r#""layers": "Walls""#, r#""shapes": true"#);
    by_shape.raises("plain.tmx", &[(r#"firstgid="1""#, r#"firstgid="2""#, "no tileset has tile 1")]);
    let backdrop = r#"<imagelayer name="Sky" parallaxx="0.5"/><objectgroup name="Notes"><object width="1" height="1"/></objectgroup></map>"#;
    plain().change("plain.tmx", "</map>", backdrop).town();
}

#[test]
fn names_match_in_any_letter_case_and_either_normal_form() {
    let wanted = plain().hash();
    for (in_map, in_town) in [
        ("СТЕНЫ", "стены"),
        ("ÄUSSERE", "äuße*"),
        ("Cafe\u{301}", "CAFÉ"),
        ("Café", "caf?"),
        ("Café", "cafe\u{301}"),
    ] {
        assert_eq!(
            plain().change("plain.tmx", "Walls", in_map).change("town.json", "Walls", in_town).hash(),
            wanted
        );
    }
    let town = |file, named: &str| {
        let town = r#"{"format": 1, "maps": [{"tiled": "NAME.tmx", "places": {"type": "*"}}],
            "worlds": [{"id": "NAME", "places": {"door": [0, 0]}}], "entities": [{"id": "cup", "at": "NAME/NAME"}]}"#;
        let map = r#"<map width="1" height="1" tilewidth="8" tileheight="8"><objectgroup><object name="café" type="a"/></objectgroup></map>"#;
        Folder::new(&[("town.json", &town.replace("NAME", named)), (file, map)]).town()
    };
    for file in ["café.tmx", "cafe\u{301}.tmx"] {
        for named in ["café", "cafe\u{301}"] {
            assert!(town(file, named).content().worlds().eq(["café"]));
            assert_eq!(town(file, named).hash(), town("café.tmx", "café").hash());
        }
    }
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
    let misfit = hill().change("hill.tmx", "go hill", "see hill");
    misfit.says(&["no text fits this pattern"]);
    for town in [
        hill().change("door.tx", "step", "talk").town(),
        townclock::Town::new(misfit.read().unwrap()).unwrap(),
    ] {
        assert_eq!(cost(&town, "hill/-2,1", "hill/0,1"), None);
    }
}

#[test]
fn json_means_what_xml_does() {
    assert_eq!(hill().change("town.json", "hill.tmx", "hill.tmj").hash(), hill().hash());
}

#[test]
fn an_isometric_map_measures_objects_in_the_tiles_height() {
    // An isometric tile object is held by its front corner, which is a cell's bottom right.
    let slanted = hill()
        .change("hill.tmx", "orthogonal", "isometric")
        .change("hill.tmx", r#"tilewidth="16""#, r#"tilewidth="32""#)
        .change("hill.tmx", r#"x="32" y="-16" width="16""#, r#"x="48" y="0" width="32""#)
        .change(
            "ground.tsx",
            r#"tilewidth="16" tileheight="16" objectalignment="topleft""#,
            r#"tilewidth="32" tileheight="16""#,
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
fn a_place_that_cannot_be_made_says_why() {
    let well = r#"<objectgroup><object name="well" type="place" x="1" y="1"/></objectgroup></map>"#;
    let folder = plain().change("town.json", r#""blocked""#, r#""places": {"type": "place"}, "blocked""#);
    folder.change("plain.tmx", "</map>", well).raises(
        "plain.tmx",
        &[
            (r#"name="well""#, "", "has no name"),
            (r#"x="1""#, r#"x="9""#, "1,0, which is a wall"),
            (r#"x="1""#, r#"x="-1""#, "-1,0, which is off the map"),
        ],
    );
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
