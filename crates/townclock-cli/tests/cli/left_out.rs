//! Commands on a town in which some schedules have errors.

use crate::support::{call, file};

fn town(name: &str) -> String {
    let text = r#"{"format": 1, "speed": 1, "worlds": [{"id": "lane", "grid": {"rows": ["..........#"]}}], "npcs": [
      {"id": "ada", "schedules": [{"id": "bad", "blocks": [{"from": "08:00", "at": "lane/10,0"}]}]},
      {"id": "dog", "schedules": [{"id": "heel", "blocks": [{"from": "00:00", "at": {"with": "ada"}}]}]},
      {"id": "ben", "schedules": [{"id": "rush", "blocks": [
        {"from": "08:00", "at": "lane/9,0"}, {"from": "08:05", "at": "lane/0,0"}]}]}]}"#;
    file(&format!("left-out-{name}.json"), text)
}

#[test]
fn check_proves_the_rest_and_fails() {
    let town = town("check");
    let reply = call(&["check", &town]);
    assert!(reply.code == 1 && reply.stdout.contains("error[never-arrives]"), "{reply:?}");
    let last = reply.stdout.lines().last().unwrap();
    assert!(
        last.contains("in 2 schedules; errors keep 1 more out of the proof, and leave 1 proved only in part"),
        "{last}"
    );
    let ada = serde_json::json!({"npc": "ada", "schedule": "bad"});
    assert_eq!(
        call(&["check", &town, "--json"]).json()["left_out"],
        serde_json::json!([ada, {"npc": "dog", "schedule": "heel", "rests_on": ada}])
    );
}

#[test]
fn questions_are_answered_about_those_who_are_sound() {
    let town = town("sound");
    for args in [
        &["where", &town, "--at", "12:00"][..],
        &["where", &town, "--at", "12:00", "--json"],
        &["day", &town, "ben"],
        &["why", &town, "ben", "--at", "12:00"],
        &["find", &town, "--in", "lane"],
        &["route", &town, "lane/0,0", "lane/3,0", "--npc", "ben"],
    ] {
        let reply = call(args);
        reply.fails(
            0,
            "the town has 1 error, so this leaves out `ada` and `dog`; see them with: townclock check",
        );
        assert!(reply.stdout.contains("ben") && !reply.stdout.contains("dog"), "{reply:?}");
    }
    assert!(call(&["show", &town, "npcs/ada"]).stdout.contains("lane/10,0"));
}

#[test]
fn a_question_about_one_who_is_not_gets_her_errors() {
    let town = town("unsound");
    for args in [
        &["where", &town, "ada", "--at", "12:00"][..],
        &["day", &town, "ada"],
        &["why", &town, "ada", "--at", "12:00"],
        &["find", &town, "ben", "--meets", "ada"],
        &["route", &town, "lane/0,0", "lane/3,0", "--npc", "ada"],
    ] {
        let reply = call(args);
        reply.fails(1, "the nearest walkable cell is `lane/9,0`");
        reply.fails(1, "the schedules of `ada` have errors");
        assert_eq!(reply.stdout, "");
    }
    let answer = call(&["day", &town, "dog", "--json"]).json();
    assert_eq!(answer["error"], "the days of `dog` depend on `ada`, whose schedules have errors");
    assert_eq!(answer["issues"][0]["code"], "off-walkable");
}

#[test]
fn no_game_is_played_in_it() {
    let town = town("game");
    call(&["run", &town]).fails(1, "the town has 1 error");
    call(&["verify", &town]).fails(1, "the town has 1 error");
}
