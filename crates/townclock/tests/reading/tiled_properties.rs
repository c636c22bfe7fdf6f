//! Tiled's lists, and the defaults of its classes.

use crate::spoil::{Folder, cost, drawn};

const PROJECT: &str = r#"{"propertyTypes": [
    {"name": "Wall", "type": "class", "members": [
        {"name": "solid", "type": "bool", "value": true}, {"name": "body", "type": "class", "propertyType": "Body", "value": {}}]},
    {"name": "Body", "type": "class", "members": [
        {"name": "hard", "type": "bool", "value": true}, {"name": "self", "type": "class", "propertyType": "Body", "value": {}}]},
    {"name": "Side", "type": "enum", "values": ["up"]}]}"#;

/// A column of three cells. `tile` is the rest of the middle one's element.
fn column(rules: &str, tile: &str) -> Folder {
    let map = format!(
        r#"<map width="1" height="3" tilewidth="8" tileheight="8"><tileset firstgid="1"><tile id="0" {tile}</tile></tileset>
           <layer><data encoding="csv">0,1,0</data></layer></map>"#
    );
    let town = format!(r#"{{"format": 1, "maps": [{{"tiled": "maps/m.tmx", {rules}}}]}}"#);
    Folder::new(&[("town.json", &town), ("maps/m.tmx", &map)])
}

fn walls(folder: &Folder) -> String {
    drawn(&folder.town(), "m", 0..1, 0..3)
}

#[test]
fn a_list_gives_sides_and_any_of_its_items_matches() {
    let lists = r#"><properties><property name="in" type="list"><item value="up"/></property>
        <property name="out" type="list"><item value="left"/><item type="list"><item value="down"/></item></property></properties>"#;
    let ledge = column(r#""ledges": {"enter": "in", "exit": "out"}"#, lists);
    let town = ledge.town();
    assert_eq!([cost(&town, "m/0,0", "m/0,2"), cost(&town, "m/0,2", "m/0,0")], [Some(2.0), None]);
    assert_eq!(walls(&column(r#""blocked": {"properties": {"OUT": "down"}}"#, lists)), ". # .");
    let flags = r#"><properties><property name="kind" propertytype="Kind" value="net,wall"/></properties>"#;
    assert_eq!(walls(&column(r#""blocked": {"properties": {"kind": "wall"}}"#, flags)), ". # .");
    let json = r#"{"width": 1, "height": 3, "tilewidth": 8, "tileheight": 8, "layers": [{"type": "tilelayer", "data": [0, 1, 0]}],
        "tilesets": [{"firstgid": 1, "tiles": [{"id": 0, "properties": [
            {"name": "in", "type": "list", "value": [{"type": "string", "value": "up"}]},
            {"name": "out", "type": "list", "value": [{"type": "string", "value": "left"},
                {"type": "list", "value": [{"type": "string", "value": "down"}]}]}]}]}]}"#;
    assert_eq!(ledge.with("maps/m.tmx", json).hash(), ledge.hash());
}

#[test]
fn a_warp_is_found_in_any_item_of_a_list() {
    let door = r#"<objectgroup><object type="door"><properties><property name="do" type="list">
        <item value="creak"/><item value="go m 0 2"/></property></properties></object></objectgroup></map>"#;
    let rules = r#""blocked": {"values": "rock"}, "portals": {"type": "door", "property": "do", "pattern": "go {world} {x} {y}"}"#;
    let town = column(rules, r#"type="rock">"#).change("maps/m.tmx", "</map>", door).town();
    assert_eq!(cost(&town, "m/0,0", "m/0,2"), Some(1.0));
}

#[test]
fn a_class_gives_its_defaults_from_the_project_beside_or_above_the_map() {
    let solid = r#""blocked": {"properties": {"solid": true, "body.hard": true}}"#;
    for path in ["game.tiled-project", "maps/game.tiled-project"] {
        assert_eq!(walls(&column(solid, r#"type="Wall">"#).with(path, PROJECT)), ". # .");
    }
    let named = column(&format!(r#"{solid}, "project": "art/game.tiled-project""#), r#"type="Wall">"#);
    named.says(&["error[unreadable]", "art/game.tiled-project"]);
    assert_eq!(walls(&named.with("art/game.tiled-project", PROJECT)), ". # .");

    let plain = column(solid, ">").with("game.tiled-project", PROJECT);
    assert_eq!(walls(&plain.change("maps/m.tmx", "<layer", r#"<layer class="Wall""#)), ". # .");
    let objects = r#"<objectgroup><object type="Wall"/>
        <object type="Wall" y="16"><properties><property name="solid" value="false"/></properties></object></objectgroup></map>"#;
    assert_eq!(walls(&plain.change("maps/m.tmx", "</map>", objects)), "# . .");
    let member = r#"><properties><property name="solid" value="true"/><property name="body" type="class" propertytype="Body"/></properties>"#;
    assert_eq!(walls(&column(solid, member).with("game.tiled-project", PROJECT)), ". # .");
}

#[test]
fn two_projects_in_one_folder_are_not_chosen_between() {
    let tile = r#"><properties><property name="solid" value="true"/></properties>"#;
    let folder = column(r#""blocked": {"properties": {"solid": true}}"#, tile);
    folder
        .with("a.tiled-project", PROJECT)
        .with("b.tiled-project", PROJECT)
        .says(&["warning[left-out]", "`project`"]);
}
