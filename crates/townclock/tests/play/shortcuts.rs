//! Work done ahead, on threads or not at all leaves the town as the plain way does.

use std::cell::Cell;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{Event, EventKind, Moment, Observer, Options, Town};

use crate::generate::{Sample, pause, pick};
use crate::kit::{Game, NOTHING, content, plain, worker};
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
    let pauses_with_work_left = Cell::new(0);
    for_each_seed(40, |rng| {
        let (mut sample, has_detours) = (Sample::new(rng, true), rng.bool());
        if has_detours {
            add_back_doors(&mut sample);
        }
        // With no calls, days are packed and detours can wait.
        each_block(&mut sample.json, &mut |block| {
            block.retain(|key, _| !key.starts_with("on_") || rng.u8(..8) == 0)
        });
        let (mut plain, mut prepared) = (sample.town(), sample.town());
        // Only a detour may delay a puppet.
        let is_observed = !has_detours && !sample.json["portals"].to_string().contains(r#""a""#);
        for _ in 0..120 {
            let to = plain.now().plus_millis(pause(rng, &plain));
            let line = match rng.u8(..12) {
                0 if is_observed => {
                    json!({"op": "observe", "id": "eye", "world": pick(rng, &["green", "hall", "loft"])})
                }
                1 => json!({"op": "follow", "npc": "n1"}),
                2 => json!({"op": "set", "values": {"a": rng.bool()}}),
                _ => sample.input(rng, &plain, true),
            };
            let (is_jump, pieces) = (rng.u8(..10) == 0, *pick(rng, &[1, 3, 12, 1000, 1000]));
            pauses_with_work_left
                .set(pauses_with_work_left.get() + usize::from(grant(&mut prepared, pieces) && pieces > 1));
            let [expected, found] = [&mut plain, &mut prepared].map(|town| {
                if is_jump { town.jump(to) } else { town.advance(to) }.unwrap();
                (Vec::from_iter(town.take_events()), apply(town, &line), town.hash())
            });
            assert_eq!(found, expected, "after {line} at {plain:?}");
        }
    });
    assert!(pauses_with_work_left.get() > 100);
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
                |event: &Event| matches!(&event.kind, EventKind::Hook(hook) if hook.group.is_some());
            Vec::from_iter(town.take_events().filter(is_call))
        });
        assert_eq!(at_once.len(), 90);
        assert_eq!(later, at_once, "shut in minute {minute}");
    }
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
    let town = &mut sample.json;
    town["speed"] = json!(pick(rng, &[1.5, 4.0, 30.0]));
    town["worlds"][2]["network"]["edges"].as_array_mut().unwrap().pop();
    for portal in town["portals"].as_array_mut().unwrap() {
        portal["one_way"] = json!(false);
        if portal["when"]["weekday"].is_array() || rng.bool() {
            portal["when"] = Value::Null;
        }
    }
    town["story"][1]["when"] = json!({"season": "summer", "day": rng.u8(1..20)});
    town["npcs"].as_array_mut().unwrap().truncate(3);
    each_block(town, &mut |block| {
        block.retain(|key, _| match &**key {
            "on_start" | "on_arrive" | "on_end" | "reserve" | "speed" => rng.u8(..4) == 0,
            _ => true,
        })
    });
    each_block(town, &mut |block| _ = (!block.contains_key("reserve")).then(|| block.remove("else")));
}

#[test]
fn a_long_jump_ends_where_playing_every_day_does() {
    for_each_seed(150, |rng| {
        let mut sample = Sample::new(rng, true);
        calm(&mut sample, rng);
        let mut played = sample.town();
        for _ in 0..rng.u8(..3) {
            played.advance(played.now().plus_millis(pause(rng, &played))).unwrap();
            let line = sample.input(rng, &played, true);
            apply(&mut played, &line);
        }
        let (mut jumped, to) =
            (played.clone(), Moment::start_of_day(rng.u32(12..70)).plus_minutes(rng.i64(0..1440)));
        played.advance(to).unwrap();
        jumped.jump(to).unwrap();
        assert_eq!(
            townclock::tools::show_save(&jumped.save()).unwrap(),
            townclock::tools::show_save(&played.save()).unwrap()
        );
    });
}

/// Played day by day, this would not end within any test's patience.
#[test]
fn a_jump_of_two_thousand_years_passes_over_the_days_between() {
    let mut town = Town::new(content(&crowd())).unwrap();
    town.jump(town.calendar().parse_moment("900000 17:00").unwrap()).unwrap();
    let seated = town.npcs().filter(|npc| town.status(npc).unwrap().place == Some("square/bench"));
    assert_eq!((town.now().day(), seated.count()), (900_000, 3));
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
