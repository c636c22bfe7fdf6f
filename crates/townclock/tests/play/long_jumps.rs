//! In a long jump, those who cannot skip days play them, and the rest still skip.

use serde_json::{Value, json};
use townclock::Town;
use townclock::tools::shortcuts_taken;

use crate::kit::*;
use crate::laws::apply;

/// Eight NPCs walk between home and the well. `n0` has `block` in place of the well, and `n1` sits on the inn's chair.
fn town(own: Value, door: Value) -> Value {
    let day = |id: usize, away| villager(&format!("n{id}"), [away, plain("18:00-08:00 lane/home")]);
    let mut npcs =
        Vec::from_iter((0..8).map(|id| day(id, block("08:00-18:00 lane/well", json!({"jitter": 20})))));
    npcs[0] = day(0, own);
    npcs[1] = day(1, block("08:00-18:00 inn/chair", json!({"reserve": "exclusive", "jitter": 20})));
    let mut json = village(json!({"npcs": npcs}));
    json["portals"][0].as_object_mut().unwrap().extend(door.as_object().unwrap().clone());
    json
}

#[track_caller]
fn assert_skips(json: &Value, lines: &[Value]) {
    let (mut jumped, mut played) = (Town::new(content(json)).unwrap(), plain_town(json));
    for line in lines.iter().chain([&json!({"op": "jump", "to": "90 08:15"})]) {
        assert_eq!(apply(&mut jumped, line), apply(&mut played, line));
        assert_same_save(&jumped, &played, line);
    }
    assert!(shortcuts_taken(&jumped).skipped_days > 70, "{:?}", shortcuts_taken(&jumped));
}

#[test]
fn a_hold_an_override_or_a_blocked_cell_keeps_nobody_else_from_skipping() {
    let json = town(plain("08:00-18:00 lane/field"), json!({}));
    let seat = json!({"op": "override", "npc": "n0", "source": "quest", "at": "inn/chair", "reserve": "exclusive", "until": "89 12:00"});
    for line in [json!({"op": "interrupt", "npc": "n0"}), seat, json!({"op": "block", "at": "lane/55,0"})] {
        assert_skips(&json, &[line]);
    }
}

#[test]
fn a_daily_gift_is_delivered_on_each_of_the_days_that_others_skip() {
    assert_skips(
        &town(block("08:00-18:00 lane/shop", json!({"on_arrive": effect("gift", true)})), json!({})),
        &[],
    );
}

#[test]
fn a_weekday_lock_or_opening_hours_touch_only_those_who_go_in() {
    for door in [json!({"when": {"not": {"weekday": "Sun"}}}), json!({"hours": "09:00-17:00"})] {
        assert_skips(&town(plain("08:00-18:00 inn/bar"), door), &[]);
    }
}

#[test]
fn one_who_waits_at_a_door_goes_in_when_it_opens() {
    let mut json = town(plain("08:00-18:00 lane/field"), json!({"hours": "09:00-17:00"}));
    json["npcs"][0]["schedules"] = json!([]);
    let send =
        |at, until| json!({"op": "override", "npc": "n0", "source": "quest", "at": at, "until": until});
    let lines = [
        send("lane/home", "1 18:00"),
        json!({"op": "advance", "to": "1 18:00"}),
        send("inn/bar", "2 12:00"),
        json!({"op": "advance", "to": "1 22:00"}),
        json!({"op": "clear", "npc": "n0", "source": "quest"}),
    ];
    assert_skips(&json, &lines);
}
