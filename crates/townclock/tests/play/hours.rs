//! Doors that keep hours. The inn's door is 30 minutes from home, and its bar 3 more.

use serde_json::{Value, json};
use townclock::{Town, tools::shortcuts_taken};

use crate::kit::*;

fn game(door: Value, npcs: impl IntoIterator<Item = Value>) -> Game {
    let mut town = village(json!({"npcs": Vec::from_iter(npcs)}));
    town["portals"][0].as_object_mut().unwrap().extend(door.as_object().unwrap().clone());
    Game::of(Town::new(content(&town)).unwrap())
}

fn nine_to_five(blocks: impl IntoIterator<Item = Value>) -> Game {
    game(json!({"hours": [{"from": "09:00", "to": "17:00"}]}), [worker("ann", blocks)])
}

fn arrive(text: &str) -> Value {
    block(text, json!({"timing": "arrive"}))
}

#[test]
fn she_walks_to_the_door_and_waits_there() {
    let mut game = nine_to_five([plain("08:00-12:00 inn/bar")]);
    game.at("1 08:29").is("ann", "walking lane 29").at("1 08:30").is("ann", "waiting lane 30");
    game.has("ann", json!({"portal": "inn_door", "place": "inn/bar", "facing": "right"}));
    let wait = json!({"portal": "inn_door", "until": "1 09:00", "arrives": "1 09:03"});
    let why = game.run(json!({"op": "why", "npc": "ann", "expect": {"wait": wait}}));
    assert!(why["summary"].as_str().unwrap().contains("until `inn_door` opens at 09:00"), "{why}");
    game.reload().at("1 09:02").is("ann", "walking inn 1").at("1 09:03").is("ann", "performing inn 2");
}

#[test]
fn a_door_that_is_open_changes_nothing() {
    let blocks = || [plain("10:00-18:00 inn/bar")];
    let [mut with, mut without] = [nine_to_five(blocks()), game(json!({}), [worker("ann", blocks())])];
    assert_eq!(
        with.run(json!({"op": "day", "npc": "ann"}))["steps"],
        without.run(json!({"op": "day", "npc": "ann"}))["steps"]
    );
}

#[test]
fn hours_can_lock_her_in() {
    let door = json!({"hours": "09:00-17:00", "locks_in": true});
    let blocks = [plain("10:00-18:00 inn/bar"), plain("18:00-20:00 lane/well")];
    game(door, [worker("ann", blocks)]).at("1 18:00").is("ann", "blocked inn 2");
}

#[test]
fn to_arrive_she_leaves_as_late_as_will_do() {
    nine_to_five([arrive("09:10-12:00 inn/bar")])
        .at("1 08:37")
        .is("ann", "walking lane 0")
        .at("1 09:10")
        .is("ann", "performing inn 2");
    // She must be through the door in its last minute.
    nine_to_five([arrive("18:00-20:00 inn/bar")])
        .at("1 16:29")
        .is("ann", "walking lane 0")
        .at("1 17:02")
        .is("ann", "performing inn 2");
    // She cannot be on time, and leaving sooner would only make her wait.
    nine_to_five([arrive("09:00-12:00 inn/bar")])
        .at("1 08:29")
        .is("ann", "performing lane 0")
        .at("1 09:00")
        .is("ann", "walking lane 30");
}

#[test]
fn one_who_is_early_keeps_off_her_seat_until_her_block_begins() {
    let supper = block("18:00-20:00 inn/chair", json!({"timing": "arrive", "reserve": "exclusive"}));
    nine_to_five([supper])
        .at("1 17:30")
        .is("ann", "waiting inn 0")
        .reload()
        .at("1 18:00")
        .is("ann", "performing inn 5");
}

#[test]
fn with_no_way_in_time_she_is_blocked_and_does_not_set_off_or_keep_a_seat() {
    let seat = |text| block(text, json!({"reserve": "exclusive"}));
    let mut keeper = worker("bob", [seat("17:00-19:00 inn/chair")]);
    keeper["tags"] = json!(["keeper"]);
    let door = json!({"hours": [{"from": "09:00", "to": "17:00"}, {"when": {"tag": "keeper"}}]});
    let mut game = game(door, [worker("ann", [seat("16:30-19:00 inn/chair")]), keeper]);
    game.at("1 18:00").is("ann", "blocked lane 0").is("bob", "performing inn 5");
    assert_eq!(game.heard(&["blocked"]), ["1 16:30 ann blocked"]);
    game.run(json!({"op": "why", "npc": "ann", "expect": {"shut_portals": [{"id": "inn_door"}]}}));
}

#[test]
fn hours_that_wrap_belong_to_the_day_on_which_they_begin() {
    let door = json!({"hours": [{"from": "22:00", "to": "02:00", "when": {"weekday": "Tue"}}]});
    let mut game = game(door, [worker("ann", [plain("00:30-03:00 inn/bar")])]);
    game.at("2 01:30").is("ann", "blocked lane 0").at("3 01:30").is("ann", "performing inn 2");
}

#[test]
fn a_wait_goes_on_through_the_rollover() {
    let mut game = game(
        json!({"hours": "01:00-05:00"}),
        [worker("ann", [block("23:00-04:00 inn/bar", json!({"on_start": call("a", "b")}))])],
    );
    game.at("1 23:00").heard(&["hook"]);
    game.at("2 00:30").is("ann", "waiting lane 30").at("2 01:03").is("ann", "performing inn 2");
    assert_eq!(game.heard(&["hook"]), NOTHING);
}

