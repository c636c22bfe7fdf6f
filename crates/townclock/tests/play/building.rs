//! `patch` and `unpatch`, by example.

use serde_json::{Value, json};
use townclock::Town;
use townclock::tools::shortcuts_taken;

use crate::kit::*;

/// Ann crosses a yard of 21 by 3 cells from 08:00 to 08:20, along its middle row. It has a rock at 15,0.
fn yard() -> Game {
    let rows = [format!("{}#.....", ".".repeat(15)), ".".repeat(21), ".".repeat(21)];
    let yard = json!({"id": "yard", "grid": {"rows": rows, "moves": 4}, "places": {"west": [0, 1], "east": [20, 1]}});
    let mut game = Game::new(json!({"worlds": [yard], "portals": [{"from": "yard/0,0", "to": "lane/40,0"}],
        "npcs": [villager("ann", [plain("08:00-18:00 yard/east"), plain("18:00-08:00 yard/west")])]}));
    game.run(json!({"op": "follow", "npc": "ann"}));
    game
}

fn cells(origin: [i32; 2], rows: &[&str]) -> Value {
    json!({"patch": [{"target": "worlds/yard", "cells": {"origin": origin, "rows": rows}}]})
}

fn barn(id: &str, door: &str) -> Value {
    json!({"worlds": [{"id": id, "kind": "interior", "grid": {"rows": ["....."]}, "places": {"hay": [4, 0]}}],
        "portals": [{"from": door, "to": format!("{id}/0,0")}]})
}

fn patch(id: &str, content: Value) -> Value {
    json!({"op": "patch", "id": id, "content": content})
}

fn unpatch(id: &str) -> Value {
    json!({"op": "unpatch", "id": id})
}

fn first_walk(town: &Town) -> String {
    format!("{:?}", town.day("ann").unwrap().find_map(|step| step.route()).unwrap())
}

#[test]
fn a_walker_goes_round_a_new_fence_from_where_she_is() {
    let mut game = yard();
    game.at("1 08:05").run(patch("fence", cells([10, 0], &["#", "#"])));
    game.has("ann", json!({"position": [5, 1]}))
        .reload()
        .at("1 08:21")
        .has("ann", json!({"state": "walking"}));
    game.at("1 08:22").has("ann", json!({"state": "performing", "place": "yard/east"}));
    assert_eq!(game.heard(&["displaced"]), NOTHING);
}

#[test]
fn a_played_walk_keeps_its_way_whatever_is_built_on_it() {
    let shortcut = json!({"portals": [{"from": "yard/1,1", "to": "yard/19,1"}]});
    for content in [cells([10, 0], &["#", "#"]), cells([15, 0], &["."]), shortcut, barn("barn", "yard/3,1")] {
        let mut game = yard();
        let before = first_walk(&game.at("1 09:00").town);
        game.run(patch("it", content.clone()));
        assert_eq!(first_walk(&game.town), before, "{content}");
        assert_eq!(first_walk(&game.reload().town), before, "{content}");
    }
}

#[test]
fn clearing_a_rock_opens_its_cell_until_the_patch_goes() {
    let can_stand = |can: bool| json!({"op": "can_stand", "at": "yard/15,0", "expect": {"can_stand": can}});
    let mut game = yard();
    for line in [
        can_stand(false),
        patch("rock", cells([15, 0], &["."])),
        can_stand(true),
        unpatch("rock"),
        can_stand(false),
    ] {
        game.run(line);
    }
}

#[test]
fn one_whose_cell_is_built_on_steps_beside_it() {
    let mut game = yard();
    game.at("1 08:05").run(patch("post", cells([5, 1], &["#"])));
    game.has("ann", json!({"world": "yard", "position": [5, 2], "state": "walking"}));
    assert_eq!(game.heard(&["displaced"]), ["1 08:05 ann displaced"]);

    game.at("1 09:00").run(patch("well", cells([20, 1], &["#"])));
    game.has("ann", json!({"position": [20, 2], "state": "performing", "place": "yard/east"}));
    game.reload()
        .at("2 09:00")
        .has("ann", json!({"position": [20, 2], "state": "performing"}))
        .run(unpatch("well"));
    game.has("ann", json!({"position": [20, 2]})).at("2 09:01").has("ann", json!({"position": [20, 1]}));
}

