//! Saves, snapshots and recordings, with unchanged content.

use serde_json::{Value, json};
use townclock::tools::show_save;
use townclock::{ErrorKind, Options, Town, script};

use crate::kit::*;

fn busy() -> Game {
    let mut game = Game::with([
        shopkeeper("ann"),
        worker("bo", [block("08:00-17:00 inn/table", json!({"reserve": "exclusive"}))]),
    ]);
    game.at("1 07:00").run(
        json!({"op": "override", "npc": "ann", "source": "quest", "at": "lane/well", "from": "1 12:00"}),
    );
    game.at("1 08:12:30");
    game
}

#[test]
fn no_scheduled_npcs_position_is_in_a_save() {
    let mut game = busy();
    let records = |town: &Town| serde_json::from_str::<Value>(&show_save(&town.save()).unwrap()).unwrap();
    let (mut earlier, mut later) = (
        records(&game.is("ann", "walking lane 12.5").town),
        records(&game.at("1 08:17").is("ann", "walking lane 17").town),
    );
    assert_ne!(earlier["now"].take(), later["now"].take());
    assert_eq!(earlier, later);
}

/// Her route was the shortest when she left, but is not now.
#[test]
fn a_load_keeps_the_route_that_she_left_with() {
    let town = json!({"npcs": [worker("ann", [plain("08:00-17:00 inn/bar")])], "portals": [{"id": "back", "from": "lane/40,0", "to": "inn/9,0"}]});
    let mut game = Game::new(town.clone());
    game.set(json!({"locked": true})).at("1 08:10").set(json!({"locked": false}));
    let mut loaded = Game::new(town);
    assert_eq!(loaded.town.load(&game.town.save()).unwrap().notes, []);
    assert_eq!(loaded.town.save(), game.town.save());
    loaded.at("1 08:35").is("ann", "walking lane 35");
}

#[test]
fn every_truncation_and_bit_flip_is_refused_with_a_cause_and_changes_nothing() {
    let save = busy().town.save();
    let mut town = busy().at("2 09:00").town.clone();
    let before = town.save();
    let cuts = (0..save.len()).map(|length| save[..length].to_vec());
    let flips = (0..save.len() * 8).map(|bit| {
        let mut flipped = save.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    });
    for bad in cuts.chain(flips).chain([[&save[..], &[0]].concat()]) {
        let error = town.load(&bad).unwrap_err();
        let causes = ["cut short", "too long", "checksum", "not a Townclock save"];
        assert!(
            error.kind() == ErrorKind::BadSave
                && causes.iter().any(|cause| error.to_string().contains(cause)),
            "{error}"
        );
    }
    assert!(town.save() == before && town.take_events().len() == 0);
}

#[test]
fn peers_agree_on_the_hash_until_their_inputs_differ() {
    let (mut one, mut other) = (busy(), busy());
    other.run(json!({"op": "observe", "id": "me", "world": "inn"}));
    assert_eq!(one.at("3 09:00").town.hash(), other.jump("3 09:00").town.hash());
    assert_ne!(one.set(json!({"rain": true})).town.hash(), other.town.hash());
}

#[test]
fn the_hash_ignores_how_the_files_are_laid_out() {
    let town = village(json!({"npcs": [shopkeeper("ann")]}));
    let spaced = format!("// A comment.\r\n{town:#}").replace('\n', "\r\n");
    let hash = |text: &str| Town::new(townclock::Content::from_json(text).unwrap()).unwrap().hash();
    assert_eq!(hash(&town.to_string()), hash(&spaced));
}

