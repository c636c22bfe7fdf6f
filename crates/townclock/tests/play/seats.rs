//! Reservations.

use serde_json::{Value, json};

use crate::kit::*;

fn guest(id: &str, text: &str, extra: Value) -> Value {
    let mut seat = block(text, extra);
    seat.as_object_mut().unwrap().entry("reserve").or_insert("exclusive".into());
    worker(id, [seat])
}

fn diner(id: &str) -> Value {
    guest(id, "18:00-22:00 inn/chair", json!({}))
}

#[test]
fn several_npcs_do_not_take_one_chair() {
    let mut game = Game::with([
        diner("cy"),
        diner("ann"),
        guest("bo", "18:00-22:00 inn/5,0", json!({"else": "inn/bar"})),
    ]);
    game.at("1 20:00").is("ann", "performing inn 5").is("bo", "performing inn 2").is("cy", "idle lane 0");
    assert_eq!(game.heard(&["lost-seat"]), ["1 18:00 cy lost-seat", "1 18:00 bo lost-seat"]);
}

#[test]
fn claims_are_served_by_source_then_priority_then_start_then_id() {
    let routine = villager(
        "routine",
        [
            block("17:00-22:00 inn/chair", json!({"reserve": "exclusive", "priority": 9})),
            plain("22:00-17:00 lane/home"),
        ],
    );
    let mut guests = vec![
        guest("priority", "18:30-22:00 inn/chair", json!({"priority": 1})),
        guest("sooner", "17:59-22:00 inn/chair", json!({})),
        diner("a"),
        diner("b"),
        routine,
    ];
    while !guests.is_empty() {
        let winner = guests[0]["id"].as_str().unwrap().to_string();
        Game::with(guests.iter().rev().cloned()).at("1 21:00").is(&winner, "performing inn 5");
        guests.remove(0);
    }
}

#[test]
fn shared_blocks_spread_then_double_up_but_keep_off_exclusive_spots() {
    let sharer = |id| guest(id, "18:00-22:00 inn/table", json!({"reserve": "shared"}));
    let mut game = Game::with([sharer("a"), sharer("b"), sharer("c")]);
    game.at("1 20:00").is("a", "performing inn 7").is("b", "performing inn 8").is("c", "performing inn 7");
    let mut game = Game::with([guest("a", "18:00-22:00 inn/table", json!({})), sharer("b"), sharer("c")]);
    game.at("1 20:00").is("a", "performing inn 7").is("b", "performing inn 8").is("c", "performing inn 8");
}

#[test]
fn nobody_is_turned_away_from_a_place_that_is_never_full() {
    let first = json!({"priority": 1});
    let mut game = Game::with([
        guest("early", "18:00-19:00 inn/7,0", first.clone()),
        guest("late", "20:00-22:00 inn/8,0", first),
        guest("long", "18:00-22:00 inn/table", json!({})),
    ]);
    game.at("1 18:50").is("early", "performing inn 7").is("long", "performing inn 8");
    game.at("1 21:00").is("late", "performing inn 8").is("long", "performing inn 7");
    assert_eq!(game.heard(&["lost-seat"]), [""; 0]);
}

#[test]
fn losers_spread_over_the_free_spots_of_their_else() {
    let loser = |id| guest(id, "18:00-22:00 inn/chair", json!({"else": "inn/table"}));
    let mut game = Game::with([diner("a"), loser("b"), loser("c")]);
    game.at("1 20:00").is("b", "performing inn 7").is("c", "performing inn 8");
    game.run(
        json!({"op": "override", "npc": "a", "source": "quest", "at": "inn/8,0", "reserve": "exclusive"}),
    );
    game.at("1 21:00").is("a", "performing inn 8").is("b", "performing inn 5").is("c", "performing inn 7");
}

#[test]
fn a_bed_is_not_assigned_behind_a_locked_door() {
    let yard =
        json!({"id": "yard", "grid": {"rows": ["..#.."]}, "places": {"beds": {"spots": [[4, 0], [1, 0]]}}});
    let sleeper = |id| {
        villager(
            id,
            [
                block("22:00-06:00 yard/beds", json!({"reserve": "exclusive", "timing": "depart"})),
                plain("06:00-22:00 yard/0,0"),
            ],
        )
    };
    let mut game = Game::new(json!({
        "calendar": {"day_start": "06:00"}, "facts": {"locked": true}, "worlds": [yard], "npcs": [sleeper("ann"), sleeper("bo")],
        "portals": [{"id": "dorm", "from": "yard/0,0", "to": "yard/3,0", "when": {"locked": false}}],
    }));
    game.at("1 23:00").is("ann", "performing yard 1").is("bo", "idle yard 0");
    game.set(json!({"locked": false}))
        .at("1 23:10")
        .is("ann", "performing yard 1")
        .is("bo", "performing yard 4");
}

