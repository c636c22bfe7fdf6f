//! The authored day: sources, timings, gaps and nights.

use serde_json::json;
use townclock::State;

use crate::kit::*;

#[test]
fn the_highest_source_that_covers_a_minute_wins_it() {
    let mut game = Game::new(json!({
        "npcs": [worker("ann", [plain("08:00-17:00 lane/shop")])],
        "events": [{"id": "fair", "when": {"day": 2}, "blocks": [plain("12:00-14:00 lane/well")]}],
    }));
    game.at("1 13:00").has("ann", json!({"source": "work"}));
    game.at("2 12:05")
        .is("ann", "walking lane 15")
        .has("ann", json!({"source": "calendar", "schedule": "fair"}));
    game.at("2 14:10").is("ann", "performing lane 20").has("ann", json!({"source": "work"}));
    game.at("2 17:00").has("ann", json!({"source": "routine"}));
}

#[test]
fn the_first_schedule_whose_condition_holds_applies() {
    let schedule =
        |id, when, at| json!({"id": id, "when": when, "blocks": [plain(&format!("00:00-24:00 {at}"))]});
    let mut game = Game::with([npc(
        "ann",
        [
            schedule("wet", json!({"rain": true}), "lane/well"),
            schedule("weekend", json!({"weekday": ["Sat", "Sun"]}), "lane/field"),
        ],
    )]);
    game.has("ann", json!({"schedule": "at_home"})).at("6 02:00").is("ann", "performing lane 60");
    game.set(json!({"rain": true})).at("6 02:10").is("ann", "walking lane 50");
}

#[test]
fn a_schedule_decided_at_dawn_ignores_the_rest_of_the_day() {
    let wet = json!({"id": "wet", "when": {"rain": true}, "decide": "dawn", "blocks": [plain("00:00-24:00 lane/well")]});
    let mut game = Game::with([npc("ann", [wet])]);
    game.at("1 09:00").set(json!({"rain": true})).at("1 23:00").is("ann", "performing lane 0");
    game.at("2 09:00").set(json!({"rain": false})).at("2 23:00").is("ann", "performing lane 10");
    game.at("3 01:00").is("ann", "performing lane 0");
}

#[test]
fn an_arrive_block_is_hers_from_when_she_leaves_for_it() {
    let mut game = Game::with([worker("ann", [block("08:00-17:00 lane/shop", json!({"timing": "arrive"}))])]);
    game.at("1 07:39").has("ann", json!({"block": "home", "state": "performing"}));
    game.at("1 07:45").is("ann", "walking lane 5").has("ann", json!({"block": "shop"}));
    game.run(json!({"op": "bind", "npc": "ann", "name": "home", "at": "lane/well"}));
    game.at("1 08:00").is("ann", "performing lane 20");
}

#[test]
fn leaving_early_waits_for_the_previous_place_and_higher_sources() {
    let arrive = |text| block(text, json!({"timing": "arrive"}));
    let mut game = Game::new(json!({
        "npcs": [
            worker("ann", [plain("08:00-08:30 lane/shop"), arrive("08:30-12:00 lane/field")]),

            json!({"id": "cy", "schedules": [
                {"id": "job", "source": "work", "blocks": [plain("06:00-09:50 lane/well")]},
                {"id": "usual", "blocks": [plain("12:00-09:00 lane/home"), arrive("10:00-12:00 lane/field")]}]}),
        ],
    }));
    game.at("1 08:19").has("ann", json!({"block": "shop"})).at("1 08:25").is("ann", "walking lane 25");
    game.at("1 09:49").is("cy", "performing lane 10").at("1 10:00").is("cy", "walking lane 20");
}

#[test]
fn an_appear_block_has_no_walk_and_nowhere_is_absence() {
    let mut game = Game::with([worker(
        "ann",
        [block("08:00-09:00 inn/bar", json!({"timing": "appear"})), plain("09:00-10:00 nowhere")],
    )]);
    game.at("1 08:00").is("ann", "performing inn 2");
    game.at("1 09:00").has("ann", json!({"state": "absent", "world": null, "presence": "absent"}));
    game.at("1 10:00").is("ann", "performing lane 0");
}

