//! Strolls and laps are stored folded, and must read as if they were not.

use serde_json::{Value, json};
use townclock::tools::shortcuts_taken;
use townclock::{Options, Town};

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
