//! A save as mods come and go.

use std::collections::BTreeMap;

use serde_json::json;
use townclock::{Content, Options, Town};

use crate::kit::*;

fn modded(mods: &[&str]) -> Content {
    let files = [
        ("town.json", village(json!({"npcs": [npc("ann", [])]}))),
        (
            "bees/mod.json",
            json!({"id": "bees", "facts": {"honey": 0}, "worlds": [{"id": "hut", "places": ["bed"]}],
                "portals": [{"from": "lane/5,0", "to": "hut/bed"}],
                "npcs": [{"id": "nell", "state": {"hearts": 0}, "schedules": [{"blocks": [plain("00:00-24:00 hut/bed")]}]}],
                "patch": [{"target": "npcs/ann", "set": {"state": {"stung": false}}}]}),
        ),
        (
            "cats/mod.json",
            json!({"id": "cats", "worlds": [{"id": "roof", "places": ["top"]}], "npcs": [villager("tom", [plain("00:00-24:00 roof/top")])]}),
        ),
    ];
    let files = BTreeMap::from(files.map(|(path, json)| (path, json.to_string().into_bytes())));
    Content::read_with_mods(&files, "town.json", mods).unwrap()
}

fn load(game: &Game, mods: &[&str]) -> (Game, Vec<String>) {
    let (town, report) = Town::from_save(modded(mods), &game.town.save(), &Options::new()).unwrap();
    (Game::of(town), report.notes.iter().map(|note| format!("{} {}", note.kind.name(), note.id)).collect())
}

fn played() -> Game {
    let mut game = Game::of(Town::new(modded(&["bees", "cats"])).unwrap());
    game.at("1 09:00").set(json!({"honey": 7}));
    game.town.set_field("nell", "hearts", 3).unwrap();
    game.town.set_field("ann", "stung", true).unwrap();
    game
}

#[test]
fn a_save_loads_without_a_mod_and_has_all_of_it_back_with_it() {
    let (mut without, notes) = load(&played(), &[]);
    assert!(
        ["carried honey", "carried nell"].iter().all(|note| notes.contains(&note.to_string())),
        "{notes:?}"
    );
    assert!(without.town.status("nell").is_err());
    let (mut again, _) = load(without.at("2 09:00"), &["bees"]);
    again.has("nell", json!({"place": "hut/bed"}));
    assert_eq!(again.town.fact("honey").unwrap(), &7.into());
    assert_eq!(again.town.field("nell", "hearts").unwrap(), &3.into());
    assert_eq!(again.town.field("ann", "stung").unwrap(), &true.into());
}

#[test]
fn mods_may_be_reordered() {
    let (mut game, notes) = load(&played(), &["cats", "bees"]);
    assert_eq!(notes, NOTHING);
    game.has("tom", json!({"place": "roof/top"})).has("nell", json!({"place": "hut/bed"}));
    assert_eq!(game.town.field("nell", "hearts").unwrap(), &3.into());
}

#[test]
fn what_was_built_onto_a_mod_waits_for_it() {
    let mut game = played();
    let cellar = json!({"worlds": [{"id": "cellar", "places": ["keg"]}], "portals": [{"from": "hut/bed", "to": "cellar/keg"}]});
    game.run(json!({"op": "patch", "id": "cellar", "content": cellar}));
    let (without, notes) = load(&game, &["cats"]);
    assert!(notes.contains(&"carried cellar".into()) && without.town.patches().next().is_none(), "{notes:?}");
    let (again, notes) = load(&without, &["bees"]);
    assert!(
        notes.contains(&"added cellar".into()) && again.town.content().worlds().any(|id| id == "cellar"),
        "{notes:?}"
    );
}

#[test]
fn a_carried_patch_keeps_its_turn_and_can_be_read_and_dropped() {
    let cell = |row: &str| json!({"target": "worlds/lane", "cells": {"origin": [50, 0], "rows": [row]}});
    let mut game = played();
    game.run(json!({"op": "patch", "id": "old", "content": {"patch": [cell("#"), {"target": "npcs/nell/tags", "add": "x"}]}}));
    game.run(json!({"op": "patch", "id": "new", "content": {"patch": [cell(".")]}}));
    let (mut without, _) = load(&game, &[]);
    let (again, _) = load(&without, &["bees"]);
    assert!(again.town.patches().eq(["old", "new"]) && again.town.can_stand("lane/50,0"));

    assert_eq!(without.town.patch_content("old").unwrap(), game.town.patch_content("old").unwrap());
    without.town.unpatch("old").unwrap();
    assert!(load(&without, &["bees"]).0.town.patches().eq(["new"]));
}

#[test]
fn a_thing_that_a_mods_npc_holds_is_reported_and_comes_back_with_her() {
    let mut game = played();
    game.run(json!({"op": "create", "id": "rod", "to": "nell"}));
    let (without, notes) = load(&game, &[]);
    assert!(notes.contains(&"carried rod".into()), "{notes:?}");
    load(&without, &["bees"]).0.has("nell", json!({"inventory": ["rod"]}));
}

#[test]
fn a_carried_patch_is_back_as_soon_as_another_patch_makes_it_fit() {
    let cellar = |door| json!({"op": "patch", "id": "cellar", "content": {"worlds": [{"id": "cellar", "places": ["keg"]}], "portals": [{"from": door, "to": "cellar/keg"}]}});
    let job = json!({"target": "npcs/ann/schedules", "add": {"source": "work", "blocks": [plain("08:00-17:00 cellar/keg")]}});
    let mut game = played();
    game.run(cellar("hut/bed"));
    game.run(json!({"op": "patch", "id": "job", "content": {"patch": [job]}}));
    let (mut without, _) = load(&game, &[]);
    without.run(cellar("lane/9,0"));
    without.at("1 12:00").has("ann", json!({"world": "cellar", "state": "performing"}));
    assert_eq!(load(&without, &[]).0.town.hash(), without.town.hash());
}

#[test]
fn a_carried_patch_is_back_once_the_cell_of_its_door_is_opened() {
    let cell = |row: &str| json!([{"target": "worlds/lane", "cells": {"origin": [50, 0], "rows": [row]}}]);
    let cellar = json!({"worlds": [{"id": "cellar", "places": ["keg"]}], "portals": [{"from": "lane/50,0", "to": "cellar/keg"}]});
    let mut game = Game::with([]);
    game.run(json!({"op": "patch", "id": "cellar", "content": cellar}));
    let mut walled = village(json!({}));
    let row = &mut walled["worlds"][0]["grid"]["rows"][0];
    *row = row
        .as_str()
        .unwrap()
        .char_indices()
        .map(|(x, old)| if x == 50 { '#' } else { old })
        .collect::<String>()
        .into();
    let mut game = Game::of(Town::from_save(content(&walled), &game.town.save(), &Options::new()).unwrap().0);
    assert_eq!(game.town.patches().count(), 0);
    game.run(json!({"op": "patch", "id": "path", "content": {"patch": cell(".")}}));
    assert!(game.town.patches().eq(["cellar", "path"]));
}
