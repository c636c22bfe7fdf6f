//! Meshes, hexagons and solid places, by example.

use serde_json::{Value, json};
use townclock::Town;

use crate::kit::*;

/// A mesh whose polygons are these lists of corners.
fn mesh(polygons: Value) -> Value {
    let rings = Vec::from_iter(polygons.as_array().unwrap().iter().map(|ring| ring.as_array().unwrap()));
    let mut numbers = 0..;
    let polygons = Vec::from_iter(rings.iter().map(|ring| Vec::from_iter(numbers.by_ref().take(ring.len()))));
    json!({"vertices": Vec::from_iter(rings.into_iter().flatten()), "polygons": polygons})
}

fn rectangle([left, top, right, bottom]: [i32; 4]) -> Value {
    json!([[left, top], [right, top], [right, bottom], [left, bottom]])
}

/// A ring of four polygons round a pond from 4,2 to 8,8.
fn park() -> Value {
    let ring = [[0, 0, 4, 10], [4, 0, 8, 2], [4, 8, 8, 10], [8, 0, 12, 10]].map(rectangle);
    json!({"id": "park", "mesh": mesh(json!(ring)), "places": {"west": [0, 5], "east": [12, 5], "gate": [0, 0]}})
}

fn game(world: Value, npcs: impl IntoIterator<Item = Value>) -> Game {
    Game::new(json!({"worlds": [world], "npcs": Vec::from_iter(npcs)}))
}

/// She walks from one location to another at eight.
fn walker(from: &str, to: &str) -> [Value; 1] {
    [villager("ann", [plain(&format!("00:00-08:00 {from}")), plain(&format!("08:00-24:00 {to}"))])]
}

#[track_caller]
fn corners(game: &mut Game, from: &str, to: &str) -> Value {
    game.run(json!({"op": "route", "from": from, "to": to}))["legs"][0]["points"].clone()
}

#[track_caller]
fn costs(game: &mut Game, from: &str, to: &str, cost: impl Into<Value>) {
    game.run(json!({"op": "route", "from": from, "to": to, "expect": {"cost": cost.into()}}));
}

#[test]
fn a_walk_over_a_mesh_is_straight_from_any_point_to_any_other() {
    let mut game = game(park(), walker("park/0.25,1", "park/3.25,5"));
    game.at("1 08:01").reload().has("ann", json!({"state": "walking", "position": [0.85, 1.8]}));
    game.at("1 08:05").has("ann", json!({"state": "performing", "position": [3.25, 5]}));
    assert_eq!(corners(&mut game, "park/1,4", "park/11,3"), json!([[1, 4], [4, 2], [8, 2], [11, 3]]));
    game.refuses(
        json!({"op": "route", "from": "park/5,5", "to": "park/west"}),
        "the nearest walkable point is `park/4,5`",
    );
}

#[test]
fn a_door_is_chosen_by_the_very_point_and_not_by_its_polygon() {
    let hall = json!({"id": "hall", "mesh": mesh(json!([rectangle([0, 0, 20, 4])]))});
    let doors = json!([{"from": "hall/0,2", "to": "lane/9,0"}, {"from": "hall/20,2", "to": "lane/11,0"}]);
    let mut game = Game::new(json!({"worlds": [hall], "portals": doors}));
    costs(&mut game, "hall/3,2", "lane/well", 5);
    costs(&mut game, "lane/well", "hall/16,2", 6);
    costs(&mut game, "hall/1,2", "hall/19,2", 6);
}

#[test]
fn a_walker_turns_back_from_a_polygon_that_is_blocked_and_leaves_one_that_she_is_in() {
    let mut game = game(park(), walker("park/0,2", "park/12,2"));
    game.at("1 08:02").run(json!({"op": "block", "at": "park/6,1"}));
    game.reload().at("1 08:14").has("ann", json!({"state": "walking", "position": [8.92937, 6.605946]}));
    assert_eq!(game.town.blocked_cells(None).unwrap().count(), 1);
    game.run(json!({"op": "block", "at": "park/7,9"}));
    costs(&mut game, "park/west", "park/east", Value::Null);
    costs(&mut game, "park/6,1", "park/9,1", 3);
    game.run(json!({"op": "unblock", "at": "park/5,0.5"}));
    costs(&mut game, "park/west", "park/east", 14);
}