#[test]
fn whoever_is_in_a_world_that_goes_is_put_out_at_its_door() {
    let mut game = yard();
    game.run(json!({"op": "unfollow", "npc": "ann"}));
    game.run(patch("barn", barn("barn", "yard/3,2")));
    game.run(json!({"op": "override", "npc": "ann", "source": "quest", "at": "barn/hay"}));
    game.run(json!({"op": "create", "id": "fork", "at": "barn/hay"}));
    game.at("1 09:00").is("ann", "performing barn 4").run(unpatch("barn"));
    game.has("ann", json!({"world": "yard", "position": [3, 2], "state": "walking"}));
    game.has("fork", json!({"world": "yard", "position": [3, 2]}));
    let heard = game.heard(&["displaced", "override-expired"]);
    assert_eq!(heard, ["1 09:00 fork displaced", "1 09:00 ann override-expired", "1 09:00 ann displaced"]);
}

#[test]
fn a_faulty_patch_is_refused_whole_with_its_issues() {
    let mut game = yard();
    game.run(patch("barn", barn("barn", "yard/3,2")));
    game.run(patch("loft", barn("loft", "barn/hay")));
    let mut walled_in = barn("shed", "yard/8,2");
    walled_in["patch"] = cells([8, 2], &["#"])["patch"].take();
    for (line, words) in [
        (patch("shed", barn("shed", "yard/15,0")), "not walkable"),
        (patch("shed", barn("barn", "yard/8,2")), "duplicate-id"),
        (patch("shed", walled_in), "leave that cell open"),
        (patch("shed", json!({"include": "shed.json"})), "no files"),
        (patch("shed", json!({"world": []})), "`worlds`"),
        (
            patch("shed", json!({"patch": [{"target": "worlds/yard/places/east", "remove": true}]})),
            "unknown-name",
        ),
        (unpatch("barn"), "still needed"),
        (unpatch("bran"), "did you mean `barn`"),
    ] {
        game.refuses(line, words);
    }
}

#[test]
fn patches_are_hashed_and_go_with_a_rewind_or_an_earlier_save() {
    let mut game = yard();
    let (save, snapshot, hash) = (game.town.save(), game.town.snapshot(), game.town.hash());
    game.run(patch("barn", barn("barn", "yard/3,2")));
    let (built, has_barn) = (game.town.clone(), |town: &Town| town.content().worlds().any(|id| id == "barn"));
    assert!(built.hash() != hash && has_barn(&built));
    game.town.restore(&snapshot).unwrap();
    assert!(game.town.hash() == hash && !has_barn(&game.town));
    game.town.load(&built.save()).unwrap();
    assert!(game.town.hash() == built.hash() && has_barn(&game.town));
    game.town.load(&save).unwrap();
    assert!(game.town.hash() == hash && !has_barn(&game.town));
    assert!(!has_barn(&Town::new(built.content().clone()).unwrap()));
}

#[test]
fn ten_thousand_posts_that_are_set_and_cleared_leave_the_save_as_it_was() {
    let mut game = yard();
    let before = game.at("1 09:00").town.save();
    for batch in 0..500 {
        let posts = Vec::from_iter((0..20).map(|x| (format!("post{batch}-{x}"), x)));
        posts.iter().for_each(|(id, x)| _ = game.run(patch(id, cells([*x, 2], &["#"]))));
        posts.iter().for_each(|(id, _)| _ = game.run(unpatch(id)));
    }
    assert_eq!(game.town.save().len(), before.len());
}

