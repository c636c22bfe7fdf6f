//! Holds, policies and resync.

use serde_json::{Value, json};
use townclock::{Content, Town};

use crate::kit::*;

fn hold(name: &str) -> Value {
    json!({"op": "interrupt", "npc": "ann", "hold": name})
}

fn release(name: &str) -> Value {
    json!({"op": "release", "npc": "ann", "hold": name})
}

fn farmer(extra: Value) -> Game {
    Game::with([worker("ann", [block("08:00-17:00 lane/field", extra)])])
}

/// She walks 100 from node `a` to node `b`, from 08:00.
fn on_a_long_edge() -> Game {
    let road = json!({"id": "road", "network": {"nodes": {"a": [0, 0, 0], "b": [100, 0, 0]}, "edges": [["a", "b"]]}});
    Game::new(
        json!({"worlds": [road], "npcs": [villager("ann", [plain("08:00-20:00 road/b"), plain("20:00-08:00 road/a")])]}),
    )
}

#[test]
fn her_next_block_does_not_pull_her_out_of_a_fight() {
    let mut game = farmer(json!({}));
    game.at("1 08:10:30").run(hold("fight"));
    game.run(json!({"op": "override", "npc": "ann", "source": "story", "at": "inn/bar", "timing": "appear", "until": "2 12:00"}));
    game.at("1 23:00").is("ann", "interrupted lane 10.5").jump("3 09:00").is("ann", "interrupted lane 10.5");
    game.run(release("fight"));
    game.at("3 09:10").is("ann", "walking lane 20.5");
}

#[test]
fn holds_stack_so_a_chat_does_not_end_her_following() {
    let mut game = farmer(json!({}));
    game.at("1 08:10").run(hold("follow"));
    game.run(hold("chat"));
    game.refuses(hold("chat"), "already has a hold named `chat`");
    game.refuses(release("talk"), "her holds are follow, chat");
    game.run(release("chat"));
    game.at("1 09:00").is("ann", "interrupted lane 10").run(release("follow"));
    game.at("1 09:05").is("ann", "walking lane 15").refuses(release("follow"), "not interrupted");
}

#[test]
fn after_a_chat_she_does_not_walk_back_to_her_last_waypoint() {
    let mut game = on_a_long_edge();
    game.at("1 08:10").run(hold("chat"));
    game.at("1 08:20").run(release("chat"));
    game.at("1 08:25").has("ann", json!({"position": [15, 0, 0]})).run(hold("chat"));
    game.run(json!({"op": "release", "npc": "ann", "hold": "chat", "at": "road/16,0.01,0"}));
    game.at("1 08:29").has("ann", json!({"position": [20, 0.01, 0]}));
    game.run(json!({"op": "resync", "npc": "ann", "at": "road/12,0,0"}));
    game.at("1 08:30").has("ann", json!({"position": [13, 0, 0]}));
}

#[test]
fn skip_gives_up_the_block_for_that_day_only() {
    let mut game = farmer(json!({"interrupt": "skip", "on_end": call("barn", "shut")}));
    game.at("1 10:00").run(hold("chat"));
    game.at("1 10:05").run(release("chat"));
    game.at("1 10:15").is("ann", "walking lane 50").has("ann", json!({"source": "routine"}));
    game.at("2 10:00").is("ann", "performing lane 60");
    assert_eq!(game.heard(&["hook"]), ["1 10:05 ann shut"]);
}

#[test]
fn never_and_priority_refuse_and_force_beats_both() {
    let mut game = farmer(json!({"interrupt": "never", "priority": 5}));
    game.at("1 10:00").refuses(hold("chat"), "never interrupted");
    game.run(json!({"op": "interrupt", "npc": "ann", "priority": 0, "force": true}));
    game.is("ann", "interrupted lane 60");

    let mut game = farmer(json!({"priority": 5}));
    game.at("1 10:00")
        .refuses(json!({"op": "interrupt", "npc": "ann", "priority": 4}), "priority 5 is above 4");
    game.run(json!({"op": "interrupt", "npc": "ann", "priority": 5}));
    game.run(hold("no priority named"));
}

#[test]
fn a_chat_fires_no_hook_again() {
    let mut game = Game::with([shopkeeper("ann")]);
    game.at("1 10:00").run(hold("chat"));
    game.run(json!({"op": "release", "npc": "ann", "hold": "chat", "at": "lane/23,0"}));
    game.at("1 10:03").is("ann", "performing lane 20").at("1 16:50").run(hold("chat"));
    game.at("1 18:00");
    assert_eq!(game.heard(&["hook"]), ["1 08:20 ann open", "1 17:00 ann close"]);
}