#[test]
fn with_every_spot_out_of_reach_she_is_blocked() {
    let mut game = Game::new(json!({"facts": {"locked": true}, "npcs": [diner("ann")]}));
    game.at("1 19:00")
        .is("ann", "blocked lane 0")
        .set(json!({"locked": false}))
        .at("1 19:36")
        .is("ann", "performing inn 5");
}

#[test]
fn whoever_has_set_off_keeps_her_spot_through_recompiles_interruptions_and_the_rollover() {
    let rival = json!({"id": "late", "source": "work", "when": {"rain": true}, "blocks": [block("21:00-03:00 inn/chair", json!({"reserve": "exclusive", "priority": 9}))]});
    let mut game = Game::with([guest("zed", "22:00-02:00 inn/chair", json!({})), npc("ann", [rival])]);
    game.at("1 22:05").set(json!({"rain": true})).run(json!({"op": "interrupt", "npc": "zed"}));
    game.at("2 00:30").is("ann", "idle lane 0").run(json!({"op": "release", "npc": "zed"}));
    game.at("2 01:59").is("zed", "performing inn 5").is("ann", "idle lane 0");
    game.at("2 02:36").is("ann", "performing inn 5");
}

#[test]
fn a_higher_source_takes_a_free_spot_first_and_a_held_one_only_from_when_it_needs_it() {
    let summon = |npc, from| json!({"op": "override", "npc": npc, "source": "quest", "at": "inn/table", "reserve": "exclusive", "from": from});
    let mut game = Game::with([
        guest("ann", "18:00-23:00 inn/table", json!({"else": "inn/bar"})),
        npc("bo", []),
        npc("cy", []),
    ]);
    game.at("1 19:00").run(summon("bo", "1 19:00"));
    game.run(summon("cy", "1 21:00"));
    game.at("1 20:59").is("ann", "performing inn 7").is("bo", "performing inn 8");
    game.at("1 22:00").is("ann", "performing inn 2").is("cy", "performing inn 7");
    assert_eq!(game.heard(&["lost-seat"]), ["1 21:00 ann lost-seat"]);
}

#[test]
fn a_seat_that_falls_free_goes_to_whoever_was_turned_away() {
    let mut game = Game::with([
        guest("ann", "08:00-16:05 inn/chair", json!({})),
        guest("bo", "16:00-22:00 inn/chair", json!({})),
        diner("cy"),
    ]);
    game.at("1 16:04").is("bo", "idle lane 0").at("1 16:41").is("bo", "performing inn 5");
    game.at("1 19:00").run(json!({"op": "remove", "id": "bo"}));
    game.at("1 19:36").is("cy", "performing inn 5");
}

#[test]
fn a_guest_who_stays_away_moves_nobody_else() {
    let mut game = Game::with(["ann", "bo"].map(|id| guest(id, "18:00-22:00 inn/table", json!({}))));
    game.at("1 20:00").is("bo", "performing inn 8");
    game.at("2 12:00").run(json!({"op": "remove", "id": "ann"}));
    game.at("2 20:00").is("bo", "performing inn 8").at("3 20:00").is("bo", "performing inn 7");
}

#[test]
fn spots_of_a_world_with_no_geometry_are_counted() {
    let loft = json!({"id": "loft", "kind": "interior", "places": {"hatch": {}, "cots": {"spots": 2}}});
    let sleepers = ["a", "b", "c"].map(|id| guest(id, "22:00-23:30 loft/cots", json!({})));
    let mut game = Game::new(
        json!({"worlds": [loft], "npcs": sleepers, "portals": [{"id": "ladder", "from": "lane/well", "to": "loft/hatch"}]}),
    );
    game.at("1 22:11")
        .has("a", json!({"world": "loft", "spot": 0}))
        .has("b", json!({"state": "performing", "spot": 1}))
        .is("c", "idle lane 0");
}

fn isle(portals: Value, npcs: Value) -> Game {
    let isle = json!({"id": "isle", "grid": {"rows": ["......"]}, "places": {"bench": {"spots": [[2, 0], [3, 0]]}, "stool": [5, 0]}});
    Game::new(json!({"worlds": [isle], "portals": portals, "npcs": npcs}))
}

