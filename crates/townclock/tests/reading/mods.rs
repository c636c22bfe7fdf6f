//! Mods: their order, their folders, and what issues say of them.

use townclock::Content;

use crate::spoil::{Folder, stays};

pub fn base() -> Folder {
    let town = r##"{"format": 1, "facts": {"rain": false},
      "worlds": [{"id": "lane", "grid": {"rows": ["....#.", "......"]}, "places": {"bed": [0, 0], "shop": [5, 0]}}, {"id": "inn", "places": ["bar"]}],
      "portals": [{"id": "door", "from": "lane/2,0", "to": "inn/bar"}, {"id": "gate", "from": "lane/0,1", "to": "lane/5,1"}],
      "templates": [{"id": "local", "schedules": [{"id": "usual", "blocks": [
        {"id": "lunch", "from": "12:00", "at": "lane/shop"}, {"id": "sleep", "from": "20:00", "at": "lane/bed"}]}]}],
      "npcs": [{"id": "ola", "template": "local"}, {"id": "pim", "template": "local"}]}"##;
    Folder::new(&[("town.json", town)])
}

/// A mod that sends Ola somewhere for lunch. `more` are further fields, each with its comma.
fn lunch(id: &str, at: &str, more: &str) -> String {
    format!(
        r#"{{"id": "{id}", {more} "patch": [{{"target": "npcs/ola/schedules/usual/blocks/lunch", "set": {{"at": "{at}"}}}}]}}"#
    )
}

fn order(folder: &Folder) -> Vec<String> {
    folder.read().unwrap().mods().map(String::from).collect()
}

