//! Work that is packed, put off, done ahead, shared among threads or skipped leaves the town as the plain
//! compile does. Each test also shows that its shortcut was taken, and that the plain town took none.

use std::cell::Cell;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::tools::{ShortcutsTaken, fix_facts, shortcuts_taken};
use townclock::{Event, EventKind, Example, Moment, Observer, Options, Town};

use crate::generate::{Sample, pause, pick};
use crate::kit::{Game, NOTHING, assert_same_save, content, plain, plain_town, worker};
use crate::laws::{apply, for_each_seed};

fn grant(town: &mut Town, mut pieces: usize) -> bool {
    town.prepare_while(|| {
        pieces = pieces.saturating_sub(1);
        pieces > 0
    })
}

/// Changes every block of a town.
fn each_block(json: &mut Value, change: &mut impl FnMut(&mut serde_json::Map<String, Value>)) {
    match json {
        Value::Object(block) if block.contains_key("timing") => change(block),
        Value::Object(members) => members.values_mut().for_each(|member| each_block(member, change)),
        Value::Array(items) => items.iter_mut().for_each(|item| each_block(item, change)),
        _ => {}
    }
}

fn remove_one_ways(sample: &mut Sample) {
    sample.json["worlds"][2]["network"]["edges"].as_array_mut().unwrap().pop();
    sample.json["portals"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|portal| portal["one_way"] = json!(false));
}

/// Every lock that reads the fact `a` gets a long way round, so that shutting it is a mere detour.
fn add_back_doors(sample: &mut Sample) {
    let portals = sample.json["portals"].as_array_mut().unwrap();
    for index in 0..portals.len() {
        let (from, to) = (portals[index]["from"].clone(), portals[index]["to"].clone());
        portals[index]["when"] = json!({"a": false});
        portals.push(json!({"id": format!("back{index}"), "from": from, "to": to, "cost": 20}));
    }
}