#[test]
fn a_wall_closes_just_its_box() {
    let mut world = park();
    world["walls"] = json!([{"id": "stall", "box": [1, 2, 3, 8], "when": {"rain": true}}]);
    let mut game = game(world, []);
    costs(&mut game, "park/2,1", "park/2,9", 8);
    game.set(json!({"rain": true})).reload();
    costs(&mut game, "park/2,1", "park/2,9", 8.828428);
    game.run(json!({"op": "can_stand", "at": "park/2,5", "expect": {"can_stand": false}}));
    game.run(json!({"op": "can_stand", "at": "park/0.9,5", "expect": {"can_stand": true}}));
}

#[test]
fn a_patch_closes_and_opens_squares_of_a_mesh_and_people_make_way() {
    let mut game = game(park(), walker("park/2.25,5", "park/east"));
    let cells = |id, origin, row| json!({"op": "patch", "id": id, "content": {"patch": [{"target": "worlds/park", "cells": {"origin": origin, "rows": [row]}}]}});
    game.run(cells("hut", [2, 5], "#"));
    game.reload().has("ann", json!({"position": [2.5, 5]}));
    game.run(cells("bridge", [4, 5], "....."));
    costs(&mut game, "park/3,5", "park/east", 9);
    game.run(json!({"op": "unpatch", "id": "hut"}));
    costs(&mut game, "park/west", "park/east", 12);
}

#[test]
fn a_wanderer_strolls_to_points_of_her_own_and_stays_on_the_ground() {
    let mut game = game(park(), [villager("ann", [block("00:00-24:00 park/3,5", json!({"wander": 3}))])]);
    let mut stops = Vec::new();
    for minute in (0..600).step_by(7) {
        game.at(&format!("1 {:02}:{:02}", minute / 60, minute % 60));
        let [x, y, _] = game.town.status("ann").unwrap().exact.unwrap().position;
        assert!((x - 3.0).hypot(y - 5.0) <= 3.0 && x <= 4.0, "{x},{y}");
        stops.push([x, y].map(f64::to_bits));
    }
    stops.dedup();
    assert!(stops.len() > 50);
}

#[test]
fn a_puppet_that_is_released_just_off_a_mesh_goes_on_from_its_edge() {
    let mut game = game(park(), walker("park/west", "park/east"));
    game.run(json!({"op": "interrupt", "npc": "ann"}));
    game.run(json!({"op": "release", "npc": "ann", "at": "park/4.4,5"}));
    game.has("ann", json!({"position": [4, 5]}));
}

/// A floor, a ramp up from its east side, and a gallery that runs back above it. A chute leads down.
fn tower() -> Value {
    let mut ground = mesh(json!([
        [[0, 0, 0], [6, 0, 0], [6, 0, 2], [0, 0, 2]],
        [[6, 0, 0], [10, 3, 0], [10, 3, 2], [6, 0, 2]],
        [[10, 3, 0], [12, 3, 0], [12, 3, 4], [10, 3, 4]],
        [[0, 3, 2], [10, 3, 2], [10, 3, 4], [0, 3, 4]],
        [[0, 3, 0], [2, 3, 0], [2, 3, 2], [0, 3, 2]],
    ]));
    ground["links"] = json!([{"from": [1, 3, 1], "to": [1, 0, 1], "one_way": true}]);
    json!({"id": "tower", "mesh": ground})
}

