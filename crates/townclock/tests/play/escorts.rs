//! `with`: following an NPC, and following the player.

use serde_json::{Value, json};
use townclock::{Content, Observer, State, Town};

use crate::kit::*;

fn dog(extra: Value) -> Value {
    let mut dog =
        villager("dog", [json!({"id": "heel", "from": "00:00", "to": "24:00", "at": {"with": "ana"}})]);
    dog.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap());
    dog
}

fn ana(at: &str) -> Value {
    worker("ana", [plain(&format!("08:00-17:00 {at}"))])
}

/// The straight distance between two entities, if they are in one world.
fn gap(town: &Town, ids: [&str; 2]) -> Option<f64> {
    let [a, b] = ids.map(|id| town.status(id).unwrap().exact);
    let (a, b) = a.zip(b).filter(|(a, b)| a.world == b.world)?;
    Some((a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]))
}

fn companion() -> Game {
    let mut game = Game::new(
        json!({"speed": 4, "npcs": [npc("bo", [])], "entities": [{"id": "player", "at": "lane/1,0"}]}),
    );
    game.run(json!({"op": "override", "npc": "bo", "source": "quest", "at": {"with": "player"}}));
    game
}

#[test]
fn an_escort_walks_a_step_behind_and_stops_beside_her_leader() {
    let mut game = Game::with([dog(json!({})), ana("inn/chair")]);
    game.is("dog", "performing lane 1").has("dog", json!({"facing": "left"}));
    // She lets Ana pass before she sets off.
    game.at("1 08:01:30").is("dog", "performing lane 1");
    game.at("1 08:10").is("ana", "walking lane 10").is("dog", "walking lane 9");
    game.at("1 08:34").is("ana", "walking inn 3").is("dog", "walking inn 2");
    game.reload().jump("1 12:00").is("dog", "performing inn 4").has("dog", json!({"facing": "right"}));
    game.jump("30 23:00").is("dog", "performing lane 1");
    assert_eq!(game.heard(&["blocked", "fell-behind"]), NOTHING);
}

#[test]
fn an_escort_keeps_to_her_leaders_route_over_open_ground() {
    let rows = vec![".".repeat(30); 30];
    let stops =
        json!({"patrol": [{"at": "park/25,3", "wait": 2}, "park/4,27", {"at": "park/20,20", "wait": 9}]});
    for moves in [4, 8] {
        let walker = villager(
            "ana",
            [
                block("08:00-12:00 park/9,2", stops.clone()),
                block("12:00-08:00 park/28,17", json!({"wander": 5})),
            ],
        );
        let town = json!({"format": 1, "speed": 3, "worlds": [{"id": "park", "grid": {"rows": rows, "moves": moves}}], "npcs": [walker, dog(json!({}))]});
        let mut town = Town::new(content(&town)).unwrap();
        while town.now().day() < 3 {
            town.advance(town.now().plus_millis(7_001)).unwrap();
            let gap = gap(&town, ["ana", "dog"]).unwrap();
            assert!(gap < 1.01, "{gap} at {town:?} with {moves} moves");
        }
    }
}

#[test]
fn an_escort_from_afar_catches_up_and_her_hook_fires_once() {
    let heel = json!({"from": "08:10", "to": "16:00", "at": {"with": "ana", "distance": 2}, "speed": 2, "on_arrive": call("dog", "wag")});
    let mut game = Game::with([ana("lane/field"), worker("dog", [heel])]);
    game.at("1 08:14").is("dog", "walking lane 8");
    game.at("1 08:30").is("dog", "walking lane 28").at("1 10:00").is("dog", "performing lane 58");
    assert_eq!(game.heard(&["hook"]), ["1 08:18 dog wag"]);
    game.at("1 16:10").is("dog", "walking lane 48");
}

#[test]
fn a_change_to_a_leaders_day_reaches_her_escorts_escorts() {
    let cat = villager("cat", [json!({"from": "00:00", "to": "24:00", "at": {"with": "dog"}})]);
    let mut game = Game::with([cat, dog(json!({})), npc("ana", [])]);
    game.at("1 09:00").run(json!({"op": "override", "npc": "ana", "source": "quest", "at": "lane/shop"}));
    game.at("1 09:10").is("dog", "walking lane 9").is("cat", "walking lane 8");
    game.run(json!({"op": "interrupt", "npc": "ana"}));
    game.at("1 09:30").is("dog", "performing lane 9").is("cat", "performing lane 8");
    game.run(json!({"op": "release", "npc": "ana"}));
    game.at("1 10:00").is("dog", "performing lane 19").is("cat", "performing lane 18");
    game.run(json!({"op": "remove", "id": "ana"}));
    game.is("dog", "idle lane 19");
}

