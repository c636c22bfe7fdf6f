//! Portals with departures and a crossing of their own length. The pier is 10 minutes from home.

use serde_json::{Value, json};

use crate::kit::*;

fn island(npcs: impl IntoIterator<Item = Value>) -> Value {
    json!({
        "npcs": Vec::from_iter(npcs),
        "worlds": [{"id": "isle", "grid": {"rows": ["......"]}, "places": {"pier": [0, 0], "tower": [5, 0]}}],
        "portals": [{"id": "ferry", "from": "lane/well", "to": "isle/pier", "minutes": 20, "departures": ["08:00", "12:00", "17:00"]}],
    })
}

fn aboard() -> Game {
    let mut game = Game::new(island([worker("ann", [plain("07:00-16:00 isle/tower")])]));
    game.at("1 07:30").is("ann", "waiting lane 10").at("1 08:05").is("ann", "walking lane 10");
    game
}

#[test]
fn the_crossing_takes_its_minutes_at_any_speed_and_she_is_not_seen_on_it() {
    for speed in [0.5, 1.0, 7.0] {
        let mut game =
            Game::new(island([worker("ann", [block("07:00-16:00 isle/tower", json!({"speed": speed}))])]));
        game.at("1 08:19:59.999").has("ann", json!({"world": "lane", "portal": "ferry", "visible": false}));
        game.at("1 08:20").has("ann", json!({"world": "isle", "position": [0, 0], "visible": true}));
    }
}

#[test]
fn departures_hold_for_the_way_back_too() {
    aboard().at("1 16:30").is("ann", "waiting isle 0").at("1 17:30").is("ann", "performing lane 0");
}

#[test]
fn a_save_made_aboard_lands_on_time_even_if_the_ferry_is_gone() {
    aboard().reload().at("1 08:25").is("ann", "performing isle 5");
    let mut bridged = island([worker("ann", [plain("07:00-16:00 isle/tower")])]);
    bridged["portals"] = json!([{"from": "lane/field", "to": "isle/pier"}]);
    aboard()
        .patched(bridged)
        .0
        .at("1 08:19")
        .is("ann", "walking lane 10")
        .at("1 08:25")
        .is("ann", "performing isle 5");
}

#[test]
fn a_hold_takes_her_as_she_lands() {
    let mut game = aboard();
    game.run(json!({"op": "interrupt", "npc": "ann"}));
    game.run(json!({"op": "place", "id": "ann", "at": "lane/well"}));
    game.reload().at("1 08:19").is("ann", "walking lane 10").at("1 09:00").is("ann", "interrupted isle 0");
    game.has("ann", json!({"visible": true})).run(json!({"op": "release", "npc": "ann"}));
    game.at("1 09:05").is("ann", "performing isle 5");
}

#[test]
fn called_back_in_mid_water_she_lands_and_takes_the_next_ferry() {
    let mut game = aboard();
    game.run(json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/shop"}));
    game.at("1 08:20").is("ann", "waiting isle 0").at("1 12:30").is("ann", "performing lane 20");
    let mut game = aboard();
    game.run(
        json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/shop", "until": "1 10:00"}),
    );
    game.at("1 08:19").is("ann", "walking lane 10").at("1 08:20").is("ann", "blocked isle 0");
}

#[test]
fn to_arrive_she_takes_the_last_ferry_that_will_do_even_the_day_before() {
    let arrive = |text| Game::new(island([worker("ann", [block(text, json!({"timing": "arrive"}))])]));
    arrive("14:00-16:00 isle/tower")
        .at("1 11:50")
        .is("ann", "walking lane 0")
        .at("1 12:25")
        .is("ann", "performing isle 5");
    arrive("06:00-07:00 isle/tower")
        .at("1 16:50")
        .is("ann", "walking lane 0")
        .at("2 06:00")
        .is("ann", "performing isle 5");
}

#[test]
fn she_takes_the_bridge_when_that_is_sooner() {
    let mut town = island([
        worker("ann", [plain("07:00-07:50 lane/home"), plain("09:00-16:00 isle/tower")]),
        worker("bob", [plain("07:45-16:00 isle/tower")]),
    ]);
    town["portals"].as_array_mut().unwrap().push(json!({"from": "lane/field", "to": "isle/pier"}));
    Game::new(town).at("1 08:25").is("bob", "performing isle 5").at("1 09:50").is("ann", "walking lane 50");
}

#[test]
fn a_quick_ride_is_taken_whatever_it_costs() {
    let train = json!({"portals": [{"from": "lane/1,0", "to": "lane/59,0", "cost": 500, "minutes": 3}]});
    Game::new(train).run(json!({"op": "route", "from": "lane/home", "to": "lane/field", "expect": {"minutes": 5, "cost": 502}}));
}
