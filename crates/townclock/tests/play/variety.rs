//! Jitter, `one_of`, `chance`, wandering and patrols.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use townclock::{Moment, Options, State, Town};

use crate::kit::*;

fn crowd(npc: impl Fn(&str) -> Value, seed: u64) -> Town {
    let npcs: Vec<_> = (0..40).map(|index| npc(&format!("n{index}"))).collect();
    Town::with_options(content(&village(json!({"npcs": npcs}))), &Options::new().seed(seed)).unwrap()
}

fn departures(town: &Town) -> Vec<i64> {
    let dawn = Moment::start_of_day(town.now().day());
    let departure = |id| town.day(id).unwrap().find(|step| step.block() == Some("shop")).unwrap().start();
    town.npcs().map(|id| (departure(id).millis() - dawn.millis()) / 60_000).collect()
}

fn jittery(id: &str) -> Value {
    villager(id, [block("06:00-20:00 lane/shop", json!({"jitter": 10})), plain("20:00-06:00 lane/home")])
}

#[test]
fn jitter_spreads_a_crowd_within_its_bounds_and_opens_no_gap() {
    let mut town = crowd(jittery, 1);
    let first = departures(&town);
    assert!(first.iter().all(|minute| (350..=370).contains(minute)));
    assert!(BTreeSet::from_iter(&first).len() > 12);
    assert_eq!(first, departures(&crowd(jittery, 1)));
    assert_ne!(first, departures(&crowd(jittery, 2)));
    town.advance(Moment::start_of_day(2)).unwrap();
    assert_ne!(first, departures(&town));
    assert!(town.npcs().all(|id| town.day(id).unwrap().all(|step| step.block().is_some())));
}

#[test]
fn jitter_at_dawn_stretches_last_nights_block() {
    let town = village(
        json!({"calendar": {"day_start": "06:00"}, "npcs": (0..20).map(|n| jittery(&format!("n{n}"))).collect::<Vec<_>>()}),
    );
    let mut town = Town::new(content(&town)).unwrap();
    town.advance(Moment::start_of_day(2)).unwrap();
    assert!(departures(&town).iter().any(|&minute| minute > 0));
    assert!(town.npcs().all(|id| town.day(id).unwrap().all(|step| step.block().is_some())));
}

#[test]
fn one_of_and_chance_differ_by_npc_and_hold_for_the_day() {
    let stroller = |id: &str| {
        let stroll = json!({"from": "08:00", "to": "17:00", "at": {"one_of": ["lane/well", "lane/shop"]}});
        npc(
            id,
            [
                json!({"id": "out", "source": "work", "when": {"any": [{"chance": 0.5}, {"rain": true}]}, "blocks": [stroll]}),
            ],
        )
    };
    let mut game = Game::of(crowd(stroller, 3));
    let places = |town: &Town| {
        town.npcs().map(|id| town.status(id).unwrap().place.unwrap().to_string()).collect::<Vec<_>>()
    };
    let before = places(&game.at("1 10:00").town);
    assert_eq!(BTreeSet::from_iter(&before).len(), 3);
    assert_eq!(
        places(&game.set(json!({"rain": true})).set(json!({"rain": false})).at("1 16:00").town),
        before
    );
}

#[test]
fn an_events_chance_is_rolled_once_for_the_town() {
    let event = json!({"id": "fair", "when": {"chance": 0.5}, "blocks": [plain("08:00-17:00 lane/well")]});
    let mut game = Game::new(json!({"npcs": [npc("ann", []), npc("bo", [])], "events": [event]}));
    let mut fairs = 0;
    for day in 1..=30 {
        let town = &game.at(&format!("{day} 12:00")).town;
        assert_eq!(town.status("ann").unwrap().block, town.status("bo").unwrap().block);
        fairs += usize::from(town.status("ann").unwrap().block == Some("well"));
    }
    assert!((8..=22).contains(&fairs), "{fairs}");
}

#[test]
fn a_wanderer_keeps_to_her_radius_and_her_side_of_the_wall() {
    let mut rows = vec![".......#..."; 10];
    rows.push("...........");
    let green = json!({"id": "green", "grid": {"rows": rows}, "places": {"oak": [5, 4]}});
    let mut game = Game::new(
        json!({"worlds": [green], "npcs": [villager("ann", [block("00:00-24:00 green/oak", json!({"wander": 3}))])]}),
    );
    let mut stops = BTreeSet::new();
    for minute in 0..1_440 {
        game.town.advance(Moment::START.plus_minutes(minute)).unwrap();
        let status = game.town.status("ann").unwrap();
        let [x, y, _] = status.exact.unwrap().position;
        assert!((x - 5.0).hypot(y - 4.0) <= 3.0 && x < 7.0, "{x}, {y}");
        stops.extend((status.state == State::Performing).then_some((x as i32, y as i32)));
    }
    assert!(stops.len() > 15, "{stops:?}");
}