#[test]
fn resync_replans_from_where_the_puppet_stands() {
    let mut game = farmer(json!({}));
    game.at("1 08:30").run(json!({"op": "resync", "npc": "ann", "at": "lane/24.75,0"}));
    game.at("1 08:40").is("ann", "walking lane 34.75");
    game.refuses(json!({"op": "resync", "npc": "ann", "at": "lane/24,7"}), "24,7");
}

#[test]
fn an_absent_npc_cannot_be_interrupted() {
    Game::with([villager("ann", [plain("00:00-24:00 nowhere")])]).refuses(hold("chat"), "absent");
}

#[test]
fn giving_up_an_override_of_one_block_empties_its_slot() {
    let mut game = farmer(json!({}));
    game.run(
        json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/well", "interrupt": "skip"}),
    );
    game.at("1 01:00").run(hold("chat"));
    game.run(release("chat"));
    assert_eq!(game.heard(&["override-expired"]), ["1 01:00 ann override-expired"]);
    game.at("1 02:00").is("ann", "performing lane 0");
    game.run(json!({"op": "clear", "npc": "ann", "source": "quest", "expect": {"cleared": false}}));
}

#[test]
fn a_hold_with_minutes_ends_by_itself_however_time_passes() {
    for op in ["advance", "jump"] {
        let mut game = Game::with([shopkeeper("ann")]);
        game.at("1 08:05").run(json!({"op": "interrupt", "npc": "ann", "hold": "chat", "minutes": 10}));
        game.run(json!({"op": "interrupt", "npc": "ann", "hold": "stun", "minutes": 30}));
        game.reload().run(json!({"op": op, "to": "1 08:40"}));
        game.is("ann", "walking lane 10").has("ann", json!({"holds": []}));
        assert_eq!(game.heard(&["hold-expired"]), ["1 08:15 ann chat", "1 08:35 ann stun"]);
        game.refuses(json!({"op": "interrupt", "npc": "ann", "minutes": 0}), "at least 1");
    }
}

#[test]
fn a_load_and_a_restore_report_each_hold() {
    let mut game = Game::with([shopkeeper("ann")]);
    ["chat", "party"]
        .iter()
        .for_each(|hold| _ = game.run(json!({"op": "interrupt", "npc": "ann", "hold": hold})));
    assert_eq!(game.reload().heard(&["held"]), ["1 00:00 ann chat", "1 00:00 ann party"]);
    game.town.restore(&game.town.snapshot()).unwrap();
    assert_eq!(game.heard(&["held"]).len(), 2);
}

#[test]
fn a_transient_hold_comes_through_a_load_until_the_host_ends_it() {
    let mut game = farmer(json!({}));
    game.at("1 08:10").run(json!({"op": "interrupt", "npc": "ann", "hold": "chat", "transient": true}));
    game.run(hold("party"));
    game.reload().has("ann", json!({"holds": ["chat", "party"]}));
    game.town.load(&game.town.save()).unwrap();
    game.town.end_transient_holds();
    let events = Vec::from_iter(game.town.take_events().map(|event| event.kind.name()));
    assert_eq!(events, ["held", "hold-expired"]);
    game.has("ann", json!({"holds": ["party"]})).run(release("party"));
    game.at("1 08:15").is("ann", "walking lane 15");
}

#[test]
fn the_holds_of_a_save_of_format_1_are_not_transient() {
    let content = Content::from_json(include_str!("../fixtures/format-1/town.json")).unwrap();
    let mut town = Town::new(content).unwrap();
    town.load(include_bytes!("../fixtures/format-1/town.save")).unwrap();
    town.end_transient_holds();
    assert_eq!(Vec::from_iter(town.holds("ed").unwrap()), ["chat"]);
}

#[test]
fn one_who_is_about_to_appear_can_be_held_off() {
    let mut game =
        Game::with([villager("ana", [plain("18:00-22:00 lane/shop"), plain("22:00-18:00 nowhere")])]);
    let due = |minutes, expected: serde_json::Value| json!({"op": "appearances", "minutes": minutes, "expect": {"appearances": expected}});
    game.at("1 17:55");
    assert_eq!(game.run(due(4, json!([])))["appearances"], json!([]));
    game.run(due(5, json!([{"id": "ana", "time": "1 18:00", "world": "lane", "position": [20, 0]}])));
    game.run(json!({"op": "interrupt", "npc": "ana"}));
    game.at("1 18:30")
        .reload()
        .has("ana", json!({"state": "absent"}))
        .run(json!({"op": "release", "npc": "ana"}));
    game.is("ana", "performing lane 20");
    game.at("1 23:00").refuses(json!({"op": "interrupt", "npc": "ana"}), "absent for the rest of the day");
}
