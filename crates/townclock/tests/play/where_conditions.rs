//! The `where` condition, in schedules, beats and doors.

use serde_json::{Value, json};
use townclock::Content;

use crate::kit::*;

fn ana() -> Value {
    worker("ana", [block("08:00-17:00 inn/chair", json!({"activity": "drink"}))])
}

/// Bo is at the field, but goes to the well while the test holds.
fn bo(test: Value) -> Value {
    json!({"id": "bo", "schedules": [
        {"id": "minds", "when": test, "blocks": [plain("00:00-24:00 lane/well")]},
        {"id": "usual", "blocks": [plain("00:00-24:00 lane/field")]}]})
}

/// The times at which Bo's schedule changes on day 1.
fn changes(test: Value) -> Vec<String> {
    let mut game = Game::with([bo(json!({"where": test})), ana()]);
    game.run(json!({"op": "follow", "npc": "bo"}));
    game.at("1 12:00").reload().at("1 23:00");
    game.heard(&["block"])
        .into_iter()
        .filter_map(|line| Some(line.strip_suffix(" bo start")?[2..].to_owned()))
        .collect()
}

#[test]
fn it_holds_from_the_instant_at_which_she_comes_until_she_goes() {
    assert_eq!(changes(json!({"npc": "ana", "at": "inn"})), ["08:31", "17:06"]);
    assert_eq!(changes(json!({"npc": "ana", "at": "inn/chair"})), ["08:36", "17:00"]);
    assert_eq!(changes(json!({"npc": "ana", "at": "@home"})), ["08:00", "17:36"]);
    assert_eq!(changes(json!({"npc": "ana", "at": "inn", "activity": "drink"})), ["08:36", "17:00"]);
    assert_eq!(changes(json!({"npc": "ana", "at": "lane/well"})), NOTHING);
}

#[test]
fn a_new_game_begins_with_the_true_answers() {
    let out = json!({"not": {"where": {"npc": "ana", "at": "lane/home"}}});
    let mut game =
        Game::opening(json!({"npcs": [bo(out.clone()), ana()], "story": [{"id": "gone", "when": out}]}));
    game.is("bo", "performing lane 60").at("1 08:10").is("bo", "walking lane 50");
    assert_eq!(game.heard(&["story"]), ["1 08:00 gone story"]);
    game.jump("40 12:00").is("bo", "performing lane 10").jump("41 07:00").is("bo", "performing lane 60");
    assert!(game.town.why("bo").unwrap().to_string().contains("where ana at lane/home"));
}

#[test]
fn it_follows_the_player_and_what_the_host_does_to_an_npc() {
    let tests = json!({"where": [{"npc": "player", "at": "inn"}, {"npc": "ana", "at": "lane/shop"}]});
    let mut game = Game::new(json!({"npcs": [bo(tests), ana()], "entities": [{"id": "player"}]}));
    game.run(json!({"op": "place", "id": "player", "at": "inn/bar"}));
    game.has("bo", json!({"schedule": "minds"})).run(json!({"op": "remove", "id": "player"}));
    game.has("bo", json!({"schedule": "usual"})).run(json!({"op": "interrupt", "npc": "ana"}));
    game.run(json!({"op": "place", "id": "ana", "at": "lane/shop"}));
    game.has("bo", json!({"schedule": "minds"}));
}

#[test]
fn a_circle_is_an_error_that_names_it() {
    let follower = villager("ana", [json!({"from": "00:00", "at": {"with": "bo"}})]);
    let town = village(json!({"npcs": [follower, bo(json!({"where": {"npc": "ana", "at": "inn"}}))]}));
    let issues = Content::from_json(&town.to_string()).unwrap_err().to_string();
    assert!(issues.contains("`ana` follows `bo`, who depends on where `ana` is"), "{issues}");
}
