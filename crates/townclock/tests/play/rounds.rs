//! Strolls and laps are stored folded, and must read as if they were not.

use serde_json::{Value, json};
use townclock::tools::shortcuts_taken;
use townclock::{Options, Search, Town};

use crate::generate::pick;
use crate::kit::*;
use crate::laws::{apply, describe_day, for_each_seed};

fn guard(stops: Value, speed: f64) -> Value {
    let patrol = block("06:00-20:00 lane/well", json!({"patrol": stops, "speed": speed}));
    let stroll = block("20:00-06:00 lane/shop", json!({"wander": {"radius": 4, "wait": 1}}));
    village(json!({"npcs": [villager("ann", [patrol, stroll])]}))
}

#[test]
fn a_folded_day_reads_as_the_plain_one_does() {
    for_each_seed(12, |rng| {
        let places = ["lane/home", "lane/well", "lane/well", "lane/12.5,0", "inn/bar"];
        let stops = (0..rng.usize(1..5))
            .map(|_| json!({"at": pick(rng, &places), "wait": pick(rng, &[0, 0, 1, 200])}));
        let json = guard(stops.collect(), *pick(rng, &[7.0, 30.0, 1000.0]));
        let (mut folded, mut plain) = (Town::new(content(&json)).unwrap(), plain_town(&json));
        for _ in 0..12 {
            let to = plain.now().plus_millis(rng.i64(0..6 * 3_600_000));
            [&mut folded, &mut plain].into_iter().for_each(|town| town.advance(to).unwrap());
            let dots = |town: &Town| format!("{:?}", Vec::from_iter(town.dots()));
            assert_eq!(dots(&folded), dots(&plain));
            assert_same_save(&folded, &plain, "a pause");
            let (loaded, _) =
                Town::from_save(folded.content().clone(), &folded.save(), &Options::new()).unwrap();
            let end = plain.now().plus_minutes(1440);
            assert!(describe_day(&loaded, "ann", end) == describe_day(&plain, "ann", end));
            let lines =
                [json!({"op": "block", "at": "lane/50,0"}), json!({"op": "unblock", "at": "lane/50,0"})];
            let line = pick(rng, &lines);
            assert_eq!(apply(&mut folded, line), apply(&mut plain, line));
        }
        assert_eq!([&folded, &plain].map(|town| shortcuts_taken(town).packed_days), [1, 0]);
    });
}

#[test]
fn a_patrols_save_does_not_grow_with_her_laps() {
    let saved = |speed| {
        let mut json = guard(json!([{"at": "lane/home", "wait": 0}, {"at": "lane/field", "wait": 0}]), speed);
        json["npcs"][0]["schedules"][0]["blocks"][1]["wander"] = Value::Null;
        let town = Town::new(content(&json)).unwrap();
        (town.day("ann").unwrap().count(), town.save().len())
    };
    let (slow, quick) = (saved(10.0), saved(100.0));
    assert!(quick.0 > 9 * slow.0 && quick.1 < slow.1 * 9 / 8, "{slow:?} {quick:?}");
}

#[test]
fn a_wanderer_goes_on_from_where_she_is_in_changed_content() {
    let json = guard(json!([{"at": "lane/home"}]), 1.0);
    let mut game = Game::of(Town::new(content(&json)).unwrap());
    game.at("1 23:17:20");
    let mut changed = json.clone();
    changed["facts"]["snow"] = json!(false);
    let (loaded, report) = Town::from_save(content(&changed), &game.town.save(), &Options::new()).unwrap();
    assert_eq!(Vec::from_iter(report.notes.iter().map(|note| &*note.id)), ["snow"]);
    let end = loaded.now().plus_minutes(60);
    assert!(describe_day(&loaded, "ann", end) == describe_day(&game.town, "ann", end));
}

#[test]
fn a_day_remembers_only_its_last_fifty_changes_of_plan() {
    let after_chats = |chats: i64| {
        let mut game =
            Game::with([villager("ann", [plain("01:00-23:00 lane/well"), plain("23:00-01:00 lane/home")])]);
        game.at("1 02:00");
        for op in (0..chats).flat_map(|_| ["interrupt", "release"]) {
            game.town.advance(game.town.now().plus_millis(10_001)).unwrap();
            game.run(json!({"op": op, "npc": "ann"}));
        }
        game.has("ann", json!({"facing": "right"})).reload().has("ann", json!({"facing": "right"}));
        let played = game.town.day("ann").unwrap().filter(|step| step.start() <= game.town.now());
        (played.count(), game.town.save().len())
    };
    let (few, many, more) = (after_chats(20), after_chats(100), after_chats(1000));
    assert_eq!((few.0, many.0, more), (43, 50, many));
}

