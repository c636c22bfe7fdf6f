//! Walls that come and go.

use serde_json::{Value, json};
use townclock::Town;

use crate::kit::*;

fn walled(when: Value) -> Game {
    let mut town = village(json!({"npcs": [worker("ann", [plain("08:00-12:00 lane/shop")])]}));
    town["worlds"][0]["walls"] = json!([{"id": "works", "box": [14, 0, 15, 0], "when": when}]);
    Game::of(Town::new(content(&town)).unwrap())
}

#[test]
fn a_wall_stops_a_walker_as_it_rises_and_frees_her_as_it_falls() {
    let mut game = walled(json!({"rain": true}));
    game.at("1 08:05").set(json!({"rain": true})).reload().at("1 09:00").is("ann", "blocked lane 5");
    game.run(json!({"op": "can_stand", "at": "lane/15,0", "expect": {"can_stand": false}}));
    game.run(json!({"op": "blocked_cells", "expect": {"blocked_cells": []}}));
    assert!(game.town.why("ann").unwrap().summary.contains("past the wall `lane/works`"));
    game.set(json!({"rain": false})).at("1 09:15").is("ann", "performing lane 20");
}

#[test]
fn unblock_does_not_open_a_wall() {
    let mut game = walled(json!({"rain": false}));
    game.run(json!({"op": "unblock", "at": "lane/14,0"}));
    game.run(json!({"op": "route", "from": "lane/home", "to": "lane/shop", "expect": {"cost": null}}));
}

#[test]
fn a_wall_follows_the_calendar_through_a_long_jump() {
    let mut game = walled(json!({"season": "summer"}));
    game.run(json!({"op": "route", "from": "lane/home", "to": "lane/shop", "time": "30 08:00", "expect": {"cost": null}}));
    game.jump("40 09:00").is("ann", "blocked lane 0").jump("60 09:00").is("ann", "performing lane 20");
}

#[test]
fn a_walk_that_is_cut_short_is_laid_again_even_if_a_way_as_long_is_left() {
    let square = json!({"id": "square", "grid": {"rows": vec![".........."; 10], "moves": 4}});
    let blocks = [plain("08:00-08:05 square/9,9"), plain("08:05-08:00 square/0,0")];
    for cell in ["square/3,0", "square/0,3"] {
        let mut game = Game::new(json!({"worlds": [square], "npcs": [villager("ann", blocks.clone())]}));
        game.run(json!({"op": "block", "at": cell}));
        let steps = Vec::from_iter(game.town.day("ann").unwrap());
        assert!(steps.windows(2).all(|pair| pair[0].to() == pair[1].from()), "{cell}");
    }
}
