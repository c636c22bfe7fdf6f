//! `--mod`, `show` and `init --mod`.

use std::fs;

use serde_json::json;

use crate::support::{MILLBROOK, call, scratch};

const NEWCOMER: &str = "examples/millbrook/mods/newcomer";

#[test]
fn the_example_mod_checks_clean_and_changes_a_neighbours_sunday() {
    assert_eq!(call(&["check", MILLBROOK, "--mod", NEWCOMER, "--json"]).ok().json()["issues"], json!([]));
    let greta = |more: &[&str]| {
        call(&[&["where", MILLBROOK, "greta", "--at", "7 11:00", "--json"], more].concat()).ok().json()
    };
    assert_eq!(greta(&["--mod", NEWCOMER])["place"], "apiary/table");
    assert_ne!(greta(&[])["place"], "apiary/table");
}

#[test]
fn the_building_script_keeps_the_first_law_with_the_mod_too() {
    call(&["verify", MILLBROOK, "examples/millbrook/scripts/building.jsonl", "--mod", NEWCOMER]).ok();
}

#[test]
fn show_gives_each_part_with_where_it_came_from() {
    let shown = call(&["show", MILLBROOK, "npcs/nell", "--mod", NEWCOMER]).ok().stdout;
    let line = |part: &str| shown.lines().find(|line| line.contains(part)).unwrap().replace('\\', "/");
    assert!(line("Nell Harrow").ends_with("newcomer/nell.json:3, mod newcomer"), "{shown}");
    assert!(line("hearts").contains("millbrook/routines.json:"), "{shown}");
    call(&["show", MILLBROOK, "npcs/myra"]).fails(2, "did you mean `mira`");
}

#[test]
fn the_starter_mod_changes_the_starter_town_and_fits_any_other() {
    let [town, folder] = ["modded-town", "first-mod"].map(scratch);
    [&town, &folder].into_iter().for_each(|folder| _ = fs::remove_dir_all(folder));
    call(&["init", &town]).ok();
    call(&["init", "--mod", &folder]).ok();
    for town in [&town, MILLBROOK] {
        assert_eq!(call(&["check", town, "--mod", &folder, "--json"]).ok().json()["issues"], json!([]));
    }
    assert!(call(&["show", &town, "npcs/ada/tags", "--mod", &folder]).ok().stdout.contains("modded"));
    call(&["init", "--mod", &folder]).fails(1, "mod.json is already there");
}