#[test]
fn mods_apply_as_given_but_for_what_they_must_follow() {
    let mods = base()
        .with("a/mod.json", r#"{"id": "a", "needs": ["c"]}"#)
        .with("b/mod.json", r#"{"id": "b", "after": ["absent"]}"#)
        .with("c/mod.json", r#"{"id": "c"}"#)
        .with("d/mod.json", r#"{"id": "d"}"#);
    assert_eq!(order(&mods), ["b", "c", "a", "d"]);
    assert_eq!(order(&mods.change("b/mod.json", "absent", "d")), ["c", "a", "d", "b"]);
    mods.change("a/mod.json", r#"["c"]"#, r#"["barns"]"#)
        .says(&["a/mod.json:1:", "needs the mod `barns`, which is not loaded"]);
    mods.change("c/mod.json", "}", r#", "after": "a"}"#)
        .says(&["circle", "`a` must follow `c` must follow `a`"]);
    mods.change("d/mod.json", r#""d""#, r#""c""#).says(&["d/mod.json:1:", "loaded already, from c/mod.json"]);
    mods.change("d/mod.json", r#""id": "d""#, "").says(&["d/mod.json:1:", "`id`"]);
}

#[test]
fn two_mods_that_set_one_value_are_both_named_and_the_later_wins() {
    let both =
        base().with("a/mod.json", lunch("a", "inn/bar", "")).with("b/mod.json", lunch("b", "lane/1,1", ""));
    both.says(&["warning[mod-conflict]", "`a`", "`b`"]);
    let town = townclock::Town::new(both.read().unwrap()).unwrap();
    assert_eq!(stays(&town, "ola")[1], "12:00 lane/1,1");
    assert_eq!(both.change("b/mod.json", "lane/1,1", "inn/bar").issues(), [""; 0]);
}

#[test]
fn a_mod_reads_nothing_outside_its_folder() {
    let spy = base().with("secret.json", "{}").with("ab/more.json", "{}").with("a/more.json", "{}");
    spy.with("a/mod.json", r#"{"id": "a", "include": ["sub/../more.json"]}"#).town();
    for field in [
        r#""include": ["../secret.json"]"#,
        r#""include": ["../ab/more.json"]"#,
        r#""include": ["..\\secret.json"]"#,
        r#""include": ["/secret.json"]"#,
        r#""include": ["../*.json"]"#,
        r#""worlds": [{"id": "w", "grid": {"file": "../secret.json"}}]"#,
    ] {
        spy.with("a/mod.json", format!(r#"{{"id": "a", {field}}}"#)).says(&["a/mod.json:1:", "outside"]);
    }
}

#[cfg(all(unix, feature = "fs"))]
#[test]
fn a_link_does_not_lead_out_of_a_mods_folder() {
    let root = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("linked-mod");
    let path = |name| root.join(name);
    _ = std::fs::remove_dir_all(&root);
    std::fs::create_dir_all(path("a")).unwrap();
    for (name, text) in [
        ("town.json", r#"{"format": 1}"#),
        ("secret.json", "{}"),
        ("a/mod.json", r#"{"id": "a", "include": "link.json"}"#),
    ] {
        std::fs::write(path(name), text).unwrap();
    }
    std::os::unix::fs::symlink(path("secret.json"), path("a/link.json")).unwrap();
    let open = |folder| Content::open_with_mods(path("town.json"), &[path(folder)]).unwrap_err().to_string();
    assert!(open("a").contains("outside"), "{}", open("a"));
    assert!(open("absent").contains("absent/mod.json:"), "{}", open("absent"));
    std::fs::create_dir(path("b")).unwrap();
    std::os::unix::fs::symlink(path("a/mod.json"), path("b/mod.json")).unwrap();
    assert!(open("b").contains("b/mod.json` is a link"), "{}", open("b"));
}

#[test]
fn an_issue_and_why_name_the_mod() {
    let town = base().with("a/mod.json", lunch("lunches", "inn/bar", ""));
    let mut game = town.town();
    game.jump(game.calendar().parse_moment("1 13:00").unwrap()).unwrap();
    let why = townclock::script::run_line(&mut game, r#"{"op": "why", "npc": "ola"}"#).unwrap().json;
    assert!(why.contains(r#""mod":"lunches""#), "{why}");

    let issues = town.change("a/mod.json", "inn/bar", "inn/baar").read().unwrap_err();
    assert_eq!(
        (issues[0].mod_id.as_deref(), &*issues[0].file, issues[0].is_brought_by_mods),
        (Some("lunches"), "a/mod.json", true)
    );
}

#[test]
fn a_fault_that_a_mod_causes_in_the_towns_own_file_is_put_down_to_the_mods() {
    let removal = r#"{"id": "a", "patch": [{"target": "worlds/lane/places/shop", "remove": true}]}"#;
    let issues = base()
        .change("town.json", r#""format""#, r#""sped": 1, "format""#)
        .with("a/mod.json", removal)
        .read()
        .unwrap_err();
    let blame =
        Vec::from_iter(issues.iter().map(|issue| (issue.code, &*issue.file, issue.is_brought_by_mods)));
    assert_eq!(blame, [("unknown-field", "town.json", false), ("unknown-name", "town.json", true)]);
}

#[test]
fn each_fault_in_the_towns_own_file_names_the_mod_that_causes_it() {
    let wall = |id: &str, x: u32| {
        format!(
            r##"{{"id": "{id}", "patch": [{{"target": "worlds/lane", "cells": {{"origin": [{x}, 0], "rows": ["#"]}}}}]}}"##
        )
    };
    let issues = base()
        .with("a/mod.json", r#"{"id": "a"}"#)
        .with("b/mod.json", wall("b", 5))
        .with("c/mod.json", wall("c", 3))
        .with("d/mod.json", wall("d", 0))
        .with("e/mod.json", r#"{"id": "e"}"#)
        .read()
        .unwrap_err();
    let blame = Vec::from_iter(issues.iter().map(|issue| (&*issue.field, issue.mod_id.as_deref())));
    assert_eq!(blame, [("worlds[0].places.bed", Some("d")), ("worlds[0].places.shop", Some("b"))]);
}

#[test]
fn an_edit_to_an_npc_conflicts_with_another_mods_edit_to_what_she_inherits() {
    let edit = |id: &str, target: &str, set: &str| {
        format!(r#"{{"id": "{id}", "patch": [{{"target": "{target}", "set": {set}}}]}}"#)
    };
    for (within, all, hers) in [
        ("/schedules/usual/blocks/lunch", r#"{"at": "inn/bar"}"#, r#"{"at": "lane/1,1"}"#),
        ("", r#"{"speed": 2}"#, r#"{"speed": 3}"#),
        ("/state", r#"{"hearts": 2}"#, r#"{"hearts": 3}"#),
    ] {
        let mods = |set| {
            base()
                .with("a/mod.json", edit("a", &format!("npcs/ola{within}"), set))
                .with("b/mod.json", edit("b", &format!("templates/local{within}"), all))
        };
        mods(hers).says(&["a/mod.json:1:", "warning[mod-conflict]", "`b` and `a`", "`a` wins"]);
        assert_eq!(mods(all).issues(), [""; 0]);
    }
    let own_speed = base()
        .change("town.json", r#""ola","#, r#""ola", "speed": 9,"#)
        .with("a/mod.json", edit("a", "npcs/ola", r#"{"speed": 3}"#))
        .with("b/mod.json", edit("b", "templates/local", r#"{"speed": 2}"#));
    assert_eq!(own_speed.issues(), [""; 0]);
}

#[test]
fn a_file_that_the_town_lacks_is_not_put_down_to_the_mods() {
    let town = base().change("town.json", r#""format": 1"#, r#""format": 1, "include": "absent.json""#);
    let issues = town.with("a/mod.json", r#"{"id": "a"}"#).read().unwrap_err();
    assert!(matches!(&issues[..], [only] if !only.is_brought_by_mods), "{issues}");
}

#[cfg(feature = "csv")]
#[test]
fn a_place_that_a_mod_adds_does_not_make_a_sheets_bare_name_ambiguous() {
    let folder = base()
        .change("town.json", r#""format": 1"#, r#""format": 1, "include": "days.csv""#)
        .with("days.csv", "npc,from,at\nuna,08:00,bed\n")
        .with(
            "a/mod.json",
            r#"{"id": "a", "include": "days.csv", "worlds": [{"id": "hut", "places": ["bed"]}]}"#,
        )
        .with("a/days.csv", "npc,from,at\nvic,08:00,bed\n");
    let town = folder.town();
    assert_eq!([&stays(&town, "una")[0], &stays(&town, "vic")[0]], ["00:00 lane/bed", "00:00 hut/bed"]);
}
