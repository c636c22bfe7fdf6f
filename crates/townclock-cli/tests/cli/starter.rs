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