#[test]
fn a_patrol_goes_round_its_stops_and_takes_them_up_again_after_a_chat() {
    let rounds =
        json!({"patrol": [{"at": "lane/shop", "wait": 5}, "lane/well"], "on_arrive": call("gate", "man")});
    let mut game = Game::with([worker("ann", [block("08:00-17:00 lane/well", rounds)])]);
    game.at("1 08:15").is("ann", "walking lane 15").at("1 08:24").is("ann", "performing lane 20");
    game.at("1 08:30").is("ann", "walking lane 15").run(json!({"op": "interrupt", "npc": "ann"}));
    game.at("1 09:00").run(json!({"op": "release", "npc": "ann"}));
    game.at("1 09:03").is("ann", "walking lane 12").at("1 09:07").is("ann", "walking lane 12");
    assert_eq!(game.at("1 20:00").heard(&["hook"]), ["1 08:10 ann man"]);
}

#[test]
fn a_patrol_with_nowhere_to_go_has_a_bounded_day() {
    let game =
        Game::with([villager("ann", [block("00:00-24:00 lane/well", json!({"patrol": ["lane/well"]}))])]);
    assert_eq!(game.town.day("ann").unwrap().count(), 1_440);
}

#[test]
fn a_stroll_does_not_make_her_late_for_an_arrive_block() {
    let stroller = |id: &str| {
        worker(
            id,
            [
                block("08:00-12:00 lane/shop", json!({"wander": 9})),
                block("12:00-13:00 lane/field", json!({"timing": "arrive"})),
            ],
        )
    };
    let mut game = Game::of(crowd(stroller, 5));
    for minute in 0..50 {
        game.at(&format!("1 11:{minute:02}"));
        game.run(json!({"op": "bind", "npc": "n3", "name": "spare", "at": "lane/well"}));
    }
    game.at("1 11:59:59.999");
    assert!(game.town.npcs().all(|id| game.town.status(id).unwrap().state == State::Walking));
    game.at("1 12:00");
    assert!(game.town.npcs().all(|id| game.town.status(id).unwrap().state == State::Performing));
}

#[test]
fn a_patrol_cut_short_for_an_arrive_block_still_ends_on_time() {
    let rounds = json!({"patrol": [{"at": "lane/field", "wait": 5}], "on_end": call("gate", "shut")});
    let blocks = [
        block("08:00-08:30 lane/well", rounds),
        block("09:00-10:00 lane/home", json!({"timing": "arrive"})),
        plain("10:00-08:00 lane/0,0"),
    ];
    let mut game = Game::with([villager("ann", blocks)]);
    game.at("1 08:40").is("ann", "idle lane 10").at("1 09:00").is("ann", "performing lane 0");
    assert_eq!(game.heard(&["hook"]), ["1 08:30 ann shut"]);
}

#[test]
fn a_wanderer_cut_off_from_her_area_is_blocked_until_a_way_opens() {
    let mut game = Game::with([villager("ann", [block("00:00-24:00 lane/home", json!({"wander": 2}))])]);
    game.at("1 09:00").run(json!({"op": "interrupt", "npc": "ann"}));
    game.run(json!({"op": "block", "at": "lane/5,0"}));
    game.run(json!({"op": "release", "npc": "ann", "at": "lane/well"}));
    game.at("1 12:00").is("ann", "blocked lane 10").run(json!({"op": "unblock", "at": "lane/5,0"}));
    game.at("1 12:03").is("ann", "walking lane 7");
    assert_eq!(game.heard(&["blocked"]), ["1 09:00 ann blocked"]);
}

#[test]
fn a_chat_does_not_restart_the_wait_at_a_stop() {
    let rounds = json!({"patrol": [{"at": "lane/well", "wait": 30}, "lane/shop"]});
    let mut game = Game::with([worker("ann", [block("08:00-17:00 lane/well", rounds)])]);
    game.at("1 08:30").run(json!({"op": "interrupt", "npc": "ann"}));
    game.run(json!({"op": "place", "id": "ann", "at": "lane/well"}));
    game.at("1 08:35").run(json!({"op": "release", "npc": "ann", "at": "lane/well"}));
    game.at("1 08:39").is("ann", "performing lane 10").at("1 08:42").is("ann", "walking lane 12");
}