#[test]
fn buildings_that_come_and_go_leave_nothing_in_the_save() {
    let mut game = yard();
    let before = game.at("1 09:00").town.save();
    for index in 0..20 {
        let mut content = barn(&format!("barn{index}"), "yard/3,2");
        content["facts"] = json!({format!("full{index}"): false});
        content["npcs"] =
            json!([villager(&format!("cow{index}"), [plain(&format!("00:00-24:00 barn{index}/hay"))])]);
        game.run(patch("barn", content));
        game.run(unpatch("barn"));
    }
    assert_eq!(game.town.save().len(), before.len());
}

#[test]
fn a_building_in_the_open_is_a_detour_and_a_fence_across_the_way_is_not() {
    let mut game = yard();
    let mut building = barn("barn", "yard/8,2");
    building["patch"] = cells([7, 0], &["###", "###"])["patch"].take();
    game.at("1 07:00").run(patch("barn", building));
    assert_eq!(shortcuts_taken(&game.town).detours, 1);
    game.at("1 08:21")
        .has("ann", json!({"state": "walking"}))
        .run(patch("fence", cells([12, 0], &["#", "#", "#"])));
    assert_eq!(shortcuts_taken(&game.town).detours, 1);
    game.at("1 19:00").has("ann", json!({"state": "blocked"}));
}

#[test]
fn a_door_that_is_built_on_is_shut() {
    let mut game = yard();
    for (line, is_open) in [(patch("post", cells([0, 0], &["#"])), false), (unpatch("post"), true)] {
        game.run(line);
        game.run(json!({"op": "portal", "id": "yard/0,0 > lane/40,0", "expect": {"open": is_open}}));
    }
}

/// This is how Godot writes a building.
#[test]
fn a_building_with_a_named_door_of_two_portals_keeps_everyones_day() {
    let door = |from, to| json!({"from": from, "to": to, "one_way": true});
    let mut building = barn("barn", "");
    building["portals"] = json!([door("yard/gate", "barn/0,0"), door("barn/0,0", "yard/gate")]);
    building["patch"] = json!([{"target": "worlds/yard/places", "set": {"gate": [8, 2]}}]);
    let mut game = yard();
    game.run(
        json!({"op": "override", "npc": "ann", "source": "quest", "at": "yard/east", "reserve": "exclusive"}),
    );
    game.run(patch("barn", building));
    game.run(patch("walls", cells([7, 0], &["###", "###"])));
    let taken = shortcuts_taken(&game.town);
    assert_eq!((taken.small_changes, taken.detours), (2, 1));
    game.run(json!({"op": "override", "npc": "ann", "source": "story", "at": "barn/hay"}));
    game.at("1 01:00").has("ann", json!({"world": "barn", "state": "performing"}));
}

#[test]
fn a_spot_that_is_added_seats_one_more_until_it_goes() {
    let sitter = |id| villager(id, [block("00:00-24:00 porch/stool", json!({"reserve": "exclusive"}))]);
    let porch = json!({"id": "porch", "grid": {"rows": ["....."]}, "places": {"stool": [4, 0]}});
    let mut game = Game::new(json!({"worlds": [porch], "npcs": [sitter("ann"), sitter("bo")]}));
    let seated = |game: &mut Game, at| {
        let spot = |id| game.town.day(id).unwrap().last().unwrap().spot();
        assert_eq!(["ann", "bo"].map(spot), at);
    };
    seated(game.at("1 09:00"), [Some(0), None]);
    game.run(patch(
        "stool",
        json!({"patch": [{"target": "worlds/porch/places/stool/spots", "add": [2, 0]}]}),
    ));
    seated(game.at("1 10:00"), [Some(0), Some(1)]);
    game.has("bo", json!({"position": [2, 0]})).run(unpatch("stool"));
    seated(game.at("1 11:00"), [Some(0), None]);
}