#[test]
fn time_granted_ahead_changes_no_save_and_no_event() {
    let [pauses_with_work_left, packed, detours, guessed] = [0; 4].map(Cell::new);
    for_each_seed(40, |rng| {
        let (mut sample, has_detours) = (Sample::new(rng, true), rng.bool());
        if has_detours {
            add_back_doors(&mut sample);
            remove_one_ways(&mut sample);
        }
        // With no calls, days are packed and detours can wait.
        each_block(&mut sample.json, &mut |block| {
            block.retain(|key, _| !key.starts_with("on_") || rng.u8(..8) == 0)
        });
        let (mut plain, mut prepared) = (plain_town(&sample.json), sample.town());
        // Only a detour may delay a puppet.
        let is_observed = !has_detours && !sample.json["portals"].to_string().contains(r#""a""#);
        for _ in 0..120 {
            let to = plain.now().plus_millis(pause(rng, &plain));
            let line = match rng.u8(..12) {
                0 if is_observed => {
                    json!({"op": "observe", "id": "eye", "world": pick(rng, &["green", "hall", "loft"])})
                }
                3 if is_observed => {
                    json!({"op": "observe", "id": "eye", "world": "green", "position": [rng.u8(..9), 3], "radius": 3})
                }
                1 => json!({"op": "follow", "npc": "n1"}),
                2 => json!({"op": "set", "values": {"a": rng.bool()}}),
                _ => sample.input(rng, &plain, true),
            };
            let (is_jump, pieces) = (rng.u8(..10) == 0, *pick(rng, &[1, 3, 12, 1000, 1000]));
            pauses_with_work_left
                .set(pauses_with_work_left.get() + usize::from(grant(&mut prepared, pieces) && pieces > 1));
            grant(&mut plain, pieces);
            let [expected, found] = [&mut plain, &mut prepared].map(|town| {
                if is_jump { town.jump(to) } else { town.advance(to) }.unwrap();
                (Vec::from_iter(town.take_events()), apply(town, &line))
            });
            assert_eq!(found, expected, "after {line} at {plain:?}");
            assert_same_save(&prepared, &plain, &line);
        }
        let taken = shortcuts_taken(&prepared);
        packed.update(|sum| sum + taken.packed_days);
        detours.update(|sum| sum + taken.detours as usize);
        guessed.update(|sum| sum + taken.guessed_days as usize);
        assert_eq!(shortcuts_taken(&plain), ShortcutsTaken::default());
    });
    assert!(pauses_with_work_left.get() > 100);
    assert!(
        [&packed, &detours, &guessed].iter().all(|sum| sum.get() > 20),
        "{packed:?} {detours:?} {guessed:?}"
    );
}

/// 600 NPCs who walk from a yard through a gate, or the long way round, to a square with too few benches.
fn crowd() -> Value {
    let npc = |index: usize| json!({"id": format!("n{index}"), "routine": "day", "bindings": {"home": format!("yard/{},{}", index % 9, index % 4)}});
    let rows = vec!["........."; 4];
    json!({"format": 1, "facts": {"shut": false}, "npcs": Vec::from_iter((0..600).map(npc)),
        "worlds": [{"id": "yard", "grid": {"rows": rows}}, {"id": "lane", "grid": {"rows": rows}},
                   {"id": "square", "grid": {"rows": rows}, "places": {"bench": {"spots": [[1, 1], [2, 1], [3, 1]]}}}],
        "portals": [{"from": "yard/8,0", "to": "square/0,0", "when": {"shut": false}},
                    {"from": "yard/0,3", "to": "lane/0,0"}, {"from": "lane/8,3", "to": "square/8,3"}],
        "routines": [{"id": "day", "blocks": [{"from": "08:00", "at": "square/bench", "reserve": "exclusive", "else": "square/5,2", "jitter": 30},
                                              {"from": "20:00", "at": "@home", "jitter": 30}]}]})
}

#[test]
fn shops_open_at_the_same_instants_whenever_their_keepers_take_in_a_detour() {
    let mut town = crowd();
    town["npcs"].as_array_mut().unwrap().truncate(30);
    let hook = |method| json!({"call": {"group": "shop", "method": method}});
    town["routines"][0]["blocks"][0] = json!({"from": "08:00", "at": "square/5,2", "jitter": 20,
        "on_start": hook("leave"), "on_arrive": hook("open"), "on_end": hook("close")});
    town["story"] =
        json!([{"id": "thaw", "when": {"time": {">=": "08:10"}, "shut": true}, "set": {"shut": false}}]);
    for minute in (45..80).map(|minute| 7 * 60 + minute) {
        // Whoever is followed takes in a detour at once.
        let [at_once, later] = [true, false].map(|is_followed| {
            let mut town = Town::new(content(&town)).unwrap();
            town.observe("eye", Observer::of("lane")).unwrap();
            (0..30).for_each(|index| town.follow(&format!("n{index}"), is_followed).unwrap());
            town.advance(town.calendar().parse_moment("1 00:00").unwrap().plus_minutes(minute)).unwrap();
            grant(&mut town, 1);
            town.set_fact("shut", true).unwrap();
            town.advance(Moment::start_of_day(2)).unwrap();
            let is_call =
                |event: &Event| matches!(&event.kind, EventKind::Hook(hook) if hook.group.is_some() && !hook.catch_up);
            Vec::from_iter(town.take_events().filter(is_call))
        });
        assert_eq!(at_once.len(), 90);
        assert_eq!(later, at_once, "shut in minute {minute}");
    }
}

/// A compile takes at most 4,096 NPCs at once, so a larger crowd is compiled in several batches.
#[test]
fn a_crowd_of_several_batches_lives_as_the_plain_compile_has_it() {
    let mut json = crowd();
    let walk = |hour: u8, end: [u8; 2]| json!({"command": "GO_TO_LOCATION", "start_hour": hour, "start_minute": 59, "map_name": "lane", "start_location": [0, 1], "end_location": end});
    json["npcs"] = Value::from_iter((0..4_300).map(|index| match index % 50 {
0 => json!({"id": format!("n{index}"), "schedules": [{"commands": [walk(7, [8, 2]), walk(23, [5, 3])]}]}),
_ => json!({"id": format!("n{index}"), "routine": "day", "bindings": {"home": format!("yard/{},{}", index % 9, index % 4)}}),
}));
    let (mut plain, mut quick) =
        (plain_town(&json), Town::with_options(content(&json), &Options::new().threads(2)).unwrap());
    let lines = [
        json!({"op": "observe", "id": "eye", "world": "square", "position": [2, 1], "radius": 1}),
        json!({"op": "advance", "to": "1 08:00"}),
        json!({"op": "set", "values": {"shut": true}}),
        json!({"op": "advance", "to": "1 22:00"}),
        json!({"op": "remove", "id": "n7"}),
        json!({"op": "advance", "to": "2 09:00"}),
        json!({"op": "jump", "to": "4 09:00"}),
    ];
    for line in lines {
        assert!(apply(&mut quick, &line) == apply(&mut plain, &line), "{line}");
        assert_same_save(&quick, &plain, &line);
        while grant(&mut quick, 1_000) {}
    }
    let taken = shortcuts_taken(&quick);
    assert!(taken.packed_days > 4_096 && taken.detours == 1 && taken.guessed_days == 1, "{taken:?}");
    assert_eq!(shortcuts_taken(&plain), ShortcutsTaken::default());
}

#[test]
fn threads_change_no_save() {
    let [one, three] = [1, 3].map(|threads| {
        let mut town = Town::with_options(content(&crowd()), &Options::new().threads(threads)).unwrap();
        town.advance(Moment::start_of_day(3)).unwrap();
        (town.hash(), Vec::from_iter(town.take_events()))
    });
    assert_eq!(one, three);
}

#[test]
fn a_crowd_that_is_rerouted_in_spare_time_still_walks_into_view() {
    let spawns = |is_granted: bool| {
        let mut town = Town::new(content(&crowd())).unwrap();
        town.observe("eye", Observer::of("lane")).unwrap();
        if is_granted {
            grant(&mut town, 1);
        }
        town.set_fact("shut", true).unwrap();
        assert_eq!(grant(&mut town, 20), is_granted);
        while grant(&mut town, 20) {}
        town.advance(town.calendar().parse_moment("1 12:00").unwrap()).unwrap();
        Vec::from_iter(town.take_events().filter(|event: &Event| matches!(event.kind, EventKind::Spawn(_))))
    };
    assert_eq!(spawns(true), spawns(false));
    assert_eq!(spawns(true).len(), 600);
}

/// Takes out, with some luck left in, what keeps a jump from passing over days.
fn calm(sample: &mut Sample, rng: &mut Rng) {
    remove_one_ways(sample);
    let town = &mut sample.json;
    town["speed"] = json!(pick(rng, &[1.5, 30.0, 30.0]));
    for portal in town["portals"].as_array_mut().unwrap() {
        if portal["when"]["weekday"].is_array() || rng.bool() {
            portal["when"] = Value::Null;
        }
    }
    town["story"][1]["when"] = json!({"season": "summer", "day": rng.u8(1..20)});
    town["npcs"].as_array_mut().unwrap().truncate(3);
    if rng.u8(..4) > 0 {
        town["story"].as_array_mut().unwrap().iter_mut().for_each(|beat| beat["overrides"] = json!([]));
    }
    for npc in town["npcs"].as_array_mut().unwrap() {
        npc["schedules"]
            .as_array_mut()
            .unwrap()
            .retain(|schedule| schedule["commands"].is_null() || rng.u8(..8) == 0);
    }
    each_block(town, &mut |block| {
        block.retain(|key, _| match &**key {
            "on_start" | "on_arrive" | "on_end" | "reserve" | "speed" => rng.u8(..6) == 0,
            _ => true,
        })
    });
    if rng.u8(..4) > 0 {
        let text = town.to_string().replace(r#""once":true"#, r#""once":"ever""#);
        *town = serde_json::from_str(&text.replace(r#""once":"ever""#, r#""once":false"#)).unwrap();
    }
    each_block(town, &mut |block| _ = (!block.contains_key("reserve")).then(|| block.remove("else")));
}

#[test]
fn a_long_jump_ends_where_playing_every_day_does() {
    let jumps_that_skipped = Cell::new(0);
    for_each_seed(150, |rng| {
        let mut sample = Sample::new(rng, true);
        calm(&mut sample, rng);
        let (mut played, mut jumped) = (plain_town(&sample.json), sample.town());
        for _ in 0..rng.u8(..3) {
            let to = played.now().plus_millis(pause(rng, &played));
            [&mut played, &mut jumped].into_iter().for_each(|town| town.advance(to).unwrap());
            let line = sample.input(rng, &played, true);
            assert_eq!(apply(&mut jumped, &line), apply(&mut played, &line));
        }
        let to = Moment::start_of_day(rng.u32(12..70)).plus_minutes(rng.i64(0..1440));
        let [expected, found] = [&mut played, &mut jumped].map(|town| {
            town.jump(to).unwrap();
            Vec::from_iter(town.take_events())
        });
        assert_same_save(&jumped, &played, "the jump");
        assert_eq!(found, expected);
        assert_eq!(shortcuts_taken(&played).skipped_days, 0);
        jumps_that_skipped.update(|sum| sum + usize::from(shortcuts_taken(&jumped).skipped_days > 0));
    });
    assert!(jumps_that_skipped.get() > 30, "{jumps_that_skipped:?}");
}

/// Played day by day, this would not end within any test's patience.
#[test]
fn a_jump_of_two_thousand_years_passes_over_the_days_between() {
    let mut town = Town::new(content(&crowd())).unwrap();
    town.jump(town.calendar().parse_moment("900000 17:00").unwrap()).unwrap();
    let seated = town.npcs().filter(|npc| town.status(npc).unwrap().place == Some("square/bench"));
    assert_eq!((town.now().day(), seated.count()), (900_000, 3));
    assert!(shortcuts_taken(&town).skipped_days > 899_000);
}

#[test]
fn a_jump_through_a_prepared_night_shows_nobody_on_the_way() {
    let night = [plain("01:00-02:00 inn/2.25,0"), plain("02:00-03:00 inn/bar")];
    let mut game = Game::with([worker("ann", night)]);
    game.at("1 23:00").town.observe("me", Observer::of("inn")).unwrap();
    game.heard(&[]);
    assert!(!game.town.prepare_while(|| true));
    assert_eq!(game.jump("2 12:00").heard(&["spawn", "despawn"]), NOTHING);
}

#[test]
fn days_are_skipped_again_once_an_example_is_over_unless_a_fact_is_fixed() {
    let mut json = crowd();
    json["npcs"].as_array_mut().unwrap().truncate(5);
    let example = Example::from_json(r#"{"day": 2, "facts": {}, "rolls": []}"#).unwrap();
    for is_fixed in [false, true] {
        let mut town = Town::from_example(content(&json), &example).unwrap();
        if is_fixed {
            fix_facts(&mut town, [("shut", true.into())]).unwrap();
        }
        // The example's dice still hold, so jitter moves no start.
        let eight = town.calendar().parse_moment("2 08:00").unwrap();
        town.advance(eight.plus_millis(-1)).unwrap();
        assert!(town.npcs().all(|npc| town.status(npc).unwrap().place.unwrap().starts_with("yard/")));
        town.advance(eight).unwrap();
        assert!(town.npcs().all(|npc| town.status(npc).unwrap().place.unwrap().starts_with("square/")));

        town.jump(Moment::start_of_day(3)).unwrap();
        town.set_fact("shut", false).unwrap();
        town.jump(Moment::start_of_day(40)).unwrap();
        assert_eq!(town.fact("shut").unwrap().as_bool(), Some(is_fixed));
        assert_eq!(shortcuts_taken(&town).skipped_days > 0, !is_fixed);
    }
}
