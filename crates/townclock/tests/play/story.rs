//! Story beats.

use serde_json::{Value, json};
use townclock::{ErrorKind, Town};

use crate::kit::*;

fn told(story: Value) -> Game {
    let mut ann = npc(
        "ann",
        [json!({"id": "mourning", "when": {"story": "wake"}, "blocks": [plain("00:00-24:00 lane/well")]})],
    );
    ann["state"] = json!({"hearts": 0});
    let mut story = story.as_array().unwrap().clone();
    if !story.iter().any(|beat| beat["id"] == "wake") {
        story.push(json!({"id": "wake", "when": {"year": 99}}));
    }
    Game::new(json!({"facts": {"fame": 0, "a": false, "b": false}, "npcs": [ann], "story": story}))
}

#[test]
fn a_beat_fires_once_when_its_condition_comes_true() {
    let mut game = told(json!([{"id": "cave_in", "when": {"fame": {">=": 5}}, "set": {"locked": true},
        "overrides": [{"npc": "ann", "at": "lane/shop", "minutes": 90}], "hook": call("earth", "shake")}]));
    game.at("1 09:00").set(json!({"fame": 4})).at("1 10:00").set(json!({"fame": 5}));
    assert_eq!(game.town.fact("locked").unwrap().as_bool(), Some(true));
    game.at("1 11:29").is("ann", "performing lane 20").at("1 11:35").is("ann", "walking lane 15");
    game.set(json!({"fame": 0})).set(json!({"fame": 9}));
    assert_eq!(game.heard(&["story", "hook"]), ["1 10:00 cave_in story", "1 10:00 cave_in shake"]);
}

#[test]
fn a_repeating_beat_fires_by_the_clock_inside_a_jump_too() {
    let mut game = told(
        json!([{"id": "bell", "repeat": true, "when": {"weekday": ["Tue", "Thu"], "time": {">=": "12:30"}}}]),
    );
    game.jump("9 12:30");
    assert_eq!(game.heard(&["story"]), ["2 12:30 bell story", "4 12:30 bell story", "9 12:30 bell story"]);
}

#[test]
fn a_beat_is_active_until_its_days_are_over_or_its_until_holds() {
    let mut game = told(json!([
        {"id": "wake", "when": {"a": true}, "days": 2},
        {"id": "plea", "when": {"npc.ann.hearts": 3}, "until": {"b": true}, "overrides": [{"npc": "ann", "at": "lane/shop"}]},
    ]));
    game.at("1 20:00").set(json!({"a": true})).at("2 23:59").is("ann", "performing lane 10");
    game.at("3 01:00")
        .is("ann", "performing lane 0")
        .run(json!({"op": "set", "id": "ann", "values": {"hearts": 3}}));
    game.at("5 01:00")
        .is("ann", "performing lane 20")
        .set(json!({"b": true}))
        .at("5 01:05")
        .is("ann", "walking lane 15");
    assert_eq!(game.heard(&["story-ended"]), ["3 00:00 wake story-ended", "5 01:00 plea story-ended"]);
}

#[test]
fn a_beat_that_ends_leaves_the_hosts_own_story_override_alone() {
    let mut game = told(
        json!([{"id": "plea", "when": {"a": true}, "until": {"b": true}, "overrides": [{"npc": "ann", "at": "lane/shop"}]}]),
    );
    game.set(json!({"a": true}))
        .run(json!({"op": "override", "npc": "ann", "source": "story", "at": "lane/well"}));
    game.set(json!({"b": true})).at("1 05:00").is("ann", "performing lane 10");
}

#[test]
fn beats_set_each_other_off_in_authored_order_within_one_instant() {
    let mut game = told(json!([
        {"id": "third", "when": {"fired": "first"}, "set": {"npc.ann.hearts": 2}},
        {"id": "first", "when": {"a": true}, "set": {"b": true}},
        {"id": "second", "when": {"b": true}},
    ]));
    game.at("1 09:00").set(json!({"a": true}));
    assert_eq!(
        game.heard(&["story"]),
        ["1 09:00 first story", "1 09:00 second story", "1 09:00 third story"]
    );
    assert_eq!(game.town.field("ann", "hearts").unwrap().as_number(), Some(2.0));
}

#[test]
fn a_beat_at_the_rollover_comes_before_the_compile() {
    let wet = json!({"id": "wet", "decide": "dawn", "when": {"rain": true}, "blocks": [plain("00:00-24:00 lane/well")]});
    let mut game = Game::new(
        json!({"npcs": [npc("ann", [wet])], "story": [{"id": "storm", "when": {"day": 2}, "set": {"rain": true}}]}),
    );
    game.at("2 00:05").is("ann", "walking lane 5");
}

fn see_saw(trigger: Value) -> Value {
    json!([
        {"id": "up", "repeat": true, "when": {"all": [trigger, {"b": false}]}, "set": {"b": true}},
        {"id": "down", "repeat": true, "when": {"b": true}, "set": {"b": false}},
    ])
}

#[test]
fn a_cycle_refuses_the_input_that_would_start_it() {
    told(see_saw(json!({"a": true})))
        .refuses(json!({"op": "set", "values": {"a": true}}), "without end: `up`, `down`");
}

#[test]
fn a_cycle_at_the_start_refuses_the_new_game() {
    let town = village(json!({"facts": {"b": false}, "story": see_saw(json!({"day": 1}))}));
    assert_eq!(Town::new(content(&town)).unwrap_err().kind(), ErrorKind::StoryCycle);
}

#[test]
fn a_cycle_that_the_clock_starts_is_reported_and_cut_short() {
    let mut game = told(see_saw(json!({"day": 2})));
    let events = json!([{"type": "story-cycle", "time": "2 00:00"}, {"id": "up"}, {"id": "down"}]);
    game.run(json!({"op": "advance", "to": "2 12:00", "expect": {"events": events}}));
}

#[test]
fn a_number_that_no_fact_can_hold_is_refused_with_the_range() {
    let mut game = Game::new(json!({"facts": {"gold": 0}}));
    for number in [1e300, f64::NAN] {
        let error = game.town.set_fact("gold", number).unwrap_err().to_string();
        assert!(error.starts_with("`gold` cannot hold that number") && error.contains("run to"), "{error}");
    }
}