#[test]
fn a_snapshot_rewinds_the_town_and_its_puppets() {
    let mut game = busy();
    game.run(json!({"op": "observe", "id": "me", "world": "inn"}));
    let (snapshot, then) = (game.town.snapshot(), game.town.save());
    let later = game.set(json!({"rain": true})).at("2 10:00").town.save();
    game.heard(&[]);
    game.town.restore(&snapshot).unwrap();
    assert_eq!(game.town.save(), then);
    assert_eq!(game.heard(&["spawn", "despawn"]), ["1 08:12:30 bo despawn"]);
    assert_eq!(game.set(json!({"rain": true})).at("2 10:00").town.save(), later);
    assert_eq!(busy().town.restore(&snapshot).unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn a_recording_replays_on_its_own_and_logs_no_frames() {
    let mut game = busy();
    game.town.start_recording();
    for _ in 0..500 {
        game.town.advance(game.town.now().plus_millis(1_017)).unwrap();
    }
    game.run(json!({"op": "interrupt", "npc": "ann"}));
    game.town.place("ann", ("lane", [3.25, 0.0])).unwrap();
    game.jump("2 10:00").at("2 11:00");
    let recording = game.town.stop_recording().unwrap();
    let ops: Vec<Value> =
        recording.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["op"].take()).collect();
    assert_eq!(ops, ["load", "advance", "interrupt", "place", "jump", "advance", "hash"]);
    let mut replay = Town::new(game.town.content().clone()).unwrap();
    assert!(recording.lines().all(|line| script::run_line(&mut replay, line).unwrap().failure.is_none()));
    assert_eq!(replay.save(), game.town.save());
}

#[test]
fn how_an_input_is_spelt_is_no_part_of_a_save() {
    let played = |lines: [&str; 2]| {
        let mut town = busy().town;
        lines.iter().for_each(|line| assert_eq!(script::run_line(&mut town, line).unwrap().failure, None));
        town
    };
    let one = played([
        r#"{"op": "create", "id": "pick", "at": "lane/3,0", "state": {"wear": 3, "edge": 0.1}, "meta": {"a": 2, "b": 1e-9}}"#,
        r#"{"op": "override", "npc": "bo", "source": "quest", "at": "lane/well", "speed": 2, "priority": 1}"#,
    ]);
    let other = played([
        r#"{"op": "create", "meta": {"b": 0.000000001, "a": 2.0}, "state": {"edge": 0.10000000149, "wear": 3.0}, "name": null, "at": "lane/3.0,0", "id": "pick"}"#,
        r#"{"op": "override", "npc": "bo", "source": "quest", "priority": 1.0, "speed": 20e-1, "at": "lane/well"}"#,
    ]);
    assert_eq!(show_save(&one.save()), show_save(&other.save()));
    let (loaded, _) = Town::from_save(one.content().clone(), &one.save(), &Options::new()).unwrap();
    for town in [one, other, loaded] {
        assert_eq!(town.status("pick").unwrap().meta, Some(r#"{"a":2,"b":0.000000001}"#));
    }
}

#[test]
fn how_a_number_in_a_town_file_is_spelt_is_no_change_of_content() {
    let save = |number: Value| {
        let errand = json!({"npc": "ann", "at": "lane/well", "speed": number});
        let story = json!([{"id": "call", "when": {}, "overrides": [errand]}]);
        let entities = json!([{"id": "pick", "meta": {"weight": number}}]);
        Game::new(json!({"npcs": [npc("ann", [])], "story": story, "entities": entities})).town.save()
    };
    assert_eq!(save(json!(3)), save(json!(3.0)));
}

#[test]
fn a_save_keeps_its_seed_and_facts_whatever_the_options_say() {
    let town = busy().town;
    let options = Options::new().seed(99).fact("rain", true).threads(2).cache_bytes(0);
    let (loaded, report) = Town::from_save(town.content().clone(), &town.save(), &options).unwrap();
    assert_eq!((loaded.hash(), report.notes), (town.hash(), vec![]));
}

/// Loads a fixture's save, and plays its `after.jsonl`. Fixtures are never made again: if one fails, the change
/// breaks players' saves.
fn play_fixture(name: &str) -> Town {
    let read =
        |file| std::fs::read(format!("{}/tests/fixtures/{name}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let text = |file| String::from_utf8(read(file)).unwrap();
    let content = townclock::Content::from_json(&text("town.json")).unwrap();
    let (mut town, report) = Town::from_save(content, &read("town.save"), &Options::new()).unwrap();
    assert_eq!(report.notes, []);
    for line in text("after.jsonl").lines() {
        assert_eq!(script::run_line(&mut town, line).and_then(|answer| answer.failure), None, "{line}");
    }
    town
}

#[test]
fn a_format_1_save_delivers_no_effect_again() {
    assert_eq!(play_fixture("format-1-effects").now().day(), 2);
}

#[test]
fn a_format_3_save_opens_whole() {
    assert_eq!(play_fixture("format-3").now().day(), 2);
}

#[test]
fn a_format_2_save_opens_whole() {
    assert_eq!(play_fixture("format-2").now().day(), 2);
}

#[test]
fn a_format_1_save_opens_whole() {
    let town = play_fixture("format-1");
    assert_eq!(
        town.status(town.entities().nth(6).unwrap()).unwrap().exact.unwrap().position,
        [1.5, 2.0, 3.0]
    );
}