#[test]
fn an_npc_does_not_freeze_in_a_gap() {
    let mut game =
        Game::with([villager("ann", [plain("08:00-08:10 lane/field"), plain("12:00-20:00 lane/home")])]);
    game.is("ann", "idle lane 0");
    game.at("1 08:30").is("ann", "walking lane 30").has("ann", json!({"block": null, "source": null}));
    game.at("1 11:00").is("ann", "idle lane 60");
    game.at("1 12:10").is("ann", "walking lane 50");
}

#[test]
fn with_no_schedule_she_is_absent_until_she_has_one() {
    let guest = json!({"id": "ann", "schedules": [{"id": "visit", "when": {"day": 3}, "blocks": [plain("10:00-12:00 lane/well")]}]});
    let mut game = Game::with([guest]);
    game.at("3 09:59").has("ann", json!({"state": "absent"})).at("3 10:00").is("ann", "performing lane 10");
}

#[test]
fn an_overtaken_walk_turns_round_at_the_next_cell() {
    let slow = block("08:00-08:05 lane/field", json!({"speed": 0.5}));
    let mut game = Game::with([worker("ann", [slow]), worker("bo", [plain("08:00-08:05 lane/field")])]);
    game.at("1 08:05").is("ann", "walking lane 2.5").has("ann", json!({"block": "home"}));
    game.at("1 08:05:30").is("ann", "walking lane 3").is("bo", "walking lane 4.5");
    game.at("1 08:08:30").is("ann", "performing lane 0");
}

#[test]
fn a_walk_goes_on_across_the_rollover() {
    let mut game = Game::with([worker("ann", [block("23:30-06:00 lane/field", json!({"speed": 0.7}))])]);
    game.at("2 00:10").is("ann", "walking lane 28");
    // Sixty cells at 0.7 take 85:42.857 and a bit, rounded up once.
    game.at("2 00:55:42.857")
        .has("ann", json!({"state": "walking"}))
        .at("2 00:55:42.858")
        .is("ann", "performing lane 60");
}

#[test]
fn a_night_shift_belongs_to_the_day_on_which_it_starts() {
    let night = block(
        "22:00-06:00 lane/shop",
        json!({"on_start": call("lamp", "light"), "on_end": call("lamp", "douse")}),
    );
    let job = |id, weekday, block| json!({"id": id, "source": "work", "when": {"weekday": weekday}, "blocks": [block]});
    let mut game = Game::with([npc(
        "ann",
        [
            job("night", json!(["Mon", "Fri"]), night),
            job("early", json!("Tue"), plain("04:00-05:00 lane/well")),
        ],
    )]);
    game.at("1 03:00").is("ann", "performing lane 0");
    game.at("2 05:30").is("ann", "performing lane 0");
    game.at("5 03:00")
        .is("ann", "performing lane 0")
        .at("6 05:59")
        .is("ann", "performing lane 20")
        .at("6 12:00");
    assert_eq!(
        game.heard(&["hook"]),
        ["1 22:00 ann light", "2 04:00 ann douse", "5 22:00 ann light", "6 06:00 ann douse"]
    );
}

#[test]
fn a_routine_fills_its_own_morning_so_weekend_sleep_runs_late() {
    let mut game = Game::with([json!({"id": "ann", "schedules": [
        {"id": "weekend", "when": {"weekday": "Sat"}, "blocks": [plain("09:00-23:00 lane/well"), plain("23:00-09:00 lane/home")]},
        {"id": "usual", "blocks": [plain("06:00-22:00 lane/shop"), plain("22:00-06:00 lane/home")]}]})]);
    game.is("ann", "performing lane 0");
    game.at("6 05:00").has("ann", json!({"schedule": "usual"}));
    game.at("6 08:59").is("ann", "performing lane 0").has("ann", json!({"schedule": "weekend"}));
    game.at("7 06:05").is("ann", "walking lane 5");
}