#[test]
fn a_search_sees_a_morning_that_the_day_will_have_forgotten() {
    let mut game =
        Game::with([villager("ann", [plain("01:00-03:00 lane/well"), plain("03:00-01:00 lane/home")])]);
    for hour in 4..20 {
        for (from, until) in [(0, 10), (20, 30), (40, 50)] {
            let [from, until] = [from, until].map(|minute| format!("1 {hour:02}:{minute:02}"));
            game.run(json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/1,0", "from": from, "until": until}));
        }
    }
    let visits = game.town.find(Search::visitors("lane/well"), ..).unwrap();
    assert_eq!(
        Vec::from_iter(visits.iter().map(|spell| game.town.calendar().format_moment(spell.from))),
        ["1 01:10"]
    );
    assert!(game.at("1 23:00").town.day("ann").unwrap().all(|step| step.place() != Some("lane/well")));
}

#[test]
fn she_walks_back_to_a_command_that_her_day_has_forgotten() {
    let walk = json!({"command": "GO_TO_LOCATION", "start_hour": 1, "start_minute": 0, "map_name": "lane", "start_location": [0, 0], "end_location": [60, 0]});
    let mut game = Game::with([json!({"id": "ann", "schedules": [{"commands": [walk]}]})]);
    game.at("1 01:20");
    for cell in (0..60).map(|count| ["lane/20,0", "lane/21,0"][count % 2]) {
        game.run(json!({"op": "override", "npc": "ann", "source": "quest", "at": cell}));
        game.town.advance(game.town.now().plus_minutes(2)).unwrap();
    }
    game.run(json!({"op": "clear", "npc": "ann", "source": "quest"}));
    game.is("ann", "walking lane 21");
}

#[test]
fn a_load_notes_a_lap_that_now_takes_another_way() {
    let town = |rows: [&str; 3]| {
        let patrol = block(
            "00:00-24:00 yard/0,1",
            json!({"patrol": [{"at": "yard/2,1", "wait": 0}, {"at": "yard/0,1", "wait": 0}]}),
        );
        json!({"worlds": [{"id": "yard", "grid": {"rows": rows, "moves": 4}}], "npcs": [villager("ann", [patrol])]})
    };
    let mut game = Game::new(town(["...", ".#.", "###"]));
    assert_eq!(game.at("1 12:00:30").patched(town(["###", ".#.", "..."])).1, ["moved ann"]);
}

fn wanderer(rows: &[&str], wander: Value) -> Value {
    let blocks = ["06:00", "13:00"].map(|from| json!({"from": from, "at": "yard/3,2", "wander": wander}));
    json!({"format": 1, "speed": 5, "worlds": [{"id": "yard", "grid": {"rows": rows}}],
        "npcs": [{"id": "ann", "schedules": [{"blocks": blocks}]}]})
}

const YARD: [&str; 5] = [".......", ".#...#.", ".......", ".#.#.#.", "......."];

#[test]
fn a_wanderers_save_does_not_grow_with_her_strolls() {
    let saved = |wait| {
        let town = Town::new(content(&wanderer(&YARD, json!({"radius": 3, "wait": wait})))).unwrap();
        (town.day("ann").unwrap().count(), town.save().len())
    };
    let (few, many) = (saved(30), saved(1));
    assert!(many.0 > 9 * few.0 && many.1 < few.1 * 5 / 4, "{few:?} {many:?}");
}

#[test]
fn strolls_read_the_same_however_they_were_come_by() {
    for_each_seed(20, |rng| {
        let json =
            wanderer(&YARD, json!({"radius": pick(rng, &[0.5, 1.0, 3.0]), "wait": pick(rng, &[0, 1, 45])}));
        let (mut folded, mut plain) = (Town::new(content(&json)).unwrap(), plain_town(&json));
        for _ in 0..10 {
            let (earlier, to) = (folded.clone(), plain.now().plus_millis(rng.i64(0..7 * 3_600_000)));
            let (dots, was) = (|town: &Town| format!("{:?}", Vec::from_iter(town.dots())), plain.clone());
            [&mut folded, &mut plain].into_iter().for_each(|town| town.advance(to).unwrap());
            assert_eq!([dots(&folded), dots(&earlier)], [dots(&plain), dots(&was)]);
            assert_same_save(&folded, &plain, "a pause");
            let (loaded, _) =
                Town::from_save(folded.content().clone(), &folded.save(), &Options::new()).unwrap();
            assert_same_save(&loaded, &plain, "a load");
            let end = plain.now().plus_minutes(1440);
            assert!(describe_day(&loaded, "ann", end) == describe_day(&plain, "ann", end));
            let cell = format!("yard/{},2", rng.usize(2..5));
            let lines = [
                json!({"op": "block", "at": cell}),
                json!({"op": "unblock", "at": cell}),
                json!({"op": "interrupt", "npc": "ann", "minutes": 7}),
            ];
            let line = pick(rng, &lines);
            assert_eq!(apply(&mut folded, line), apply(&mut plain, line));
        }
    });
}

#[test]
fn a_wanderer_stays_where_she_is_when_an_update_changes_her_strolls() {
    for_each_seed(20, |rng| {
        let mut town = Town::new(content(&wanderer(&YARD, json!({"radius": 3, "wait": 1})))).unwrap();
        town.advance(town.now().plus_millis(rng.i64(0..86_400_000))).unwrap();
        let changed = wanderer(&YARD, json!({"radius": 4, "wait": 2}));
        let (mut loaded, _) = Town::from_save(content(&changed), &town.save(), &Options::new()).unwrap();
        let dots = |town: &Town| format!("{:?}", Vec::from_iter(town.dots()));
        assert_eq!(dots(&loaded), dots(&town));

        loaded.advance(loaded.now().plus_minutes(20)).unwrap();
        let (again, _) = Town::from_save(loaded.content().clone(), &loaded.save(), &Options::new()).unwrap();
        let end = loaded.now().plus_minutes(1440);
        assert!(describe_day(&again, "ann", end) == describe_day(&loaded, "ann", end));
    });
}
