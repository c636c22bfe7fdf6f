//! Promises in a town's files: their slips, and what mods and patches do to them.

use std::collections::BTreeSet;

use townclock::build::{Block, Condition, Npc, Promise, Schedule, World};
use townclock::{Content, Moment, Town};

use crate::mods::base;
use crate::spoil::Folder;

fn promising(promise: &str) -> Folder {
    let promise = promise.replace('\'', "\"");
    base()
        .change(
            "town.json",
            r#""format": 1,"#,
            r#""format": 1, "allow": "shared-spot", "include": "rules.json", "entities": [{"id": "cart"}],"#,
        )
        .with("rules.json", format!(r#"{{"promises": [{{"id": "p", {promise}}}]}}"#))
}

fn found(content: &Content) -> Vec<&'static str> {
    content.check().issues.iter().map(|issue| issue.code).collect()
}

const FEUD: &str = "'apart': ['ola', 'pim']";

#[test]
fn each_slip_has_one_message() {
    for (promise, code, words) in [
        (
            "'from': '09:00', 'to': '10:00'",
            "missing-field",
            "a promise needs `staffed`, `at`, `apart` or `times_every`",
        ),
        ("'staffed': 'inn', 'times_every': 5", "bad-value", "`staffed` or `times_every`, not both"),
        ("'staffed': 'inn/baar'", "unknown-name", "did you mean `bar`?"),
        ("'staffed': 'bar'", "unknown-name", "did you mean `inn/bar`?"),
        ("'staffed': '@home'", "bad-value", "a world or a place"),
        ("'staffed': 'inn', 'from': '09:00'", "missing-field", "a promise with `from` needs `to`"),
        ("'staffed': 'inn', 'from': '09:00', 'to': '09:00'", "empty-block", "no time at all"),
        ("'staffed': 'inn', 'when': {'time': '09:00'}", "bad-value", "has `from` and `to`"),
        ("'staffed': 'inn', 'when': {'tag': 'cook'}", "bad-value", "belong in its `who`"),
        ("'staffed': 'inn', 'when': {'rian': true}", "unknown-name", "did you mean `rain`?"),
        ("'at': 'inn'", "missing-field", "a promise with `at` needs `who`"),
        ("'at': 'inn', 'who': 'ola'", "bad-value", r#"write {"id": "ola"}"#),
        ("'at': 'inn', 'who': ['ola', 'pim']", "bad-value", r#"write {"id": ["ola","pim"]}"#),
        ("'at': '@home', 'who': {}", "unknown-name", "`ola` has no binding `home` (likewise for `pim`)"),
        ("'apart': ['ola']", "bad-value", "two or more NPCs"),
        ("'apart': ['ola', 'ola']", "duplicate-id", "`ola`"),
        ("'apart': ['ola', 'pin']", "unknown-name", "did you mean `pim`?"),
        ("'apart': ['ola', 'cart']", "bad-value", "`cart` is not an NPC"),
        ("'apart': ['ola', 'pim'], 'who': {}", "bad-value", "a promise with `apart` has no `who`"),
        ("'times_every': 0", "bad-value", "from 1 to 1440"),
        ("'times_every': 5}, {'id': 'p', 'times_every': 10", "duplicate-id", "another promise"),
    ] {
        let issues = promising(promise).read().unwrap_err();
        let is_right = issues.len() == 1 && (issues[0].code, &*issues[0].file) == (code, "rules.json");
        assert!(is_right && issues.to_string().contains(words), "{promise}: {issues}");
    }
}

#[test]
fn a_mod_may_make_break_change_and_drop_promises() {
    let lunch = promising("'who': {'id': 'ola'}, 'at': 'lane/shop', 'from': '13:00', 'to': '14:00'");
    let with_mod = |text: &str| {
        lunch.with("m/mod.json", format!(r#"{{"id": "m", {}}}"#, text.replace('\'', "\""))).read().unwrap()
    };
    assert_eq!(found(&lunch.read().unwrap()), [""; 0]);
    let moved = "{'target': 'npcs/ola/schedules/usual/blocks/lunch', 'set': {'at': 'inn/bar'}}";
    let issues = with_mod(&format!("'patch': [{moved}]")).check().issues;
    assert_eq!(
        Vec::from_iter(issues.iter().map(|issue| (issue.code, issue.is_brought_by_mods))),
        [("broken-promise", true)]
    );
    for edit in ["'set': {'at': 'inn'}", "'remove': true"] {
        assert_eq!(
            found(&with_mod(&format!("'patch': [{moved}, {{'target': 'promises/p', {edit}}}]"))),
            [""; 0]
        );
    }
    let issues = with_mod(&format!("'promises': [{{'id': 'feud', {FEUD}}}]")).check().issues;
    assert_eq!((issues.len(), issues[0].mod_id.as_deref()), (1, Some("m")));
}

#[test]
fn a_promise_stops_no_mod_and_no_patch_that_takes_away_what_it_names() {
    let removal = r#""patch": [{"target": "npcs/pim", "remove": true}]"#;
    let modded = promising(FEUD).with("m/mod.json", format!(r#"{{"id": "m", {removal}}}"#)).read().unwrap();
    assert_eq!(found(&modded), ["unproved"]);
    assert!(modded.warnings()[0].message.ends_with("unknown NPC `pim`, so promise `p` is not proved"));
    Town::new(promising(FEUD).read().unwrap()).unwrap().patch("gone", &format!("{{{removal}}}")).unwrap();
}

#[test]
fn a_promise_changes_no_save_even_where_a_patch_builds_on_its_cell() {
    let saves = ["'times_every': 5", "'staffed': 'lane/1,0', 'when': {'where': {'npc': 'ola', 'at': 'inn'}}"]
        .map(|promise| {
            let mut town = Town::new(promising(promise).read().unwrap()).unwrap();
            town.patch(
                "wall",
                r##"{"patch": [{"target": "worlds/lane", "cells": {"origin": [1, 0], "rows": ["#"]}}]}"##,
            )
            .unwrap();
            town.jump(Moment::start_of_day(2)).unwrap();
            town.save()
        });
    assert_eq!(saves[0], saves[1]);
}

#[test]
fn the_builder_writes_each_kind() {
    let (morning, ana) = (["08:00", "09:00"], || Condition::id("ana"));
    let npc = |id| Npc::new(id).schedule(Schedule::new("day").block(Block::at("inn/bar").from("00:05")));
    let town = Content::builder()
        .world(World::bare("inn").room("bar", 1).room("hall", 1))
        .npc(npc("ana"))
        .npc(npc("bo"))
        .promise(Promise::staffed("kept", "inn/bar").who(ana()).hours(morning))
        .promise(Promise::staffed("cooks", "inn").activity("cook"))
        .promise(Promise::at("hall", ana(), "inn/hall").when(Condition::is("weekday", "Mon")))
        .promise(Promise::at("forgiven", ana(), "inn/hall").hours(["08:00", "08:03"]))
        .promise(Promise::apart("feud", ["ana", "bo"]))
        .promise(Promise::times_every("grid", 10).who(ana()))
        .tolerance(3);
    let issues = town.build().unwrap().check().issues;
    let broken = issues.iter().filter(|issue| issue.code == "broken-promise");
    let ids = BTreeSet::from_iter(broken.filter_map(|issue| issue.message.split('`').nth(1)));
    assert_eq!(Vec::from_iter(ids), ["cooks", "feud", "grid", "hall"]);
}
