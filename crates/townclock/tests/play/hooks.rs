//! Hooks, the event stream and catch-up.

use serde_json::json;

use crate::kit::*;

#[test]
fn each_hook_fires_once_in_order_at_its_own_time_whatever_the_frame() {
    let hooks = json!({"on_start": {"say": "Off I go."}, "on_arrive": call("shop", "open"), "on_end": call("shop", "close")});
    for frame in [1_000, 60_000, 7_777_777, 86_400_000] {
        let mut game = Game::with([worker("ann", [block("08:00-17:00 lane/shop", hooks.clone())])]);
        game.run(json!({"op": "follow", "npc": "ann"}));
        while game.town.now().day() == 1 {
            game.town.advance(game.town.now().plus_millis(frame)).unwrap();
        }
        assert_eq!(game.heard(&["hook"]), ["1 08:00 ann Off I go.", "1 08:20 ann open", "1 17:00 ann close"]);
    }
}

#[test]
fn an_unobserved_npc_yields_only_group_calls() {
    let hooks = json!({"on_start": {"say": "Off I go."}, "on_arrive": {"animation": "sweep", "call": {"group": "shop", "method": "open"}}});
    let mut game = Game::with([worker("ann", [block("08:00-17:00 lane/shop", hooks)])]);
    let only_the_call =
        json!([{"type": "hook", "time": "1 08:20", "method": "open", "animation": null, "catch_up": false}]);
    game.run(json!({"op": "advance", "to": "1 23:00", "expect": {"events": only_the_call}}));
    game.run(json!({"op": "observe", "id": "me", "world": "lane"}));
    game.heard(&[]);
    assert_eq!(
        game.at("2 08:20").heard(&["block"]),
        ["2 08:00 ann end", "2 08:00 ann start", "2 08:20 ann arrive"]
    );
}

#[test]
fn on_arrive_needs_an_arrival_and_on_end_a_beginning() {
    let hooks = json!({"on_arrive": call("g", "arrive"), "on_end": call("g", "end")});
    let blocks = [block("08:00-08:30 lane/field", hooks.clone()), block("12:00-13:00 inn/bar", hooks)];
    let mut game = Game::new(json!({"facts": {"locked": true}, "npcs": [worker("ann", blocks)]}));
    assert_eq!(game.at("1 23:00").heard(&["hook"]), ["1 08:30 ann end"]);
}

#[test]
fn at_a_change_of_shift_the_shop_closes_before_it_opens() {
    let shift = |id, times| {
        worker(
            id,
            [block(
                times,
                json!({"timing": "arrive", "on_arrive": call("shop", "open"), "on_end": call("shop", "close")}),
            )],
        )
    };
    let mut game =
        Game::with([shift("late", "12:00-18:00 lane/shop"), shift("early", "08:00-12:00 lane/shop")]);
    assert_eq!(
        game.at("1 12:00").heard(&["hook"]),
        ["1 08:00 early open", "1 12:00 early close", "1 12:00 late open"]
    );
}

#[test]
fn a_shop_does_not_stay_shut_because_its_hook_fell_inside_a_skip() {
    let mut game = Game::with([shopkeeper("ann")]);
    assert_eq!(game.jump("9 12:00").heard(&["hook"]), ["9 12:00 ann open (catch-up)"]);
    assert_eq!(game.jump("9 18:00").heard(&["hook"]), ["9 18:00 ann close (catch-up)"]);
}

#[test]
fn catch_up_comes_at_a_new_game_and_when_a_world_comes_under_observation() {
    let mut game = Game::opening(json!({"calendar": {"day_start": "08:00"}, "npcs": [shopkeeper("ann")]}));
    assert_eq!(game.heard(&["hook"]), ["1 08:00 ann open (catch-up)"]);
    game.at("1 09:00").run(json!({"op": "observe", "id": "me", "world": "lane"}));
    assert_eq!(game.heard(&["hook", "spawn"]), ["1 09:00 ann spawn", "1 09:00 ann open (catch-up)"]);
    game.run(json!({"op": "observe", "id": "friend", "world": "lane", "expect": {"events": []}}));
}

#[test]
fn a_gift_is_not_handed_out_again_on_every_load() {
    let gift = json!({"on_start": call("post", "open"), "on_arrive": {"call": {"group": "post", "method": "give", "once": true}}});
    let mut game = Game::with([worker("ann", [block("08:00-17:00 lane/shop", gift)])]);
    assert_eq!(game.at("1 12:00").heard(&["hook"]), ["1 08:00 ann open", "1 08:20 ann give"]);
    let save = game.town.save();
    game.town.load(&save).unwrap();
    assert_eq!(game.at("1 13:00").heard(&["hook"]), ["1 12:00 ann open (catch-up)"]);
}

#[test]
fn removing_the_shopkeeper_closes_her_shop() {
    let mut game = Game::with([shopkeeper("ann")]);
    game.at("1 10:00").run(json!({"op": "remove", "id": "ann"}));
    assert_eq!(
        game.jump("2 10:00").heard(&["hook"]),
        ["1 08:20 ann open", "1 10:00 ann close", "2 10:00 ann close (catch-up)"]
    );
}

#[test]
fn a_patrols_stop_has_its_own_hook_activity_and_look() {
    let stop = |at, method| json!({"at": at, "wait": 5, "activity": "light", "on_arrive": {"animation": "reach", "call": {"group": "lamps", "method": method}}});
    let round = json!({"activity": "patrol", "patrol": [stop("lane/shop", "one"), stop("inn/bar", "two"), "lane/well"]});
    let mut game = Game::with([worker("ana", [block("18:00-21:00 lane/well", round)])]);
    game.at("1 18:22").reload().has("ana", json!({"activity": "light", "animation": "reach"}));
    game.at("1 18:26").has("ana", json!({"activity": "patrol", "animation": null}));
    game.at("1 19:12").set(json!({"locked": true})).at("1 19:23").has("ana", json!({"activity": "patrol"}));
    let calls = game.at("1 19:50").heard(&["hook"]).into_iter().filter(|line| !line.contains("catch-up"));
    assert_eq!(
        Vec::from_iter(calls),
        ["1 18:20 ana one", "1 18:38 ana two", "1 19:16 ana one", "1 19:46 ana one"]
    );
}