#[test]
fn a_route_follows_the_slope_between_floors_and_a_link_leads_one_way() {
    let mut game = game(tower(), walker("tower/1,0,1", "tower/11,3,1"));
    assert_eq!(
        corners(&mut game, "tower/1,0.4,1", "tower/11,3,1"),
        json!([[1, 0, 1], [6, 0, 1], [10, 3, 1], [11, 3, 1]])
    );
    game.at("1 08:06").has("ann", json!({"position": [6.8, 0.6, 1]}));
    costs(&mut game, "tower/1,3,1", "tower/1,0,1", 3);
    assert_eq!(
        corners(&mut game, "tower/1,0,2", "tower/1,3,2"),
        json!([[1, 0, 2], [6, 0, 2], [10, 3, 2], [1, 3, 2]])
    );
}

#[test]
fn one_who_is_held_on_a_link_is_saved_there_and_goes_on_along_it() {
    let mut game = game(tower(), walker("tower/1,3,1", "tower/5,0,1"));
    game.at("1 08:01").run(json!({"op": "interrupt", "npc": "ann"}));
    game.reload().at("1 09:00").run(json!({"op": "release", "npc": "ann"}));
    game.at("1 09:03").has("ann", json!({"position": [2, 0, 1]}));
}

#[test]
fn a_save_from_a_network_loads_into_the_mesh_that_replaces_it() {
    let network = json!({"nodes": {"west": [0, 5], "gate": [0, 0], "east": [12, 5]}, "edges": [["west", "gate"], ["gate", "east"]]});
    let mut old = game(json!({"id": "park", "network": network}), walker("park/gate", "park/east"));
    let (mut game, _) =
        old.at("1 07:00").patched(json!({"worlds": [park()], "npcs": walker("park/gate", "park/east")}));
    game.has("ann", json!({"position": [0, 0]}))
        .at("1 08:14")
        .has("ann", json!({"state": "performing", "position": [12, 5]}));
}

#[test]
fn hexagons_have_six_neighbours_in_their_editors_coordinates() {
    let grid = |layout| json!({"id": "hive", "grid": {"shape": "hexagon", "layout": layout, "rows": ["...", "...", "..."]}});
    for (layout, column) in [("odd", 2), ("even", 0)] {
        let mut game = game(grid(layout), []);
        costs(&mut game, "hive/1,1", &format!("hive/{column},0"), 1);
        costs(&mut game, "hive/1,1", &format!("hive/{},2", 2 - column), 2);
    }
}

#[test]
fn a_step_across_a_staggered_row_is_straight_as_it_is_drawn() {
    let grid = json!({"id": "yard", "grid": {"shape": "diamond", "moves": 8, "rows": ["...", "...", "..."]}});
    let mut game = game(grid, walker("yard/1,0", "yard/1,2"));
    assert_eq!(corners(&mut game, "yard/1,0", "yard/1,2"), json!([[1, 0], [0.5, 1], [1, 2]]));
    game.at("1 08:01").has("ann", json!({"facing": "down"}));
}

#[test]
fn a_solid_place_is_entered_from_either_side_and_never_crossed() {
    let stool = json!({"stool": {"at": [2, 0], "solid": true}});
    let row = json!({"id": "room", "grid": {"rows": ["....."]}, "places": stool});
    let strip = json!({"id": "room", "mesh": mesh(json!([[[-0.5, -0.5], [4.5, -0.5], [4.5, 0.5], [-0.5, 0.5]]])), "places": stool});
    for world in [row, strip] {
        let mut game = game(world, walker("room/stool", "room/4,0"));
        costs(&mut game, "room/0,0", "room/stool", 2);
        costs(&mut game, "room/4,0", "room/2,0", 2);
        costs(&mut game, "room/0,0", "room/4,0", Value::Null);
        game.reload().is("ann", "performing room 2").at("1 08:01").is("ann", "walking room 3");
    }
}

#[test]
fn the_head_of_a_bed_in_an_alcove_is_reached_across_its_foot() {
    let places = json!({"bed": {"spots": [[0, 0], [1, 0]], "solid": true}});
    let town =
        village(json!({"worlds": [{"id": "room", "grid": {"rows": ["##..", "##.."]}, "places": places}]}));
    assert_eq!(
        Town::new(content(&town)).unwrap().route("room/3,0", "room/bed").unwrap().unwrap().length,
        3.0
    );
}
