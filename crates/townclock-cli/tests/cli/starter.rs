//! `init` and `schema`.

use std::fs;
use std::path::Path;

use crate::support::{call, scratch};

fn no_folder(name: &str) -> String {
    let folder = scratch(name);
    _ = fs::remove_dir_all(&folder);
    folder
}

#[test]
fn the_starter_town_checks_clean_and_each_file_finds_the_schema() {
    let folder = no_folder("starter");
    let written = call(&["init", &folder, "--json"]).ok().json();
    assert_eq!(call(&["check", &folder, "--json"]).ok().json()["issues"], serde_json::json!([]));
    let schema = call(&["schema"]).ok().stdout;
    let paths = written["files"].as_array().unwrap().iter().map(|path| Path::new(path.as_str().unwrap()));
    for path in paths.filter(|path| !path.ends_with("townclock.schema.json")) {
        let file: serde_json::Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        assert_eq!(
            fs::read_to_string(path.with_file_name(file["$schema"].as_str().unwrap())).unwrap(),
            schema
        );
    }
}

#[test]
fn init_writes_nothing_where_any_of_its_files_is() {
    let folder = no_folder("taken");
    fs::create_dir_all(format!("{folder}/npcs")).unwrap();
    fs::write(format!("{folder}/npcs/ada.json"), "mine").unwrap();
    call(&["init", &folder]).fails(1, "ada.json is already there");
    assert_eq!(fs::read_to_string(format!("{folder}/npcs/ada.json")).unwrap(), "mine");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_town_is_guessed_from_a_folder_of_maps() {
    let folder = no_folder("guessed");
    let map = |own: &str, walls: &str, objects: &str| {
        format!(
            r#"<map width="3" height="1" tilewidth="8" tileheight="8"><properties>{own}</properties>
               <tileset firstgid="1" tilewidth="8" tileheight="8">
               <tile id="1"><properties><property name="Passable" value="T"/></properties></tile></tileset>
               <layer name="Walls"><data encoding="csv">{walls}</data></layer><objectgroup>{objects}</objectgroup></map>"#
        )
    };
    let objects = r#"<object type="door" x="16" y="0" width="8" height="8">
        <properties><property name="do1" value="go hut.tmx,2,0,fade"/></properties></object>
        <object type="Landmark" name="well" x="4" y="4"><point/></object>"#;
    fs::create_dir_all(format!("{folder}/art/inside")).unwrap();
    call(&["init", &format!("{folder}/town"), "--from", &format!("{folder}/art")]).fails(1, "no .tmx");
    fs::write(format!("{folder}/art/yard.tmx"), map("", "0,2,1", objects)).unwrap();
    fs::write(
        format!("{folder}/art/inside/hut.tmx"),
        map(r#"<property name="Exits" value="-1 0 yard 1 0"/>"#, "0,0,0", ""),
    )
    .unwrap();

    let town = format!("{folder}/town");
    call(&["init", &town, "--from", &format!("{folder}/art")]).ok();
    assert_eq!(call(&["check", &town, "--json"]).ok().json()["issues"], serde_json::json!([]));
    let cost = |from, to| call(&["route", &town, from, to, "--json"]).ok().json()["cost"].as_f64();
    assert_eq!([cost("yard/well", "hut/2,0"), cost("hut/2,0", "yard/well")], [Some(2.0), Some(4.0)]);
    let text = fs::read_to_string(format!("{town}/town.json")).unwrap();
    assert!(text.contains(r#""../art/**/*.tmx""#) && text.contains("// The layers `Walls`"), "{text}");
}

#[test]
fn scenery_costs_and_seats_are_guessed_from_their_names() {
    let folder = no_folder("guessed-scenery");
    let layer = |name, tiles| format!(r#"<layer name="{name}"><data encoding="csv">{tiles}</data></layer>"#);
    let layers = [
        layer("Street", "1,1,0,0,0,0"),
        layer("Back", "0,0,0,3,4,0"),
        layer("Buildings", "0,0,1,0,0,2"),
        layer("TreeTops", "1,0,0,0,0,0"),
    ];
    let map = format!(
        r#"<map width="3" height="2" tilewidth="8" tileheight="8"><tileset firstgid="1" tilewidth="8" tileheight="8">
           <tile id="1" type="stool"/><tile id="2" type="mud"/>
           <tile id="3"><properties><property name="place" value="stall"/></properties></tile></tileset>{}</map>"#,
        layers.concat()
    );
    let guessed = |name: &str, map: &str| {
        let town = format!("{folder}/{name}");
        fs::create_dir_all(&town).unwrap();
        fs::write(format!("{town}/m.tmx"), map).unwrap();
        call(&["init", &town, "--from", &town]).ok();
        assert_eq!(call(&["check", &town, "--json"]).ok().json()["issues"], serde_json::json!([]));
        town
    };
    let cost = |town: &str, from, to| call(&["route", town, from, to, "--json"]).ok().json()["cost"].as_f64();

    let town = guessed("named", &map);
    assert_eq!(cost(&town, "m/0,0", "m/stool"), Some(2.5));
    assert_eq!(cost(&town, "m/stall", "m/0,1"), Some(3.0));
    call(&["route", &town, "m/0,0", "m/2,0"]).fails(2, "not walkable");

    let stated = r#"<tile id="2"><properties><property name="MoveCost" value="1.5"/></properties></tile>"#;
    let town = guessed(
        "stated",
        &map.replace(r#"<tile id="2" type="mud"/>"#, stated).replace("TreeTops", "Collision"),
    );
    assert_eq!(cost(&town, "m/2,0", "m/0,1"), Some(3.5));
}