#[test]
fn an_escort_takes_her_leaders_ferry() {
    for timing in ["depart", "arrive"] {
        let from = if timing == "arrive" { "10:24" } else { "08:00" };
        let mut game = Game::new(json!({
            "worlds": [{"id": "isle", "grid": {"rows": ["......"]}}],
            "portals": [{"id": "ferry", "from": "lane/field", "to": "isle/0,0", "minutes": 20, "departures": ["10:00", "18:00"]}],
            "npcs": [dog(json!({})), worker("ana", [block(&format!("{from}-17:00 isle/4,0"), json!({"timing": timing}))])],
        }));
        game.at("1 10:10").has("ana", json!({"portal": "ferry"})).has("dog", json!({"portal": "ferry"}));
        game.reload().at("1 11:00").is("dog", "performing isle 3");
        game.at("1 18:10").has("dog", json!({"portal": "ferry"}));
        game.at("1 23:00").is("dog", "performing lane 1");
        assert_eq!(game.heard(&["blocked", "fell-behind"]), NOTHING, "{timing}");
    }
}

#[test]
fn an_escort_waits_at_a_door_that_is_shut_to_her_and_says_so() {
    let mut game = Game::new(json!({
        "worlds": [{"id": "shop", "grid": {"rows": ["......"]}}],
        "portals": [{"from": "lane/shop", "to": "shop/0,0", "when": {"not": {"tag": "dog"}}}],
        "npcs": [dog(json!({"tags": ["dog"]})), ana("shop/5,0")],
    }));
    game.at("1 08:10").is("dog", "walking lane 9");
    game.at("1 12:00").is("dog", "blocked lane 20");
    assert_eq!(game.heard(&["blocked"]), ["1 08:21 dog blocked"]);
    let why = game.town.why("dog").unwrap();
    assert!(why.summary.contains("no way to ana") && why.shut_portals.len() == 1, "{why}");
    game.at("1 17:16").is("ana", "walking lane 10").is("dog", "walking lane 11");
}

#[test]
fn an_escort_who_is_too_slow_says_so_and_gets_there_later() {
    let mut game = Game::with([dog(json!({"speed": 0.5})), ana("lane/field")]);
    game.at("1 09:00").is("dog", "walking lane 30");
    let answer = game.heard(&["fell-behind"]);
    assert!(answer.len() == 1 && answer[0].starts_with("1 08:08"), "{answer:?}");
    assert!(game.reload().town.why("dog").unwrap().summary.contains("far behind ana"));
    game.at("1 10:30").is("dog", "performing lane 59");
    assert_eq!(game.heard(&["fell-behind"]), NOTHING);
}

#[test]
fn an_escort_leaves_town_and_comes_back_with_her_leader() {
    let mut game = Game::with([dog(json!({})), ana("nowhere")]);
    game.at("1 12:00").has("dog", json!({"state": "absent"}));
    game.at("1 17:00").is("dog", "performing lane 1");
}

#[test]
fn an_escort_leaves_a_walking_leader_in_time_for_an_appointment() {
    let blocks = [
        json!({"from": "07:00", "to": "08:41", "at": {"with": "ana"}}),
        block("08:41-12:00 lane/home", json!({"timing": "arrive"})),
    ];
    let mut game = Game::with([ana("lane/field"), worker("bo", blocks)]);
    game.at("1 08:15").is("bo", "walking lane 14").at("1 08:41").is("bo", "performing lane 0");
}

#[test]
fn a_companion_follows_the_player_frame_by_frame_with_no_stutter_and_no_growth() {
    // The player's pace in cells a minute, and the milliseconds of a frame. Hers is 4.
    for (pace, frame) in [(0.5, 1_000), (3.0, 1_000), (4.0, 250), (1.0, 60_000)] {
        let mut game = companion();
        let (town, mut x, mut sizes) = (&mut game.town, 1.0, Vec::new());
        town.observe("camera", Observer::of("lane")).unwrap();
        let mut last = 0.0;
        while x < 55.0 {
            x += pace * frame as f64 / 60_000.0;
            town.place("player", ("lane", [x, 0.0])).unwrap();
            town.advance(town.now().plus_millis(frame)).unwrap();
            let status = town.status("bo").unwrap();
            let here = status.exact.unwrap().position[0];
            assert!(x < 5.0 || status.state == State::Walking && here > last, "{x} at {pace}: {status:?}");
            assert!((0.99..1.6).contains(&(x - here)), "{x} and {here} at {pace}");
            last = here;
            sizes.push((town.day("bo").unwrap().count(), town.save().len()));
        }
        let (early, late) = (sizes[sizes.len() / 4], sizes[sizes.len() - 1]);
        assert!(late.0 == early.0 && late.0 <= 5 && late.1 <= early.1 + 24, "{early:?} then {late:?}");
        town.advance(town.now().plus_minutes(2)).unwrap();
        assert!((gap(town, ["bo", "player"]).unwrap() - 1.0).abs() < 0.01);
        assert_eq!(town.status("bo").unwrap().state, State::Performing);
    }
}