#[test]
fn a_fact_that_changes_the_hours_lets_her_in_or_turns_her_away() {
    let door = json!({"hours": [{"from": "09:00", "to": "17:00", "when": {"rain": false}}, {"from": "07:00", "to": "08:45", "when": {"rain": true}}]});
    let start = || game(door.clone(), [worker("ann", [plain("08:00-12:00 inn/bar")])]);
    start().at("1 08:40").set(json!({"rain": true})).at("1 08:43").is("ann", "performing inn 2");
    start().at("1 08:50").set(json!({"rain": true})).is("ann", "blocked lane 30");
    let mut late = game(door.clone(), [worker("ann", [plain("10:00-12:00 inn/bar")])]);
    late.at("1 10:10").set(json!({"rain": true})).at("1 11:00").is("ann", "blocked lane 10");
}

#[test]
fn she_can_be_interrupted_as_she_waits() {
    let mut game = nine_to_five([plain("08:00-12:00 inn/bar")]);
    game.at("1 08:40").run(json!({"op": "interrupt", "npc": "ann"}));
    game.at("1 09:10").is("ann", "interrupted lane 30").run(json!({"op": "release", "npc": "ann"}));
    game.at("1 09:13").is("ann", "performing inn 2");
}

#[test]
fn opening_time_compiles_nobody() {
    let mut game = nine_to_five([plain("08:00-12:00 inn/bar")]);
    let mut day = |moment| game.at(moment).run(json!({"op": "day", "npc": "ann"}))["steps"].take();
    assert_eq!(day("1 00:00"), day("1 18:00"));
    assert_eq!(shortcuts_taken(&game.town).detours, 0);
}

#[test]
fn the_portal_query_says_when_it_opens_and_shuts() {
    let door = json!({"hours": [{"from": "09:00", "to": "12:00", "when": {"not": {"weekday": "Tue"}}}, {"from": "12:00", "to": "17:00", "when": {"weekday": "Mon"}}, {"when": {"tag": "keeper"}}]});
    let mut keeper = npc("bob", []);
    keeper["tags"] = json!(["keeper"]);
    let mut game = game(door, [keeper]);
    let mut says = |moment, npc: Option<&str>, open: bool, opens: Option<&str>, shuts: Option<&str>| {
        let expect = json!({"open": open, "opens": opens, "shuts": shuts});
        game.at(moment).run(json!({"op": "portal", "id": "inn_door", "npc": npc, "expect": expect}));
        game.run(json!({"op": "portals", "npc": npc, "expect": {"portals": [{"open": open}]}}));
    };
    says("1 08:00", None, false, Some("1 09:00"), Some("1 17:00"));
    says("1 09:00", None, true, Some("3 09:00"), Some("1 17:00"));
    says("1 17:00", None, false, Some("3 09:00"), Some("3 12:00"));
    says("1 17:00", Some("bob"), true, None, None);
    game.set(json!({"locked": true}))
        .run(json!({"op": "portal", "id": "inn_door", "expect": {"open": false, "opens": null}}));
    game.refuses(json!({"op": "portal", "id": "inn_dor"}), "did you mean `inn_door`");
}

#[test]
fn a_route_takes_a_time_and_counts_its_waits() {
    let mut game =
        game(json!({"hours": [{"from": "09:00", "to": "17:00", "when": {"weekday": ["Mon", "Fri"]}}]}), []);
    for (time, minutes) in [(None, 543), (Some("1 10:00"), 33), (Some("2 09:00"), 3 * 1_440 + 3)] {
        game.run(json!({"op": "route", "from": "lane/home", "to": "inn/bar", "time": time, "expect": {"minutes": minutes, "length": 33}}));
    }
    game.at("1 12:00").refuses(
        json!({"op": "route", "from": "lane/home", "to": "inn/bar", "time": "1 08:00"}),
        "in the past",
    );
}

#[test]
fn a_patrol_leaves_out_a_stop_that_has_shut() {
    let round = block(
        "16:00-20:00 lane/29,0",
        json!({"patrol": [{"at": "inn/bar", "wait": 30}, {"at": "lane/29,0", "wait": 30}]}),
    );
    nine_to_five([round])
        .at("1 16:40")
        .is("ann", "performing inn 2")
        .at("1 18:00")
        .is("ann", "performing lane 29");
}

#[test]
fn an_after_block_waits_for_the_walk_before_it() {
    let first = block(
        "08:00-08:10 lane/field",
        json!({"on_arrive": call("gate", "reach"), "on_end": call("gate", "leave")}),
    );
    let after = |text| block(text, json!({"timing": "after"}));
    let mut game =
        Game::with([worker("ann", [first, after("08:10-08:30 lane/well"), after("08:30-12:00 lane/shop")])]);
    game.at("1 08:45").has("ann", json!({"block": "field", "position": [45, 0]})).reload().heard(&[]);
    game.at("1 09:10").has("ann", json!({"block": "shop", "position": [50, 0]}));
    assert_eq!(game.heard(&["hook"]), ["1 09:00 ann reach", "1 09:00 ann leave"]);
}

#[test]
fn a_reset_puts_everyone_at_the_days_first_place() {
    let late = villager("ann", [plain("00:00-23:50 lane/home"), plain("23:50-24:00 lane/field")]);
    let early = villager("bob", [arrive("00:10-08:00 lane/field"), plain("08:00-24:00 lane/well")]);
    let mut game = Game::new(json!({"calendar": {"reset_at_rollover": true}, "npcs": [late, early]}));
    game.at("1 23:59").is("ann", "walking lane 9").is("bob", "performing lane 10");
    game.at("2 00:00").is("ann", "performing lane 0").has("bob", json!({"position": [60, 0]}));
}
