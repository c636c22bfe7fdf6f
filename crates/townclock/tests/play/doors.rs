//! Doors that lock, and cells that are blocked.

use serde_json::{Value, json};

use crate::kit::*;

fn drinker(id: &str) -> Value {
    worker(id, [plain("08:00-17:00 inn/bar")])
}

/// A second way into the inn, at its far end.
fn back_door() -> Value {
    json!({"id": "back_door", "from": "lane/40,0", "to": "inn/9,0"})
}

#[test]
fn with_no_way_she_is_blocked_once_and_sets_off_when_one_opens() {
    let mut game = Game::with([drinker("ann")]);
    game.at("1 08:10:30").set(json!({"locked": true})).is("ann", "walking lane 10.5");
    game.at("1 09:00").is("ann", "blocked lane 11");
    game.run(json!({"op": "block", "at": "lane/50,0"}));
    game.at("1 10:00").set(json!({"locked": false})).at("1 10:05").is("ann", "walking lane 16");
    assert_eq!(game.heard(&["blocked"]), ["1 08:11 ann blocked"]);
}

#[test]
fn those_who_needed_a_door_replan_and_the_rest_keep_their_route() {
    let mut game = Game::new(json!({"npcs": [drinker("ann")], "portals": [back_door()]}));
    game.at("1 08:25").set(json!({"locked": true}));
    game.at("1 08:29").set(json!({"locked": false}));
    game.at("1 08:35").is("ann", "walking lane 35").at("1 08:48").is("ann", "performing inn 2");
}

#[test]
fn a_crossing_that_has_begun_completes() {
    let mut game = Game::with([drinker("ann")]);
    game.at("1 08:30:30").set(json!({"locked": true})).is("ann", "walking lane 30");
    game.at("1 08:31").is("ann", "walking inn 0").at("1 08:33").is("ann", "performing inn 2");
}

#[test]
fn a_crossing_completes_even_when_the_way_beyond_it_closes() {
    let mut game = Game::with([drinker("ann")]);
    game.at("1 08:30:30").set(json!({"locked": true}));
    game.run(json!({"op": "block", "at": "inn/0,0"}));
    game.run(json!({"op": "block", "at": "inn/1,0"}));
    game.at("1 08:30:59").is("ann", "walking lane 30").at("1 08:31").is("ann", "blocked inn 0");
}

#[test]
fn nobody_is_trapped_by_a_cell_blocked_under_her_feet() {
    let mut game = Game::with([drinker("ann"), drinker("bo")]);
    game.run(json!({"op": "block", "at": "lane/home"}));
    game.at("1 08:04:30").run(json!({"op": "block", "at": "lane/5,0"}));
    game.at("1 08:10").is("ann", "walking lane 10");
    game.at("1 17:10").is("ann", "blocked inn 2");
    game.run(json!({"op": "unblock", "at": "lane/5,0"}));
    game.run(json!({"op": "unblock", "at": "lane/home"}));
    game.at("1 17:43").is("bo", "performing lane 0");
}

#[test]
fn a_door_open_on_some_days_is_found_after_sleeping_into_one() {
    let ferry = json!({"id": "ferry", "from": "lane/1,0", "to": "lane/59,0", "when": {"weekday": "Wed"}});
    let mut game =
        Game::new(json!({"npcs": [worker("ann", [plain("08:00-17:00 lane/field")])], "portals": [ferry]}));
    game.jump("2 08:03").is("ann", "walking lane 3");
    game.jump("3 08:03").is("ann", "performing lane 60");
    game.jump("4 08:03").is("ann", "walking lane 3");
}

#[test]
fn a_merchant_does_not_stick_at_a_door_that_he_may_not_use() {
    let staff_door = json!({"id": "staff", "from": "lane/1,0", "to": "inn/3,0", "when": {"tag": "staff"}});
    let mut cook = drinker("cook");
    cook["tags"] = json!(["staff"]);
    let mut game = Game::new(json!({"npcs": [cook, drinker("merchant")], "portals": [staff_door]}));
    game.at("1 08:03").is("cook", "performing inn 2").is("merchant", "walking lane 3");
    game.at("1 08:33").is("merchant", "performing inn 2");
    for (npc, cost) in [(json!("cook"), 3), (json!("merchant"), 33), (json!(null), 33)] {
        game.run(json!({"op": "route", "from": "lane/home", "to": "inn/bar", "npc": npc, "expect": {"cost": cost}}));
    }
}

#[test]
fn a_key_in_a_field_opens_a_door_for_its_owner_alone() {
    let mut keeper = drinker("ann");
    keeper["state"] = json!({"has_key": false});
    let door = json!({"id": "side", "from": "lane/1,0", "to": "inn/3,0", "when": {"self.has_key": true}});
    let mut game = Game::new(json!({"npcs": [keeper, drinker("bo")], "portals": [door]}));
    game.at("1 07:00").run(json!({"op": "set", "id": "ann", "values": {"has_key": true}}));
    game.at("1 08:03").is("ann", "performing inn 2").is("bo", "walking lane 3");
}

#[test]
fn a_time_skip_in_mid_walk_sends_nobody_through_a_wall() {
    let rows = [".#.", ".#.", ".#.", "..."];
    let mut game = Game::new(json!({
        "worlds": [{"id": "yard", "grid": {"rows": rows}}],
        "npcs": [villager("ann", [plain("08:00-20:00 yard/2,0"), plain("20:00-08:00 yard/0,0")])],
    }));
    for (time, position) in
        [("1 08:01", json!([0, 1])), ("1 08:03:30", json!([0.5, 3])), ("1 08:06:30", json!([2, 1.5]))]
    {
        game.jump(time).has("ann", json!({"position": position}));
    }
}

#[test]
fn nobody_can_stand_on_a_blocked_cell_or_off_the_map() {
    let mut town = Game::with([]).town;
    town.block("lane/5,0").unwrap();
    let places = ["lane/4.4,0", "lane/5,0", "lane/5.3,0", "lane/5,9", "moon/crater"];
    assert_eq!(places.map(|at| town.can_stand(at)), [true, false, false, false, false]);
    town.unblock("lane/5,0").unwrap();
    assert!(town.can_stand("lane/5,0"));
}