fn seat(text: &str) -> Value {
    block(text, json!({"reserve": "exclusive"}))
}

#[test]
fn a_claim_is_judged_from_where_she_has_appeared_or_come_back() {
    let appear = |text| block(text, json!({"timing": "appear"}));
    let ann = villager(
        "ann",
        [appear("09:00-10:00 isle/0,0"), seat("10:00-18:00 isle/bench"), appear("18:00-09:00 lane/home")],
    );
    let bo = villager(
        "bo",
        [plain("09:00-10:00 nowhere"), seat("10:00-18:00 isle/bench"), appear("18:00-09:00 lane/home")],
    );
    isle(json!([]), json!([ann, bo]))
        .at("2 11:00")
        .is("ann", "performing isle 2")
        .is("bo", "performing isle 3");
}

#[test]
fn a_seat_is_not_kept_for_one_who_will_have_gone_through_a_one_way_door() {
    let slide = json!([{"from": "lane/well", "to": "isle/0,0", "one_way": true}]);
    let ann = worker("ann", [plain("08:00-10:00 isle/stool"), seat("10:00-18:00 inn/chair")]);
    let mut game = isle(slide, json!([ann, worker("bo", [seat("10:00-18:00 inn/chair")])]));
    game.at("1 11:00").is("ann", "blocked isle 5").is("bo", "performing inn 5");
}

#[test]
fn one_who_never_gets_through_a_one_way_door_has_her_seat_on_this_side() {
    let slide = json!([{"from": "lane/well", "to": "isle/0,0", "one_way": true}]);
    let then = seat("10:00-18:00 inn/chair");
    let too_late = worker("ann", [plain("09:55-10:00 isle/stool"), then.clone()]);
    let turned_away = worker("bo", [seat("08:00-10:00 isle/stool"), then]);
    for (id, npc) in [("ann", too_late), ("bo", turned_away)] {
        let mut game = isle(slide.clone(), json!([npc, worker("abe", [seat("07:00-12:00 isle/stool")])]));
        game.at("1 11:00").is(id, "performing inn 5");
    }
}

#[test]
fn the_guard_leaves_the_prisoner_the_only_bed_that_he_can_reach() {
    let jail = json!({"id": "jail", "grid": {"rows": ["....#...."]}, "places": {"beds": {"spots": [[6, 0], [0, 0]]}}});
    let day = |at: &str, bedtime: &str| {
        [plain(&format!("08:00-{bedtime} {at}")), seat(&format!("{bedtime}-08:00 jail/beds"))]
    };
    let mut guard = villager("ann", day("jail/3,0", "21:00"));
    guard["tags"] = json!(["guard"]);
    let bars = json!([{"from": "jail/3,0", "to": "jail/5,0", "when": {"tag": "guard"}}]);
    let mut game = Game::new(
        json!({"worlds": [jail], "portals": bars, "npcs": [guard, villager("bo", day("jail/5,0", "22:00"))]}),
    );
    game.is("ann", "performing jail 0")
        .is("bo", "performing jail 6")
        .at("1 21:30")
        .is("ann", "performing jail 0");
    assert_eq!(game.at("2 03:00").is("bo", "performing jail 6").heard(&["lost-seat"]), NOTHING);
}

#[test]
fn nearest_takes_the_free_spot_with_the_shortest_way_from_where_she_sets_off() {
    let sleeper = |id, day: &str| {
        villager(
            id,
            [
                plain(&format!("08:00-22:00 {day}")),
                block("22:00-08:00 camp/beds", json!({"pick": "nearest"})),
            ],
        )
    };
    let camp = json!({"id": "camp", "grid": {"rows": [".".repeat(30)]}, "places": {"beds": {"spots": [[29, 0], [15, 0], [1, 0], [3, 0]]}}});
    let npcs = [sleeper("ana", "camp/0,0"), sleeper("bo", "camp/0,0"), sleeper("cy", "camp/18,0")];
    let mut game = Game::new(json!({"worlds": [camp], "npcs": npcs}));
    game.at("1 12:00").reload().at("1 23:00");
    game.is("ana", "performing camp 1").is("bo", "performing camp 3").is("cy", "performing camp 15");
    game.at("2 12:00").run(
        json!({"op": "override", "npc": "cy", "source": "quest", "at": "camp/26,0", "until": "2 22:00"}),
    );
    game.at("2 23:00").is("cy", "performing camp 29");
}