#[test]
fn hours_past_24_are_the_night_that_follows() {
    let late = json!({"id": "late", "source": "work", "when": {"weekday": "Fri"}, "blocks": [plain("25:30-27:00 lane/well")]});
    let mut game = Game::with([npc("ann", [late.clone()])]);
    game.at("5 02:00").is("ann", "performing lane 0").at("6 02:00").is("ann", "performing lane 10");
    let mut game = Game::new(json!({"calendar": {"day_start": "06:00"}, "npcs": [npc("ann", [late])]}));
    game.at("5 02:00").is("ann", "performing lane 10").at("6 02:00").is("ann", "performing lane 0");
}

#[test]
fn before_the_days_first_command_she_stays_as_the_day_before_ended() {
    let go = |hour, from, to| json!({"command": "GO_TO_LOCATION", "start_hour": hour, "start_minute": 0, "map_name": "lane", "start_location": from, "end_location": to, "end_animation": to});
    let odo = json!({"id": "odo", "schedules": [
        {"is_default": true, "commands": [go(8, "home", "shop"), go(18, "shop", "well")]},
        {"date": 2, "commands": [go(11, "home", "field")]}]});
    let files = [("town.json", village(json!({"include": ["odo.json"]}))), ("odo.json", odo)];
    let files: std::collections::BTreeMap<String, Vec<u8>> =
        files.map(|(name, json)| (name.into(), json.to_string().into())).into();
    let mut game =
        Game::of(townclock::Town::new(townclock::Content::read(&files, "town.json").unwrap()).unwrap());
    game.is("odo", "performing lane 10").has("odo", json!({"animation": "well"}));
    game.at("1 08:00").is("odo", "walking lane 0");
    game.at("2 10:59").is("odo", "performing lane 10").at("2 11:05").is("odo", "walking lane 5");
    game.at("3 07:59").is("odo", "performing lane 60");

    // Called away from a command, she walks back to its end and does not start it again.
    game.at("3 09:00").run(
        json!({"op": "override", "npc": "odo", "source": "quest", "at": "lane/field", "until": "3 10:00"}),
    );
    game.at("3 10:05").is("odo", "walking lane 55");
}

#[test]
fn the_compiled_day_is_a_list_of_steps_from_dawn_to_rollover() {
    let game = Game::with([worker("ann", [plain("08:00-17:00 inn/bar")])]);
    let time = |moment| game.town.calendar().format_moment(moment);
    let steps: Vec<_> = game
        .town
        .day("ann")
        .unwrap()
        .map(|step| (time(step.start()), step.state(), step.place().unwrap()))
        .collect();
    let expected = [
        ("1 00:00", State::Performing, "lane/home"),
        ("1 08:00", State::Walking, "inn/bar"),
        ("1 08:33", State::Performing, "inn/bar"),
        ("1 17:00", State::Walking, "lane/home"),
        ("1 17:33", State::Performing, "lane/home"),
    ];
    assert_eq!(steps, expected.map(|(time, state, place)| (time.to_string(), state, place)));
    assert_eq!(game.town.day("ann").unwrap().nth(1).unwrap().route().unwrap().legs.len(), 2);
}

#[test]
fn she_faces_the_way_she_walks_then_as_authored_and_else_as_she_came() {
    let mut game = Game::with([worker(
        "ann",
        [block("08:00-17:00 lane/shop", json!({"facing": "up", "dialogue": "trade"}))],
    )]);
    game.at("1 08:05").has("ann", json!({"facing": "right", "dialogue": "trade"}));
    game.at("1 09:00").has("ann", json!({"facing": "up"}));
    game.at("2 03:00").has("ann", json!({"facing": "left", "dialogue": null}));
}

#[test]
fn a_guest_goes_home_after_a_feast() {
    let mut game = Game::new(json!({
        "npcs": [villager("ann", [plain("20:00-08:00 lane/home"), plain("08:00-20:00 lane/shop")])],
        "events": [{"id": "feast", "when": {"day": 1}, "blocks": [plain("18:00-01:00 inn/bar")]}],
    }));
    game.at("2 00:59").is("ann", "performing inn 2").at("2 01:33").is("ann", "performing lane 0");
}