#[test]
fn a_player_who_stops_and_starts_does_not_grow_her_companions_day() {
    let mut game = companion();
    for turn in 0..200 {
        game.town.place("player", ("lane", [f64::from(10 + turn % 2 * 3), 0.0])).unwrap();
        game.town.advance(game.town.now().plus_minutes(5)).unwrap();
    }
    assert!(game.town.day("bo").unwrap().count() <= 10);
}

#[test]
fn a_companion_follows_through_a_door_and_a_save_and_goes_home_when_dismissed() {
    let mut game = companion();
    game.at("1 08:00").run(json!({"op": "place", "id": "player", "at": "inn/chair"}));
    game.at("1 08:05").reload().is("bo", "walking lane 20").at("1 08:20").is("bo", "performing inn 4");
    assert!(game.town.why("bo").unwrap().summary.contains("beside player"));
    game.run(json!({"op": "place", "id": "player", "at": "nowhere"}));
    game.is("bo", "idle inn 4").run(json!({"op": "clear", "npc": "bo", "source": "quest"}));
    game.at("1 09:00").is("bo", "performing lane 0");
}

#[test]
fn whoever_follows_a_thing_follows_its_holder() {
    let mut game = Game::new(
        json!({"npcs": [ana("lane/shop"), npc("bo", [])], "entities": [{"id": "bone", "at": "lane/well"}]}),
    );
    game.run(json!({"op": "override", "npc": "bo", "source": "quest", "at": {"with": "bone"}}));
    game.at("1 07:00").is("bo", "performing lane 9").run(json!({"op": "give", "id": "bone", "to": "ana"}));
    game.at("1 09:00").is("bo", "performing lane 19");
}

#[test]
fn a_circle_is_refused_by_name() {
    let follows = |id, leader| villager(id, [json!({"from": "00:00", "at": {"with": leader}})]);
    let town = village(json!({"npcs": [follows("a", "b"), follows("b", "c"), follows("c", "a")]}));
    let issues = Content::from_json(&town.to_string()).unwrap_err().to_string();
    assert!(issues.contains("`a` follows `b`, who follows `c`, who follows `a`"), "{issues}");
    assert_eq!(issues.matches("error[circle]").count(), 1);

    let mut game = Game::with([dog(json!({})), npc("ana", [])]);
    let follow = |leader| json!({"op": "override", "npc": "ana", "source": "quest", "at": {"with": leader}});
    game.refuses(follow("dog"), "`ana` follows `dog`, who follows `ana`");
    game.refuses(follow("ana"), "`ana` follows `ana`");
    game.refuses(follow("dgo"), "dog");
}

#[test]
fn the_leader_of_an_event_that_all_attend_keeps_her_own_day() {
    let parade = json!({"id": "parade", "blocks": [{"from": "07:00", "to": "12:00", "at": {"with": "ana"}}]});
    let mut game = Game::new(json!({"npcs": [ana("lane/shop"), npc("bo", [])], "events": [parade]}));
    game.at("1 09:00").is("ana", "performing lane 20").is("bo", "performing lane 19");
}

#[test]
fn a_line_of_escorts_takes_a_ferry_and_a_door_with_hours_and_keeps_its_spacing() {
    let pup = json!({"id": "pup", "speed": 5, "schedules": [{"blocks": [{"from": "00:00", "at": {"with": "dog"}}]}]});
    for timetable in
        [json!({"hours": "10:00-17:00"}), json!({"minutes": 20, "departures": ["10:00", "18:00"]})]
    {
        let mut portal = json!({"from": "lane/field", "to": "isle/0,0"});
        portal.as_object_mut().unwrap().extend(timetable.as_object().cloned().unwrap());
        let isle = json!({"id": "isle", "grid": {"rows": ["......"]}});
        let mut game = Game::new(
            json!({"worlds": [isle], "portals": [portal], "npcs": [pup, dog(json!({})), ana("isle/5,0")]}),
        );
        game.at("1 08:30").is("ana", "walking lane 30").is("dog", "walking lane 29");
        game.at("1 12:00").is("dog", "performing isle 4").is("pup", "performing isle 3");
        assert_eq!(game.at("2 00:00").heard(&["blocked", "fell-behind"]), NOTHING, "{timetable}");
    }
}

#[test]
fn a_companions_own_escort_is_not_behind_while_she_is_near_her() {
    let mut game = companion();
    game.run(json!({"op": "create", "id": "cy", "at": "lane/home", "schedules": [{"blocks": [{"from": "00:00", "at": {"with": "bo"}}]}]}));
    game.at("1 08:00").run(json!({"op": "place", "id": "player", "at": "inn/chair"}));
    game.at("1 09:00").is("bo", "performing inn 4").is("cy", "performing inn 3");
    assert_eq!(game.heard(&["fell-behind"]), ["1 08:00 bo fell-behind"]);
}

#[test]
fn find_counts_an_escort_as_meeting_her_leader() {
    let mut game = Game::with([dog(json!({})), ana("lane/shop")]);
    game.run(json!({"op": "find", "npc": "dog", "meets": "ana", "expect": {"found": [{"from": "1 00:00", "at": "lane"}]}}));
}
